"""What every example that builds with Make or Ninja must do. Bazel has its own test."""

import re

import pytest
from integration.building import CMAKES, example


@pytest.mark.parametrize("kind", [*CMAKES, "make", "meson", "gn"])
def test_example_rebuilds_what_it_must_and_no_more(tmp_path, kind):
    build, schema = example(tmp_path, kind), "schema/color.yaml"
    source = build.source
    source.write(".clang-format", "IndentWidth: 2\n")
    with build.read_only_source():
        build.configure()
    build.run()
    assert build.prints() == "green\n"

    assert build.run() == set()
    assert not re.search("enumsmith generate|Generating enum|ACTION", build.log)

    source.edit(schema, "version: 1", "version: 1  # A comment.")
    assert [name for name in build.run() if not name.endswith(".stamp")] == []
    assert build.run() == set()

    source.edit(schema, "GREEN: green", "GREEN: emerald")
    build.run()
    assert build.prints() == "emerald\n"

    # This changes the header too, so main.c must be compiled again in the same build.
    source.edit(schema, "      - RED", "      - BLACK\n      - RED")
    build.run()
    assert build.prints() == "emerald\n"

    for name in ("color.h", "color.c"):
        build.find(name).unlink()
        assert name in build.run()
    assert build.run() == set()

    source.write(".clang-format", "IndentWidth: 7\n")
    build.run()
    assert "\n       COLOR_RED" in build.find("color.h").read_text()
    (source.root / ".clang-format").unlink()
    build.run()
    assert "\n  COLOR_RED" in build.find("color.h").read_text()

    source.write(schema, source.read(schema) + "  list.c:\n    header: list.h\n    emit: values\n")
    source.edit("main.c", '"color.h"', '"list.h"')
    source.edit("main.c", "COLOR_GREEN", "color_values[0]")
    if kind == "meson":
        source.edit("meson.build", "'color.c'", "'color.c', 'list.h', 'list.c'")
    if kind == "gn":
        source.edit("BUILD.gn", '"color.c",', '"color.c", "list.h", "list.c",')
    build.run()
    assert build.prints() == "BLACK\n"
    assert build.run() == set()


@pytest.mark.parametrize("kind", ["cmake+newest+ninja", "make", "meson", "gn"])
def test_faulty_schema_fails_the_build(tmp_path, kind):
    build = example(tmp_path, kind)
    build.configure()
    build.run()
    build.source.edit("schema/color.yaml", "prefix:", "prefx:")
    assert "did you mean 'prefix'?" in build.failure()
