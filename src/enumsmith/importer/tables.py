"""A hand-written table, whatever its form: rows of cells, and the function around them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from enumsmith.diagnostics import Position
from enumsmith.importer.syntax.found import (
    FoundArray,
    FoundEnum,
    FoundFile,
    FoundFunction,
    Left,
    Remark,
    Scope,
)
from enumsmith.importer.syntax.statements import Statements
from enumsmith.importer.syntax.tokens import Path, Token, Tokens, lex, texts
from enumsmith.model.integers import IntegerType

CellForm = Literal["text", "bool", "char", "integer", "real", "code"]
HOLE = "\0"  # In `Frame.found`, the place of the cell or the member.
_MOST_CODE, _MOST_CODE_A_ROW = 250, 10  # In tokens.


class FoundCell(NamedTuple):
    form: CellForm
    text: str  # As a schema would give it.
    code: str  # As it is written.


class FoundRow(NamedTuple):
    at: Position
    key: Path  # As it is written.
    cell: FoundCell | None  # None if the key takes the unknown path, or has logic.
    condition: str | None = None
    meant: Path | None = None  # The name that a macro for a key stands for.
    is_rooted: bool = False  # The key starts with `::`.
    logic: bool = False
    shared: bool = False  # It shares its statements with the key before.
    overwritten: bool = False  # It lacks its `break`.

    @property
    def label(self) -> str | None:
        return self.cell.text if self.cell and self.cell.form == "text" else None


@dataclass
class Frame:
    """All of a function but its rows. A form gives one only if it has accounted for every token.

    The function then does what these do: the prologue; `found` with the first row that fits the
    input; or else `unknown`.
    """

    input: str
    prologue: str
    found: str | None  # None if it returns the cell.
    unknown: str  # Empty if it runs off its end.
    has_default: bool = False
    compares: bool = False  # With `==`, which takes more types than a switch does.
    needs_distinct: bool = False  # If two keys were equal, the first might not win.
    size: str | None = None  # Of a text that does not end at its NUL.
    casts: list[IntegerType] = field(default_factory=list)  # Around the keys, or in their place.
    is_stream: bool = False  # It writes the cell to `os`, and returns that.


@dataclass(eq=False)
class FoundTable:
    file: FoundFile
    at: Position
    name: str
    scope: Scope
    frame: Frame | Left
    rows: list[FoundRow] = field(default_factory=list)
    function: FoundFunction | None = None
    array: FoundArray | None = None
    enum: FoundEnum | None = None
    type: Tokens = ()  # Of the input, or of what a parser gives, where the function shows it.
    parses: bool = False
    ignore_case: bool = False
    embedded: bool = False  # It is a detail of a larger function.
    doubt: Remark | None = None  # Why rows may be missing or wrong.
    lines: tuple[int, ...] = ()  # Where it can be said to start.
    hidden_rows: list[FoundRow] = field(default_factory=list)  # Behind others with their key.
    # What only `audit` asks.
    mentioned: frozenset[str] = frozenset()  # The names and texts outside its rows.
    fallback: Statements = ()  # The unknown path.
    has_default: bool = False
    has_unnamed_keys: bool = False
    numbers: set[int] = field(default_factory=set)  # Keys that are written as numbers.
    goes_on: bool = False  # The function does more with the cell than hand it over.
    changes_input: bool = False
    offset: int | None = None  # Of an array in order: the number that its first entry is for.
    bypassed: list[FoundRow] = field(default_factory=list)  # Entries that a bound keeps from use.

    @property
    def is_text(self) -> bool:
        cells = [row.cell for row in self.rows if row.cell]
        return bool(cells) and all(cell.form == "text" for cell in cells)

    @property
    def replaced(self) -> FoundFunction | None:
        """The function that generated code can take the place of."""
        return self.function if isinstance(self.frame, Frame) else None

    @property
    def is_ignored(self) -> bool:
        return self.file.is_ignored(self.at.line, *self.lines)


def of_function(function: FoundFunction, start: Token | None = None) -> FoundTable:
    """A table with no rows yet. `start` is its first token."""
    file = function.file
    scope = function.scope._replace(classes=function.scope.classes + function.name[:-1])
    left = Left(function.at, "its form is not one that can be read")
    table = FoundTable(file, function.at, "::".join(function.name), scope, left, function=function)
    table.lines = (file.line(function.span.start), *([file.line(start.start)] if start else []))
    return table


def attempt(table: FoundTable, recognise: Callable[[], Frame]) -> FoundTable:
    """Give the table its frame, or the reason why it has none."""
    try:
        assert table.function
        if table.doubt:
            raise Left(*table.doubt)
        if table.embedded:
            raise Left(table.at, "the table is only a part of the function")
        if table.file.is_for_audit and not table.array:
            return table
        _check_function(table.function)
        frame = recognise()
        _check_share(table, frame)
        table.frame = frame
    except Left as left:
        table.frame = left.with_traceback(None)
    return table


def _check_share(table: FoundTable, frame: Frame) -> None:
    """The rest of the function moves into the schema, which is no place for a long one."""
    rest = lex(f"{frame.prologue}\n{frame.found or ''}\n{frame.unknown}")
    if len(rest) > _MOST_CODE + _MOST_CODE_A_ROW * len(table.rows):
        raise Left(table.at, "the table is only a small part of the function")


def _check_function(function: FoundFunction) -> None:
    file, span = function.file, function.span
    if (*function.scope.classes, *function.name)[-2:-1] == function.name[-1:]:
        raise Left(function.at, "it is a constructor or a destructor")
    if function.by_macro:
        raise Left(function.at, "a macro writes the function")
    if any(token.guards != function.guards for token in function.head):
        raise Left(function.at, "its signature depends on an #if")
    if not function.returns and not function.name[-1].startswith("operator"):
        raise Left(function.at, "its signature is not of a form that can be read")
    if "try" in texts(function.head):
        raise Left(function.at, "its whole body is a 'try'")
    if "goto" in function.words:
        raise Left(function.at, "it has a 'goto'")
    if "__cplusplus" in file.source.text[span.start : span.end]:
        raise Left(function.at, "it differs between C and C++")
    for offset in file.unread:
        if span.start < offset < span.end:
            at = file.source.at_offset(offset)
            raise Left(at, "it holds a #pragma, or an #if that runs through its brackets")
    for definitions in file.own_macros.values():
        if any(
            span.start < d.start < span.end and d.guards != function.guards for d in definitions
        ):
            raise Left(function.at, "it sets a macro under an #if")
