"""From a value to its cell in a column: a switch, or a table."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from enumsmith.lookup import strategy
from enumsmith.lookup.strategy import Form, Lookup, Strategy
from enumsmith.model.enums import Column, Member, Spelling
from enumsmith.targets.c.builder import UNLISTED_CASE, Site
from enumsmith.targets.c.code import (
    Arm,
    Break,
    Call,
    Code,
    Expression,
    HandOver,
    Prototype,
    Return,
    Statements,
    StringLiteral,
    Supplied,
    Switch,
)
from enumsmith.targets.c.dialect import STDDEF, Dialect
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups import pools, rows
from enumsmith.targets.c.names import Locals

_DECLARATION = re.compile(r"\s*(?!return\b|goto\b)(?:\w+[\s*]+)+\w+\s*[=;\[]")


class PrinterHead(Prototype, template="by_value.j2"):
    doc = "The label of `{input}`."


class Null(Code, template="statements.j2"):
    pass


class IfRow(Code, template="by_value.j2"):
    index: Call
    count: str
    body: Statements


class IfEqual(Code, template="by_value.j2"):
    input: str
    arms: list[Arm]


class IfText(Code, template="by_value.j2"):
    text: Call
    body: Statements


class Cells(ABC):
    """What a lookup gives for each member."""

    @abstractmethod
    def key(self, member: Member) -> Hashable:
        """Equal for members whose cells are equal."""

    @abstractmethod
    def literal(self, member: Member) -> Expression: ...

    @abstractmethod
    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        """The cell in a row. Adds any table that it needs."""


@dataclass(frozen=True)
class TextCells(Cells):
    column: Column

    def key(self, member: Member) -> Hashable:
        return member.word  # Each has its own line, as in a table that a person writes.

    def literal(self, member: Member) -> Expression:
        return StringLiteral(self.column[member])

    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        texts = [Spelling(self.column[m], m) for m in rows.members(helpers.site.enum)]
        pool = pools.pooled(helpers, self.column.name, texts)
        return Call(helpers.use(pools.text_at(helpers, pool)), [row])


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
    def form(self) -> Form:
        enum = self.site.enum
        tabulable = len(rows.members(enum)) if enum.numbered else 0
        asked: Strategy = "switch" if self.default_case else self.strategy
        optimize = self.site.file.optimize
        return strategy.choose(Lookup("value", asked, tabulable, self.may_use_tables, optimize))

    @property
    def is_free(self) -> bool:
        """Whether the schema leaves the shape of a switch to us."""
        return self.strategy != "switch" and self.default_case is None

    @property
    def unknown_is_default(self) -> bool:
        """Whether a switch has the unknown path under `default:`, and not after its end."""
        return not self.site.enum.exhaustive if self.default_case is None else self.default_case

    def statements(
        self, input_: str, local: Locals, found: HandOver, unknown: Statements
    ) -> Statements:
        """`found` must leave the function."""
        enum, helpers = self.site.enum, self.helpers
        index = rows.rows(helpers) if self.form == "table" else None
        if index is None:
            return self._switch(input_, found, unknown)
        body = found(self.cells.tabulated(helpers, local["row"]))
        code: list[Code] = [
            IfRow(Call(helpers.use(index.index), [input_]), helpers.use(index.count), body)
        ]
        if rest := self._arms((member for member in enum.listed if member.condition), found):
            code.append(IfEqual(input_, rest))
        return [*code, *unknown]

    @property
    def has_nullable(self) -> bool:
        return self.helpers.has((self.cells, self.form))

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
            return self.helpers.function("text_or_null", PrinterHead, body)

        return self.helpers.use(self.helpers.once((self.cells, self.form), make))

    def _switch(self, input_: str, found: HandOver, unknown: Statements) -> Statements:
        site = self.site
        arms = self._arms(site.enum.listed, found)
        if self.unknown_is_default:
            if self.is_free:
                site.file.silenced.add(UNLISTED_CASE)
            return [Switch(input_, arms, unknown, _declares(unknown[0], site.dialect))]
        # The other enumerators do nothing, and keep -Wswitch quiet.
        others = [m for m in site.enum.members if m.sentinel and not m.same_as]
        body = [] if self.is_free else [Break()]
        arms += [Arm([site.enumerator(m)], body, m.condition) for m in others]
        return [Switch(input_, arms, [Break()] if self.is_free else None), *unknown]

    def _arms(self, members: Iterable[Member], found: HandOver) -> list[Arm]:
        alike: dict[Hashable, list[Member]] = {}
        for member in members:
            alike.setdefault((self.cells.key(member), member.condition), []).append(member)
        return [
            Arm(
                list(map(self.site.enumerator, own)),
                found(self.cells.literal(own[0])),
                own[0].condition,
            )
            for own in alike.values()
        ]


def _declares(statement: Code, dialect: Dialect) -> bool:
    if isinstance(statement, Supplied) and not dialect.cpp:
        return _DECLARATION.match(statement.parts[0]) is not None
    return statement.declares
