"""The enums that a change touched, each with its new, lost and renamed members."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product

from enumsmith.audit.changed_files import CodeChange
from enumsmith.csource.enumerator_names import name_parts, real_members
from enumsmith.csource.outline import offsets_of
from enumsmith.csource.source_file import EnumDecl
from enumsmith.lists import comments
from enumsmith.lists.places import Members
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.source_tree import ReadFile, SourceTree


class EnumChange:
    """Aliases, sentinels and placeholders are never new or lost."""

    def __init__(self, former: EnumDecl, enum: EnumDecl) -> None:
        self.former = former
        self.enum = enum
        self.old = [member.name for member in real_members(former)]
        self.renamed = dict(self._renamed())  # Each old name, with the new one.
        known = {*former.by_name, *self.renamed.values()}
        self.new = [member for member in real_members(enum) if member.name not in known]
        self.kept = [name for name in self.old if name in enum.by_name or name in self.renamed]

    def _renamed(self) -> Iterator[tuple[str, str]]:
        """The likeliest pairs come first, and each name is in only one."""
        gone = [m for m in real_members(self.former) if m.name not in self.enum.by_name]
        new = [m for m in real_members(self.enum) if m.name not in self.former.by_name]
        old_words, words = name_parts(self.former), name_parts(self.enum)
        old_places = _neighbours(self.former, self.enum)
        places = _neighbours(self.enum, self.former)
        pairs = []
        for old, one in product(gone, new):
            # A member whose number is written has the place of any other with that number.
            is_numbered = one.notation != "counted" and None not in (old.number, one.number)
            is_next = old_places[old.name] == places[one.name]
            if old_words[old.name] == words[one.name]:
                pairs.append((2.0, old.name, one.name))
            elif old.number == one.number if is_numbered else is_next:
                likeness = SequenceMatcher(None, old.name, one.name).quick_ratio()
                pairs.append((likeness, old.name, one.name))
        taken: set[str] = set()
        for _, before, now in sorted(pairs, reverse=True):
            if taken.isdisjoint((before, now)):
                taken.update((before, now))
                yield before, now
        # The old name may stay, as an alias of the new one.
        for member in real_members(self.enum):
            aliases = (one.name for one in self.enum.members if one.same_as == member.name)
            if member.name not in self.former.by_name:
                yield from ((alias, member.name) for alias in aliases if alias in self.old)

    @cached_property
    def gone(self) -> list[str]:
        """The old names that the enum's file no longer has, not even as a macro."""
        absent = [name for name in self.old if name not in self.enum.by_name]
        code = comments.code_of(self.enum.at.source.text, comments.C) if absent else ""
        return [name for name in absent if not offsets_of({name}, code)]

    @cached_property
    def members(self) -> Members:
        """What a list named before the change. A renamed member counts under either name."""
        expected = {name: self.renamed.get(name, name) for name in self.kept}
        expected |= {name: name for name in self.renamed.values()}
        words = name_parts(self.former)
        return Members(self.enum, expected, {name: words[name] for name in self.old})


def _neighbours(enum: EnumDecl, other: EnumDecl) -> dict[str, str]:
    """For each member, the last one before it that the other enum has too."""
    found, last = {}, ""
    for member in enum.members:
        found[member.name] = last
        last = member.name if member.name in other.by_name else last
    return found


def changed_enums(change: CodeChange, preprocessor: Preprocessor) -> list[EnumChange]:
    """Those whose members differ in any way. A new enum has no former self, and is not here."""
    before, now = (_enums(change, read, preprocessor) for read in (change.before, change.now))
    paths = {enum.path for enum in now}
    found = []
    for enum in now:
        former = max(before, key=lambda other: _likeness(enum, other), default=None)
        # An enum may have been moved or renamed.
        if not former or (former.path != enum.path and former.path in paths):
            continue
        is_same = bool(enum.name) and former.path == enum.path
        is_same = is_same or 2 * len(former.by_name.keys() & enum.by_name) > len(former.members)
        if is_same and _facts(former) != _facts(enum):
            found.append(EnumChange(former, enum))
    return found


def _facts(enum: EnumDecl) -> list[tuple[str, int | None, str | None]]:
    return [(member.name, member.number, member.condition) for member in enum.members]


def _enums(change: CodeChange, read: ReadFile, preprocessor: Preprocessor) -> list[EnumDecl]:
    sources = list(filter(None, map(read, change.enum_files)))
    tree = SourceTree(sources, change.tracked, preprocessor, read)
    return [e for one in sources if one in tree.files for e in tree.enums_in(tree.files[one])]


def _likeness(enum: EnumDecl, other: EnumDecl) -> tuple[bool, int, bool]:
    shared = len(enum.by_name.keys() & other.by_name)
    is_same_file = enum.at.source.name == other.at.source.name
    is_namesake = enum.path == other.path and bool(shared or (enum.name and is_same_file))
    return is_namesake, shared, is_same_file
