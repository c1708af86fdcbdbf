"""Compares an array with the enum that it is for. One array gets one finding for its shape."""

import re

from enumsmith.audit import row_checks
from enumsmith.audit.findings import Finding, Findings, member_list, names_of
from enumsmith.audit.row_checks import PLACEHOLDERS, omitted
from enumsmith.csource.enumerator_names import (
    is_omissible,
    is_padding,
    name_parts,
    name_suffixes,
    normalised,
    sentinels_of,
)
from enumsmith.csource.source_file import EnumDecl, MemberDecl, condition
from enumsmith.csource.syntax import uncast
from enumsmith.csource.tokens import spell, texts
from enumsmith.diagnostics import counted, quote, quote_label
from enumsmith.tables.array_layout import WHOLE, ArrayContents, accesses, positions
from enumsmith.tables.reader import ArrayDef
from enumsmith.tables.table import Table


def check(table: Table, enum: EnumDecl) -> Findings:
    assert table.array
    contents = ArrayContents(table.array)
    if table.offset is not None:
        found = [*_order(table, enum), *_length(table, contents, enum)]
    else:
        found = [*_indexed_pairs(table, contents, enum), *_gaps(table, contents, enum)]
    found += _bounds(table, enum)
    if major := [one for one in found if not one.is_minor]:
        hints = filter(None, [major[0].hint, *(other.message for other in major[1:])])
        members = frozenset(name for one in major for name in one.members)
        yield major[0]._replace(hint="; also, ".join(hints), members=members)
    else:
        yield from found
        if table.is_text and all(len(entry.fields) <= 2 for entry in contents.entries):
            yield from row_checks.repeated(table, enum)


def conditions(table: Table) -> Findings:
    """An #if that only the enum or only the array has shifts all that follows, in some build."""
    array, enum = table.array, table.enum
    if not (array and enum) or table.offset is None or enum.why_incomplete:
        return
    if ArrayContents(array).why_uncertain() or any(
        m.notation != "counted" for m in enum.members[1:]
    ):
        return
    members = [(m.at, m.condition) for m in enum.members if m.name not in sentinels_of(enum)]
    entries = [
        (table.file.at(entry[0]), array.condition_of(entry))
        for entry in array.entries[: len(members) - table.offset]
    ]
    sides = [side for side in (members, entries) if any(test for _, test in side)]
    if len(sides) != 1:
        return
    side = sides[0]
    tests = {test for _, test in side} | {condition(array.branches), condition(enum.branches)}
    macros = {t: set(re.findall(r"[A-Za-z_]\w*", t)) - {"defined"} for t in tests if t}
    last = max((index for index, (_, test) in enumerate(side) if not test), default=0)
    for at, test in side[:last]:
        # Another test of the same macro may be its #else, or hold around the whole array.
        if not test or test == condition(array.branches):
            continue
        if all(macros[test].isdisjoint(own) for other, own in macros.items() if other != test):
            has, lacks = (enum.title, table.name) if side is members else (table.name, enum.title)
            message = f"{quote(has)} has an '#if {test}' that {quote(lacks)} lacks"
            hint = f"in some builds, all after {at} is out of place"
            yield Finding(
                "unmatched condition", table.name, table.at, message, hint, labels=frozenset([test])
            )
            return


def _bounds(table: Table, enum: EnumDecl) -> Findings:
    for function, bound in ((one.function, one.bound) for one in table.lookups if one.bound):
        hidden = {enum.by_name[name].value for name in bound.hidden if name in enum.by_name}
        major, _ = omitted(enum, {member.value for member in enum.members} - hidden)
        if major:
            entries = f"the entries of {quote(table.name)} for {member_list(major)}"
            message = f"a bound in {quote(function.title)} hides {entries}"
            hint = f"the array is at {table.at}"
            yield Finding("hiding bound", function.title, bound.at, message, hint, names_of(major))


