"""Macros and #includes in enums and tables, with and without the preprocessor."""

import pytest
from support.auditing import (
    COLOR,
    SKIPPED,
    SOUND,
    cases,
    check,
    enum,
    function,
    indexed,
    note,
    switch,
    under,
    warning,
)
from support.tools import compiler

RGB = "RED GREEN BLUE"
FOUR = enum("RED, GREEN, BLUE, PINK")
GAP = switch("RED GREEN")
LIST = "#define ALL(X) X(RED) X(GREEN)\n#define MEMBER(n) n,\n"
CASE = "#define CASE(n) case n: return #n;\n"
TEXTS = '#define RED_TEXT "r"\n#define GREEN_TEXT "g"\n'
INCLUDE = '#include "color.h"\n'


def in_switch(*lines):
    return function("const char* name(enum color c)", "switch (c) {", *lines, "}", 'return "?";')


BY_CASE = in_switch("CASE(RED)", "CASE(GREEN)")
ONE_BY_CASE = in_switch('case RED: return "r";', "CASE(GREEN)", 'case PINK: return "p";')
BY_TEXTS = in_switch("case RED: return RED_TEXT;", "case GREEN: return GREEN_TEXT;")


def headed(header, code, include=INCLUDE):
    return {"color.h": header, "t.c": include + code}


@pytest.fixture
def no_preprocessor(monkeypatch, tmp_path):
    monkeypatch.setenv("CC", str(tmp_path / "absent"))


EXPANDED = {
    "cases from a macro": (COLOR + CASE + BY_CASE, warning("BLUE")),
    "cases from a header's macro": (headed(COLOR + CASE, BY_CASE), warning("BLUE")),
    "header that is not included": (headed(COLOR + CASE, BY_CASE, include=""), SKIPPED),
    "header that is included, and not named": (
        {".sdk/color.h": COLOR + CASE, "t.c": '#include ".sdk/color.h"\n' + BY_CASE},
        warning("BLUE"),
    ),
    "macro with two definitions": (
        headed(COLOR + under("A", CASE + "#else\n#define CASE(n)"), BY_CASE),
        SKIPPED,
    ),
    "labels from macros": (COLOR + TEXTS + BY_TEXTS, warning("BLUE")),
    "labels from a header's macros": (headed(COLOR + TEXTS, BY_TEXTS), warning("BLUE")),
    "labels from a macro that quotes": (
        headed(
            COLOR + "#define QUOTE(n) #n\n",
            in_switch("case RED: return QUOTE(RED);", "case GREEN: return QUOTE(GREEN);"),
        ),
        warning("BLUE"),
    ),
    "macro around the labels": (
        COLOR
        + "#define TR(s) lookup(s, 1)\n"
        + in_switch('case RED: return TR("r");', 'case GREEN: return TR("g");'),
        warning("BLUE"),
    ),
    "macro beside the labels": (
        COLOR
        + '#define P "c."\n'
        + in_switch('case RED: return P "r";', 'case GREEN: return P "g";'),
        warning("BLUE"),
    ),
    "macro for a key": (
        COLOR + "#define LIME GREEN\n" + switch("RED LIME"),
        warning("BLUE -GREEN"),
    ),
    "keys that are only macros": ("#define RED 1\n#define GREEN 2\n" + GAP, SKIPPED),
    "one list for both": (LIST + CASE + enum("ALL(MEMBER)") + in_switch("ALL(CASE)"), SOUND),
    "member beside the list": (
        headed(LIST + enum("ALL(MEMBER) BLUE"), CASE + in_switch("ALL(CASE)")),
        warning("BLUE"),
    ),
    "array from the list": (
        LIST + "#define TEXT(n) #n,\n" + enum("ALL(MEMBER) BLUE") + indexed("ALL(TEXT)"),
        warning("BLUE"),
    ),
    "members that a header pastes together": (
        headed(
            "#define MEMBER(n) C_##n,\n" + enum("\nMEMBER(RED) MEMBER(GREEN) MEMBER(BLUE)\n"),
            switch("C_RED C_GREEN", head="name(int c)"),
        ),
        warning("C_BLUE"),
    ),
    "array of a header's texts": (
        headed(COLOR + TEXTS, indexed("RED_TEXT, GREEN_TEXT")),
        warning("BLUE"),
    ),
    "array of texts that a list makes, indexed by a field": (
        LIST
        + "#define TEXT(n) #n,\n"
        + COLOR
        + "struct pen { color ink; };\nconst Text w[] = {ALL(TEXT)};\n"
        + function("void show(pen p)", "color c = p.ink;", "puts(w[c]);"),
        warning("BLUE"),
    ),
    "default that differs between builds": (
        COLOR
        + under("A", "#define NEVER abort()\n#else\n#define NEVER")
        + switch("RED GREEN", otherwise="NEVER;"),
        warning("BLUE"),
    ),
    "wrapper that differs between builds": (
        COLOR
        + under("A", "#define TR(s) lookup(s, 1)\n#else\n#define TR(s) s")
        + in_switch('case RED: return TR("r");', 'case GREEN: return TR("g");'),
        warning("BLUE"),
    ),
    "members from an included file": (
        {"colors.def": "RED,\nGREEN,\nBLUE,\n", "t.c": enum('\n#include "colors.def"\n') + GAP},
        warning("BLUE"),
    ),
    "members from a file under include/": (
        {"include/x.def": "RED, GREEN, BLUE", "src/t.c": enum('\n#include "x.def"\n') + GAP},
        warning("BLUE"),
    ),
    "members from a file that is absent": (
        enum('RED, GREEN, BLUE,\n#include "x.def"\n') + GAP,
        SKIPPED,
    ),
    "call of an unknown macro": (enum("RED, GREEN, BLUE, MORE(x)") + GAP, SKIPPED),
    "only member may be a macro": (enum("HUES") + indexed("r g"), SKIPPED),
    "only member in lower case": (enum("red") + indexed("r g"), warning("g")),
    "only member with a number": (enum("RED = 0") + indexed("r g"), warning("g")),
    "list among other names": (enum("Red, Green, HUE_LIST") + switch("Red Green"), SKIPPED),
    "list with another prefix": (enum("C_A, C_B, HUE_LIST") + switch("C_A C_B"), SKIPPED),
    "member named as a list, like the others": (
        enum("C_A, C_B, C_LIST") + switch("C_A C_B"),
        warning("C_LIST"),
    ),
    "member named LIST among capitals": (enum("RED, GREEN, LIST") + GAP, warning("LIST")),
    "member named as a list, not last": (
        enum("Red, HUE_LIST, Green") + switch("Red Green"),
        warning("HUE_LIST"),
    ),
    "capitals that name no list": (enum("Red, Green, UV") + switch("Red Green"), warning("UV")),
    "member under an #if": (enum("RED, GREEN," + under("A", "BLUE")) + GAP, warning("BLUE")),
    "member under #if 0": (enum("RED, GREEN," + under("0", "BLUE")) + GAP, SOUND),
    "table under #if 0": (COLOR + switch(RGB) + under("0", GAP), SOUND),
}


