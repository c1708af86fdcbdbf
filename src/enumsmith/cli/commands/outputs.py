"""List the outputs."""

from argparse import Namespace

from enumsmith import pipeline
from enumsmith.cli import console
from enumsmith.diagnostics import Report


def run(args: Namespace) -> int:
    report = Report()
    loaded = pipeline.load(args.paths, args.out_dir, report)
    report.raise_errors()
    for one in loaded:
        for destination in one.destinations:
            console.result(destination.name)
    return 0
