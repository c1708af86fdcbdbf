"""How a value or a text is found: the choice of an algorithm, perfect hashes and string pools."""

import bisect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate, combinations, pairwise
from operator import mul
from typing import Literal, NamedTuple

from enumsmith.model import Goal

# What a schema asks for.
Strategy = Literal["auto", "switch", "chain", "table", "strcmp", "hash"]
# What the code is. A chain makes one comparison after another.
Algorithm = Literal["switch", "table", "chain", "hash"]

# For this many keys, a switch or a chain is easier to read than a table, and not much slower.
MOST_PLAIN_KEYS = 8

_MASK = 2**64 - 1

GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, whose multiples spread evenly.

Chunks = tuple[int, ...]

_DIRECT_TRIES = 600
_MOST_EXPECTED_COLLISIONS = 4.6
_MOST_SPARSE_BITS = 9
_PAIRED_TRIES = 60
_MOST_NARROW_KEYS = 1000  # A 32-bit hash has too few well-mixed bits for more.
# Evenly spaced keys collide under every unmixed hash, so a large set soon stops trying those.
_PLAIN_KEYS_TRIED = 20_000

MOST_SAMPLES = 8

_MOST_RANGES = 3  # The generated plan has room for no more length ranges.
_MOST_CHUNKS = 8  # This many are compared one by one, and a loop takes the rest.
_MOST_SEARCH_STEPS = 1_000_000
# The costs of comparing a text, in instructions. Only their ratios matter.
_CHUNK_COST = 3
_MOVE_COST = 3
_BRANCH_COST = 2
_MISPREDICTION_COST = 45
_CODE_COST = 0.15  # What an instruction costs the texts that never run it.


class Lookup(NamedTuple):
    key: Literal["value", "text", "cell"]
    strategy: Strategy
    tabulable: int  # How many keys a table could hold: those that are known, and always exist.
    may_use_tables: bool  # The function can reach a table, and its input can index one.
    optimize: Goal
    may_switch: bool = True  # The keys are integer constants, and surely distinct.
    is_sparse: bool = True


def choose_algorithm(lookup: Lookup) -> Algorithm:
    """The one place that picks the form of a lookup."""
    is_switch = lookup.strategy == "switch" or (lookup.key != "text" and lookup.may_switch)
    plain: Algorithm = "switch" if is_switch else "chain"
    fast: Algorithm = "table" if lookup.key == "value" else "hash"
    if lookup.strategy == "chain":
        return "chain"
    # The plain form is always valid, so it stands in wherever the fast one is not.
    if not (lookup.may_use_tables and lookup.tabulable):
        return plain
    if lookup.strategy in ("switch", "strcmp"):
        return plain
    if lookup.strategy in ("table", "hash"):
        return fast
    # A table's numbers change with every member, so two branches that each add one cannot merge.
    if lookup.optimize == "review":
        return plain
    # Of a switch over close numbers, a compiler makes a table by itself.
    if lookup.key == "cell" and not lookup.is_sparse:
        return plain
    return fast if lookup.tabulable > MOST_PLAIN_KEYS else plain


class HashFunction(NamedTuple):
    seed: int
    narrow: bool  # It reckons in 32 bits, so that each multiplier fits in its instruction.
    mixed: bool  # The sum goes through one more round.
    multipliers: tuple[int, ...]  # They follow from the seed.

    def hash(self, key: Chunks) -> int:
        total: int = sum(map(mul, key, self.multipliers))
        total = (total << 32 if self.narrow else total) & _MASK
        return _mix(total) if self.mixed else total


class PerfectHash(NamedTuple):
    """A table that takes each key to its position.

    A key is a few 64-bit chunks. Its hash is the sum of each chunk times its own multiplier, which
    a processor works out side by side. Any other key also gives a position no higher than the last,
    so a lookup needs only to compare with the key that stands there.

    With one run of slots, the hash's top bits pick the slot that holds the position.

    With two, the next bits pick a second slot, and the position is the XOR of the two. That is the
    scheme of Czech, Havas and Majewski (1992), whose size is linear in the number of keys.
    """

    function: HashFunction
    bits: tuple[int, ...]  # How many bits of the hash each run of slots takes.
    slots: list[int]
    last: int  # The highest position.


