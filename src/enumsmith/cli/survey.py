"""One comparison of the schemas with the disk, which generate, check and hook each put to use."""

from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from enumsmith import pipeline, targets
from enumsmith.cli import console
from enumsmith.diagnostics import Diagnostic, Report, counted, whole_file
from enumsmith.workspace import freshness, paths, sync
from enumsmith.workspace.destinations import Built
from enumsmith.workspace.freshness import Change, Orphan
from enumsmith.workspace.views import DISK, DiskView


class Survey(NamedTuple):
    outputs: list[Built]
    changes: list[Change]
    orphans: list[Orphan]


def take(args: Namespace, may_replace: bool, view: DiskView = DISK, warns: bool = True) -> Survey:
    report = Report()
    try:
        return _compare(args, may_replace, view, report)
    finally:
        if warns:
            console.warnings(report)


def _compare(args: Namespace, may_replace: bool, view: DiskView, report: Report) -> Survey:
    outputs = pipeline.build(pipeline.load(args.paths, args.out_dir, report, view), report, view)
    changes = freshness.changes(outputs, view, report)
    for change in changes:
        if change.foreign and not may_replace:
            place = change.built.destination
            forced = generate_command(args, "--force")
            hint = f"rename the output, or to replace the file run: {forced}"
            report.error(place.at, f"{place.name} {change.foreign}", hint)
    report.raise_errors()
    orphans = []
    if args.out_dir is None:
        orphans = freshness.orphans(outputs, args.paths, targets.READER.by_suffix, view, report)
    return Survey(outputs, changes, orphans)


def mend(args: Namespace, survey: Survey, build_files: dict[Path, bytes]) -> None:
    written = [*(built.destination.path for built in survey.outputs), *build_files]
    sync.sweep({path.parent for path in written})
    changed = [change.built for change in survey.changes]
    sync.write({**{built.destination.path: built.content for built in changed}, **build_files})
    pruned = survey.orphans if args.prune else []
    for orphan in pruned:
        sync.delete(orphan.path)
    for built in changed:
        console.result(f"wrote {built.destination.name}")
    for orphan in pruned:
        console.result(f"deleted {paths.shown(orphan.path)}")


def show(args: Namespace, survey: Survey) -> int:
    """Report each difference, and give the exit status."""
    if not (survey.changes or survey.orphans):
        console.result(f"{counted(len(survey.outputs), 'output')} checked: all fresh")
        return 0
    from enumsmith.cli import diffs

    for change in survey.changes:
        diff = diffs.unified(change.built.destination.name, change.old, change.built.content)
        console.finding(_stale(args, change), diff)
    for orphan in survey.orphans:
        diff = diffs.unified(paths.shown(orphan.path), sync.current(orphan.path), None)
        console.finding(orphaned(args, orphan), diff)
    return 1


def _stale(args: Namespace, change: Change) -> Diagnostic:
    place = change.built.destination
    at, schema = whole_file(place.name), place.at.source.name
    if change.has_conflict and not change.foreign:
        hint = f"finish merging {schema}, and then to mend this file run: {generate_command(args)}"
        return Diagnostic(at, "stale: it holds merge-conflict markers", hint)
    if change.foreign:
        return Diagnostic(
            at, f"stale: it {change.foreign}", f"run: {generate_command(args, '--force')}"
        )
    if change.old is None:
        message = f"missing: {schema} declares this output"
    else:
        message = f"stale: it differs from what {schema} gives"
    return Diagnostic(at, message, f"run: {generate_command(args)}")


def orphaned(args: Namespace, orphan: Orphan) -> Diagnostic:
    at = whole_file(paths.shown(orphan.path))
    return Diagnostic(at, f"orphaned: {orphan.reason}", f"run: {generate_command(args, '--prune')}")


def generate_command(args: Namespace, *options: str) -> str:
    words = ["enumsmith", "generate", *options]
    if args.out_dir is not None:
        words += ["--out-dir", args.out_dir]
    if args.paths != ["schema"]:
        words += args.paths
    return paths.command_line(words)
