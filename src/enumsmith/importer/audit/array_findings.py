"""Compares an array with the enum that it is for. One array gets one finding for its shape."""

import re
from collections.abc import Sequence

from enumsmith.diagnostics import counted, quote, quote_label
from enumsmith.importer import roles
from enumsmith.importer.audit import findings
from enumsmith.importer.audit.findings import PLACEHOLDERS, Findings, finding, listed
from enumsmith.importer.forms import indexing, placing
from enumsmith.importer.forms.elements import WHOLE, Elements
from enumsmith.importer.pairing import squeezed, word_ends
from enumsmith.importer.syntax.found import FoundArray, FoundEnum, FoundEnumerator
from enumsmith.importer.syntax.tokens import spell, texts, uncast
from enumsmith.importer.tables import FoundTable, Frame


def check(table: FoundTable, enum: FoundEnum, readers: Sequence[FoundTable]) -> Findings:
    """`readers` are the functions that look things up in it."""
    assert table.array
    held = Elements(table.array)
    if table.offset is not None:
        found = [*_order(table, enum), *_length(table, held, enum)]
    else:
        found = [*_indexed_pairs(table, held, enum), *_gaps(table, held, enum, readers)]
    found += _bounds(table, enum, readers)
    warnings = [one for one in found if one.severity == "warning"]
    if warnings:
        hints = filter(None, [warnings[0].hint, *(other.message for other in warnings[1:])])
        yield warnings[0]._replace(hint="; also, ".join(hints))
    else:
        yield from found
        if table.is_text and all(len(entry.fields) <= 2 for entry in held.entries):
            yield from findings.repeated(table, enum)


def _bounds(table: FoundTable, enum: FoundEnum, readers: Sequence[FoundTable]) -> Findings:
    for reader in readers:
        hidden = {
            enum.by_name[r.key[-1]].value for r in reader.bypassed if r.key[-1] in enum.by_name
        }
        major, _ = findings.absent(enum, {member.value for member in enum.members} - hidden)
        if major:
            entries = f"the entries of {quote(table.name)} for {listed(major)}"
            message = f"a bound in {quote(reader.name)} hides {entries}"
            yield finding(reader.bypassed[0].at, message, f"the array is at {table.at}")


def _gaps(
    table: FoundTable, held: Elements, enum: FoundEnum, readers: Sequence[FoundTable]
) -> Findings:
    """Of an array whose entries name their members."""
    is_designated = any(entry.designator for entry in held.entries)
    if table.is_text:
        table.mentioned = frozenset().union(*(reader.mentioned for reader in readers))
        table.fallback = [step for reader in readers for step in reader.fallback]
        # Rows of many fields that are searched by text list what one feature offers.
        is_offer = (
            not is_designated
            and any(len(entry.fields) > 2 for entry in held.entries)
            and not _is_searched_by_member(readers)
            and not _is_indexed(table, enum)
        )
        # So does a function's own list, that it only goes through.
        is_offer |= bool(
            held.array.owner
            and not (is_designated or held.is_map)
            and not any(r.rows for r in readers)
            and not _is_indexed(table, enum)
        )
        for one in findings.missing(table, enum):
            yield one._replace(severity="note") if is_offer else one
    elif is_designated:
        # What is left out is zero, which is a deliberate default unless nearly all have an entry.
        major, _ = findings.absent(enum, {enum.by_name[row.key[-1]].value for row in table.rows})
        is_set = len({row.cell for row in table.rows}) < 2 and WHOLE in held.entries[0].fields
        if major and 3 * len(major) <= len(table.rows) and not is_set:
            yield from findings.missing(table, enum)


def _is_searched_by_member(readers: Sequence[FoundTable]) -> bool:
    return any(
        reader.rows and isinstance(reader.frame, Frame) and reader.frame.compares
        for reader in readers
    )


def _is_indexed(table: FoundTable, enum: FoundEnum) -> bool:
    assert table.array
    return any(
        enum.name in texts(function.parameters.get(spell(uncast(access.subscript)), []))
        for function in table.array.users
        for access in indexing.accesses(table.array, function.body)
    )


def _indexed_pairs(table: FoundTable, held: Elements, enum: FoundEnum) -> Findings:
    """An array of pairs that a function indexes by the enum must also be in its order."""
    if (
        enum.number_doubt
        or held.is_map
        or held.entries[0].designator
        or not _is_indexed(table, enum)
    ):
        return
    numbers = placing.positions(enum)
    for index, row in enumerate(table.rows):
        name = row.key[-1]
        if numbers.get(name, index) != index:
            message = f"{quote(table.name)} is out of order: {name} has index {index}"
            yield finding(row.at, message, f"its number is {numbers[name]}")
            return


