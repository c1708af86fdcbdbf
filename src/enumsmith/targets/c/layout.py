"""A file's parts in their order, inside their #ifs, namespaces and guard."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import get_args

from enumsmith.targets.c.builder import FileBuilder, Part, Section
from enumsmith.targets.c.code import Code, Line
from enumsmith.targets.c.file import Bracket, Enclosure

Content = list[Code | Enclosure]


class Conditional(Bracket, template="file.j2"):
    condition: str


class Namespaces(Bracket, template="file.j2"):
    names: list[str]  # One for each level of braces.


class Detail(Bracket, template="file.j2"):
    name: str


class IncludeGuard(Bracket, template="file.j2"):
    macro: str


class ExternC(Bracket, template="file.j2"):
    pass


class AllowDeprecated(Bracket, template="file.j2"):
    pass


class PragmaOnce(Code, template="file.j2"):
    pass


class Includes(Code, template="file.j2"):
    lines: list[Line]


class Expected(Code, template="file.j2"):
    headers: list[str]


def content(
    file: FileBuilder, top: Sequence[Code], guard: str | None, mentions_deprecated: bool
) -> Content:
    """`top` is the includes, or what stands for them in a fragment."""
    body = _namespaces(file)
    if body and file.is_header and not file.dialect.cpp:
        body = [Enclosure(ExternC(), body)]
    if body and mentions_deprecated:
        body = [Enclosure(AllowDeprecated(), body)]
    macros = [macro() for macro in sorted(file.macros, key=lambda macro: macro.__name__)]
    body = [*top, *macros, *body]
    if guard == "pragma":
        return [PragmaOnce(), *body]
    return [Enclosure(IncludeGuard(guard), body)] if guard and body else body


def _namespaces(file: FileBuilder) -> Content:
    sections = get_args(Section)

    def place(part: Part) -> tuple[int, int]:
        # A helper must follow those that it calls, which is the order in which they were made.
        return sections.index(part.section), 0 if part.section == "helpers" else part.order

    def namespace(part: Part) -> str:
        return "" if file.dialect.fragment else part.namespace

    body: Content = []
    for name, parts in groupby(sorted(file.parts, key=place), namespace):
        inner = _sections(file, parts)
        if name:
            names = [name] if file.dialect.at_least("c++17") else name.split("::")
            body.append(Enclosure(Namespaces(names), inner))
        else:
            body += inner
    return body


def _sections(file: FileBuilder, parts: Iterable[Part]) -> Content:
    body: Content = []
    for section, own in groupby(parts, lambda part: part.section):
        if section == "helpers" and file.detail:
            body.append(Enclosure(Detail(file.detail), _conditions(own)))
        else:
            body += _conditions(own)
    return body


def _conditions(parts: Iterable[Part]) -> Content:
    body: Content = []
    for condition, run in groupby(parts, lambda part: part.condition):
        code = [part.code for part in run]
        if condition:
            body.append(Enclosure(Conditional(condition), code))
        else:
            body += code
    return body
