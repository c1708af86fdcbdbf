"""Enums and outputs in odd places. What is written compiles, or else it is refused."""

import pytest
from support.messages import assert_reported
from support.tools import compiler, need, need_header, need_sanitizers, run

NINE = "A, B, C, D, E, F, G, H, I"
FAMILIES = pytest.mark.parametrize("family", ["gcc", "clang"])


def scanning(output, header="e.hpp", more=""):
    return f"version: 1\nscan: {header}\n{more}\noutputs:\n  {output}\n"


@FAMILIES
@pytest.mark.parametrize(("opening", "scope"), [("namespace app {", "app"), ('extern "C++" {', "")])
def test_an_enum_in_an_unnamed_namespace_prints_its_names(project, family, opening, scope):
    need_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    project.write("e.hpp", f"#pragma once\n{opening} namespace {{ enum Tide {{ {NINE} }}; }} }}\n")
    items = "to_string, from_string, ostream, binding: {library: nlohmann}"
    assert not project.generate(scanning(f"n.hpp: {{emit: [{items}]}}")).err
    main = f"""
        #include "n.hpp"
        #include <iostream>
        int main() {{
          std::cout << {scope}::A << to_string({scope}::B) << nlohmann::json({scope}::I);
        }}
    """
    assert project.execute(main, family=family) == 'AB"I"'


@pytest.mark.parametrize(
    ("name", "text", "output", "reason"),
    [
        ("e.hpp", "namespace { enum Tide { Low }; }", "n.cpp: {header: n.hpp", "unnamed"),
        ("e.hpp", "namespace { namespace in { enum Tide { Low }; } }", "n.hpp: {", "unnamed"),
        ("e.cpp", "enum Tide { Low };", "n.hpp: {", "e.cpp fragment"),
    ],
)
def test_an_enum_that_an_output_cannot_reach(project, name, text, output, reason):
    project.write(name, f"{text}\n")
    project.write("other.hpp", "enum Other { One };\n")
    output += ", " * (not output.endswith("{")) + "emit: [to_string, from_string]}"
    assert_reported(project.refuse(scanning(output, name)), f"s.yaml fragment {reason}")
    said = project.generate(scanning(output, f"[{name}, other.hpp]")).err
    assert_reported(said, f"{name}:1 leaves Tide {reason}")
    assert said.count("warning") == 1
    project.compile("-fsyntax-only", "-xc++", output.partition(":")[0])


def test_a_fragment_serves_an_enum_of_a_source_file(project):
    main = """
        #include <cstdio>
        namespace { enum Tide { Low, High }; }
        #include "n.inc"
        int main() { std::fputs(to_string(High), stdout); }
    """
    project.write("main.cpp", main)
    project.generate(scanning("n.inc: {emit: to_string}", "main.cpp"))
    assert project.execute(main) == "High"


@FAMILIES
@pytest.mark.parametrize("standard", ["c++11", "c++17"])
def test_a_fragment_in_a_class_with_many_members(project, family, standard):
    project.write("e.hpp", f"#pragma once\nenum class Key {{ {NINE}, J, K, L }};\n")
    items = [
        "to_string: {signature: static const char* name(Key value)}",
        "from_string: {signature: static Key parse(const char* text), unknown: {member: A}}",
    ]
    output = f"key.inc: {{emit: [{', '.join(items)}]}}"
    project.generate(scanning(output, more=f"language: {standard}"))
    main = """
        #include <cstddef>
        #include <cstdint>
        #include <cstdio>
        #include <cstring>
        #include <string>
        #include "e.hpp"
        struct Keys {
        #include "key.inc"
        };
        int main() { std::fputs(Keys::name(Keys::parse("L")), stdout); }
    """
    assert project.execute(main, standard=standard, family=family) == "L"


