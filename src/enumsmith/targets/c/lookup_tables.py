"""Cells, and the private tables that an enum's lookups share: rows, string pools and hash slots."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, TypeVar

from enumsmith import lookup
from enumsmith.lookup import DenseRange, PerfectHash
from enumsmith.model import INTEGER_TYPES, Cell, Column, Enum, Member, Spelling
from enumsmith.targets.c import signatures, syntax
from enumsmith.targets.c.builder import Enumerators, Helpers, SharedHelper, Site
from enumsmith.targets.c.nodes import (
    Cast,
    Code,
    Element,
    Expression,
    Line,
    Prototype,
    StringLiteral,
    TypeName,
)
from enumsmith.targets.c.syntax import STDBOOL, STDDEF, STDINT

_NARROW_TYPES = ("unsigned char", "signed char", "unsigned short", "short")

Names = dict[str, str]  # Of shared helpers, by role.


class HelperGroup(SharedHelper):
    """Shared helpers that stand together. `names` also has those that they use."""

    helpers: Helpers
    names: Names


Group = TypeVar("Group", bound=HelperGroup)


class HashMacros(SharedHelper, template="hash_slots.j2"):
    """The macros of the hashing code, which stand before the shared helpers that use them."""

    for_texts: bool = False


class EndHashMacros(Code, template="hash_slots.j2"):
    macros: HashMacros


class Probing(HelperGroup, template="hash_slots.j2"):
    """From a hash to a position, through the slots of a perfect hash."""

    golden_number: ClassVar[int] = lookup.GOLDEN


class SlotPlan(Code, template="hash_slots.j2"):
    table: PerfectHash
    slot_bytes: int


class HashedRow(Code, template="hash_slots.j2"):
    """The only row that can have the number."""

    names: Names
    slots: str
    plan: str
    number: Expression


class RowHead(Prototype, template="row_index.j2"):
    pass


class SpanIndex(Code, template="row_index.j2"):
    unsigned: str  # The type in which the offset is computed.
    lowest: str | None  # The enumerator, unless its number is 0.
    slots: str | None
    count: str


class HashIndex(Code, template="row_index.j2"):
    row: HashedRow
    low_half: bool
    values: str
    count: str


class CellRows(Code, template="tables.j2"):
    rows: list[tuple[Expression, str]]  # Each cell, with its member's identifier.


class TextRows(Code, template="tables.j2"):
    rows: Sequence[Spelling]
    page_starts: set[int]
    # A text of the greatest length fills its page, so it must end with the literal's own NUL.
    unterminated: set[int]
    padding: int


class Pool(NamedTuple):
    """An enum's texts, in one block of characters. All its lookups share it where they can."""

    role: str
    texts: list[str]
    is_padded: bool
    characters: str
    offsets: str  # In a single page, they have the end of the last text too.
    page_shift: int | None  # Set if there are several pages.


class TextAtHead(Prototype, template="tables.j2"):
    usual_input = "row"


class TextAt(Code, template="tables.j2"):
    pool: Pool


def row_members(enum: Enum) -> list[Member]:
    """Only members that always exist have a row, since the others would move those after them."""
    return [member for member in enum.listed if member.condition is None]


def row_index(helpers: Helpers) -> tuple[str, str] | None:
    """The function that gives a value's row or else their count, and that count.

    All of an enum's tables share them. None if no hash is found.
    """
    if not (index := helpers.once("rows", lambda: _new_row_index(helpers.inside))):
        return None
    function, count = index
    return helpers.use(function), helpers.use(count)


