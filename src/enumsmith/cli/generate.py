"""The commands `generate`, `check` and `outputs`, and their comparison of schemas and disk."""

import os
import re
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith import pipeline, targets
from enumsmith.cli import console
from enumsmith.diagnostics import (
    Diagnostic,
    Report,
    counted,
    note,
    os_error,
    quote,
    warning,
    whole_file,
)
from enumsmith.model import ScanInputs, Schema
from enumsmith.workspace import git, paths
from enumsmith.workspace.build_tools import depfile_text, include_folders, without_build_folders
from enumsmith.workspace.files import current_bytes, delete_file, sweep_temporaries, write_files
from enumsmith.workspace.outputs import (
    Built,
    Change,
    Destination,
    Orphan,
    find_changes,
    find_orphans,
    stale_copies,
)
from enumsmith.workspace.views import DISK, DiskView, filled_in

_WORD = re.compile(rb"\w+")
_MOST_NOTES = 3


class DiskComparison(NamedTuple):
    schemas: list[Schema]
    outputs: list[Built]
    changes: list[Change]
    orphans: list[Orphan]


def run_generate(args: Namespace) -> int:
    found = compare_with_disk(args, may_replace=args.force)
    scans = [schema.scan for schema in found.schemas if schema.scan]
    write_changes(args, found, _changed_build_files(args, found.outputs, scans))
    _touch_targets(args, [change.built for change in found.changes])
    if not args.prune:
        for orphan in found.orphans:
            console.problem(orphaned(args, orphan)._replace(severity="warning"))
    if args.out_dir is not None:
        for built in stale_copies(found.outputs):
            console.problem(_stale_copy(built.destination))
    return 0


def run_check(args: Namespace) -> int:
    return show_differences(args, compare_with_disk(args, may_replace=True))


def run_outputs(args: Namespace) -> int:
    report = Report()
    loaded = pipeline.load(args.paths, args.out_dir, report)
    report.raise_errors()
    for name in _include_dirs(loaded) if args.include_dirs else _outputs(loaded):
        console.result(name)
    return 0


def _stale_copy(place: Destination) -> Diagnostic:
    message = f"this generated copy differs from {place.name}, and may be found first"
    hint = "delete it, or regenerate it without --out-dir"
    return warning(whole_file(paths.shown(place.declared)), message, hint)


def _outputs(loaded: list[pipeline.Loaded]) -> list[str]:
    return [destination.name for one in loaded for destination in one.destinations]


def _include_dirs(loaded: list[pipeline.Loaded]) -> list[str]:
    folders = (path for one in loaded for path in include_folders(*one))
    return [folder.as_posix() for folder in dict.fromkeys(folders)]


def _changed_build_files(
    args: Namespace, outputs: list[Built], scans: Sequence[ScanInputs]
) -> dict[Path, bytes]:
    """Those that must be written. The stamp is last, so that it vouches for all the rest."""
    inputs = [path for built in outputs for path in built.inputs]
    inputs += [path for scan in scans for path in scan.files]
    rules = _depfile_rules(args, outputs, inputs, scans) if args.depfile else b""
    report, files = Report(), {}
    taken = {*inputs, *(built.destination.path for built in outputs)}
    for name, content in [(args.depfile, rules), (args.stamp, b"")]:
        if name:
            path = paths.located(name)
            if path in taken:
                message = "a depfile or stamp needs a path of its own, and this one is in use"
                report.error(whole_file(name), message)
            elif current_bytes(path) != content:
                files[path] = content
            taken.add(path)
    report.raise_errors()
    return files


def _depfile_rules(
    args: Namespace, outputs: list[Built], inputs: list[Path], scans: Sequence[ScanInputs]
) -> bytes:
    written = {built.destination.path for built in outputs}
    written.update(paths.located(name) for name in (args.depfile, args.stamp) if name)
    return depfile_text(
        [args.stamp] if args.stamp else [built.destination.name for built in outputs],
        [*dict.fromkeys(inputs)],
        _watched_folders(scans, written) if scans else [],
        bare=args.bare_depfile,
    )


def _watched_folders(scans: Sequence[ScanInputs], written: set[Path]) -> list[Path]:
    from enumsmith.csource.input_files import is_c_or_cpp

    folders = [*dict.fromkeys(folder for scan in scans for folder in scan.folders)]
    return without_build_folders(folders, written, is_c_or_cpp)


def _touch_targets(args: Namespace, rewritten: list[Built]) -> None:
    """Writing a file changes its folder, which may be an input. No target may be left older."""
    targets = [built.destination.path for built in rewritten] if args.depfile else []
    for path in [Path(args.stamp)] if args.stamp else targets:
        try:
            os.utime(path)
        except OSError as cause:
            raise os_error(paths.shown(path), "write the file", cause) from None


def compare_with_disk(
    args: Namespace, may_replace: bool, view: DiskView | None = None, warns: bool = True
) -> DiskComparison:
    report = Report()
    try:
        if view is None and args.out_dir is None and (top := _sparse_top()):
            return _differences_if_sparse(args, may_replace, top, report)
        return _differences(args, may_replace, view or DISK, report)
    finally:
        if warns:
            console.warnings(report)


