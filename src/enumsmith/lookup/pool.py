"""Strings laid out in one block of characters, each followed by a NUL, with no pointers."""

from collections.abc import Sequence
from typing import NamedTuple


class Grid(NamedTuple):
    """A row of the same width for each string."""

    width: int


class Packed(NamedTuple):
    """Strings end to end, in as few rows as the limit on a row allows."""

    width: int
    rows: list[range]  # The positions of the strings in each row.
    shift: int
    offsets: list[int]  # Each is its row, shifted left, plus its column.


def arrange(sizes: Sequence[int], longest_row: int, readable: int = 0) -> Grid | Packed:
    """`readable` bytes can be read from the start of any string, however short it is."""
    total = sum(sizes) + len(sizes)
    grid = Grid(max(max(sizes) + 1, readable))
    # A grid needs no offsets and no code to read them, which pays for some padding.
    if grid.width * len(sizes) <= total + 2 * len(sizes) + 32:
        return grid
    # Rows of even length waste the least, since all are as wide as the widest.
    row_count = -(-total // (longest_row + 1))
    aim = min(longest_row, -(-total // row_count) + max(sizes))
    shift = longest_row.bit_length()
    starts, offsets, column, width = [0], [], 0, 0
    for position, size in enumerate(sizes):
        if column + size > aim:
            starts.append(position)
            column = 0
        offsets.append((len(starts) - 1 << shift) + column)
        width = max(width, column + max(size + 1, readable))
        column += size + 1
    rows = [range(a, b) for a, b in zip(starts, [*starts[1:], len(sizes)], strict=True)]
    return Packed(width, rows, shift, offsets)
