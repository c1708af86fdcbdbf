"""`audit --since` on places of each form, and on branches, renames and submodules."""

import pickle
import re
import shlex

import pytest
import yaml
from support.checkout import commit_all
from support.project import Project
from support.tools import ROOT

from enumsmith.audit import tree
from enumsmith.csource.input_files import SUFFIXES

WORDS = ["OAK", "ELM", "YEW", "FIR", "ASH", "BAY", "BOX", "SILVER_BIRCH"]
NAMES = [f"TREE_{word}" for word in WORDS]
HEADER = f"enum tree {{ {', '.join(NAMES)}, TREE_COUNT }};\n"


def each(pattern, names=NAMES):
    return "".join(pattern.replace("@", name) for name in names)


SWITCH = "void grow(enum tree t) {\n  water();\n  switch (t) {\n%s  }\n}\n"
CASES = SWITCH % each("  case @: feed(1); rest(); break;\n")
PASCAL = [word.title().replace("_", "") for word in WORDS]


def grow(project, added="TREE_LIME"):
    project.edit("tree.h", "TREE_COUNT", f"{added}, TREE_COUNT")


def since(project, *arguments, revision="HEAD"):
    """The places of the findings."""
    result = project.run("audit", "--since", revision, *arguments)
    found = re.findall(r"(?m)^(\S+):\d+: warning: .*", result.out)
    assert result.status == bool(found), result
    return found


@pytest.fixture
def forest(project):
    project.write("tree.h", HEADER)
    return project


PLACES = {
    "switch.c": CASES,
    "list.c": f"static const int all[] = {{{each('@, ')}}};",
    "macro.h": f"#define EACH(X) {each('X(@) ')}",
    "method.cpp": "namespace a { struct B { bool f(int t) { return "
    + each("t == @ || ")
    + "0; } }; }",
    "bind.cpp": f"PYBIND11_MODULE(m, m) {{ enum_<tree>(m){each('.value(@)')}; }}",
    "Makefile.inc": each("  @.3 \\\n"),
    "manual.3": each(".IP @\n" + "Some text.\n" * 20),
    "bold.3": each(".TP\n\\fB@\\fP\nText.\n"),
    "escaped.md": each("- @\n").replace("_", "\\_"),
    "Fields.java": f"enum Tree {{ {each('@, ', WORDS)};\n  private final int lime;\n}}",
    "copy.py": "class Kind(Enum):\n" + each("    @ = auto()\n", WORDS),
    "Tree.java": "enum Tree {\n" + each("  /** It is tall and green. */\n  @,\n", WORDS) + "}",
    "lib.rs": f"pub enum Plant {{ {each('@, ', PASCAL)}}}",
    "types.ts": "type Kind = " + each("| '@' ", [w.lower().replace("_", "-") for w in WORDS]),
    "crlf.md": each("- `@`\r\n"),
}


@pytest.mark.parametrize("name", PLACES)
def test_a_place_of_any_form_is_found_and_settled(forest, name):
    forest.write(name, PLACES[name].encode())
    commit_all(forest)
    assert since(forest) == []
    grow(forest)
    assert [place.split(":")[0] for place in since(forest)] == [name]
    assert "TREE_LIME" in forest.run("audit", "--since", "HEAD").out
    for remark in ("TREE_LIME", "enumsmith: ignore"):
        forest.write(name, re.sub(r"(?i)(oak.?)", rf"\1 /* {remark} */", PLACES[name]).encode())
        assert since(forest) == []


def test_a_macro_and_the_function_below_it_are_two_places(forest):
    forest.write("t.c", f"{PLACES['macro.h']}\n{CASES}")
    forest.write("u.c", f"{PLACES['macro.h']}\nint other[] = {{1}};")
    commit_all(forest)
    grow(forest)
    forest.edit("t.c", "X(TREE_OAK)", "X(TREE_OAK) X(TREE_LIME)")
    assert since(forest) == ["t.c:5", "u.c:1"]


