"""Any bytes, through the schema reader and on to rendered code."""

import json
import re

import atheris
from fuzzing import ROOT, fuzz

with atheris.instrument_imports(include=["enumsmith"]):
    from enumsmith import compat, targets
    from enumsmith.diagnostics import Report
    from enumsmith.targets.target import PlacedFile
    from enumsmith.workspace import textfile

SEED = """version: 1
language: c++20
enums:
  A: &a {flags: true, values: [X, Y: {value: 1 << 4, if: B}, Z: {value: [X, Y], accept: z}]}
  B: {<<: *a, external: <b.h>, kind: enum, prefix: B_, underlying: int8_t}
  O::C: {external: true, values: [P: p, Q: {same_as: P, deprecated: x}, R: {sentinel: true}]}
outputs:
  a.cpp:
    header: a.hpp
    emit:
      - enum
      - values
      - formatter: {library: std}
      - x_macro
      - ostream: {name: "put_$name"}
      - to_string: {if: C, otherwise: x}
      - from_string: {for: B, signature: "$type f(S s)", input: s.p, size: s.n, unknown: throw}
"""
COLUMNS_SEED = """version: 1
optimize: review
enums:
  A:
    doc: d
    columns: {n: int, t: {type: text, partial: true}, a: {type: A, default: S}, r: float, c: char}
    row: [n, r, c]
    values: [X: [1, 0.5, x], Y: {cells: [2, 1e3, y], t: y, unlabelled: true}, S: {sentinel: true}]
  F: {flags: true, columns: {b: {type: bool, true_for: [P]}}, values: [P, Q, R: {same_as: Q}]}
  K: {kind: constants, columns: {k: {type: T*, code: true, default: f()}}, values: [U, V]}
outputs:
  a.py: {emit: {enum: {names: identifier}}}
  a.hpp:
    emit: [enum, index, from_number, flag_tests, istream, binding: {library: nlohmann}, getter,
      finder: {column: n}, x_macro: {columns: [b], where: b}, binding: {library: yaml-cpp}]
"""


def target(data):
    report = Report()
    model = targets.READER.read(textfile.decode("s.yaml", data), report)
    plans = {}
    if model:
        model = model._replace(format=False)
        plans = {one: one.plan(model, report) for one in targets.ALL}
    for diagnostic in report.errors + report.warnings:
        str(diagnostic).encode()
    report.raise_errors()
    assert not compat.breaks(model, model)
    for one, files in plans.items():
        placed = [PlacedFile(file, ROOT, file.name) for file in files]
        for file, written in zip(files, one.texts(placed), strict=True):
            code = written.text.encode()
            if file.name.endswith(".py"):
                exec(code, {"__name__": "mirror"})


if __name__ == "__main__":
    small = [path for path in ROOT.glob("schema/*.yaml") if path.stat().st_size < 2500]
    names = set(re.findall(r'"([\w+-]+)"', json.dumps(targets.READER.json_schema())))
    syntax = [": ", "\n      - ", "&a ", "*a", "<<: ", "$type", "1 << ", "0x", "\\u", "|\n"]
    fuzz(target, [*small, SEED, COLUMNS_SEED], [*sorted(names), *syntax])
