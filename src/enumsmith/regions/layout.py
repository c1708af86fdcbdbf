"""The text of a `generate` region, taken apart: its rows, comments, #ifs and all other text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from enumsmith.csource import directives
from enumsmith.csource.outline import Outline
from enumsmith.csource.source_file import condition
from enumsmith.csource.tokens import Token as Directive
from enumsmith.lists import comments
from enumsmith.lists.comments import Span, Syntax
from enumsmith.regions.rows import Match, Row, RowFinder, Token

CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(?:if|el|endif)", re.MULTILINE)
SPACES = re.compile(r"[ \t]*")
_MOVE = "move a marker, so that the region holds the whole #if or none of it"
_NEXT_LINE = re.compile(r"[ \t]*(?:\\[ \t]*)?\n[ \t]*")


class Unreadable(Exception):
    """Not even --force can tell what belongs to the region."""

    def __init__(self, offset: int, message: str, hint: str) -> None:
        self.offset, self.message, self.hint = offset, message, hint


@dataclass(eq=False)
class IfGroup:
    """An #if, up to its #endif."""

    lines: list[tuple[int, int]]
    outer: "IfGroup | None"
    conditions: set[str] = field(default_factory=set)  # Of its branches, with those around it.


@dataclass(eq=False)
class Entry:
    """A row, a text of a row's shape, or a line's worth of other text."""

    tokens: list[Token]
    rows: list[Row]  # Those that it equals.
    is_foreign: bool = False
    condition: str = ""
    group: IfGroup | None = None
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
        group = self.group
        while group and group.outer:
            group = group.outer
        return group

    @property
    def whole(self) -> tuple[int, int]:
        """With its comments."""
        start = self.above[0].start if self.above else self.start
        return start, self.beside[-1].end if self.beside else self.end


class Layout:
    """`samples` add shapes to those of `rows`. Raises Unreadable."""

    def __init__(
        self, text: str, syntax: Syntax, rows: Sequence[Row], samples: Iterator[Row], has_ifs: bool
    ) -> None:
        self.text = text
        self.syntax = syntax
        self.groups: list[IfGroup] = []
        self._branches: list[tuple[int, str, IfGroup | None]] = [(0, "", None)]
        if has_ifs and CONDITIONAL.search(text):
            self._read_ifs(_conditionals(text))
            text = comments.blanked(text, (line for group in self.groups for line in group.lines))
        self.rows_have_comments = any(token.comment for row in rows for token in row.tokens)
        self._finder = RowFinder(text, syntax, rows, samples)
        self._row_at = cache(self._finder.row_at)
        self.entries = list(self._entries())
        for entry in self.entries:
            place = bisect_right(self._branches, entry.start, key=lambda branch: branch[0])
            _, entry.condition, entry.group = self._branches[place - 1]
        own = {token.comment for entry in self.entries for token in entry.tokens}
        self.remarks = [s for s in comments.spans(text, syntax) if s.is_comment and s not in own]
        self._attach(self.remarks)

    def _read_ifs(self, lines: list[Directive]) -> None:
        group = None
        for line, (_, branches) in zip(lines, directives.strip(lines)[1].regions, strict=True):
            keyword = directives.parts(line)[0]
            if keyword.startswith("if"):
                self.groups.append(group := IfGroup([], group))
            elif group is None:
                raise Unreadable(
                    line.start, f"the #if of this #{keyword} is outside the region", _MOVE
                )
            group.lines.append((line.start, line.end))
            test = "0" if branches is None else _plain(condition(branches))
            if keyword == "endif":
                group = group.outer
            else:
                group.conditions.add(test)
            self._branches.append((line.start, test, group))
        if group:
            raise Unreadable(group.lines[0][0], "this #if does not end inside the region", _MOVE)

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

    def _attach(self, remarks: list[Span]) -> None:
        """A row has the comments on its line, those that go on from there, and those just above."""
        text, free = self.text, []
        for remark in remarks:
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
            if SPACES.fullmatch(text, *gap) or _NEXT_LINE.fullmatch(text, *gap):
                entry.above.insert(0, remark)

    def _is_beside(self, entry: Entry, remark: Span) -> bool:
        gap = entry.whole[1], remark.start
        if SPACES.fullmatch(self.text, *gap):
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
        return margin_of(self.text[self.line_start(offset) : offset + 1])


def margin_of(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" \t"))]


def condition_of(text: str) -> str:
    """Under which the text after some #ifs stands, in the form that entries have."""
    branches = directives.strip(_conditionals(text))[1].regions[-1][1]
    return "0" if branches is None else _plain(condition(branches))


def _plain(test: str | None) -> str:
    return "".join((test or "").split())


def _conditionals(text: str) -> list[Directive]:
    return [line for line in Outline(text).directives if CONDITIONAL.match(line.text)]
