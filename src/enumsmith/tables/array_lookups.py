"""The functions that read an array: by an index behind checks of its range, or in a loop."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from enumsmith.csource import constants
from enumsmith.csource.constants import INT, NotConstant, UnknownName, Value
from enumsmith.csource.source_file import EnumDecl, Scope
from enumsmith.csource.syntax import QualifiedName, find, names_in, split, unbracketed, uncast
from enumsmith.csource.tokens import Token, Tokens, text_at, texts
from enumsmith.model import INTEGER_TYPES, IntegerType
from enumsmith.tables import statements
from enumsmith.tables.reader import NULLS, WHOLE, ArrayDef, ArrayEntry, FunctionDef, bare_type
from enumsmith.tables.statements import Statement, Statements, joined, tokens_of
from enumsmith.tables.table import Lookup, TableRow, empty_table, entry_cell, read_key

Guard = tuple[Tokens, bool]  # A test, and the outcome with which the entry is reached.

_LONGEST = 100_000
_COUNTER = "#"  # Stands for a loop's counter, where a field would.
_CONSTANT_NAME = re.compile(r"(\w+::)*k?[A-Z]\w*")
_NON_LINEAR = frozenset(
    {"&", "|", "^", "%", "*", "/", "<<", ">>", "?", "~", "!", "<=", ">=", "==", "!=", "["}
)


def positions(enum: EnumDecl) -> dict[str, int]:
    """Each member's number. Under #ifs, its place among the members."""
    if all(member.notation == "counted" for member in enum.members):
        return {member.name: index for index, member in enumerate(enum.members)}
    return {m.name: m.number for m in enum.members if m.number is not None}


class ArrayLayout:
    """An array's entries by index, beside the members of its enum by number."""

    def __init__(self, array: ArrayDef, enum: EnumDecl | None) -> None:
        self.array = array
        self.enum = enum
        self.numbers = positions(enum) if enum else {}
        self.members: dict[int, str] = {}  # The first with each number.
        for name, number in self.numbers.items():
            self.members.setdefault(number, name)
        self.entries: dict[int, ArrayEntry] = {}
        self.length = 0  # If it cannot be worked out.
        with suppress(NotConstant):
            index = -1
            for entry in array.entries:
                index = self._number(entry.designator) if entry.designator else index + 1
                if index < 0:
                    return
                self.entries[index] = entry
            length = self._number(array.bound) if array.bound else max(self.entries) + 1
            self.length = length if 0 < length <= _LONGEST else 0

    def _number(self, tokens: Tokens) -> int:
        scope, names = self.array.scope, self.array.file.names
        return names.evaluate(tokens, scope.path, lambda name: self.value_of(name, scope)).number

    def value_of(self, name: QualifiedName, scope: Scope) -> Value | None:
        if value := self.array.file.names.value(name, scope.path):
            return value
        is_own = self.enum and (len(name) == 1 or name[-2] in (*self.enum.path, self.enum.tag))
        return Value(self.numbers[name[-1]]) if is_own and name[-1] in self.numbers else None

    def with_length(self, tokens: Tokens) -> Tokens:
        """The tokens, with a number for each expression that is the array's length."""
        if self.array.name not in texts(tokens):
            return tokens
        name = rf"(?:{re.escape(self.array.name)}|\( {re.escape(self.array.name)} \))"
        element = rf"{name} \[ 0 \]|\* {name}"
        if "*" in texts(self.array.type):
            element += r"|(?:const )?char (?:const )?\*"
        pattern = re.compile(
            rf"(?<!\S)(?<![*/%] )(?:sizeof (?:\( {name} \)|{name})"
            rf" / sizeof (?:\( \( (?:{element}) \) \)|\( (?:{element}) \)|{element})"
            rf"|std :: size \( {name} \)|{name} \. size \( \))(?!\S| [.\[])"
        )
        text, result = " ".join("S" if " " in t.text else t.text for t in tokens), list(tokens)
        for found in reversed(list(pattern.finditer(text))):
            first, last = (text.count(" ", 0, offset) for offset in found.span())
            result[first : last + 1] = [Token(f"{self.length}ul")]
        return result


