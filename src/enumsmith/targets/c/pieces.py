"""Long code, cut into pieces that can be formatted one by one.

clang-format takes over a hundred bytes of memory for each byte that it reads at once.
"""

import re
from typing import NamedTuple

_SIZE = 200_000
_MARK = "//cut//\n"  # One short word, which no style wraps.
_FORMATTED_MARK = re.compile(r"^[ \t]*// *cut//\n", re.MULTILINE)


class Paragraph(NamedTuple):
    """Text that a cut may precede, with the blocks that are open where it starts."""

    text: str
    openings: str = ""
    closings: str = ""


def cut(paragraphs: list[Paragraph]) -> list[str]:
    """Each piece stands between marks, inside the blocks that are open where it was."""
    whole = "".join(paragraph.text for paragraph in paragraphs)
    if len(whole) < 2 * _SIZE or "cut//" in whole:
        return [whole]
    pieces = []
    piece = _MARK
    for paragraph in paragraphs:
        if len(piece) > _SIZE:
            pieces.append(piece + _MARK + paragraph.closings)
            piece = paragraph.openings + _MARK
        piece += paragraph.text
    return [*pieces, piece + _MARK] if pieces else [whole]


def join(formatted: list[str]) -> str:
    if len(formatted) == 1:
        return formatted[0]
    return "".join(_FORMATTED_MARK.split(piece)[1] for piece in formatted)
