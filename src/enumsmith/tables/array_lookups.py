"""The functions that read an array: by an index behind checks of its range, or in a loop."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from enumsmith.csource import constants
from enumsmith.csource.constants import INT, NotConstant, UnknownName, Value
from enumsmith.csource.syntax import QualifiedName, find, names_in, split, unbracketed, uncast
from enumsmith.csource.tokens import Token, Tokens, text_at, texts
from enumsmith.model import INTEGER_TYPES, IntegerType
from enumsmith.tables import statements, string_comparisons
from enumsmith.tables.array_layout import WHOLE, Access, ArrayLayout, accesses, with_length
from enumsmith.tables.reader import ArrayDef, FunctionDef, bare_type
from enumsmith.tables.statements import Statement, Statements, tokens_of
from enumsmith.tables.table import NULLS, Bound, Lookup, TableRow, empty_table, read_key

_COUNTER = "#"  # Stands for a loop's counter, where a field would.
_CONSTANT_NAME = re.compile(r"(\w+::)*k?[A-Z]\w*")
_NON_LINEAR = frozenset(
    {"&", "|", "^", "%", "*", "/", "<<", ">>", "?", "~", "!", "<=", ">=", "==", "!=", "["}
)


def read_lookup(function: FunctionDef, layout: ArrayLayout) -> Lookup | None:
    """None if the function does more with the array than look something up."""
    body = _own_statements(function, layout.array)
    if any(step.kind == "for" and layout.array.name in step.words for step in body):
        return _LoopReader(function, layout).read(body)
    return None if layout.contents.is_map else _IndexReader(function, layout).read(body)


def _own_statements(function: FunctionDef, array: ArrayDef) -> list[Statement]:
    """The body, without the declaration of the array."""
    declared_at = array.span.start if array.owner else None
    return [step for step in function.statements if step.tokens[0].start != declared_at]


class GuardClause(NamedTuple):
    test: Tokens
    passes_if: bool


def _behind_guards(
    body: Statements, has_entry: Callable[[Tokens], bool]
) -> tuple[list[GuardClause], Tokens] | None:
    """The tests on the way to the entry, and the code that uses it."""
    clauses = []
    while body and body[0].kind == "if":
        first, rest = body[0], body[1:]
        otherwise = rest[0].body if rest and rest[0].kind == "else" else None
        if has_entry(tokens_of(first.body)):
            clauses.append(GuardClause(first.head, True))
            body = first.body
        elif otherwise is not None or statements.always_exits(first.body):
            clauses.append(GuardClause(first.head, False))
            body = rest if otherwise is None else otherwise
        else:
            return None
    if not (body and body[0].kind in ("return", "plain") and has_entry(body[0].tokens)):
        return None
    value = unbracketed(body[0].head)
    mark, colon = find(value, "?"), find(value, ":")
    if body[0].kind == "return" and mark and colon:
        yes, no = value[mark + 1 : colon], value[colon + 1 :]
        return [*clauses, GuardClause(value[:mark], has_entry(yes))], yes if has_entry(yes) else no
    return clauses, body[0].tokens


class _IndexReader:
    """`return names[value];`, behind any checks of the range."""

    def __init__(self, function: FunctionDef, layout: ArrayLayout) -> None:
        self.function = function
        self.layout = layout
        self.array = layout.array
        self.locals: dict[str, tuple[IntegerType | None, Tokens]] = {}

    def read(self, body: list[Statement]) -> Lookup | None:
        found = _behind_guards(self._from_first_test(body), self._has_entry)
        access = next(accesses(self.array, found[1]), None) if found else None
        if not (found and access and access.subscript):
            return None
        names = names_in(access.subscript)
        for name, (_, value) in reversed(self.locals.items()):
            names |= names_in(value) if name in names else set()
        inputs = names & self.function.parameters.keys()
        if len(inputs) != 1:
            return None
        try:
            return Lookup(self.function, self._bound(found[0], access, inputs.pop()))
        except NotConstant as cause:
            return Lookup(self.function, needs_macros=True) if _lacks_a_macro(cause) else None

    def _has_entry(self, tokens: Tokens) -> bool:
        return any(accesses(self.array, tokens))

    def _from_first_test(self, body: list[Statement]) -> list[Statement]:
        """Sets aside the opening statements, and the variables that hold the index."""
        name = self.array.getter or self.array.name
        rest: list[Statement] = []
        for step in body:
            if self._is_local(step):
                equals = find(step.head, "=") or 0
                kind = self._integer_type(step.head[: equals - 1])
                self.locals[step.head[equals - 1].text] = kind, step.head[equals + 1 :]
                continue
            has_begun = rest or self.locals or name in step.words
            if has_begun or (step.kind == "if" and self._is_known(step.head)):
                rest.append(step)
        return rest

    def _is_local(self, statement: Statement) -> bool:
        """Whether it is a declaration such as `size_t index = (size_t)value;`."""
        equals = find(statement.head, "=")
        if not (equals and statements.declares(statement)) or len(self.locals) > 3:
            return False
        kind, value = statement.head[: equals - 1], statement.head[equals + 1 :]
        is_integer = self._integer_type(kind) or bare_type(kind) == ["auto"]
        is_new = statement.head[equals - 1].text not in {*self.locals, *texts(value)}
        return bool(is_integer) and is_new and "static" not in texts(kind) and self._is_known(value)

    def _integer_type(self, tokens: Tokens) -> IntegerType | None:
        words = [Token(word) for word in bare_type(tokens) if word != "&"]
        return self.function.file.names.type(words, self.function.scope.path)

    def _is_known(self, tokens: Tokens) -> bool:
        """Whether the expression rests on nothing but a parameter and constants."""
        for parameter in self.function.parameters:
            try:
                self._value(tokens, parameter, 0)
            except NotConstant as cause:
                if not _lacks_a_macro(cause):
                    continue
            return True
        return False

    def _value(self, tokens: Tokens, parameter: str, given: int) -> Value:
        function, enum = self.function, self.layout.enum

        def value_of(name: QualifiedName) -> Value | None:
            if name == (parameter,):
                return Value(given)
            if name[0] in self.locals:
                kind, tokens = self.locals[name[0]]
                value = self._value(tokens, parameter, given)
                return constants.converted(value.number, kind) if kind else value
            is_variable = name[0] in function.variables
            return None if is_variable else self.layout.value_of(name, function.scope)

        def type_of(kind: Tokens) -> IntegerType | None:
            if enum and texts(kind)[-1:] == [enum.name]:
                return INTEGER_TYPES.get(enum.underlying or "", INT)
            return function.file.names.type(kind, function.scope.path)

        return constants.evaluate(self._plain(tokens), value_of, type_of)

    def _plain(self, tokens: Tokens) -> Tokens:
        return with_length(self.array, tokens, self.layout.length)

    def _bound(self, clauses: list[GuardClause], access: Access, parameter: str) -> Bound | None:
        """Raises NotConstant if the index or a test cannot be worked out."""
        layout, offset = self.layout, self._offset(access.subscript, parameter)
        reached = [
            index
            for index in range(layout.length)
            if all(self._passes(clause, parameter, index + offset, index) for clause in clauses)
        ]
        if not (clauses and reached):
            return None
        hidden = [
            layout.members[index + offset]
            for index, entry in layout.entries.items()
            if index > reached[-1]
            and index + offset in layout.members
            and not layout.contents.is_null(entry, access.field)
        ]
        return Bound(self.function.file.at(clauses[0].test[0]), hidden)

    def _offset(self, subscript: Tokens, parameter: str) -> int:
        """The input whose index is 0."""
        variables = {parameter, *self.locals}
        used = [subscript, *(v for _, v in self.locals.values() if names_in(v) & variables)]
        start = max(self.layout.numbers.values(), default=0)
        samples = (start, start + 1, start + 2**8, start + 2**16)
        steps = {number - self._value(subscript, parameter, number).number for number in samples}
        if len(steps) > 1 or any(_NON_LINEAR & set(texts(self._plain(tokens))) for tokens in used):
            raise NotConstant("the index is clamped or masked")
        return steps.pop()

    def _passes(self, clause: GuardClause, parameter: str, given: int, index: int) -> bool:
        contents, test = self.layout.contents, list(clause.test)
        for access in list(accesses(self.array, clause.test)):
            # Of a pointer, a test can ask only whether it is there.
            is_pointer = "*" in texts(contents.types.get(access.field, []))
            start = next(i for i, token in enumerate(test) if token is access.tokens[0])
            before, after = text_at(test, start - 1), text_at(test, start + len(access.tokens))
            is_own = self._value(access.subscript, parameter, given).number == index
            if not (is_own and is_pointer) or before == "*" or after in ("[", "->"):
                raise NotConstant("it tests the value of an entry")
            is_null = contents.is_null(self.layout.entries.get(index), access.field)
            test[start : start + len(access.tokens)] = [Token("0" if is_null else "1")]
        test = [Token("0") if [token.text] in NULLS else token for token in test]
        return bool(self._value(test, parameter, given).number) == clause.passes_if


def _lacks_a_macro(cause: NotConstant) -> bool:
    return isinstance(cause, UnknownName) and _CONSTANT_NAME.fullmatch(cause.name) is not None


class _LoopReader:
    """`for (...) if (rows[i].key == value) return rows[i].cell;`, in either direction."""

    def __init__(self, function: FunctionDef, layout: ArrayLayout) -> None:
        self.function = function
        self.layout = layout
        self.array = layout.array
        self.cursor = ""
        self.is_counter = False

    def read(self, body: list[Statement]) -> Lookup | None:
        at = next(index for index, statement in enumerate(body) if statement.kind == "for")
        loop, before, after = body[at], body[:at], body[at + 1 :]
        is_search = [step.kind for step in loop.body] == ["if"]
        if not (is_search and statements.always_exits(loop.body[0].body)):
            return None
        count = self._count(loop.head)
        if count is None:
            return None
        lookup = Lookup(self.function, self._bound(loop.head, count))
        test = string_comparisons.read_equality(loop.body[0].head)
        if test and self._field(test.other) is None:
            test = test.swapped()
        compared = self._field(test.other) if test else None
        given = self._field(_given_value(loop.body[0].body[0]))
        if not test or compared is None or compared == _COUNTER or given is None:
            return lookup
        mentioned = statements.mentions(tokens_of([*before, *after]))
        lookup = lookup._replace(mentioned=mentioned, fallback=after)
        if not self.layout.contents.holds_text(compared):
            return lookup._replace(searches_members=True)
        parser = replace(
            empty_table(self.function),
            rows=self._parser_rows(count, compared, given),
            parses=True,
            ignore_case=test.ignore_case,
            mentioned=mentioned,
            changes_input=string_comparisons.is_changed(before, test.operand),
            array=self.array,
        )
        return lookup._replace(parser=parser)

    def _parser_rows(self, count: int, label_field: str, member_field: str) -> list[TableRow]:
        """Of the first `count` entries."""
        layout, rows = self.layout, []
        for index, entry in layout.entries.items():
            key = read_key(entry.fields.get(member_field, []))
            if member_field == _COUNTER and index in layout.members:
                key = (layout.members[index],)
            if index < count and key and (cell := layout.contents.cell(entry, label_field)):
                rows.append(TableRow(self.array.file.at(entry.tokens[0]), key, cell))
        return rows

    def _field(self, tokens: Tokens) -> str | None:
        """The field of the entry at hand that the expression is."""
        if self.is_counter and texts(uncast(tokens)) == [self.cursor]:
            return _COUNTER
        cursor, name = re.escape(self.cursor), re.escape(self.array.name)
        entry = rf"{name} \[ {cursor} \]" if self.is_counter else cursor
        found = re.fullmatch(rf"{entry}(?: (?:\.|->) (\w+))?", " ".join(texts(unbracketed(tokens))))
        return (found[1] or WHOLE) if found else None

    def _count(self, head: Tokens) -> int | None:
        """Sets the loop's variable, and says how many entries it takes, if that is certain."""
        name, length = re.escape(self.array.name), self.layout.length
        pieces = split(head, ";")
        start, *rest = (" ".join(texts(piece)) for piece in pieces)
        whole = re.fullmatch(rf"(?:const )?auto (?:const )?(?:&&? )?(\w+) : {name}", start)
        if whole and not rest:
            self.cursor = whole[1]
            return length
        found = re.fullmatch(rf"(?:[\w :*]+ )?(\w+) = (0[uU]?|{name})", start)
        if not (found and len(rest) == 2 and rest[1] in (f"{found[1]} ++", f"++ {found[1]}")):
            return None
        self.cursor, self.is_counter = found[1], found[2].startswith("0")
        test = pieces[1]
        is_null_test = texts(test[-2:-1]) == ["!="] and texts(test[-1:]) in NULLS
        marker = self._field(test[:-2] if is_null_test else test)
        if marker is not None and "*" in texts(self.layout.contents.types.get(marker, [])):
            return length  # It stops at a null entry, which is meant.
        test = with_length(self.array, test, length)
        with suppress(NotConstant):
            return next((index for index in range(length) if not self._holds(test, index)), length)
        return None

    def _holds(self, test: Tokens, index: int) -> bool:
        scope, names = self.function.scope, self.array.file.names

        def value_of(name: QualifiedName) -> Value | None:
            if name == (self.cursor,) and self.is_counter:
                return Value(index)
            return None if name[0] in self.function.variables else self.layout.value_of(name, scope)

        return bool(names.evaluate(test, scope.path, value_of).number)

    def _bound(self, head: Tokens, count: int) -> Bound:
        hidden = []
        for index, entry in self.layout.entries.items():
            if index >= count and any(token.is_string for token in entry.tokens):
                key = next(filter(None, map(read_key, entry.fields.values())), None)
                hidden.append(key[-1] if key else self.layout.members.get(index))
        return Bound(self.function.file.at(head[0]), [name for name in hidden if name])


def _given_value(statement: Statement) -> Tokens:
    """What it returns or assigns."""
    equals = find(statement.head, "=")
    value = statement.head if equals is None else statement.head[equals + 1 :]
    return value[:-4] if texts(value[-4:]) == [".", "c_str", "(", ")"] else value
