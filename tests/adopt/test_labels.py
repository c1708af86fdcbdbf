"""The labels that `import` takes. The generated functions are run beside the hand-written ones."""

import json
import re

import pytest
import yaml
from support.auditing import COLOR, parser, switch

C_HEADER = """
    #pragma once
    typedef enum { COLOR_RED, COLOR_GREEN, COLOR_DARK_BLUE, COLOR_COUNT } color_t;
"""
CPP_HEADER = """
    #pragma once
    namespace gfx { enum class Color { Red, Green, DarkBlue }; }
"""
C_START = '#include <stdio.h>\n#include <string.h>\n#include "e.h"\n'
CPP_START = """
    #include <iostream>
    #include <map>
    #include <sstream>
    #include <string>
    #include "e.hpp"
    using gfx::Color;
"""

C_TABLES = {
    "switch, with text that YAML would misread": r"""
        const char* name(color_t c) {
          switch (c) {
          case COLOR_RED: return "no: \"$x\" #1\n";
          case COLOR_GREEN: return "12";
          case COLOR_DARK_BLUE: return " Grün ";
          default: return "?";
          }
        }""",
    "case macro": """
        #define CASE(x) case COLOR_##x: return #x;
        const char* name(color_t c) {
          switch (c) { CASE(RED) CASE(GREEN) CASE(DARK_BLUE) default: return "other"; }
        }""",
    "prefix dropped by a sum": """
        #define CASE(x) case x: return #x + 6
        const char* name(color_t c) {
          switch (c) { CASE(COLOR_RED); CASE(COLOR_GREEN); CASE(COLOR_DARK_BLUE); default: break; }
          return "other";
        }""",
    "wrapped labels": """
        #define IN_FLASH(s) ((const char*)(s))
        const char* name(color_t c) {
          switch (c) {
          case COLOR_RED: return IN_FLASH("red");
          case COLOR_GREEN: return IN_FLASH("green");
          case COLOR_DARK_BLUE: return IN_FLASH("dark" "-blue");
          default: return IN_FLASH("none");
          }
        }""",
    "assignment": """
        const char* name(color_t c) {
          const char* text = "none";
          switch (c) {
          case COLOR_RED: text = "true"; break;
          case COLOR_GREEN: text = "null"; break;
          case COLOR_DARK_BLUE: text = ""; break;
          default: break;
          }
          return text;
        }""",
    "chain": """
        const char* name(color_t c) {
          if (c == COLOR_RED) return "r";
          if (COLOR_GREEN == c) return "g";
          if (c == COLOR_DARK_BLUE) return "b";
          return "?";
        }""",
    "array": """
        static const char* const names[] = {"red", "green", "dark_blue"};
        const char* name(color_t c) { return c < COLOR_COUNT ? names[c] : "none"; }""",
    "designated array": """
        static const char* const names[] = {
          [COLOR_GREEN] = "Green", [COLOR_RED] = "Red", [COLOR_DARK_BLUE] = "DarkBlue"};
        const char* name(color_t c) { return names[c]; }""",
    "struct rows": """
        static const struct { int size; const char* text; } rows[] = {
          {1, "red"}, {.size = 2, .text = "green"}, {3, "blue"}};
        const char* name(color_t c) { return (unsigned)c < COLOR_COUNT ? rows[c].text : "?"; }""",
    "pairs": """
        static const struct { const char* text; color_t color; } pairs[] = {
          {"b", COLOR_DARK_BLUE}, {"r", COLOR_RED}, {"g", COLOR_GREEN}};
        const char* name(color_t c) {
          for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; ++i)
            if (pairs[i].color == c) return pairs[i].text;
          return "?";
        }""",
}
CPP_TABLES = {
    "stream": """
        void print(std::ostream& out, Color c) {
          switch (c) {
          case Color::Red: out << "red"; break;
          case Color::Green: out << "green"; break;
          case Color::DarkBlue: out << "dark blue"; break;
          }
        }
        std::string name(Color c) { std::ostringstream out; print(out, c); return out.str(); }""",
    "member function": """
        struct Pen {
          Color color;
          std::string text() const {
            switch (color) {
            case Color::Red: return std::string("Red");
            case Color::Green: return std::string("Green");
            case Color::DarkBlue: return std::string("Navy");
            }
            return std::to_string(int(color));
          }
        };
        std::string name(Color c) { return Pen{c}.text(); }""",
    "number as input": """
        const char* of_code(int code) {
          switch (code) {
          case (int)Color::Red: return "RED";
          case (int)Color::Green: return "GREEN";
          case static_cast<int>(Color::DarkBlue): return "DARK_BLUE";
          }
          return "?";
        }
        std::string name(Color c) { return of_code(int(c)); }""",
    "map": """
        static const std::map<Color, std::string> names = {
          {Color::Red, "r"}, {Color::Green, "g"}, {Color::DarkBlue, "b"}};
        std::string name(Color c) { return names.at(c); }""",
}


