"""`pit check`: the gate for a PC implementation."""

import json
import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pit_ref.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

    from pit_ref.checking.report import Report

log = logging.getLogger("pit_ref")

# Too short a budget is the caller's to put right. It is neither a pass nor an accusation.
EXIT_STATUS = {"holds": 0, "refuted": 1, "inconclusive": 2}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "target",
        metavar="TARGET",
        help="file.py:function or module:function, for a function(nodes, independent) that returns "
        "a networkx.DiGraph; an algorithm, such as pit-stable; or pgmpy, causal-learn or gcastle",
    )
    add("--seconds", type=float, default=30, metavar="S", help="the search's budget (default 30)")
    add("--seed", type=int, default=0, metavar="S", help="seeds the DAGs and the hashing of text")
    add("--json", action="store_true", help="print the report as one JSON document")
    add(
        "--names",
        default="any",
        metavar="KIND",
        help="node names to use: any (the default), integers, text, or positions for 0..n-1",
    )
    add(
        "--order-independent",
        nargs="?",
        const="graph",
        choices=("graph", "skeleton"),
        help="also require the same graph, or skeleton, in every node order when the test lies",
    )
    add("--no-more-tests-than", metavar="ALGORITHM", help="also require no more tests than this")
    add("--patience", type=float, metavar="S", help="silence that counts as a hang (default 5-10)")
    add("--replay", type=Path, metavar="FILE", help="try the DAG of this witness file first")
    add("--witness", type=Path, metavar="FILE", help="save the counterexample, for `pit explain`")
    add(
        "--picture",
        type=Path,
        metavar="FILE",
        help="draw the counterexample: .svg, .png or .pdf",
    )


def run(arguments: Namespace) -> int:
    from pit_ref.checking.api import check

    for path in filter(None, (arguments.witness, arguments.picture)):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"cannot write {path}: it is a folder, or its folder does not exist")
    if arguments.picture:
        from pit_ref.pictures.picture import require_format

        require_format(arguments.picture)
    report = check(
        arguments.target,
        seconds=arguments.seconds,
        seed=arguments.seed,
        names=arguments.names,
        order_independent=arguments.order_independent,
        no_more_tests_than=arguments.no_more_tests_than,
        dags=[_read_dag(arguments.replay)] if arguments.replay else [],
        patience=arguments.patience,
    )
    print(json.dumps(report.to_json()) if arguments.json else report)
    _save(report, arguments.witness, arguments.picture)
    return EXIT_STATUS[report.verdict]


def _read_dag(path: Path) -> "nx.DiGraph":
    from pit_ref.graphs.reading.documents import graph_from_json
    from pit_ref.harness.witness import read_witness

    return graph_from_json(read_witness(path)["counterexample"])


def _save(report: "Report", witness: Path | None, picture: Path | None) -> None:
    if report.fault is None or report.counterexample is None:
        return
    if witness:
        from pit_ref.harness.witness import write_witness

        difference = f"{report.fault.kind}: {report.fault.detail}"
        dag = report.to_json()["counterexample"]
        write_witness(witness, f"check/{report.learner}", dag, difference)
    if picture and (report.learned is None or report.expected is None):
        log.warning("No picture: this fault is not a difference from the true graph.")
    elif picture:
        from pit_ref.reports.drawing import draw_difference

        draw_difference(report.counterexample, report.learned, picture)