def _new_row_index(helpers: Helpers) -> tuple[str, str] | None:
    site, enum = helpers.site, helpers.site.enum
    members = row_members(enum)
    numbers, low_half = site.numbers(members), site.dialect.may_turn_negative(enum)
    layout: DenseRange | PerfectHash | None
    if low_half:
        layout = lookup.hash_numbers([number << 32 for number in numbers])
    else:
        layout = lookup.plan_number_index(numbers)
    if layout is None:
        return None
    site.include(STDDEF, STDINT)
    count = helpers.scalar("row_count", site.dialect.size_t, str(len(members)))
    body: Code
    if isinstance(layout, DenseRange):
        # An external type may be wider than the schema says, and a fragment has no exact types.
        is_narrow = enum.owned and enum.underlying.bits <= 32 and not site.dialect.fragment
        lowest = site.enumerator(members[numbers.index(layout.lowest)]) if layout.lowest else None
        slots = helpers.numbers("rows", layout.slots) if layout.slots else None
        body = SpanIndex(site.dialect.uint(32 if is_narrow else 64), lowest, slots, count)
    else:
        row = hashed_row(helpers, "value", layout, site.local["number"])
        body = HashIndex(row, low_half, member_array(helpers, members), count)
    return helpers.function("row", RowHead, [body]), count


def member_at(helpers: Helpers, row: str, members: Sequence[Member]) -> Expression:
    if helpers.site.numbers_pass(members, lambda known: known == list(range(len(known)))):
        return Cast(helpers.site.type, row)
    return Element(member_array(helpers, members), row)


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


def cell_type(column: Column, site: Site) -> TypeName:
    dialect, kind = site.dialect, column.type
    if column.target:
        return TypeName(dialect.type_of(column.target, _qualifier(column.target, site)))
    if kind.kind == "text":
        return TypeName("const char*")
    if kind.name == "size_t" and kind.integer:
        return TypeName(dialect.size_t, includes=(STDDEF,))
    if kind.integer and kind.integer.is_exact_width:
        return TypeName(dialect.integer(kind.integer), includes=(STDINT,))
    return TypeName(*syntax.around_name(kind.name), signatures.includes(kind.name))


def cell_literal(column: Column, cell: Cell, site: Site) -> Expression:
    if column.target:
        member = column.target.by_word[cell.text]
        site.file.needs_definition.add(column.target)
        return _qualifier(column.target, site) + site.dialect.enumerator(column.target, member)
    if column.type.kind == "text":
        return StringLiteral(cell.text)
    is_whole = cell.text.removeprefix("-").isdigit()
    match column.type.kind:
        case "char":
            return syntax.character_literal(cell.text)
        case "integer":
            return syntax.integer_literal(int(cell.value), hexadecimal=not is_whole)
        case "real":
            suffix = "f" if column.type.name == "float" else ""
            return cell.text + (".0" if is_whole else "") + suffix
        case "bool":
            site.include(STDBOOL)
            return cell.text
    return syntax.with_block_comments(cell.text)  # A // comment would swallow the rest of the line.


def _qualifier(target: Enum, site: Site) -> str:
    """What leads from the site's namespace to that of `target`. Macros are in none."""
    is_declared = target.is_type or target.owned
    is_apart = is_declared and target.scope != site.enum.scope
    return syntax.namespace_qualifier(target) if is_apart else ""


def cell_table(helpers: Helpers, column: Column, cells: dict[Member, Cell]) -> str:
    site = helpers.site

    def make() -> str:
        element = _narrow_type(column, list(cells.values())) or cell_type(column, site)
        site.include(*element.includes, always=True)
        rows = [(cell_literal(column, cell, site), m.identifier) for m, cell in cells.items()]
        return helpers.constant("rows", f"{column.name}_cells", element.before, CellRows(rows))

    return helpers.use(helpers.once((column, *cells.items()), make))


def _narrow_type(column: Column, cells: list[Cell]) -> TypeName | None:
    """Integers are kept in as few bytes as they need."""
    if declared := column.type.integer:
        numbers = [int(cell.value) for cell in cells]
        for kind in (INTEGER_TYPES[name] for name in _NARROW_TYPES):
            fits = kind.lowest <= min(numbers) and max(numbers) <= kind.highest
            if fits and kind.bits < declared.bits:
                return TypeName(kind.name)
    return None


