"""Audits a tree of files: which to read, what to compare, and what was left out."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import partial

from enumsmith import parallel
from enumsmith.diagnostics import (
    Diagnostic,
    Error,
    Severity,
    Source,
    by_place,
    error,
    quote,
    whole_file,
)
from enumsmith.importer import reader
from enumsmith.importer.audit import agreement, array_findings, findings, gathering
from enumsmith.importer.audit.agreement import Vocabulary
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.importer.syntax.found import FoundArray, Remark
from enumsmith.importer.tables import FoundTable

_SUFFIX = re.compile(
    r"\.(c|cc|cp|cpp|cxx|c\+\+|cu|cuh|h|hh|hpp|hxx|h\+\+|def|inc|inl|ipp|tcc|tpp|m|mm)$",
    re.IGNORECASE,
)
_LEAST_TO_SHARE = 500_000  # Characters. Below this, another process costs more than it saves.


@dataclass
class Outcome:
    findings: list[Diagnostic] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    unread: list[Diagnostic] = field(default_factory=list)
    files: int = 0
    checked: int = 0
    ignored: int = 0
    vocabularies: list[Vocabulary] = field(default_factory=list)

    def add(self, other: "Outcome") -> None:
        self.findings += other.findings
        self.skipped += other.skipped
        self.unread += other.unread
        self.checked += other.checked
        self.ignored += other.ignored
        self.vocabularies += other.vocabularies


def audit_tree(
    paths: Sequence[str],
    excluded: Sequence[str],
    compiler: Compiler,
    progress: Callable[[int, int], None],
) -> Outcome:
    outcome = Outcome()
    names = _file_names(paths, outcome)
    sources = [source for name in names if (source := _open(name, outcome, named=name in paths))]
    outcome.files = len(sources)

    def is_excluded(source: Source) -> bool:
        name = source.name.replace(os.sep, "/").removeprefix("./")
        return any(fnmatch(name, pattern.removeprefix("./")) for pattern in excluded)

    library = gathering.Library(sources, compiler)
    wanted = [source for source in sources if not is_excluded(source)]
    wanted.sort(key=lambda source: -len(source.text))  # So that no core is left with a long one.
    is_worth_sharing = sum(len(source.text) for source in wanted) > _LEAST_TO_SHARE
    audits = parallel.in_order(partial(audit_file, library=library), wanted, is_worth_sharing)
    for done, own in enumerate(audits):
        progress(done, len(wanted))
        outcome.add(own)
    outcome.findings += agreement.check(sorted(outcome.vocabularies, key=lambda v: v.source))
    outcome.findings = sorted(dict.fromkeys(outcome.findings), key=by_place)
    outcome.skipped.sort(key=lambda remark: (remark.at.source.name, remark.at.line))
    return outcome


def _file_names(paths: Sequence[str], outcome: Outcome) -> list[str]:
    names: dict[str, str] = {}
    for path in paths:
        if not os.path.exists(path):
            raise error(whole_file(path), "there is no such file or folder")
        for name in _walk(path, outcome) if os.path.isdir(path) else [path]:
            if _SUFFIX.search(name):
                names.setdefault(os.path.realpath(name), name)
            else:
                message = "not read: its name is not that of a C or C++ file"
                outcome.unread.append(Diagnostic(whole_file(name), message, None, "note"))
    if not (names or outcome.unread):
        raise error(None, f"found no C or C++ file in {', '.join(map(quote, paths))}")
    return list(names.values())


def _walk(top: str, outcome: Outcome) -> Iterator[str]:
    def refused(cause: OSError) -> None:
        message = f"cannot list the folder: {cause.strerror}"
        outcome.unread.append(Diagnostic(whole_file(cause.filename), message, None, "warning"))

    for folder, inner, names in os.walk(top, onerror=refused):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        paths = (os.path.normpath(os.path.join(folder, name)) for name in sorted(names))
        yield from (path for path in paths if _SUFFIX.search(path) and os.path.isfile(path))


def _open(name: str, outcome: Outcome, *, named: bool) -> Source | None:
    try:
        return reader.open_source(name)
    except Error as failure:
        is_large = os.path.isfile(name) and os.path.getsize(name) > reader.MOST_MEGABYTES * 2**20
        if named and not is_large:
            raise
        outcome.unread += _as_skipped(failure, "note" if is_large else "warning")
        return None


def _as_skipped(failure: Error, severity: Severity) -> list[Diagnostic]:
    return [Diagnostic(d.at, f"skipped: {d.message}", None, severity) for d in failure.diagnostics]


def audit_file(source: Source, library: gathering.Library) -> Outcome:
    outcome = Outcome()
    try:
        tables, outcome.ignored, unread = gathering.tables(source, library)
    except Error as failure:
        outcome.unread += _as_skipped(failure, "note")
        return outcome
    outcome.unread += [one._replace(severity="note") for one in unread]
    readers_of: dict[FoundArray | None, list[FoundTable]] = {}
    for table in tables:
        if table.array and table.function:
            readers_of.setdefault(table.array, []).append(table)
    for table in tables:
        is_detail = (
            table.embedded and not table.is_text and not any(r.overwritten for r in table.rows)
        )
        if (table.array and table.function) or is_detail:
            continue
        if reason := _why_not(table):
            outcome.skipped.append(Remark(table.at, f"skipped {quote(table.name)}: {reason}"))
            outcome.findings += [] if table.doubt else findings.lost_breaks(table)
            continue
        assert table.enum
        outcome.checked += 1
        readers = readers_of.get(table.array, [])
        if table.array:
            outcome.findings += array_findings.check(table, table.enum, readers)
        else:
            outcome.findings += findings.check_table(table, table.enum)
        for own in (table, *(t for t in readers if t.parses and t.enum is table.enum)):
            outcome.vocabularies += filter(None, [agreement.vocabulary(own, table.enum)])
    return outcome


def _why_not(table: FoundTable) -> str | None:
    enum = table.enum
    if table.doubt:
        return table.doubt.text
    if enum is None:
        return "its enum is in none of the files, or its keys are macros"
    if enum.hidden:
        return enum.hidden.text
    if table.has_unnamed_keys or (table.numbers and enum.number_doubt) or not table.rows:
        return "not all of its cases are enumerators"
    return None
