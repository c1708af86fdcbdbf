"""The examples in the docs are run.

A block whose first line is a comment with a file's name is written to that file, or, if the file
was generated, must be found in it. In a console block, `...` stands for any lines.
"""

import json
import re
import subprocess

import pytest
from support.tools import PATH, ROOT, need_header

from enumsmith.cli import arguments

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if "```console" in text])
def test_examples(project, monkeypatch, page):
    if "fmt::format(" in TEXTS[page]:
        need_header("fmt/format.h", "libfmt-dev")
    monkeypatch.setenv("PATH", PATH)
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", TEXTS[page]):
        if named := re.match(r"(?:#|//) ([\w/]+\.\w+)\n", block):
            project.write(named[1], block)
        elif excerpt := re.match(r"// From ([\w/]+\.\w+)\n", block):
            for part in block[excerpt.end() :].split("// ...\n"):
                assert part in project.read(excerpt[1])
        elif kind == "console":
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
                merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
                printed = subprocess.run(command, shell=True, cwd=project.root, **merged).stdout
                pattern = ".*".join(map(re.escape, shown.split("...\n")))
                assert re.fullmatch(pattern, printed, re.DOTALL), printed


def test_every_key_is_documented(project):
    described = json.dumps(json.loads(project.run("json-schema").out))
    keys = set(re.findall(r'"(\w+)": \{"description"', described))
    assert len(keys) > 40
    described_in = "".join(TEXTS[f"{page}.md"] for page in ("schema", "columns", "api", "python"))
    assert [key for key in keys if not re.search(f"[`{{]{key}[`:]", described_in)] == []


def test_every_command_and_option_is_documented(project):
    commands = re.findall(r"(?m)^    ([a-z-]+)", arguments.parser().format_help())
    helps = "".join(project.run(command, "--help").out for command in commands)
    words = {*commands, *re.findall(r"--[a-z-]+", helps)} - {"--output"}
    assert len(words) > 15
    assert [w for w in words if f"`{w}" not in TEXTS["commands.md"] + TEXTS["migration.md"]] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", TEXTS[page]):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