def find_perfect_hash(keys: Mapping[int, Chunks]) -> PerfectHash | None:
    """The fastest table found in a fixed number of tries, if any.

    `keys` are by position, and all have the same number of chunks.
    """
    narrow = len(keys) <= _MOST_NARROW_KEYS
    narrow = narrow and all(0 <= chunk < 2**32 for key in keys.values() for chunk in key)
    return (
        _search_direct(keys, narrow)
        or _search_paired(keys, narrow, mixed=False)
        or _search_paired(keys, narrow=False, mixed=True)
    )


@cache
def _hash_function(seed: int, chunks: int, narrow: bool, mixed: bool) -> HashFunction:
    numbers = (_mix(number * GOLDEN & _MASK) for number in range(seed, seed + chunks))
    return HashFunction(seed, narrow, mixed, tuple(n >> (33 if narrow else 0) | 1 for n in numbers))


def _mix(number: int) -> int:
    return (number ^ number >> 32) * GOLDEN & _MASK


def _search_direct(keys: Mapping[int, Chunks], narrow: bool) -> PerfectHash | None:
    count, chunks = len(keys), len(keys[max(keys)])
    least = max(1, (count - 1).bit_length())
    most = max(least + 2, min(least + 3, _MOST_SPARSE_BITS))
    for bits in range(least, most + 1):
        if count * (count - 1) / 2 ** (bits + 1) <= _MOST_EXPECTED_COLLISIONS:
            # A small table saves only a few bytes, so is not worth a long search.
            tries = _DIRECT_TRIES if bits >= least + 2 else _DIRECT_TRIES // 6
            for seed in range(1, tries + 1):
                function = _hash_function(seed, chunks, narrow, False)
                if slots := _direct_slots(keys, function, bits):
                    return PerfectHash(function, (bits,), slots, max(keys))
    return None


def _direct_slots(
    keys: Mapping[int, Chunks], function: HashFunction, bits: int
) -> list[int] | None:
    # This is the top bits of `function.hash`, written out because the search spends its time here.
    multipliers = function.multipliers
    shift, mask = (32 if function.narrow else 64) - bits, (1 << bits) - 1
    positions: dict[int, int] = {}
    for position, key in keys.items():
        slot = sum(map(mul, key, multipliers)) >> shift & mask
        if slot in positions:
            return None
        positions[slot] = position
    return [positions.get(slot, 0) for slot in range(1 << bits)]


