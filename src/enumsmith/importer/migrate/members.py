"""An enum's keys: its members, with the labels that its tables give them."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from enumsmith.importer import roles
from enumsmith.importer.migrate import behaviour, shorthand
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax import constants
from enumsmith.importer.syntax.found import FoundEnumerator, FoundTable
from enumsmith.model.integers import INTEGER_TYPES
from enumsmith.model.naming import fold_case
from enumsmith.schema.writing import Inline, Keys, Numeral, Row, present


@dataclass(eq=False)
class _Member:
    source: FoundEnumerator
    condition: str | None
    label: str | None = None  # None for a sentinel, and for an alias that no parser spells.
    spellings: list[str] = field(default_factory=list)
    accept: list[str] = field(default_factory=list)
    same_as: "_Member | None" = None
    sentinel: bool = False


class Described(NamedTuple):
    keys: Keys
    words: dict[str, str]  # Of the members that always exist, by identifier.
    match: tuple[str, ...]
    exhaustive: bool
    unlabelled: list[str]  # Members that are sentinels only because no table has them.


def describe(subject: Subject, external: str | bool, cpp: bool) -> Described:
    members = _members(subject)
    marked = roles.sentinels(subject.complete) if subject.complete else set()
    printer = next((table for table in subject.tables if not table.parses), None)
    parser = next((table for table in subject.tables if table.parses), None)
    _add_cases(members, subject, printer, parser)
    _link_aliases(members, subject, marked)
    match = _match(list(members.values()), printer, parser)
    for member in members.values():
        if subject.tables:
            _settle(member, match, printer, parser)
        else:
            member.sentinel = (member.same_as or member).source.name in marked
            member.sentinel |= member.source.name in marked
            member.label = None if member.sentinel else member.source.name

    # Under a condition of the table's own, a member exists where the schema does not list it.
    exhaustive = subject.complete is not None and all(
        m.condition == m.source.condition for m in members.values()
    )
    numbered = bool(subject.complete and not subject.complete.number_doubt)
    style = shorthand.choose({name: member.label for name, member in members.items()})
    keys: Keys = {
        "doc": subject.enum.doc if subject.enum and subject.owned else None,
        "kind": None if subject.kind == ("class" if cpp else "typedef") else subject.kind,
        "prefix": style.prefix or None,
        "labels": None if style.style == "word" else style.style,
        "external": None if subject.owned else external,
        "exhaustive": None if exhaustive or subject.owned else False,
        "underlying": _underlying(subject),
        "values": _values(list(members.values()), style, numbered, subject.owned),
    }
    words = {name: style.word(name) for name, m in members.items() if m.condition is None}
    unlabelled = [n for n, m in members.items() if m.sentinel and not m.same_as and n not in marked]
    return Described(keys, words, match, exhaustive, unlabelled)


def _members(subject: Subject) -> dict[str, _Member]:
    if subject.complete:
        return {m.name: _Member(m, m.condition) for m in subject.complete.members}
    declared = subject.enum.by_name if subject.enum else {}
    members: dict[str, _Member] = {}
    for case in (case for table in subject.tables for case in table.cases):
        name = case.member[-1]
        source = declared.get(name) or FoundEnumerator(name, case.at)
        members.setdefault(name, _Member(source, behaviour.condition_of(case, subject)))
    return members


def _add_cases(
    members: dict[str, _Member],
    subject: Subject,
    printer: FoundTable | None,
    parser: FoundTable | None,
) -> None:
    for table in filter(None, (parser, printer)):
        for pair, case in behaviour.pairs(table, subject).items():
            member = members[case.member[-1]]
            member.condition = pair.condition
            if table.parses:
                member.spellings.append(case.label or "")
            else:
                member.label = case.label


def _link_aliases(members: dict[str, _Member], subject: Subject, marked: set[str]) -> None:
    by_value: dict[Hashable, list[_Member]] = {}
    for name, member in members.items():
        by_value.setdefault(subject.value_of(name), []).append(member)

    def unfitness(member: _Member) -> tuple[bool, ...]:
        source = member.source
        idle = (member.label is None, not member.spellings, source.name in marked)
        return (*idle, member.condition is not None, bool(source.deprecated))

    for group in by_value.values():
        main = min(group, key=unfitness)
        for member in group:
            member.same_as = None if member is main else main
            if member.same_as:
                member.label = None


def _match(
    members: list[_Member], printer: FoundTable | None, parser: FoundTable | None
) -> tuple[str, ...]:
    """The kinds of spelling that the parser takes for every member, in its order."""
    spelt = [member for member in members if member.spellings]
    if not (parser and spelt and all(m.source.name in m.spellings for m in spelt)):
        return ("label",)
    if printer:
        if all(m.label in (None, m.source.name) for m in spelt):
            return ("label",)
        if not all(m.label in (None, *m.spellings) for m in spelt):
            return ("identifier",)
    elif all(len(member.spellings) == 1 for member in spelt):
        return ("label",)
    first = spelt[0].spellings[0] == spelt[0].source.name
    return ("identifier", "label") if first else ("label", "identifier")


def _settle(
    member: _Member, match: tuple[str, ...], printer: FoundTable | None, parser: FoundTable | None
) -> None:
    name, spellings = member.source.name, member.spellings
    if member.label is None and spellings:
        others = [text for text in spellings if text != name or "identifier" not in match]
        if member.same_as or not printer:
            member.label = (others or spellings)[0]
        elif (text := behaviour.unknown_text(printer)) in spellings:
            member.label = text  # It prints as that anyway.
    member.sentinel = member.label is None and (not member.same_as or parser is not None)
    if member.label is not None and parser:
        fold = fold_case if parser.ignore_case else str
        matched = {fold(member.label if kind == "label" else name) for kind in match}
        member.accept = [text for text in spellings if fold(text) not in matched]


def _underlying(subject: Subject) -> str | None:
    enum = subject.complete
    if enum and enum.underlying in INTEGER_TYPES:
        return None if enum.underlying == "int" else enum.underlying
    kind = constants.narrowest(*(m.number or 0 for m in enum.members)) if enum else None
    return None if kind in (None, constants.INT) else kind and kind.name


def _values(
    members: list[_Member], style: shorthand.Shorthand, numbered: bool, owned: bool
) -> list[str | Keys]:
    values: list[str | Keys] = []
    counted = 0 if owned else None
    for member in members:
        source, target = member.source, member.same_as
        name, word = source.name, style.word(source.name)
        needs_value = source.number != counted or source.form in ("shift", "character")
        details = {
            "value": _numeral(source) if numbered and not target and needs_value else None,
            "same_as": target and style.word(target.source.name),
            "label": None if member.label == style.label(name) else member.label,
            "accept": Row(member.accept) or None,
            "identifier": None if style.prefix + word == name else name,
            "sentinel": member.sentinel or (target and target.sentinel) or None,
            "if": None if target and target.condition == member.condition else member.condition,
            "deprecated": source.deprecated or None,
            "doc": source.doc if owned else None,
        }
        given = Inline(present(details))
        values.append({word: given["label"] if [*given] == ["label"] else given} if given else word)
        if not target and source.number is not None:
            counted = None if member.condition and not owned else source.number + 1
    return values


def _numeral(member: FoundEnumerator) -> str:
    number = member.number or 0
    if member.form == "shift" and number > 0 and number.bit_count() == 1:
        return Numeral(f"1 << {number.bit_length() - 1}")
    if member.form == "character" and 32 < number < 127 and not chr(number).isdigit():
        return chr(number)
    in_hex = member.form in ("hex", "shift", "union") and number > 0
    return Numeral(f"0x{number:X}" if in_hex else number)
