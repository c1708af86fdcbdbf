"""The hooks, installed by the real pre-commit and run by `git commit`."""

import pytest
from support.checkout import SMALLEST, commit_all, copy_sources
from support.tools import need, run

pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module")
def hooks(tmp_path_factory):
    repository = copy_sources(tmp_path_factory.mktemp("hooks"))
    return repository.root, commit_all(repository), tmp_path_factory.mktemp("pre-commit")


def install(project, hooks, monkeypatch, hook):
    repository, revision, home = hooks
    monkeypatch.setenv("PRE_COMMIT_HOME", str(home))
    config = f"repos: [{{repo: {repository}, rev: {revision}, hooks: [{{id: {hook}}}]}}]"
    project.write(".pre-commit-config.yaml", config)
    project.generate(SMALLEST, "schema/color.yaml")
    commit_all(project)
    run([need("pre-commit"), "install"], cwd=project.root)

    def commit(*names):
        """What the hook said if it stopped the commit, else None."""
        project.git("add", *names)
        done = project.git("commit", "-m", "Try", check=False)
        return done.stdout + done.stderr if done.returncode else None

    return commit


def test_hook_stops_each_commit_that_would_lack_a_fresh_output(project, hooks, monkeypatch):
    commit = install(project, hooks, monkeypatch, "enumsmith")

    project.edit("schema/color.yaml", "Blue", "Blue, Pink")
    assert "now rewritten" in commit("schema/color.yaml")
    assert "Pink" in project.read("schema/color.hpp")
    assert commit("schema/color.yaml"), "the rewritten output is still not staged"
    assert commit("schema/color.hpp") is None

    project.edit("schema/color.hpp", '"Pink"', '"Punk"')
    assert "edited by hand" in commit("schema/color.hpp")
    project.git("checkout", "HEAD", "--", "schema/color.hpp")

    size = """
        version: 1
        output_dir: ../gen
        enums: {Size: {values: Big}}
        outputs: {size.hpp: {emit: enum}}
    """
    project.write("schema/size.yaml", size)
    assert "git add gen/size.hpp" in commit("schema")
    assert "git add gen/size.hpp" in commit("schema"), "it is still untracked"
    assert commit("gen") is None

    (project.root / "schema/size.yaml").unlink()
    assert "gen/size.hpp: error: orphaned" in commit("schema")
    project.git("rm", "-q", "gen/size.hpp")
    assert commit("schema") is None

    project.write(".gitignore", "gen/\n")
    project.write("schema/size.yaml", size)
    assert commit("schema", ".gitignore") is None
    assert "Big" in project.read("gen/size.hpp")


def test_check_hook_fails_and_writes_nothing(project, hooks, monkeypatch):
    commit = install(project, hooks, monkeypatch, "enumsmith-check")

    project.edit("schema/color.yaml", "Blue", "Blue, Pink")
    assert "+  Pink," in commit("schema/color.yaml")
    assert "Pink" not in project.read("schema/color.hpp")

    project.edit("schema/color.yaml", "outputs:", "outputs:\n  list.hpp: {emit: values}")
    project.run("generate")
    assert "git add schema/list.hpp" in commit("schema/color.yaml", "schema/color.hpp")
    assert commit("schema") is None


def test_audit_hook_stops_a_member_that_a_table_in_another_file_lacks(project, hooks, monkeypatch):
    project.write("fruit.h", "enum fruit { APPLE, PEAR, PLUM };\n")
    table = """
        #include "fruit.h"
        const char* name(enum fruit f) {
          switch (f) {
          case APPLE: return "APPLE";
          case PEAR: return "PEAR";
          case PLUM: return "PLUM";
          }
          return "?";
        }
    """
    project.write("fruit.c", table)
    commit = install(project, hooks, monkeypatch, "enumsmith-audit")

    project.edit("fruit.h", "PLUM", "PLUM, FIG")
    assert "FIG" in commit("fruit.h")
    project.edit("fruit.c", "  }", '  case FIG: return "FIG";\n  }')
    assert commit("fruit.c") is None


def test_audit_changes_hook_stops_a_member_that_a_page_lacks(project, hooks, monkeypatch):
    project.write("tone.h", "enum tone { T_DO, T_RE, T_MI, T_FA, T_SO };\n")
    project.write("tones.md", "T_DO T_RE T_MI T_FA T_SO\n")
    commit = install(project, hooks, monkeypatch, "enumsmith-audit-changes")
    project.edit("tone.h", "T_SO", "T_SO, T_LA")
    project.edit("tones.md", "T_SO", "T_SO T_LA")
    assert "T_LA" in commit("tone.h")
    assert commit("tone.h", "tones.md") is None


def test_hook_runs_when_only_a_scanned_file_changes(project, hooks, monkeypatch):
    project.write("inc/tone.def", "LOW,\n")
    project.write("inc/tone.h", 'enum tone {\n#include "tone.def"\n};\n')
    scanning = "version: 1\nscan: ../inc\noutputs: {tone.hpp: {emit: to_string}}\n"
    project.generate(scanning, "schema/tone.yaml")
    commit = install(project, hooks, monkeypatch, "enumsmith")

    project.write("inc/draft.h", "enum draft { ROUGH };\n")
    project.write("inc/tone.def", "LOW, HIGH,\n")
    assert "now rewritten" in commit("inc/tone.def")
    assert commit("schema/tone.hpp") is None
