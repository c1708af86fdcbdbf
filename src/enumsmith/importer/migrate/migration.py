"""Joins the steps of `import`: read, draft, prove, and say what to do next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from enumsmith.diagnostics import Diagnostic, Error, Source, counted, error, quote
from enumsmith.importer import reader
from enumsmith.importer.migrate import advice, includes, proof, subjects
from enumsmith.importer.migrate.document import Document, compose
from enumsmith.importer.migrate.subjects import Request, Subject, Tell, replaced, skipped
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.importer.syntax.found import FoundFile, FoundTable

_Compose = Callable[[Sequence[Subject]], Document]


class Migration(NamedTuple):
    schema: str
    summary: list[str]


def migrate(sources: list[Source], compiler: Compiler, request: Request, tell: Tell) -> Migration:
    shared = reader.predefined(compiler.defines)
    # Headers come first, since without a compiler their macros reach the other files only so.
    ordered = sorted(sources, key=lambda source: not FoundFile(source).is_header)
    files = [reader.read(source, compiler, shared) for source in ordered]
    header_of = cache(lambda file: includes.spell(file, files, compiler))

    def draft(chosen: Sequence[Subject]) -> Document:
        return compose(chosen, lambda file: header_of(file).spelling)

    chosen = subjects.gather(files, request, tell)
    chosen = [replace(s, tables=_agreeing(s, draft, tell)) for s in chosen]
    chosen = [s for s in chosen if s.tables or subjects.stands_alone(s, tell)]
    subjects.disambiguate(chosen)
    if request.own:
        for subject in chosen:
            _own(subject, draft, tell)
    accepted = _accept([], chosen, draft, tell) if chosen else None
    if accepted is None:
        raise error(None, "found no enum or table that can be imported")
    chosen, document, checked = accepted

    verdicts = proof.prove(document, checked.schema)
    for table, _, _, difference in verdicts:
        if difference:
            raise error(table.at, f"the schema does not reproduce this table: {difference}")
    for subject in chosen:
        for caveat in advice.caveats(subject, document.described[subject]):
            tell(caveat)
    folders = [header_of(s.file).folder for s in chosen if s.given and s.file.is_header]
    steps = advice.steps(request.output, document.places, checked.expects, [*filter(None, folders)])
    members = sum(len(enum.members) for enum in checked.schema.enums)
    summary = [
        *advice.verdicts(verdicts),
        f"imported {counted(len(chosen), 'enum')}, {counted(members, 'enumerator')} "
        f"and {counted(len(verdicts), 'table')}. Next:",
        *(f"  {number}. {step}" for number, step in enumerate(steps, 1)),
    ]
    return Migration(document.text, summary)


def _fault(subject: Subject, draft: _Compose) -> str | None:
    """Why a schema of this enum alone would be refused, or would change a table."""
    document = draft([subject])
    try:
        verdicts = proof.prove(document, proof.check(document).schema)
    except Error as failure:
        return failure.diagnostics[0].message
    faults = (v for v in reversed(verdicts) if v.difference)
    return next((v.difference for v in faults), None)


def _agreeing(subject: Subject, draft: _Compose, tell: Tell) -> list[FoundTable]:
    """A member has one label, so an enum keeps its fullest table and those that agree with it."""

    def rank(table: FoundTable) -> tuple[bool, bool, int]:
        return not replaced(table), table.parses, -len({case.label for case in table.cases})

    kept: list[FoundTable] = []
    for table in sorted(subject.tables, key=rank):
        name = quote(table.name)
        if table.misfit and any(other.parses == table.parses for other in kept):
            tell(skipped(table.at, name, table.misfit))
        elif (fault := _fault(replace(subject, tables=[*kept, table]), draft)) is None:
            kept.append(table)
        elif kept:
            reason = f"it does not agree with {quote(kept[0].name)}: {fault}"
            hint = "mend one of them, or import it into another schema with --table"
            tell(skipped(table.at, name, reason, hint))
        else:
            tell(skipped(table.at, name, fault))
    return kept


def _own(subject: Subject, draft: _Compose, tell: Tell) -> None:
    reason = subjects.why_not_owned(subject) or _fault(replace(subject, owned=True), draft)
    subject.owned = reason is None
    if reason:
        message = f"{quote(subject.name)} stays external: {reason}"
        tell(Diagnostic(subject.at, message, None, "warning"))


def _accept(
    accepted: list[Subject], batch: list[Subject], draft: _Compose, tell: Tell
) -> tuple[list[Subject], Document, proof.Checked] | None:
    """Add those of `batch` that leave the schema valid, found by halving. None if none does."""
    together = [*accepted, *batch]
    fault = "another enum has its name"
    try:
        if len({subject.name for subject in together}) == len(together):
            document = draft(together)
            return together, document, proof.check(document)
    except Error as failure:
        fault = failure.diagnostics[0].message
    if len(batch) == 1:
        what = f"the enum {quote(batch[0].name)}" + (" and its tables" if batch[0].tables else "")
        tell(skipped(batch[0].at, what, fault, "try it in another schema, with --enum"))
        return None
    half = len(batch) // 2
    first = _accept(accepted, batch[:half], draft, tell)
    return _accept(first[0] if first else accepted, batch[half:], draft, tell) or first
