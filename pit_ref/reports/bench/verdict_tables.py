"""Tables of the verdicts on the paper's empirical claims, and of its Wilcoxon tests."""

import pandas as pd

from pit_ref.experiments.aggregates import paper_runs
from pit_ref.experiments.contests import EMPIRICAL_CLAIMS, Contest, contest
from pit_ref.markdown import figure, literal, table

_CONTEST = ["Better / equal / worse", "Ratio", "Wilcoxon p"]
_MEASURES = {"seconds": "time", "tests": "tests", "shd_percent": "SHD"}

# What section 4 reports of PIT against PC at 10,000 rows: the measure, its table, the p-value
_REPORTED = [("seconds", 2, "0.029"), ("tests", 3, "< 0.001"), ("shd_percent", 4, "0.61")]


def setting(rows: int) -> str:
    return f"{rows:,} rows" if rows else "oracle"


def verdicts(runs: pd.DataFrame, beside_paper: bool = False) -> str:
    """Each claim about PIT at each sample size, and the same rule applied to the paper's tables."""
    paper = paper_runs().query("source == 'data'")
    rows = []
    for claim in EMPIRICAL_CLAIMS:
        for size, its_runs in runs[runs.source != "growth"].groupby("rows", sort=False):
            ours = contest(its_runs, claim.measure, "pit", claim.rival)
            if ours.means.empty or (not size and claim.measure == "shd_percent"):
                continue
            row = [claim.statement, setting(size), literal(claim.judge(ours)), *_figures(ours)]
            if beside_paper:
                theirs = contest(paper[paper.rows == size], claim.measure, "pit", claim.rival)
                printed = "" if theirs.means.empty else claim.judge(theirs)
                row.append(printed and f"{printed} ({'; '.join(_figures(theirs))})")
            rows.append(row)
    header = ["PIT's claim", "On", "Verdict", *_CONTEST, *["By the paper's tables"] * beside_paper]
    return table(header, rows, labels=3)


def against_pc(runs: pd.DataFrame) -> str:
    """Every method against PC on each measure, for runs of one sample size."""
    rows = []
    for method in runs.method.unique():
        outcomes = [contest(runs, measure, method, "pc") for measure in _MEASURES]
        if method != "pc":
            cells = ["–" if each.means.empty else "; ".join(_figures(each)) for each in outcomes]
            rows.append([literal(method), *cells])
    return table(["Against PC", *_MEASURES.values()], rows)


def recomputed() -> str:
    """The paper's own p-values, from its own tables."""
    paper = paper_runs().query("source == 'data' and rows == 10000")
    rows = []
    for measure, number, reported in _REPORTED:
        outcomes = (
            contest(some, measure, "pit", "pc")
            for some in (paper, paper[paper.network != "diabetes"])
        )
        p_values = [figure(outcome.p_value, 2) for outcome in outcomes]
        rows.append([f"{_MEASURES[measure]} (Table {number})", reported, *p_values])
    return table(["PIT against PC", "Reported", "Recomputed", "Without diabetes"], rows)


def _figures(outcome: Contest) -> list[str]:
    return [
        f"{outcome.wins} / {outcome.ties} / {outcome.losses}",
        figure(outcome.ratio) + "×",
        figure(outcome.p_value, 2),
    ]
