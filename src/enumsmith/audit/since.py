"""What a change left behind: the lists that lack a new member, and the tables that it broke."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith.audit.changed_files import CodeChange
from enumsmith.audit.findings import Finding, Findings, in_order, member_list, names_of
from enumsmith.audit.tree import audit_tree
from enumsmith.csource.enumerator_names import name_parts, real_members
from enumsmith.csource.input_files import is_c_or_cpp
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.diagnostics import Source, quote
from enumsmith.lists.places import Members, Place, declares_similar_enum, places_in
from enumsmith.naming import unqualified
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.source_tree import ReadFile, SourceTree
from enumsmith.workspace import git

# Code that names three members of four often means just those three.
_FEWEST_MEMBERS = 5
_EXEMPT_PATH = re.compile(
    r"(?:^|[/_.-])(?:change-?logs?|tests?|unittests?|testdata|release[-_]?notes|generated|prebuilt)(?:$|[/_.-])"
    r"|(?:^|/)(?:changes|news|history)(?:$|[/.])|\.(?:patch|diff)$",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"(?i)(?:generated|created) (?:by|from|with|file|code)|do not (?:edit|modify)"
)
_SCHEMA = re.compile(r"^outputs\s*:", re.MULTILINE)
_IGNORE = re.compile(r"enumsmith: ?ignore")
_MOST_PATTERNS = 10


class Growth(NamedTuple):
    old: Members  # Those of the base, less aliases and sentinels, with the enum as it is now.
    new: list[MemberDecl]


def audit_change(
    change: CodeChange,
    enum_files: Sequence[Path],
    preprocessor: Preprocessor,
    progress: Callable[[str], None],
) -> tuple[int, list[Finding]]:
    """How many enums gained members, and the findings."""
    before, now = (
        _enums(change, enum_files, read, preprocessor) for read in (change.before, change.now)
    )
    grown = list(_growths(before, now))
    drifts = _new_drifts(change, preprocessor, progress)
    behind = [finding for growth in grown for finding in _left_behind(change, growth, drifts)]
    return len(grown), in_order([*drifts, *behind])


def _enums(
    change: CodeChange, files: Sequence[Path], read: ReadFile, preprocessor: Preprocessor
) -> list[EnumDecl]:
    sources = list(filter(None, map(read, files)))
    tree = SourceTree(sources, change.tracked, preprocessor, read)
    return [
        e for source in sources if source in tree.files for e in tree.enums_in(tree.files[source])
    ]


def _growths(before: list[EnumDecl], now: list[EnumDecl]) -> Iterator[Growth]:
    for enum in now:
        former = max(before, key=lambda other: _likeness(enum, other), default=None)
        # An enum may have been moved or renamed, but a new one has no former self.
        if not former or 2 * len(former.by_name.keys() & enum.by_name) <= len(former.members):
            continue
        if former.path != enum.path and any(other.path == former.path for other in now):
            continue
        old = names_of(real_members(former))
        new = [member for member in real_members(enum) if member.name not in former.by_name]
        if new and len(old) >= _FEWEST_MEMBERS:
            parts = name_parts(enum)
            words = {name: parts.get(name) or [name] for name in {*old, *enum.by_name}}
            yield Growth(Members(enum, old, words), new)


def _likeness(enum: EnumDecl, other: EnumDecl) -> tuple[bool, int, bool]:
    shared = len(enum.by_name.keys() & other.by_name)
    is_same_file = enum.at.source.name == other.at.source.name
    return bool(shared) and enum.path == other.path, shared, is_same_file


def _new_drifts(
    change: CodeChange, preprocessor: Preprocessor, progress: Callable[[str], None]
) -> list[Finding]:
    """The findings of a plain audit that the base did not have."""
    files = [path for path in change.tracked if is_c_or_cpp(path.name)]
    now = list(filter(None, map(change.now, files)))
    outcome = audit_tree(SourceTree(now, change.tracked, preprocessor, change.now), now, progress)
    if not outcome.findings:
        return []
    before = list(filter(None, map(change.before, files)))
    # A finding may come from a pair of tables, or from one that was moved.
    names = {one.at.source.name for one in outcome.findings}
    enums = {one.enum for one in outcome.label_sets if one.file_name in names}
    names |= {one.file_name for one in outcome.label_sets if one.enum in enums}
    changed = set(filter(None, map(change.before, change.code_files)))
    wanted = [source for source in before if source.name in names or source in changed]
    tree = SourceTree(before, change.tracked, preprocessor, change.before)
    former = audit_tree(tree, wanted, progress).findings
    return [
        new
        for new in outcome.findings
        if not any(old.covers(new) and _is_same_table(old, new, changed) for old in former)
    ]


def _is_same_table(old: Finding, new: Finding, changed: set[Source]) -> bool:
    """It may have been renamed in its file, or moved out of one that changed."""
    if old.at.source.name != new.at.source.name:
        return old.table == new.table and old.at.source in changed
    return old.table == new.table or unqualified(new.table) not in old.at.source.text


def _left_behind(change: CodeChange, growth: Growth, drifts: list[Finding]) -> Findings:
    """A table that has its finding among `drifts` gets no second one."""
    candidates = git.matching(change.top, _patterns(growth))
    code = (change.now(path) for path in candidates if is_c_or_cpp(path.name))
    has_similar_enum = any(declares_similar_enum(one.text, growth.old) for one in code if one)
    members = growth.old._replace(has_similar_enum=has_similar_enum)
    for path in candidates:
        now, before = change.now(path), change.before(path)
        if not (now and before) or _is_exempt(path.relative_to(change.top), now):
            continue
        behind = [place for place in places_in(now, members) if _lacking(place, growth)]
        former = places_in(before, members) if behind and before is not now else behind
        for place in behind:
            finding = _finding(now, place, growth)
            is_settled = _IGNORE.search(place.text) or any(_tells(one, finding) for one in drifts)
            if not is_settled and any(_is_unchanged(place, old) for old in former):
                yield finding


def _tells(drift: Finding, finding: Finding) -> bool:
    is_here = drift.at.source.name == finding.at.source.name
    is_of_it = unqualified(drift.table) == finding.table
    return is_here and is_of_it and not drift.is_minor and finding.members <= drift.members


def _patterns(growth: Growth) -> list[str]:
    """Patterns for `git grep`. A place lacks at most a quarter of the members, so matches one.

    Each slows the search, so a large enum gives a sample. Long names match least by chance.
    """
    words = growth.old.words
    names = sorted(growth.old.names)
    count = min(len(names) // 4 + 1, _MOST_PATTERNS)
    chosen = (
        max(names[n::count], key=lambda name: len("".join(words[name]))) for n in range(count)
    )
    return [r"[-_\\]*".join(map(re.escape, words[name])) for name in chosen]


def _is_exempt(path: Path, source: Source) -> bool:
    is_schema = path.suffix in (".yaml", ".yml") and _SCHEMA.search(source.text)
    top = "\n".join(source.text[:4096].split("\n")[:20])
    return bool(is_schema or _EXEMPT_PATH.search(path.as_posix()) or _GENERATED.search(top))


def _lacking(place: Place, growth: Growth) -> list[MemberDecl]:
    """The new members that it lacks, unless it has always left out those with their first word."""
    words = growth.old.words
    omitted = {words[name][0] for name in growth.old.names - place.named}
    omitted -= {words[name][0] for name in growth.old.names & place.named}
    return [m for m in growth.new if m.name not in place.named and words[m.name][0] not in omitted]


def _is_unchanged(place: Place, former: Place) -> bool:
    """Whether it stood so at the base. One that has gained a word may have gained the member."""
    if place.respells and not set(place.text.split()) <= set(former.text.split()):
        return False
    members = [{mention.member for mention in one.mentions} for one in (place, former)]
    return place.title == former.title or members[0] == members[1]


def _finding(source: Source, place: Place, growth: Growth) -> Finding:
    first, named = place.mentions[0], {mention.member for mention in place.mentions}
    lacking = _lacking(place, growth)
    what = quote(place.title) if place.title else "this list"
    old = growth.old
    count = f"all {len(named)}" if named == old.names else f"{len(named)} of the {len(old.names)}"
    enum = quote(old.enum.title)
    message = f"{what} names {count} earlier members of {enum}, but not {member_list(lacking)}"
    hint = f"it is new at {lacking[0].at}; if it does not belong here, name it in a comment"
    length = re.compile(r"[\w-]*").match(source.text, first.offset)
    at = source.at_offset(first.offset, len(length[0]) if length else 1)
    return Finding("missing member", place.title, at, message, hint, names_of(lacking))
