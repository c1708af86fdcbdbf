"""Enums as headers declare them. The compiler confirms each number, through the assertions."""

import re

import pytest
import yaml

HEADER = "enum color { RED, GREEN };\n"


def imported(project, text, *options, name="e.hpp"):
    project.write(name, text)
    result = project.run("import", name, "-o", "s.yaml", "--list", *options)
    assert result.status == 0, result.err
    assert project.run("generate", "s.yaml").status == 0
    return yaml.load(project.read("s.yaml"), yaml.BaseLoader)["enums"], result.err


def compiles(project, *flags, name="s_gen.hpp"):
    standard = "c++17" if name.endswith("pp") else "c99"
    source = project.write("use.cpp" if "+" in standard else "use.c", f'#include "{name}"\n')
    project.compile("-fsyntax-only", *flags, source, standard=standard)


def test_schema_is_short_and_the_functions_work(project):
    header = """
        #pragma once
        typedef enum { GFX_MODE_OFF, GFX_MODE_ON, GFX_MODE_AUTO = 0x10, GFX_MODE_COUNT } gfx_mode_t;
    """
    enums, _ = imported(project, header, name="e.h")
    assert enums["gfx_mode_t"] == {
        "prefix": "GFX_MODE_",
        "labels": "identifier",
        "external": "e.h",
        "values": [
            {"OFF": {"value": "0"}},
            "ON",
            {"AUTO": {"value": "0x10"}},
            {"COUNT": {"sentinel": "true"}},
        ],
    }
    main = """
        #include "s_gen.h"
        #include <stdio.h>
        int main(void) {
          gfx_mode_t mode = GFX_MODE_OFF;
          if (gfx_mode_from_string("GFX_MODE_AUTO", 13, &mode)) puts(gfx_mode_to_string(mode));
          puts(gfx_mode_to_string(GFX_MODE_COUNT));
        }
    """
    assert project.execute(main, standard="c99") == "GFX_MODE_AUTO\n<unknown>\n"


def test_declarations_of_every_form(project):
    header = """
        #pragma once
        #include <cstdint>
        #define API __attribute__((visibility("default")))
        #define BIT(n) (1ull << (n))
        #define LIST(X) X(Ant) X(Bee)
        namespace a::b {
        constexpr int kBase = 40;
        enum class API Wide : std::uint64_t { Low = BIT(1), High = BIT(63), All = ~0ull };
        struct Outer { enum Kind { One = kBase + 1, Two, Char = 'x', Cast = (int)-2 }; };
        enum class Aged { New, Old [[deprecated("use New")]] = New, Other };
        enum Defined {
          D_FIRST = 1,
        #define D_FIRST D_FIRST
        #ifdef EXTRA
          D_EXTRA = 2,
        #endif
          D_REAL = 0x7FFFFFFF,
        };
        enum class Bug {
        #define MEMBER(name) name,
          LIST(MEMBER)
        };
        }
        namespace c { enum class Aged { Young = 5 }; }
    """
    enums, _ = imported(project, header)
    assert enums["Wide"]["underlying"] == "uint64_t"
    assert enums["Outer::Kind"]["values"][:2] == [{"One": {"value": "41"}}, "Two"]
    assert enums["Bug"]["values"] == [{"Ant": {"value": "0"}}, "Bee"]
    assert enums["Defined"]["values"][-1] == {"REAL": {"value": "0x7FFFFFFF"}}
    assert "Old: {same_as: New, deprecated: use New}" in project.read("s.yaml")
    assert len(enums) == 6
    compiles(project)
    compiles(project, "-DEXTRA")


@pytest.mark.parametrize("members", ["A, B = sizeof(long), C", "A,\n#ifdef X\nB,\n#endif\nC"])
def test_one_doubtful_number_leaves_out_all(project, members):
    enums, _ = imported(project, f"#pragma once\nenum class E {{ {members} }};\n")
    assert "value:" not in project.read("s.yaml") and len(enums["E"]["values"]) == 3
    compiles(project)


