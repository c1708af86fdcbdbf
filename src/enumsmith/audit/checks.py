"""What `audit` finds, and the comparison of one table with its enum."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from enumsmith import naming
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
from enumsmith.csource.source_file import EnumDecl, MemberDecl, condition
from enumsmith.csource.syntax import call, uncast
from enumsmith.csource.tokens import spell, texts
from enumsmith.diagnostics import Diagnostic, Position, counted, first_few, quote, quote_label
from enumsmith.tables.array_lookups import positions
from enumsmith.tables.reader import WHOLE, ArrayDef, type_name
from enumsmith.tables.source_tree import VisibleEnums
from enumsmith.tables.statements import joined
from enumsmith.tables.table import Table, TableRow, entry_cell

Kind = Literal[
    "missing member",
    "removed member",
    "repeated label",
    "lost break",
    "foreign case",
    "wrong order",
    "surplus entry",
    "hiding bound",
    "unmatched condition",
    "hidden by prefix",
    "failed round trip",
]
MOST_NAMED = 40
_MOST_UNPARSED = 10  # A parser that lacks more is for one kind of member, such as keywords.
_PLACEHOLDERS = frozenset(
    {"", "unknown", "invalid", "reserved", "unused", "undefined", "none", "na"}
)


class Finding(NamedTuple):
    """The message is for the user, and no rule reads it."""

    kind: Kind
    table: str  # Its name. A list in another language has none.
    at: Position
    message: str
    hint: str | None = None
    members: frozenset[str] = frozenset()  # The enumerators that it is about.
    labels: frozenset[str] = frozenset()  # The texts that it is about.
    is_minor: bool = False  # It may well be meant, so it is a note, and does not fail the run.
    enum: str = ""  # The full name of the one that it was compared with,
    row: Position | None = None  # and the place of a row, which may lie in a region.

    @property
    def diagnostic(self) -> Diagnostic:
        return Diagnostic(self.at, self.message, self.hint, "note" if self.is_minor else "warning")


Findings = Iterator[Finding]


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Each once, by place."""
    return sorted(dict.fromkeys(findings), key=lambda f: (f.at.source.name, f.at.line, f.at.column))


def names_of(members: Iterable[MemberDecl]) -> frozenset[str]:
    return frozenset(member.name for member in members)


def member_list(members: Sequence[MemberDecl]) -> str:
    return first_few([member.name for member in members], MOST_NAMED)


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


