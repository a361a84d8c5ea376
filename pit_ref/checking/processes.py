"""Timing a tree of processes fairly, and making sure that none outlives the check."""

import contextlib
import os
import signal
import sys
from time import monotonic

import psutil

from pit_ref.checking.puzzle import Fault

_WAITING_FOR_THE_MACHINE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class FairClock:
    """The time that this process's descendants have had, however busy the machine is.

    While one of them wants a processor, only processor time counts. While all sleep, all time does.
    """

    def __init__(self) -> None:
        self._read = monotonic()
        self._used: dict[int, float] = {}

    def lap(self) -> float:
        """Seconds since the last lap."""
        elapsed, self._read = monotonic() - self._read, monotonic()
        worked, busy = 0.0, not self._used
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error), process.oneshot():
                used = sum(process.cpu_times()[:4])  # Its own, and that of children that ended
                busy |= process.status() in _WAITING_FOR_THE_MACHINE
                worked = max(worked, used - self._used.get(process.pid, used))
                self._used[process.pid] = used
        # A process stuck on a dead disk uses no processor time, so the clock never quite stops.
        return min(worked + elapsed / 200, elapsed) if busy or worked else elapsed


def kill_tree(pid: int) -> None:
    """The process, its descendants, and any orphans that remain in its group."""
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        descendants = root.children(recursive=True)
        for process in [*descendants, root] if pid == os.getpid() else [root, *descendants]:
            with contextlib.suppress(psutil.Error):
                process.kill()
    if hasattr(os, "killpg"):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def die_when_closed(descriptor: int, owner: int) -> None:
    """Have Linux kill a process, or a group if negative, once this idle pipe's other end closes.

    Unlike a thread that watches the pipe, this also ends a loop in compiled code.
    """
    if sys.platform == "linux":
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(descriptor, fcntl.F_SETOWN, owner)
        fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_ASYNC)


def death(exit_code: int) -> Fault:
    if exit_code < 0:
        return Fault("crash", f"its process was killed: {signal.strsignal(-exit_code)}")
    return Fault("exit", f"its process ended with status {exit_code}")
