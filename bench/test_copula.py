"""The copula test beside Fisher z, and the copula search beside pgmpy's hill climbing."""

from functools import partial

import pytest

import pit_ref
from bench.simulated import SHAPES, gaussian_sample, random_network
from pit_ref.experiments.networks import load_network
from pit_ref.independence.gaussian.scores import normal_scores

pytestmark = pytest.mark.usefixtures("one_blas_thread")


@pytest.mark.parametrize(("columns", "rows"), SHAPES)
def test_copula_test(ratio, columns, rows):
    """On Gaussian columns, so that both ask nearly the same questions."""
    learn = partial(pit_ref.learn, gaussian_sample(random_network(columns), rows), threads=1)
    ratio(
        f"copula test, {columns:,} columns of {rows:,} rows",
        ours=partial(learn, test="copula"),
        peers={"Fisher z": partial(learn, test="fisher-z")},
    )


def test_copula_search(ratio):
    """pgmpy is given the normal scores."""
    discovery = pytest.importorskip("pgmpy.causal_discovery")
    frame = load_network("ecoli70").sample(1000)
    scores = frame.apply(lambda column: normal_scores(column.to_numpy()))
    climber = partial(discovery.HillClimbSearch, scoring_method="bic-g", show_progress=False)
    ratio(
        "copula search, ecoli70, 1,000 rows",
        ours=partial(pit_ref.copula_search, frame),
        peers={"pgmpy": lambda: climber().fit(scores)},
    )
