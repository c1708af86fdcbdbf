"""What a column can hold."""

from typing import Literal, NamedTuple

from enumsmith.diagnostics import Position
from enumsmith.model.integers import IntegerType

CellKind = Literal["text", "bool", "char", "real", "integer", "enum", "code"]


class CellType(NamedTuple):
    kind: CellKind
    name: str  # As the schema spells it.
    integer: IntegerType | None = None


TEXT = CellType("text", "text")


class Cell(NamedTuple):
    at: Position
    text: str  # As the schema gives it. For an enum, a word.
    value: str | int | float  # Equal for cells that are equal at run time.
