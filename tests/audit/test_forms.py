"""Each form of table is read into rows, and code that only looks like one is passed over."""

import pytest
from support.auditing import (
    COLOR,
    SKIPPED,
    SOUND,
    UNSEEN,
    arms,
    array,
    cases,
    check,
    enum,
    function,
    indexed,
    note,
    parser,
    steps,
    switch,
    warning,
)

RGB = "RED GREEN BLUE"
NAME, PARSE = "const char* name(enum color c)", "enum color parse(const char* s)"
ROW = "struct row { enum color id; const char* text; };\n"


def in_switch(arm, head=NAME, *after):
    return function(head, "switch (c) {", arm, "}", *after)


# What stands between @ and @ is a row, in which KEY is a member and `key` its label.
FORMS = {
    "switch": in_switch('@case KEY: return "key";\n@'),
    "switch with braces": in_switch('@case KEY: { return "key"; }\n@'),
    "switch with comments": in_switch('@case KEY: // Yes.\n /* Yes. */ return "key";\n@'),
    "switch with qualified keys": in_switch('@case color::KEY: return "key";\n@'),
    "switch that assigns": in_switch('@case KEY: s = "key"; break;\n@', NAME, "return s;"),
    "switch that streams": in_switch(
        '@case KEY: os << "key"; break;\n@', "Out& operator<<(Out& os, color c)", "return os;"
    ),
    "switch that prints": in_switch('@case KEY: fputs(out, "key"); break;\n@', "void f(color c)"),
    "switch of wide labels": in_switch('@case KEY: return L"key";\n@'),
    "switch of wrapped labels": in_switch('@case KEY: return tr("key");\n@'),
    "switch in a method": "struct Pen {\n" + in_switch('@case KEY: return "key";\n@') + "};",
    "chain of ==": function(NAME, '@if (c == KEY) return "key";\n@', 'return "?";'),
    "chain of reversed ==": function(NAME, '@if (KEY == c) return "key";\n@', 'return "?";'),
    "chain of else if": function(NAME, '@if (c == KEY) s = "key";\nelse @ s = "?";', "return s;"),
    "chain of == with qualified keys": function(NAME, '@if (c == color::KEY) return "key";\n@'),
    "strcmp": function(PARSE, '@if (strcmp(s, "key") == 0) return KEY;\n@'),
    "strcmp, label first": function(PARSE, '@if (!strcmp("key", s)) return KEY;\n@'),
    "comparison of its own": function(PARSE, '@if (str_equal(s, "key")) return KEY;\n@'),
    "string ==": function(PARSE, '@if (s == "key") { return KEY; }\n@'),
    "compare": function(PARSE, '@if (s.compare("key") == 0) return KEY;\n@'),
    "two labels a step": function(PARSE, '@if (s == "key" || s == "_key") return KEY;\n@'),
    "parser that assigns": function(
        PARSE, '@if (s == "key") c = KEY;\nelse @ abort();', "return c;"
    ),
    "StringSwitch": function(
        PARSE, 'return StringSwitch<color>(s)@.Case("key", KEY)@.Default({});'
    ),
    "StringSwitch with Cases": function(
        PARSE, 'return llvm::StringSwitch<color>(s)@.Cases("key", "_key", KEY)@;'
    ),
    "JSON macro": 'NLOHMANN_JSON_SERIALIZE_ENUM(color, {@{KEY, "key"},\n@})',
    "strict JSON macro": 'NLOHMANN_JSON_SERIALIZE_ENUM_STRICT(color, {@{KEY, "key"},@})',
    "indexed array": indexed('@"key", @'),
    "array of wrapped labels": indexed('@N_("key"), @'),
    "array of arrays of char": 'const char words[][8] = {@"key", @};\n'
    + function(NAME, "return words[c];"),
    "array of structs": 'const info infos[] = {@{"key", 1}, @};\n'
    + function(NAME, "return infos[c].text;"),
    "std::array": 'const std::array<const char*, 3> words = {@"key", @};\n'
    + function(NAME, "return words[c];"),
    "array of wrapped labels, not named as a table": indexed('@N_("key"), @', name="w"),
    "pairs in a loop": 'const std::pair<color, std::string> w[] = {@{KEY, "key"}, @};\n'
    + function(NAME, "for (auto& r : w) if (r.first == c) return r.second.c_str();", "abort();"),
    "array in a function": function(NAME, array('@"key", @'), "return names[c];"),
    "array in a block": function(NAME, "if (loud) {", array('@"key", @'), "puts(names[c]);", "}"),
    "array behind a getter": function(
        "const char* const* all()", array('@"key", @'), "return names;"
    )
    + function(NAME, "return all()[c];"),
    "array from a macro": '#define ALL {@"key", @}\nconst char* const words[3] = ALL;\n'
    + function(NAME, "return words[c];"),
    "designators": array('@[KEY] = "key", @'),
    "designated structs": 'const row rows[] = {@[KEY] = {"key", 1}, @};',
    "pairs": 'const row rows[] = {@{KEY, "key"}, @};',
    "pairs, label first": 'const row rows[] = {@{"key", KEY}, @};',
    "pairs with named fields": ROW + 'struct row rows[] = {@{.text = "key", .id = KEY}, @};',
    "pairs of a struct in a function": function(
        NAME,
        'static const struct { color id; const char* text; } rows[] = {@{KEY, "key"}, @};',
        "for (auto& r : rows) if (r.id == c) return r.text;",
        'return "?";',
    ),
    "make_pair": 'const std::pair<color, Text> names[] = {@std::make_pair(KEY, "key"), @};',
    "vector of pairs": 'const std::vector<std::pair<color, Text>> rows = {@{KEY, "key"}, @};',
    "map": 'const std::map<color, std::string> words = {@{KEY, "key"}, @};',
    "map from labels": 'const std::unordered_map<std::string, color> words{@{"key", KEY}, @};',
}


