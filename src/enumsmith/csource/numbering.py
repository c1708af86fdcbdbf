"""Gives an enum's members their numbers, where those are certain."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from enumsmith.csource import constants
from enumsmith.csource.constants import (
    INT,
    SOME_INTEGER,
    ConstantTable,
    NotConstant,
    UnknownName,
    Value,
)
from enumsmith.csource.directives import either
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Note
from enumsmith.csource.syntax import QualifiedName, path, rooted_path, unbracketed, uncast
from enumsmith.csource.tokens import (
    IfBranches,
    Tokens,
    all_under,
    are_exclusive,
    guess_in,
    is_within,
    texts,
)
from enumsmith.diagnostics import quote
from enumsmith.model import IntegerType


class MemberCounter:
    """Also keeps a likely number for each member: the one it has if every #if holds.

    That is never written, but it shows which names share a value.
    """

    def __init__(self, enum: EnumDecl, names: ConstantTable, fixed: IntegerType | None) -> None:
        self.enum = enum
        self.names = names
        self.fixed = fixed or (INT if enum.kind == "class" and not enum.underlying else None)
        self.scope = (*enum.scope.path, enum.tag or enum.name or "?")
        self.members: dict[str, MemberDecl] = {}
        self.appearances: list[tuple[str, IfBranches]] = []
        self.values: dict[str, Value | None] = {}
        self.likely: dict[str, Value] = {}
        self.holders: dict[int, tuple[MemberDecl, IfBranches]] = {}  # The first with each number.
        self.initialisers: dict[str, str] = {}  # As written, of members that rest on a guess.
        self.may_meet = False  # Two members have one number in some builds only.
        self.runs = _Runs()
        self.previous: MemberDecl | None = None
        self.previous_branches: IfBranches = ()

    def count(self, member: MemberDecl, expression: Tokens | None, piece: Tokens) -> None:
        """Add the next member. `expression` is its initialiser, and `piece` all its tokens."""
        branches = piece[0].branches
        try:
            value = self._next(piece) if expression is None else self._given(expression, piece)
            member.guess = guess_in(piece) or value.guess
            value = self._typed(value)._replace(guess=member.guess)
            member.number = value.number
            if member.guess:
                self._mark_uncertain(member, f"{quote(member.guess)} may differ between builds")
        except NotConstant as cause:
            value = None
            self._mark_uncertain(member, str(cause))
        member.notation = "counted" if expression is None else _notation(expression)
        # Where a macro gives the name too, the text is that of its call, which others may share.
        if member.guess and expression and piece[0].end <= expression[0].start:
            text = self.enum.file.source.text[expression[0].start : expression[-1].end]
            self.initialisers[member.name] = "".join(text.split())
        self._identify(member, expression, value)
        self._link_alias(member, expression, branches)
        if expression is None:
            self.runs.count_on()
        else:
            is_certain = branches == self.enum.branches
            self.runs.start(member.number, is_alias=bool(member.same_as), is_certain=is_certain)
        self.values[member.name] = value
        self.appearances.append((member.name, branches))
        if (first := self.members.setdefault(member.name, member)) is not member:
            self._merge(first, member)
        self.previous, self.previous_branches = member, branches

    def _link_alias(
        self, member: MemberDecl, expression: Tokens | None, branches: IfBranches
    ) -> None:
        if member.number is not None:
            holder, where = self.holders.setdefault(member.number, (member, branches))
            if holder.name == member.name:
                return
            target = self._own(rooted_path(expression)) if expression else None
            is_copy = target and holder.name in (target.name, target.same_as)
            written = self.initialisers.get(member.name)
            is_repeat = written and written == self.initialisers.get(holder.name)
            if (member.guess or holder.guess) and not (is_copy or is_repeat):
                self.may_meet = True
            elif is_within(branches, where) or holder.condition in (None, member.condition):
                member.same_as = holder.name
            elif not are_exclusive(branches, where):
                self.may_meet = True
        elif expression and all_under(branches, expression):
            target = self._own(rooted_path(expression))
            if target and target.condition in (None, member.condition):
                member.same_as = target.same_as or target.name

    def _merge(self, first: MemberDecl, again: MemberDecl) -> None:
        """One name in two branches of an #if."""
        first.condition = either(first.condition, again.condition)
        if first.same_as != again.same_as:
            first.same_as, self.may_meet = None, True
        first.guess = first.guess or again.guess
        if first.number != again.number or first.number is None:
            for number in self.holders.keys() & {first.number, again.number}:
                if self.holders[number][0].name == first.name:
                    del self.holders[number]
            first.number = self.values[first.name] = None
            first.value = first.name
            first.notation = again.notation if first.notation == "counted" else first.notation
            self._mark_uncertain(again, "it depends on an #if")

    def finish(self) -> None:
        """After its closing brace, every member has the enum's own type."""
        enum = self.enum
        enum.members = list(self.members.values())
        if len(self.appearances) > len(self.members):
            order = merged_order(self.appearances, are_exclusive)
            enum.members = [self.members[name] for name in order]
        # A macro that gives all the numbers keeps them apart, or else the compiler will say so.
        guesses = {one.guess for one in enum.members if one.number}
        self.may_meet |= len(guesses - constants.USUAL_LIMITS.keys() - {"numeric_limits"}) > 1
        enum.are_distinct = not self.may_meet and (not enum.why_no_numbers or self.runs.are_apart())
        numbers = [member.number for member in enum.members if member.number is not None]
        kind = self.fixed or constants.narrowest(*numbers)
        if kind is None:
            self._mark_uncertain(enum.members[0], "no type holds all of the enum's numbers")
        elif not self.fixed and not self._is_type_certain(kind):
            kind = SOME_INTEGER
        scopes = [*dict.fromkeys([self.scope, enum.path])]
        if enum.kind != "class":
            scopes.append(enum.scope.path)
        for member in enum.members:
            value = None
            if kind and member.number is not None and not enum.why_incomplete:
                value = Value(member.number, INT if kind.bits < INT.bits else kind, member.guess)
            for scope in scopes:
                self.names.declare((*scope, member.name), value, enum.branches)
        self.names.note_declared(self.members, scopes[-1])
        self.names.note_declared(filter(None, [enum.name, enum.tag]), enum.scope.path)
        if enum.why_incomplete and enum.kind != "class":
            self.names.open_scopes.add(enum.scope.path)
        for scope in {self.scope, enum.path}:
            self.names.declare_type(scope, self.fixed, enum.branches)

    def _is_type_certain(self, kind: IntegerType) -> bool:
        """A member whose number is not known, or that may be absent, can widen the enum."""
        enum = self.enum
        certain = [m.number for m in enum.members if m.number is not None and not m.condition]
        is_open = any(
            m.guess or (m.number is None and m.notation != "counted") for m in enum.members
        )
        if not enum.file.cpp and kind is not INT:  # Before C23, its small members are still ints.
            return False
        return not (is_open or enum.underlying) and constants.narrowest(*certain) is kind

    def _next(self, piece: Tokens) -> Value:
        previous, branches = self.previous, self.previous_branches
        if previous is None:
            return Value(0)
        if not is_within(piece[0].branches, branches):
            raise NotConstant(f"it counts on from {quote(previous.name)}, which is under an #if")
        value = self.values[previous.name]
        if value is None:
            raise NotConstant(f"it counts on from {quote(previous.name)}")
        return _following(value)

    def _given(self, expression: Tokens, piece: Tokens) -> Value:
        if not all_under(piece[0].branches, expression):
            raise NotConstant("it depends on an #if")
        return self.names.evaluate_portably(
            expression, self.scope, piece[0].branches, self._own_value
        )

    def _own_value(self, name: QualifiedName) -> Value | None:
        own = self._own(name)
        if own and self.values[own.name] is None:
            raise UnknownName("::".join(name))
        return self.values[own.name] if own else None

    def _typed(self, value: Value) -> Value:
        if self.fixed and self.fixed.name in constants.PLATFORM_TYPES and value.number < 0:
            raise NotConstant(f"it depends on the width of {quote(self.fixed.name)}")
        if self.fixed:
            return constants.converted(value.number, self.fixed)
        if self.enum.underlying:
            # An unknown type holds what was written, but `-1` or `~0` may wrap in it.
            if value.number < 0:
                raise NotConstant(f"it depends on the type {quote(self.enum.underlying)}")
            return Value(value.number, SOME_INTEGER)
        if not self.enum.file.cpp and constants.narrowest(value.number) is INT:
            return Value(value.number)
        return value

    def _identify(self, member: MemberDecl, expression: Tokens | None, value: Value | None) -> None:
        if value := value or self._likely(expression):
            self.likely[member.name] = value
        target = self._own(rooted_path(uncast(expression))) if expression else None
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

        def value_of(name: QualifiedName) -> Value | None:
            own = self._own(name)
            return self.likely.get(own.name) if own else self.names.value(name, self.scope)

        with suppress(NotConstant):
            return self.names.evaluate(expression, self.scope, value_of)
        return None

    def _own(self, name: QualifiedName | None) -> MemberDecl | None:
        if name and (len(name) == 1 or name[:-1] in self._qualifiers):
            return self.members.get(name[-1])
        return None

    @cached_property
    def _qualifiers(self) -> set[QualifiedName]:
        """All that may stand before the name of one of its own members."""
        scopes = [self.scope] if self.enum.kind == "class" else [self.scope, self.scope[:-1]]
        return {("", *scope)[start:] for scope in scopes for start in range(len(scope) + 1)}

    def _mark_uncertain(self, member: MemberDecl, cause: str) -> None:
        reason = f"the number of {quote(member.name)} is not certain: {cause}"
        self.enum.why_no_numbers = self.enum.why_no_numbers or Note(member.at, reason)


