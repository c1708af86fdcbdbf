"""The item `values`: an array of the values, their count, and is_valid."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.model import Enum, Member, Symbol
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Constant, Enumerators, Helpers, Site
from enumsmith.targets.c.by_value import ValueLookup
from enumsmith.targets.c.cells import Cells
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.lookup_tables import row_index, share_member_array
from enumsmith.targets.c.nodes import (
    Call,
    Code,
    Expression,
    Prototype,
    Return,
    Statements,
    Unformatted,
)
from enumsmith.targets.c.options import CItem, COutput, OptionError, Phase
from enumsmith.targets.c.syntax import STDBOOL, STDDEF, Dialect

_IS_VALID = FunctionOptions("is_valid")


class ValidatorHead(Prototype, template="items/values.j2"):
    includes = (STDBOOL,)


class Count(Code, template="items/values.j2"):
    specifiers: str | None  # None makes it an enumerator, C's only integer constant.
    name: str
    size: Code


class Sum(Code, template="items/values.j2"):
    first: int
    terms: "list[Term]"


class Term(NamedTuple):
    number: int
    comment: str | None
    condition: str | None


class LengthOf(Code, template="items/values.j2"):
    array: str


class ValuesDeclaration(Code, template="items/values.j2"):
    export: str
    type: str
    name: str
    count: str


class OnlyNamedBits(Code, template="items/values.j2"):
    bits: flags.Bits
    input: str


class HasRow(Code, template="items/values.j2"):
    row: Call
    count: str


class _AllTrue(Cells):
    def key(self, member: Member, site: Site) -> Hashable:
        return True

    def literal(self, member: Member, site: Site) -> Expression:
        return "true"

    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        return "true"


class Values(CItem):
    name = "values"
    summary = "An array of the values, their count, and is_valid."
    phase = Phase.VALUE_ARRAYS

    def errors(self, output: COutput) -> Iterator[OptionError]:
        for enum in self.enums:
            if not enum.listed:
                message = f"{quote(enum.name)} has only sentinels, so 'values' would be empty"
                yield OptionError("", message, "leave it out with 'for'")

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return [
            self.symbol(enum, "function", _IS_VALID.name_for(enum, dialect), enum.name),
            self.symbol(enum, "variable", _array_name(enum)),
            self.symbol(enum, "variable", _count_name(enum)),
        ]

    def plan(self, site: Site) -> None:
        _add_array(site)
        function = PublicFunction(site, _IS_VALID, ValidatorHead)
        if site.enum.flags:
            named = flags.named_bits(site)
            declaration = named.statement(flags.DeclareNamed(named))
            function.publish([declaration, OnlyNamedBits(named.bits, function.input)])
        else:
            function.publish(_membership(function))


def _membership(function: PublicFunction) -> Statements:
    site, helpers = function.site, Helpers(function.site)
    lookup = ValueLookup(helpers, _AllTrue())
    has_all_rows = lookup.algorithm == "table" and not any(m.condition for m in site.enum.listed)
    if has_all_rows and (index := row_index(helpers)):
        return [HasRow(Call(helpers.use(index.index), [function.input]), helpers.use(index.count))]
    return lookup.statements(
        function.input, function.local, lambda cell: [Return(cell)], [Return("false")]
    )


def _array_name(enum: Enum) -> str:
    return f"{enum.stem}_values"


def _count_name(enum: Enum) -> str:
    return f"{enum.stem}_values_count"


def _add_array(site: Site) -> None:
    enum, dialect, front = site.enum, site.dialect, site.front
    name = _array_name(enum)
    constant = None
    if dialect.cpp:
        constant = "inline constexpr" if dialect.at_least("c++17") else "constexpr"
    if site.header:
        array = "constexpr" if dialect.at_least("c++14") else "const"
    elif site.file.is_header:
        linkage = "inline" if dialect.at_least("c++17") else "static"
        array = site.table_specifiers(linkage) if dialect.cpp else "static const"
    else:
        array = constant = "extern const" if dialect.cpp else "const"
    if constant:
        front.include(STDDEF)
    content = Enumerators(site.enumerators(enum.listed))
    site.add("lists", Unformatted([Constant(array, site.type, name, "[]", content)]))
    if site.header:
        # The count tests the members' conditions, whose macros the enum's header may define.
        if any(member.condition for member in enum.listed):
            front.file.needs_definition.add(enum)
        count = Count(constant, _count_name(enum), _sum(site))
        front.add("declarations", Unformatted([count]) if site.for_review else count)
        front.add("declarations", ValuesDeclaration(site.export, site.type, name, count.name))
    else:
        site.add("lists", Unformatted([Count(constant, _count_name(enum), LengthOf(name))]))
    # Before C++17, each file has its own copy of a header's array, which no inline code may use.
    is_one_array = not site.private.has_linkage or dialect.at_least("c++17")
    helpers = Helpers(site)
    if is_one_array and ("constexpr" in array or not helpers.constexpr):
        share_member_array(helpers, name)


def _sum(site: Site) -> Sum:
    if site.for_review:
        return Sum(0, [Term(1, member.identifier, member.condition) for member in site.enum.listed])
    counts = Counter(member.condition for member in site.enum.listed)
    terms = [Term(count, None, condition) for condition, count in counts.items() if condition]
    return Sum(counts[None], terms)
