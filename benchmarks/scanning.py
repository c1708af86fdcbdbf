"""The CPU time and memory that `scan` takes. As a script, it times one reader of a folder."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from common import ENUMSMITH, WORK, run, table

FOLDER = WORK / "scanning"
SUFFIXES = (".h", ".hpp")
OUTPUTS = "outputs: {names.hpp: {emit: [to_string, from_string]}}"


def _headers(folder):
    walk = os.walk(folder)
    return [f"{top}/{name}" for top, _, names in walk for name in names if name.endswith(SUFFIXES)]


def _regex():
    """What a project's own script does: no scopes, macros, #ifs or numbers."""
    definition = re.compile(r"enum (?:class )?(\w+)\s*(?::[\w\s]+)?\{([^}]*)\}")
    comment = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
    member = re.compile(r"(\w+)\s*(?:=([^,]*))?")

    def read(folder):
        enums = []
        for path in _headers(folder):
            with open(path, encoding="utf-8", errors="replace") as file:
                found = definition.findall(file.read())
            enums += [(name, member.findall(comment.sub("", body))) for name, body in found]
        return len(enums)

    return read


def _ours():
    """From the schema to its model, with the collector set as the command sets it."""
    import gc

    from enumsmith import pipeline
    from enumsmith.diagnostics import Report
    from enumsmith.schema import scan  # noqa: F401 - Imports are not timed.
    from enumsmith.workspace.views import DISK

    gc.set_threshold(100_000, 50, 100)

    def read(_):
        report = Report()
        schema = pipeline.read_schema("s.yaml", report, DISK)
        if report.errors:
            sys.exit("\n".join(map(str, report.errors)))
        return len(schema.enums)

    return read


def _measured(*command):
    """Seconds of CPU with those of its children, peak megabytes, and what it printed."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=FOLDER, text=True, **streams) as process:
        printed = process.stdout.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{command[0]} failed in {FOLDER}:\n{printed}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed


def _start(scan):
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    (FOLDER / "s.yaml").write_text(f"version: 1\nscan: {scan}\n{OUTPUTS}\n")


def compare(folder, include_dir):
    """The least of five runs each, taken in turn."""
    paths, include = (os.path.relpath(path, FOLDER) for path in (folder, include_dir))
    scan = {"paths": paths, "include_dirs": include}
    _start(scan)
    first = subprocess.run([*ENUMSMITH, "check", "s.yaml"], cwd=FOLDER, capture_output=True)
    skip = re.findall(r"'skip: (.+)'", first.stderr.decode())
    _start({**scan, "skip": skip} if skip else scan)
    headers = _headers(folder)
    commands = {name: [sys.executable, __file__, name, folder] for name in READERS}
    commands["glib-mkenums"] = ["glib-mkenums", "--vhead", "name=@EnumName@", *headers]
    rounds = [[_measured(*command) for command in commands.values()] for _ in range(5)]
    rows = []
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        whole, memory, printed = min(runs)
        reading, enums = "", printed.count("name=")
        if name in READERS:
            reading, enums = min((one[2].split() for one in runs), key=lambda pair: float(pair[0]))
        rows.append([name, enums, reading, f"{whole:.2f}", f"{memory:.0f}"])
    size = sum(map(os.path.getsize, headers)) / 1e6
    header = ["reader", "enums", "reading, s", "whole process, s", "MB"]
    table(
        f"Reading {len(headers):,} headers, {size:.1f} MB, with {len(skip)} enums skipped",
        header,
        rows,
    )


def _write_headers(count):
    """Each has 5 enums of 8 members among 5 KB of other code, and includes two others."""
    _start("include")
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
    commands = {
        "reading": [sys.executable, __file__, "enumsmith", "include"],
        "`generate`": [*ENUMSMITH, "generate", "s.yaml"],
    }
    sizes = []
    for count in (200, 2000):
        _write_headers(count)
        sizes.append([_measured(*command) for command in commands.values()])
    rows = [
        [
            name,
            *(f"{one[0]:.1f} s, {one[1]:.0f} MB" for one in (small, large)),
            f"{large[0] / small[0]:.1f}",
        ]
        for name, small, large in zip(commands, *sizes, strict=True)
    ]
    header = ["work", "200 headers, 1,000 enums", "ten times the size", "ratio of times"]
    table("Scanning more headers", header, rows)


def main():
    include_dir = Path(run("llvm-config", "--includedir").strip())
    compare(include_dir / "llvm", include_dir)
    # glib-mkenums reads only C's `typedef enum`, so this is where all three find the same.
    shutil.rmtree(WORK / "vulkan", ignore_errors=True)
    others = shutil.ignore_patterns("*.hpp")
    compare(shutil.copytree("/usr/include/vulkan", WORK / "vulkan", ignore=others), WORK / "vulkan")
    growth()


READERS = {"regex": _regex, "enumsmith": _ours}

if __name__ == "__main__":
    reader = READERS[sys.argv[1]]()
    start = time.process_time()
    count = reader(sys.argv[2])
    print(f"{time.process_time() - start:.3f} {count}")
