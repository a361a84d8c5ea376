"""The gate under pytest.

Each file names its claims with the `claims` mark. Its Hypothesis tests hand each example to the
`gate`. Its `test_verdict` then runs once for each claim, after the sweeps and the random search.
"""

from contextlib import closing

import hypothesis
import pytest

from pit_ref import InputError
from pit_ref.harness import profiles
from pit_ref.harness.claim import Verdict
from pit_ref.harness.gate import Gate, hypothesis_settings
from pit_ref.harness.ledger import select
from pit_ref.reports.ledger import complaint, ledger_text, witness_text
from pit_ref.reports.stages import StageBar

OUTCOMES = pytest.StashKey[list]()
REFUTED = "refuted by "


def pytest_addoption(parser):
    add = parser.getgroup("pit-ref").addoption
    add("--deep", action="store_true", help="gather about twenty times the evidence")
    add("--fresh", action="store_true", help="use no stored witness")
    add("--seed", type=int, default=0, help="for Hypothesis and the random search")


def _profile(config):
    return profiles.DEEP if config.getoption("deep", False) else profiles.DEFAULT


def _claims(node):
    """A verdict test has one claim. A Hypothesis test has all those of its file."""
    if not (mark := node.get_closest_marker("claims")):
        return []
    parameters = node.callspec.params if hasattr(node, "callspec") else {}
    return [parameters["claim"]] if "claim" in parameters else select(mark.args)


def pytest_generate_tests(metafunc):
    if "claim" in metafunc.fixturenames:
        metafunc.parametrize("claim", _claims(metafunc.definition), ids=lambda claim: claim.id)


def pytest_collection_modifyitems(config, items):
    ours = [item for item in items if item.get_closest_marker("claims")]
    for test in {item.obj for item in ours if hypothesis.is_hypothesis_test(item.obj)}:
        hypothesis.seed(config.getoption("seed", 0))(hypothesis_settings(_profile(config))(test))
    items.sort(key=lambda item: "judge" in item.fixturenames)


@pytest.fixture(scope="session")
def gate(request):
    option = request.config.getoption
    claims = {claim.id: claim for item in request.session.items for claim in _claims(item)}
    try:
        return Gate(
            select(claims), _profile(request.config), option("seed", 0), option("fresh", False)
        )
    except InputError as error:
        pytest.exit(str(error), returncode=2)


@pytest.fixture(scope="session")
def judge(gate, request):
    """Passes a claim that holds as recorded, marks one refuted as recorded, and fails any other."""
    capture = request.config.pluginmanager.getplugin("capturemanager")
    with capture.global_and_fixture_disabled(), closing(StageBar()) as gate.progress:
        gate.sweep()
        gate.finish()
    request.config.stash[OUTCOMES] = list(gate.outcomes.values())

    def require_recorded_verdict(claim):
        outcome = gate.outcomes[claim.id]
        if not outcome.as_recorded:
            pytest.fail(complaint(outcome), pytrace=False)
        if outcome.verdict is Verdict.REFUTED:
            pytest.xfail(REFUTED + witness_text(outcome))

    return require_recorded_verdict


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report):
    if getattr(report, "wasxfail", "").startswith(REFUTED):
        return "refuted", "R", "REFUTED"


def pytest_terminal_summary(terminalreporter, config):
    if outcomes := config.stash.get(OUTCOMES, None):
        terminalreporter.section("verdicts")
        terminalreporter.line(ledger_text(outcomes))
