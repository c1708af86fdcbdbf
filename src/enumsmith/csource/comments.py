"""The comments that belong to an enum or to an enumerator."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from enumsmith.csource.tokens import PLAIN_COMMENT
from enumsmith.workspace.files import readable

# An `enumsmith:` comment, which is not documentation.
ANNOTATION = re.compile(r"/(?:/[/!]?|\*[*!]?)<?\s*enumsmith:")
_MARKERS = re.compile(r"^\s*(?://+!?<?|/\*+!?<?|\*(?!/)) ?|\s*\*+/\s*$", re.MULTILINE)
_DOC = re.compile(r"///(?!/)|/\*\*(?![*/])|/[/*]!")
_TRAILING_DOC = re.compile(r"/[/*][/*!]?<")


class Comments(NamedTuple):
    """Each is as written, with its markers."""

    above: tuple[str, ...] = ()
    beside: str | None = None
    below: tuple[str, ...] = ()  # Trailing doc comments, such as `///<`, on later lines.

    @property
    def doc(self) -> str | None:
        """Of the doc comments."""
        if not any(self):  # Only for speed.
            return None
        return _prose(filter(_DOC.match, [*self.above, self.beside or "", *self.below]))

    @property
    def label(self) -> str | None:
        text = _prose([self.beside] if self.beside else filter(_DOC.match, self.above))
        return text and " ".join(filter(None, map(str.strip, text.split("\n"))))


NO_COMMENTS = Comments()


def around(before: str, after: str = "") -> Comments:
    """From the gaps between a declaration and the tokens on either side of it."""
    if "/" not in before and "/" not in after:
        return NO_COMMENTS
    beside, below = None, []
    for found in PLAIN_COMMENT.finditer(after):
        if ANNOTATION.match(found[0]):
            continue
        if beside is None and "\n" not in after[: found.start()]:
            beside = found[0]
        elif _TRAILING_DOC.match(found[0]):
            below.append(found[0])
        else:
            break
    return Comments(_above(before), beside, tuple(below))


def _above(gap: str) -> tuple[str, ...]:
    """The comments on lines of their own that end the gap, with no blank line after them."""
    comments: list[str] = []
    end = len(gap)
    for found in reversed(list(PLAIN_COMMENT.finditer(gap))):
        between = gap[found.end() : end]
        line = gap.rfind("\n", 0, found.start())
        starts_line = line >= 0 and not gap[line : found.start()].strip()
        is_attached = starts_line and between.count("\n") < 2 and not between.strip()
        if not is_attached or _TRAILING_DOC.match(found[0]):
            break
        if not ANNOTATION.match(found[0]):
            comments.append(found[0])
        end = found.start()
    return tuple(reversed(comments))


def _prose(comments: Iterable[str]) -> str | None:
    return readable(_MARKERS.sub("", "\n".join(comments)).strip()) or None
