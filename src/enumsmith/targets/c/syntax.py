"""How C and C++ are spelt: dialects, standard headers, names, literals and comments."""

import re
from collections.abc import Callable
from collections.abc import Set as AbstractSet
from functools import lru_cache
from itertools import accumulate, chain, count, pairwise, product
from typing import Literal, NamedTuple, get_args

from enumsmith.model import Enum, IntegerType, Member, NamespaceMacro
from enumsmith.naming import unqualified

Standard = Literal["c", "c++11", "c++14", "c++17", "c++20"]
STANDARDS: tuple[Standard, ...] = get_args(Standard)
DEFAULT_STANDARD: Standard = "c++17"

_BUILT_IN_UNSIGNED = {
    8: "unsigned char",
    16: "unsigned short",
    32: "unsigned long",
    64: "unsigned long long",
}

# Output must also compile under later standards, so these run up to C23 and C++26.
_SHARED_KEYWORDS = """
    alignas alignof auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int long nullptr register return short signed
    sizeof static static_assert struct switch thread_local true typedef union unsigned void
    volatile while"""
_C_KEYWORDS = """
    restrict typeof typeof_unqual _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic
    _Imaginary _Noreturn _Static_assert _Thread_local"""
_CPP_KEYWORDS = """
    and and_eq asm bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield
    compl concept const_cast consteval constinit contract_assert decltype delete dynamic_cast
    explicit export friend mutable namespace new noexcept not not_eq operator or or_eq private
    protected public reinterpret_cast requires static_cast template this throw try typeid
    typename using virtual wchar_t xor xor_eq"""
C_KEYWORDS = frozenset((_SHARED_KEYWORDS + _C_KEYWORDS).split())
CPP_KEYWORDS = frozenset((_SHARED_KEYWORDS + _CPP_KEYWORDS).split())
GNU_KEYWORDS = frozenset({"asm", "typeof"})

LONGEST_C_STRING = 4095
LONGEST_CPP_STRING = 65535

