"""Turns an array, and the functions that look things up in it, into tables."""

import re
from collections.abc import Sequence

from enumsmith.diagnostics import quote
from enumsmith.importer.forms import parsers
from enumsmith.importer.forms.lookups import cases, length, positions
from enumsmith.importer.syntax import constants, functions, statements
from enumsmith.importer.syntax.constants import INT, NotConstant, Value
from enumsmith.importer.syntax.found import (
    Array,
    ArrayEntry,
    FoundCase,
    FoundEnum,
    FoundFunction,
    FoundTable,
)
from enumsmith.importer.syntax.statements import Statement, Statements, Uncopyable
from enumsmith.importer.syntax.tokens import (
    Path,
    Tokens,
    find,
    lex,
    split,
    texts,
    unbracketed,
    uncast,
)
from enumsmith.model.integers import IntegerType

_COUNTING_MACRO = r"\w*(?:ARRAY_?(?:SIZE|LEN|LENGTH|COUNT)|N_?ELEM\w*|(?i:countof|lengthof)|nitems)"


def tables(array: Array, enum: FoundEnum | None) -> list[FoundTable]:
    """One for each function that can be replaced; if there is none, one for the labels alone."""
    found, others, misfit = [], [], "no function stands between the array and its users"
    for function in array.users:
        try:
            found.append(_Accessor(array, enum, function).table())
        except Uncopyable as cause:
            misfit = f"in {quote(function.name[-1])}, {cause}"
            others.append(functions.new_table(function, "to_string", "auto", ()))
            others[-1].refuse(function.at, f"it uses {quote(array.name)}, but {cause}")
    if not found:
        others = []
        table = FoundTable(array.file, array.at, array.name, "to_string", "auto", array.scope)
        table.cases, table.misfit = cases(array, enum), misfit
        if array.form == "pairs" and _is_for_parsing(array):
            table.item = "from_string"
        found.append(table)
    stores = re.compile(rf"(?<!\w){re.escape(array.name)} \[ [^\]]* \] = (?!{{)")
    writers = (f for f in array.users if stores.search(" ".join(texts(f.body))))
    writer = next((function for function in writers if function is not array.owner), None)
    for table in found:
        if writer:
            table.refuse(writer.at, f"{quote(writer.name[-1])} changes its labels")
        table.array, table.wrapper, table.hidden = array, array.wrapper, array.hidden
        table.obstacle = table.obstacle or array.obstacle
    return found + others


def _is_for_parsing(array: Array) -> bool:
    members = [entry.member for entry in array.entries if entry.member]
    keyed_by_text = re.search(r"map < [^,]*(string|char)", " ".join(texts(array.head)))
    return len(set(members)) < len(members) or keyed_by_text is not None


def _copied_words(table: FoundTable) -> set[str]:
    return set(re.findall(r"\w+", f"{table.prologue} {table.unknown}"))


