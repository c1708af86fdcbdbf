"""Where a list starts and ends: the whole lines that a pair of markers would enclose."""

import re
import string
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import NamedTuple

from enumsmith.diagnostics import Source
from enumsmith.lists import comments, names
from enumsmith.lists.comments import Span, Syntax, line_before, span_at
from enumsmith.lists.names import Mention
from enumsmith.lists.places import Members, is_case, passes
from enumsmith.workspace.edits import Edit, applied

_FILE = -1  # In place of a bracket's offset.
_BRACKET = re.compile(r"[][(){}]")
_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(if|endif)", re.MULTILINE)
_GOES_ON = re.compile(r"[])}.?:|&+/=]|<<|(?:else|elif|catch|except|finally)\b")
_LABEL = re.compile(r"case\b|default\s*(?::|->)")
_SWITCH = re.compile(r"\bswitch\b[^;{}]*\Z")
_FIRST_TOKEN = re.compile(r"\w+|\S")
_MOST_OTHER_LINES = 2  # Of a statement, besides those of the list in it.
_MOST_LINES, _MOST_LINES_IF_ALIKE = 6, 16  # For each member, in a list that is no switch.

# In documents.
_SECTION = re.compile(r"#+(?= )|\.(?:SH|SS|IP|TP|PP)\b")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]|#\.)[ \t]")
_DEEPEST = 6
_MAN_DEPTHS = {".SH": 1, ".SS": 2, ".IP": 3, ".TP": 3, ".PP": 3}


class Bounds(NamedTuple):
    start: int  # The offsets of its lines.
    end: int
    mentions: list[Mention]
    why_left: str | None = None
    head: str = ""  # The code before its bracket, with that. It is empty if it has none.
    has_default: bool = False  # Of a switch.
    margins: tuple[str, str] = ("", "")  # Those of its two markers.
    with_count: "Bounds | None" = None  # With the next row too, if that names a sentinel.

    def with_mentions(self, mentions: list[Mention]) -> "Bounds":
        return self._replace(mentions=[m for m in mentions if self.start <= m.start < self.end])


def _left(mentions: list[Mention], why: str) -> Bounds:
    return Bounds(mentions[0].start, mentions[-1].end, mentions, why)


class _Line(NamedTuple):
    """One whose first token stands in no inner bracket."""

    start: int  # Of its first token.
    # A row goes on until a line that is no deeper than its first. That of a line which only
    # continues one, as `elif` does, is odd.
    depth: int


