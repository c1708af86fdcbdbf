"""What Python code calls an enum and its parts, be it in a mirror or in an extension module."""

import keyword
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from enumsmith.diagnostics import Position, quote
from enumsmith.model import Column, Enum, Member
from enumsmith.naming import is_identifier, unqualified
from enumsmith.schema import rules
from enumsmith.schema.shapes import Choice, Fields, Key, Problem

NAMES = Key("names", Choice("word", "identifier"), "What the members are named by in Python.")

# The attributes of a mirror's members. dir() would give other bytes under another Python.
_ATTRIBUTES = frozenset(
    {"name", "value", "mro", "label", "from_label"}
    | {"real", "imag", "conjugate", "numerator", "denominator", "as_integer_ratio", "is_integer"}
    | {"bit_count", "bit_length", "from_bytes", "to_bytes"}
)
_IMPORTED = frozenset({"annotations", "enum"})
_OTHER_NAME = "rename it, or give it an 'identifier' and the item 'names: identifier'"
_SKIP = "give the item 'names: identifier' or the enum a 'prefix', or leave it out with 'for'"


class Names(NamedTuple):
    type: str
    members: dict[Member, str]  # Aliases come last, after what they name.
    columns: dict[Column, str]


NamingError = tuple[Position, str, str]  # With its message and its hint.


def names_of(enum: Enum, options: Fields, columns: Iterable[Column] = ()) -> Names:
    by_identifier = options.get("names") == "identifier"
    aliases = [m for m in enum.members if m.same_as and not enum.by_word[m.same_as].sentinel]
    members = {
        member: _usable(member.identifier if by_identifier else member.word, _ATTRIBUTES)
        for member in (*enum.listed, *aliases)
        if not member.sentinel
    }
    properties = {column: _usable(column.name, _ATTRIBUTES) for column in columns}
    return Names(_usable(unqualified(enum.name), _IMPORTED), members, properties)


def _usable(name: str, taken: frozenset[str]) -> str:
    if name[:1].isdigit():
        return f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) or name in taken else name


def class_name(text: str) -> Problem | None:
    """The rule for a name that the schema gives a class."""
    if is_identifier(text) and (text.startswith("__") or _usable(text, _IMPORTED) != text):
        return "is reserved in a Python module", "choose another name"
    return rules.identifier(text)


def member_doc(member: Member) -> str:
    parts = [(member.doc or "").strip()]
    if member.deprecated:
        parts.append(
            "Deprecated." if member.deprecated is True else f"Deprecated: {member.deprecated}"
        )
    return "\n\n".join(parts).strip()


def negative_flags(enum: Enum) -> Iterator[tuple[Member, int]]:
    """Each with its bits. An IntFlag has no sign."""
    for member in enum.listed:
        if enum.flags and member.number and member.number.value < 0:
            yield member, member.number.value & enum.underlying.mask


def errors(named: Iterable[tuple[Enum, Names]], scope: str, fix: str) -> Iterator[NamingError]:
    """`named` are the classes of one `scope`, and `fix` is for two that have one name."""
    types: dict[str, Enum] = {}
    for enum, names in named:
        if rival := types.get(names.type):
            one, other = quote(rival.title), quote(enum.title)
            message = f"{one} and {other} are both {quote(names.type)} in {scope}"
            yield enum.at, message, fix
        types[names.type] = enum
        if names.type.startswith("__"):
            message = f"Python would mangle the name {quote(names.type)}"
            yield enum.at, message, "rename it"
        yield from _attribute_errors(names, _SKIP if enum.scanned else _OTHER_NAME)


def _attribute_errors(names: Names, member_hint: str) -> Iterator[NamingError]:
    columns, members = names.columns.items(), names.members.items()
    claims = [(name, f"the column {quote(c.name)}", c.at, "rename it") for c, name in columns]
    claims += [(name, f"the member {quote(m.word)}", m.at, member_hint) for m, name in members]
    holders: dict[str, str] = {}
    for name, holder, at, hint in claims:
        if reason := _why_unusable(name, names.type):
            yield at, f"{holder} would be {quote(name)} in Python, {reason}", hint
        elif name in holders:
            message = f"{holders[name]} and {holder} are both {quote(name)} in Python"
            yield at, message, hint
        holders[name] = holder


def _why_unusable(name: str, type_name: str) -> str | None:
    if not is_identifier(name):
        return "which is no ASCII identifier"
    if name.startswith(("__", f"_{type_name}__")) or (len(name) > 2 and name[0] == name[-1] == "_"):
        return "a name that its module 'enum' keeps for other uses"
    return None
