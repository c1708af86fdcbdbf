"""The item `traits`: makes an enum known by its type, to the templates of `generic`.

A small enum only lists its members, and those templates make its tables. A large one also brings
the lookups that a to-string function and a parser have, and shares their tables.
"""

from collections.abc import Iterator
from typing import NamedTuple

from enumsmith.model import Enum, Matching, Member, Symbol
from enumsmith.naming import unqualified
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_text import TextLookup
from enumsmith.targets.c.by_value import ColumnLookup
from enumsmith.targets.c.items.base import AdapterItem, cpp17_errors, global_type
from enumsmith.targets.c.lookup_tables import member_array, row_members
from enumsmith.targets.c.nodes import Code, Element, Expression, Prototype, Return, StringLiteral
from enumsmith.targets.c.options import COutput, OptionError, Phase
from enumsmith.targets.c.syntax import STDDEF, STRING_VIEW, Dialect, namespace_qualifier


class Row(NamedTuple):
    """A member with its label, or with another spelling."""

    identifier: str
    text: str
    condition: str | None
    parses_if_empty: bool = False  # Otherwise, an empty text means that it has no label.


class DeclareTraits(Code, template="items/traits.j2"):
    pass


class EnumTraits(Code, template="items/traits.j2"):
    type: str
    name: str
    label: str | None
    parser: str | None
    tabled: int  # How many members a loop lists.
    array: str | None  # Of those members, unless their numbers count from 0.
    rows: list[Row]  # All that the loop does not list.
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


class _LabelViews(ColumnLookup):
    def literal(self, member: Member) -> Expression:
        label = self.column.text(member) or ""
        return View(StringLiteral(label), str(len(label.encode())))

    def tabulated(self, row: str) -> Expression:
        pool = self.pool()
        size: Expression = SizeInPool(pool.offsets, row)
        if pool.page_shift:
            sizes = [
                len(label.encode()) for label in pool.texts[: len(row_members(self.site.enum))]
            ]
            size = Element(self.helpers.numbers("label_sizes", sizes), row)
        return View(super().tabulated(row), size)

    def present(self) -> None:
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
        array = _sorted_array(site, tabled) if tabled else None
        rows = _rows(enum, {member.word for member in tabled})
        may_be_empty = not tabled and all(row.condition for row in rows)
        type_, name = global_type(site), unqualified(enum.name)
        code = EnumTraits(type_, name, label, parser, len(tabled), array, rows, may_be_empty)
        site.add("specialisations", code, is_global=True)


def _parser(site: Site) -> str | None:
    """None if two members share a spelling: the lower wins, which only the compiler may know."""
    holders = {(text, m.same_as or m.word) for text, m in site.enum.spellings(Matching())}
    helpers = Helpers(site)
    lookup = TextLookup(helpers, Matching())
    if len(dict(holders)) < len(holders) or not lookup.is_hashed:
        return None
    return namespace_qualifier(site.enum) + helpers.use(lookup.helper())


def _label_function(site: Site) -> str | None:
    helpers, local = Helpers(site), site.local
    lookup = _LabelViews(helpers.inside, site.enum.labels)
    if lookup.algorithm != "table":
        return None
    body = lookup.statements(local["value"], local, [Return(View(StringLiteral(""), "0"))])
    name = helpers.function("label_view", LabelViewHead, body)
    return namespace_qualifier(site.enum) + helpers.use(name)


def _sorted_array(site: Site, members: list[Member]) -> str | None:
    """In ascending order, since a compiler would reach its limits if it had to sort thousands."""
    by_number = dict(zip(site.numbers(members), members, strict=True))
    if sorted(by_number) == list(range(len(members))):
        return None
    array = member_array(Helpers(site), [by_number[number] for number in sorted(by_number)])
    return namespace_qualifier(site.enum) + array


def _rows(enum: Enum, tabled: set[str]) -> list[Row]:
    """The members come first, since of several rows with one number, the first prints."""
    labels = {member.word: enum.labels.text(member) or "" for member in enum.listed}
    members = (member for member in enum.listed if member.word not in tabled)
    rows = [Row(member.identifier, labels[member.word], member.condition) for member in members]
    for text, member in enum.spellings(Matching()):
        if not text or text != labels.get(member.word):
            rows.append(Row(member.identifier, text, member.condition, not text))
    return rows
