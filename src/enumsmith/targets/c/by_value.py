"""From a value to its cell in a column: a switch, a chain or a table."""

import re
from collections.abc import Hashable, Iterable
from copy import copy
from functools import cached_property
from itertools import groupby

from enumsmith.lookup import Algorithm, Lookup, Strategy, choose_algorithm
from enumsmith.model import Cell, Column, Enum, Member, Spelling
from enumsmith.targets.c import lookup_tables as tables
from enumsmith.targets.c.builder import UNLISTED_CASE, Helpers
from enumsmith.targets.c.nodes import (
    Arm,
    Break,
    Call,
    Code,
    Discard,
    Element,
    Expression,
    Prototype,
    ResultCode,
    Return,
    Statements,
    Supplied,
    Switch,
)
from enumsmith.targets.c.syntax import STDDEF, Dialect, Locals

_DECLARATION = r"\s*(?!return\b|goto\b)(?:\w+[\s*]+)+\w+\s*[=;\[]"


class ToStringHead(Prototype, template="by_value.j2"):
    doc = "The {column} of `{input}`."


class FromValueHead(Prototype, template="by_value.j2"):
    """It returns the type `other`."""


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


def returned(cell: Expression) -> Statements:
    return [Return(cell)]


class ValueLookup:
    """It gives `true` for each member. A subclass gives other cells."""

    def __init__(
        self,
        helpers: Helpers,
        strategy: Strategy = "auto",
        default_case: bool | None = None,
        may_use_tables: bool = True,
    ) -> None:
        self.helpers = helpers
        self.site = helpers.site
        self.strategy = strategy
        self.default_case = default_case
        self.may_use_tables = may_use_tables
        # The schema may leave the shape of a switch to us.
        self.may_choose_shape = strategy != "switch" and default_case is None
        # The unknown path stands under `default:`, or else after the switch.
        is_open = not self.site.enum.exhaustive
        self.unknown_is_default = is_open if default_case is None else default_case

    def has(self, member: Member) -> bool:
        return True

    def key(self, member: Member) -> Hashable:
        """Equal for members that can share an arm."""
        return True

    def literal(self, member: Member) -> Expression:
        return "true"

    def tabulated(self, row: str) -> Expression:
        """The cell in a row. Adds any table that it needs."""
        return "true"

    def present(self) -> str | None:
        """A table that says which rows have a cell, if that must be asked."""
        return None

    @cached_property
    def algorithm(self) -> Algorithm:
        site, enum = self.site, self.site.enum
        count = sum(map(self.has, tables.row_members(enum))) if enum.numbered else 0
        asked = possible_strategy("switch" if self.default_case else self.strategy, enum)
        return choose_algorithm(
            Lookup("value", asked, count, self.may_use_tables, site.file.optimize, site.may_switch)
        )

    def row(self, input_: str) -> tuple[Call, str] | None:
        """The input's row and the count of rows, if the lookup is a table."""
        if self.algorithm != "table" or not (index := tables.row_index(self.helpers)):
            return None
        function, count = index
        return Call(function, [input_]), count

    def statements(
        self, input_: str, local: Locals, unknown: Statements, found: ResultCode = returned
    ) -> Statements:
        """`found` must leave the function."""
        if self.algorithm == "chain":
            return [*self._chain(input_, found), *unknown]
        row = self.row(input_)
        if row is None:
            return self._switch(input_, found, unknown)
        body = found(self.tabulated(local["row"]))
        in_table = IfRow(*row, self.present(), body)
        rest = self._arms((member for member in self.site.enum.listed if member.condition), found)
        return [in_table, IfEqual(input_, rest), *unknown]

    def _switch(self, input_: str, found: ResultCode, unknown: Statements) -> Statements:
        site = self.site
        arms = self._arms(site.enum.listed, found)
        if self.unknown_is_default:
            if self.may_choose_shape:
                site.file.silenced.add(UNLISTED_CASE)
            return [Switch(input_, arms, unknown, _declares(unknown[0], site.dialect))]
        # Enumerators with no cell get empty cases, which keep -Wswitch quiet.
        others = [m for m in site.enum.members if not m.same_as and (m.sentinel or not self.has(m))]
        body = [] if self.may_choose_shape else [Break()]
        arms += [Arm([site.enumerator(m)], body, m.condition) for m in others]
        return [Switch(input_, arms, [Break()] if self.may_choose_shape else None), *unknown]

    def _chain(self, input_: str, found: ResultCode) -> Statements:
        """In the schema's order, so that the first of two equal constants wins."""
        enum = self.site.enum
        members = [m for m in enum.listed if self.has(m) or enum.may_coincide]
        while members and not self.has(members[-1]):
            members.pop()
        runs = groupby(members, lambda m: (self.has(m) and (self.key(m),), m.condition))
        arms = [self._arm(list(run), found) for _, run in runs]
        chain = IfEqual(input_, arms, leaves_early=not all(map(self.has, members)))
        return [chain] if any(arm.condition is None for arm in arms) else [Discard([input_]), chain]

    def _arms(self, members: Iterable[Member], found: ResultCode) -> list[Arm]:
        groups: dict[Hashable, list[Member]] = {}
        for member in filter(self.has, members):
            groups.setdefault((self.key(member), member.condition), []).append(member)
        return [self._arm(alike, found) for alike in groups.values()]

    def _arm(self, alike: list[Member], found: ResultCode) -> Arm:
        first = alike[0]
        body = found(self.literal(first)) if self.has(first) else [Break()]
        return Arm(list(map(self.site.enumerator, alike)), body, first.condition)


