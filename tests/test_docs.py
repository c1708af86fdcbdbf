"""The examples in the docs are run.

A block whose first line is a comment with a file's name is written to that file, or, if the file
was generated, must be found in it. In a console block, `...` stands for any lines.
"""

import json
import os
import re
import subprocess

import pytest
from support.tools import PATH, ROOT, need, need_header, will_compile

from enumsmith.cli import arguments
from enumsmith.schema.keys import CHECKED_REGION, GENERATED_REGION

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
OTHER_PAGES = ["CHANGELOG.md", "benchmarks/README.md", "benchmarks/accuracy.md"]
NEEDS = {
    "fmt::format(": (need_header, "fmt/format.h", "libfmt-dev"),
    "<CLI/CLI.hpp>": (need_header, "CLI/CLI.hpp", "libcli11-dev"),
    "<lzma.h>": (need_header, "lzma.h", "liblzma-dev"),
    "$ cmake": (need, "cmake"),
    "$ git": (need, "git"),
    "&& pre-commit": (need, "pre-commit"),
    "$ xgettext": (need, "xgettext", "gettext"),
    "$ avr-gcc": (need, "avr-gcc", "gcc-avr"),
}


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if "```console" in text])
def test_examples(project, monkeypatch, tmp_path_factory, page):
    will_compile()
    for sign, (check, *needed) in NEEDS.items():
        if sign in TEXTS[page]:
            check(*needed)
    monkeypatch.setenv("PATH", PATH)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Reader")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "reader@example.com")
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", TEXTS[page]):
        if named := re.match(r"(?:#|//|\{#) ([\w/.-]+\.\w+)(?: #\})?\n", block):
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
    pages = ("schema", "scanning", "columns", "api", "templates", "python")
    described_in = "".join(TEXTS[f"{page}.md"] for page in pages)
    assert [key for key in keys if not re.search(f"[`{{]{key}[`:]", described_in)] == []


def test_every_key_of_a_marker_is_documented():
    names = {*CHECKED_REGION.keys, *GENERATED_REGION.keys}
    assert [name for name in names if f"| `{name}` |" not in TEXTS["regions.md"]] == []


def test_every_command_and_option_is_documented(project):
    commands = re.findall(r"(?m)^    ([a-z-]+)", arguments.parser().format_help())
    helps = "".join(project.run(command, "--help").out for command in commands)
    words = {*commands, *re.findall(r"--[a-z-]+", helps)} - {"--output"}
    assert len(words) > 15
    manual = "".join(TEXTS[f"{page}.md"] for page in ("commands", "importing", "audit"))
    assert [w for w in words if f"`{w}" not in manual] == []


@pytest.mark.parametrize("name", [*PAGES, *OTHER_PAGES])
def test_links_lead_somewhere(name):
    page = PAGES.get(name, ROOT / name)
    for target, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_architecture_names_only_files_that_exist():
    sources = [path for top in ("src", "templates", "tests") for path in (ROOT / top).rglob("*")]
    named = re.findall(r"`([\w/]+(?:\.py|\.j2|/))`", TEXTS["architecture.md"])
    assert len(named) > 40
    known = "".join(f"{path.as_posix()}{'/' * path.is_dir()}\n" for path in sources)
    assert [name for name in named if f"/{name}\n" not in known] == []
