"""A user's .clang-format changes the layout, and nothing else."""

import re
import sys
from unittest import mock

import pytest
from support.checkout import SMALLEST
from support.tools import ROOT, run

from enumsmith.targets.c import clang_format, render


@pytest.mark.parametrize("style", ["NamespaceIndentation: All", "BasedOnStyle: Google"])
@pytest.mark.parametrize("language", ["c", "c++11"])
def test_long_file_formats_the_same_in_pieces(project, monkeypatch, style, language):
    project.write(".clang-format", style)
    enums = ", ".join(f"E{n}: {{prefix: P{n}, values: [Ant, Beetle, Cicada]}}" for n in range(9))
    project.generate(f"""
        version: 1
        language: {language}
        {"namespace: a::b" if language != "c" else ""}
        enums: {{{enums}}}
        outputs: {{e.h: {{emit: [enum, to_string, from_string]}}}}
    """)
    monkeypatch.setattr(render, "_PIECE_CHARACTERS", 500)
    monkeypatch.setattr(render, "_LEAST_SHARED", 10**9)
    with mock.patch.object(render, "_marked", wraps=render._marked) as marked:
        assert project.run("check", "s.yaml").out == "1 output checked: all fresh\n"
    assert marked.call_count > 5


def test_users_code_may_hold_the_mark_of_a_cut(project, monkeypatch):
    monkeypatch.setattr(render, "_PIECE_CHARACTERS", 1)
    project.generate(SMALLEST.replace("to_string", 'to_string: {prologue: "// cut//"}'))
    [output] = project.root.glob("*.h*")
    assert output.read_text().count("// cut//") == 1 and "return" in output.read_text()


@pytest.mark.parametrize(
    "style",
    [
        "{NamespaceIndentation: All, IndentPPDirectives: BeforeHash}",
        "{BasedOnStyle: Google, DerivePointerAlignment: true, IndentPPDirectives: AfterHash}",
        "{BasedOnStyle: GNU, SeparateDefinitionBlocks: Always}",
        "{BasedOnStyle: WebKit, MaxEmptyLinesToKeep: 0, CompactNamespaces: true}",
        "{BasedOnStyle: Microsoft, UseTab: Always, SpacesInLineCommentPrefix: {Minimum: 2}}",
    ],
)
@pytest.mark.parametrize("language", ["c", "c++17"])
def test_shared_helpers_format_as_they_would_in_place(project, monkeypatch, style, language):
    project.write(".clang-format", style)
    with mock.patch.object(render, "_marked", wraps=render._marked) as marked:
        project.generate(f"""
            version: 1
            language: {language}
            {"namespace: a::b" if language != "c" else ""}
            enums: {{E: {{prefix: P, values: [Ant, Beetle, Cicada]}}}}
            outputs: {{e.h: {{emit: [enum, from_string: {{strategy: hash}}]}}}}
        """)
    assert marked.called
    monkeypatch.setattr(render, "_LEAST_SHARED", 10**9)
    assert project.run("check", "s.yaml").out == "1 output checked: all fresh\n"


def test_pieces_keep_the_indentation_of_a_guard_that_follows_includes(project, monkeypatch):
    project.write(".clang-format", "IndentPPDirectives: BeforeHash")
    project.write("e.h", '#pragma once\nenum E { Ant, Beetle };\n#include "names.hpp"\n')
    project.generate("""
        version: 1
        scan: e.h
        outputs: {names.hpp: {emit: [from_string: {strategy: hash}]}}
    """)
    assert "// Before the guard" in project.read("names.hpp")
    monkeypatch.setattr(render, "_PIECE_CHARACTERS", 500)
    monkeypatch.setattr(render, "_LEAST_SHARED", 10**9)
    assert project.run("check", "s.yaml").out == "1 output checked: all fresh\n"


SCHEMA = """
    version: 1
    language: c++17
    namespace: a::b
    enums:
      First: {values: [A: {value: 0xabcdef}, B: {doc: Some words., if: defined(WITH_B)}]}
      Second: {flags: true, values: [One: a rather long label that could be broken, Two]}
    outputs:
      s.hpp:
        includes: [<vector>, <array>]
        emit:
          - enum
          - to_string
          - from_string: {strategy: hash}
          - values
          - x_macro
          - ostream: {for: First, unknown: {code: 'if (os) { return (os << "?"); };'}}
"""

# Each option of the pinned version that adds, drops, moves or respells a token.
MEDDLING = [
    """
    BreakStringLiterals: true
    ColumnLimit: 30
    EnumTrailingComma: Remove
    IntegerLiteralSeparator: {Binary: 4, Decimal: 3, Hex: 2}
    NumericLiteralCase: {HexDigit: Lower, Prefix: Upper, Suffix: Lower}
    QualifierAlignment: Right
    RemoveBracesLLVM: true
    RemoveParentheses: ReturnStatement
    RemoveSemicolon: true
    SortIncludes: CaseSensitive
    SortUsingDeclarations: Lexicographic
    """,
    """
    AllowShortEnumsOnASingleLine: true
    AllowShortCaseLabelsOnASingleLine: true
    ColumnLimit: 0
    CompactNamespaces: true
    EnumTrailingComma: Insert
    IndentPPDirectives: BeforeHash
    InsertBraces: true
    LineEnding: CRLF
    """,
]


