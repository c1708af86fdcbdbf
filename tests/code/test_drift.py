"""The compiler as the second guard."""

import pytest
from support.tools import WARNINGS

SCHEMA = """
    version: 1
    language: %s
    enums:
      Mode: {kind: typedef, external: mode.h%s,
             values: [SLOW: {value: 1}, FAST, QUICK: {same_as: FAST}]}
    outputs:
      out.h: {emit: [%s]}
"""
everywhere = pytest.mark.parametrize(
    ("family", "language"), [(f, lang) for f in ("gcc", "clang") for lang in ("c", "c++17")]
)


def compile_against(project, members, family, language, *flags, after=""):
    project.write("mode.h", f"typedef enum {{ {members} }} Mode;\n")
    standard, name = ("c99", "u.c") if language == "c" else (language, "u.cpp")
    project.write(name, f'#include "out.h"\n{after}')
    return project.compile("-c", name, standard=standard, family=family, flags=flags, check=False)


@everywhere
@pytest.mark.parametrize(
    "item", ["to_string", "to_string: {default_case: true}", "from_string", "x_macro"]
)
def test_new_enumerator_stops_the_compile_with_no_warning_flags(project, family, language, item):
    project.generate(SCHEMA % (language, "", item))
    members = "SLOW = 1, FAST, QUICK = FAST"
    assert compile_against(project, members, family, language).returncode == 0
    failed = compile_against(project, members + ", TURBO", family, language)
    assert failed.returncode != 0 and "TURBO" in failed.stderr
    off = "-DENUMSMITH_NO_DRIFT_CHECK"
    assert compile_against(project, members + ", TURBO", family, language, off).returncode == 0


@everywhere
@pytest.mark.parametrize(
    ("members", "culprit"),
    [("SLOW = 1, FAST = 3, QUICK = FAST", "FAST"), ("SLOW = 1, FAST, QUICK = SLOW", "QUICK")],
)
def test_changed_number_always_stops_the_compile(project, family, language, members, culprit):
    project.generate(SCHEMA % (language, "", "to_string"))
    failed = compile_against(project, members, family, language, "-w", "-DENUMSMITH_NO_DRIFT_CHECK")
    assert failed.returncode != 0 and f"{culprit} has changed" in failed.stderr.replace("_", " ")


@everywhere
def test_warning_settings_stay_as_they_were(project, family, language):
    project.generate(SCHEMA % (language, "", "to_string"))
    partial = "int f(Mode m) { switch (m) { case SLOW: return 1; default: return 0; } }\n"
    done = compile_against(project, "SLOW = 1, FAST, QUICK = 2", family, language, after=partial)
    assert (done.returncode, done.stderr) == (0, "")


def test_enum_that_is_not_exhaustive_may_grow(project):
    project.generate(SCHEMA % ("c", ", exhaustive: false", "to_string: {strategy: switch}"))
    done = compile_against(project, "SLOW = 1, FAST, QUICK = 2, TURBO", "gcc", "c", "-Wall")
    assert (done.returncode, done.stderr) == (0, "")


@everywhere
def test_one_insertion_gives_few_errors_and_the_first_is_at_the_place(project, family, language):
    words = [f"W{n}" for n in range(50)]
    project.generate(f"""
        version: 1
        language: {language}
        enums:
          Mode: {{kind: typedef, external: mode.h, values: [Z: {{value: 0}}, {", ".join(words)}]}}
        outputs: {{out.h: {{emit: to_string}}}}
    """)
    members = ", ".join(["Z", *words[:10], "NEWCOMER", *words[10:]])
    said = compile_against(project, members, family, language).stderr
    errors = [line for line in said.splitlines() if "error:" in line]
    assert 1 <= len(errors) <= 4
    assert "NEWCOMER" in errors[0] or "W10" in errors[0]


@everywhere
def test_removed_enumerator_stops_the_compile(project, family, language):
    project.generate(SCHEMA % (language, ", exhaustive: false", "x_macro"))
    failed = compile_against(project, "SLOW = 1, QUICK = 2", family, language)
    assert failed.returncode != 0 and "FAST" in failed.stderr


@everywhere
def test_flags_that_outgrow_their_type_stop_the_compile(project, family, language):
    project.generate(SCHEMA % (language, ", flags: true, exhaustive: false", "x_macro"))
    failed = compile_against(
        project, "SLOW = 1, FAST, QUICK = 2, FAR = 1LL << 40", family, language
    )
    assert failed.returncode != 0 and "underlying" in failed.stderr


@everywhere
def test_each_output_checks_a_listed_enum(project, family, language):
    first = "outputs:\n      first.h: {emit: to_string}"
    project.generate((SCHEMA % (language, "", "from_string")).replace("outputs:", first))
    failed = compile_against(project, "SLOW = 1, FAST, QUICK = FAST, TURBO", family, language)
    assert failed.returncode != 0 and "TURBO" in failed.stderr


@everywhere
def test_listed_and_scanned_enums_share_one_check(project, family, language):
    project.write("gear.h", "enum gear { LOW, TOP };\n")
    project.generate(SCHEMA % (language, "", "from_number") + "    scan: gear.h\n")
    assert project.read("out.h").count("diagnostic push") == 1
    members = "SLOW = 1, FAST, QUICK = FAST"
    assert compile_against(project, members, family, language, *WARNINGS).stderr == ""
    project.edit("gear.h", "TOP", "TOP = 2")
    failed = compile_against(project, members, family, language)
    assert failed.returncode != 0 and "TOP has changed" in failed.stderr.replace("_", " ")
