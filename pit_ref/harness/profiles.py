"""How much evidence a run of the gate gathers."""

from typing import NamedTuple


class Profile(NamedTuple):
    examples: int  # Hypothesis examples for each strategy
    exhaustive: int  # Sweep everything with up to this many nodes
    interpreted: int  # The same, for claims that run learners as plain Python
    search_rounds: int  # Of the compiled random search, about 10,000 DAGs each
    forests: dict[int, int]  # For each size, how many of the 11 forests in adverse orders
    star_nodes: int  # Every star and naive Bayes DAG with up to this many nodes
    labelled: int = 5  # Up to this size, a predicate that reads the DAG is given every DAG
    patience: float = 1  # Multiplies the time that a slow predicate may take
    thorough: bool = False  # A sweep takes however long it needs.
    observed: int = 5  # As `exhaustive`, for the claims about hidden causes
    seed: int = 0


DEFAULT = Profile(100, 6, 4, 3, {30: 11, 100: 11, 300: 2}, 13)
DEEP = Profile(2000, 6, 5, 100, {30: 11, 100: 11, 200: 11, 300: 11}, 17, 6, 100)