def unmatched_condition(table: Table) -> Findings:
    """An #if that only the enum or only the array has shifts all that follows, in some build."""
    array, enum = table.array, table.enum
    if not (array and enum) or table.offset is None or enum.why_incomplete:
        return
    if array.why_uncertain() or any(m.notation != "counted" for m in enum.members[1:]):
        return
    members = [(m.at, m.condition) for m in enum.members if m.name not in sentinels_of(enum)]
    entries = [
        (table.file.at(entry.tokens[0]), array.condition_of(entry))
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
            labels = frozenset([test])
            yield Finding("unmatched condition", table.name, table.at, message, hint, labels=labels)
            return


def compare(table: Table, enum: EnumDecl) -> list[Finding]:
    """Of a table whose rows are all certain, and all of this enum."""
    found: list[Finding] = []
    if table.array:
        found += _ArrayChecks(table, table.array, enum).findings()
    elif table.is_text:  # Any other has a default by design, or the compiler's -Wswitch.
        found += [*_missing(table, enum), *_repeated(table, enum)]
    return [one._replace(enum=enum.full_name, row=table.rows[0].at) for one in found]


def _missing(table: Table, enum: EnumDecl, is_subset: bool = False) -> Findings:
    covered = {enum.by_name[row.member].value for row in table.rows}
    covered |= {member.value for member in enum.members if member.name in table.mentioned}
    covered |= {member.value for member in enum.members if member.number in table.numbers}
    major, minor = _omitted(enum, covered)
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
        yield _lack(table, major, message, hint, is_minor=is_subset or purpose is not None)
    if minor := [member for member in minor if not is_padding(member)]:
        message = f"{start} {member_list(minor)} of {quote(enum.title)}"
        yield _lack(table, minor, message, None, is_minor=True)


def _lack(
    table: Table, members: list[MemberDecl], message: str, hint: str | None, is_minor: bool
) -> Finding:
    names = names_of(members)
    return Finding("missing member", table.name, table.at, message, hint, names, is_minor=is_minor)


def _omitted(enum: EnumDecl, covered: set[Hashable]) -> tuple[list[MemberDecl], list[MemberDecl]]:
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
        is_complaint = any(token.is_string for token in statement.head)
        is_handed_on = statement.kind == "return" and passes_on and not (is_number or is_complaint)
        if is_handed_on or statement.kind == "switch":
            return True
    return False


def classifies(table: Table) -> bool:
    labels = [case.label for case in table.rows if case.label is not None]
    repeats = len(labels) - len(set(labels))
    return not table.parses and repeats > 1 and repeats * 4 > len(labels)


def _repeated(table: Table, enum: EnumDecl) -> Findings:
    holders: dict[str, TableRow] = {}
    for row in () if classifies(table) else table.rows:
        if (label := row.label) is None:
            continue
        first = holders.setdefault(naming.fold_case(label) if table.ignore_case else label, row)
        one, other = members = enum.by_name[first.member], enum.by_name[row.member]
        if row.shares_body or one.value == other.value or (one.may_be_alias and other.may_be_alias):
            continue
        if first.condition and row.condition and first.condition != row.condition:
            continue  # They may never be compiled together.
        both = f"both {one.name} and {other.name}"
        if table.parses:
            message = f"{quote(table.name)} parses {quote_label(label)} to {both}"
            hint = f"line {first.at.line} comes first, so this one is never reached"
        else:
            message = f"{quote(table.name)} prints {quote_label(label)} for {both}"
            hint = f"the first is on line {first.at.line}"
        is_minor = not table.parses and _is_meant(table, enum, label, [one.name, other.name])
        found = Finding("repeated label", table.name, row.at, message, hint, names_of(members))
        yield found._replace(labels=frozenset([label]), is_minor=is_minor)


def _is_meant(table: Table, enum: EnumDecl, label: str, names: list[str]) -> bool:
    """Whether one text may well be right for two members. A line that was copied keeps its text."""
    bare, words = normalised(label), name_parts(enum)
    if (bare in _PLACEHOLDERS and (bare or not label)) or _is_piece(label):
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


class _ArrayChecks:
    def __init__(self, table: Table, array: ArrayDef, enum: EnumDecl) -> None:
        self.table = table
        self.array = array
        self.enum = enum
        self.numbers = positions(enum)
        self.offset = table.offset or 0

    def findings(self) -> Findings:
        """One array gets one finding for its shape."""
        if self.table.offset is None:
            found = [*self._misplaced_pair(), *self._gaps(), *self._bounds()]
        else:
            found = [*self._misplaced_label(), *self._length(), *self._bounds()]
        if major := [one for one in found if not one.is_minor]:
            hints = filter(None, [major[0].hint, *(other.message for other in major[1:])])
            members = frozenset(name for one in major for name in one.members)
            yield major[0]._replace(hint="; also, ".join(hints), members=members)
        else:
            yield from found
            if self.table.is_text and all(len(entry.fields) <= 2 for entry in self.array.entries):
                yield from _repeated(self.table, self.enum)

    def _bounds(self) -> Findings:
        table, enum = self.table, self.enum
        for lookup in (lookup for lookup in table.lookups if lookup.hidden):
            hidden = {enum.by_name[name].value for name in lookup.hidden if name in enum.by_name}
            major, _ = _omitted(enum, {member.value for member in enum.members} - hidden)
            if major:
                title, at = lookup.function.title, table.file.at(lookup.bound[0])
                entries = f"the entries of {quote(table.name)} for {member_list(major)}"
                message = f"a bound in {quote(title)} hides {entries}"
                hint = f"the array is at {table.at}"
                yield Finding("hiding bound", title, at, message, hint, names_of(major))

    def _gaps(self) -> Findings:
        """Of an array whose entries name their members."""
        table, array, enum = self.table, self.array, self.enum
        if table.is_text:
            yield from _missing(table, enum, self._is_subset())
        elif array.is_designated:
            # What is left out is zero, which is a deliberate default unless most have an entry.
            major, _ = _omitted(enum, {enum.by_name[row.member].value for row in table.rows})
            is_set = len({row.cell for row in table.rows}) < 2 and WHOLE in array.entries[0].fields
            if major and 3 * len(major) <= len(table.rows) and not is_set:
                yield from _missing(table, enum)

    def _is_subset(self) -> bool:
        """Whether it may well have only the members that one feature has."""
        array, lookups = self.array, self.table.lookups
        is_searched = any(one.searches_members for one in lookups)
        if array.is_designated or is_searched or self._is_indexed():
            return False
        # Wide rows often do, and those from a macro's list.
        if any(len(entry.fields) > 2 or entry.tokens[0].origin for entry in array.entries):
            return True
        # So does a function's own list, if the function only goes through it.
        return bool(array.owner) and not (array.is_map or any(one.parser for one in lookups))

    def _is_indexed(self) -> bool:
        return any(
            self.enum.name in texts(user.parameters.get(spell(uncast(subscript)), []))
            for user, subscript in self.array.subscripts()
        )

    def _misplaced_pair(self) -> Findings:
        """An array of pairs that a function indexes by the enum must also be in its order."""
        table, is_keyed = self.table, self.array.is_map or self.array.entries[0].designator
        if self.enum.why_no_numbers or is_keyed or not self._is_indexed():
            return
        for index, row in enumerate(table.rows):
            name, number = row.member, self.numbers.get(row.member, index)
            if number != index:
                message = f"{quote(table.name)} is out of order: {name} has index {index}"
                hint = f"its number is {number}"
                yield Finding("wrong order", table.name, row.at, message, hint, frozenset([name]))
                return

    def _misplaced_label(self) -> Findings:
        """The first that spells another member than the one whose place it has."""
        table, enum, words = self.table, self.enum, name_parts(self.enum)
        owners: dict[str, MemberDecl] = {}
        for member in enum.members:
            owners.setdefault(normalised(member.name), member)
            owners.setdefault("".join(words[member.name]), member)
        labels = {row.member: normalised(row.label or "") for row in table.rows}
        wrong = []
        for row in table.rows:
            label, member = labels[row.member], enum.by_name[row.member]
            if label not in _PLACEHOLDERS and label not in name_suffixes(member.name):
                owner = owners.get(label, member)
                if owner.value != member.value and labels.get(owner.name) != label:
                    wrong.append((row, owner))
        for row, owner in wrong[:1]:
            place = f"stands in the place of {row.member}, not {owner.name}"
            message = f"{quote(table.name)} is out of order: {quote_label(row.label or '')} {place}"
            hint = f"{counted(len(wrong), 'label')} out of place"
            yield Finding("wrong order", table.name, row.at, message, hint, frozenset([row.member]))

    def _length(self) -> Findings:
        table, enum, entries, numbers = self.table, self.enum, self.array.entries, self.numbers
        # An entry that is written as null, and a member before the first entry, are meant.
        end, sentinels = self.offset + len(entries), sentinels_of(enum)
        beyond = {name for name, number in numbers.items() if number >= end}
        lacking = {name for name in beyond if not self._is_tested("==|!=|case", name)}
        major, minor = _omitted(enum, {m.value for m in enum.members if m.name not in lacking})
        minor = [member for member in minor if member.name not in sentinels]
        noun = "label" if table.is_text else "value"
        start = f"{quote(table.name)} has {counted(len(entries), noun)}"
        hint = place = f"the enum is at {enum.at}"
        run_on = (e.tokens[0] for e in entries if sum(token.is_string for token in e.value()) > 1)
        if literal := next((token for token in run_on if not token.is_expanded), None):
            hint = f"line {table.file.line(literal.start)} may lack a comma"
        combines = self._combines_flags()
        # An array of data may be for a range, whose last member is a bound where it is read.
        is_range = not table.is_text and self._is_tested("[<>]=?", table.rows[-1].member)
        for members in filter(None, (major, minor)):
            message = f"{start}, too few for {quote(enum.title)}: none for {member_list(members)}"
            is_part = len(members) > len(entries) or (len(members) > 2 and is_range)
            yield _lack(table, members, message, hint, members is minor or is_part or combines)
        last = max((n for name, n in numbers.items() if name not in sentinels), default=0)
        if combines:
            last = (1 << last.bit_length()) - 1
        for entry in entries[max(last + 1 - self.offset, 0) :]:
            cell = entry_cell(entry)
            if cell and cell.is_label and not self._marks_end(cell.text, last + 1):
                surplus = f"{quote_label(cell.text)} is past its last member"
                message = f"{start}, too many for {quote(enum.title)}: {surplus}"
                at, labels = table.file.at(entry.tokens[0]), frozenset([cell.text])
                yield Finding("surplus entry", table.name, at, message, place, labels=labels)
                return

    def _combines_flags(self) -> bool:
        """Whether the index is a set of flags, with an entry for each set of the lowest ones."""
        members, entries = self.enum.members, self.array.entries
        flags = [m for m in members if m.number and m.notation != "union" and not is_padding(m)]
        numbers = {member.number or 0 for member in flags}
        if any(n.bit_count() != 1 for n in (*numbers, len(entries) + self.offset)):
            return False
        cells = (entry_cell(e) for n, e in enumerate(entries, self.offset) if n not in numbers)
        if any(normalised(c.text) in name_suffixes(m.name) for c in cells if c for m in flags):
            return False
        # The numbers 1 and 2 alone do not show it.
        names = " ".join([self.enum.name, *(spell(index) for _, index in self.array.subscripts())])
        is_spelt_so = any(member.notation in ("shift", "hex") for member in flags)
        return max(numbers, default=0) > 2 or is_spelt_so or bool(re.search("(?i)flag|mask", names))

    def _is_tested(self, operators: str, member: str) -> bool:
        """Whether a function that reads the array has the member after one of the operators."""
        test = rf"(?:{operators}) (?:\w+ :: )*{re.escape(member)}\b"
        users = (user for user in self.array.users if member in user.words)
        return any(re.search(test, joined(user.body)) for user in users)

    def _marks_end(self, label: str, end: int) -> bool:
        """Whether it is a placeholder, or spells a sentinel that has the number `end`."""
        bare, words = normalised(label), label.lower().replace("_", " ").strip("<>()").split()
        is_named = any(n == end and bare in name_suffixes(name) for name, n in self.numbers.items())
        return is_named or bare in _PLACEHOLDERS or is_omissible(words, self.enum, at_end=True)
