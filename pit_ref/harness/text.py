"""Verdicts as text, from the JSON of each `Verification`."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import Any

from pit_ref.harness.claim import Claim, Verdict
from pit_ref.harness.problem import Problem
from pit_ref.wording import shown, some

Document = dict[str, Any]

NOT_RECHECKED = "The Lean proofs were not rechecked in this run; `make proofs` does that."
STALE = (
    'No verdict says "proved" unless the code and the claim are those last compared with the Lean '
    "model. `make proofs` compares them again."
)
OUT_OF_TIME = "Time ran out before all the evidence was gathered."
FEW = 8  # So few claims are each shown in full.
FEW_WITNESSES = 3  # Of each statement, among many claims


def overview(claims: Sequence[Document], table: bool = False, hint: str = "--table") -> str:
    """What is as recorded, then each thing that is not, then the totals."""
    fine = [claim for claim in claims if claim["as_recorded"]]
    if table:
        sections = [_table(claims)]
    elif len(claims) <= FEW:
        sections = [in_full(claim) for claim in fine]
    else:
        sections = [
            "\n".join([*_by_statement(fine), f"{hint} lists every claim with its evidence."])
        ]
    surprises = list(_surprises([claim for claim in claims if not claim["as_recorded"]]))
    return "\n\n".join([*sections, *surprises, summary(claims)])


def in_full(claim: Document) -> str:
    lines = [f"{shown(claim['id'])}: {claim['verdict']}", _wrapped(claim["statement"])]
    if claim["counterexample"] is not None:
        lines += [f"  counterexample: {witness_text(claim)}", _wrapped(claim["difference"], 4)]
    return "\n".join([*lines, *_remarks(claim), *_evidence(claim)])


def _by_statement(claims: Sequence[Document]) -> Iterator[str]:
    """A line for each, and one for each of its first distinct witnesses."""
    groups = _grouped(claims, lambda claim: claim["id"].split("/")[0])
    width = max(map(len, groups), default=0)
    for statement, group in groups.items():
        yield f"{shown(statement):{width}}  {_verdicts(group)}"
        refuted = [claim for claim in group if claim["counterexample"] is not None]
        witnesses = list(_grouped(refuted, _example).items())
        for witness, broken in witnesses[:FEW_WITNESSES]:
            more = f" and {len(broken) - 1} more" if len(broken) > 1 else ""
            cut = witness if len(witness) <= 70 else f"{witness[:69]}…"
            yield f"  {cut} refutes {shown(broken[0]['id'])}{more}"
        if rest := witnesses[FEW_WITNESSES:]:
            yield f"  and {len(rest)} more"
        partial = [claim["id"] for claim in group if _is_partial(claim) and claim not in refuted]
        if partial:
            yield f"  within narrower bounds than the rest: {shown(some(partial, 4))}"


def _surprises(claims: Sequence[Document]) -> Iterator[str]:
    """Each witness once, edges first, with the claims that it breaks."""
    refuted = [c for c in claims if c["counterexample"] is not None and c["expected"] != "refuted"]
    for broken in _grouped(refuted, _example).values():
        first = broken[0]
        lines = [f"Counterexample: {witness_text(first)}"]
        for difference, alike in _grouped(broken, lambda claim: claim["difference"]).items():
            ids = ", ".join(claim["id"] for claim in alike)
            sentence = f": {first['statement']}" if len(broken) == 1 else ""
            lines += [_wrapped(f"refutes {ids}{sentence}"), _wrapped(difference, 4)]
        lines += dict.fromkeys(line for claim in broken for line in _remarks(claim))
        if first["saved_to"]:
            lines.append(
                f"  It is replayed first next time. To see it: pit explain {first['saved_to']}"
            )
        yield "\n".join(lines)
    for claim in claims:
        if claim not in refuted:
            yield f"{in_full(claim)}\n  It is recorded as {claim['expected']}."


def _remarks(claim: Document) -> Iterator[str]:
    if claim["alarm"]:
        yield _wrapped(f"alarm: {claim['alarm']}")
    elif claim["verdict"] == Verdict.INCONCLUSIVE:
        met = any(count["met"] for count in claim["evidence"])
        yield "  No counterexample was found." if met else "  No example met its hypothesis."
    yield from map(_wrapped, claim["notes"])


def _evidence(claim: Document) -> Iterator[str]:
    for count in claim["evidence"]:
        parts = [f"at least {count['met']:,} met the hypothesis"] * (count["met"] < count["tried"])
        parts += [f"{count['failed']:,} failed"] * bool(count["failed"])
        parts += [f"{count['skipped']:,} more were skipped as too costly"] * bool(count["skipped"])
        source = shown(count["source"])
        source = source.replace("all ", "of the ", 1) if count["skipped"] or _cut(claim) else source
        yield f"  {count['tried']:>11,}  {source}{': ' if parts else ''}{', '.join(parts)}"
    if _is_partial(claim) and claim["swept_to"]:
        yield f"  Nothing was skipped among the DAGs of up to {claim['swept_to']} nodes."


def _cut(claim: Document) -> bool:
    return OUT_OF_TIME in claim["notes"]


def _is_partial(claim: Document) -> bool:
    return _cut(claim) or any(
        c["skipped"] and c["source"].startswith("all ") for c in claim["evidence"]
    )


def _table(claims: Sequence[Document]) -> str:
    """Each source of evidence is named once, in a key, so that a claim fits on a line."""
    sources = dict.fromkeys(count["source"] for claim in claims for count in claim["evidence"])
    marks = {source: chr(ord("a") + i) for i, source in enumerate(sources)}
    width = max(len(claim["id"]) for claim in claims)
    lines = [f"{'claim':{width}}  {'verdict':12}  evidence, and witness"]
    for claim in claims:
        counts = (f"{marks[count['source']]}:{_count(count)}" for count in claim["evidence"])
        verdict = claim["verdict"] + ("" if claim["as_recorded"] else " (!)")
        lines.append(f"{shown(claim['id']):{width}}  {verdict:12}  {'  '.join(counts)}")
        if claim["counterexample"] is not None and claim["as_recorded"]:
            lines += [f"    {witness_text(claim)}", _wrapped(claim["difference"], 4)]
    lines += [
        "",
        "Examples that met the hypothesis, as failed/met where any failed, then [skipped]:",
    ]
    return "\n".join(lines + [f"  {mark}: {shown(source)}" for source, mark in marks.items()])


def _count(count: Document) -> str:
    failed = f"{count['failed']:,}/" if count["failed"] else ""
    return f"{failed}{count['met']:,}" + (f"[{count['skipped']:,}]" if count["skipped"] else "")


def witness_text(claim: Document) -> str:
    return _example(claim) + (f"; smallest: {claim['smallest']}" if claim["smallest"] else "")


def _example(claim: Document) -> str:
    example = claim["counterexample"]
    is_dag = isinstance(example, dict) and {"nodes", "edges"} <= example.keys()
    return str(Problem.of(example)) if is_dag else json.dumps(example)


def summary(claims: Sequence[Document]) -> str:
    differing = sum(not claim["as_recorded"] for claim in claims)
    state = f"{differing} NOT as recorded" if differing else "all as recorded"
    lines = [f"Verdicts: {_verdicts(claims)}; {state}."]
    if any(claim["recorded"] != claim["expected"] for claim in claims):
        lines.append(fill(STALE, 100))
    elif any(claim["verdict"] == Verdict.PROVED for claim in claims):
        lines.append(NOT_RECHECKED)
    return "\n".join(lines)


def _verdicts(claims: Sequence[Document]) -> str:
    counts = Counter(claim["verdict"] for claim in claims)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def _grouped(claims: Sequence[Document], key: Any) -> dict[str, list[Document]]:
    groups = defaultdict(list)
    for claim in claims:
        groups[key(claim)].append(claim)
    return groups


def _wrapped(text: str, indent: int = 2) -> str:
    margins: dict[str, Any] = {
        "initial_indent": " " * indent,
        "subsequent_indent": " " * (indent + 2),
    }
    return fill(shown(text), 100, break_long_words=False, break_on_hyphens=False, **margins)


def index(claims: Sequence[Claim]) -> str:
    """The recorded verdicts, in Markdown."""
    lines = [
        "# Claims and their recorded verdicts",
        "",
        "Written by `pit verify --list`.",
        "",
        "| Claim | Verdict | Statement | Lean theorem |",
        "|---|---|---|---|",
    ]
    for claim in claims:
        link = f"[{claim.id}]({claim.id.split('/')[0]}.md)"
        theorem = f"`{claim.theorem}`" if claim.theorem else ""
        statement = claim.statement.replace("|", r"\|").replace("*", r"\*")
        lines.append(f"| {link} | {claim.recorded} | {statement} | {theorem} |")
    return "\n".join(lines)
