"""Importing folders: finding headers, schemas that scan them, and replacing a schema."""

import os
import re
import shutil

import pytest
import yaml
from support.checkout import commit_all
from support.tools import ROOT

HEADER = """
    #pragma once
    typedef enum { COLOR_RED, COLOR_GREEN, COLOR_BLUE, COLOR_COUNT } color_t;
    enum unrelated { U_ONE, U_TWO };
"""
SOURCE = """
    #include "paint/color.h"
    const char* color_name(color_t c) {
      switch (c) {
      case COLOR_RED: return "red";
      case COLOR_GREEN: return "green";
      case COLOR_BLUE: return "navy";
      default: return "?";
      }
    }
    int shades(void) { return 3; }
"""


@pytest.fixture
def paint(project):
    project.write("include/paint/color.h", HEADER)
    project.write("src/color.c", SOURCE)
    return project


def imported(project, *arguments):
    result = project.run("import", *arguments)
    assert result.status == 0, result.err
    return yaml.load(result.out, yaml.BaseLoader)


@pytest.mark.parametrize("path", [".", "src", "src/color.c"])
@pytest.mark.parametrize("in_git", [False, True])
def test_the_header_is_found_and_scanned(paint, path, in_git):
    if in_git:
        commit_all(paint)
    schema = imported(paint, path, "--tables-only")
    assert schema["scan"] == {"paths": "include/paint/color.h", "only": "color_t"}
    assert schema["enums"]["color_t"] == {
        "prefix": "COLOR_",
        "labels": "lowercase",
        "sentinels": "COLOR_COUNT",
        "members": {"BLUE": "navy"},
    }


def test_list_writes_the_members(paint):
    schema = imported(paint, "src", "--list")
    assert "scan" not in schema and len(schema["enums"]["color_t"]["values"]) == 4


