"""Takes the directives out of a file's tokens, and gives each token the #ifs around it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from enumsmith.importer.syntax.tokens import (
    CLOSERS,
    OPENERS,
    Guard,
    PlacedToken,
    Token,
    lex,
    spell,
    text_at,
    texts,
)
from enumsmith.model.conditions import all_of

INCLUDE = "#include"
_PARTS = re.compile(r"#(?:\s|\\\n)*(\w*)(.*)", re.DOTALL)
_WORD = re.compile(r"(?:\s|\\\n)*([\w$]+)(.*)", re.DOTALL)
_DEFINED = re.compile(r"(!?) ?defined ?(?:\( ?(\w+) ?\)|(\w+))")
_HEADER = re.compile(r'\s*(<[^>\n]+>|"[^"\n]+")')
_DEEPEST = 200

# Whether the compiler saw any code between two offsets.
Seen = Callable[[int, int], bool]


# The text of a header, from its name with the quotes, if it can be found.
Fetch = Callable[[str], str | None]


class IncludedToken(PlacedToken):
    """From a file that is included in the middle of a declaration, as a list of rows is."""

    __slots__ = ()


class MacroDefinition(NamedTuple):
    start: int
    text: str | None  # All after the macro's name. None for an #undef.
    guards: tuple[Guard, ...] = ()


class IncludeLine(NamedTuple):
    header: str  # With its quotes or angle brackets.
    guards: tuple[Guard, ...]
    end: int
    is_outermost: bool


@dataclass
class Stripped:
    tokens: list[Token] = field(default_factory=list)
    definitions: dict[str, list[MacroDefinition]] = field(default_factory=dict)
    includes: list[IncludeLine] = field(default_factory=list)
    include_guard: str | None = None
    opening: int = 0  # Where the include guard's lines end.
    unread: list[int] = field(default_factory=list)  # Pragmas, and #ifs that lost a branch.


@dataclass
class _Group:
    """An #if, up to its #endif."""

    start: int
    around: tuple[Guard, ...]
    dead_around: bool
    tests: list[str] = field(default_factory=list)
    branches: list[tuple[int, int]] = field(default_factory=list)  # First token, and offset.
    decided: bool = False


def parts(directive: Token) -> tuple[str, str]:
    """A directive's keyword, and the rest."""
    found = _PARTS.match(directive.text)
    return (found[1], found[2]) if found else ("", "")


def definition(keyword: str, rest: str) -> tuple[str, str | None] | None:
    found = _WORD.match(rest) if keyword in ("define", "undef") else None
    return (found[1], found[2] if keyword == "define" else None) if found else None


def negated(condition: str) -> str:
    if found := _DEFINED.fullmatch(condition):
        return f"{'' if found[1] else '!'}defined({found[2] or found[3]})"
    return f"!({condition})"


def strip(
    tokens: list[Token], cpp: bool | None, seen: Seen | None = None, fetch: Fetch | None = None
) -> Stripped:
    """If `cpp` is None, the code that is for one language alone is left out."""
    return _Stripper(tokens, cpp, seen, fetch).run()


