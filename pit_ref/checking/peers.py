"""The libraries that can be named as targets, and what each offers."""

import logging
import shutil
import subprocess
from collections.abc import Mapping
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from pit_ref.checking.libraries import (
    for_andrey,
    for_causal_learn,
    for_gcastle,
    for_pgmpy,
    for_pyagrum,
    for_pybnesian,
)
from pit_ref.checking.puzzle import Routine
from pit_ref.errors import InputError

BNLEARN = "bnlearn"  # An R library, reached as a command
BNLEARN_SCRIPT = Path(__file__).with_name("libraries") / "bnlearn.R"


class Peer(NamedTuple):
    distribution: str
    module: str  # Imported once, before the sandbox forks
    requirements: str
    routines: Mapping[str, Routine]  # By task
    takes_oracle: bool = True  # If not, the task pag gives it a table of exact counts.

    def variant(self, *tasks: str, **options: Any) -> "Peer":
        return self._replace(routines={t: partial(self.routines[t], **options) for t in tasks})


_PGMPY = Peer(
    "pgmpy",
    "pgmpy.causal_discovery",
    "'pgmpy>=1.1'",
    {
        "pc": for_pgmpy.pc,
        "knowledge": for_pgmpy.pc_with_knowledge,
        "data": for_pgmpy.pc_on_data,
        "cpdag": for_pgmpy.to_pdag,
        "extension": for_pgmpy.to_dag,
        "d-separation": for_pgmpy.is_dseparated,
    },
)
_CAUSAL_LEARN = Peer(
    "causal-learn",
    "causallearn.search.ConstraintBased.PC",
    "causal-learn",
    {
        "pc": for_causal_learn.pc,
        "knowledge": for_causal_learn.pc_with_knowledge,
        "pag": for_causal_learn.fci,
        "data": for_causal_learn.pc_on_data,
        "cpdag": for_causal_learn.to_cpdag,
        "extension": for_causal_learn.to_dag,
        "d-separation": for_causal_learn.is_dseparated,
    },
)
_GCASTLE = Peer(
    "gcastle",
    "castle.algorithms",
    "gcastle torch",
    {"pc": for_gcastle.pc, "data": for_gcastle.pc_on_data},
)

PEERS = {
    "pgmpy": _PGMPY,
    "pgmpy-orig": _PGMPY.variant("pc", variant="orig"),
    "pgmpy-stable": _PGMPY.variant("pc", variant="stable"),
    "pgmpy-enforce": _PGMPY.variant("knowledge", enforce_expert_knowledge=True),
    "pgmpy-ges": _PGMPY._replace(routines={"data": for_pgmpy.ges}),
    "causal-learn": _CAUSAL_LEARN,
    "causal-learn-ges": _CAUSAL_LEARN._replace(routines={"data": for_causal_learn.ges}),
    "gcastle": _GCASTLE,
    "gcastle-stable": _GCASTLE.variant("pc", variant="stable"),
    "gcastle-parallel": _GCASTLE.variant("pc", variant="parallel"),
    "pybnesian": Peer(
        "pybnesian",
        "pybnesian",
        "pybnesian",
        {
            "pc": for_pybnesian.pc,
            "knowledge": for_pybnesian.pc_with_knowledge,
            "data": for_pybnesian.pc_on_data,
            "cpdag": for_pybnesian.to_pdag,
            "extension": for_pybnesian.to_dag,
        },
    ),
    "pyagrum": Peer(
        "pyagrum",
        "pyagrum",
        "pyagrum",
        {
            "pag": for_pyagrum.fci,
            "cpdag": for_pyagrum.essential_graph,
            "extension": for_pyagrum.propagate_to_dag,
            "d-separation": for_pyagrum.is_dseparated,
        },
        takes_oracle=False,
    ),
    "andrey-core": Peer(
        "andrey-core",
        "andrey",
        "andrey-core",
        {
            "pc": for_andrey.pc,
            "knowledge": for_andrey.pc_with_knowledge,
            "pag": for_andrey.fci,
            "data": for_andrey.pc_on_data,
            "cpdag": for_andrey.to_cpdag,
            "extension": for_andrey.to_dag,
        },
    ),
}
LIBRARIES = [*PEERS, BNLEARN]


def load_library(name: str) -> str:
    """Make sure that it is installed. Returns its name with its version."""
    if name == BNLEARN:
        return f"{name} {_bnlearn_version()}"
    peer = PEERS[name]
    logging.disable(logging.INFO)  # gCastle announces its backend on import.
    try:
        import_module(peer.module)
        return f"{name} {version(peer.distribution)}"
    except ImportError as error:
        advice = f"Install it with: pip install {peer.requirements}"
        raise InputError(f"cannot import {peer.distribution} ({error}). {advice}") from None
    finally:
        logging.disable(logging.NOTSET)


@cache
def _bnlearn_version() -> str:
    if shutil.which("Rscript"):
        command = ["Rscript", "-e", 'cat(format(packageVersion("bnlearn")))']
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if run.returncode == 0:
            return run.stdout.split()[-1]
    raise InputError(
        "cannot find Rscript on the PATH, with bnlearn. Install both with: "
        "conda install -c conda-forge r-bnlearn"
    )
