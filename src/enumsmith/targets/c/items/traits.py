"""The item `traits`: makes an enum known by its type, to the templates of `generic`.

A small enum only lists its members, and those templates make its tables. A large one also brings
the lookups that a to-string function and a parser have, and shares their tables.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from enumsmith.model import Enum, Matching, Member, Spelling, Symbol
from enumsmith.naming import unqualified
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_text import TextLookup
from enumsmith.targets.c.by_value import ValueLookup
from enumsmith.targets.c.cells import ColumnCells
from enumsmith.targets.c.items.base import AdapterItem, cpp17_errors, global_type
from enumsmith.targets.c.lookup_tables import (
    member_array,
    row_members,
    text_pool,
)
from enumsmith.targets.c.nodes import Code, Element, Expression, Prototype, Return, StringLiteral
from enumsmith.targets.c.options import COutput, OptionError, Phase
from enumsmith.targets.c.syntax import STDDEF, STRING_VIEW, Dialect, namespace_qualifier


class Row(NamedTuple):
    """A member with its label, or with another spelling."""

    identifier: str
    text: str
    condition: str | None
    parses_if_empty: bool = False  # Otherwise, an empty text means that it has no label.


class TabledMembers(NamedTuple):
    size: int
    array: str | None  # None if their numbers count from 0.


class DeclareTraits(Code, template="items/traits.j2"):
    pass


class EnumTraits(Code, template="items/traits.j2"):
    type: str
    name: str
    label: str | None
    parser: str | None
    table: TabledMembers | None
    rows: list[Row]  # Those that `table` does not give.
    may_be_empty: bool


class LabelViewHead(Prototype, template="items/traits.j2"):
    pass


class View(Code, template="items/traits.j2"):
    """With its size, which a CUDA device could not measure."""

    text: Expression
    size: Expression


class SizeInPool(Code, template="items/traits.j2"):
    offsets: str
    row: str


@dataclass(frozen=True)
class _LabelViews(ColumnCells):
    def literal(self, member: Member, site: Site) -> Expression:
        label = self.column.text(member) or ""
        return View(StringLiteral(label), str(len(label.encode())))

    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        members = row_members(helpers.site.enum)
        labels = [Spelling(self.column.text(member) or "", member) for member in members]
        pool = text_pool(helpers, self.column.name, labels)
        size: Expression = SizeInPool(pool.offsets, row)
        if pool.page_shift:
            sizes = [len(label.text.encode()) for label in labels]
            size = Element(helpers.numbers("label_sizes", sizes), row)
        return View(super().tabulated(helpers, row), size)

    def present(self, helpers: Helpers) -> None:
        """A member with no label has an empty text in the pool, which is also its answer."""


class Traits(AdapterItem):
    name = "traits"
    summary = "Makes the enum known by its type, to the templates of 'generic'."
    phase = Phase.PARSERS

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from cpp17_errors(self, output)
        yield from self.specialisation_errors(output)

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return [self.symbol(enum, "specialisation", "traits<E>", enum.name)]

    def plan(self, site: Site) -> None:
        site, enum = site.front, site.enum
        site.file.macros.add(DeclareTraits)
        site.file.needs_definition.add(enum)
        parser = _parser(site)  # First, so that the labels can use its pool.
        label = _label_function(site)
        if label or parser:
            site.include(STDDEF, STRING_VIEW)
        tabled = row_members(enum) if label else []
        table = _tabled_members(site, tabled) if label else None
        rows = _rows(enum, {member.word for member in tabled})
        may_be_empty = not table and all(row.condition for row in rows)
        name = unqualified(enum.name)
        code = EnumTraits(global_type(site), name, label, parser, table, rows, may_be_empty)
        site.add("specialisations", code, is_global=True)


def _parser(site: Site) -> str | None:
    """None if two members share a spelling: the lower wins, which only the compiler may know."""
    holders = {(text, m.same_as or m.word) for text, m in site.enum.spellings(Matching())}
    helpers = Helpers(site)
    lookup = TextLookup(helpers, Matching(), "auto", may_use_tables=True)
    if len(dict(holders)) < len(holders) or not lookup.is_hashed:
        return None
    return namespace_qualifier(site.enum) + helpers.use(lookup.helper())


def _label_function(site: Site) -> str | None:
    helpers, local = Helpers(site), site.local
    lookup = ValueLookup(helpers.inside, _LabelViews(site.enum.labels))
    if lookup.algorithm != "table":
        return None
    unknown = [Return(View(StringLiteral(""), "0"))]
    body = lookup.statements(local["value"], local, lambda label: [Return(label)], unknown)
    name = helpers.function("label_view", LabelViewHead, body)
    return namespace_qualifier(site.enum) + helpers.use(name)


def _tabled_members(site: Site, members: list[Member]) -> TabledMembers:
    """In ascending order, since a compiler would reach its limits if it had to sort thousands."""
    by_number = dict(zip(site.numbers(members), members, strict=True))
    if sorted(by_number) == list(range(len(members))):
        return TabledMembers(len(members), None)
    array = member_array(Helpers(site), [by_number[number] for number in sorted(by_number)])
    return TabledMembers(len(members), namespace_qualifier(site.enum) + array)


def _rows(enum: Enum, tabled: set[str]) -> list[Row]:
    """The members come first, since of several rows with one number, the first prints."""
    labels = {member.word: enum.labels.text(member) or "" for member in enum.listed}
    members = (member for member in enum.listed if member.word not in tabled)
    rows = [Row(member.identifier, labels[member.word], member.condition) for member in members]
    for text, member in enum.spellings(Matching()):
        if not text or text != labels.get(member.word):
            rows.append(Row(member.identifier, text, member.condition, not text))
    return rows
