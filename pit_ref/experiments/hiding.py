"""A network of which some common causes are left out of every sample."""

import numpy as np
import pandas as pd

from pit_ref.experiments.cells import digest
from pit_ref.experiments.gaussian_network import GaussianNetwork
from pit_ref.experiments.networks import Network


class PartlyHidden:
    """It stands in for the network, with `share` of its nodes, and at least one, in `hidden`.

    They are drawn from the nodes that have two children or more, since only those can confound.

    >>> from pit_ref.experiments.networks import load_network
    >>> asia = PartlyHidden(load_network("asia"), share=0.25)
    >>> asia.hidden, asia.sample(rows=10).shape
    (('smoke', 'either'), (10, 6))
    """

    def __init__(self, network: Network | GaussianNetwork, share: float, seed: int = 0) -> None:
        self._network, self.name, self.dag = network, network.name, network.dag
        causes = [v for v in self.dag if self.dag.out_degree(v) >= 2]
        count = max(round(share * len(self.dag)), 1)
        chosen = np.random.default_rng(seed).permutation(len(causes))[:count]
        self.hidden = tuple(causes[i] for i in sorted(chosen))
        self.digest = digest(repr((network.digest, self.hidden)).encode())

    def sample(self, rows: int, seed: int = 0) -> pd.DataFrame:
        return self._network.sample(rows, seed).drop(columns=list(self.hidden))


def hidden_in(network: object) -> tuple[str, ...]:
    return network.hidden if isinstance(network, PartlyHidden) else ()
