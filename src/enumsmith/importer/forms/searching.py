"""The form `for (...) if (rows[i].key == value) return rows[i].cell;`, in either direction."""

import re
from collections.abc import Iterable, Iterator

from enumsmith.diagnostics import quote
from enumsmith.importer import tables
from enumsmith.importer.forms import comparisons, elements, indexing, parts, paths, placing
from enumsmith.importer.forms.elements import WHOLE, Elements
from enumsmith.importer.forms.paths import Route
from enumsmith.importer.syntax import constants, copying, functions, statements
from enumsmith.importer.syntax.constants import NotConstant, Value
from enumsmith.importer.syntax.found import FoundFunction, Left
from enumsmith.importer.syntax.statements import Statement, tokens_of
from enumsmith.importer.syntax.tokens import (
    Path,
    Tokens,
    names_in,
    path,
    spell,
    split,
    texts,
    unbracketed,
    uncast,
)
from enumsmith.importer.tables import FoundRow, FoundTable, Frame
from enumsmith.model.integers import IntegerType

INDEX = "#"  # Stands for the loop's counter, where a field would.


class Search:
    def __init__(self, function: FoundFunction, placed: placing.Placed) -> None:
        self.function = function
        self.placed = placed
        self.held = placed.elements
        self.array = self.held.array
        self.cursor = ""
        self.is_counter = False
        self.table = tables.of_function(function)
        self.table.array = self.array

    def read(self) -> FoundTable:
        return tables.attempt(self.table, self._recognise)

    def _recognise(self) -> Frame:
        function, table = self.function, self.table
        body = elements.own_statements(function, self.array)
        at = next(i for i, statement in enumerate(body) if statement.kind == "for")
        loop = body[at]
        if [step.kind for step in loop.body] != ["if"] or not statements.leaves(loop.body[0].body):
            raise function.left(loop.tokens[0], "its loop does more than search")
        entries = self._reached(loop.head)
        test = comparisons.read(loop.body[0].head)
        if test and self._field(test.other) is None:
            test = test.swapped()
        hit = Route(loop.body[0].body, [])
        hole = paths.hole(function, hit)
        value = hole.value if hole else []
        value = value[:-4] if texts(value[-4:]) == [".", "c_str", "(", ")"] else value
        key_field = self._field(test.other) if test else None
        if (
            test is None
            or key_field is None
            or key_field == INDEX
            or (cell_field := self._field(value)) is None
        ):
            raise function.left(loop.tokens[0], "its loop does more than search")
        hidden = {self.array.name, self.cursor}
        if hidden & names_in(test.subject) or {"break", "continue"} & set(loop.words):
            raise function.left(loop.tokens[0], "its loop does more than search")
        before = [step for step in body[:at] if not self._only_declares_cursor(step)]
        table.fallback = body[at + 1 :]
        table.mentioned = statements.mentions(tokens_of([*before, *table.fallback]))
        table.parses = self.held.holds_text(key_field)
        if table.parses:
            table.ignore_case, table.type = test.folds, function.returns
            table.changes_input = comparisons.is_changed(function, before, test.subject)
            text, size = comparisons.input_of(function, test)
        elif test.kind != "object":
            raise function.left(loop.tokens[0], "its loop does more than search")
        else:
            table.type = functions.declared_type(function, test.subject)
            text, size = parts.pure_input(function, test.subject), None
        member_field, data_field = (
            (cell_field, key_field) if table.parses else (key_field, cell_field)
        )
        self._check_exact(body)
        table.rows = list(rows(function, self.placed, entries, member_field, data_field))
        is_text = self.held.holds_text(cell_field)
        found = elements.handover(function, hit, value, is_text, hidden)
        unknown = elements.fallback(function, [Route([], table.fallback)], hidden)
        frame = Frame(
            text, elements.prologue(function, before, hidden), found, unknown, True, size=size
        )
        frame.compares, frame.needs_distinct = not table.parses, self.held.is_map
        frame.casts = member_casts(function, self.held, member_field, table)
        if member_field == INDEX:
            table.enum = self.placed.enum
        return frame

    def _only_declares_cursor(self, statement: Statement) -> bool:
        return (
            statements.declares(statement)
            and statement.words[-2] == self.cursor
            and not {"=", ","} & set(statement.words)
        )

    def _check_exact(self, body: list[Statement]) -> None:
        function = self.function
        if any(token.guards != function.guards for token in tokens_of(body)):
            raise Left(function.at, "an #if runs through its code")
        others = [user for user in self.array.users if indexing.reads_only(user, self.array)]
        self.held.check_fixed([function, *others])
        loop = next(statement for statement in body if statement.kind == "for")
        copying.check_stable(function, [*loop.head, *loop.body[0].head])

    def _field(self, tokens: Tokens) -> str | None:
        """The field of the entry at hand that the expression is."""
        cursor, name = re.escape(self.cursor), re.escape(self.array.name)
        if self.is_counter and texts(uncast(tokens)) == [self.cursor]:
            kind = functions.declared_type(self.function, tokens) if len(tokens) > 1 else []
            return (
                INDEX
                if not kind
                or functions.bare_type(kind) == functions.bare_type(self.function.returns)
                else None
            )
        entry = rf"{name} \[ {cursor} \]" if self.is_counter else cursor
        found = re.fullmatch(rf"{entry}(?: (?:\.|->) (\w+))?", " ".join(texts(unbracketed(tokens))))
        return (found[1] or WHOLE) if found else None

    def _reached(self, head: Tokens) -> list[int]:
        """Sets the loop's variable, and gives the indexes that it takes."""
        function, name, length = self.function, re.escape(self.array.name), self.placed.length
        pieces = split(head, ";")
        start, *rest = (" ".join(texts(piece)) for piece in pieces)
        if not rest and (
            found := re.fullmatch(rf"(?:const )?auto (?:const )?(?:&&? )?(\w+) : {name}", start)
        ):
            self.cursor = found[1]
            return list(range(length))
        found = re.fullmatch(rf"(?:([\w :*]+) )?(\w+) = (0[uU]?|{name})", start)
        if not (found and len(rest) == 2 and rest[1] in (f"{found[2]} ++", f"++ {found[2]}")):
            raise function.left(
                head[0] if head else function.body[0], "it is not certain how far its loop goes"
            )
        self.cursor, self.is_counter = found[2], found[3].startswith("0")
        if not found[1] and (
            self.cursor in function.parameters
            or "static" in texts(functions.variable_type(function, self.cursor))
            or self.cursor not in function.variables
        ):
            raise function.left(head[0], "its loop's variable outlives the call")
        test = pieces[1]
        marker = self._field(
            test[:-2] if texts(test[-2:-1]) == ["!="] and texts(test[-1:]) in parts.NULLS else test
        )
        if marker is not None and "*" in texts(self.held.types.get(marker, [])):
            ends = (
                i for i in range(length) if self.held.is_null(self.placed.entries.get(i), marker)
            )
            return list(range(next(ends, length)))
        test = placing.with_length(self.array, test, length)
        try:
            count = next((i for i in range(length) if not self._holds(test, i)), length)
        except NotConstant:
            raise function.left(head[0], "it is not certain how far its loop goes") from None
        for index, entry in self.placed.entries.items():
            keys = [parts.key(None, value) for value in entry.fields.values()]
            key = next(filter(None, keys), self.placed.keys.get(index))
            if index >= count and key and any(token.is_string for token in entry.tokens):
                self.table.bypassed.append(FoundRow(function.file.at(head[0]), key, None))
        return list(range(count))

    def _holds(self, test: Tokens, index: int) -> bool:
        scope, names = self.function.scope, self.array.file.names

        def value_of(name: Path) -> Value | None:
            if name == (self.cursor,) and self.is_counter:
                return Value(index)
            return None if name[0] in self.function.variables else self.placed.value_of(name, scope)

        return bool(constants.evaluate(test, value_of, lambda t: names.type(t, scope.path)).number)


