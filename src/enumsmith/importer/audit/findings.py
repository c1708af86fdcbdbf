"""Compares hand-written tables with their enums, and with each other."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from enumsmith.diagnostics import Diagnostic, Position, Severity, counted, quote, quote_label
from enumsmith.importer import roles
from enumsmith.importer.pairing import squeezed, word_ends
from enumsmith.importer.syntax.found import FoundEnum, FoundEnumerator
from enumsmith.importer.syntax.tokens import call, spell, texts, uncast
from enumsmith.importer.tables import FoundRow, FoundTable
from enumsmith.model import naming
from enumsmith.model.naming import fold_case

_MOST_NAMED = 40
_MOST_UNPARSED = 10  # A parser that lacks more is for one kind of member, such as keywords.
PLACEHOLDERS = frozenset(
    {"", "unknown", "invalid", "reserved", "unused", "undefined", "none", "na"}
)

Findings = Iterator[Diagnostic]


def check_table(table: FoundTable, enum: FoundEnum) -> Findings:
    """A map to other things than text has a default by design, or the compiler's -Wswitch."""
    yield from lost_breaks(table)
    if table.is_text:
        yield from missing(table, enum)
        yield from repeated(table, enum)


def lost_breaks(table: FoundTable) -> Findings:
    for row, following in pairwise(table.rows):
        if row.overwritten and not following.shared:
            message = f"in {quote(table.name)}, the case {row.key[-1]} lacks its 'break'"
            yield finding(row.at, message, f"it gives what {following.key[-1]} does")


def finding(
    at: Position, message: str, hint: str | None = None, *, minor: bool = False
) -> Diagnostic:
    severity: Severity = "note" if minor else "warning"
    return Diagnostic(at, message, hint, severity)


def listed(members: Sequence[FoundEnumerator]) -> str:
    more = f" and {len(members) - _MOST_NAMED:,} more" if len(members) > _MOST_NAMED else ""
    return ", ".join(member.name for member in members[:_MOST_NAMED]) + more


def value_of(enum: FoundEnum, case: FoundRow) -> Hashable:
    return enum.by_name[case.key[-1]].value


def absent(
    enum: FoundEnum, covered: set[Hashable]
) -> tuple[list[FoundEnumerator], list[FoundEnumerator]]:
    """The members without a case: those that matter, and those that may well have none."""
    words, sentinels = roles.own_words(enum), roles.sentinels(enum)
    ordered = sorted(enum.members, key=lambda member: member.name in sentinels)
    last = [m for m in enum.members if m.form == "counted" or not roles.is_padding(m)][-1:]
    without = {m.value: m for m in reversed(ordered) if m.value not in covered}
    members = [m for m in enum.members if without.get(m.value) is m]
    minor = {
        m
        for m in members
        if m.name in sentinels
        or m.deprecated
        or m.may_be_alias
        or (m.form == "union" and set(roles.bits(m)) <= covered)
        or roles.is_minor(words[m.name], enum, at_end=m in last)
    }
    return [m for m in members if m not in minor], [m for m in members if m in minor]


def missing(table: FoundTable, enum: FoundEnum) -> Findings:
    covered = {value_of(enum, case) for case in table.rows}
    covered |= {member.value for member in enum.members if member.name in table.mentioned}
    covered |= {member.value for member in enum.members if member.number in table.numbers}
    major, minor = absent(enum, covered)
    minor = [member for member in minor if not roles.is_padding(member)]
    # The unknown path may be the way that the last member gets its label.
    spelt = set(map(squeezed, table.mentioned))
    if len(major) == 1 and not table.parses and not spelt.isdisjoint(word_ends(major[0].name)):
        major = []
    start = f"{quote(table.name)} has no case for"
    if major:
        message = (
            f"{start} {counted(len(major), 'enumerator')} of {quote(enum.title)}: {listed(major)}"
        )
        purpose = _purpose(table, enum, covered, major)
        hint = purpose or f"{quote(major[0].name)} is declared at {major[0].at}"
        yield finding(table.at, message, hint, minor=purpose is not None)
    if minor:
        yield finding(table.at, f"{start} {listed(minor)} of {quote(enum.title)}", minor=True)


