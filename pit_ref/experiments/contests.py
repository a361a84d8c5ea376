"""The paper's empirical claims, also put to PC-stable. One rule judges each from any runs."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
from scipy import stats

from pit_ref.experiments.aggregates import paired

SIGNIFICANCE = 0.05
FEWEST_NETWORKS = 6  # With fewer, no outcome of the test is significant.
CLAIMED_SPEED_UP = 7
MUCH = 1.5  # The paper gives no figure for "much less accurate"; this is our reading.


class Contest(NamedTuple):
    """A method against a rival, over the networks, by a measure in which less is better."""

    means: pd.DataFrame  # From `paired`
    wins: int
    ties: int
    losses: int
    ratio: float  # Rival over method: the geometric mean or, for errors, the ratio of the totals
    p_value: float  # Wilcoxon's signed-rank test, two-sided
    ahead: bool  # The signed ranks favour the method.

    @property
    def speed_ups(self) -> pd.Series:
        return self.means.rival / self.means.method


def contest(runs: pd.DataFrame, measure: str, method: str, rival: str) -> Contest:
    means = paired(runs, measure, method, rival)
    lead = (means.rival - means.method).round(9)
    decided = lead[lead != 0]
    if means.empty or decided.empty:
        ratio = 1.0
    elif measure in ("seconds", "tests"):
        ratio = stats.gmean(means.rival / means.method)
    else:
        ratio = means.rival.sum() / means.method.sum() if means.method.any() else float("inf")
    wins, losses = int((lead > 0).sum()), int((lead < 0).sum())
    p_value = stats.wilcoxon(decided).pvalue if len(decided) else 1.0
    ranks = decided.abs().rank()
    ahead = ranks[decided > 0].sum() > ranks[decided < 0].sum()
    return Contest(means, wins, len(lead) - wins - losses, losses, ratio, p_value, ahead)


def better(outcome: Contest) -> str:
    if len(outcome.means) < FEWEST_NETWORKS:
        return "too few networks"
    if outcome.p_value >= SIGNIFICANCE:
        return "not shown"
    return "supported" if outcome.ahead else "contradicted"


def up_to_seven_times_faster(outcome: Contest) -> str:
    verdict = better(outcome)
    if verdict != "supported":
        return verdict
    best = outcome.speed_ups.nlargest(2)  # The second shows when the first is a freak.
    if best.iloc[0] < CLAIMED_SPEED_UP:
        verdict = "faster, but by less"
    elif best.iloc[1] < CLAIMED_SPEED_UP:
        verdict = "faster, but 7× only once"
    return f"{verdict}; best " + ", then ".join(f"{x:,.1f}× ({name})" for name, x in best.items())


def always_much_better(outcome: Contest) -> str:
    verdict = better(outcome)
    if verdict == "too few networks":
        return verdict
    if outcome.losses:  # One network refutes "always".
        return "better, but not always" if verdict == "supported" else "contradicted"
    return "better, but not by much" if verdict == "supported" and outcome.ratio < MUCH else verdict


class EmpiricalClaim(NamedTuple):
    statement: str
    measure: str
    rival: str  # Of PIT
    judge: Callable[[Contest], str]


EMPIRICAL_CLAIMS = [
    EmpiricalClaim("Fewer tests than PC", "tests", "pc", better),
    EmpiricalClaim("Up to 7× faster than PC", "seconds", "pc", up_to_seven_times_faster),
    EmpiricalClaim("More accurate than PC", "shd_percent", "pc", better),
    EmpiricalClaim("Fewer tests than PC-stable", "tests", "pc-stable", better),
    EmpiricalClaim(
        "Up to 7× faster than PC-stable", "seconds", "pc-stable", up_to_seven_times_faster
    ),
    EmpiricalClaim("More accurate than PC-stable", "shd_percent", "pc-stable", better),
    EmpiricalClaim(
        "Always much more accurate than hill climbing",
        "shd_percent",
        "hill-climbing",
        always_much_better,
    ),
    EmpiricalClaim(
        "Always much more accurate than tabu search", "shd_percent", "tabu", always_much_better
    ),
]
