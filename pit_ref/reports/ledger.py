"""The verdicts as text: a table, and an account of whatever is not as recorded."""

import json
from collections import Counter
from collections.abc import Sequence

from pit_ref.graphs.dag import Dag
from pit_ref.harness.claim import Claim, Verdict
from pit_ref.harness.outcome import Count, Outcome

NOT_RECHECKED = "The Lean proofs were not rechecked in this run; `make proofs` does that."


def ledger_text(outcomes: Sequence[Outcome]) -> str:
    sections = [table(outcomes), *(complaint(o) for o in outcomes if not o.as_recorded)]
    return "\n\n".join([*sections, summary(outcomes)])


def table(outcomes: Sequence[Outcome]) -> str:
    """Each source of evidence is named once, in a key, so that a claim fits on a line."""
    sources = dict.fromkeys(source for outcome in outcomes for source in outcome.evidence)
    marks = {source: chr(ord("a") + i) for i, source in enumerate(sources)}
    width = max(len(outcome.claim.id) for outcome in outcomes)
    lines = [f"{'claim':{width}}  {'verdict':12}  evidence, and witness"]
    for outcome in outcomes:
        counts = (f"{marks[name]}:{_count(count)}" for name, count in outcome.evidence.items())
        verdict = outcome.verdict + ("" if outcome.as_recorded else " (!)")
        lines.append(f"{outcome.claim.id:{width}}  {verdict:12}  {'  '.join(counts)}")
        if outcome.witness is not None:
            lines += [f"    {witness_text(outcome)}", f"    {outcome.difference}"]
    lines += [
        "",
        "Evidence counts the examples that met the hypothesis, as failed/met where any failed:",
    ]
    return "\n".join(lines + [f"  {mark}: {source}" for source, mark in marks.items()])


def _count(count: Count) -> str:
    return f"{count.failed:,}/{count.met:,}" if count.failed else f"{count.met:,}"


def witness_text(outcome: Outcome) -> str:
    example = outcome.witness
    if not isinstance(example, Dag):
        return json.dumps(outcome.claim.to_json(example))
    smallest = f"; smallest: {outcome.smallest}" if outcome.smallest else ""
    return f"{example} ({example.n} nodes{smallest})"


def complaint(outcome: Outcome) -> str:
    claim = outcome.claim
    lines = [f"{claim.id} is recorded as {claim.expected}; this run finds it {outcome.verdict}."]
    lines.append(f"  claim: {claim.statement}")
    if outcome.alarm:
        lines.append(f"  alarm: {outcome.alarm}")
    if outcome.verdict is Verdict.INCONCLUSIVE:
        met = any(count.met for count in outcome.evidence.values())
        lines.append(
            "  No counterexample was found." if met else "  No example met its hypothesis."
        )
    if outcome.witness is not None:
        lines += [
            f"  counterexample: {witness_text(outcome)}",
            f"  what differed: {outcome.difference}",
        ]
        if outcome.saved_to:
            lines.append(f"  saved to {outcome.saved_to}, which is replayed first next time")
        lines += [
            "  to reproduce:",
            "",
            "from pit_ref.harness.ledger import CLAIMS",
            f"print(CLAIMS[{claim.id!r}].check({claim.to_json(outcome.witness)!r}))",
        ]
    return "\n".join(lines)


def summary(outcomes: Sequence[Outcome]) -> str:
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
    differing = sum(not outcome.as_recorded for outcome in outcomes)
    state = f"{differing} NOT as recorded" if differing else "all as recorded"
    lines = [f"Verdicts: {counts}; {state}."]
    if folders := {str(o.saved_to.parent) for o in outcomes if o.saved_to}:
        lines.append(f"Counterexamples are in {', '.join(folders)}.")
    if verdicts[Verdict.PROVED]:
        lines.append(NOT_RECHECKED)
    return "\n".join(lines)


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
        lines.append(f"| {link} | {claim.expected} | {statement} | {theorem} |")
    return "\n".join(lines)