def _purpose(
    table: FoundTable, enum: FoundEnum, covered: set[Hashable], lacking: list[FoundEnumerator]
) -> str | None:
    """Why a table looks partial by design."""
    written = [m.number for m in enum.members if m.form == "decimal" and m.number is not None]
    one_bit = [m for m in enum.members if m.number and m.number.bit_count() == 1]
    around = table.function.words if table.embedded and table.function else ()
    reasons = {
        "it covers no more than half of the enum": len(lacking) >= max(len(covered), 3),
        "it takes only a part of the enum": table.parses
        and (2 * len(lacking) > max(len(covered), 4) or len(lacking) > _MOST_UNPARSED),
        "it sorts values into groups": classifies(table),
        "its texts are pieces of a message": all(_is_piece(row.label) for row in table.rows),
        "it hands other values on to more code": _delegates(table),
        "the enum holds several lists of constants": not enum.name
        and len(set(written)) < len(written),
        "these are the bits of which the others are made": len(lacking) > 2 and lacking == one_bit,
        "the rest of its function names others": any(m.name in around for m in lacking),
        "it is a detail of a larger function": (table.embedded or table.goes_on)
        and bool(table.fallback or table.has_default),
    }
    return next((f"{why}, so this may be meant" for why, holds in reasons.items() if holds), None)


def _is_piece(label: str | None) -> bool:
    return bool(label and label.endswith(": "))


def _delegates(table: FoundTable) -> bool:
    """Whether other values go to another table, and not to a number or a complaint."""
    parameters = table.function.parameters if table.function else {}
    for statement in table.fallback:
        callee, arguments = call(statement.head) or ((), [])
        passes_on = any(spell(uncast(argument)) in parameters for argument in arguments)
        is_number = texts(callee[-1:]) in ([], ["to_string"], ["format"])
        is_number |= any(token.is_string for token in statement.head)
        if statement.kind == "switch" or (
            statement.kind == "return" and passes_on and not is_number
        ):
            return True
    return False


def classifies(table: FoundTable) -> bool:
    labels = [case.label for case in table.rows if case.label is not None]
    repeats = len(labels) - len(set(labels))
    return not table.parses and repeats > 1 and repeats * 4 > len(labels)


def repeated(table: FoundTable, enum: FoundEnum) -> Findings:
    holders: dict[str, FoundRow] = {}
    if classifies(table):
        return
    for case in table.rows:
        if case.label is None:
            continue
        first = holders.setdefault(fold_case(case.label) if table.ignore_case else case.label, case)
        if case.shared or value_of(enum, first) == value_of(enum, case):
            continue
        if first.condition and case.condition and first.condition != case.condition:
            continue  # They may never be compiled together.
        if all(enum.by_name[c.key[-1]].may_be_alias for c in (first, case)):
            continue
        label, names = quote_label(case.label), f"{first.key[-1]} and {case.key[-1]}"
        if table.parses:
            hint = f"line {first.at.line} comes first, so this one is never reached"
            yield finding(case.at, f"{quote(table.name)} parses {label} to both {names}", hint)
        else:
            hint = f"the first is on line {first.at.line}"
            minor = _is_meant(table, enum, case.label, [first.key[-1], case.key[-1]])
            yield finding(
                case.at, f"{quote(table.name)} prints {label} for both {names}", hint, minor=minor
            )


def _is_meant(table: FoundTable, enum: FoundEnum, label: str, names: list[str]) -> bool:
    """Whether one text may well be right for two members. A line that was copied keeps its text."""
    bare, words = squeezed(label), roles.own_words(enum)
    if (bare in PLACEHOLDERS and (bare or not label)) or _is_piece(label):
        return True
    if table.embedded or any(roles.is_minor(words[name], enum, at_end=False) for name in names):
        return True
    if all(bare in (squeezed(name) if len(bare) > 2 else word_ends(name)) for name in names):
        return True

    def echoes(text: str, name: str) -> bool:
        first = squeezed("".join(naming.split(re.sub(r"\W", "_", text))[:1]))
        return bool(first) and any(end.startswith(first) for end in word_ends(name))

    others = [row for row in table.rows if row.label and row.key[-1] not in names]
    are_names = all(echoes(row.label or "", row.key[-1]) for row in others)
    is_message = label.count(" ") > 1 and not are_names
    return is_message or not (echoes(label, names[0]) or (are_names and len(bare) > 1))
