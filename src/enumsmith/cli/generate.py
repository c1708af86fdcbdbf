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
from enumsmith.cli import console
from enumsmith.diagnostics import (
    Diagnostic,
    Error,
    Position,
    Report,
    counted,
    error,
    first_few,
    note,
    printable,
    quote,
    warning,
    whole_file,
)
from enumsmith.model import Schema
from enumsmith.schema.enums import Purpose
from enumsmith.workspace import build_tools, git, outputs, paths
from enumsmith.workspace.edits import applied, rewrite
from enumsmith.workspace.files import current_bytes, os_errors, sweep_temporaries, write_files
from enumsmith.workspace.outputs import Built, Change, Orphan
from enumsmith.workspace.views import DiskView, ProjectView, work_tree

if TYPE_CHECKING:  # Most runs have no region, and so need not load their code.
    from enumsmith.regions.files import StaleFile
    from enumsmith.regions.generated import StaleRegion

_MOST_NAMED = 5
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


def compare_with_disk(
    args: Namespace, may_replace: bool, view: DiskView | None = None, warns: bool = True
) -> DiskComparison:
    report = Report()
    try:
        if view:
            return _compare(args, may_replace, view, report)
        with _work_tree(args) as tree:
            found = _compare(args, may_replace, tree, report)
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


def _compare(args: Namespace, may_replace: bool, view: DiskView, report: Report) -> DiskComparison:
    loaded = _load(args, view, "regions" if args.out_dir is None else "outputs", report)
    stale_files, findings = pipeline.judge_regions(loaded, report)
    built = pipeline.build(loaded, report, view)
    changes = outputs.find_changes(built, view, report)
    if not may_replace:
        refuse_foreign(args, changes, report)
        for stale in stale_files if args.command == "generate" else ():
            report.absorb(Error(*_obstacles(args, stale)))
    report.raise_errors()
    schemas = [one.schema for one in loaded]
    if args.out_dir is None:
        suffixes = targets.READER.by_suffix
        orphans = outputs.find_orphans(built, schemas, args.paths, suffixes, view, report)
    else:
        orphans = outputs.orphans_in_build(built, schemas, args.out_dir)
    return DiskComparison(schemas, built, changes, orphans, stale_files, findings)


def _in_sparse_checkout(found: DiskComparison, view: ProjectView) -> DiskComparison:
    top, off_disk = view.top, view.commit.files.keys()
    absent = (change.path for change in found.changes if not os.path.lexists(change.path))
    new = {path for path in absent if git.top_of(path) == top} - off_disk
    ignored = git.ignored(top, new)
    outside = git.outside_cone(top, new - ignored) | off_disk
    changes = [
        change._replace(is_outside_cone=change.path in outside)
        for change in found.changes
        # Nobody here needs an ignored output of a schema that is not checked out.
        if not (change.path in ignored and change.built.destination.schema in off_disk)
    ]
    return found._replace(changes=changes)


def run_generate(args: Namespace) -> int:
    for _ in range(_MOST_ROUNDS):
        found, start = _with_fresh_regions(args)
        if _generate(args, found, start):
            break
    for orphan in found.orphans:
        if not (args.prune and orphan.may_prune):
            console.problem(orphaned(args, orphan)._replace(severity="warning"))
    if args.out_dir is not None:
        for built in filter(outputs.has_stale_copy, found.outputs):
            place = built.destination
            message = f"this generated copy differs from {place.name}, and may be found first"
            hint = "delete it, or regenerate it without --out-dir"
            console.problem(warning(paths.place(place.declared), message, hint))
    return console.findings(found.findings)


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
        report = Report()
        for file in (stale.file for stale in stale_files if not os.path.lexists(stale.file.path)):
            report.absorb(_outside_cone(whole_file(file.source.name), "this file", file.path))
        report.raise_errors()
        for stale in stale_files:
            path = stale.file.path
            if stale.obstacles and (kept := keep_copy(path)):
                console.problem(kept)
            _, first = written.pop(path, (b"", stale.file.content))
            if write_regions(stale):
                written[path] = stale.content, first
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


def write_regions(stale: "StaleFile") -> bool:
    """Prints each line that it changes or removes. False if the file was saved meanwhile."""
    source = stale.file.source
    if not rewrite(stale.file.path, stale.file.content, stale.content):
        return False
    console.result(f"wrote {source.name}")
    verbs: dict[int, str] = {}
    for start, end, text in stale.edits:
        first, last = source.line_at(start), source.line_at(max(start, end - 1))
        starts_line = source.line_starts[first - 1] == start
        if start < end or not starts_line:
            is_whole = starts_line and not text and source.text[end - 1] == "\n"
            verbs |= dict.fromkeys(range(first, last + 1), "removed" if is_whole else "changed")
    moved = {line for region in stale.regions for line in region.moved_lines}
    for line, verb in verbs.items():
        done, text = "moved" if line in moved else verb, source.line(line).strip().expandtabs()
        console.result(printable(f"{source.name}:{line}: {done}: {text}"))
    return True


