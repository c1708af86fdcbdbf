"""generate destroys no text that it did not write, or keeps a copy of it in git."""

import re
import shlex

import pytest
from support.checkout import SMALLEST, commit_all
from support.project import Project

SCANNING = "{version: 1, format: false, scan: inc, outputs: {n.hpp: {emit: to_string}}}"
FILES = {
    "other.yaml": SMALLEST,
    "inc/a.hpp": "enum class A { X };\n",
    "inc/empty.hpp": "",
    "notes.txt": "Mine.\n",
    "Makefile": "all: \\\n  /opt/a\n\techo mine\n",
    "main.d": "main.o: main.c \\\n  /usr/include/stdio.h\n",
}
MINE = b"// Mine,\r\n// and \xff not text.\n"


@pytest.mark.parametrize("option", ["--stamp", "--depfile"])
@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize("name", [*FILES, "s.yaml", "n.hpp", "out/n.hpp"])
def test_stamp_or_depfile_replaces_no_other_file(project, option, is_linked, name):
    for file, text in FILES.items():
        project.write(file, text)
    project.generate(SCANNING)
    (project.root / "link").symlink_to(name)
    before = {file: project.read(file) for file in project.files()}
    path = "link" if is_linked else name
    result = project.run("generate", "--force", "--out-dir", "out", option, path, "s.yaml")
    assert result.status == 2 and result.err.startswith(f"{path}: error:")
    assert {file: project.read(file) for file in project.files()} == before


@pytest.mark.parametrize("options", [[], ["--bare-depfile"]])
def test_stamp_and_depfile_of_an_earlier_run_are_replaced(project, options):
    project.write("my $chema #1/a.yaml", SMALLEST)
    project.write("b.yaml", SMALLEST)
    project.write("stamp", "")
    for schema in ("my $chema #1/a.yaml", "b.yaml"):
        result = project.run("generate", schema, "--stamp", "stamp", "--depfile", "d", *options)
        assert result.status == 0, result.err
    assert "b.yaml" in project.read("d")
    assert project.run("generate", "b.yaml", "--stamp", "d").status == 2


def kept_copy(project, result):
    command = shlex.split(re.search(r"run: (git .*)", result.err)[1])
    return project.git(*command[1:]).stdout


def test_prune_keeps_a_copy_of_what_head_lacks(project):
    project.generate(SMALLEST)
    commit_all(project)
    edited = project.read("color.hpp") + "// A day of work.\n"
    project.write("trial.hpp", edited)
    project.edit("s.yaml", "color.hpp", "colour.hpp")
    result = project.run("generate", "--prune", "s.yaml")
    assert project.files() == ["colour.hpp", "s.yaml"]
    assert result.err.count("git show") == 1 and kept_copy(project, result) == edited


@pytest.mark.parametrize("start", [".", "repository"])
def test_force_keeps_a_copy_with_every_byte(project, start):
    repository = Project(project.root / "repository")
    schema = repository.write("s.yaml", SMALLEST)
    commit_all(repository)
    name = repository.git("hash-object", repository.write("color.hpp", MINE)).stdout.strip()
    here = Project(project.root / start)
    result = here.run("generate", "--force", schema)
    assert "Red" in repository.read("color.hpp")
    assert name[:12] in result.err and "Mine" in kept_copy(here, result)


@pytest.mark.parametrize(("option", "name"), [("--prune", "trial.hpp"), ("--force", "color.hpp")])
def test_nothing_is_lost_if_git_cannot_keep_the_copy(project, option, name):
    project.generate(SMALLEST)
    project.write("trial.hpp", project.read("color.hpp"))
    project.write("color.hpp", "Mine." if option == "--force" else project.read("color.hpp"))
    before = project.read(name)
    project.write(".git", "gitdir: absent")
    assert project.run("generate", option, "s.yaml").status == 2
    assert project.read(name) == before