def _following(value: Value) -> Value:
    number = value.number + 1
    kind = value.type if number <= value.type.highest else constants.narrowest(number)
    if kind is None:
        raise NotConstant("it fits no type")
    return Value(number, kind, value.guess)


def _notation(expression: Tokens) -> str:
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


@dataclass
class _Run:
    """A member with an initialiser, and those that may count on from it."""

    lowest: int | None
    start: int  # How many members had been counted before its first.
    end: int | None = None  # None while the next member may count on in it.


class _Runs:
    def __init__(self) -> None:
        self._counted = 0
        self._runs = [_Run(0, 0)]
        self._open = self._runs[:]

    def count_on(self) -> None:
        self._counted += 1

    def start(self, number: int | None, *, is_alias: bool, is_certain: bool) -> None:
        """Unless the member is certain to exist, the next may count on in an earlier run."""
        if is_certain:
            for run in self._open:
                run.end = self._counted
            self._open = []
        # An alias is no member of its run, which starts after it.
        lowest = None if number is None else number + is_alias
        self._runs.append(_Run(lowest, self._counted - (not is_alias)))
        self._open.append(self._runs[-1])

    def are_apart(self) -> bool:
        sizes = ((self._counted if run.end is None else run.end) - run.start for run in self._runs)
        runs = [(run.lowest, size) for run, size in zip(self._runs, sizes, strict=True) if size]
        known = sorted((lowest, lowest + size) for lowest, size in runs if lowest is not None)
        if len(known) < len(runs):
            return len(runs) == 1
        return all(first[1] <= second[0] for first, second in pairwise(known))


Place = TypeVar("Place")


def merged_order(
    appearances: Iterable[tuple[str, Place]], are_apart: Callable[[Place, Place], bool]
) -> list[str]:
    """One order for the members of several #if branches, which keeps the order of each."""
    first: dict[str, Place] = {}
    runs: dict[str, list[str]] = {}  # Each name that stays, after those that moved before it.
    for name, place in appearances:
        if name not in first:
            first[name], runs[name] = place, [name]
            continue
        moved: list[list[str]] = []
        while name in runs and are_apart(first[name], first[next(reversed(runs))]):
            moved.append(runs.popitem()[1])
        if moved:
            runs[name][-1:-1] = [one for run in reversed(moved) for one in run]
    return [name for run in runs.values() for name in run]