def _generate(args: Namespace, found: DiskComparison, start: int) -> bool:
    """False if an input has changed since `start`, which a build would not notice."""
    scans = [schema.scan for schema in found.schemas if schema.scan]
    inputs = [path for built in found.outputs for path in built.inputs]
    inputs += [paths.located(schema.file) for schema in found.schemas if schema.patterns]
    inputs += [file.path for schema in found.schemas for file in schema.marked]
    inputs = [*dict.fromkeys([*inputs, *(Path(name) for scan in scans for name in scan.files)])]
    written = {built.path for built in found.outputs}
    written.update(paths.located(name) for name in (args.depfile, args.stamp) if name)
    folders = []
    if scans and args.depfile:
        from enumsmith.csource.input_files import is_c_or_cpp

        folders = build_tools.watched_folders(scans, written, is_c_or_cpp)
    build_files = _changed_build_files(args, found.outputs, inputs, folders)
    lost = [change.path for change in found.changes if change.foreign]
    for kept in filter(None, map(keep_copy, [*lost, *pruned(args, found)])):
        console.problem(kept)
    # Writing changes the folders above the files, so those are asked first.
    is_current = not build_tools.changed_since(start, folders)
    write_changes(args, found, build_files)
    _touch_targets(args, found.changes, None)
    above = {parent for path in written for parent in path.parents}
    is_current &= not build_tools.changed_since(start, {*inputs, *folders} - above)
    if not is_current:
        _touch_targets(args, found.changes, start - 1)
    if found.findings:  # A build must run the step again.
        _touch_targets(args, [], 0)
    return is_current


def _changed_build_files(
    args: Namespace, built: list[Built], inputs: list[Path], folders: list[Path]
) -> dict[Path, bytes]:
    """Those that must be written. The stamp is last, so that it vouches for all the rest."""
    rules = b""
    if args.depfile:
        names = [args.stamp] if args.stamp else [one.destination.name for one in built]
        rules = build_tools.depfile_text(names, inputs, folders, bare=args.bare_depfile)
    report, files = Report(), {}
    taken = {*inputs, *(one.path for one in built)}
    for kind, name, content in [("depfile", args.depfile, rules), ("stamp", args.stamp, b"")]:
        if not name:
            continue
        path = paths.located(name)
        own, old = {path, Path(os.path.realpath(path))}, current_bytes(path)
        if own & taken:
            message = f"the {kind} needs a path of its own, and this one is in use"
            report.error(whole_file(name), message)
        elif old and old != content and not (content and build_tools.is_depfile(old)):
            message = f"--{kind} would replace this file, which is no {kind} of enumsmith's"
            report.error(whole_file(name), message, f"give --{kind} a path of its own")
        elif old != content:
            files[path] = content
        taken |= own
    report.raise_errors()
    return files


def _touch_targets(args: Namespace, changes: list[Change], when: int | None) -> None:
    """Writing a file changes its folder, which may be an input. No target may be left older."""
    written = [change.path for change in changes] if args.depfile else []
    for path in [Path(args.stamp)] if args.stamp else written:
        with os_errors(path, "write the file"):
            os.utime(path) if when is None else os.utime(path, ns=(when, when))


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
    return warning(paths.place(path), message, f"if it held an edit of yours, run: {command}")


def refuse_foreign(args: Namespace, changes: list[Change], report: Report) -> None:
    hint = f"rename the output, or to replace the file run: {generate_command(args, '--force')}"
    for change in changes:
        if change.foreign:
            place = change.built.destination
            report.error(place.at, f"{place.name} {change.foreign}", hint)


def refuse_outside_cone(changes: list[Change], report: Report) -> None:
    for place in (change.built.destination for change in changes if change.is_outside_cone):
        report.absorb(_outside_cone(place.at, place.name, place.path))


def _outside_cone(at: Position, name: str, path: Path) -> Error:
    message = f"{name} must be written, but lies outside the sparse checkout"
    command = paths.command_line(["git", "sparse-checkout", "add", paths.shown(path.parent)])
    return error(at, message, f"run: {command}")


def write_changes(args: Namespace, found: DiskComparison, build_files: dict[Path, bytes]) -> None:
    report = Report()
    refuse_outside_cone(found.changes, report)
    report.raise_errors()
    written = [*(built.path for built in found.outputs), *build_files]
    sweep_temporaries({path.parent for path in written})
    write_files({change.path: change.built.content for change in found.changes} | build_files)
    for path in pruned(args, found):
        with os_errors(path, "delete the file"):
            path.unlink(missing_ok=True)
    for change in found.changes:
        console.result(f"wrote {change.built.destination.name}")
    for path in pruned(args, found):
        console.result(f"deleted {paths.shown(path)}")


def run_check(args: Namespace) -> int:
    return show_differences(args, compare_with_disk(args, may_replace=True))


