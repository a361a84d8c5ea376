"""Fills the page: a row for each claim, and a picture and a trace for each counterexample."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pit_ref.errors import InputError
from pit_ref.files import replacing
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.harness.outcome import Outcome
from pit_ref.reports.explain.explanation import Explanation
from pit_ref.reports.explain.subject import algorithms_in
from pit_ref.reports.ledger import NOT_RECHECKED, summary


def write_page(path: Path, outcomes: Sequence[Outcome], settings: Mapping[str, Any]) -> None:
    templates = Environment(
        loader=PackageLoader("pit_ref.reports.page", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    claims = [outcome.to_json() for outcome in outcomes]
    exhibits = [_exhibit(claim) for claim in claims if claim["counterexample"] is not None]
    page = templates.get_template("verdicts.html").render(
        summary=summary(outcomes).splitlines()[0],
        not_rechecked=NOT_RECHECKED,
        settings=settings,
        claims=claims,
        exhibits=exhibits,
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def _exhibit(claim: dict[str, Any]) -> dict[str, Any]:
    example, algorithms = claim["counterexample"], algorithms_in(claim["id"])
    exhibit = {**claim, "json": json.dumps(example, ensure_ascii=False)}
    exhibit |= {"svg": None, "trace": None, "omitted": None}
    if isinstance(example, dict) and {"nodes", "edges"} <= example.keys():
        try:
            explanation = Explanation(graph_from_json(example), algorithms)
            exhibit["trace"] = explanation.text() if algorithms else None
            exhibit["svg"] = explanation.picture().svg()
        except InputError as error:
            exhibit["omitted"] = str(error)
    return exhibit
