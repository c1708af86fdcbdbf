"""The enums that gained a member."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from enumsmith import naming
from enumsmith.audit.since.change import CodeChange
from enumsmith.csource import suffixes
from enumsmith.csource.scan.headers import Header, IncludeGraph
from enumsmith.csource.scan.reader import HeaderReader
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.diagnostics import Error, Source
from enumsmith.tables import roles
from enumsmith.tables.proximity import FileNames

# Code that names three members of four often means just those three.
_FEWEST_MEMBERS = 5
_COUNTED = ("value", "type", "kind", "item", "entrie", "element", "enum", "id", "valid", "marker")
_PLACEHOLDER = re.compile(r"(?:^|_)(?:obsolete|reserved|unused|last_?(?:entry|one))_?\d*$")


class Growth(NamedTuple):
    enum: EnumDecl  # As it is now.
    old: frozenset[str]  # Its members at the base, less aliases and sentinels.
    new: list[MemberDecl]
    words: dict[str, list[str]]  # Of each member, old or new, less the enum's common prefix.
    has_similar_enum: bool = False  # Another enum has most of those names too.

    def is_most(self, names: set[str]) -> bool:
        return 4 * len(names & self.old) >= 3 * len(self.old)


def find(change: CodeChange, files: Sequence[Path]) -> Iterator[Growth]:
    names = FileNames(map(str, change.tracked))
    before, now = _enums(files, change.before, names), _enums(files, change.now, names)
    for enum in now:
        former = max(before, key=lambda other: _likeness(enum, other), default=None)
        # An enum may have been moved or renamed, but a new one has no former self.
        if not former or 2 * len(former.by_name.keys() & enum.by_name) <= len(former.members):
            continue
        if former.path != enum.path and any(other.path == former.path for other in now):
            continue
        old = frozenset(member.name for member in _real_members(former))
        new = [member for member in _real_members(enum) if member.name not in former.by_name]
        if new and len(old) >= _FEWEST_MEMBERS:
            parts = roles.name_parts(enum)
            words = {name: parts.get(name) or [name] for name in {*old, *enum.by_name}}
            yield Growth(enum, old, new, words)


def _likeness(enum: EnumDecl, other: EnumDecl) -> tuple[bool, int, bool]:
    shared = len(enum.by_name.keys() & other.by_name)
    is_same_file = enum.at.source.name == other.at.source.name
    return bool(shared) and enum.path == other.path, shared, is_same_file


def _real_members(enum: EnumDecl) -> list[MemberDecl]:
    return [member for member in enum.members if _is_real(member, enum)]


def _is_real(member: MemberDecl, enum: EnumDecl) -> bool:
    name = naming.snake_case(member.name)
    if member.same_as or member.notation == "union" or _PLACEHOLDER.search(name):
        return False
    if member.name not in roles.sentinels(enum):
        return True
    # `LAST_MODIFIED` is a member, though `LAST_GEAR` and `LAST_VALUE` are none.
    first, *rest = roles.name_parts(enum)[member.name] or [""]
    counted = {*naming.snake_case(enum.name).split("_"), *name.split("_")[:1], *_COUNTED}
    is_bound = not rest or rest[-1].removesuffix("s") in counted or roles.is_bound(rest)
    return first in ("last", "end", "max", "count", "total") and not is_bound


def _enums(
    files: Sequence[Path], read: Callable[[Path], Source | None], names: FileNames
) -> list[EnumDecl]:
    @cache
    def header(path: str) -> Header | None:
        source = read(Path(path))
        return Header(path, source) if source else None

    def included(spelling: str, includer: Header) -> Header | None:
        beside = os.path.normpath(os.path.join(os.path.dirname(includer.path), spelling[1:-1]))
        return header(beside) or header(names.included(spelling[1:-1], includer.path) or beside)

    headers = [found for path in files if (found := header(str(path)))]
    graph = IncludeGraph(headers, included)
    readers = {cpp: HeaderReader(graph, {}, cpp) for cpp in (False, True)}
    enums = []
    for one in headers:
        with suppress(Error):  # It is too large.
            enums += readers[suffixes.is_cpp(one.path) is not False].read(one).enums
    return enums
