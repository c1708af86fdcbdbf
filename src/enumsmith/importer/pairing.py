"""Finds the enum that a table or an array belongs to."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from enumsmith.importer.syntax import functions
from enumsmith.importer.syntax.found import Array, FoundEnum, FoundFile, FoundTable, Scope
from enumsmith.importer.syntax.tokens import Path, texts
from enumsmith.model import naming

_MOST_RIVALS = 200


def squeezed(text: str) -> str:
    """A name or label without its case and punctuation."""
    return re.sub(r"[\W_]", "", text).lower()


def word_ends(name: str) -> list[str]:
    """What a label for this enumerator may come to: the name, less any of its first words."""
    words = naming.split(name)[-12:]
    return [squeezed("".join(words[start:])) for start in range(len(words))]


class EnumIndex:
    """Enums by member and by name, under each folder above them, to find the nearest first."""

    def __init__(self, files: Iterable[FoundFile], wanted: set[str]) -> None:
        self.enums: dict[tuple[str, str], list[FoundEnum]] = {}
        for file in files:
            places = _places(file)
            for enum in file.enums:
                for word in wanted.intersection((enum.name, enum.tag, *enum.by_name)):
                    for place in places:
                        self.enums.setdefault((place, word), []).append(enum)

    def _near(self, file: FoundFile, word: str) -> Iterator[list[FoundEnum]]:
        places = _places(file)
        yield self.enums.get((places[0], word), [])
        included = [e for e in file.included_enums if word in e.by_name or word in (e.name, e.tag)]
        for place in places[1:]:
            yield self.enums.get((place, word), [])[:_MOST_RIVALS]
        yield included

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
        members = [case.member for case in table.cases]
        found = self.by_members(table.file, table.scope, members, table.type)
        if not found and table.file.aliases:
            plain = [
                (*table.file.aliases.get(member[0], member[:1]), *member[1:]) for member in members
            ]
            found = self.by_members(table.file, table.scope, plain, None)
        named = None if found else self.by_type(table.file, table.scope, table.type)
        return found or (named if named and (named.hidden or not members) else None)

    def of_array(self, array: Array) -> FoundEnum | None:
        """By its enumerators, its size, the function that indexes it, or its labels."""
        file, scope = array.file, array.scope
        if members := [entry.member for entry in array.entries if entry.member]:
            return self.by_members(file, scope, members, None)
        for name in _names(texts(array.size)):
            if (enum := self.by_members(file, scope, [name], None)) and len(enum.members) > 2:
                return enum
        for kind in _accessor_types(array):
            if enum := self.by_type(file, scope, kind):
                return enum
        return None


def wanted_words(files: Iterable[FoundFile]) -> set[str]:
    """All that the index will be asked about."""
    words: set[str] = set()
    for file in files:
        for table in file.tables:
            words.update([case.member[-1] for case in table.cases[:1]], (table.type or ())[-1:])
        for array in file.arrays:
            words.update([entry.member[-1] for entry in array.entries if entry.member][:1])
            words.update(texts(array.size), (kind[-1] for kind in _accessor_types(array)))
    return words - {""}


def by_labels(array: Array, enums: Iterable[FoundEnum]) -> FoundEnum | None:
    """The one enum whose members most of the labels spell."""
    labels = {squeezed(entry.label) for entry in array.entries if entry.label}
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


def _accessor_types(array: Array) -> Iterator[Path]:
    """The types of the parameters that index it, and those that a search of it returns."""
    name = array.getter or array.name
    for function in array.users:
        code = " ".join(texts(function.body))
        indexes = re.findall(
            rf"(?<![\w$]){re.escape(name)} (?:\( \) )?(?:\[|\. at \()([^\];]*)", code
        )
        words = {word for index in indexes for word in index.split()}
        for local in list(words):
            given = re.search(rf"(?<![\w$]){re.escape(local)} = ([^;]*)", code)
            words.update(given[1].split() if given else [])
        kinds = [kind for parameter, kind in function.parameters.items() if parameter in words]
        if "for" in texts(function.body):
            kinds = [function.returns]
        yield from filter(None, map(functions.type_name, kinds))


def _names(words: list[str]) -> list[Path]:
    joined = re.findall(r"[A-Za-z_]\w*(?:::\w+)*", " ".join(words).replace(" :: ", "::"))
    return [tuple(name.split("::")) for name in joined]


def _places(file: FoundFile) -> list[str]:
    places = [os.path.abspath(file.source.name)]
    while (folder := os.path.dirname(places[-1])) != places[-1]:
        places.append(folder)
    return [*places, ""]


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
