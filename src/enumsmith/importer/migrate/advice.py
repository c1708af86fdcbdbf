"""What the user is told about a finished draft: its caveats, and how to put it to use."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from enumsmith.diagnostics import Diagnostic, Position, counted, quote
from enumsmith.importer.migrate import edits
from enumsmith.importer.migrate.document import Draft
from enumsmith.importer.migrate.edits import Edit
from enumsmith.importer.migrate.members import Described
from enumsmith.importer.syntax.found import Extent, FoundFile, Left
from enumsmith.importer.syntax.tokens import PLAIN_COMMENT
from enumsmith.importer.tables import FoundTable, Frame
from enumsmith.workspace import paths

_MOST_NAMED = 20


def _note(at: Position, message: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(at, message, hint, "note")


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (", ..." if names[_MOST_NAMED:] else "")


def preprocessor_hint(file: FoundFile) -> str | None:
    fault = file.preprocessor_fault
    return fault and f"the preprocessor could not help ({fault}); try -I and -D, or set CC"


def caveats(draft: Draft) -> Iterator[Diagnostic]:
    """Those that many enums or tables share are said once."""
    strangers = [
        e.subject for e in draft.described if not e.subject.given and e.subject.kind != "constants"
    ]
    if strangers:
        names = listed([quote(subject.name) for subject in strangers])
        message = f"not exhaustive, since declared in none of the files: {names}"
        hint = "name the header too, and the compiler will report new members"
        yield _note(strangers[0].tables[0].at, message, hint)
    tables = [table for enum in draft.described for table in enum.subject.tables]
    if open_ended := [t for t in tables if isinstance(t.frame, Frame) and not t.frame.unknown]:
        names = listed([quote(table.name) for table in open_ended])
        message = f"the old code is undefined for any other input, in {names}"
        yield _note(
            open_ended[0].at, message, "the new code gives <unknown>, or aborts; see 'unknown'"
        )
    for enum in draft.described:
        if enum.subject.given:
            yield from _enum_caveats(enum)
        for table in enum.subject.tables:
            yield from _table_caveats(table, enum)


def _enum_caveats(described: Described) -> Iterator[Diagnostic]:
    subject = described.subject
    name, enum, hint = quote(subject.name), subject.enum, preprocessor_hint(subject.file)
    if gap := subject.gap:
        yield _note(gap.at, f"{name} is not exhaustive: {gap.text}", hint)
    elif not subject.public:
        yield _note(subject.at, f"{name} is not public, so it is not exhaustive and has no numbers")
    elif not described.sheet.exhaustive:
        yield _note(subject.at, f"{name} is not exhaustive, because a case has an #if of its own")
    if subject.complete and (doubt := subject.complete.number_doubt):
        yield _note(doubt.at, f"left out the numbers of {name}: {doubt.text}", hint)
    if enum and subject.owned and enum.tag not in ("", enum.name):
        yield _note(subject.at, f"the generated enum has the tag {name}, and not {quote(enum.tag)}")
    if absent := [row.name for row in described.unlabelled]:
        message = f"{counted(len(absent), 'member')} of {name} had no label: {listed(absent)}"
        hint = "'unlabelled: true' keeps it so; remove that to give a member its label"
        yield _note(described.sheet.by_label[0].at, message, hint)


def _table_caveats(table: FoundTable, enum: Described) -> Iterator[Diagnostic]:
    name = quote(table.name)
    if isinstance(table.frame, Left):
        message = f"took only the labels of {name}, and replaced nothing: {table.frame.reason}"
        yield Diagnostic(table.at, message, "let its users call the generated function", "warning")
    if table.parses and table in enum.columns and enum.sheet.by_label:
        other = quote(enum.sheet.by_label[0].name)
        yield _note(table.at, f"{name} does not agree with {other}, so it has a column of its own")
    if logic := [row for row in table.rows if row.logic]:
        fate = "stay code, in 'prologue'" if table.replaced else "get no label"
        names = listed([row.key[-1] for row in logic])
        yield _note(logic[0].at, f"the cases of {name} that have logic in them {fate}: {names}")
    if hidden := table.hidden_rows:
        names = listed([row.key[-1] for row in hidden])
        yield _note(hidden[0].at, f"dropped the cases of {name} that an earlier one hides: {names}")


def steps(draft: Draft, schema: str | None, folders: list[Path]) -> Iterator[str]:
    """Each file's edits go from its end upwards, so that no step moves the lines of a later one."""
    if schema is None:
        yield "save the schema, and run 'enumsmith generate' on it"
    else:
        yield f"run: {paths.command_line(['enumsmith', 'generate', schema])}"
    for file, own in edits.of_draft(draft).items():
        yield from (_step(file, edit) for edit in reversed(own))
    places = list(draft.places.values())
    for place in places:
        if place.whole:
            lines = _lines(place.file, Extent(0, len(place.file.source.text.rstrip())))
            verb = "include" if place.file.is_header else "compile"
            yield f"delete {place.file.source.name} ({lines}), and {verb} {place.name} in its place"
        elif not place.spans and place.after is None:
            yield f'where you need the new functions, add: #include "{place.name}"'
    home = Path(os.path.abspath(schema or "schema")).parent
    beside = [(place, Path(os.path.abspath(place.file.source.name)).parent) for place in places]
    wanted = dict.fromkeys([home, *folders, *(folder for p, folder in beside if p.whole)])
    if len(wanted) > 1 or any(folder != home for _, folder in beside):
        options = paths.command_line([f"-I{paths.shown(folder)}" for folder in wanted])
        yield f"the outputs go beside the schema: set 'output_dir', or compile with {options}"


def _step(file: FoundFile, edit: Edit) -> str:
    (start, end), text = edit.span, file.source.text
    new = (
        "".join(f"\n       {line}" for line in edit.lines)
        if edit.lines[1:]
        else "".join(f" {line}" for line in edit.lines)
    )
    if start == end:
        where = f"after line {file.line(start - 1)}" if start else "at the top"
        return f"in {file.source.name}, add {where}:{new}"
    before = text[file.line_start(file.line(start)) : start]
    after = file.source.line(file.line(end - 1))[end - file.line_start(file.line(end - 1)) :]
    shared = ""
    if before.strip() or PLAIN_COMMENT.sub("", after).strip():
        columns = f"column {len(before) + 1} to column {end - file.line_start(file.line(end - 1))}"
        shared = f" (only from {columns})"
    step = f"in {file.source.name}, delete {_lines(file, edit.span)}{shared}"
    return f"{step}, and put there:{new}" if new else step


def _lines(file: FoundFile, span: Extent) -> str:
    first, last = file.line(span.start), file.line(span.end - 1)
    return f"line {first}" if first == last else f"lines {first}-{last}"
