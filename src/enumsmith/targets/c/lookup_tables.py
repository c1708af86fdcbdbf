"""The private tables that an enum's lookups share: its row index, string pools and hash slots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from enumsmith.lookup import (
    GOLDEN,
    DenseRange,
    HashFunction,
    PerfectHash,
    hash_numbers,
    paginate_pool,
    plan_number_index,
    pool_offsets,
)
from enumsmith.model import Enum, Member, Spelling
from enumsmith.targets.c.builder import Enumerators, Helpers, SharedHelper
from enumsmith.targets.c.nodes import Cast, Code, Element, Expression, Line, Prototype
from enumsmith.targets.c.syntax import LONGEST_C_STRING, LONGEST_CPP_STRING, STDDEF, STDINT


class HashMacros(SharedHelper, template="hash_slots.j2"):
    """The macros of the hashing code, which stand before the shared helpers that use them."""

    for_texts: bool = False


class EndHashMacros(Code, template="hash_slots.j2"):
    macros: HashMacros


class Probing(SharedHelper, template="hash_slots.j2"):
    """From a hash to a position, through the slots of a perfect hash."""

    specifiers: str
    constant: str  # The specifiers of a constant.
    plan: str
    golden: str
    mix: str
    multiplier: str
    slot: str
    golden_number: ClassVar[int] = GOLDEN


class SlotPlan(Code, template="hash_slots.j2"):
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


class RowHead(Prototype, template="row_index.j2"):
    pass


class SpanIndex(Code, template="row_index.j2"):
    unsigned: str  # The type in which the offset is computed.
    lowest: str | None  # The enumerator, unless its number is 0.
    slots: str | None
    count: str


class HashIndex(Code, template="row_index.j2"):
    prober: ProbeNames
    slots: str
    plan: str
    low_half: bool
    values: str
    count: str


@dataclass(frozen=True)
class RowIndex:
    """From a value to its row. All of an enum's tables share this one index."""

    index: str  # The helper that gives a value's row, or else `count`.
    count: str


def row_members(enum: Enum) -> list[Member]:
    """Only members that always exist have a row, since the others would move those after them."""
    return [member for member in enum.listed if member.condition is None]


def row_index(helpers: Helpers) -> RowIndex | None:
    """For an enum that has numbers. None if no hash is found."""
    return helpers.once("rows", lambda: _new_row_index(helpers.inside))


def _new_row_index(helpers: Helpers) -> RowIndex | None:
    site, own = helpers.site, row_members(helpers.site.enum)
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
        body = _span_index(helpers, own, layout, count)
    else:
        prober = probe_helpers(helpers)
        slots, plan = slot_table(helpers, "value_slots", layout)
        named = helpers.constant(
            "numbers", "value_plan", site.dialect.struct(prober.plan), plan, ""
        )
        body = HashIndex(prober, slots, named, low_half, member_array(helpers, own), count)
    return RowIndex(helpers.function("row", RowHead, [body]), count)


def _span_index(helpers: Helpers, own: list[Member], span: DenseRange, count: str) -> SpanIndex:
    site, enum = helpers.site, helpers.site.enum
    # An external type may be wider than the schema says, and a fragment has no exact types.
    is_narrow = enum.owned and enum.underlying.bits <= 32 and not site.dialect.fragment
    lowest = site.enumerator(own[site.numbers(own).index(span.lowest)]) if span.lowest else None
    slots = helpers.numbers("rows", span.slots) if span.slots else None
    return SpanIndex(site.dialect.uint(32 if is_narrow else 64), lowest, slots, count)


def member_at(helpers: Helpers, row: str, own: Sequence[Member]) -> Expression:
    """The member at a position in `own`."""
    site = helpers.site
    if site.numbers_pass(own, lambda known: known == list(range(len(known)))):
        return Cast(site.type, row)
    return Element(member_array(helpers, own), row)


def member_array(helpers: Helpers, listed: Sequence[Member]) -> str:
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


def share_member_array(helpers: Helpers, array: str) -> None:
    """Offer a public array of the listed members, so that no helper needs its own."""
    helpers.once("public values", lambda: array)


