"""The oracle is exact, and the streams give what they say."""

from itertools import combinations, islice
from random import Random

import networkx as nx
import pytest

from pit_ref.checking.answers import Answers
from pit_ref.checking.case import Case
from pit_ref.checking.names import NAMINGS
from pit_ref.checking.streams import all_streams
from pit_ref.graphs.generators.hard import KNOWN_HARD


def cases(stream):
    while case := stream.next_case():
        stream.record(in_time=True)
        yield case


def streams(seed=0):
    return all_streams(seed, NAMINGS["any"], lying=True)


def test_answers_agree_with_networkx():
    for dag in islice(KNOWN_HARD.values(), 3):
        graph, answers = dag.to_networkx(), Answers(Case(dag, tuple(range(dag.n))), 1e99, print)
        for size in range(4):
            for given in combinations(graph, size):
                for x, y in combinations(sorted(set(graph) - set(given), reverse=size % 2), 2):
                    assert answers.independent(x, y, given) == nx.is_d_separator(
                        graph, x, y, set(given)
                    )


def test_every_stream_gives_named_dags_from_its_seed():
    for stream, again in zip(streams(), streams(), strict=True):
        for case, same in islice(zip(cases(stream), cases(again), strict=True), 25):
            assert case == same
            assert len(set(case.names)) == case.dag.n
            assert nx.is_directed_acyclic_graph(case.dag.to_networkx())


def test_the_five_node_stream_is_every_labelled_class_once():
    (stream,) = (stream for stream in streams() if stream.class_size == 5)
    classes = [(case.dag.skeleton, case.dag.compelled) for case in cases(stream)]
    assert len(classes) == len(set(classes)) == 8782


def test_a_ladder_climbs_until_the_learner_gives_out():
    stream = next(stream for stream in streams() if stream.name == "many nodes")
    assert next(case for case in cases(stream) if case.dag.n > 64)
    assert stream.passed < 12
    stream.record(in_time=False)
    assert stream.next_case().dag.n == 3


@pytest.mark.parametrize("n", [1, 21, 22, 300])
def test_names_are_distinct_and_sortable(n):
    for naming in NAMINGS["any"]:
        assert len(sorted(set(naming(Random(n), n)))) == n
