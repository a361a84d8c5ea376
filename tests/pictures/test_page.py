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

from pit_ref import algorithm, claim
from pit_ref.cli.main import main
from pit_ref.harness.account import accepted, account_of
from pit_ref.harness.judging import Tally
from pit_ref.harness.verification import Verification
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
    deadLinks: all("a").map(a => decodeURIComponent(a.hash.slice(1)))
      .filter(id => !page.getElementById(id)),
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


def refuted_by(example, id, predicate, **options):
    report = Verification(stated := claim(predicate, id=id, **options))
    report.add("<u>one</u> example", Tally(1, 1, 1))
    report.offer(account_of(stated, accepted(stated, example)))
    return report


@in_browser
def test_the_report_has_verdicts_evidence_pictures_and_traces(capsys):
    claims = ["theorem-1/bpit-printed/completeness", "lemma-4/corrected"]
    assert main(["verify", *claims, "--exhaustive", "3", "--json", "--report", "report.html"]) == 0
    verdicts = [claim["verdict"] for claim in json.loads(capsys.readouterr().out)["claims"]]
    seen = seen_in_browser("report.html")
    assert seen["verdicts"] == verdicts == ["refuted", "proved"]
    assert len(seen["labels"]) == 3 * 7
    assert "stored witnesses: 1 failed" in seen["text"]
    assert "Why bpit-printed keeps" in seen["text"]


@in_browser
def test_markup_and_non_latin_names_stay_text(awkward):
    name = "</svg><img src=x>Давление]]><!--"
    idle = algorithm(lambda graph, x, y: 0, name=name)

    def nothing_fails(case):
        """<i>Nothing</i> fails."""
        return case.run(idle).correct

    reports = [
        refuted_by(awkward, "<b>mine</b>", nothing_fails),
        refuted_by(
            {"rho": "</code><img src=x>"}, "copula/no-graph", lambda _: False, values=st.none()
        ),
    ]
    write_page(Path("report.html"), reports, {"seed": 0})
    seen = seen_in_browser("report.html")
    for text in ("<i>Nothing</i>", "<u>one</u>", "<b>mine</b>", f"Why {name} keeps"):
        assert text in seen["text"]
    assert "copula/no-graph is recorded as holds; this run finds it refuted" in seen["text"]


def test_a_witness_too_large_to_show_is_still_reported():
    graph = {"nodes": list(range(600)), "edges": []}
    write_page(Path("report.html"), [refuted_by(graph, "large", lambda case: False)], {})
    assert "Not shown in full: too large to draw" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", ["missing/report.html", "theorem-1"])
def test_the_path_is_checked_before_the_work(path, monkeypatch, capsys):
    monkeypatch.delattr("pit_ref.harness.gate.Gate")
    assert main(["verify", "--report", path]) == 2
    assert path in capsys.readouterr().err
