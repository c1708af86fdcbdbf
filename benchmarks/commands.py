"""The time and memory that the commands take."""

import keyword
import os
import random
import shutil
import subprocess
import sys
import time

from common import ENUMSMITH, RELEASE, ROOT, WORK, last_release, least_in_turn, run, table


def check():
    imports = [sys.executable, "-c", "import argparse, jinja2, subprocess, yaml"]
    peer, ours = least_in_turn(25, (ROOT, *imports), (ROOT, *ENUMSMITH, "check"))
    row = [f"{ours * 1000:.0f}", f"{peer * 1000:.0f}", f"{ours / peer:.1f}"]
    table("Checking this repository", ["check, ms", "Python's imports, ms", "ratio"], [row])


def _mixed_schema(number):
    """One enum of 4 to 20 members, whose names have 1 to 3 words. Most need a hash."""
    chance = random.Random(number)
    names = {}
    for _ in range(chance.randint(4, 20)):
        words = chance.sample(sorted(set(keyword.kwlist) - {"None", "True", "False"}), 3)
        names["".join(word.title() for word in words[: chance.randint(1, 3)])] = None
    enum = f"  Kind{number}:\n    values:\n" + "".join(f"      - {name}\n" for name in names)
    output = f"  s{number}.hpp: {{emit: [enum, to_string, from_string]}}\n"
    return f"version: 1\nenums:\n{enum}outputs:\n{output}"


def releases():
    """Each release checks its own outputs, in turn."""
    rows = []
    for count, style in [(1, ""), (10, ""), (300, ""), (300, "BasedOnStyle: Google")]:
        commands = {"old": last_release(), "new": ENUMSMITH}
        for name, command in commands.items():
            shutil.rmtree(WORK / name, ignore_errors=True)
            (WORK / name / "schema").mkdir(parents=True)
            if style:
                (WORK / name / ".clang-format").write_text(style)
            for number in range(count):
                (WORK / name / "schema" / f"s{number}.yaml").write_text(_mixed_schema(number))
            run(*command, "generate", cwd=WORK / name)
        checks = [(WORK / name, *command, "check") for name, command in commands.items()]
        old, new = least_in_turn(7, *checks)
        what = f"{count}, with a .clang-format" if style else count
        rows.append([what, f"{old:.2f}", f"{new:.2f}", f"{old / new:.1f}"])
    header = ["schemas", f"{RELEASE}, s", "now, s", "ratio"]
    table("Checking schemas of 4 to 20 members", header, rows)


def _measured(files, *arguments):
    """The best of two runs, each in a new folder: seconds and peak megabytes."""
    folder, runs = WORK / "commands", []
    for _ in range(2):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_text(text)
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([*ENUMSMITH, *arguments], cwd=folder, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            sys.exit(f"enumsmith {' '.join(arguments)} failed in {folder}")
        runs.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(runs)


def _growth(title, works):
    rows = []
    for what, size, make, *arguments in works:
        small, large = (_measured(make(n), *arguments) for n in (size, 10 * size))
        figures = (f"{time:.1f} s, {memory:.0f} MB" for time, memory in (small, large))
        rows.append([f"{size:,} {what}", *figures, f"{large[0] / small[0]:.1f}"])
    table(title, ["input", "as given", "ten times the size", "ratio of times"], rows)


def _schema(name, enums, members):
    values = "".join(f"      - Member{number}\n" for number in range(members))
    types = "".join(f"  {name}{number}:\n    values:\n{values}" for number in range(enums))
    emit = "[enum, to_string, from_string]"
    return {f"{name}.yaml": f"version: 1\nenums:\n{types}outputs:\n  {name}.hpp: {{emit: {emit}}}"}


def _table(members):
    """Eleven columns, as an instruction set has."""
    kinds = ["text", "text", "bool", "bool", "uint8_t", "uint32_t", "int", "char", *["Kind"] * 3]
    cells = "t{0}, text {0}, true, false, {1}, {0}, -{0}, c, A, B, A"
    rows = "".join(f"      - M{n}: [{cells.format(n + 1, n % 200)}]\n" for n in range(members))
    columns = ", ".join(f"c{n}: {kind}" for n, kind in enumerate(kinds))
    enums = f"  Kind: {{values: [A, B]}}\n  Op:\n    columns: {{{columns}}}\n    values:\n{rows}"
    emit = "[enum, to_string, from_string, getter: {unknown: abort}, finder: {column: c5}]"
    return {"op.yaml": f"version: 1\nenums:\n{enums}outputs:\n  op.hpp: {{emit: {emit}}}"}


def scaling():
    def schemas(count):
        return dict(pair for n in range(count) for pair in _schema(f"S{n}x", 1, 8).items())

    works = [
        ("members with 11 columns", 600, _table),
        ("members in one enum", 5000, lambda n: _schema("E", 1, n)),
        ("enums of 8 members", 1000, lambda n: _schema("E", n, 8)),
        ("schemas", 1000, schemas),
    ]
    _growth(
        "Generating a to-string function and a parser", [(*work, "generate", ".") for work in works]
    )


def _hand_written(name, members):
    words = [f"{name}_m{number}" for number in range(members)]
    cases = "".join(f'  case {word}: return "{word}";\n' for word in words)
    function = f'const char* {name}_name(enum {name} e) {{ switch (e) {{\n{cases}}} return "?"; }}'
    return f"enum {name} {{ {', '.join(words)} }};\n{function}\n"


def adopting():
    def tree(count):
        return {f"f{n}.c": _hand_written(f"e{n}", 20) for n in range(count)}

    works = [
        ("files, audit", 500, tree, "audit", "."),
        ("tables, import", 50, lambda n: {"f.c": "".join(tree(n).values())}, "import", "f.c"),
        ("cases, import", 2000, lambda n: {"f.c": _hand_written("e", n)}, "import", "f.c"),
    ]
    _growth("Reading C", works)