class CodeBounds:
    """Knows no language, but for its comments, its brackets and its indentation."""

    def __init__(self, source: Source, syntax: Syntax) -> None:
        self.source = source
        self.syntax = syntax
        self.text = names.compiled(source.text, syntax)
        self.spans = comments.spans(self.text, syntax)
        fills = (Edit(a, b, (" " if comment else '"') * (b - a)) for a, b, comment in self.spans)
        self.code = applied(self.text, fills)  # A span's line breaks are gone too.
        self.directives = [d.span() for d in _DIRECTIVE.finditer(self.code) if syntax.kind == "c"]
        self.code = comments.blanked(self.code, self.directives)
        self._lines_in = cache(self._find_lines)
        self._outer: dict[int, int] = {}
        self._closers = {_FILE: len(self.code)}
        self._brackets, self._inside = [_FILE], [_FILE]  # Each, and the one that is open after it.
        for found in _BRACKET.finditer(self.code):
            around = self._inside[-1]
            if found[0] in "([{":
                self._outer[found.start()], around = around, found.start()
            elif around != _FILE:
                self._closers[around], around = found.start(), self._outer[around]
            self._brackets.append(found.start())
            self._inside.append(around)

    def lists(self, mentions: list[Mention], members: Members) -> Iterator[Bounds]:
        """A place may hold several lists, or prove to be none."""
        live = [one for one in mentions if self.text[one.start] != " "]
        in_code = [one for one in live if self.code[one.start] != " "]
        if not _is_most(live, members):
            return
        own = in_code if _is_most(in_code, members) else live
        span = span_at(self.spans, own[0].start)
        holds_two = span and len(own) > 1 and own[1].start < span.end
        if span and holds_two and "\n" in self.text[span.start : span.end]:
            yield _left(own, f"it stands in a {'comment' if span.is_comment else 'string'}")
        elif any(start <= own[0].start < end for start, end in self.directives):
            yield _left(own, "it stands in a macro")
        else:
            yield from self._in_bracket(_FILE, own, members)

    def _around(self, offset: int) -> int:
        """The innermost bracket that is open there."""
        return self._inside[bisect_left(self._brackets, offset) - 1]

    def _child(self, bracket: int, offset: int) -> int | None:
        """The bracket just inside another that holds an offset."""
        child, inner = None, self._around(offset)
        while inner not in (bracket, _FILE):
            child, inner = inner, self._outer[inner]
        return child

    def _in_bracket(
        self, bracket: int, mentions: list[Mention], members: Members
    ) -> Iterator[Bounds]:
        rest = []
        for child, group in groupby(mentions, lambda one: self._child(bracket, one.start)):
            own = list(group)
            if child is not None and child in self._closers and _is_most(own, members):
                yield from self._in_bracket(child, own, members)
            else:
                rest += own
        if not _is_most(rest, members):
            return
        lines, cases = self._lines_in(bracket), [one for one in rest if is_case(self.text, one)]
        has_cases = _is_most(cases, members)
        by_label = [line._replace(depth=not _LABEL.match(self.code, line.start)) for line in lines]
        labels = (line.start for line in by_label if not line.depth)
        # A list may also lie within one case.
        is_switch = bool(_SWITCH.search(self._head(bracket)[:-1])) and (
            has_cases or any(rest[0].start < label < rest[-1].start for label in labels)
        )
        if has_cases and not is_switch and self.syntax.kind == "c":
            return  # They are those of several switches.
        lines = by_label if is_switch else lines
        keys = cases if is_switch and has_cases else rest
        rows = [(one, self._row_of(one, lines)) for one in keys if one.member in members.expected]
        for run in passes(rows, lambda pair: (pair[0].member, pair[1]), members):
            if not (bounds := self._bounds(bracket, lines, run, is_switch)):
                continue
            following = next((one for one in keys if one.start >= bounds.end), None)
            if following and following.member not in members.expected:
                run.append((following, self._row_of(following, lines)))
                if wider := self._bounds(bracket, lines, run, is_switch):
                    bounds = bounds._replace(with_count=wider.with_mentions(keys))
            yield bounds.with_mentions(keys)

    def _head(self, bracket: int) -> str:
        before = self.code[max(bracket - 400, 0) : bracket + 1] if bracket != _FILE else ""
        return re.split("[;{}]", before[:-1])[-1] + before[-1:]

    def _find_lines(self, bracket: int) -> list[_Line]:
        """In brackets, signs end the rows. Outside them, as in Python, only indentation does."""
        code, lines, before, row_margin = self.code, [], "{", 0
        start, end = bracket + 1, self._closers[bracket]
        has_signs = bracket != _FILE or self.syntax.kind == "c"
        for line in re.compile(r"^[ \t]*(\S)(?:.*\S)?", re.MULTILINE).finditer(code, start, end):
            offset, margin = line.start(1), len(self._margin(line.start(1)).expandtabs())
            is_designator = before in ",{" and line[1] == "."
            is_body = line[1] == "{" and before not in "{[(,;}"
            goes_on = is_body or _GOES_ON.match(code, offset) or before in "|&+-*/=?\\."
            if self._around(offset) == bracket and not has_signs:
                lines.append(_Line(offset, 2 * margin + bool(goes_on)))
            elif self._around(offset) == bracket and (is_designator or not goes_on):
                is_row = before in ";,{}:" or margin <= row_margin
                row_margin = margin if is_row else row_margin
                lines.append(_Line(offset, int(not is_row)))
            before = line[0][-1]
        return lines

    def _margin(self, offset: int) -> str:
        line = self.source.line(self.source.line_at(offset))
        return line[: len(line) - len(line.lstrip())]

    def _row_of(self, mention: Mention, lines: Sequence[_Line]) -> int:
        """Its index among the lines, or -1. A comment on a line of its own is about the next."""
        start = self.text.rfind("\n", 0, mention.start) + 1
        is_before_code = not self.code[start : mention.end].strip()
        index = bisect_right(lines, mention.start, key=lambda line: line.start) - 1
        return min(index + is_before_code, len(lines) - 1)

    def _bounds(
        self,
        bracket: int,
        lines: Sequence[_Line],
        run: list[tuple[Mention, int]],
        is_switch: bool,
    ) -> Bounds | None:
        """None if the mentions are too scattered to be a list."""
        mentions = [one for one, _ in run]
        first, last = _shortest_cover(run)
        if first < 0 or (is_switch and all(line.depth for line in lines[: first + 1])):
            return self._whole_statement(bracket, mentions)
        level = min(line.depth for line in lines[first : last + 1]) // 2 * 2
        starts = [index for index, line in enumerate(lines) if line.depth <= level] or [0]
        with_mentions = {bisect_right(starts, row) - 1 for _, row in run}
        first, last = (max(bisect_right(starts, row) - 1, 0) for row in (first, last))
        tokens = [self._first_token(lines[index].start) for index in starts]
        # A row is in the list even if its member has been named before.
        while first - 1 in with_mentions and tokens[first - 1] == tokens[first]:
            first -= 1
        while last + 1 in with_mentions and tokens[last + 1] == tokens[last]:
            last += 1
        limit = lines[starts[last + 1]].start if starts[last + 1 :] else self._closers[bracket]
        start, end = lines[starts[first]].start, len(self.code[:limit].rstrip())
        if "\n" not in self.source.text[end:limit] and limit < len(self.code):
            return self._whole_statement(bracket, mentions)
        filled = sum(first <= row <= last for row in with_mentions)
        if not (is_switch or self._is_dense(start, end, mentions, filled, last - first + 1)):
            return None
        bounds = self._as_lines(bracket, start, end, mentions)
        if not is_switch:
            return bounds
        # A formatter takes a comment that is not just above a label for a part of the last case.
        inner = next((line for line in lines[starts[first] :] if line.depth), lines[starts[first]])
        is_above_label = starts[last + 1 :] and "\n" not in self.text[bounds.end : limit]
        margin = bounds.margins[0] if is_above_label else self._margin(inner.start)
        return bounds._replace(margins=(bounds.margins[0], margin))

    def _first_token(self, offset: int) -> str:
        token = _FIRST_TOKEN.match(self.code, offset)
        return token[0] if token else ""

    def _has_default(self, bracket: int) -> bool:
        labels = re.compile(r"\bdefault\s*:").finditer(self.code, bracket, self._closers[bracket])
        return any(self._around(label.start()) == bracket for label in labels)

    def _is_dense(
        self, start: int, end: int, mentions: list[Mention], filled: int, rows: int
    ) -> bool:
        """Whether it names each member about once, in rows that are short, or alike."""
        inside = [one for one in mentions if start <= one.start < end] or mentions
        named = len({one.member for one in mentions})
        if all(self.code[one.start] == " " for one in mentions):
            return 2 * filled >= max(named, rows)
        if 3 * filled < rows or len({self.source.line_at(one.start) for one in inside}) > 3 * named:
            return False
        by_lead: dict[tuple[str, str], set[str]] = {}
        for one in inside:
            margin = self._margin(one.start)
            token = self._first_token(self.text.rfind("\n", 0, one.start) + 1 + len(margin))
            by_lead.setdefault((margin, token), set()).add(one.member)
        are_alike = 4 * max(map(len, by_lead.values())) >= 3 * named
        most = _MOST_LINES_IF_ALIKE if are_alike else _MOST_LINES
        return len(re.findall(r"\S.*", self.code[start:end])) <= most * named

    def _whole_statement(self, bracket: int, mentions: list[Mention]) -> Bounds:
        """For a list that shares a line with one of its brackets."""
        inner, code = bracket, self.code
        while inner != _FILE:
            outer = self._outer[inner]
            lines = self._lines_in(outer)
            index = bisect_right(lines, inner, key=lambda line: line.start) - 1
            while index > 0 and lines[index].depth % 2:
                index -= 1
            start, limit = outer, self._closers.get(outer, len(code))
            if index >= 0:
                start, depth = lines[index]
                limit = next((one.start for one in lines[index + 1 :] if one.depth <= depth), limit)
            end = len(code[:limit].rstrip())
            others = code[start:bracket] + code[self._closers[bracket] : end]
            if others.count("\n") > _MOST_OTHER_LINES:
                break
            if index >= 0 and ("\n" in self.source.text[end:limit] or limit == len(code)):
                return self._as_lines(bracket, start, end, mentions)
            inner = outer
        return _left(mentions, "it shares its lines with other code")

    def _as_lines(self, bracket: int, start: int, end: int, mentions: list[Mention]) -> Bounds:
        """With the comments and the #ifs that belong to its first and last rows."""
        source, margin, is_c = self.source, self._margin(start), self.syntax.kind == "c"
        first, last = source.line_at(start), source.line_at(end - 1)
        keywords = _CONDITIONAL.findall(source.text[start:end]) if is_c else []
        depths = [0, *accumulate(1 if keyword == "if" else -1 for keyword in keywords)]
        unopened, unclosed = -min(depths), depths[-1] - min(depths)
        above = first
        while above > 1 and self._has_no_code(above - 1):
            if is_c and _DIRECTIVE.match(source.line(above - 1)):
                if not (unopened and re.match(r"\s*#\s*if", source.line(above - 1))):
                    break
                unopened -= 1
            above -= 1
        # The comments at the top are the file's, but for a linter's word on the next line.
        first = above if above > 1 or "next" in source.line(first - 1).lower() else first
        while self._has_no_code(last + 1):
            line, offset = source.line(last + 1), source.line_starts[last]
            if unclosed and re.match(r"\s*#\s*endif", line):
                unclosed -= 1
            elif len(self._margin(offset)) <= len(margin) and not span_at(self.spans, offset - 1):
                break
            last += 1
        start = source.line_starts[first - 1]
        end = source.line_starts[last] if last < len(source.line_starts) else len(source.text)
        head, has_default = self._head(bracket), self._has_default(bracket)
        return Bounds(
            start, end, mentions, head=head, has_default=has_default, margins=(margin, margin)
        )

    def _has_no_code(self, number: int) -> bool:
        """Of a line that is not blank."""
        if not (line := self.source.line(number)).strip():
            return False
        start = self.source.line_starts[number - 1]
        return not self.code[start : start + len(line)].strip()