def filled(form, members):
    before, row, after = form.split("@")
    rows = (row.replace("KEY", name).replace("key", name.lower()) for name in members.split())
    return COLOR + before + "".join(rows) + after


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_gap_is_found_in_each_form(project, form):
    check(project, filled(form, RGB), SOUND)
    check(project, filled(form, "RED GREEN"), warning("color BLUE"))


def searching(loop, test="!strcmp(rows[i].text, s)", first="", end=""):
    entries = f'{{RED, "red"}}, {{GREEN, "green"}}, {{BLUE, "navy"}}{end}'
    hit = "r->id" if "r->" in test else "r.id" if "r.text" in test else "rows[i].id"
    lookup = function(PARSE, first, f"for ({loop}) if ({test}) return {hit};", "abort();")
    return f"{ROW}static const struct row rows[] = {{{entries}}};\n{lookup}"


def finding_in_map(*lines):
    entries = '{"red", RED}, {"green", GREEN}, {"navy", BLUE}'
    lookup = function("color parse(std::string s)", *lines)
    return f"static const std::map<std::string, color> rows = {{{entries}}};\n{lookup}"


FIND = "auto it = rows.find(s);", "if (it == rows.end()) abort();", "return it->second;"
END = ", {0, NULL}"

PARSERS = {
    "loop to a number": searching("int i = 0; i < 3; i++"),
    "loop to the length": searching("size_t i = 0; i < std::size(rows); ++i"),
    "loop to an end mark": searching("int i = 0; rows[i].text != NULL; i++", end=END),
    "loop with a counter from above": searching("i = 0; i < 3; i++", first="int i;"),
    "loop with a pointer": searching(
        "const row* r = rows; r->text; r++", "!strcmp(s, r->text)", end=END
    ),
    "loop over a range": searching("const auto& r : rows", "s == r.text"),
    "map with find": finding_in_map(*FIND),
    "map with find in an if": finding_in_map(
        "if (auto it = rows.find(s); it != rows.end()) return it->second;", "abort();"
    ),
    "map alone": finding_in_map("abort();"),
    "StringSwitch": function(
        PARSE,
        'return StringSwitch<color>(s).Case("red", RED).Case("green", GREEN).Case("navy", BLUE);',
    ),
}


@pytest.mark.parametrize("code", PARSERS.values(), ids=PARSERS)
def test_parser_of_each_form_is_compared_with_the_to_string_function(project, code):
    check(project, COLOR + switch(RGB) + code, warning("name BLUE navy", "t.cpp:6"))
    check(project, COLOR + switch(RGB) + code.replace("navy", "blue"), SOUND)


