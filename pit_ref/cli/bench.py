"""`pit bench`: the paper's experiments."""

import argparse
import logging
from pathlib import Path

from pit_ref.errors import InputError

QUICK_NETWORKS = ("earthquake", "survey", "asia", "sachs", "child", "insurance", "alarm")
PAPER_NETWORKS = (
    *("earthquake", "cancer", "survey", "asia", "sachs", "child", "insurance", "water"),
    *("mildew", "alarm", "hailfinder", "hepar2", "win95pts", "munin1", "andes", "diabetes"),
)
PAPER_ROWS = (100, 1000, 10000)
REPEATS, FULL_REPEATS = 2, 5
LIMIT_SECONDS = 20
HIDDEN_SHARE = 0.1

log = logging.getLogger("pit_ref")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "networks",
        nargs="*",
        metavar="NETWORK",
        help="a bnlearn network such as alarm, or a BIF file, plain or gzipped "
        "(default: seven small networks, and the growth curves of Table 1)",
    )
    add("--full", action="store_true", help="all 16 networks of the paper, which takes minutes")
    add(
        "--rows",
        type=int,
        nargs="+",
        default=PAPER_ROWS,
        metavar="N",
        help="sample sizes (default: 100 1000 10000)",
    )
    add(
        "--methods",
        nargs="+",
        metavar="METHOD",
        help="an algorithm such as pit, your own as FILE.py:NAME, defaults, hill-climbing, tabu, "
        "score-search or andrey-ges; on the Gaussian networks (ecoli70, magic-niab, magic-irri, "
        "arth150): those last two, fisher-z, copula, copula-search or unscreened-search (default: "
        "the paper's algorithms and all the rest)",
    )
    add(
        "--hidden",
        type=float,
        nargs="?",
        const=HIDDEN_SHARE,
        metavar="SHARE",
        help="leave this share of the nodes out of the samples (default: %(const)s), and judge the "
        "marks of the methods that allow for it: fci, fci-pit and andrey-fci",
    )
    add(
        "--repeats",
        type=int,
        metavar="N",
        help=f"samples for each cell (default: {REPEATS}, or {FULL_REPEATS} with --full)",
    )
    add("--seed", type=int, default=0, metavar="S", help="of the first sample (default: 0)")
    add(
        "--seconds",
        type=float,
        default=LIMIT_SECONDS,
        metavar="S",
        help="time limit of a cell (default: %(default)s)",
    )
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("pit-bench"),
        metavar="FOLDER",
        help="for finished cells, the CSV, the report and the plots (default: %(default)s)",
    )
    where = parser.add_mutually_exclusive_group().add_argument
    where("--jobs", type=int, metavar="N", help="cells to run at once (default: one for each core)")
    where("--scheduler", metavar="ADDRESS", help="run the cells on this Dask cluster")


def run(arguments: argparse.Namespace) -> int:
    from pit_ref.experiments.grid import Grid, run_grid
    from pit_ref.reports.bench.folder import overview, write_report

    if arguments.full and arguments.networks:
        raise InputError("--full means the paper's 16 networks: give it or a NETWORK, not both")
    repeats = FULL_REPEATS if arguments.full else REPEATS
    grid = Grid(
        networks=arguments.networks or (PAPER_NETWORKS if arguments.full else QUICK_NETWORKS),
        rows=arguments.rows,
        repeats=repeats if arguments.repeats is None else arguments.repeats,
        limit=arguments.seconds,
        methods=arguments.methods or (),
        seed=arguments.seed,
        growth=not (arguments.networks or arguments.hidden),
        hidden=arguments.hidden,
    )
    runs = run_grid(grid, arguments.output, arguments.jobs, arguments.scheduler)
    report = write_report(runs, arguments.output)
    print(overview(runs))
    log.info("All tables and plots: %s", report)
    return 0
