"""From a value to its cell in a column: a switch, or a table."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from enumsmith.lookup import numbers, strategy
from enumsmith.lookup.strategy import Form, Lookup, Strategy
from enumsmith.model.enums import Column, Member, Spelling
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import (
    Arm,
    Break,
    Code,
    Expression,
    Prototype,
    Return,
    Statements,
    StringLiteral,
    Supplied,
    Switch,
)
from enumsmith.targets.c.dialect import STDDEF, STDINT
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups import tables

_DECLARATION = re.compile(r"\s*(?!return\b|goto\b)(?:\w+[\s*]+)+\w+\s*[=;\[]")

HandOver = Callable[[Expression], Statements]


class PrinterHead(Prototype, template="by_value.j2"):
    doc = "The label of `{input}`."


class Null(Code, template="statements.j2"):
    pass


class SpanLookup(Code, template="by_value.j2"):
    unsigned: str  # The type in which the value is reckoned.
    span: numbers.Span
    slots: str | None
    entries: int
    string_at: str


class HashLookup(Code, template="by_value.j2"):
    index: tables.SlotIndex
    values: str
    string_at: str


@dataclass(frozen=True)
class ValueLookup:
    helpers: Helpers
    column: Column
    strategy: Strategy = "auto"
    default_case: bool | None = None
    may_use_tables: bool = True

    @property
    def site(self) -> Site:
        return self.helpers.site

    @property
    def form(self) -> Form:
        enum = self.site.enum
        tabulable = sum(m.condition is None for m in enum.listed) if enum.numbered else 0
        asked: Strategy = "switch" if self.default_case else self.strategy
        return strategy.choose(Lookup("value", asked, tabulable, self.may_use_tables))

    @property
    def has_default(self) -> bool:
        return not self.site.enum.exhaustive if self.default_case is None else self.default_case

    def switch(
        self, input_: str, found: HandOver, unknown: Statements, declares: bool = False
    ) -> Statements:
        """`declares` says that the unknown path starts with a declaration."""
        arms = self._arms(self.site.enum.listed, found)
        if not self.has_default:
            return [Switch(input_, [*arms, *sentinel_arms(self.site)]), *unknown]
        if isinstance(unknown[0], Supplied) and not self.site.dialect.cpp:
            declares = _DECLARATION.match(unknown[0].parts[0]) is not None
        return [Switch(input_, arms, unknown, declares)]

    def nullable(self) -> str:
        """The helper that gives a value's text, or null."""
        form = self.form

        def make() -> str:
            value = self.site.local["value"]
            if form == "table" and (helper := self._table(value)):
                return helper
            if not self.site.dialect.cpp:
                self.site.include(STDDEF)
            switch = self.switch(value, lambda cell: [Return(cell)], [Break()])[0]
            return self.helpers.function("label", PrinterHead, [switch, Return(Null())])

        return self.helpers.once((self.column, form), make)

    def _arms(self, members: Iterable[Member], found: HandOver) -> list[Arm]:
        return [
            Arm([self.site.enumerator(m)], found(StringLiteral(self.column[m])), m.condition)
            for m in members
        ]

    def _table(self, value: str) -> str | None:
        site, helpers, enum = self.site, self.helpers, self.site.enum
        members = [member for member in enum.listed if member.condition is None]
        layout = numbers.arrange([member.number.value for member in members if member.number])
        if layout is None:
            return None
        site.include(STDDEF, STDINT)
        string_at = tables.strings(helpers, [Spelling(self.column[m], m) for m in members])
        body: list[Code] = []
        arrays: list[Code] = []
        if isinstance(layout, numbers.Span):
            # An external type may be wider than the schema says.
            unsigned = site.dialect.uint(32 if enum.owned and enum.underlying.bits <= 32 else 64)
            slots = None
            if layout.slots:
                arrays.append(table := helpers.numbers("slots", layout.slots))
                slots = table.name
            body.append(SpanLookup(unsigned, layout, slots, len(members), string_at))
        else:
            index, slot_table = tables.slots(helpers, layout, "slots")
            values = helpers.enumerators("values", site.enumerators(members))
            arrays += [values, slot_table]
            body.append(HashLookup(index, values.name, string_at))
        # A table cannot hold a member that may be absent.
        if rest := self._arms((m for m in enum.listed if m.condition), lambda c: [Return(c)]):
            body.append(Switch(value, rest, [Break()]))
        return helpers.function("label", PrinterHead, [*body, Return(Null())], arrays)


def sentinel_arms(site: Site) -> list[Arm]:
    """They do nothing, and keep -Wswitch quiet."""
    sentinels = (m for m in site.enum.members if m.sentinel and not m.same_as)
    return [Arm([site.enumerator(m)], [Break()], m.condition) for m in sentinels]
