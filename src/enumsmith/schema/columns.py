"""The columns of one enum, beside its labels, and each member's cells."""

import math
import re
from array import array
from collections.abc import Iterator

from enumsmith.diagnostics import Error, Position, Report, did_you_mean, error, quote
from enumsmith.model import INTEGER_TYPES, TEXT, Cell, CellType, Column, Enum, IntegerType, Member
from enumsmith.schema import rules
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.members import NUMBER, Rows, read_number
from enumsmith.schema.shapes import Entry, Fields, Located
from enumsmith.schema.yaml_nodes import Node, Scalar, pairs_of, value_of

BUILT_IN_TYPES = {
    **{name: CellType("integer", name, kind) for name, kind in INTEGER_TYPES.items()},
    "size_t": CellType("integer", "size_t", IntegerType("size_t", 64, signed=False)),
    "text": TEXT,
    "bool": CellType("bool", "bool"),
    "char": CellType("char", "char"),
    "float": CellType("real", "float"),
    "double": CellType("real", "double"),
}

_REAL = r"-?(?P<digits>(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def named_types(enum: Node) -> Iterator[str]:
    """The types of an enum's columns that may be other enums, before its keys are read."""
    for _, column in pairs_of(value_of(enum, "columns")).values():
        name = value_of(column, "type") or column
        if isinstance(name, Scalar) and name.text not in BUILT_IN_TYPES:
            yield name.text


def read_cell(column: Column, text: str, at: Position) -> Cell:
    """Raises Error if `text` is no cell of the column. An enum's column must have its target."""
    match column.type.kind:
        case "integer":
            return Cell(at, text, _integer(column, text, at))
        case "real":
            return Cell(at, text, _real(column, text, at))
        case "enum":
            assert column.target
            return Cell(at, text, _member(column.target, text, at).canonical)
        case "bool":
            if text.lower() not in ("true", "false"):
                raise _type_error(column, text, at, "write true or false")
            return Cell(at, text.lower(), text.lower() == "true")
        case "char":
            if len(text) != 1 or not text.isascii():
                raise _type_error(column, text, at, "write one ASCII character")
            return Cell(at, text, ord(text))
        case "code":
            if not text.strip() or "\0" in text:
                raise _type_error(column, text, at, "write an expression")
            return Cell(at, text.strip(), text.strip())
        case "text":
            if problem := rules.label(text):
                raise error(at, f"the '{column.name}' {quote(text)} {problem[0]}")
            return Cell(at, text, text)


def _type_error(column: Column, text: str, at: Position, hint: str) -> Error:
    message = f"{quote(text)} does not fit the column '{column.name}', of {column.type.name}"
    return error(at, message, hint)


def _integer(column: Column, text: str, at: Position) -> int:
    kind = column.type.integer
    assert kind
    if not NUMBER.fullmatch(text):
        hint = "write 12, -12, 0xC, 0b1100 or 1 << 3, with no leading zero"
        raise _type_error(column, text, at, hint)
    number = read_number(text, at).value
    if not kind.lowest <= number <= kind.highest:
        raise _type_error(column, text, at, f"it holds {kind.lowest} to {kind.highest}")
    return number


def _real(column: Column, text: str, at: Position) -> float:
    found = re.fullmatch(_REAL, text)
    if not found:
        raise _type_error(column, text, at, "write a number such as 0.5 or 1e6")
    number = float(text)
    if column.type.name == "float":
        number = array("f", [number])[0]
    if math.isinf(number):
        raise _type_error(column, text, at, "it is too large")
    if number == 0 and found["digits"].strip("0."):
        raise _type_error(column, text, at, "it is so small that it would become 0")
    return number


def _member(enum: Enum, word: str, at: Position) -> Member:
    if word not in enum.by_word:
        message = f"{quote(word)} is no member of {quote(enum.name)}"
        raise error(at, message, did_you_mean(word, enum.by_word))
    return enum.by_word[word]


def check_exists(column: Column, cell: Cell, condition: str | None) -> None:
    """Raises Error if the cell names a member that may be absent where `condition` holds."""
    if column.target and column.target.by_word[cell.text].condition not in (None, condition):
        message = f"{quote(cell.text)} has an 'if', so it may not exist"
        raise error(cell.at, message, "choose another, or put the same 'if' here")


