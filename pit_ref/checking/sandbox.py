"""A process for the checked code, so that nothing it does can end, block or garble the check.

Where it is forked, lambdas and closures need no pickling, and the hash seed is the caller's.
"""

import contextlib
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from itertools import takewhile
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any

from pit_ref.checking import heartbeat
from pit_ref.checking.heartbeat import Heartbeat
from pit_ref.checking.processes import FairClock, death, die_when_closed, kill_tree
from pit_ref.checking.puzzle import Attempt, Puzzle
from pit_ref.errors import InputError

Judge = Callable[[Puzzle, float, bool], Attempt]

LOADING_SECONDS = 120  # How long an import or a compilation inside a call may take
KEPT_OUTPUT = 400  # Bytes
_LOADING_FRAMES = ("<frozen importlib._bootstrap", "numba/core/")
_SPAWNING = multiprocessing.get_context("spawn")


class Sandbox:
    """Starts on first use, and again after `stop`. At each start it calls `load` for its job."""

    def __init__(self, load: Callable[[], Judge], fork: bool, grace: float) -> None:
        """`grace`: how long a run may take to end, once it is overdue."""
        self.load, self.fork, self.grace = load, fork, grace
        self.stack: list[str] = []  # Where the code stood when it last fell silent, innermost first
        self.slowest = 0.0  # The longest run that came out right
        self.interruptions = 0  # Runs that were cut off in the middle
        self.loading = 0.0  # Seconds in which a call was seen to import or compile
        self._pid = 0

    def attempt(
        self, puzzle: Puzzle, seconds: float, silence: float, explain: bool = False
    ) -> Attempt:
        """Run for about `seconds`, or until `silence` seconds pass without a new question."""
        if not self._pid:
            self._start()
        began, self._printed, self._heart.overdue = monotonic(), b"", False
        try:
            self._line.send((puzzle, seconds, explain))
            attempt = self._await(silence)
        except (EOFError, ConnectionError):
            overdue = self._heart.overdue
            fault = death(self.stop())
            attempt = Attempt("abandoned") if overdue else Attempt("wrong", fault)
        spent = monotonic() - began
        if attempt.status == "right":
            self.slowest = max(self.slowest, spent)
        elif attempt.status == "stalled" or (attempt.status == "abandoned" and not attempt.result):
            self.interruptions += 1
            self.stop()
        elif attempt.fault and attempt.fault.kind in ("exit", "crash", "protocol"):
            self.stop()
        self._keep_output()
        return attempt._replace(seconds=spent, printed=self._printed.decode(errors="replace"))

    def stop(self) -> int:
        """End the process and any that it started. Returns its exit code."""
        if not (pid := self._pid):
            return 0
        self._keep_output()
        self._pid = 0
        kill_tree(pid)
        if self.fork:
            code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        else:
            self._spawned.join()
            code = self._spawned.exitcode or 0
        for each in (self._line, self._lifeline, self._output):
            each.close()
        self._folder.cleanup()
        return code

    def _start(self) -> None:
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self._folder.name)
        self._output, self._printed = (folder / "output").open("a+b", buffering=0), b""
        self._heart: Any = _SPAWNING.RawValue(Heartbeat)
        self._line, line = _SPAWNING.Pipe()
        lifeline, self._lifeline = _SPAWNING.Pipe(duplex=False)
        arguments = self.load, line, lifeline, self._heart, folder, self.fork
        if self.fork:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self._pid = os.fork()  # Python warns of forking beside any thread, such as BLAS's.
            if not self._pid:
                try:
                    self._line.close()
                    self._lifeline.close()
                    _serve(*arguments)
                finally:
                    os._exit(1)
        else:
            self._spawned = _SPAWNING.Process(target=_serve, args=arguments)
            self._spawned.start()
            self._pid = self._spawned.pid or 0
        line.close()
        lifeline.close()
        try:
            while not self._line.poll(0.25):
                self._keep_output()
            error = self._line.recv()
        except (EOFError, ConnectionError):
            error = InputError(f"the target did not load: {death(self.stop()).detail}")
        self._keep_output()
        if error:
            printed = self._printed.decode(errors="replace").strip()
            raise type(error)(f"{error}. It printed:\n{printed}") if printed else error

    def _await(self, silence: float) -> Attempt:
        heart, clock, tick = self._heart, FairClock(), min(silence, 1) / 8
        beats, quiet, loading, looked = heart.beats, 0.0, 0.0, monotonic()
        while not self._line.poll(tick):
            self._keep_output()
            lap = min(clock.lap(), 2 * tick)  # If this process was held up, perhaps all were.
            quiet = quiet + lap if heart.called and heart.beats == beats else 0
            beats = heart.beats
            if heart.overdue and quiet > self.grace:
                return Attempt("abandoned")
            if not heart.overdue and quiet > silence:
                self.stack = self._stack()
                loading, quiet = loading + quiet, 0
                is_loading = any(mark in frame for frame in self.stack for mark in _LOADING_FRAMES)
                if not (is_loading or self._line.poll()) or loading > LOADING_SECONDS:
                    return Attempt("stalled")
                self.loading += monotonic() - looked
                looked = monotonic()
        if isinstance(reply := self._line.recv(), Exception):
            raise reply
        return reply

    def _keep_output(self) -> None:
        if self._pid and self._output.seek(0, os.SEEK_END):
            self._output.seek(0)
            self._printed += self._output.read(KEPT_OUTPUT - len(self._printed))
            self._output.truncate(0)

    def _stack(self) -> list[str]:
        if not hasattr(signal, "SIGUSR1"):
            return []
        dump, text = Path(self._folder.name, "stack"), ""
        dump.write_text("")
        os.kill(self._pid, signal.SIGUSR1)
        for _ in range(200):  # It is written a word at a time, down to `_serve` or 100 frames.
            sleep(0.01)
            text = dump.read_text(errors="replace")
            if text.endswith("...\n") or f"in {_serve.__name__}\n" in text or self._line.poll():
                break
        frames = takewhile(lambda line: "checking/trial.py" not in line, text.splitlines())
        ours = ("checking/answers.py", "checking/command.py")
        return [line for line in frames if "File" in line and not any(o in line for o in ours)]


