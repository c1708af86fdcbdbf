"""The package as users get it, away from this checkout."""

import sys

import pytest
import yaml
from support.checkout import SMALLEST, commit_all, copy_sources
from support.tools import ROOT, run


def test_wheel_generates_the_smallest_schema(project, tmp_path_factory):
    sources = copy_sources(tmp_path_factory.mktemp("sources")).root
    venv = tmp_path_factory.mktemp("venv")
    run([sys.executable, "-m", "build"], cwd=sources)  # The wheel is built from the sdist.
    run([sys.executable, "-m", "venv", venv])
    run([venv / "bin/pip", "install", "--quiet", *sources.glob("dist/*.whl")])

    project.write("schema/color.yaml", SMALLEST)
    run([venv / "bin/enumsmith", "generate"], cwd=project.root)
    main = """
        #include "schema/color.hpp"
        #include <cstdio>
        int main() { puts(to_string(Color::Blue)); }
    """
    assert project.execute(main) == "Blue\n"

    folder = run([venv / "bin/python", "-m", "enumsmith", "cmake-dir"]).stdout.strip()
    assert folder.startswith(str(venv))
    assert "enumsmith_generate" in (venv / folder / "enumsmithConfig.cmake").read_text()


@pytest.mark.thorough
def test_action_installs_enumsmith_and_annotates_a_stale_output(project, tmp_path_factory):
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    project.generate(SMALLEST, "my enums/color.yaml")
    project.write("tone.h", "enum tone { T_DO, T_RE, T_MI, T_FA, T_SO };")
    project.write("tones.md", "T_DO T_RE T_MI T_FA T_SO")
    commit_all(project)
    project.edit("my enums/color.yaml", "Blue", "Pink")
    project.edit("tone.h", "T_SO", "T_SO, T_LA")
    environment = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(copy_sources(tmp_path_factory.mktemp("action")).root),
        "RUNNER_TEMP": str(tmp_path_factory.mktemp("runner")),
        "PYTHON": sys.executable,
        "PATHS": "my enums\n",
        "AUDIT_SINCE": "HEAD",
    }
    done = run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=project.root, env=environment, check=False
    )
    assert done.returncode == 1, done.stderr
    assert "::error file=my enums/color.hpp::stale" in done.stdout
    assert "::warning file=tones.md,line=1" in done.stdout
