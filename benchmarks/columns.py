"""The speed of getters and finders, beside the switch that a person would write."""

import json
import random
import subprocess
from statistics import geometric_mean

from common import ENUMSMITH, ROOT, WORK, run, table
from key_sets import key_sets
from lookups import COMPILERS, PASSES

SETS = ["FlexFlow operators", "Linux system calls", "VkResult", "VkFormat"]
# Each column's type in the schema and in C++, and its cell for any other value.
GETTERS = {
    "text": ("text", "const char*", "<unknown>"),
    "byte": ("uint8_t", "unsigned char", 0),
    "real": ("double", "double", 0),
    "truth": ("bool", "bool", False),
}
FINDERS = ["close", "far"]
EXPORT = '#include "key.hpp"\nextern "C" long long {}(int n) {{ {} }}\n'


def _rows(keys):
    chance = random.Random(1)
    close = chance.sample(range(len(keys)), len(keys))
    far = chance.sample(range(1 << 20), len(keys))
    return {
        f"K{i}": {
            "value": number,
            "text": key,
            "byte": chance.choice([1, 2, 4, 8, 16, 32, 64]),
            "real": chance.randrange(1000) / 4,
            "truth": chance.random() < 0.4,
            "close": close[i],
            "far": far[i],
        }
        for i, (key, number) in enumerate(keys.items())
    }


def _generate(folder, rows):
    columns = {name: kinds[0] for name, kinds in GETTERS.items()} | dict.fromkeys(FINDERS, "int")
    enum = {"columns": columns, "values": [{word: row} for word, row in rows.items()]}
    emit = ["enum", {"getter": {"column": list(GETTERS)}}, {"finder": {"column": FINDERS}}]
    schema = {"version": 1, "enums": {"Key": enum}, "outputs": {"key.hpp": {"emit": emit}}}
    (folder / "key.yaml").write_text(json.dumps(schema))
    run(*ENUMSMITH, "generate", folder / "key.yaml")


def _getter(column, rows):
    """Our source, the hand-written one, and the inputs."""
    _, kind, other = GETTERS[column]
    cases = "".join(f"case Key::{w}: return {json.dumps(r[column])};\n" for w, r in rows.items())
    switch = f"switch (key) {{\n{cases}}} return {json.dumps(other)};"
    # Volatile, or the compiler would keep only each text's first letter.
    read = "*(const volatile char*)" if column == "text" else ""
    ours = EXPORT.format("ours", f"return {read}{column}(Key(n));")
    call = f"auto get = [](Key key) -> {kind} {{ {switch} }}; return {read}get(Key(n));"
    return ours, EXPORT.format("by_hand", call), [row["value"] for row in rows.values()]


def _finder(column, rows):
    cases = "".join(f"case {row[column]}: return {row['value']};\n" for row in rows.values())
    ours = EXPORT.format("ours", f"Key key{{}}; return from_{column}(n, key) ? int(key) : -999;")
    by_hand = EXPORT.format("by_hand", f"switch (n) {{\n{cases}}} return -999;")
    return ours, by_hand, [row[column] for row in rows.values()]


def _times(folder, driver, ours, by_hand, inputs):
    (folder / "ours.cpp").write_text(ours)
    (folder / "by_hand.cpp").write_text(by_hand)
    run(*COMPILERS["cpp"], driver, "ours.cpp", "by_hand.cpp", "-o", "driver", cwd=folder)
    times = {"ours": [], "by_hand": []}
    for _ in range(PASSES):
        text = " ".join(map(str, inputs))
        for line in subprocess.check_output(folder / "driver", input=text, text=True).splitlines():
            name, nanoseconds = line.split()
            times[name].append(float(nanoseconds))
    return min(times["ours"]), min(times["by_hand"])


def main():
    folder = WORK / "columns"
    folder.mkdir(exist_ok=True)
    driver = folder / "driver.o"
    run(*COMPILERS["cpp"], "-c", ROOT / "benchmarks" / "columns.cpp", "-o", driver)
    sets, results = key_sets(), {}
    for name in SETS:
        rows = _rows(sets[name])
        _generate(folder, rows)
        works = [_getter(c, rows) for c in GETTERS] + [_finder(c, rows) for c in FINDERS]
        results[name] = [_times(folder, driver, *work) for work in works]
    lines = [[name, *(f"{a:.1f} / {b:.1f}" for a, b in own)] for name, own in results.items()]
    gains = (geometric_mean(b / a for a, b in same) for same in zip(*results.values(), strict=True))
    lines.append(["switch ÷ ours, geometric mean", *(f"{gain:.1f}" for gain in gains)])
    header = ["numbers of", *GETTERS, *(f"finder, {name}" for name in FINDERS)]
    table("Getters and finders: nanoseconds, ours / a switch", header, lines)
