"""Whether the schema can define an enum so that it stays the same type, in the same place."""

import re
from dataclasses import replace

from enumsmith.csource.source_file import EnumDecl
from enumsmith.csource.tokens import code_tokens, stream
from enumsmith.diagnostics import Diagnostic, Position, quote, warning
from enumsmith.importer import eligibility
from enumsmith.importer.draft.document import Draft, Drafter
from enumsmith.importer.edits import comments, protected, source_edits
from enumsmith.importer.enums_to_import import EnumToImport
from enumsmith.importer.messages import Reporter
from enumsmith.model import INTEGER_TYPES
from enumsmith.tables.syntax.definitions import Unsupported
from enumsmith.targets.c.emit import writing
from enumsmith.workspace.files import is_utf8

# All that a generated declaration can say outside its braces.
_DECLARATION = re.compile(
    r"(?:typedef )?enum (?:class |struct )?(?:\w+ )?(?:: (?:(?::: )?std :: )?(?P<base>[\w ]+) )?"
    r"\{\} (?:\w+ )?; "
)
_DEPRECATED = re.compile(r'\[ \[ deprecated (?:\( "[^"]*" \) )?\] \] ')
_INITIALISER = re.compile(r"(?<=[{,] )([\w$]+) [^=,{}]*= ((?:'[^']*'|[^,}])+) (?=[,}])")


def ownable(draft: Draft | None, drafter: Drafter, notify: Reporter) -> list[EnumDecl]:
    found = []
    for imported in (drafted.imported for drafted in draft.drafted) if draft else ():
        if imported.kind == "constants" or not (imported.tables or imported.stands_alone):
            continue
        if reason := _why_not_owned(imported, drafter):
            notify(stays_external(imported.at, imported.name, reason))
        elif imported.enum:
            found.append(imported.enum)
    return found


def stays_external(at: Position, name: str, reason: str) -> Diagnostic:
    return warning(at, f"{quote(name)} stays external: {reason}")


def _why_not_owned(imported: EnumToImport, drafter: Drafter) -> str | None:
    enum = imported.complete
    if enum is None:
        return "its whole declaration is not in the files"
    if not imported.is_given:
        return "its file was not named"
    if "::" in imported.name or imported.namespace != enum.scope.namespace:
        return "it is nested in a class, or its tables stand in another namespace"
    if enum.scope.unnamed:
        return "it is in an inline or anonymous namespace"
    if enum.branches:
        return "it is under an #if"
    if enum.why_no_numbers:
        return enum.why_no_numbers.text
    rows = (row for table in imported.tables for row in table.rows)
    if any(row.condition not in (None, enum.by_name[row.key[-1]].condition) for row in rows):
        return "a case has an #if of its own"
    if why := protected.why_protected(enum.file):
        return f"its file is never edited, since {why}"
    if not is_utf8(enum.file.source.text[slice(*comments.with_its_doc(enum))]):
        return "a comment of it is not UTF-8"
    why = enum.why_immovable or _why_another_type(enum) or _why_bound_to_its_place(imported, enum)
    return why or _why_written_otherwise(imported, enum, drafter)


def _why_written_otherwise(imported: EnumToImport, enum: EnumDecl, drafter: Drafter) -> str | None:
    """It goes by the generated text, so it needs no list of the spellings that a schema keeps."""
    try:
        eligibility.check_directives(enum.file)
        draft = replace(drafter, owned=frozenset([enum])).draft(imported.tables or [enum])
    except Unsupported as why:
        return why.reason
    generated = "".join(_words(writing.unformatted(file)) for file in draft.files)
    new = set(_INITIALISER.findall(_DEPRECATED.sub("", generated)))
    for name, number in _INITIALISER.findall(_body(enum)):
        if (name, number) not in new:
            return f"the number of {quote(name)} would not be written as it is here"
    return None


def _why_another_type(enum: EnumDecl) -> str | None:
    text = enum.file.source.text
    head = _words(text, enum.span.start, enum.body.start)
    form = _DECLARATION.fullmatch(head + "{} " + _words(text, enum.body.end, enum.span.end))
    if form is None or enum.deprecated:
        return "a generated declaration cannot say all that this one does"
    if enum.tag not in ("", enum.name):
        return f"it would lose its tag, {quote(enum.tag)}"
    if form["base"] and not enum.file.cpp:
        return "C99 has no underlying types"
    if form["base"] and form["base"] not in INTEGER_TYPES:
        return f"a schema has no underlying type {quote(form['base'])}"
    if enum.file.cpp and enum.kind != "class" and not form["base"]:
        return "it has no fixed underlying type, and a generated C++ enum would have one"
    names = re.findall(r"(?<!\S)[A-Za-z_$][\w$]*(?!\S)", _body(enum))
    if name := next((name for name in names if name not in enum.by_name), None):
        return f"its members rest on {quote(name)}, which a schema would replace with its value"
    return None


def _body(enum: EnumDecl) -> str:
    return _DEPRECATED.sub("", _words(enum.file.source.text, *enum.body))


def _words(text: str, start: int = 0, end: int | None = None) -> str:
    tokens = code_tokens(text, start, len(text) if end is None else end)
    return "".join(f"{token.text} " for token in tokens)


def _why_bound_to_its_place(imported: EnumToImport, enum: EnumDecl) -> str | None:
    """A file's enums share one header, which may be included as high as its own includes."""
    file = imported.file
    first = min(other.span.start for other in file.enums)
    is_moved = enum.scope.namespace or enum.span.start != first or file.enums[1:]
    start = source_edits.top_of(file, first) if is_moved else enum.span.start
    if not re.search(r"(?:^|[;{}] )$", _words(file.source.text, 0, enum.span.start)[-2:]):
        return "a macro or an attribute stands before it"
    for token in stream(file.source.text, directives=True, start=start, end=enum.span.end):
        if found := re.match(r"#\s*(pragma|undef|include|define)\b\W*(\w*)", token.text):
            is_idle = found[1] == "define" and token.start < enum.span.start
            if found[2] != "once" and (not is_idle or found[2] in enum.by_name):
                return f"it would move past the #{found[1]} on line {file.line(token.end - 1)}"
    return None
