"""Compares a table's rows with its enum: members with no row, repeated labels, and stray cases."""

import re
from collections.abc import Hashable
from itertools import pairwise

from enumsmith import naming
from enumsmith.audit.findings import Finding, Findings, member_list, names_of
from enumsmith.csource.directives import language_tests
from enumsmith.csource.enumerator_names import (
    bits_of,
    is_omissible,
    is_padding,
    name_parts,
    name_suffixes,
    normalised,
    sentinels_of,
)
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.csource.syntax import call, uncast
from enumsmith.csource.tokens import spell, texts
from enumsmith.diagnostics import counted, quote, quote_label
from enumsmith.naming import fold_case
from enumsmith.tables.pairing import VisibleEnums
from enumsmith.tables.reader import type_name
from enumsmith.tables.table import Table, TableRow

_MOST_UNPARSED = 10  # A parser that lacks more is for one kind of member, such as keywords.
PLACEHOLDERS = frozenset(
    {"", "unknown", "invalid", "reserved", "unused", "undefined", "none", "na"}
)


def lost_breaks(table: Table) -> Findings:
    for row, following in pairwise(table.rows):
        if row.lacks_break and not following.shares_body:
            message = f"in {quote(table.name)}, the case {row.member} lacks its 'break'"
            hint = f"it gives what {following.member} does"
            yield Finding("lost break", table.name, row.at, message, hint, frozenset([row.member]))


def foreign_case(table: Table, enums: VisibleEnums) -> Findings:
    """The first case that belongs to another enum than the input's."""
    kind, enum = type_name(table.type), table.enum
    if table.array or table.parses or not kind or (enum and kind[-1] in (enum.name, enum.tag)):
        return
    own = enums.by_type(table.scope, kind)
    # An enum that takes its numbers from other names may mirror them on purpose.
    if not own or own.why_incomplete or any(m.notation == "name" for m in own.members):
        return
    taken = {member.number for member in own.members} - {None}
    for row in (row for row in table.rows if row.member not in own.by_name):
        other = enums.by_members(table.scope, [row.key])
        member = other.by_name[row.member] if other and other.name else None
        # A case whose number the input's enum does not use is a deliberate extension of that.
        if other and member and member.number in taken and member.notation != "name":
            case = f"its case {row.member} is an enumerator of {quote(other.title)}"
            message = f"{quote(table.name)} takes a {quote(own.title)}, but {case}"
            hint = f"{quote(own.title)} is declared at {own.at}"
            yield Finding("foreign case", table.name, row.at, message, hint, names_of([member]))
            return


def missing(table: Table, enum: EnumDecl) -> Findings:
    covered = {value_of(enum, case) for case in table.rows}
    covered |= {member.value for member in enum.members if member.name in table.mentioned}
    covered |= {member.value for member in enum.members if member.number in table.numbers}
    major, minor = omitted(enum, covered)
    minor = [member for member in minor if not is_padding(member)]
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
        yield Finding(
            "missing member",
            table.name,
            table.at,
            message,
            hint,
            names_of(major),
            is_minor=purpose is not None,
        )
    if minor:
        message = f"{start} {member_list(minor)} of {quote(enum.title)}"
        yield Finding(
            "missing member", table.name, table.at, message, members=names_of(minor), is_minor=True
        )


def value_of(enum: EnumDecl, case: TableRow) -> Hashable:
    return enum.by_name[case.member].value


def omitted(enum: EnumDecl, covered: set[Hashable]) -> tuple[list[MemberDecl], list[MemberDecl]]:
    """The members without a case: those that matter, and those that may well have none."""
    words, sentinels = name_parts(enum), sentinels_of(enum)
    ordered = sorted(enum.members, key=lambda member: member.name in sentinels)
    last = [m for m in enum.members if m.notation == "counted" or not is_padding(m)][-1:]
    language = language_tests(enum.file.cpp)
    existing = (m for m in reversed(ordered) if language.get(m.condition or "", True))
    without = {m.value: m for m in existing if m.value not in covered}
    members = [m for m in enum.members if without.get(m.value) is m]
    minor = {
        m
        for m in members
        if m.name in sentinels
        or m.deprecated
        or m.may_be_alias
        or (m.notation == "union" and set(bits_of(m)) <= covered)
        or is_omissible(words[m.name], enum, at_end=m in last)
    }
    return [m for m in members if m not in minor], [m for m in members if m in minor]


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
        if all(enum.by_name[c.member].may_be_alias for c in (first, case)):
            continue
        names = [first.member, case.member]
        both = f"both {first.member} and {case.member}"
        if table.parses:
            message = f"{quote(table.name)} parses {quote_label(case.label)} to {both}"
            hint = f"line {first.at.line} comes first, so this one is never reached"
        else:
            message = f"{quote(table.name)} prints {quote_label(case.label)} for {both}"
            hint = f"the first is on line {first.at.line}"
        yield Finding(
            "repeated label",
            table.name,
            case.at,
            message,
            hint,
            members=frozenset(names),
            labels=frozenset([case.label]),
            is_minor=not table.parses and _is_meant(table, enum, case.label, names),
        )


def _is_meant(table: Table, enum: EnumDecl, label: str, names: list[str]) -> bool:
    """Whether one text may well be right for two members. A line that was copied keeps its text."""
    bare, words = normalised(label), name_parts(enum)
    if (bare in PLACEHOLDERS and (bare or not label)) or _is_piece(label):
        return True
    if table.embedded or any(is_omissible(words[name], enum, at_end=False) for name in names):
        return True
    if all(bare in (normalised(name) if len(bare) > 2 else name_suffixes(name)) for name in names):
        return True

    def echoes(text: str, name: str) -> bool:
        first = normalised("".join(naming.split(re.sub(r"\W", "_", text))[:1]))
        return bool(first) and any(end.startswith(first) for end in name_suffixes(name))

    others = [row for row in table.rows if row.label and row.member not in names]
    are_names = all(echoes(row.label or "", row.member) for row in others)
    is_message = label.count(" ") > 1 and not are_names
    return is_message or not (echoes(label, names[0]) or (are_names and len(bare) > 1))
