"""`pit verify`: a verdict on each claim."""

import argparse
import json
from contextlib import closing
from pathlib import Path

from pit_ref.errors import InputError
from pit_ref.files import require_writable

CENSUS_NODES = 7
CLASSES_OF_8_NODES = 212_133_402_500  # OEIS A007984


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "claims", nargs="*", metavar="CLAIM", help="such as lemma-4 or theorem-1/pit (default: all)"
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
    _require_feasible(arguments)
    from pit_ref.harness import profiles, witness
    from pit_ref.harness.gate import Gate, default_checkpoint
    from pit_ref.harness.ledger import select
    from pit_ref.reports.ledger import NOT_RECHECKED, index, ledger_text
    from pit_ref.reports.stages import StageBar

    claims = select(arguments.claims)
    if arguments.list:
        print(index(claims))
        return 0
    profile = profiles.DEEP if arguments.deep else profiles.DEFAULT
    profile = profile._replace(exhaustive=arguments.exhaustive or profile.exhaustive)
    checkpoint = arguments.checkpoint
    if checkpoint is None and profile.exhaustive == CENSUS_NODES:
        checkpoint = default_checkpoint(claims)

    with closing(StageBar()) as progress:
        folder = arguments.witnesses or witness.SAVED
        gate = Gate(claims, profile, arguments.seed, arguments.fresh, folder, progress)
        gate.sweep(checkpoint, arguments.scheduler)
        gate.generate()
        gate.finish()

    outcomes = list(gate.outcomes.values())
    settings = {"seed": arguments.seed, "fresh": arguments.fresh, **profile._asdict()}
    if arguments.json:
        document = {"version": 1, "settings": settings, "note": NOT_RECHECKED}
        print(json.dumps({**document, "claims": [o.to_json() for o in outcomes]}, indent=1))
    else:
        print(ledger_text(outcomes))
    if arguments.report:
        from pit_ref.reports.page.verdicts import write_page

        write_page(arguments.report, outcomes, settings)
    return 0 if all(outcome.as_recorded for outcome in outcomes) else 1


def _require_feasible(arguments: argparse.Namespace) -> None:
    if arguments.report:
        if arguments.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--report writes a file ending in .html, not {arguments.report}")
        require_writable(arguments.report)
    if arguments.seed < 0:
        raise InputError(f"--seed must not be negative, not {arguments.seed}")
    if arguments.exhaustive is not None and not 1 <= arguments.exhaustive <= CENSUS_NODES:
        raise InputError(
            f"--exhaustive must be from 1 to {CENSUS_NODES}, not {arguments.exhaustive}; 8 nodes "
            f"already have {CLASSES_OF_8_NODES:,} classes, over a core-week for each algorithm"
        )
