"""One DAG, in each format that people keep DAGs in."""

import json

import networkx as nx
import pytest

from pit_ref import InputError
from pit_ref.graphs.reading.graph_files import read_dag
from pit_ref.graphs.reading.typed import parse_dag

EDGES = [("A", "C"), ("B", "C"), ("C", "D")]
DAG = nx.DiGraph(EDGES)
NUMBERED = nx.convert_node_labels_to_integers(DAG, label_attribute="name")

FORMS = {
    "pairs": "A,C\nB,C\nC,D\n",
    "spaces": "# known\nA C\nB  C\nC\tD",
    "header": "My graph\n\nto;from;weight\nC;A;0,5\nC;B;1\nD;C;2\n;;\n",
    "R": '"","from","to"\n"1","A","C"\n"2","B","C"\n"3","C","D"\n',
    "R's table": '"from" "to"\n"1" "A" "C"\n"2" "B" "C"\n"3" "C" "D"\n',
    "chain": "A -> C -> D\nC <- B  # a remark",
    "statements": "A -> C; B → C, C --> D;",
    "tight": "A->C B->C\nC->D",
    "list": "1. A -> C\n2. B -> C\n- C –> D",
    "typed": "A>C<B\nC>D",
    "matrix": ",A,B,C,D\nA,0,0,1,0\nB,0,0,1,0\nD,0,0,0,0\nC,0,0,0,0.5\n",
    "R's matrix": "  A B C D\nA 0 0 1 0\nB 0 0 1 0\nC 0 0 0 1\nD 0 0 0 0\n",
    "sheet": "A title,,,,\nnode,A,B,C,D\nA,-,,1,\nB,,-,1,\nC,,,-,1\nD,,,,-\n",
    "bare matrix": "A,B,C,D\n0,0,1,0\n0,0,1,0\n0,0,0,1\n0,0,0,0\n",
    "model string": "[A][B][C|A:B][D|C]\n",
    "json": json.dumps(EDGES),
    "links": json.dumps(nx.node_link_data(DAG, edges="links")),
    "witness": json.dumps({"version": 1, "counterexample": {"nodes": [*DAG], "edges": EDGES}}),
    "graphml": "\n".join(nx.generate_graphml(DAG)),
    "igraph": "\n".join(nx.generate_graphml(NUMBERED)),
    "gml": "\n".join(nx.generate_gml(DAG)),
    "dot": '/* a */ strict digraph "g" {\nrankdir=LR; node [shape=box]\nA [label=<<b>x</b>>]\n'
    'subgraph s { "A"; B:n } -> C // b\n D -> C [dir=back] }',
    "pydot": "digraph { 0 [label=A]; 1 [label=B]; 2 [label=C]; 3 [label=D];\n"
    "edge [dir=both, arrowtail=none] 0->2 1->2 2->3 }",
    "dagitty": 'dag {\nbb="0,0,1,1"\nA [exposure,pos="-1.2,0.3"]\nC <- {A B}\nC -> D\n}',
    "tetrad": "Graph Nodes:\nA;B;C;D\n\nGraph Edges:\n1. A --> C dd\n2. C <-- B\n3. C --> D\n",
}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "graph").write_bytes(text.encode(encoding))
        return read_dag(tmp_path / "graph")

    return read


@pytest.mark.parametrize("form", FORMS)
def test_each_format_gives_the_same_dag(read, form):
    for dag in (read(FORMS[form]), read(FORMS[form].replace("\n", "\r\n"), "utf-16")):
        assert (sorted(dag), sorted(dag.edges)) == (list("ABCD"), EDGES)


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("micro-organism,illness", ("micro-organism", "illness")),
        ("age>65,blood pressure", ("age>65", "blood pressure")),
        ("blood pressure -> Größe", ("blood pressure", "Größe")),
        ('"a, b" -> c', ("a, b", "c")),
        ("cause -> effect", ("cause", "effect")),
        ("network,graph", ("network", "graph")),
        ('digraph { "say \\"x\\"" -> nodes }', ('say "x"', "nodes")),
    ],
)
def test_a_name_stays_whole(read, text, edge):
    assert list(read(text, "cp1252").edges) == [edge]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("A -> B\nB -- C", "line 2 is not a directed edge, between 'B' and 'C'"),
        ("A -> B\n\nB o-> C", "line 3 is not a directed edge"),
        ("A -> B, C", "line 1 needs one name at each end"),
        ("A => B -> C", "line 1 needs one name at each end"),
        ("A ->", "line 1 needs one name at each end"),
        ("A>B\n# x\nB>>C", "at line 3"),
        ("A => B", "line 1 is not an edge.*The formats are"),
        ("0,1,0\n0,0,1\n0,0,0", "an adjacency matrix with names"),
        ("A,B\n0,1\n1,0", "line 3 is not a directed edge"),
        (",A,B\nA,0,yes\nB,0,0", "line 2 needs a number for each of the 2 names"),
        ("from,to\nA,B\nB", "line 3 is not an edge"),
        ("digraph {\nA -> B [dir=none]\n}", "line 2 is not a directed edge"),
        ("dag {\nA -> B\nA <-> C }", "line 3 is not a directed edge"),
        ("digraph {\nA -> ;\n}", "line 2: expected .*a name, but found ';'"),
        ("digraph {\nA -> B", "line 2: .* found the end of the file"),
        ("digraph " + "{" * 5000 + "}" * 5000, "nested too deeply"),
        ('{"edges":\n[[1, 2]', "not valid JSON.*line 2"),
        ("<graphml>\n<a></graphml>", "not valid GraphML.*line 2"),
        ("[A|B][B|A]", "cycle"),
        ("A,B\n\0\1\2", "line 2 .* binary"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(read, text, cause):
    with pytest.raises(InputError, match=f"graph: .*{cause}"):
        read(text)


@pytest.mark.parametrize(
    "text", ["A=>B", "A<=B", "A>=B", "A~>B", "A o-> B", "A>{B,C}", "(A>B)", "A>B & B>C", "A<->B"]
)
def test_a_typed_sign_does_not_become_part_of_a_name(text):
    with pytest.raises(InputError, match="write edges as in"):
        parse_dag(text)


def test_an_edge_that_looks_like_a_header_loses_none_above_it(read):
    assert list(read("genes,parent\nparent,child").edges) == [
        ("genes", "parent"),
        ("parent", "child"),
    ]


def test_typed_names_may_have_units_and_signs():
    assert list(parse_dag("mass(kg)>CD4+>o")) == ["mass(kg)", "CD4+", "o"]