def _gaps(table: Table, contents: ArrayContents, enum: EnumDecl) -> Findings:
    """Of an array whose entries name their members."""
    if table.is_text:
        # Wide rows, or those from a macro's list, are often only the members that one feature has.
        is_subset = (
            not contents.is_designated
            and any(len(e.fields) > 2 or e.tokens[0].origin for e in contents.entries)
            and not any(lookup.searches_members for lookup in table.lookups)
            and not _is_indexed(table, enum)
        )
        # So is a function's own list, if the function only goes through it.
        is_subset |= bool(
            contents.array.owner
            and not (contents.is_designated or contents.is_map)
            and not any(lookup.searches_members or lookup.parser for lookup in table.lookups)
            and not _is_indexed(table, enum)
        )
        for one in row_checks.missing(table, enum):
            yield one._replace(is_minor=True) if is_subset else one
    elif contents.is_designated:
        # What is left out is zero, which is a deliberate default unless nearly all have an entry.
        major, _ = omitted(enum, {enum.by_name[row.member].value for row in table.rows})
        is_set = len({row.cell for row in table.rows}) < 2 and WHOLE in contents.entries[0].fields
        if major and 3 * len(major) <= len(table.rows) and not is_set:
            yield from row_checks.missing(table, enum)


def _is_indexed(table: Table, enum: EnumDecl) -> bool:
    assert table.array
    return any(
        enum.name in texts(function.parameters.get(spell(uncast(access.subscript)), []))
        for function in table.array.users
        for access in accesses(table.array, function.body)
    )


def _indexed_pairs(table: Table, contents: ArrayContents, enum: EnumDecl) -> Findings:
    """An array of pairs that a function indexes by the enum must also be in its order."""
    is_keyed = contents.is_map or contents.entries[0].designator
    if enum.why_no_numbers or is_keyed or not _is_indexed(table, enum):
        return
    numbers = positions(enum)
    for index, row in enumerate(table.rows):
        name = row.member
        if numbers.get(name, index) != index:
            message = f"{quote(table.name)} is out of order: {name} has index {index}"
            hint = f"its number is {numbers[name]}"
            yield Finding("wrong order", table.name, row.at, message, hint, frozenset([name]))
            return


def _length(table: Table, contents: ArrayContents, enum: EnumDecl) -> Findings:
    offset, numbers, sentinels = table.offset or 0, positions(enum), sentinels_of(enum)
    entries = contents.entries
    # An entry that is written as null, and a member before the first entry, are meant.
    covered = {enum.by_name[name].value for name, n in numbers.items() if n - offset < len(entries)}
    covered |= {
        m.value for m in enum.members if m.name not in numbers or _is_handled(m, contents.array)
    }
    major, minor = omitted(enum, covered)
    minor = [member for member in minor if member.name not in sentinels]
    start = (
        f"{quote(table.name)} has {counted(len(entries), 'label' if table.is_text else 'value')}"
    )
    joined = (e.tokens[0] for e in entries if sum(t.is_string for t in e.fields.get(WHOLE, [])) > 1)
    hint = f"the enum is at {enum.at}"
    if literal := next((token for token in joined if not token.is_expanded), None):
        hint = f"line {table.file.line(literal.start)} may lack a comma"
    combines = _combines_flags(table, contents, enum)
    for members in filter(None, (major, minor)):
        message = f"{start}, too few for {quote(enum.title)}: none for {member_list(members)}"
        is_part = len(members) > len(entries) or (
            len(members) > 2 and _is_bounds_checked(table, contents)
        )
        yield Finding(
            "missing member",
            table.name,
            table.at,
            message,
            hint,
            names_of(members),
            is_minor=members is minor or is_part or combines,
        )
    last = max((n for name, n in numbers.items() if name not in sentinels), default=0) - offset
    if combines:
        last = (1 << (last + offset).bit_length()) - 1 - offset
    after = [name for name, n in numbers.items() if n - offset == last + 1]
    for entry in entries[max(last + 1, 0) :]:
        cell = contents.cell(entry, WHOLE)
        if cell and cell.is_label and not _marks_end(cell.text, enum, after):
            label = quote_label(cell.text)
            message = f"{start}, too many for {quote(enum.title)}: {label} is past its last member"
            at, hint = table.file.at(entry.tokens[0]), f"the enum is at {enum.at}"
            yield Finding(
                "surplus entry", table.name, at, message, hint, labels=frozenset([cell.text])
            )
            return


