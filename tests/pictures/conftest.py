import networkx as nx
import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def witness():
    """bpit-printed keeps the false edge 5 – 6."""
    dag = nx.empty_graph(7, nx.DiGraph)
    dag.add_edges_from([(0, 5), (1, 0), (1, 4), (2, 0), (2, 3), (3, 5), (4, 0), (6, 4)])
    return dag


@pytest.fixture
def awkward(witness):
    """The same DAG, with names that HTML, XML, TeX or a font could take amiss."""
    names = [
        "<script>document.title='ran'</script>",
        r"$\frac{a$ & $b_1$",
        "\"double\" 'single' &amp;",
        "血圧と体重",
        "ضغط الدم",
        "</svg><img src=x>",
        "Давление]]><!--",
    ]
    return nx.relabel_nodes(witness, dict(enumerate(names)))
