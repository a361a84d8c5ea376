"""`pit verify`: a verdict on each claim."""

import argparse
import json
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path

from pit_ref.errors import InputError
from pit_ref.files import require_writable

CENSUS_NODES = 7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "claims",
        nargs="*",
        metavar="CLAIM",
        help="such as lemma-4 or theorem-1/pit; a FILE.py of claims; "
        "or FILE.py:NAME, for one claim or algorithm (default: all the paper's)",
    )
    add("--list", action="store_true", help="only list the claims and their recorded verdicts")
    add("--fresh", action="store_true", help="use no stored witness")
    add("--seed", type=int, default=0, metavar="S", help="for Hypothesis and the random search")
    add(
        "--exhaustive",
        type=int,
        metavar="N",
        help="sweep all classes of up to N ≤ 7 nodes (default: 6)",
    )
    add("--deep", action="store_true", help="gather about twenty times the evidence")
    add(
        "--seconds",
        type=float,
        metavar="S",
        help="stop after this long; spare time goes to the random search",
    )
    add("--table", action="store_true", help="list every claim with its evidence")
    add("--json", action="store_true", help="print one JSON document")
    add("--report", type=Path, metavar="FILE.html", help="also write one self-contained page")
    add(
        "--witnesses",
        type=Path,
        metavar="DIR",
        help="where counterexamples go (default: .pit/witnesses)",
    )
    add(
        "--checkpoint",
        type=Path,
        metavar="FILE",
        help="where finished shards go (default for 7 nodes: in .pit)",
    )
    add("--scheduler", metavar="ADDRESS", help="run the sweep on this Dask scheduler")


def run(arguments: argparse.Namespace) -> int:
    if arguments.report:
        if arguments.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--report writes a file ending in .html, not {arguments.report}")
        require_writable(arguments.report)
    from pit_ref.harness import text
    from pit_ref.harness.checkpoint import default_checkpoint
    from pit_ref.harness.gate import Gate, profile_for
    from pit_ref.harness.paper import select
    from pit_ref.harness.stages import StageBar
    from pit_ref.harness.witness import SAVED

    profile = profile_for(arguments.seed, arguments.deep, arguments.exhaustive)
    with redirect_stdout(sys.stderr), closing(StageBar()) as bar:  # A user's code may print.
        claims = select(arguments.claims)
        checkpoint = arguments.checkpoint
        if checkpoint is None and profile.exhaustive == CENSUS_NODES:
            checkpoint = default_checkpoint(claims)
        if not arguments.list:
            options = {"fresh": arguments.fresh, "seconds": arguments.seconds, "progress": bar}
            gate = Gate(claims, profile, folder=arguments.witnesses or SAVED, **options)
            reports = gate.run(
                checkpoint, arguments.scheduler and (arguments.scheduler, arguments.claims)
            )
    if arguments.list:
        print(text.index(claims))
        return 0

    verdicts = [report.to_json() for report in reports]
    settings = {"fresh": arguments.fresh, **profile._asdict()}
    if arguments.json:
        document = {"version": 1, "settings": settings, "note": text.NOT_RECHECKED}
        print(json.dumps({**document, "claims": verdicts}, indent=1))
    else:
        print(text.overview(verdicts, arguments.table))
    if arguments.report:
        from pit_ref.reports.page.verdicts import write_page

        write_page(arguments.report, reports, settings)
    return 0 if all(report.as_recorded for report in reports) else 1