def rows(
    function: FoundFunction,
    placed: placing.Placed,
    indexes: Iterable[int],
    member_field: str,
    data_field: str,
) -> Iterator[FoundRow]:
    held, array = placed.elements, placed.array
    if placed.doubt and (member_field == INDEX or not placed.is_known or not placed.enum):
        raise Left(*placed.doubt)
    for index in indexes:
        entry = placed.entries.get(index)
        at = array.file.at(entry.tokens[0]) if entry else array.at
        if entry and any(token.guards != array.guards for token in entry.tokens):
            raise Left(at, f"entries of {quote(array.name)} are under an #if")
        member = entry.fields.get(member_field, []) if entry else []
        key = placed.keys.get(index) if member_field == INDEX else parts.key(None, member)
        is_cast = member and not member[0].origin and path(member) is None
        cell = held.exact_cell(function, entry, data_field)
        if (
            key is None
            or cell is None
            or is_cast
            or array.scope.path != function.scope.path[: len(array.scope.path)]
        ):
            raise Left(at, f"an entry of {quote(array.name)} is no plain pair of a name and a cell")
        yield FoundRow(at, key, cell, meant=path(member))


def member_casts(
    function: FoundFunction, held: Elements, field: str, table: FoundTable
) -> list[IntegerType]:
    """An array may keep its enumerators in an integer type, which must hold them."""
    kind = held.types.get(field, [])
    if field == INDEX or functions.type_name(kind):
        integer = functions.integer_type(function, kind) if kind else None
        return [integer] if integer and integer.bits < 32 else []
    integer = functions.integer_type(function, kind)
    if integer is None:
        raise Left(table.at, f"the type {quote(spell(kind))} of its keys is not known")
    return [] if integer.name == "int" else [integer]
