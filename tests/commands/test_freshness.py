"""generate, check and outputs, against a disk that has gone stale in each way."""

import json
import os
import pty
import subprocess
import sys

import pytest
from support.checkout import SMALLEST, commit_all
from support.project import Project
from support.tools import ROOT, need, run

ENUMSMITH = [sys.executable, "-m", "enumsmith"]
OUTPUT = "schema/color.hpp"


@pytest.fixture
def fresh(project):
    project.generate(SMALLEST, "schema/color.yaml")
    assert project.run("check").status == 0
    return project


@pytest.mark.parametrize("edited", ["schema/color.yaml", OUTPUT])
def test_check_shows_a_diff_and_the_command_that_fixes_it(fresh, edited):
    fresh.edit(edited, "Blue", "Pink")
    before = fresh.read(OUTPUT)
    result = fresh.run("check")
    assert (result.status, fresh.read(OUTPUT)) == (1, before)
    assert f"{OUTPUT}: error: stale" in result.out and "run: enumsmith generate\n" in result.out
    assert {"-  Pink,", "+  Pink,"} & set(result.out.splitlines())
    assert fresh.run("generate").out == f"wrote {OUTPUT}\n"
    assert fresh.run("check").status == 0


def test_missing_output_and_a_long_diff(fresh):
    (fresh.root / OUTPUT).unlink()
    result = fresh.run("check")
    assert result.status == 1 and "missing" in result.out and "more lines of diff" in result.out


def test_prune_deletes_a_renamed_output_and_nothing_else(fresh):
    fresh.write("schema/mine.hpp", "// Written by hand.\n")
    fresh.generate(SMALLEST.replace("color.hpp", "x.hpp"), "schema/.other.yaml")
    fresh.edit("schema/color.yaml", "color.hpp", "colour.hpp")
    assert "warning: orphaned" in fresh.run("generate").err
    result = fresh.run("check")
    assert result.status == 1 and "generate --prune" in result.out
    before = fresh.files()
    assert fresh.run("generate", "--prune").out == f"deleted {OUTPUT}\n"
    assert set(before) - set(fresh.files()) == {OUTPUT}


def test_orphan_of_the_last_schema_for_its_folder(fresh):
    fresh.generate(SMALLEST + "    output_dir: ../far/away\n", "schema/far.yaml")
    commit_all(fresh)
    (fresh.root / "schema/far.yaml").unlink()
    assert "far/away/color.hpp: error: orphaned" in fresh.run("check").out
    assert fresh.run("generate", "--prune").out == "deleted far/away/color.hpp\n"


def test_orphan_in_a_former_folder_of_a_named_schema(fresh):
    commit_all(fresh)
    fresh.edit("schema/color.yaml", "outputs:", "output_dir: ../gen\noutputs:")
    fresh.run("generate")
    assert f"{OUTPUT}: error: orphaned" in fresh.run("check", "schema/color.yaml").out


@pytest.mark.parametrize("command", ["generate", "check", "outputs"])
def test_finding_no_schema_is_an_error(project, command):
    assert project.run(command).status == 2
    (project.root / "schema").mkdir()
    result = project.run(command)
    assert result.status == 2 and "found no schema" in result.err


def test_crlf_checkout_is_fresh_and_nothing_is_touched(fresh):
    fresh.write(OUTPUT, fresh.read(OUTPUT).replace("\n", "\r\n").encode())
    places = [fresh.root / "schema", fresh.root / OUTPUT]
    for path in places:
        os.utime(path, ns=(1, 1))
    assert (fresh.run("check").status, fresh.run("generate").out) == (0, "")
    # A temporary file, however brief, would change the folder's time.
    assert [path.stat().st_mtime_ns for path in places] == [1, 1]


@pytest.mark.parametrize("owner", ["a person", "another schema"])
def test_foreign_file_is_replaced_only_by_force(project, owner):
    if owner == "a person":
        project.write("color.hpp", "// Mine.\n")
    else:
        project.generate(SMALLEST, "other.yaml")
    before = project.read("color.hpp")
    assert "--force" in project.refuse(SMALLEST)
    assert project.read("color.hpp") == before
    assert project.run("generate", "s.yaml", "--force").status == 0
    assert "from s.yaml." in project.read("color.hpp")


def test_outputs_lists_without_writing(project):
    project.write(
        "schema/c.yaml", SMALLEST.replace("color.hpp:", "c.cpp:\n        header: i/c.hpp")
    )
    assert project.run("outputs").out == "schema/c.cpp\nschema/i/c.hpp\n"
    assert project.run("outputs", "--out-dir", "b").out == "b/c.cpp\nb/i/c.hpp\n"
    assert project.files() == ["schema/c.yaml"]


def test_depfile_lists_schemas_and_styles(project):
    project.write(".clang-format", "IndentWidth: 3\n")
    schema = project.write("my $chema #1/c.yaml", SMALLEST)
    project.run("generate", schema, "--out-dir", "b", "--stamp", "b/stamp", "--depfile", "b/d")
    inputs = [f"{project.root}/my\\ $$chema\\ \\#1/c.yaml", f"{project.root}/.clang-format"]
    assert project.read("b/d").startswith("b/stamp: \\\n  " + " \\\n  ".join(inputs) + "\n")
    assert project.read("b/stamp") == ""