@cases(EXPANDED)
def test_without_the_preprocessor(project, no_preprocessor, case):
    check(project, *case)


def test_define_gives_a_macro(project, no_preprocessor):
    code = COLOR + BY_CASE
    check(project, code, warning("BLUE"), options=["-D", "CASE(n)=case n: return #n;"])


def test_include_folder_gives_members(project, no_preprocessor):
    files = {".lists/x.def": "RED, GREEN, BLUE", "t.c": enum('\n#include "x.def"\n') + GAP}
    check(project, files, SKIPPED)
    check(project, files, warning("BLUE"), options=["-I", ".lists"])


@pytest.mark.parametrize(
    ("name", "marker", "expected"),
    [
        ("t.cpp", "", warning("BLUE")),
        ("t.c", "", SOUND),
        ("t.h", "namespace a {}\n", warning("BLUE")),
        ("t.h", "#include <vector>\n", warning("BLUE")),
        ("t.h", under("A", "#include <vector>"), SOUND),
        ("t.h", "#ifdef __cplusplus\nnamespace a {}\n#endif\n", SOUND),
        ("t.h", 'char* s = "a namespace b { c";\n', SOUND),
        ("t.h", "#include <stdio.h>\n", SOUND),
    ],
)
def test_language_decides_an_if(project, no_preprocessor, name, marker, expected):
    members = "RED, GREEN,\n#ifdef __cplusplus\nBLUE\n#endif\n"
    check(project, {name: marker + enum(members) + GAP}, expected)


def outside(header, code):
    """Only the compiler knows the folder of this header."""
    return {".sdk/sdk.h": header, "t.c": "#include <sdk.h>\n" + code}


