"""Fills the page: a row for each claim, and a picture and a trace for each counterexample."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pit_ref.errors import InputError
from pit_ref.files import replacing
from pit_ref.harness.account import Account
from pit_ref.harness.problem import Problem
from pit_ref.harness.text import summary
from pit_ref.harness.verification import Verification
from pit_ref.reports.explain.explanation import Explanation
from pit_ref.reports.explain.subject import to_run


def write_page(path: Path, reports: Sequence[Verification], settings: Mapping[str, Any]) -> None:
    templates = Environment(
        loader=PackageLoader("pit_ref.reports.page", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    claims = [report.to_json() for report in reports]
    exhibits = [_exhibit(report.to_json(), report.witness) for report in reports if report.witness]
    lead, *remark = summary(claims).splitlines()
    page = templates.get_template("verdicts.html").render(
        summary=lead,
        remark=" ".join(remark),
        settings=settings,
        claims=claims,
        exhibits=exhibits,
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def _exhibit(claim: dict[str, Any], account: Account) -> dict[str, Any]:
    example, algorithms = account.example, to_run(account)
    exhibit = {**claim, "json": json.dumps(claim["counterexample"], ensure_ascii=False)}
    exhibit |= {"svg": None, "trace": None, "omitted": None}
    if isinstance(example, Problem):
        try:
            explanation = Explanation(example.graph, algorithms, knowledge=example.knowledge)
            exhibit["trace"] = explanation.text() if algorithms else None
            exhibit["svg"] = explanation.picture().svg()
        except InputError as error:
            exhibit["omitted"] = str(error)
    return exhibit
