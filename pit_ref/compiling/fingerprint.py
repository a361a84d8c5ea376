"""A digest of a module's source and of all the project source that it imports.

numba notices an edit only in the file of the function it cached. Keying the cache by this digest
means that editing a learner can never leave a stale sweep behind.
"""

import ast
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from pit_ref[\w.]* import (?:\((?:[^)#]|#.*)*\)|.*)", re.MULTILINE)


def fingerprint(*modules: str) -> str:
    return digest_of(map(_source, set().union(*map(dependencies, modules))))


def digest_of(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()[:16]


@cache
def dependencies(module: str) -> frozenset[str]:
    """The module and the project modules it imports at top level, directly or not."""
    found = {module}
    for statement in ast.parse("\n".join(_IMPORT.findall(_source(module)))).body:
        assert isinstance(statement, ast.ImportFrom)
        for alias in statement.names:
            submodule = f"{statement.module}.{alias.name}"
            found |= dependencies(submodule if _source(submodule) else str(statement.module))
    return frozenset(found)


@cache
def _source(module: str) -> str:
    stem = _ROOT.joinpath(*module.split("."))
    paths = filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py"))
    return "".join(path.read_text(encoding="utf-8") for path in paths)
