"""From a value to its cell in a column: a switch, a chain, a table or a bit mask."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from enumsmith.lookup import Algorithm, Lookup, Strategy, choose_algorithm
from enumsmith.model import Enum, Member
from enumsmith.targets.c.builder import UNLISTED_CASE, Helpers, Site
from enumsmith.targets.c.cells import Cells
from enumsmith.targets.c.lookup_tables import row_index, row_members
from enumsmith.targets.c.nodes import (
    Arm,
    Break,
    Call,
    Code,
    Discard,
    Expression,
    Line,
    Prototype,
    ResultCode,
    Return,
    Statements,
    Supplied,
    Switch,
)
from enumsmith.targets.c.syntax import STDDEF, STDINT, Dialect, Locals

_DECLARATION = re.compile(r"\s*(?!return\b|goto\b)(?:\w+[\s*]+)+\w+\s*[=;\[]")

_WORD_BITS = 64


class ToStringHead(Prototype, template="by_value.j2"):
    doc = "The {column} of `{input}`."


class Null(Code, template="statements.j2"):
    pass


class IfRow(Code, template="by_value.j2"):
    index: Call
    count: str
    present: str | None  # A table of the rows that have a cell, unless all do.
    body: Statements


class IfEqual(Code, template="by_value.j2"):
    input: Expression
    arms: list[Arm]
    leaves_early: bool = False  # An arm may `break` out of the chain.


class IfText(Code, template="by_value.j2"):
    text: Call
    body: Statements


class MaskBits(Code, template="masks.j2"):
    enumerators: list[Line]
    wraps: bool


class BitTest(Code, template="masks.j2"):
    mask: str
    input: str
    lowest: str | None  # The enumerator, unless all numbers are from 0 to 63.


class IfBit(Code, template="masks.j2"):
    test: BitTest
    body: Statements


@dataclass(frozen=True)
class ValueLookup:
    helpers: Helpers
    cells: Cells
    strategy: Strategy = "auto"
    default_case: bool | None = None
    may_use_tables: bool = True

    @property
    def site(self) -> Site:
        return self.helpers.site

    @cached_property
    def algorithm(self) -> Algorithm:
        enum = self.site.enum
        tabulable = sum(map(self.cells.has, row_members(enum))) if enum.numbered else 0
        asked: Strategy = "switch" if self.default_case else self.strategy
        asked = possible_strategy(asked, enum)
        may_use_tables = self.may_use_tables and self.cells.are_constant
        optimize = self.site.file.optimize
        return choose_algorithm(
            Lookup("value", asked, tabulable, may_use_tables, optimize, self.site.may_switch)
        )

    @property
    def may_choose_shape(self) -> bool:
        """Whether the schema leaves the shape of a switch to us."""
        return self.strategy != "switch" and self.default_case is None

    @property
    def unknown_is_default(self) -> bool:
        """Whether a switch has the unknown path under `default:`, and not after its end."""
        return not self.site.enum.exhaustive if self.default_case is None else self.default_case

    def statements(
        self, input_: str, local: Locals, found: ResultCode, unknown: Statements
    ) -> Statements:
        """`found` must leave the function."""
        enum, helpers = self.site.enum, self.helpers
        if self.algorithm == "chain":
            return [*self._chain(input_, found), *unknown]
        index = row_index(helpers) if self.algorithm == "table" else None
        if index is None:
            return self._switch(input_, found, unknown)
        row = Call(helpers.use(index.index), [input_])
        body = found(self.cells.tabulated(helpers, local["row"]))
        code: list[Code] = [IfRow(row, helpers.use(index.count), self.cells.present(helpers), body)]
        if rest := self._arms((member for member in enum.listed if member.condition), found):
            code.append(IfEqual(input_, rest))
        return [*code, *unknown]

    @property
    def has_nullable(self) -> bool:
        return self.helpers.has((self.cells, self.algorithm))

    def nullable(self) -> str:
        """The helper that gives a value's text, or null."""

        def make() -> str:
            site = self.site
            if not site.dialect.cpp:
                site.include(STDDEF)
            inner = replace(self, helpers=self.helpers.inside)
            body = inner.statements(
                site.local["value"], site.local, lambda cell: [Return(cell)], [Return(Null())]
            )
            return self.helpers.function("text_or_null", ToStringHead, body)

        return self.helpers.use(self.helpers.once((self.cells, self.algorithm), make))

    def _switch(self, input_: str, found: ResultCode, unknown: Statements) -> Statements:
        site = self.site
        arms = self._arms(site.enum.listed, found)
        if self.unknown_is_default:
            if self.may_choose_shape:
                site.file.silenced.add(UNLISTED_CASE)
            return [Switch(input_, arms, unknown, _declares(unknown[0], site.dialect))]
        # Enumerators with no cell get empty cases, which keep -Wswitch quiet.
        others = [
            m for m in site.enum.members if not m.same_as and (m.sentinel or not self.cells.has(m))
        ]
        body = [] if self.may_choose_shape else [Break()]
        arms += [Arm([site.enumerator(m)], body, m.condition) for m in others]
        return [Switch(input_, arms, [Break()] if self.may_choose_shape else None), *unknown]

    def _chain(self, input_: str, found: ResultCode) -> Statements:
        """In the schema's order, so that the first of two equal constants wins."""
        enum = self.site.enum
        members = [m for m in enum.listed if self.cells.has(m) or enum.may_coincide]
        while members and not self.cells.has(members[-1]):
            members.pop()

        def likeness(member: Member) -> Hashable:
            return self.cells.has(member) and (self.cells.key(member, self.site),), member.condition

        arms = [self._arm(list(run), found) for _, run in groupby(members, likeness)]
        chain = IfEqual(input_, arms, leaves_early=not all(map(self.cells.has, members)))
        return [chain] if any(arm.condition is None for arm in arms) else [Discard([input_]), chain]

    def _arms(self, members: Iterable[Member], found: ResultCode) -> list[Arm]:
        alike: dict[Hashable, list[Member]] = {}
        for member in filter(self.cells.has, members):
            alike.setdefault((self.cells.key(member, self.site), member.condition), []).append(
                member
            )
        return [self._arm(own, found) for own in alike.values()]

    def _arm(self, alike: list[Member], found: ResultCode) -> Arm:
        first = alike[0]
        body = found(self.cells.literal(first, self.site)) if self.cells.has(first) else [Break()]
        return Arm(list(map(self.site.enumerator, alike)), body, first.condition)


