"""From a value to its row, and back. All of an enum's tables share this one index.

Only members that always exist have a row, since the others would move those after them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from enumsmith.lookup import DenseRange, PerfectHash, hash_numbers, plan_number_index
from enumsmith.model import Enum, Member
from enumsmith.targets.c.code.helpers import Enumerators, Helpers
from enumsmith.targets.c.code.nodes import Code, Expression, Line
from enumsmith.targets.c.code.prototypes import Prototype
from enumsmith.targets.c.code.statements import Cast, Element
from enumsmith.targets.c.language.dialect import STDDEF, STDINT
from enumsmith.targets.c.lookups import probing


class RowHead(Prototype, template="rows.j2"):
    pass


class SpanIndex(Code, template="rows.j2"):
    unsigned: str  # The type in which the offset is computed.
    lowest: str | None  # The enumerator, unless its number is 0.
    slots: str | None
    count: str


class HashIndex(Code, template="rows.j2"):
    prober: probing.ProbeNames
    slots: str
    plan: str
    low_half: bool
    values: str
    count: str


@dataclass(frozen=True)
class Rows:
    index: str  # The helper that gives a value's row, or else `count`.
    count: str


def members(enum: Enum) -> list[Member]:
    return [member for member in enum.listed if member.condition is None]


def rows(helpers: Helpers) -> Rows | None:
    """For an enum that has numbers. None if no hash is found."""
    return helpers.once("rows", lambda: _index(helpers.inside))


def share_values(helpers: Helpers, array: str) -> None:
    """Offer a public array of the listed members, so that no helper needs its own."""
    helpers.once("public values", lambda: array)


def values(helpers: Helpers, listed: Sequence[Member]) -> str:
    """An array of the enumerators of `listed`, which are some or all of the listed members."""
    site = helpers.site
    if len(listed) == len(site.enum.listed) and helpers.has("public values"):
        return helpers.once("public values", str)
    lines = site.enumerators(listed)
    if all(line.condition for line in lines):
        lines.append(Line(f"({site.type})0"))  # An array cannot be empty.
    array = helpers.once(
        ("values", tuple(lines)),
        lambda: helpers.constant("rows", "members", site.type, Enumerators(lines)),
    )
    return helpers.use(array)


def value_at(helpers: Helpers, row: str, own: Sequence[Member]) -> Expression:
    """The member at a position in `own`."""
    site = helpers.site
    if site.numbers_pass(own, lambda known: known == list(range(len(known)))):
        return Cast(site.type, row)
    return Element(values(helpers, own), row)


def _index(helpers: Helpers) -> Rows | None:
    site, own = helpers.site, members(helpers.site.enum)
    low_half = site.dialect.may_turn_negative(site.enum)
    layout: DenseRange | PerfectHash | None
    if low_half:
        layout = hash_numbers([number << 32 for number in site.numbers(own)])
    else:
        layout = plan_number_index(site.numbers(own))
    if layout is None:
        return None
    site.include(STDDEF, STDINT)
    count = helpers.scalar("row_count", site.dialect.size_t, str(len(own)))
    body: Code
    if isinstance(layout, DenseRange):
        body = _span(helpers, own, layout, count)
    else:
        prober = probing.prober(helpers)
        slots, plan = probing.slots(helpers, "value_slots", layout)
        named = helpers.constant(
            "numbers", "value_plan", site.dialect.struct(prober.plan), plan, ""
        )
        body = HashIndex(prober, slots, named, low_half, values(helpers, own), count)
    return Rows(helpers.function("row", RowHead, [body]), count)


def _span(helpers: Helpers, own: list[Member], span: DenseRange, count: str) -> SpanIndex:
    site, enum = helpers.site, helpers.site.enum
    # An external type may be wider than the schema says, and a fragment has no exact types.
    is_narrow = enum.owned and enum.underlying.bits <= 32 and not site.dialect.fragment
    lowest = site.enumerator(own[site.numbers(own).index(span.lowest)]) if span.lowest else None
    slots = helpers.numbers("rows", span.slots) if span.slots else None
    return SpanIndex(site.dialect.uint(32 if is_narrow else 64), lowest, slots, count)
