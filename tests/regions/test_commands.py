"""Regions with the hook, a build, git's merges and interruptions."""

import runpy
import shutil
import signal
import sys

import pytest
from support.checkout import commit_all
from support.project import Project
from support.tools import ROOT, run

from enumsmith.cli import generate

MARKER = """generate tone {row: '"{{ word | lower }}",'}"""


@pytest.fixture
def committed(marked):
    marked.enum("enum tone {\n  LOW,\n};")
    marked.region("py/t.py", MARKER, '"low",')
    marked.region("py/u.py", "check tone {except: 'L*'}", "HIGH")
    commit_all(marked)
    marked.unchanged(0, "hook")
    return marked


def stage_member(project, name="HIGH"):
    project.edit("inc/e.h", "LOW,", f"LOW,\n  {name},")
    project.git("add", "inc")


def test_the_hook_adds_rows_and_asks_for_them(committed):
    stage_member(committed)
    assert "lacks the row of 'HIGH'" in committed.unchanged(1, "hook", "--check")
    result = committed.run("hook", "s.yaml")
    assert result.status == 1 and "git add py/t.py" in result.out
    assert committed.body("py/t.py") == '"low",\n"high",\n'
    for options in ([], ["--check"]):
        assert "run: git add py/t.py" in committed.unchanged(1, "hook", *options)
    committed.git("add", "py")
    committed.unchanged(0, "hook")


def test_the_hook_keeps_work_that_is_not_staged(committed):
    stage_member(committed)
    committed.write("py/t.py", committed.read("py/t.py") + "# Unstaged.\n")
    assert committed.run("hook", "s.yaml").status == 1
    assert committed.read("py/t.py").endswith('"high",\n# enumsmith: end\n# Unstaged.\n')


def test_the_hook_adds_no_row_for_a_member_that_is_not_staged(committed):
    stage_member(committed)
    committed.edit("inc/e.h", "HIGH,", "HIGH, LATER,")
    committed.edit("py/t.py", '"low",', '"low",  # Unstaged.')
    assert "run: enumsmith generate" in committed.unchanged(1, "hook")


def test_the_hook_judges_what_is_staged(committed):
    committed.edit("inc/e.h", "LOW,", "LOW, MID,")
    committed.region("draft.py", "check nothing", "")
    committed.unchanged(0, "hook")
    committed.edit("py/t.py", '"low",', '"low", "mid",')
    committed.git("add", "py")
    (committed.root / "draft.py").unlink()
    assert "run: git add inc/e.h" in committed.unchanged(1, "hook")
    committed.git("add", "inc")
    committed.edit("py/u.py", "HIGH", "MID")
    assert "py/u.py:1:3: error: this list lacks 'MID'" in committed.unchanged(1, "hook")


@pytest.mark.parametrize("body", ['"loud",', '"low", "old",', '"low", extra()'])
@pytest.mark.parametrize("in_git", [True, False])
def test_the_hook_changes_and_removes_nothing(committed, body, in_git):
    committed.region("py/t.py", MARKER, body)
    committed.unchanged(0, "hook")
    stage_member(committed)
    committed.git("add", "py")
    if not in_git:
        shutil.rmtree(committed.root / ".git")
    assert "run: enumsmith generate" in committed.unchanged(1, "hook")


def test_a_build_neither_reads_nor_writes_regions(committed):
    stage_member(committed)
    committed.region("bad.py", "chek tone", "")
    committed.unchanged(0, "generate", "--out-dir", "out")
    committed.unchanged(0, "check", "--out-dir", "out")
    assert committed.unchanged(0, "outputs") == ""


def test_prune_deletes_the_last_output_and_no_marked_file(committed):
    schema = committed.read("s.yaml")
    committed.generate(schema + "outputs: {n.hpp: {emit: to_string}}")
    commit_all(committed)
    committed.write("s.yaml", schema)
    assert committed.run("generate", "--prune", "s.yaml").out == "deleted n.hpp\n"
    assert committed.files() == ["inc/e.h", "py/t.py", "py/u.py", "s.yaml"]


def test_two_branches_append(committed):
    committed.git("rm", "py/u.py")
    base = commit_all(committed)
    for name in ("MID", "HIGH"):
        committed.git("checkout", "-qb", name, base)
        stage_member(committed, name)
        committed.update()
        commit_all(committed)
    assert committed.git("merge", "MID", check=False).returncode == 1
    committed.enum("enum tone { LOW, MID, HIGH };")
    committed.update()
    assert committed.body("py/t.py") == '"low",\n"mid",\n"high",\n'


def test_a_sparse_checkout_is_judged_whole_and_not_written_outside(committed):
    committed.git("sparse-checkout", "set", "inc")
    assert committed.unchanged(0, "check") == "2 regions checked: all fresh\n"
    stage_member(committed)
    for command in ("check", "hook"):
        assert "py/t.py:1" in committed.unchanged(1, command)
    assert "git sparse-checkout add py" in committed.unchanged(2, "generate")


def test_a_file_that_is_saved_meanwhile_loses_nothing(committed, monkeypatch):
    stage_member(committed)
    rewrite = generate.rewrite

    def save_first(*arguments):
        monkeypatch.setattr(generate, "rewrite", rewrite)
        committed.write("py/t.py", committed.read("py/t.py") + "# Saved.\n")
        return rewrite(*arguments)

    monkeypatch.setattr(generate, "rewrite", save_first)
    committed.update()
    assert committed.read("py/t.py").endswith('"high",\n# enumsmith: end\n# Saved.\n')


@pytest.mark.parametrize("renames", [0, 1])
def test_a_kill_leaves_each_file_old_or_new(committed, renames):
    stage_member(committed)
    committed.region("py/v.py", MARKER, '"low",')
    names = committed.files()
    code = f"""if True:
        import os, enumsmith.cli
        steps = [os.rename] * {renames} + [lambda *_: os.kill(os.getpid(), 9)]
        os.replace = lambda a, b: (steps.pop(0) if str(b).endswith(".py") else os.rename)(a, b)
        enumsmith.cli.main(["generate", "s.yaml"])
    """
    done = run([sys.executable, "-c", code], cwd=committed.root, check=False)
    assert done.returncode == -signal.SIGKILL
    old, new = '"low",\n', '"low",\n"high",\n'
    assert [committed.body("py/t.py"), committed.body("py/v.py")] == [[old, new][renames], old]
    committed.update()
    assert committed.files() == names


def test_the_example(tmp_path):
    example = Project(shutil.copytree(ROOT / "examples/regions", tmp_path / "example"))
    assert example.run("check") == (0, "6 regions checked: all fresh\n", "")
    example.edit("include/codec.hpp", "  Zstd,", "  Lz4,\n  Zstd,")
    result = example.run("generate")
    assert result.status == 1 and result.out.count("lacks 'Lz4'") == 3
    assert runpy.run_path(example.root / "tools/codec.py")["Codec"].ZSTD == 3
    assert "| `lz4` | 2 |\n| `zstd`    |    3 |" in example.read("docs/codecs.md")
    example.compile("src/main.cpp", "-o", "program")
    assert run([example.root / "program", "lz4"]).stdout == "2 0\n"


def test_a_stamp_does_not_vouch_for_a_list_that_lacks_a_member(committed):
    stage_member(committed, "MID")
    assert committed.run("generate", "s.yaml", "--stamp", "stamp", "--depfile", "d").status == 1
    assert (committed.root / "stamp").stat().st_mtime == 0 and "u.py" in committed.read("d")
