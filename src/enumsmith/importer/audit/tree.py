"""Audits a tree of files: which to read, what to compare, and what was left out."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from enumsmith.diagnostics import Diagnostic, Error, by_place, error, quote, whole_file
from enumsmith.importer import reader
from enumsmith.importer.audit import findings
from enumsmith.importer.forms import lookups
from enumsmith.importer.survey import Paired, survey
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, FoundTable, Remark
from enumsmith.workspace import textfile

_SUFFIX = re.compile(
    r"\.(c|cc|cp|cpp|cxx|c\+\+|cu|cuh|h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tcc|tpp|m|mm)$", re.IGNORECASE
)
# Most files hold neither an enum nor a table, and are not worth splitting into tokens.
_PROMISING = re.compile(r'enum\b|\?\s*"|"[ \t]*(?:\)\s*(?:\)|==|\|\|)|[,;}\n])|case\b')
_MOST_PRINTERS = 20


@dataclass
class Outcome:
    findings: list[Diagnostic] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    unread: list[Diagnostic] = field(default_factory=list)
    files: int = 0
    checked: int = 0


def audit_tree(
    paths: Sequence[str], compiler: Compiler, progress: Callable[[int, int], None]
) -> Outcome:
    outcome = Outcome()
    names = _file_names(paths, outcome)
    files = []
    for done, name in enumerate(names):
        progress(done, len(names))
        if file := _read(name, compiler, outcome, named=name in paths):
            files.append(file)
    found = list(survey(files))
    if doubtful := _doubtful(found):
        for done, file in enumerate(files):
            if file in doubtful:
                progress(done, len(files))
                files[done] = reader.read(
                    file.source, compiler, reader.predefined(compiler.defines)
                )
        found = list(survey(files))
    compare(found, outcome)
    outcome.skipped += [Remark(at, f"skipped {text}") for file in files for at, text in file.unread]
    outcome.findings = sorted(dict.fromkeys(outcome.findings), key=by_place)
    return outcome


def _file_names(paths: Sequence[str], outcome: Outcome) -> list[str]:
    names: dict[str, str] = {}
    for path in paths:
        if not os.path.exists(path):
            raise error(whole_file(path), "there is no such file or folder")
        for name in _walk(path, outcome) if os.path.isdir(path) else [path]:
            names.setdefault(os.path.realpath(name), name)
    if not names:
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


def _read(name: str, compiler: Compiler, outcome: Outcome, *, named: bool) -> FoundFile | None:
    try:
        source = textfile.read(name, lenient=True)
    except Error as failure:
        if named:
            raise
        outcome.unread += [d._replace(severity="warning") for d in failure.diagnostics]
        return None
    outcome.files += 1
    if not _PROMISING.search(source.text):
        return None
    file = reader.read(source, None, reader.predefined(compiler.defines))
    return file if file.enums or file.tables or file.arrays or file.unread else None


def _doubtful(found: list[Paired]) -> set[FoundFile]:
    """The files in which a macro hides what a comparison needs."""
    files = set()
    for paired in found:
        if not (enum := paired.enum):
            continue
        named = {case.member[-1] for case in paired.tables[0].cases}
        unsure = any(m.may_be_alias and m.name not in named for m in enum.members)
        if enum.hidden or unsure or (paired.array and enum.number_doubt):
            files.add(enum.file)
        if any(table.hidden for table in paired.tables):
            files.add(paired.tables[0].file)
    return files


def compare(found: list[Paired], outcome: Outcome) -> None:
    by_enum: dict[FoundEnum, list[FoundTable]] = {}
    for paired in found:
        whole = paired.array or paired.tables[0]
        if reason := _why_not(paired):
            outcome.skipped.append(Remark(whole.at, f"skipped {quote(whole.name)}: {reason}"))
            continue
        assert paired.enum
        outcome.checked += 1
        if paired.array and paired.array.form == "names":
            outcome.findings += findings.check_array(paired.array, paired.enum, paired.tables)
        elif paired.array and paired.array.form == "pairs":
            outcome.findings += findings.check_indexed_pairs(paired.array, paired.enum)
        outcome.findings += findings.check_table(paired.tables[0], paired.enum)
        by_enum.setdefault(paired.enum, []).extend(paired.tables)
    for enum, tables in by_enum.items():
        printers = [table for table in tables if not table.parses][:_MOST_PRINTERS]
        for parser in (table for table in tables if table.parses and printers):
            outcome.findings += findings.check_pair(printers, parser, enum)


def _why_not(paired: Paired) -> str | None:
    enum, table = paired.enum, paired.tables[0]
    if enum is None:
        return "its enum is in none of the files"
    if hidden := table.hidden or enum.hidden:
        return hidden.text
    if table.strays or not table.cases:
        return "not all of its cases are enumerators"
    return lookups.doubt(table, enum)
