"""From a text to its member, through a perfect hash."""

from dataclasses import replace
from typing import NamedTuple

from enumsmith.lookup import texts
from enumsmith.model.enums import Column, Spelling
from enumsmith.targets.c.code import Code, Prototype, Return, Statements
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups import tables

# So few short keys are compared one by one, which takes less code than a tier of their own.
_MOST_CHAINED = 2


class Read(NamedTuple):
    """Where a word is: a variable that holds its block's start, if that moves, plus a constant."""

    start: str | None
    offset: int


class KeyTables(NamedTuple):
    string_at: str
    size_at: str
    absent: int  # The index of a text that is no key.


class IndexOfHead(Prototype, template="hashing.j2"):
    pass


class SizeAtHead(Prototype, template="hashing.j2"):
    pass


class WordHead(Prototype, template="hashing.j2"):
    pass


class LowerHead(Prototype, template="hashing.j2"):
    pass


class Lower(Code, template="hashing.j2"):
    pass


class LoadWord(Code, template="hashing.j2"):
    width: int


class IndexOf(Code, template="hashing.j2"):
    reading: texts.Reading
    moving: dict[int, str]  # The variable for each block that can move back, but the last.
    samples: list[Read] | None
    compared: list[Read]
    rolling: int  # The multiplier, where there are no samples.
    index: tables.SlotIndex
    keys: KeyTables
    word: str
    lower: str | None


class IndexToValue(Code, template="hashing.j2"):
    """It is apart from the hash, and small, so that callers inline it."""

    tiers: list[str]
    split: int  # With two tiers, the least size that the second takes.
    absent: int
    type: str
    values: str | None  # None if a value is `lowest` plus its index.
    lowest: int | None


class Hashed(NamedTuple):
    code: Code
    tables: Statements
    rest: list[Spelling]  # Those that the hash does not hold.


def hashable(spellings: list[Spelling]) -> list[Spelling]:
    """A table cannot hold a member that may be absent, and an empty text has no word to read."""
    return [s for s in spellings if s.text and s.member.condition is None]


def lookup(
    helpers: Helpers, column: Column, spellings: list[Spelling], fold: bool
) -> Hashed | None:
    """The start of a parser with the usual names, or None if no hash is found."""
    site, keys = helpers.site, hashable(spellings)
    # The column's cells come first, in order, so that a printer can use the same strings.
    keys.sort(key=lambda s: s.member.same_as is not None or s.text != column[s.member])
    encoded = dict(enumerate(key.text.encode() for key in keys))
    sizes = [len(text) for text in encoded.values()]
    split = texts.split(sizes)
    short = {at: text for at, text in encoded.items() if len(text) < split}
    long = {at: text for at, text in encoded.items() if at not in short}
    groups = [short, long] if len(short) > _MOST_CHAINED else [long]
    tiers = [tier for group in groups if (tier := texts.arrange(group))]
    if len(tiers) < len(groups):
        return None
    hashed = {keys[at].text for group in groups for at in group}
    rest = [spelling for spelling in spellings if spelling.text not in hashed]

    string_at = tables.strings(helpers, keys, padded=True)
    size_table = helpers.numbers("sizes", sizes)
    size_of = Return(f"{size_table.name}[{site.local['index']}]")
    shared = KeyTables(
        string_at, helpers.function("size", SizeAtHead, [size_of], [size_table]), len(keys)
    )
    roles = ["short_index", "index"][-len(tiers) :]
    names = [_tier(helpers, *pair, shared, fold) for pair in zip(roles, tiers, strict=True)]
    code = IndexToValue(names, split, len(keys), site.type, None, _counted_from(keys))
    if code.lowest is not None:
        return Hashed(code, [], rest)
    values = helpers.enumerators("values", site.enumerators(key.member for key in keys))
    return Hashed(replace(code, values=values.name), [values], rest)


def _tier(helpers: Helpers, role: str, tier: texts.Tier, keys: KeyTables, fold: bool) -> str:
    reading, local = tier.reading, helpers.site.local
    blocks = sorted({word.block for word in (*reading.compared, *(reading.samples or ()))})
    moving = {b: local[f"at_{b}"] for b in blocks if b != texts.LAST and reading.moves(b)}

    def read(word: texts.Word) -> Read:
        start = local["last"] if word.block == texts.LAST else moving.get(word.block)
        return Read(start, word.offset if start else word.block + word.offset)

    def step(role: str, shape: type[Prototype], body: Code) -> str:
        return helpers.once(role, lambda: helpers.function(role, shape, [body]))

    index, table = tables.slots(helpers, tier.lookup, role.replace("index", "slots"))
    code = IndexOf(
        reading,
        moving,
        None if reading.samples is None else [read(word) for word in reading.samples],
        [read(word) for word in reading.compared],
        texts.ROLLING_MULTIPLIER,
        index,
        keys,
        word=step(f"load{8 * reading.width}", WordHead, LoadWord(reading.width)),
        lower=step("lower", LowerHead, Lower()) if fold else None,
    )
    return helpers.function(role, IndexOfHead, [code], [table])


def _counted_from(keys: list[Spelling]) -> int | None:
    """The first key's number, if it is small and each key's is one more than the last."""
    numbers = [key.member.number.value for key in keys if key.member.number]
    if not numbers or not 0 <= numbers[0] < 2**15:
        return None
    return numbers[0] if numbers == [*range(numbers[0], numbers[0] + len(keys))] else None