NUMBERS = "#define SDK_A 0\n#define SDK_B 1\n#define SDK_C %d\n"
FROM_SDK = enum("RED = SDK_A, GREEN = SDK_B, BLUE = SDK_C")
LIMITED = indexed("r g b").replace("names[c]", 'c < LIMIT ? names[c] : "?"')

# The files, what they give with the preprocessor, and what without.
HIDDEN = {
    "members": (outside(LIST, enum("ALL(MEMBER) BLUE") + GAP), warning("BLUE"), SKIPPED),
    "members in a header": (
        outside(LIST, "") | headed("#include <sdk.h>\n" + enum("ALL(MEMBER) BLUE"), GAP),
        warning("BLUE"),
        SKIPPED,
    ),
    "cases": (outside(CASE, FOUR + ONE_BY_CASE), warning("BLUE"), SKIPPED),
    "member that is no alias": (
        outside(NUMBERS % 2, FROM_SDK + GAP),
        warning("BLUE"),
        note("BLUE"),
    ),
    "member that is an alias": (outside(NUMBERS % 1, FROM_SDK + GAP), SOUND, note("BLUE")),
    "numbers for an array": (
        outside(NUMBERS % 2, FROM_SDK + indexed("r g")),
        warning("BLUE"),
        SKIPPED,
    ),
    "only cases from macros": (outside(CASE, COLOR + BY_CASE), warning("BLUE"), SKIPPED),
    "bound in a guard clause": (
        outside(
            "#define LIMIT 2\n", COLOR + indexed("r g b", first=['if (c >= LIMIT) return "?";'])
        ),
        warning("BLUE"),
        SOUND,
    ),
    "bound": (outside("#define LIMIT 2\n", COLOR + LIMITED), warning("BLUE"), SOUND),
    "definition that holds": (
        headed(FOUR + under("A", "#define CASE(n)\n#else\n" + CASE), ONE_BY_CASE),
        warning("BLUE"),
        SKIPPED,
    ),
    "definition that holds, in the file": (
        {"t.c": FOUR + under("!A", CASE + "#else\n#define CASE(n)") + ONE_BY_CASE},
        warning("BLUE"),
        SKIPPED,
    ),
    "header that includes C++": (
        {
            ".sdk/sdk.h": f"#ifndef __cplusplus\n#error\n#endif\n{LIST}",
            "t.h": "#include <sdk.h>\n" + enum("ALL(MEMBER) BLUE") + GAP,
        },
        warning("BLUE"),
        SKIPPED,
    ),
}


@cases(HIDDEN)
def test_preprocessor_shows_what_a_macro_hides(project, monkeypatch, case):
    files, with_it, without_it = case
    monkeypatch.setenv("CC", str(project.root / "absent"))
    check(project, files, without_it)
    monkeypatch.setenv("CC", f"{compiler('gcc', 'c11')} -I{project.root}/.sdk")
    check(project, files, with_it)


def test_options_reach_the_preprocessor(project, monkeypatch):
    monkeypatch.setenv("CC", compiler("gcc", "c11"))
    definitions = under("A", CASE + "#else\n#define CASE(n) other(n)")
    files = {".sdk/sdk.h": definitions, "t.c": "#include <sdk.h>\n" + FOUR + ONE_BY_CASE}
    check(project, files, SKIPPED, options=["-D", "A"])
    check(project, files, SKIPPED, options=["-I", ".sdk"])
    check(project, files, warning("BLUE"), options=["-I", ".sdk", "-D", "A"])


ASKED = {
    "plain table": (COLOR + GAP, False),
    "plain array": (COLOR + indexed("r g"), False),
    "unknown numbers, and a case for each": (FROM_SDK + switch(RGB), False),
    "unknown numbers, and a gap": (FROM_SDK + GAP, True),
    "unknown numbers, in a larger function": (
        FROM_SDK + GAP.replace("switch", "if (on) switch"),
        False,
    ),
    "array of an enum with an #if": (
        enum("RED," + under("A", "GREEN,") + "BLUE") + indexed("r g"),
        False,
    ),
    "bound that is a variable": (COLOR + LIMITED.replace("LIMIT", "limit"), False),
}


@cases(ASKED)
def test_preprocessor_is_asked_only_where_something_is_hidden(project, monkeypatch, case):
    code, is_asked = case
    spy = project.write("cc", '#!/bin/sh\n: > "$0.asked"\nexit 1\n')
    spy.chmod(0o755)
    monkeypatch.setenv("CC", str(spy))
    assert project.run("audit", project.write("t.c", code)).status < 2
    assert ("cc.asked" in project.files()) == is_asked
