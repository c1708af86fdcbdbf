"""What flags add: their bits as an integer, and printing and parsing of any combination."""

import operator
from functools import reduce
from typing import NamedTuple

from enumsmith.targets.c.builder import Helpers, SharedHelper, Site
from enumsmith.targets.c.by_text import ParserHead, TextLookup
from enumsmith.targets.c.by_value import ColumnLookup
from enumsmith.targets.c.functions import PublicFunction
from enumsmith.targets.c.lookup_tables import member_array
from enumsmith.targets.c.nodes import Call, Code, Expression, Line, Prototype, Unformatted
from enumsmith.targets.c.syntax import STDDEF, STDINT, STDIO, STRING, TYPE_TRAITS


class Bits(NamedTuple):
    type: str  # The enum's.
    exact: str  # The unsigned type that is as wide as the enum, or else `mask` cuts it to that.
    mask: str | None
    working: str  # Wide enough that arithmetic does not promote it to int.
    width: int  # The bits of the working type that are used.
    may_narrow: bool  # The enum may hold fewer bits than `width`.


class NamedBits(Code, template="flags.j2"):
    """The mask of the named bits: numbers, or else enumerators, one a line."""

    bits: Bits
    terms: list[Line]
    are_numbers: bool

    def statement(self, code: Code) -> Code:
        """`code`, which holds this mask, left unformatted if it has a line for each member."""
        return code if self.are_numbers else Unformatted([code])


class DeclareNamed(Code, template="flags.j2"):
    named: NamedBits


class BitsOf(Code, template="flags.j2"):
    bits: Bits
    value: str


class FlagsStringHead(Prototype, template="flags.j2"):
    doc = "The labels of the flags in `{input}`, joined by '|'."
    includes = (STRING,)
    may_be_constexpr = False


class FlagsBufferHead(Prototype, template="flags.j2"):
    usual_out = "buffer"
    doc = "Writes the labels of the flags, joined by '|'. Returns the full length, like snprintf."
    includes = (STDDEF,)
    may_be_constexpr = False


class BitsStringHead(Prototype, template="flags.j2"):
    pass


class BitsBufferHead(Prototype, template="flags.j2"):
    pass


class Append(SharedHelper, template="flags.j2"):
    linkage: str


class AllBits(Code, template="flags.j2"):
    """Two overloads that give every bit of a C++ input, whatever its type."""

    specifiers: str
    name: str
    bits: Bits


class AllBitsInC(Code, template="flags.j2"):
    input: str
    is_parameter: bool  # Anything else may be a bit-field, which `sizeof` does not take.


class FlagsToString(Code, template="flags.j2"):
    bits: Bits
    label: str
    flags: str


class FlagsToBuffer(FlagsToString):
    append: str


class ParseFlags(Code, template="flags.j2"):
    bits: Bits
    find: str
    range_check: Code | None


class RangeCheck(Code, template="flags.j2"):
    bits: Bits
    held: Code
    has_negative: bool
    may_be_scoped: bool  # Then its type is fixed, which only the compiler can tell.


class HeldBits(Code, template="flags.j2"):
    number: int  # Of the members whose numbers are known.
    others: list[Line]


def bits(site: Site) -> Bits:
    enum, dialect = site.enum, site.dialect
    kind = enum.underlying
    width = max(kind.bits, 32)
    site.include(STDINT)
    site.assume("width")
    mask = "0xFFFFFFFFuL" if dialect.fragment and kind.bits == 32 else None
    is_guessed = enum.scanned and not (enum.has_known_type or enum.underlying_at)
    if is_guessed and kind.name == "long long":
        mask = f"~0ull >> (64 - 8 * sizeof({site.type}))"  # It may be narrower, and negative.
    is_fixed = (enum.owned and dialect.cpp) or not enum.is_type
    # Only an exact-width type surely fills 32 bits, since an `unsigned` may have 16.
    is_full = is_fixed and (kind.bits == 64 or kind.name.endswith("32_t"))
    return Bits(site.type, dialect.uint(kind.bits), mask, dialect.uint(width), width, not is_full)


