"""One cell, read as its column's type."""

import math
import re
from array import array

from enumsmith.diagnostics import Error, Position, did_you_mean, error, quote
from enumsmith.model import INTEGER_TYPES, TEXT, Cell, CellType, Column, Enum, IntegerType
from enumsmith.schema import numbers, rules

BUILT_IN_TYPES = {
    **{name: CellType("integer", name, kind) for name, kind in INTEGER_TYPES.items()},
    "size_t": CellType("integer", "size_t", IntegerType("size_t", 64, signed=False)),
    "text": TEXT,
    "bool": CellType("bool", "bool"),
    "char": CellType("char", "char"),
    "float": CellType("real", "float"),
    "double": CellType("real", "double"),
}

_REAL = re.compile(r"-?(?P<digits>(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def read(column: Column, text: str, at: Position) -> Cell:
    """Raises Error if `text` is no cell of the column. An enum's column must have its target."""
    match column.type.kind:
        case "integer":
            return Cell(at, text, _integer(column, text, at))
        case "real":
            return Cell(at, text, _real(column, text, at))
        case "enum":
            assert column.target
            return Cell(at, text, _canonical_word(column.target, text, at))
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
    if not numbers.NUMBER.fullmatch(text):
        raise _type_error(
            column, text, at, "write 12, -12, 0xC, 0b1100 or 1 << 3, with no leading zero"
        )
    number = numbers.read(text, at).value
    if not kind.lowest <= number <= kind.highest:
        raise _type_error(column, text, at, f"it holds {kind.lowest} to {kind.highest}")
    return number


def _real(column: Column, text: str, at: Position) -> float:
    found = _REAL.fullmatch(text)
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


def _canonical_word(enum: Enum, word: str, at: Position) -> str:
    if word not in enum.by_word:
        message = f"{quote(word)} is no member of {quote(enum.name)}"
        raise error(at, message, did_you_mean(word, enum.by_word))
    return enum.by_word[word].canonical


def check_exists(column: Column, cell: Cell, condition: str | None) -> None:
    """Raises Error if the cell names a member that may be absent where `condition` holds."""
    if column.target and column.target.by_word[cell.text].condition not in (None, condition):
        message = f"{quote(cell.text)} has an 'if', so it may not exist"
        raise error(cell.at, message, "choose another, or put the same 'if' here")
