"""The commands `dump`, `json-schema` and `cmake-dir`."""

import json
from argparse import Namespace
from pathlib import Path

import enumsmith
from enumsmith import pipeline, targets
from enumsmith.cli import console
from enumsmith.diagnostics import Report
from enumsmith.targets import data
from enumsmith.workspace import git
from enumsmith.workspace.views import work_tree


def run_dump(args: Namespace) -> int:
    report = Report()
    with work_tree(git.current_top()) as view:
        schema = pipeline.read_schema(args.schema, report, view, "data", args.include_dirs)
    console.warnings(report)
    report.raise_errors()
    assert schema
    everything = {"version": data.VERSION, "enums": data.of_enums(schema, schema.enums)}
    console.result(json.dumps(everything, indent=2, ensure_ascii=False))
    return 0


def run_json_schema(args: Namespace) -> int:
    console.result(json.dumps(targets.READER.json_schema(), indent=2))
    return 0


def run_cmake_dir(args: Namespace) -> int:
    console.result((Path(enumsmith.__file__).resolve().parent / "cmake").as_posix())
    return 0
