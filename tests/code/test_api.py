"""The items with their default signatures."""

import pytest
from support.tools import WARNINGS, need, need_header, need_libcxx, run, thorough

FAMILIES = ["gcc", "clang"]
ENUMS = """
enums:
  Color:
    prefix: C_
    values: [Red, Green: {value: 70000}, Lime: {same_as: Green, deprecated: use Green}, Blue]
  Perm: {flags: true, prefix: P_, values: [Read, Write]}
"""


def schema(language, output, extra=""):
    return f"version: 1\nlanguage: {language}\n{extra}{ENUMS}outputs:\n  {output}\n"


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("shape", ["e.h: {", "e.c: {header: e.h, "])
@pytest.mark.parametrize("formatted", ["true", "false"])
def test_c_from_two_translation_units_and_from_cpp(project, family, shape, formatted):
    emit = "emit: [enum, to_string, from_string, values, x_macro]}"
    project.generate(schema("c", shape + emit, f"format: {formatted}"))
    project.write(
        "other.c",
        '#include "e.h"\nconst char* other(void) { return color_to_string(C_Red); }\n',
    )
    sources = ["other.c", *(["e.c"] if "e.c" in shape else [])]
    project.compile("-c", *sources, standard="c99", family=family)
    objects = [name.replace(".c", ".o") for name in sources]
    main = """
        #include "e.h"
        #include <stdio.h>
        #define SHOW(name, label) printf("%s=%d ", label, (int)name);
        int main(void) {
          Color color = C_Red;
          char small[7];
          const size_t length = perm_to_string((Perm)3, small, sizeof small);
          const bool parsed = color_from_string("Lime", 4, &color);
          printf("%d %s %zu %s ", parsed, color_to_string(color), length, small);
          printf("%d %d ", (int)color_values_count, color_is_valid((Color)5));
          COLOR_LIST(SHOW)
          return 0;
        }
    """
    expected = "1 Green 10 Read|W 3 0 Red=0 Green=70000 Blue=70001 "
    assert project.execute(main, *objects, standard="c99", family=family) == expected
    assert project.execute(main, *objects, standard="c++11", family=family) == expected


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("shape", ["e.hpp: {", "e.cpp: {header: e.hpp, "])
@pytest.mark.parametrize(
    ("language", "standard"),
    [
        ("c++11", "c++11"),
        thorough("c++11", "c++20"),
        ("c++17", "c++17"),
        thorough("c++20", "c++20"),
    ],
)
def test_cpp_from_two_translation_units(project, family, shape, language, standard):
    emit = "emit: [enum, to_string, from_string, ostream, values]}"
    project.generate(schema(language, shape + emit, "namespace: a::b"))
    project.write(
        "other.cpp",
        '#include "e.hpp"\nconst char* other() { return to_string(a::b::Color::C_Red); }\n',
    )
    main = """
        #include "e.hpp"
        #include <iomanip>
        #include <iostream>
        const char* other();
        int main() {
          auto color = a::b::color_values[a::b::color_values_count - 1];
          auto both = a::b::Perm::P_Read;
          both |= ~both;
          std::cout << color << from_string("Green", 5, color) << color << other() << both
                    << is_valid(both) << std::hex << std::setw(11) << a::b::Color(42);
        }
    """
    sources = ["other.cpp", *(["e.cpp"] if "e.cpp" in shape else [])]
    printed = project.execute(main, *sources, standard=standard, family=family)
    assert printed == "Blue1GreenRedRead|Write1  Color(42)"


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("strategies", [("switch", "strcmp"), ("table", "hash")])
def test_cpp17_header_works_at_compile_time(project, family, strategies):
    printer, parser = strategies
    emit = f"to_string: {{strategy: {printer}}}, from_string: {{strategy: {parser}}}"
    project.generate(schema("c++17", f"e.hpp: {{emit: [enum, values, {emit}]}}"))
    main = """
        #include "e.hpp"
        static_assert(std::string_view(to_string(Color::C_Blue)) == "Blue");
        static_assert(color_from_string("Lime") == Color::C_Green && !color_from_string("Lim"));
        static_assert(perm_from_string("Read | 0x2") == (Perm::P_Read | Perm::P_Write));
        static_assert(is_valid(Color::C_Red) && !is_valid(Perm(4)));
        static_assert(noexcept(to_string(Color::C_Red)) && noexcept(is_valid(Color::C_Red)));
        static_assert(((Perm::P_Read ^ Perm::P_Write) & ~Perm::P_Read) == Perm::P_Write);
        int main() {}
    """
    assert project.execute(main, family=family) == ""


FORMATTED = """
    #include "e.hpp"
    #include <cstdio>
    int main() {
      puts(LIBRARY::format("{:*>6}|{:<11}|{}", n::Color::C_Red, n::Color(-4), n::Perm(7)).c_str());
    }
"""


@pytest.mark.parametrize("shape", [thorough("e.hpp: {"), "e.cpp: {header: e.hpp, "])
@pytest.mark.parametrize("library", ["fmt", "std"])
def test_formatter_takes_width_and_fill(project, shape, library):
    language = "c++20" if library == "std" else "c++14"
    emit = f"emit: [enum, formatter: {{library: {library}}}]}}"
    project.generate(schema(language, shape + emit, "namespace: n"))
    if library == "std":
        command = need_libcxx()
    else:
        need_header("fmt/format.h", "libfmt-dev")
        command = [need("g++"), "-DFMT_HEADER_ONLY"]
    sources = [project.write("main.cpp", FORMATTED), *(["e.cpp"] if "e.cpp" in shape else [])]
    options = [f"-std={language}", *WARNINGS, f"-DLIBRARY={library}", "-o", "program"]
    run([*command, *options, *sources], cwd=project.root)
    assert run([project.root / "program"]).stdout == "***Red|Color(-4)  |Read|Write|0x4\n"


