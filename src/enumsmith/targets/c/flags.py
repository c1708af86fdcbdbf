"""What flags add: their bits as an integer, and printing and parsing of any combination."""

from typing import NamedTuple

from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Call, Cast, Code, Expression, Line, Prototype
from enumsmith.targets.c.dialect import STDDEF, STDINT, STDIO, STRING
from enumsmith.targets.c.functions import PublicFunction
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups.by_text import ParserHead
from enumsmith.targets.c.lookups.by_value import ValueLookup


class Bits(NamedTuple):
    type: str  # The enum's.
    exact: str  # The unsigned type as wide as the enum.
    working: str  # The same, but wide enough that arithmetic does not promote it to int.
    width: int  # Of the working type.
    named: list[Line]  # The mask of the named bits: numbers, or else enumerators.
    numbered: bool
    may_narrow: bool  # The enum may hold fewer bits than the working type.


class FlagsStringHead(Prototype, template="flags.j2"):
    doc = "The labels of the flags in `{input}`, joined by '|'."
    includes = (STRING,)
    may_be_constexpr = False


class FlagsBufferHead(Prototype, template="flags.j2"):
    usual_out = "buffer"
    doc = "Writes the labels of the flags, joined by '|'. Returns the full length, like snprintf."
    includes = (STDDEF,)


class AppendHead(Prototype, template="flags.j2"):
    pass


class Append(Code, template="flags.j2"):
    pass


class FlagsToString(Code, template="flags.j2"):
    bits: Bits
    label: str
    flags: str


class FlagsToBuffer(FlagsToString):
    append: str


class ParseFlags(Code, template="flags.j2"):
    bits: Bits
    find: str


def bits(site: Site) -> Bits:
    enum, dialect = site.enum, site.dialect
    kind = enum.underlying
    width = max(kind.bits, 32)
    site.include(STDINT)
    named = site.enumerators(enum.listed)
    if enum.numbered:
        masks: dict[str | None, int] = {None: 0}
        for member in enum.listed:
            assert member.number
            mask = masks.get(member.condition, 0)
            masks[member.condition] = mask | member.number.value & kind.mask
        named = [Line(f"0x{mask:X}u", condition) for condition, mask in masks.items()]
    fixed = enum.owned and dialect.cpp and kind.bits == width
    exact, working = dialect.uint(kind.bits), dialect.uint(width)
    return Bits(site.type, exact, working, width, named, enum.numbered, not fixed)


def printer(lookup: ValueLookup) -> str:
    """The helper that prints any value: to a std::string in C++, to a buffer in C."""
    label, helpers, site = lookup.nullable(), lookup.helpers, lookup.site

    def make() -> str:
        enum = site.enum
        rows = site.enumerators(
            member
            for member in enum.listed
            if not member.number or (member.number.value & enum.underlying.mask).bit_count() == 1
        )
        if all(row.condition for row in rows):
            rows.append(Line(""))  # A zero, since an array cannot be empty.
        table = helpers.enumerators("flags", rows)
        if site.dialect.cpp:
            site.include(STDIO, STRING)
            body = FlagsToString(bits(site), label, table.name)
            return helpers.function("text", FlagsStringHead, [body], [table], constexpr=False)
        site.include(STDDEF)
        append = helpers.function("append", AppendHead, [Append()])
        body = FlagsToBuffer(bits(site), label, table.name, append)
        return helpers.function("text", FlagsBufferHead, [body], [table])

    return helpers.once(("flags", label), make)


def call_printer(function: PublicFunction, lookup: ValueLookup) -> Call:
    arguments: list[Expression] = [function.input]
    if not function.takes_the_enum:
        arguments = [Cast(function.site.type, function.input)]
    if not function.site.dialect.cpp:
        arguments += [function.prototype.out, function.prototype.size]
    return Call(lookup.helpers.qualified(printer(lookup)), arguments)


def parser(helpers: Helpers, find: str) -> str:
    return helpers.function("flags", ParserHead, [ParseFlags(bits(helpers.site), find)])
