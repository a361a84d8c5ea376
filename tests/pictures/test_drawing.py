"""What the pictures show, read back from their SVG and their pixels."""

import dataclasses
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import networkx as nx
import numpy as np
import pytest
from PIL import Image

import pit_ref
from pit_ref.cli.main import main
from pit_ref.reports.drawing import draw_difference, draw_result, result_picture
from pit_ref.reports.picture.marks import EdgeMark

README_PICTURE = Path(__file__).parents[2] / "docs" / "theorem-1-witness.svg"


def learned(dag):
    return pit_ref.learn(pit_ref.Oracle(dag))


def contents(path):
    """For each panel, and then the legend, the (class, title) of everything in it."""
    return [
        {(group.get("class"), group.findtext("{*}title")) for group in part.findall(".//{*}g")}
        for part in ElementTree.parse(path).findall("{*}g")
    ]


def of_kind(kind, things):
    return {(role.split()[-1], title) for role, title in things if role.startswith(kind)}


def test_a_result_shows_each_kind_of_edge():
    result = learned(nx.DiGraph(["AC", "BC", "CD", "EF"]))
    draw_result(dataclasses.replace(result, conflicts=[("D", "C")]), "graph.svg")
    panel, legend = contents("graph.svg")
    edges = {("arrow", "A → C"), ("arrow", "B → C"), ("conflict", "C → D"), ("line", "E – F")}
    assert of_kind("edge", panel) == edges
    assert len(legend) == 3


def test_a_difference_marks_each_fault():
    truth = nx.DiGraph(["AC", "BC", "CD", "EF", "CG"])
    wrong = nx.DiGraph(["AC", "CB", "CD", "DC", "EF", "FE", "AD", "DD", "ZA"])
    draw_difference(truth, wrong, "graph.svg")
    left, right, legend = contents("graph.svg")
    assert ("reversible", "E → F") in of_kind("edge", left)
    assert of_kind("edge", right) == {
        ("arrow", "A → C"),
        ("line", "E – F"),
        ("misdirected", "C → B"),
        ("misdirected", "C – D"),
        ("lost", "C → G"),
        *(("false", edge) for edge in ("A → D", "D → D", "Z → A")),
    }
    assert {("lost", "G"), ("false", "Z")} < of_kind("node", right)
    meanings = {"false edge", "lost edge", "misdirected edge", "lost node", "false node"}
    assert meanings < {title for _, title in legend}


def test_faults_and_conflicts_differ_without_colour():
    styles = [mark.value for mark in EdgeMark if mark is not EdgeMark.LINE]
    assert len({(style.badge, style.pen.dashes, style.hollow) for style in styles}) == len(styles)


def test_names_stay_text(awkward):
    awkward.add_nodes_from(["bell\a\n\ud800", ("a", 1), ""])
    draw_result(learned(awkward), "graph.svg")
    names = {*list(awkward)[:7], r"bell\x07\n\ud800", "('a', 1)", ""}
    assert {title for _, title in of_kind("node", contents("graph.svg")[0])} == names
    tags = {element.tag.split("}")[1] for element in ElementTree.parse("graph.svg").iter()}
    assert tags == {"svg", "g", "title", "rect", "text", "polyline", "polygon"}


def test_the_png_is_the_same_picture_whatever_the_settings(awkward):
    result = learned(awkward)
    draw_result(result, "plain.PNG")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "font.style": "italic"}):
        draw_result(result, "styled.png")
    picture, image = result_picture(result), Image.open("plain.PNG")
    assert image.size == (2 * picture.width, 2 * picture.height)
    assert 0.005 < (np.asarray(image.convert("L")) < 100).mean() < 0.2
    assert Path("plain.PNG").read_bytes() == Path("styled.png").read_bytes()


def test_a_character_that_no_font_has_gets_a_notice(caplog):
    draw_result(learned(nx.DiGraph([("\U0010fffd", "B")])), "graph.png")
    assert "No installed font" in caplog.text


@pytest.mark.parametrize("path", ["graph.svg", "graph.png"])
@pytest.mark.parametrize("n", [0, 1])
def test_the_smallest_graphs_are_drawn(n, path):
    draw_difference(nx.empty_graph(n, nx.DiGraph), nx.empty_graph(n, nx.DiGraph), path)
    assert Path(path).stat().st_size > 500


@pytest.mark.parametrize(
    ("graph", "path", "message"),
    [
        (nx.empty_graph(501, nx.DiGraph), "graph.svg", "501 nodes"),
        (nx.DiGraph(nx.complete_graph(46).edges), "graph.svg", "1,035 edges"),
        (nx.DiGraph(["AB"]), "graph.pdf", ".svg or .png"),
        (nx.DiGraph(["AB"]), "missing/graph.svg", "cannot write"),
    ],
)
def test_a_refusal_leaves_no_file(graph, path, message):
    with pytest.raises(pit_ref.InputError, match=message):
        draw_difference(graph, graph, path)
    assert not list(Path().iterdir())


def test_the_readme_shows_the_stored_witness():
    """To redraw it: pit explain theorem-1/bpit-printed -o docs/theorem-1-witness.svg"""
    assert main(["explain", "theorem-1/bpit-printed", "-o", "now.svg"]) == 0
    assert contents(README_PICTURE) == contents("now.svg")
    assert [role for role, _ in contents("now.svg")[1]].count("edge false") == 1
