"""What an array holds: each entry's fields and index, and so which member it is for."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from enumsmith.csource.constants import NotConstant, Value
from enumsmith.csource.directives import INCLUDE
from enumsmith.csource.source_file import EnumDecl, Note, Scope
from enumsmith.csource.syntax import (
    QualifiedName,
    call,
    closing,
    enclosed,
    find,
    split,
    unbracketed,
)
from enumsmith.csource.tokens import Token, Tokens, spell, text_at, texts
from enumsmith.diagnostics import quote
from enumsmith.tables.reader import ArrayDef, StructFields, bare_type, template_arguments
from enumsmith.tables.table import NULLS, TableCell, is_label, read_cell

WHOLE = ""  # The one field of an entry that is no struct.
_MAPS = frozenset({"map", "unordered_map"})
_LONGEST = 100_000


class ArrayEntry(NamedTuple):
    tokens: Tokens
    designator: Tokens  # Empty if its place says which it is.
    fields: dict[str, Tokens]  # By name; by their place, if the struct is not known.


class ArrayContents:
    def __init__(self, array: ArrayDef) -> None:
        self.array = array
        self.is_map = bool(_MAPS & set(texts(array.type[: find(array.type, "<")])))
        self.types = self._types()
        self.entries = [self._entry(tokens) for tokens in array.entries]
        self.is_designated = any(entry.designator for entry in self.entries)

    def _types(self) -> StructFields:
        array, kind = self.array, self.array.type
        arguments = template_arguments(kind)
        if self.is_map:
            return dict(zip(("first", "second"), arguments, strict=False))
        if arguments and ("array" in texts(kind) or not array.bounds):
            kind = arguments[0]
        if "pair" in texts(kind):
            return dict(zip(("first", "second"), template_arguments(kind), strict=False))
        words = bare_type(kind)
        return array.fields or array.file.structs.get("".join(words[-1:])) or {WHOLE: kind}

    def _entry(self, tokens: Tokens) -> ArrayEntry:
        designator: Tokens = []
        value = tokens
        if tokens[0].text == "[" and text_at(tokens, (end := closing(tokens, 0)) + 1) == "=":
            designator, value = tokens[1:end], tokens[end + 2 :]
        made = call(value)
        if enclosed(value, "{"):
            given = split(value[1:-1], ",")
        elif made and made[0][-1].text == "make_pair":
            given = made[1]
        else:
            return ArrayEntry(tokens, designator, {WHOLE: value})
        names = [name for name in self.types if name != WHOLE]
        fields, place = {}, 0
        for own in filter(None, given):
            name = names[place] if place < len(names) else str(place)
            if text_at(own, 0) == "." and text_at(own, 2) == "=":
                name, own = own[1].text, own[3:]
            fields[name] = own
            place = (names.index(name) if name in names else place) + 1
        return ArrayEntry(tokens, designator, fields)

    def is_null(self, entry: ArrayEntry | None, field: str) -> bool:
        """Whether the field is zero, as all are that an initialiser leaves out."""
        value = entry.fields.get(field) if entry else None
        return value is None or texts(unbracketed(value)) in NULLS

    def holds_text(self, field: str) -> bool:
        return any(is_label(entry.fields.get(field, [])) for entry in self.entries)

    def why_uncertain(self) -> Note | None:
        """Why an entry may stand for several, or for none."""
        is_struct = any(WHOLE not in entry.fields for entry in self.entries)
        for entry in self.entries:
            value = entry.fields.get(WHOLE)
            if value is None:
                continue
            is_hidden = INCLUDE in texts(value) or (is_struct and not self.is_null(entry, WHOLE))
            is_list = self._holds_any_text and not (is_label(value) or self.is_null(entry, WHOLE))
            if is_hidden or (
                is_list and not (call(value) and sum(t.is_string for t in value) == 1)
            ):
                text = f"the entry {quote(spell(value[:12]))} is no plain value"
                return self.array.file.note(entry.tokens[0], text)
        return None

    @cached_property
    def _holds_any_text(self) -> bool:
        return self.holds_text(WHOLE)

    def cell(self, entry: ArrayEntry | None, field: str) -> TableCell | None:
        """A label counts also inside a call, as in `_("label")`."""
        value = entry.fields.get(field) if entry else None
        if value and (wrapped := call(value)) and is_label(wrapped[1][0]):
            value = wrapped[1][0]
        return read_cell(value) if value else None


class ArrayLayout:
    """An array's entries by index, beside the keys by number."""

    def __init__(self, contents: ArrayContents, enum: EnumDecl | None) -> None:
        self.contents = contents
        self.array = contents.array
        self.enum = enum
        self.numbers = positions(enum) if enum else {}
        self.members: dict[int, str] = {}  # The first with each number.
        for name, number in self.numbers.items():
            self.members.setdefault(number, name)
        self.entries: dict[int, ArrayEntry] = {}
        self.length = self._length() if self._place() else 0  # 0 if it cannot be worked out.

    def _length(self) -> int:
        written = self.array.bounds[0] if self.array.bounds else []
        length = self._number(written) if written else max(self.entries, default=-1) + 1
        return length if length and 0 < length <= _LONGEST else 0

    def _place(self) -> bool:
        """Gives each entry its index. False if a designator cannot be worked out."""
        following = 0
        for entry in self.contents.entries:
            index = self._number(entry.designator) if entry.designator else following
            if index is None or index < 0:
                return False
            self.entries[index] = entry
            following = index + 1
        return True

    def _number(self, tokens: Tokens) -> int | None:
        scope, names = self.array.scope, self.array.file.names
        try:
            return names.evaluate(
                tokens, scope.path, lambda name: self.value_of(name, scope)
            ).number
        except NotConstant:
            return None

    def value_of(self, name: QualifiedName, scope: Scope) -> Value | None:
        if value := self.array.file.names.value(name, scope.path):
            return value
        is_own = self.enum and (len(name) == 1 or name[-2] in (*self.enum.path, self.enum.tag))
        return Value(self.numbers[name[-1]]) if is_own and name[-1] in self.numbers else None


