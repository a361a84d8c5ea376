"""What `pit bench` writes: a CSV of runs, a Markdown report and plots."""

from pathlib import Path

import pandas as pd

from pit_ref.experiments.contests import EMPIRICAL_CLAIMS
from pit_ref.files import replacing
from pit_ref.reports.bench.measure_tables import (
    LEGEND,
    by_network,
    hidden_table,
    is_measured,
    summary,
)
from pit_ref.reports.bench.plots import plots
from pit_ref.reports.bench.verdict_tables import against_pc, setting, verdicts

MEASURES = {
    "seconds": "Seconds",
    "tests": "Tests",
    "mean_size": "Mean size of a conditioning set",
    "largest_size": "Largest conditioning set",
    "shd_percent": "The paper's SHD: missing and extra edges, % of true edges",
    "cpdag_shd": "SHD between CPDAGs",
    "pag_shd": "SHD between PAGs",
    "wrong_marks": "Wrong marks, of which a missing or extra edge has two",
    "arrowhead_precision": "Precision of arrowheads",
    "arrowhead_recall": "Recall of arrowheads",
    "tail_precision": "Precision of tails",
    "tail_recall": "Recall of tails",
    "precision": "Precision of adjacencies",
    "recall": "Recall of adjacencies",
    "exact_fits": "Exact fits of a search by score",
    "score_gain": "Its gain in score over the empty graph",
}


def by_size(runs: pd.DataFrame) -> dict[int, pd.DataFrame]:
    """The runs on networks at each sample size, and those under the oracle at 0."""
    return dict(iter(runs[runs.source != "growth"].groupby("rows", sort=False)))


def overview(runs: pd.DataFrame) -> str:
    """The methods at the largest sample size, and the verdicts."""
    size = runs.rows.max()
    parts = [f"## At {setting(size)}", summary(by_size(runs)[size])]
    if any({"pit", claim.rival} <= set(runs.method) for claim in EMPIRICAL_CLAIMS):
        parts += ["## The paper's claims", verdicts(runs)]
    return "\n\n".join(parts)


def write_report(runs: pd.DataFrame, folder: Path) -> Path:
    write_csv(runs, folder / "runs.csv")
    parts = ["# pit bench", overview(runs)]
    if is_measured(runs, "hidden"):
        parts += ["## Hidden nodes", hidden_table(runs)]
    parts += ["## Plots"]
    parts += [f"![{path.stem}]({path.name})" for path in write_plots(runs, folder)]
    parts += ["## Every cell", LEGEND]
    for size, some in by_size(runs).items():
        parts += [f"### {setting(size).capitalize()}", summary(some)]
        if "pc" in set(some.method):
            parts += ["Networks better / equal / worse; ratio; Wilcoxon p.", against_pc(some)]
        for measure, title in MEASURES.items():
            if is_measured(some, measure):
                parts += [f"#### {title}", by_network(some, measure)]
    with replacing(path := folder / "report.md") as draft:
        draft.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return path


def write_csv(runs: pd.DataFrame, path: Path) -> None:
    # An apostrophe keeps a spreadsheet from running a user's name as a formula.
    names = {
        column: runs[column].str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
        for column in ("network", "method", "hidden")
        if is_measured(runs, column)
    }
    with replacing(path) as draft:
        runs.assign(**names).to_csv(draft, index=False, float_format="%.10g")


def write_plots(runs: pd.DataFrame, folder: Path) -> list[Path]:
    paths = []
    for name, figure in plots(runs):
        paths.append(folder / f"{name}.png")
        with replacing(paths[-1]) as draft:
            figure.savefig(draft, dpi=110)
    return paths
