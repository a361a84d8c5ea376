"""In this folder the options of pit-ref's pytest plugin need no `pit-` before them."""

from pit_ref.plugin import OPTIONS


def pytest_addoption(parser):
    for name, details in OPTIONS.items():
        parser.getgroup("pit-ref").addoption(f"--{name}", dest=f"pit_{name}", **details)


def pytest_configure(config):
    config.option.verbose = config.option.verbose or -1  # The verdicts say more than a line a file.
