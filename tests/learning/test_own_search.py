"""What a search of one's own can rely on when it is compiled."""

import pit_ref
from pit_ref.graphs.dag import Dag
from pit_ref.harness.batches import Listed
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import Setup
from pit_ref.sets import is_empty, no_nodes, plus


def separate(search, given):
    """It shares its name with the method that it calls."""
    return search.separate(0, 2, given)


def ask_unless_separated(search):
    if is_empty(search.sepset(0, 2)):
        separate(search, plus(no_nodes(search.graph), 1))


def test_a_run_sees_no_separating_set_of_the_run_before():
    batch = Listed([Problem(Dag.from_edges(3, [(0, 1), (1, 2)]))] * 2)
    setup = Setup(pit_ref.algorithm(search=ask_unless_separated))
    assert batch.column((setup, "n_tests")).tolist() == [1, 1]
    assert not batch.notes  # It compiled.
