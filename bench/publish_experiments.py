"""Ship the output of `pit bench --full`: its CSV and plots, and the tables of the docs' page.

    python bench/publish_experiments.py [FOLDER]

Each table of docs/experiments.md stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import argparse
import re
from pathlib import Path

import pandas as pd

from pit_ref.files import replacing
from pit_ref.reports.bench.folder import by_size, write_csv, write_plots
from pit_ref.reports.bench.measure_tables import LEGEND, by_network, summary
from pit_ref.reports.bench.verdict_tables import against_pc, recomputed, verdicts

DOCS = Path(__file__).parents[1] / "docs"
SLOT = re.compile(r"(<!-- table: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def content(name: str, runs: pd.DataFrame) -> str:
    match name.split():
        case ["verdicts"]:
            return verdicts(runs, beside_paper=True)
        case ["recomputed"]:
            return recomputed()
        case ["legend"]:
            return LEGEND
        case ["summary", size]:
            return summary(by_size(runs)[int(size)])
        case ["against-pc", size]:
            return against_pc(by_size(runs)[int(size)])
        case [measure, size]:
            return by_network(by_size(runs)[int(size)], measure)
    raise ValueError(f"the page asks for the unknown table {name!r}")


def filled(page: str, runs: pd.DataFrame) -> str:
    return SLOT.sub(lambda slot: f"{slot[1]}\n{content(slot[2], runs)}\n\n{slot[3]}", page)


def publish(runs: pd.DataFrame, docs: Path) -> None:
    page, results = docs / "experiments.md", docs / "results"
    text = filled(page.read_text(encoding="utf-8"), runs)
    results.mkdir(exist_ok=True)
    write_csv(runs, results / "experiments.csv")
    write_plots(runs, results)
    with replacing(page) as draft:
        draft.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=Path("pit-bench"))
    source = parser.parse_args().folder / "runs.csv"
    if not source.is_file():
        parser.error(f"there is no {source}: run `pit bench --full` first")
    runs = pd.read_csv(source)
    if not {0, 100, 1000, 10000} <= set(runs.rows):
        parser.error(f"{source} lacks one of the paper's sample sizes: run `pit bench --full`")
    publish(runs, DOCS)
