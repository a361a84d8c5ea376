"""The entry point. Only the chosen subcommand is imported, so help appears at once."""

import argparse
import errno
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pit_ref.errors import InputError

# Each names a module here with `add_arguments(parser)` and `run(arguments) -> exit status`.
COMMANDS = {
    "verify": "give a verdict on each claim of the paper",
    "explain": "show one run on one DAG, step by step",
    "compare": "count the questions of one learner against another's",
    "check": "test a PC implementation against an exact oracle",
    "learn": "learn a graph from a data file",
    "bench": "reproduce the paper's experiments",
}

EXIT_STATUS = """exit status: 0 as expected; 1 a verdict differs from the recorded one, or a checked
or compared learner is wrong; 2 bad input, or a budget too short for a check"""

# A full disk or quota, a file at its size limit, a descriptor not open for writing
WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    notices = logging.StreamHandler(sys.stderr)
    log = logging.getLogger("pit_ref")
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        return _run(words)
    except InputError as error:
        print(f"pit: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("pit: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        _drop_output()
        return 141
    except OSError as error:
        if error.errno not in WRITE_FAILURES:
            raise
        print(
            f"pit: cannot write {error.filename or 'the output'}: {error.strerror}", file=sys.stderr
        )
        _drop_output()
        return 2
    finally:
        log.removeHandler(notices)


def _run(words: list[str]) -> int:
    if sys.stdout is None:
        raise InputError("cannot write the output: standard output is closed")
    try:
        arguments = _parser(words[0] if words else None).parse_args(words)
        return arguments.run(arguments)
    finally:
        sys.stdout.flush()


def _drop_output() -> None:
    """Or Python would try again at exit to write what is left, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pit",
        description="Verified reference implementations of PC, PIT, BPIT and Opt-BPIT.",
        epilog=EXIT_STATUS,
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:
            command = import_module(f"pit_ref.cli.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser
