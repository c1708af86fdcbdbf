"""When a member that a table lacks is a finding, when it is a note, and when it is neither."""

import pytest
from support.auditing import (
    COLOR,
    SKIPPED,
    SOUND,
    arms,
    cases,
    check,
    enum,
    function,
    long_enum,
    note,
    parser,
    series,
    switch,
    warning,
)

RGB = "RED GREEN BLUE"


def beside(members):
    """A switch of RED, GREEN and BLUE, in an enum of `members`, where `...` stands for those."""
    return enum(members.replace("...", "RED, GREEN, BLUE")) + switch(RGB)


def prefixed(members):
    """The same, with C_ before those three."""
    return enum(members.replace("...", "C_RED, C_GREEN, C_BLUE")) + switch("C_RED C_GREEN C_BLUE")


COVERAGE = {
    "whole table": (COLOR + switch(RGB), SOUND),
    "gap behind a default": (COLOR + switch("RED GREEN"), warning("name color BLUE", "t.cpp:2")),
    "members and placeholders are told apart": (
        beside("NONE, ..., PINK, TEAL, COUNT"),
        warning("PINK TEAL -NONE -COUNT -RED"),
        note("NONE COUNT -PINK", "t.cpp:2"),
    ),
    "alias of a member with a case": (beside("..., NAVY = BLUE"), SOUND),
    "case for the alias alone": (
        enum("RED, GREEN, BLUE, NAVY = BLUE") + switch("RED GREEN NAVY"),
        SOUND,
    ),
    "value with two names is named once": (
        beside("..., PINK, ROSE = PINK"),
        warning("PINK -ROSE"),
    ),
    "value is named by its member, not by a bound": (
        beside("..., FIRST_WARM = 7, PINK = 7"),
        warning("PINK -FIRST_WARM"),
    ),
    "member tested before the switch": (
        COLOR
        + function(
            "const char* name(enum color c)",
            "if (c == BLUE) return sky();",
            *["switch (c) {", *arms("RED GREEN"), "}", 'return "?";'],
        ),
        SOUND,
    ),
    "member that a parser falls back on": (COLOR + parser("RED GREEN", last="return BLUE;"), SOUND),
    "number as a key": (COLOR + switch("RED GREEN 2"), SOUND),
    "number of another member as a key": (
        enum("RED, GREEN, BLUE, PINK") + switch("RED GREEN 2"),
        warning("PINK -BLUE"),
    ),
    "number as a key, where numbers are not known": (
        enum("RED = SDK_A, GREEN, BLUE") + switch("RED GREEN 2"),
        SKIPPED,
    ),
    "expression as a key": (COLOR + switch("RED GREEN GREEN+1"), SKIPPED),
    "default spells the one member left": (
        COLOR + switch("RED GREEN", otherwise='return "Blue";'),
        SOUND,
    ),
    "default spells one of two members left": (
        enum("RED, GREEN, BLUE, PINK, TEAL") + switch(RGB, otherwise='return "pink";'),
        warning("PINK TEAL"),
    ),
    "parser's complaint spells the member left": (
        COLOR + parser("RED GREEN", last='die("blue");'),
        warning("parse BLUE"),
    ),
    "case that shares the default": (
        COLOR + switch("RED GREEN").replace("default", "case BLUE: default"),
        SOUND,
    ),
}


@cases(COVERAGE)
def test_what_covers_a_member(project, case):
    check(project, *case)


PLACEHOLDERS = """
    NONE NULL NIL INVALID BAD UNKNOWN UNDEFINED UNDEF UNSPECIFIED UNSPEC UNSET UNINITIALIZED DEFAULT
    RESERVED UNUSED DISCARDED DUMMY SENTINEL MASK ALL ANY SUCCESS OK NO_ERROR AUTO OTHER
    InvalidColor ALL_COLORS UNKNOWN_TYPE BAD_KIND NULL_VALUE kNone DUMMY2 DUMMY_2
    FIRST_WARM WARM_LAST HUE_MASK RESERVED_HUE UNUSED_HUE HUE_SENTINEL HUE_GUARD
    OLD_OBSOLETE_HUE DEPRECATED_HUE"""


@pytest.mark.parametrize("name", PLACEHOLDERS.split())
def test_placeholder_is_a_note_in_any_place(project, name):
    check(project, beside(f"{name}, ..."), note(name))


@pytest.mark.parametrize(
    "name", ["INVALID_MIX", "NEARLY_NONE", "THE_LAST_HUE", "MAX", "SIZE", "COUNT", "NUM_HUES"]
)
def test_member_that_only_sounds_like_a_placeholder_is_a_finding(project, name):
    check(project, beside(f"{name}, ..."), warning(name))


COUNTS = """
    COUNT NUM NR MAX LAST END SIZE TOTAL CNT COUNT_HUES NUM_HUES NR_HUES N_HUES NB_HUES MAX_HUE
    NUMBER_OF_HUES END_OF_HUES TOTAL_HUES HUE_CNT HUE_END HUE_SIZE"""


@pytest.mark.parametrize("name", COUNTS.split())
def test_last_member_that_counts_the_others_is_a_note(project, name):
    check(project, beside(f"..., {name}"), note(name))


@pytest.mark.parametrize(
    "member",
    [
        *["COLOR_MAX_ENUM", "COLOR_MAX_ENUM_EXT", "RANGE_SIZE", "BEGIN_RANGE", "END_RANGE"],
        *["FORCE_32BIT", "FORCE_DWORD", "FORCE_UINT32", "ForceSize", "FORCE_LONG", "FORCE_WORD"],
        *["HUE_MAX = 0x7FFF", "MAX = 0xFFFF", "MAX = 0x7FFFFFFF", "FORCE_WIDE = 0xFFFFFFFF"],
    ],
)
def test_member_that_pads_the_type_is_not_even_a_note(project, member):
    check(project, beside(f"..., {member}"), SOUND)


ROLES = {
    "wide number under a plain name": (beside("..., WHITE = 0xFFFF"), warning("WHITE")),
    "padding's name on a small number": (beside("..., FORCE_WIDE = 9"), warning("FORCE_WIDE")),
    "placeholder after the common prefix": (prefixed("C_NONE, ..."), note("C_NONE")),
    "placeholder after a prefix that few have": (beside("C_NONE, ..."), warning("C_NONE")),
    "placeholder without the common prefix": (prefixed("..., NO_ERROR"), note("NO_ERROR")),
    "prefix that the first member makes too long": (
        prefixed("C_DARK_RED, C_NONE, ...").replace(
            "default", 'case C_DARK_RED: return "d"; default'
        ),
        note("C_NONE"),
    ),
    "deprecated": (beside("..., PINK [[deprecated]]"), note("PINK")),
    "number from elsewhere may be an alias": (
        enum("RED = SDK_A, GREEN = SDK_B, PINK = SDK_C") + switch("RED GREEN"),
        note("PINK"),
    ),
    "union of flags with cases": (
        enum("RED = 1, GREEN = 2, YELLOW = RED | GREEN") + switch("RED GREEN"),
        note("YELLOW"),
    ),
    "union of a flag with no case": (
        enum("RED = 1, GREEN = 2, BLUE = 4, TEAL = GREEN | BLUE") + switch("RED GREEN"),
        warning("BLUE TEAL"),
    ),
    "number that only equals a union": (
        enum("RED = 1, GREEN = 2, BLUE = 3") + switch("RED GREEN"),
        warning("BLUE"),
    ),
    "length of a table": (beside("..., TABLE_LENGTH"), note("TABLE_LENGTH")),
    "count at the end, set apart": (beside("..., SIZE = 9"), note("SIZE")),
    "count of something at the end, set apart": (beside("..., HUE_COUNT = 9"), note("HUE_COUNT")),
    "count set apart before padding": (beside("..., SIZE = 9, FORCE_DWORD = 99"), note("SIZE")),
    "sentinel with the next number": (beside("..., N_HUES = 3"), note("N_HUES")),
    "sentinel's name on a number set apart": (beside("..., N_HUES = 9"), warning("N_HUES")),
    "sentinel after unknown numbers": (
        enum("RED = SDK_A, GREEN, BLUE, N_HUES") + switch(RGB),
        note("N_HUES"),
    ),
    "sentinel before a placeholder set apart": (
        beside("..., N_HUES, INVALID = 99"),
        note("N_HUES INVALID"),
    ),
    "sentinel before a maximum set apart": (
        beside("..., N_HUES, HUE_MAX = 99"),
        note("N_HUES"),
        warning("HUE_MAX"),
    ),
    "no sentinel before a member set apart": (
        beside("..., N_HUES, PINK = 99"),
        warning("N_HUES PINK"),
    ),
    "no sentinel before a counted placeholder": (
        beside("..., N_HUES, INVALID"),
        warning("N_HUES"),
        note("INVALID"),
    ),
    "member before a placeholder set apart": (
        beside("..., PINK, INVALID = 99"),
        warning("PINK"),
        note("INVALID"),
    ),
    "sentinel before padding": (beside("..., N_HUES, FORCE_DWORD"), note("N_HUES")),
    "alias of a member does not hide the sentinel's place": (
        beside("..., PINK, N_HUES, ROSE = PINK"),
        *[warning("PINK -ROSE"), note("N_HUES")],
    ),
    "value is named by its member, not by a range's end": (
        beside("..., WARM_BEGIN = 7, PINK = 7"),
        warning("PINK -WARM_BEGIN"),
    ),
    "placeholder with the enum's plural name": (
        beside("NO_ERROR_FLAGS, ...").replace("color", "flags"),
        note("NO_ERROR_FLAGS"),
    ),
    "placeholder before a number": (beside("HUE_MASK_2, ..."), note("HUE_MASK_2")),
    "maximum with a small number is no padding": (beside("..., MAX = 9"), note("MAX")),
    "size before counted padding": (beside("..., SIZE = 9, FORCE_DWORD"), warning("SIZE")),
    "placeholder with the name of the enum's namespace": (
        f"namespace gfx {{ {beside('GFX_NONE, ...')} }}",
        note("GFX_NONE"),
    ),
    "padding that is an alias of the sentinel": (
        beside("..., N_HUES, MAX_ENUM = N_HUES"),
        note("N_HUES"),
    ),
    "sentinel before an alias": (beside("..., N_HUES, NAVY = BLUE"), note("N_HUES")),
    "maximum of something, after the prefix": (prefixed("..., C_HUE_MAX"), note("C_HUE_MAX")),
    "size of something, after the prefix": (prefixed("..., C_HUE_SIZE"), warning("C_HUE_SIZE")),
    "bare count, after the prefix": (prefixed("..., C_CNT"), note("C_CNT")),
    "leading word by itself": (beside("..., NUMBER"), warning("NUMBER")),
    "maximum after a minimum": (beside("MIN_HUE, ..., MAX_HUE"), warning("MIN_HUE MAX_HUE")),
    "end after a start": (beside("HUE_START, ..., HUE_END"), warning("HUE_START HUE_END")),
    "size after another size": (beside("PEN_SIZE, ..., INK_SIZE"), warning("PEN_SIZE INK_SIZE")),
    "bare count after a name that starts so": (
        beside("CNT_BITS, ..., CNT"),
        warning("CNT_BITS"),
        note("CNT"),
    ),
    "underscore marks a sentinel all the same": (
        beside("MIN_HUE, ..., _MAX_HUE"),
        warning("MIN_HUE"),
        note("_MAX_HUE"),
    ),
}


