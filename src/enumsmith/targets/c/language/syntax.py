"""C's lexical facts: keywords, literals and comments."""

import re
from itertools import pairwise

from enumsmith.model import IntegerType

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


def widest(kind: IntegerType) -> str:
    """The type that takes any number of this kind, with no narrowing."""
    return "long long" if kind.highest < 2**63 else "unsigned long long"


def integer_literal(number: int, *, hexadecimal: bool = False) -> str:
    if number == -(2**63):
        return "(-9223372036854775807LL - 1)"
    # A negated hex literal may be unsigned, so negative numbers stay decimal.
    digits = f"0x{number:X}" if hexadecimal and number >= 0 else str(number)
    return digits + ("ULL" if number >= 2**63 else "" if abs(number) < 2**31 else "LL")


_NAMED_ESCAPES = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n", ord("\t"): "\\t"}
# Three octal digits end an escape whatever follows, and mean the same in every source charset.
_ESCAPES = [_NAMED_ESCAPES.get(b, chr(b) if 32 <= b < 127 else f"\\{b:03o}") for b in range(256)]
_PLAIN = re.compile(r"[ !#->@-\[\]-~]*")


def string_literal(text: str, *, terminated: bool = False) -> str:
    """The one place where a user's text becomes a C string. `terminated` adds a NUL."""
    if not _PLAIN.fullmatch(text):
        escaped = "".join(map(_escaped, pairwise(text.encode() + b" ")))
        text = re.sub(r"(?<=\?)\?", r"\\?", escaped)  # No trigraphs.
    return f'"{text}\\0"' if terminated else f'"{text}"'


def _escaped(byte_and_next: tuple[int, int]) -> str:
    byte, following = byte_and_next
    escape = _ESCAPES[byte]
    # MSVC warns of a digit after an octal escape, so the literal is split there.
    return f'{escape}" "' if len(escape) == 4 and chr(following) in "0123456789" else escape


# C has no universal name for a control character. MSVC warns of a digit after an octal escape.
_NEEDS_ESCAPE = re.compile(r'([\0-\x08\x0b-\x1f\x7f-\x9f][0-9]*)|[^ -~]|["\\]|(?<=\?)\?')


def unicode_literal(text: str, *, in_utf8: bool) -> str:
    """A literal of characters, not of bytes, to follow a prefix such as L."""

    def escaped(found: re.Match[str]) -> str:
        if found[1]:
            units = found[1].encode("utf-8" if in_utf8 else "latin-1")
            return "".join(f"\\{unit:03o}" for unit in units)
        code = ord(found[0])
        if code < 128:
            return _NAMED_ESCAPES.get(code, "\\?")
        return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"

    return f'"{_NEEDS_ESCAPE.sub(escaped, text)}"'


def readable_literal(text: str) -> str:
    return string_literal(text) + escapes_comment(text)


def escapes_comment(text: str) -> str:
    """What follows a literal, to show what its escapes stand for."""
    return "" if text.isascii() else f" /* {comment_text(text)} */"


def character_literal(character: str) -> str:
    return "'\\''" if character == "'" else f"'{_ESCAPES[ord(character)]}'"


# Gaps that would end a block comment, nest one, or splice its line.
_COMMENT_HAZARD = re.compile(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?\?)(?=/)")


def comment_lines(text: str) -> list[str]:
    """`text` as lines that are safe inside a block comment."""
    lines = _COMMENT_HAZARD.sub(" ", text.strip()).splitlines()
    return ["".join(c if c.isprintable() else " " for c in line).rstrip() for line in lines]


def comment_text(text: str) -> str:
    """`text` as one line that is safe inside a block comment."""
    return " ".join(comment_lines(text))


COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|(R"([^\s()\\]{0,16})\(.*?\)\2"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""",
    re.DOTALL,
)


def with_block_comments(code: str) -> str:
    def block(found: re.Match[str]) -> str:
        text = found.group()
        return f"/* {comment_text(text[2:])} */" if text.startswith("//") else text

    return COMMENT_OR_LITERAL.sub(block, code)


def message_literal(text: str) -> str:
    """A literal for the compiler to show. C++26 allows no octal escape in one."""
    runs = re.split(r"([^ -~])", "".join(c if c.isprintable() else " " for c in text))
    parts = (f"\\U{ord(r):08X}" if i % 2 else string_literal(r)[1:-1] for i, r in enumerate(runs))
    return f'"{"".join(parts)}"'


_RAW_STRING = re.compile(r'R"([^\s()\\]{0,16})\(.*?\)\1"', re.DOTALL)


def raw_strings(code: str) -> list[range]:
    return [range(*found.span()) for found in _RAW_STRING.finditer(code)] if 'R"' in code else []


_START_OF_STATEMENT = re.compile(r"^(?=[^#\n])", re.MULTILINE)


def indent(code: str, margin: str = "  ") -> str:
    """Indent statements, but no directive, and no line whose leading space would be content."""
    raw = raw_strings(code)
    if not raw and "\\\n" not in code:  # By far the commonest case.
        return _START_OF_STATEMENT.sub(margin, code)
    lines, offset, continued = [], 0, False
    for line in code.split("\n"):
        fixed = continued or line[:1] in ("", "#") or any(offset in span[1:] for span in raw)
        lines.append(line if fixed else margin + line)
        offset += len(line) + 1
        continued = line.endswith("\\")
    return "\n".join(lines)


_UNARY = re.compile(r"(?:\([\w ]+\))*[\w:]+(?:\[[^\[\]]*\]|\([^()]*\)|(?:\.|->)\w+)*")


def operand(expression: str) -> str:
    """`expression`, in brackets if it could lose its meaning beside an operator or a cast."""
    return expression if _UNARY.fullmatch(expression) else f"({expression})"


_POINTER_DECLARATOR = re.compile(r"\((?:\w+::)*\s*[*&][\s*&]*(?:const\s*)?(?=\))")


def around_name(type_name: str) -> tuple[str, str]:
    """The parts of a type before and after the name, as a pointer to a function needs."""
    for found in _POINTER_DECLARATOR.finditer(type_name):
        before = type_name[: found.end()]
        if before.count("<") == before.count(">"):
            return before, type_name[found.end() :]
    return type_name, ""
