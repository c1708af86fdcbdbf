"""Compares hand-written tables with their enums, and with each other."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from enumsmith.diagnostics import Diagnostic, Position, Severity, counted, quote, quote_label
from enumsmith.importer import roles
from enumsmith.importer.forms import lookups
from enumsmith.importer.pairing import squeezed, word_ends
from enumsmith.importer.syntax.found import (
    Array,
    ArrayEntry,
    FoundCase,
    FoundEnum,
    FoundEnumerator,
    FoundTable,
)
from enumsmith.importer.syntax.tokens import texts
from enumsmith.model.naming import fold_case

_MOST_NAMED = 40
_PLACEHOLDERS = frozenset(
    {"", "unknown", "invalid", "reserved", "unused", "undefined", "none", "na"}
)

Findings = Iterator[Diagnostic]


def check_table(table: FoundTable, enum: FoundEnum) -> Findings:
    if not (table.array and table.array.form == "names"):
        yield from _missing(table, enum)
    yield from _repeated(table, enum)


def _finding(
    at: Position, message: str, hint: str | None = None, *, minor: bool = False
) -> Diagnostic:
    severity: Severity = "note" if minor else "warning"
    return Diagnostic(at, message, hint, severity)


def _listed(members: Sequence[FoundEnumerator]) -> str:
    more = f" and {len(members) - _MOST_NAMED:,} more" if len(members) > _MOST_NAMED else ""
    return ", ".join(member.name for member in members[:_MOST_NAMED]) + more


def _value(enum: FoundEnum, case: FoundCase) -> Hashable:
    return enum.by_name[case.member[-1]].value


def _absent(
    enum: FoundEnum, covered: set[Hashable]
) -> tuple[list[FoundEnumerator], list[FoundEnumerator]]:
    """The members without a case: those that matter, and those that may well have none."""
    words, sentinels = roles.own_words(enum), roles.sentinels(enum)
    absent = {m.value: m for m in reversed(enum.members) if m.value not in covered}
    members = [m for m in enum.members if absent.get(m.value) is m]
    minor = {
        m
        for m in members
        if m.name in sentinels
        or m.deprecated
        or m.may_be_alias
        or (m.form == "union" and set(roles.bits(m)) <= covered)
        or roles.is_minor(words[m.name], enum)
    }
    return [m for m in members if m not in minor], [m for m in members if m in minor]


def _missing(table: FoundTable, enum: FoundEnum) -> Findings:
    covered = {_value(enum, case) for case in table.cases}
    covered |= {member.value for member in enum.members if member.name in table.mentioned}
    major, minor = _absent(enum, covered)
    minor = [member for member in minor if not roles.is_padding(member)]
    # The unknown path may be the way that the last member gets its label.
    spelt = set(map(squeezed, table.mentioned))
    if len(major) == 1 and not table.parses and not spelt.isdisjoint(word_ends(major[0].name)):
        major = []
    start = f"{quote(table.name)} has no case for"
    if major:
        message = (
            f"{start} {counted(len(major), 'enumerator')} of {quote(enum.title)}: {_listed(major)}"
        )
        purpose = _purpose(table, enum, covered, major)
        hint = purpose or f"{quote(major[0].name)} is declared at {major[0].at}"
        yield _finding(table.at, message, hint, minor=purpose is not None)
    if minor:
        yield _finding(table.at, f"{start} {_listed(minor)} of {quote(enum.title)}", minor=True)


def _purpose(
    table: FoundTable, enum: FoundEnum, covered: set[Hashable], missing: list[FoundEnumerator]
) -> str | None:
    """Why a table looks partial by design."""
    written = [m.number for m in enum.members if m.form == "decimal" and m.number is not None]
    one_bit = [m for m in enum.members if m.number and m.number.bit_count() == 1]
    reasons = {
        "it covers less than half of the enum": len(missing) > len(covered),
        "it sorts values into groups": _classifies(table),
        "it hands other values on to more code": table.delegates,
        "the enum holds several lists of constants": not enum.name
        and len(set(written)) < len(written),
        "these are the bits of which the others are made": len(missing) > 2 and missing == one_bit,
        "it is a detail of a larger function": table.incidental and table.default_case,
    }
    return next((f"{why}, so this may be meant" for why, holds in reasons.items() if holds), None)


def _classifies(table: FoundTable) -> bool:
    labels = [case.label for case in table.cases if case.label is not None]
    repeats = len(labels) - len(set(labels))
    return not table.parses and repeats > 1 and repeats * 4 > len(labels)


def _repeated(table: FoundTable, enum: FoundEnum) -> Findings:
    holders: dict[str, FoundCase] = {}
    for case in [] if _classifies(table) else table.cases:
        if case.label is None:
            continue
        first = holders.setdefault(fold_case(case.label) if table.ignore_case else case.label, case)
        if case.shared or _value(enum, first) == _value(enum, case):
            continue
        if first.condition and case.condition and first.condition != case.condition:
            continue  # They may never be compiled together.
        if all(enum.by_name[c.member[-1]].may_be_alias for c in (first, case)):
            continue
        label, names = quote_label(case.label), f"{first.member[-1]} and {case.member[-1]}"
        if table.parses:
            hint = f"line {first.at.line} comes first, so this one is never reached"
            yield _finding(case.at, f"{quote(table.name)} parses {label} to both {names}", hint)
        else:
            hint = f"the first is on line {first.at.line}"
            minor = squeezed(case.label) in _PLACEHOLDERS and not (
                case.label and not squeezed(case.label)
            )
            yield _finding(
                case.at, f"{quote(table.name)} prints {label} for both {names}", hint, minor=minor
            )


def check_pair(printers: Sequence[FoundTable], parser: FoundTable, enum: FoundEnum) -> Findings:
    """A parser against the printer that it fits best. One that fits none has words of its own."""
    fold = fold_case if parser.ignore_case else str
    parsed = {fold(c.label): c for c in reversed(parser.cases) if c.label is not None}

    def shared(table: FoundTable) -> int:
        return sum(case.label is not None and fold(case.label) in parsed for case in table.cases)

    def alike(table: FoundTable) -> int:
        return len({fold_case(c.label) for c in table.cases if c.label} & {*map(fold_case, parsed)})

    printer = max(printers, key=lambda table: (shared(table), alike(table)))
    spelt = {_value(enum, case): case for case in reversed(parser.cases)}
    both = [
        case for case in printer.cases if case.label is not None and _value(enum, case) in spelt
    ]
    if max(shared(printer), alike(printer)) * 2 < len(both) or _classifies(printer):
        return
    repeats = Counter(case.label for case in printer.cases)
    for case in printer.cases:
        back = parsed.get(fold(case.label or ""))
        if (
            case.label is None
            or repeats[case.label] > 1
            or (back and _value(enum, back) == _value(enum, case))
        ):
            continue
        start = f"{quote(printer.name)} prints {case.member[-1]} as {quote_label(case.label)}"
        if back:
            message = f"{start}, but {quote(parser.name)} parses that to {back.member[-1]}"
            yield _finding(case.at, message, f"see {back.at}")
        elif (own := spelt.get(_value(enum, case))) and case.member[-1] not in parser.mentioned:
            message = f"{start}, but {quote(parser.name)} expects {quote_label(own.label or '')}"
            yield _finding(case.at, message, f"see {own.at}")


def check_array(array: Array, enum: FoundEnum, used: Sequence[FoundTable]) -> Findings:
    """An array of labels in order: its length, and whether each stands at its member's number."""
    numbers = lookups.positions(enum)
    # The labels that one macro makes share a place.
    placed = {(c.at, c.label): c.member[-1] for t in used if t.function for c in t.cases[::-1]}
    members = ((i, placed.get((entry.at, entry.label))) for i, entry in enumerate(array.entries))
    offset = next((numbers[name] - i for i, name in members if name), None)
    if offset is None:
        offset = lookups.likely_offset(array, enum)
    at_index = {number - offset: name for name, number in numbers.items()}
    yield from _length(array, enum, at_index)
    yield from _order(array, enum, at_index)