@cases(ROLES)
def test_role_of_a_member(project, case):
    check(project, *case)


FOUR = enum("RED, GREEN, BLUE, PINK")


def otherwise(statement):
    return COLOR + switch("RED GREEN", otherwise=statement)


def groups(*labels):
    """A switch that gives these labels, and lacks one member."""
    rows = dict(zip(series(len(labels)).split(), labels, strict=True))
    return long_enum(len(labels) + 1) + switch(**rows)


def constants(head, members):
    return f"{head} {{ {members} }};\n" + switch("RED GREEN", head="name(int c)")


def nested(default="", after=""):
    """The switch is within an `if`."""
    rows = arms("RED GREEN", 's = "{}"; break;')
    lines = ["if (loud) {", "switch (c) {", *rows, default, "}", "}", after]
    return COLOR + function("void show(enum color c)", *lines)


def in_function(head, arm, *after, default='default: s = "?";'):
    return COLOR + function(head, "switch (c) {", *arms("RED GREEN", arm), default, "}", *after)


BITS = "RED = 1, GREEN = 2, BLUE = 4, MIX_A = 3, MIX_B = 5, MIX_C = 6, MIX_D = 7"
ASSIGNS = 's = "{}"; break;'

PURPOSES = {
    "covers half": (long_enum(8) + switch(series(4)), note("M_AE M_AH")),
    "covers more than half": (long_enum(7) + switch(series(4)), warning("M_AE M_AG")),
    "covers half, and lacks only two": (FOUR + switch("RED GREEN"), warning("BLUE PINK")),
    "covers two, and lacks three": (long_enum(5) + switch(series(2)), note("M_AC")),
    "parser lacks over a third": (long_enum(10) + parser(series(6)), note("parse M_AG")),
    "parser lacks a third": (long_enum(9) + parser(series(6)), warning("parse M_AG")),
    "small parser lacks two": (long_enum(5) + parser(series(3)), warning("parse M_AD")),
    "parser lacks eleven": (long_enum(41) + parser(series(30)), note("parse")),
    "parser lacks ten": (long_enum(40) + parser(series(30)), warning("parse")),
    "to-string function lacks eleven": (long_enum(41) + switch(series(30)), warning("name")),
    "sorts into groups": (groups("hot", "hot", "cold", "cold"), note("M_AE")),
    "one repeat makes no groups": (groups("hot", "hot", "cold"), warning("M_AD"), note("hot")),
    "few repeats make no groups": (
        groups("hot", "hot", "cold", "cold", "e", "f", "g", "h"),
        *[warning("M_AI"), note("hot"), note("cold")],
    ),
    "pieces of a message": (COLOR + switch(RED="error: ", GREEN="fine: "), note("BLUE")),
    "one piece of a message": (COLOR + switch(RED="error: ", GREEN="fine"), warning("BLUE")),
    "hands the value on": (otherwise("return other_name(c);"), note("BLUE")),
    "hands the value on in a cast": (otherwise("return other_name((int)c);"), note("BLUE")),
    "hands on to another switch": (otherwise("switch (mode) { case 1: go(); }"), note("BLUE")),
    "calls without the value": (otherwise("return other_name(mode);"), warning("BLUE")),
    "complains of the value": (otherwise("complain(c);"), warning("BLUE")),
    "gives the number": (otherwise("return std::to_string(c);"), warning("BLUE")),
    "formats the number": (otherwise("return format(pattern, c);"), warning("BLUE")),
    "puts the number in a text": (otherwise('return text("color %d", c);'), warning("BLUE")),
    "lists of constants": (
        constants("enum", "RED = 1, GREEN = 2, BIG = 1, HUGE = 3"),
        note("HUGE"),
    ),
    "one list of constants": (constants("enum", "RED = 1, GREEN = 2, HUGE = 3"), warning("HUGE")),
    "repeated numbers in a named enum": (
        constants("enum color", "RED = 1, GREEN = 2, BIG = 1, HUGE = 3"),
        warning("HUGE"),
    ),
    "alias in an unnamed enum": (
        constants("enum", "RED = 1, GREEN = 2, ROUGE = RED, HUGE = 3"),
        warning("HUGE"),
    ),
    "lacks just the bits": (enum(BITS) + switch("MIX_A MIX_B MIX_C MIX_D"), note("RED GREEN BLUE")),
    "lacks not just the bits": (enum(BITS) + switch("MIX_A MIX_B MIX_C RED"), warning("MIX_D")),
    "lacks the only two bits": (
        enum("BLACK, RED, GREEN, YELLOW") + switch("BLACK YELLOW"),
        warning("RED GREEN"),
    ),
    "nested, with no default": (nested(), warning("show BLUE", "t.cpp:4")),
    "nested, with a default": (nested("default: break;"), note("BLUE")),
    "nested, and the function names the rest": (nested(after="use(BLUE);"), note("BLUE")),
    "nested parser with an else": (
        COLOR
        + function(
            "enum color parse(const char* s)",
            "if (s) {",
            'if (!strcmp(s, "r")) return RED;',
            'else if (!strcmp(s, "g")) return GREEN;',
            "else abort();",
            "}",
        ),
        note("BLUE"),
    ),
    "after another switch": (
        COLOR + switch("RED GREEN").replace("switch", "switch (mode) { case 1: go(); }\nswitch"),
        note("BLUE"),
    ),
    "label is only returned": (
        in_function("const char* name(color c)", ASSIGNS, "return s;"),
        warning("BLUE"),
    ),
    "label is used on the way": (
        in_function("const char* name(color c)", ASSIGNS, "log(s);", "return s;"),
        note("BLUE"),
    ),
    "label is used by a void function": (
        in_function("void show(color c)", ASSIGNS, "puts(s);"),
        note("BLUE"),
    ),
    "label is only stored by a void function": (
        in_function("void show(color c)", ASSIGNS),
        warning("BLUE"),
    ),
    "label is one of several arguments": (
        in_function("Error make(color c)", 'return Error(7, "{}");'),
        note("BLUE"),
    ),
    "long function goes on": (
        in_function("int run(color c)", ASSIGNS, *["step();"] * 12, "return 0;"),
        note("BLUE"),
    ),
}


@cases(PURPOSES)
def test_table_that_looks_partial_by_design_gets_a_note(project, case):
    check(project, *case)