UNCOMPARED = {
    "loop that does more": searching("int i = 0; i < 3; i++").replace(") if", ") if (on) if"),
    "loop after the input is changed": searching("int i = 0; i < 3; i++", first="s = lower(s);"),
    "loop that compares something else": searching(
        "int i = 0; i < 3; i++", "matches(rows[i].text, s)"
    ),
    "loop that takes every other entry": searching("int i = 0; i < 3; i += 2"),
}


@pytest.mark.parametrize("code", UNCOMPARED.values(), ids=UNCOMPARED)
def test_search_that_is_no_plain_parser_is_not_compared(project, code):
    check(project, COLOR + switch(RGB) + code, SOUND)


def assigning(*statements, head=NAME):
    lines = [f"case {name}: {code}" for name, code in zip(RGB.split(), statements, strict=True)]
    return COLOR + function(head, "switch (c) {", *lines, "}", "return s;")


LAST = 's = "g"; break;', 's = "b"; break;'

BREAKS = {
    "every break": (assigning('s = "r"; break;', *LAST), SOUND),
    "lost break": (assigning('s = "r";', *LAST), warning("name RED", "t.cpp:4")),
    "no break at all": (
        assigning('s = "r";', 's = "g";', 's = "b";'),
        warning("RED"),
        warning("GREEN"),
    ),
    "among numbers": (assigning("s = 1;", "s = 2; break;", "s = 3; break;"), warning("RED")),
    "among numbers, in a larger function": (
        assigning("s = 1;", "s = 2; break;", "s = 3; break;").replace("switch", "if (on) switch"),
        warning("RED"),
    ),
    "enum that is not known": (assigning('s = "r";', *LAST).replace(COLOR, ""), warning("RED")),
    "macro that may hide cases": (assigning('s = "r";', LAST[0], LAST[1] + " MORE(x);"), SKIPPED),
    "two labels, one lost break": (
        assigning("", 's = "g";', 's = "b"; break;').replace(
            "}\n  return", 'case 7: s = "x"; }\n  return'
        ),
        warning("GREEN -RED"),
    ),
    "sets another variable": (assigning('t = "r";', *LAST),),
    "sets one variable twice": (assigning('s = "q"; s = "r"; break;', *LAST),),
    "next case reads the variable": (assigning("s = 1;", "s = s + 2; break;", "s = 3; break;"),),
    "cases that add up": (assigning('*s++ = "r";', '*s++ = "g";', '*s++ = "b";'),),
}


@cases(BREAKS)
def test_lost_break(project, case):
    check(project, *case)


def string_switch(more):
    chain = f'StringSwitch<color>(s).Case("r", RED).Case("g", GREEN){more}'
    return COLOR + function(PARSE, f"return {chain};")


def costs(*lines):
    return COLOR + function("int cost(enum color c)", *lines)


TWO = 'if (c == RED) return "r";', 'if (c == GREEN) return "g";'

