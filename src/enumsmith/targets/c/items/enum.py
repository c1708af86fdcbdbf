"""The item `enum`: an owned enum's definition, and the operators of flags."""

from typing import NamedTuple

from enumsmith.model import Enum, EnumKind, Member, Number, Symbol
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Fields
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.nodes import Code, Comment, Unformatted
from enumsmith.targets.c.options import CItem
from enumsmith.targets.c.syntax import STDINT, Dialect, character_literal, integer_literal


class Enumerator(NamedTuple):
    identifier: str
    value: str | None
    deprecation: Code | None
    doc: Comment | None
    condition: str | None


class Definition(Code, template="items/enum.j2"):
    doc: Comment | None
    name: str
    kind: EnumKind
    underlying: str | None
    enumerators: list[Enumerator]


class Constants(Definition):
    pass


class ConstantsAsEnumerators(Definition):
    pass


class ConstantsAsMacros(Definition):
    pass


class Deprecated(Code, template="items/enum.j2"):
    message: str


class DefineDeprecated(Code, template="items/enum.j2"):
    pass


class Operators(Code, template="items/enum.j2"):
    bits: flags.Bits
    flip: Code


class FlipNamed(Code, template="items/enum.j2"):
    named: flags.NamedBits


class EnumItem(CItem):
    name = "enum"
    summary = "The definition of an owned enum."
    options = (FOR,)
    defines_enum = True

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        return None if enum.owned else "is external"

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return []  # The type and its enumerators are the enum's own, whoever declares it.

    def plan(self, site: Site) -> None:
        site = site.front
        enum, dialect = site.enum, site.dialect
        if not enum.is_type:
            site.add("types", _constants(site))
            return
        underlying = None
        # A fixed type makes every number of that type a valid value of an unscoped enum too.
        if dialect.cpp and (enum.kind != "class" or enum.underlying.name != "int"):
            underlying = dialect.integer(enum.underlying)
            if enum.underlying.is_exact_width:
                site.include(STDINT, always=True)
        doc = _comment(enum.doc)
        site.add("types", Definition(doc, enum.name, enum.kind, underlying, _enumerators(site)))
        if enum.flags and dialect.cpp:
            named = flags.named_bits(site)
            site.add("types", Operators(named.bits, named.statement(FlipNamed(named))))


def _constants(site: Site) -> Code:
    enum, dialect = site.enum, site.dialect
    form: type[Definition] = Constants
    if not dialect.cpp:
        fit = all(m.number and -(2**31) <= m.number.value < 2**31 for m in enum.members)
        form = ConstantsAsEnumerators if fit else ConstantsAsMacros
    enumerators = _enumerators(site, counts=form is ConstantsAsEnumerators)
    underlying = dialect.integer(enum.underlying)
    code = form(_comment(enum.doc), enum.name, enum.kind, underlying, enumerators)
    return Unformatted([code]) if form is ConstantsAsMacros else code


def _comment(doc: str | None) -> Comment | None:
    return Comment(doc) if doc else None


def _enumerators(site: Site, counts: bool = True) -> list[Enumerator]:
    """With `counts`, the compiler numbers a member that has no value."""
    enumerators = []
    earlier: dict[str, Member] = {}
    anchor = None  # The last member that always exists, and from which the next can count.
    counted: int | None = 0  # What the compiler would give the next enumerator, if that is sure.
    for member in site.enum.members:
        assert member.number
        implied = counts and member.number.notation == "counted" and member.number.value == counted
        value = None
        if member.same_as or not implied:
            value = _value(site.enum, member, earlier)
            if site.for_review and anchor and not member.same_as:
                value = _relative(member.number, anchor) or value
        deprecation, doc = _deprecation(site, member), _comment(member.doc)
        enumerators.append(Enumerator(member.identifier, value, deprecation, doc, member.condition))
        earlier[member.word] = member
        is_step = not site.enum.flags or member.number.value.bit_count() == 1
        if is_step and not (member.condition or member.same_as):
            anchor = member
        counted = None if member.condition else member.number.value + 1
    return enumerators


def _relative(number: Number, anchor: Member) -> str | None:
    """A number that the schema counts, in a form that holds when a member is added above."""
    assert anchor.number
    if number.notation == "counted":
        step = number.value - anchor.number.value
        return f"{anchor.identifier} + {step}" if 0 < step < 2**15 else None
    if number.notation == "next bit" and anchor.number.value > 0:
        factor = number.value // anchor.number.value
        return f"{anchor.identifier} * {factor}L" if factor < 2**31 else None
    return None


def _deprecation(site: Site, member: Member) -> Code | None:
    if not member.deprecated:
        return None
    if not site.dialect.at_least("c++17"):
        site.file.macros.add(DefineDeprecated)
    return Deprecated("" if member.deprecated is True else member.deprecated)


def _value(enum: Enum, member: Member, earlier: dict[str, Member]) -> str:
    assert member.number
    number, notation, parts = member.number
    words = [member.same_as] if member.same_as else parts
    exist = (w in earlier and earlier[w].condition in (None, member.condition) for w in words)
    if words and all(exist):
        return " | ".join(earlier[word].identifier for word in words)
    if notation == "character":
        return character_literal(chr(number))
    if notation in ("shift", "next bit"):
        shift = number.bit_length() - 1
        # An int may have only 16 bits, and a long only 32.
        length = "LL" if shift > 31 else "L" if shift > 14 else ""
        sign = "" if enum.underlying.signed and shift < 31 else "U"
        return f"1{sign}{length} << {shift}"
    return integer_literal(number, hexadecimal=notation in ("hex", "union"))