class ColumnLookup(ValueLookup):
    def __init__(
        self,
        helpers: Helpers,
        column: Column,
        strategy: Strategy = "auto",
        default_case: bool | None = None,
        may_use_tables: bool = True,
        filler: Cell | None = None,
    ) -> None:
        """`filler` is the unknown path's answer, which a table can hold in its gaps."""
        are_constant = column.type.kind != "code"
        super().__init__(helpers, strategy, default_case, may_use_tables and are_constant)
        self.column = column
        self.filler = filler

    def has(self, member: Member) -> bool:
        return self.column.cell(member) is not None

    def key(self, member: Member) -> Hashable:
        # With an arm to itself, a member's lines stay where they are when others are added.
        is_text = self.column.type.kind == "text" and member.word in self.column.given
        return (member.word,) if is_text or self.site.for_review else self.column.text(member)

    def literal(self, member: Member) -> Expression:
        cell = self.column.cell(member)
        assert cell
        return tables.cell_literal(self.column, cell, self.site)

    def tabulated(self, row: str) -> Expression:
        helpers, column, members = self.helpers, self.column, tables.row_members(self.site.enum)
        if column.type.kind == "text":
            return Call(helpers.use(tables.text_at(helpers, self.pool())), [row])
        filler = self.filler or next(filter(None, map(column.cell, members)))
        cells = {member: column.cell(member) or filler for member in members}
        return Element(tables.cell_table(helpers, column, cells), row)

    def pool(self) -> tables.Pool:
        column, members = self.column, tables.row_members(self.site.enum)
        gap = self.filler.text if self.filler else ""
        texts = [Spelling(cell.text if (cell := column.cell(m)) else gap, m) for m in members]
        return tables.text_pool(self.helpers, column.name, texts)

    def present(self) -> str | None:
        helpers, role = self.helpers, f"has_{self.column.name}"
        present = [int(self.has(member)) for member in tables.row_members(self.site.enum)]
        if self.filler or all(present):
            return None
        return helpers.use(helpers.once(role, lambda: helpers.numbers(role, present)))

    @property
    def has_nullable(self) -> bool:
        return self.helpers.has((self.column, self.algorithm))

    def nullable(self) -> str:
        """The helper that gives a value's text, or null, as the private namespace spells it."""

        def make() -> str:
            site, inner = self.site, copy(self)
            inner.helpers = self.helpers.inside
            if not site.dialect.cpp:
                site.include(STDDEF)
            body = inner.statements(site.local["value"], site.local, [Return(Null())])
            return self.helpers.function("text_or_null", ToStringHead, body)

        return self.helpers.once((self.column, self.algorithm), make)

    def text_or_null(self, input_: str) -> Call:
        return Call(self.helpers.use(self.nullable()), [input_])


def possible_strategy(asked: Strategy, keys: Enum | None) -> Strategy:
    """A switch cannot take two equal cases. For constants, asking for one vouches for them."""
    return "auto" if asked == "switch" and keys and keys.is_type and keys.may_coincide else asked


def _declares(statement: Code, dialect: Dialect) -> bool:
    if isinstance(statement, Supplied) and not dialect.cpp:
        return re.match(_DECLARATION, statement.parts[0]) is not None
    return statement.declares
