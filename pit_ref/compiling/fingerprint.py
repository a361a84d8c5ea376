"""A digest of a module's source and of all the project source that it imports.

numba notices an edit only in the file of the function it cached. Keying the cache by this digest
means that editing a learner can never leave a stale sweep behind.
"""

import ast
import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from pit_ref[\w.]* import (?:\([^)]*\)|.*)", re.MULTILINE)


def fingerprint(*modules: str) -> str:
    sources = sorted(_source(name) for name in set().union(*map(dependencies, modules)))
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()[:16]


@cache
def dependencies(module: str) -> frozenset[str]:
    """The module and the project modules it imports at top level, directly or not."""
    found = {module}
    for statement in ast.parse("\n".join(_IMPORT.findall(_source(module)))).body:
        assert isinstance(statement, ast.ImportFrom)
        found |= dependencies(str(statement.module))
        for alias in statement.names:
            if _source(submodule := f"{statement.module}.{alias.name}"):
                found |= dependencies(submodule)
    return frozenset(found)


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""
