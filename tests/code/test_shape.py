"""What the generated text must and must not hold."""

import re
from unittest import mock

import pytest
from support.tools import WARNINGS, need, run

from enumsmith.targets.c import pieces


def schema(values, output, language="c++17", keys=""):
    return f"""
        version: 1
        language: {language}
        enums: {{E: {{{keys}values: [{", ".join(values)}]}}}}
        outputs: {{{output}}}
    """


def test_far_apart_numbers_need_no_long_table(project):
    values = ["Slow: {value: 300}", "Fast: {value: 921600}"]
    project.generate(schema(values, "e.hpp: {emit: [enum, to_string: {strategy: table}]}"))
    assert len(project.read("e.hpp")) < 3000


def test_long_chain_is_flat(project):
    values = [f"Op{number}" for number in range(1000)]
    project.generate(schema(values, "e.cpp: {emit: [enum, from_string: {strategy: strcmp}]}"))
    assert project.read("e.cpp").count("  if (") >= 1000 and "else" not in project.read("e.cpp")


def test_header_of_a_pair_holds_only_declarations(project):
    values = [f"C{number}" for number in range(400)]
    output = "e.cpp: {header: e.hpp, emit: [enum, to_string, from_string, ostream]}"
    project.generate(schema(values, output, "c++11"))
    header = project.read("e.hpp")
    assert re.findall(r"#include <(.*)>", header) == ["cstddef", "iosfwd"]
    assert '"C' not in header and "[]" not in header


def test_words_that_yaml_would_convert_stay_as_typed(project):
    project.generate(
        schema(["ON", "OFF", "No", "null", "V: 1.10"], "e.hpp: {emit: [enum, x_macro]}")
    )
    labels = re.findall(r'X\(\w+, "(.*)"\)', project.read("e.hpp"))
    assert labels == ["ON", "OFF", "No", "null", "1.10"]


def test_one_label_twice_prints_but_cannot_parse(project):
    values = ["Done: done", "Finished: done"]
    project.generate(schema(values, "e.hpp: {emit: [enum, to_string]}"))
    said = project.refuse(schema(values, "e.hpp: {emit: [enum, from_string]}"))
    assert "'Done' and 'Finished' both parse from \"done\"" in said


@pytest.mark.parametrize("names", [["INFO", "ERROR"], ["IN", "OUT"]])
def test_platform_macro_gets_a_warning_that_can_be_silenced(project, names):
    output = "e.hpp: {emit: enum}"
    said = project.generate(schema(names, output)).err
    assert f"warning: <windows.h> defines '{names[-1]}'" in said and "'prefix'" in said
    for keys in ("prefix: K_, ", f"allow_macros: [{', '.join(names)}], "):
        assert project.generate(schema(names, output, keys=keys)).err == ""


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
          e.h: {{emit: [enum, to_string, from_string: {{ignore_case: true}}, values, x_macro]}}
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


@pytest.mark.parametrize("style", ["NamespaceIndentation: All", "BasedOnStyle: Google"])
@pytest.mark.parametrize("language", ["c", "c++11"])
def test_long_file_formats_the_same_in_pieces(project, monkeypatch, style, language):
    project.write(".clang-format", style)
    enums = ", ".join(f"E{n}: {{prefix: P{n}, values: [Ant, Beetle, Cicada]}}" for n in range(9))
    project.generate(f"""
        version: 1
        language: {language}
        {"namespace: a::b" if language != "c" else ""}
        enums: {{{enums}}}
        outputs: {{e.h: {{emit: [enum, to_string, from_string]}}}}
    """)
    monkeypatch.setattr(pieces, "_SIZE", 2000)
    with mock.patch.object(pieces, "join", wraps=pieces.join) as join:
        assert project.run("check", "s.yaml").out == "1 output checked: all fresh\n"
    assert len(join.call_args.args[0]) > 5
