"""What `pit compare` prints, from the document that `compare` returns."""

from collections.abc import Iterator

from pit_ref.comparing.document import Document
from pit_ref.comparing.scorecard import ratio
from pit_ref.markdown import figure, table
from pit_ref.wording import counted, shown

_UNITS = {"distinct": "distinct questions", "calls": "calls"}


def savings_text(found: Document) -> str:
    unit, sizes = _UNITS[found["settings"]["by"]], found["sizes"]
    parts = [
        "\n".join(map(_standing, "AB", found["learners"])),
        f"Ratios are A ÷ B, so below 1 A asks less. A wins when it needs fewer {unit}.",
        table(_SIZE_COLUMNS, list(map(_size_row, sizes)), labels=2),
    ]
    rounds = counted(found["rounds"], "round")
    for kind in ("best", "worst"):
        lines = [_extreme_line(size["nodes"], size[kind]) for size in sizes if size[kind]]
        heading = f"The {kind} DAGs for A, in the sweep and {rounds} of search:"
        parts.append("\n".join([heading, *lines]) if lines else "")
    if found["networks"]:
        parts.append(table(_NETWORK_COLUMNS, list(_network_rows(found))))
    parts.append("\n".join(map(shown, _notes(found))))
    return "\n\n".join(filter(None, parts))


def _standing(letter: str, learner: Document) -> str:
    name, runs = f"{letter} is {shown(learner['name'])}", counted(learner["runs"], "run")
    if learner["wrong"]:
        return (
            f"{name}. It was WRONG in {learner['wrong']:,} of {runs}, so its counts mean nothing. "
            f'It fails on "{shown(learner["wrong_on"])}".'
        )
    return f"{name}. " + (
        f"It made {runs}, and was never wrong." if learner["runs"] else "No run ended."
    )


_SIZE_COLUMNS = ("Nodes", "DAGs", "Calls", "Distinct", "Wins", "Ties", "Losses", "Largest sets")


def _size_row(size: Document) -> list[str]:
    dags, classes = size["dags"], size["classes"]
    if not dags:
        return [str(size["nodes"]), "too costly" if size["tried"] else "out of time", *["–"] * 6]
    if classes is None:
        source = f"{dags:,} random"
    else:
        source = f"{'all' if dags == classes else f'only {dags:,} of'} {classes:,} classes"
    return [
        str(size["nodes"]),
        source,
        *(_ratio(*size[cost]) for cost in ("calls", "distinct")),
        *(_share(size[outcome], dags) for outcome in ("wins", "ties", "losses")),
        "{} : {}".format(*size["largest_set"]),
    ]


def _share(part: int, whole: int) -> str:
    """Rounding never hides an exception.

    >>> [_share(part, 10_000) for part in (0, 1, 250, 9_999, 10_000)]
    ['0', '<0.1%', '2.5%', '>99.9%', 'all']
    """
    if part in (0, whole):
        return "all" if part else "0"
    share = part / whole
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def _ratio(a: float, b: float) -> str:
    value = ratio(a, b)
    return f"{value:.3f}" if value >= 0.01 else figure(value, 2)


def _extreme_line(n: int, extreme: Document) -> str:
    a, b = extreme["questions"]
    return f'{n:>4} nodes {_ratio(a, b):>7} {f"({a:,} : {b:,})":<18} "{extreme["dag"]}"'


_NETWORK_COLUMNS = (
    "Network",
    "Nodes",
    "A, distinct",
    "B, distinct",
    "Calls",
    "Distinct",
    "Largest sets",
)


def _network_rows(found: Document) -> Iterator[list[str]]:
    for network in found["networks"]:
        a, b = runs = network["runs"]
        both = "calls" in a and "calls" in b
        yield [
            shown(network["name"]),
            str(network["nodes"]),
            *map(_count, runs),
            *(_ratio(a[cost], b[cost]) if both else "–" for cost in ("calls", "distinct")),
            " : ".join(str(run.get("largest_set", "–")) for run in runs),
        ]
    if mean := found["networks_mean"]:
        ratios = [_ratio(mean[cost], 1) for cost in ("calls", "distinct")]
        yield [f"Geometric mean of {mean['networks']}", "", "", "", *ratios, ""]


def _count(run: Document) -> str:
    if "distinct" not in run:
        return run["status"]
    return "WRONG " * (run["status"] == "wrong") + f"{run['distinct']:,}"


def _notes(found: Document) -> Iterator[str]:
    yield from found["notes"]
    if not all(learner["compiled"] for learner in found["learners"]):
        yield "The DAGs are few and small, since not both learners run compiled."
    for side, letter in enumerate("AB"):
        if count := sum(size["too_costly"][side] for size in found["sizes"]):
            yield f"{letter} found {counted(count, 'DAG')} too costly. No ratio includes those."
    statuses = {run["status"] for network in found["networks"] for run in network["runs"]}
    unswept = any(size["tried"] < (size["classes"] or 0) for size in found["sizes"])
    if "out of time" in statuses or unswept or not found["rounds"]:
        yield "Time ran out before the end. --seconds gives more."
