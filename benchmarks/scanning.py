"""The time that `scan` takes. As a script, it is the regex scan of a folder that it runs beside."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from common import ENUMSMITH, RELEASE, WORK, last_release, least_in_turn, run, table

FOLDER = WORK / "scanning"
SUFFIXES = (".h", ".hpp")


def _headers(folder):
    walk = os.walk(folder)
    return [f"{top}/{name}" for top, _, names in walk for name in names if name.endswith(SUFFIXES)]


def _regex_scan(folder):
    """What a project's own script does: no scopes, macros, #ifs or numbers."""
    definition = re.compile(r"enum (?:class )?(\w+)\s*(?::[\w\s]+)?\{([^}]*)\}")
    comment = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
    member = re.compile(r"(\w+)\s*(?:=([^,]*))?")
    for path in _headers(folder):
        with open(path, encoding="utf-8", errors="replace") as file:
            for name, body in definition.findall(file.read()):
                print(name, member.findall(comment.sub("", body)))


def _write_schema(name, scan):
    outputs = f"{{{name}.hpp: {{emit: [to_string, from_string]}}}}"
    (FOLDER / f"{name}.yaml").write_text(f"version: 1\nscan: {scan}\noutputs: {outputs}\n")


def _start():
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)


def _to_skip(command):
    """The enums that a release refuses, as its hints name them."""
    said = subprocess.run([*command, "dump", "all.yaml"], cwd=FOLDER, capture_output=True).stderr
    lists = re.findall(r"'skip: \[?(.+?)\]?'", said.decode())
    return {name.strip('"') for own in lists for name in own.split(", ")}


def compare(what, folder, include_dir, script=None):
    """`script` is the command of the project's own generator, if it has one."""
    paths, include = (os.path.relpath(path, FOLDER) for path in (folder, include_dir))
    scan = {"paths": paths, "include_dirs": include}
    _start()
    _write_schema("all", scan)
    if skip := _to_skip(ENUMSMITH) | _to_skip(last_release()):
        scan["skip"] = sorted(skip)
    releases = {"old": last_release(), "new": ENUMSMITH}
    for name, command in releases.items():
        _write_schema(name, scan)
        run(*command, "generate", f"{name}.yaml", cwd=FOLDER)
    peer, *ours = least_in_turn(
        7,
        (FOLDER, *(script or [sys.executable, __file__, folder])),
        *(
            (FOLDER, *command, verb, f"{name}.yaml")
            for verb in ("dump", "check")
            for name, command in releases.items()
        ),
    )
    row = [what, f"{len(_headers(folder)):,}", len(skip), *(f"{one:.2f}" for one in (peer, *ours))]
    header = ["headers", "files", "skipped", "its script, s" if script else "regex, s"]
    header += [f"{verb}, {release}" for verb in ("dump", "check") for release in (RELEASE, "now")]
    table("Scanning", header, [row])


def _write_headers(count):
    """Each has 5 enums of 8 members among 5 KB of other code, and includes two others."""
    _start()
    _write_schema("all", "include")
    (FOLDER / "include").mkdir()
    methods = "".join(f"  /// Gives a part.\n  int Get{n}() {{ return {n}; }}\n" for n in range(20))
    members = ", ".join(f"Member{n}" for n in range(8))
    for number in range(count):
        includes = "".join(f'#include "h{other}.hpp"\n' for other in (number // 2, number // 3))
        code = "".join(
            f"enum class E{name} {{ {members} }};\nclass C{name} {{\npublic:\n{methods}}};\n"
            for name in range(5 * number, 5 * number + 5)
        )
        text = f"#pragma once\n{includes}namespace app {{\n{code}}}\n"
        (FOLDER / f"include/h{number}.hpp").write_text(text)


def growth():
    verbs, sizes = ("dump", "generate"), []
    for count in (200, 2000):
        _write_headers(count)
        sizes.append(least_in_turn(2, *((FOLDER, *ENUMSMITH, verb, "all.yaml") for verb in verbs)))
    rows = [
        [f"`{verb}`", f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}"]
        for verb, small, large in zip(verbs, *sizes, strict=True)
    ]
    header = ["command", "200 headers with 1,000 enums, s", "ten times the size, s", "ratio"]
    table("Scanning more headers", header, rows)


def main():
    include_dir = Path(run("llvm-config", "--includedir").strip())
    compare("LLVM", include_dir / "llvm", include_dir)
    vulkan = WORK / "vulkan"
    shutil.rmtree(vulkan, ignore_errors=True)
    shutil.copytree("/usr/include/vulkan", vulkan, ignore=shutil.ignore_patterns("*.hpp"))
    compare("Vulkan's C headers", vulkan, vulkan)
    growth()


if __name__ == "__main__":
    _regex_scan(sys.argv[1])