def build_columns(
    enum: Enum, fields: Fields, rows: Rows, enums: EnumsByName, report: Report
) -> list[Column] | None:
    """None if a column's own keys have an error. Every enum has its members by now."""
    columns = []
    for entry in fields.get("columns", []):
        column = _declared(entry, enums, report)
        if column is None:
            continue
        columns.append(column)
        if "default" in entry.fields:
            column.default = _cell(column, entry.fields.found["default"], None, report)
        if "true_for" in entry.fields:
            _fill_from_lists(column, entry.fields, enum, report)
        else:
            is_required = not (column.partial or "default" in entry.fields)
            _fill_from_rows(column, rows, enum, is_required, report)
    is_whole = len(columns) == len(fields.get("columns", []))
    return columns if is_whole and ("columns" in fields) == ("columns" in fields.keys) else None


def _declared(entry: Entry, enums: EnumsByName, report: Report) -> Column | None:
    name, at, fields = entry
    if fields.has_errors or not _keys_agree(fields, report):
        return None
    spelt = " ".join(fields.get("type").split())
    column = Column(at, name, TEXT, {}, partial=fields.get("partial", False), doc=fields.get("doc"))
    if fields.get("code"):
        column.type = CellType("code", spelt)
    elif spelt in BUILT_IN_TYPES:
        column.type = BUILT_IN_TYPES[spelt]
    elif enums.knows(spelt):
        column.type = CellType("enum", spelt)
        column.target = enums.find(spelt, fields.place("type"), report)
        return column if column.target else None
    else:
        hint = "for a type of your own code, add 'code: true'"
        if near := did_you_mean(spelt, [*BUILT_IN_TYPES, *enums.names]):
            hint = f"{near} Or, {hint}"
        report.error(fields.place("type"), f"unknown type {quote(spelt)}", hint)
        return None
    return column


def _keys_agree(fields: Fields, report: Report) -> bool:
    used = [key for key in ("true_for", "default") if key in fields]
    used += ["partial"] if fields.get("partial") else []
    if len(used) > 1:
        message = f"'{used[0]}' and '{used[1]}' both say what a member with no cell gets"
        report.error(fields.keys[used[1]], message, "keep one")
    elif "true_for" in fields and (fields.get("type") != "bool" or fields.get("code")):
        report.error(fields.keys["true_for"], "'true_for' is for a column of bool, with no 'code'")
    elif "false_for" in fields and "true_for" not in fields:
        report.error(fields.keys["false_for"], "'false_for' needs 'true_for' beside it")
    else:
        return True
    return False


def _cell(column: Column, given: Located, condition: str | None, report: Report) -> Cell | None:
    try:
        cell = read_cell(column, given.value, given.at)
        check_exists(column, cell, condition)
    except Error as failure:
        report.absorb(failure)
        return None
    return cell


def _fill_from_rows(
    column: Column, rows: Rows, enum: Enum, is_required: bool, report: Report
) -> None:
    for member in enum.members:
        row = rows[member.word]
        has_cells = not (member.sentinel or "same_as" in row.keys)
        if column.name in row and not has_cells:
            report.error(row.place(column.name), _has_no_cells(member))
        elif column.name in row:
            if cell := _cell(column, row.found[column.name], member.condition, report):
                column.given[member.word] = cell
        elif has_cells and is_required and not row.has_errors:
            hint = f"give it '{column.name}', or give the column a 'default' or 'partial: true'"
            report.error(member.at, _lacks_cell(member, column), hint)


def _fill_from_lists(column: Column, fields: Fields, enum: Enum, report: Report) -> None:
    errors_before = report.error_count
    for truth in ("true", "false"):
        for word, at in fields.located(f"{truth}_for"):
            member = enum.by_word.get(word)
            if member is None:
                message = f"{quote(word)} is no member of {quote(enum.name)}"
                report.unknown(at, message, word, enum.by_word)
            elif member.sentinel or member.same_as:
                report.error(at, _has_no_cells(member))
            elif word in column.given:
                hint = f"it first stands on line {column.given[word].at.line}; keep one"
                report.error(at, f"{quote(word)} is listed twice for '{column.name}'", hint)
            else:
                column.given[word] = read_cell(column, truth, at)
    if "false_for" not in fields:
        column.default = read_cell(column, "false", column.at)
    elif report.error_count == errors_before:
        for member in enum.listed:
            if member.word not in column.given:
                hint = "add it to 'true_for' or to 'false_for'"
                report.error(member.at, _lacks_cell(member, column), hint)


def _lacks_cell(member: Member, column: Column) -> str:
    return f"{quote(member.word)} has no cell in the column '{column.name}'"


def _has_no_cells(member: Member) -> str:
    what = "a sentinel" if member.sentinel else "an alias"
    return f"{quote(member.word)} is {what}, so has no cells"
