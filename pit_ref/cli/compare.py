"""`pit compare`: how many questions one learner asks, against another."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "examples: pit compare pit pc; pit compare mine.py:NAME pit --seconds 60"
    add = parser.add_argument
    add(
        "a",
        metavar="A",
        help="one of our algorithms; FILE.py:NAME, for an algorithm or a function; "
        "or a library that `pit check` knows, such as pgmpy",
    )
    add("b", metavar="B", help="likewise; each ratio is A ÷ B")
    add("--command", action="store_true", help="A is a program, such as 'Rscript my_pc.R'")
    add(
        "--by",
        choices=("distinct", "calls"),
        default="distinct",
        help="the count that decides wins, and the best and worst DAGs (default: distinct)",
    )
    add(
        "--networks",
        nargs="*",
        metavar="NAME",
        help="bnlearn networks or BIF files, or none (default: ten networks)",
    )
    add("--seed", type=int, default=0, metavar="S", help="for the random DAGs and the search")
    add(
        "--seconds",
        type=float,
        metavar="S",
        help="search for this long (default: three rounds, within 20 seconds)",
    )
    add("--json", action="store_true", help="print one JSON document")


def run(arguments: Namespace) -> int:
    from pit_ref.checking.command import CommandLine
    from pit_ref.comparing.duel import compare
    from pit_ref.reports.savings import savings_text

    a = CommandLine(arguments.a) if arguments.command else arguments.a
    options = {name: getattr(arguments, name) for name in ("by", "seed", "seconds", "networks")}
    with redirect_stdout(sys.stderr):  # A user's code may print.
        found = compare(a, arguments.b, **options)
    print(json.dumps(found, indent=1) if arguments.json else savings_text(found))
    if any(learner["wrong"] for learner in found["learners"]):
        return 1
    return 0 if any(size["dags"] for size in found["sizes"]) else 2  # Too short a budget
