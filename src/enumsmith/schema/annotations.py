"""The `enumsmith:` comments of a header: what each is for, and the YAML in it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.csource.comments import ANNOTATION
from enumsmith.csource.includes import Header
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.csource.tokens import COMMENT
from enumsmith.diagnostics import Diagnostic, Position, error, quote, warning
from enumsmith.schema import yaml_nodes
from enumsmith.schema.yaml_nodes import Node

_COMMENT_OR_LITERAL = (
    rf"""(?s){COMMENT}|R"([^\s()\\"]{{0,16}})\(.*?\)\1"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'"""
)
_IGNORE = re.compile(r"ignore\b")
_REGION_MARKER = re.compile(r"[\s/*\\]*(?:check|generate|end)\b")  # It may be wrapped.
_PLACES = "put it after its enumerator or the enum's first line, or alone on the line above"


class Annotation(NamedTuple):
    at: Position  # Of the text.
    text: str  # All after `enumsmith:`.
    member: str | None = None  # None if it is for the enum.

    def parse(self) -> Node:
        """Raises Error if it is no YAML."""
        if "\n" in self.text:
            raise error(self.at, "an 'enumsmith:' comment must stand on one line")
        if _IGNORE.match(self.text):
            hint = "for an enumerator that should never print, write {sentinel: true}"
            message = "'ignore' skips a whole enum, so it stands at its first line"
            raise error(self.at, message, hint)
        if not self.text.startswith(("{", "[", '"', "'")):
            message = "after 'enumsmith:' comes {keys}, [cells], a quoted label or 'ignore'"
            raise error(self.at, message)
        return yaml_nodes.parse_embedded(self.text, self._at)

    def _at(self, offset: int, length: int) -> Position:
        return self.at._replace(column=self.at.column + offset, length=length)


class Annotations:
    """Those of one definition. What is wrong with them is reported only if the enum is taken."""

    def __init__(self) -> None:
        self.found: list[Annotation] = []
        self.problems: list[Diagnostic] = []
        self.is_ignored = False


def of_header(header: Header, enums: Sequence[EnumDecl]) -> dict[EnumDecl, Annotations]:
    text = header.source.text
    if not enums or "enumsmith:" not in text:
        return {}
    owners = _Owners(header, enums)
    for comment in re.finditer(_COMMENT_OR_LITERAL, text):
        marker = ANNOTATION.match(comment[0])
        if marker and not _REGION_MARKER.match(text, comment.start() + marker.end()):
            body = comment[0][marker.end() :]
            body = body.removesuffix("*/") if comment[0][1] == "*" else body
            owners.add(comment.start(), comment.start() + marker.end(), body)
    return owners.annotations


class _Owners:
    """Knows which enums and enumerators stand on each line."""

    def __init__(self, header: Header, enums: Sequence[EnumDecl]) -> None:
        self.file = enums[0].file
        self.code = header.outline.code  # With spaces for the comments.
        self.enums = sorted(enums, key=lambda enum: enum.span.end)
        self.annotations = {enum: Annotations() for enum in enums}
        self.heads: dict[int, list[EnumDecl]] = {}
        self.members: dict[int, list[tuple[EnumDecl, MemberDecl]]] = {}
        for enum in enums:
            for line in range(self.file.line(enum.span.start), self.file.line(enum.body.start) + 1):
                self.heads.setdefault(line, []).append(enum)
            for member in enum.members:
                for line in {member.at.line, member.last_line}:
                    self.members.setdefault(line, []).append((enum, member))

    def add(self, start: int, text_start: int, body: str) -> None:
        line = self.file.line(start)
        line_start = self.file.line_start(line)
        column = text_start - line_start + len(body) - len(body.lstrip(" \t")) + 1
        text = body.strip(" \t")
        annotation = Annotation(Position(self.file.source, line, column, len(text) or 1), text)
        if self.code[line_start:start].strip():
            owners = list(self._after(line, start, text))
        elif self.code[start : self.file.line_start(line + 1)].strip():
            owners = []
        else:
            owners = self._below(line + 1 + body.count("\n"))
        for enum, member in owners:
            own = self.annotations[enum]
            if len(owners) > 1:
                both = " or ".join(quote(name or one.title) for one, name in owners[:2])
                message = f"this comment could be meant for {both}"
                own.problems.append(Diagnostic(annotation.at, message, "give each its own line"))
            elif member is None and _IGNORE.match(text):
                own.is_ignored = True
            else:
                own.found.append(annotation._replace(member=member))
        if not owners:
            self._warn_if_near(start, annotation)

    def _after(self, line: int, start: int, text: str) -> Iterator[tuple[EnumDecl, str | None]]:
        heads = self.heads.get(line, [])
        members = self.members.get(line, [])
        if heads and _IGNORE.match(text):
            members = []
        elif members and not text.startswith("{"):
            heads = []
        elif heads and heads[-1].body.end <= start:
            members = []
        yield from ((enum, None) for enum in heads)
        yield from ((enum, member.name) for enum, member in members)

    def _below(self, line: int) -> list[tuple[EnumDecl, str | None]]:
        if line in self.heads:
            return [(enum, None) for enum in self.heads[line]]
        return [(enum, member.name) for enum, member in self.members.get(line, [])]

    def _warn_if_near(self, start: int, annotation: Annotation) -> None:
        index = bisect_left(self.enums, start, key=lambda enum: enum.span.end)
        if index < len(self.enums) and not self.code[start : self.enums[index].span.start].strip():
            problem = warning(annotation.at, "this comment is not read where it stands", _PLACES)
            self.annotations[self.enums[index]].problems.append(problem)