def text_pool(
    helpers: Helpers, role: str, spellings: Sequence[Spelling], *, padded: bool = False
) -> Pool:
    """A pool that starts with these texts. If `padded`, any can be read at the longest's size.

    Parsers are planned first and list the labels first, so to_string can mostly use their pool.
    """
    texts = [spelling.text for spelling in spellings]
    pools: list[Pool] = helpers.once("pools", list)
    for pool in pools:
        starts_alike = pool.texts[: len(texts)] == texts
        if starts_alike and (not padded or (pool.is_padded and pool.texts == texts)):
            return pool
    sizes = [len(text.encode()) for text in texts]
    padding = max(sizes) if padded else 0
    limit = syntax.LONGEST_CPP_STRING if helpers.site.dialect.cpp else syntax.LONGEST_C_STRING
    offsets = lookup.pool_offsets(sizes)
    bits = 16 if padded else 0  # The shared parser reads only 16-bit offsets.
    starts, extent, shift = set(), "[]", None
    if offsets[-1] + padding >= limit:
        pages = lookup.paginate_pool(sizes, limit, padding)
        offsets, bits, padding = pages.offsets, 0, 0
        starts, extent, shift = set(pages.starts[1:]), f"[][{pages.width}]", pages.shift
    longest = {at for at, size in enumerate(sizes) if size >= limit}
    rows = TextRows(spellings, starts, longest, padding)
    name = "labels" if role == "label" else f"{role}_texts"
    characters = helpers.constant("rows", name, "char", rows, extent)
    offset_table = helpers.numbers(f"{role}_offsets", offsets, bits)
    pools.append(Pool(role, texts, padded, characters, offset_table, shift))
    return pools[-1]


def text_at(helpers: Helpers, pool: Pool) -> str:
    """The helper that gives the text at a position."""
    helpers.site.include(STDDEF)
    return helpers.once(
        pool.characters, lambda: helpers.function(pool.role, TextAtHead, [TextAt(pool)])
    )


def shared_group(
    helpers: Helpers, kind: type[Group], roles: Sequence[str], uses: Names
) -> tuple[Names, Group]:
    """A group that stands once in the file, and its names as this enum's code spells them."""

    def make(name: str) -> Group:
        others = {role: helpers.site.private.fresh(role) for role in roles[1:]}
        return kind(name, helpers, {**uses, roles[0]: name, **others})

    first, group = helpers.shared(roles[0], make)
    scope = first.removesuffix(group.name)
    return uses | {role: scope + group.names[role] for role in roles}, group


def probe_helpers(helpers: Helpers, *, for_texts: bool = False) -> Names:
    helpers.site.include(STDDEF, STDINT)
    everywhere = helpers.site.unconditional

    def macros(name: str) -> HashMacros:
        code = HashMacros(name)
        everywhere.add_shared(EndHashMacros(code)).order = 1
        return code

    Helpers(everywhere).shared("macros", macros)[1].for_texts |= for_texts
    roles = ("probe", "slot_plan", "golden_ratio", "mix", "multiplier", "slot_at")
    return shared_group(helpers, Probing, roles, {})[0]


def slot_table(helpers: Helpers, role: str, table: PerfectHash) -> tuple[str, SlotPlan]:
    """Add the slots, as bytes, so that one helper can read those of any enum."""
    size = max(1, (table.last.bit_length() + 7) // 8)
    data = b"".join(slot.to_bytes(size, "little") for slot in table.slots)
    return helpers.numbers(f"{role}_slots", data), SlotPlan(table, size)


def hashed_row(helpers: Helpers, role: str, table: PerfectHash, number: Expression) -> HashedRow:
    plan_type = helpers.site.dialect.struct(probe_helpers(helpers.inside)["slot_plan"])
    slots, numbers = slot_table(helpers, role, table)
    plan = helpers.constant("numbers", f"{role}_plan", plan_type, numbers, "")
    return HashedRow(probe_helpers(helpers), helpers.use(slots), helpers.use(plan), number)
