"""Finds the enum that a table or an array belongs to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from enumsmith.importer.nearness import shared_folders
from enumsmith.importer.syntax import functions
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, Scope
from enumsmith.importer.syntax.tokens import Path, Tokens, texts
from enumsmith.importer.tables import FoundTable
from enumsmith.model import naming

_MOST_RIVALS = 2000


def squeezed(text: str) -> str:
    """A name or label without its case and punctuation."""
    return re.sub(r"[\W_]", "", text).lower()


@lru_cache(maxsize=50_000)
def word_ends(name: str) -> list[str]:
    """What a label for this enumerator may come to: the name, less any of its first words."""
    words = naming.split(name)[-12:]
    return [squeezed("".join(words[start:])) for start in range(len(words))]


class EnumIndex:
    """Enums by member and by name."""

    def __init__(self, files: Sequence[FoundFile]) -> None:
        self.enums: dict[str, list[FoundEnum]] = {}
        self.fields: dict[str, list[Tokens]] = {}
        self.files: list[FoundFile] = []
        for file in files:
            self.add(file)

    def add(self, file: FoundFile) -> None:
        self.files.append(file)
        for enum in file.enums:
            for word in {enum.name, enum.tag, *enum.by_name}:
                self.enums.setdefault(word, []).append(enum)
        for name, kinds in file.field_types.items():
            self.fields.setdefault(name, []).extend(kinds)

    def with_word(self, file: FoundFile, word: str) -> list[FoundEnum]:
        return self.enums.get(word, [])

    def neighbours(self, file: FoundFile, labels: Sequence[str]) -> list[FoundEnum]:
        """The enums whose members the labels of an array in `file` may spell."""
        return [enum for other in self.files for enum in other.enums][:_MOST_RIVALS]

    def field_types(self, file: FoundFile, name: str) -> list[Tokens]:
        """Those of the fields with this name: in the file's own structs, or else in any."""
        return file.field_types.get(name) or self.fields.get(name, [])

    def _near(self, file: FoundFile, word: str) -> Iterator[list[FoundEnum]]:
        """The enums with this word, in groups, from the nearest to the file."""
        by_distance: dict[int, list[FoundEnum]] = {}
        for enum in self.with_word(file, word)[:_MOST_RIVALS]:
            if enum.file is file or enum.file.is_header:
                shared = shared_folders(file.source.name, enum.file.source.name)
                by_distance.setdefault(-shared, []).append(enum)
        yield from (by_distance[distance] for distance in sorted(by_distance))
        yield [e for e in file.included_enums if word in e.by_name or word in (e.name, e.tag)]

    def by_members(
        self, file: FoundFile, scope: Scope, members: Sequence[Path], kind: Path | None
    ) -> FoundEnum | None:
        """The nearest enum that has these members, as code in `scope` would name them."""
        if not members:
            return None
        for rivals in self._near(file, members[0][-1]):
            ranked = [(rank, e) for e in rivals if (rank := _rank(e, scope, members, kind))]
            if ranked:
                return max(ranked, key=lambda pair: pair[0])[1]
        return None

    def by_type(self, file: FoundFile, scope: Scope, kind: Path | None) -> FoundEnum | None:
        if not kind:
            return None
        for rivals in self._near(file, kind[-1]):
            named = [e for e in rivals if kind[-1] in (e.name, e.tag)]
            if visible := [e for e in named if _reaches(scope, kind[:-1], e.scope.path)]:
                return max(visible, key=lambda enum: (len(enum.scope.path), bool(enum.compiled)))
        return None

    def of_table(self, table: FoundTable) -> FoundEnum | None:
        file, kind = table.file, functions.type_name(table.type)
        members = [row.key for row in table.rows]
        found = self.by_members(file, table.scope, members, kind)
        if not found and file.aliases:
            plain = [(*file.aliases.get(member[0], member[:1]), *member[1:]) for member in members]
            found = self.by_members(file, table.scope, plain, None)
        named = None if found else self.by_type(file, table.scope, kind)
        return found or (named if named and (named.hidden or not members) else None)


def by_labels(spelt_as: Iterable[str], enums: Iterable[FoundEnum]) -> FoundEnum | None:
    """The one enum whose members most of the labels spell."""
    labels = {squeezed(text) for text in spelt_as if text}
    fits = []
    for enum in enums:
        if len(labels) / 2 <= len(enum.members) <= len(labels) * 2 + 2:
            spelt = sum(not labels.isdisjoint(word_ends(member.name)) for member in enum.members)
            ends = {end for member in enum.members for end in word_ends(member.name)}
            spelt = min(spelt, len(labels & ends))
            if spelt > 2 and spelt * 3 >= len(labels) * 2 and spelt * 2 >= len(enum.members):
                fits.append((spelt, enum))
    best = [enum for spelt, enum in fits if spelt == max(fit[0] for fit in fits)]
    return best[0] if len(best) == 1 else None


def names(tokens: Tokens) -> list[Path]:
    joined = re.findall(r"[A-Za-z_]\w*(?:::\w+)*", " ".join(texts(tokens)).replace(" :: ", "::"))
    return [tuple(name.split("::")) for name in joined]


def _reaches(scope: Scope, qualifiers: Path, home: Path) -> bool:
    """Whether `qualifiers::name`, written in `scope`, can find a name declared in `home`."""
    cut = len(home) - len(qualifiers)
    return cut >= 0 and home[cut:] == qualifiers and scope.path[:cut] == home[:cut]


def _rank(
    enum: FoundEnum, scope: Scope, members: Sequence[Path], kind: Path | None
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
        return typed, visible, len(enum.scope.path), bool(enum.compiled)
    return None
