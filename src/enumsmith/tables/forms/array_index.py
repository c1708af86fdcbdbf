"""The form `return names[value];`, behind any checks of the range.

The index must be the input plus a constant. So the inputs that reach an entry can be listed, and
the checks are worked out for each. Every other input takes the unknown path, or was undefined.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from enumsmith.csource import constants
from enumsmith.csource.constants import INT, UNSIGNED, NotConstant, UnknownName, Value
from enumsmith.csource.syntax import QualifiedName, closing, find, names_in
from enumsmith.csource.tokens import Token, Tokens, spell, text_at, texts
from enumsmith.diagnostics import quote
from enumsmith.model import INTEGER_TYPES, IntegerType
from enumsmith.tables.analysis import array_contents, array_layout, expressions, guard_clauses
from enumsmith.tables.analysis.array_contents import WHOLE
from enumsmith.tables.analysis.array_layout import ArrayLayout
from enumsmith.tables.syntax import copying, functions, statements
from enumsmith.tables.syntax.definitions import (
    ArrayDef,
    FunctionDef,
    NeedsPreprocessor,
    Unsupported,
)
from enumsmith.tables.syntax.statements import Statement
from enumsmith.tables.table import Skeleton, Table, TableRow, new_table, with_skeleton

_CONSTANT_NAME = re.compile(r"(\w+::)*k?[A-Z]\w*")
_NON_LINEAR = frozenset(
    {"&", "|", "^", "%", "*", "/", "<<", ">>", "?", "~", "!", "<=", ">=", "==", "!=", "["}
)


class Access(NamedTuple):
    """`array[index].field` in a run of tokens."""

    tokens: Tokens
    subscript: Tokens
    field: str


def accesses(array: ArrayDef, tokens: Tokens) -> Iterator[Access]:
    name = array.getter or array.name
    for start, token in enumerate(tokens):
        if token.text != name or text_at(tokens, start - 1) in (".", "->"):
            continue
        bracket = start + (3 if array.getter else 1)
        is_measure = "sizeof" in texts(tokens[max(0, start - 3) : start])
        is_declaration = array.span.start <= token.start < array.span.end
        if text_at(tokens, bracket) != "[" or is_measure or is_declaration:
            continue
        end = closing(tokens, bracket) + 1
        index, field = tokens[bracket + 1 : end - 1], WHOLE
        if text_at(tokens, end) == "." and text_at(tokens, end + 2) != "(":
            field, end = text_at(tokens, end + 1), end + 2
        yield Access(tokens[start:end], index, field)


class ArrayIndexReader:
    def __init__(self, function: FunctionDef, layout: ArrayLayout) -> None:
        self.function = function
        self.layout = layout
        self.contents = layout.contents
        self.array = self.contents.array
        self.locals: dict[str, tuple[IntegerType | None, Tokens]] = {}
        self.before: list[Statement] = []
        self.input = ""
        self.access = Access((), (), WHOLE)
        self.table = new_table(function)
        self.table.array, self.table.enum = self.array, layout.enum

    def read(self) -> Table:
        return with_skeleton(self.table, self._recognise)

    def _recognise(self) -> Skeleton:
        function, table = self.function, self.table
        lookup = guard_clauses.read(
            function, self._lookup(), lambda run: any(accesses(self.array, run))
        )
        access = next(accesses(self.array, lookup.hit.steps[0].tokens), None)
        if access is None or not access.subscript:
            raise Unsupported(function.at, "it does more than look up an entry")
        self.access = access
        self.input = self._parameter()
        table.type = function.parameters[self.input]
        hidden = {self.array.getter or self.array.name, *self.locals}
        try:
            reached = self._reached(lookup.clauses)
        except NotConstant as cause:
            is_constant = isinstance(cause, UnknownName) and _CONSTANT_NAME.fullmatch(cause.name)
            reason = f"its index or its check cannot be worked out: {cause}"
            raise (NeedsPreprocessor if is_constant else Unsupported)(function.at, reason) from None
        self._check_exact(lookup.clauses)
        unknown = array_contents.fallback(
            function, [clause.other for clause in lookup.clauses], hidden
        )
        is_text = self.contents.holds_text(self.access.field)
        found = array_contents.found_code(function, lookup.hit, self.access.tokens, is_text, hidden)
        if self._add_rows(reached):
            null = "nullptr" if function.file.cpp else "NULL"
            if found or not re.fullmatch(r"(return (NULL|nullptr|0) ?;)?", unknown):
                raise Unsupported(
                    self.array.at, "an entry is a null pointer, unlike a value out of range"
                )
            unknown = unknown or f"return {null};"
        skeleton = Skeleton(
            self.input,
            array_contents.prologue(function, self.before, hidden),
            found,
            unknown,
            has_default=True,
            is_by_number=True,
        )
        if integer := functions.integer_type(function, table.type):
            skeleton.casts = [] if self._is_of_the_enum else [integer]
        return skeleton

    def _lookup(self) -> list[Statement]:
        """Sets aside the opening statements, and the variables that hold the index."""
        body = array_contents.own_statements(self.function, self.array)
        name = self.array.getter or self.array.name
        while body and name not in body[0].words:
            if self._is_local(body[0]) or self._is_guard_clause(body[0]):
                break
            self.before.append(body.pop(0))
        rest = []
        for statement in body:
            if self._is_local(statement):
                equals = find(statement.head, "=") or 0
                kind = functions.integer_type(self.function, statement.head[: equals - 1])
                self.locals[statement.head[equals - 1].text] = kind, statement.head[equals + 1 :]
            else:
                rest.append(statement)
        return rest

    def _is_local(self, statement: Statement) -> bool:
        """Whether it is a declaration such as `size_t index = (size_t)value;`."""
        equals = find(statement.head, "=")
        if not (equals and statements.declares(statement)) or len(self.locals) > 3:
            return False
        kind, value = statement.head[: equals - 1], self._plain(statement.head[equals + 1 :])
        is_integer = functions.integer_type(self.function, kind) or functions.bare_type(kind) == [
            "auto"
        ]
        is_new = statement.head[equals - 1].text not in {*self.locals, *texts(value)}
        return bool(is_integer) and is_new and "static" not in texts(kind) and self._is_known(value)

    def _is_guard_clause(self, statement: Statement) -> bool:
        return statement.kind == "if" and self._is_known(self._plain(statement.head))

    def _is_known(self, tokens: Tokens) -> bool:
        """Whether the expression rests on nothing but a parameter and constants."""
        for parameter in self.function.parameters:
            self.input = parameter
            with suppress(NotConstant):
                self._value(tokens, Value(0))
                return True
        return False

    def _parameter(self) -> str:
        names = names_in(self.access.subscript)
        for name, (_, value) in reversed(self.locals.items()):
            names |= names_in(value) if name in names else set()
        found = names & self.function.parameters.keys()
        if len(found) != 1:
            raise self.function.reject(self.access.tokens[0], "its index is no parameter")
        return found.pop()

    def _plain(self, tokens: Tokens) -> Tokens:
        return array_layout.with_length(self.array, tokens, self.layout.length)

    def _value(self, tokens: Tokens, given: Value) -> Value:
        function, enum = self.function, self.layout.enum

        def value_of(name: QualifiedName) -> Value | None:
            if name == (self.input,):
                return given
            if name[0] in self.locals:
                kind, tokens = self.locals[name[0]]
                value = self._value(tokens, given)
                return constants.converted(value.number, kind) if kind else value
            is_variable = name[0] in function.variables
            return None if is_variable else self.layout.value_of(name, function.scope)

        def type_of(kind: Tokens) -> IntegerType | None:
            if enum and texts(kind)[-1:] == [enum.name]:
                return INTEGER_TYPES.get(enum.underlying or "", INT)
            return function.file.names.type(kind, function.scope.path)

        return constants.evaluate(self._plain(tokens), value_of, type_of)

    @property
    def _is_of_the_enum(self) -> bool:
        enum, name = self.layout.enum, functions.type_name(self.table.type)
        return bool(enum and name and name[-1] in (enum.name, enum.tag))

    def _input_types(self) -> list[IntegerType]:
        """An enum with no fixed type may be signed or not."""
        enum, kind = self.layout.enum, self.table.type
        if {"*", "<", "volatile"} & set(texts(kind)):
            raise Unsupported(self.function.at, "its input is no plain number")
        if enum and self._is_of_the_enum:
            if enum.underlying or enum.kind == "class":
                fixed = INTEGER_TYPES.get(enum.underlying or "int")
                return [fixed] if fixed else [INT, UNSIGNED, *constants.WIDENING[2:]]
            return [INT] if any(n < 0 for n in self.layout.numbers.values()) else [INT, UNSIGNED]
        if integer := functions.integer_type(self.function, kind):
            return [integer]
        raise Unsupported(
            self.function.at, f"the type {quote(spell(kind))} of its input is not known"
        )

    def _reached(self, clauses: list[guard_clauses.GuardClause]) -> dict[int, int]:
        """Each input that reaches an entry, with the entry's index."""
        offset = self._offset()
        outcomes = []
        for kind in self._input_types():
            reached = {}
            wraps = (0, 2**32, -(2**32)) if kind.bits > 32 else (0,) if kind.signed else (0, 2**32)
            for number in (i + offset + wrap for wrap in wraps for i in range(self.layout.length)):
                if kind.lowest <= number <= kind.highest:
                    given = constants.converted(number, kind._replace(name=""))
                    index = self._value(self.access.subscript, given).number
                    if 0 <= index < self.layout.length and all(
                        self._passes(g, given, index) for g in clauses
                    ):
                        reached[number] = index
            outcomes.append(reached)
        self._note_bypassed(offset, outcomes[0], clauses)
        if any(outcome != outcomes[0] for outcome in outcomes):
            raise Unsupported(self.function.at, "its check depends on whether the enum is signed")
        return outcomes[0]

    def _offset(self) -> int:
        """The input whose index is 0."""
        variables = {self.input, *self.locals}
        used = [value for _, value in self.locals.values() if names_in(value) & variables]
        used.append(self.access.subscript)
        start = max(self.layout.numbers.values(), default=0)
        steps = {
            n - self._value(self.access.subscript, Value(n)).number
            for n in (start, start + 1, start + 2**8, start + 2**16)
        }
        if len(steps) > 1 or any(_NON_LINEAR & set(texts(self._plain(tokens))) for tokens in used):
            raise self.function.reject(self.access.subscript[0], "its index is clamped or masked")
        return steps.pop()

    def _passes(self, clause: guard_clauses.GuardClause, given: Value, index: int) -> bool:
        test = list(clause.test)
        for access in list(accesses(self.array, clause.test)):
            # Of a pointer, a test can ask only whether it is there.
            is_pointer = "*" in texts(self.contents.types.get(access.field, []))
            start = next(i for i, token in enumerate(test) if token is access.tokens[0])
            before, after = text_at(test, start - 1), text_at(test, start + len(access.tokens))
            is_own = self._value(access.subscript, given).number == index
            if not (is_own and is_pointer) or before == "*" or after in ("[", "->"):
                raise NotConstant("it tests the value of an entry")
            is_null = self.contents.is_null(self.layout.entries.get(index), access.field)
            test[start : start + len(access.tokens)] = [Token("0" if is_null else "1")]
        test = [Token("0") if [token.text] in expressions.NULLS else token for token in test]
        return bool(self._value(test, given).number) == clause.passes_if

    def _note_bypassed(
        self, offset: int, reached: dict[int, int], clauses: list[guard_clauses.GuardClause]
    ) -> None:
        """The entries above the last one that can be reached."""
        if not (clauses and reached):
            return
        at, last = self.function.file.at(clauses[0].test[0]), max(reached)
        for index, entry in self.layout.entries.items():
            key = self.layout.keys.get(index + offset)
            if (
                key
                and index + offset > last
                and not self.contents.is_null(entry, self.access.field)
            ):
                self.table.bypassed.append(TableRow(at, key, None))

    def _check_exact(self, clauses: list[guard_clauses.GuardClause]) -> None:
        function = self.function
        if why_uncertain := self.layout.why_uncertain:
            raise Unsupported(*why_uncertain)
        self.contents.check_fixed(
            [user for user in self.array.users if reads_only(user, self.array)]
        )
        body = array_contents.own_statements(function, self.array)
        array_contents.check_unconditional(function, body)
        before = statements.tokens_of(self.before)
        if any(expressions.changes(before, name) for name in function.parameters):
            raise function.reject(before[0], "it changes its input before it uses it as an index")
        tests = [*(clause.test for clause in clauses), self.access.subscript]
        tests += [value for _, value in self.locals.values()]
        copying.note_expanded(function, (token for test in tests for token in test))
        check_alternatives(function, self.contents, self.access.field, clauses)

    def _add_rows(self, reached: dict[int, int]) -> bool:
        """Says whether some input gives a null pointer."""
        has_nulls = False
        for number, index in reached.items():
            entry = self.layout.entries.get(index)
            cell = self.contents.exact_cell(self.function, entry, self.access.field)
            at = self.array.file.at(entry.tokens[0]) if entry else self.array.at
            if cell and number not in self.layout.keys:
                raise Unsupported(at, f"it also has an entry for {number}, which is no enumerator")
            if cell:
                self.table.rows.append(TableRow(at, self.layout.keys[number], cell))
            has_nulls |= cell is None
        return has_nulls


