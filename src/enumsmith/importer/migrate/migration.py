"""Joins the steps of `import`: read, choose, verify and draft."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from enumsmith.diagnostics import Diagnostic, Source, counted, error, quote
from enumsmith.importer import reader
from enumsmith.importer.migrate import advice, includes, selection, subjects, verifying
from enumsmith.importer.migrate.document import Draft, Drafter, Piece
from enumsmith.importer.migrate.placement import Layout
from enumsmith.importer.migrate.selection import Request, Selection, Tell
from enumsmith.importer.pairing import EnumIndex
from enumsmith.importer.survey import survey
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, Left
from enumsmith.importer.tables import FoundTable


class Migration(NamedTuple):
    draft: Draft
    summary: list[str]
    steps: list[str]


def migrate(sources: list[Source], compiler: Compiler, request: Request, tell: Tell) -> Migration:
    files = _read(sources, compiler)
    header_of = cache(lambda file: includes.header_of(file, files, compiler))
    layout = Layout(request.in_place, True, lambda file: header_of(file).spelling)
    home = os.path.realpath(os.path.dirname(request.output or "") or ".")
    drafter = Drafter(files, EnumIndex(files), layout, home)
    surveyed = survey(files, drafter.index)
    for unread in surveyed.unread:
        tell(unread)
    chooser = Selection(files, surveyed.tables, request, tell)
    tables, draft = _accept([], chooser.tables(), drafter, tell)
    verdicts: dict[FoundTable, str] = {}
    if request.verify:
        verdicts = verifying.verify(
            [table for table in tables if table.replaced], drafter, compiler, tell
        )
        tables, draft = _accept(
            [], [t for t in tables if t in verdicts or not t.replaced], drafter, tell
        )
    everything: Sequence[Piece]
    everything, fuller = _accept(list[Piece](tables), chooser.enums(tables), drafter, tell)
    draft = fuller or draft
    passed_over = _passed_over(chooser.embedded, surveyed.ignored)
    if draft is None:
        what = "table" if request.tables_only else "enum or table"
        raise error(None, f"found no {what} that can be imported", "; ".join(passed_over) or None)
    if request.own:
        draft = replace(drafter, owned=_ownable(draft, drafter, tell)).draft(everything)
    for caveat in advice.caveats(draft):
        tell(caveat)
    given = [
        e.subject.file for e in draft.described if e.subject.given and e.subject.file.is_header
    ]
    folders = [folder for file in given if (folder := header_of(file).folder)]
    summary = [*_summary(draft, tables, verdicts, request.verify), *passed_over]
    return Migration(draft, summary, list(advice.steps(draft, request.output, folders)))


def _read(sources: list[Source], compiler: Compiler) -> list[FoundFile]:
    """Headers come first, since without a compiler their macros reach the other files only so."""
    shared, files = reader.predefined(compiler.defines), []
    for source in sorted(sources, key=lambda source: not FoundFile(source).is_header):
        files.append(reader.read(source, compiler, shared, preprocess=True))
        if files[-1].is_header:
            shared = {**shared, **reader.exported(files[-1])}
    return files


P = TypeVar("P", bound=Piece)


def _accept(
    accepted: list[P], batch: Sequence[P], drafter: Drafter, tell: Tell
) -> tuple[list[P], Draft | None]:
    """Add those of `batch` that leave the schema valid, found by halving. No draft if none does."""
    if not batch:
        return accepted, None
    try:
        return [*accepted, *batch], drafter.draft([*accepted, *batch])
    except Left as why:
        if len(batch) == 1:
            piece = batch[0]
            what = (
                f"the enum {quote(piece.title)}"
                if isinstance(piece, FoundEnum)
                else quote(piece.name)
            )
            is_clash = accepted and _fits_alone(piece, drafter)
            hint = why.hint or (
                "try it in another schema, with --enum or --table" if is_clash else None
            )
            tell(selection.left(what, Left(piece.at, why.reason, hint)))
            return accepted, None
    half = len(batch) // 2
    accepted, first = _accept(accepted, batch[:half], drafter, tell)
    accepted, second = _accept(accepted, batch[half:], drafter, tell)
    return accepted, second or first


def _fits_alone(piece: Piece, drafter: Drafter) -> bool:
    try:
        drafter.draft([piece])
    except Left:
        return False
    return True


def _ownable(draft: Draft, drafter: Drafter, tell: Tell) -> frozenset[FoundEnum]:
    owned = set()
    for subject in (described.subject for described in draft.described):
        if subject.kind == "constants" or not (subject.tables or subject.stands_alone):
            continue
        reason = subjects.why_not_owned(subject)
        if reason is None:
            assert subject.enum
            try:
                replace(drafter, owned=frozenset([subject.enum])).draft(
                    subject.tables or [subject.enum]
                )
                owned.add(subject.enum)
            except Left as why:
                reason = why.reason
        if reason:
            tell(
                Diagnostic(
                    subject.at, f"{quote(subject.name)} stays external: {reason}", None, "warning"
                )
            )
    return frozenset(owned)


def _passed_over(embedded: int, ignored: int) -> list[str]:
    lines = [f"left {counted(embedded, 'table')} inside larger functions"] if embedded else []
    return lines + ([f"ignored {counted(ignored, 'table')}, as a comment asks"] if ignored else [])


def _summary(
    draft: Draft, tables: Sequence[FoundTable], verdicts: dict[FoundTable, str], verified: bool
) -> Iterator[str]:
    for table in sorted(tables, key=lambda table: (table.at.source.name, table.at.line)):
        count = sum(row.cell is not None for row in table.rows)
        read = (
            f"read {counted(count, 'case')}"
            if table.replaced
            else f"took {counted(count, 'label')} only"
        )
        yield f"{table.at}: {table.name}: " + "; ".join(filter(None, [read, verdicts.get(table)]))
    members = sum(len(enum.members) for enum in draft.schema.enums)
    replaced = sum(table.replaced is not None for table in tables)
    unrun = " Nothing was run; --verify does that." if replaced and not verified else ""
    yield (
        f"imported {counted(len(draft.described), 'enum')}, {counted(members, 'enumerator')} "
        f"and {counted(replaced, 'table')}.{unrun}"
    )