_NAMED_ESCAPES = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n", ord("\t"): "\\t"}
# Three octal digits end an escape whatever follows, and mean the same in every source charset.
_ESCAPES = [_NAMED_ESCAPES.get(b, chr(b) if 32 <= b < 127 else f"\\{b:03o}") for b in range(256)]
_NEEDS_NO_ESCAPE = re.compile(r"[ !#->@-\[\]-~]*")

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|(R"([^\s()\\]{0,16})\(.*?\)\2"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""",
    re.DOTALL,
)

_START_OF_STATEMENT = re.compile(r"^(?=[^#\n])", re.MULTILINE)

LITERAL_PREFIXES = ("L", "u", "U", "u8")


class Include(NamedTuple):
    """A library's header, as C++ and C spell it."""

    cpp: str | None
    c: str | None = None
    optional: bool = False  # It may exist only under an item's `if`, so it is included under that.
    covers: str | None = None  # A header that it makes needless.


STDBOOL = Include(None, "<stdbool.h>")
STDDEF = Include("<cstddef>", "<stddef.h>")
STDINT = Include("<cstdint>", "<stdint.h>")
STDIO = Include("<cstdio>", "<stdio.h>")
STDLIB = Include("<cstdlib>", "<stdlib.h>")
STRING_H = Include("<string.h>", "<string.h>")
IOSFWD = Include("<iosfwd>")
OPTIONAL = Include("<optional>")
STDEXCEPT = Include("<stdexcept>", optional=True)
STRING = Include("<string>")
STRING_VIEW = Include("<string_view>")
TYPE_TRAITS = Include("<type_traits>")


class Dialect(NamedTuple):
    """How one file spells types, enumerators and standard headers."""

    standard: Standard
    fragment: bool = False

    @property
    def cpp(self) -> bool:
        return self.standard != "c"

    def at_least(self, standard: Standard) -> bool:
        return self.standard >= standard  # Their names sort by age.

    @property
    def std(self) -> str:
        return "std::" if self.cpp else ""

    @property
    def size_t(self) -> str:
        return f"{self.std}size_t"

    def struct(self, name: str) -> str:
        return name if self.cpp else f"struct {name}"

    def uint(self, bits: int) -> str:
        """A fragment should not ask its host for <stdint.h>, so its type may have more bits."""
        return _BUILT_IN_UNSIGNED[bits] if self.fragment else f"{self.std}uint{bits}_t"

    def integer(self, kind: IntegerType) -> str:
        return self.std + kind.name if kind.is_exact_width else kind.name

    def is_like_c(self, enum: Enum) -> bool:
        """Whether the enum's functions have C's names and signatures."""
        return not (self.cpp and enum.is_type)

    def type_of(self, enum: Enum, qualifier: str = "") -> str:
        if not (enum.is_type or enum.owned):
            return self.integer(enum.underlying)
        needs_keyword = _is_hidden(enum) if self.cpp else enum.kind == "enum"
        return ("enum " if needs_keyword else "") + qualifier + enum.name

    def may_turn_negative(self, enum: Enum) -> bool:
        """Under the MSVC ABI, an enum with no fixed type is an int, even if it needs bit 31."""
        is_fixed = (enum.owned and self.cpp) or not enum.is_type or enum.fixed_type
        return (
            not is_fixed
            and enum.underlying.bits == 32
            and any(member.number and member.number.value >= 2**31 for member in enum.members)
        )

    def enumerator(self, enum: Enum, member: Member) -> str:
        scope = enum.name if enum.kind == "class" else enum.name.rpartition("::")[0]
        return f"{scope}::{member.identifier}" if scope else member.identifier

    def header(self, include: Include) -> str | None:
        return include.cpp if self.cpp else include.c


@lru_cache(maxsize=64)
def _is_hidden(enum: Enum) -> bool:
    """Whether something else has its name, as in `enum Tab { Tab, Space }`."""
    identifiers = (member.identifier for member in enum.members)
    return enum.may_be_hidden or (enum.kind == "enum" and unqualified(enum.name) in identifiers)


def namespace_qualifier(enum: Enum) -> str:
    """What goes before a name of the enum's namespace, to reach it from any other namespace."""
    names = [f"{name}::" for name in enum.namespace.split("::") if name]
    for macro in reversed(enum.namespace_macros):
        if macro.variants:
            names[macro.depth : macro.depth + macro.size] = [f"{qualifier_macro(macro)} "]
    return "::" + "".join(names)


def qualifier_macro(macro: NamespaceMacro) -> str:
    """Ours, which gives the namespace that the user's opens in each build, and a `::`."""
    return "_".join(["ENUMSMITH_IN", *re.findall(r"\w+", macro.opener)])


class Locals:
    """Parameters and variables. `local["size"]` is `size`, unless that would hide something."""

    def __init__(self, *taken: AbstractSet[str]) -> None:
        self.taken = taken

    def __getitem__(self, name: str) -> str:
        # This runs for every local name of every template, so the usual case, a free one, is fast.
        for names in self.taken:
            if name in names:
                return first_free(name, self.hides)
        return name

    def hides(self, name: str) -> bool:
        return any(name in names for names in self.taken)

    def avoiding(self, names: AbstractSet[str]) -> "Locals":
        return Locals(*self.taken, names)


def first_free(name: str, is_taken: Callable[[str], bool]) -> str:
    if not is_taken(name):
        return name
    return next(free for n in count(2) if not is_taken(free := f"{name}{n}"))


def widest_type(kind: IntegerType) -> str:
    """The type that takes any number of this kind, with no narrowing."""
    return "long long" if kind.highest < 2**63 else "unsigned long long"


def integer_literal(number: int, *, hexadecimal: bool = False) -> str:
    if number == -(2**63):
        return "(-9223372036854775807LL - 1)"
    # A negated hex literal may be unsigned, so negative numbers stay decimal.
    digits = f"0x{number:X}" if hexadecimal and number >= 0 else str(number)
    return digits + ("ULL" if number >= 2**63 else "" if abs(number) < 2**31 else "LL")


def character_literal(character: str) -> str:
    return "'\\''" if character == "'" else f"'{_ESCAPES[ord(character)]}'"


def string_literal(text: str, *, terminated: bool = False) -> str:
    """The one place where a user's text becomes a C string. `terminated` adds a NUL."""
    if not _NEEDS_NO_ESCAPE.fullmatch(text):
        escaped = "".join(map(_escaped, pairwise(text.encode() + b" ")))
        text = re.sub(r"(?<=\?)\?", r"\\?", escaped)  # No trigraphs.
    return f'"{text}\\0"' if terminated else f'"{text}"'


def _escaped(byte_and_next: tuple[int, int]) -> str:
    byte, following = byte_and_next
    escape = _ESCAPES[byte]
    # MSVC warns of a digit after an octal escape, so the literal is split there.
    return f'{escape}" "' if len(escape) == 4 and chr(following) in "0123456789" else escape


def wrapped_literal(text: str, before: str, after: str) -> str:
    """A literal that suits the prefix, such as L, which the code around it gives it."""
    prefixes, literal = "|".join(LITERAL_PREFIXES), r'"(?:\\.|[^"\\])*"'
    # Adjacent literals are one, so the prefix of any is the prefix of all.
    prefix = re.search(rf"\b({prefixes})(?:{literal}\s*)*$", before)
    prefix = prefix or re.match(rf'(?:\s*{literal})*\s*({prefixes})"', after)
    # Macros of Windows, wxWidgets and Qt may put a prefix on their argument.
    widening = r"\b(?:_{0,2}TEXT|__?T|OLESTR|wx[ST]|QStringLiteral)\s*\(\s*$"
    if not (prefix or re.search(widening, before)):
        return string_literal(text)

    def escaped(found: re.Match[str]) -> str:
        if found[1]:
            units = found[1].encode("utf-8" if prefix and prefix[1] == "u8" else "latin-1")
            return "".join(f"\\{unit:03o}" for unit in units)
        code = ord(found[0])
        if code < 128:
            return _NAMED_ESCAPES.get(code, "\\?")
        return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"

    # C has no universal name for a control character. MSVC warns of a digit after an octal escape.
    needs_escape = r'([\0-\x08\x0b-\x1f\x7f-\x9f][0-9]*)|[^ -~]|["\\]|(?<=\?)\?'
    return f'"{re.sub(needs_escape, escaped, text)}"'


def message_literal(text: str) -> str:
    """A literal for the compiler to show. C++26 allows no octal escape in one."""
    runs = re.split(r"([^ -~])", _printable(text))
    parts = (f"\\U{ord(r):08X}" if i % 2 else string_literal(r)[1:-1] for i, r in enumerate(runs))
    return f'"{"".join(parts)}"'


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def readable_literal(text: str) -> str:
    return string_literal(text) + escapes_comment(text)


def escapes_comment(text: str) -> str:
    """What follows a literal, to show what its escapes stand for."""
    return "" if text.isascii() else f" /* {comment_text(text)} */"


def without_literals(code: str) -> str:
    return COMMENT_OR_LITERAL.sub('""', code)


def comment_lines(text: str) -> list[str]:
    """`text` as lines that are safe inside a block comment."""
    # These would end the comment, nest one, or splice its line.
    text = text.replace("*/", "* /").replace("/*", "/ *").replace("??/", "?? /")
    return [_printable(line).rstrip() for line in text.strip().splitlines()]


def comment_text(text: str) -> str:
    """`text` as one line that is safe inside a block comment."""
    return " ".join(comment_lines(text))


def with_block_comments(code: str) -> str:
    def block(found: re.Match[str]) -> str:
        text = found.group()
        return f"/* {comment_text(text[2:])} */" if text.startswith("//") else text

    return COMMENT_OR_LITERAL.sub(block, code)


def indent_code(code: str, margin: str = "  ") -> str:
    """Indent statements, but no directive, and no line whose leading space would be content."""
    if 'R"' not in code and "\\\n" not in code:  # By far the commonest case.
        return _START_OF_STATEMENT.sub(margin, code)
    raw_strings = re.finditer(r'(?s)R"([^\s()\\]{0,16})\(.*?\)\1"', code)
    raw = [range(*found.span()) for found in raw_strings]
    lines, offset, continued = [], 0, False
    for line in code.split("\n"):
        fixed = continued or line[:1] in ("", "#") or any(offset in span[1:] for span in raw)
        lines.append(line if fixed else margin + line)
        offset += len(line) + 1
        continued = line.endswith("\\")
    return "\n".join(lines)


def operand(expression: str) -> str:
    """`expression`, in brackets if it could lose its meaning beside an operator or a cast."""
    unary = r"(?:\([\w ]+\))*[\w:]+(?:\[[^\[\]]*\]|\([^()]*\)|(?:\.|->)\w+)*"
    return expression if re.fullmatch(unary, expression) else f"({expression})"


def around_name(type_name: str) -> tuple[str, str]:
    """The parts of a type before and after the name, as a pointer to a function needs."""
    for found in re.finditer(r"\((?:\w+::)*\s*[*&][\s*&]*(?:const\s*)?(?=\))", type_name):
        before = type_name[: found.end()]
        if before.count("<") == before.count(">"):
            return before, type_name[found.end() :]
    return type_name, ""


def nested_tests(condition: str) -> list[list[str]]:
    """The ways in which a condition can hold, each as #ifs from the outermost.

    `defined(M) && M(2)` does not compile where M is no macro, so the call gets an #if of its own.
    """
    if not re.search(r"\) && \(.*\b(?!defined\b)\w+ ?\(", condition):
        return [[condition]]
    depths = _depths(condition)
    for operator in (" || ", " && "):
        joints = re.finditer(re.escape(f"){operator}("), condition)
        cuts = [found.start() + 1 for found in joints if not depths[found.start()]]
        ends = pairwise([-len(operator), *cuts, len(condition)])
        terms = [condition[start + len(operator) : end] for start, end in ends]
        if cuts and all(term[0] == "(" and 0 not in _depths(term)[:-1] for term in terms):
            each = [nested_tests(term[1:-1]) for term in terms]
            if operator == " || ":
                return list(chain.from_iterable(each))
            return [list(chain.from_iterable(way)) for way in product(*each)]
    return [[condition]]


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    return list(accumulate((c == "(") - (c == ")") for c in text))