def _length(table: FoundTable, held: Elements, enum: FoundEnum) -> Findings:
    offset, numbers, sentinels = table.offset or 0, placing.positions(enum), roles.sentinels(enum)
    entries = held.entries
    # An entry that is written as null, and a member before the first entry, are meant.
    covered = {enum.by_name[name].value for name, n in numbers.items() if n - offset < len(entries)}
    covered |= {
        m.value for m in enum.members if m.name not in numbers or _is_handled(m, held.array)
    }
    major, minor = findings.absent(enum, covered)
    minor = [member for member in minor if member.name not in sentinels]
    start = (
        f"{quote(table.name)} has {counted(len(entries), 'label' if table.is_text else 'value')}"
    )
    joined = next(
        (
            e.tokens
            for e in entries
            if sum(t.is_string for t in e.fields.get(WHOLE, [])) > 1 and not e.tokens[0].made
        ),
        None,
    )
    hint = f"the enum is at {enum.at}"
    if joined:
        hint = f"line {table.file.line(joined[0].start)} may lack a comma"
    for members in filter(None, (major, minor)):
        message = f"{start}, too few for {quote(enum.title)}: none for {listed(members)}"
        is_part = len(members) > len(entries) or (len(members) > 2 and _is_fenced(table, held))
        yield finding(table.at, message, hint, minor=members is minor or is_part)
    last = max((n for name, n in numbers.items() if name not in sentinels), default=0) - offset
    after = [name for name, n in numbers.items() if n - offset == last + 1]
    for entry in entries[max(last + 1, 0) :]:
        cell = held.cell(entry, WHOLE)
        if cell and cell.form == "text" and not _marks_end(cell.text, enum, after):
            label = quote_label(cell.text)
            message = f"{start}, too many for {quote(enum.title)}: {label} is past its last member"
            yield finding(table.file.at(entry.tokens[0]), message, f"the enum is at {enum.at}")
            return


def _is_handled(member: FoundEnumerator, array: FoundArray) -> bool:
    """Whether a function that reads the array tests for this member first."""
    code = (" ".join(texts(user.body)) for user in array.users if member.name in user.words)
    return any(
        re.search(rf"(?:==|!=|case) (?:\w+ :: )*{re.escape(member.name)}\b", own) for own in code
    )


def _is_fenced(table: FoundTable, held: Elements) -> bool:
    """Whether an array of data is for a range, whose last member is a bound where it is read."""
    if table.is_text or not table.rows:
        return False
    bound = re.compile(rf"(?:<=|>) (?:\w+ :: )*{re.escape(table.rows[-1].key[-1])}\b")
    return any(bound.search(" ".join(texts(user.body))) for user in held.array.users)


def _marks_end(label: str, enum: FoundEnum, sentinels: list[str]) -> bool:
    words = label.lower().replace("_", " ").strip("<>()").split()
    is_named = any(squeezed(label) in word_ends(name) for name in sentinels)
    return squeezed(label) in PLACEHOLDERS or roles.is_minor(words, enum, at_end=True) or is_named


def _order(table: FoundTable, enum: FoundEnum) -> Findings:
    """The first label that spells another member than the one whose place it has."""
    words = roles.own_words(enum)
    owners: dict[str, FoundEnumerator] = {}
    for member in enum.members:
        owners.setdefault(squeezed(member.name), member)
        owners.setdefault("".join(words[member.name]), member)
    labels = {row.key[-1]: squeezed(row.label or "") for row in table.rows}
    wrong = []
    for row in table.rows:
        label, member = squeezed(row.label or ""), enum.by_name[row.key[-1]]
        owner = owners.get(label) if label not in PLACEHOLDERS else None
        has_its_own = owner and labels.get(owner.name) == label
        if (
            owner
            and owner.value != member.value
            and label not in word_ends(member.name)
            and not has_its_own
        ):
            wrong.append((row, owner))
    for row, owner in wrong[:1]:
        place = (
            f"{quote_label(row.label or '')} stands in the place of {row.key[-1]}, not {owner.name}"
        )
        hint = f"{counted(len(wrong), 'label')} out of place"
        yield finding(row.at, f"{quote(table.name)} is out of order: {place}", hint)