def test_depfile_lists_each_style_that_is_inherited(fresh):
    fresh.write("schema/.clang-format", "BasedOnStyle: InheritParentConfig\n")
    fresh.write(".clang-format", "BasedOnStyle: InheritParentConfig=styles\n")
    fresh.write("styles/_clang-format", "IndentWidth: 7\n")
    fresh.run("generate", "--depfile", "d", "--bare-depfile")
    inputs = ["schema/color.yaml", "schema/.clang-format", ".clang-format", "styles/_clang-format"]
    assert fresh.read("d").split()[2::2] == [f"{fresh.root}/{name}" for name in inputs]
    assert "\n       Red," in fresh.read(OUTPUT)


def test_ninja_rule_made_from_outputs_comes_to_rest(project):
    project.write("schema/c.yaml", SMALLEST.replace("color.hpp:", "c.cpp:\n        header: c.hpp"))
    outputs = " ".join(project.run("outputs", "--out-dir", "g").out.split())
    rules = f"""
        rule enumsmith
          command = enumsmith generate --out-dir g --depfile g/d $in
          depfile = g/d
          restat = 1
        build {outputs}: enumsmith schema/c.yaml
    """
    project.write("build.ninja", rules)
    printed = [run([need("ninja", "ninja-build")], cwd=project.root).stdout for _ in range(2)]
    assert "wrote g/c.hpp" in printed[0] and "no work" in printed[1]


def test_stale_copy_at_the_declared_place_gets_a_warning(fresh):
    assert fresh.run("generate", "--out-dir", "build").err == ""
    fresh.edit("schema/color.yaml", "Red,", "Red, Pink,")
    result = fresh.run("generate", "--out-dir", "build")
    assert result.status == 0 and f"{OUTPUT}: warning: this generated copy differs" in result.err


def test_annotations_under_github_actions(fresh, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    fresh.edit(OUTPUT, "Blue", "Pink")
    assert f"\n::error file={OUTPUT}::stale: " in fresh.run("check").out
    said = fresh.refuse(SMALLEST.replace("values", "100%"), "a,b.yaml")
    assert (
        "::error file=a%2Cb.yaml,line=4,col=5::unknown key '100%25' in the enum 'Color'%0A" in said
    )


def test_colour_only_on_a_terminal_and_not_with_no_color(fresh):
    def on_terminal(no_color):
        screen, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
        subprocess.run([*ENUMSMITH, "check"], cwd=fresh.root, stdout=terminal, env=environment)
        return os.read(screen, 100)

    fresh.edit(OUTPUT, "  Blue,", "  Pink,")
    assert b"\033[" in on_terminal("") and b"\033[" not in on_terminal("1")
    assert "\033[" not in fresh.run("check").out


def test_same_bytes_anywhere(tmp_path):
    impostor = Project(tmp_path).write("bin/clang-format", "#!/bin/sh\necho wrong\n")
    impostor.chmod(0o755)
    outputs = []
    for seed, locale in (("1", "C"), ("2", "C.UTF-8")):
        checkout = Project(tmp_path / f"checkout {seed}")
        checkout.write("generated/.clang-format", "BasedOnStyle: Mozilla\n")
        schema = checkout.write("schema/s.yaml", (ROOT / "schema/http_status.yaml").read_bytes())
        path = f"{impostor.parent}{os.pathsep}{os.environ['PATH']}"
        environment = {
            "PYTHONHASHSEED": seed,
            "LC_ALL": locale,
            **({"PATH": path} if outputs else {}),
        }
        arguments = [schema, "--out-dir", tmp_path / "out"] if outputs else []
        run(
            [*ENUMSMITH, "generate", *arguments],
            cwd="/" if outputs else checkout.root,
            env=environment,
        )
        outputs.append(
            (tmp_path / "out" if outputs else checkout.root / "generated") / "http_status.hpp"
        )
    assert outputs[0].read_bytes() == outputs[1].read_bytes()


def test_help_has_examples_and_a_wrong_flag_is_an_error(project):
    assert "examples:" in project.run("generate", "--help").out
    assert project.run("--version").out.startswith("enumsmith 0.")
    assert project.run("generate", "--prun").status == 2


@pytest.mark.parametrize("start", [b"", b"// Code generated by enumsmith from "])
def test_file_beside_the_outputs_need_not_be_utf8_on_windows(fresh, monkeypatch, start):
    def as_on_windows(name):
        return name.decode(errors="surrogatepass") if isinstance(name, bytes) else os.fspath(name)

    (fresh.root / "schema/logo.png").write_bytes(start + b"\x89PNG\n\xff")
    monkeypatch.setattr(os, "fsdecode", as_on_windows)
    assert fresh.run("check").status == 0


def test_dump_has_the_usual_layout_of_json(fresh):
    fresh.edit("schema/color.yaml", "Blue", 'Blue: "bl\\"\\té"')
    printed = fresh.run("dump", "schema/color.yaml").out
    assert printed == json.dumps(json.loads(printed), indent=2, ensure_ascii=False) + "\n"
