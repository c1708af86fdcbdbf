"""Integer constant expressions, with C's types and conversions."""

import operator
import re
import struct
from collections.abc import Callable
from typing import NamedTuple

from enumsmith.importer.syntax.literals import unescape
from enumsmith.importer.syntax.tokens import (
    Path,
    Tokens,
    after_angles,
    closing,
    path,
    text_at,
    texts,
)
from enumsmith.model.integers import INTEGER_TYPES, IntegerType

INT, UNSIGNED = INTEGER_TYPES["int"], INTEGER_TYPES["unsigned"]
WIDENING = (INT, UNSIGNED, INTEGER_TYPES["int64_t"], INTEGER_TYPES["uint64_t"])
_LONG_BITS, _SIZE_BITS = 8 * struct.calcsize("l"), 8 * struct.calcsize("P")
_TYPES = {
    **INTEGER_TYPES,
    "long": IntegerType("long", _LONG_BITS, True),
    "unsigned long": IntegerType("unsigned long", _LONG_BITS, False),
    "size_t": IntegerType("size_t", _SIZE_BITS, False),
    "bool": IntegerType("bool", 1, False),
}
_INTEGER = re.compile(r"(0x[0-9a-f]{1,32}|0b[01]{1,64}|0[0-7]{0,32}|[1-9][0-9]{0,20})(u?l{0,2}u?)")
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_TESTS = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{">": operator.gt, "<=": operator.le, ">=": operator.ge},
}
_ARITHMETIC = {
    **{"|": operator.or_, "^": operator.xor, "&": operator.and_},
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
}
_DEEPEST = 100


class Value(NamedTuple):
    number: int
    type: IntegerType = INT


class NotConstant(Exception):
    """Why an expression has no certain value."""


class KnownNames:
    """The constants and integer types declared so far. None stands for an uncertain one."""

    def __init__(self) -> None:
        self.values: dict[Path, Value | None] = {}
        self.types: dict[Path, IntegerType | None] = {}

    def value(self, name: Path, scope: Path) -> Value | None:
        return next((self.values[key] for key in _outward(name, scope) if key in self.values), None)

    def knows(self, name: Path, scope: Path) -> bool:
        return any(key in self.values for key in _outward(name, scope))

    def type(self, tokens: Tokens, scope: Path) -> IntegerType | None:
        tokens = [token for token in tokens if token.text not in ("const", "enum")]
        if found := _built_in(texts(tokens)):
            return found
        keys = _outward(name, scope) if (name := path(tokens)) else []
        return next((self.types[key] for key in keys if key in self.types), None)

    def evaluate(self, tokens: Tokens, scope: Path) -> Value:
        return evaluate(tokens, lambda name: self.value(name, scope), lambda t: self.type(t, scope))


def evaluate(
    tokens: Tokens,
    value_of: Callable[[Path], Value | None],
    type_of: Callable[[Tokens], IntegerType | None],
) -> Value:
    parser = _Parser(tokens, value_of, type_of)
    value = parser.expression(0)
    if parser.index != len(tokens):
        raise NotConstant("it is no plain integer expression")
    return value


def converted(number: int, kind: IntegerType) -> Value:
    """`number` as `kind` holds it, promoted."""
    if kind.name == "char" and not 0 <= number < 128:
        raise NotConstant("it depends on the sign of char")
    number = (
        int(number != 0) if kind.bits == 1 else (number - kind.lowest & kind.mask) + kind.lowest
    )
    return Value(number, kind if kind.bits >= INT.bits else INT)


def narrowest(*numbers: int) -> IntegerType | None:
    lowest, highest = min(numbers, default=0), max(numbers, default=0)
    return next(
        (kind for kind in WIDENING if kind.lowest <= lowest and highest <= kind.highest), None
    )


def _outward(name: Path, scope: Path) -> list[Path]:
    return [scope[:depth] + name for depth in range(len(scope), -1, -1)]


def _built_in(words: list[str]) -> IntegerType | None:
    words = words[2:] if words[:2] == ["std", "::"] else words
    words = ["signed" if word == "__signed__" else word for word in words]
    words.sort(key=lambda word: word not in ("signed", "unsigned"))
    if len(words) > 1 and "int" in words:
        words.remove("int")
    if words[:1] == ["signed"] and "char" not in words:
        words = words[1:] or ["int"]
    return _TYPES.get(" ".join(words))


