"""Write docs/peers.md: `python bench/publish_peers.py`. Every library must be installed."""

from pathlib import Path

import pit_ref
from pit_ref.checking.peers import LIBRARIES
from pit_ref.checking.survey import Survey

PAGE = """# Other libraries, task by task

Each row is `pit check TARGET --task all`, with the default budget and seed; see
[check.md](check.md). A cell lists each kind of fault, with the size of its counterexample. The
command gives that counterexample, its cause, and a program that shows it without pit-ref. `holds`
means that no fault was found in that many DAGs, and `inconclusive` that they were too few for a
pass; the counts depend on the machine. An empty cell is a task that the target does not offer.
`python bench/publish_peers.py` writes this page.

{table}

The adapters, in `pit_ref/checking/libraries/`, keep each library's defaults, but use one thread and
lift pgmpy's limit of five conditioning variables. The tasks `pc`, `knowledge` and `data` run its
PC, with a Fisher z or correlation test for `data`. A suffix names another setting: a variant of PC,
pgmpy's `enforce_expert_knowledge`, or GES. pgmpy gets tiers as such only when they cover every
node, as it requires, and otherwise as forbidden arrows.

The task `pag` runs the library's FCI, and its sizes count observed nodes. pyAgrum's takes no
oracle, so it gets [exact counts](check.md#tables-as-good-as-an-oracle). The wrong marks of
causal-learn and pyAgrum are tails at both ends of edges that should have circles. andrey-core is
right on every class of up to 5 observed nodes. Its false edge is one that its manual allows for: it
searches a smaller set than Possible-D-SEP.

```text
pip install 'pgmpy>=1.1' causal-learn pybnesian pyagrum andrey-core
pip install gcastle torch                 # gCastle imports torch without declaring it
conda install -c conda-forge r-bnlearn    # Rscript must be on the PATH
```
"""

if __name__ == "__main__":
    reports = []
    for library in LIBRARIES:
        survey = pit_ref.check(library, task="all")
        print(survey, end="\n\n\n", flush=True)
        reports += survey.reports
    page = Path(__file__).parents[1] / "docs" / "peers.md"
    page.write_text(PAGE.format(table=Survey(reports).table()), encoding="utf-8")
