"""The time that regions take in a large tree, and that of one enum among many headers."""

import keyword
import random
import shutil

from common import ENUMSMITH, ROOT, WORK, least_in_turn, run, table

FOLDER = WORK / "regions"
WORDS = sorted(word.upper() for word in keyword.kwlist if word.islower())
COMMENTS = {"cpp": "// {}", "py": "# {}", "md": "<!-- {} -->"}
# Each has a suffix, a marker, and the row of a name and a number.
LISTS = [
    ("cpp", """generate %s {row: 'case {{ word }}: f("{{ word }}");'}""", 'case {0}: f("{0}");'),
    ("cpp", "check %s", "if (mode == {0} && ready) send({1});"),
    ("cpp", "check %s {ordered: true}", "{1}, /* {0} */"),
    ("py", "generate %s {row: '{{ word }} = {{ value }}'}", "{0} = {1}"),
    ("md", "check %s {name: '- `{{ word }}`:'}", "- `{0}`: number {1}."),
]


def _write(name, text):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_text(text)


def _members(number, count=None):
    chance = random.Random(number)
    places = range(count or chance.choice([5, 7, 12, 30, 80]))
    return [f"M{number}_{chance.choice(WORDS)}_{place}" for place in places]


def _filler(chance, kilobytes):
    line = "  /// Gives a part.\n  int get_{0}(Mode{1} mode) {{ return parts_[{0}]; }}\n"
    count = int(chance.expovariate(1 / kilobytes) * 14)
    return "".join(line.format(n, 4 * chance.randrange(8)) for n in range(count))


def _write_tree(headers, others, regions, rows=None):
    """A header has 5 KB and three includes on average, and one in four has an enum."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    chance = random.Random(1)
    for number in range(headers):
        included = (number // 2, number // 3, number % 10)
        text = "".join(f'#include "part{n // 2}/h{n}.h"\n' for n in included)
        text += f"#define LOG_{number}(...) log({number}, ##__VA_ARGS__)\nnamespace app {{\n"
        if number % 4 == 0:
            text += f"enum Mode{number} {{ {', '.join(_members(number, rows))} }};\n"
        text += f"class C{number} {{\n{_filler(chance, 5)}}};\n}}\n"
        _write(f"src/part{number // 2}/h{number}.h", "#pragma once\n" + text)
    for number in range(others):
        suffix = chance.choice(["cpp", "py", "yaml", "yaml"])
        _write(f"other/part{number // 7}/f{number}.{suffix}", _filler(chance, 2.5))
    enums = chance.sample(range(0, headers, 4), max(1, regions // 5))
    for number in range(regions):
        enum = enums[number // 5]
        suffix, marker, row = LISTS[number % 5]
        comment = COMMENTS[suffix]
        lines = [comment.format("enumsmith: " + marker % f"Mode{enum}")]
        lines += [row.format(name, value) for value, name in enumerate(_members(enum, rows))]
        text = "\n".join([*lines, comment.format("enumsmith: end"), _filler(chance, 10)])
        _write(f"lists/l{number}.{suffix}", text)
    scan = "scan: {paths: ../src, include_dirs: ../src}"
    _write("schema/enums.yaml", f"version: 1\n{scan}\nregions: ..\n")
    run("git", "init", "-q", cwd=FOLDER)
    run("git", "add", ".", cwd=FOLDER)


def _least(*commands):
    """Each is a folder with its arguments. They are run in turn."""
    return least_in_turn(7, *((cwd, *ENUMSMITH, *rest) for cwd, *rest in commands))


def beside_this_repository(folder, what):
    own, large = _least((ROOT, "check"), (folder, "check"))
    row = [what, f"{large:.2f}", f"{own:.2f}", f"{large / own:.1f}"]
    table("Checking regions", ["tree", "check, s", "this repository, s", "ratio"], [row])


def one_enum(folder, headers, header, enum):
    """`headers` is also the include folder. Both paths are from `folder`."""
    for name, paths in (("all", headers), ("one", header)):
        scan = f"{{paths: {paths}, include_dirs: {headers}, only: {enum}}}"
        outputs = f"{{{name}.hpp: {{emit: [to_string, from_string]}}}}"
        (folder / f"{name}.yaml").write_text(f"version: 1\nscan: {scan}\noutputs: {outputs}\n")
        run(*ENUMSMITH, "generate", f"{name}.yaml", cwd=folder)
    among, alone = _least((folder, "check", "all.yaml"), (folder, "check", "one.yaml"))
    row = [enum, f"{among:.2f}", f"{alone:.2f}", f"{among / alone:.1f}"]
    table("One enum, with `only`", ["enum", "all headers, s", "its own, s", "ratio"], [row])


def growth():
    rows = []
    for what, sizes in {
        "500 headers and 2,500 other files": [(500, 2500, 5), (5000, 25000, 5)],
        "100 regions": [(800, 0, 100), (800, 0, 1000)],
        "5 regions of 1,000 rows": [(4, 0, 5, 1000), (4, 0, 5, 10000)],
    }.items():
        times = []
        for size in sizes:
            _write_tree(*size)
            times += _least((FOLDER, "check"))
        rows.append([what, *(f"{time:.2f}" for time in times), f"{times[1] / times[0]:.1f}"])
    table("Checking more", ["input", "as given, s", "ten times the size, s", "ratio"], rows)


def main():
    _write_tree(1100, 5400, 50)
    beside_this_repository(FOLDER, "6,550 files, with 50 regions of 10 enums")
    _write_tree(1573, 0, 0)
    one_enum(FOLDER, "src", "src/part400/h800.h", "Mode800")
    growth()
