"""What the user is told about a finished draft: its caveats, and how to put it to use."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from enumsmith.diagnostics import Diagnostic, Position, counted, quote
from enumsmith.importer.migrate import behaviour
from enumsmith.importer.migrate.members import Described
from enumsmith.importer.migrate.placement import Place
from enumsmith.importer.migrate.proof import Verdict
from enumsmith.importer.migrate.subjects import Subject, preprocessor_hint, replaced
from enumsmith.importer.syntax.found import Extent, FoundFile, FoundTable
from enumsmith.importer.syntax.tokens import lex, spell
from enumsmith.targets.c import signatures
from enumsmith.workspace import paths

_MOST_NAMED = 20


def _note(at: Position, message: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(at, message, hint, "note")


def caveats(subject: Subject, described: Described) -> Iterator[Diagnostic]:
    name, enum = quote(subject.name), subject.enum
    at = subject.at if subject.given else subject.tables[0].at
    if not subject.given:
        message = f"{name} is declared in none of the files, so it is not exhaustive"
        yield _note(at, message, "name its header too, and the compiler will report new members")
    elif gap := subject.gap:
        yield _note(
            gap.at, f"{name} is not exhaustive: {gap.text}", preprocessor_hint(subject.file)
        )
    elif not subject.public:
        yield _note(at, f"{name} is not public, so it is not exhaustive and has no numbers")
    elif not described.exhaustive:
        yield _note(at, f"{name} is not exhaustive, because a case has an #if of its own")
    if subject.complete and (doubt := subject.complete.number_doubt):
        message = f"left out the numbers of {name}: {doubt.text}"
        yield _note(doubt.at, message, preprocessor_hint(subject.file))
    if enum and subject.owned and enum.tag not in ("", enum.name):
        yield _note(at, f"the generated enum has the tag {name}, and not {quote(enum.tag)}")
    if absent := described.unlabelled:
        names = ", ".join(absent[:_MOST_NAMED]) + (", ..." if absent[_MOST_NAMED:] else "")
        message = f"{counted(len(absent), 'member')} of {name} had no label: {names}"
        hint = "'sentinel: true' keeps it so; remove that to give a member its label"
        yield _note(subject.tables[0].at, message, hint)
    for table in subject.tables:
        yield from _table_caveats(table, subject)


def _table_caveats(table: FoundTable, subject: Subject) -> Iterator[Diagnostic]:
    name = quote(table.name)
    if table.misfit:
        message = f"took only the labels of {name}: {table.misfit}"
        hint = "keep it, and let it call the generated function"
        yield Diagnostic(table.at, message, hint, "warning")
    elif not (table.unknown or table.prologue):
        action = "aborts" if table.parses else "prints <unknown>"
        yield _note(table.at, f"{name} had no way for an unknown input; the new one {action}")
    if table.wrapper:
        message = f"the labels of {name} lose {quote(table.wrapper)}, whose meaning is not known"
        yield Diagnostic(table.at, message, preprocessor_hint(table.file), "warning")
    if macro := _varying_macro(table):
        message = (
            f"the labels of {name} may rest on {quote(macro)}, whose meaning depends on an #if"
        )
        hint = "the schema has only the labels that these -D options give"
        yield Diagnostic(table.at, message, hint, "warning")
    reached = set(behaviour.pairs(table, subject).values())
    for case in table.cases:
        member = case.member[-1]
        if case.logic:
            fate = "it is kept, in 'prologue'" if replaced(table) else "it gets no label"
            yield _note(case.at, f"skipped the case {member}, which has logic in it: {fate}")
        elif case.label is not None and case not in reached:
            yield _note(case.at, f"skipped this case of {member}: an earlier one hides it")


def _varying_macro(table: FoundTable) -> str | None:
    whole = table.array or table.function
    copied = (
        f"{spell(table.function.head) if table.function else ''} {table.prologue} {table.unknown}"
    )
    assert whole
    return table.file.varying_macro(whole.span, whole.guards, but=signatures.names(copied))


def verdicts(found: Sequence[Verdict]) -> Iterator[str]:
    def score(identical: int, cases: int) -> str:
        return f"{identical:,} of {counted(cases, 'case')} identical"

    for table, identical, cases, _ in found:
        yield f"{table.at}: {table.name}: {score(identical, cases)}"
    if found[1:]:
        yield f"in all: {score(sum(v.identical for v in found), sum(v.cases for v in found))}"


def steps(
    schema: str | None, places: list[Place], expects: dict[str, list[str]], folders: list[Path]
) -> Iterator[str]:
    if schema is None:
        yield "save the schema, and run 'enumsmith generate' on it"
    else:
        yield f"run: {shlex.join(['enumsmith', 'generate', schema])}"
    for place in places:
        needs = expects.get(place.name)
        first = f", which needs {' and '.join(needs)} at the top of the file" if needs else ""
        yield _step(place) + first
        yield from _spare_arrays(place)
        yield from _shared_lines(place)
    home = Path(os.path.abspath(schema or "schema")).parent
    beside = [(place, Path(os.path.abspath(place.file.source.name)).parent) for place in places]
    wanted = dict.fromkeys([home, *folders, *(folder for p, folder in beside if p.whole)])
    if len(wanted) > 1 or any(folder != home for _, folder in beside):
        options = shlex.join(f"-I{paths.shown(folder)}" for folder in wanted)
        yield f"the outputs go beside the schema: set 'output_dir', or compile with {options}"


def _step(place: Place) -> str:
    file, name = place.file.source.name, place.name
    if place.whole:
        lines = _lines(place.file, [Extent(0, len(place.file.source.text.rstrip()))])
        verb = "include" if place.file.is_header else "compile"
        return f"delete {file} ({lines}), and {verb} {name} in its place"
    if place.spans:
        lines = _lines(place.file, place.spans)
        where = "there" if place.suffix == ".inc" else "below its includes"
        return f'in {file}, delete {lines}, and put {where}: #include "{name}"'
    if place.after is not None:
        return f'in {file}, add after line {place.file.line(place.after - 1)}: #include "{name}"'
    return f'where you need the new functions, add: #include "{name}"'


def _spare_arrays(place: Place) -> Iterator[str]:
    tables = [] if place.whole else [job.table for job in place.jobs if job.table and job.function]
    for array in dict.fromkeys(t.array for t in tables if t.array):
        owner = array.owner
        if owner is None or array.getter:
            lines = _lines(array.file, [owner.span if owner else array.span])
            name = quote(array.getter or array.name)
            yield f"in {array.file.source.name}, delete {lines}, unless other code uses {name}"


def _shared_lines(place: Place) -> Iterator[str]:
    file = place.file
    for start, end in place.spans:
        first, last = file.line(start), file.line(end - 1)
        before = file.source.line(first)[: start - file.line_start(first)]
        after = file.source.line(last)[end - file.line_start(last) :]
        for line in {n for n, rest in ((first, before), (last, after)) if lex(rest.strip(" ;"))}:
            yield f"keep the other code on line {line} of {file.source.name}"


def _lines(file: FoundFile, spans: list[Extent]) -> str:
    ranges = [(file.line(span.start), file.line(span.end - 1)) for span in spans]
    text = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)
    return f"line {text}" if text.isdigit() else f"lines {text}"
