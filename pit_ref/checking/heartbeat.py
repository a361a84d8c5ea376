"""How the sandbox's process tells the check what it is doing, through shared memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import Structure, c_bool, c_long


class Heartbeat(Structure):
    _fields_ = (
        ("beats", c_long),  # Rises for as long as the checked code asks new questions
        ("called", c_bool),  # The checked code is running, and not the harness
        ("overdue", c_bool),  # Its time is up, and it is being hurried to an end
    )


# The sandbox replaces this with the one that it shares. It belongs to the module, so that a learner
# can copy or pickle the test that it was given.
current = Heartbeat()


@contextmanager
def calling() -> Iterator[None]:
    current.beats += 1
    current.called = True
    try:
        yield
    finally:
        current.called = False