def check_indexed_pairs(array: Array, enum: FoundEnum) -> Findings:
    """An array of pairs that a function indexes by the enum must also be in its order."""
    indexed = (
        f"{array.name} [ {name} ]" in " ".join(texts(function.body))
        for function in array.users
        for name, kind in function.parameters.items()
        if enum.name in texts(kind)
    )
    if enum.number_doubt or not any(indexed):
        return
    numbers = lookups.positions(enum)
    for index, entry in enumerate(array.entries):
        if entry.member and numbers.get(entry.member[-1], index) != index:
            message = f"{quote(array.name)} is out of order: {entry.member[-1]} has index {index}"
            yield _finding(entry.at, message, f"its number is {numbers[entry.member[-1]]}")
            return


def _length(array: Array, enum: FoundEnum, at_index: dict[int, str]) -> Findings:
    entries = array.entries
    covered = {
        enum.by_name[name].value
        for i, name in at_index.items()
        if 0 <= i < len(entries) and entries[i].label is not None
    }
    holes = {enum.by_name[name].value for i, name in at_index.items() if i < 0}
    sentinels = roles.sentinels(enum)
    major, minor = _absent(enum, covered | holes)
    minor = [member for member in minor if member.name not in sentinels]
    labels = counted(sum(entry.label is not None for entry in entries), "label")
    start = f"{quote(array.name)} has {labels}"
    joined = next((entry for entry in entries if entry.joined), None)
    hint = f"line {joined.at.line} may lack a comma" if joined else f"the enum is at {enum.at}"
    for members in filter(None, (major, minor)):
        message = f"{start}, too few for {quote(enum.title)}: none for {_listed(members)}"
        yield _finding(array.at, message, hint, minor=members is minor)
    last = max((i for i, name in at_index.items() if name not in sentinels), default=0)
    extra = [
        entry
        for entry in entries[last + 1 :]
        if entry.label and not _marks_end(entry, enum, at_index.get(last + 1))
    ]
    if extra:
        label = quote_label(extra[0].label or "")
        message = f"{start}, too many for {quote(enum.title)}: {label} is past its last member"
        yield _finding(extra[0].at, message, f"the enum is at {enum.at}")


