"""From a hash to a position, through the slots of a perfect hash."""

from typing import ClassVar, NamedTuple

from enumsmith.lookup import GOLDEN, HashFunction, PerfectHash
from enumsmith.targets.c.code.helpers import Helpers, SharedHelper
from enumsmith.targets.c.code.nodes import Code
from enumsmith.targets.c.language.dialect import STDDEF, STDINT


class HashMacros(SharedHelper, template="probing.j2"):
    """Stands before the shared helpers that use them."""

    for_texts: bool = False


class EndHashMacros(Code, template="probing.j2"):
    macros: HashMacros


class Probing(SharedHelper, template="probing.j2"):
    specifiers: str
    constant: str  # The specifiers of a constant.
    plan: str
    golden: str
    mix: str
    multiplier: str
    slot: str
    golden_number: ClassVar[int] = GOLDEN


class SlotPlan(Code, template="probing.j2"):
    last: int
    slot_bytes: int
    function: HashFunction
    first_bits: int
    second_bits: int


class ProbeNames(NamedTuple):
    """The shared helpers, as the code of one enum spells them."""

    probe: str
    multiplier: str
    mix: str
    plan: str


def prober(helpers: Helpers, *, for_texts: bool = False) -> ProbeNames:
    site, fresh = helpers.site, helpers.site.private.fresh
    site.include(STDDEF, STDINT)

    def macros(name: str) -> HashMacros:
        code = HashMacros(name)
        site.unconditional.add("shared helpers", EndHashMacros(code)).order = 1
        return code

    def make(name: str) -> Probing:
        names = map(fresh, ["slot_plan", "golden_ratio", "mix", "multiplier", "slot_at"])
        return Probing(name, helpers.specifiers, helpers.scalar_specifiers, *names)

    Helpers(site.unconditional).shared("macros", macros)[1].for_texts |= for_texts
    probe, code = helpers.shared("probe", make)
    scope = probe.removesuffix(code.name)
    return ProbeNames(probe, scope + code.multiplier, scope + code.mix, scope + code.plan)


def slots(helpers: Helpers, role: str, table: PerfectHash) -> tuple[str, SlotPlan]:
    """Add the slots, as bytes, so that one helper can read those of any enum."""
    size = max(1, (table.last.bit_length() + 7) // 8)
    data = b"".join(slot.to_bytes(size, "little") for slot in table.slots)
    first_bits, second_bits = (*table.bits, 0)[:2]
    plan = SlotPlan(table.last, size, table.function, first_bits, second_bits)
    return helpers.numbers(role, data), plan
