"""A call in a new interpreter: the only way to choose the hash seed.

Whatever it writes to stdout goes to stderr, even on import or at exit.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pit_ref.checking.processes import die_when_closed
from pit_ref.errors import InputError

T = TypeVar("T")

_PROGRAM = f"import sys; sys.path = sys.argv[2:]; from {__name__} import _serve; _serve()"


def call_with_hash_seed(hash_seed: int, function: Callable[..., T], *arguments: Any) -> T:
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "call").write_bytes(pickle.dumps((function, arguments)))
        command = [sys.executable, "-c", _PROGRAM, folder, *map(str, sys.path)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=2, env=environment) as process:
            status = process.wait()
        if not (reply := Path(folder, "reply")).exists():
            raise InputError(f"the check's process ended with status {status}")
        if isinstance(result := pickle.loads(reply.read_bytes()), InputError):
            raise result
        return result


def _serve() -> None:
    die_when_closed(0, os.getpid())
    folder = Path(sys.argv[1])
    del sys.argv[1:]
    tempfile.tempdir = str(folder)  # The caller removes it, even if this process is killed.
    try:
        function, arguments = pickle.loads((folder / "call").read_bytes())
        result = function(*arguments)
    except InputError as error:
        result = error
    except KeyboardInterrupt:  # The caller was interrupted too, and says so.
        return
    (folder / "reply").write_bytes(pickle.dumps(result))
