"""Several reports, which end in one table of targets by tasks."""

from dataclasses import dataclass
from typing import Any

from pit_ref import markdown
from pit_ref.checking.report import VERSION, Judged, Report
from pit_ref.checking.tasks import TASKS
from pit_ref.wording import counted, shown


@dataclass(frozen=True, repr=False)
class Survey(Judged):
    reports: list[Report]

    @property
    def verdict(self) -> str:  # type: ignore[override]
        """The worst."""
        verdicts = (report.verdict for report in self.reports)
        return min(verdicts, key=("refuted", "inconclusive", "holds").index)

    @property
    def findings(self) -> list[Report]:
        return [finding for report in self.reports for finding in report.findings]

    def to_json(self) -> dict[str, Any]:
        reports = [report.to_json() for report in self.reports]
        return {"version": VERSION, "verdict": self.verdict, "reports": reports}

    def table(self) -> str:
        """In Markdown. A cell is empty where the target does not offer the task."""
        cells = {(report.learner, report.task): _cell(report) for report in self.reports}
        targets = dict.fromkeys(target for target, _ in cells)
        tasks = [task for task in TASKS if any((target, task) in cells for target in targets)]
        rows = [["target", *tasks]]
        rows += [[shown(t), *(cells.get((t, task), "") for task in tasks)] for t in targets]
        if len(targets) == 1:  # A row for each task fits a terminal.
            rows = [["task", rows[1][0]], *map(list, zip(tasks, rows[1][1:], strict=True))]
        header, *body = ([cell.replace("|", r"\|") for cell in row] for row in rows)
        return markdown.table(header, body, labels=len(header))

    def __repr__(self) -> str:
        return "\n\n\n".join([*map(repr, self.reports), self.table()])


def _cell(report: Report) -> str:
    faults = (
        f"{each.fault.kind} ({counted(len(each.counterexample) - len(each.hidden), 'node')})"
        for each in report.findings
        if each.fault and each.counterexample is not None
    )
    return ", ".join(faults) or f"{report.verdict} ({counted(report.coverage.dags.total(), 'DAG')})"
