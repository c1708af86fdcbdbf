"""Text to tokens, and small questions about runs of them."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# No part can fail once it has started, so that damaged text takes linear time too.
# None repeats a group for each escape, since every repetition takes memory.
_COMMENT = r"//[^\n]*(?:(?<=\\)\n[^\n]*)*|/\*.*?(?:\*/|\Z)"
_QUOTED = "|".join(rf"{q}[^{q}\\\n]*(?:{q}|.*?(?<!\\)(?:\\\\)*(?:{q}|(?=\n)|\Z)|.*)" for q in "\"'")
# A long run of numbers is data, and is one token.
_PROPER = rf"""
    (?:[0-9]\w{{0,20}}\s{{0,20}},\s{{0,80}}-?){{256,4096}}[0-9]\w*
  |    (?:u8|[uUL])?R"(?P<fence>[^\s()\\"]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z)
  | (?:u8|[uUL])?(?:{_QUOTED})
  | \.?[0-9](?:[eEpP][-+]|'\w|[\w.])* | [\w$]+
  | :: | -> | \#\# | \.\.\. | && | \|\| | \+\+ | -- | <<=? | >>=? | [-+*/%&|^!=<>]= | [^\s\\]"""
_DIRECTIVE = rf"""^[ \t]*\#(?:[^\n\\/"']+|\\.|{_COMMENT}|{_QUOTED}|/)*"""
_FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE
_USUAL = r"[(),;{}] | [A-KM-QSTV-Za-tv-z_][\w$]*"  # Only for speed. None of these starts a literal.
_IN_FILE = re.compile(
    rf"{_USUAL}|(?P<directive>{_DIRECTIVE})|(?P<skip>[ \t]{{4,}}|{_COMMENT})|(?=\S)(?:{_PROPER})",
    _FLAGS,
)
_IN_LINE = re.compile(rf"{_USUAL}|(?P<skip>{_COMMENT})|{_PROPER}", _FLAGS)
_NAME = re.compile(r"(?!\d)[\w$]+")
_STRING = re.compile(r'(?:u8|[uUL])?R?"')

PLAIN_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)  # In the gap between two tokens.
OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")
_ATTRIBUTES = frozenset({"__attribute__", "__attribute", "__declspec", "alignas", "_Alignas"})
_ATTRIBUTE_STARTS = _ATTRIBUTES | {"["}

Path = tuple[str, ...]  # A qualified name.


class Guard(NamedTuple):
    """One branch of an #if, as a condition that stands alone."""

    condition: str
    start: int  # Of the #if, which its other branches share.


class Origin:
    """One use of an object-like macro, which the tokens that it made have in common."""

    def __init__(self, name: str) -> None:
        self.name = name