def _combines_flags(table: Table, contents: ArrayContents, enum: EnumDecl) -> bool:
    """Whether the index is a set of flags, with an entry for each set of the lowest ones."""
    array, offset = contents.array, table.offset or 0
    flags = [m for m in enum.members if m.number and m.notation != "union" and not is_padding(m)]
    numbers = {member.number or 0 for member in flags}
    if any(n.bit_count() != 1 for n in (*numbers, len(contents.entries) + offset)):
        return False
    cells = (
        contents.cell(e, WHOLE) for n, e in enumerate(contents.entries, offset) if n not in numbers
    )
    if any(normalised(c.text) in name_suffixes(m.name) for c in cells if c for m in flags):
        return False
    # The numbers 1 and 2 alone do not show it.
    uses = (use for user in array.users for use in accesses(array, user.body))
    names = " ".join([enum.name, *(spell(use.subscript) for use in uses)])
    is_spelt_so = any(member.notation in ("shift", "hex") for member in flags)
    return max(numbers, default=0) > 2 or is_spelt_so or bool(re.search("(?i)flag|mask", names))


def _is_handled(member: MemberDecl, array: ArrayDef) -> bool:
    """Whether a function that reads the array tests for this member first."""
    code = (" ".join(texts(user.body)) for user in array.users if member.name in user.words)
    return any(
        re.search(rf"(?:==|!=|case) (?:\w+ :: )*{re.escape(member.name)}\b", own) for own in code
    )


def _is_bounds_checked(table: Table, contents: ArrayContents) -> bool:
    """Whether an array of data is for a range, whose last member is a bound where it is read."""
    if table.is_text or not table.rows:
        return False
    bound = re.compile(rf"[<>]=? (?:\w+ :: )*{re.escape(table.rows[-1].member)}\b")
    return any(bound.search(" ".join(texts(user.body))) for user in contents.array.users)


def _marks_end(label: str, enum: EnumDecl, sentinels: list[str]) -> bool:
    words = label.lower().replace("_", " ").strip("<>()").split()
    is_named = any(normalised(label) in name_suffixes(name) for name in sentinels)
    return normalised(label) in PLACEHOLDERS or is_omissible(words, enum, at_end=True) or is_named


def _order(table: Table, enum: EnumDecl) -> Findings:
    """The first label that spells another member than the one whose place it has."""
    words = name_parts(enum)
    owners: dict[str, MemberDecl] = {}
    for member in enum.members:
        owners.setdefault(normalised(member.name), member)
        owners.setdefault("".join(words[member.name]), member)
    labels = {row.member: normalised(row.label or "") for row in table.rows}
    wrong = []
    for row in table.rows:
        label, member = normalised(row.label or ""), enum.by_name[row.member]
        owner = owners.get(label) if label not in PLACEHOLDERS else None
        may_be_own = label in name_suffixes(member.name)
        if (
            owner
            and owner.value != member.value
            and not may_be_own
            and labels.get(owner.name) != label
        ):
            wrong.append((row, owner))
    for row, owner in wrong[:1]:
        place = (
            f"{quote_label(row.label or '')} stands in the place of {row.member}, not {owner.name}"
        )
        message = f"{quote(table.name)} is out of order: {place}"
        hint = f"{counted(len(wrong), 'label')} out of place"
        yield Finding("wrong order", table.name, row.at, message, hint, frozenset([row.member]))
