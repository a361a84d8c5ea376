"""A DAG from a file of any format, which its content decides."""

import re
from os import PathLike

import networkx as nx

from pit_ref.decoding import text_of
from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.reading.bif import dag_of, parse_bif
from pit_ref.graphs.reading.documents import parse_gml, parse_graphml, parse_json
from pit_ref.graphs.reading.dot import parse_dot
from pit_ref.graphs.reading.lines import parse_lines, parse_model_string, parse_tetrad

_COMMENTS = re.compile(r"(?:\s+|(?:#|//)[^\n]*|/\*.*?\*/)*+", re.DOTALL)

# Each parser, by how its format begins
_PARSERS = {
    r"(\[[^][\",]+]\s*)++$": parse_model_string,
    r"\{|\[\s*[][{]": parse_json,
    r"<(\?xml|graphml)": parse_graphml,
    r"(creator .*\s+(version .*\s+)?)?graph\s*\[": parse_gml,
    r"(strict\s+)?(digraph|graph|p?dag|[mp]ag)\b[^{,;>]*\{": parse_dot,
    r"(network|variable)\b[^{,;>]*\{": lambda text: dag_of(parse_bif(text)),
    r"(.*\n){0,20}? *graph nodes:": parse_tetrad,
    r"": parse_lines,
}


def read_dag(path: str | PathLike[str]) -> nx.DiGraph:
    """Its nodes are in the file's order. Of a witness file, this is the counterexample."""
    with text_of(path) as text:
        start = text[_COMMENTS.match(text).end() :]  # type: ignore[union-attr]
        parser = next(p for sign, p in _PARSERS.items() if re.match(sign, start, re.IGNORECASE))
        try:
            dag = parser(text)
        except RecursionError:
            raise InputError("its brackets are nested too deeply") from None
        Dag.from_networkx(dag)  # Refuses a cycle
        return dag