def imported(project, *arguments):
    """What the run said. Its schema is generated."""
    result = project.run("import", *arguments, "-o", "s.yaml")
    assert result.status == 0, result.err
    assert project.run("generate", "s.yaml")[::2] == (0, "")
    return result.err


def labels(project):
    """By enumerator, of the schema's only enum."""
    [enum] = json.loads(project.run("dump", "s.yaml").out)["enums"]
    return {member["identifier"]: member["label"] for member in enum["members"]}


@pytest.mark.parametrize("form", C_TABLES)
def test_c_table(project, form):
    project.write("e.h", C_HEADER)
    project.write("t.c", C_START + C_TABLES[form] + "\n")
    imported(project, ".")
    main = """
        #include "t.c"
        #include "s_gen.h"
        int main(void) {
          for (color_t c = COLOR_RED; c < COLOR_COUNT; ++c) {
            color_t back = COLOR_COUNT;
            int is_parsed = color_from_string(name(c), strlen(name(c)), &back);
            printf("%d", is_parsed && back == c && !strcmp(name(c), color_to_string(c)));
          }
        }
    """
    assert project.execute(main, standard="c99", flags=["-Wall", "-Werror"]) == "111"


@pytest.mark.parametrize("form", CPP_TABLES)
@pytest.mark.parametrize("options", [[], ["--list"]], ids=["scanned", "listed"])
def test_cpp_table(project, form, options):
    project.write("e.hpp", CPP_HEADER)
    project.write("t.cpp", CPP_START + CPP_TABLES[form] + "\n")
    imported(project, "t.cpp", *options)
    main = """
        #include "t.cpp"
        #include "s_gen.hpp"
        int main() {
          for (Color c : {Color::Red, Color::Green, Color::DarkBlue})
            std::cout << (name(c) == to_string(c) && gfx::color_from_string(name(c)) == c);
        }
    """
    assert project.execute(main) == "111"


RGB = {"RED": "red", "GREEN": "green", "BLUE": "blue"}
SHORT = {"RED": "r", "GREEN": "g", "BLUE": "b"}
GROUPS = switch(head="kind(enum color c)", RED="warm", GREEN="cool", BLUE="cool")


@pytest.mark.parametrize(
    ("code", "options", "expected"),
    [
        (switch(head="few(enum color c)", RED="r", GREEN="g") + switch(**RGB), [], RGB),
        (switch("RED GREEN") + parser(**SHORT), [], SHORT),
        (parser(**SHORT) + switch(**RGB), [], RGB),
        (switch(**RGB) + GROUPS, [], RGB),
        (switch(**RGB) + parser(**SHORT), ["--table", "parse"], SHORT),
        ("// enumsmith: ignore\n" + switch(**RGB) + parser(**SHORT), [], SHORT),
    ],
    ids=[
        "more members",
        "fuller parser",
        "printer before parser",
        "more labels",
        "named",
        "ignored",
    ],
)
def test_the_fullest_table_gives_the_labels(project, code, options, expected):
    project.write("e.h", COLOR)
    project.write("t.c", '#include "e.h"\n' + code)
    imported(project, ".", *options)
    assert labels(project) == expected


def test_table_selects_its_enum_alone_and_may_be_named_by_its_function(project):
    project.write("e.h", COLOR + "enum size { BIG, SMALL };\n")
    array = 'static const char* const words[] = {"r", "g", "b"};\n'
    project.write(
        "t.c", f'#include "e.h"\n{array}const char* f(enum color c) {{ return words[c]; }}'
    )
    for name in ("words", "f"):
        imported(project, ".", "--table", name, "--force")
        assert labels(project) == SHORT
    result = project.run("import", ".", "--table", "wrods")
    assert result.status == 2 and "'words'" in result.err


@pytest.mark.parametrize("options", [[], ["--list"]], ids=["scanned", "listed"])
def test_equal_labels_stay_and_only_that_enum_gets_no_parser(project, options):
    project.write("e.h", "#pragma once\nenum part { LID, CAP, FOOT };\nenum size { BIG, SMALL };\n")
    pairs = '{LID, "top"}, {FOOT, "under"}, {CAP, "top"}, {FOOT, "under"}'
    project.write(
        "t.cpp", f'#include "e.h"\nconst std::map<part, const char*> NAMES = {{{pairs}}};'
    )
    said = imported(project, ".", *options)
    assert re.search(r"t\.cpp:2:\d+: note: 'part' .*parser.*\"top\"", said)
    main = """
        #include <stdio.h>
        #include "s_gen.h"
        int main(void) {
          enum size size = BIG;
          printf("%s %s %d", part_to_string(LID), part_to_string(CAP),
                 size_from_string("SMALL", 5, &size));
        }
    """
    assert project.execute(main, standard="c99") == "top top 1"
    assert "part_from_string" not in project.read("s_gen.h")


