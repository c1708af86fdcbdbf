"""Families of integer constants that are no enum type."""

import re

import pytest
from support.tools import WARNINGS


@pytest.mark.parametrize("language", ["c", "c++17"])
def test_first_of_two_equal_macros_wins(project, language):
    source, standard = ("s.c", "c99") if language == "c" else ("s.cpp", language)
    project.generate(f"""
        version: 1
        language: {language}
        enums:
          fault:
            kind: constants
            external: <errno.h>
            columns: {{retry: {{type: bool, true_for: [EINTR, EWOULDBLOCK]}}}}
            values: [EINTR, EAGAIN, EWOULDBLOCK, EDEADLK: {{unlabelled: true}}, EDEADLOCK]
          transient: {{kind: constants, external: <errno.h>, values: [EINTR]}}
        outputs: {{{source}: {{header: s.h, emit: [to_string, from_string, getter]}}}}
    """)
    main = """
        #include "s.h"
        #include <stdio.h>
        int main(void) {
          int e = 0;
          fault_from_string("EINTR", 5, &e);
          printf("%s %s ", fault_to_string(e), fault_to_string(EWOULDBLOCK));
          printf("%s %d%d", fault_to_string(EDEADLOCK), fault_retry(e), fault_retry(EWOULDBLOCK));
        }
    """
    assert project.execute(main, source, standard=standard) == "EINTR EAGAIN <unknown> 10"


@pytest.mark.parametrize("optimize", ["speed", "review"])
@pytest.mark.parametrize(
    ("language", "standard"), [("c", "c99"), ("c", "c++11"), ("c++11", "c++11")]
)
def test_owned_constants_have_their_size_and_are_case_labels(project, language, standard, optimize):
    project.generate(f"""
        version: 1
        language: {language}
        optimize: {optimize}
        enums:
          small: {{kind: constants, underlying: uint8_t, values: [LOW, HIGH: {{value: 255}}]}}
          wide: {{kind: constants, underlying: uint64_t, values: [ONE: {{value: 1 << 40}}, NEXT]}}
        outputs: {{s.h: {{emit: [enum, to_string]}}}}
    """)
    main = """
        #include "s.h"
        #include <stdio.h>
        int main(void) {
          const wide w = (1ull << 40) + 1;
          switch (w) { case NEXT: printf("%s ", wide_to_string(w)); }
          printf("%zu %zu %s", sizeof(small), sizeof w, small_to_string(HIGH));
        }
    """
    assert project.execute(main, standard=standard) == "NEXT 1 8 HIGH"


def test_changed_macro_stops_the_compile(project):
    project.generate("""
        version: 1
        language: c
        enums: {mode: {kind: constants, external: m.h, values: [SLOW: {value: 1}, FAST]}}
        outputs: {s.c: {emit: to_string}}
    """)
    project.write("m.h", "#define SLOW 1\n#define FAST 2\n#define OTHER 3\n")
    project.compile("-c", "s.c", standard="c99")
    project.edit("m.h", "FAST 2", "FAST 4")
    assert "FAST_has_changed" in project.compile("-c", "s.c", standard="c99", check=False).stderr


def test_macro_that_is_no_longer_a_constant_stops_the_compile(project):
    family = "{kind: constants, external: m.h, values: [SLOW: {value: 1}]}"
    project.generate(f"""
        version: 1
        language: c
        enums: {{mode: {family}, pace: {family}}}
        outputs: {{s.c: {{emit: from_string}}}}
    """)
    project.write("m.h", "int slow(void);\n#define SLOW 1\n")
    project.compile("-c", "s.c", standard="c99")
    project.edit("m.h", "SLOW 1", "SLOW slow()")
    failed = project.compile("-c", "s.c", standard="c99", flags=["-w"], check=False)
    assert failed.returncode != 0 and "ENUMSMITH_IS(SLOW" in failed.stderr


@pytest.mark.parametrize("family", ["gcc", "clang"])
@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c++11", "c++11")])
@pytest.mark.parametrize(
    ("underlying", "definition", "complaint"),
    [
        ("uint8_t", "255", None),
        ("uint8_t", "((uint8_t)-1)", None),
        ("int8_t", "(-128)", None),
        ("int", "lowest_signal()", None),
        ("uint8_t", "256", "needs.another.underlying"),
        ("int8_t", "(-129)", "needs.another.underlying"),
        ("int", "0x9123683E", "needs.another.underlying"),
        ("int", "1 | 4", "lacks.brackets"),
    ],
)
def test_constant_without_a_number_must_fit(
    project, family, language, standard, underlying, definition, complaint
):
    project.write("k.h", f"#include <stdint.h>\nint lowest_signal(void);\n#define K {definition}\n")
    project.generate(f"""
        version: 1
        language: {language}
        enums: {{k: {{kind: constants, underlying: {underlying}, external: k.h, values: [K]}}}}
        outputs: {{s.h: {{emit: [to_string, from_string]}}}}
    """)
    source = project.write("m.c" if language == "c" else "m.cpp", '#include "s.h"\n')
    flags = ["-w"] if complaint else WARNINGS
    options = {"standard": standard, "family": family, "flags": flags, "check": not complaint}
    done = project.compile("-fsyntax-only", source, **options)
    assert not complaint or (done.returncode and re.search(f"error.*K.{complaint}", done.stderr))
