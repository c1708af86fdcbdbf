"""The merge conflicts inside a region, and the texts that are left if one takes a side or both."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from enumsmith.regions.layout import Unreadable
from enumsmith.workspace.edits import Edit, applied

_LINE = re.compile(r"^(?:([<|>])\1{6}(?: .*)?|={7})\n", re.MULTILINE)
_WHOLE = re.compile(r"<\|?=>")


class Resolution(NamedTuple):
    text: str
    cuts: list[Edit]  # They lead to it from the text with the conflicts.

    def original_offset(self, offset: int) -> int:
        for cut in self.cuts:
            offset += (cut.end - cut.start) * (cut.start <= offset)
        return offset


class Resolutions(NamedTuple):
    both: Resolution
    ours: Resolution
    theirs: Resolution


def resolutions(text: str) -> Resolutions | None:
    """None if it has no conflict. Raises Unreadable."""
    both, ours, theirs = [], [], []
    for first, after_ours, middle, last in _conflicts(text):
        both += [first.span(), (after_ours.start(), middle.end()), last.span()]
        ours += [first.span(), (after_ours.start(), last.end())]
        theirs += [(first.start(), middle.end()), last.span()]
    cuts = ([Edit(start, end, "") for start, end in own] for own in (both, ours, theirs))
    return Resolutions(*(Resolution(applied(text, own), own) for own in cuts)) if both else None


def _conflicts(text: str) -> Iterator[tuple[re.Match[str], ...]]:
    """The lines of each: its first, the one after our side, the one before theirs, and its last."""
    lines = list(_LINE.finditer(text))
    found = [one.span() for one in _WHOLE.finditer("".join(line[0][0] for line in lines))]
    whole = {index for start, end in found for index in range(start, end)}
    for index, line in enumerate(lines):
        if index not in whole and line[1]:  # By itself, a line of `=` may underline a heading.
            message = "this merge conflict does not lie wholly inside the region"
            raise Unreadable(line.start(), message, "finish the merge first")
    for start, end in found:
        yield lines[start], lines[start + 1], lines[end - 2], lines[end - 1]
