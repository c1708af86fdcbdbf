"""Puts rows into a region's text and takes them out, in the layout that the user gave it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from enumsmith.lists.comments import RESTRUCTURED_TEXT
from enumsmith.model import Region
from enumsmith.regions.expected import under_ifs
from enumsmith.regions.layout import CONDITIONAL, SPACES, Entry, IfGroup, Layout, margin_of
from enumsmith.regions.rows import Row
from enumsmith.workspace.edits import Edit, applied

_REST_OF_LINE = re.compile(r"[ \t]*(?:\\[ \t]*)?\n")

Anchor = Entry | IfGroup | None  # What a row follows. None stands for the start of the region.


class Editor:
    """Collects the edits of one region. Their offsets are from its start."""

    def __init__(self, layout: Layout, region: Region) -> None:
        self.layout = layout
        self.text = layout.text
        self.region = region
        self._changes: list[Edit] = []
        self._deleted: list[tuple[int, int]] = []
        # Each text has its indentation. The flag says whether it can share a line.
        self._added: dict[Anchor, list[tuple[str, bool]]] = {}
        self._last_under = {entry.outermost_if: entry for entry in layout.entries}

    def change(self, edits: list[Edit]) -> None:
        self._changes += edits

    def delete(self, start: int, end: int) -> None:
        self._deleted.append((start, end))

    def add(self, row: Row, anchor: Anchor, tests: Sequence[str]) -> None:
        """It has a margin of its own only while there is no other row to line up with."""
        neighbour = self._neighbour(anchor) if row.member else None
        indent = self._indent(neighbour)
        text = self._indented(_without_margin(row.text) if neighbour else row.text, indent)
        self._add(indent + text, anchor, tests, any(token.comment for token in row.tokens))

    def move(self, entry: Entry, edits: list[Edit], anchor: Anchor, tests: Sequence[str]) -> None:
        """With its comments, and with `edits` made in it."""
        start, end = entry.whole
        own = [Edit(edit.start - start, edit.end - start, edit.text) for edit in edits]
        text = self.layout.indent_at(start) + applied(self.text[start:end], own)
        has_comment = (start, end) != (entry.start, entry.end) or any(
            t.comment for t in entry.tokens
        )
        self._add(text, anchor, tests, has_comment)
        self.delete(start, end)

    def _add(self, text: str, anchor: Anchor, tests: Sequence[str], has_comment: bool) -> None:
        text = under_ifs(tests, text)
        can_share = not (has_comment or "\n" in text or text.lstrip().startswith("#"))
        self._added.setdefault(anchor, []).append((text, can_share))

    def rewrite(self, entry: Entry, row: Row, start: int, end: int) -> Edit:
        """The user's comments among its old tokens go before it."""
        remarks = [self.text[remark.start : remark.end] for remark in entry.inside]
        text = "\n".join([*remarks, _without_margin(row.text).strip()])
        return Edit(start, end, self._indented(text, self.layout.indent_at(start)))

    def _indented(self, text: str, indent: str) -> str:
        """All lines but the first."""
        first, *rest = (self._without_backslash(line) for line in text.split("\n"))
        lines = [line if CONDITIONAL.match(line) or not line else indent + line for line in rest]
        return (" \\\n" if self.region.is_in_macro else "\n").join([first, *lines])

    def _without_backslash(self, line: str) -> str:
        return (line.rstrip().removesuffix("\\") if self.region.is_in_macro else line).rstrip()

    def _neighbour(self, anchor: Anchor) -> Entry | None:
        """A member's row."""
        entry = self._last_under[anchor] if isinstance(anchor, IfGroup) else anchor
        rows = (one for one in (entry, *self.layout.entries[:2]) if one and not one.is_head)
        return next(rows, None)

    def _indent(self, neighbour: Entry | None) -> str:
        if neighbour:
            return self.layout.indent_at(neighbour.start)
        return margin_of(self.region.at.source.line(self.region.at.line))

    def edits(self) -> list[Edit]:
        additions = (self._addition(anchor, rows) for anchor, rows in self._added.items())
        return sorted([*self._changes, *additions, *self._deletions()])

    def _addition(self, anchor: Anchor, rows: list[tuple[str, bool]]) -> Edit:
        lines = "".join(self._ended(text, anchor) for text, _ in rows)
        if anchor is None:
            offset = self._first_line()
            if self.layout.syntax is RESTRUCTURED_TEXT and not self.layout.entries:
                # There, a comment needs a blank line on each side.
                lines = "\n" * (offset == 0) + lines + "\n" * (offset == len(self.text))
        elif isinstance(anchor, IfGroup):
            offset = self.layout.line_end(anchor.lines[-1][1])
        elif rest := _REST_OF_LINE.match(self.text, offset := anchor.whole[1]):
            offset = rest.end()
            if self.region.is_in_macro and "\\" not in rest[0]:  # It was the macro's last line.
                offset, lines = offset - 1, " \\\n" + lines[:-2].rstrip()
        elif all(can_share for _, can_share in rows):
            lines = "".join(" " + text.strip() for text, _ in rows)
        else:
            gap = self._after_spaces(offset) - offset
            lines = self._ended("", anchor) + lines + self._indent(anchor)[gap:]
        return Edit(offset, offset, lines)

    def _ended(self, text: str, anchor: Anchor) -> str:
        """In a macro, with a backslash under that of its neighbour, if that is set off."""
        if not self.region.is_in_macro:
            return text + "\n"
        line = ""
        if neighbour := self._neighbour(anchor):
            end = self.layout.line_end(neighbour.end)
            line = self.text[self.layout.line_start(neighbour.end) : end].rstrip()
        width = len(line) - 2 if line.endswith("  \\") else 0
        return text + " " * (width - len(text.rpartition("\n")[2])) + " \\\n"

    def _first_line(self) -> int:
        """Below any comment that heads the list. A blank line before the end marker stays there."""
        firsts = [entry.whole[0] for entry in self.layout.entries[:1]]
        firsts += [group.lines[0][0] for group in self.layout.groups[:1]]
        if firsts:
            return self.layout.line_start(min(firsts))
        return len(self.text) - self.text.endswith("\n\n")

    def _deletions(self) -> Iterator[Edit]:
        """A line that is left empty goes too."""
        for start, end in _joined(self.text, self._deleted):
            line_start = self.layout.line_start(start)
            before, rest = self.text[line_start:start], _REST_OF_LINE.match(self.text, end)
            if before.strip():
                yield Edit(line_start + len(before.rstrip()), end, "")
            elif rest:
                yield Edit(line_start, rest.end(), "")
            else:
                yield Edit(start, self._after_spaces(end), "")

    def _after_spaces(self, offset: int) -> int:
        spaces = SPACES.match(self.text, offset)
        return spaces.end() if spaces else offset


def _without_margin(text: str) -> str:
    margin = margin_of(text)
    return "\n".join(line.removeprefix(margin) for line in text.split("\n"))


def _joined(text: str, parts: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those that only spaces keep apart, as one."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(parts):
        if joined and SPACES.fullmatch(text, joined[-1][1], start):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
