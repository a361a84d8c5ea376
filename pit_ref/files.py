"""Writing a file so that an interrupt leaves the old one or the new one, never a part."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pit_ref.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` if the block succeeds.

    The draft is created on entry, so a path that cannot be written is refused before the work.
    """
    draft = _new_draft(path)
    try:
        yield draft
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """For long work, during which a draft could be left behind by a kill."""
    _new_draft(path).unlink()


def _new_draft(path: Path) -> Path:
    try:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
        draft.touch()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return draft
