"""Other compilers, ABIs and widths of int."""

import re

import pytest
from support.tools import WARNINGS, need, run


@pytest.mark.parametrize("language", ["c", "c++11", "c++17"])
@pytest.mark.parametrize("target", ["windows", "bare metal"])
def test_other_platforms(project, target, language):
    project.write("x.h", "typedef enum { X_A = 4, X_B = 900 } X;\n")
    project.generate(f"""
        version: 1
        language: {language}
        enums:
          E: {{values: [Ant, Beetle: {{deprecated: true}}, Caterpillar: {{value: -70000}}]}}
          F: {{flags: true, values: [Near, Small]}}
          X: {{kind: typedef, external: x.h, values: [X_A: {{value: 4}}, X_B: {{value: 900}}]}}
        outputs:
          e.h:
            emit:
              - enum
              - to_string: {{strategy: table}}
              - from_string: {{ignore_case: true, strategy: hash}}
              - values
              - x_macro
    """)
    driver = "gcc" if language == "c" else "g++"
    if target == "windows":
        command = [need(f"x86_64-w64-mingw32-{driver}", "g++-mingw-w64-x86-64-win32")]
        command += ["-include", "windows.h"]
    else:
        command = [need(f"arm-none-eabi-{driver}", "gcc-arm-none-eabi"), "-mcpu=cortex-m0"]
        command += [] if language == "c" else ["-fno-exceptions", "-fno-rtti"]
    call = "e_to_string" if language == "c" else "to_string"
    user = f'#include "e.h"\nconst char* name(E e) {{ return {call}(e); }}\n'
    source = project.write("u.c" if language == "c" else "u.cpp", user)
    standard = "c99" if language == "c" else language
    options = [f"-std={standard}", *WARNINGS, "-O2", "-c"]
    run([*command, *options, source], cwd=project.root)
    assert b"Caterpillar" in (project.root / "u.o").read_bytes()


def clang(project, *arguments):
    command = [need("clang-19"), "-fsyntax-only", "-I.", *arguments]
    return run(command, cwd=project.root, check=False)


def stand_in_for_the_library(project):
    """These targets have no C library here."""
    project.write("string.h", "#include <stddef.h>\nsize_t strlen(const char*);\n")
    project.write("cstddef", "#include <stddef.h>\nnamespace std { using ::size_t; }\n")
    names = "".join(f"using ::uint{bits}_t; " for bits in (8, 16, 32, 64))
    project.write("cstdint", f"#include <stdint.h>\nnamespace std {{ {names}}}\n")


AVR = ["--target=avr", "-mmcu=atmega328p", "-ffreestanding", "-Wno-avr-rtlib-linking-quirks"]
MSVC = ["--target=x86_64-pc-windows-msvc", "-ffreestanding"]


@pytest.mark.parametrize("optimize", ["speed", "review"])
def test_flags_past_a_sixteen_bit_int_are_right(project, optimize):
    project.generate(f"""
        version: 1
        language: c
        optimize: {optimize}
        enums:
          alarm: {{flags: true, values: [HEAT, GAS: {{value: 0x4000}}, WIND, SMOKE, FLOOD]}}
        outputs: {{s.h: {{emit: enum}}}}
    """)
    checks = '_Static_assert(WIND == 0x8000L && SMOKE == 0x10000L && FLOOD == 0x20000L, "");'
    done = clang(project, *AVR, project.write("u.c", f'#include "s.h"\n{checks}\n'))
    assert done.returncode == 0, done.stderr


def test_lookups_are_right_with_a_sixteen_bit_int(project):
    words = ", ".join(f"Word{n}: {{value: {n * 70001}}}" for n in range(30))
    project.generate(f"""
        version: 1
        language: c++14
        enums: {{E: {{underlying: uint32_t, values: [{words}]}}}}
        outputs: {{s.hpp: {{emit: [enum, values, from_string:
          {{signature: "constexpr E read(const char* text)", unknown: {{member: Word0}}}},
          to_string: {{signature: "constexpr const char* name(E value)"}}]}}}}
    """)
    stand_in_for_the_library(project)
    checks = "".join(f'static_assert(read(name(E::Word{n})) == E::Word{n}, "");' for n in range(30))
    source = project.write("u.cpp", f'#include "s.hpp"\n{checks}\n')
    done = clang(project, *AVR, "-std=c++14", source)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("strategy", ["switch", "table"])
