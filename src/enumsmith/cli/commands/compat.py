"""Report the breaking changes between two schemas."""

from argparse import Namespace

from enumsmith import compat, pipeline
from enumsmith.cli import console
from enumsmith.diagnostics import Report, counted


def run(args: Namespace) -> int:
    report = Report()
    old, new = (pipeline.read_schema(name, report) for name in (args.old, args.new))
    report.raise_errors()
    assert old and new
    breaks = compat.breaks(old, new)
    for found in breaks:
        console.finding(found)
    console.result(counted(len(breaks), "breaking change") if breaks else "no breaking change")
    return 1 if breaks else 0
