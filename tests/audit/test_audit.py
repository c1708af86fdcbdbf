"""The command: which files it reads, what it counts, and what it is told to pass over."""

import os
import pty
import sys

import pytest
from support.auditing import (
    COLOR,
    array,
    assert_reports,
    cases,
    check,
    count,
    function,
    indexed,
    note,
    parser,
    switch,
    warning,
    write,
)
from support.tools import run

GAP = switch("RED GREEN")
IGNORE = "// enumsmith: ignore\n"


def test_counts_its_tables_and_files_and_changes_none(project):
    files = {"color.h": COLOR, "t.c": GAP + indexed("r g b"), "u.c": switch("DOT LINE")}
    result = check(project, files, warning("BLUE", "t.c:1"))
    assert [count(result, what) for what in ("checked", "skipped", "file")] == [2, 1, 3]
    assert [count(result, what) for what in ("finding", "note", "ignored")] == [1, 0, 0]
    assert {name: project.read(name) for name in project.files()} == files


def test_verbose_lists_the_skipped_tables(project):
    check(project, GAP, note("name", "t.cpp:1"), options=["--verbose"])


def test_reads_only_the_paths_that_are_named_and_each_once(project):
    write(project, {"include/color.h": COLOR, "src/t.c": GAP})
    assert_reports(project.run("audit", "src"), [])
    result = project.run("audit", "src", "include", "./src/t.c")
    assert_reports(result, [warning("BLUE", "src/t.c:1")])
    assert count(result, "file") == 2


@pytest.mark.parametrize("paths", [["absent"], ["."], []])
def test_nothing_to_read_is_an_error(project, paths):
    assert project.run("audit", *paths).status == 2


def test_file_that_is_not_c_or_is_too_large_is_not_counted(project):
    write(project, {"notes.txt": COLOR, "big.c": b" " * (16 * 2**20 + 1), "t.c": COLOR})
    result = project.run("audit", "notes.txt", "big.c", "t.c")
    assert (result.status, count(result, "file")) == (0, 1)
    assert "big.c: note:" in result.err and "notes.txt: note:" in result.err


def test_excluded_file_gives_its_enums_but_not_its_tables(project):
    files = {"vendor/color.h": COLOR + GAP, "t.c": GAP}
    check(project, files, warning("BLUE", "t.c:1"), options=["--exclude", "vendor/*"])


NESTED = GAP.replace("switch", "f();\nif (on)\nswitch").replace("default", "case 7")

IGNORED = {
    "line above": (IGNORE + GAP,),
    "first line": (GAP.replace("{\n", "{ " + IGNORE, 1),),
    "line of the switch": (GAP.replace("(c) {\n", "(c) { " + IGNORE),),
    "above the function of a nested table": (IGNORE + NESTED,),
    "above an array": (IGNORE + indexed("r g"),),
    "above an array with a bound": (IGNORE + indexed("r g b", first=["if (c > 1) return 0;"]),),
    "above the function with a bound": (
        array("r g b") + IGNORE + function("auto f(color c)", 'return c < 2 ? names[c] : "?";'),
    ),
    "above a parser that disagrees": (
        switch("RED GREEN BLUE") + IGNORE + parser("RED GREEN", BLUE="navy"),
    ),
    "two lines above": (IGNORE + "\n" + GAP, warning("BLUE")),
    "after code on the line above": ("int n; " + IGNORE + GAP, warning("BLUE")),
}


@cases(IGNORED)
def test_comment_that_ignores_a_table(project, case):
    code, *expected = case
    assert count(check(project, COLOR + code, *expected), "ignored") == (not expected)


HELPER = "void helper(void) {\n%s\n}\n"

SURROUNDINGS = {
    "plain function": HELPER % "  f();",
    "block that is not indented": HELPER % "if (on) {\nf();\n}\ng();",
    "brace in a text": HELPER % '  f("{");',
    "braces in texts, the closing one first": HELPER % '  f("}"); g("{");',
    "function within a comment": "/* void old(void) {\n  f(); */\nstruct s {\n};\n",
    "comment that ends after a brace": HELPER % "  /* f();\n}\n  */",
    "raw text with a brace": HELPER % '  f(R"(\n}\n)");',
    "comment that opens in a body": HELPER % "  f(); } /*" + "*/\n",
    "raw text that opens in a body": HELPER % '  f(R"(' + ')"); }\n',
    "body that ends on the line of the next": HELPER % "  f(); } struct s {" + ";\n",
    "#if that opens in a body": HELPER % "  f();\n#if 0" + "#else\n}\n#endif\n",
    "#endif within a body": "#if 0\n" + HELPER % "#endif\n  f();",
    "#else within a body": "#if 0\n" + HELPER % "#else\nint n;" + "%s#endif\n",
}


@pytest.mark.parametrize("code", SURROUNDINGS.values(), ids=SURROUNDINGS)
def test_table_is_found_after_other_code(project, code):
    text = code % GAP if "%s" in code else code + GAP
    check(project, COLOR + text + HELPER % "  f();", warning("name BLUE"))


def test_progress_shows_only_on_a_terminal(project):
    project.write("t.c", COLOR)
    program = (
        "import sys; from enumsmith import cli; from enumsmith.cli import console;"
        "console._QUIET_SECONDS = -1; sys.exit(cli.main(['audit', '.']))"
    )
    command = [sys.executable, "-c", program]
    assert run(command, cwd=project.root).stderr == ""
    screen, terminal = pty.openpty()
    run(
        ["sh", "-c", f'exec "$@" 2>{os.ttyname(terminal)}', "sh", *command],
        cwd=project.root,
    )
    assert b"1 of 1" in os.read(screen, 1000)


def test_many_files_give_the_same_on_one_core_and_on_several(project, monkeypatch):
    project.write("color.h", COLOR)
    for number in range(30):
        project.write(f"t{number}.c", GAP + " " * 1000 * (number * 7 % 50))
    shared = project.run("audit", ".")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0})
    assert shared == project.run("audit", ".") and count(shared, "finding") == 30


@pytest.mark.parametrize("pattern", ["vendor", "vendor/", "./vendor/deep", "*.c", "v*/t.c"])
def test_exclude_takes_a_folder_or_a_glob(project, pattern):
    project.write("vendor/deep/t.c", COLOR + switch("RED GREEN"))
    assert project.run("audit", ".", "--exclude", "deep").status == 1
    assert project.run("audit", ".", "--exclude", pattern).status == 0
    assert project.run("audit", project.root, "--exclude", "vendor").status == 0


def test_what_git_ignores_is_read_only_if_it_is_named_or_tracked(project):
    project.write(".gitignore", "build/\n*.tmp.c\n")
    for name in ("build/t.c", "src/t.tmp.c"):
        project.write(name, COLOR + switch("RED GREEN"))
    project.write("src/fine.c", "")
    project.git("init", "-q")
    assert project.run("audit", ".").status == 0
    assert project.run("audit", "build").status == 1
    assert project.run("audit", "src/t.tmp.c").status == 1
    project.git("add", "--force", "build/t.c")
    assert project.run("audit", ".").status == 1


def test_link_that_leads_to_itself_hides_no_other_file(project):
    project.write("t.c", COLOR + switch("RED GREEN"))
    os.symlink("loop.h", project.root / "loop.h")
    assert project.run("audit", ".").status == 1
