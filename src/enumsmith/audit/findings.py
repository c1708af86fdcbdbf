"""Compares hand-written tables with their enums, and with each other."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from enumsmith import naming
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.csource.syntax import call, uncast
from enumsmith.csource.tokens import spell, texts
from enumsmith.diagnostics import (
    Diagnostic,
    Position,
    Severity,
    counted,
    first_few,
    quote,
    quote_label,
)
from enumsmith.naming import fold_case
from enumsmith.tables import roles
from enumsmith.tables.pairing import name_suffixes, normalised
from enumsmith.tables.table import Table, TableRow

_MOST_NAMED = 40
_MOST_UNPARSED = 10  # A parser that lacks more is for one kind of member, such as keywords.
PLACEHOLDERS = frozenset(
    {"", "unknown", "invalid", "reserved", "unused", "undefined", "none", "na"}
)

Findings = Iterator[Diagnostic]


def check_table(table: Table, enum: EnumDecl) -> Findings:
    """A map to other things than text has a default by design, or the compiler's -Wswitch."""
    yield from lost_breaks(table)
    if table.is_text:
        yield from missing(table, enum)
        yield from repeated(table, enum)


def lost_breaks(table: Table) -> Findings:
    for row, following in pairwise(table.rows):
        if row.lacks_break and not following.shares_body:
            message = f"in {quote(table.name)}, the case {row.key[-1]} lacks its 'break'"
            yield finding(row.at, message, f"it gives what {following.key[-1]} does")


def foreign_cases(table: Table) -> Findings:
    for row, other, own in table.foreign_cases[:1]:
        case = f"its case {row.key[-1]} is an enumerator of {quote(other.title)}"
        message = f"{quote(table.name)} takes a {quote(own.title)}, but {case}"
        yield finding(row.at, message, f"{quote(own.title)} is declared at {own.at}")


def finding(
    at: Position, message: str, hint: str | None = None, *, minor: bool = False
) -> Diagnostic:
    severity: Severity = "note" if minor else "warning"
    return Diagnostic(at, message, hint, severity)


def member_list(members: Sequence[MemberDecl]) -> str:
    return first_few([member.name for member in members], _MOST_NAMED)


def value_of(enum: EnumDecl, case: TableRow) -> Hashable:
    return enum.by_name[case.key[-1]].value


def omitted(enum: EnumDecl, covered: set[Hashable]) -> tuple[list[MemberDecl], list[MemberDecl]]:
    """The members without a case: those that matter, and those that may well have none."""
    words, sentinels = roles.name_parts(enum), roles.sentinels(enum)
    ordered = sorted(enum.members, key=lambda member: member.name in sentinels)
    last = [m for m in enum.members if m.notation == "counted" or not roles.is_padding(m)][-1:]
    without = {m.value: m for m in reversed(ordered) if m.value not in covered}
    members = [m for m in enum.members if without.get(m.value) is m]
    minor = {
        m
        for m in members
        if m.name in sentinels
        or m.deprecated
        or m.may_be_alias
        or (m.notation == "union" and set(roles.bits(m)) <= covered)
        or roles.is_omissible(words[m.name], enum, at_end=m in last)
    }
    return [m for m in members if m not in minor], [m for m in members if m in minor]


def missing(table: Table, enum: EnumDecl) -> Findings:
    covered = {value_of(enum, case) for case in table.rows}
    covered |= {member.value for member in enum.members if member.name in table.mentioned}
    covered |= {member.value for member in enum.members if member.number in table.numbers}
    major, minor = omitted(enum, covered)
    minor = [member for member in minor if not roles.is_padding(member)]
    # The unknown path may be the way that the last member gets its label.
    spelt = set(map(normalised, table.mentioned))
    if len(major) == 1 and not table.parses and not spelt.isdisjoint(name_suffixes(major[0].name)):
        major = []
    start = f"{quote(table.name)} has no case for"
    if major:
        count = counted(len(major), "enumerator")
        message = f"{start} {count} of {quote(enum.title)}: {member_list(major)}"
        purpose = _purpose(table, enum, covered, major)
        hint = purpose or f"{quote(major[0].name)} is declared at {major[0].at}"
        yield finding(table.at, message, hint, minor=purpose is not None)
    if minor:
        yield finding(table.at, f"{start} {member_list(minor)} of {quote(enum.title)}", minor=True)


def _purpose(
    table: Table, enum: EnumDecl, covered: set[Hashable], lacking: list[MemberDecl]
) -> str | None:
    """Why a table looks partial by design."""
    written = [m.number for m in enum.members if m.notation == "decimal" and m.number is not None]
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
        "it is a detail of a larger function": (table.embedded or table.uses_cell)
        and bool(table.fallback or table.has_default),
    }
    return next((f"{why}, so this may be meant" for why, holds in reasons.items() if holds), None)


def _is_piece(label: str | None) -> bool:
    return bool(label and label.endswith(": "))


def _delegates(table: Table) -> bool:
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


def classifies(table: Table) -> bool:
    labels = [case.label for case in table.rows if case.label is not None]
    repeats = len(labels) - len(set(labels))
    return not table.parses and repeats > 1 and repeats * 4 > len(labels)


def repeated(table: Table, enum: EnumDecl) -> Findings:
    holders: dict[str, TableRow] = {}
    if classifies(table):
        return
    for case in table.rows:
        if case.label is None:
            continue
        first = holders.setdefault(fold_case(case.label) if table.ignore_case else case.label, case)
        if case.shares_body or value_of(enum, first) == value_of(enum, case):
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


def _is_meant(table: Table, enum: EnumDecl, label: str, names: list[str]) -> bool:
    """Whether one text may well be right for two members. A line that was copied keeps its text."""
    bare, words = normalised(label), roles.name_parts(enum)
    if (bare in PLACEHOLDERS and (bare or not label)) or _is_piece(label):
        return True
    if table.embedded or any(roles.is_omissible(words[name], enum, at_end=False) for name in names):
        return True
    if all(bare in (normalised(name) if len(bare) > 2 else name_suffixes(name)) for name in names):
        return True

    def echoes(text: str, name: str) -> bool:
        first = normalised("".join(naming.split(re.sub(r"\W", "_", text))[:1]))
        return bool(first) and any(end.startswith(first) for end in name_suffixes(name))

    others = [row for row in table.rows if row.label and row.key[-1] not in names]
    are_names = all(echoes(row.label or "", row.key[-1]) for row in others)
    is_message = label.count(" ") > 1 and not are_names
    return is_message or not (echoes(label, names[0]) or (are_names and len(bare) > 1))