def tokens(project):
    done = project.compile("-E", "-P", "-DWITH_B", "-xc++", "s.hpp")
    return re.findall(r'"(?:\\.|[^"\\])*"|\w+|\S', done.stdout)


@pytest.mark.parametrize("style", MEDDLING)
def test_no_option_changes_a_token(project, style):
    project.generate(SCHEMA + "    format: false\n")
    unformatted = tokens(project)
    project.write(".clang-format", style)
    project.generate(SCHEMA)
    assert tokens(project) == unformatted


def test_pinned_version_has_no_unknown_option_whose_name_suggests_that_it_edits():
    dumped = run([clang_format.executable(), "--style=LLVM", "--dump-config"]).stdout
    editing = set(re.findall(r"(?m)^((?:Insert|Remove|Sort)\w+|\w*(?:Literal|Comma)\w*):", dumped))
    assert len(editing) > 8
    harmless = {"RemoveEmptyLinesInUnwrappedLines", "SortJavaStaticImport"}
    harmless |= {"BreakAdjacentStringLiterals", "SpacesInContainerLiterals"}
    assert {name for name in editing if f"{name}:" not in clang_format._FORCED} <= harmless


@pytest.mark.parametrize(
    "styles",
    [
        {},
        {"a/_clang-format": "BasedOnStyle: GNU"},
        {"a/.clang-format": "BasedOnStyle: Google\nDerivePointerAlignment: true"},
        {"a/.clang-format": "BasedOnStyle: InheritParentConfig\nIndentWidth: 3"},
        {"a/.clang-format": "BasedOnStyle: InheritParentConfig", ".clang-format": "IndentWidth: 5"},
        {"a/.clang-format": "Language: Java", ".clang-format": "IndentWidth: 5"},
    ],
)
def test_file_is_the_same_whether_formatted_alone_or_with_others(project, styles):
    for name, text in styles.items():
        project.write(name, text)
    for number in range(3):
        project.generate(SMALLEST.replace("olor", f"olor{number}"), f"a/{number}.yaml")
    assert project.run("check", "a").out == "3 outputs checked: all fresh\n"
    # With no temporary folder, each file is formatted alone, and in the user's folder.
    with mock.patch("tempfile.mkdtemp", side_effect=PermissionError) as make_folder:
        assert project.run("check", "a").out == "3 outputs checked: all fresh\n"
    assert make_folder.call_count == 1


@pytest.mark.parametrize("parent", ["InheritParentConfig", "InheritParentConfig=../b"])
def test_style_is_inherited(project, parent):
    project.write("a/.clang-format", f"BasedOnStyle: {parent}\nUseTab: Never")
    project.write("b/.clang-format" if "=" in parent else ".clang-format", "IndentWidth: 7")
    project.generate(SMALLEST, "a/s.yaml")
    [output] = project.root.glob("a/*.h*")
    assert "\n       switch" in output.read_text()


@pytest.mark.parametrize("style", ["IndentWidth: 3", "CompactNamespaces: true"])
def test_users_own_run_of_clang_format_changes_nothing(project, style):
    project.write(".clang-format", style + "\nSortIncludes: Never")
    project.generate(SCHEMA.replace("c++17", "c++11"))
    run([clang_format.executable(), "--dry-run", "--Werror", "s.hpp"], cwd=project.root)


@pytest.mark.parametrize(("folder", "fault"), [("nowhere", "no style file"), (".", "in a circle")])
def test_style_that_inherits_from_no_other_is_an_error(project, folder, fault):
    project.write(".clang-format", f"BasedOnStyle: InheritParentConfig={folder}")
    assert fault in project.refuse(SMALLEST)


@pytest.mark.parametrize(
    ("package", "fault"),
    [
        ("def get_executable(name): return './other'", "found clang-format 14.0.6, and need"),
        ("", "is missing, or was replaced"),
    ],
)
def test_other_clang_format_is_an_error(project, package, fault):
    project.generate(SMALLEST)
    project.write("clang_format.py", package)
    project.write("other", "#!/bin/sh\necho clang-format version 14.0.6").chmod(0o755)
    command = [sys.executable, "-m", "enumsmith", "check", "s.yaml"]
    done = run(command, cwd=project.root, check=False)
    assert done.returncode == 2 and fault in done.stderr and "pipx" in done.stderr


def test_version_that_is_demanded_is_the_one_that_is_installed():
    assert f'"clang-format=={clang_format.VERSION}"' in (ROOT / "pyproject.toml").read_text()


def test_a_file_in_pieces_ends_in_no_blank_line(project, monkeypatch):
    project.write(".clang-format", "SeparateDefinitionBlocks: Always")
    monkeypatch.setattr(render, "_PIECE_CHARACTERS", 100)
    project.generate("""
        version: 1
        enums: {A: {values: [Ant, Bee]}, B: {values: [Cat, Dog]}}
        outputs: {e.cpp: {header: e.hpp, emit: [enum, to_string, from_string]}}
    """)
    assert project.read("e.cpp").endswith("}\n")
