"""The entry point. Only the chosen subcommand is imported, so help appears at once."""

import argparse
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
    "check": "test a PC implementation against an exact oracle",
    "learn": "learn a graph from a data file",
    "bench": "reproduce the paper's experiments",
}

EXIT_STATUS = """exit status: 0 as expected; 1 a verdict differs from the recorded one, or a checked
learner is wrong; 2 bad input, or a budget too short for a check"""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    notices = logging.StreamHandler(sys.stderr)
    log = logging.getLogger("pit_ref")
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        arguments = _parser(words[0] if words else None).parse_args(words)
        status = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except InputError as error:
        print(f"pit: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("pit: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        log.removeHandler(notices)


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
