"""Integer constant expressions, with C's types and conversions, and the names that they use."""

import operator
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Generic, NamedTuple, TypeVar

from enumsmith.csource.syntax import QualifiedName, after_angles, closing, rooted_path, unescape
from enumsmith.csource.tokens import IfBranches, Tokens, text_at, texts
from enumsmith.model import INTEGER_TYPES, IntegerType

INT, UNSIGNED = INTEGER_TYPES["int"], INTEGER_TYPES["unsigned"]
WIDENING = (INT, UNSIGNED, INTEGER_TYPES["int64_t"], INTEGER_TYPES["uint64_t"])
_LONG, _UNSIGNED_LONG = IntegerType("long", 64, True), IntegerType("unsigned long", 64, False)
# They have 64 bits here, and only 32 on other platforms.
PLATFORM_TYPES = {
    kind.name: kind for kind in (_LONG, _UNSIGNED_LONG, IntegerType("size_t", 64, False))
}
# Of an enum whose type is not known. A number from 0 to 2**32 is the same in all that it may be.
SOME_INTEGER = IntegerType("enum", 64, False)
_VARYING = {*PLATFORM_TYPES, SOME_INTEGER.name}
_TYPES = {
    **INTEGER_TYPES,
    **PLATFORM_TYPES,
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


ValueOf = Callable[[QualifiedName], Value | None]
TypeOf = Callable[[Tokens], IntegerType | None]


class NotConstant(Exception):
    """Why an expression has no certain value."""


class UnknownName(NotConstant):
    def __init__(self, name: str) -> None:
        super().__init__(f"it depends on '{name}'")
        self.name = name


def evaluate(
    tokens: Tokens, value_of: ValueOf, type_of: TypeOf, *, portable: bool = False
) -> Value:
    """If `portable`, a value that may differ where `long` has 32 bits is no constant."""
    if len(tokens) == 1 and tokens[0].text.isdigit():  # Only for speed.
        return _literal(tokens[0].text)
    parser = _Parser(tokens, value_of, type_of, portable)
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


def built_in_type(words: list[str]) -> IntegerType | None:
    words = words[2:] if words[:2] == ["std", "::"] else words
    words = ["signed" if word == "__signed__" else word for word in words]
    words.sort(key=lambda word: word not in ("signed", "unsigned"))
    if len(words) > 1 and "int" in words:
        words.remove("int")
    if words[:1] == ["signed"] and "char" not in words:
        words = words[1:] or ["int"]
    return _TYPES.get(" ".join(words))


class _Parser:
    def __init__(self, tokens: Tokens, value_of: ValueOf, type_of: TypeOf, portable: bool) -> None:
        self.portable = portable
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
        return self._checked(converted((yes if value.number else no).number, _common(yes, no)))

    def _binary(self, lowest: int, depth: int) -> Value:
        left = self._checked(self._unary(depth + 1))
        while (level := _PRECEDENCE.get(self.next, 0)) >= lowest:
            sign, right = self._take(), self._binary(level + 1, depth + 1)
            if {left.type.name, right.type.name} & _VARYING:
                is_signed = left.type.signed and right.type.signed
                kind = _LONG if is_signed else _UNSIGNED_LONG
                kind = SOME_INTEGER if SOME_INTEGER in (left.type, right.type) else kind
                for operand in (left, right):
                    self._checked(operand._replace(type=kind))
            left = self._checked(_apply(sign, left, right))
        return left

    def _checked(self, value: Value) -> Value:
        if self.portable and value.type.name in _VARYING:
            narrow = INT if value.type.signed else UNSIGNED
            if not narrow.lowest <= value.number <= narrow.highest:
                what = "an enum" if value.type is SOME_INTEGER else "'long'"
                raise NotConstant(f"it depends on the width of {what}")
        return value

    def _unary(self, depth: int) -> Value:
        if depth > _DEEPEST:
            raise NotConstant("it is nested too deeply")
        if self.next in ("+", "-", "~", "!"):
            sign, (number, kind) = self._take(), self._checked(self._unary(depth + 1))
            if sign == "!":
                return Value(int(not number))
            return converted({"+": number, "-": -number, "~": ~number}[sign], kind)
        if self.next == "(":
            end = closing(self.tokens, self.index)
            if end - self.index < 12 and (cast := self.type_of(self.tokens[self.index + 1 : end])):
                self.index = end + 1
                return converted(self._checked(self._unary(depth + 1)).number, cast)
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
        name = rooted_path(named) or ("?",)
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
        raise UnknownName("".join(texts(named)))


@lru_cache(maxsize=1000)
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
    if suffix.count("l") == 1 and number <= UNSIGNED.highest:
        is_unsigned = "u" in suffix or (digits[0] == "0" and number > INT.highest)
        return Value(number, _UNSIGNED_LONG if is_unsigned else _LONG)
    bits = 64 if "l" in suffix else INT.bits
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


T = TypeVar("T")


class _Declared(Generic[T]):
    """What each name means, or None where that is not certain."""

    def __init__(self) -> None:
        self.meanings: dict[QualifiedName, T | None] = {}
        self.conditions: dict[QualifiedName, set[str]] = {}

    def add(self, name: QualifiedName, meaning: T | None, branches: IfBranches) -> None:
        own = {branch.condition for branch in branches}
        if name in self.meanings:
            meaning = meaning if meaning == self.meanings[name] else None
            own &= self.conditions[name]
        self.meanings[name], self.conditions[name] = meaning, own


class ConstantTable:
    def __init__(self) -> None:
        self._values = _Declared[Value]()
        self._types = _Declared[IntegerType]()
        self.declare, self.declare_type = self._values.add, self._types.add
        # Scopes with a base class or a using-directive, which may bring in a name of their own.
        self.open_scopes: set[QualifiedName] = set()
        # The tables of the included files that may declare a word, each with its #include's #ifs.
        self.included: Callable[[str], Iterable[tuple[ConstantTable, IfBranches]]] = lambda word: ()

    def value(
        self, name: QualifiedName, scope: QualifiedName, branches: IfBranches | None = None
    ) -> Value | None:
        """With `branches`, only if it is surely that constant under those #ifs."""
        tables = [(table._values, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        for home, full_name in _lookup_order(name, scope):
            if found := _lookup(tables, full_name, branches):
                return found.pop() if len(found) == 1 else None
            if branches is not None and home in self.open_scopes:
                break
        return None

    def knows(self, name: QualifiedName, scope: QualifiedName) -> bool:
        return any(
            full_name in self._values.meanings for _, full_name in _lookup_order(name, scope)
        )

    def type(self, tokens: Tokens, scope: QualifiedName) -> IntegerType | None:
        tokens = [token for token in tokens if token.text not in ("const", "enum")]
        built_in = built_in_type(texts(tokens))
        if built_in or not (name := rooted_path(tokens)):
            return built_in
        tables = [(table._types, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        for _, full_name in _lookup_order(name, scope):
            if found := _lookup(tables, full_name, None):
                return found.pop() if len(found) == 1 else None
        return None

    def evaluate(self, tokens: Tokens, scope: QualifiedName, values: ValueOf) -> Value:
        """In this build. `values` takes the place of this table's constants."""
        return evaluate(tokens, values, partial(self.type, scope=scope))

    def evaluate_portably(
        self,
        tokens: Tokens,
        scope: QualifiedName,
        branches: IfBranches,
        nearer: ValueOf = lambda name: None,
    ) -> Value:
        """The value in every build. `nearer` gives constants that hide this table's."""

        def value_of(name: QualifiedName) -> Value | None:
            return nearer(name) or self.value(name, scope, branches)

        return evaluate(tokens, value_of, partial(self.type, scope=scope), portable=True)


def _lookup_order(
    name: QualifiedName, scope: QualifiedName
) -> list[tuple[QualifiedName, QualifiedName]]:
    """The scopes in which a name is sought, from the innermost, each with the full name there."""
    if not name[0]:
        return [((), name[1:])]
    return [(scope[:depth], scope[:depth] + name) for depth in range(len(scope), -1, -1)]


def _lookup(
    tables: list[tuple[_Declared[T], IfBranches]], name: QualifiedName, branches: IfBranches | None
) -> set[T | None]:
    found = set()
    for table, ifs in tables:
        if name in table.meanings:
            holding = {branch.condition for branch in branches or ()}
            needed = table.conditions[name] | {branch.condition for branch in ifs}
            exists = branches is None or needed <= holding
            found.add(table.meanings[name] if exists else None)
    return found
