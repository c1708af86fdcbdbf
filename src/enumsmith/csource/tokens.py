"""Text to tokens."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# No part can fail once it has started, so that damaged text takes linear time too.
# None repeats a group for each escape, since every repetition takes memory.
COMMENT = r"//[^\n]*(?:(?<=\\)\n[^\n]*)*|/\*.*?(?:\*/|\Z)"
_QUOTED = "|".join(rf"{q}[^{q}\\\n]*(?:{q}|.*?(?<!\\)(?:\\\\)*(?:{q}|(?=\n)|\Z)|.*)" for q in "\"'")
# A long run of numbers is data, and is one token.
_PROPER = rf"""
    (?:[0-9]\w{{0,20}}\s{{0,20}},\s{{0,80}}-?){{256,4096}}[0-9]\w*
  |    (?:u8|[uUL])?R"(?P<fence>[^\s()\\"]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z)
  | (?:u8|[uUL])?(?:{_QUOTED})
  | \.?[0-9](?:[eEpP][-+]|'\w|[\w.])* | [\w$]+
  | :: | -> | \#\# | \.\.\. | && | \|\| | \+\+ | -- | <<=? | >>=? | [-+*/%&|^!=<>]= | [^\s\\]"""
DIRECTIVE_REST = rf"""(?:[^\n\\/"']+|\\.|{COMMENT}|{_QUOTED}|/)*"""
_DIRECTIVE = rf"^[ \t]*\#{DIRECTIVE_REST}"
_FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE
_USUAL = r"[(),;{}] | [A-KM-QSTV-Za-tv-z_][\w$]*"  # Only for speed. None of these starts a literal.
_IN_FILE = (  # Compiled on demand: that is slow, and most scans do not need it.
    rf"{_USUAL}|(?P<directive>{_DIRECTIVE})|(?P<skip>[ \t]{{4,}}|{COMMENT})|(?=\S)(?:{_PROPER})"
)
_IN_LINE = re.compile(rf"{_USUAL}|(?P<skip>{COMMENT})|(?=\S)(?:{_PROPER})", _FLAGS)
_NAME = re.compile(r"(?!\d)[\w$]+")
_STRING = re.compile(r'(?:u8|[uUL])?R?"')

PLAIN_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)  # In the gap between two tokens.
# In the name of a macro that most likely stands for an attribute.
ATTRIBUTE_MACRO = re.compile(
    r"(?i)deprecat|availab|attribute|unused|_api|export|since|fall_?thr|(?:^|_)(?:packed|final)$"
)
OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")


class IfBranch(NamedTuple):
    """One branch of an #if, as a condition that stands alone."""

    condition: str
    start: int  # Of the #if, which its other branches share.
    is_guard: bool = False  # It only keeps what it holds from being declared twice.


IfBranches = tuple[IfBranch, ...]  # From the outermost.


def is_within(inner: IfBranches, outer: IfBranches) -> bool:
    """Whether code under `inner` is compiled only where code under `outer` is."""
    return inner[: len(outer)] == outer


def are_exclusive(first: IfBranches, second: IfBranches) -> bool:
    """Whether they lie in two branches of one #if."""
    return any(a.start == b.start and a != b for a, b in zip(first, second, strict=False))


def all_under(branches: IfBranches, tokens: Iterable["Token"]) -> bool:
    """Whether every token is under just these #ifs."""
    return all(token.branches == branches for token in tokens)


class MacroUse:
    """One use of an object-like macro, which the tokens that it made have in common."""

    def __init__(self, name: str) -> None:
        self.name = name


class Token:
    """As it is written. There can be millions, so it holds little."""

    __slots__ = ("branches", "spaced", "start", "text")
    is_expanded = False
    no_expand = False  # A macro's name, met inside its own expansion.
    origin: MacroUse | None = None
    guess = ""  # The macro that made it or may replace it, if a build may define that otherwise.

    def __init__(self, text: str, start: int = 0, spaced: bool = True) -> None:
        self.text = text
        self.start = start
        self.spaced = spaced
        self.branches: IfBranches = ()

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

    __slots__ = ("_end", "guess", "is_expanded", "no_expand", "origin")

    def __init__(
        self, text: str, start: int, end: int, spaced: bool, is_expanded: bool = True
    ) -> None:
        self.text, self.start, self.spaced, self.branches = text, start, spaced, ()
        self._end = end
        self.is_expanded = is_expanded
        self.no_expand = False
        self.origin = None
        self.guess = ""

    @property
    def end(self) -> int:
        return self._end


Tokens = Sequence[Token]


def lex(text: str, *, directives: bool = False) -> list[Token]:
    return list(stream(text, directives=directives))


def stream(
    text: str, *, directives: bool = False, start: int = 0, end: int = sys.maxsize
) -> Iterator[Token]:
    """With `directives`, each is one token."""
    last = -1
    pattern = re.compile(_IN_FILE, _FLAGS) if directives else _IN_LINE
    for found in pattern.finditer(text, start, end):
        kind = found.lastgroup
        if kind == "skip":
            continue
        start, end = found.span()
        if kind == "directive":
            yield PlacedToken(
                "# " + found.group().lstrip()[1:], start, end, True, is_expanded=False
            )
        else:
            yield Token(sys.intern(found.group()), start, start != last)
        last = end


def guess_in(tokens: Iterable[Token]) -> str:
    return next((token.guess for token in tokens if token.guess), "")


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def text_at(tokens: Tokens, index: int) -> str:
    return tokens[index].text if 0 <= index < len(tokens) else ""


def spell(tokens: Tokens) -> str:
    """The tokens on one line, with a space wherever the source had any."""
    return "".join(" " * token.spaced + token.text for token in tokens).strip()
