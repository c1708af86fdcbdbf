"""The comments that start and end a region, as they stand in one of the user's files."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.diagnostics import Error, Position, Report, Source, did_you_mean, error, quote
from enumsmith.lists import comments
from enumsmith.lists.comments import Span, Syntax
from enumsmith.schema import keys, yaml_nodes
from enumsmith.schema.shapes import Fields

START = "enumsmith:"
CLUE = "numsmith"  # Every marker holds this, and most that are misspelt.
_VERBS = ("check", "generate", "end")
_MARKER = re.compile(rf"{START}\s*(?:{'|'.join(_VERBS)})\b")
_MISSPELT = re.compile(rf"[Ee]numsmith(?:\s*:\s*(?:{'|'.join(_VERBS)})\b| end\W*$)", re.MULTILINE)
_OTHER_COMMENT = re.compile(rf"""{START}\s*(?:ignore\b|[{{\["'])""")
_VERB = re.compile(rf"{START}\s*(\w*)")
_NAME = re.compile(r" +([^\s{]+)")
_KEYS = re.compile(r" *\{")
_BRACE_OR_TEXT = re.compile(r"""(?<=[\[{,:\s])(?:'(?:[^']|'')*'|"(?:[^"\\]|\\.)*")|[{}]""")
_STRAY_KEY = re.compile(r"(?:[^{]*\{)? *(\w+):")
_LINE_END = re.compile(r"[ \t]*(\\?)[ \t]*(?:\n|\Z)")
_NEXT_LINE = re.compile(r"[ \t\\]*\n[ \t]*")
_FORMS = "write 'enumsmith: check NAME', 'enumsmith: generate NAME' or 'enumsmith: end'"


class Marker(NamedTuple):
    at: Position
    verb: str
    start: int  # Of its first line.
    end: int  # Of its last line, after the line break.
    is_in_macro: bool
    name: str
    fields: Fields


class MarkerPair(NamedTuple):
    opener: Marker
    closer: Marker


def syntax_of(source: Source) -> Syntax:
    """If the file's name does not tell, its markers do."""
    if syntax := comments.likely_syntax(source.name):
        return syntax
    either = (comments.HASH, comments.SLASHES)
    used = [s for s in either if re.search(rf"{s.form[0]}[ \t]*{START}", source.text)] or either
    return used[0]._replace(comments="|".join(syntax.comments for syntax in used))


def pairs_in(source: Source, report: Report) -> list[MarkerPair]:
    """In the order of their starts. After an error there are none, since they might mislead."""
    syntax = syntax_of(source)
    spans = comments.spans(source.text, syntax)
    markers: list[Marker] = []
    errors_before = report.error_count
    for paragraph in _paragraphs(source, [span for span in spans if span.is_comment]):
        try:
            markers += paragraph.markers(report)
        except Error as failure:
            report.absorb(failure)
    if report.error_count > errors_before:
        return []
    _warn_of_lookalikes(source, syntax, spans, markers, report)
    try:
        return sorted(_paired(markers), key=lambda pair: pair.opener.start)
    except Error as failure:
        report.absorb(failure)
        return []


def _paired(markers: list[Marker]) -> Iterator[MarkerPair]:
    opened: list[Marker] = []
    for marker in markers:
        if marker.verb == "end" and not opened:
            raise error(marker.at, "this marker ends no region", "remove it, or add the first one")
        if marker.verb == "end":
            yield MarkerPair(opened.pop(), marker)
        elif opened and opened[-1].verb == "generate":
            message = f"this region has no end before the marker on line {marker.at.line}"
            raise error(opened[-1].at, message, "only a 'check' region can hold another")
        else:
            opened.append(marker)
    if opened:
        hint = "put 'enumsmith: end' after the list, in a comment alone on its line"
        raise error(opened[-1].at, "this region has no end", hint)


class _Paragraph:
    """Comments on lines that follow each other, as one line of text. A formatter may wrap it."""

    def __init__(self, source: Source, first: Span) -> None:
        self.source = source
        self.last = first
        self._lines: list[tuple[int, int, Span]] = []  # Offsets here and in the file.
        self._texts: list[str] = []
        self.add(first)

    def add(self, comment: Span) -> None:
        self.last = comment
        for start, end in comments.lines_of(self.source.text, comment):
            offset = self._lines[-1][0] + len(self._texts[-1]) + 1 if self._lines else 0
            self._lines.append((offset, start, comment))
            self._texts.append(self.source.text[start:end])

    def markers(self, report: Report) -> Iterator[Marker]:
        """There are several if a formatter has joined them. Raises Error."""
        text, start = " ".join(self._texts), 0
        if _OTHER_COMMENT.match(text):
            return
        while True:
            marker, end = self._marker(text, start, report)
            yield marker
            following = _MARKER.search(text, end)
            if not following or self._comment(following.start()) != self._comment(end - 1):
                return
            start = following.start()

    def _marker(self, text: str, start: int, report: Report) -> tuple[Marker, int]:
        verb = _VERB.match(text, start)
        if not verb:
            raise error(self._at(start, len(START)), "this marker is misspelt", _FORMS)
        at, end = self._at(start, verb.end() - start), verb.end()
        if verb[1] not in _VERBS:
            message = f"unknown marker {quote(verb[0])}"
            raise error(at, message, did_you_mean(verb[1], (*_VERBS, "ignore"), _FORMS))
        name, fields = "", Fields(at)
        if verb[1] != "end":
            if not (named := _NAME.match(text, end)):
                raise error(at, "this marker names no enum", _FORMS)
            name, at = named[1], self._at(start, named.end() - start)
            fields, end = self._fields(text, named.end(), verb[1], at, report)
        whole = self.source.text
        line_end = _LINE_END.match(whole, self._comment(end - 1).end)
        assert line_end
        first = whole.rfind("\n", 0, self._comment(start).start) + 1
        return Marker(at, verb[1], first, line_end.end(), bool(line_end[1]), name, fields), end

    def _fields(
        self, text: str, start: int, verb: str, at: Position, report: Report
    ) -> tuple[Fields, int]:
        """Also gives the offset at which they end."""
        shape = keys.GENERATED_REGION if verb == "generate" else keys.CHECKED_REGION
        node: yaml_nodes.Node = yaml_nodes.Mapping(at, [])
        end = start
        if brace := _KEYS.match(text, start):
            start, end = brace.end() - 1, _closing_brace(text, brace.end() - 1, at)
            node = yaml_nodes.parse_embedded(
                text[start:end], lambda offset, length: self._at(start + offset, length)
            )
        elif (key := _STRAY_KEY.match(text, start)) and key[1] in shape.keys:
            message = "a marker's keys stand in braces, just after the enum's name"
            raise error(at, message, f"write {{{key[1]}: ...}} there")
        return shape.read(node, f"this '{verb}' marker", report), end

    def _line(self, offset: int) -> tuple[int, int, Span]:
        return self._lines[bisect_right(self._lines, offset, key=lambda line: line[0]) - 1]

    def _comment(self, offset: int) -> Span:
        return self._line(offset)[2]

    def _at(self, offset: int, length: int) -> Position:
        here, in_file, _ = self._line(offset)
        return self.source.at_offset(in_file + offset - here, length)


def _paragraphs(source: Source, spans: Sequence[Span]) -> list[_Paragraph]:
    """Each starts with `enumsmith:`."""
    text = source.text
    found: list[_Paragraph] = []
    for comment in spans:
        goes_on = found and _NEXT_LINE.fullmatch(text, found[-1].last.end, comment.start)
        if not (goes_on or text.find(CLUE, comment.start, comment.end) >= 0):
            continue
        before = comments.line_before(text, comment.start)
        if before.strip() or not _LINE_END.match(text, comment.end):
            continue
        first, _ = next(comments.lines_of(text, comment), (comment.start, 0))
        if text.startswith(START, first) or _MISSPELT.match(text, first):
            found.append(_Paragraph(source, comment))
        elif goes_on:
            found[-1].add(comment)
    return found


def _closing_brace(text: str, start: int, at: Position) -> int:
    depth = 0
    for found in _BRACE_OR_TEXT.finditer(text, start):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return found.end()
    hint = "close it on this line, or on one of the comment lines that follow at once"
    raise error(at, "the brace of this marker is never closed", hint)


def _warn_of_lookalikes(
    source: Source, syntax: Syntax, spans: Sequence[Span], markers: list[Marker], report: Report
) -> None:
    """Whoever wrote one believes that a list is guarded."""
    text = source.text
    for found in _MARKER.finditer(text):
        offset = found.start()
        index = bisect_right(markers, offset, key=lambda marker: marker.start)
        if index and offset < markers[index - 1].end:
            continue
        before = comments.line_before(text, offset)
        if span := comments.span_at(spans, offset):
            # In other languages, a rare form of literal could make us take code for a string.
            is_sure = syntax in (comments.C, comments.PYTHON) or syntax.kind == "prose"
            is_meant = not before.endswith(("`", "'", '"')) and (
                span.is_comment or not (is_sure or re.search(r"\w", before))
            )
        else:
            is_example = syntax.kind == "prose" and before.startswith(("    ", "\t"))
            is_meant = not is_example and re.fullmatch(r"\s*[^\w\s]+\s*", before) is not None
        if is_meant:
            example = syntax.form.format(f"{found[0]} ...")
            hint = f"a marker is a comment alone on its line, and in no string, as in: {example}"
            report.warning(source.at_offset(offset, len(found[0])), "this is no marker", hint)
