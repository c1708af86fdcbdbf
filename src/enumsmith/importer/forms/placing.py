"""Which enum indexes an array, and so which member each entry is for."""

import re

from enumsmith.diagnostics import quote
from enumsmith.importer.forms import parts
from enumsmith.importer.forms.elements import Elements, FoundEntry
from enumsmith.importer.syntax import constants
from enumsmith.importer.syntax.constants import NotConstant, Value
from enumsmith.importer.syntax.found import FoundArray, FoundEnum, Remark, Scope
from enumsmith.importer.syntax.tokens import Path, Token, Tokens, text_at, texts

_LONGEST = 100_000


class Placed:
    """An array's entries by index, beside the keys by number."""

    def __init__(self, elements: Elements, enum: FoundEnum | None) -> None:
        self.elements = elements
        self.array = array = elements.array
        self.enum = enum
        self.doubt: Remark | None = None  # Why another build may differ.
        self.numbers = positions(enum) if enum else {}
        self.keys: dict[int, Path] = {}
        for name, number in self.numbers.items():
            self.keys.setdefault(number, (name,))
        self.entries: dict[int, FoundEntry] = {}
        self.is_known = self._place()
        self.length = max(self.entries, default=-1) + 1
        if array.bounds and array.bounds[0]:
            bound = self._number(array.bounds[0])
            self.is_known &= bound is not None
            self.length = bound or self.length
        if not self.is_known or self.length > _LONGEST:
            self.is_known, self.length = False, 0
            self.doubt = Remark(array.at, f"the places in {quote(array.name)} cannot be worked out")
        elif enum and (doubt := enum.hidden or enum.number_doubt):
            self.doubt = doubt
        elif any(token.guards != array.guards for entry in array.entries for token in entry):
            self.doubt = Remark(array.at, f"entries of {quote(array.name)} are under an #if")
        elif macro := array.file.varying_macro(array.span, array.guards, but=self._code_macros()):
            self.doubt = Remark(
                array.at, f"it rests on {quote(macro)}, whose meaning depends on an #if"
            )

    def _code_macros(self) -> set[str]:
        """Those that are whole cells, and so are kept as they are written."""
        values = (value for entry in self.elements.entries for value in entry.fields.values())
        return {v[0].origin.name for v in values if v and v[0].origin and not v[0].is_string}

    def _place(self) -> bool:
        index: int | None = -1
        for entry in self.elements.entries:
            assert index is not None
            index = self._number(entry.designator) if entry.designator else index + 1
            if index is None or index < 0:
                return False
            self.entries[index] = entry
            if entry.designator and not self.enum and (key := parts.key(None, entry.designator)):
                self.keys.setdefault(index, key)
                self.numbers[key[-1]] = index
        return True

    def _number(self, tokens: Tokens) -> int | None:
        scope, names = self.array.scope, self.array.file.names
        try:
            return constants.evaluate(
                tokens, lambda name: self.value_of(name, scope), lambda t: names.type(t, scope.path)
            ).number
        except NotConstant:
            return None

    def value_of(self, name: Path, scope: Scope) -> Value | None:
        if value := self.array.file.names.value(name, scope.path):
            return value
        is_own = self.enum and (len(name) == 1 or name[-2] in (*self.enum.path, self.enum.tag))
        return Value(self.numbers[name[-1]]) if is_own and name[-1] in self.numbers else None


def positions(enum: FoundEnum) -> dict[str, int]:
    """Each member's number. Under #ifs, its place among the members."""
    if all(member.form == "counted" for member in enum.members):
        return {member.name: index for index, member in enumerate(enum.members)}
    return {m.name: m.number for m in enum.members if m.number is not None}


def with_length(array: FoundArray, tokens: Tokens, length: int) -> Tokens:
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
