"""In this folder the options of pit-ref's pytest plugin need no `pit-` before them."""

from pit_ref.plugin import OPTIONS


def pytest_addoption(parser):
    for name, details in OPTIONS.items():
        parser.getgroup("pit-ref").addoption(f"--{name}", dest=f"pit_{name}", **details)