def test_preprocessor_shows_what_macros_hide(project):
    project.write("inc/list.h", "#define SOME_LIST Ant, Bee = BASE\n#define OPEN namespace zoo {\n")
    header = "#pragma once\n#include <list.h>\nOPEN\nenum Animal { SOME_LIST };\n}\n"
    enums, _ = imported(project, header, "-Iinc", "-DBASE=7")
    assert enums["Animal"]["values"] == ["Ant", "Bee"]
    compiles(project, "-Iinc", "-DBASE=7")

    result = project.run("import", "e.hpp", "--list")
    assert (result.status, result.out) == (0, "")
    assert re.search(r"e\.hpp:4:6: warning: .*'Animal'.*'SOME_LIST'", result.err)


def test_enums_of_included_headers_are_not_imported(project):
    project.write("theirs.h", "enum theirs { T1, T2 };\n")
    header = '#ifdef NEVER\n#include <none.h>\n#endif\n#include "theirs.h"\n' + HEADER
    assert list(imported(project, header)[0]) == ["color"]


def test_works_without_a_compiler(project, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    enums, _ = imported(project, HEADER, name="e.h")
    assert enums["color"]["values"] == [{"RED": {"value": "0"}}, "GREEN"]


def test_each_skip_has_its_place_and_reason(project):
    header = """
        enum { LONELY };
        class C { enum Secret { S1, S2 }; };
        template <class T> struct Box { enum Side { Left, Right }; };
        enum class Kept { Yes };
    """
    enums, said = imported(project, header)
    assert list(enums) == ["Kept"]
    for warning in (
        "1:1: warning: .*anonymous",
        "2:16: .*'C::Secret'.*private",
        "3:38: .*template",
    ):
        assert re.search(f"e.hpp:{warning}", said)


def test_enum_selects_and_offers_the_nearest_name(project):
    enums, _ = imported(project, HEADER + "enum size { BIG, SMALL };", "--enum", "size")
    assert list(enums) == ["size"]
    result = project.run("import", "e.hpp", "--enum", "colour")
    assert result.status == 2 and "did you mean 'color'?" in result.err


def test_output_is_standard_output_or_a_new_file(project):
    project.write("e.h", HEADER)
    project.write("s.yaml", "mine")
    refused = project.run("import", "e.h", "-o", "s.yaml")
    assert (refused.status, project.read("s.yaml")) == (2, "mine") and "--force" in refused.err
    assert project.run("import", "e.h", "-o", "e.h", "--force").status == 2
    assert project.run("import", "e.h", "-o", "s.yaml", "--force").status == 0
    assert project.run("import", "e.h").out == project.read("s.yaml").replace("s_gen", "enums_gen")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.encode("latin-1"),
    ],
    ids=["bom", "utf-16", "crlf", "trailing-spaces", "latin-1"],
)
def test_files_as_people_save_them(project, save):
    text = """// Grüße
        enum color { RED, GREEN, BLUE };
        const char* name(enum color c) {
          switch (c) { case RED: return "r"; case GREEN: return "g"; default: return "?"; }
        }
    """
    project.write("e.c", text.encode())
    clean = project.run("import", "e.c").out, project.run("audit", "e.c").out
    project.write("e.c", save(text))
    assert "RED: {value: 0, label: r}" in clean[0] and "BLUE" in clean[1]
    assert (project.run("import", "e.c").out, project.run("audit", "e.c").out) == clean


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ('const char* const n[] = {"a", "b", "c"};\nconst char* f(enum u c) { return n[c]; }', 0),
        ("enum { LONELY };", 0),
        ("int other;", 2),
    ],
)
def test_run_fails_only_if_there_is_nothing_to_take_or_leave(project, code, status):
    project.write("u.h", "enum u { U0,\n#ifdef X\nUX,\n#endif\nU1, U2 };\n")
    project.write("a.c", f'#include "u.h"\n{code}\n')
    result = project.run("import", "a.c")
    assert (result.status, result.out) == (status, "")
    assert ("warning:" in result.err) == (status == 0)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("enum color {\nRED, // enumsmith: {nonsense: 1}\nGREEN };", "nonsense"),
        ("enum color { RED, GREEN, MORE(x) };", "MORE"),
    ],
)
def test_enum_that_scan_cannot_read_is_listed_with_the_reason(project, header, cause):
    project.write("e.h", header + "\nenum size { BIG, SMALL };")
    body = 'switch (c) { case RED: return "r"; case GREEN: return "g"; default: return "?"; }'
    project.write("a.c", f'#include "e.h"\nconst char* name(enum color c) {{ {body} }}')
    result = project.run("import", ".")
    schema = yaml.safe_load(result.out)
    assert schema["scan"]["only"] == "size" and len(schema["enums"]["color"]["values"]) == 2
    assert re.search(f"e.h:1:6: note: 'color' .*{cause}", result.err)
    assert "note:" not in project.run("import", ".", "--list").err