def _serve(
    load: Callable[[], Judge],
    line: Connection,
    lifeline: Connection,
    heart: Heartbeat,
    folder: Path,
    forked: bool,
) -> None:
    heartbeat.current = heart
    _move_in(folder)
    die_when_closed(lifeline.fileno(), -os.getpid())
    if not (forked and sys.platform == "linux"):
        threading.Thread(target=_die_with_the_check, args=[lifeline], daemon=True).start()
    try:
        job = load()
    except InputError as error:
        return line.send(error)
    line.send(None)
    while True:
        request = line.recv()
        try:
            reply: Attempt | Exception = job(*request)
        except Exception as error:  # The job catches those of the checked code.
            reply = error
        with contextlib.suppress(Exception):  # The checked code may have closed or replaced it.
            sys.stdout.flush()
        line.send(reply)


def _move_in(folder: Path) -> None:
    """Leave the terminal: no input and no signals from it, and all output to a file."""
    if hasattr(os, "setsid"):
        os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(folder / "output", os.O_WRONLY | os.O_APPEND)
    for descriptor in (1, 2):
        os.dup2(output, descriptor)
    sys.stdout = sys.stderr = os.fdopen(output, "w", 1, "utf-8", "backslashreplace")
    if hasattr(signal, "SIGUSR1"):
        dump = os.open(folder / "stack", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        faulthandler.register(signal.SIGUSR1, dump, all_threads=False)


def _die_with_the_check(lifeline: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv()
    kill_tree(os.getpid())