def _search_paired(keys: Mapping[int, Chunks], narrow: bool, mixed: bool) -> PerfectHash | None:
    # The graph is likely to have no cycle once the two runs' product is past the keys' square.
    least = max(2, (len(keys) ** 2 * 21 // 20).bit_length())
    tries = _PAIRED_TRIES if mixed else min(_PAIRED_TRIES, _PLAIN_KEYS_TRIED // len(keys))
    for seed in range(1, tries + 1):
        function = _hash_function(seed, len(keys[max(keys)]), narrow, mixed)
        total = least + (seed - 1) // 20
        bits = (total - total // 2, total // 2)
        edges = {at: _slot_pair(function.hash(key), *bits) for at, key in keys.items()}
        if slots := _paired_slots(edges, sum(1 << run for run in bits)):
            return PerfectHash(function, bits, slots, max(keys))
    return None


def _slot_pair(hashed: int, left: int, right: int) -> tuple[int, int]:
    return hashed >> 64 - left, (1 << left) + (hashed >> 64 - left - right & (1 << right) - 1)


def _paired_slots(edges: Mapping[int, tuple[int, int]], size: int) -> list[int] | None:
    """Each key is an edge between two slots. Peel off leaves, then fill the slots in reverse."""
    degree, incident = [0] * size, [0] * size
    for position, ends in edges.items():
        for slot in ends:
            degree[slot] += 1
            incident[slot] ^= position
    peeled = []
    for slot in range(size):
        while degree[slot] == 1:
            position = incident[slot]
            other = sum(edges[position]) - slot
            peeled.append((position, slot, other))
            degree[slot] = 0
            degree[other] -= 1
            incident[other] ^= position
            slot = other
    if len(peeled) < len(edges):
        return None
    slots = [0] * size
    for position, slot, other in reversed(peeled):
        slots[slot] = position ^ slots[other]
    return slots


class DenseRange(NamedTuple):
    """The numbers lie close together. Less `lowest`, each is its position, or indexes `slots`."""

    lowest: int
    size: int
    slots: list[int] | None  # A gap holds the count of numbers.


def plan_number_index(numbers: Sequence[int]) -> DenseRange | PerfectHash | None:
    """How to take each of these distinct numbers to its position."""
    count, lowest = len(numbers), min(numbers)
    size = max(numbers) - lowest + 1
    if size == count and all(n == lowest + i for i, n in enumerate(numbers)):
        return DenseRange(lowest, size, None)
    if are_close(numbers):
        slots = [count] * size
        for position, number in enumerate(numbers):
            slots[number - lowest] = position
        return DenseRange(lowest, size, slots)
    return hash_numbers(numbers)


def are_close(numbers: Sequence[int]) -> bool:
    """Whether the gaps take no more room than a hash's tables and code would."""
    return max(numbers) - min(numbers) < 4 * len(numbers) + 32


def hash_numbers(numbers: Sequence[int]) -> PerfectHash | None:
    return find_perfect_hash({position: (n,) for position, n in enumerate(numbers)})


class LengthRange(NamedTuple):
    """How texts up to one size are compared: by their last chunk, and `chunks` from the start."""

    longest: int
    width: int
    chunks: int


class Sampling(NamedTuple):
    """How texts up to one size are hashed: by the chunks at `offsets`, or else by every chunk."""

    longest: int
    width: int
    offsets: tuple[int, ...] | None

    def chunks(self, text: bytes) -> Chunks:
        if self.offsets is not None:
            return tuple(_chunk(text, offset, self.width) for offset in self.offsets)
        combined = 0
        for offset in range(0, len(text), self.width):
            combined = _mix(combined + _chunk(text, offset, self.width) & _MASK)
        return (combined,)


def _chunk(text: bytes, offset: int, width: int) -> int:
    start = min(offset, len(text) - width)
    return int.from_bytes(text[start : start + width], "little")


class TextHash(NamedTuple):
    """Takes a text to its position among distinct, non-empty texts.

    A perfect hash of the size and a few chunks picks the only key that the text can be, and the two
    are then compared chunk by chunk. A chunk that would run past the end moves back to end with the
    text. So the same steps serve many sizes, and there are few branches to mispredict.
    """

    shortest: int
    hashes_size: bool
    ranges: tuple[LengthRange, ...]  # The first that is long enough applies.
    samplings: tuple[Sampling, ...]  # One for each range.
    table: PerfectHash


def plan_text_hash(texts: Sequence[bytes], widest: int) -> TextHash | None:
    """`widest` is the most bytes that can be compared in one step."""
    ranges = _length_ranges(Counter(map(len, texts)), widest)
    limits = pairwise([0, *(length_range.longest for length_range in ranges)])
    sampled = tuple(_sampling([t for t in texts if low < len(t) <= high]) for low, high in limits)
    combined = tuple(sampling._replace(offsets=None) for sampling in sampled)
    for samplings in (sampled, combined):
        sized = hashed_chunks(samplings, texts)
        sizeless = [(0, *key[1:]) for key in sized]
        hashes_size = len(set(sizeless)) < len(texts)
        if table := find_perfect_hash(dict(enumerate(sized if hashes_size else sizeless))):
            return TextHash(min(map(len, texts)), hashes_size, ranges, samplings, table)
    return None


def hashed_chunks(samplings: Sequence[Sampling], texts: Sequence[bytes]) -> list[Chunks]:
    keys = []
    for text in texts:
        sampling = next(one for one in samplings if len(text) <= one.longest)
        keys.append((len(text), *sampling.chunks(text)))
    most = max(map(len, keys))
    return [key + (0,) * (most - len(key)) for key in keys]


def _chunk_width(shortest: int, widest: int) -> int:
    return min(widest, 1 << shortest.bit_length() - 1)


def _length_ranges(sizes: Counter[int], widest: int) -> tuple[LengthRange, ...]:
    """The cheapest way to cut the sizes into ranges."""
    ordered, total = sorted(sizes.items()), sizes.total()
    # A range gains only by starting where a wider chunk fits, or just past a whole number of them.
    useful = (2, 4, 8, 16, *range(5, 130, 4))
    ends = sorted({0, len(ordered), *(bisect.bisect_left(ordered, (size,)) for size in useful)})
    priced = {
        (start, end): _priced_range(ordered[start:end], total, widest)
        for start, end in combinations(ends, 2)
    }
    options = []
    for count in range(_MOST_RANGES):
        for cuts in combinations(ends[1:-1], count):
            spans = pairwise([0, *cuts, len(ordered)])
            costs, counts, ranges = zip(*map(priced.__getitem__, spans), strict=True)
            mispredictions = (total - max(counts)) * _MISPREDICTION_COST
            options.append((sum(costs) + count * _BRANCH_COST * total + mispredictions, ranges))
    return min(options)[1]


def _priced_range(
    sizes: list[tuple[int, int]], total: int, widest: int
) -> tuple[float, int, LengthRange]:
    """A range for these sizes, each with its number of texts. Also its cost, and that number."""
    shortest, longest, count = sizes[0][0], sizes[-1][0], sum(dict(sizes).values())
    width = _chunk_width(shortest, widest)
    chunks = min((longest - 1) // width, _MOST_CHUNKS)
    moved = max(0, chunks - shortest // width)
    steps = (chunks + 1) * _CHUNK_COST + moved * _MOVE_COST
    cost = steps * (count + _CODE_COST * total)
    for size, texts in sizes:
        if (looped := (size - 1) // width - chunks) > 0:
            cost += (_MISPREDICTION_COST + 2 * looped * _CHUNK_COST) * texts
    return cost, count, LengthRange(longest, width, chunks)


def _sampling(texts: Sequence[bytes]) -> Sampling:
    """Few chunks that, with the size, tell all texts apart. Chosen greedily."""
    longest, width = max(map(len, texts)), _chunk_width(min(map(len, texts)), 8)
    alike = _still_alike([texts], len)
    chosen: list[int] = []
    budget = _MOST_SEARCH_STEPS
    while alike:
        # Chunks that the comparison loads anyway come first, and so win a tie.
        end = max(len(group[0]) for group in alike) - width
        offsets = [longest, *range(0, end, width), *range(width // 2, end, width)]
        budget -= len(offsets) * sum(map(len, alike))
        if budget < 0 or len(chosen) == MOST_SAMPLES:
            return Sampling(longest, width, None)
        splits = [_count_chunks(alike, offset, width) for offset in offsets]
        chosen.append(offsets[splits.index(max(splits))])
        alike = _still_alike(alike, partial(_chunk, offset=chosen[-1], width=width))
    return Sampling(longest, width, tuple(sorted(chosen)))


def _count_chunks(groups: Sequence[Sequence[bytes]], offset: int, width: int) -> int:
    """How many differ within their group, whose texts have one size."""
    count = 0
    for group in groups:
        start = min(offset, len(group[0]) - width)
        count += len({text[start : start + width] for text in group})
    return count


def _still_alike(
    groups: Sequence[Sequence[bytes]], key: Callable[[bytes], int]
) -> list[list[bytes]]:
    """The groups, split by the key, without the texts that are then alone."""
    parts: dict[tuple[int, int], list[bytes]] = {}
    for number, group in enumerate(groups):
        for text in group:
            parts.setdefault((number, key(text)), []).append(text)
    return [part for part in parts.values() if len(part) > 1]


class Pages(NamedTuple):
    """A pool is strings end to end, each followed by a NUL. A long one has several pages."""

    width: int
    starts: list[int]  # The position of each page's first string.
    shift: int
    offsets: list[int]  # Each is its page, shifted left, plus its column.


def pool_offsets(sizes: Sequence[int]) -> list[int]:
    """Where each string starts in a single page, and then where the last has ended."""
    return list(accumulate((size + 1 for size in sizes), initial=0))


def paginate_pool(sizes: Sequence[int], longest_page: int, readable: int) -> Pages:
    """`readable` bytes can be read from the start of any string, however short it is."""
    total = sum(sizes) + len(sizes)
    # Pages of even length waste the least, since all are as wide as the widest.
    page_count = -(-total // longest_page)
    aim = min(longest_page, -(-total // page_count) + max(sizes))
    shift = longest_page.bit_length()
    starts, found, column, width = [0], [], 0, 0
    for position, size in enumerate(sizes):
        if column and column + size + 1 > aim:
            starts.append(position)
            column = 0
        found.append((len(starts) - 1 << shift) + column)
        width = max(width, column + max(size + 2, readable))  # A literal adds a NUL of its own.
        column += size + 1
    return Pages(width, starts, shift, found)
