"""What a change left behind: lists that did not follow an enum, and tables that it broke."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from enumsmith import naming, parallel
from enumsmith.audit.changed_enums import EnumChange, changed_enums
from enumsmith.audit.changed_files import CodeChange
from enumsmith.audit.checks import MOST_NAMED, Finding, Findings, Kind, in_order, member_list
from enumsmith.audit.drifts import DriftSearch
from enumsmith.csource.outline import offsets_of
from enumsmith.csource.source_file import MemberDecl
from enumsmith.diagnostics import Report, Source, first_few, quote
from enumsmith.lists import comments, places
from enumsmith.lists.names import Mention
from enumsmith.lists.places import FEWEST_MEMBERS, Place, PlaceFinder, Prefilter
from enumsmith.naming import unqualified
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.workspace import git, paths

_LEAST_TO_SHARE = 1000  # Files. For fewer, another process costs more than it saves.


def audit_change(
    change: CodeChange, preprocessor: Preprocessor, progress: Callable[[str], None]
) -> tuple[int, list[Finding]]:
    """How many enums gained members, and the findings."""
    # During a merge there are further changes, each since a branch that is being merged.
    changes = [change, *(CodeChange(change.top, one) for one in git.being_merged(change.top))]
    enums = changed_enums(change, preprocessor)
    listed = [one for one in enums if _concerns_lists(one)]
    jobs: list[Callable[[], list[Finding]]] = [
        lambda: DriftSearch(changes, enums, preprocessor, progress).new_findings(),
        lambda: list(_left_behind(changes, listed)),
    ]
    is_worth_sharing = bool(listed) and len(change.tracked) > _LEAST_TO_SHARE
    drifts, behind = parallel.in_order(lambda job: job(), jobs, is_worth_sharing)
    findings = [*drifts, *(new for new in behind if not any(_tells(one, new) for one in drifts))]
    findings = [_with_command(one) for one in findings if not _is_left_to_a_region(one)]
    return sum(bool(one.new) for one in enums), in_order(findings)


def _with_command(finding: Finding) -> Finding:
    """Its hint says how to mark the place, if `mark` can name the enum and edit the file."""
    file = finding.at.source.name
    if finding.is_minor or finding.kind not in ("missing member", "wrong order"):
        return finding
    if not (unqualified(finding.enum) and comments.likely_syntax(file) and os.path.exists(file)):
        return finding
    command = paths.command_line(["enumsmith", "mark", "--enum", finding.enum, file])
    advice = f"once the list is right, to have it checked from then on, run: {command}"
    return finding._replace(hint=f"{finding.hint}; {advice}" if finding.hint else advice)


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

    def had(base: CodeChange, path: Path, place: Place, enum: EnumChange) -> bool:
        former = finder(old).places(enum.members) if (old := base.before(path)) else []
        return any(_is_unchanged(place, one) for one in former)

    candidates: dict[Path, Source] = {}
    for path, content in change.contents(searched):
        if prefilter.enums_for(content) and (now := change.now(path)):
            candidates[path] = now
            for members in prefilter.enums_for(now.text.encode(errors="replace")):
                members.has_similar_enum |= finder(now).declares_similar_enum(members)
    for path, now in candidates.items():
        if places.is_generated(relative[path], now.text) or places.is_schema(now.name, now.text):
            continue
        for enum, place in ((e, place) for e in enums for place in finder(now).places(e.members)):
            findings = list(_findings(now, place, enum))
            if findings and had(change, path, place, enum):
                merged = [base for base in changes[1:] if had(base, path, place, enum)]
                yield from (f for f in findings if not any(_has_cause(b, enum, f) for b in merged))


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

    def finding(kind: Kind, one: Mention, text: str, hint: str, names: Iterable[str]) -> Finding:
        at = source.at_offset(one.start, one.end - one.start)
        message = f"{quote(place.title) if place.title else 'this list'} {text}"
        row = source.at_offset(mentions[len(mentions) // 2].start)  # The first may be no row.
        found = Finding(kind, place.title, at, message, hint, frozenset(names))
        return found._replace(enum=enum.enum.full_name, row=row)

    if lacking := _lacking(place, enum):
        named, count = len(members.among(one.member for one in mentions)), len(members.names)
        share = f"all {count}" if named == count else f"{named} of the {count}"
        text = f"names {share} earlier members of {title}, but not {member_list(lacking)}"
        hint = f"it is new at {lacking[0].at}; if it does not belong here, name it in a comment"
        yield finding("missing member", mentions[0], text, hint, (one.name for one in lacking))
    stale = [one for one in place.mentions if one.member in enum.gone]
    if stale and (syntax := comments.likely_syntax(source.name)):
        # A row that is commented out does not count, unless the whole list is in comments.
        code = comments.code_of(source.text, syntax)
        stale = [one for one in stale if code[one.start] != " " or code[mentions[0].start] == " "]
    if lost := [one for one in stale if one.member not in enum.renamed]:
        names = [*dict.fromkeys(one.member for one in lost)]
        text = f"still has {first_few(names, MOST_NAMED)}, which {title} has lost"
        hint = "remove it; if this list must keep it, write 'enumsmith: ignore' in a comment"
        yield finding("removed member", lost[0], text, hint, names)
    elif old := next((one for one in stale if enum.renamed[one.member] not in place.named), None):
        text = f"has {old.member}, in whose place {title} has {enum.renamed[old.member]}"
        yield finding("removed member", old, text, "", [old.member])._replace(is_minor=True)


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
    if not (finding.row and "enumsmith:" in finding.row.source.text):
        return False
    from enumsmith.schema import markers  # Late, since most files have none.

    for opener, closer in markers.pairs_in(finding.row.source, Report()):
        name, keys = opener.name, opener.fields
        is_its_family = "*" in name and all(naming.matches(one, name) for one in finding.members)
        checked = {
            "missing member": True,
            "wrong order": keys.get("ordered", "row" in keys),
            **dict.fromkeys(["removed member", "surplus entry"], "row" in keys or "name" in keys),
        }
        is_inside = opener.at.line <= finding.row.line <= closer.at.line
        is_of_it = is_its_family or naming.matches(finding.enum, name)
        if is_inside and is_of_it and checked.get(finding.kind):
            return True
    return False