def _marks_end(entry: ArrayEntry, enum: FoundEnum, sentinel: str | None) -> bool:
    label = squeezed(entry.label or "")
    words = (entry.label or "").lower().replace("_", " ").strip("<>()").split()
    return (
        label in _PLACEHOLDERS or roles.is_minor(words, enum) or label in word_ends(sentinel or "")
    )


def _order(array: Array, enum: FoundEnum, at_index: dict[int, str]) -> Findings:
    """The first label that spells another member than the one whose place it has."""
    words = roles.own_words(enum)
    owners: dict[str, FoundEnumerator] = {}
    for member in enum.members:
        owners.setdefault(squeezed(member.name), member)
        owners.setdefault("".join(words[member.name]), member)
    wrong = []
    for index, entry in enumerate(array.entries):
        label, name = squeezed(entry.label or ""), at_index.get(index)
        owner = owners.get(label) if label not in _PLACEHOLDERS else None
        if (
            owner
            and name
            and owner.value != enum.by_name[name].value
            and label not in word_ends(name)
        ):
            wrong.append((entry, name, owner))
    for entry, name, owner in wrong[:1]:
        label = quote_label(entry.label or "")
        place = f"{label} stands in the place of {name}, not {owner.name}"
        message = f"{quote(array.name)} is out of order: {place}"
        yield _finding(
            entry.at,
            message,
            f"{counted(len(wrong), 'label')} out of place; the enum is at {enum.at}",
        )
