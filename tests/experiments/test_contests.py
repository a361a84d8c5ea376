import pandas as pd
import pytest

from pit_ref.experiments.aggregates import paired, paper_runs
from pit_ref.experiments.contests import (
    always_much_better,
    better,
    contest,
    up_to_seven_times_faster,
)


def runs_of(pit, rival):
    return pd.DataFrame(
        {"network": f"n{i}", "seed": 0, "method": method, "status": "finished", "seconds": value}
        for method, values in (("pit", pit), ("rival", rival))
        for i, value in enumerate(values)
    )


def test_the_papers_p_values_follow_from_its_tables():
    paper = paper_runs().query("source == 'data' and rows == 10000")
    assert contest(paper, "seconds", "pit", "pc").p_value == pytest.approx(0.029, abs=5e-4)
    assert contest(paper, "tests", "pit", "pc").p_value < 0.001


@pytest.mark.parametrize(
    ("judge", "rival", "verdict"),
    [
        (better, [11] * 8, "supported"),
        (better, [9] * 8, "contradicted"),
        (better, [9, 11] * 4, "not shown"),
        (better, [10] * 8, "not shown"),
        (better, [20] * 5, "too few networks"),
        (
            up_to_seven_times_faster,
            [20] * 6 + [70, 80],
            "supported; best 8.0× (n7), then 7.0× (n6)",
        ),
        (
            up_to_seven_times_faster,
            [20] * 7 + [80],
            "faster, but 7× only once; best 8.0× (n7), then 2.0× (n0)",
        ),
        (
            up_to_seven_times_faster,
            [20] * 7 + [30],
            "faster, but by less; best 3.0× (n7), then 2.0× (n0)",
        ),
        (always_much_better, [20] * 8, "supported"),
        (always_much_better, [11] * 8, "better, but not by much"),
        (always_much_better, [20] * 7 + [9], "better, but not always"),
        (always_much_better, [9, 11] * 4, "contradicted"),
    ],
)
def test_a_verdict_follows_the_figures(judge, rival, verdict):
    assert judge(contest(runs_of([10] * len(rival), rival), "seconds", "pit", "rival")) == verdict


def test_a_stopped_run_counts_only_against_one_that_finished_sooner():
    runs = runs_of([1, 20, 30], [20, 20, 20])
    runs.loc[runs.seconds == 20, "status"] = "time limit"
    assert paired(runs, "seconds", "pit", "rival").to_numpy().tolist() == [[1, 20]]


def test_methods_are_compared_on_the_same_samples():
    runs = pd.concat([runs_of([1], [2]), runs_of([100], []).assign(seed=1)])
    assert paired(runs, "seconds", "pit", "rival").to_numpy().tolist() == [[1, 2]]
