"""Gives an enum's members their numbers, where those are certain."""

from contextlib import suppress

from enumsmith.diagnostics import quote
from enumsmith.importer.syntax import constants
from enumsmith.importer.syntax.constants import INT, KnownNames, NotConstant, Value
from enumsmith.importer.syntax.found import FoundEnum, FoundEnumerator, Remark
from enumsmith.importer.syntax.tokens import Path, Tokens, path, texts, unbracketed, uncast
from enumsmith.model.integers import IntegerType


class Counter:
    """Also keeps a likely number for each member: the one it has if every #if holds.

    That is never written, but it shows which names share a value.
    """

    def __init__(self, enum: FoundEnum, names: KnownNames, fixed: IntegerType | None) -> None:
        self.enum = enum
        self.names = names
        self.fixed = fixed or (INT if enum.kind == "class" and not enum.underlying else None)
        self.scope = (*enum.scope.path, enum.tag or enum.name or "?")
        self.members: dict[str, FoundEnumerator] = {}
        self.likely: dict[str, Value] = {}
        self.previous: FoundEnumerator | None = None
        self.previous_guards: tuple[object, ...] = ()

    def count(self, member: FoundEnumerator, expression: Tokens | None, piece: Tokens) -> None:
        value = None
        try:
            value = self._next(piece) if expression is None else self._given(expression, piece)
            value = self._typed(value)
            member.number = value.number
        except NotConstant as cause:
            value = None
            self._doubt(member, str(cause))
        member.form = "counted" if expression is None else _form(expression)
        self._identify(member, expression, value)
        self.names.values[(*self.scope, member.name)] = value
        self.members.setdefault(member.name, member)
        self.previous, self.previous_guards = member, piece[0].guards

    def merge(self, first: FoundEnumerator, again: FoundEnumerator) -> None:
        """One name in two branches of an #if."""
        if first.number != again.number or first.number is None:
            first.number = self.names.values[(*self.scope, first.name)] = None
            first.value = first.name
            self._doubt(again, "it depends on an #if")

    def finish(self) -> None:
        """After its closing brace, every member has the enum's own type."""
        enum = self.enum
        numbers = [member.number for member in enum.members if member.number is not None]
        kind = self.fixed or constants.narrowest(*numbers)
        if kind is None:
            self._doubt(enum.members[0], "no type holds all of the enum's numbers")
        scopes = [self.scope, enum.path] + [enum.scope.path] * (enum.kind != "class")
        for member in enum.members:
            value = None
            if kind and member.number is not None and not enum.hidden:
                small = not enum.file.cpp and constants.narrowest(member.number) is INT
                value = Value(member.number, INT if small or kind.bits < INT.bits else kind)
            for scope in scopes:
                self.names.values[(*scope, member.name)] = value
        for scope in scopes[:2]:
            self.names.types[scope] = self.fixed

    def _next(self, piece: Tokens) -> Value:
        previous, guards = self.previous, self.previous_guards
        if previous is None:
            return Value(0)
        if piece[0].guards[: len(guards)] != guards:
            raise NotConstant(f"it counts on from {quote(previous.name)}, which is under an #if")
        value = self.names.values[(*self.scope, previous.name)]
        if value is None:
            raise NotConstant(f"it counts on from {quote(previous.name)}")
        return _following(value)

    def _given(self, expression: Tokens, piece: Tokens) -> Value:
        if any(token.guards != piece[0].guards for token in expression):
            raise NotConstant("it depends on an #if")
        return self.names.evaluate(expression, self.scope)

    def _typed(self, value: Value) -> Value:
        if self.fixed:
            return constants.converted(value.number, self.fixed)
        if self.enum.underlying and not 0 <= value.number < 128:
            # An unknown type holds what was written, but `-1` or `~0` may wrap in it.
            if value.number < 0:
                raise NotConstant(f"it depends on the type {quote(self.enum.underlying)}")
        elif not self.enum.file.cpp and constants.narrowest(value.number) is INT:
            return Value(value.number)
        return value

    def _identify(
        self, member: FoundEnumerator, expression: Tokens | None, value: Value | None
    ) -> None:
        if value := value or self._likely(expression):
            self.likely[member.name] = value
        target = self._own(path(uncast(expression))) if expression else None
        if member.number is not None:
            member.value = member.number
        elif target:
            member.value = target.value
        elif value and expression:
            # Counting alone never shows an alias: the members before may be left out.
            twins = (m for name, m in self.members.items() if self.likely.get(name) == value)
            member.value = next((m.value for m in twins), member.name)
        else:
            member.value = tuple(texts(expression)) if expression else member.name

    def _likely(self, expression: Tokens | None) -> Value | None:
        if expression is None:
            before = self.likely.get(self.previous.name) if self.previous else None
            return before and Value(before.number + 1, before.type)

        def value_of(name: Path) -> Value | None:
            own = self._own(name)
            return self.likely.get(own.name) if own else self.names.value(name, self.scope)

        with suppress(NotConstant):
            return constants.evaluate(
                expression, value_of, lambda t: self.names.type(t, self.scope)
            )
        return None

    def _own(self, name: Path | None) -> FoundEnumerator | None:
        if name and (len(name) == 1 or name[-2] in self.scope[-2:]):
            return self.members.get(name[-1])
        return None

    def _doubt(self, member: FoundEnumerator, cause: str) -> None:
        reason = f"the number of {quote(member.name)} is not certain: {cause}"
        self.enum.number_doubt = self.enum.number_doubt or Remark(member.at, reason)


def _following(value: Value) -> Value:
    number = value.number + 1
    kind = value.type if number <= value.type.highest else constants.narrowest(number)
    if kind is None:
        raise NotConstant("it fits no type")
    return Value(number, kind)


def _form(expression: Tokens) -> str:
    words = texts(unbracketed(expression))
    if "|" in words:
        return "union"
    if "<<" in words:
        return "shift"
    if any(word[:2] in ("0x", "0X") for word in words):
        return "hex"
    if len(words) == 1 and words[0].startswith("'"):
        return "character"
    return "name" if path(expression) else "decimal"
