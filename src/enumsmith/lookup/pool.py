"""Strings end to end, each followed by a NUL, with no pointers. Long pools have several pages."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple


class Pages(NamedTuple):
    width: int
    starts: list[int]  # The position of each page's first string.
    shift: int
    offsets: list[int]  # Each is its page, shifted left, plus its column.


def offsets(sizes: Sequence[int]) -> list[int]:
    """Where each string starts in a single page, and then where the last has ended."""
    return list(itertools.accumulate((size + 1 for size in sizes), initial=0))


def paginate(sizes: Sequence[int], longest_page: int, readable: int) -> Pages:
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
