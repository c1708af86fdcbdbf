"""What every example that builds with Make or Ninja must do. Bazel has its own test."""

import pytest
from integration.building import CMAKES, OTHER_TOOLS, example


def follows_the_scanned_headers(build):
    source = build.source
    # No file that was read changes here: only the folder does.
    source.write("include/more/tone.h", "enum tone { TONE_DARK };")
    source.write("include/plain.h", "int area(void);")
    build.run()
    assert "TONE_DARK" in build.find("names.h").read_text()

    source.edit("include/shape.h", "SHAPE_CIRCLE,", "SHAPE_CIRCLE, SHAPE_STAR,")
    assert {"color.h", "color.o", "color.c.o"}.isdisjoint(build.run())
    assert "SHAPE_STAR" in build.find("names.h").read_text()

    (source.root / "include/more").rename(source.root / "include/other")
    build.run()
    assert "other/tone.h" in build.find("names.h").read_text()


@pytest.mark.parametrize("kind", [*CMAKES, *OTHER_TOOLS])
def test_example_rebuilds_what_it_must_and_no_more(tmp_path, kind):
    build, schema = example(tmp_path, kind), "schema/color.yaml"
    source = build.source
    source.write(".clang-format", "IndentWidth: 2\n")
    with build.read_only_source():
        build.configure()
    build.run()
    assert build.prints() == "green SHAPE_SQUARE\n"

    build.assert_at_rest()
    follows_the_scanned_headers(build)

    source.edit(schema, "version: 1", "version: 1  # A comment.")
    source.edit("include/plain.h", "area", "volume")
    assert [name for name in build.run() if not name.endswith(".stamp")] == []
    build.assert_at_rest()

    source.edit(schema, "GREEN: green", "GREEN: emerald")
    build.run()
    assert build.prints() == "emerald SHAPE_SQUARE\n"

    # This changes the header too, so main.c must be compiled again in the same build.
    source.edit(schema, "      - RED", "      - BLACK\n      - RED")
    build.run()
    assert build.prints() == "emerald SHAPE_SQUARE\n"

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
    if kind == "gn":
        source.edit("BUILD.gn", '"color.c",', '"color.c", "list.h", "list.c",')
    build.run()
    assert build.prints() == "BLACK SHAPE_SQUARE\n"
    assert build.run() == set()


@pytest.mark.parametrize("kind", ["cmake+newest+ninja", *OTHER_TOOLS])
def test_invalid_schema_fails_the_build(tmp_path, kind):
    build = example(tmp_path, kind)
    build.configure()
    build.run()
    build.source.edit("schema/color.yaml", "prefix:", "prefx:")
    assert "did you mean 'prefix'?" in build.failure()