@pytest.mark.parametrize("item", ["to_string", "from_string", "ostream", "values", "x_macro"])
def test_each_item_works_without_the_others(project, item):
    project.generate(schema("c++11", f"e.hpp: {{emit: enum}}\n  sub/item.hpp: {{emit: {item}}}"))
    assert project.execute('#include "sub/item.hpp"\nint main() {}\n', standard="c++11") == ""


@pytest.mark.parametrize("language", ["c", "c++11", "c++17"])
def test_deprecated_member_warns_only_its_users(project, language):
    project.generate(schema(language, "e.h: {emit: [enum, to_string, from_string, values]}"))
    standard, name = ("c99", "u.c") if language == "c" else (language, "u.cpp")
    member = "C_Lime" if language == "c" else "Color::C_Lime"
    project.write(name, f'#include "e.h"\nint main(void) {{ return (int){member}; }}\n')
    said = project.compile("-c", name, standard=standard, check=False).stderr
    assert {line.split(":")[0] for line in said.splitlines() if "error:" in line} == {name}
    assert "use Green" in said


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("language", ["c", "c++17"])
def test_no_generated_name_hides_an_enumerator(project, family, language):
    names = "[size, text, value, out, index, hash, key, label, strings, last, X]"
    project.generate(f"""
        version: 1
        language: {language}
        enums:
          Field: {{kind: typedef, values: {names}}}
          Bit: {{kind: typedef, flags: true, values: [buffer, length, bits, flag, i, start]}}
        outputs: {{e.h: {{emit: [enum, to_string, from_string, values, x_macro]}}}}
    """)
    call = 'field_from_string("size", 4, &f)' if language == "c" else 'from_string("size", 4, f)'
    main = f'#include "e.h"\nint main(void) {{ Field f = out; return !{call} || f != size; }}\n'
    assert (
        project.execute(main, standard="c99" if language == "c" else language, family=family) == ""
    )


@pytest.mark.parametrize("formatted", ["true", "false"])
def test_no_doc_can_end_its_comment(project, formatted):
    project.generate(rf"""
        version: 1
        language: c
        format: {formatted}
        enums:
          E:
            doc: "*/ #error one /* \\"
            values:
              - A: {{doc: "ends in \\"}}
              - B: {{doc: "*\\\n/ two\n??/\n#error three"}}
              - C: {{doc: "*??/\n/ four"}}
        outputs: {{e.h: {{emit: [enum, to_string: {{doc: "$name */ five"}}]}}}}
    """)
    main = "#include \"e.h\"\nint main(void) { return e_to_string(C)[0] != 'C' || B != 1; }\n"
    assert project.execute(main, standard="c99") == ""
    assert "five" in project.read("e.h")


def test_tables_need_no_relocations_and_no_writable_data(project):
    words = ", ".join(f"W{n}x: {{value: {n * n}}}" for n in range(200))
    project.generate(f"""
        version: 1
        language: c
        enums: {{E: {{values: [{words}]}}}}
        outputs: {{e.c: {{header: e.h, emit: [enum, to_string, from_string, values]}}}}
    """)
    project.compile("-c", "-O2", "-fPIC", "e.c", standard="c99")
    listing = run([need("objdump", "binutils"), "-h", "e.o"], cwd=project.root).stdout
    sizes = {
        w[1]: int(w[2], 16)
        for w in map(str.split, listing.splitlines())
        if len(w) == 7 and w[0].isdigit()
    }
    assert sizes[".rodata"] > 1000
    assert not any(size for name, size in sizes.items() if name.startswith((".data", ".bss")))


@pytest.mark.parametrize("shape", ["e.cpp: {", "e.cpp: {header: e.hpp, ", "e.inc: {"])
def test_values_of_a_sparse_enum_outside_a_header(project, shape):
    project.generate(f"""
        version: 1
        enums: {{E: {{values: [A, B, C, D, F, G, H, I, Far: {{value: 5000}}]}}}}
        outputs: {{{shape}emit: [enum, values]}}}}
    """)
    main = f"""
        #include <cstddef>
        #include <cstdio>
        #include "{shape[:5]}"
        int main() {{ std::printf("%d%d", is_valid(e_values[8]), is_valid(E(8))); }}
    """
    assert project.execute(main) == "10"


@pytest.mark.parametrize(("kind", "good"), [("unsigned", 2**31), ("int", -(2**31))])
def test_from_number_goes_by_the_sign_of_external_flags(project, kind, good):
    project.write("f.h", f"enum class F : {kind} {{ A = 1, B = {kind}(0x80000000u) }};\n")
    project.generate("""
        version: 1
        enums: {F: {flags: true, external: f.h, values: [A, B]}}
        outputs: {s.hpp: {emit: from_number}}
    """)
    main = f"""
        #include "s.hpp"
        #include <cstdio>
        int main() {{ F f; std::printf("%d%d", from_number({good}, f), from_number({-good}, f)); }}
    """
    assert project.execute(main) == "10"
