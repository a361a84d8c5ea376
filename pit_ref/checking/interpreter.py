"""A call in a new interpreter: the only way to choose the hash seed.

Whatever it writes to stdout goes to stderr, even on import or at exit.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import IO, Any, TypeVar

from pit_ref.errors import InputError

T = TypeVar("T")

_PROGRAM = f"import sys; sys.path = sys.argv[2:]; from {__name__} import _serve; _serve()"


def call_with_hash_seed(hash_seed: int, function: Callable[..., T], *arguments: Any) -> T:
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    with tempfile.TemporaryFile(buffering=0) as mailbox:
        _write(mailbox, (function, arguments))
        status = subprocess.run(
            [sys.executable, "-c", _PROGRAM, str(mailbox.fileno()), *map(str, sys.path)],
            stdin=subprocess.DEVNULL,
            stdout=2,
            env=environment,
            pass_fds=[mailbox.fileno()],
        ).returncode
        match pickle.load(mailbox):
            case InputError() as error:
                raise error
            case [result]:
                return result
    raise InputError(f"the learner did not load: its process ended with status {status}")


def _serve() -> None:
    with open(int(sys.argv[1]), "r+b", buffering=0) as mailbox:
        del sys.argv[1:]
        function, arguments = pickle.load(mailbox)
        _write(mailbox, None)
        try:
            _write(mailbox, [function(*arguments)])
        except InputError as error:
            _write(mailbox, error)
        except KeyboardInterrupt:
            pass  # The caller has had it too.
    sys.stdout.flush()
    os._exit(0)  # Without waiting for any thread that the learner's module started


def _write(mailbox: IO[bytes], message: object) -> None:
    os.pwrite(mailbox.fileno(), pickle.dumps(message), 0)
    mailbox.seek(0)
