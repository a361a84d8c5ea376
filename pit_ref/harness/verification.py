"""The evidence gathered for one claim, and the verdict it supports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pit_ref.graphs.knowledge import Knowledge
from pit_ref.harness import account, text
from pit_ref.harness.account import Account
from pit_ref.harness.batches import SOME_DAGS
from pit_ref.harness.claim import Claim, Verdict
from pit_ref.harness.judging import Tally
from pit_ref.harness.problem import Problem
from pit_ref.harness.proofs import is_proved


@dataclass
class Count:
    """As in a `Tally`."""

    tried: int = 0
    met: int = 0
    failed: int = 0
    skipped: int = 0


@dataclass(repr=False)
class Verification:
    """True only if the verdict is `proved` or `holds`."""

    claim: Claim
    evidence: dict[str, Count] = field(default_factory=dict)
    witness: Account | None = None  # The smallest counterexample
    stored: bool = False  # It was replayed from a file, so it needs no shrinking.
    swept_to: int = 0  # Every DAG of up to this many nodes is accounted for.
    alarm: str | None = None  # Why the gate is red, whatever the verdict
    notes: list[str] = field(default_factory=list)
    saved_to: Path | None = None

    def add(self, source: str, tally: Tally) -> None:
        count = self.evidence.setdefault(source, Count())
        for name in vars(count):
            setattr(count, name, getattr(count, name) + getattr(tally, name))
        self.alarm = self.alarm or tally.error
        self.notes += [note for note in tally.notes if note not in self.notes]

    def offer(self, found: Account, stored: bool = False) -> None:
        if self.would_improve(found.example):
            self.witness, self.stored = found, stored

    def would_improve(self, example: Any) -> bool:
        return not self.witness or account.size_of(example) < account.size_of(self.witness.example)

    @property
    def verdict(self) -> Verdict:
        if self.witness:
            return Verdict.REFUTED
        met = any(count.met for count in self.evidence.values())
        if self.alarm or self.claim.recorded is Verdict.REFUTED or not met:
            return Verdict.INCONCLUSIVE
        return self.expected

    @property
    def expected(self) -> Verdict:
        """The recorded verdict, but no more than `holds` unless a proof covers this very code."""
        unearned = self.claim.recorded is Verdict.PROVED and not is_proved(self.claim)
        return Verdict.HOLDS if unearned else self.claim.recorded

    @property
    def as_recorded(self) -> bool:
        return self.verdict is self.expected and self.alarm is None

    @property
    def counterexample(self) -> Any:
        """A `networkx.DiGraph`, or for a claim about values, the value. None if there is none."""
        example = self.witness and self.witness.example
        return example.graph if isinstance(example, Problem) else example

    @property
    def knowledge(self) -> Knowledge | None:
        """What the learner was told, in the counterexample."""
        return getattr(self.witness and self.witness.example, "knowledge", None)

    @property
    def hidden(self) -> tuple[int, ...]:
        """The counterexample's hidden nodes."""
        return getattr(self.witness and self.witness.example, "hidden", ())

    @property
    def smallest(self) -> str | None:
        """In what sense a sweep in this run showed that no counterexample is smaller."""
        if not (self.witness and self.swept_to) or SOME_DAGS in self.notes:
            return None
        is_pag = self.claim.about == "hidden"
        nodes, edges = ("observed nodes", "edges in the PAG") if is_pag else ("nodes", "edges")
        if (n := self.witness.example.n) <= self.swept_to:
            return f"fewest {nodes}, then fewest {edges}"
        return f"fewest {nodes}" if n == self.swept_to + 1 else None

    def assert_holds(self) -> None:
        """Fail a test with the whole report, unless the verdict is `proved` or `holds`."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(repr(self))

    def __bool__(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.HOLDS)

    def __repr__(self) -> str:
        return text.in_full(self.to_json())

    def to_json(self) -> dict[str, Any]:
        claim, witness = self.claim, self.witness
        return {
            "id": claim.id,
            "verdict": str(self.verdict),
            "expected": str(self.expected),
            "recorded": str(claim.recorded),
            "as_recorded": self.as_recorded,
            "statement": claim.statement,
            "theorem": claim.theorem and f"PitRef.{claim.theorem}",
            "counterexample": witness and account.to_json(witness.example),
            "difference": witness and witness.difference,
            "algorithms": witness.algorithm_names if witness else [],
            "smallest": self.smallest,
            "swept_to": self.swept_to,
            "alarm": self.alarm,
            "notes": self.notes,
            "saved_to": self.saved_to and str(self.saved_to),
            "evidence": [{"source": name, **vars(count)} for name, count in self.evidence.items()],
        }