def test_a_header_outside_the_project_is_listed(paint, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    os.rename(paint.root / "include", outside / "include")
    schema = imported(paint, "src/color.c", outside / "include/paint/color.h", "--tables-only")
    assert "scan" not in schema and "values" in schema["enums"]["color_t"]


def test_only_the_enum_that_scan_cannot_read_is_listed(paint):
    paint.write("size.h", "#ifndef DONE\nenum size { S, M, L };\n#endif\n#undef DONE\n")
    schema = imported(paint, "include", "size.h", "--enum", "size", "--enum", "color_t")
    assert schema["scan"]["only"] == "color_t" and "values" in schema["enums"]["size"]


def test_no_source_changes_and_a_new_member_is_then_one_edit(paint):
    commit_all(paint)
    assert paint.run("import", ".", "-o", "schema/enums.yaml").status == 0
    assert paint.git("status", "--short").stdout == "?? schema/\n"
    paint.edit("include/paint/color.h", "COLOR_RED,", "COLOR_RED, COLOR_PINK,")
    assert paint.run("generate").err == ""
    main = """
        #include <stdio.h>
        #include "schema/enums_gen.h"
        int main(void) { for (int i = 0; i < 4; ++i) printf("%s ", color_to_string((color_t)i)); }
    """
    assert paint.execute(main, standard="c99") == "red pink green navy "


def test_labels_that_follow_no_style_are_required(paint):
    paint.edit("src/color.c", '"red"', '"ruby"')
    assert paint.run("import", ".", "-o", "schema/enums.yaml").status == 0
    paint.edit("include/paint/color.h", "COLOR_RED,", "COLOR_RED, COLOR_PINK,")
    result = paint.run("generate")
    assert result.status == 2 and "PINK" in result.err


@pytest.mark.parametrize("pattern", ["vendor", "vendor/", "vendor/*", "*/copy.c", "copy*"])
def test_excluded_ignored_and_unreadable_files_give_nothing(paint, pattern):
    for folder in ("vendor", "build"):
        paint.write(f"{folder}/copy.c", SOURCE.replace("default", 'case COLOR_COUNT: return "n";'))
    paint.write("build/made.h", "enum made { M1, M2 };")
    paint.write("src/binary.c", b"\0\1\0")
    paint.write(".gitignore", "build")
    commit_all(paint)
    result = paint.run("import", ".", "--exclude", pattern)
    assert result.status == 0 and "src/binary.c:1:1: warning:" in result.err
    assert "copy.c" not in result.err and "made" not in result.out and "navy" in result.out


def test_enum_of_an_excluded_header_still_counts(paint):
    assert imported(paint, ".", "--exclude", "include")["scan"]["only"] == "color_t"


def test_submodules_and_our_own_outputs_give_nothing(paint):
    paint.write("lib/theirs.h", "enum theirs { T1, T2 };")
    paint.git("init", "-q", "lib")
    paint.git("init", "-q")
    paint.generate("version: 1\nenums: {Own: {values: [A, B]}}\noutputs: {own.hpp: {emit: enum}}")
    assert imported(paint, ".")["scan"]["only"] == ["color_t", "unrelated"]
    assert imported(paint, "lib")["scan"]["only"] == "theirs"


def test_include_folder_chooses_among_headers_of_one_name(paint):
    paint.write("far/paint/color.h", HEADER.replace("COLOR_COUNT", "COLOR_FAR"))
    assert imported(paint, "src", "-I", "far")["scan"]["paths"] == "far/paint/color.h"


def test_scan_is_told_where_includes_are_and_which_are_absent(paint):
    paint.write("base/lib/list.h", "#define MORE COLOR_PINK, COLOR_TEAL\n")
    includes = '#include "lib/list.h"\n#if 0\n#include "absent.h"\n#endif\n'
    paint.edit("include/paint/color.h", "typedef", includes + "typedef")
    paint.edit("include/paint/color.h", "COLOR_COUNT", "MORE")
    commit_all(paint)
    assert paint.run("import", "src", "-o", "s.yaml").status == 0
    assert paint.run("generate", "s.yaml")[::2] == (0, "")
    assert "COLOR_TEAL" in paint.read("s_gen.h") and "scan:" in paint.read("s.yaml")


def test_a_folder_with_no_code_is_an_error(project):
    project.write("notes.txt", "enum e { A };")
    assert project.run("import", ".").status == 2


def test_output_takes_no_name_of_a_file_that_is_there(paint):
    paint.write("s_gen.h", "/* Mine. */\n")
    assert paint.run("import", "src", "-o", "s.yaml").status == 0
    assert paint.run("generate", "s.yaml").status == 0
    assert paint.read("s_gen.h") == "/* Mine. */\n"


@pytest.mark.parametrize("options", [[], ["--force"]])
@pytest.mark.parametrize("is_damaged", [False, True])
def test_schema_with_the_only_copy_of_a_table_is_not_replaced(project, options, is_damaged):
    shutil.copytree(ROOT / "tests/releases/0.3.0", project.root, dirs_exist_ok=True)
    name = "schema/imported.yaml"
    if is_damaged:
        project.edit(name, "outputs:", "outputs: [")
    before = project.read(name)
    result = project.run("import", "include", "-o", name, *options)
    assert result.status == 2 and re.search("src/panel.hpp .*src/panel_tables.inc", result.err)
    assert "--force" not in result.err and project.read(name) == before


def test_schema_whose_source_file_may_be_in_the_build_is_not_replaced(paint):
    paint.generate("version: 1\nlanguage: c\nscan: include\noutputs: {n.c: {emit: to_string}}\n")
    result = paint.run("import", ".", "-o", "s.yaml", "--force")
    assert result.status == 2 and "n.c" in result.err


def test_force_may_add_to_an_output_in_use_but_not_take_from_it(paint):
    def force(*options):
        return paint.run("import", ".", "-o", "s.yaml", "--force", *options).status

    assert force("--tables-only") == 0
    assert paint.run("generate", "s.yaml").status == 0
    paint.write("src/user.c", '#include "../s_gen.h"\n')
    assert force() == 0
    assert force("--tables-only") == 2
    (paint.root / "src/user.c").unlink()
    assert force("--tables-only") == 0


def test_declaration_past_the_room_is_reported_and_the_rest_is_read(paint, monkeypatch):
    monkeypatch.setattr("enumsmith.csource.declarations._ROOM", 200)
    paint.write("src/color.c", paint.read("src/color.c") + f"int big_names[] = {{{'A, ' * 200}}};")
    result = paint.run("import", "src/color.c")
    assert re.search(r"src/color.c:11:\d+: warning:", result.err) and "navy" in result.out
    assert re.search(r"src/color.c:11:\d+: note:", paint.run("audit", "src").err)


def test_file_of_too_many_tokens_is_refused_if_named_and_else_skipped(paint, monkeypatch):
    monkeypatch.setattr("enumsmith.csource.input_files.within_limit.__defaults__", (20,))
    assert paint.run("import", "src/color.c").status == 2
    result = paint.run("import", ".")
    assert result.status == 0 and "src/color.c: warning:" in result.err and "navy" not in result.out
    assert "src/color.c: note:" in paint.run("audit", ".").err


def test_force_keeps_labels_whose_table_is_gone(paint):
    assert paint.run("import", ".", "-o", "s.yaml").status == 0
    assert paint.run("generate", "s.yaml").status == 0
    paint.write("src/color.c", '#include "../s_gen.h"\n')
    assert paint.run("import", ".", "-o", "s.yaml", "--force").status == 2
    assert "navy" in paint.read("s.yaml")


@pytest.mark.parametrize("name", ["src/color.c", "src", "new/", "pipe"])
def test_output_that_can_be_no_schema_is_refused(paint, name):
    os.mkfifo(paint.root / "pipe")
    before = {file: paint.read(file) for file in paint.files()}
    assert paint.run("import", ".", "-o", name, "--force").status == 2
    assert {file: paint.read(file) for file in paint.files()} == before


def test_table_whose_enum_is_not_found_gets_the_reason(paint):
    shutil.rmtree(paint.root / "include")
    assert re.search(r"src/color.c:2:\d+: warning: .*-I", paint.run("import", ".").err)
