"""The command `compat`: the breaking changes between two schemas, or since a git revision."""

import os
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from enumsmith import compat, pipeline
from enumsmith.cli import console
from enumsmith.diagnostics import (
    Diagnostic,
    Report,
    Source,
    counted,
    error,
    first_few,
    note,
    quote,
    warning,
    whole_file,
)
from enumsmith.model import Schema
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import SCHEMA_SUFFIXES, find_schemas, is_schema_in
from enumsmith.workspace.views import CommitView, DiskView, at_commit, work_tree

_MOST_NAMED = 5


def run_compat(args: Namespace) -> int:
    findings = _between_files(args) if args.since is None else _since_revision(args)
    for finding in findings:
        console.finding(finding)
    errors = sum(finding.severity == "error" for finding in findings)
    summary = counted(len(findings), "breaking change") if findings else "no breaking change"
    if errors < len(findings):
        summary += f", {len(findings) - errors if errors else 'all'} allowed"
    console.result(summary)
    return 1 if errors else 0


def _read(args: Namespace, name: str, report: Report, view: DiskView) -> Schema | None:
    return pipeline.read_schema(name, report, view, include_dirs=args.include_dirs)


def _between_files(args: Namespace) -> list[Diagnostic]:
    if len(args.paths) != 2:
        message = "compat needs two schemas, OLD and NEW, or --since REV"
        raise error(None, message, "to compare with the last commit: enumsmith compat --since HEAD")
    old_name, new_name = args.paths
    command = paths.command_line(["enumsmith", "compat", "--since", "REV", new_name])
    hint = f"to compare with the headers of a git revision, run: {command}"
    report = Report()
    with work_tree(git.current_top()) as view:
        old, new = (_read(args, name, report, view) for name in args.paths)
    if old is None and new and new.scan:
        report.error(whole_file(old_name), "cannot compare with this schema", hint)
    report.raise_errors()
    assert old and new
    if shared := sorted(_scanned_files(old) & _scanned_files(new)):
        header = paths.shown(paths.located(shared[0]))
        raise error(None, f"both schemas scan {header}, so no change to it can be found", hint)
    _note_unknown_numbers(args, [old, new])
    return [found.diagnostic(args.allow) for found in compat.breaks(old, new)]


def _scanned_files(schema: Schema) -> set[str]:
    """The files that declare its enumerators. Two trees may share a header that they include."""
    names = {m.at.source.name for enum in schema.enums if enum.scanned for m in enum.members}
    return {os.path.realpath(name) for name in names}


def _note_unknown_numbers(args: Namespace, schemas: Iterable[Schema]) -> None:
    enums = (enum for schema in schemas for enum in schema.enums)
    names = [*dict.fromkeys(quote(e.full_name) for e in enums if e.scanned and not e.numbered)]
    if names and "numbers" not in args.allow:
        message = f"only a compiler knows the numbers of {first_few(names, _MOST_NAMED)}, "
        console.problem(
            note(None, message + "so just the order and the initializers were compared")
        )


def _since_revision(args: Namespace) -> list[Diagnostic]:
    names = args.paths or ["schema"]
    top = _repository(names)
    commit = git.commit_of(top, args.since)
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        view = at_commit(top, commit, Path(scratch))
        candidates = [p for p in view.files if p.name.lower().endswith(SCHEMA_SUFFIXES)]
        then = [p for p in candidates if any(is_schema_in(p, name) for name in names)]
        new = _read_current(args, top, names, then)
        # Each old schema's path then, by the one that it has now, if git knows it to be renamed.
        former = {path: path for path in new if view.real_path(path) in view.files}
        if len(former) < len(new):
            renamed = git.renamed(top, commit)
            former |= {path: renamed[path] for path in new if path in renamed}
        former |= {path: path for path in then if path not in former.values()}
        old = _read_former(args, former, view)
        _warn_of_absent(args.since, old.values(), view)
    for path in new:
        if path not in old:
            console.problem(note(paths.place(path), f"{args.since} has no schema at this path"))
    _note_unknown_numbers(args, [*old.values(), *new.values()])
    sources = _sources_of(old.values())
    findings = [found.diagnostic(args.allow) for found in compat.breaks_among(old, new)]
    return [_dated(finding, sources, args.since) for finding in findings]


def _repository(names: Sequence[str]) -> Path:
    tops = [git.top_of(Path(os.path.realpath(name))) for name in names]
    for name, top in zip(names, tops, strict=True):
        if top is None:
            hint = "without git, compare two files: enumsmith compat OLD NEW"
            raise error(whole_file(name), "--since needs git, and this is in no repository", hint)
        if top != tops[0]:
            message = f"this is in another repository than {names[0]}"
            raise error(whole_file(name), message, "run compat once for each repository")
    assert tops[0]
    return tops[0]


def _read_current(
    args: Namespace, top: Path, names: Sequence[str], then: list[Path]
) -> dict[Path, Schema]:
    """A PATH may have no schema left, if it had one."""
    report = Report()
    with work_tree(top) as view:
        named = find_schemas(view.prepare(names), report, [*then, *view.unstaged])
        found = [name for name in named if os.path.lexists(view.file_to_read(Path(name)))]
        schemas = {paths.located(name): _read(args, name, report, view) for name in found}
    report.raise_errors()
    return {path: schema for path, schema in schemas.items() if schema}


def _read_former(args: Namespace, former: dict[Path, Path], view: CommitView) -> dict[Path, Schema]:
    report = Report()
    schemas = {path: _read(args, paths.shown(was), report, view) for path, was in former.items()}
    sources = {diagnostic.at.source for diagnostic in report.errors if diagnostic.at}
    report.errors = [_dated(diagnostic, sources, args.since) for diagnostic in report.errors]
    report.raise_errors()
    return {path: schema for path, schema in schemas.items() if schema}


def _warn_of_absent(revision: str, schemas: Iterable[Schema], view: CommitView) -> None:
    headers = {path for schema in schemas if schema.scan for path in schema.scan.sources}
    for path in sorted(headers):
        if view.real_path(path) not in view.files:
            message = f"{revision} does not hold this file, so a change to it cannot be found"
            console.problem(warning(paths.place(path), message))
    for path in sorted(view.empty_submodules):
        message = "this scanned submodule is not checked out, so a change in it cannot be found"
        console.problem(warning(paths.place(path), message))


def _sources_of(schemas: Iterable[Schema]) -> set[Source]:
    places = []
    for schema in schemas:
        places += [output.at for output in schema.outputs]
        for enum in schema.enums:
            places += [enum.at, *(m.at for m in enum.members), *(c.at for c in enum.columns)]
    return {place.source for place in places}


def _dated(diagnostic: Diagnostic, old_sources: set[Source], revision: str) -> Diagnostic:
    """A place in an old file is named as git names it, or it would be sought on the disk."""
    at = diagnostic.at
    if at is None or at.source not in old_sources:
        return diagnostic
    source = Source(f"{revision}:{at.source.name}", at.source.text)
    return diagnostic._replace(at=at._replace(source=source))