def read_lookup(function: FunctionDef, layout: ArrayLayout) -> Lookup | None:
    """None if the function does more with the array than look something up."""
    array = layout.array
    declared_at = array.span.start if array.owner else None
    body = [step for step in function.statements if step.tokens[0].start != declared_at]
    if any(step.kind == "for" and array.name in step.words for step in body):
        return _LoopReader(function, layout).read(body)
    return None if array.is_map else _IndexReader(function, layout).read(body)


class _Evaluator:
    """Works out a function's expressions, for a number that one of its variables is given."""

    def __init__(self, function: FunctionDef, layout: ArrayLayout) -> None:
        self.function = function
        self.layout = layout
        self.array = layout.array
        self.locals: dict[str, tuple[IntegerType | None, Tokens]] = {}

    def number(self, tokens: Tokens, variable: str, given: int) -> int:
        """Raises NotConstant."""
        return self._value(tokens, variable, given).number

    def _value(self, tokens: Tokens, variable: str, given: int) -> Value:
        function, enum = self.function, self.layout.enum

        def value_of(name: QualifiedName) -> Value | None:
            if name == (variable,):
                return Value(given)
            if name[0] in self.locals:
                kind, tokens = self.locals[name[0]]
                value = self._value(tokens, variable, given)
                return constants.converted(value.number, kind) if kind else value
            is_variable = name[0] in function.variables
            return None if is_variable else self.layout.value_of(name, function.scope)

        def type_of(kind: Tokens) -> IntegerType | None:
            if enum and texts(kind)[-1:] == [enum.name]:
                return INTEGER_TYPES.get(enum.underlying or "", INT)
            return function.file.names.type(kind, function.scope.path)

        return constants.evaluate(self.layout.with_length(tokens), value_of, type_of)


def _behind_guards(
    body: Statements, has_entry: Callable[[Tokens], bool]
) -> tuple[list[Guard], Tokens]:
    """The tests on the way to the entry, and the code that uses it, if any plainly does."""
    guards = []
    while body and body[0].kind == "if":
        first, rest = body[0], body[1:]
        holds_entry = has_entry(tokens_of(first.body))
        guards.append((first.head, holds_entry))
        if holds_entry:
            body = first.body
        elif rest and rest[0].kind == "else":
            body = rest[0].body
        else:
            body = rest if statements.always_exits(first.body) else []
    if not (body and body[0].kind in ("return", "plain") and has_entry(body[0].tokens)):
        return [], []
    value = unbracketed(body[0].head)
    mark, colon = find(value, "?"), find(value, ":")
    if body[0].kind == "return" and mark and colon:
        yes, no = value[mark + 1 : colon], value[colon + 1 :]
        return [*guards, (value[:mark], has_entry(yes))], yes if has_entry(yes) else no
    return guards, body[0].tokens


