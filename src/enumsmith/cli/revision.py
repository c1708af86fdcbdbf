"""Reads the schemas as they are, and as a git revision has them."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith import pipeline
from enumsmith.diagnostics import Diagnostic, Report, Source, error, note, warning, whole_file
from enumsmith.model import Schema
from enumsmith.workspace import git, git_views, paths
from enumsmith.workspace.git_views import CommitView


class SchemaHistory(NamedTuple):
    old: dict[Path, Schema]  # By the path that each has now, if git knows it to be renamed.
    new: dict[Path, Schema]
    remarks: list[Diagnostic]


def read(revision: str, names: Sequence[str]) -> SchemaHistory:
    top = _repository(names)
    commit = git.commit_of(top, revision)
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        view = git_views.at_commit(top, commit, Path(scratch))
        candidates = [p for p in view.files if p.name.lower().endswith(paths.SCHEMA_SUFFIXES)]
        then = [p for p in candidates if any(paths.is_schema_in(p, name) for name in names)]
        now = _read_current(names, then)
        former = {path: path for path in now if view.real_path(path) in view.files}
        if len(former) < len(now):
            renamed = git.renamed(top, commit)
            former |= {path: renamed[path] for path in now if path in renamed}
        former |= {path: path for path in then if path not in former.values()}
        old = _read_former(former, view, revision)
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


def _read_current(names: Sequence[str], then: list[Path]) -> dict[Path, Schema]:
    """A PATH may have no schema left, if it had one."""
    report = Report()
    found = [name for name in paths.find_schemas(names, report, then) if os.path.lexists(name)]
    schemas = {paths.located(name): pipeline.read_schema(name, report) for name in found}
    report.raise_errors()
    return {path: schema for path, schema in schemas.items() if schema}


def _read_former(former: dict[Path, Path], view: CommitView, revision: str) -> dict[Path, Schema]:
    report = Report()
    schemas = {
        path: pipeline.read_schema(paths.shown(was), report, view) for path, was in former.items()
    }
    sources = {diagnostic.at.source for diagnostic in report.errors if diagnostic.at}
    report.errors = [dated(diagnostic, sources, revision) for diagnostic in report.errors]
    report.raise_errors()
    return {path: schema for path, schema in schemas.items() if schema}


def _not_in(revision: str, schemas: Iterable[Schema], view: CommitView) -> list[Diagnostic]:
    headers = {path for schema in schemas if schema.scan for path in schema.scan.sources}
    message = f"{revision} does not hold this file, so a change to it cannot be found"
    absent = [path for path in sorted(headers) if view.real_path(path) not in view.files]
    return [warning(whole_file(paths.shown(path)), message) for path in absent]


def sources_of(schemas: Iterable[Schema]) -> set[Source]:
    places = []
    for schema in schemas:
        places += [output.at for output in schema.outputs]
        for enum in schema.enums:
            places += [enum.at, *(m.at for m in enum.members), *(c.at for c in enum.columns)]
    return {place.source for place in places}


def dated(diagnostic: Diagnostic, old_sources: set[Source], revision: str) -> Diagnostic:
    """A place in an old file is named as git names it, or it would be sought on the disk."""
    at = diagnostic.at
    if at is None or at.source not in old_sources:
        return diagnostic
    source = Source(f"{revision}:{at.source.name}", at.source.text)
    return diagnostic._replace(at=at._replace(source=source))
