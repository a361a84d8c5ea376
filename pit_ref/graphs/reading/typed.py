"""A DAG as people type it, such as `A>B>C D>C E`."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.reading.notation import BACKWARD, FORWARD, directed
from pit_ref.wording import shown

_QUOTED = r"""(?:"[^"]+"|'[^']+')"""
# A name with signs needs quotes, so that A=>B or A>{B} is not read as some other DAG.
_LETTER = r"""(?![-–—]+>)[^\s,;<>→←=~|*@{}\[\]()]"""
_BARE = rf"""(?!["'])(?=(?:(?!\w){_LETTER})*+\w)(?:{_LETTER}|\((?:{_LETTER})*+\))+"""
_NAME = f"{_QUOTED}|{_BARE}"
_ARROW = f"{FORWARD}|{BACKWARD}"
_CHAIN = re.compile(rf"(?>{_NAME})(?:\s*(?>{_ARROW})\s*(?>{_NAME}))*+")
# Marks that are not arrows. In A o-> B, o is no node.
_OTHER_MARK = re.compile(r"(?<=\s)(o-+>|<-+o|[-–—]+)(?=\s)")
_SEPARATORS = re.compile(r"[\s,;]*")
_EXAMPLE = 'write edges as in "A>B B>C", with quotes around a name that has spaces or signs'


def has_arrow(text: str) -> bool:
    return re.search("[<>→←]", text) is not None


def parse_dag(text: str) -> nx.DiGraph:
    """Nodes come in order of first mention, or in numeric order if all are integers.

    >>> dag = parse_dag("10>2<1, 3")
    >>> list(dag), list(dag.edges)
    (['1', '2', '3', '10'], [('1', '2'), ('10', '2')])
    """
    if mark := _OTHER_MARK.search(re.sub(_QUOTED, "name", text)):
        raise InputError(f"{mark[0]!r} is not an arrow, and a DAG has only arrows; {_EXAMPLE}")
    dag = nx.DiGraph()
    for words in _chains(text):
        if len(words) == 1 and re.fullmatch("""[^"']*[-–—].*""", words[0]):
            raise InputError(f"{words[0]!r} is not an arrow, and a DAG has only arrows; {_EXAMPLE}")
        names = [_unquoted(word) for word in words[::2]]
        dag.add_nodes_from(names)
        for a, arrow, b in zip(names, words[1::2], names[1:], strict=False):
            dag.add_edge(*directed(a, arrow, b, "the text"))
    Dag.from_networkx(dag)  # Refuses a cycle
    if all(re.fullmatch("[0-9]{1,18}", name) for name in dag):
        return _in_order(dag, sorted(dag, key=int))
    return dag


def reordered(dag: nx.DiGraph, text: str) -> nx.DiGraph:
    """The DAG with its nodes as listed. A name that it lacks becomes an isolated node."""
    known = {str(node): node for node in dag}
    names = Counter(_unquoted(word) for word in re.findall(rf"{_QUOTED}|[^\s,;<>→←]+", text))
    if left_out := [name for name in known if name not in names]:
        raise InputError(f"the order leaves out {', '.join(map(repr, left_out[:10]))}")
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(f"the order has {repeated[0]!r} twice")
    return _in_order(dag, [known.get(name, name) for name in names])


def typed(name: Hashable) -> str:
    """The name as `parse_dag` would read it."""
    text = shown(name)
    if re.fullmatch(_BARE, text) and text == text.strip("-–—"):  # A dash would join the arrow.
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'


def _chains(text: str) -> Iterator[list[str]]:
    """Each as name, arrow, name and so on."""
    place = 0
    while (place := _SEPARATORS.match(text, place).end()) < len(text):  # type: ignore[union-attr]
        if not (chain := _CHAIN.match(text, place)):
            rest, line = text[place : place + 20], text.count("\n", 0, place) + 1
            where = f"line {line}" if "\n" in text else f"character {place + 1}"
            raise InputError(f"cannot read {rest!r} at {where}; {_EXAMPLE}")
        yield re.findall(f"{_ARROW}|{_NAME}", chain[0])
        place = chain.end()


def _unquoted(word: str) -> str:
    return word[1:-1] if word[0] in "\"'" else word


def _in_order(dag: nx.DiGraph, nodes: Iterable[Hashable]) -> nx.DiGraph:
    ordered = nx.DiGraph()
    ordered.add_nodes_from(nodes)
    ordered.add_edges_from(dag.edges)
    return ordered
