"""From a text to its position among distinct, non-empty texts.

A perfect hash of the size and a few words picks the only key that the text can be, and the two are
then compared word by word. A word that would run past the end moves back to end with the text. So
the same steps serve many sizes, and there are few branches to mispredict.
"""

import bisect
import itertools
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from enumsmith.lookup import perfect

MOST_SAMPLES = 8

_MOST_BANDS = 3  # The generated code has room for these.
_MOST_WORDS = 8  # To compare one by one; a loop takes the rest.
_MOST_SEARCH_STEPS = 1_000_000
# In instructions. Only their ratios matter.
_WORD_COST = 3
_MOVE_COST = 3
_BRANCH_COST = 2
_MISPREDICTION_COST = 45
_CODE_COST = 0.15  # What an instruction costs the texts that never run it.


class Band(NamedTuple):
    """How texts up to one size are compared: by their last word, and `words` from the start."""

    longest: int
    width: int
    words: int


class Sampling(NamedTuple):
    """How texts up to one size are hashed: by the words at `offsets`, or else by every word."""

    longest: int
    width: int
    offsets: tuple[int, ...] | None

    def word(self, text: bytes, offset: int) -> int:
        start = min(offset, len(text) - self.width)
        return int.from_bytes(text[start : start + self.width], "little")

    def words(self, text: bytes) -> perfect.Words:
        if self.offsets is not None:
            return tuple(self.word(text, offset) for offset in self.offsets)
        rolled = 0
        for offset in range(0, len(text), self.width):
            rolled = perfect.stir(rolled + self.word(text, offset) & perfect.MASK)
        return (rolled,)


class TextHash(NamedTuple):
    shortest: int
    hashes_size: bool
    bands: tuple[Band, ...]  # The first that is long enough applies.
    samplings: tuple[Sampling, ...]  # One for each band.
    table: perfect.PerfectHash


def arrange(texts: Sequence[bytes], widest: int) -> TextHash | None:
    """`widest` is the most bytes that can be compared in one step."""
    bands = _bands(Counter(map(len, texts)), widest)
    sampled = _samplings(texts, bands)
    rolled = tuple(sampling._replace(offsets=None) for sampling in sampled)
    for samplings in (sampled, rolled):
        sized = hashed_words(samplings, texts)
        sizeless = [(0, *key[1:]) for key in sized]
        hashes_size = len(set(sizeless)) < len(texts)
        if table := perfect.search(dict(enumerate(sized if hashes_size else sizeless))):
            return TextHash(min(map(len, texts)), hashes_size, bands, samplings, table)
    return None


def hashed_words(samplings: Sequence[Sampling], texts: Sequence[bytes]) -> list[perfect.Words]:
    keys = []
    for text in texts:
        sampling = next(one for one in samplings if len(text) <= one.longest)
        keys.append((len(text), *sampling.words(text)))
    most = max(map(len, keys))
    return [key + (0,) * (most - len(key)) for key in keys]


def _width(shortest: int, widest: int) -> int:
    return min(widest, 1 << shortest.bit_length() - 1)


def _bands(sizes: Counter[int], widest: int) -> tuple[Band, ...]:
    """The cheapest way to cut the sizes into bands."""
    ordered = sorted(sizes)
    # A band gains only by starting where a wider word fits, or just past a whole number of words.
    useful = (2, 4, 8, 16, *range(5, 130, 4))
    cuts = sorted({bisect.bisect_left(ordered, size) for size in useful} - {0, len(ordered)})

    @cache
    def priced(start: int, end: int) -> tuple[float, int, Band]:
        return _priced_band({size: sizes[size] for size in ordered[start:end]}, sizes, widest)

    options = []
    for count in range(_MOST_BANDS):
        for chosen in itertools.combinations(cuts, count):
            spans = pairwise([0, *chosen, len(ordered)])
            costs, counts, bands = zip(*(priced(*span) for span in spans), strict=True)
            branches = count * _BRANCH_COST * sum(counts)
            mispredictions = (sum(counts) - max(counts)) * _MISPREDICTION_COST
            options.append((sum(costs) + branches + mispredictions, bands))
    return min(options)[1]


def _priced_band(own: dict[int, int], sizes: Counter[int], widest: int) -> tuple[float, int, Band]:
    """A band for some of the sizes, with its cost and the number of its texts."""
    shortest, longest, count = min(own), max(own), sum(own.values())
    width = _width(shortest, widest)
    words = min((longest - 1) // width, _MOST_WORDS)
    moved = sum(word * width > shortest - width for word in range(words))
    steps = (words + 1) * _WORD_COST + moved * _MOVE_COST
    cost = steps * (count + _CODE_COST * sizes.total())
    for size, texts in own.items():
        if (looped := (size - 1) // width - words) > 0:
            cost += (_MISPREDICTION_COST + 2 * looped * _WORD_COST) * texts
    return cost, count, Band(longest, width, words)


def _samplings(texts: Sequence[bytes], bands: Sequence[Band]) -> tuple[Sampling, ...]:
    limits = pairwise([0, *(band.longest for band in bands)])
    return tuple(_sampling([t for t in texts if low < len(t) <= high]) for low, high in limits)


def _sampling(texts: Sequence[bytes]) -> Sampling:
    """Few words that, with the size, tell all texts apart. Chosen greedily."""
    longest, width = max(map(len, texts)), _width(min(map(len, texts)), 8)
    every_word = Sampling(longest, width, None)
    # Each text that is still like another, with a number that is the same for those alike.
    alike = _still_alike([(len(text), text) for text in texts])
    chosen: list[int] = []
    budget = _MOST_SEARCH_STEPS
    while alike:
        # Words that the comparison loads anyway come first, and so win a tie.
        end = max(len(text) for _, text in alike) - width
        offsets = [longest, *range(0, end, width), *range(width // 2, end, width)]
        budget -= len(offsets) * len(alike)
        if budget < 0 or len(chosen) == MOST_SAMPLES:
            return every_word
        splits = [len({(group, every_word.word(t, at)) for group, t in alike}) for at in offsets]
        chosen.append(offsets[splits.index(max(splits))])
        groups: dict[tuple[int, int], int] = {}
        keyed = (((group, every_word.word(text, chosen[-1])), text) for group, text in alike)
        alike = _still_alike([(groups.setdefault(key, len(groups)), text) for key, text in keyed])
    return Sampling(longest, width, tuple(sorted(chosen)))


def _still_alike(grouped: list[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
    sizes = Counter(group for group, _ in grouped)
    return [(group, text) for group, text in grouped if sizes[group] > 1]
