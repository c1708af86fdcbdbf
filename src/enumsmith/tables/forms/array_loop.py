"""The form `for (...) if (rows[i].key == value) return rows[i].cell;`, in either direction."""

import re
from collections.abc import Iterable, Iterator

from enumsmith.csource.constants import NotConstant, Value
from enumsmith.csource.syntax import QualifiedName, names_in, path, split, unbracketed, uncast
from enumsmith.csource.tokens import Tokens, all_under, spell, texts
from enumsmith.diagnostics import quote
from enumsmith.model import IntegerType
from enumsmith.tables.analysis import (
    array_contents,
    array_layout,
    code_paths,
    comparisons,
    expressions,
)
from enumsmith.tables.analysis.array_contents import WHOLE, ArrayContents
from enumsmith.tables.analysis.array_layout import ArrayLayout
from enumsmith.tables.analysis.code_paths import CodePath
from enumsmith.tables.forms import array_index
from enumsmith.tables.syntax import copying, functions, statements
from enumsmith.tables.syntax.definitions import FunctionDef, Unsupported
from enumsmith.tables.syntax.statements import Statement, tokens_of
from enumsmith.tables.table import Skeleton, Table, TableRow, new_table, with_skeleton

INDEX = "#"  # Stands for the loop's counter, where a field would.


class ArrayLoopReader:
    def __init__(self, function: FunctionDef, layout: ArrayLayout) -> None:
        self.function = function
        self.layout = layout
        self.contents = layout.contents
        self.array = self.contents.array
        self.cursor = ""
        self.is_counter = False
        self.table = new_table(function)
        self.table.array = self.array

    def read(self) -> Table:
        return with_skeleton(self.table, self._recognise)

    def _recognise(self) -> Skeleton:
        function, table = self.function, self.table
        body = array_contents.own_statements(function, self.array)
        at = next(i for i, statement in enumerate(body) if statement.kind == "for")
        loop = body[at]
        if [step.kind for step in loop.body] != ["if"] or not statements.always_exits(
            loop.body[0].body
        ):
            raise function.reject(loop.tokens[0], "its loop does more than search")
        entries = self._reached(loop.head)
        test = comparisons.read(loop.body[0].head)
        if test and self._field(test.other) is None:
            test = test.swapped()
        hit = CodePath(loop.body[0].body, [])
        slot = code_paths.slot(function, hit)
        value = slot.value if slot else []
        value = value[:-4] if texts(value[-4:]) == [".", "c_str", "(", ")"] else value
        key_field = self._field(test.other) if test else None
        cell_field = self._field(value)
        if test is None or key_field is None or key_field == INDEX or cell_field is None:
            raise function.reject(loop.tokens[0], "its loop does more than search")
        hidden = {self.array.name, self.cursor}
        if hidden & names_in(test.operand) or {"break", "continue"} & set(loop.words):
            raise function.reject(loop.tokens[0], "its loop does more than search")
        before = [step for step in body[:at] if not self._only_declares_cursor(step)]
        table.fallback = body[at + 1 :]
        table.mentioned = statements.mentions(tokens_of([*before, *table.fallback]))
        table.parses = self.contents.holds_text(key_field)
        if table.parses:
            table.ignore_case, table.type = test.ignore_case, function.returns
            table.changes_input = comparisons.is_changed(before, test.operand)
        elif test.kind != "object":
            raise function.reject(loop.tokens[0], "its loop does more than search")
        else:
            table.type = functions.declared_type(function, test.operand)
        member_field, data_field = (
            (cell_field, key_field) if table.parses else (key_field, cell_field)
        )
        self._check_exact(body)
        table.rows = list(rows(function, self.layout, entries, member_field, data_field))
        # The rows come first: they can be audited even if the comparison cannot be replaced.
        if table.parses:
            text, size = comparisons.input_of(function, test)
        else:
            text, size = expressions.pure_input(function, test.operand), None
        is_text = self.contents.holds_text(cell_field)
        found = array_contents.found_code(function, hit, value, is_text, hidden)
        unknown = array_contents.fallback(function, [CodePath([], table.fallback)], hidden)
        skeleton = Skeleton(
            text,
            array_contents.prologue(function, before, hidden),
            found,
            unknown,
            has_default=True,
            size=size,
        )
        skeleton.compares, skeleton.needs_distinct = not table.parses, self.contents.is_map
        skeleton.casts = member_casts(function, self.contents, member_field, table)
        if member_field == INDEX:
            table.enum, skeleton.is_by_number = self.layout.enum, True
        return skeleton

    def _only_declares_cursor(self, statement: Statement) -> bool:
        return (
            statements.declares(statement)
            and statement.words[-2] == self.cursor
            and not {"=", ","} & set(statement.words)
        )

    def _check_exact(self, body: list[Statement]) -> None:
        function = self.function
        array_contents.check_unconditional(function, body)
        others = [user for user in self.array.users if array_index.reads_only(user, self.array)]
        self.contents.check_fixed([function, *others])
        loop = next(statement for statement in body if statement.kind == "for")
        copying.note_expanded(function, [*loop.head, *loop.body[0].head])

    def _field(self, tokens: Tokens) -> str | None:
        """The field of the entry at hand that the expression is."""
        cursor, name = re.escape(self.cursor), re.escape(self.array.name)
        if self.is_counter and texts(uncast(tokens)) == [self.cursor]:
            kind = functions.declared_type(self.function, tokens) if len(tokens) > 1 else []
            return INDEX if not kind or functions.returns_type(self.function, kind) else None
        entry = rf"{name} \[ {cursor} \]" if self.is_counter else cursor
        found = re.fullmatch(rf"{entry}(?: (?:\.|->) (\w+))?", " ".join(texts(unbracketed(tokens))))
        return (found[1] or WHOLE) if found else None

    def _reached(self, head: Tokens) -> list[int]:
        """Sets the loop's variable, and gives the indexes that it takes."""
        function, name, length = self.function, re.escape(self.array.name), self.layout.length
        pieces = split(head, ";")
        start, *rest = (" ".join(texts(piece)) for piece in pieces)
        if not rest and (
            found := re.fullmatch(rf"(?:const )?auto (?:const )?(?:&&? )?(\w+) : {name}", start)
        ):
            self.cursor = found[1]
            return list(range(length))
        found = re.fullmatch(rf"(?:([\w :*]+) )?(\w+) = (0[uU]?|{name})", start)
        if not (found and len(rest) == 2 and rest[1] in (f"{found[2]} ++", f"++ {found[2]}")):
            raise function.reject(
                head[0] if head else function.body[0], "it is not certain how far its loop goes"
            )
        self.cursor, self.is_counter = found[2], found[3].startswith("0")
        if not found[1] and (
            self.cursor in function.parameters
            or "static" in texts(functions.variable_type(function, self.cursor))
            or self.cursor not in function.variables
        ):
            raise function.reject(head[0], "its loop's variable outlives the call")
        test = pieces[1]
        marker = self._field(
            test[:-2]
            if texts(test[-2:-1]) == ["!="] and texts(test[-1:]) in expressions.NULLS
            else test
        )
        if marker is not None and "*" in texts(self.contents.types.get(marker, [])):
            ends = (
                i
                for i in range(length)
                if self.contents.is_null(self.layout.entries.get(i), marker)
            )
            return list(range(next(ends, length)))
        test = array_layout.with_length(self.array, test, length)
        try:
            count = next((i for i in range(length) if not self._holds(test, i)), length)
        except NotConstant:
            raise function.reject(head[0], "it is not certain how far its loop goes") from None
        for index, entry in self.layout.entries.items():
            keys = [expressions.key(None, value) for value in entry.fields.values()]
            key = next(filter(None, keys), self.layout.keys.get(index))
            if index >= count and key and any(token.is_string for token in entry.tokens):
                self.table.bypassed.append(TableRow(function.file.at(head[0]), key, None))
        return list(range(count))

    def _holds(self, test: Tokens, index: int) -> bool:
        scope, names = self.function.scope, self.array.file.names

        def value_of(name: QualifiedName) -> Value | None:
            if name == (self.cursor,) and self.is_counter:
                return Value(index)
            return None if name[0] in self.function.variables else self.layout.value_of(name, scope)

        return bool(names.evaluate(test, scope.path, value_of).number)


