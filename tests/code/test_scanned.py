"""Code for enums that `scan` read, whatever the headers make of them."""

import pytest
from support.messages import assert_reported
from support.tools import WARNINGS, need_header

families = pytest.mark.parametrize("family", ["gcc", "clang"])
STRICT = [*WARNINGS, "-Wswitch-enum", "-Wundef"]
MANY = ", ".join(f"M{n}" for n in range(12))  # Enough for tables and hashes.
C_ITEMS = "to_string, from_string, values, index, from_number"
CPP_ITEMS = f"{C_ITEMS}, ostream, istream"


def schema(output, items, top=""):
    return f"version: 1\nscan: inc\n{top}\noutputs:\n  {output} emit: [{items}]}}\n"


AWKWARD = f"""
    #pragma once
    #include <cerrno>
    #include <cstddef>
    #include <cstdint>
    #ifndef LIB
    #define LIB lib
    #endif
    #ifdef RADIO
    namespace air {{ enum class Band {{ {MANY} }}; }}
    #endif
    namespace a {{
    enum class Kind {{ {MANY} }};
    struct Sink {{ enum Kind {{ File, value }}; struct Pipe {{ enum class Kind {{ Only }}; }}; }};
    enum Tab {{ Tab, size, text }};
    enum __attribute__((deprecated)) Old {{ Older }};
    enum class Truth : bool {{ No, Yes }};
    enum Wide : std::size_t {{ Near, Far }};
    }}
    namespace b {{ enum class Kind {{ X, {MANY} }}; }}
    using namespace b;
    enum class Global {{ {MANY} }};
    namespace LIB {{ enum class Tone {{ Low }}; }}
    typedef enum {{ Tcp = -1, Udp = 70000 }} Mode;
    enum Len : std::uint64_t {{ Head = 2 * sizeof(char), Body = 0, Whole = Head + Body,
                               Again = EAGAIN }};
"""
AWKWARD_CALLER = """
    #include <iostream>
    #include "out/names.hpp"
    template <class E> void show(E shown) {
      E parsed{}, cast{};
      const std::string label = to_string(shown);
      const bool fine = from_string(label.data(), label.size(), parsed) && parsed == shown &&
                        from_number(static_cast<unsigned>(shown), cast) && cast == shown;
      std::cout << shown << (fine && is_valid(shown) ? " " : "! ");
    }
    int main() {
      show(a::Kind::M3), show(b::Kind::M3), show(Global::M11), show(a::Sink::value);
      show(a::Sink::Pipe::Kind::Only), show(a::Tab), show(a::Truth::Yes), show(a::Far);
      show(lib::Tone::Low), show(Udp), show(Whole), show(Again);
      std::cout << len_values_count << len_index(Whole);
    #ifdef RADIO
      show(air::Band::M9);
    #endif
    }
"""


@pytest.mark.parametrize(
    ("family", "standard", "is_pair", "radio"),
    [("gcc", "c++17", False, True), ("clang", "c++11", True, False)],
)
def test_every_item_serves_enums_that_nobody_picked(project, family, standard, is_pair, radio):
    project.write("inc/all.hpp", AWKWARD)
    output = "out/names.cpp: {header: out/names.hpp," if is_pair else "out/names.hpp: {"
    project.generate(schema(output, CPP_ITEMS, f"language: {standard}"))
    assert project.read("out/names.hpp").count("all.hpp") == 1
    arguments = ["out/names.cpp"] * is_pair + ["-DRADIO"] * radio
    said = project.execute(
        AWKWARD_CALLER, *arguments, standard=standard, family=family, flags=STRICT
    )
    assert said == "M3 M3 M11 value Only Tab Yes Far Low Udp Head Again 40" + "M9 " * radio


CONDITIONAL = f"""
    #pragma once
    #ifdef RADIO
    // enumsmith: {{columns: {{power: int}}}}
    enum band {{ {MANY.replace("M", "B")} }};
    // enumsmith: {{flags: true}}
    enum duplex {{ SEND = 1, HEAR = 2 }};
    #endif
    enum link {{ OFF, WIRE }};
""".replace("power: int", "power: {type: int, default: 7}")


@families
@pytest.mark.parametrize("radio", [False, True])
def test_all_code_stands_under_the_condition_of_its_enum(project, family, radio):
    project.write("inc/link.h", CONDITIONAL)
    columns = "enums: {link: {columns: {carrier: band}, members: {OFF: [B0], WIRE: [B5]}}}"
    items = f"""{C_ITEMS}, flag_tests, x_macro, finder: {{column: carrier}},
        getter: {{column: power}}, getter: {{column: carrier, unknown: abort}},
        to_string: {{for: band, name: band_text, if: defined(TEXTS), otherwise: none}}"""
    project.generate(schema("names.c: {header: names.h,", items, f"language: c\n{columns}"))
    caller = """
        #include <stdio.h>
        #include "names.h"
        int main(void) {
          printf("%s", link_to_string(WIRE));
        #ifdef BAND_LIST
          printf(" %s %d %s", band_to_string(link_carrier(WIRE)), band_power(B1), band_text(B1));
        #endif
          return 0;
        }
    """
    arguments = ["names.c", *["-DRADIO"] * radio]
    said = project.execute(caller, *arguments, standard="c99", family=family, flags=STRICT)
    assert said == "WIRE" + " B5 7 none" * radio


