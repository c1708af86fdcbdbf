"""The commands `generate`, `check` and `outputs`, and their comparison of schemas and disk."""

import os
import re
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from enumsmith import pipeline, targets
from enumsmith.cli import console, regions
from enumsmith.diagnostics import (
    Diagnostic,
    Error,
    Report,
    counted,
    error,
    note,
    os_error,
    quote,
    warning,
    whole_file,
)
from enumsmith.model import ScanInputs, Schema
from enumsmith.schema.enums import Purpose
from enumsmith.workspace import git, paths
from enumsmith.workspace.build_tools import (
    changed_since,
    depfile_text,
    include_folders,
    is_depfile,
    searched_folders,
    without_build_folders,
)
from enumsmith.workspace.edits import rewrite
from enumsmith.workspace.files import current_bytes, delete_file, sweep_temporaries, write_files
from enumsmith.workspace.outputs import (
    Built,
    Change,
    Destination,
    Orphan,
    find_changes,
    find_orphans,
    orphans_in_build,
    stale_copies,
)
from enumsmith.workspace.views import DiskView, ProjectView, work_tree

if TYPE_CHECKING:
    from enumsmith.regions.files import StaleFile

_WORD = re.compile(rb"\w+")
_MOST_NOTES = 3
_MOST_ROUNDS = 3  # A build may go on writing in a scanned folder.
_LONGEST_CHAIN = 10  # Of regions, each of which writes the members of the next one's enum.


class DiskComparison(NamedTuple):
    schemas: list[Schema]
    outputs: list[Built]
    changes: list[Change]
    orphans: list[Orphan]
    stale_files: Sequence["StaleFile"] = ()  # Marked ones.
    findings: Sequence[Diagnostic] = ()  # Of the `check` regions.


def run_generate(args: Namespace) -> int:
    for _ in range(_MOST_ROUNDS):
        found, is_current = _generate(args)
        if is_current:
            break
    for orphan in found.orphans:
        if not (args.prune and orphan.may_prune):
            console.problem(orphaned(args, orphan)._replace(severity="warning"))
    if args.out_dir is not None:
        for built in stale_copies(found.outputs):
            console.problem(_stale_copy(built.destination))
    for finding in found.findings:
        console.finding(finding)
    return 1 if found.findings else 0


def _with_fresh_regions(args: Namespace) -> tuple[DiskComparison, int]:
    """Regions come first, since one may lie in a scanned header. Also gives when all was read."""
    written: dict[Path, tuple[bytes, bytes]] = {}  # What each file holds now, and held at first.
    for round_ in range(_LONGEST_CHAIN):
        start = time.time_ns()
        try:
            found = compare_with_disk(args, may_replace=args.force, warns=round_ == 0)
        except Error:
            # The error may be in an enum that a stale region writes.
            if not (stale_files := _stale_in_headers(args)):
                raise
        else:
            if not (stale_files := found.stale_files):
                return found, start
        regions.refuse_absent(stale_files)
        for stale in stale_files:
            if stale.obstacles and (kept := keep_copy(stale.file.path)):
                console.problem(kept)
            _, first = written.get(stale.file.path, (b"", stale.file.content))
            if regions.write(stale):
                written[stale.file.path] = stale.content, first
            else:
                written.pop(stale.file.path, None)
    for path, (now, first) in written.items():
        rewrite(path, now, first)
    message = f"this region is still stale after {_LONGEST_CHAIN} rounds, so all writing is undone"
    hint = "its rows may feed its own enum, or two regions each other's; make one a 'check' region"
    raise error(stale_files[0].regions[0].region.at, message, hint)


def _stale_in_headers(args: Namespace) -> Sequence["StaleFile"]:
    if args.out_dir is not None:
        return []
    report = Report()
    with _work_tree(args) as view:
        loaded = _load(args, view, "copies", report)
    files, _ = pipeline.judge_regions(loaded, report)
    writable = (stale for stale in files if args.force or not stale.obstacles)
    return [] if report.errors else [stale for stale in writable if stale.may_be_scanned]


def _generate(args: Namespace) -> tuple[DiskComparison, bool]:
    """Also says whether the inputs stayed as they were read. A build would miss such a change."""
    found, start = _with_fresh_regions(args)
    scans = [schema.scan for schema in found.schemas if schema.scan]
    inputs = [path for built in found.outputs for path in built.inputs]
    inputs += [paths.located(schema.file) for schema in found.schemas if schema.patterns]
    inputs += [file.path for schema in found.schemas for file in schema.marked]
    inputs = [*dict.fromkeys([*inputs, *(Path(name) for scan in scans for name in scan.files)])]
    written = {built.destination.path for built in found.outputs}
    written.update(paths.located(name) for name in (args.depfile, args.stamp) if name)
    folders = _watched_folders(scans, written) if scans and args.depfile else []
    build_files = _changed_build_files(args, found.outputs, inputs, folders)
    lost = [change.built.destination.path for change in found.changes if change.foreign]
    for path in [*lost, *pruned(args, found)]:
        if kept := keep_copy(path):
            console.problem(kept)
    # Writing changes the folders above the files, so those are asked first.
    is_current = not changed_since(start, folders)
    write_changes(args, found, build_files)
    _touch_targets(args, found.changes, None)
    above = {parent for path in written for parent in path.parents}
    is_current &= not changed_since(start, {*inputs, *folders} - above)
    if not is_current:
        _touch_targets(args, found.changes, start - 1)
    if found.findings and args.stamp:  # A build must run the step again.
        _touch_targets(args, [], 0)
    return found, is_current


