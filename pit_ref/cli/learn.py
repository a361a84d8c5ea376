"""`pit learn`: a graph from a data file."""

import atexit
import csv
import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pit_ref.errors import InputError, require_choice
from pit_ref.files import require_writable
from pit_ref.wording import shown

if TYPE_CHECKING:
    from pit_ref.graphs.knowledge import Knowledge
    from pit_ref.learning.examiner import Progress
    from pit_ref.reports.learned.findings import Findings
    from pit_ref.reports.learned.truth import Truth
    from pit_ref.tables.matrices import Correlations
    from pit_ref.tables.table import Table

PROGRESS_DELAY = 1  # Seconds

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", help="delimited text (plain or compressed), Parquet or Excel; - for standard input")

    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help="write .json, .csv (edges), .dot, .graphml, .dagitty, .svg, .png or .pdf; "
        "may be repeated",
    )
    add(
        "--dag",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help="as -o, but one DAG of the class, for tools that take only DAGs",
    )
    add("--json", action="store_true", help="print one JSON document instead of the summary")
    add("--full", action="store_true", help="list every column and separating set in the summary")
    add(
        "--truth",
        metavar="GRAPH",
        help="compare with a true DAG: a file (edges, DOT, BIF and more) or a network's name",
    )

    add = parser.add_argument_group("search").add_argument
    add(
        "-a",
        "--algorithm",
        metavar="NAME",
        help="pit-stable (default), pit, pc, pc-stable, bpit, opt-bpit, bpit-printed, "
        "opt-bpit-printed, fci-pit or fci (which allow hidden causes), the score-based "
        "score-search or copula-search, or your own FILE.py:NAME",
    )
    add(
        "--test",
        default="auto",
        metavar="NAME",
        help="auto (default), chi-square, g-square, fisher-z, copula, mixed or general",
    )
    add("--alpha", type=float, help="a larger p-value removes an edge (default: the test's own)")
    add("--orientation", default="robust", metavar="NAME", help="robust (default) or paper")
    add("--max-size", type=int, metavar="N", help="condition on at most N variables")
    add("--max-sets", type=float, metavar="N", help="sets to try for a pair at a level, or inf")
    add("--max-tests", type=int, metavar="N", help="stop the search after N distinct tests")
    add("--seconds", type=float, metavar="S", help="stop the search after S seconds")
    add("--threads", type=int, metavar="N", help="default: all cores, up to 8")
    add("--resamples", type=int, metavar="N", help="give each edge its share of N resamples")
    add("--seed", type=int, default=0, metavar="S", help="for the resamples (default: 0)")

    lists = "NAMES are separated by commas, and may be patterns such as 'gene_*'"
    add = parser.add_argument_group("columns", lists).add_argument
    for option, purpose in (
        ("--columns", "use only these"),
        ("--drop", "leave these out"),
        ("--categorical", "treat these as categories"),
        ("--continuous", "treat these as measurements"),
    ):
        add(option, type=_items, action="extend", default=[], metavar="NAMES", help=purpose)
    add("--counts", metavar="NAME", help="the column that says how often each row was observed")

    add = parser.add_argument_group("background knowledge").add_argument
    add(
        "--knowledge",
        metavar="FILE",
        help="Tetrad's format, or lines like 'tier: A, B', 'forbid: A -> B' and 'require: B -> C'",
    )
    add(
        "--tier",
        type=_items,
        action="append",
        default=[],
        metavar="NAMES",
        help="repeat it, earliest first: no arrow runs from a later tier to an earlier one",
    )

    add = parser.add_argument_group("reading").add_argument
    add("--rows", type=int, metavar="N", help="the rows behind a correlation or covariance matrix")
    add(
        "--missing",
        type=_items,
        action="extend",
        default=[],
        metavar="VALUES",
        help="further values that mean missing, such as --missing=-999,refused",
    )
    add("--separator", metavar="CHAR", help="a character, tab or space (default: detected)")
    add("--decimal", metavar="MARK", help=". or , (default: detected)")
    add("--header", type=int, metavar="ROW", help="the row of names; 0 if none (default: detected)")
    add("--sheet", metavar="NAME", help="of a workbook (default: the first that holds a table)")
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252, as detected")


def _items(text: str) -> list[str]:
    return [item.strip() for row in csv.reader([text], skipinitialspace=True) for item in row]


def run(arguments: Namespace) -> int:
    try:
        with _rare_collections():
            _check_outputs(arguments)
            _report(_learn(arguments), arguments)
    except InputError as error:
        raise InputError(shown(error)) from None  # It may quote the file.
    return 0


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Most of a small job is importing numba, whose many objects never become garbage."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # Nor need they be searched for cycles on the way out.
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _check_outputs(arguments: Namespace) -> None:
    from pit_ref.reports.learned.exports import format_of

    inputs = [0 if arguments.file == "-" else arguments.file, arguments.truth, arguments.knowledge]
    for path in (*arguments.output, *arguments.dag):
        for source in (source for source in inputs if source is not None):
            with suppress(OSError):  # One of them does not exist.
                if os.path.samestat(os.stat(source), path.stat()):
                    raise InputError(f"will not write {path}: it is the input")
        format_of(path)
        require_writable(path)
    outputs = {path.resolve() for path in arguments.output}
    if shared := [path for path in arguments.dag if path.resolve() in outputs]:
        raise InputError(f"-o and --dag would both write {shared[0]}")


