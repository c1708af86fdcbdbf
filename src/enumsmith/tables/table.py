"""A hand-written table, whatever its form: rows of cells, and the function around them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from enumsmith.csource.source_file import EnumDecl, Note, Scope
from enumsmith.csource.syntax import QualifiedName
from enumsmith.csource.tokens import Token, Tokens, all_under, lex, texts
from enumsmith.diagnostics import Position
from enumsmith.model import IntegerType
from enumsmith.tables.syntax.definitions import ArrayDef, CodeFile, FunctionDef, Unsupported
from enumsmith.tables.syntax.statements import Statements

TableCellKind = Literal["text", "bool", "char", "integer", "real", "code"]
_MOST_CODE, _MOST_CODE_A_ROW = 250, 10  # In tokens.


class TableCell(NamedTuple):
    form: TableCellKind
    text: str  # As a schema would give it.
    code: str  # As it is written.
    wrap: str | None = None  # The code around a text.


class TableRow(NamedTuple):
    at: Position
    key: QualifiedName  # As it is written.
    cell: TableCell | None  # None if the key takes the unknown path, or has logic.
    condition: str | None = None
    expanded_key: QualifiedName | None = None  # The name that a macro for a key stands for.
    is_rooted: bool = False  # The key starts with `::`.
    logic: bool = False
    shares_body: bool = False  # It shares its statements with the key before.
    lacks_break: bool = False  # It falls into a case that overwrites its result.

    @property
    def label(self) -> str | None:
        return self.cell.text if self.cell and self.cell.form == "text" else None


@dataclass
class Skeleton:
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
    has_logic: bool = False  # Some cases stay code, in the prologue.
    is_by_number: bool = False  # Its rows were found through the numbers of the enum.


@dataclass(eq=False)
class Table:
    file: CodeFile
    at: Position
    name: str
    scope: Scope
    recognise: Callable[[], Skeleton] | Unsupported  # Gives the skeleton, or raises.
    rows: list[TableRow] = field(default_factory=list)
    function: FunctionDef | None = None
    array: ArrayDef | None = None
    enum: EnumDecl | None = None
    type: Tokens = ()  # Of the input, or of what a parser gives, where the function shows it.
    parses: bool = False
    ignore_case: bool = False
    embedded: bool = False  # It is a detail of a larger function.
    is_from_own_list: bool = False  # It is expanded from the X-macro list that gives its enum.
    why_uncertain: Note | None = None  # Why rows may be missing or wrong.
    lines: tuple[int, ...] = ()  # Where it can be said to start.
    hidden_rows: list[TableRow] = field(default_factory=list)  # Behind others with their key.
    # What the code around its rows shows.
    mentioned: frozenset[str] = frozenset()  # The names and texts outside its rows.
    fallback: Statements = ()  # The unknown path.
    has_default: bool = False
    has_unnamed_keys: bool = False
    numbers: set[int] = field(default_factory=set)  # Keys that are written as numbers.
    uses_cell: bool = False  # The function does more with the cell than return it.
    changes_input: bool = False
    offset: int | None = None  # Of an array in order: the number that its first entry is for.
    # Cases that belong to another enum than the input's: each with its enum, and the input's.
    foreign_cases: list[tuple[TableRow, EnumDecl, EnumDecl]] = field(default_factory=list)
    bypassed: list[TableRow] = field(default_factory=list)  # Entries that a bound keeps from use.

    @cached_property
    def outcome(self) -> Skeleton | Unsupported:
        """Made only if it is asked for, since the rows cost much less."""
        if isinstance(self.recognise, Unsupported):
            return self.recognise
        assert self.function
        if self.why_uncertain:
            return Unsupported(*self.why_uncertain)
        if self.embedded:
            return Unsupported(self.at, "the table is only a part of the function")
        try:
            _check_function(self.function)
            skeleton = self.recognise()
            _check_wraps(self)
            _check_share(self, skeleton)
        except Unsupported as why:
            return why.with_traceback(None)
        return skeleton

    @property
    def skeleton(self) -> Skeleton | None:
        return self.outcome if isinstance(self.outcome, Skeleton) else None

    @property
    def is_text(self) -> bool:
        cells = [row.cell for row in self.rows if row.cell]
        return bool(cells) and all(cell.form == "text" for cell in cells)

    @property
    def wrap(self) -> str | None:
        return next((row.cell.wrap for row in self.rows if row.cell), None)

    @property
    def replaced(self) -> FunctionDef | None:
        """The function that generated code can take the place of."""
        return self.function if self.skeleton else None

    @property
    def is_ignored(self) -> bool:
        return self.file.is_ignored(self.at.line, *self.lines)


def new_table(function: FunctionDef, start: Token | None = None) -> Table:
    """A table with no rows yet. `start` is its first token."""
    file, scope = function.file, function.inner_scope
    left = Unsupported(function.at, "its form is not one that can be read")
    table = Table(file, function.at, "::".join(function.name), scope, left, function=function)
    table.lines = (file.line(function.span.start), *([file.line(start.start)] if start else []))
    return table


def with_skeleton(table: Table, recognise: Callable[[], Skeleton]) -> Table:
    table.recognise = recognise
    return table


def _check_wraps(table: Table) -> None:
    wrap = table.wrap
    for row in table.rows:
        if row.cell and (row.cell.wrap != wrap or (wrap and table.parses)):
            raise Unsupported(row.at, "a macro or a call is around its labels, and cannot be kept")
        if row.cell and wrap and not row.cell.text.isascii():
            raise Unsupported(row.at, "a wrapped label is not ASCII, and would be re-spelt")


def _check_share(table: Table, skeleton: Skeleton) -> None:
    """The rest of the function moves into the schema, which is no place for a long one."""
    rest = lex(f"{skeleton.prologue}\n{skeleton.found or ''}\n{skeleton.unknown}")
    if len(rest) > _MOST_CODE + _MOST_CODE_A_ROW * len(table.rows):
        raise Unsupported(table.at, "the table is only a small part of the function")


def _check_function(function: FunctionDef) -> None:
    file, span = function.file, function.span
    if (*function.scope.classes, *function.name)[-2:-1] == function.name[-1:]:
        raise Unsupported(function.at, "it is a constructor or a destructor")
    if function.by_macro:
        raise Unsupported(function.at, "a macro writes the function")
    head = file.source.text[span.start : file.source.text.find("{", function.head[-1].end)]
    if not all_under(function.branches, function.head) or re.search(
        r"(?m)^\s*#\s*(el|endif)", head
    ):
        raise Unsupported(function.at, "its signature depends on an #if")
    if not function.returns and not function.name[-1].startswith("operator"):
        raise Unsupported(function.at, "its signature is not of a form that can be read")
    if "try" in texts(function.head):
        raise Unsupported(function.at, "its whole body is a 'try'")
    if "goto" in function.words:
        raise Unsupported(function.at, "it has a 'goto'")
    if "__cplusplus" in file.source.text[span.start : span.end]:
        raise Unsupported(function.at, "it differs between C and C++")
    for offset in file.directives.unread:
        if span.start < offset < span.end:
            at = file.source.at_offset(offset)
            raise Unsupported(at, "it holds a #pragma, or an #if that runs through its brackets")
    for definitions in file.directives.macros.values():
        if any(
            span.start < d.start < span.end and d.branches != function.branches for d in definitions
        ):
            raise Unsupported(function.at, "it sets a macro under an #if")
