"""The evidence gathered for one claim, and the verdict it supports."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pit_ref.harness.claim import Claim, DagClaim, Verdict

# (stage, work done, work in all)
Progress = Callable[[str, int, int], None]


@dataclass
class Count:
    tried: int = 0
    met: int = 0  # Those that met the claim's hypothesis
    failed: int = 0


@dataclass
class Outcome:
    claim: Claim
    evidence: dict[str, Count] = field(default_factory=lambda: defaultdict(Count))
    witness: Any = None  # The smallest counterexample seen
    difference: str | None = None
    stored: bool = False  # The witness was replayed from a file, so it needs no shrinking
    swept_to: int = 0  # Every DAG of up to this many nodes is accounted for
    alarm: str | None = None  # Why the gate is red, whatever the verdict
    saved_to: Path | None = None

    def examine(self, source: str, example: Any) -> str | None:
        """Try one example. If it is a counterexample, say what differed."""
        example = self.claim.accept(example)
        met = self.claim.applies(example)
        difference = self.claim.violation(example) if met else None
        self.count(source, 1, met, difference is not None)
        if difference is not None:
            self._keep(example, difference)
        return difference

    def count(self, source: str, tried: int, met: int, failed: int) -> None:
        count = self.evidence[source]
        count.tried, count.met = count.tried + tried, count.met + met
        count.failed += failed

    def confirm(self, example: Any) -> None:
        """Take a counterexample from compiled code, if it also fails when run as a user would."""
        if self.would_improve(example):
            if (difference := self.claim.check(example)) is None:
                self.alarm = f"compiled code fails on {example}, but `learn` does not"
            else:
                self._keep(example, difference)

    def would_improve(self, example: Any) -> bool:
        return self.witness is None or self.claim.size(example) < self.claim.size(self.witness)

    def _keep(self, example: Any, difference: str) -> None:
        if self.would_improve(example):
            self.witness, self.difference, self.stored = example, difference, False

    @property
    def verdict(self) -> Verdict:
        if self.witness is not None:
            return Verdict.REFUTED
        if self.claim.expected is Verdict.REFUTED or not any(c.met for c in self.evidence.values()):
            return Verdict.INCONCLUSIVE
        return Verdict.PROVED if self.claim.expected is Verdict.PROVED else Verdict.HOLDS

    @property
    def as_recorded(self) -> bool:
        return self.verdict is self.claim.expected and self.alarm is None

    @property
    def smallest(self) -> str | None:
        """In what sense a sweep in this run showed that no counterexample is smaller."""
        if self.witness is None or not isinstance(self.claim, DagClaim) or not self.swept_to:
            return None
        if self.witness.n <= self.swept_to:
            return "fewest nodes, then fewest edges"
        return "fewest nodes" if self.witness.n == self.swept_to + 1 else None

    def to_json(self) -> dict[str, Any]:
        claim = self.claim
        return {
            "id": claim.id,
            "verdict": self.verdict,
            "expected": claim.expected,
            "as_recorded": self.as_recorded,
            "statement": claim.statement,
            "theorem": claim.theorem and f"PitRef.{claim.theorem}",
            "counterexample": None if self.witness is None else claim.to_json(self.witness),
            "difference": self.difference,
            "smallest": self.smallest,
            "alarm": self.alarm,
            "evidence": [{"source": name, **vars(count)} for name, count in self.evidence.items()],
        }
