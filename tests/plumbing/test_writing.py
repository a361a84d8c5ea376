"""Output goes where the user points it, and changes nothing but the content."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pit_ref import InputError
from pit_ref.cli.main import main
from pit_ref.files import replacing, require_writable

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's special files")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.svg").write_text("old")
    return path


def write(path, text="new"):
    require_writable(path)
    with replacing(path) as draft:
        draft.write_text(text)


def test_a_symlink_and_a_private_mode_are_kept(old):
    old.chmod(0o600)
    (link := old.with_name("link.svg")).symlink_to(old.name)
    assert main(["explain", "A>B", "-o", str(link)]) == 0
    assert link.is_symlink()
    assert old.read_text(encoding="utf-8").startswith("<svg")
    assert stat.S_IMODE(old.stat().st_mode) == 0o600
    assert len(list(old.parent.iterdir())) == 2


def test_a_dangling_link_gets_its_target_and_a_circle_is_refused(tmp_path):
    (link := tmp_path / "link").symlink_to("target")
    write(link)
    assert (tmp_path / "target").read_text() == "new"
    (circle := tmp_path / "circle").symlink_to("circle")
    with pytest.raises(InputError, match="cannot write"):
        write(circle)


def test_a_hard_link_is_kept(old):
    (twin := old.with_name("twin")).hardlink_to(old)
    write(old)
    assert twin.read_text() == "new"


@pytest.mark.parametrize("linked", [False, True])
def test_a_failure_leaves_the_old_content_and_no_draft(old, linked):
    def fail_midway():
        with replacing(old) as draft:
            draft.write_text("part")
            raise OSError(28, "No space left on device")

    if linked:
        old.with_name("twin").hardlink_to(old)
    with pytest.raises(InputError, match="No space left"):
        fail_midway()
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"] * (1 + linked)


def test_the_owner_is_kept_or_a_read_only_file_refused(old):
    if os.geteuid() == 0:
        os.chown(old, 1234, 1234)
        write(old)
        assert (old.stat().st_uid, old.read_text()) == (1234, "new")
    else:
        old.chmod(0o444)
        with pytest.raises(InputError, match="read-only"):
            write(old)


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_text)
        write(pipe)
    assert read.result() == "new"
    assert pipe.is_fifo()


def test_a_link_to_standard_output_adds_to_it(tmp_path, capfd):
    (link := tmp_path / "link").symlink_to("/proc/self/fd/1")
    os.write(1, b"before ")
    write(link)
    assert capfd.readouterr().out == "before new"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--help >/dev/full", "No space left on device"),
        ("explain 'A>B' >/dev/full", "No space left on device"),
        ("explain 'A>B' >&-", "standard output is closed"),
    ],
)
def test_a_full_or_closed_standard_output_gets_one_line(words, cause):
    command = ["sh", "-c", f'"$0" -m pit_ref {words}', sys.executable]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    run = subprocess.run(command, stderr=subprocess.PIPE, text=True, env=buffered, check=False)
    assert (run.returncode, run.stderr) == (2, f"pit: cannot write the output: {cause}\n")