class Pool(NamedTuple):
    """An enum's texts, in one block of characters. All its lookups share it where they can."""

    role: str
    texts: list[str]
    characters: str
    offsets: str  # In a single page, they have the end of the last text too.
    page_shift: int | None  # Set if there are several pages.


class TextRow(NamedTuple):
    text: str
    identifier: str
    starts_page: bool
    terminated: bool  # By a NUL that is written out.


class TextRows(Code, template="tables.j2"):
    rows: list[TextRow]
    padding: int


class TextAtHead(Prototype, template="tables.j2"):
    usual_input = "row"


class TextAt(Code, template="tables.j2"):
    pool: Pool


def text_pool(
    helpers: Helpers, role: str, texts: Sequence[Spelling], *, padded: bool = False
) -> Pool:
    """A pool that starts with these texts. If `padded`, any can be read at the longest's size.

    Parsers are planned first and list the labels first, so to_string can mostly use their pool.
    """
    wanted = [spelling.text for spelling in texts]
    known: list[tuple[Pool, bool]] = helpers.once("pools", list)
    for other, is_padded in known:
        fits = (
            is_padded and other.texts == wanted if padded else other.texts[: len(wanted)] == wanted
        )
        if fits:
            return other
    made = _new_pool(helpers, role, texts, padded)
    known.append((made, padded))
    return made


def text_at(helpers: Helpers, texts: Pool) -> str:
    """The helper that gives the text at a position."""
    helpers.site.include(STDDEF)
    return helpers.once(
        texts.characters, lambda: helpers.function(texts.role, TextAtHead, [TextAt(texts)])
    )


def _new_pool(helpers: Helpers, role: str, spellings: Sequence[Spelling], padded: bool) -> Pool:
    sizes = [len(spelling.text.encode()) for spelling in spellings]
    padding = max(sizes) if padded else 0
    limit = LONGEST_CPP_STRING if helpers.site.dialect.cpp else LONGEST_C_STRING
    offsets, bits = pool_offsets(sizes), 16  # The shared parser reads only 16-bit offsets.
    starts, extent, shift = set(), "[]", None
    if offsets[-1] + padding >= limit:
        pages = paginate_pool(sizes, limit, padding)
        offsets, bits, padding = pages.offsets, 0, 0
        starts, extent, shift = set(pages.starts[1:]), f"[][{pages.width}]", pages.shift
    rows = [
        # A text of the greatest length fills its page, so it must end with the literal's own NUL.
        TextRow(text, member.identifier, at in starts, sizes[at] < limit)
        for at, (text, member) in enumerate(spellings)
    ]
    name = "labels" if role == "label" else f"{role}_texts"
    characters = helpers.constant("rows", name, "char", TextRows(rows, padding), extent)
    offset_table = helpers.numbers(f"{role}_offsets", offsets, bits if padded else 0)
    return Pool(role, [row.text for row in rows], characters, offset_table, shift)


def probe_helpers(helpers: Helpers, *, for_texts: bool = False) -> ProbeNames:
    site, fresh = helpers.site, helpers.site.private.fresh
    site.include(STDDEF, STDINT)

    def macros(name: str) -> HashMacros:
        code = HashMacros(name)
        site.unconditional.add_shared(EndHashMacros(code)).order = 1
        return code

    def make(name: str) -> Probing:
        names = map(fresh, ["slot_plan", "golden_ratio", "mix", "multiplier", "slot_at"])
        return Probing(name, helpers.specifiers, helpers.scalar_specifiers, *names)

    Helpers(site.unconditional).shared("macros", macros)[1].for_texts |= for_texts
    probe, code = helpers.shared("probe", make)
    scope = probe.removesuffix(code.name)
    return ProbeNames(probe, scope + code.multiplier, scope + code.mix, scope + code.plan)


def slot_table(helpers: Helpers, role: str, table: PerfectHash) -> tuple[str, SlotPlan]:
    """Add the slots, as bytes, so that one helper can read those of any enum."""
    size = max(1, (table.last.bit_length() + 7) // 8)
    data = b"".join(slot.to_bytes(size, "little") for slot in table.slots)
    first_bits, second_bits = (*table.bits, 0)[:2]
    plan = SlotPlan(table.last, size, table.function, first_bits, second_bits)
    return helpers.numbers(role, data), plan
