"""Takes a `generate` region apart into rows, comments and #ifs, and edits it in that layout."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import jinja2

from enumsmith.csource import directives
from enumsmith.csource.outline import Outline
from enumsmith.csource.source_file import condition
from enumsmith.csource.tokens import Token as Directive
from enumsmith.lists import comments
from enumsmith.lists.comments import RESTRUCTURED_TEXT, Span, Syntax
from enumsmith.model import Region
from enumsmith.regions.rows import Match, Row, RowFinder, Token
from enumsmith.targets import jinja
from enumsmith.workspace.edits import Edit, applied

CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(?:if|el|endif)", re.MULTILINE)
_SPACES = re.compile(r"[ \t]*")
_MOVE = "move a marker, so that the region holds the whole #if or none of it"
_REST_OF_LINE = re.compile(r"[ \t]*(?:\\[ \t]*)?\n")
_NEXT_LINE = re.compile(rf"{_REST_OF_LINE.pattern}[ \t]*")


class Unreadable(Exception):
    """Not even --force can tell what belongs to the region."""

    def __init__(self, offset: int, message: str, hint: str) -> None:
        self.offset, self.message, self.hint = offset, message, hint


class IfGroup:
    """An #if, up to its #endif."""

    def __init__(self) -> None:
        self.lines: list[tuple[int, int]] = []
        self.conditions: set[str] = set()  # Of its branches, with those around it.


@dataclass(eq=False)
class Entry:
    """A row, a text of a row's shape, or a line's worth of other text."""

    tokens: list[Token]
    rows: list[Row]  # Those that it equals.
    is_foreign: bool = False
    condition: str = ""
    ifs: tuple[IfGroup, ...] = ()  # Those around it, from the outermost.
    # The user's comments. Those above or before it, those among its tokens, and those after it.
    above: list[Span] = field(default_factory=list)
    inside: list[Span] = field(default_factory=list)
    beside: list[Span] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.tokens[0].outer_start

    @property
    def end(self) -> int:
        return self.tokens[-1].outer_end

    @property
    def is_head(self) -> bool:
        return bool(self.rows) and self.rows[0].member is None

    @property
    def outermost_if(self) -> IfGroup | None:
        return self.ifs[0] if self.ifs else None

    @property
    def whole(self) -> tuple[int, int]:
        """With its comments."""
        start = self.above[0].start if self.above else self.start
        return start, self.beside[-1].end if self.beside else self.end


Anchor = Entry | IfGroup | None  # What a row follows. None stands for the start of the region.


class Layout:
    """`samples` add shapes to those of `rows`. Raises Unreadable."""

    def __init__(
        self, text: str, syntax: Syntax, rows: Sequence[Row], samples: Iterator[Row], has_ifs: bool
    ) -> None:
        self.text = text
        self.syntax = syntax
        self.groups: list[IfGroup] = []
        self._branches: list[tuple[int, str, tuple[IfGroup, ...]]] = [(0, "", ())]
        if has_ifs and CONDITIONAL.search(text):
            self._read_ifs()
            text = comments.blanked(text, (line for group in self.groups for line in group.lines))
        self.rows_have_comments = any(token.comment for row in rows for token in row.tokens)
        self._finder = RowFinder(text, syntax, rows, samples)
        self._row_at = cache(self._finder.row_at)
        self.entries = list(self._entries())
        for entry in self.entries:
            place = bisect_right(self._branches, entry.start, key=lambda branch: branch[0])
            _, entry.condition, entry.ifs = self._branches[place - 1]
        own = {token.comment for entry in self.entries for token in entry.tokens}
        self.remarks = [s for s in comments.spans(text, syntax) if s.is_comment and s not in own]
        self._attach_remarks()

    def _read_ifs(self) -> None:
        opened: list[IfGroup] = []
        for line, test in _conditionals(self.text):
            keyword = directives.parts(line)[0]
            if keyword.startswith("if"):
                opened.append(IfGroup())
                self.groups.append(opened[-1])
            elif not opened:
                message = f"the #if of this #{keyword} is outside the region"
                raise Unreadable(line.start, message, _MOVE)
            opened[-1].lines.append((line.start, line.end))
            if keyword == "endif":
                opened.pop()
            else:
                opened[-1].conditions.add(test)
            self._branches.append((line.start, test, tuple(opened)))
        if opened:
            message = "this #if does not end inside the region"
            raise Unreadable(opened[-1].lines[0][0], message, _MOVE)

    def _entries(self) -> Iterator[Entry]:
        finder, index = self._finder, 0
        foreign: list[Token] = []
        while index < len(finder.tokens):
            token, match = finder.tokens[index], self._match_at(index)
            if foreign and (match or "\n" in self.text[foreign[-1].end : token.start]):
                yield Entry(foreign, [], is_foreign=True)
                foreign = []
            if match:
                yield Entry(match.tokens, match.rows)
            elif not token.comment:
                foreign.append(token)
            index = match.end if match else finder.after_piece(index)
        if foreign:
            yield Entry(foreign, [], is_foreign=True)

    def _match_at(self, index: int) -> Match | None:
        finder = self._finder
        if finder.tokens[index].comment and not self.rows_have_comments:
            return None
        exact = self._row_at(index)
        if exact and self._row_follows(exact.end):
            return exact
        # `LAST` may be a row, and yet only the start of `LAST,`.
        shaped = finder.shape_at(index)
        if shaped and shaped.code_size and not exact and self._row_follows(index):
            return None  # The user's comment, above a row that is whole without it.
        return shaped if shaped and (not exact or shaped.code_size > exact.code_size) else exact

    def _row_follows(self, index: int) -> bool:
        """Or nothing does. Then no shapes are needed, and so none in a fresh region."""
        tokens = self._finder.tokens
        while index < len(tokens) and tokens[index].comment and not self._row_at(index):
            index = self._finder.after_piece(index)
        return index == len(tokens) or self._row_at(index) is not None

    def _attach_remarks(self) -> None:
        """A row has the comments on its line, those that go on from there, and those just above."""
        text, free = self.text, []
        for remark in self.remarks:
            place = bisect_right(self.entries, remark.start, key=lambda entry: entry.start)
            entry = self.entries[place - 1] if place else None
            if entry and remark.start < entry.end:
                entry.inside.append(remark)
            elif entry and self._is_beside(entry, remark):
                entry.beside.append(remark)
            elif place < len(self.entries):
                free.append((remark, self.entries[place]))
        for remark, entry in reversed(free):
            gap = remark.end, entry.whole[0]
            if _SPACES.fullmatch(text, *gap) or _NEXT_LINE.fullmatch(text, *gap):
                entry.above.insert(0, remark)

    def _is_beside(self, entry: Entry, remark: Span) -> bool:
        gap = entry.whole[1], remark.start
        if _SPACES.fullmatch(self.text, *gap):
            return True
        is_deeper = len(self.indent_at(remark.start)) > len(self.indent_at(entry.end - 1))
        has_comment = entry.beside or entry.tokens[-1].comment
        return bool(has_comment and is_deeper and _NEXT_LINE.fullmatch(self.text, *gap))

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """After its line break. Each line of a region has one."""
        return self.text.index("\n", offset) + 1

    def indent_at(self, offset: int) -> str:
        return _margin_of(self.text, self.line_start(offset))


