"""`pit explain`: one run on one DAG, step by step."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Hashable, Iterable
from pathlib import Path
from typing import Any

from pit_ref.errors import InputError
from pit_ref.files import require_writable


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = 'examples: pit explain theorem-1/bpit-printed; pit explain "A>B>C" -a pc -a pit'
    add = parser.add_argument
    add(
        "dag",
        metavar="DAG",
        help='edges in quotes, such as "A>B B>C D", where D is isolated; a witness, JSON or BIF '
        "file; the id of a refuted claim; or the name of a network",
    )
    add(
        "-a",
        "--algorithm",
        action="append",
        metavar="NAME",
        help="one of ours, or FILE.py:NAME; "
        "give it twice to compare two (default: those of the claim, or else pit-stable; "
        "fci-pit if nodes are hidden)",
    )
    add(
        "--hidden",
        nargs="+",
        default=[],
        metavar="NODE",
        help="nodes that the algorithms do not see",
    )
    add(
        "--pair", nargs=2, metavar=("X", "Y"), help="follow this pair (default: the first at fault)"
    )
    add("--order", metavar="NODES", help='the order in which to visit the nodes, such as "C A B"')
    add("--all", action="store_true", help="show every question, and cut no list short")
    add(
        "--max-tests",
        type=int,
        metavar="N",
        help="stop a run after this many distinct questions (default: 100000)",
    )
    add("-o", "--output", type=Path, metavar="FILE", help="also draw it, as .svg, .png or .pdf")


def run(arguments: Namespace) -> int:
    from pit_ref.algorithms.rules import DEFAULT_ALGORITHM
    from pit_ref.graphs.reading.typed import reordered
    from pit_ref.reports.explain.explanation import Explanation
    from pit_ref.reports.explain.replay import MAX_TESTS, hidden_nodes
    from pit_ref.reports.explain.subject import read_subject
    from pit_ref.wording import shown

    subject = read_subject(arguments.dag)
    dag = subject.dag if arguments.order is None else reordered(subject.dag, arguments.order)
    hidden = [*hidden_nodes(subject.dag), *_nodes("--hidden", dag, arguments.hidden)]
    dag.add_nodes_from(hidden, hidden=True)
    algorithms = _algorithms(arguments.algorithm) if arguments.algorithm else subject.algorithms
    if algorithms is None:
        algorithms = ["fci-pit" if hidden or subject.is_about_pags else DEFAULT_ALGORITHM]
    pair = _pair(dag, hidden, *arguments.pair) if arguments.pair else None
    max_tests = MAX_TESTS if arguments.max_tests is None else arguments.max_tests
    if max_tests < 1:
        raise InputError(f"--max-tests must be at least 1, not {max_tests}")

    if arguments.output:
        from pit_ref.pictures.arrangement import require_drawable
        from pit_ref.pictures.picture import require_format

        require_format(arguments.output)
        require_writable(arguments.output)
        require_drawable(len(dag), dag.number_of_edges())

    explanation = Explanation(dag, algorithms, pair, max_tests, subject.knowledge)
    if pair and not algorithms:
        raise InputError("--pair follows a run, and this claim is about none: name one with -a")
    if arguments.output:
        explanation.picture().save(arguments.output)
    if subject.origin and arguments.order is None and not arguments.hidden:
        print(f"Witness for {shown(subject.origin)}\n")
    print(explanation.text(arguments.all))
    return 0


def _algorithms(words: Iterable[str]) -> list[Any]:
    from pit_ref.learning.catalogue import algorithm_named

    names = dict.fromkeys(name.strip() for word in words for name in word.split(","))
    algorithms = list(map(algorithm_named, names))
    if len(algorithms) > 2:
        raise InputError(f"at most two algorithms can be compared, not {len(algorithms)}")
    if len({algorithm.name for algorithm in algorithms}) < len(algorithms):
        raise InputError(f"both algorithms are called {algorithms[0]}: give one another name=")
    return algorithms


def _nodes(option: str, nodes: Iterable[Hashable], names: list[str]) -> list[Hashable]:
    from pit_ref.reports.explain.prose import braced

    known = {str(node): node for node in nodes}
    for name in names:
        if name not in known:
            raise InputError(f"{option}: the DAG has no node {name!r}; it has {braced(known)}")
    return [known[name] for name in dict.fromkeys(names)]


def _pair(
    nodes: Iterable[Hashable], hidden: Collection[Hashable], x: str, y: str
) -> tuple[Hashable, Hashable]:
    pair = _nodes("--pair", nodes, [x, y])
    if x == y:
        raise InputError(f"--pair needs two different nodes, not {x!r} twice")
    for node in filter(hidden.__contains__, pair):
        raise InputError(f"--pair: {node!r} is hidden, so no search is about it")
    return pair[0], pair[1]