def rows(
    function: FunctionDef,
    layout: ArrayLayout,
    indexes: Iterable[int],
    member_field: str,
    data_field: str,
) -> Iterator[TableRow]:
    contents, array = layout.contents, layout.array
    if layout.why_uncertain and (member_field == INDEX or not layout.is_known or not layout.enum):
        raise Unsupported(*layout.why_uncertain)
    for index in indexes:
        entry = layout.entries.get(index)
        at = array.file.at(entry.tokens[0]) if entry else array.at
        if entry and not all_under(array.branches, entry.tokens):
            raise Unsupported(at, f"entries of {quote(array.name)} are under an #if")
        member = entry.fields.get(member_field, []) if entry else []
        key = layout.keys.get(index) if member_field == INDEX else expressions.key(None, member)
        is_cast = member and not member[0].origin and path(member) is None
        cell = contents.exact_cell(function, entry, data_field)
        is_in_scope = array.scope.path == function.scope.path[: len(array.scope.path)]
        if key is None or cell is None or is_cast or not is_in_scope:
            raise Unsupported(
                at, f"an entry of {quote(array.name)} is no plain pair of a name and a cell"
            )
        yield TableRow(at, key, cell, expanded_key=path(member))


def member_casts(
    function: FunctionDef, contents: ArrayContents, field: str, table: Table
) -> list[IntegerType]:
    """An array may keep its enumerators in an integer type, which must hold them."""
    kind = contents.types.get(field, [])
    if field == INDEX or functions.type_name(kind):
        integer = functions.integer_type(function, kind) if kind else None
        return [integer] if integer and integer.bits < 32 else []
    integer = functions.integer_type(function, kind)
    if integer is None:
        raise Unsupported(table.at, f"the type {quote(spell(kind))} of its keys is not known")
    return [] if integer.name == "int" else [integer]
