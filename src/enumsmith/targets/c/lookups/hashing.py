"""From a text to its member, through a perfect hash.

The code is the same for every enum, and stands once in a file. Each enum has a plan: a row of
numbers that the compiler folds into that code.
"""

from typing import ClassVar, NamedTuple

from enumsmith.lookup import MOST_SAMPLES, TextHash, plan_text_hash
from enumsmith.model import Column, Spelling
from enumsmith.targets.c.code.helpers import Helpers, SharedHelper
from enumsmith.targets.c.code.nodes import Code, ResultCode, Statements
from enumsmith.targets.c.code.prototypes import Prototype
from enumsmith.targets.c.code.statements import Call
from enumsmith.targets.c.language.dialect import STDBOOL
from enumsmith.targets.c.lookups import chains, pools, probing, rows

_ROLES = (
    *("length_range", "no_key", "chunk_at", "hash_chunk", "hash_text"),
    *("diff_at", "chunk_offset", "diff_vectors", "diff_bits"),
)


class TextHashing(SharedHelper, template="hashing.j2"):
    """`name` is that of the plan's type."""

    specifiers: str
    constant: str  # The specifiers of a constant.
    prober: probing.ProbeNames
    linkage: str
    names: dict[str, str]  # By role.
    # What only some enums need.
    any_case: bool = False
    loops: bool = False
    has_vectors: bool = False
    # The steps are written out, since a loop would keep the compiler from inlining early.
    most_samples: int = 1
    most_chunks: int = 1
    room_for_samples: ClassVar[int] = MOST_SAMPLES


class HashNames(NamedTuple):
    """The shared helpers, as the code of one enum spells them."""

    plan: str
    probe: str
    no_key: str
    hash_text: str
    length_range: str
    diff_bits: str


class KeyFinder(SharedHelper, template="hashing.j2"):
    specifiers: str
    key_set: str
    in_range: str
    hasher: HashNames


class TextPlan(Code, template="hashing.j2"):
    layout: TextHash
    table: probing.SlotPlan
    any_case: bool


class KeySet(Code, template="hashing.j2"):
    pool: pools.Pool
    slots: str
    plan: TextPlan


class FindInSet(Code, template="hashing.j2"):
    finder: str
    key_set: str
    text: str
    size: str


class FindKeyHead(Prototype, template="hashing.j2"):
    usual_input = "text"


class FindPagedKey(Code, template="hashing.j2"):
    hasher: HashNames
    plan: str
    slots: str
    ranges: int
    text_at: str
    sizes: str


class IfKey(Code, template="hashing.j2"):
    key: Code
    no_key: str
    body: Statements


class Keys(NamedTuple):
    """An enum's keys, ready to be searched."""

    name: str  # Of a function if they fill several pages, and else of a key set.
    is_paged: bool
    rows: str | None  # Each key's row, unless that is its own position.


def hashable(spellings: list[Spelling]) -> list[Spelling]:
    """A table cannot hold a member that may be absent, and an empty text has no chunk to read."""
    return [s for s in spellings if s.text and s.member.condition is None]


def lookup(
    helpers: Helpers,
    column: Column,
    spellings: list[Spelling],
    source: chains.TextInput,
    found: ResultCode,
    any_case: bool,
) -> Statements | None:
    """Finds the hashable spellings in an input that has a size. None if no hash is found."""
    # The column's cells come first, in order, so that a to-string function can use the same pool.
    ordered = sorted(
        hashable(spellings),
        key=lambda s: s.member.same_as is not None or s.text != column.text(s.member),
    )
    keys = helpers.once(
        (tuple(ordered), any_case), lambda: _keys(helpers.inside, column, ordered, any_case)
    )
    if keys is None:
        return None
    assert source.size
    search: Code = Call(helpers.use(keys.name), [source.text, source.size])
    if not keys.is_paged:
        search = FindInSet(
            _key_finder(helpers)[0], helpers.use(keys.name), source.text, source.size
        )
    key = source.local["key"]
    row = f"{helpers.use(keys.rows)}[{key}]" if keys.rows else key
    body = found(rows.value_at(helpers, row, rows.members(helpers.site.enum)))
    return [IfKey(search, _hasher(helpers)[0].no_key, body)]


def _keys(helpers: Helpers, column: Column, keys: list[Spelling], any_case: bool) -> Keys | None:
    site = helpers.site
    encoded = [key.text.encode() for key in keys]
    layout = plan_text_hash(encoded, widest=8 if any_case else 16)
    if layout is None:
        return None
    hasher, code = _hasher(helpers)
    code.any_case |= any_case
    code.loops |= any(sampling.offsets is None for sampling in layout.samplings)
    code.most_samples = max(code.most_samples, *(len(s.offsets or ()) for s in layout.samplings))
    code.most_chunks = max(
        code.most_chunks, *(length_range.chunks for length_range in layout.ranges)
    )
    code.has_vectors |= any(length_range.width > 8 for length_range in layout.ranges)

    are_cells = all(key.text == column.text(key.member) for key in keys)
    pool = pools.pooled(helpers, column.name if are_cells else "spelling", keys, padded=True)
    slots, table = probing.slots(helpers, "text_slots", layout.table)
    plan = TextPlan(layout, table, any_case)
    key_rows = _key_rows(helpers, keys)
    if pool.page_shift is None:
        key_set = site.dialect.struct(_key_finder(helpers)[1])
        named = helpers.constant("numbers", "keys", key_set, KeySet(pool, slots, plan), "")
        return Keys(named, False, key_rows)
    named = helpers.constant("numbers", "text_plan", site.dialect.struct(hasher.plan), plan, "")
    sizes = helpers.numbers("key_sizes", [len(text) for text in encoded])
    body = FindPagedKey(
        hasher, named, slots, len(layout.ranges), pools.text_at(helpers, pool), sizes
    )
    return Keys(helpers.function("find_key", FindKeyHead, [body]), True, key_rows)


def _key_rows(helpers: Helpers, keys: list[Spelling]) -> str | None:
    row_of = {member.word: row for row, member in enumerate(rows.members(helpers.site.enum))}
    numbers = [row_of[helpers.site.canonical(key.member)] for key in keys]
    return None if numbers == list(range(len(keys))) else helpers.numbers("key_rows", numbers)


def _hasher(helpers: Helpers) -> tuple[HashNames, TextHashing]:
    helpers.site.include(STDBOOL)
    prober = probing.prober(helpers.inside, for_texts=True)

    def make(name: str) -> TextHashing:
        names = {role: helpers.site.private.fresh(role) for role in _ROLES}
        return TextHashing(
            name, helpers.specifiers, helpers.scalar_specifiers, prober, helpers.linkage, names
        )

    plan, code = helpers.shared("text_plan", make)
    scope = plan.removesuffix(code.name)
    spelt = (
        scope + code.names[role] for role in ("no_key", "hash_text", "length_range", "diff_bits")
    )
    hasher = HashNames(plan, prober.probe, *spelt)
    return hasher, code


def _key_finder(helpers: Helpers) -> tuple[str, str]:
    """The function that searches a pool of one page, and the type of its first argument."""

    def make(name: str) -> KeyFinder:
        key_set, in_range = map(helpers.site.private.fresh, ["key_set", "find_in_range"])
        return KeyFinder(name, helpers.specifiers, key_set, in_range, _hasher(helpers.inside)[0])

    finder, code = helpers.shared("find_key", make)
    return finder, finder.removesuffix(code.name) + code.key_set
