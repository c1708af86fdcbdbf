"""What was written for an earlier release still works.

Each folder here holds schemas that its release accepted, files that it generated, callers of its
code, and what those callers printed. None of them may change. In 0.3.0, `import --apply` wrote
schema/imported.yaml and the fragment in src/.
"""

import shutil
import sys
from pathlib import Path

import pytest
from support.tools import need_header, run

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/caller.cpp"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def old_project(request, project):
    shutil.copytree(request.param, project.root, dirs_exist_ok=True)
    return project


def test_schemas_open_and_the_caller_prints_the_same(old_project):
    need_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    need_header("yaml-cpp/yaml.h", "libyaml-cpp-dev")
    result = old_project.run("generate")  # Without --force, so the old file must be known as ours.
    assert (result.status, result.err) == (0, "")
    old_project.compile("-c", "generated/log_level.c", standard="c99")
    caller = old_project.read("caller.cpp")
    printed = old_project.execute(caller, "log_level.o", "generated/options.cpp", "-lyaml-cpp")
    for script in old_project.root.glob("caller.py"):
        printed += run([sys.executable, script]).stdout
    assert printed == old_project.read("printed.txt")


def test_old_output_is_pruned_with_its_schema(old_project):
    (old_project.root / "schema/log_level.yaml").unlink()
    assert old_project.run("generate", "--prune").status == 0
    assert "generated/log_level.h" not in old_project.files()


def test_imported_fragment_still_follows_its_schema(project):
    shutil.copytree(Path(__file__).parent / "0.3.0", project.root, dirs_exist_ok=True)
    project.edit("schema/imported.yaml", "Shut: closed", "Shut: sealed")
    assert project.run("generate", "schema/imported.yaml").status == 0
    main = """
        #include <cstdio>
        #include "src/panel.hpp"
        int main() { std::puts(caption(plant::valve_of("sealed"))); }
    """
    assert project.execute(main, standard="c++11") == "sealed\n"