def test_members_under_conditions_have_their_labels_in_each_configuration(project):
    project.write(
        "inc/a.hpp",
        f"""
        enum class Link {{ Off,
        #ifdef RADIO
          Radio,
        #else
          Pigeon, Smoke,
        #endif
          Wire, {MANY} }};
        """,
    )
    project.generate(schema("names.hpp: {", "to_string, from_string"))
    caller = """
        #include <cstdio>
        #include "names.hpp"
        static_assert(link_from_string("M11") == Link::M11);
        int main() { std::printf("%s %s", to_string(Link(1)), to_string(Link(3))); }
    """
    assert project.execute(caller) == "Pigeon Wire"
    assert project.execute(caller, "-DRADIO") == "Radio M0"


def test_a_switch_is_a_chain_where_numbers_may_be_equal(project):
    project.write("inc/a.h", "enum len { HEAD = sizeof(char), WHOLE = 1 };\nenum cut { A, B };\n")
    columns = "enums: {cut: {columns: {size: len}, members: {A: [HEAD], B: [WHOLE]}}}"
    items = "to_string: {default_case: true}, finder: {column: size, strategy: switch}"
    project.generate(schema("names.h: {", items, f"language: c\n{columns}"))
    caller = """
        #include <stdio.h>
        #include "names.h"
        int main(void) {
          enum cut found = B;
          cut_from_size(WHOLE, &found);
          return printf("%s %s", len_to_string(WHOLE), cut_to_string(found)) < 0;
        }
    """
    assert project.execute(caller, standard="c99") == "HEAD A"


def test_adapters_reach_nested_and_conditional_enums(project):
    need_header("fmt/format.h", "libfmt-dev")
    need_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    project.write("inc/all.hpp", AWKWARD)
    project.generate(schema("names.hpp: {", "formatter, binding: {library: nlohmann}"))
    caller = """
        #include "names.hpp"
        int main() {
          const nlohmann::json json = a::Sink::File;
          fmt::print("{} {} {} {}", a::Tab, Whole, b::Kind::X, json.get<a::Sink::Kind>());
        }
    """
    assert project.execute(caller, "-DFMT_HEADER_ONLY") == "Tab Head X File"


@pytest.mark.parametrize(
    ("output", "items", "said"),
    [
        ("names.py: {", "enum", "inc/all.hpp 'names.py' 'Len' 'sizeof'"),
        ("names.hpp: {", "x_macro", "s.yaml:5:23 'KIND_LIST' 'b::Kind' 'skip' 'for'"),
        ("names.py: {", "enum", "inc/all.hpp:13:20 'a::Kind' 'a::Sink::Kind'"),
        ("names.h: {language: c,", "to_string", "inc/all.hpp:9:28 'names.h' 'Band' 'skip'"),
    ],
)
def test_what_cannot_be_generated_is_an_error(project, output, items, said):
    project.write("inc/all.hpp", AWKWARD)
    assert_reported(project.refuse(schema(output, items)), said)


def test_equal_enumerators_clash_only_in_one_output(project):
    project.write("inc/a.h", "enum fruit { NONE, FIG };\n")
    project.write("inc/b.h", "enum tool { NONE, SAW };\n")
    errors = project.refuse(schema("names.hpp: {", "to_string"))
    assert "inc/b.h:1" in errors and "at inc/a.h:1" in errors and "'skip'" in errors
    apart = "  tool.hpp: {emit: [to_string: {for: tool}]}\n"
    project.generate(schema("fruit.hpp: {", "to_string: {for: fruit}") + apart)


def test_a_mirror_has_an_enum_whatever_its_condition(project):
    project.write("inc/a.h", "#ifdef RADIO\nenum Band { Am = 3, Fm };\n#endif\n")
    project.generate(schema("names.py: {", "enum"))
    module = {}
    exec(project.read("names.py"), module)
    assert module["Band"](4).label == "Fm"


@pytest.mark.parametrize("output", ["names.hpp: {", "names.cpp: {header: names.hpp,"])
def test_under_review_new_members_and_enums_only_add_lines(project, output):
    project.write(
        "inc/a.hpp", "enum class First { A, B };\nnamespace z { enum class Kind { Y }; }\n"
    )
    project.generate(schema(output, CPP_ITEMS, "optimize: review"))
    before = {name: project.read(name) for name in project.files() if name.startswith("names")}
    project.edit("inc/a.hpp", "namespace z", "namespace m { enum class Kind { M }; }\nnamespace z")
    project.edit("inc/a.hpp", "A, B", "New, A, Newer, B")
    assert project.run("generate", "s.yaml").status == 0
    for name, text in before.items():
        now = iter(project.read(name).splitlines())
        assert project.read(name) != text
        assert [line for line in text.splitlines() if line not in now] == []
