"""`import` on Windows, where it starts the user's preprocessor."""

import textwrap

import pytest

HEADER = """
    #pragma once
    typedef enum { COLOR_RED, COLOR_GREEN } color_t;
"""
SOURCE = """
    #include <stdlib.h>
    #include "color.h"
    #include "cases.h"
    const char* color_name(color_t color) {
      switch (color) {
      case COLOR_RED: return "red";
      GREEN_CASE
      default: return "?";
      }
    }
"""
CASES = """
    #ifdef FANCY
    #define GREEN_CASE case COLOR_GREEN: return "emerald";
    #else
    #define GREEN_CASE case COLOR_GREEN: return "lime";
    #endif
"""


@pytest.fixture
def schema_of(wine, project):
    """Imports a source with a given CC."""
    project.write("color.h", HEADER)
    project.write("my include/cases.h", CASES)

    def command(source, cc):
        project.write("color.c", source)
        words = ["import", "color.c", "-I", "my include"]
        return wine.run("enumsmith", *words, cwd=project.root, env={"CC": cc}).out

    return command


@pytest.mark.parametrize(
    ("form", "label"),
    [
        ("{gcc}", "lime"),
        ('"{gcc}"', "lime"),
        ('"{gcc}" -DFANCY', "emerald"),
        ("{gcc} -DFANCY", "emerald"),
        ('"{gcc}" -I"C:\\no such folder" -DFANCY', "emerald"),
    ],
)
def test_cc_with_spaces_preprocesses(schema_of, gcc, form, label):
    assert f"GREEN: {label}" in schema_of(SOURCE, form.format(gcc=gcc))


def test_source_with_crlf_and_a_continued_line(schema_of, gcc):
    source = textwrap.dedent(SOURCE).replace('#include "cases.h"', '#include \\\n"cases.h"')
    assert "GREEN: lime" in schema_of(source.replace("\n", "\r\n").encode(), gcc)