class Token:
    """As it is written. There can be millions, so it holds little."""

    __slots__ = ("guards", "spaced", "start", "text")
    made = False
    final = False  # A macro's name, met inside its own expansion.
    origin: Origin | None = None

    def __init__(self, text: str, start: int = 0, spaced: bool = True) -> None:
        self.text = text
        self.start = start
        self.spaced = spaced
        self.guards: tuple[Guard, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name(self) -> bool:
        return _NAME.fullmatch(self.text) is not None

    @property
    def is_string(self) -> bool:
        return _STRING.match(self.text) is not None

    @property
    def is_directive(self) -> bool:
        return self.text[0] == "#" and self.text not in ("#", "##")

    @property
    def looks_like_macro(self) -> bool:
        return self.text.isupper() and self.is_name


class PlacedToken(Token):
    """A directive; or what a macro or an #include made, which has the place of the whole call."""

    __slots__ = ("_end", "final", "made", "origin")

    def __init__(self, text: str, start: int, end: int, spaced: bool, made: bool = True) -> None:
        self.text, self.start, self.spaced, self.guards = text, start, spaced, ()
        self._end = end
        self.made = made
        self.final = False
        self.origin = None

    @property
    def end(self) -> int:
        return self._end


Tokens = Sequence[Token]


def lex(text: str, *, directives: bool = False) -> list[Token]:
    return list(stream(text, directives=directives))


def stream(text: str, *, directives: bool = False, start: int = 0) -> Iterator[Token]:
    """With `directives`, each is one token."""
    last = -1
    for found in (_IN_FILE if directives else _IN_LINE).finditer(text, start):
        kind = found.lastgroup
        if kind == "skip":
            continue
        start, end = found.span()
        if kind == "directive":
            yield PlacedToken("# " + found.group().lstrip()[1:], start, end, True, made=False)
        else:
            yield Token(sys.intern(found.group()), start, start != last)
        last = end


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def text_at(tokens: Tokens, index: int) -> str:
    return tokens[index].text if 0 <= index < len(tokens) else ""


def spell(tokens: Tokens) -> str:
    """The tokens on one line, with a space wherever the source had any."""
    return "".join(" " * token.spaced + token.text for token in tokens).strip()


def closing(tokens: Tokens, index: int) -> int:
    """Where the bracket at `index` closes; past the end if it never does."""
    # Braces are counted alone, so that a stray bracket harms one block at most.
    openers, closers = ("{", "}") if tokens[index].text == "{" else (OPENERS, CLOSERS)
    depth = 0
    for at in range(index, len(tokens)):
        text = tokens[at].text
        if text in openers:
            depth += 1
        elif text in closers:
            depth -= 1
            if not depth:
                return at
    return len(tokens)


def outer(tokens: Tokens, start: int = 0) -> Iterator[int]:
    """The indexes outside all brackets, and those of the opening brackets."""
    while start < len(tokens):
        yield start
        start = (closing(tokens, start) if tokens[start].text in OPENERS else start) + 1


def find(tokens: Tokens, *wanted: str, start: int = 0) -> int | None:
    return next((i for i in outer(tokens, start) if tokens[i].text in wanted), None)


def split(tokens: Tokens, separator: str) -> list[Tokens]:
    cuts = [-1, *(i for i in outer(tokens) if tokens[i].text == separator), len(tokens)]
    return [tokens[cuts[i] + 1 : cuts[i + 1]] for i in range(len(cuts) - 1)]


def enclosed(tokens: Tokens, opener: str) -> bool:
    return text_at(tokens, 0) == opener and closing(tokens, 0) == len(tokens) - 1


def unbracketed(tokens: Tokens) -> Tokens:
    for _ in range(16):
        if not enclosed(tokens, "("):
            break
        tokens = tokens[1:-1]
    return tokens


def path(tokens: Tokens) -> Path | None:
    """`a::b` as a path, if the tokens are just that."""
    if len(tokens) == 1:
        return (tokens[0].text,) if tokens[0].is_name else None
    tokens = unbracketed(tokens)
    tokens = tokens[1:] if text_at(tokens, 0) == "::" else tokens
    if len(tokens) % 2 == 0 or any(token.text != "::" for token in tokens[1::2]):
        return None
    return tuple(texts(tokens[::2])) if all(token.is_name for token in tokens[::2]) else None


def call(tokens: Tokens) -> tuple[Tokens, list[Tokens]] | None:
    """What is called, and its arguments, if the tokens end in a call."""
    last = max(outer(tokens), default=0)
    if last and tokens[last].text in ("(", "{") and closing(tokens, last) == len(tokens) - 1:
        return tokens[:last], split(tokens[last + 1 : -1], ",")
    return None


def uncast(tokens: Tokens) -> Tokens:
    """`x`, from `(T)x` or `static_cast<T>(x)`."""
    for _ in range(4):
        if text_at(tokens, 0) not in ("(", "static_cast"):
            break
        tokens = unbracketed(tokens)
        if text_at(tokens, 0) == "static_cast" and (found := call(tokens)):
            if found[0][-1].text != ">" or find(found[0], "(") is not None:
                break
            tokens = found[1][0]
        elif text_at(tokens, 0) == "(" and (rest := tokens[closing(tokens, 0) + 1 :]):
            if not (path(rest) or enclosed(rest, "(")):
                break
            tokens = rest
    return tokens


def after_angles(tokens: Tokens, index: int) -> int:
    """The index after the template brackets that open at `index`."""
    depth = 0
    for at in outer(tokens, index):
        depth += {"<": 1, ">": -1, ">>": -2}.get(tokens[at].text, 0)
        if depth <= 0:
            return at + 1
    return len(tokens)


def names_in(tokens: Tokens) -> set[str]:
    """Those that stand for themselves, and are no member of something before them."""
    before = ["", *texts(tokens)]
    return {
        t.text for t, b in zip(tokens, before, strict=False) if t.is_name and b not in (".", "->")
    }


def without_attributes(tokens: Tokens) -> list[Token]:
    if _ATTRIBUTE_STARTS.isdisjoint(texts(tokens)):
        return list(tokens)
    kept, index = [], 0
    while index < len(tokens):
        text, following = tokens[index].text, text_at(tokens, index + 1)
        if text == following == "[":
            index = closing(tokens, index)
        elif text in _ATTRIBUTES and following == "(":
            index = closing(tokens, index + 1)
        else:
            kept.append(tokens[index])
        index += 1
    return kept


def without_template_arguments(declaration: Tokens) -> Tokens:
    """Those of the declared type, whose commas part no declarators."""
    first = find(declaration, "<", "=", "(", "{", "[")
    if first is None or declaration[first].text != "<":
        return declaration
    return [*declaration[:first], *declaration[after_angles(declaration, first) :]]