def reads_only(function: FunctionDef, array: ArrayDef) -> bool:
    """Whether each use of the array in the function reads an element, or measures it."""
    body = [token for s in array_contents.own_statements(function, array) for token in s.tokens]
    rest = list(array_layout.with_length(array, body, 0))
    own = list(accesses(array, rest))
    for access in own:
        start = next(i for i, token in enumerate(rest) if token is access.tokens[0])
        before, after = text_at(rest, start - 1), text_at(rest, start + len(access.tokens))
        is_argument = function.file.cpp and before in ("(", ",") and after in (")", ",")
        is_argument &= text_at(rest, start - 2) not in ("strcmp", "if", "string")
        is_assigned = after in ("++", "--") or (after.endswith("=") and after not in ("==", "!="))
        if before in ("&", "++", "--") or is_argument or is_assigned:
            return False
    return len(own) == texts(rest).count(array.name)


def check_alternatives(
    function: FunctionDef,
    contents: array_contents.ArrayContents,
    field: str,
    clauses: list[guard_clauses.GuardClause],
) -> None:
    """`test ? entry : other` gives both halves one type, which must change neither."""
    for clause in clauses:
        other = expressions.cell(function, clause.alternative)
        if other is None or contents.holds_text(field):
            continue
        kind = contents.types.get(field, [])
        integer = functions.integer_type(function, kind)
        is_small = other.form in ("integer", "bool", "char") and integer is not None
        is_kept = (
            is_small and integer and (integer.signed or integer.bits < 32 or other.text[0] != "-")
        )
        if not is_kept and not functions.returns_type(function, kind):
            raise function.reject(
                clause.alternative[0], "the two halves of its '?:' may differ in type"
            )