def show_differences(args: Namespace, found: DiskComparison) -> int:
    """Report each difference, and give the exit status."""
    if not (found.changes or found.orphans or found.stale_files or found.findings):
        count = sum(len(file.regions) for schema in found.schemas for file in schema.marked)
        checked = [counted(len(found.outputs), "output")] if found.outputs or not count else []
        checked += [counted(count, "region")] if count else []
        console.result(f"{' and '.join(checked)} checked: all fresh")
        return 0
    for change in found.changes:
        console.finding(_stale_output(args, change))
        console.diff(change.built.destination.name, change.old, change.built.content)
        console.findings(new_in_headers(change))
    for orphan in found.orphans:
        console.finding(orphaned(args, orphan))
        console.diff(paths.shown(orphan.path), current_bytes(orphan.path), None)
    for stale in found.stale_files:
        show_regions(args, stale, generate_command(args))
    console.findings(found.findings)
    return 1


def _stale_output(args: Namespace, change: Change) -> Diagnostic:
    place = change.built.destination
    at, schema = whole_file(place.name), place.at.source.name
    if change.foreign:
        hint = f"run: {generate_command(args, '--force')}"
        return Diagnostic(at, f"stale: it {change.foreign}", hint)
    hint = f"run: {generate_command(args)}"
    if change.has_conflict:
        hint = f"finish merging {schema}, and then to fix this file {hint}"
        return Diagnostic(at, "stale: it holds merge-conflict markers", hint)
    if change.old is None:
        return Diagnostic(at, f"missing: {schema} declares this output", hint)
    return Diagnostic(at, f"stale: it differs from what {giving(change.built)}", hint)


def giving(built: Built) -> str:
    schema = built.destination.at.source.name
    return f"{schema} and its headers give" if built.scanned else f"{schema} gives"


def new_in_headers(change: Change) -> list[Diagnostic]:
    """Where the headers have an enumerator that the fresh output names, and the old one not."""
    built = change.built
    if not (built.scanned and change.old) or change.foreign:
        return []
    gained = set(re.findall(rb"\w+", built.content)) - set(re.findall(rb"\w+", change.old))
    notes = []
    for enum in built.scanned:
        if member := next((m for m in enum.members if m.identifier.encode() in gained), None):
            name = f"{quote(member.identifier)} of {quote(enum.full_name)}"
            notes.append(note(member.at, f"{built.destination.name} lacks {name}"))
    return notes[:_MOST_NOTES]


def orphaned(args: Namespace, orphan: Orphan) -> Diagnostic:
    hint = f"run: {generate_command(args, '--prune')}"
    if not orphan.may_prune:
        hint = "delete it yourself, since --prune trusts only a banner in the first line"
    return Diagnostic(paths.place(orphan.path), f"orphaned: {orphan.reason}", hint)


def show_regions(args: Namespace, stale: "StaleFile", remedy: str) -> None:
    for one in stale.regions:
        if not one.obstacles:
            console.finding(
                Diagnostic(one.region.at, f"stale: {_why_stale(one)}", f"run: {remedy}")
            )
    console.findings(_obstacles(args, stale))
    source = stale.file.source
    texts = (source.text, applied(source.text, stale.edits))
    old, new = (text.encode(errors="surrogateescape") for text in texts)
    console.diff(source.name, old, new)


def _why_stale(stale: "StaleRegion") -> str:
    title = quote(stale.region.enum.title)
    if stale.added:
        names = first_few([quote(member.identifier) for member in stale.added], _MOST_NAMED)
        return f"this list lacks the row of {names}, which {title} has at {stale.added[0].at}"
    if stale.is_reordered:
        return f"these rows are not in the order of {title}, and the marker lacks 'ordered: false'"
    return f"these rows differ from what {title} gives"


def _obstacles(args: Namespace, stale: "StaleFile") -> list[Diagnostic]:
    discard = f"or to discard it, run: {generate_command(args, '--force')}"
    return [obstacle._replace(hint=f"{obstacle.hint}; {discard}") for obstacle in stale.obstacles]


def generate_command(args: Namespace, *options: str) -> str:
    words = ["enumsmith", "generate", *options]
    if args.out_dir is not None:
        words += ["--out-dir", args.out_dir]
    words += [word for folder in args.include_dirs for word in ("-I", folder)]
    if args.paths != ["schema"]:
        words += args.paths
    return paths.command_line(words)


def run_outputs(args: Namespace) -> int:
    report = Report()
    with _work_tree(args) as view:
        loaded = _load(args, view, "outputs", report)
    report.raise_errors()
    listings = {None: _outputs, "folders": _include_dirs, "inputs": _inputs, "cmake": _for_cmake}
    for line in listings[args.listing](loaded):
        console.result(line)
    return 0


def _outputs(loaded: list[pipeline.Loaded]) -> list[str]:
    return [destination.name for one in loaded for destination in one.destinations]


def _include_dirs(loaded: list[pipeline.Loaded]) -> list[str]:
    folders = (path for one in loaded for path in build_tools.include_folders(*one))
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
            tops = paths.top_folders(dict.fromkeys(scan.folders))
            kinds = {"folders": tops, "files": scan.files, "absent": scan.absent}
            kinds["input_folders"] = tops if schema.patterns else []
            for kind, names in kinds.items():
                yield from (f"{kind} {name.replace(os.sep, '/')}" for name in names)
            headers = (header for enum in schema.enums for header in enum.headers)
            yield from (f"relative {one.path}" for one in headers if one.is_from_output_dir)
