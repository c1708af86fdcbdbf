"""The Bazel example, in Bazel's sandbox and with no download."""

import shutil

import pytest
from integration.building import REGENERATE
from support.project import Project
from support.tools import ROOT, need, run

pytestmark = pytest.mark.thorough

TEST_FAILED = 3


def native_rules(*names):
    return "".join(f"def {name}(**kwargs):\n    native.{name}(**kwargs)\n" for name in names)


# Bazel would download these repositories. The rules in them are built into Bazel too.
STAND_INS = {
    "rules_cc": {
        "cc/BUILD": "",
        "cc/defs.bzl": native_rules(
            "cc_binary", "cc_library", "cc_toolchain", "cc_toolchain_suite"
        ),
    },
    "rules_java": {
        "java/BUILD": "",
        "java/defs.bzl": native_rules("java_import", "java_runtime", "java_toolchain"),
    },
    "remote_coverage_tools": {
        "BUILD": """
            package(default_visibility = ["//visibility:public"])
            filegroup(name = "coverage_report_generator")
            filegroup(name = "lcov_merger")
        """
    },
}


@pytest.fixture
def workspace(tmp_path):
    # Without spaces, which Bazel 4 refuses in a workspace's path.
    return Project(shutil.copytree(ROOT / "examples/bazel", tmp_path / "workspace"))


@pytest.fixture
def bazel(workspace, tmp_path):
    """Runs a command of one Bazel server, which ends with the test."""
    program = need("bazel", "bazel-bootstrap")
    start = [program, "--nohome_rc", f"--output_user_root={tmp_path}/out", "--max_idle_secs=120"]
    options = ["--experimental_repository_disable_download", "--nosandbox_debug"]
    for name, files in STAND_INS.items():
        for file, text in {"WORKSPACE": "", **files}.items():
            Project(tmp_path / name).write(file, text)
        options.append(f"--override_repository={name}={tmp_path / name}")

    def command(verb, *arguments, check=True):
        return run([*start, verb, *options, *arguments], cwd=workspace.root, check=check)

    yield command
    run([*start, "shutdown"], cwd=workspace.root)


def test_example_builds_and_checks(workspace, bazel):
    def paint_prints():
        bazel("build", "//:paint")
        return run([workspace.root / "bazel-bin/paint"]).stdout

    def status_test():
        return bazel("test", "--test_output=errors", "//:status_test", check=False)

    assert paint_prints() == "green SHAPE_SQUARE\n"
    fresh = status_test()
    assert fresh.returncode == 0, f"{fresh.stdout}{fresh.stderr}\n{REGENERATE}"

    workspace.edit("schema/color.yaml", "GREEN: green", "BLACK\n      - GREEN: emerald")
    workspace.edit("include/shape.h", "SHAPE_CIRCLE,", "SHAPE_CIRCLE, SHAPE_STAR,")
    assert paint_prints() == "emerald SHAPE_SQUARE\n"

    workspace.write("include/more/tone.h", "enum tone { TONE_DARK };")
    bazel("build", "//:paint")
    assert all(name in workspace.read("bazel-bin/names.h") for name in ("SHAPE_STAR", "TONE_DARK"))
    assert "1 process: 1 internal" in bazel("build", "//:paint").stderr

    for name, old, new in [
        ("schema/status.yaml", "FAILED", "FAILED, LATE"),
        (".clang-format", "IndentWidth: 2", "IndentWidth: 7"),
    ]:
        workspace.edit(name, old, new)
        stale = status_test()
        assert stale.returncode == TEST_FAILED, stale.stderr
        assert "hint: run: enumsmith generate schema/status.yaml" in stale.stdout
        assert workspace.run("generate", "schema/status.yaml").status == 0
        assert status_test().returncode == 0

    bazel("build", "//:color")
    assert "\n       COLOR_RED" in workspace.read("bazel-bin/color.h")

    # The outputs of a package below the root go to that package's folder.
    workspace.write("sub/color.yaml", workspace.read("schema/color.yaml"))
    workspace.write(
        "sub/BUILD.bazel",
        """
        load("//:enumsmith.bzl", "enumsmith_generate")
        enumsmith_generate(
            name = "color",
            outs = ["color.c", "color.h"],
            schemas = ["color.yaml"],
            styles = ["//:.clang-format"],
        )
        """,
    )
    bazel("build", "//sub:color")
    assert "\n       COLOR_RED" in workspace.read("bazel-bin/sub/color.h")

    workspace.edit("schema/color.yaml", "prefix:", "prefx:")
    invalid = bazel("build", "//:paint", check=False)
    assert invalid.returncode != 0 and "did you mean 'prefix'?" in invalid.stderr
