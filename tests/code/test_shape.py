"""What the generated text must and must not hold."""

import re

import pytest
from support.messages import assert_reported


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
    assert len(re.findall(r"\d+,", project.read("e.hpp"))) < 40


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
    assert_reported(said, "s.yaml:3:34 'Done' 'Finished' \"done\"")


@pytest.mark.parametrize("names", [["INFO", "ERROR"], ["IN", "OUT"]])
def test_platform_macro_gets_a_warning_that_can_be_silenced(project, names):
    output = "e.hpp: {emit: enum}"
    said = project.generate(schema(names, output)).err
    assert_reported(said, f"s.yaml:3 warning <windows.h> '{names[-1]}' 'prefix'")
    for keys in ("prefix: K_, ", f"allow_macros: [{', '.join(names)}], "):
        assert project.generate(schema(names, output, keys=keys)).err == ""
