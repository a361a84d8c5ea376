"""A forked process for the learner, so that nothing it does can end, block or garble the check.

Forking means that lambdas and closures need no pickling, and that the hash seed is the caller's.
"""

import contextlib
import faulthandler
import mmap
import os
import signal
import sys
import warnings
from collections.abc import Callable
from ctypes import c_double
from itertools import takewhile
from multiprocessing.connection import Connection, Pipe
from selectors import EVENT_READ, DefaultSelector
from time import monotonic, sleep

from pit_ref.checking.case import Case, Fault, Outcome
from pit_ref.errors import InputError

Job = Callable[[Case, float, Callable[[], None]], Outcome]

LOADING_SECONDS = 120  # How long an import or a compilation inside the learner may take
KEPT_OUTPUT = 400  # Bytes
_LOADING_FRAMES = ("<frozen importlib._bootstrap", "numba/core/dispatcher.py")

# Inside the sandbox: when the learner last asked something new, in memory shared with the check.
_heard = c_double()


class Sandbox:
    """Starts on first use, and again after a crash, a stall or `stop`."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.printed = b""  # The start of what the learner wrote to stdout and stderr
        self.stack: list[str] = []  # Where it stood when it last fell silent, innermost first
        self.slowest = 0.0  # The longest run that came out right
        self._pid = 0

    def attempt(self, case: Case, seconds: float, silence: float) -> Outcome:
        """Run for about `seconds`, or until `silence` seconds pass without a new question."""
        if not self._pid:
            self._start()
        began = monotonic()
        try:
            self._line.send((case, seconds, seconds + silence + LOADING_SECONDS))
            outcome = self._await(silence)
        except (EOFError, ConnectionError):
            outcome = Outcome("wrong", _death(self.stop()))
        outcome = outcome._replace(seconds=monotonic() - began)
        if outcome.status == "stalled":
            self.stop()
        elif outcome.status == "right":
            self.slowest = max(self.slowest, outcome.seconds)
        return outcome

    def stop(self) -> int:
        """End the process and any that it started. Returns its exit code."""
        if not (pid := self._pid):
            return 0
        self._pid = 0
        os.kill(pid, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        for end in (self._selector, self._line, self._output, self._stacks, self._lifeline):
            end.close()
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _start(self) -> None:
        if not hasattr(os, "fork"):
            raise InputError("the check needs a system with fork: Linux, macOS, or WSL on Windows")
        self._heard = c_double.from_buffer(mmap.mmap(-1, 8))
        self._line, line = Pipe()
        self._output, output = Pipe(duplex=False)
        self._stacks, stacks = Pipe(duplex=False)
        lifeline, self._lifeline = Pipe(duplex=False)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()  # Python warns of forking beside any thread, such as BLAS's.
        if not self._pid:
            try:
                self._move_in(output, stacks)
                self._die_with_the_check(lifeline)
                self._serve(line)
            finally:
                os._exit(1)
        self._selector = DefaultSelector()
        for end in (self._line, self._output):
            self._selector.register(end, EVENT_READ)
        for end in (line, output, stacks, lifeline):
            end.close()

    def _move_in(self, output: Connection, stacks: Connection) -> None:
        global _heard
        _heard = self._heard
        self._line.close()
        os.setsid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for descriptor in (1, 2):
            os.dup2(output.fileno(), descriptor)
        sys.stdout = sys.stderr = os.fdopen(os.dup(1), "w", 1, "utf-8", "backslashreplace")
        faulthandler.register(signal.SIGUSR1, stacks.fileno(), all_threads=False)

    def _die_with_the_check(self, lifeline: Connection) -> None:
        """On Linux, the pipe's closing sends a fatal SIGIO. Elsewhere an alarm comes later."""
        import fcntl

        self._lifeline.close()
        for fatal in (signal.SIGIO, signal.SIGALRM):
            signal.signal(fatal, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def _serve(self, line: Connection) -> None:
        while True:
            case, seconds, limit = line.recv()
            signal.alarm(min(int(limit) + 10, 2**30))
            try:
                reply: Outcome | Exception = self.job(case, seconds, _pulse)
            except Exception as error:  # The job catches the learner's own.
                reply = error
            signal.alarm(0)
            with contextlib.suppress(Exception):  # The learner may have closed or replaced it.
                sys.stdout.flush()
            line.send(reply)

    def _await(self, silence: float) -> Outcome:
        began = self._heard.value = monotonic()
        while True:
            ready = [key.fileobj for key, _ in self._selector.select(min(silence, 1) / 4)]
            if self._output in ready:
                output = os.read(self._output.fileno(), 1 << 16)
                self.printed += output[: KEPT_OUTPUT - len(self.printed)]
            if self._line in ready:
                if isinstance(reply := self._line.recv(), Exception):
                    raise reply
                return reply
            if monotonic() - self._heard.value > silence:
                self.stack = self._learners_stack()
                loading = any(mark in frame for frame in self.stack for mark in _LOADING_FRAMES)
                if not (loading or self._line.poll()) or monotonic() - began > LOADING_SECONDS:
                    return Outcome("stalled")
                self._heard.value = monotonic()

    def _learners_stack(self) -> list[str]:
        os.kill(self._pid, signal.SIGUSR1)
        if not self._stacks.poll(1):
            return []
        sleep(0.02)  # It is written a word at a time.
        lines = os.read(self._stacks.fileno(), 1 << 16).decode(errors="replace").splitlines()
        frames = takewhile(lambda line: "checking/trial.py" not in line, lines)
        return [line for line in frames if "File" in line and "checking/answers.py" not in line]


def _pulse() -> None:
    """A function of the module, so that a learner can copy or pickle the test that holds it."""
    _heard.value = monotonic()


def _death(exit_code: int) -> Fault:
    if exit_code < 0:
        return Fault("crash", f"the learner's process was killed: {signal.strsignal(-exit_code)}")
    return Fault("exit", f"the learner ended its process with status {exit_code}")