def run_check(args: Namespace) -> int:
    return show_differences(args, compare_with_disk(args, may_replace=True))


def run_outputs(args: Namespace) -> int:
    report = Report()
    with _work_tree(args) as view:
        loaded = _load(args, view, "outputs", report)
    report.raise_errors()
    listings = {None: _outputs, "folders": _include_dirs, "inputs": _inputs, "cmake": _for_cmake}
    for line in listings[args.listing](loaded):
        console.result(line)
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


def _inputs(loaded: list[pipeline.Loaded]) -> list[str]:
    """The files on which the list of outputs rests."""
    files = [paths.located(schema.file) for schema, _ in loaded]
    for schema, _ in loaded:
        files += map(Path, schema.scan.files) if schema.scan and schema.patterns else ()
    return [path.as_posix() for path in dict.fromkeys(files)]


def _for_cmake(loaded: list[pipeline.Loaded]) -> Iterator[str]:
    """All that the CMake package asks, each line with its kind first."""
    yield from (f"inputs {name}" for name in _inputs(loaded))
    yield from (f"outputs {name}" for name in _outputs(loaded))
    yield from (f"include_dirs {name}" for name in _include_dirs(loaded))
    for schema, _ in loaded:
        if scan := schema.scan:
            listed = dict.fromkeys(map(Path, scan.folders))
            tops = [folder.as_posix() for folder in listed if folder.parent not in listed]
            yield from (f"folders {name}" for name in tops)
            yield from (f"input_folders {name}" for name in tops if schema.patterns)
            yield from (f"files {path.as_posix()}" for path in map(Path, scan.files))
            yield from (f"absent {path.as_posix()}" for path in map(Path, scan.absent))
            headers = (header for enum in schema.enums for header in enum.headers)
            yield from (f"relative {one.path}" for one in headers if one.is_from_output_dir)


def _changed_build_files(
    args: Namespace, outputs: list[Built], inputs: list[Path], folders: list[Path]
) -> dict[Path, bytes]:
    """Those that must be written. The stamp is last, so that it vouches for all the rest."""
    places = [built.destination for built in outputs]
    targets = [args.stamp] if args.stamp else [place.name for place in places]
    rules = depfile_text(targets, inputs, folders, bare=args.bare_depfile) if args.depfile else b""
    report, files = Report(), {}
    taken = {*inputs, *(place.path for place in places)}
    for kind, name, content in [("depfile", args.depfile, rules), ("stamp", args.stamp, b"")]:
        if not name:
            continue
        path = paths.located(name)
        own, old = {path, Path(os.path.realpath(path))}, current_bytes(path)
        if own & taken:
            message = f"the {kind} needs a path of its own, and this one is in use"
            report.error(whole_file(name), message)
        elif old and old != content and not (content and is_depfile(old)):
            message = f"--{kind} would replace this file, which is no {kind} of enumsmith's"
            report.error(whole_file(name), message, f"give --{kind} a path of its own")
        elif old != content:
            files[path] = content
        taken |= own
    report.raise_errors()
    return files


def _watched_folders(scans: Sequence[ScanInputs], written: set[Path]) -> list[Path]:
    from enumsmith.csource.input_files import is_c_or_cpp

    folders = [Path(name) for scan in scans for name in scan.folders]
    searched = searched_folders(Path(name) for scan in scans for name in scan.absent)
    # Apart, since a folder of a build also takes away those below it.
    kept = (without_build_folders(own, written, is_c_or_cpp) for own in (folders, searched))
    return [*dict.fromkeys(folder for own in kept for folder in own)]


def _touch_targets(args: Namespace, changes: list[Change], when: int | None) -> None:
    """Writing a file changes its folder, which may be an input. No target may be left older."""
    targets = [change.built.destination.path for change in changes] if args.depfile else []
    for path in [Path(args.stamp)] if args.stamp else targets:
        try:
            os.utime(path) if when is None else os.utime(path, ns=(when, when))
        except OSError as cause:
            raise os_error(paths.shown(path), "write the file", cause) from None


def pruned(args: Namespace, found: DiskComparison) -> list[Path]:
    return [orphan.path for orphan in found.orphans if args.prune and orphan.may_prune]


