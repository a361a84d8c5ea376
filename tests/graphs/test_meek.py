import pytest

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.meek import RULES, Pdag, close_under_meek
from pit_ref.sets import members


def partially_directed(text):
    edges = [("ABCDE".index(a), mark, "ABCDE".index(b)) for a, mark, b in text.split()]
    graph = Dag.from_edges(5, [(a, b) for a, _, b in edges]).skeleton
    arrows = Dag.from_edges(5, [(a, b) for a, mark, b in edges if mark == ">"]).parents
    return Pdag.undirected(graph)._replace(arrows=list(arrows))


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("C>A A-B", {1}),
        ("C>A A-B C-B", set()),
        ("A>C C>B A-B", {2}),
        ("A-C C>B A-B", set()),
        ("A-B A-C A-D C>B D>B", {3}),
        ("A-B A-C A-D C>B D>B C-D", set()),
        ("A-B A-C C>B D>B", set()),
        ("A-B A>C A-D C>B D>B", {2}),
        ("A-B A>E E>B A-C A-D C>B D>B", {2, 3}),
        ("A-B C>A A-D C>B D>B", set()),
        ("A-B A-C A-D D>C C>B", {4}),
        ("A-B A-C A-D D>C C>B D-B", set()),
        ("A-B A-C D>C C>B", set()),
    ],
)
def test_each_rule_forces_a_to_b_on_its_own_pattern_alone(text, rules):
    assert {n for n, rule in RULES.items() if rule(partially_directed(text), 0, 1)} == rules


@pytest.mark.parametrize(
    ("text", "open_triple"),
    [("C>A A-B", (2, 1)), ("A-B A-C A-D C>B D>B", (2, 3)), ("A-B A-C A-D D>C C>B", (3, 1))],
)
def test_nothing_follows_from_an_open_triple(text, open_triple):
    pdag, (x, y) = partially_directed(text), open_triple
    pdag.doubts[0, x], pdag.doubts[0, y] = 1 << y, 1 << x
    assert not any(rule(pdag, 0, 1) for rule in RULES.values())


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("A-B A-C A-D B-C B>D C>D", "B>D C>D"),
        ("E>D D-C C-B B-A", "B>A C>B D>C E>D"),
    ],
)
def test_closure(text, closed):
    _, arrows, _ = pdag = partially_directed(text)
    assert close_under_meek(pdag, with_rule_4=False) == (text[0] == "E")
    found = (f"{'ABCDE'[a]}>{'ABCDE'[b]}" for b in range(5) for a in members(arrows[b]))
    assert " ".join(found) == closed
