"""Writing a file so that an interrupt leaves the old one or the new one, never a part."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pit_ref.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which becomes the content of `path` if the block succeeds.

    Only the content changes: links, mode and owner stay. Where a renamed draft would lose one of
    them, and for pipes and devices, the finished draft is copied into `path` instead.
    """
    with _drafted(path) as (draft, target):
        yield draft
        if target:
            os.replace(draft, target)
            return
        # Opened afresh, /dev/stdout would erase the file that it is redirected to.
        with open(os.dup(1) if _is_stdout(path) else path, "wb") as out, draft.open("rb") as source:
            shutil.copyfileobj(source, out)


def require_writable(path: Path) -> None:
    """Refuse a bad path before long work, during which a kill could leave a draft behind."""
    with _drafted(path):
        pass


@contextmanager
def _drafted(path: Path) -> Iterator[tuple[Path, Path | None]]:
    """An empty draft, and the file that it may be renamed to, if any."""
    name = f".{uuid.uuid4().hex}{path.suffix}"
    try:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        target = Path(os.path.realpath(path))
        draft = target.with_name(name)
        try:
            if _made_to_stand_in(draft, path):
                yield draft, target
            else:
                with tempfile.TemporaryDirectory() as folder:
                    yield Path(folder, name), None
        finally:
            with suppress(OSError):
                draft.unlink()
    except BrokenPipeError:  # The reader has had enough, which is no fault of the path.
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def _made_to_stand_in(draft: Path, path: Path) -> bool:
    """Create the draft with the mode and owner of `path`. False if it cannot stand in for it."""
    try:
        old = path.stat()
    except FileNotFoundError:
        draft.touch()
        return True
    if not path.is_file() or old.st_nlink > 1 or _is_stdout(path):
        return False
    try:
        draft.touch(0o600)
        shutil.copystat(path, draft)  # Access lists too
    except PermissionError:  # The file may be written, but not its folder.
        return False
    new = draft.stat()
    return (new.st_uid, new.st_gid) == (old.st_uid, old.st_gid)


def _is_stdout(path: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(1))
    return False