def keep_copy(path: Path) -> Diagnostic | None:
    """Puts a text that is about to be lost into git, if there is a work tree and HEAD lacks it."""
    here = git.current_top()
    top = here or git.top_of(path.parent)
    if top is None or current_bytes(path) == git.in_head(top, path):
        return None
    elsewhere = [] if here else ["-C", paths.shown(top)]
    command = paths.command_line(["git", *elsewhere, "show", git.store(top, path)[:12]])
    message = "the text that this file had is not in HEAD, so a copy is kept"
    hint = f"if it held an edit of yours, run: {command}"
    return warning(whole_file(paths.shown(path)), message, hint)


def compare_with_disk(
    args: Namespace, may_replace: bool, view: DiskView | None = None, warns: bool = True
) -> DiskComparison:
    report = Report()
    try:
        if view:
            return _differences(args, may_replace, view, report)
        with _work_tree(args) as tree:
            found = _differences(args, may_replace, tree, report)
        return _in_sparse_checkout(found, tree) if isinstance(tree, ProjectView) else found
    finally:
        if warns:
            console.warnings(report)


def _work_tree(args: Namespace) -> AbstractContextManager[DiskView]:
    """A build can compile only what is on the disk."""
    return work_tree(git.current_top() if args.out_dir is None else None, targets.STYLE_NAMES)


def _load(
    args: Namespace, view: DiskView, purpose: Purpose, report: Report
) -> list[pipeline.Loaded]:
    names = view.prepare(args.paths)
    return pipeline.load(names, args.out_dir, report, view, purpose, args.include_dirs)


def _differences(
    args: Namespace, may_replace: bool, view: DiskView, report: Report
) -> DiskComparison:
    purpose: Purpose = "regions" if args.out_dir is None else "outputs"
    loaded = _load(args, view, purpose, report)
    stale_files, findings = pipeline.judge_regions(loaded, report)
    outputs = pipeline.build(loaded, report, view)
    changes = find_changes(outputs, view, report)
    if not may_replace:
        refuse_foreign(args, changes, report)
        for stale in stale_files if args.command == "generate" else ():
            report.absorb(Error(*regions.obstacles(stale, generate_command(args, "--force"))))
    report.raise_errors()
    schemas = [one.schema for one in loaded]
    if args.out_dir is None:
        orphans = find_orphans(outputs, schemas, args.paths, targets.READER.by_suffix, view, report)
    else:
        orphans = orphans_in_build(outputs, schemas, args.out_dir)
    return DiskComparison(schemas, outputs, changes, orphans, stale_files, findings)


def _in_sparse_checkout(found: DiskComparison, view: ProjectView) -> DiskComparison:
    top = view.commit.top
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
            report.error(place.at, message, f"run: {git.command_to_check_out(place.path)}")


def write_changes(args: Namespace, found: DiskComparison, build_files: dict[Path, bytes]) -> None:
    report = Report()
    refuse_outside_cone(found.changes, report)
    report.raise_errors()
    written = [*(built.destination.path for built in found.outputs), *build_files]
    sweep_temporaries({path.parent for path in written})
    changed = [change.built for change in found.changes]
    write_files({**{built.destination.path: built.content for built in changed}, **build_files})
    for path in pruned(args, found):
        delete_file(path)
    for built in changed:
        console.result(f"wrote {built.destination.name}")
    for path in pruned(args, found):
        console.result(f"deleted {paths.shown(path)}")


def show_differences(args: Namespace, found: DiskComparison) -> int:
    """Report each difference, and give the exit status."""
    if not (found.changes or found.orphans or found.stale_files or found.findings):
        count = sum(len(file.regions) for schema in found.schemas for file in schema.marked)
        checked = [counted(len(found.outputs), "output")] if found.outputs or not count else []
        checked += [counted(count, "region")] if count else []
        console.result(f"{' and '.join(checked)} checked: all fresh")
        return 0
    for change in found.changes:
        diff = console.short_diff(change.built.destination.name, change.old, change.built.content)
        console.finding(_stale(args, change))
        console.diff(diff)
        for missing in new_in_headers(change):
            console.finding(missing)
    for orphan in found.orphans:
        diff = console.short_diff(paths.shown(orphan.path), current_bytes(orphan.path), None)
        console.finding(orphaned(args, orphan))
        console.diff(diff)
    for stale in found.stale_files:
        regions.show(stale, f"run: {generate_command(args)}", generate_command(args, "--force"))
    for finding in found.findings:
        console.finding(finding)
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
    hint = f"run: {generate_command(args, '--prune')}"
    if not orphan.may_prune:
        hint = "delete it yourself, since --prune trusts only a banner in the first line"
    return Diagnostic(at, f"orphaned: {orphan.reason}", hint)


def generate_command(args: Namespace, *options: str) -> str:
    words = ["enumsmith", "generate", *options]
    if args.out_dir is not None:
        words += ["--out-dir", args.out_dir]
    words += [word for folder in args.include_dirs for word in ("-I", folder)]
    if args.paths != ["schema"]:
        words += args.paths
    return paths.command_line(words)
