"""What the pictures show, read back from their SVG and their pixels."""

import dataclasses
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import pit_ref
from pit_ref.cli.main import main
from pit_ref.graphs.comparison import marks_of
from pit_ref.graphs.support import Support
from pit_ref.pictures.marking import graph_picture
from pit_ref.pictures.marks import EDGE_STYLES, EdgeMark
from pit_ref.reports.drawing import draw_difference, draw_result

README_PICTURE = Path(__file__).parents[2] / "docs" / "theorem-1-witness.svg"


def learned(dag):
    return pit_ref.learn(pit_ref.Oracle(dag))


def contents(path):
    """For each panel, and then the legend, the (class, title) of everything in it."""
    panels, legend = {}, set()
    for group in ElementTree.parse(path).findall(".//{*}g"):
        role, _, panel = group.get("class").partition(" panel-")
        if panel or role == "node legend":
            things = panels.setdefault(panel, set()) if panel else legend
            things.add((role, group.findtext("{*}title")))
    return [*(panels[key] for key in sorted(panels)), legend]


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
    styles = [EDGE_STYLES[mark] for mark in EdgeMark if mark is not EdgeMark.LINE]
    assert len({(style.badge, style.line, style.arrowhead, style.ends) for style in styles}) == len(
        styles
    )


def test_known_and_untested_edges_have_their_own_marks():
    knowledge = pit_ref.Knowledge(required=[("A", "B")])
    result = pit_ref.learn(pit_ref.Oracle(nx.DiGraph(["AB", "CD"])), knowledge=knowledge)
    draw_result(dataclasses.replace(result, untested=[("C", "D")]), "graph.svg")
    panel, legend = contents("graph.svg")
    assert of_kind("edge", panel) == {("known", "A → B"), ("untested", "C – D")}
    assert {title for _, title in legend} == {EdgeMark.KNOWN.value, EdgeMark.UNTESTED.value}


def test_panels_share_one_layout(witness):
    draw_difference(witness, nx.DiGraph([(5, 0), (6, 5), *((v, 3) for v in (1, 2, 4))]), "a.svg")
    root = ElementTree.parse("a.svg")
    left, right = (
        np.array([(text.get("x"), text.get("y")) for text in root.findall(labels)], float)
        for labels in (f".//*[@class='node plain panel-{i}']/{{*}}text" for i in (0, 1))
    )
    assert len(left) == 7
    assert np.ptp(right - left, axis=0).max() < 0.05


@pytest.mark.parametrize("name", [r"\N \G \l a\\", "<b>x</b>", "&amp; &#65; a--b", 'a\\"', "{a|b}"])
def test_graphviz_reads_no_markup_in_a_name_or_title(name):
    root = ElementTree.fromstring(graph_picture(nx.empty_graph([name], nx.DiGraph), name).svg())
    assert [text.text for text in root.findall(".//{*}text")] == [name, "1 node, 0 edges", name]


def test_names_stay_text(awkward):
    awkward.add_nodes_from(["bell\a\n\ud800", ("a", 1), ""])
    draw_result(learned(awkward), "graph.svg")
    names = {*list(awkward)[:7], r"bell\x07\n\ud800", "('a', 1)", ""}
    assert {title for _, title in of_kind("node", contents("graph.svg")[0])} == names
    tags = {element.tag.split("}")[1] for element in ElementTree.parse("graph.svg").iter()}
    assert tags == {"svg", "g", "title", "text", "path", "polygon"}
    assert not ElementTree.parse("graph.svg").findall(".//*[@id]")


