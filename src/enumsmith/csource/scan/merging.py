"""Joins the definitions that one enum has in several files, or in several branches of an #if."""

import operator
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from enumsmith.csource.directives import either
from enumsmith.csource.ordering import merged_order
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Note, condition
from enumsmith.diagnostics import error, quote
from enumsmith.model import all_of


class MergedEnum(NamedTuple):
    enum: EnumDecl
    condition: str | None
    definitions: list[EnumDecl]  # The files of all these must be included.


def merge(definitions: Sequence[EnumDecl]) -> MergedEnum:
    """Raises Error if two that differ may be compiled together."""
    by_condition: dict[str | None, EnumDecl] = {}
    for one in definitions:
        first = by_condition.setdefault(condition(one.branches), one)
        if first is not one and _content(first) != _content(one):
            raise _conflict(first, one)
    kept = list(by_condition.values())
    first, whole = kept[0], reduce(either, by_condition)
    others = [one for one in kept[1:] if _content(one) != _content(first)]
    if not others:
        return MergedEnum(first, whole, [by_condition[None]] if None in by_condition else kept)
    if None in by_condition or any(
        (one.kind == "class") != (first.kind == "class") for one in kept
    ):
        raise _conflict(first, others[0])
    return MergedEnum(_joined(by_condition), whole, kept)


def _content(enum: EnumDecl) -> Hashable:
    members = tuple((m.name, m.condition, m.value, m.same_as) for m in enum.members)
    return enum.kind, enum.underlying, enum.are_distinct, members


def _conflict(first: EnumDecl, other: EnumDecl) -> Exception:
    message = f"{quote('::'.join(first.path))} has another definition at {first.at}"
    return error(other.at, message, "leave one file out with 'exclude', or the enum with 'skip'")


def _joined(by_condition: dict[str | None, EnumDecl]) -> EnumDecl:
    definitions = list(by_condition.values())
    appearances: dict[str, list[tuple[str | None, MemberDecl]]] = {}
    for own_condition, definition in by_condition.items():
        for member in definition.members:
            appearances.setdefault(member.name, []).append((own_condition, member))
    enum = replace(definitions[0], members=[])
    enum.are_distinct = all(one.are_distinct for one in definitions)
    enum.why_no_numbers = next(filter(None, (one.why_no_numbers for one in definitions)), None)
    if len({one.underlying for one in definitions}) > 1:
        enum.underlying = "?"  # No type that is known.
    places = ((m.name, place) for place, one in enumerate(definitions) for m in one.members)
    for own in (appearances[name] for name in merged_order(places, operator.ne)):
        member = replace(own[0][1])
        if len(own) < len(definitions) or len({m.condition for _, m in own}) > 1:
            member.condition = reduce(either, (all_of(where, m.condition) for where, m in own))
        if len({m.number for _, m in own}) > 1:
            member.number = None
            enum.why_no_numbers = Note(
                member.at, f"the number of {quote(member.name)} depends on an #if"
            )
        if len({m.same_as for _, m in own}) > 1:
            member.same_as, enum.are_distinct = None, False
        enum.members.append(member)
    return enum