def named_bits(site: Site) -> NamedBits:
    enum = site.enum
    if site.for_review or not enum.numbered:
        return NamedBits(bits(site), site.enumerators(enum.listed), are_numbers=False)
    masks: dict[str | None, int] = {None: 0}
    for member, number in zip(enum.listed, site.numbers(enum.listed), strict=True):
        masks[member.condition] = masks.get(member.condition, 0) | number & enum.underlying.mask
    terms = [Line(f"0x{mask:X}u", condition) for condition, mask in masks.items()]
    return NamedBits(bits(site), terms, are_numbers=True)


def to_string_helper(lookup: ColumnLookup) -> str:
    """The helper that prints any bits: to a std::string in C++, to a buffer in C."""
    helpers, site = lookup.helpers.inside, lookup.site
    label = lookup.nullable()

    def make() -> str:
        flags = member_array(helpers, [m for m in site.enum.listed if lookup.has(m)])
        if not site.is_like_c:
            site.include(STDIO, STRING)
            body = FlagsToString(bits(site), label, flags)
            return helpers.function("join", BitsStringHead, [body], constexpr=False)
        site.include(STDDEF)
        append, _ = helpers.shared("append", lambda name: Append(name, helpers.linkage))
        body = FlagsToBuffer(bits(site), label, flags, append)
        return helpers.function("join", BitsBufferHead, [body], constexpr=False)

    return lookup.helpers.use(helpers.once(("flags", label), make))


def call_to_string(function: PublicFunction, lookup: ColumnLookup) -> Call:
    arguments = [_input_bits(function, lookup.helpers)]
    if function.site.is_like_c:
        arguments += [function.prototype.out, function.prototype.size]
    return Call(to_string_helper(lookup), arguments)


def _input_bits(function: PublicFunction, helpers: Helpers) -> Expression:
    """An input that may be a plain number keeps the bits that the enum could not hold."""
    site, signature = function.site, function.signature
    if signature is None or function.takes_the_enum:
        return BitsOf(bits(site), function.input)
    if not site.dialect.cpp:
        return AllBitsInC(function.input, function.input in signature.parameter_names)

    def make() -> str:
        code = AllBits(helpers.specifiers, helpers.fresh("bits"), bits(site))
        site.add("helpers", code)
        return code.name

    return Call(helpers.use(helpers.once("all bits", make)), [function.input])


def parser(lookup: TextLookup) -> str:
    """The helper that parses the enum: any combination, if it is flags."""
    helpers, site, find = lookup.helpers, lookup.site, lookup.helper()
    if not site.enum.flags:
        return helpers.use(find)
    body = ParseFlags(bits(site), find, _range_check(site))
    return helpers.use(helpers.function("parse", ParserHead, [body]))


def _range_check(site: Site) -> Code | None:
    """In C++, an enum with no fixed type holds no bit above the highest of its members."""
    enum = site.enum
    if enum.has_fixed_type or not (site.dialect.cpp or site.file.is_header):
        return None
    may_be_scoped = enum.kind == "class"
    if may_be_scoped:
        if site.dialect.fragment:  # It can include nothing.
            return None
        site.include(TYPE_TRAITS)
    members = [member for member in enum.members if not member.same_as]
    is_counted = enum.numbered and not site.for_review
    counted = [member for member in members if is_counted and not member.condition]
    numbers = site.numbers(counted) if counted else []
    others = site.enumerators(member for member in members if not is_counted or member.condition)
    held = HeldBits(reduce(operator.or_, (~n if n < 0 else n for n in numbers), 0), others)
    declaration = Unformatted([held]) if others else held
    return RangeCheck(bits(site), declaration, any(n < 0 for n in numbers), may_be_scoped)