def test_png_and_pdf_are_the_same_picture(awkward):
    for path in ("graph.svg", "graph.PNG", "graph.pdf"):
        draw_result(learned(awkward), path)
    svg, image = ElementTree.parse("graph.svg").getroot(), Image.open("graph.PNG")
    assert image.size == pytest.approx([2 * int(svg.get(k)) for k in ("width", "height")], abs=2)
    assert 0.005 < (np.asarray(image.convert("L")) < 100).mean() < 0.2
    assert Path("graph.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(sys.platform != "linux", reason="it is about fontconfig")
def test_a_machine_with_no_fonts_gets_letters_and_no_warning():
    Path("none.conf").write_text("<fontconfig/>")
    draw = "import networkx as n, pit_ref.reports.drawing as d; g = n.DiGraph(['AB']); "
    draw += "d.draw_difference(g, g, 'a.pdf')"
    bare = os.environ | {"FONTCONFIG_FILE": os.path.abspath("none.conf")}
    run = subprocess.run([sys.executable, "-c", draw], env=bare, capture_output=True, check=True)
    assert not run.stderr
    assert b"DejaVuSans" in Path("a.pdf").read_bytes()


def test_a_character_that_no_font_has_gets_a_notice(caplog):
    draw_result(learned(nx.DiGraph([("\U0010fffd", "B")])), "graph.png")
    assert "No installed font" in caplog.text


@pytest.mark.parametrize("path", ["graph.svg", "graph.png", "graph.pdf"])
@pytest.mark.parametrize("n", [0, 1])
def test_the_smallest_graphs_are_drawn(n, path):
    draw_difference(nx.empty_graph(n, nx.DiGraph), nx.empty_graph(n, nx.DiGraph), path)
    assert Path(path).stat().st_size > 300


@pytest.mark.parametrize(
    ("graph", "path", "message"),
    [
        (nx.empty_graph(501, nx.DiGraph), "graph.svg", "501 nodes"),
        (nx.DiGraph(nx.complete_graph(46).edges), "graph.svg", "1,035 edges"),
        (nx.DiGraph(["AB"]), "graph.gif", ".svg, .png or .pdf"),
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


@pytest.fixture
def confounded():
    """Its PAG is A o→ B ↔ C ←o D, B → E and F o–o G."""
    dag = nx.DiGraph(["AB", "UB", "UC", "DC", "BE", "FG"])
    dag.nodes["U"]["hidden"] = True
    return dag


def tips(path):
    """For each edge of the first panel, how many arrowheads and circles are painted."""
    return {
        group.findtext("{*}title"): tuple(
            len(group.findall(f"{{*}}{shape}")) for shape in ("polygon", "ellipse")
        )
        for group in ElementTree.parse(path).findall(".//{*}g")
        if group.get("class").startswith("edge") and group.get("class").endswith("panel-0")
    }


def test_a_pag_shows_the_mark_at_each_end(confounded):
    draw_result(pit_ref.learn(pit_ref.Oracle(confounded, hidden=["U"]), "fci"), "graph.svg")
    assert tips("graph.svg") == {
        "A o→ B": (1, 1),
        "D o→ C": (1, 1),
        "B ↔ C": (2, 0),
        "B → E": (1, 0),
        "F o–o G": (0, 2),
    }
    assert len(contents("graph.svg")[-1]) == 4


def test_a_pag_is_compared_with_that_of_the_truth(confounded):
    wrong = pit_ref.learn(pit_ref.Oracle(confounded, hidden=["U"]), "fci").to_networkx()
    wrong.edges["C", "B"]["mark"] = "o"
    draw_difference(confounded, wrong, "graph.svg")
    truth, expected, found, legend = contents("graph.svg")
    assert ("hidden", "U") in of_kind("node", truth)
    assert ("node legend", "hidden node") in legend
    assert ("confounded", "B ↔ C") in of_kind("edge", expected)
    assert found - expected == {("edge misdirected", "B o→ C")}


def test_support_labels_each_edge_and_adds_the_likely_ones():
    support = Support("ABC")
    for arcs in (["AB", "BC"], ["AB", "BC"], ["BA", "BC", "AC"], []):
        support.count(marks_of(nx.DiGraph(arcs)))
    graph = nx.DiGraph({"A": ["B"], "C": []})
    graph_picture(graph, "Learned", support=support).save("graph.svg")
    assert of_kind("edge", contents("graph.svg")[0]) == {("arrow", "A → B"), ("missed", "B – C")}
    texts = {text.text for text in ElementTree.parse("graph.svg").findall(".//{*}text")}
    assert {"75/50", "75"} < texts