def _is_most(mentions: list[Mention], members: Members) -> bool:
    return members.is_most(one.member for one in mentions)


def _shortest_cover(run: list[tuple[Mention, int]]) -> tuple[int, int]:
    """The first and last of the fewest rows that name all that the run does."""
    count, covers, start = len({one.member for one, _ in run}), [], 0
    inside: Counter[str] = Counter()
    for one, row in run:
        inside[one.member] += 1
        while inside[run[start][0].member] > 1:
            inside[run[start][0].member] -= 1
            start += 1
        if len(inside) == count:
            covers.append((run[start][1], row))
    return min(covers, key=lambda cover: cover[1] - cover[0])


class DocumentBounds:
    """Its rows are the items, table rows or headings that name their members in one way."""

    def __init__(self, source: Source, syntax: Syntax) -> None:
        self.source = source
        self.syntax = syntax
        spans = comments.spans(source.text, syntax)
        self.blocks = [span for span in spans if "\n" in source.text[span.start : span.end]]
        # What a block of code holds is no heading, and belongs to the text above it.
        fills = (Edit(a, b, re.sub(".", "x", source.text[a:b])) for a, b, _ in self.blocks)
        self.lines = ["", *applied(source.text, fills).split("\n"), ""]  # By their numbers.

    def lists(self, mentions: list[Mention], members: Members) -> Iterator[Bounds]:
        by_lead: dict[str | Span, list[Mention]] = {}
        for one in mentions:
            block = span_at(self.blocks, one.start)
            by_lead.setdefault(block or lead_of(self.source.text, one), []).append(one)
        for lead, keys in by_lead.items():
            for run in passes(keys, lambda m: (m.member, self.source.line_at(m.start)), members):
                if isinstance(lead, Span):
                    yield _left(run, "it stands in a block of code, or in a comment")
                elif not lead.strip():
                    yield _left(run, "nothing tells its members from the words of a sentence")
                else:
                    yield self._bounds(run)

    def _bounds(self, keys: list[Mention]) -> Bounds:
        lines, starts = self.lines, [0, *self.source.line_starts, len(self.source.text)]
        first, last = (self.source.line_at(one.start) for one in (keys[0], keys[-1]))
        if lines[first][:1].isspace():
            return _left(keys, "it is indented, and so a part of something else")
        first -= lines[first - 1].startswith(".TP")
        depth, is_item = _depth_of(lines[first]), self._is_item(first)
        # A comment would split a paragraph, a table or a list, so those are taken whole.
        for number in range(first - 1, 0, -1) if not depth else ():
            if _depth_of(lines[number]) or not (is_item or lines[number].strip()):
                break
            if not is_item or self._is_item(number):
                first = number
            elif self._starts_paragraph(number):
                break
        for number in range(last + 1, len(lines)):
            is_apart = self._starts_paragraph(number) and not (is_item and self._is_item(number))
            if 0 < _depth_of(lines[number]) <= (depth or _DEEPEST) or (is_apart and not depth):
                break
            last = number if lines[number].strip() else last
        return Bounds(starts[first], starts[last + 1], keys)

    def _starts_paragraph(self, number: int) -> bool:
        return bool(self.lines[number][:1].strip()) and not self.lines[number - 1].strip()

    def _is_item(self, number: int) -> bool:
        line, below = self.lines[number : number + 2]
        is_term = line[:1].strip() and below[:1].isspace() and below.strip()
        return bool(_ITEM.match(line) or (is_term and self.syntax is comments.RESTRUCTURED_TEXT))


def lead_of(text: str, mention: Mention) -> str:
    """What stands before a mention on its line, or in its cell, less the number of an item."""
    before = line_before(text, mention.start)
    return before[max(before.rfind("|"), 0) :].lstrip(string.digits)


def _depth_of(line: str) -> int:
    """Of a heading, in Markdown or a man page. It is 0 for any other line."""
    found = _SECTION.match(line)
    return _MAN_DEPTHS.get(found[0], len(found[0])) if found else 0
