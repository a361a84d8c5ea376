"""Claims under pytest: each is a test, and one run of the gate serves all that were selected.

pytest loads this in every session, so it imports nothing more until it meets a claim.
"""

import json
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import pytest

from pit_ref.errors import InputError

_VERDICTS = pytest.StashKey[dict[str, Any]]()
_PROPERTY, _REFUTED = "pit-ref", "refuted, as recorded"

OPTIONS: dict[str, dict[str, Any]] = {
    "deep": {"action": "store_true", "help": "gather about twenty times the evidence"},
    "fresh": {"action": "store_true", "help": "use no stored witness"},
    "seed": {"type": int, "default": 0, "help": "for Hypothesis and the random search"},
    "table": {"action": "store_true", "help": "list every claim with its evidence"},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    for name, details in OPTIONS.items():
        parser.getgroup("pit-ref").addoption(f"--pit-{name}", **details)


def pytest_pycollect_makeitem(collector: Any, name: str, obj: Any) -> list[pytest.Item] | None:
    stated = sys.modules.get("pit_ref.harness.claim")
    if stated is None or not isinstance(obj, stated.Claim | stated.Claims):
        return None
    claims = [obj] if isinstance(obj, stated.Claim) else obj
    return [ClaimTest.from_parent(collector, name=claim.id, claim=claim) for claim in claims]


class ClaimTest(pytest.Item):
    """Passes a claim that holds as recorded, marks one refuted as recorded, and fails any other."""

    def __init__(self, *, claim: Any, **node: Any) -> None:
        super().__init__(**node)
        self.claim = claim

    def runtest(self) -> None:
        if _VERDICTS not in self.config.stash:
            self.config.stash[_VERDICTS] = _shared_verdicts(self.session)
        verdict = self.config.stash[_VERDICTS][self.nodeid]
        self.user_properties.append((_PROPERTY, verdict))
        if not verdict["as_recorded"]:
            differs = verdict["verdict"] != verdict["expected"]
            pytest.fail(verdict["verdict"] if differs else verdict["alarm"], pytrace=False)
        if verdict["verdict"] == "refuted":
            pytest.xfail(_REFUTED)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.predicate.__code__.co_firstlineno - 1, self.name


def _shared_verdicts(session: pytest.Session) -> dict[str, Any]:
    """Under xdist the first worker to ask runs the gate, on all cores, and the rest read it."""
    folder = getattr(session.config, "workerinput", {}).get(_PROPERTY)
    if folder is None:
        return _verdicts(session)
    from filelock import FileLock

    path = Path(folder, "verdicts.json")
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            path.write_text(json.dumps(_verdicts(session)))
    return json.loads(path.read_text())


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    if not hasattr(node.config, "pit_ref_folder"):
        node.config.pit_ref_folder = folder = tempfile.TemporaryDirectory()
        node.config.add_cleanup(folder.cleanup)
    node.workerinput[_PROPERTY] = node.config.pit_ref_folder.name


def _verdicts(session: pytest.Session) -> dict[str, Any]:
    from pit_ref.harness.gate import Gate, profile_for
    from pit_ref.harness.stages import StageBar
    from pit_ref.harness.witness import SAVED

    option, tests = session.config.option, [t for t in session.items if isinstance(t, ClaimTest)]
    claims = list(dict.fromkeys(test.claim for test in tests))
    capture: Any = session.config.pluginmanager.getplugin("capturemanager")
    try:
        with (
            capture.global_and_fixture_disabled() if capture else nullcontext(),
            closing(StageBar()) as bar,
        ):
            profile = profile_for(option.pit_seed, option.pit_deep, None)
            reports = Gate(
                claims, profile, fresh=option.pit_fresh, folder=SAVED, progress=bar
            ).run()
    except InputError as error:
        if not hasattr(session.config, "workerinput"):
            pytest.exit(str(error), returncode=2)
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    places = {test.nodeid: claims.index(test.claim) for test in tests}
    return {id: {**reports[place].to_json(), "place": place} for id, place in places.items()}


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: Any) -> tuple[str, str, str] | None:
    is_refuted = getattr(report, "wasxfail", "").endswith(_REFUTED)
    return ("refuted", "R", "REFUTED") if is_refuted else None


def _judged(reporter: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    for report in (each for reports in reporter.stats.values() for each in reports):
        if getattr(report, "when", None) == "call":
            yield from (
                (report, value) for name, value in report.user_properties if name == _PROPERTY
            )


class _Summary:
    """The verdicts take the place of a section for each claim that failed."""

    def __init__(self) -> None:
        self.hidden: list[Any] = []
        self.verdicts: list[dict[str, Any]] = []

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_terminal_summary")
    def pytest_hide_sections(self, terminalreporter: Any) -> Generator[None, None, None]:
        judged = sorted(_judged(terminalreporter), key=lambda each: each[1]["place"])
        self.verdicts = [verdict for _, verdict in judged]
        self.hidden = [report for report, _ in judged if report.failed]
        for report in self.hidden:
            terminalreporter.stats["failed"].remove(report)
        return (yield)

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        if self.verdicts:
            from pit_ref.harness.text import overview

            terminalreporter.section("verdicts")
            terminalreporter.line(overview(self.verdicts, config.option.pit_table, "--pit-table"))
        for report in self.hidden:
            terminalreporter.stats["failed"].append(report)


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Summary())
