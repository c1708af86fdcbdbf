"""An input that is saved after generate has read it. A build would take the result for fresh."""

import os
import time

import pytest

from enumsmith.cli import generate

SCHEMA = """
    version: 1
    scan: inc
    outputs: {n.hpp: {emit: to_string}, t.md: {template: t.j2}}
"""
# Each file's new text, and what an output then holds.
SAVES = {
    "inc/a.hpp": ("enum class A { Newer };", "Newer"),
    "inc/b.hpp": ("enum class B { Newer };", "Newer"),
    "s.yaml": (SCHEMA.replace("to_string", "{to_string: {name: newer}}"), "newer"),
    "t.j2": ("Newer", "Newer"),
    ".clang-format": ("IndentWidth: 7", "\n       switch"),
}
BUILD = ["generate", "s.yaml", "--out-dir", "out", "--stamp", "out/stamp", "--depfile", "out/d"]


@pytest.fixture
def saving(project, monkeypatch):
    """Gives a function that has a file saved, some number of times, after a step of the run."""
    project.write("inc/a.hpp", "enum class A { X };")
    project.write("s.yaml", SCHEMA)
    project.write("t.j2", "Text")
    project.write(".clang-format", "IndentWidth: 2")

    def after(step, name, texts):
        real, pending = getattr(generate, step), list(texts)

        def run_and_save(*arguments, **options):
            result = real(*arguments, **options)
            if pending:
                time.sleep(0.02)  # Past the file system's tick.
                project.write(name, pending.pop(0))
            return result

        monkeypatch.setattr(generate, step, run_and_save)
        return pending

    return after


@pytest.mark.parametrize("step", ["compare_with_disk", "write_changes"])
@pytest.mark.parametrize("name", SAVES)
def test_run_starts_again(project, saving, step, name):
    text, expected = SAVES[name]
    saving(step, name, [text])
    assert project.run(*BUILD).status == 0
    assert expected in project.read("out/n.hpp") + project.read("out/t.md")
    assert os.path.getmtime(project.root / "out/stamp") >= os.path.getmtime(project.root / name)


@pytest.mark.parametrize("texts", [["enum class A { Y };"] * 9, ["enum class A { HALF("]])
def test_stamp_stays_older_than_what_was_not_read(project, saving, texts):
    saving("compare_with_disk", "inc/a.hpp", texts)
    project.run(*BUILD)
    assert os.path.getmtime(project.root / "out/stamp") < os.path.getmtime(
        project.root / "inc/a.hpp"
    )


def test_time_in_the_future_is_no_change(project, saving):
    os.utime(project.root / "inc/a.hpp", (time.time() + 60,) * 2)
    runs_left = saving("compare_with_disk", "notes.txt", ["one", "two"])
    assert project.run(*BUILD).status == 0 and runs_left == ["two"]
