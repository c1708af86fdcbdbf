"""The command `compat`: the breaking changes between two schemas, or since a git revision."""

import os
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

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

ReadSchema = Callable[[str, Report, DiskView], Schema | None]


class SchemaHistory(NamedTuple):
    old: dict[Path, Schema]  # By the path that each has now, if git knows it to be renamed.
    new: dict[Path, Schema]
    remarks: list[Diagnostic]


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


def _reader(args: Namespace) -> ReadSchema:
    return partial(pipeline.read_schema, include_dirs=args.include_dirs)


def _since_revision(args: Namespace) -> list[Diagnostic]:
    old, new, remarks = _read_history(args.since, args.paths or ["schema"], _reader(args))
    for remark in remarks + _unknown_numbers([*old.values(), *new.values()], args):
        console.problem(remark)
    sources = _sources_of(old.values())
    findings = [found.diagnostic(args.allow) for found in compat.breaks_among(old, new)]
    return [_dated(finding, sources, args.since) for finding in findings]


def _between_files(args: Namespace) -> list[Diagnostic]:
    if len(args.paths) != 2:
        message = "compat needs two schemas, OLD and NEW, or --since REV"
        raise error(None, message, "to compare with the last commit: enumsmith compat --since HEAD")
    old_name, new_name = args.paths
    command = paths.command_line(["enumsmith", "compat", "--since", "REV", new_name])
    hint = f"to compare with the headers of a git revision, run: {command}"
    report = Report()
    with work_tree(git.current_top()) as view:
        old, new = (_reader(args)(name, report, view) for name in args.paths)
    if old is None and new and new.scan:
        report.error(whole_file(old_name), "cannot compare with this schema", hint)
    report.raise_errors()
    assert old and new
    if shared := sorted(_scanned_files(old) & _scanned_files(new)):
        header = paths.shown(paths.located(shared[0]))
        raise error(None, f"both schemas scan {header}, so no change to it can be found", hint)
    for remark in _unknown_numbers([old, new], args):
        console.problem(remark)
    return [found.diagnostic(args.allow) for found in compat.breaks(old, new)]


def _scanned_files(schema: Schema) -> set[str]:
    """The files that declare its enumerators. Two trees may share a header that they include."""
    names = {m.at.source.name for enum in schema.enums if enum.scanned for m in enum.members}
    return {os.path.realpath(name) for name in names}


def _unknown_numbers(schemas: Iterable[Schema], args: Namespace) -> list[Diagnostic]:
    enums = (enum for schema in schemas for enum in schema.enums)
    names = [*dict.fromkeys(quote(e.full_name) for e in enums if e.scanned and not e.numbered)]
    if not names or "numbers" in args.allow:
        return []
    listed = first_few(names, _MOST_NAMED)
    compared = "so just the order and the initializers were compared"
    return [note(None, f"only a compiler knows the numbers of {listed}, {compared}")]


def _read_history(revision: str, names: Sequence[str], read: ReadSchema) -> SchemaHistory:
    top = _repository(names)
    commit = git.commit_of(top, revision)
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        view = at_commit(top, commit, Path(scratch))
        candidates = [p for p in view.files if p.name.lower().endswith(SCHEMA_SUFFIXES)]
        then = [p for p in candidates if any(is_schema_in(p, name) for name in names)]
        now = _read_current(top, names, then, read)
        former = {path: path for path in now if view.real_path(path) in view.files}
        if len(former) < len(now):
            renamed = git.renamed(top, commit)
            former |= {path: renamed[path] for path in now if path in renamed}
        former |= {path: path for path in then if path not in former.values()}
        old = _read_former(former, view, revision, read)
        remarks = _not_in(revision, old.values(), view)
    remarks += [
        note(whole_file(paths.shown(path)), f"{revision} has no schema at this path")
        for path in now
        if path not in old
    ]
    return SchemaHistory(old, now, remarks)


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
    top: Path, names: Sequence[str], then: list[Path], read: ReadSchema
) -> dict[Path, Schema]:
    """A PATH may have no schema left, if it had one."""
    report = Report()
    with work_tree(top) as view:
        named = find_schemas(view.prepare(names), report, [*then, *view.unstaged])
        found = [name for name in named if os.path.lexists(view.file_to_read(Path(name)))]
        schemas = {paths.located(name): read(name, report, view) for name in found}
    report.raise_errors()
    return {path: schema for path, schema in schemas.items() if schema}


def _read_former(
    former: dict[Path, Path], view: CommitView, revision: str, read: ReadSchema
) -> dict[Path, Schema]:
    report = Report()
    schemas = {path: read(paths.shown(was), report, view) for path, was in former.items()}
    sources = {diagnostic.at.source for diagnostic in report.errors if diagnostic.at}
    report.errors = [_dated(diagnostic, sources, revision) for diagnostic in report.errors]
    report.raise_errors()
    return {path: schema for path, schema in schemas.items() if schema}


def _not_in(revision: str, schemas: Iterable[Schema], view: CommitView) -> list[Diagnostic]:
    headers = {path for schema in schemas if schema.scan for path in schema.scan.sources}
    message = f"{revision} does not hold this file, so a change to it cannot be found"
    absent = [path for path in sorted(headers) if view.real_path(path) not in view.files]
    found = [warning(whole_file(paths.shown(path)), message) for path in absent]
    message = "this scanned submodule is not checked out, so a change in it cannot be found"
    empty = sorted(map(paths.shown, view.empty_submodules))
    return found + [warning(whole_file(name), message) for name in empty]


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
