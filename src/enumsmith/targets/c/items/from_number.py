"""The item `from_number`.

A number becomes the enum only once it is known to be valid, since the conversion may cut it short.
"""

from enumsmith.model import Enum, Member, Symbol
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.by_text import SetOut
from enumsmith.targets.c.by_value import IfEqual
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.nodes import (
    Arm,
    Break,
    Cast,
    Code,
    Discard,
    Expression,
    Prototype,
    Return,
    Statements,
    Switch,
    TypeName,
)
from enumsmith.targets.c.options import CItem
from enumsmith.targets.c.syntax import STDBOOL, Dialect, widest_type

_FROM_NUMBER = FunctionOptions("from_number", "number")


class FromNumberHead(Prototype, template="items/from_number.j2"):
    doc = "Converts `{input}` if it is valid. If not, returns false and leaves `{out}` as it was."
    includes = (STDBOOL,)


class RefuseOutside(Code, template="items/from_number.j2"):
    input: str
    lowest: Expression | None  # None where the input's type holds nothing beyond.
    highest: Expression | None


class RefuseBits(Code, template="items/from_number.j2"):
    bits: flags.Bits
    input: str
    may_change: bool  # As it becomes the enum's real type, whose sign may not be the schema's.


class FromNumber(CItem):
    name = "from_number"
    summary = "A checked conversion from a number."

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        name = _FROM_NUMBER.name_for(enum, dialect)
        return [self.symbol(enum, "function", name, f"cell,{enum.name}&")]

    def plan(self, site: Site) -> None:
        enum = site.enum
        wide = TypeName(widest_type(enum.underlying))
        function = PublicFunction(site, _FROM_NUMBER, FromNumberHead, other=wide)
        number = function.input
        accept = SetOut(function.prototype.target, Cast(site.type, number))
        if enum.flags:
            named = flags.named_bits(site)
            may_change = enum.underlying.bits < 64 or bool(named.bits.mask)
            test = RefuseBits(named.bits, number, may_change)
            function.publish([named.statement(flags.DeclareNamed(named)), test, accept])
        elif _is_unbroken_run(site):
            function.publish([_range_test(site, number), accept])
        else:
            function.publish([*_member_tests(function, accept), Return("false")])


def _is_unbroken_run(site: Site) -> bool:
    """Whether every number between two members is surely a member too."""
    members = site.enum.listed
    if site.for_review or not members or any(member.condition for member in members):
        return False
    return site.numbers_pass(members, lambda known: max(known) - min(known) == len(known) - 1)


def _range_test(site: Site, number: str) -> Code:
    kind, members = site.enum.underlying, site.enum.listed
    run = dict(zip(site.numbers(members), members, strict=True))
    low, high = min(run), max(run)
    is_as_wide_as_input = kind.bits == 64
    lowest = None if is_as_wide_as_input and low == kind.lowest else _widened(site, run[low])
    highest = None if is_as_wide_as_input and high == kind.highest else _widened(site, run[high])
    return RefuseOutside(number, lowest, highest)


def _member_tests(function: PublicFunction, accept: Code) -> Statements:
    site = function.site
    cases: dict[str | None, list[Expression]] = {}
    for member in site.enum.listed:
        cases.setdefault(member.condition, []).append(_widened(site, member))
    arms = [Arm(own, [accept], condition) for condition, own in cases.items()]
    unused = [] if None in cases else [Discard([function.input, function.prototype.out])]
    if not site.may_switch:
        return [*unused, IfEqual(function.input, arms)]
    return [*unused, Switch(function.input, arms, [Break()])]


def _widened(site: Site, member: Member) -> Expression:
    enum, kind = site.enum, site.enum.underlying
    number: Expression = site.enumerator(member)
    if site.dialect.may_turn_negative(enum):
        number = Cast("unsigned", number)
    elif not (enum.is_type or enum.owned or kind.signed):
        number = Cast(site.type, number)  # A macro may say -1 for the highest number.
    # An external enum may have a type whose width only the compiler knows.
    needs_cast = enum.kind == "class" or kind.bits == 64 or (enum.is_type and not enum.owned)
    return Cast(widest_type(kind), number) if needs_cast else number
