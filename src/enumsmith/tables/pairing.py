"""Finds the enum that a table or an array belongs to."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from enumsmith import naming
from enumsmith.csource.source_file import EnumDecl, Scope
from enumsmith.csource.syntax import QualifiedName
from enumsmith.csource.tokens import Tokens, texts
from enumsmith.tables.proximity import shared_folders
from enumsmith.tables.syntax import functions
from enumsmith.tables.syntax.definitions import CodeFile
from enumsmith.tables.table import Table

_MOST_CANDIDATES = 2000


def normalised(text: str) -> str:
    """A name or label without its case and punctuation."""
    return re.sub(r"[\W_]", "", text).lower()


@lru_cache(maxsize=50_000)
def name_suffixes(name: str) -> list[str]:
    """What a label for this enumerator may come to: the name, less any of its first words."""
    words = naming.split(name)[-12:]
    return [normalised("".join(words[start:])) for start in range(len(words))]


class EnumIndex(ABC):
    """Enums by member and by name."""

    def __init__(self, files: Sequence[CodeFile]) -> None:
        self.enums: dict[str, list[EnumDecl]] = {}
        self.files: list[CodeFile] = []
        for file in files:
            self.add(file)

    def add(self, file: CodeFile) -> None:
        self.files.append(file)
        for enum in file.enums:
            for word in {enum.name, enum.tag, *enum.by_name}:
                self.enums.setdefault(word, []).append(enum)

    def with_word(self, file: CodeFile, word: str) -> list[EnumDecl]:
        return self.enums.get(word, [])

    @abstractmethod
    def neighbours(self, file: CodeFile, labels: Sequence[str]) -> list[EnumDecl]:
        """The enums whose members the labels of an array in `file` may spell."""

    @abstractmethod
    def field_types(self, file: CodeFile, name: str) -> list[Tokens]:
        """The types of the fields with this name: in the file, or else in its headers."""

    def _near(self, file: CodeFile, word: str) -> Iterator[list[EnumDecl]]:
        """The enums with this word, in groups, from the nearest to the file."""
        by_distance: dict[int, list[EnumDecl]] = {}
        for enum in self.with_word(file, word)[:_MOST_CANDIDATES]:
            if enum.file is file or enum.file.is_header:
                shared = shared_folders(file.source.name, enum.file.source.name)
                by_distance.setdefault(-shared, []).append(enum)
        yield from (by_distance[distance] for distance in sorted(by_distance))
        yield [e for e in file.included_enums if word in e.by_name or word in (e.name, e.tag)]

    def by_members(
        self,
        file: CodeFile,
        scope: Scope,
        members: Sequence[QualifiedName],
        kind: QualifiedName | None,
    ) -> EnumDecl | None:
        """The nearest enum that has these members, as code in `scope` would name them."""
        if not members:
            return None
        for seen in _scopes(file, scope):
            for candidates in self._near(file, members[0][-1]):
                ranked = [(rank, e) for e in candidates if (rank := _rank(e, seen, members, kind))]
                if ranked:
                    return max(ranked, key=lambda pair: pair[0])[1]
        return None

    def by_type(self, file: CodeFile, scope: Scope, kind: QualifiedName | None) -> EnumDecl | None:
        if not kind:
            return None
        for seen in _scopes(file, scope):
            for candidates in self._near(file, kind[-1]):
                named = [e for e in candidates if kind[-1] in (e.name, e.tag)]
                if visible := [e for e in named if _reaches(seen, kind[:-1], e.scope.path)]:
                    return max(visible, key=lambda e: (len(e.scope.path), bool(e.is_active)))
        return None

    def of_table(self, table: Table) -> EnumDecl | None:
        file, kind = table.file, functions.type_name(table.type)
        members = [row.key for row in table.rows]
        found = self.by_members(file, table.scope, members, kind)
        if not found and file.aliases:
            plain = [(*file.aliases.get(member[0], member[:1]), *member[1:]) for member in members]
            found = self.by_members(file, table.scope, plain, None)
        named = None if found else self.by_type(file, table.scope, kind)
        return found or (named if named and (named.why_incomplete or not members) else None)


def enum_by_labels(spelt_as: Iterable[str], enums: Iterable[EnumDecl]) -> EnumDecl | None:
    """The one enum whose members most of the labels spell."""
    labels = {normalised(text) for text in spelt_as if text}
    fits = []
    for enum in enums:
        if len(labels) / 2 <= len(enum.members) <= len(labels) * 2 + 2:
            spelt = sum(
                not labels.isdisjoint(name_suffixes(member.name)) for member in enum.members
            )
            ends = {end for member in enum.members for end in name_suffixes(member.name)}
            spelt = min(spelt, len(labels & ends))
            if spelt > 2 and spelt * 3 >= len(labels) * 2 and spelt * 2 >= len(enum.members):
                fits.append((spelt, enum))
    best = [enum for spelt, enum in fits if spelt == max(fit[0] for fit in fits)]
    return best[0] if len(best) == 1 else None


def names(tokens: Tokens) -> list[QualifiedName]:
    joined = re.findall(r"[A-Za-z_]\w*(?:::\w+)*", " ".join(texts(tokens)).replace(" :: ", "::"))
    return [tuple(name.split("::")) for name in joined]


def _scopes(file: CodeFile, scope: Scope) -> Iterator[Scope]:
    """The scope, and then those that the file's using-directives and base classes open to it."""
    yield scope
    for depth in range(len(scope.path), -1, -1):
        for name in file.declared.visible_scopes.get(scope.path[:depth], ()):
            yield from (Scope(scope.path[:outer] + name) for outer in range(depth, -1, -1))


def _reaches(scope: Scope, qualifiers: QualifiedName, home: QualifiedName) -> bool:
    """Whether `qualifiers::name`, written in `scope`, can find a name declared in `home`."""
    cut = len(home) - len(qualifiers)
    return cut >= 0 and home[cut:] == qualifiers and scope.path[:cut] == home[:cut]


def _rank(
    enum: EnumDecl, scope: Scope, members: Sequence[QualifiedName], kind: QualifiedName | None
) -> tuple[int, ...] | None:
    if not all(member[-1] in enum.by_name for member in members):
        return None
    qualifiers = members[0][:-1]
    homes = [enum.path, (*enum.scope.path, enum.tag)] + [enum.scope.path] * (enum.kind != "class")
    visible = any(_reaches(scope, qualifiers, home) for home in homes)
    typed = kind is not None and kind[-1] in (enum.name, enum.tag)
    # A using-directive, an alias or a base class can bring in what the scopes do not.
    named = bool(qualifiers) and any(home[-1:] == qualifiers[-1:] for home in homes)
    if visible or typed or named:
        return typed, visible, len(enum.scope.path), bool(enum.is_active)
    return None
