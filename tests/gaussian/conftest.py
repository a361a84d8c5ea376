import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def chain():
    """A → B → C"""
    noise = np.random.default_rng(0).standard_normal((500, 3))
    return pd.DataFrame(noise.cumsum(axis=1), columns=[*"ABC"])


@pytest.fixture
def skeleton():
    def of(result):
        return {"".join(sorted(e)) for e in [*result.directed_edges, *result.undirected_edges]}

    return of
