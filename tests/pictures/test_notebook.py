"""Results and reports display themselves."""

from xml.etree import ElementTree

import networkx as nx

import pit_ref


def displayed(thing):
    return ElementTree.fromstring(f"<cell>{thing._repr_html_()}</cell>")


def titles(cell, role):
    return [group.findtext("{*}title") for group in cell.findall(f".//{{*}}g[@class='{role}']")]


def test_a_result_shows_its_graph(awkward):
    cell = displayed(pit_ref.learn(pit_ref.Oracle(awkward)))
    assert titles(cell, "node plain panel-0") == list(awkward)
    assert "7 directed and 1 undirected edges" in cell.findtext("pre")


def test_a_result_too_large_to_draw_says_so(monkeypatch, witness):
    monkeypatch.setattr("pit_ref.pictures.arrangement.MAX_NODES", 6)
    text = "".join(displayed(pit_ref.learn(pit_ref.Oracle(witness))).itertext())
    assert "too large to draw: 7 nodes" in text
    assert "7 directed" in text


def test_a_report_shows_its_counterexample():
    cell = displayed(pit_ref.check(lambda nodes, independent: nx.empty_graph(nodes, nx.DiGraph)))
    assert "refuted" in cell.findtext("pre")
    assert len(titles(cell, "edge lost panel-1")) == 1


def test_a_report_of_a_crash_shows_the_message_as_text():
    def crashing(nodes, independent):
        raise RuntimeError("<b>bold</b>")

    cell = displayed(pit_ref.check(crashing))
    assert "<b>bold</b>" in cell.findtext("pre")
    assert titles(cell, "node title") == ["Truth"]
