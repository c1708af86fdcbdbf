"""The item that takes the place of a table, or serves an enum that has none."""

import re

from enumsmith.importer.migrate import admission, sheet
from enumsmith.importer.migrate.members import Described
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax import functions, literals
from enumsmith.importer.syntax.found import FoundFile, Guards, condition
from enumsmith.importer.syntax.tokens import spell, texts
from enumsmith.importer.tables import HOLE, FoundTable, Frame
from enumsmith.model import naming
from enumsmith.schema.writing import Block, Inline, Keys, Row

_TYPE_ALIAS = re.compile(
    r"(?m)^(?:using (?P<using>\w+) ?=[\w :]+|typedef [\w :]+ (?P<typedef>\w+));[ \t]*\n?"
)


def guard(file: FoundFile, guards: Guards) -> str | None:
    """The condition, unless it would mean something else outside its place."""
    return condition(guards) if all(map(file.lasts, guards)) else None


def replacement(table: FoundTable, enum: Described, is_moved: bool) -> tuple[str, Keys]:
    """`is_moved` says that the function does not stay inside the #ifs that are around it."""
    function, frame, column = table.function, table.frame, enum.columns.get(table)
    assert function and isinstance(frame, Frame)
    item = "from_string" if table.parses else "ostream" if frame.is_stream else "to_string"
    if not table.parses and (frame.found or not table.is_text):
        item = "getter"
    strategy = "strcmp" if table.parses else "chain" if _must_compare(table, frame) else "switch"
    input_ = frame.input
    if frame.casts and enum.subject.enum and enum.subject.enum.kind == "class" and not table.parses:
        input_ = f"static_cast<{enum.subject.name}>({input_})"
    # With no `default`, every member is a case, which only the enum's own type can surely hold.
    own = {row.key[-1] for row in table.rows}
    has_more = any(row.name not in own and not row.same_as for row in enum.sheet.rows.values())
    has_default = frame.has_default or (has_more and not _takes_the_enum(table))
    differs = strategy == "switch" and has_default == enum.sheet.exhaustive
    prologue = _without_unused_aliases(table, frame)
    return item, {
        "column": column.name if column else "label" if item == "getter" else None,
        "if": guard(table.file, function.guards) if is_moved else None,
        "strategy": strategy,
        "signature": _escaped(spell(function.head)),
        "prologue": _block(_escaped(prologue)) if prologue else None,
        "input": None if input_ == ("text" if table.parses else "value") else input_,
        "size": frame.size,
        "found": _found(frame.found, "value" if table.parses else "cell") if frame.found else None,
        **_matching(table, enum),
        "default_case": has_default if differs else None,
        "unknown": _unknown(table, frame, enum, item),
    }


def _without_unused_aliases(table: FoundTable, frame: Frame) -> str:
    """The new cases spell their members in full, and an alias that nothing uses gets a warning."""
    prologue = frame.prologue
    cells = " ".join(row.cell.code for row in table.rows if row.cell)
    for alias in _TYPE_ALIAS.finditer(frame.prologue):
        rest = prologue.replace(alias[0], "", 1)
        others = f"{rest} {frame.input} {frame.size} {frame.found} {frame.unknown} {cells}"
        if not re.search(rf"\b{alias['using'] or alias['typedef']}\b", others):
            prologue = rest.strip()
    return prologue


def usual(item: str, table: FoundTable | None, enum: Described, cpp: bool) -> Keys:
    """The options of an item with the default signature."""
    subject = enum.subject
    guards = subject.enum.guards if subject.enum else ()
    files = [subject.file, *([table.file] if table else [])]
    other = "${name}_parse" if item == "from_string" else "${name}_label"
    return {
        "column": enum.columns[table].name if table in enum.columns else None,
        "if": guard(subject.file, guards),
        "name": other if any(_is_taken(item, subject, file, cpp) for file in files) else None,
        **(_matching(table, enum) if table else {}),
    }


def _is_taken(item: str, subject: Subject, file: FoundFile, cpp: bool) -> bool:
    overloaded = cpp and subject.path[-1] in file.functions.get(item, ())
    own = f"{naming.stem(subject.name)}_{item}" in file.functions
    return overloaded or (own and (not cpp or item == "from_string"))


def _matching(table: FoundTable, enum: Described) -> Keys:
    match = enum.sheet.match
    is_special = table.parses and table not in enum.columns and match != ("label",)
    return {"match": Row(match) if is_special else None, "ignore_case": table.ignore_case or None}


def _takes_the_enum(table: FoundTable) -> bool:
    name, enum = functions.type_name(table.type), table.enum
    is_plain = not {"<", "*"} & set(texts(table.type))
    return bool(name and enum and is_plain and name[-1] in (enum.name, enum.tag))


def _must_compare(table: FoundTable, frame: Frame) -> bool:
    """A switch does what `==` did only on an integer or an enum, and with distinct keys."""
    assert table.function
    is_integer = _takes_the_enum(table) or functions.integer_type(table.function, table.type)
    return frame.compares and not (is_integer and admission.are_distinct(table))


def _found(code: str, placeholder: str) -> Block:
    before, after = map(_escaped, code.split(HOLE))
    is_joined = re.match(r"\w", after)
    return _block(before + (f"${{{placeholder}}}" if is_joined else f"${placeholder}") + after)


def _unknown(table: FoundTable, frame: Frame, enum: Described, item: str) -> Keys | str | None:
    value, column = sheet.returned(table), enum.columns.get(table)
    label = literals.label(value)
    if table.parses:
        if (member := sheet.unknown_member(table)) in enum.words:
            return Inline(member=enum.words[member])
    elif item == "to_string" and label and not label.obstacle:
        return Inline(text=label.text)
    elif item == "getter" and column and column.other:
        return None if column.is_set else Inline(cell=column.written(column.other))
    if frame.unknown:
        return {"code": _block(_escaped(frame.unknown))}
    return None if item == "to_string" else "abort"


def _escaped(code: str) -> str:
    return code.replace("$", "$$")


def _block(code: str) -> Block:
    # YAML would have to quote code that holds a tab.
    return Block(code if 'R"' in code else re.sub(r"(?m)^\t+", lambda t: "  " * len(t[0]), code))
