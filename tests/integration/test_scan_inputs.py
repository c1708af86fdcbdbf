"""What `--depfile` and `outputs --include-dirs` tell a build about a schema that scans."""

import os
import time

import pytest
from support.tools import need, run

HEADER = "#pragma once\nenum tool { TOOL_SAW, TOOL_AWL };\n"


def schema(scan, output="names.h", output_dir="."):
    return f"""
        version: 1
        language: c
        output_dir: {output_dir}
        scan: {scan}
        outputs:
          {output}: {{emit: to_string}}
    """


def inputs(project, *options):
    result = project.run("generate", "s.yaml", "--depfile", "d", "--bare-depfile", *options)
    assert result.status == 0, result.err
    return {word.removeprefix(str(project.root)) for word in project.read("d").split()[2::2]}


def test_depfile_lists_what_was_read_and_the_folders(project):
    project.write("lib/list.def", "TOOL_SAW,")
    project.write("src/tool.h", 'enum tool {\n#include "list.def"\n};')
    project.write("src/net/plain.h", "int f(void);")
    project.write("s.yaml", schema("{paths: src, include_dirs: lib}"))
    read = {"/s.yaml", "/lib/list.def", "/src/tool.h", "/src/net/plain.h"}
    assert inputs(project) == {*read, "/src/", "/src/net/"}


def test_depfile_leaves_out_the_folders_of_builds_and_no_others(project):
    project.write("tool.h", HEADER)
    for name in ("out/obj/a.o", "other/CMakeCache.txt", "other/sub/a.o", "net/impl/a.c"):
        project.write(name, "")
    project.write("s.yaml", schema("."))
    inputs(project, "--out-dir", "out/gen", "--stamp", "net/stamp")
    listed = inputs(project, "--out-dir", "out/gen", "--stamp", "net/stamp")
    assert listed == {"/s.yaml", "/tool.h", "/", "/net/", "/net/impl/"}


@pytest.mark.parametrize("target", ["stamp", "names.h"])
@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_step_that_writes_in_the_scanned_folder_comes_to_rest(project, tool, target):
    def builds():
        time.sleep(0.02)
        return "enumsmith generate" in run([need(tool)], cwd=project.root).stdout

    project.write("src/tool.h", HEADER)
    project.write("src/net/plain.h", "")
    newer = project.write("src/net.c", "Make must not try to link the folder from this.")
    os.utime(newer, (time.time() + 60,) * 2)
    project.write("src/s.yaml", schema("."))
    command = "enumsmith generate src/s.yaml --depfile src/d"
    command += " --stamp src/stamp" if target == "stamp" else ""
    project.write("Makefile", f"src/{target}:\n\t{command}\n-include src/d\n".encode())
    rule = f"rule run\n command = {command}\n depfile = src/d\n restat = 1\n"
    project.write("build.ninja", f"{rule}build src/{target}: run\n")
    assert [builds(), builds()] == [True, False]

    added = project.write("src/net/tone.h", "enum tone { TONE_DARK };")
    assert [builds(), builds()] == [True, False]
    assert "TONE_DARK" in project.read("src/names.h")

    added.unlink()
    assert [builds(), builds()] == [True, False]
    assert "TONE_DARK" not in project.read("src/names.h")


@pytest.mark.parametrize(
    ("scan", "output", "output_dir", "out_dir", "expected"),
    [
        ("../inc", "names.h", ".", "out/b", ["schema"]),
        ("../inc", "names.h", ".", "out", []),
        ("../inc", "names.h", "../inc", "out", ["inc"]),
        ("{paths: ../inc, include_dirs: [../inc, .]}", "names.h", ".", "out/b", ["inc", "schema"]),
        # Each of the rest is declared in a folder that does not exist.
        ("../inc", "names.h", "../gen", "out/b", ["schema"]),
        ("../inc", "sub/names.h", ".", "out/b", ["out/b"]),
        ("../inc", "names.h", "../gen/a", "out", ["inc/deep"]),
        ("../inc", "names.h", "../gen/a/b", "out", ["gen/a/b"]),
    ],
)
def test_include_dirs_lead_to_the_headers(project, scan, output, output_dir, out_dir, expected):
    project.write("inc/deep/tool.h", HEADER)
    project.write("schema/s.yaml", schema(scan, output, output_dir))
    folders = project.run("outputs", "--include-dirs", "--out-dir", out_dir).out.splitlines()
    assert folders == [f"{project.root}/{name}" for name in expected]
    assert project.run("generate", "--out-dir", out_dir).status == 0
    project.write("main.c", f'#include "{out_dir}/{output}"')
    flags = [f"-I{folder}" for folder in folders]
    run([need("gcc"), "-fsyntax-only", *flags, "main.c"], cwd=project.root)


@pytest.mark.parametrize("name", ["src/sub/list.def", "first/sub/list.def"])
def test_step_runs_again_when_an_include_would_find_another_file(project, name):
    project.write("src/tool.h", 'enum tool {\n#include "sub/list.def"\n};')
    project.write("first/other.h", "")
    project.write("last/sub/list.def", "TOOL_SAW,")
    project.write("s.yaml", schema("{paths: src/tool.h, include_dirs: [first, last]}"))
    command = "enumsmith generate s.yaml --out-dir out --stamp out/stamp --depfile out/d"
    project.write("Makefile", f"out/stamp:\n\t{command}\n-include out/d\n".encode())
    run([need("make")], cwd=project.root)
    time.sleep(0.02)
    project.write(name, "TOOL_AWL,")
    run([need("make")], cwd=project.root)
    assert "TOOL_AWL" in project.read("out/names.h")