@pytest.mark.parametrize("options", [[], ["--list"]], ids=["scanned", "listed"])
def test_aliases_synonyms_and_gaps(project, options):
    members = "FIRST, RED = FIRST, GREEN, LIME = GREEN, BLUE, PINK, COUNT"
    project.write("e.h", f"#pragma once\nenum color {{ {members} }};\n")
    code = parser(RED="r", LIME="g", BLUE="b", first=['if (!strcmp(s, "navy")) return BLUE;'])
    project.write("t.c", '#include "e.h"\n' + code)
    assert re.search(r"t\.c:2:\d+: note: .*: PINK\n", imported(project, ".", *options))
    main = """
        #include <stdio.h>
        #include "s_gen.h"
        int main(void) {
          enum color color = RED;
          for (int i = 0; i <= COUNT; ++i) printf("%s ", color_to_string((enum color)i));
          printf("%d", color_from_string("b", 1, &color) && color == BLUE);
        }
    """
    assert project.execute(main, standard="c99") == "r g navy <unknown> <unknown> 1"


def test_member_with_two_labels_gets_the_first_and_a_note(project):
    project.write("e.h", COLOR)
    red = '#if A\ncase RED: return "ruby";\n#else\ncase RED: return "rose";\n#endif\n'
    project.write(
        "t.c", '#include "e.h"\n' + switch("GREEN BLUE").replace("  default", red + "default")
    )
    assert re.search('note: RED .*"ruby".*"rose"', imported(project, "."))
    assert labels(project)["RED"] == "ruby"


def test_array_whose_order_is_not_certain_gives_no_labels(project):
    project.write("e.h", "enum u { U0,\n#ifdef X\nUX,\n#endif\nU1, U2 };\n")
    array = 'const char* const n[] = {"a", "b", "c"};\nconst char* f(enum u c) { return n[c]; }'
    project.write("t.c", f'#include "e.h"\n{array}\n')
    assert re.search(r"t\.c:2:\d+: warning: .*'n'", imported(project, "."))
    assert labels(project)["U1"] == "U1"


def test_word_that_is_another_enumerator_is_not_taken_for_it(project):
    project.write("e.h", "enum e { P_A, P_P_A, P_B, P_C };\n")
    table = switch(head="name(enum e c)", P_A="a", P_P_A="other", P_B="b", P_C="c")
    project.write("t.c", '#include "e.h"\n' + table)
    imported(project, ".")
    assert labels(project) == {"P_A": "a", "P_P_A": "other", "P_B": "b", "P_C": "c"}
    assert "scan" in yaml.safe_load(project.read("s.yaml"))


HUES = {"RED": "#f00", "GREEN": "#0f0", "BLUE": "#00f"}


@pytest.mark.parametrize("order", [1, -1])
def test_names_win_over_other_texts_which_get_a_note(project, order):
    tables = [switch(**RGB), switch(head="css(enum color c)", **HUES)]
    project.write("e.h", COLOR)
    project.write("t.c", '#include "e.h"\n' + "".join(tables[::order]))
    assert re.search(r"t\.c:\d+:\d+: note: 'css'", imported(project, "."))
    assert labels(project) == RGB


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], RGB), (["--table", "css"], HUES), (["--table", "gfx::name"], RGB)],
)
def test_each_field_of_text_is_a_table(project, options, expected):
    project.write("e.h", COLOR)
    source = """
        #include "e.h"
        namespace gfx {
        const struct { const char* hex; const char* word; } rows[] = {
          {"#f00", "red"}, {"#0f0", "green"}, {"#00f", "blue"}};
        const char* css(color c) { return rows[c].hex; }
        const char* name(color c) { return rows[c].word; }
        }
    """
    project.write("t.cpp", source)
    imported(project, ".", *options)
    assert labels(project) == expected


@pytest.mark.parametrize(
    ("members", "code"),
    [
        ("RED, GREEN, BLUE, PINK, TEAL", switch(RED="stop", GREEN="go")),
        ("RED, GREEN", switch(RED="stop", GREEN="go").replace("switch", "if (loud) switch")),
    ],
    ids=["few members", "detail of a function"],
)
def test_other_use_of_texts_gives_labels_only_if_it_is_named(project, members, code):
    project.write("e.h", f"enum color {{ {members} }};\n")
    project.write("t.c", '#include "e.h"\n' + code)
    assert re.search(r"t\.c:\d+:\d+: warning: .*'name'.*--table", imported(project, "."))
    assert labels(project)["RED"] == "RED"
    imported(project, ".", "--table", "name", "--force")
    assert labels(project)["RED"] == "stop"


def test_members_own_row_wins_over_its_aliass(project):
    project.write("e.h", "enum color { RED, GREEN, ROUGE = RED };\n")
    project.write("t.c", '#include "e.h"\n' + parser(ROUGE="rouge", RED="red", GREEN="green"))
    imported(project, ".")
    assert labels(project)["RED"] == "red"
