"""After any failure, each output is wholly old or wholly new, and the next run fixes the rest."""

import errno
import os
import resource
import signal
import subprocess
import sys
from unittest import mock

import pytest
from support.checkout import SMALLEST
from support.tools import run

from enumsmith import parallel
from enumsmith.targets.c import clang_format
from enumsmith.workspace import files

ENUMSMITH = [sys.executable, "-m", "enumsmith"]
SCHEMA = """
    version: 1
    enums: {Color: {values: [Red, Green, Blue]}}
    outputs: {a.hpp: {emit: enum}, b.hpp: {emit: [to_string, from_string]}}
"""
OUTPUTS = ["schema/a.hpp", "schema/b.hpp"]


@pytest.fixture
def stale(project):
    """Both outputs are stale. Whatever the test does to a run, the next one must fix them."""
    project.generate(SCHEMA, "schema/s.yaml")
    (project.root / OUTPUTS[0]).chmod(0o640)
    project.edit("schema/s.yaml", "Blue", "Pink")
    project.old = [project.read(name) for name in OUTPUTS]
    yield project
    assert project.run("generate").status == 0 and project.run("check").status == 0
    assert project.files() == [*OUTPUTS, "schema/s.yaml"]
    assert (project.root / OUTPUTS[0]).stat().st_mode & 0o777 == 0o640


def is_old(project):
    return [project.read(name) == old for name, old in zip(OUTPUTS, project.old, strict=True)]


def test_full_disk(stale):
    def room_for_the_small_file_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = run(
        [sys.executable, "-B", "-m", "enumsmith", "generate"],  # Or Python caches half a module.
        cwd=stale.root,
        check=False,
        preexec_fn=room_for_the_small_file_only,
    )
    assert done.returncode == 2 and done.stderr.startswith("schema/b.hpp: error: cannot write")
    assert is_old(stale) == [True, True] and len(stale.files()) == 3


def test_read_only_folder(stale):
    def refuse(name, mode):  # A mode would not stop root, as whom CI may run.
        if mode == "rb":
            return open(name, mode)
        raise PermissionError(errno.EROFS, "Read-only file system")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "open", refuse, raising=False)
        result = stale.run("generate")
    assert result.status == 2 and "cannot write the file: Read-only file system" in result.err
    assert is_old(stale) == [True, True]


def test_folder_where_a_file_should_be(stale):
    blocker = stale.root / OUTPUTS[1]
    blocker.unlink()
    blocker.mkdir()
    result = stale.run("generate", "--force")
    assert result.status == 2 and "a folder stands where this file should be" in result.err
    assert stale.read(OUTPUTS[0]) == stale.old[0]
    blocker.rmdir()


@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -signal.SIGKILL), ("SIGINT", 130)])
def test_signal_between_two_writes(stale, name, status):
    program = f"""
import os, signal, sys
from enumsmith.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
replace = os.replace
def replace_and_stop(source, target):
    replace(source, target)
    if str(target).endswith(".hpp"):
        signal.raise_signal(signal.{name})
os.replace = replace_and_stop
sys.exit(main(["generate"]))
"""
    done = run([sys.executable, "-c", program], cwd=stale.root, check=False)
    assert (done.returncode, done.stderr, is_old(stale)) == (status, "", [False, True])


def test_runs_at_once(stale):
    runs = [subprocess.Popen([*ENUMSMITH, "generate"], cwd=stale.root) for _ in range(4)]
    assert [one.wait() for one in runs] == [0] * 4 and stale.run("check").status == 0


def test_closed_pipe(stale):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*ENUMSMITH, "generate"], cwd=stale.root, stdout=writer, stderr=subprocess.PIPE
    )
    assert (done.returncode, done.stderr, is_old(stale)) == (2, b"", [False, False])


def test_broken_style_file(stale):
    style = stale.write(".clang-format", "Language: Cpp\nIndentWidth: [\n")
    result = stale.run("generate")
    assert result.status == 2 and result.err.startswith(".clang-format:")
    assert is_old(stale) == [True, True]
    style.unlink()


@pytest.mark.parametrize(
    ("script", "cause"), [("echo half; kill -SEGV $$", "status -11"), ("true", "printed nothing")]
)
def test_failing_formatter(stale, tmp_path_factory, script, cause):
    broken = tmp_path_factory.mktemp("bin") / "clang-format"
    broken.write_text(f"#!/bin/sh\n{script}\n")
    broken.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clang_format, "executable", lambda: str(broken))
        result = stale.run("generate")
    assert result.status == 2 and cause in result.err and is_old(stale) == [True, True]


def test_many_schemas_where_no_process_can_start(project):
    for number in range(40):
        project.write(f"schema/{number}.yaml", SMALLEST.replace("olor", f"olor{number}"))
    assert project.run("generate").status == 0
    refusal = OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
    with (
        mock.patch("os.fork", side_effect=refusal) as call,
        mock.patch.object(parallel, "cores") as n,
    ):
        n.return_value = 2
        assert project.run("check").out == "40 outputs checked: all fresh\n"
    assert call.called
