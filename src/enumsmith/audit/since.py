"""What a change left behind: lists that did not follow an enum, and tables that it broke."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from enumsmith import naming, parallel
from enumsmith.audit.changed_enums import EnumChange, changed_enums
from enumsmith.audit.changed_files import CodeChange
from enumsmith.audit.drifts import new_drifts
from enumsmith.audit.findings import Finding, Findings, in_order, member_list, names_of
from enumsmith.csource.outline import offsets_of
from enumsmith.csource.source_file import MemberDecl
from enumsmith.diagnostics import Report, Source, first_few, quote
from enumsmith.lists import comments, places
from enumsmith.lists.names import Mention
from enumsmith.lists.places import FEWEST_MEMBERS, Place, PlaceFinder, Prefilter
from enumsmith.naming import unqualified
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.workspace import paths

_MOST_NAMED = 40
_LEAST_TO_SHARE = 1000  # Files. For fewer, another process costs more than it saves.


def audit_change(
    changes: Sequence[CodeChange], preprocessor: Preprocessor, progress: Callable[[str], None]
) -> tuple[int, list[Finding]]:
    """How many enums gained members, and the findings.

    During a merge there are further changes, each since a branch that is being merged.
    """
    enums = changed_enums(changes[0], preprocessor)
    listed = [one for one in enums if _concerns_lists(one)]
    jobs: list[Callable[[], list[Finding]]] = [
        lambda: new_drifts(changes, enums, preprocessor, progress),
        lambda: list(_left_behind(changes, listed)),
    ]
    is_worth_sharing = bool(listed) and len(changes[0].tracked) > _LEAST_TO_SHARE
    drifts, behind = parallel.in_order(lambda job: job(), jobs, is_worth_sharing)
    findings = [*drifts, *(new for new in behind if not any(_tells(one, new) for one in drifts))]
    findings = [one for one in findings if not _is_left_to_a_region(one)]
    return sum(bool(one.new) for one in enums), in_order(findings)


def _concerns_lists(enum: EnumChange) -> bool:
    is_large = len(enum.old) >= FEWEST_MEMBERS and 2 * len(enum.kept) > len(enum.old)
    return is_large and bool(enum.new or enum.gone)


def _tells(drift: Finding, finding: Finding) -> bool:
    """Whether a finding of the plain audit is about the same table, and says as much."""
    if drift.is_minor or drift.at.source.name != finding.at.source.name:
        return False
    has_its_row = bool(drift.row and drift.row.line == finding.at.line)
    is_about_it = finding.members <= drift.members or drift.kind in ("surplus entry", "wrong order")
    return is_about_it and (has_its_row or unqualified(drift.table) == finding.table)


def _left_behind(changes: Sequence[CodeChange], enums: list[EnumChange]) -> Findings:
    change, prefilter = changes[0], Prefilter([one.members for one in enums])
    start = len(os.path.join(change.top, ""))
    relative = {path: path.as_posix()[start:] for path in change.tracked} if enums else {}
    searched = (path for path, name in relative.items() if not places.is_test_or_record(name))
    finder = cache(PlaceFinder)
    candidates: dict[Path, Source] = {}
    for path in change.search(searched, prefilter.enums_for):
        if now := change.now(path):
            candidates[path] = now
            for members in prefilter.enums_for(now.text.encode(errors="replace")):
                members.has_similar_enum |= finder(now).declares_similar_enum(members)
    for path, now in candidates.items():
        if places.is_generated(relative[path], now.text) or places.is_schema(now.name, now.text):
            continue
        for enum in enums:
            for place in finder(now).places(enum.members):
                if findings := list(_findings(now, place, enum)):
                    before = [base.before(path) for base in changes]
                    former = [finder(one).places(enum.members) if one else [] for one in before]
                    was_there = [any(_is_unchanged(place, old) for old in own) for own in former]
                    merged = [base for base, was in zip(changes, was_there, strict=True) if was]
                    for finding in findings if was_there[0] else ():
                        if not any(_has_cause(base, enum, finding) for base in merged[1:]):
                            yield finding


def _has_cause(merged: CodeChange, enum: EnumChange, finding: Finding) -> bool:
    """Whether a branch that is being merged had these members already, or had lost them."""
    is_missing = finding.kind == "missing member"
    for name in finding.members:
        at = enum.enum.by_name[name].at if is_missing else enum.enum.at
        theirs = merged.before(paths.located(at.source.name))
        code = comments.code_of(theirs.text, comments.C) if theirs else None
        if code is None or bool(offsets_of({name}, code)) != is_missing:
            return False
    return True


def _is_unchanged(place: Place, former: Place) -> bool:
    """Whether it stood so at the base. One that has gained a word may have gained the member."""
    if place.respells and Counter(place.text.split()) - Counter(former.text.split()):
        return False
    members = [{mention.member for mention in one.mentions} for one in (place, former)]
    return place.title == former.title or members[0] == members[1]


def _findings(source: Source, place: Place, enum: EnumChange) -> Findings:
    members, title = enum.members, quote(enum.enum.title)
    mentions = [one for one in place.mentions if one.member in members.expected]
    is_switch = members.is_most(one.member for one in mentions if places.is_case(source.text, one))
    if places.IGNORE.search(place.text) or not (is_switch or members.is_nearly_all(place.named)):
        return
    syntax = comments.likely_syntax(source.name)
    what = quote(place.title) if place.title else "this list"
    if lacking := _lacking(place, enum):
        named, count = len(members.among(one.member for one in mentions)), len(members.names)
        share = f"all {count}" if named == count else f"{named} of the {count}"
        message = f"{what} names {share} earlier members of {title}, but not {member_list(lacking)}"
        hint = f"it is new at {lacking[0].at}; if it does not belong here, name it in a comment"
        if enum.enum.name and syntax and os.path.exists(source.name):
            command = ["enumsmith", "mark", "--enum", enum.enum.title, source.name]
            hint += f". To have this list checked from now on, run: {paths.command_line(command)}"
        finding = Finding("missing member", place.title, source.at_offset(0), message, hint)
        yield _at(mentions[0], finding._replace(members=names_of(lacking)), enum)
    stale = [one for one in place.mentions if one.member in enum.gone]
    if stale and syntax and syntax.kind != "c":  # It may have been commented out.
        code = comments.code_of(source.text, syntax)
        stale = [
            one
            for one in stale
            if code[one.start] == code[mentions[0].start] == " " or code[one.start] != " "
        ]
    if lost := [one for one in stale if one.member not in enum.renamed]:
        names = dict.fromkeys(one.member for one in lost)
        message = f"{what} still has {first_few([*names], _MOST_NAMED)}, which {title} has lost"
        hint = "remove it; if this list must keep it, write 'enumsmith: ignore' in a comment"
        finding = Finding("removed member", place.title, source.at_offset(0), message, hint)
        yield _at(lost[0], finding._replace(members=frozenset(names)), enum)
    elif old := next((o for o in stale if enum.renamed[o.member] not in place.named), None):
        message = f"{what} has {old.member}, in whose place {title} has {enum.renamed[old.member]}"
        finding = Finding("removed member", place.title, source.at_offset(0), message, None)
        yield _at(old, finding._replace(members=frozenset([old.member]), is_minor=True), enum)


def _at(mention: Mention, finding: Finding, enum: EnumChange) -> Finding:
    at = finding.at.source.at_offset(mention.start, mention.end - mention.start)
    return finding._replace(at=at, enum=enum.enum.full_name, row=at)


def _lacking(place: Place, enum: EnumChange) -> list[MemberDecl]:
    """The new members that it lacks, unless it has always left out those with their first word."""
    members = enum.members
    named, words = members.among(place.named), members.words
    omitted = {words[name][0] for name in members.names - named}
    omitted -= {words[name][0] for name in named}
    aliased = {one.same_as for one in enum.enum.members if one.name in place.named}
    absent = (member for member in enum.new if member.name not in {*place.named, *aliased})
    return [member for member in absent if words[member.name][0] not in omitted]


def _is_left_to_a_region(finding: Finding) -> bool:
    """Whether `check` tells of it, or a marker says that it is meant."""
    row = finding.row
    for start, end, name, keys in _regions(row.source) if row else ():
        is_its_enum = naming.matches(finding.enum, name) or (
            "*" in name and all(naming.matches(member, name) for member in finding.members)
        )
        if row and start <= row.line <= end and is_its_enum:
            if finding.kind == "missing member":
                return True
            if finding.kind in ("removed member", "surplus entry") and keys & {"row", "name"}:
                return True
            if finding.kind == "wrong order" and "ordered" in keys:
                return True
    return False


def _regions(source: Source) -> Iterator[tuple[int, int, str, set[str]]]:
    """Each with its lines, its enum, and the keys that are on."""
    if "enumsmith:" not in source.text:
        return
    from enumsmith.schema import markers  # Late, since most files have none.

    for opener, closer in markers.pairs_in(source, Report()):
        keys = {key for key in ("row", "name") if key in opener.fields}
        if opener.fields.get("ordered", "row" in keys):
            keys.add("ordered")
        yield opener.at.line, closer.at.line, opener.name, keys
