"""Perfect hashing: a table that takes each key to its position.

A key is a few 64-bit words. Its hash is the sum of each word times its own multiplier, which a
processor works out side by side. Any other key also gives a position no higher than the last, so a
lookup needs only to compare with the key that stands there.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from operator import mul
from typing import NamedTuple

MASK = 2**64 - 1

Words = tuple[int, ...]

_DIRECT_TRIES = 2000
_MOST_EXPECTED_COLLISIONS = 7.2
_PAIRED_TRIES = 60
# Regular keys defeat every plain sum alike, so large sets soon give up on it.
_PLAIN_KEYS_TRIED = 20_000


class PerfectHash(NamedTuple):
    """With one run of slots, the hash's top bits pick the slot that holds the position.

    With two, the next bits pick a second slot, and the position is the XOR of the two. That is the
    scheme of Czech, Havas and Majewski (1992), whose size is linear in the number of keys.
    """

    multipliers: tuple[int, ...]
    stirred: bool  # The sum goes through one more round.
    bits: tuple[int, ...]  # How many bits of the hash each run of slots takes.
    slots: list[int]
    last: int  # The highest position.

    def position(self, key: Words) -> int:
        hashed = _hash(key, self.multipliers, self.stirred)
        if len(self.bits) == 1:
            return self.slots[hashed >> 64 - self.bits[0]]
        left, right = _ends(hashed, *self.bits)
        return min(self.slots[left] ^ self.slots[right], self.last)


def stir(number: int, multiplier: int) -> int:
    return (number ^ number >> 32) * multiplier & MASK


def search(keys: Mapping[int, Words]) -> PerfectHash | None:
    """The fastest table found in a fixed number of tries, if any.

    `keys` are by position, and all have the same number of words.
    """
    return _search_direct(keys) or _search_paired(keys, False) or _search_paired(keys, True)


def _hash(key: Words, multipliers: Sequence[int], stirred: bool) -> int:
    total: int = sum(map(mul, key, multipliers)) & MASK
    return stir(total, multipliers[0]) if stirred else total


def _multipliers(keys: Mapping[int, Words]) -> Iterator[tuple[int, ...]]:
    """A fixed sequence of odd numbers, one for each word of a key, the same on every Python."""
    words = next(iter(keys.values()))
    state, golden = 0, 0x9E3779B97F4A7C15
    while True:
        yield tuple((state := stir(state + golden & MASK, golden)) | 1 for _ in words)


def _search_direct(keys: Mapping[int, Words]) -> PerfectHash | None:
    count = len(keys)
    least = max(1, (count - 1).bit_length())
    for bits in range(least, least + 3):
        if count * (count - 1) / 2 ** (bits + 1) <= _MOST_EXPECTED_COLLISIONS:
            # Only the largest size is worth a long search: a smaller one saves a few bytes.
            tries = _DIRECT_TRIES if bits == least + 2 else _DIRECT_TRIES // 20
            for multipliers in islice(_multipliers(keys), tries):
                if slots := _direct(keys, multipliers, bits):
                    return PerfectHash(multipliers, False, (bits,), slots, max(keys))
    return None


def _direct(keys: Mapping[int, Words], multipliers: Sequence[int], bits: int) -> list[int] | None:
    positions: dict[int, int] = {}
    for position, key in keys.items():
        if positions.setdefault(_hash(key, multipliers, False) >> 64 - bits, position) != position:
            return None
    return [positions.get(slot, 0) for slot in range(1 << bits)]


def _search_paired(keys: Mapping[int, Words], stirred: bool) -> PerfectHash | None:
    # The graph is likely to have no cycle once the two runs' product is past the keys' square.
    least = max(2, (len(keys) ** 2 * 21 // 20).bit_length())
    tries = _PAIRED_TRIES if stirred else min(_PAIRED_TRIES, _PLAIN_KEYS_TRIED // len(keys))
    for attempt, multipliers in enumerate(islice(_multipliers(keys), tries)):
        total = least + attempt // 20
        bits = (total - total // 2, total // 2)
        edges = {at: _ends(_hash(key, multipliers, stirred), *bits) for at, key in keys.items()}
        if slots := _paired(edges, sum(1 << run for run in bits)):
            return PerfectHash(multipliers, stirred, bits, slots, max(keys))
    return None


def _ends(hashed: int, left: int, right: int) -> tuple[int, int]:
    return hashed >> 64 - left, (1 << left) + (hashed >> 64 - left - right & (1 << right) - 1)


def _paired(edges: Mapping[int, tuple[int, int]], size: int) -> list[int] | None:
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
