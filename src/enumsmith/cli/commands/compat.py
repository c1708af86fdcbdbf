"""Report the breaking changes between two schemas, or since a git revision."""

import os
from argparse import Namespace
from collections.abc import Iterable

from enumsmith import compat, pipeline
from enumsmith.cli import console, revision
from enumsmith.compat.schemas import breaks_among
from enumsmith.diagnostics import (
    Diagnostic,
    Report,
    counted,
    error,
    first_few,
    note,
    quote,
    whole_file,
)
from enumsmith.model import Schema
from enumsmith.workspace import paths

_MOST_NAMED = 5


def run(args: Namespace) -> int:
    findings = _between_files(args) if args.since is None else _since_revision(args)
    for finding in findings:
        console.finding(finding)
    errors = sum(finding.severity == "error" for finding in findings)
    summary = counted(len(findings), "breaking change") if findings else "no breaking change"
    if errors < len(findings):
        summary += f", {len(findings) - errors if errors else 'all'} allowed"
    console.result(summary)
    return 1 if errors else 0


def _since_revision(args: Namespace) -> list[Diagnostic]:
    old, new, remarks = revision.read(args.since, args.paths or ["schema"])
    for remark in remarks + _unknown_numbers([*old.values(), *new.values()], args):
        console.problem(remark)
    sources = revision.sources_of(old.values())
    findings = [found.diagnostic(args.allow) for found in breaks_among(old, new)]
    return [revision.dated(finding, sources, args.since) for finding in findings]


def _between_files(args: Namespace) -> list[Diagnostic]:
    if len(args.paths) != 2:
        message = "compat needs two schemas, OLD and NEW, or --since REV"
        raise error(None, message, "to compare with the last commit: enumsmith compat --since HEAD")
    old_name, new_name = args.paths
    command = paths.command_line(["enumsmith", "compat", "--since", "REV", new_name])
    hint = f"to compare with the headers of a git revision, run: {command}"
    report = Report()
    old, new = (pipeline.read_schema(name, report) for name in args.paths)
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
    """Those that give an enumerator. Two trees may well include one header of a third."""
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
