"""Any bytes, through the schema reader and on to rendered code."""

import json
import re

import atheris
from fuzzing import ROOT, fuzz

with atheris.instrument_imports(include=["enumsmith"]):
    from enumsmith import compat, targets
    from enumsmith.diagnostics import Report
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


def target(data):
    report = Report()
    model = targets.READER.read(textfile.decode("s.yaml", data), report)
    files = []
    if model:
        model = model._replace(format=False)
        files = [file for one in targets.ALL for file in one.plan(model, report)]
    for diagnostic in report.errors + report.warnings:
        str(diagnostic).encode()
    report.raise_errors()
    assert not compat.breaks(model, model)
    for file in files:
        file.text(ROOT, file.name).text.encode()


if __name__ == "__main__":
    small = [path for path in ROOT.glob("schema/*.yaml") if path.stat().st_size < 2500]
    names = set(re.findall(r'"([\w+-]+)"', json.dumps(targets.READER.json_schema())))
    syntax = [": ", "\n      - ", "&a ", "*a", "<<: ", "$type", "1 << ", "0x", "\\u", "|\n"]
    fuzz(target, [*small, SEED], [*sorted(names), *syntax])
