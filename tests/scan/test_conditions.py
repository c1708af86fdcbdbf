"""An #if means in the generated file what it means in the header, or that is an error."""

import pytest
from support.messages import assert_reported

RIDE = "#pragma once\nenum ride { BUS,\n#ifdef HAVE_FERRY\n  FERRY,\n#endif\n  TRAM };\n"
MAIN = """
    #include "inc/%s"
    #include "names.h"
    #include <stdio.h>
    int main(void) { printf("%%s %%s", ride_to_string(FERRY), ride_to_string(TRAM)); }
"""


def schema(output):
    return f"version: 1\nlanguage: c\nscan: inc\noutputs:\n  {output}, emit: to_string}}\n"


@pytest.mark.parametrize(
    ("config", "start"),
    [
        ("#define HAVE_FERRY 1", ""),
        ("#ifndef INLAND\n#define HAVE_FERRY\n#endif", ""),
        ("#define COAST", "#ifdef COAST\n#define HAVE_FERRY\n#endif\n"),
    ],
)
def test_a_source_needs_the_header_that_sets_a_condition(project, config, start):
    project.write("inc/config.h", f"{config}\n")
    project.write("inc/ride.h", start + RIDE)
    said = project.refuse(schema("names.c: {header: names.h"))
    assert_reported(said, "inc/ride.h 'ride' 'names.c' includes: inc/config.h")
    assert not project.generate(schema("names.c: {header: names.h, includes: inc/config.h")).err
    assert project.execute(MAIN % "config.h", "names.c", standard="c99") == "FERRY TRAM"


def test_a_header_follows_what_its_user_includes_first(project):
    project.write("inc/config.h", "#define HAVE_FERRY 1\n")
    project.write("inc/ride.h", RIDE)
    assert not project.generate(schema("names.h: {language: c")).err
    assert project.execute(MAIN % "config.h", standard="c99") == "FERRY TRAM"


def test_a_header_that_includes_its_settings_needs_nothing(project):
    project.write("inc/config.h", "#define HAVE_FERRY 1\n")
    project.write("inc/ride.h", f'#include "config.h"\n{RIDE}')
    assert not project.generate(schema("names.c: {header: names.h")).err
    assert project.execute(MAIN % "ride.h", "names.c", standard="c99") == "FERRY TRAM"


def test_a_later_header_of_the_output_sets_a_condition(project):
    project.write("inc/ride.h", RIDE)
    project.write("inc/sea.h", "#pragma once\n#define HAVE_FERRY\nenum sea { CALM };\n")
    said = project.refuse(schema("names.h: {language: c"))
    assert_reported(said, "inc/ride.h:3:1 'HAVE_FERRY' later includes: inc/sea.h")
    project.generate(schema("names.h: {includes: inc/sea.h"))
    assert project.execute(MAIN % "sea.h", standard="c99") == "FERRY TRAM"


@pytest.mark.parametrize(
    "enums",
    [
        "enum E { A,\n#ifdef NEW\n#if NEW(2)\nB,\n#endif\n#endif\nC };",
        "enum E { A,\n#ifndef NEW\n#elif NEW(2)\nB,\n#endif\nC };",
        "#ifdef NEW\nenum E { A,\n#if NEW(2)\nB,\n#endif\nC };\n#else\nenum E { A, C };\n#endif",
        "enum E { A,\n#ifdef OTHER\nB,\n#elif defined NEW\n#if NEW(2)\nB,\n#endif\n#endif\nC };",
    ],
)
def test_an_inner_if_is_read_only_if_the_outer_holds(scan, enums):
    scan.generate(f"#pragma once\n{enums}\n", emit="to_string, from_string, values, x_macro")
    for flags in ([], ["-DNEW(n)=0"]):
        scan.holds('is(C, "C") && !e_from_string("B")', flags=flags)
    scan.holds('is(C, "C") && e_from_string("B") == B', flags=["-DNEW(n)=1"])


@pytest.mark.parametrize(
    "test",
    [
        "#define HAS(x) HAVE_##x\n#if HAS(FERRY)",
        "#define CAT(a, b) a##b\n#define HAS(x) CAT(HAVE_, x)\n#if HAS(FERRY)",
        "#define HAS(x) HAVE_##x\n#define BY_SEA HAS(FERRY)\n#if BY_SEA",
    ],
)
def test_a_condition_may_paste_the_name_of_its_macro(project, test):
    project.write("inc/config.h", "#define HAVE_FERRY 1\n")
    project.write("inc/ride.h", RIDE.replace("#ifdef HAVE_FERRY", test))
    said = project.refuse(schema("names.c: {header: names.h"))
    assert_reported(said, "inc/ride.h 'HAVE_FERRY' includes: inc/config.h")
    fixed = schema("names.c: {header: names.h, includes: inc/config.h")
    project.generate(fixed)
    assert project.execute(MAIN % "config.h", "names.c", standard="c99") == "FERRY TRAM"
    project.edit("inc/ride.h", "TRAM };", "TRAM };\n#undef HAVE_FERRY")
    assert "'HAVE_FERRY', which is changed later" in project.refuse(fixed)