class _Stripper:
    def __init__(
        self, tokens: list[Token], cpp: bool | None, seen: Seen | None, fetch: Fetch | None
    ) -> None:
        self.fetch = fetch
        self.braces: list[int] = []  # Those that are open, among the kept tokens.
        self.settled: set[str] = set()  # The macros that the included rows set themselves.
        self.tokens = tokens
        self.seen = seen
        self.known = {"0": False, "1": True, "false": False}
        for test in ("__cplusplus", "defined(__cplusplus)"):
            self.known |= {test: bool(cpp), negated(test): cpp is False}
        self.result = Stripped()
        self.groups: list[_Group] = []
        self.guards: tuple[Guard, ...] = ()
        self.dead = False

    def run(self) -> Stripped:
        kept = self.result.tokens
        for index, token in enumerate(self.tokens):
            if token.text[0] == "#" and token.is_directive:
                self._directive(token, index)
            elif not self.dead:
                token.guards = self.guards
                if token.text == "{":
                    self.braces.append(len(kept))
                elif token.text == "}" and self.braces:
                    self.braces.pop()
                kept.append(token)
        return self.result

    def _directive(self, token: Token, index: int) -> None:
        keyword, rest = parts(token)
        if keyword in ("if", "ifdef", "ifndef"):
            self.groups.append(_Group(token.start, self.guards, self.dead))
            test = _test(keyword, rest)
            self._branch("1" if self._is_include_guard(test, index) else self._settle(test), token)
        elif keyword in ("elif", "elifdef", "elifndef", "else") and self.groups:
            self._branch("1" if keyword == "else" else _test(keyword[2:], rest), token)
        elif keyword == "endif" and self.groups:
            group = self.groups.pop()
            self.guards, self.dead = group.around, group.dead_around
            self._keep_one_branch(group, token.start, text_at(self.tokens, index + 1))
        elif self.dead:
            return
        elif found := definition(keyword, rest):
            entry = MacroDefinition(token.start, found[1], self.guards)
            self.result.definitions.setdefault(found[0], []).append(entry)
        elif keyword in ("include", "include_next", "import"):
            self._include(token, _HEADER.match(rest))
        elif keyword == "pragma" and rest.split() == ["once"]:
            self.result.include_guard = self.result.include_guard or "pragma"
            self.result.opening = self.result.opening if token.made else token.end
        elif keyword:
            self.result.unread.append(token.start)

    def _include(self, token: Token, header: re.Match[str] | None) -> None:
        if header and self.fetch and not token.made and self._is_in_declaration():
            text = self.fetch(header[1])
            if text is not None and (rows := _placed_rows(text, token)):
                self._splice(rows)
                return
        if header:
            line = IncludeLine(header[1], self.guards, token.end, not self.braces)
            self.result.includes.append(line)
        token.text, token.guards = INCLUDE, self.guards
        self.result.tokens.append(token)

    def _is_in_declaration(self) -> bool:
        if not self.braces:
            return False
        before = texts(self.result.tokens[max(0, self.braces[-1] - 40) : self.braces[-1]])
        head = set(takewhile(lambda word: word not in (";", "{", "}", INCLUDE), reversed(before)))
        return bool(head & {"enum", "=", "switch"}) or (
            ")" in before[-1:] and "namespace" not in head
        )

    def _splice(self, rows: list[Token]) -> None:
        own = (definition(*parts(token)) for token in rows if token.is_directive)
        self.settled = {found[0] for found in own if found}
        outer, self.tokens = self.tokens, rows
        self.run()
        self.tokens, self.settled = outer, set()

    def _settle(self, test: str) -> str:
        """A list of rows asks whether its includer has defined the macro of a row."""
        found = _DEFINED.fullmatch(test) if self.tokens[0].made else None
        name = (found[2] or found[3]) if found else ""
        earlier = self.result.definitions.get(name, [])
        is_defined = bool(earlier) and earlier[-1].text is not None
        is_certain = not earlier or earlier[-1].guards == self.guards[: len(earlier[-1].guards)]
        if found and is_certain and (is_defined or name in self.settled):
            return "1" if is_defined != bool(found[1]) else "0"
        return test

    def _is_include_guard(self, test: str, index: int) -> bool:
        if self.tokens[index].made:
            return False
        following = [parts(token) for token in self.tokens[index + 1 : index + 3]]
        found = definition(*following[0]) if len(following) == 2 else None
        if not found or found[1] is None or test != f"!defined({found[0]})":
            return False
        if following[1][0] in ("endif", "else") or spell(lex(found[1])) not in ("", "1"):
            return False  # A default for a setting.
        if not self.result.tokens and len(self.groups) == 1:
            self.result.include_guard = found[0]
            self.result.opening = self.tokens[index + 1].end
        return True

    def _branch(self, test: str, token: Token) -> None:
        group = self.groups[-1]
        truth = self.known.get(test)
        self.dead = group.dead_around or group.decided or truth is False
        self.guards = group.around
        if self.dead:
            return
        condition = all_of(*map(negated, group.tests[:_DEEPEST]), None if truth else test)
        if condition and len(self.guards) < _DEEPEST:
            self.guards += (Guard(condition, group.start),)
            group.branches.append((len(self.result.tokens), token.start))
        group.tests.append(test)
        group.decided = bool(truth)

    def _keep_one_branch(self, group: _Group, end: int, following: str) -> None:
        """Branches that each open the same block cannot all stay."""
        kept = self.result.tokens
        ends = [*group.branches[1:], (len(kept), end)]
        runs = [(kept[a[0] : b[0]], a[1], b[1]) for a, b in zip(group.branches, ends, strict=False)]
        if not any(_is_partial(run, following) for run, _, _ in runs):
            return
        chosen = next((run for run, *span in runs if not self.seen or self.seen(*span)), [])
        for token in chosen:
            token.guards = tuple(guard for guard in token.guards if guard.start != group.start)
        kept[group.branches[0][0] :] = chosen
        self.result.unread.append(group.start)
        surplus = sum(_depth(run) for run, _, _ in runs) - _depth(chosen)
        del self.braces[max(0, len(self.braces) - surplus) :]


def _depth(run: list[Token]) -> int:
    return sum((token.text == "{") - (token.text == "}") for token in run)


def _placed_rows(text: str, include: Token) -> list[Token]:
    """Macros take effect by their place, so the file may set them only before or after its rows."""
    end = include.end
    return [
        IncludedToken(token.text, include.start + step, end, token.spaced)
        for step, run in enumerate(_around_rows(text))
        for token in run
    ]


@lru_cache(maxsize=2)  # One list is included again and again.
def _around_rows(text: str) -> list[list[Token]]:
    """The tokens before the rows, of them, and after them. Nothing if they hold a #define."""
    tokens = lex(text, directives=True)
    code = [index for index, token in enumerate(tokens) if not token.is_directive]
    start, end = (code[0], code[-1] + 1) if code else (len(tokens), len(tokens))
    if any(token.text[0] == "#" and definition(*parts(token)) for token in tokens[start:end]):
        return []
    return [tokens[:start], tokens[start:end], tokens[end:]]


def _is_partial(run: list[Token], following: str) -> bool:
    if following == "{" and run and run[-1].text not in (",", ";", "{", "}", INCLUDE):
        return True
    return sum((t.text in OPENERS) - (t.text in CLOSERS) for t in run) != 0


def _test(keyword: str, rest: str) -> str:
    text = spell(lex(rest))
    if keyword != "if":
        text = f"{'!' * (keyword == 'ifndef')}defined({text.partition(' ')[0]})"
    return negated(negated(text)) if _DEFINED.fullmatch(text) else text or "0"