@FAMILIES
@pytest.mark.parametrize("flags", ["true", "false"])
def test_a_family_of_static_constants_in_c(project, family, flags):
    numbers = {name: 1 << 4 * place for place, name in enumerate(NINE.split(", "))}
    constants = "".join(f"static const uint64_t S_{k} = {n:#x};\n" for k, n in numbers.items())
    project.write("e.h", f"#pragma once\n#include <stdint.h>\n{constants}")
    values = ", ".join(f"{name}: {{value: {number}}}" for name, number in numbers.items())
    project.generate(f"""
        version: 1
        language: c
        enums:
          step: {{kind: constants, external: e.h, underlying: uint64_t, prefix: S_, flags: {flags},
                 values: [{values}]}}
        outputs: {{n.h: {{emit: [to_string, from_string, from_number]}}}}
    """)
    printing = "step_to_string(step, text, 9), text" if flags == "true" else "step_to_string(step)"
    main = f"""
        #include "n.h"
        #include <stdio.h>
        int main(void) {{
          char text[9] = "I";
          uint64_t step = 0;
          if (step_from_string(text, 1, &step) && step == S_I) fputs(({printing}), stdout);
        }}
    """
    assert project.execute(main, standard="c11", family=family, flags=["-Wall", "-Werror"]) == "I"
    project.edit("e.h", "S_A = 0x1", "S_A = 0x2")
    assert project.compile("-c", "main.c", standard="c11", family=family, check=False).returncode


@pytest.mark.parametrize(
    "definition",
    [
        'enum class __attribute__((visibility("default"))) Tone : int { Low };',
        '#define API __attribute__((visibility("default")))\nenum class API Tone : int { Low };',
        "#pragma GCC visibility push(default)\nenum class Tone { A };\n#pragma GCC visibility pop",
    ],
)
def test_a_forward_declaration_loses_no_attribute(project, definition):
    project.write("e.hpp", f"#pragma once\n{definition}\n")
    project.generate(scanning("n.cpp: {header: n.hpp, forward_declare: true, emit: to_string}"))
    text = '#include <typeinfo>\n#include "n.hpp"\nconst void* type = &typeid(Tone);\n'
    project.write("a.cpp", text)
    project.compile("-fvisibility=hidden", "-c", "a.cpp", family="clang")
    symbols = run([need("readelf", "binutils"), "-sW", project.root / "a.o"]).stdout
    [line] = [line for line in symbols.splitlines() if line.endswith(" _ZTI4Tone")]
    assert "DEFAULT" in line


@pytest.mark.parametrize(
    ("family", "standard", "suffix"), [("clang", "c2x", "h"), ("gcc", "c++17", "hpp")]
)
def test_an_enum_of_bool(project, family, standard, suffix):
    project.write("e.h", "#pragma once\n#include <stdbool.h>\nenum lamp : bool { OFF, ON };\n")
    items = "to_string, from_string, from_number, values, index"
    language = "c" if suffix == "h" else standard
    project.generate(scanning(f"n.{suffix}: {{language: {language}, emit: [{items}]}}", "e.h"))
    call = "lamp_to_string(ON)" if suffix == "h" else "to_string(ON)"
    main = f'#include "n.{suffix}"\n#include <stdio.h>\nint main(void) {{ puts({call}); }}\n'
    flags = ["-Wall", "-Wextra", "-Werror"]
    assert project.execute(main, standard=standard, family=family, flags=flags) == "ON\n"


@pytest.mark.parametrize(
    ("enum", "defines", "taken"),
    [
        ("enum Mode { A = 1, B = 4 }", [], "0x2 0x7"),
        ("enum Mode { A = 1, B = 4, All = -1 }", [], "0x2 0x7 0xfffffff8"),
        ("enum Mode { A = 1, B = sizeof(char[64]) }", [], "0x2 0x7 0x8 0x40"),
        ("enum Mode { A = 1,\n#ifdef MORE\nB = 8\n#endif\n}", [], ""),
        ("enum Mode { A = 1,\n#ifdef MORE\nB = 8\n#endif\n}", ["-DMORE"], "0x2 0x7 0x8"),
        ("enum Mode : unsigned { A = 1 }", [], "0x2 0x7 0x8 0x40 0x80000000 0xfffffff8"),
    ],
)
@pytest.mark.parametrize("output", ["n.hpp: {language: c++17", "n.h: {language: c"])
def test_a_flag_parser_makes_no_value_that_its_enum_cannot_hold(
    project, output, enum, defines, taken
):
    project.write("e.hpp", f"#pragma once\n{enum};\n")
    more = "enums: {Mode: {flags: true}}"
    project.generate(scanning(f"{output}, emit: from_string}}", more=more))
    function, out = ("from_string", "mode") if "++" in output else ("mode_from_string", "&mode")
    main = f"""
        #include "{output.partition(":")[0]}"
        #include <initializer_list>
        #include <stdio.h>
        #include <string.h>
        int main() {{
          for (const char* text : {{"0x2", "0x7", "0x8", "0x40", "0x80000000", "0xfffffff8"}}) {{
            Mode mode = A;
            if ({function}(text, strlen(text), {out})) printf("%#x ", unsigned(mode));
          }}
        }}
    """
    sanitizers = need_sanitizers(compiler("clang", "c++17"))
    assert project.execute(main, *sanitizers, *defines, family="clang").strip() == taken


