"""A file's parts in their order, inside their #ifs, namespaces and guard."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import cast, get_args

from enumsmith.model import Enum
from enumsmith.targets.c.code.builder import (
    PRIVATE_SECTIONS,
    CompilerWarning,
    FileBuilder,
    Part,
    Section,
)
from enumsmith.targets.c.code.file import Block, BlockDelimiters
from enumsmith.targets.c.code.nodes import Code, Line, Statements
from enumsmith.targets.c.code.statements import Unformatted
from enumsmith.targets.c.language.names import PrivateNames

Content = list[Code | Block]

_DECLARATIONS = ("forward declarations", "declarations")


class Conditional(BlockDelimiters, template="file.j2"):
    condition: str


class Namespaces(BlockDelimiters, template="file.j2"):
    names: list[str]  # One for each level of braces.


class PrivateNamespace(BlockDelimiters, template="file.j2"):
    name: str
    hidden: bool


class IncludeGuard(BlockDelimiters, template="file.j2"):
    macro: str


class ExternC(BlockDelimiters, template="file.j2"):
    pass


class Silenced(BlockDelimiters, template="file.j2"):
    warnings: list[CompilerWarning]


class BlankLine(Code, template="file.j2"):
    pass


class Together(Code, template="file.j2"):
    """With no blank lines between."""

    pieces: Statements


class PragmaOnce(Code, template="file.j2"):
    pass


class Includes(Code, template="file.j2"):
    lines: list[Line]


class ExpectedIncludes(Code, template="file.j2"):
    headers: list[str]


def content(file: FileBuilder, top: Sequence[Code], guard: str | None) -> Content:
    """`top` is the includes, or what stands for them in a fragment."""
    body = _namespaces(file)
    if body and file.is_header and not file.dialect.cpp:
        body = [Block(ExternC(), body)]
    if body and file.silenced:
        body = [Block(Silenced(sorted(file.silenced)), body)]
    macros = [macro() for macro in sorted(file.macros, key=lambda macro: macro.__name__)]
    body = [*top, *macros, *body]
    if guard == "pragma":
        return [PragmaOnce(), *body]
    return [Block(IncludeGuard(guard), body)] if guard and body else body


def _namespaces(file: FileBuilder) -> Content:
    sections = get_args(Section)

    def place(part: Part) -> tuple[int, int]:
        return sections.index(part.section), part.order

    def namespace(part: Part) -> str:
        return "" if file.dialect.fragment else part.namespace

    body: Content = []
    for name, parts in groupby(sorted(file.parts, key=place), namespace):
        inner = _sections(file.private_in(name), parts)
        if name:
            names = [name] if file.dialect.at_least("c++17") else name.split("::")
            body.append(Block(Namespaces(names), inner))
        else:
            body += inner
    return body


def _sections(private: PrivateNames, parts: Iterable[Part]) -> Content:
    body: Content = []
    for is_private, own in groupby(parts, lambda part: part.section in PRIVATE_SECTIONS):
        if is_private and private.namespace:
            bracket = PrivateNamespace(private.namespace, hidden=private.has_linkage)
            body.append(Block(bracket, _conditions(own)))
        else:
            body += _conditions(own)
    return body


def _conditions(parts: Iterable[Part]) -> Content:
    body: Content = []
    for condition, run in groupby(parts, lambda part: part.condition):
        code = _joined(run)
        if condition:
            body.append(Block(Conditional(condition), code))
        else:
            body += code
    return body


def _joined(parts: Iterable[Part]) -> list[Code]:
    """Neighbouring tables share their two marks for clang-format."""
    joined: list[Code] = []
    for is_table, run in groupby(parts, lambda part: isinstance(part.code, Unformatted)):
        if is_table:
            tables: list[Code] = []
            for _, own in groupby(run, lambda part: (part.section, part.enum)):
                if tables:
                    tables.append(BlankLine())
                tables += [table for part in own for table in cast(Unformatted, part.code).tables]
            joined.append(Unformatted(tables))
        else:
            joined += _declarations_together(run)
    return joined


def _group(part: Part) -> tuple[Section, Enum | None]:
    return part.section, None if part.section == "forward declarations" else part.enum


def _declarations_together(parts: Iterable[Part]) -> list[Code]:
    joined: list[Code] = []
    for (section, _), run in groupby(parts, _group):
        code = [part.code for part in run]
        joined += [Together(code)] if section in _DECLARATIONS else code
    return joined
