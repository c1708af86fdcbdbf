"""The item `values`: an array of the values, their count, and is_valid."""

from collections import Counter
from collections.abc import Iterator

from enumsmith.diagnostics import quote
from enumsmith.model import Enum, Symbol
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Constant, Enumerators, Helpers, Site
from enumsmith.targets.c.by_value import FromValueHead, ValueLookup
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.lookup_tables import share_member_array
from enumsmith.targets.c.nodes import Call, Code, Line, Return, Statements, TypeName, Unformatted
from enumsmith.targets.c.options import CItem, COutput, OptionError, Phase
from enumsmith.targets.c.syntax import STDBOOL, STDDEF, Dialect

_IS_VALID = FunctionOptions("is_valid")


class Count(Code, template="items/values.j2"):
    specifiers: str | None  # None makes it an enumerator, C's only integer constant.
    name: str
    size: Code


class Sum(Code, template="items/values.j2"):
    first: int
    terms: list[Line]
    are_members: bool  # Each counts as 1. Or else the terms are numbers.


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
            self.symbol(enum, "variable", f"{enum.stem}_values"),
            self.symbol(enum, "variable", f"{enum.stem}_values_count"),
        ]

    def plan(self, site: Site) -> None:
        _add_array(site)
        result = TypeName("bool", includes=(STDBOOL,))
        function = PublicFunction(site, _IS_VALID, FromValueHead, other=result)
        function.publish(_validity(function))


def _validity(function: PublicFunction) -> Statements:
    site, value = function.site, function.input
    if site.enum.flags:
        named = flags.named_bits(site)
        return [named.statement(flags.DeclareNamed(named)), OnlyNamedBits(named.bits, value)]
    lookup = ValueLookup(Helpers(site))
    if not any(member.condition for member in site.enum.listed) and (row := lookup.row(value)):
        return [HasRow(*row)]
    return lookup.statements(value, function.local, [Return("false")])


def _add_array(site: Site) -> None:
    enum, dialect, front = site.enum, site.dialect, site.front
    name, count_name = f"{enum.stem}_values", f"{enum.stem}_values_count"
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
        count = Count(constant, count_name, _sum(site))
        front.add("declarations", Unformatted([count]) if site.for_review else count)
        front.add("declarations", ValuesDeclaration(site.export, site.type, name, count_name))
    else:
        site.add("lists", Unformatted([Count(constant, count_name, LengthOf(name))]))
    # Before C++17, each file has its own copy of a header's array, which no inline code may use.
    is_one_array = not site.private.has_linkage or dialect.at_least("c++17")
    helpers = Helpers(site)
    if is_one_array and ("constexpr" in array or not helpers.constexpr):
        share_member_array(helpers, name)


def _sum(site: Site) -> Sum:
    if site.for_review:
        return Sum(0, [Line(m.identifier, m.condition) for m in site.enum.listed], are_members=True)
    counts = Counter(member.condition for member in site.enum.listed)
    terms = [Line(str(count), condition) for condition, count in counts.items() if condition]
    return Sum(counts[None], terms, are_members=False)
