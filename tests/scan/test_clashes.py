"""Functions that the user's headers have, and that our default ones would clash with."""

import pytest

COLOR = "#include <iosfwd>\n#include <string_view>\nnamespace n { enum class Color { Red };\n"
ITEMS = "to_string, from_string, ostream, values"


@pytest.mark.parametrize(
    ("declared", "gone"),
    [
        ("const char* to_string(Color);", "'to_string'"),
        ("[[nodiscard]] int to_string(const n::Color& color);", "'to_string'"),
        ("inline int to_string(Color, bool = true) { return 0; }", "'to_string'"),
        ("inline std::ostream& operator << (std::ostream& o, Color) { return o; }", "'operator<<'"),
        ("struct S { friend void operator<<(std::ostream&, Color) {} };", "'operator<<'"),
        ("auto& operator<<(::std::ostream&, const Color&);", "'operator<<'"),
        ("bool is_valid(Color) = delete;", "'is_valid'"),
        ("Color color_from_string(std::string_view name);", "'color_from_string'"),
        ("int from_string(const char*, std::size_t, Color&);", "'from_string' and 'color_from"),
    ],
)
def test_ours_is_left_out(scan, declared, gone):
    said = scan.generate(f"{COLOR}{declared}\nenum class Tone {{ Low }}; }}", emit=ITEMS).err
    assert said.count("warning:") == 1
    assert said.startswith("a.hpp:4:") and gone in said
    scan.holds('is(n::Tone::Low, "Low") && n::color_values_count == 1')


@pytest.mark.parametrize(
    "declared",
    [
        "constexpr const char* to_string(Color) noexcept;",
        "std::ostream& operator<<(std::ostream&, Color);",
        "const char* to_string(Color, int);",
        "const char* to_string(int);",
        "namespace in { int to_string(Color); }",
        "struct S { static int to_string(Color); };",
        "struct S { struct Color; }; int to_string(S::Color);",
        "template <class T> int to_string(Color, T* = nullptr);",
        "Color color_from_string(const char* name, int base);",
        "\n#if 0\nint to_string(Color);\n#endif\n",
    ],
)
def test_what_is_no_clash(scan, declared):
    assert scan.generate(f"{COLOR}{declared} }}", emit=ITEMS).err == ""
    scan.holds('is(n::Color::Red, "Red") && n::color_from_string("Red")')


def generate_c(project, declared, output="n.h: {"):
    project.write("lib.h", f"#pragma once\nenum lane {{ SLOW }};\n{declared}\n")
    schema = f"version: 1\nlanguage: c\nscan: lib.h\noutputs:\n  {output}emit: to_string}}\n"
    return project.generate(schema).err


@pytest.mark.parametrize(
    "declared",
    [
        "const char* lane_to_string(enum lane);",
        "#define API(type) extern type\nAPI(char*) lane_to_string(int, int);",
        "#define lane_to_string(lane) 0",
        '#include "far.h"',
    ],
)
def test_in_c_the_name_is_enough(project, declared):
    project.write("far.h", "int lane_to_string(void);\n")
    assert "lane_to_string" in generate_c(project, declared)
    project.write("m.c", '#include "n.h"\n')
    project.compile("-fsyntax-only", "m.c", standard="c99")


def test_what_c_code_of_ours_defines(project):
    main = '#include <stdio.h>\n#include "%s"\nint main(void) { puts(lane_to_string(SLOW)); }\n'
    assert generate_c(project, "static inline const char* lane_to_string(enum lane);") == ""
    assert project.execute(main % "n.h", standard="c99") == "SLOW\n"
    (project.root / "n.h").unlink()
    declared = "typedef const char* text;\ntext lane_to_string(enum lane);"
    assert generate_c(project, declared, "n.h.c: {") == ""
    assert project.execute(main % "lib.h", "n.h.c", standard="c99") == "SLOW\n"


def test_only_a_header_that_the_output_includes_counts(project):
    project.write("util.h", "int lane_to_string(void);\n")
    assert generate_c(project, "") == ""
    assert "util.h:1:5: warning" in generate_c(project, "", "n.h: {includes: util.h, ")
    project.write("s.yaml", project.read("s.yaml").replace("includes: util.h, ", ""))
    project.edit("s.yaml", "scan: lib.h", "scan: [lib.h, util.h]")
    assert project.run("generate", "s.yaml").err == ""


@pytest.mark.parametrize(
    "declared",
    [
        "#ifdef OWN\ninline int to_string(Color) { return 7; }\n#endif",
        '}\n#ifdef OWN\n#include "own.hpp"\n#endif\nnamespace n {',
    ],
)
def test_ours_stays_in_the_builds_that_lack_theirs(scan, declared):
    own = "#ifndef OWN_H\n#define OWN_H\nnamespace n { int to_string(Color); }\n#endif\n"
    scan.project.write("own.hpp", own)
    assert "if defined(OWN" in scan.generate(f"{COLOR}{declared}\n}}", emit=ITEMS).err
    scan.holds('is(n::Color::Red, "Red")')
    scan.holds("std::is_same_v<decltype(to_string(n::Color::Red)), int>", flags=["-DOWN"])


def test_a_friend_means_the_enum_of_its_class(scan):
    inner = "struct S { enum Color { Blue }; friend int to_string(Color) { return 0; } };"
    said = scan.generate(f"{COLOR}{inner} }}").err
    assert said.count("warning:") == 1 and "n::S::Color" in said
    scan.holds('is(n::Color::Red, "Red")')


def test_a_source_file_cannot_define_a_function_of_other_types(project):
    assert "lane_to_string" in generate_c(project, "char* lane_to_string(int);", "n.c: {")
    project.compile("-fsyntax-only", "n.c", standard="c99")


def test_a_macro_that_stands_in_for_ours_in_some_builds(project):
    stub = '#ifdef TINY\n#define lane_to_string(lane) "?"\n#endif'
    generate_c(project, stub, "n.c: {header: n.h, ")
    main = '#include <stdio.h>\n#include "n.h"\nint main(void) { puts(lane_to_string(SLOW)); }\n'
    assert project.execute(main, "n.c", standard="c99") == "SLOW\n"
    assert project.execute(main, "n.c", "-DTINY", standard="c99") == "?\n"


def test_a_macro_that_only_renames_ours(project):
    assert generate_c(project, "#define lane_to_string lib_lane_to_string") == ""
    assert "SLOW" in project.read("n.h")


def test_an_enum_whose_name_is_in_that_of_the_function(scan):
    header = "enum class String { A };\nenum class Other { B };\nint to_string(String);\n"
    assert "'to_string' of 'String'" in scan.generate(header).err
