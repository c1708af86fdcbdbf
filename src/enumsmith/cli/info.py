"""The commands `dump`, `json-schema` and `cmake-dir`."""

import json
from argparse import Namespace
from json.encoder import encode_basestring
from pathlib import Path

import enumsmith
from enumsmith import pipeline, targets
from enumsmith.cli import console
from enumsmith.diagnostics import Report
from enumsmith.targets import data
from enumsmith.workspace import git
from enumsmith.workspace.views import work_tree

_KEYWORDS = {None: "null", True: "true", False: "false"}


def run_dump(args: Namespace) -> int:
    report = Report()
    with work_tree(git.current_top()) as view:
        schema = pipeline.read_schema(args.schema, report, view, "data", args.include_dirs)
    console.warnings(report)
    report.raise_errors()
    assert schema
    everything = {"version": data.VERSION, "enums": data.of_enums(schema, schema.enums)}
    console.result(_as_json(everything))
    return 0


def _as_json(value: object, new_line: str = "\n") -> str:
    """As `json.dumps` with `indent=2`, whose nested generators are much slower."""
    if isinstance(value, str):
        return encode_basestring(value)
    if value is None or value is True or value is False:
        return _KEYWORDS[value]
    inner = new_line + "  "
    if isinstance(value, list) and value:
        items = [inner + _as_json(item, inner) for item in value]
        return f"[{','.join(items)}{new_line}]"
    if isinstance(value, dict) and value:
        items = [f"{inner}{encode_basestring(key)}: {_as_json(value[key], inner)}" for key in value]
        return f"{{{','.join(items)}{new_line}}}"
    return json.dumps(value) if isinstance(value, float) else repr(value)


def run_json_schema(args: Namespace) -> int:
    console.result(json.dumps(targets.READER.json_schema(), indent=2))
    return 0


def run_cmake_dir(args: Namespace) -> int:
    console.result((Path(enumsmith.__file__).resolve().parent / "cmake").as_posix())
    return 0
