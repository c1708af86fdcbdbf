"""Integer constant expressions: C's types and conversions, and the names that are in scope."""

import operator
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Generic, NamedTuple, TypeVar

from enumsmith.csource.syntax import (
    QualifiedName,
    after_angles,
    closing,
    rooted_path,
    unescape,
)
from enumsmith.csource.tokens import IfBranches, Tokens, lex, text_at, texts
from enumsmith.model import INTEGER_TYPES, IntegerType

INT, UNSIGNED = INTEGER_TYPES["int"], INTEGER_TYPES["unsigned"]
WIDENING = (INT, UNSIGNED, INTEGER_TYPES["int64_t"], INTEGER_TYPES["uint64_t"])
_LONG, _UNSIGNED_LONG = IntegerType("long", 64, True), IntegerType("unsigned long", 64, False)
# They have 64 bits here, and only 32 on other platforms.
PLATFORM_TYPES = {
    kind.name: kind for kind in (_LONG, _UNSIGNED_LONG, IntegerType("size_t", 64, False))
}
# A type of which we know only that it holds the value's number.
SOME_INTEGER = IntegerType("?", 64, False)
# The usual values of <limits.h> and its kin. A small processor has others.
USUAL_LIMITS = {
    **{f"{name}_MAX": 2**bits - 1 for name, bits in [("SHRT", 15), ("INT", 31), ("LONG", 63)]},
    **{f"U{name}_MAX": 2**bits - 1 for name, bits in [("SHRT", 16), ("INT", 32), ("LONG", 64)]},
    **{"UCHAR_MAX": 255, "INT_MIN": -(2**31), "SIZE_MAX": 2**64 - 1},
}
_TYPES = {
    **INTEGER_TYPES,
    **PLATFORM_TYPES,
    **dict.fromkeys(["bool", "_Bool"], IntegerType("bool", 1, False)),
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
_NUMERIC_LIMIT = re.compile(  # Of tokens with a space between them.
    r"(\( )?(?::: )?std :: numeric_limits < ([\w: ]+) > :: (max|min|lowest) (?(1)\) )\( \)"
)
_DEEPEST = 100

# To seek this word is to seek the files that may have a using-directive.
USING = "using"

T = TypeVar("T")


class Value(NamedTuple):
    number: int
    type: IntegerType = INT
    guess: str = ""  # The macro that the number rests on, if a build may define it otherwise.


ValueOf = Callable[[QualifiedName], Value | None]
TypeOf = Callable[[Tokens], IntegerType | None]


class NotConstant(Exception):
    """Why an expression has no certain value."""


class UnknownName(NotConstant):
    def __init__(self, name: str) -> None:
        super().__init__(f"it depends on '{name}'")
        self.name = name


def evaluate(tokens: Tokens, value_of: ValueOf, type_of: TypeOf) -> Value:
    """Where `long` has 64 bits."""
    return _Parser(tokens, value_of, type_of, None).whole()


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
    words = words[1:] if words[:1] == ["::"] else words
    words = words[2:] if words[:2] == ["std", "::"] else words
    words = ["signed" if word == "__signed__" else word for word in words]
    words.sort(key=lambda word: word not in ("signed", "unsigned"))
    if len(words) > 1 and "int" in words:
        words.remove("int")
    if words[:1] == ["signed"] and "char" not in words:
        words = words[1:] or ["int"]
    return _TYPES.get(" ".join(words))


class _Parser:
    """`stand_in` takes the place of an unknown type, and gives its width to `long`."""

    def __init__(
        self, tokens: Tokens, value_of: ValueOf, type_of: TypeOf, stand_in: IntegerType | None
    ) -> None:
        self.tokens = tokens
        self.value_of = value_of
        self.type_of = type_of
        self.stand_in = stand_in
        self.used_stand_in = False
        self.has_limits = "numeric_limits" in texts(tokens)
        self.guess = ""
        self.index = 0

    def whole(self, cast: IntegerType | None = None) -> Value:
        value = self.expression(0)
        if self.index != len(self.tokens):
            raise NotConstant("it is no plain integer expression")
        value = converted(value.number, self._exact(cast)) if cast else value
        return value._replace(guess=self.guess) if self.guess else value

    def _exact(self, kind: IntegerType, number: int = 0) -> IntegerType:
        """What a type of unknown width is in this try, given that it holds the number."""
        if not self.stand_in or not (kind is SOME_INTEGER or kind.name in PLATFORM_TYPES):
            return kind
        self.used_stand_in = True
        signed = self.stand_in.signed if kind is SOME_INTEGER else kind.signed
        holding = [one for one in WIDENING if one.lowest <= number <= one.highest]
        wide_enough = [one for one in holding if one.bits >= self.stand_in.bits]
        return min(wide_enough, key=lambda one: one.signed != signed)

    def _operand(self, value: Value) -> Value:
        self.guess = self.guess or value.guess
        return Value(value.number, self._exact(value.type, value.number))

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
            sign, (number, kind, _) = self._take(), self._unary(depth + 1)
            if sign == "!":
                return Value(int(not number))
            return converted({"+": number, "-": -number, "~": ~number}[sign], kind)
        if self.has_limits and (limit := self._numeric_limit()):
            return limit
        if self.next == "(":
            end = closing(self.tokens, self.index)
            if end - self.index < 12 and (cast := self.type_of(self.tokens[self.index + 1 : end])):
                self.index = end + 1
                return converted(self._unary(depth + 1).number, self._exact(cast))
            return self._bracketed(depth)
        if self.next == "::" or (self.next and self.tokens[self.index].is_name):
            return self._named(depth)
        return self._operand(_literal(self._take()))

    def _numeric_limit(self) -> Value | None:
        found = _NUMERIC_LIMIT.match(" ".join(texts(self.tokens[self.index : self.index + 20])))
        kind = self.type_of(lex(found[2])) if found else None
        if not (found and kind) or kind.name == "char":
            return None
        if not built_in_type(found[2].split()):  # It may be an enum, whose limits are 0.
            self.guess = "numeric_limits"
        self.index += len(found[0].split())
        kind = self._exact(kind)
        return converted(kind.highest if found[3] == "max" else kind.lowest, kind)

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
                return converted(self._bracketed(depth).number, self._exact(kind))
        elif name in (("true",), ("false",)):
            return Value(int(name == ("true",)))
        elif value := self.value_of(name):
            return self._operand(value)
        elif self.stand_in and (usual := USUAL_LIMITS.get(name[-1])):
            return self._operand(Value(usual, narrowest(usual) or INT, name[-1]))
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
        if "u" in suffix:
            return Value(number, _UNSIGNED_LONG)
        return Value(number, SOME_INTEGER if digits[0] == "0" and number > INT.highest else _LONG)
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
    """The names that one file has declared so far."""

    def __init__(self) -> None:
        self._values = _Declared[Value]()
        self._types = _Declared[IntegerType]()
        self.declare, self.declare_type = self._values.add, self._types.add
        self._homes: dict[str, set[QualifiedName]] = {}
        # Scopes with a base class or a using-directive, which may bring in any name.
        self.open_scopes: set[QualifiedName] = set()
        # Scopes with an #include, whose file is read as if it stood outside them.
        self.including_scopes: set[QualifiedName] = set()
        # The tables of the included files that may declare a word, each with its #include's #ifs.
        self.included: Callable[[str], Iterable[tuple[ConstantTable, IfBranches]]] = _none_included

    def note_declared(self, words: Iterable[str], scope: QualifiedName) -> None:
        """Whatever they are, they hide those of the scopes around."""
        for word in words:
            self._homes.setdefault(word, set()).add(scope)

    def value(
        self, name: QualifiedName, scope: QualifiedName, branches: IfBranches | None = None
    ) -> Value | None:
        """With `branches`, only if it is surely that constant under those #ifs."""
        tables = [(table._values, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        return self._look_up(tables, name, scope, branches, may_be_hidden=branches is not None)

    def knows(self, name: QualifiedName, scope: QualifiedName) -> bool:
        return any(
            full_name in self._values.meanings for _, full_name in _lookup_order(name, scope)
        )

    def type(self, tokens: Tokens, scope: QualifiedName) -> IntegerType | None:
        tokens = [token for token in tokens if token.text not in ("const", "enum")]
        built_in = built_in_type(texts(tokens))
        if built_in or not (name := rooted_path(tokens)) or name[0] in ("auto", "sizeof"):
            return built_in
        tables = [(table._types, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        # The only type of its name is the one that is meant, however it is reached.
        is_only = len(self._homes_of(name[0])) < 2
        tables = [(table, () if is_only else ifs) for table, ifs in tables]
        return self._look_up(tables, name, scope, tokens[0].branches, may_be_hidden=not is_only)

    def evaluate(self, tokens: Tokens, scope: QualifiedName, values: ValueOf) -> Value:
        """In this build. `values` takes the place of this table's constants."""
        return evaluate(tokens, values, partial(self.type, scope=scope))

    def evaluate_portably(
        self,
        tokens: Tokens,
        scope: QualifiedName,
        branches: IfBranches,
        nearer: ValueOf = lambda name: None,
        cast: IntegerType | None = None,
    ) -> Value:
        """The value in every build. `nearer` gives constants that hide this table's.

        It tries each type that one of unknown width may be. The number must be the same for all.
        """

        def value_of(name: QualifiedName) -> Value | None:
            return nearer(name) or self.value(name, scope, branches)

        values = []
        for stand_in in WIDENING:
            parser = _Parser(tokens, value_of, partial(self.type, scope=scope), stand_in)
            values.append(parser.whole(cast))
            if not parser.used_stand_in:
                return values[0]
        if len({value.number for value in values}) > 1:
            raise NotConstant("it depends on the width or the sign of a type")
        kinds = {(value.type.bits, value.type.signed) for value in values}
        like_long = {(32, True), (64, True)}, {(32, False), (64, False)}
        if kinds in like_long:
            return values[0]._replace(type=_LONG if values[0].type.signed else _UNSIGNED_LONG)
        return values[0] if len(kinds) == 1 else values[0]._replace(type=SOME_INTEGER)

    def _look_up(
        self,
        tables: list[tuple[_Declared[T], IfBranches]],
        name: QualifiedName,
        scope: QualifiedName,
        branches: IfBranches | None,
        *,
        may_be_hidden: bool,
    ) -> T | None:
        passed: list[QualifiedName] = []
        for home, full_name in _lookup_order(name, scope):
            if found := _meanings(tables, full_name, branches):
                is_hidden = may_be_hidden and passed and self._may_hide(passed, name[0])
                return found.pop() if len(found) == 1 and not is_hidden else None
            passed.append(home)
        return None

    def _may_hide(self, scopes: list[QualifiedName], word: str) -> bool:
        homes = self._homes_of(word)
        if not (self.open_scopes.isdisjoint(scopes) and homes.isdisjoint(scopes)):
            return True
        if len(homes) < 2:
            return False
        # One of its other declarations may have been brought into these scopes.
        others = [table.open_scopes for table, _ in self.included(USING)]
        return any(not opened.isdisjoint(scopes) for opened in (self.including_scopes, *others))

    def _homes_of(self, word: str) -> set[QualifiedName]:
        """The scopes that declare it."""
        tables = (self, *(table for table, _ in self.included(word)))
        return {home for table in tables for home in table._homes.get(word, ())}


def _none_included(word: str) -> tuple[()]:
    return ()


def _lookup_order(
    name: QualifiedName, scope: QualifiedName
) -> list[tuple[QualifiedName, QualifiedName]]:
    """The scopes in which a name is sought, from the innermost, each with the full name there."""
    if not name[0]:
        return [((), name[1:])]
    return [(scope[:depth], scope[:depth] + name) for depth in range(len(scope), -1, -1)]


def _meanings(
    tables: list[tuple[_Declared[T], IfBranches]], name: QualifiedName, branches: IfBranches | None
) -> set[T | None]:
    found, holding = set(), {branch.condition for branch in branches or ()}
    for table, ifs in tables:
        if name in table.meanings:
            needed = table.conditions[name] | {branch.condition for branch in ifs}
            exists = branches is None or needed <= holding
            found.add(table.meanings[name] if exists else None)
    return found
