"""The comments in the code that an edit deletes. Each goes into the schema, or stays."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.csource.comments import Comments
from enumsmith.csource.source_file import EnumDecl, SourceFile, Span
from enumsmith.csource.tokens import code_tokens, comments_in, stream
from enumsmith.tables.syntax.definitions import CodeFile, Unsupported
from enumsmith.tables.table import Table
from enumsmith.workspace.files import is_utf8

# These hold for the file that they are in, so no other place will do.
_FOR_THE_FILE = re.compile(r"(?i)copyright|\(c\) *\d|©|SPDX-|clang-format o|NOLINT(BEGIN|END)")
_CASE_OPENING = re.compile(r"(?:\}|case|else|if|[({\[!*]|[\w.>-]+ (?:==|\()| )*")
_CASE = re.compile(r"(?:(?!\bdefault\b)[^;}])*(?:; (?:break ; |return [^;]*; )?)?(?:\} )?(?:, )?")


class WrittenComment(NamedTuple):
    span: Span
    written: str

    @property
    def lines(self) -> list[str]:
        """Without markers."""
        text = Comments(beside=self.written).text or ""
        return [line.strip() for line in text.splitlines() if line.strip()]


def within(file: SourceFile, span: Span) -> list[WrittenComment]:
    text = file.source.text
    if "/" not in text[span.start : span.end]:
        return []
    return [WrittenComment(Span(*found.span()), found[0]) for found in comments_in(text, *span)]


def _movable(file: SourceFile, span: Span) -> list[WrittenComment]:
    """Those that a schema may take. The others stay in the source, byte for byte."""
    own = within(file, span)
    return [c for c in own if is_utf8(c.written) and not _FOR_THE_FILE.search(c.written)]


def opening(file: CodeFile) -> str | None:
    """All the comments above the first token, as a preamble."""
    first = next(stream(file.source.text, directives=True), None)
    text = file.source.text[: first.start if first else None].strip()
    return "\n".join(line.rstrip().expandtabs(4) for line in text.split("\n")) or None


class CommentsInSchema:
    """Tells which comments a schema holds. It goes by the schema's text, and not by intent."""

    def __init__(self, schema: str, tables: Sequence[Table], owned: Sequence[EnumDecl]) -> None:
        self.text = _letters(schema)
        # The same words elsewhere, in a label or in another function, do not count.
        self.meant: set[tuple[SourceFile, Span]] = set()
        for table in tables:
            copied = [c for c in _copied(table) if not _FOR_THE_FILE.search(c.written)]
            own = [*copied, *of_function(table), *(c for c, _ in _of_members(table))]
            self.meant |= {(table.file, comment.span) for comment in own}
        for enum in owned:
            docs = [c.text or "" for c in (enum.comments, *(m.comments for m in enum.members))]
            lines = {line.strip() for doc in docs for line in doc.splitlines()}
            own = _movable(enum.file, with_its_doc(enum))
            self.meant |= {(enum.file, c.span) for c in own if lines.issuperset(c.lines)}

    def lacking(self, file: CodeFile, span: Span) -> list[WrittenComment]:
        return [comment for comment in within(file, span) if not self._holds(file, comment)]

    def _holds(self, file: CodeFile, comment: WrittenComment) -> bool:
        is_meant = (file, comment.span) in self.meant
        return is_meant and all(_letters(line) in self.text for line in comment.lines)


def _letters(text: str) -> str:
    """What is left of a text however YAML quotes it."""
    return re.sub(r"\W+", "", text)


def _copied(table: Table) -> list[WrittenComment]:
    """Those in the code that the schema takes as it is."""
    function, skeleton = table.function, table.skeleton
    if not (function and skeleton):
        return []
    parts = (skeleton.input, skeleton.prologue, skeleton.found or "", skeleton.unknown)
    copies = {_letters(c[0]) for part in parts for c in comments_in(part, 0, len(part))}
    return [c for c in within(table.file, function.span) if _letters(c.written) in copies]


def check_copies(table: Table) -> None:
    """Raises Unsupported."""
    for comment in _copied(table):
        if not is_utf8(comment.written):
            at = table.file.source.at_offset(comment.span.start)
            reason = "a comment that would be copied with its code is not UTF-8"
            raise Unsupported(at, reason, "save the file as UTF-8")


def of_function(table: Table) -> list[WrittenComment]:
    """The others in its body, which go above its item."""
    function = table.replaced
    if function is None:
        return []
    placed = {*_copied(table), *(comment for comment, _ in _of_members(table))}
    return [comment for comment in _movable(table.file, function.span) if comment not in placed]


def with_its_doc(enum: EnumDecl) -> Span:
    start, text = enum.span.start, enum.file.source.text
    for written in reversed(enum.comments.above):
        start = text.rfind(written, 0, start)
    return Span(start, enum.span.end)


def as_lines(file: CodeFile, comment: WrittenComment) -> list[str]:
    """With its markers, and without its indentation."""
    column = comment.span.start - file.line_start(file.line(comment.span.start))
    before = re.sub(r"\S", " ", file.source.text[comment.span.start - column : comment.span.start])
    first, *rest = textwrap.dedent(before + comment.written).split("\n")
    return [first.strip(), *rest]


def beside_members(table: Table) -> dict[str, list[str]]:
    """For each enumerator, the lines of the comments on or just above its case or entry."""
    found: dict[str, list[str]] = {}
    for comment, name in _of_members(table):
        found.setdefault(name, []).extend(comment.lines)
    return {name: lines for name, lines in found.items() if lines}


def _of_members(table: Table) -> Iterator[tuple[WrittenComment, str]]:
    for holder in (table.array, table.function):
        if holder:
            yield from _of_rows(table, holder.span)
            if holder is table.array and holder.owner:
                break


def _of_rows(table: Table, span: Span) -> Iterator[tuple[WrittenComment, str]]:
    file = table.file
    comments = _movable(file, span)
    if not comments:
        return
    rows = sorted((file.line_start(r.at.line) + r.at.column - 1, r.key[-1]) for r in table.rows)
    rows = [row for row in rows if span.start <= row[0] < span.end]
    starts, text = [start for start, _ in rows], file.source.text
    for comment in comments if rows else ():
        start, end = comment.span
        after = bisect_right(starts, start)
        opens_line = not text[file.line_start(file.line(start)) : start].strip()
        is_above = after < len(rows) and _CASE_OPENING.fullmatch(_code(text, end, starts[after]))
        is_on = after and _CASE.fullmatch(code := _code(text, starts[after - 1], start))
        is_before = is_above and (opens_line or file.line(end) == file.line(starts[after]))
        if is_before or (is_above and not after):
            yield comment, rows[after][1]
        elif 0 < after < len(rows) or (is_on and not (opens_line and ";" in code)):
            yield comment, rows[after - 1][1]


def _code(text: str, start: int, end: int) -> str:
    words = ('""' if token.is_string else token.text for token in code_tokens(text, start, end))
    return "".join(f"{word} " for word in words)
