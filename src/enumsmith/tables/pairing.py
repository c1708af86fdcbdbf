"""Finds the enum that a table belongs to, by its members, its type or its labels."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from enumsmith.csource.enumerator_names import name_suffixes, normalised
from enumsmith.csource.includes import shared_folders
from enumsmith.csource.source_file import EnumDecl, Scope
from enumsmith.csource.syntax import QualifiedName
from enumsmith.csource.tokens import Tokens, lex
from enumsmith.diagnostics import Source
from enumsmith.tables.reader import CodeFile, type_name
from enumsmith.tables.source_tree import SourceTree, by_word
from enumsmith.tables.table import Table

_MOST_CANDIDATES = 2000


class VisibleEnums:
    """The enums that one file may mean. Those of `preprocessed` are read with the preprocessor."""

    def __init__(
        self, tree: SourceTree, file: CodeFile, preprocessed: Collection[Source] = ()
    ) -> None:
        self.tree = tree
        self.file = file
        self.header = tree.files[file.source]
        self._read_again = {file.source, *preprocessed}
        others = (tree.files[source] for source in preprocessed if source is not file.source)
        again = (enum for other in others for enum in tree.compiled_enums_in(other))
        self._by_word = by_word([*file.enums, *again])

    def of_table(self, table: Table) -> EnumDecl | None:
        kind, members = type_name(table.type), [row.key for row in table.rows]
        found = self.by_members(table.scope, members, kind)
        if not found and (aliases := self.file.aliases):
            plain = [(*aliases.get(member[0], member[:1]), *member[1:]) for member in members]
            found = self.by_members(table.scope, plain)
        named = None if found else self.by_type(table.scope, kind)
        return found or (named if named and (named.why_incomplete or not members) else None)

    def by_members(
        self, scope: Scope, members: Sequence[QualifiedName], kind: QualifiedName | None = None
    ) -> EnumDecl | None:
        """The nearest enum that has these members, as code in `scope` would name them."""
        for seen in self._scopes(scope) if members else ():
            for candidates in self._near(members[0][-1]):
                ranked = [(rank, e) for e in candidates if (rank := _rank(e, seen, members, kind))]
                if ranked:
                    return max(ranked, key=lambda pair: pair[0])[1]
        return None

    def by_type(self, scope: Scope, kind: QualifiedName | None) -> EnumDecl | None:
        if not kind:
            return None
        for seen in self._scopes(scope):
            for candidates in self._near(kind[-1]):
                named = [e for e in candidates if kind[-1] in (e.name, e.tag)]
                if visible := [e for e in named if _reaches(seen, kind[:-1], e.scope.path)]:
                    return max(visible, key=lambda e: len(e.scope.path))
        return None

    def by_labels(self, spelt_as: Iterable[str]) -> EnumDecl | None:
        """The one enum, here or in a header that the file includes, that most of them spell."""
        labels = {normalised(text) for text in spelt_as if text}
        included = dict.fromkeys(self.header.includes.values()) if len(labels) > 2 else ()
        fits = []
        for enum in [*self.file.enums, *(e for one in included for e in self.tree.enums_in(one))]:
            if len(labels) / 2 <= len(enum.members) <= len(labels) * 2 + 2:
                endings = [name_suffixes(member.name) for member in enum.members]
                spelt = sum(not labels.isdisjoint(own) for own in endings)
                spelt = min(spelt, len(labels & {ending for own in endings for ending in own}))
                if spelt > 2 and spelt * 3 >= len(labels) * 2 and spelt * 2 >= len(enum.members):
                    fits.append((spelt, enum))
        best = [enum for spelt, enum in fits if spelt == max(fit[0] for fit in fits)]
        return best[0] if len(best) == 1 else None

    def field_types(self, name: str) -> list[Tokens]:
        """The types of the fields with this name: in the file, or else in its headers."""
        if name in self.file.field_types:
            return self.file.field_types[name]
        declaration = re.compile(rf" {re.escape(name)}(?: ?: ?\d+)?;")
        return [
            lex(text[text.rfind("\n", 0, found.start()) + 1 : found.start()])
            for text in (header.source.text for header in self.header.reached)
            for found in declaration.finditer(text)
        ]

    def _near(self, word: str) -> Iterator[list[EnumDecl]]:
        """The enums with this word, in groups, from the nearest.

        Those of headers that the file does not include count only if there is no other.
        """
        known = self.tree.enums_with(word)[:_MOST_CANDIDATES]
        known = [enum for enum in known if enum.file.source not in self._read_again]
        known += self._by_word.get(word, [])
        seen = [enum for enum in known if self._is_seen(enum.file.source)]
        by_distance: dict[int, list[EnumDecl]] = {}
        for enum in seen or known:
            shared = shared_folders(self.file.source.name, enum.file.source.name)
            by_distance.setdefault(-shared, []).append(enum)
        return (by_distance[distance] for distance in sorted(by_distance))

    def _is_seen(self, source: Source) -> bool:
        return source is self.file.source or self.tree.files[source] in self.header.reached

    def _scopes(self, scope: Scope) -> Iterator[Scope]:
        """The scope, and then those that using-directives and base classes open to it."""
        yield scope
        for depth in range(len(scope.path), -1, -1):
            for name in self.file.visible_scopes.get(scope.path[:depth], ()):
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
        return typed, visible, len(enum.scope.path)
    return None