class _Accessor:
    """A function that returns an element of the array, or searches it."""

    def __init__(self, array: Array, enum: FoundEnum | None, function: FoundFunction) -> None:
        self.array = array
        self.enum = enum
        self.function = function
        self.name = array.getter or array.name
        self.numbers = positions(enum) if enum else {}
        self.locals: dict[str, Tokens] = {}
        self.length = length(array, enum)
        body = statements.parse(function.body)
        self.body = [s for s in body if s.tokens[0].start != array.span.start or not array.owner]

    def table(self) -> FoundTable:
        loop = next((i for i, s in enumerate(self.body) if s.kind == "for"), None)
        table = self._indexing() if loop is None else self._search(loop)
        if self.name in _copied_words(table):
            raise Uncopyable("other code uses the array")
        if not table.parses and not functions.takes_literal(self.function):
            raise Uncopyable("the return type may not take a plain string literal")
        table.mentioned = statements.mentions(lex(f"{table.prologue}\n{table.unknown}"))
        return table

    def _code(self, run: Statements) -> str:
        return "\n".join(statements.code(self.function, statement.tokens) for statement in run)

    def _value(self, tokens: Tokens, given: dict[str, int]) -> int:
        """An expression's value, with the array's length and the parameter's number filled in."""
        name = re.escape(self.name)
        text = re.sub(_length_pattern(name), str(self.length), " ".join(texts(tokens)))
        names, scope = self.array.file.names, self.function.scope.path

        def value_of(path: Path) -> Value | None:
            if path[-1] in given:
                return Value(given[path[-1]])
            if path[-1] in self.locals:
                return Value(self._value(self.locals[path[-1]], given))
            member = self.enum.by_name.get(path[-1]) if self.enum else None
            number = self.numbers.get(path[-1], member.number if member else None)
            return names.value(path, scope) if number is None else Value(number)

        def type_of(kind: Tokens) -> IntegerType | None:
            is_enum = self.enum and texts(kind)[-1:] == [self.enum.name]
            return INT if is_enum else names.type(kind, scope)

        return constants.evaluate(lex(text), value_of, type_of).number

    def _indexing(self) -> FoundTable:
        """`return names[value];`, behind any checks of the range."""
        kept: list[Statement] = []
        checks: list[tuple[Tokens, bool, str]] = []  # A test, its value in range, the other way.
        element: Tokens = []
        for index, statement in enumerate(self.body):
            after = self.body[index + 1 :]
            if statement.kind == "return":
                element = self._choice(statement.head, checks)
            elif statement.kind == "if" and self._is_lookup(statement.body):
                other = after[0].body if after and after[0].kind == "else" else after
                checks.append((statement.head, True, self._code(other)))
                element = statement.body[0].head
            elif not self._is_local(statement):
                kept.append(statement)
            if element:
                break
        index_of = self._index(element)
        words = set(texts([*index_of, *(t for local in self.locals.values() for t in local)]))
        parameter = next((name for name in self.function.parameters if name in words), None)
        if parameter is None:
            raise Uncopyable("the index is no parameter")
        table = functions.new_table(
            self.function, "to_string", "auto", self.function.parameters[parameter]
        )
        table.input = parameter
        try:
            table.cases = self._indexed_cases(index_of, parameter)
            self._guard(table, kept, checks)
            self._keep_nulls(table, index_of, checks)
        except NotConstant as cause:
            raise Uncopyable(f"the index or its check cannot be worked out: {cause}") from None
        return table

    def _is_lookup(self, body: Statements) -> bool:
        return len(body) == 1 and body[0].kind == "return" and self.name in body[0].words

    def _is_local(self, statement: Statement) -> bool:
        """Note a declaration such as `size_t index = (size_t)value;`."""
        equals = find(statement.head, "=") if statement.kind == "plain" else None
        if not equals or equals < 2 or not statement.head[equals - 1].is_name:
            return False
        name, value = statement.head[equals - 1].text, statement.head[equals + 1 :]
        if name in texts(value) or any(name in texts(other) for other in self.locals.values()):
            return False
        if len(self.locals) > 3 or not statement.head[equals - 2].is_name:
            return False
        self.locals[name] = value
        return True

    def _choice(self, tokens: Tokens, checks: list[tuple[Tokens, bool, str]]) -> Tokens:
        """The element, from `test ? element : other` or the reverse."""
        tokens = unbracketed(tokens)
        mark, colon = find(tokens, "?"), find(tokens, ":")
        if not mark or not colon:
            return tokens
        yes, no = tokens[mark + 1 : colon], tokens[colon + 1 :]
        first = self.name in texts(yes)
        other = statements.expression(self.function, no if first else yes)
        checks.append((tokens[:mark], first, f"return {other};"))
        return yes if first else no

    def _index(self, element: Tokens) -> Tokens:
        element = unbracketed(element)
        bracket = find(element, "[")
        reaches = "".join(texts(element[:bracket])).removesuffix("()").rpartition("::")[2]
        if (
            not bracket
            or reaches != self.name
            or element[-1].text != "]"
            or self.array.form == "pairs"
        ):
            raise Uncopyable("the way that it is read is not one that import knows")
        return element[bracket + 1 : -1]

    def _indexed_cases(self, index_of: Tokens, parameter: str) -> list[FoundCase]:
        top = max(self.numbers.values(), default=2)
        steps = {self._value(index_of, {parameter: n}) - n for n in (top, top + 1, top + 99)}
        if len(steps) > 1:
            raise Uncopyable("its index is clamped or masked")
        if self.array.form == "designated":
            if steps != {0}:
                raise Uncopyable("the index is not the enumerator itself")
            return cases(self.array, self.enum)
        found = []
        for name, number in self.numbers.items():
            index = self._value(index_of, {parameter: number})
            entries: Sequence[ArrayEntry] = (
                self.array.entries[index : index + 1] if index >= 0 else []
            )
            found += [
                FoundCase(e.at, (name,), e.label, e.condition)
                for e in entries
                if e.label is not None
            ]
        return found

    def _guard(
        self, table: FoundTable, kept: list[Statement], checks: list[tuple[Tokens, bool, str]]
    ) -> None:
        """Checks of the range become the unknown path. Other code stays, as the prologue."""
        for statement in list(kept):
            if statement.kind == "if" and statements.leaves(statement.body):
                try:
                    self._value(statement.head, {table.input: 0})
                except NotConstant:
                    table.unknown = self._code(statement.body)
                    continue
                checks.insert(0, (statement.head, False, self._code(statement.body)))
                kept.remove(statement)
        if len({other for _, _, other in checks}) > 1:
            raise Uncopyable("values out of range take more than one way")
        for test, in_range, other in checks:
            table.unknown = other
            table.cases = [
                c for c in table.cases if self._passes(c.member[-1], test, table.input) == in_range
            ]
        table.prologue = self._code(kept)
        if self.locals.keys() & _copied_words(table):
            raise Uncopyable("other code uses the index")

    def _keep_nulls(
        self, table: FoundTable, index_of: Tokens, checks: list[tuple[Tokens, bool, str]]
    ) -> None:
        """A member with a null entry gives null, unless a check sends it the unknown way."""
        labelled = {self.numbers.get(c.member[-1]) for c in table.cases if c.label is not None}
        for name, number in self.numbers.items():
            inside = 0 <= self._value(index_of, {table.input: number}) < self.length
            if number in labelled or not inside:
                continue
            if all(self._passes(name, test, table.input, "0") == way for test, way, _ in checks):
                table.unknown = table.unknown or "return NULL;"
                if not re.fullmatch(r"return\s+(NULL|nullptr|0)\s*;", table.unknown):
                    raise Uncopyable(f"{name} gives a null pointer, unlike a value out of range")

    def _passes(self, member: str, test: Tokens, parameter: str, element: str = "1") -> bool:
        """`element` stands for the member's entry, in a test that it is there."""
        if member not in self.numbers:
            raise NotConstant(f"the number of {quote(member)} is not known")
        text = re.sub(rf"{re.escape(self.name)} \[ {parameter} \]", element, " ".join(texts(test)))
        return bool(
            self._value(
                lex(re.sub(r"\b(NULL|nullptr)\b", "0", text)),
                {parameter: self.numbers[member]},
            )
        )

    def _search(self, index: int) -> FoundTable:
        """`for (...) if (the element matches) return its other half;`"""
        loop = self.body[index]
        test = loop.body[0] if len(loop.body) == 1 else None
        if not test or test.kind != "if" or [s.kind for s in test.body] != ["return"]:
            raise Uncopyable("the loop does more than search")
        cursor, count = self._extent(loop.head)
        same = parsers.comparison(test.head)
        if same and cursor in texts(same.subject):
            same = same._replace(subject=same.other, other=same.subject)
        result = "".join(texts(uncast(test.body[0].head)))
        element = rf"(?:{re.escape(self.name)}\[{cursor}\]|{cursor})(?:(?:\.|->)\w+)?"
        if not (
            same
            and re.fullmatch(element, result)
            and re.fullmatch(element, "".join(texts(uncast(same.other))))
        ):
            raise Uncopyable("the loop does more than search")
        kind = functions.declared_type(self.function, same.subject)
        if same.kind != "object" or re.search("(?i)string|char", "".join(texts(kind))):
            table = functions.new_table(self.function, "from_string", "auto", self.function.returns)
            parsers.set_input(table, self.function, same)
        else:
            table = functions.new_table(self.function, "to_string", "auto", kind)
            table.input = statements.expression(self.function, same.subject)
        if table.parses and self.array.form != "pairs" and result != cursor:
            raise Uncopyable("the loop does more than search")
        reached = {(entry.at, entry.label) for entry in self.array.entries[:count]}
        table.cases = [c for c in cases(self.array, self.enum) if (c.at, c.label) in reached]
        before = [s for s in self.body[:index] if s.kind != "plain" or s.words[-2] != cursor]
        table.prologue, table.unknown = self._code(before), self._code(self.body[index + 1 :])
        if cursor in _copied_words(table):
            raise Uncopyable("other code uses the loop's variable")
        return table

    def _extent(self, head: Tokens) -> tuple[str, int]:
        """A loop's variable, and how many entries it reaches."""
        entries, name = self.array.entries, re.escape(self.name)
        parts = [" ".join(texts(part)) for part in split(head, ";")]
        if len(parts) == 1 and (found := re.fullmatch(rf".* (\w+) : {name}", parts[0])):
            return found[1], len(entries)
        start = re.fullmatch(rf"(?:.* )?(\w+) = (?:0[uU]?|{name})", parts[0])
        if len(parts) == 3 and start and parts[2] in (f"{start[1]} ++", f"++ {start[1]}"):
            cursor = start[1]
            marked = (
                rf"(?:{name} \[ {cursor} \]|{cursor} -> \w+)(?: \. \w+)?(?: != (?:NULL|nullptr|0))?"
            )
            ends = [i for i, entry in enumerate(entries) if entry.label is None]
            if (
                ends
                and re.fullmatch(marked, parts[1])
                and not re.search(r"(?i)val|id\b|code|type", parts[1].replace(self.name, ""))
            ):
                return cursor, ends[0]
            try:
                test = split(head, ";")[1]
                stops = (i for i in range(self.length + 1) if not self._value(test, {cursor: i}))
                count = next(stops, self.length)
                return cursor, len(entries) if count >= self.length else count
            except NotConstant:
                pass
        raise Uncopyable("it is not certain how far the loop goes")


def _length_pattern(name: str) -> str:
    element = rf"{name} \[ 0 \]|\* {name}|(?:const )?char (?:const )?\*"
    return (
        rf"sizeof (?:\( (?:\( )?{name}(?: \))? \)|{name}) "
        rf"/ sizeof (?:\( (?:{element}|\( {name} \) \[ 0 \]|\* \( {name} \)) \)|{element})"
        rf"|(?:std :: size|{_COUNTING_MACRO}) \( {name} \)|{name} \. size \( \)"
    )
