"""A forked process for the learner, so that nothing it does can end, block or garble the check.

Forking means that lambdas and closures need no pickling, and that the hash seed is the caller's.
"""

import contextlib
import faulthandler
import mmap
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable
from ctypes import c_double
from multiprocessing.connection import Connection
from selectors import EVENT_READ, PollSelector
from time import monotonic, sleep
from typing import cast

from pit_ref.errors import InputError
from pit_ref.verification.check.case import Case, Fault, Outcome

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
        self.stack = ""  # Where it stood when it last stalled
        self.slowest = 0.0  # The longest run that finished
        self._process: multiprocessing.process.BaseProcess | None = None

    def attempt(self, case: Case, seconds: float, silence: float) -> Outcome:
        """Run for about `seconds`, or until `silence` seconds pass without a new question."""
        if self._process is None:
            self._start()
        began = monotonic()
        try:
            self._line.send((case, seconds, seconds + silence + LOADING_SECONDS))
            outcome = self._await(silence)._replace(seconds=monotonic() - began)
        except (EOFError, ConnectionError):
            return Outcome("wrong", _death(self.stop(grace=1)))
        if outcome.status == "stalled":
            self.stop()
        elif outcome.status == "right":
            self.slowest = max(self.slowest, outcome.seconds)
        return outcome

    def stop(self, grace: float = 0) -> int:
        """End the process and any that it started. Returns its exit code."""
        if (process := self._process) is None:
            return 0
        self._process = None
        process.join(grace)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        process.kill()
        process.join()
        for end in (self._selector, self._line, self._output, self._stacks):
            end.close()
        return process.exitcode or 0

    def _start(self) -> None:
        if not hasattr(os, "fork"):
            raise InputError("the check needs a system with fork: Linux, macOS, or WSL on Windows")
        context = multiprocessing.get_context("fork")
        self._heard = c_double.from_buffer(mmap.mmap(-1, 8))
        self._line, line = context.Pipe()
        self._output, output = context.Pipe(duplex=False)
        self._stacks, stacks = context.Pipe(duplex=False)
        process = context.Process(target=self._serve, args=(line, output, stacks))
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            process.start()  # Python warns of forking beside any thread, such as BLAS's.
        self._process, self._pid = process, cast(int, process.pid)
        self._selector = PollSelector()
        for end in (self._line, self._output):
            self._selector.register(end, EVENT_READ)
        for end in (line, output, stacks):
            end.close()

    def _serve(self, line: Connection, output: Connection, stacks: Connection) -> None:
        global _heard
        _heard = self._heard
        self._line.close()
        os.setsid()
        for descriptor in (1, 2):
            os.dup2(output.fileno(), descriptor)
        stream = os.fdopen(os.dup(1), "w", 1, "utf-8", "backslashreplace")
        sys.stdout = sys.stderr = stream
        faulthandler.register(signal.SIGUSR1, stacks.fileno(), all_threads=False)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        while True:
            case, seconds, limit = line.recv()
            signal.alarm(min(int(limit) + 10, 2**30))  # Ends a hang even if the check is killed.
            outcome = self.job(case, seconds, _pulse)
            signal.alarm(0)
            if not stream.closed:
                stream.flush()
            line.send(outcome)

    def _await(self, silence: float) -> Outcome:
        began = self._heard.value = monotonic()
        while True:
            ready = [key.fileobj for key, _ in self._selector.select(min(silence, 1) / 4)]
            if self._output in ready:
                self._keep(os.read(self._output.fileno(), 1 << 16))
            if self._line in ready:
                return self._line.recv()
            if monotonic() - self._heard.value > silence:
                if not self._is_loading() or monotonic() - began > LOADING_SECONDS:
                    return Outcome("stalled")
                self._heard.value = monotonic()

    def _keep(self, output: bytes) -> None:
        self.printed += output[: KEPT_OUTPUT - len(self.printed)]

    def _is_loading(self) -> bool:
        os.kill(self._pid, signal.SIGUSR1)
        dump = b""
        if self._stacks.poll(1):
            sleep(0.02)  # It is written a word at a time.
            dump = os.read(self._stacks.fileno(), 1 << 16)
        self.stack = dump.decode(errors="replace")
        return any(frame in self.stack for frame in _LOADING_FRAMES)


def _pulse() -> None:
    """A function of the module, so that a learner can copy or pickle the test that holds it."""
    _heard.value = monotonic()


def _death(exit_code: int) -> Fault:
    if exit_code < 0:
        return Fault("crash", f"the learner's process was killed: {signal.strsignal(-exit_code)}")
    return Fault("exit", f"the learner ended its process with status {exit_code}")
