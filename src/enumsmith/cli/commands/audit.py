"""Report hand-written tables that have drifted."""

import time
from argparse import Namespace

from enumsmith.cli import console
from enumsmith.diagnostics import Diagnostic, counted
from enumsmith.importer.audit.tree import audit_tree
from enumsmith.importer.syntax.compiler import Compiler

_QUIET_SECONDS = 1.0


def run(args: Namespace) -> int:
    started = time.monotonic()

    def progress(done: int, total: int) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            console.progress(f"reading file {done + 1:,} of {total:,}")

    try:
        outcome = audit_tree(
            args.paths, args.exclude, Compiler(args.include_dirs, args.defines), progress
        )
    finally:
        console.progress("")
    for diagnostic in outcome.unread:
        console.problem(diagnostic)
    for diagnostic in outcome.findings:
        console.finding(diagnostic)
    if args.verbose:
        for at, text in outcome.skipped:
            console.finding(Diagnostic(at, text, None, "note"))
    found = sum(diagnostic.severity == "warning" for diagnostic in outcome.findings)
    why = " (--verbose says why)" if outcome.skipped and not args.verbose else ""
    why += f", and {outcome.ignored:,} ignored," if outcome.ignored else ""
    console.result(
        f"{counted(outcome.checked, 'table')} checked and {len(outcome.skipped):,} skipped{why} "
        f"in {counted(outcome.files, 'file')}: "
        f"{counted(found, 'finding')}, {counted(len(outcome.findings) - found, 'note')}"
    )
    return 1 if found else 0
