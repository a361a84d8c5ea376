"""The oracle is exact, and the streams give what they say."""

from itertools import combinations, islice
from random import Random

import networkx as nx
import pytest

from pit_ref.checking.answers import Answers
from pit_ref.checking.names import NAMINGS
from pit_ref.checking.puzzle import Puzzle
from pit_ref.checking.streams import all_streams
from pit_ref.checking.tasks import TASKS
from pit_ref.graphs.generators.hard import KNOWN_HARD


def puzzles(stream):
    while puzzle := stream.next_puzzle():
        stream.record("right", 0)
        yield puzzle


def streams(task="pc"):
    return all_streams(TASKS[task], 0, NAMINGS["any"], lying=True)


def test_answers_agree_with_networkx():
    for dag in islice(KNOWN_HARD.values(), 3):
        graph, answers = dag.to_networkx(), Answers(Puzzle(dag, tuple(range(dag.n))), 1e99)
        for size in range(4):
            for given in combinations(graph, size):
                for x, y in combinations(sorted(set(graph) - set(given), reverse=size % 2), 2):
                    assert answers.independent(x, y, given) == nx.is_d_separator(
                        graph, x, y, set(given)
                    )


@pytest.mark.parametrize("task", ["pc", "knowledge"])
def test_every_stream_gives_named_dags_from_its_seed(task):
    for stream, again in zip(streams(task), streams(task), strict=True):
        for puzzle, same in islice(zip(puzzles(stream), puzzles(again), strict=True), 12):
            assert puzzle == same
            assert len(set(puzzle.names)) == puzzle.dag.n
            assert nx.is_directed_acyclic_graph(puzzle.dag.to_networkx())


def test_the_five_node_stream_is_every_labelled_class_once():
    (stream,) = (stream for stream in streams() if stream.exhaustive_nodes == 5)
    classes = [(puzzle.dag.skeleton, puzzle.dag.compelled) for puzzle in puzzles(stream)]
    assert len(classes) == len(set(classes)) == 8782


def test_a_ladder_climbs_until_the_learner_gives_out():
    stream = next(stream for stream in streams() if stream.name == "many nodes")
    assert next(puzzle for puzzle in puzzles(stream) if puzzle.dag.n > 64)
    assert stream.passed < 12
    stream.record("abandoned", 0)
    assert stream.next_puzzle().dag.n == 3


@pytest.mark.parametrize("n", [1, 21, 22, 300])
def test_names_are_distinct_and_sortable(n):
    for naming in NAMINGS["any"]:
        assert len(sorted(set(naming(Random(n), n)))) == n


def test_a_routine_that_sees_the_dag_gets_every_dag():
    (stream,) = (stream for stream in streams("cpdag") if stream.exhaustive_nodes == 4)
    dags = [puzzle.dag for puzzle in puzzles(stream)]
    assert len(dags) == len(set(dags)) == 543