class _IndexReader(_Evaluator):
    """`return names[value];`, behind any checks of the range."""

    def read(self, body: list[Statement]) -> Lookup | None:
        body = self._from_first_test(body)
        guards, use = _behind_guards(body, lambda tokens: any(self.array.accesses(tokens)))
        access = next(self.array.accesses(use), None)
        if not (access and access.subscript):
            return None
        names = names_in(access.subscript)
        for name, (_, value) in reversed(self.locals.items()):
            names |= names_in(value) if name in names else set()
        inputs = names & self.function.parameters.keys()
        if len(inputs) != 1:
            return None
        try:
            hidden = self._hidden(guards, access.subscript, access.field, inputs.pop())
        except NotConstant as cause:
            return Lookup(self.function, needs_macros=True) if _lacks_a_macro(cause) else None
        return Lookup(self.function, guards[0][0] if guards else (), hidden)

    def _from_first_test(self, body: list[Statement]) -> list[Statement]:
        """Sets aside the opening statements, and the variables that hold the index."""
        name = self.array.getter or self.array.name
        rest: list[Statement] = []
        for step in body:
            if not self._add_local(step):
                has_begun = rest or self.locals or name in step.words
                if has_begun or (step.kind == "if" and self._is_known(step.head)):
                    rest.append(step)
        return rest

    def _add_local(self, statement: Statement) -> bool:
        """If it is a declaration such as `size_t index = (size_t)value;`."""
        equals = find(statement.head, "=")
        if not (equals and statements.declares(statement)) or len(self.locals) > 3:
            return False
        (*declared, name), value = statement.head[:equals], statement.head[equals + 1 :]
        words = [Token(word) for word in bare_type(declared) if word != "&"]
        kind = self.function.file.names.type(words, self.function.scope.path)
        is_integer = kind or bare_type(declared) == ["auto"]
        is_new = name.text not in {*self.locals, *texts(value)}
        if is_integer and is_new and "static" not in texts(declared) and self._is_known(value):
            self.locals[name.text] = kind, value
            return True
        return False

    def _is_known(self, tokens: Tokens) -> bool:
        """Whether the expression rests on nothing but a parameter and constants."""
        for parameter in self.function.parameters:
            try:
                self.number(tokens, parameter, 0)
            except NotConstant as cause:
                if not _lacks_a_macro(cause):
                    continue
            return True
        return False

    def _hidden(self, guards: list[Guard], subscript: Tokens, field: str, name: str) -> list[str]:
        """The members whose entries lie after the last that the parameter `name` can reach."""
        layout, offset = self.layout, self._offset(subscript, name)
        reached = [
            index
            for index in range(layout.length)
            if all(self._holds(test, name, offset, index) == outcome for test, outcome in guards)
        ]
        if not (guards and reached):
            return []
        later = (i for i, e in layout.entries.items() if i > reached[-1] and not e.is_null(field))
        return [layout.members[i + offset] for i in later if i + offset in layout.members]

    def _offset(self, subscript: Tokens, parameter: str) -> int:
        """The input whose index is 0."""
        variables = {parameter, *self.locals}
        used = [subscript, *(v for _, v in self.locals.values() if names_in(v) & variables)]
        words = {token.text for tokens in used for token in self.layout.with_length(tokens)}
        start = max(self.layout.numbers.values(), default=0)
        samples = (start, start + 1, start + 2**8, start + 2**16)
        steps = {sample - self.number(subscript, parameter, sample) for sample in samples}
        if len(steps) > 1 or words & _NON_LINEAR:
            raise NotConstant("the index is clamped or masked")
        return steps.pop()

    def _holds(self, written: Tokens, parameter: str, offset: int, index: int) -> bool:
        """Whether a test does, for the input that has this index."""
        test, entry = list(written), self.layout.entries.get(index)
        for tokens, subscript, field in self.array.accesses(written):
            start = test.index(tokens[0])
            end = start + len(tokens)
            # Of a pointer, a test can ask only whether it is there.
            is_followed = text_at(test, start - 1) == "*" or text_at(test, end) in ("[", "->")
            is_own = self.number(subscript, parameter, index + offset) == index
            if is_followed or not (is_own and self.array.is_pointer(field)):
                raise NotConstant("it tests the value of an entry")
            test[start:end] = [Token("1" if entry and not entry.is_null(field) else "0")]
        test = [Token("0") if [token.text] in NULLS else token for token in test]
        return bool(self.number(test, parameter, index + offset))


def _lacks_a_macro(cause: NotConstant) -> bool:
    return isinstance(cause, UnknownName) and _CONSTANT_NAME.fullmatch(cause.name) is not None