def possible_strategy(asked: Strategy, keys: Enum | None) -> Strategy:
    """A switch cannot take two equal cases. For constants, asking for one vouches for them."""
    return "auto" if asked == "switch" and keys and keys.is_type and keys.may_coincide else asked


def _declares(statement: Code, dialect: Dialect) -> bool:
    if isinstance(statement, Supplied) and not dialect.cpp:
        return _DECLARATION.match(statement.parts[0]) is not None
    return statement.declares


def fits_bit_mask(site: Site) -> bool:
    """Whether each member can be one bit of a word, as when all lie within 64 of each other."""
    numbers = site.numbers(site.enum.listed)
    if site.dialect.may_turn_negative(site.enum):
        return False
    return _is_from_zero(site) or (
        max(numbers) - min(numbers) < _WORD_BITS and _lowest_member(site).condition is None
    )


def bit_test(helpers: Helpers, role: str, members: Iterable[Member], input_: str) -> BitTest:
    """Whether the input is one of `members`."""
    site = helpers.site
    site.include(STDINT)
    lowest = None if _is_from_zero(site) else site.enumerator(_lowest_member(site))
    bits = MaskBits(site.enumerators(members), wraps=lowest is not None)
    mask = helpers.once(
        (role, "mask"), lambda: helpers.constant("rows", role, site.dialect.uint(64), bits, "")
    )
    return BitTest(helpers.use(mask), input_, lowest)


def _is_from_zero(site: Site) -> bool:
    return all(0 <= number < _WORD_BITS for number in site.numbers(site.enum.listed))


def _lowest_member(site: Site) -> Member:
    numbers = site.numbers(site.enum.listed)
    return site.enum.listed[numbers.index(min(numbers))]
