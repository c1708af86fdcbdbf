"""Sparse checkouts, and submodules that are not as the commit has them."""

import os
import shutil

import pytest
from support.checkout import commit_all
from support.project import Project
from support.tools import need

SCHEMA = """
    version: 1
    format: false
    output_dir: ../../gen
    enums: {Tone%s: {values: [Low]}}
    outputs: {%s.hpp: {emit: enum}}
"""
SCANNING = "{version: 1, format: false, scan: ../inc, outputs: {n.hpp: {emit: to_string}}}"
COMMANDS = [("check",), ("generate", "--prune"), ("hook", "--prune"), ("hook", "--check")]


def add_schema(project, name, folder="schema/"):
    project.write(f"{folder}{name}/s.yaml", SCHEMA % (name, name))


def assert_at_rest(project, commands=COMMANDS):
    before = {name: project.read(name) for name in project.files()}
    for command in commands:
        result = project.run(*command)
        assert (result.status, result.err) == (0, ""), result
        assert {name: project.read(name) for name in project.files()} == before


@pytest.fixture
def repository(project):
    add_schema(project, "a")
    add_schema(project, "b")
    project.run("generate")
    commit_all(project)
    return project


@pytest.mark.parametrize("cone", ["schema/a gen", "schema", "gen"])
def test_sparse_checkout_is_fresh(repository, cone):
    repository.git("sparse-checkout", "set", *cone.split())
    assert_at_rest(repository)


def test_sparse_checkout_still_finds_a_real_orphan(repository):
    repository.git("sparse-checkout", "set", "schema/a", "gen")
    repository.git("rm", "schema/a/s.yaml")
    assert repository.run("generate", "--prune").out == "deleted gen/a.hpp\n"


@pytest.mark.parametrize("edit", [("Low", "High"), ("{a.hpp", "{new.hpp")])
def test_nothing_is_written_outside_the_cone(repository, edit):
    repository.git("sparse-checkout", "set", "schema")
    repository.edit("schema/a/s.yaml", *edit)
    repository.git("add", "schema")
    assert repository.run("check").status == 1
    for command in ("generate", "hook"):
        result = repository.run(command)
        assert result.status == 2 and "git sparse-checkout add gen" in result.err
    assert not (repository.root / "gen").exists()
    repository.git("sparse-checkout", "add", "gen")
    assert repository.run("generate").out.startswith("wrote gen/")


def test_hand_edit_is_left_though_its_schema_is_outside_the_cone(repository):
    repository.git("sparse-checkout", "set", "gen")
    repository.edit("gen/a.hpp", "Low", "Mine")
    assert "schema/a/s.yaml" in repository.run("hook").out
    assert "Mine" in repository.read("gen/a.hpp")


def test_generate_keeps_the_enums_of_a_header_outside_the_cone(project):
    project.write("inc/near/a.hpp", "enum class A { X };\n")
    project.write("inc/far/b.hpp", "enum class B { Y };\n")
    project.generate(SCANNING, "schema/s.yaml")
    commit_all(project)
    project.git("sparse-checkout", "set", "schema", "inc/near")
    assert_at_rest(project, [*COMMANDS, ("compat", "--since", "HEAD")])
    assert "B::Y" in project.run("dump", "schema/s.yaml").out


def test_compat_and_outputs_read_a_schema_outside_the_cone(repository):
    repository.edit("schema/b/s.yaml", "Low", "High, Low")
    commit_all(repository)
    repository.git("sparse-checkout", "set", "schema/a")
    assert repository.run("compat", "--since", "HEAD").status == 0
    result = repository.run("compat", "--since", "HEAD~")
    assert result.status == 1 and "renumbered" in result.out
    assert repository.run("outputs").out == "gen/a.hpp\ngen/b.hpp\n"


def test_git_before_2_36_gets_no_option_that_it_lacks(repository, monkeypatch, tmp_path_factory):
    real = need("git")
    script = f"""
        #!/bin/sh
        case "$*" in
          version) echo git version 2.34.1; exit;;
          *--ignore-skip-worktree-bits*) exit 129;;
          checkout-index*) "{real}" "$@" --ignore-skip-worktree-bits && exit;;
        esac
        exec "{real}" "$@"
    """
    old_git = Project(tmp_path_factory.mktemp("bin")).write("git", script)
    old_git.chmod(0o755)
    repository.git("sparse-checkout", "set", "gen")
    monkeypatch.setenv("PATH", f"{old_git.parent}{os.pathsep}{os.environ['PATH']}")
    assert_at_rest(repository)


@pytest.fixture
def versions(project):
    """The schemas are a submodule, whose second commit changes one and adds one."""
    library = Project(project.root / "schema")
    add_schema(library, "a", "")
    old = commit_all(library)
    library.edit("a/s.yaml", "Low", "Low, High")
    add_schema(library, "b", "")
    return library, {"old": old, "new": commit_all(library)}


def pin(project, library, commit):
    library.git("checkout", commit)
    project.run("generate")
    commit_all(project)


@pytest.mark.parametrize(("pinned", "checked_out"), [("new", "old"), ("old", "new")])
def test_hook_follows_the_staged_submodule(project, versions, monkeypatch, pinned, checked_out):
    library, commits = versions
    pin(project, library, commits[pinned])
    library.git("checkout", commits[checked_out])
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")  # As in a hook.
    monkeypatch.setenv("GIT_DIR", str(project.root / ".git"))
    assert_at_rest(project, COMMANDS[2:])

    assert "deleted" not in project.run("generate", "--prune").out
    project.git("add", "gen")
    result = project.run("hook")
    assert result.status == 1 and "git add gen/a.hpp schema" in result.out
    project.git("add", "schema")
    project.run("hook", "--prune")
    project.git("add", "gen")
    assert_at_rest(project)


def test_stale_output_is_rewritten_from_the_staged_submodule(project, versions):
    library, commits = versions
    pin(project, library, commits["old"])
    library.git("checkout", commits["new"])
    project.git("add", "schema")
    library.edit("a/s.yaml", "High", "Draft")
    assert project.run("hook").status == 1 and "High" in project.read("gen/a.hpp")
    project.git("add", "gen")
    assert project.run("hook").status == 0


def test_submodule_that_is_not_checked_out_has_no_orphans(project, versions):
    library, commits = versions
    add_schema(project, "c", "own/")
    project.run("generate", "own")
    pin(project, library, commits["new"])
    shutil.rmtree(library.root)
    library.root.mkdir()
    assert_at_rest(project, [(*command, "own") for command in COMMANDS])


def test_scanned_submodule_that_lags_or_is_empty_changes_no_output(project):
    project.write("inc/a.hpp", "enum class A { X };\n")
    library = Project(project.root / "inc/library")
    library.write("b.hpp", "int b();\n")
    old = commit_all(library)
    library.write("b.hpp", "enum class B { Y };\n")
    commit_all(library)
    project.generate(SCANNING, "schema/s.yaml")
    commit_all(project)
    library.git("checkout", old)
    assert_at_rest(project, COMMANDS[2:])

    shutil.rmtree(library.root)
    library.root.mkdir()
    result = project.run("hook")
    assert result.status == 2 and "git submodule update --init inc/library" in result.err
    assert "B::Y" in project.read("schema/n.hpp")
    assert "inc/library: warning" in project.run("compat", "--since", "HEAD").err
