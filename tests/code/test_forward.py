"""The output keys `forward_declare` and `fragment`."""

import pytest
from support.messages import assert_reported

HEAVY = """
    #pragma once
    #include <cstdint>
    #define HEAVY_WAS_READ
    namespace db {
    enum class Join : std::uint8_t { Inner, Outer };
    enum class Order { Up, Down };
    }
"""
LISTED = """
    version: 1
    namespace: db
    enums:
      Join: {external: heavy.hpp, underlying: uint8_t, values: [Inner, Outer]}
      Order: {external: heavy.hpp, values: [Up, Down]}
    outputs:
      names.cpp: {header: names.hpp, forward_declare: true, emit: [%s]}
"""
CALLER = """
    #include <cstdio>
    #include "names.hpp"
    #ifdef HEAVY_WAS_READ
    #error the header was included
    #endif
    int main() {
      std::printf("%s %s", to_string(db::Join(1)), to_string(*db::order_from_string("Down")));
    }
"""


def test_only_the_source_file_includes_a_listed_enum(project):
    project.write("heavy.hpp", HEAVY)
    project.generate(LISTED % "to_string, from_string, values, index, from_number, ostream")
    assert project.execute(CALLER, "names.cpp") == "Outer Down"


def test_scanned_enums_are_declared_ahead_where_cpp_allows_it(project):
    project.write("inc/heavy.hpp", HEAVY)
    project.write("inc/light.hpp", "struct Sink { enum class Kind { File }; };\n")
    project.write("inc/plain.hpp", "enum Plain { Bare };\n")
    project.write("inc/fixed.hpp", "enum Fixed : unsigned char { Pinned };\n")
    project.generate("""
        version: 1
        scan: inc
        outputs:
          names.cpp: {header: names.hpp, forward_declare: true, emit: [to_string, from_string]}
    """)
    included = [line for line in project.read("names.hpp").splitlines() if '#include "' in line]
    assert included == ['#include "inc/light.hpp"', '#include "inc/plain.hpp"']
    assert project.execute(CALLER, "names.cpp", family="clang") == "Outer Down"


@pytest.mark.parametrize(
    "item",
    [
        "x_macro: {for: Join}",
        "to_string: {for: Join, signature: inline const char* name_of($type value)}",
        "to_string: {for: Join, signature: 'const char* name_of($type value = Join::Inner)'}",
    ],
)
def test_header_code_that_names_members_keeps_the_include(project, item):
    project.generate(LISTED % item)
    assert '#include "heavy.hpp"' in project.read("names.hpp")
    assert "enum class" not in project.read("names.hpp")


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("a.hpp: {forward_declare: true,", "s.yaml:4:11 'forward_declare' 'header'"),
        (
            "a.c: {language: c, header: a.h, forward_declare: true,",
            "s.yaml:4:35 'a.c' 'forward_declare'",
        ),
        ("a.inc: {fragment: false,", "s.yaml:4:11 'a.inc' fragment"),
    ],
)
def test_key_that_cannot_apply_is_an_error(project, output, message):
    said = project.refuse(f"""
        version: 1
        enums: {{E: {{kind: enum, external: e.h, values: [A]}}}}
        outputs:
          {output} emit: to_string}}
    """)
    assert_reported(said, message)


@pytest.mark.parametrize("name", ["names.h", "names.hpp", "names.c"])
def test_any_suffix_can_be_a_fragment(project, name):
    project.generate(f"""
        version: 1
        language: c
        enums: {{E: {{kind: enum, external: e.h, values: [A]}}}}
        outputs:
          {name}: {{fragment: true, emit: to_string}}
    """)
    assert "#include" not in project.read(name) and "#define" not in project.read(name)
    assert "\nconst char* e_to_string(enum E value) {" in project.read(name).replace(" *", "* ")