def test_numbers_and_a_style_sheet_are_no_lists(project):
    enums = "enum fmt { F_8, F_16, F_24, F_32, F_64 };\nenum Side { Top, Low, Left, Right, Mid };"
    project.write("e.h", enums)
    project.write("icons.py", "sizes = [8, 16, 24, 32, 64]")
    project.write("s.css", ".a { top: 0; low: 0; left: 0; right: 0; align: mid; b: c; d: 0 }")
    commit_all(project)
    project.write("e.h", enums.replace("F_64", "F_64, F_96").replace("Mid", "Mid, Front"))
    assert since(project) == []


def test_members_from_a_macro_of_the_same_file(project):
    enum = "#define ROW(n) n,\nenum tree { EACH(ROW) };"
    project.write("e.c", f"{PLACES['macro.h']}\n{enum}\n{CASES}")
    commit_all(project)
    project.edit("e.c", "X(TREE_OAK)", "X(TREE_OAK) X(TREE_LIME)")
    assert since(project) == ["e.c:7"]


def test_each_list_of_a_file_counts_by_itself(forest):
    lists = (
        "class Tree:\n" + each("    @ = 1\n", WORDS) + "SIZE = {\n" + each(" Tree.@: 1,\n", WORDS)
    )
    forest.write("tree.py", lists)
    commit_all(forest)
    grow(forest)
    forest.edit("tree.py", "SIZE", "    LIME = 1\nSIZE")
    assert since(forest) == ["tree.py:12"]


def test_two_enums_with_the_same_words_are_told_apart(project):
    members = each("@, ", PASCAL)
    for name in ("Tree", "Wood"):
        project.write(f"{name}.hpp", f"enum class {name} {{ {members} }};")
        project.write(f"{name}.cpp", SWITCH % each(f"  case {name}::@: feed(); break;\n", PASCAL))
        project.write(f"{name}.rs", f"enum {name} {{ {members} }}")
    commit_all(project)
    project.edit("Tree.hpp", "Tree { ", "Tree { Lime, ")
    assert since(project) == ["Tree.cpp:4", "Tree.rs:1"]


def test_renamed_files_a_branch_and_paths(forest):
    forest.write("a/t.c", CASES)
    forest.write("b/t.c", CASES)
    forest.write("data.bin", each("@\0").encode())
    forest.write("huge.txt", each("@ ") + "x" * 2**24)
    base = commit_all(forest)
    forest.git("checkout", "-qb", "other")
    grow(forest, "TREE_PALM")
    commit_all(forest)
    forest.git("checkout", "-qb", "work", base)
    grow(forest)
    forest.git("mv", "a/t.c", "a/u.c")
    forest.git("mv", "tree.h", "b/trees.h")
    commit_all(forest)
    assert since(forest, revision="other") == ["a/u.c:4", "b/t.c:4"]
    assert since(forest, "b", revision="other") == ["b/t.c:4"]
    assert since(forest, "--exclude", "b/*", revision="other") == ["a/u.c:4"]


def test_an_enum_in_a_submodule(project):
    inner = Project(project.root / "lib")
    inner.write("tree.h", HEADER)
    commit_all(inner)
    project.write("t.c", CASES)
    commit_all(project)
    grow(inner)
    commit_all(inner)
    assert since(project) == ["t.c:4"]


def test_from_outside_the_repository(project):
    inner = Project(project.root / "lib")
    inner.write("tree.h", HEADER)
    inner.write("t.c", CASES)
    commit_all(inner)
    grow(inner)
    assert [place.rpartition("/")[2] for place in since(project, "lib")] == ["t.c:4"]


@pytest.mark.parametrize("row", ["  case @: feed(1); break;\n", '  case @: return "@";\n'])
def test_the_hint_has_a_command_that_marks_the_place(forest, row):
    rows = each(row) + '  default: return "?";\n'
    forest.write("a b.c", f"const char* f(enum tree t) {{\n  switch (t) {{\n{rows}  }}\n}}\n")
    commit_all(forest)
    grow(forest)
    [command] = re.findall("run: enumsmith (.*)", forest.run("audit", "--since", "HEAD").out)
    assert forest.run(*shlex.split(command)).status == 0
    assert "enumsmith: check tree {except: [TREE_LIME" in forest.read("a b.c")
    assert since(forest) == []