class Editor:
    """Collects the edits of one region. Their offsets are from its start."""

    def __init__(self, layout: Layout, region: Region) -> None:
        self.layout = layout
        self.text = layout.text
        self.region = region
        self.changes: list[Edit] = []
        self.deleted: list[tuple[int, int]] = []
        # Each text has its indentation. The flag says whether it can share a line.
        self._added: dict[Anchor, list[tuple[str, bool]]] = {}
        self._last_under = {entry.outermost_if: entry for entry in layout.entries}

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
        has_comment = any([entry.above, entry.beside, *(token.comment for token in entry.tokens)])
        self._add(text, anchor, tests, has_comment)
        self.deleted.append((start, end))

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
        lines = [line.rstrip() for line in text.split("\n")]
        if self.region.is_in_macro:
            lines = [line.removesuffix("\\").rstrip() for line in lines]
        rest = [
            line if CONDITIONAL.match(line) or not line else indent + line for line in lines[1:]
        ]
        return (" \\\n" if self.region.is_in_macro else "\n").join([lines[0], *rest])

    def _neighbour(self, anchor: Anchor) -> Entry | None:
        """A member's row."""
        entry = self._last_under[anchor] if isinstance(anchor, IfGroup) else anchor
        rows = (one for one in (entry, *self.layout.entries[:2]) if one and not one.is_head)
        return next(rows, None)

    def _indent(self, neighbour: Entry | None) -> str:
        if neighbour:
            return self.layout.indent_at(neighbour.start)
        return _margin_of(self.region.at.source.line(self.region.at.line))

    def edits(self) -> list[Edit]:
        additions = (self._addition(anchor, rows) for anchor, rows in self._added.items())
        return sorted([*self.changes, *additions, *self._deletions()])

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
            gap = len(_margin_of(self.text, offset))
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
        joined: list[tuple[int, int]] = []  # Those that only spaces keep apart, as one.
        for start, end in sorted(self.deleted):
            if joined and _SPACES.fullmatch(self.text, joined[-1][1], start):
                start = joined.pop()[0]
            joined.append((start, end))
        for start, end in joined:
            line_start = self.layout.line_start(start)
            before, rest = self.text[line_start:start], _REST_OF_LINE.match(self.text, end)
            if before.strip():
                yield Edit(line_start + len(before.rstrip()), end, "")
            elif rest:
                yield Edit(line_start, rest.end(), "")
            else:
                yield Edit(start, end + len(_margin_of(self.text, end)), "")


def _margin_of(text: str, start: int = 0) -> str:
    spaces = _SPACES.match(text, start)
    return spaces[0] if spaces else ""


def _without_margin(text: str) -> str:
    margin = _margin_of(text)
    return "\n".join(line.removeprefix(margin) for line in text.split("\n"))


def under_ifs(tests: Sequence[str], row: str) -> str:
    return _if_template().render(tests=tests, row=row).removesuffix("\n") if tests else row


@cache
def _if_template() -> jinja2.Template:
    return jinja.environment("c").get_template("region_row.j2")


@cache
def condition_of(tests: tuple[str, ...]) -> str:
    """That of an entry inside these #ifs."""
    opening = under_ifs(tests, "").partition("\n\n")[0]
    return [test for _, test in _conditionals(opening)][-1]


def _conditionals(text: str) -> Iterator[tuple[Directive, str]]:
    """Each #if, #else and #endif, with the condition of the text after it, less its spaces."""
    lines = [line for line in Outline(text).directives if CONDITIONAL.match(line.text)]
    for line, (_, branches) in zip(lines, directives.strip(lines)[1].regions, strict=True):
        test = "0" if branches is None else condition(branches) or ""
        yield line, "".join(test.split())
