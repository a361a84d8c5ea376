"""`pit verify --report`, and its page as a real browser shows it."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import strategies as st
from pit_ref.harness.outcome import Outcome

from pit_ref.cli.main import main
from pit_ref.harness.claim import Claim, Verdict
from pit_ref.reports.page.verdicts import write_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
in_browser = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")

# The page may run no script, so it is measured from outside, in a frame as narrow as a phone.
MEASURE = """
function measure(page) {
  const all = (selector, root = page) => [...root.querySelectorAll(selector)];
  const within = (a, b) =>
    a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const overflows = (frame, texts) => texts
    .filter(text => !within(text.getBoundingClientRect(), frame.getBoundingClientRect()))
    .map(text => text.textContent);
  const nodes = all(".plain, .noted");
  all("details").forEach(details => details.open = true);
  document.querySelector("output").textContent = JSON.stringify({
    text: page.body.innerText,
    foreign: all("script, img, link, [src]").length,
    verdicts: all("tbody tr").map(row => row.querySelector(".verdict").textContent),
    pictures: all("svg").map(svg => svg.getBoundingClientRect().height),
    labels: nodes.map(node => all("text", node).map(text => text.textContent).join("")),
    overflowing: [
      ...nodes.flatMap(node => overflows(node.querySelector("path"), all("text", node))),
      ...all("svg").flatMap(svg => overflows(svg, all("text", svg))),
    ],
    deadLinks: all("a").map(a => a.hash.slice(1)).filter(id => !page.getElementById(id)),
    scrollsSideways: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  });
}
"""


def seen_in_browser(page):
    source = html.escape(Path(page).read_text(encoding="utf-8"))
    frame = f'<iframe width=400 onload="measure(this.contentDocument)" srcdoc="{source}"></iframe>'
    outer = Path("outer.html").resolve()
    outer.write_text(
        f"<meta charset=utf-8><output></output><script>{MEASURE}</script>{frame}", encoding="utf-8"
    )
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={outer.parent / 'profile'}", "--dump-dom"]
    dom = subprocess.run([*command, outer.as_uri()], capture_output=True, timeout=120, check=True)
    seen = json.loads(html.unescape(re.search("<output>(.*?)</output>", dom.stdout.decode())[1]))
    assert (seen["foreign"], seen["overflowing"], seen["deadLinks"]) == (0, [], [])
    assert not seen["scrollsSideways"]
    assert all(height > 50 for height in seen["pictures"])
    return seen


def refuted_by(example, id, difference):
    claim = Claim(
        id=id,
        statement="<i>Nothing</i> fails.",
        expected=Verdict.HOLDS,
        examples=st.just(example),
        violation=lambda example: difference,
    )
    outcome = Outcome(claim)
    outcome.examine("<u>one</u> example", example)
    return outcome


@in_browser
def test_the_report_has_verdicts_evidence_pictures_and_traces(capsys):
    claims = ["theorem-1/bpit-printed/completeness", "lemma-4/corrected"]
    assert main(["verify", *claims, "--exhaustive", "3", "--json", "--report", "report.html"]) == 0
    verdicts = [claim["verdict"] for claim in json.loads(capsys.readouterr().out)["claims"]]
    seen = seen_in_browser("report.html")
    assert seen["verdicts"] == verdicts == ["proved", "refuted"]
    assert len(seen["labels"]) == 3 * 7
    assert "stored witnesses: 1 failed" in seen["text"]
    assert "Why bpit-printed keeps" in seen["text"]


@in_browser
def test_markup_and_non_latin_names_stay_text(awkward):
    graph = {"nodes": list(awkward), "edges": [list(edge) for edge in awkward.edges]}
    outcomes = [
        refuted_by(graph, "theorem-1/bpit-printed", "keeps <img src=x>"),
        refuted_by({"rho": "</code><img src=x>"}, "copula/no-graph", "differs"),
    ]
    write_page(Path("report.html"), outcomes, {"seed": 0})
    seen = seen_in_browser("report.html")
    drawn = {label.replace(" ", "") for label in seen["labels"]}
    assert drawn == {name.replace(" ", "") for name in awkward}
    for text in ("<i>Nothing</i>", "<u>one</u>", "keeps </svg><img src=x> – Давление]]><!--"):
        assert text in seen["text"]
    assert "copula/no-graph is recorded as holds; this run finds it refuted" in seen["text"]


def test_a_witness_too_large_to_show_is_still_reported():
    graph = {"nodes": list(range(600)), "edges": []}
    write_page(Path("report.html"), [refuted_by(graph, "theorem-1/pit", "differs")], {})
    assert "Not shown in full: 600 nodes" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", ["missing/report.html", "theorem-1"])
def test_the_path_is_checked_before_the_work(path, monkeypatch, capsys):
    monkeypatch.delattr("pit_ref.harness.gate.Gate")
    assert main(["verify", "--report", path]) == 2
    assert path in capsys.readouterr().err