def test_listed_members_that_may_be_equal_compile(project):
    header = (
        "#pragma once\n#include <errno.h>\nenum wait { Again = EAGAIN, Block = EWOULDBLOCK };\n"
    )
    imported(project, header, name="e.h")
    main = """
        #include <stdio.h>
        #include "s_gen.h"
        int main(void) { puts(wait_to_string(Again)); }
    """
    assert project.execute(main, standard="c99") == "Again\n"


def test_listed_enum_keeps_the_if_around_it(project):
    imported(project, "#pragma once\n#ifdef NET\nenum class Port { A, B };\n#endif\n" + HEADER)
    compiles(project)
    compiles(project, "-DNET")


@pytest.mark.parametrize("options", [[], ["--list"]], ids=["scanned", "listed"])
def test_enums_of_one_name_and_of_both_languages_share_a_schema(project, options):
    project.write("c.h", "#pragma once\nstruct job { enum state { IDLE, BUSY } now; };\n")
    header = """
        #pragma once
        enum class Kind { Old, New = Old, Other };
        namespace a { namespace b { enum class Kind { X, Y }; } enum class Spare { P }; }
    """
    project.write("e.hpp", header)
    assert project.run("import", ".", "-o", "s.yaml", *options).status == 0
    assert project.run("generate", "s.yaml").status == 0
    assert ("values:" in project.read("s.yaml")) == bool(options)
    main = """
        #include <iostream>
        #include "s_gen.hpp"
        int main() {
          std::cout << to_string(Kind::New) << to_string(a::b::Kind::Y) << to_string(a::Spare::P)
                    << to_string(job::BUSY);
        }
    """
    assert project.execute(main) == "OldYPBUSY"


def test_enum_whose_functions_would_clash_is_left(project):
    project.write("e.h", "enum tone { LOW, HIGH };\ntypedef enum { DULL, SHARP } tone_t;\n")
    result = project.run("import", "e.h", "-o", "s.yaml")
    assert result.status == 0 and re.search("e.h:2:\\d+: warning: .*'tone_t'", result.err)
    assert project.run("generate", "s.yaml").status == 0


def test_output_leaves_out_enums_that_it_cannot_name(project):
    body = 'switch (c) { case %s: return "x"; case %s: return "y"; } return "?";'
    hidden = (
        f"class C {{ enum Secret {{ S1, S2 }}; auto f(Secret c) {{ {body % ('S1', 'S2')} }} }};"
    )
    project.write("e.hpp", f"#pragma once\n{HEADER}{hidden}\n")
    project.write("a.cpp", f"enum own {{ O1, O2 }};\nauto g(own c) {{ {body % ('O1', 'O2')} }}\n")
    result = project.run("import", ".", "-o", "s.yaml")
    assert re.search("a.cpp:1:6: note: .*'own'", result.err) and "'C::Secret'" in result.err
    assert project.run("generate", "s.yaml").status == 0
    assert project.run("dump", "s.yaml").out.count('"label": "x"') == 2
    compiles(project)


def test_what_a_header_says_in_its_comments_stands(project):
    header = """
        // enumsmith: {prefix: OP_, labels: lowercase, sentinels: OP_COUNT}
        enum op { OP_ADD, OP_NEG, OP_COUNT };
        enum scratch { S_A, S_B }; // enumsmith: ignore
    """
    project.write("e.h", header)
    assert project.run("import", "e.h", "-o", "s.yaml").status == 0
    dumped = project.run("dump", "s.yaml").out
    assert '"label": "neg"' in dumped and "scratch" not in dumped
