"""Imports run one way."""

import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "pit_ref"

# A part may import itself and the parts of earlier layers.
LAYERS = [
    {"errors", "wording", "memory"},
    {"files", "decoding", "cluster", "compiling", "loading", "markdown"},
    {"sets"},
    {"graphs", "tables"},
    {"algorithms", "independence", "pictures", "strategies"},
    {"learning"},
    {"harness", "experiments"},
    {"checking"},
    {"comparing"},
    {"reports"},
    {"cli", "plugin"},
    {"__init__", "__main__"},
]
LAYER_OF = {part: i for i, parts in enumerate(LAYERS) for part in parts}


def imported_parts(node):
    modules = []
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        modules = [f"{node.module}.{alias.name}" for alias in node.names]
    for module in modules:
        if module.split(".")[0] == "pit_ref":
            part = f"{module}.".split(".")[1]
            yield part if part in LAYER_OF else "__init__"
    for child in ast.iter_child_nodes(node):
        yield from imported_parts(child)


@pytest.mark.parametrize(
    "part", sorted({p.stem for p in PACKAGE.iterdir()} - {"__pycache__", "py"})
)
def test_a_part_imports_only_earlier_layers(part):
    for path in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]:
        for other in imported_parts(ast.parse(path.read_bytes())):
            assert other == part or LAYER_OF[other] < LAYER_OF[part], (path, other)


@pytest.mark.parametrize("command", ["", "verify", "explain", "compare", "check", "learn", "bench"])
def test_help_loads_no_heavy_library(command):
    line = [sys.executable, "-X", "importtime", "-m", "pit_ref", *command.split(), "--help"]
    run = subprocess.run(line, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "usage: pit" in run.stdout
    assert not loaded & {"numpy", "numba", "pandas", "networkx", "hypothesis"}


def modules():
    return [path for path in PACKAGE.rglob("*.py") if path.stem != "__init__"]


def repeated(names):
    return sorted(name for name, count in Counter(names).items() if count > 1)


def test_a_name_means_one_thing():
    """Each subcommand's module is named after it, as is the function behind it."""
    assert repeated(path.stem for path in modules() if path.parent.name != "cli") == []
    statements = (node for path in modules() for node in ast.parse(path.read_bytes()).body)
    classes = (node.name for node in statements if isinstance(node, ast.ClassDef))
    assert repeated(name for name in classes if not name.startswith("_")) == []


def test_one_module_lists_what_is_private_to_numba():
    private = re.compile(r"^\s*(from|import) numba\.(?!extending\b)", re.MULTILINE)
    users = [path.name for path in modules() if private.search(path.read_text(encoding="utf-8"))]
    assert users == ["internals.py"]