@pytest.mark.parametrize(("keyword", "taken"), [("enum", "1 0"), ("enum class", "1 1")])
def test_the_compiler_tells_whether_listed_flags_have_a_fixed_type(project, keyword, taken):
    project.write("e.hpp", f"#pragma once\n{keyword} Mode {{ A = 1, B = 4 }};\n")
    enums = "{Mode: {flags: true, external: e.hpp, values: [A, B]}}"
    project.generate(f"version: 1\nenums: {enums}\noutputs: {{n.hpp: {{emit: from_string}}}}\n")
    main = """
        #include "n.hpp"
        #include <cstdio>
        int main() { std::printf("%d %d", !!mode_from_string("0x7"), !!mode_from_string("0x40")); }
    """
    assert project.execute(main) == taken


def test_cuda_device_code_has_its_own_tables(project):
    """nvcc compiles a read of any other table to a trap. Here a section stands for the device."""
    items = "enum, to_string, from_string, values"
    enums = f"{{Key: {{values: [{NINE}]}}}}"
    project.generate(f"version: 1\nenums: {enums}\noutputs: {{n.hpp: {{emit: [{items}]}}}}\n")
    device = """
        #define __CUDACC__
        #define __CUDA_ARCH__ 750
        #define __device__ __attribute__((section(".device")))
        #include "n.hpp"
        bool kernel(int i, Key& key) { return from_string(to_string(key_values[i]), 1, key); }
    """
    project.write("m.cpp", device)
    project.compile("-fno-pic", "-c", "m.cpp", family="gcc")
    symbols = run([need("objdump", "binutils"), "-t", project.root / "m.o"]).stdout
    tables = [line for line in symbols.splitlines() if " O " in line and "_count" not in line]
    assert len(tables) > 2
    assert [line for line in tables if ".device" not in line] == []


def test_cuda_device_code_calls_no_library_function(project):
    """nvcc drops such a call, with all the code around it, and says nothing."""
    unhashed = "Some: {if: '__cplusplus > 1'}, Blank: ''"
    enums = f"{{Few: {{values: [A, AB]}}, Key: {{values: [{NINE}, {unhashed}]}}}}"
    items = "enum, from_string: {strategy: hash}, generic, traits"
    project.generate(f"version: 1\nenums: {enums}\noutputs: {{n.hpp: {{emit: [{items}]}}}}\n")
    device = """
        #define __CUDA_ARCH__ 750
        #include "n.hpp"
        using namespace enumsmith;
        int main(int count, char**) {
          const std::string_view text("ABC", static_cast<std::size_t>(count) + 1);
          Few few{};
          const bool parses = from_string(text.data(), text.size(), few) && few == Few::AB;
          const auto sizes = enum_name(Key(count * 99)).size() + enum_type_name<Few>().size();
          const std::string_view some("Somewhere", static_cast<std::size_t>(count) + 3);
          const bool casts = enum_cast<Few>(text) == few && enum_cast<Key>(some) == Key::Some;
          return !(parses && casts && key_from_string(some) == Key::Some && sizes == 3);
        }
    """
    assert project.execute(device) == ""
    called = run([need("nm", "binutils"), "-u", project.root / "program"]).stdout
    assert "memcmp" not in called
    assert "strlen" not in called