LOOKALIKES = {
    "predicate": (costs("return c == RED || c == GREEN;"), UNSEEN),
    "switch of numbers": (costs("switch (c) {", "case RED: return 1;", "case GREEN: return 2; }"),),
    "numbers and a predicate beside a table": (
        COLOR
        + switch(RGB)
        + "int cost(color c) { switch (c) { case RED: return 1; case GREEN: return 2; } }\n"
        + "bool warm(color c) { return c == RED || c == GREEN; }",
    ),
    "numbers within a function, beside a table": (
        COLOR
        + switch(RGB)
        + "int f(color c) { if (on) switch (c) { case RED: return 1; case GREEN: return 2; } }",
        SOUND,
    ),
    "one label": (COLOR + switch("RED"), UNSEEN),
    "one test of two members": (
        COLOR
        + function(
            NAME, "f();", 'if (c == RED || c == GREEN) return "x";', 'if (d == 1) return "y";'
        ),
        UNSEEN,
    ),
    "tests of two inputs": (COLOR + function(NAME, TWO[0], TWO[1].replace("(c", "(d")), UNSEEN),
    "test of two inputs at once": (
        COLOR + function(NAME, *TWO, 'if (d == RED || c == BLUE) return "b";'),
        SOUND,
    ),
    "chain with a test that asks more": (
        COLOR
        + function(NAME, 'if (on && c == RED) return "r";', 'if (on && c == GREEN) return "g";'),
        UNSEEN,
    ),
    "chain after another test": (
        COLOR + function(NAME, "if (off) abort();", *TWO),
        warning("BLUE"),
    ),
    "chain with two members in a step": (
        COLOR + function(NAME, TWO[0], 'if (c == GREEN || c == BLUE) return "green";'),
        SOUND,
    ),
    "chain before much other code": (
        COLOR + function(NAME, *TWO, *["step();"] * 12),
        note("BLUE"),
    ),
    "chain of members in lower case": (
        (COLOR + function(NAME, *TWO)).replace("RED", "red").replace("GREEN", "green"),
        warning("BLUE"),
    ),
    "chain of a header's members": (
        {
            "color.h": enum("kRed, c_green, Pink, cyan, BLUE"),
            "t.cpp": function(
                NAME,
                *(
                    f'if (c == {m}) return "{m}";'
                    for m in ("kRed", "c_green", "Pink", "color::cyan")
                ),
            ),
        },
        warning("BLUE -kRed -c_green -Pink -cyan"),
    ),
    "parser before much other code": (
        COLOR
        + function(PARSE, 'if (s == "r") c = RED;', 'if (s == "g") c = GREEN;', *["f();"] * 12),
        note("BLUE"),
    ),
    "parser of one member": (
        COLOR + function(PARSE, 'if (s == "r") return RED;', 'if (s == "g") other = x;'),
        UNSEEN,
    ),
    "parser that sets a variable of one of two enums": (
        enum("RED, GREEN, PINK", "tint")
        + COLOR
        + function(
            "void f(Text s)", "color c;", 'if (s == "r") c = RED;', 'if (s == "g") c = GREEN;'
        ),
        warning("BLUE"),
    ),
    "StringSwitch within a larger function": (
        string_switch("").replace("return", "if (on) return").replace(";\n}", ";\nreturn BLUE;\n}"),
        note("BLUE"),
    ),
    "switch with a case inside a block": (
        COLOR
        + in_switch(
            " ".join(arms("RED GREEN", 's = "{}"; break;'))
            + " default: if (on) { case BLUE: f(); }"
        ),
        SKIPPED,
    ),
    "switch with an #include in a case": (
        COLOR + switch("RED GREEN", otherwise='\n#include "more.inc"\n'),
        SKIPPED,
    ),
    "switch with a case after the default": (
        COLOR + switch("RED GREEN", otherwise='case BLUE: return "green";'),
        SOUND,
    ),
    "entry that calls with two texts": (COLOR + indexed('"r", BOTH("g", "b")'), SKIPPED),
    "numbers from an #include": (
        COLOR
        + 'int sizes[] = {1,\n#include "more.inc"\n};\n'
        + function("int f(color c)", "return sizes[c];"),
        SKIPPED,
    ),
    "structs from a macro": (
        COLOR + 'info infos[] = {{"r", 1}, MORE};\n' + function(NAME, "return infos[c].text;"),
        SKIPPED,
    ),
    "structs with a zero at the end": (
        COLOR + 'row rows[] = {{RED, "r"}, {GREEN, "g"}, 0};',
        warning("BLUE"),
    ),
    "tests against variables": (
        COLOR + function(NAME, 'if (c == a) return "r";', 'if (c == b) return "g";'),
        UNSEEN,
    ),
    "chain that goes on to another test": (
        COLOR + function(NAME, *TWO, 'else if (is_blue(c)) return "b";'),
        SKIPPED,
    ),
    "chain within a larger function": (
        COLOR + function(NAME, "if (on) {", *TWO, 'else return "?";', "}"),
        note("BLUE"),
    ),
    "parser that goes on to another test": (
        COLOR + parser("RED GREEN", last="else if (is_blue(s)) return pick(s);"),
        SKIPPED,
    ),
    "parser that goes on in an #include": (
        COLOR + parser("RED GREEN", last='#include "more.inc"'),
        SKIPPED,
    ),
    "parser with one step of logic": (
        COLOR + parser("RED GREEN", last='if (s == "b") { warn(); return BLUE; }'),
        SOUND,
    ),
    "parser with mostly logic": (
        COLOR
        + parser("RED GREEN", last='if (s == "a") f(); if (s == "b") g(); if (s == "c") h();'),
    ),
    "parser by prefixes": (COLOR + function(PARSE, *steps(RGB, 's.starts_with("{}")')), SKIPPED),
    "conditional expressions": (
        COLOR + function(NAME, 'return c == RED ? "r" : c == GREEN ? "g" : "?";'),
        SKIPPED,
    ),
    "StringSwitch with a default member": (string_switch(".Default(BLUE)"), SOUND),
    "StringSwitch with another step": (string_switch('.StartsWith("b", BLUE)'), SKIPPED),
    "StringSwitch with a call": (string_switch('.Case("b", pick())'), SKIPPED),
    "StringSwitch with a variable": (string_switch(".Case(blue_text, BLUE)"), SKIPPED),
    "JSON macro with an odd entry": (
        filled(FORMS["JSON macro"], "RED GREEN").replace("})", "MORE})"),
        SKIPPED,
    ),
    "JSON macro with a null": (
        filled(FORMS["JSON macro"], "RED GREEN").replace("})", "{BLUE, nullptr}})"),
        SOUND,
    ),
    "JSON macro in a comment": ("/*\n" + filled(FORMS["JSON macro"], "RED GREEN") + "*/", UNSEEN),
    "switch with a macro for cases": (
        COLOR + switch("RED GREEN").replace("default", "MORE_CASES(x);\ndefault"),
        SKIPPED,
    ),
    "switch with an #include": (
        COLOR + switch("RED GREEN").replace("default", '#include "more.inc"\ndefault'),
        SKIPPED,
    ),
    "switch of macros alone": (COLOR + in_switch("CASE(RED);\nCASE(GREEN);"), SKIPPED),
    "switch with an #else in a case": (
        COLOR
        + switch("RED GREEN", otherwise="\n#if A\nabort(); break;\n#else\nf();\n#endif\ng();"),
        warning("BLUE"),
    ),
    "switch with an idle break": (
        COLOR + in_switch("\n".join(arms("RED GREEN", 'return "{}"; break;'))),
        warning("BLUE"),
    ),
    "cases that do more": (
        COLOR
        + in_switch(
            " ".join(arms("RED GREEN", 'a << "{}"; b << 1; break;')), "void show(color c)"
        ).replace("\n  }", " default: break; }"),
        note("BLUE"),
    ),
    "label that is no text": (COLOR + switch("RED GREEN", BLUE=r"\xff"), SOUND),
    "entry that is no text": (COLOR + indexed(r'"r", "\xff", "b"'), SKIPPED),
    "entry that may be a list": (COLOR + indexed('"r", MORE'), SKIPPED),
    "entry that may be several structs": (
        COLOR + 'row rows[] = {{RED, "r"}, {GREEN, "g"}, MORE};',
        SKIPPED,
    ),
    "entries from an #include": (COLOR + indexed('"r",\n#include "more.inc"\n'), SKIPPED),
    "pairs whose labels are macros": (
        COLOR
        + "const row rows[] = {{RED, NAME_R}, {GREEN, NAME_G}};\n"
        + function(NAME, "return rows[c].text;"),
        SKIPPED,
    ),
    "one pair": (COLOR + 'const row rows[] = {{RED, "r"}};', UNSEEN),
    "pairs that repeat a member are a parser's": (
        enum("RED, GREEN") + 'const row rows[] = {{RED, "r"}, {RED, "q"}, {GREEN, "q"}};',
        warning("RED GREEN q"),
    ),
    "array named as a table, with no enum": (array("x y z"), SKIPPED),
    "array of other texts": (
        COLOR + array("x y", "paths") + function("void load(int n)", "open(paths[n]);"),
        UNSEEN,
    ),
}


@cases(LOOKALIKES)
def test_code_that_is_no_plain_table(project, case):
    check(project, *case)
