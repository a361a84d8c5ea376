"""`pit check`: the gate for other people's learners and graph routines."""

import json
import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pit_ref.files import replacing, require_writable

if TYPE_CHECKING:
    import networkx as nx

    from pit_ref.checking.report import Report

log = logging.getLogger("pit_ref")

# Too short a budget is the caller's to put right. It is neither a pass nor an accusation.
EXIT_STATUS = {"holds": 0, "refuted": 1, "inconclusive": 2}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="file.py:name or module:name, for a function or an algorithm; one of our algorithms, "
        "such as pit-stable; or pgmpy, causal-learn, gcastle, pybnesian, pyagrum, andrey-core or "
        "bnlearn",
    )
    add("--command", metavar="COMMAND", help="check a program, such as 'Rscript my_pc.R'")
    add(
        "--task",
        metavar="TASK",
        help="pc (the default), knowledge, pag, data, cpdag, extension, d-separation, or all",
    )
    add("--seconds", type=float, default=30, metavar="S", help="each task's budget (default 30)")
    add("--seed", type=int, default=0, metavar="S", help="seeds the DAGs and the hashing of text")
    add("--json", action="store_true", help="print the report as one JSON document")
    add("--first-fault", action="store_true", help="do not go on to look for other kinds")
    add(
        "--names",
        default="any",
        metavar="KIND",
        help="node names to use: any (the default), integers, text, words, or positions for 0..n-1",
    )
    add(
        "--order-independent",
        nargs="?",
        const="graph",
        choices=("graph", "skeleton"),
        help="also require the same graph, or skeleton, in every node order when the test lies",
    )
    add("--no-more-tests-than", metavar="TARGET", help="also require no more tests than this")
    add("--patience", type=float, metavar="S", help="silence that counts as a hang (default 5-10)")
    add("--replay", type=Path, metavar="FILE", help="try the problem of this witness file first")
    add("--witness", type=Path, metavar="FILE", help="save the counterexample, for `pit explain`")
    add("--picture", type=Path, metavar="FILE", help="draw the counterexample: .svg, .png or .pdf")


def run(arguments: Namespace) -> int:
    from pit_ref.checking.api import check
    from pit_ref.checking.peers import PEERS
    from pit_ref.checking.survey import Survey

    for path in filter(None, (arguments.witness, arguments.picture)):
        require_writable(path)
    if arguments.picture:
        from pit_ref.pictures.picture import require_format

        require_format(arguments.picture)
    dags = [_read_problem(arguments.replay)] if arguments.replay else []
    reports: list[Report] = []
    for target in arguments.targets or [None]:
        if len(arguments.targets) > 1:
            log.info("Checking %s", target)
        report = check(
            target,
            task=arguments.task or (_task_of(dags[0]) if dags else "pc"),
            command=arguments.command,
            seconds=arguments.seconds,
            seed=arguments.seed,
            names=arguments.names,
            order_independent=arguments.order_independent,
            no_more_tests_than=arguments.no_more_tests_than,
            dags=dags,
            patience=arguments.patience,
            keep_going=not arguments.first_fault,
        )
        reports += report.reports if isinstance(report, Survey) else [report]
    if len(arguments.targets) > 1:
        report = Survey(reports)
    print(json.dumps(report.to_json()) if arguments.json else report)
    for target in map(str.lower, arguments.targets):
        others = [name for name in PEERS if name.startswith(f"{target}-")]
        if target in PEERS and others:
            log.info("Other settings of %s are targets too: %s", target, ", ".join(others))
    for number, finding in enumerate(report.findings, 1):
        if arguments.witness:
            _save_witness(finding, _numbered(arguments.witness, number))
        if arguments.picture:
            finding.picture().save(_numbered(arguments.picture, number))
    return EXIT_STATUS[report.verdict]


def _read_problem(path: Path) -> "nx.DiGraph":
    from pit_ref.graphs.reading.documents import graph_from_json
    from pit_ref.graphs.reading.graph_files import read_dag
    from pit_ref.harness.witness import read_witness

    if path.suffix.lower() != ".json":
        return read_dag(path)
    written = read_witness(path)["counterexample"]
    dag = graph_from_json(written)
    dag.graph.update(written)
    return dag


def _task_of(witness: "nx.DiGraph") -> str:
    """A witness of `pit verify` names none, but may have hidden nodes."""
    return witness.graph.get("task", "pag" if witness.graph.get("hidden") else "pc")


def _numbered(path: Path, number: int) -> Path:
    """The first fault goes to the file that was named, and the second to `NAME.fault-2.json`."""
    return path if number == 1 else path.with_suffix(f".fault-{number}{path.suffix}")


def _save_witness(finding: "Report", path: Path) -> None:
    from pit_ref.harness.witness import write_witness

    document: Any = finding.to_json()
    written = document["counterexample"]
    if finding.task != "pc":
        written["task"] = finding.task
    if finding.table is not None:
        table = path.with_suffix(".table.csv")
        with replacing(table) as draft:
            finding.table.to_csv(draft, index=False)
        written["table"] = table.name
    difference = "{kind}: {detail}".format(**document["fault"])
    write_witness(path, f"check/{finding.learner}", written, difference)
