"""The item `values`: an array of the values, their count, and is_valid."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from enumsmith.diagnostics import quote
from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Symbol
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Arm, Break, Code, Line, Prototype, Return, Switch, Unformatted
from enumsmith.targets.c.dialect import STDBOOL, STDDEF, Dialect
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.helpers import EnumeratorArray
from enumsmith.targets.c.lookups.by_value import sentinel_arms
from enumsmith.targets.c.output import CItem, COutput, OptionFault

_IS_VALID = FunctionOptions("is_valid")


class ValidatorHead(Prototype, template="items/values.j2"):
    includes = (STDBOOL,)


class Count(Code, template="items/values.j2"):
    specifiers: str | None  # None makes it an enumerator, C's only integer constant.
    name: str
    terms: list[Line]


class ValuesDeclaration(Code, template="items/values.j2"):
    type: str
    name: str
    count: str


class OnlyNamedBits(Code, template="items/values.j2"):
    bits: flags.Bits
    input: str


class Values(CItem):
    name = "values"
    summary = "An array of the values, their count, and is_valid."

    def faults(self, output: COutput) -> Iterator[OptionFault]:
        for enum in self.enums:
            if not enum.listed:
                message = f"{quote(enum.name)} has only sentinels, so 'values' would be empty"
                yield OptionFault("", message, "leave it out with 'for'")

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
            function.publish([OnlyNamedBits(flags.bits(site), function.input)])
        else:
            function.publish([_switch(site, function.input), Return("false")])


def _array_name(enum: Enum) -> str:
    return f"{enum.stem}_values"


def _count_name(enum: Enum) -> str:
    return f"{enum.stem}_values_count"


def _add_array(site: Site) -> None:
    enum, dialect, front = site.enum, site.dialect, site.front
    counts = Counter[str | None]({None: 0})
    counts.update(member.condition for member in enum.listed)
    terms = [Line(str(number), condition) for condition, number in counts.items()]
    constant = None
    if dialect.cpp:
        constant = "inline constexpr" if dialect.at_least("c++17") else "constexpr"
    if site.header:
        array = "const"
    elif site.file.is_header:
        array = constant or "static const"
    else:
        array = constant = "extern const" if dialect.cpp else "const"
    if constant:
        front.include(STDDEF)
    front.add("definitions", Count(constant, _count_name(enum), terms))
    if site.header:
        front.add("definitions", ValuesDeclaration(site.type, _array_name(enum), _count_name(enum)))
    table = EnumeratorArray(array, _array_name(enum), site.type, site.enumerators(enum.listed))
    site.add("definitions", Unformatted([table]))


def _switch(site: Site, input_: str) -> Switch:
    arms = [
        Arm([site.enumerator(member) for member in run], [Return("true")], condition)
        for condition, run in groupby(site.enum.listed, lambda member: member.condition)
    ]
    if site.enum.exhaustive:
        return Switch(input_, [*arms, *sentinel_arms(site)])
    return Switch(input_, arms, [Break()])
