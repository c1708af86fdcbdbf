"""The time of `audit --since` beside the last release, and of `mark` beside a plain `audit`."""

import keyword
import random
import shutil
import statistics

from common import ENUMSMITH, RELEASE, WORK, last_release, least_in_turn, run, seconds, table

FOLDER = WORK / "changes"
WORDS = sorted(word.upper() for word in keyword.kwlist if word.islower())
GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
SWITCH, END = "(Mode{e} m) {{\n  switch (m) {{\n", "  default: return 0;\n  }\n}\n"
# Each has what stands before the rows, the row of a member, and what stands after them.
LISTS = [
    ("const char* name{n}" + SWITCH, '  case {0}: return "{1}";\n', END),
    ("int cost{n}" + SWITCH, "  case {0}:\n    return pay({2});\n", END),
    ("Mode{e} parse{n}(Text s) {{\n", '  if (s == "{1}") return {0};\n', "  abort();\n}\n"),
    ("static const Row rows{n}[] = {{\n", '  {{{0}, "{1}"}},\n', "};\n"),
]


def _members(enum):
    chance = random.Random(enum)
    return [
        f"M{enum}_{chance.choice(WORDS)}_{n}" for n in range(chance.choice([3, 5, 7, 12, 30, 80]))
    ]


def _functions(chance, kilobytes, enums):
    """They use members here and there, and some have a switch on texts that is no table."""
    texts = []
    for n in range(int(chance.expovariate(1 / kilobytes) * 5)):
        member = chance.choice(_members(chance.choice(enums)))
        body = f'  // Takes a part.\n  if (mode == {member}) log("part %d", parts[{n}]);\n'
        if chance.random() < 0.02:
            body += '  switch (size) {\n  case 1: log("one"); break;\n'
            body += '  case 2: log("two"); break;\n  }\n'
        texts.append(
            f"int step{n}(int mode, int size) {{\n{body}  return work(mode, size + {n});\n}}\n\n"
        )
    return "".join(texts)


def _write(name, text):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_text(text)


def _write_tree(headers, sources, others):
    """A header in four has an enum, and a source file in five has a list of one."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    chance = random.Random(1)
    for n in range(headers):
        text = "".join(f'#include "h{other}.h"\n' for other in (n // 2, n // 3, n % 10))
        text += f"enum Mode{n} {{ {', '.join(_members(n))} }};\n" * (n % 4 == 0)
        methods = "".join(f"  int get{m}(int mode) const;\n" for m in range(chance.randrange(200)))
        _write(f"include/h{n}.h", f"#pragma once\n{text}class C{n} {{\n{methods}}};\n")
    for n in range(sources):
        enums = chance.sample(range(0, headers, 4), 3)
        text = "".join(f'#include "h{enum}.h"\n' for enum in enums) + _functions(chance, 12, enums)
        if n % 5 == 0:
            head, row, tail = chance.choice(LISTS)
            rows = (row.format(m, m.lower(), chance.randrange(9)) for m in _members(enums[0]))
            text += head.format(n=n, e=enums[0]) + "".join(rows) + tail
        _write(f"src/part{n // 20}/s{n}.cpp", text)
    for n in range(others):
        rows = "".join(f"    {m} = {v}\n" for v, m in enumerate(_members(4 * n))) if n < 50 else ""
        words = " ".join(chance.choices(WORDS, k=int(chance.expovariate(1 / 800))))
        _write(
            f"{chance.choice(['tools', 'test'])}/{n // 50}/f{n}.py",
            f"class M:\n{rows}    # {words}\n",
        )
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        run(*GIT, *command, cwd=FOLDER)


def _grow(enum):
    """Commits a new member. Gives the commit."""
    header = FOLDER / f"include/h{enum}.h"
    header.write_text(header.read_text().replace(" };", f", M{enum}_NEW }};", 1))
    run(*GIT, "commit", "-qam", "Grow", cwd=FOLDER)
    return run("git", "rev-parse", "HEAD", cwd=FOLDER).strip()


def since(folder, commits, what):
    """Checks out each commit, and audits what it did."""
    pairs = []
    for commit in commits:
        run("git", "checkout", "-q", commit, cwd=folder)
        commands = (last_release(), ENUMSMITH)
        words = ["audit", "--since", "HEAD^"]
        pairs.append([seconds(*one, *words, cwd=folder, statuses=(0, 1)) for one in commands])
    old, new = map(statistics.median, zip(*pairs, strict=True))
    ratios = [first / second for first, second in pairs]
    row = [
        what,
        f"{old:.1f}",
        f"{new:.1f}",
        f"{statistics.median(ratios):.1f}",
        f"{min(ratios):.1f}",
    ]
    table("Auditing a change", ["tree", f"{RELEASE}, s", "now, s", "ratio", "least ratio"], [row])


def mark(folder, what):
    """The least of three runs, in turn. `--diff` does all but the writing."""
    commands = (folder, *ENUMSMITH, "audit", "."), (folder, *ENUMSMITH, "mark", "--diff")
    audit, marking = least_in_turn(3, *commands, statuses=(0, 1))
    row = [what, f"{marking:.1f}", f"{audit:.1f}", f"{marking / audit:.2f}"]
    table("Marking", ["tree", "mark, s", "audit, s", "ratio"], [row])


def main():
    _write_tree(1500, 2500, 4000)
    mark(FOLDER, "8,000 made-up files")
    since(FOLDER, [_grow(enum) for enum in (0, 40, 120, 400, 1000)], "8,000 made-up files")
