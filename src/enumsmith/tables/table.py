"""A hand-written table, whatever its form: rows of keys and cells, and what stands around them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from enumsmith.csource.source_file import EnumDecl, Note, Scope, condition
from enumsmith.csource.syntax import QualifiedName, call, names_in, path, string_value, uncast
from enumsmith.csource.tokens import IfBranches, Token, Tokens, spell, texts
from enumsmith.diagnostics import Position
from enumsmith.tables.reader import WHOLE, ArrayDef, ArrayEntry, CodeFile, FunctionDef
from enumsmith.tables.statements import Statements, is_label, is_pure

_NO_KEYS = frozenset({"true", "false", "nullptr", "NULL", "nullopt", "this"})


class TableCell(NamedTuple):
    text: str  # What a string literal says, or else a constant as it is written.
    is_label: bool


class TableRow(NamedTuple):
    at: Position
    key: QualifiedName
    cell: TableCell | None  # None if the key takes the unknown path, or has logic.
    condition: str | None = None
    shares_body: bool = False  # It shares its statements with the key before.
    lacks_break: bool = False  # It falls into a case that overwrites its result.

    @property
    def member(self) -> str:
        return self.key[-1]

    @property
    def label(self) -> str | None:
        return self.cell.text if self.cell and self.cell.is_label else None


class Lookup(NamedTuple):
    """What a function that reads an array does with it."""

    function: FunctionDef
    bound: Tokens = ()  # A test that may keep the last entries from use,
    hidden: Sequence[str] = ()  # and the members that those are for.
    needs_macros: bool = False  # Its index or its bound rests on a name that was not found.
    searches_members: bool = False  # It compares its input with the member in each entry.
    parser: "Table | None" = None  # If it compares its input with the labels.
    mentioned: frozenset[str] = frozenset()
    fallback: Statements = ()


@dataclass(frozen=True, eq=False)
class Table:
    file: CodeFile
    at: Position
    name: str
    scope: Scope
    lines: Sequence[int]  # Where it can be said to start.
    rows: Sequence[TableRow] = ()
    enum: EnumDecl | None = None
    type: Tokens = ()  # Of the input, or of what a parser gives, where the code shows it.
    parses: bool = False
    ignore_case: bool = False
    why_uncertain: Note | None = None  # Why rows may be missing or wrong.
    needs_macros: bool = False  # The cause of that may be a macro that was not found.
    has_unnamed_keys: bool = False
    numbers: frozenset[int] = frozenset()  # Keys that are written as numbers.
    mentioned: frozenset[str] = frozenset()  # The names and texts outside its rows.
    fallback: Statements = ()  # The unknown path.

    # Of a switch or a chain.
    function: FunctionDef | None = None
    embedded: bool = False  # It is a detail of a larger function.
    has_default: bool = False
    uses_cell: bool = False  # The function does more with the cell than return it.
    changes_input: bool = False

    # Of an array.
    array: ArrayDef | None = None
    offset: int | None = None  # If it is in order: the number that its first entry is for.
    field: str = ""  # The one that gives the cells, if the entries are structs.
    other_columns: Sequence["Table"] = ()  # The same array, by each further field of text.
    lookups: Sequence[Lookup] = ()

    @property
    def why_unpaired(self) -> str | None:
        """Why its rows cannot be laid beside the members of an enum."""
        enum = self.enum
        if self.why_uncertain:
            return self.why_uncertain.text
        if enum is None:
            return "its enum was not found (-I may help), or its keys are macros"
        if enum.why_incomplete:
            return enum.why_incomplete.text
        if self.has_unnamed_keys or (self.numbers and enum.why_no_numbers) or not self.rows:
            return "not all of its cases are enumerators"
        return None

    @property
    def is_text(self) -> bool:
        cells = [row.cell for row in self.rows if row.cell]
        return bool(cells) and all(cell.is_label for cell in cells)


def empty_table(function: FunctionDef, start: Token | None = None) -> Table:
    """`start` is its first token, which may stand far below the function's head."""
    file = function.file
    lines = [*function.head_lines, *([file.line(start.start)] if start else [])]
    return Table(file, function.at, function.title, function.scope, lines, function=function)


def read_row(
    file: CodeFile, outer: IfBranches, tokens: Tokens, key: QualifiedName, cell: TableCell | None
) -> TableRow:
    """`tokens` are the key's, and `outer` the #ifs around the whole table."""
    return TableRow(file.at(tokens[0]), key, cell, condition(tokens[0].branches[len(outer) :]))


def read_key(tokens: Tokens, variables: Collection[str] = ()) -> QualifiedName | None:
    """The name of a constant, under any cast. A macro counts if it stands for no other name."""
    name = path(uncast(tokens))
    if name is None:
        macro = _macro_name(tokens) or _macro_name(uncast(tokens))
        return (macro,) if macro else None
    is_variable = len(name) == 1 and name[0] in variables
    return None if is_variable or name[-1] in _NO_KEYS else name


def read_cell(tokens: Tokens, variables: Collection[str] = ()) -> TableCell | None:
    """None if the expression does more than name a constant."""
    if (label := string_value(tokens)) is not None:
        return TableCell(label, is_label=True)
    if not tokens or any(token.is_string for token in tokens):
        return None
    if macro := _macro_name(tokens):
        return TableCell(macro, is_label=False)
    if not is_pure(tokens) or not names_in(tokens).isdisjoint(variables) or "?" in texts(tokens):
        return None
    return TableCell(spell(tokens), is_label=False)


def entry_cell(entry: ArrayEntry, field: str = WHOLE) -> TableCell | None:
    """A label counts also inside a call, as in `_("label")`."""
    value = entry.value(field)
    wrapped = call(value)
    return read_cell(wrapped[1][0] if wrapped and is_label(wrapped[1][0]) else value)


def _macro_name(tokens: Tokens) -> str | None:
    """The object-like macro that all the tokens come from, if there is one."""
    origin = tokens[0].origin if tokens else None
    return origin.name if origin and all(token.origin is origin for token in tokens) else None
