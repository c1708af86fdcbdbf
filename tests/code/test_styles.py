"""A user's .clang-format changes the layout, and nothing else."""

import re
from unittest import mock

import pytest
from support.tools import run

from enumsmith.targets.c import formatter, pieces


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
    monkeypatch.setattr(pieces, "_SIZE", 500)
    with mock.patch.object(pieces, "join", wraps=pieces.join) as join:
        assert project.run("check", "s.yaml").out == "1 output checked: all fresh\n"
    assert len(join.call_args.args[0]) > 5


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
    dumped = run([formatter.executable(), "--style=LLVM", "--dump-config"]).stdout
    editing = set(re.findall(r"(?m)^((?:Insert|Remove|Sort)\w+|\w*(?:Literal|Comma)\w*):", dumped))
    assert len(editing) > 8
    harmless = {"RemoveEmptyLinesInUnwrappedLines", "SortJavaStaticImport"}
    harmless |= {"BreakAdjacentStringLiterals", "SpacesInContainerLiterals"}
    assert {name for name in editing if f"{name}:" not in formatter._FORCED} <= harmless
