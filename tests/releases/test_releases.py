"""What was written for an earlier release still works.

Each folder here holds schemas that its release accepted, a file that it generated, a caller of its
code, and what that caller printed. None of them may change.
"""

import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/caller.cpp"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def old_project(request, project):
    shutil.copytree(request.param, project.root, dirs_exist_ok=True)
    return project


def test_schemas_open_and_the_caller_prints_the_same(old_project):
    result = old_project.run("generate")  # Without --force, so the old file must be known as ours.
    assert (result.status, result.err) == (0, "")
    old_project.compile("-c", "generated/log_level.c", standard="c99")
    caller = old_project.read("caller.cpp")
    printed = old_project.execute(caller, "log_level.o", "generated/options.cpp")
    assert printed == old_project.read("printed.txt")


def test_old_output_is_pruned_with_its_schema(old_project):
    (old_project.root / "schema/log_level.yaml").unlink()
    assert old_project.run("generate", "--prune").status == 0
    assert "generated/log_level.h" not in old_project.files()
