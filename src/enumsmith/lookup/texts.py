"""From a text to its position among distinct, non-empty texts.

Texts are read as little-endian words of one width, in blocks no longer than the shortest text.
A block that would run past the end moves back to end with the text. So the same steps serve every
size, and there is no branch to mispredict. Where a few short texts would force narrow words on all
the others, they get a tier of their own.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from enumsmith.lookup import perfect

LAST = 1 << 30  # A block that always moves back.
ROLLING_MULTIPLIER = 0x9E3779B97F4A7C15

_MOST_WORDS = 12  # To compare one by one; a loop takes the rest.
_MOST_SAMPLES = 8
_MOST_SEARCH_STEPS = 1_000_000
# In instructions. Only their ratios matter.
_WORD_COST = 3
_MOVE_COST = 3
_MISPREDICTION_COST = 60
_TIER_COST = 4


class Word(NamedTuple):
    block: int  # Where its block starts, unless that moves back.
    offset: int  # Within the block.


class Reading(NamedTuple):
    shortest: int
    longest: int
    width: int
    block: int
    compared: tuple[Word, ...]
    covered: int  # The longest text of which those words hold every byte.
    samples: tuple[Word, ...] | None = None  # To hash. None means every word, rolled into one.
    hashes_size: bool = False

    def moves(self, block: int) -> bool:
        """Whether some text is too short for a block to start here."""
        return block > self.shortest - self.block

    def word(self, text: bytes, word: Word) -> int:
        start = min(word.block, len(text) - self.block) + word.offset
        return int.from_bytes(text[start : start + self.width], "little")

    def key(self, text: bytes) -> perfect.Words:
        size, width = len(text), self.width
        if self.samples is not None:
            words = tuple(self.word(text, word) for word in self.samples)
            return (*words, size) if self.hashes_size else words
        rolled = size * ROLLING_MULTIPLIER
        for start in (min(at, size - width) for at in range(0, size, width)):
            rolled += int.from_bytes(text[start : start + width], "little")
            rolled = perfect.stir(rolled & perfect.MASK, ROLLING_MULTIPLIER)
        return (rolled,)


class Tier(NamedTuple):
    reading: Reading
    lookup: perfect.PerfectHash


def split(sizes: Sequence[int]) -> int:
    """The size below which texts are best kept apart. It is the least size if none are."""
    counts = Counter(sizes)

    def cost(least: int) -> int:
        short = Counter({size: count for size, count in counts.items() if size < least})
        if not short:
            return _cheapest(counts)[0]
        branch = min(short.total(), len(sizes) - short.total()) * _MISPREDICTION_COST
        return _cheapest(short)[0] + _cheapest(counts - short)[0] + branch + len(sizes) * _TIER_COST

    return min(
        [min(counts), *(s for s in (2, 4, 8, 16) if min(counts) < s <= max(counts))], key=cost
    )


def arrange(texts: Mapping[int, bytes]) -> Tier | None:
    """`texts` are by position."""
    _, whole = _cheapest(Counter(map(len, texts.values())))
    for reading in filter(None, (_sampled(whole, list(texts.values())), whole)):
        if index := perfect.search({at: reading.key(text) for at, text in texts.items()}):
            return Tier(reading, index)
    return None


def _cheapest(sizes: Counter[int]) -> tuple[int, Reading]:
    shortest, longest = min(sizes), max(sizes)
    width = next(width for width in (8, 4, 2, 1) if width <= shortest)
    options = []
    for count in range(1, min(-(-longest // width), _MOST_WORDS) + 1):
        block = width * max(1, min(shortest // width, count // 2))
        starts = range(0, count * width - block, width)
        words = [Word(start - start % block, start % block) for start in starts]
        words += [Word(LAST, offset) for offset in range(0, block, width)]
        reading = Reading(shortest, longest, width, block, tuple(words), count * width)
        options.append((_cost(reading, sizes), reading))
    return min(options, key=lambda option: option[0])


def _cost(reading: Reading, sizes: Counter[int]) -> int:
    moved = {word.block for word in reading.compared if reading.moves(word.block)} - {LAST}
    total = (len(reading.compared) * _WORD_COST + len(moved) * _MOVE_COST) * sizes.total()
    for size, count in sizes.items():
        if size > reading.covered:
            looped = -(-(size - reading.covered) // reading.width)
            total += (_MISPREDICTION_COST + 2 * looped * _WORD_COST) * count
    return total


def _sampled(reading: Reading, texts: Sequence[bytes]) -> Reading | None:
    """Few words that, with the size, tell all texts apart. Chosen greedily."""
    # Each text that is still like another, with a number that is the same for those alike.
    alike = _still_alike([(len(text), text) for text in texts])
    offsets = range(0, reading.block - reading.width + 1, max(1, reading.width // 2))
    chosen: list[Word] = []
    budget = _MOST_SEARCH_STEPS
    while alike:
        blocks = [LAST, *range(0, max(len(text) for _, text in alike), reading.block)]
        # Words that the comparison loads anyway come first, and so win a tie.
        others = (Word(block, offset) for block in blocks for offset in offsets)
        words = list(dict.fromkeys([*reading.compared, *others]))
        budget -= len(words) * len(alike)
        if budget < 0 or len(chosen) == _MOST_SAMPLES:
            return None
        splits = [len({(group, reading.word(text, w)) for group, text in alike}) for w in words]
        chosen.append(words[splits.index(max(splits))])
        groups: dict[tuple[int, int], int] = {}
        keyed = (((group, reading.word(text, chosen[-1])), text) for group, text in alike)
        alike = _still_alike([(groups.setdefault(key, len(groups)), text) for key, text in keyed])
    sampled = reading._replace(samples=tuple(sorted(chosen)))
    suffice = chosen and len(set(map(sampled.key, texts))) == len(texts)
    return sampled._replace(hashes_size=not suffice)


def _still_alike(grouped: list[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
    sizes = Counter(group for group, _ in grouped)
    return [(group, text) for group, text in grouped if sizes[group] > 1]
