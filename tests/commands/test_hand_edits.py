"""The hook never destroys what someone typed into a generated file."""

import re
import sys

import pytest
from support.checkout import commit_all
from support.tools import PATH, ROOT, need, run

SCHEMA, OUTPUT, HEADER = "schema/s.yaml", "schema/names.hpp", "inc/level.hpp"
EDIT = ('"Warn"', '"Careful"')


@pytest.fixture
def repository(project):
    project.write(HEADER, "enum class Level { Info, Warn };\n")
    project.write("inc/mood.hpp", "enum class Mood { Calm };\n")
    outputs = "outputs:\n  names.hpp: {emit: to_string}\n"
    project.generate(f"version: 1\nformat: false\nscan: ../inc\n{outputs}", SCHEMA)
    commit_all(project)
    return project


def kept_copy(project, result):
    return project.git("show", re.search(r"git show (\w+)", result.out)[1]).stdout


@pytest.mark.parametrize("mode", [[], ["--check"], ["--prune"]])
@pytest.mark.parametrize("is_staged", [False, True])
def test_edit_is_left_and_stops_the_commit_if_staged(repository, mode, is_staged):
    repository.edit(OUTPUT, *EDIT)
    if is_staged:
        repository.git("add", OUTPUT)
    result = repository.run("hook", *mode)
    assert result.status == is_staged and f"change in {SCHEMA} or {HEADER}" in result.out
    assert "Careful" in repository.read(OUTPUT)
    repository.git(*result.out.rpartition("run: git ")[2].split())
    assert repository.run("hook") == (0, "", "")


def test_edit_survives_commit_all_with_changes_that_do_not_explain_it(repository):
    hook = f'#!/bin/sh\nexec "{sys.executable}" -m enumsmith hook\n'
    repository.write(".git/hooks/pre-commit", hook).chmod(0o755)
    repository.edit(OUTPUT, *EDIT)
    repository.edit(HEADER, "enum", "int unrelated();\nenum")
    done = repository.git("commit", "-am", "Try", check=False)
    assert done.returncode and "edited by hand" in done.stderr
    assert "Careful" in repository.read(OUTPUT)


def test_documented_local_hook_keeps_an_edit_across_the_stash(repository, monkeypatch):
    page = (ROOT / "docs/staying-fresh.md").read_text(encoding="utf-8")
    config = re.search(r"repos:\n  - repo: local[^`]+", page)[0]
    repository.write(".pre-commit-config.yaml", config)
    commit_all(repository)
    monkeypatch.setenv("PATH", PATH)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repository.root / ".git/pre-commit-home"))
    run([need("pre-commit"), "install"], cwd=repository.root)
    repository.edit(OUTPUT, *EDIT)
    repository.edit(HEADER, "Info", "Debug, Info")
    for staged, said in [(HEADER, "now rewritten"), (OUTPUT, "edited by hand")]:
        repository.git("reset")
        repository.git("add", staged)
        done = repository.git("commit", "-m", "Try", check=False)
        assert done.returncode and said in done.stderr
        assert "Careful" in repository.read(OUTPUT) and "Debug" in repository.read(HEADER)


@pytest.mark.parametrize("recipe", ["pre-commit", "plain git"])
def test_documented_hook_stops_a_clean_merge_with_a_stale_result(repository, monkeypatch, recipe):
    page = (ROOT / "docs/staying-fresh.md").read_text(encoding="utf-8")
    repository.write(".pre-commit-config.yaml", re.search(r"```yaml\n([^`]+)", page)[1])
    base = commit_all(repository)
    repository.edit(HEADER, "Info", "Debug, Info")
    repository.run("generate")
    theirs = commit_all(repository)
    repository.git("reset", "--hard", base)
    repository.generate(
        repository.read(SCHEMA).replace("names.hpp: {emit: to_string", "list.hpp: {emit: values"),
        "schema/list.yaml",
    )
    commit_all(repository)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repository.root / ".git/pre-commit-home"))
    script = re.search(r"```sh\n([^`]+)", page)[1]
    need("pre-commit")
    run(
        ["sh", "-c", script if recipe == "plain git" else "pre-commit install"], cwd=repository.root
    )
    done = repository.git("merge", "--no-edit", theirs, check=False)
    assert done.returncode and "git add schema/list.hpp" in done.stderr
    repository.git("add", "schema/list.hpp")
    repository.git("commit", "--no-edit")
    assert repository.run("check").status == 0


CHANGES = {
    "schema": lambda project: project.edit(SCHEMA, "to_string", "[to_string, from_string]"),
    "header": lambda project: project.edit(HEADER, "Info", "Debug, Info"),
    "deleted header": lambda project: (project.root / "inc/mood.hpp").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_edit_beside_a_changed_input_is_replaced_and_kept(repository, change):
    repository.edit(OUTPUT, *EDIT)
    edited = repository.read(OUTPUT)
    CHANGES[change](repository)
    repository.git("add", "-A")
    result = repository.run("hook")
    assert result.status == 1 and kept_copy(repository, result) == edited
    assert repository.run("check").status == 0


def test_new_style_explains_a_change(repository):
    repository.edit(SCHEMA, "format: false\n", "")
    repository.run("generate")
    commit_all(repository)
    repository.write(".clang-format", "IndentWidth: 8\n")
    repository.run("generate")
    repository.write(".clang-format", "IndentWidth: 5\n")
    repository.git("add", "-A")
    assert "now rewritten" in repository.run("hook").out


def test_output_of_an_input_that_was_changed_back_is_not_committed(repository):
    CHANGES["header"](repository)
    repository.run("generate")
    repository.git("checkout", HEADER)
    repository.git("add", "-A")
    result = repository.run("hook")
    assert result.status == 1 and f"git checkout HEAD -- {OUTPUT}" in result.out


@pytest.mark.parametrize("cause", ["stale in HEAD", "deleted", "merged", "changed input"])
def test_output_that_nobody_edited_here_is_rewritten_without_a_copy(repository, cause):
    if cause == "deleted":
        (repository.root / OUTPUT).unlink()
    elif cause == "changed input":
        CHANGES["header"](repository)
    else:  # As another version of enumsmith would have written it.
        repository.edit(OUTPUT, *EDIT)
        commit = commit_all(repository)
        if cause == "merged":
            repository.git("reset", "--hard", "HEAD~")
            repository.git("merge", "--no-ff", "--no-commit", commit)
    assert "git show" not in repository.run("hook").out
    assert repository.run("check").status == 0


def test_conflict_markers_are_no_hand_edit(repository):
    repository.edit(OUTPUT, *EDIT)
    theirs = commit_all(repository)
    repository.git("reset", "--hard", "HEAD~")
    repository.edit(OUTPUT, '"Warn"', '"Beware"')
    commit_all(repository)
    assert repository.git("merge", theirs, check=False).returncode
    repository.git("add", OUTPUT)
    assert "now rewritten" in repository.run("hook").out
    assert repository.run("check").status == 0


@pytest.mark.parametrize("cause", ["first commit", "ignored", "pruned"])
def test_copy_is_kept_where_head_cannot_tell(repository, cause):
    if cause == "first commit":
        repository.git("checkout", "--orphan", "new")
    elif cause == "ignored":
        repository.write(".gitignore", "names.hpp\n")
        repository.git("rm", "--cached", OUTPUT)
        commit_all(repository)
    else:
        repository.edit(SCHEMA, "names.hpp", "other.hpp")
        repository.git("add", SCHEMA)
    repository.edit(OUTPUT, *EDIT)
    assert "Careful" in kept_copy(repository, repository.run("hook", "--prune"))
    assert repository.run("check").status == 0
