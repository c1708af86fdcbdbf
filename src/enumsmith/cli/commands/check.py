"""Report stale, missing and orphaned outputs."""

from argparse import Namespace

from enumsmith.cli import survey


def run(args: Namespace) -> int:
    return survey.show(args, survey.take(args, may_replace=True))