def _sparse_top() -> Path | None:
    top = git.current_top()
    return top if top and git.may_be_sparse(top) else None


def _differences(
    args: Namespace, may_replace: bool, view: DiskView, report: Report
) -> DiskComparison:
    loaded = pipeline.load(view.prepare(args.paths), args.out_dir, report, view)
    outputs = pipeline.build(loaded, report, view)
    changes = find_changes(outputs, view, report)
    if not may_replace:
        refuse_foreign(args, changes, report)
    report.raise_errors()
    orphans = []
    if args.out_dir is None:
        orphans = find_orphans(outputs, args.paths, targets.READER.by_suffix, view, report)
    return DiskComparison([one.schema for one in loaded], outputs, changes, orphans)


def _differences_if_sparse(
    args: Namespace, may_replace: bool, top: Path, report: Report
) -> DiskComparison:
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        view = filled_in(top, targets.STYLE_NAMES, Path(scratch))
        found = _differences(args, may_replace, view, report)
    places = [change.built.destination for change in found.changes]
    absent = [p for p in places if not os.path.lexists(p.path) and git.top_of(p.path) == top]
    new = {place.path for place in absent if place.path not in view.commit.files}
    ignored = git.ignored(top, new)
    outside = git.outside_cone(top, new - ignored) | view.commit.files.keys()
    # Nobody here needs an ignored output of a schema that is not checked out.
    needless = {p.path for p in absent if p.path in ignored and p.schema in view.commit.files}
    changes = [
        change._replace(is_outside_cone=change.built.destination.path in outside)
        for change in found.changes
        if change.built.destination.path not in needless
    ]
    return found._replace(changes=changes)


def refuse_foreign(args: Namespace, changes: list[Change], report: Report) -> None:
    for change in changes:
        if change.foreign:
            place = change.built.destination
            forced = generate_command(args, "--force")
            hint = f"rename the output, or to replace the file run: {forced}"
            report.error(place.at, f"{place.name} {change.foreign}", hint)


def refuse_outside_cone(changes: list[Change], report: Report) -> None:
    for change in changes:
        if change.is_outside_cone:
            place = change.built.destination
            message = f"{place.name} must be written, but lies outside the sparse checkout"
            adding = ["git", "sparse-checkout", "add", paths.shown(place.path.parent)]
            report.error(place.at, message, f"run: {paths.command_line(adding)}")


def write_changes(args: Namespace, found: DiskComparison, build_files: dict[Path, bytes]) -> None:
    report = Report()
    refuse_outside_cone(found.changes, report)
    report.raise_errors()
    written = [*(built.destination.path for built in found.outputs), *build_files]
    sweep_temporaries({path.parent for path in written})
    changed = [change.built for change in found.changes]
    write_files({**{built.destination.path: built.content for built in changed}, **build_files})
    pruned = found.orphans if args.prune else []
    for orphan in pruned:
        delete_file(orphan.path)
    for built in changed:
        console.result(f"wrote {built.destination.name}")
    for orphan in pruned:
        console.result(f"deleted {paths.shown(orphan.path)}")


def show_differences(args: Namespace, found: DiskComparison) -> int:
    """Report each difference, and give the exit status."""
    if not (found.changes or found.orphans):
        console.result(f"{counted(len(found.outputs), 'output')} checked: all fresh")
        return 0
    for change in found.changes:
        diff = console.short_diff(change.built.destination.name, change.old, change.built.content)
        console.finding(_stale(args, change), diff)
        for missing in new_in_headers(change):
            console.finding(missing)
    for orphan in found.orphans:
        diff = console.short_diff(paths.shown(orphan.path), current_bytes(orphan.path), None)
        console.finding(orphaned(args, orphan), diff)
    return 1


def _stale(args: Namespace, change: Change) -> Diagnostic:
    place = change.built.destination
    at, schema = whole_file(place.name), place.at.source.name
    if change.has_conflict and not change.foreign:
        hint = f"finish merging {schema}, and then to fix this file run: {generate_command(args)}"
        return Diagnostic(at, "stale: it holds merge-conflict markers", hint)
    if change.foreign:
        return Diagnostic(
            at, f"stale: it {change.foreign}", f"run: {generate_command(args, '--force')}"
        )
    if change.old is None:
        message = f"missing: {schema} declares this output"
    else:
        message = f"stale: it differs from what {giving(change.built)}"
    return Diagnostic(at, message, f"run: {generate_command(args)}")


def giving(built: Built) -> str:
    schema = built.destination.at.source.name
    return f"{schema} and its headers give" if built.scanned else f"{schema} gives"


def new_in_headers(change: Change) -> list[Diagnostic]:
    """Where the headers have an enumerator that the fresh output names, and the old one not."""
    if not (change.built.scanned and change.old) or change.foreign:
        return []
    gained = set(_WORD.findall(change.built.content)) - set(_WORD.findall(change.old))
    notes = []
    for enum in change.built.scanned:
        if member := next((m for m in enum.members if m.identifier.encode() in gained), None):
            name = f"{quote(member.identifier)} of {quote(enum.full_name)}"
            notes.append(note(member.at, f"{change.built.destination.name} lacks {name}"))
    return notes[:_MOST_NOTES]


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
