"""Takes the directives out of a file's tokens, and gives each token the #ifs around it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from enumsmith.importer.syntax.tokens import CLOSERS, OPENERS, Guard, Token, lex, spell, text_at
from enumsmith.model.conditions import all_of

INCLUDE = "#include"
_PARTS = re.compile(r"#(?:\s|\\\n)*(\w*)(.*)", re.DOTALL)
_WORD = re.compile(r"(?:\s|\\\n)*([\w$]+)(.*)", re.DOTALL)
_DEFINED = re.compile(r"(!?) ?defined ?(?:\( ?(\w+) ?\)|(\w+))")
_HEADER = re.compile(r'\s*(<[^>\n]+>|"[^"\n]+")')
_DEEPEST = 200

# Whether the compiler saw any code between two offsets.
Seen = Callable[[int, int], bool]


class MacroDefinition(NamedTuple):
    start: int
    text: str | None  # All after the macro's name. None for an #undef.
    guards: tuple[Guard, ...] = ()


class IncludeLine(NamedTuple):
    header: str  # With its quotes or angle brackets.
    guards: tuple[Guard, ...]


@dataclass
class Stripped:
    tokens: list[Token] = field(default_factory=list)
    definitions: dict[str, list[MacroDefinition]] = field(default_factory=dict)
    includes: list[IncludeLine] = field(default_factory=list)
    include_guard: str | None = None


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


def strip(tokens: list[Token], cpp: bool | None, seen: Seen | None = None) -> Stripped:
    """If `cpp` is None, the code that is for one language alone is left out."""
    return _Stripper(tokens, cpp, seen).run()


class _Stripper:
    def __init__(self, tokens: list[Token], cpp: bool | None, seen: Seen | None) -> None:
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
                kept.append(token)
        return self.result

    def _directive(self, token: Token, index: int) -> None:
        keyword, rest = parts(token)
        if keyword in ("if", "ifdef", "ifndef"):
            self.groups.append(_Group(token.start, self.guards, self.dead))
            test = _test(keyword, rest)
            self._branch("1" if self._is_include_guard(test, index) else test, token)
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
            if header := _HEADER.match(rest):
                self.result.includes.append(IncludeLine(header[1], self.guards))
            token.text, token.guards = INCLUDE, self.guards
            self.result.tokens.append(token)
        elif keyword == "pragma" and rest.split() == ["once"]:
            self.result.include_guard = self.result.include_guard or "pragma"

    def _is_include_guard(self, test: str, index: int) -> bool:
        following = [parts(token) for token in self.tokens[index + 1 : index + 3]]
        found = definition(*following[0]) if len(following) == 2 else None
        if not found or found[1] is None or test != f"!defined({found[0]})":
            return False
        if following[1][0] in ("endif", "else") or spell(lex(found[1])) not in ("", "1"):
            return False  # A default for a setting.
        if not self.result.tokens and len(self.groups) == 1:
            self.result.include_guard = found[0]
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


def _is_partial(run: list[Token], following: str) -> bool:
    if following == "{" and run and run[-1].text not in (",", ";", "{", "}", INCLUDE):
        return True
    return sum((t.text in OPENERS) - (t.text in CLOSERS) for t in run) != 0


def _test(keyword: str, rest: str) -> str:
    text = spell(lex(rest))
    if keyword != "if":
        text = f"{'!' * (keyword == 'ifndef')}defined({text.partition(' ')[0]})"
    return negated(negated(text)) if _DEFINED.fullmatch(text) else text or "0"