@pytest.mark.parametrize("attributes", ["", "*.py -diff", "*.py binary"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_copy_is_found_however_it_is_stored(forest, attributes, encoding):
    forest.write("copy.py", PLACES["copy.py"].encode(encoding))
    forest.write(".gitattributes", attributes)
    commit_all(forest)
    grow(forest)
    assert since(forest) == ["copy.py:2"]


def test_a_sparse_checkout_and_a_partial_clone(project):
    project.write("src/tree.h", HEADER)
    project.write("py/copy.py", PLACES["copy.py"])
    project.write("c/t.c", CASES)
    commit_all(project)
    project.git("sparse-checkout", "set", "src")
    project.edit("src/tree.h", "TREE_COUNT", "TREE_LIME, TREE_COUNT")
    assert since(project) == ["c/t.c:4", "py/copy.py:2"]
    project.git("config", "remote.origin.promisor", "true")
    assert "did not search 2 files" in project.run("audit", "--since", "HEAD").err


@pytest.mark.parametrize("is_in_hook", [False, True])
def test_a_merge_reports_only_what_the_two_branches_do_together(forest, monkeypatch, is_in_hook):
    rows = each('case @: return "@";\n')
    table = f"const char* name(enum tree t) {{ switch (t) {{\n{rows}}} }}"
    forest.write("old.c", CASES + table)
    base = commit_all(forest)
    grow(forest)
    theirs = commit_all(forest)
    forest.git("checkout", "-qb", "work", base)
    forest.write("new.c", CASES + table)
    commit_all(forest)
    forest.git("merge", "--no-commit", theirs)
    if is_in_hook:
        (forest.root / ".git/MERGE_HEAD").unlink()
        monkeypatch.setenv(f"GITHEAD_{theirs}", "theirs")
    assert since(forest) == ["new.c:4", "new.c:14"]


def test_a_merge_does_not_report_what_the_branch_removed(forest):
    forest.write("copy.py", PLACES["copy.py"])
    base = commit_all(forest)
    forest.write("tree.h", HEADER.replace("TREE_FIR,", "/* No TREE_FIR. */"))
    assert since(forest) == ["copy.py:5"]
    theirs = commit_all(forest)
    forest.git("checkout", "-qb", "work", base)
    forest.git("merge", "--no-commit", "--no-ff", theirs)
    assert since(forest) == []


def test_files_that_the_change_cannot_break_are_not_read(forest, monkeypatch):
    other = 'enum e { A, B };\nconst char* f(enum e v) { switch (v) { case A: return "a";\n'
    forest.write("other.c", other + 'case B: return "b"; } }')
    forest.write("t.c", other.replace("A", "TREE_OAK") + each('case @: return "@";\n') + "} }")
    commit_all(forest)
    grow(forest)
    read, find_tables = set(), tree.find_tables
    monkeypatch.setattr(
        tree,
        "find_tables",
        lambda t, one, **rest: read.add(one.name) or find_tables(t, one, **rest),
    )
    forest.run("audit", "--since", "HEAD")
    assert read == {"t.c"}


def test_what_git_cannot_answer(forest):
    assert forest.run("audit", "--since", "HEAD").status == 2
    forest.git("init", "-q")
    assert since(forest) == []
    commit_all(forest)
    result = forest.run("audit", "--since", "origin/absent")
    assert result.status == 2 and "origin/absent" in result.err
    assert forest.run("audit", "--since", "HEAD", "absent").status == 2


def test_the_audit_hook_runs_for_every_suffix():
    hooks = {
        one["id"]: one for one in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    }
    assert all(re.search(hooks["enumsmith-audit"]["files"], f"a{s}") for s in SUFFIXES)


def test_a_moved_table_is_known_whichever_process_read_it(forest, monkeypatch):
    def from_another_process(function, inputs, *_):
        return pickle.loads(pickle.dumps([*map(function, inputs)]))

    monkeypatch.setattr("enumsmith.parallel.in_order", from_another_process)
    rows = each('case @: return "@";\n').partition("\n")[2]
    table = f'#include "tree.h"\nconst char* f(enum tree v) {{ switch (v) {{\n{rows}}} }}\n'
    forest.write("old.c", table)
    commit_all(forest)
    forest.write("old.c", "int moved;\n")
    forest.write("new.c", table)
    forest.git("add", ".")
    assert since(forest) == []
