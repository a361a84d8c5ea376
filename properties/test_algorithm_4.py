"""Algorithm 4 against Definitions 2 and 3. The DAG's skeleton plays the graph of a search.

It finds W and C. Its B blocks every blockable path, but is not the minimal B of Definition 3.
"""

from functools import partial
from itertools import permutations

from pit_ref import claim, evidence
from pit_ref import definitions as paper
from pit_ref.algorithms.blocking import triggers_and_blockers
from pit_ref.sets import written
from pit_ref.strategies import dags

about_graphs = partial(claim, examples=dags(max_nodes=8), evidence=[evidence.graphs_up_to_renaming])


def pairs(case):
    return [(case.masks.skeleton, x, y) for x, y in permutations(range(case.n), 2)]


def has_blockable_path(case):
    return any(paper.blockable_paths(*pair) for pair in pairs(case))


@about_graphs(
    id="algorithm-4/triggers",
    where=lambda case: any(paper.triggers(*pair) for pair in pairs(case)),
    recorded="proved",
    theorem="algorithm4_finds_the_triggers",
)
def finds_the_triggers(case):
    """Algorithm 4 finds the W of Definition 2, and so the C of Definition 3."""
    for graph, x, y in pairs(case):
        found, defined = triggers_and_blockers(graph, x, y)[0], paper.triggers(graph, x, y)
        assert found == defined, f"W of ({x}, {y}) is {written(defined)}, not {written(found)}"


@about_graphs(
    id="algorithm-4/blocks",
    where=has_blockable_path,
    recorded="proved",
    theorem="algorithm4_blocks_every_blockable_path",
)
def blocks_every_blockable_path(case):
    """Algorithm 4's B lies in C and holds two consecutive nodes of every blockable path."""
    for graph, x, y in pairs(case):
        triggers, blockers = triggers_and_blockers(graph, x, y)
        found = f"B of ({x}, {y}) is {written(blockers)}"
        assert not blockers & (triggers | ~paper.others(case.n, x, y)), f"{found}, not within C"
        for path in paper.blockable_paths(graph, x, y):
            assert paper.holds_link(blockers, path), f"{found}, which leaves {path} open"


@about_graphs(id="algorithm-4/minimal", where=has_blockable_path, recorded="refuted")
def finds_the_minimal_neighbourhood(case):
    """Algorithm 4 finds the minimal blockable neighbourhood B of Definition 3."""
    for graph, x, y in pairs(case):
        found = triggers_and_blockers(graph, x, y)[1]
        defined = paper.blockable_neighbourhoods(graph, x, y)
        assert found in defined, (
            f"B of ({x}, {y}) is {written(defined[0])}, but Algorithm 4 gives {written(found)}"
        )