def test_member_with_bit_31_prints_under_the_msvc_abi(project, strategy):
    project.write("opt.h", "enum opt { A = 1, B, TOP = 0x80000000, MAX = 0xFFFFFFFF };\n")
    project.generate(f"""
        version: 1
        language: c++14
        enums:
          opt:
            kind: enum
            external: opt.h
            underlying: uint32_t
            values: [A: {{value: 1}}, B, TOP: {{value: 0x80000000}}, MAX: {{value: 0xFFFFFFFF}}]
        outputs:
          s.hpp:
            emit:
              - to_string:
                  {{strategy: {strategy}, signature: constexpr const char* name(opt value)}}
    """)
    stand_in_for_the_library(project)
    checks = "static_assert(*name(TOP) == 'T' && *name(MAX) == 'M' && *name(A) == 'A', \"\");"
    source = project.write("u.cpp", f'#include "s.hpp"\n{checks}\n')
    for options in ([*MSVC, "-std=c++14"], ["-std=c++14"], ["-std=c++20"]):
        done = clang(project, *options, source)
        assert done.returncode == 0, done.stderr


def warning_schema(language, optimize):
    many = ", ".join(f"M{n}: {{value: {n * n * n}}}" for n in range(20))
    return f"""
        version: 1
        language: {language}
        optimize: {optimize}
        enums:
          Gear: {{values: [Low: é1, Top: {{value: 90000}}, Trial: {{if: defined(TRIAL)}}]}}
          Many: {{values: [{many}, Count: {{sentinel: true}}]}}
          Part: {{kind: typedef, external: part.h, exhaustive: false, values: [P1, P2]}}
          Whole: {{kind: typedef, external: part.h, values: [W1: {{value: 1}}, W2]}}
        outputs: {{s.h: {{emit: [enum, to_string, from_string, values]}}}}
    """


PARTS = "typedef enum { P1, P2, P3 } Part;\ntypedef enum { W1 = 1, W2 } Whole;\n"


@pytest.mark.parametrize("optimize", ["speed", "review"])
@pytest.mark.parametrize("language", ["c", "c++11", "c++14"])
def test_clean_under_both_switch_warnings_and_under_clang_cl(project, language, optimize):
    project.write("part.h", PARTS)
    project.generate(warning_schema(language, optimize))
    source = project.write("u.c" if language == "c" else "u.cpp", '#include "s.h"\n')
    flags = [*WARNINGS, "-Wswitch-default", "-Wswitch-enum", "-DTRIAL", "-fsyntax-only"]
    project.compile(source, standard="c99" if language == "c" else language, flags=flags)
    stand_in_for_the_library(project)
    command = [need("clang-19"), "--driver-mode=cl", "/W4", "/WX", "/Zs", "/I.", "/DTRIAL"]
    run([*command, "/clang:-ffreestanding", "--", source], cwd=project.root)
    # Microsoft's compiler warns of a digit after an octal escape.
    assert not re.search(r"\\[0-7]{3}[0-9]", project.read("s.h"))


@pytest.mark.parametrize("word", ["asm", "typeof"])
def test_keyword_of_gcc_gets_a_warning(project, word):
    language = "c" if word == "asm" else "c++17"
    said = project.generate(f"""
        version: 1
        language: {language}
        enums: {{E: {{values: [{word}]}}}}
        outputs: {{s.h: {{emit: enum}}}}
    """).err
    assert f"s.yaml:3:22: warning: '{word}' is a keyword" in said


def test_device_function_reads_no_table(project):
    words = ", ".join(f"W{n}" for n in range(30))
    project.generate(f"""
        version: 1
        enums: {{E: {{values: [{words}]}}}}
        outputs:
          s.hpp:
            emit: [enum, to_string: {{signature: "__device__ inline const char* name(E value)"}}]
    """)
    assert "switch (value)" in project.read("s.hpp") and "[]" not in project.read("s.hpp")