def _learn(arguments: Namespace) -> "Findings":
    from pit_ref.algorithms.rules import DEFAULT_ALGORITHM
    from pit_ref.independence.data import TESTS
    from pit_ref.learning.learn import chosen_algorithm, learn
    from pit_ref.reports.learned.exports import PICTURES, format_of
    from pit_ref.reports.learned.findings import Findings

    algorithm = arguments.algorithm or DEFAULT_ALGORITHM
    chosen = chosen_algorithm(algorithm)  # A slip is refused before a long read.
    if allows_hidden := bool(chosen and chosen.allows_hidden):
        _check_pag_options(arguments)
    require_choice("test", arguments.test, TESTS)
    table, truth = _table(arguments), None
    if arguments.truth is not None:
        truth = _truth(arguments.truth, table.names, allows_hidden)
    knowledge = _knowledge(arguments, table)
    if any(format_of(path) in PICTURES for path in (*arguments.output, *arguments.dag)):
        from pit_ref.pictures.arrangement import require_drawable

        require_drawable(len(table.names))
    limits = "threads", "max_size", "max_sets", "max_tests", "seconds"
    options = _chosen(arguments, "test", "alpha", "orientation", "resamples", "seed", *limits)
    with _progress_bar() as progress:
        result = learn(table, algorithm, knowledge=knowledge, progress=progress, **options)
    return Findings(result, table, truth, knowledge and knowledge.without(table.unused))


def _check_pag_options(arguments: Namespace) -> None:
    name = arguments.algorithm
    if arguments.dag:
        raise InputError(
            f"--dag: a DAG cannot hold the marks of {name}'s graph, which allows hidden causes; "
            "-o keeps them in every format"
        )
    if arguments.knowledge is not None or arguments.tier:
        raise InputError(f"{name} does not support knowledge (--knowledge, --tier)")


def _knowledge(arguments: Namespace, table: "Table | Correlations") -> "Knowledge | None":
    if arguments.knowledge is None and not arguments.tier:
        return None
    from pit_ref.graphs.reading.knowledge_files import read_knowledge

    return read_knowledge(arguments.knowledge, (*table.names, *table.unused), arguments.tier)


def _truth(source: str, columns: Sequence[Any], allows_hidden: bool) -> "Truth":
    from pit_ref.graphs.reading.graph_files import read_dag
    from pit_ref.reports.learned.truth import on_columns

    if os.path.exists(source) and not os.path.isdir(source):  # A pipe is read, like a file.
        return on_columns(read_dag(source), columns, allows_hidden)
    from pit_ref.experiments.networks import load_network

    return on_columns(load_network(source).dag, columns, allows_hidden)


def _table(arguments: Namespace) -> "Table | Correlations":
    from pit_ref.tables.assembly import as_table
    from pit_ref.tables.formats import read_file
    from pit_ref.tables.matrices import as_correlations, is_matrix

    raw = read_file(
        arguments.file,
        separator=_SEPARATOR_NAMES.get(arguments.separator, arguments.separator),
        **_chosen(arguments, "header", "sheet", "encoding", "categorical", "missing", "decimal"),
    )
    lists = _chosen(arguments, "columns", "drop", "categorical", "continuous")
    choices = {key: _matching(patterns, raw.names) for key, patterns in lists.items() if patterns}
    given = _chosen(arguments, "missing", "decimal", "counts")
    choices |= {name: value for name, value in given.items() if value}
    rows = arguments.rows
    if rows is None and raw.stated_rows is not None and is_matrix(raw, arguments.decimal):
        rows = raw.stated_rows
    return as_table(raw, **choices) if rows is None else as_correlations(raw, rows, **choices)


def _chosen(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def _matching(patterns: list[str], names: Sequence[Any]) -> Any:
    """A pattern that matches nothing stays as it is, for `as_table` to refuse."""
    matches = []
    for pattern in patterns:
        found = [] if pattern in names else [name for name in names if fnmatchcase(name, pattern)]
        matches += found or [pattern]
    return matches


@contextmanager
def _progress_bar() -> Iterator["Callable[[Progress], None] | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{desc} {bar} {n}/{total} nodes [{elapsed}]"
    with tqdm(total=1, bar_format=layout, delay=PROGRESS_DELAY, miniters=0, leave=False) as bar:

        def show(progress: "Progress") -> None:
            bar.total, bar.n = progress.n_nodes, progress.node
            bar.desc = f"sets of size {progress.level}, {progress.n_tests:,} tests"
            bar.update(0)

        yield show


def _report(findings: "Findings", arguments: Namespace) -> None:
    from pit_ref.reports.learned.exports import PICTURES, format_of, to_json, write
    from pit_ref.reports.learned.summary import summary

    failures = []  # One file that cannot be made must not lose the result.
    paths = (*arguments.output, *arguments.dag)
    for path in sorted(paths, key=lambda path: format_of(path) in PICTURES):
        try:
            write(findings.as_dag() if path in arguments.dag else findings, path)
        except (InputError, OSError) as error:
            failures.append(f"{path} was not written: {error}")
    if arguments.json:
        sys.stdout.write(to_json(findings))
    else:
        sys.stdout.writelines(f"{line}\n" for line in summary(findings, arguments.full))
    if failures:
        raise InputError("; ".join(failures))
