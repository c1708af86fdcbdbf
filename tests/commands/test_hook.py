"""The hook as a plain git hook runs it, with nothing stashed."""

import pytest
from support.checkout import SMALLEST, commit_all

SCHEMA, OUTPUT = "schema/color.yaml", "schema/color.hpp"
either_mode = pytest.mark.parametrize("mode", [[], ["--check"]])


@pytest.fixture
def repository(project):
    project.generate(SMALLEST, SCHEMA)
    commit_all(project)
    return project


@either_mode
def test_output_that_is_fixed_only_on_the_disk_stops_the_commit(repository, mode):
    repository.edit(SCHEMA, "Blue", "Pink")
    repository.run("generate")
    repository.git("add", SCHEMA)
    for _ in range(2):
        result = repository.run("hook", *mode)
        assert result.status == 1 and f"git add {OUTPUT}" in result.out
    repository.git("add", OUTPUT)
    assert repository.run("hook", *mode).status == 0


@either_mode
def test_output_that_is_staged_without_its_schema_stops_the_commit(repository, mode):
    repository.edit(SCHEMA, "Blue", "Pink")
    repository.run("generate")
    repository.git("add", OUTPUT)
    result = repository.run("hook", *mode)
    assert result.status == 1 and f"git add {OUTPUT} {SCHEMA}" in result.out


@either_mode
@pytest.mark.parametrize("edit", [("Blue", "Pink"), ("values", "valeus")])
def test_work_that_is_not_staged_does_not_stop_the_commit(repository, mode, edit):
    repository.edit(SCHEMA, *edit)
    assert repository.run("hook", *mode).status == 0


@either_mode
def test_style_must_be_in_the_commit_as_it_was_used(repository, mode):
    repository.write(".clang-format", "IndentWidth: 8\n")
    repository.run("generate")
    repository.git("add", OUTPUT)
    assert "git add .clang-format" in repository.run("hook", *mode).out
    repository.git("add", ".clang-format")
    assert repository.run("hook", *mode).status == 0

    repository.write(".clang-format", "IndentWidth: 5\n")
    assert repository.run("hook", *mode).status == 0
    repository.run("generate")
    repository.git("add", OUTPUT)
    assert f"git add {OUTPUT} .clang-format" in repository.run("hook", *mode).out


@either_mode
def test_file_behind_a_linked_style_must_be_in_the_commit(repository, mode):
    repository.write("config/style", "IndentWidth: 8\n")
    (repository.root / ".clang-format").symlink_to("config/style")
    repository.run("generate")
    repository.git("add", OUTPUT, ".clang-format")
    assert "git add config/style" in repository.run("hook", *mode).out
    repository.git("add", "config")
    assert repository.run("hook", *mode).status == 0

    repository.write("config/style", "IndentWidth: 5\n")
    repository.run("generate")
    repository.git("add", OUTPUT)
    assert f"git add {OUTPUT} config/style" in repository.run("hook", *mode).out


def test_ignored_style_stops_the_commit(repository):
    repository.write(".gitignore", ".clang-format\n")
    repository.write(".clang-format", "IndentWidth: 8\n")
    repository.run("generate")
    repository.git("add", "-A")
    assert "git add --force .clang-format" in repository.run("hook").out


def test_schema_that_is_deleted_only_in_the_index_stops_the_commit(repository):
    repository.git("rm", "-q", "--cached", SCHEMA)
    assert f"git add {SCHEMA}" in repository.run("hook").out


@pytest.mark.parametrize("setting", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_orphans_are_found_under_any_glob_setting(repository, monkeypatch, setting):
    repository.generate(SMALLEST + "    output_dir: ../far/away\n", "schema/far.yaml")
    commit_all(repository)
    repository.git("rm", "-q", "schema/far.yaml")
    monkeypatch.setenv(f"GIT_{setting}_PATHSPECS", "1")
    for command in ("check", "hook"):
        assert "far/away/color.hpp: error: orphaned" in repository.run(command).out


def test_git_that_fails_is_reported(repository):
    repository.write(".git/index", "broken")
    checked, hooked = repository.run("check"), repository.run("hook")
    assert "warning" in checked.err and "'git grep' failed" in checked.err
    assert hooked.status == 2 and "'git ls-files' failed" in hooked.err


# Each input, with what is staged in it and then what is not. An output shows the texts.
PARTS = {
    "inc/a.hpp": ("High", "High, Neap", "Neap", "Neap, Spring"),
    "schema/s.yaml": ("Own", "Own, Neap", "Neap", "Neap, Spring"),
    "schema/t.j2": ("Text", "Text Neap", "Neap", "Neap Spring"),
}


@pytest.mark.parametrize("before", ["", "generate", "generate and add", "an error"])
@pytest.mark.parametrize("name", PARTS)
def test_partly_staged_input_passes_once_its_output_is_staged(project, name, before):
    project.write("inc/a.hpp", "enum class Tide { Low, High };\n")
    project.write("schema/t.j2", "Text {{ enums | map(attribute='members') | list | tojson }}")
    schema = """
        version: 1
        scan: ../inc
        output_dir: ../gen
        enums: {Mine: {values: [Own]}}
        outputs: {n.md: {template: t.j2}}
    """
    project.generate(schema, "schema/s.yaml")
    commit_all(project)
    project.edit(name, *PARTS[name][:2])
    project.git("add", name)
    project.edit(name, *PARTS[name][2:])
    if "generate" in before:
        project.run("generate")
    if "add" in before:
        project.git("add", "gen")
    if "error" in before:
        project.edit("schema/s.yaml", "values", "valeus")
    for _ in range(2):
        result = project.run("hook")
        assert result.status == 1 and "run: git add gen/n.md\n" in result.out
        assert "git show" not in result.out
    project.git("add", "gen")
    assert project.run("hook").status == 0
    staged = project.git("show", ":gen/n.md").stdout
    assert "Neap" in staged and "Spring" not in staged and "Spring" in project.read(name)


def test_output_of_an_unstaged_change_can_be_left_out(repository):
    repository.edit(SCHEMA, "Blue", "Pink")
    repository.run("generate")
    repository.git("add", OUTPUT)
    result = repository.run("hook")
    assert result.status == 1 and f"run: git restore --staged {OUTPUT}\n" in result.out
    repository.git("restore", "--staged", OUTPUT)
    assert repository.run("hook").status == 0 and "Pink" in repository.read(OUTPUT)