class _LoopReader(_Evaluator):
    """`for (...) if (rows[i].key == value) return rows[i].cell;`, in either direction."""

    counter = ""  # The loop's variable, if it is an index.
    entry = ""  # A pattern for the entry at hand.

    def read(self, body: list[Statement]) -> Lookup | None:
        at = next(index for index, statement in enumerate(body) if statement.kind == "for")
        loop, before, after = body[at], body[:at], body[at + 1 :]
        is_search = [step.kind for step in loop.body] == ["if"]
        if not (is_search and statements.always_exits(loop.body[0].body)):
            return None
        if (count := self._count(loop.head)) is None:
            return None
        lookup = Lookup(self.function, loop.head, self._hidden(count))
        test = statements.read_equality(loop.body[0].head)
        if test and self._field(test.other) is None:
            test = test.swapped()
        compared = self._field(test.other) if test else None
        given = self._field(_given_value(loop.body[0].body[0]))
        if not test or compared is None or compared == _COUNTER or given is None:
            return lookup
        mentioned = statements.mentions(tokens_of([*before, *after]))
        lookup = lookup._replace(mentioned=mentioned, fallback=after)
        if not self.array.holds_text(compared):
            return lookup._replace(searches_members=True)
        parser = replace(
            empty_table(self.function),
            rows=self._parser_rows(count, compared, given),
            parses=True,
            ignore_case=test.ignore_case,
            mentioned=mentioned,
            changes_input=statements.is_changed(before, test.operand),
            array=self.array,
        )
        return lookup._replace(parser=parser)

    def _parser_rows(self, count: int, label_field: str, member_field: str) -> list[TableRow]:
        """Of the first `count` entries."""
        layout, rows = self.layout, []
        for index, entry in layout.entries.items():
            key = read_key(entry.value(member_field))
            if member_field == _COUNTER and index in layout.members:
                key = (layout.members[index],)
            if index < count and key and (cell := entry_cell(entry, label_field)):
                rows.append(TableRow(self.array.file.at(entry.tokens[0]), key, cell))
        return rows

    def _field(self, tokens: Tokens) -> str | None:
        """The field of the entry at hand that the expression is."""
        if texts(uncast(tokens)) == [self.counter]:
            return _COUNTER
        found = re.fullmatch(rf"{self.entry}(?: (?:\.|->) (\w+))?", joined(unbracketed(tokens)))
        return (found[1] or WHOLE) if found else None

    def _count(self, head: Tokens) -> int | None:
        """Sets the loop's variable, and says how many entries it takes, if that is certain."""
        name, length = re.escape(self.array.name), self.layout.length
        whole = re.fullmatch(rf"(?:const )?auto (?:const )?(?:&&? )?(\w+) : {name}", joined(head))
        if whole:
            self.entry = whole[1]
            return length
        start, *rest = split(head, ";")
        found = re.fullmatch(rf"(?:[\w :*]+ )?(\w+) = (0[uU]?|{name})", joined(start))
        if not (found and len(rest) == 2 and sorted(texts(rest[1])) == ["++", found[1]]):
            return None
        self.counter = found[1] if found[2].startswith("0") else ""
        self.entry = rf"{name} \[ {self.counter} \]" if self.counter else found[1]
        test = self.layout.with_length(rest[0])
        is_null_test = texts(test[-2:-1]) == ["!="] and texts(test[-1:]) in NULLS
        marker = self._field(test[:-2] if is_null_test else test)
        if marker is not None and self.array.is_pointer(marker):
            return length  # It stops at a null entry, which is meant.
        ends = (index for index in range(length) if not self.number(test, self.counter, index))
        with suppress(NotConstant):
            return next(ends, length)
        return None

    def _hidden(self, count: int) -> list[str]:
        """The members whose entries lie after the first `count`."""
        hidden = []
        for index, entry in self.layout.entries.items():
            if index >= count and any(token.is_string for token in entry.tokens):
                key = next(filter(None, map(read_key, entry.fields.values())), None)
                hidden.append(key[-1] if key else self.layout.members.get(index))
        return [name for name in hidden if name]


def _given_value(statement: Statement) -> Tokens:
    """What it returns or assigns."""
    equals = find(statement.head, "=")
    value = statement.head if equals is None else statement.head[equals + 1 :]
    return value[:-4] if texts(value[-4:]) == [".", "c_str", "(", ")"] else value
