"""Ship the output of `pit bench --full` in docs/results: its CSV, its plots and its tables.

python bench/publish_experiments.py [FOLDER]
"""

import argparse
from pathlib import Path

import pandas as pd

from pit_ref.files import replacing
from pit_ref.reports.bench.folder import by_size, write_csv, write_plots
from pit_ref.reports.bench.measure_tables import LEGEND, by_network, summary
from pit_ref.reports.bench.verdict_tables import recomputed, verdicts

RESULTS = Path(__file__).parents[1] / "docs" / "results"

INTRODUCTION = """# Tables of the experiments

`bench/publish_experiments.py` writes this page from [experiments.csv](experiments.csv).
[The experiments](../experiments.md) gives the conclusion, the method and the rule for a verdict."""

# The measure, the sample size (0 under the oracle) and the heading of each table
TABLES = [
    ("seconds", 10000, "Seconds at 10,000 rows (Tables 2 and 12)"),
    ("tests", 10000, "Tests at 10,000 rows (Table 3)"),
    ("shd_percent", 10000, "SHD % at 10,000 rows (Tables 4 and 13)"),
    ("cpdag_shd", 10000, "CPDAG SHD at 10,000 rows"),
    ("seconds", 1000, "Seconds at 1,000 rows (Tables 9 and 12)"),
    ("tests", 1000, "Tests at 1,000 rows (Table 7)"),
    ("shd_percent", 1000, "SHD % at 1,000 rows (Tables 11 and 13)"),
    ("seconds", 100, "Seconds at 100 rows (Tables 8 and 12)"),
    ("tests", 100, "Tests at 100 rows (Table 6)"),
    ("shd_percent", 100, "SHD % at 100 rows (Tables 10 and 13)"),
    ("seconds", 0, "Seconds under the oracle (Tables 14 and 15: for 100, 1,000 and 10,000 rows)"),
    ("tests", 0, "Tests under the oracle"),
]


def page(runs: pd.DataFrame) -> str:
    sized = by_size(runs)
    parts = [INTRODUCTION, "## Verdicts", verdicts(runs, beside_paper=True)]
    parts += ["## The paper's p-values, from its own tables", recomputed()]
    parts += ["## All methods at 10,000 rows", summary(sized[10000])]
    parts += ["## Our figures beside the paper's", LEGEND]
    for measure, size, heading in TABLES:
        parts += [f"### {heading}", by_network(sized[size], measure)]
    return "\n\n".join(parts) + "\n"


def publish(runs: pd.DataFrame) -> None:
    write_csv(runs, RESULTS / "experiments.csv")
    write_plots(runs, RESULTS)
    with replacing(RESULTS / "tables.md") as draft:
        draft.write_text(page(runs), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=Path("pit-bench"))
    source = parser.parse_args().folder / "runs.csv"
    if not source.is_file():
        parser.error(f"there is no {source}: run `pit bench --full` first")
    runs = pd.read_csv(source)
    if not {0, 100, 1000, 10000} <= set(runs.rows):
        parser.error(f"{source} lacks one of the paper's sample sizes: run `pit bench --full`")
    publish(runs)