def positions(enum: EnumDecl) -> dict[str, int]:
    """Each member's number. Under #ifs, its place among the members."""
    if all(member.notation == "counted" for member in enum.members):
        return {member.name: index for index, member in enumerate(enum.members)}
    return {m.name: m.number for m in enum.members if m.number is not None}


def with_length(array: ArrayDef, tokens: Tokens, length: int) -> Tokens:
    """The tokens, with a number for each expression that is the array's length."""
    if array.name not in texts(tokens):
        return tokens
    name = rf"(?:{re.escape(array.name)}|\( {re.escape(array.name)} \))"
    element = rf"{name} \[ 0 \]|\* {name}"
    if "*" in texts(array.type):
        element += r"|(?:const )?char (?:const )?\*"
    pattern = re.compile(
        rf"(?<!\S)(?:sizeof (?:\( {name} \)|{name})"
        rf" / sizeof (?:\( \( (?:{element}) \) \)|\( (?:{element}) \)|{element})"
        rf"|std :: size \( {name} \)|{name} \. size \( \))(?!\S)"
    )
    words = ["S" if " " in token.text else token.text for token in tokens]
    text, result = " ".join(words), list(tokens)
    for found in reversed(list(pattern.finditer(text))):
        start = text.count(" ", 0, found.start())
        end = start + found.group().count(" ") + 1
        if text_at(tokens, start - 1) not in ("*", "/", "%") and text_at(tokens, end) not in (
            ".",
            "[",
        ):
            result[start:end] = [Token(f"{length}ul")]
    return result


class Access(NamedTuple):
    """`array[index].field` in a run of tokens."""

    tokens: Tokens
    subscript: Tokens
    field: str


def accesses(array: ArrayDef, tokens: Tokens) -> Iterator[Access]:
    name = array.getter or array.name
    for start, token in enumerate(tokens):
        if token.text != name or text_at(tokens, start - 1) in (".", "->"):
            continue
        bracket = start + (3 if array.getter else 1)
        is_measure = "sizeof" in texts(tokens[max(0, start - 3) : start])
        is_declaration = array.span.start <= token.start < array.span.end
        if text_at(tokens, bracket) != "[" or is_measure or is_declaration:
            continue
        end = closing(tokens, bracket) + 1
        index, field = tokens[bracket + 1 : end - 1], WHOLE
        if text_at(tokens, end) == "." and text_at(tokens, end + 2) != "(":
            field, end = text_at(tokens, end + 1), end + 2
        yield Access(tokens[start:end], index, field)
