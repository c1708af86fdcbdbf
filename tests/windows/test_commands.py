"""The installed program, on Windows."""

import re
import shutil

import pytest
from support.checkout import SMALLEST
from support.tools import ROOT
from windows.wine import windows_path

SCHEMA = "my enums/color.yaml"
TYPED = r"my enums\color.yaml"
SPLIT = """
    version: 1
    language: c
    enums:
      color_t: {prefix: COLOR_, values: [RED, GREEN: grün]}
    outputs:
      sub/färg.c: {header: sub/color.h, emit: [enum, to_string]}
"""


@pytest.fixture
def enumsmith(wine, project):
    return lambda *words, **options: wine.run("enumsmith", *words, cwd=project.root, **options)


def test_generates_the_same_bytes_as_on_linux(project, enumsmith):
    shutil.copytree(ROOT / "schema", project.root / "schema")
    project.write("schema/styled/color.yaml", SPLIT)
    project.write("schema/styled/.clang-format", b"IndentWidth: 7\r\n")
    enumsmith("generate")
    assert "\n       COLOR_RED" in project.read("schema/styled/sub/color.h")
    assert "all fresh" in enumsmith("check").out

    on_windows = {name: (project.root / name).read_bytes() for name in project.files()}
    for name in project.run("outputs").out.splitlines():
        (project.root / name).unlink()
    assert project.run("generate").status == 0
    assert {name: (project.root / name).read_bytes() for name in project.files()} == on_windows


def test_regions_in_a_checkout_with_crlf(project, enumsmith):
    shutil.copytree(ROOT / "examples/regions", project.root, dirs_exist_ok=True)
    for name in project.files():
        project.edit(name, "\n", "\r\n")
    assert "6 regions checked" in enumsmith("check").out
    project.edit("include/codec.hpp", "Raw,", "Raw = 7,")
    assert "wrote tools/codec.py" in enumsmith("generate").out
    assert b"RAW = 7\r\n    DEFLATE = 8\r\n" in (project.root / "tools/codec.py").read_bytes()


def test_checkout_with_crlf_is_fresh(project, enumsmith):
    project.generate(SMALLEST, SCHEMA)
    for name in project.files():
        project.edit(name, "\n", "\r\n")
    assert "all fresh" in enumsmith("check", TYPED).out


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [("Blue", "Pink", "stale"), ("color.hpp", "paint.hpp", "orphaned")],
)
def test_hint_works_in_cmd(wine, project, enumsmith, old, new, finding):
    project.generate(SMALLEST, SCHEMA)
    project.edit(SCHEMA, old, new)
    said = enumsmith("check", TYPED, status=1).out
    assert f"my enums/color.hpp: error: {finding}" in said

    project.write("hint.bat", re.findall("hint: run: (.*)", said)[-1].encode() + b"\r\n")
    wine.run("cmd", "/c", "hint.bat", cwd=project.root)
    assert "all fresh" in enumsmith("check", TYPED).out


def test_outputs_and_depfile_have_forward_slashes(project, enumsmith):
    project.write(SCHEMA, SPLIT)
    project.write(".clang-format", "IndentWidth: 2\n")
    listed = enumsmith("outputs", TYPED, "--out-dir", r"out\gen").out
    assert listed == "out/gen/sub/färg.c\nout/gen/sub/color.h\n"

    enumsmith("generate", TYPED, "--out-dir", r"out\gen", "--depfile", r"out\d", "--bare-depfile")
    root = windows_path(project.root).replace("\\", "/").replace(" ", "\\ ")
    assert (project.root / "out/d").read_bytes().decode() == (
        "out/gen/sub/färg.c out/gen/sub/color.h: \\\n"
        f"  {root}/my\\ enums/color.yaml \\\n"
        f"  {root}/.clang-format\n"
    )


def test_out_dir_on_another_drive(project, enumsmith, tmp_path):
    project.generate(SMALLEST, SCHEMA)
    enumsmith("generate", TYPED, "--out-dir", windows_path(tmp_path))
    assert (tmp_path / "color.hpp").read_bytes().decode() == project.read("my enums/color.hpp")


def test_many_schemas_in_one_run(project, enumsmith):
    for number in range(60):
        schema = SMALLEST.replace("Color", f"Color{number}").replace("color", f"color{number}")
        project.write(f"schema/{number}.yaml", schema)
    enumsmith("generate")
    assert project.run("check").out == "60 outputs checked: all fresh\n"


def test_mark_in_a_checkout_with_crlf(project, enumsmith):
    names = [f"GEAR_{word}" for word in ("LOW", "MID", "HIGH", "BACK", "PARK")]
    rows = "".join(f"{name} = {number}\r\n" for number, name in enumerate(names))
    project.write("inc/gear.h", f"enum gear {{ {', '.join(names)} }};\r\n".encode())
    for name in ("tools/gear.py", "tests/gear.py"):
        project.write(name, rows.encode())
    assert enumsmith("mark").out.split() == ["tools/gear.py:1:", "generate", "gear"]
    assert project.read("schema/enums.yaml") == "version: 1\nscan: ../inc\nregions: ..\n"
    project.edit("inc/gear.h", "GEAR_PARK", "GEAR_PARK, GEAR_SNOW")
    enumsmith("generate")
    assert b"GEAR_SNOW = 5\r\n# enumsmith: end\r\n" in (project.root / "tools/gear.py").read_bytes()