class _Parser:
    def __init__(
        self,
        tokens: Tokens,
        value_of: Callable[[Path], Value | None],
        type_of: Callable[[Tokens], IntegerType | None],
    ) -> None:
        self.tokens = tokens
        self.value_of = value_of
        self.type_of = type_of
        self.index = 0

    @property
    def next(self) -> str:
        return text_at(self.tokens, self.index)

    def _take(self, *expected: str) -> str:
        text = self.next
        if not text or (expected and text not in expected):
            raise NotConstant("it is no plain integer expression")
        self.index += 1
        return text

    def expression(self, depth: int) -> Value:
        value = self._binary(1, depth)
        if self.next != "?":
            return value
        self._take()
        yes = self.expression(depth + 1)
        self._take(":")
        no = self.expression(depth + 1)
        return converted((yes if value.number else no).number, _common(yes, no))

    def _binary(self, lowest: int, depth: int) -> Value:
        left = self._unary(depth + 1)
        while (level := _PRECEDENCE.get(self.next, 0)) >= lowest:
            left = _apply(self._take(), left, self._binary(level + 1, depth + 1))
        return left

    def _unary(self, depth: int) -> Value:
        if depth > _DEEPEST:
            raise NotConstant("it is nested too deeply")
        if self.next in ("+", "-", "~", "!"):
            sign, (number, kind) = self._take(), self._unary(depth + 1)
            if sign == "!":
                return Value(int(not number))
            return converted({"+": number, "-": -number, "~": ~number}[sign], kind)
        if self.next == "(":
            end = closing(self.tokens, self.index)
            if end - self.index < 12 and (cast := self.type_of(self.tokens[self.index + 1 : end])):
                self.index = end + 1
                return converted(self._unary(depth + 1).number, cast)
            return self._bracketed(depth)
        if self.next == "::" or (self.next and self.tokens[self.index].is_name):
            return self._named(depth)
        return _literal(self._take())

    def _bracketed(self, depth: int) -> Value:
        self._take("(", "{")
        value = self.expression(depth + 1)
        self._take(")", "}")
        return value

    def _named(self, depth: int) -> Value:
        start = self.index
        self.index += self.next == "::"
        self._take()
        while self.next == "::":
            self.index += 2
        named = self.tokens[start : self.index]
        name = path(named) or ("?",)
        if name == ("static_cast",) and self.next == "<":
            end = after_angles(self.tokens, self.index)
            named, self.index = self.tokens[self.index + 1 : end - 1], end
        if self.next in ("(", "{"):
            if kind := self.type_of(named):
                return converted(self._bracketed(depth).number, kind)
        elif name in (("true",), ("false",)):
            return Value(int(name == ("true",)))
        elif value := self.value_of(name):
            return value
        raise NotConstant(f"it depends on '{''.join(texts(named))}'")


def _literal(text: str) -> Value:
    if text.startswith("'") and text.endswith("'"):
        data = unescape(text[1:-1])
        if data and len(data) == 1 and data[0] < 128:
            return Value(data[0])
        raise NotConstant(f"the value of {text} is the compiler's choice")
    found = _INTEGER.fullmatch(text.lower().replace("'", ""))
    if not found:
        raise NotConstant("it is no plain integer expression")
    digits, suffix = found.groups()
    number = int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
    bits = (INT.bits, _LONG_BITS, 64, 64, 64)[suffix.count("l")]
    for kind in WIDENING:
        allowed = "u" not in suffix if kind.signed else "u" in suffix or digits[0] == "0"
        if allowed and kind.bits >= bits and number <= kind.highest:
            return Value(number, kind)
    raise NotConstant(f"{text} fits no type")


def _common(left: Value, right: Value) -> IntegerType:
    return max(left.type, right.type, key=lambda kind: (kind.bits, not kind.signed))


def _apply(sign: str, left: Value, right: Value) -> Value:
    if sign in ("&&", "||"):
        return Value(int((all if sign == "&&" else any)((left.number, right.number))))
    if sign in ("<<", ">>"):
        if not 0 <= right.number < left.type.bits:
            raise NotConstant("it shifts too far")
        shift = operator.lshift if sign == "<<" else operator.rshift
        return converted(shift(left.number, right.number), left.type)
    kind = _common(left, right)
    a, b = converted(left.number, kind).number, converted(right.number, kind).number
    if sign in _TESTS:
        return Value(int(_TESTS[sign](a, b)))
    if sign in _ARITHMETIC:
        return converted(_ARITHMETIC[sign](a, b), kind)
    if b == 0:
        raise NotConstant("it divides by zero")
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    return converted(quotient if sign == "/" else a - quotient * b, kind)
