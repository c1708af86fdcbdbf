"""Takes the directives out of a file's tokens, and gives each token the #ifs around it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress, pairwise, takewhile
from typing import NamedTuple

from enumsmith.csource.tokens import (
    CLOSERS,
    OPENERS,
    IfBranch,
    IfBranches,
    PlacedToken,
    Token,
    is_within,
    lex,
    spell,
    text_at,
    texts,
)
from enumsmith.model import all_of, any_of

INCLUDE = "#include"
_PARTS = re.compile(r"#(?:\s|\\\n)*(\w*)(.*)", re.DOTALL)
_WORD = re.compile(r"(?:\s|\\\n)*([\w$]+)(.*)", re.DOTALL)
DEFINED = re.compile(r"(!?) ?defined ?(?:\( ?(\w+) ?\)|(\w+))")
_HEADER = re.compile(r'\s*(<[^>\n]+>|"[^"\n]+")')
POP_MACRO = r'pop_macro[ \t(]+"'
_POPPED = re.compile(rf"\s*{POP_MACRO}([\w$]+)")
_SCOPE_HEAD = re.compile(r"\bnamespace(?: [\w:]+)*|\b(?:class|struct|union)(?: \w+)+(?= [:{]|$)")
_GUARD_NAME = re.compile(r"^_|_$|(?:^|_)(?i:h|hh|hpp|hxx|inc|inl)(?:_|$)|INCLUDE|GUARD|HEADER")
DEEPEST_IF = 200
_DECIDED = {"0": False, "1": True, "false": False}


# The text of a header, from its name with the quotes, if it can be found.
Fetch = Callable[[str], str | None]


class IncludedToken(PlacedToken):
    """From a file that is included in the middle of a declaration, as an X-macro list is."""

    __slots__ = ()


class MacroDefinition(NamedTuple):
    start: int
    text: str | None  # All after the macro's name. None for an #undef.
    branches: IfBranches = ()
    is_pop: bool = False  # A `#pragma pop_macro`, after which any earlier one may be in force.


class IncludeLine(NamedTuple):
    header: str  # With its quotes or angle brackets.
    branches: IfBranches
    end: int


class ErrorLine(NamedTuple):
    start: int
    text: str
    branches: IfBranches


Definitions = Mapping[str, list[MacroDefinition]]


@dataclass
class Directives:
    macros: dict[str, list[MacroDefinition]] = field(default_factory=dict)
    includes: list[IncludeLine] = field(default_factory=list)
    errors: list[ErrorLine] = field(default_factory=list)
    guards: set[str] = field(default_factory=set)  # The macros of its include guards.
    marks: set[str] = field(default_factory=set)  # Each is defined if its block was compiled.
    undecided: list[int] = field(default_factory=list)  # The #ifs that lost a branch by a guess.
    scope_guessed_at: int | None = None  # The first of them whose branches open different scopes.
    too_deep: set[int] = field(default_factory=set)  # The #ifs whose conditions were cut short.
    # Each directive's offset, with the #ifs around the text after it. None if that is dead.
    regions: list[tuple[int, IfBranches | None]] = field(default_factory=list)


@dataclass
class _Group:
    """An #if, up to its #endif."""

    start: int
    around: IfBranches
    dead_around: bool
    tests: list[str] = field(default_factory=list)
    kept: list[tuple[int, str]] = field(default_factory=list)  # Each branch's first token and test.
    decided: bool = False
    guard: str = ""  # Its macro, if it is an include guard.


class _Layout(NamedTuple):
    """Of a file's #ifs, each by its index among the tokens."""

    ends: dict[int, int]
    with_else: set[int]  # Or with an #elif.


def parts(directive: Token) -> tuple[str, str]:
    """A directive's keyword, and the rest."""
    found = _PARTS.match(directive.text)
    return (found[1], found[2]) if found else ("", "")


def definition(keyword: str, rest: str) -> tuple[str, str | None] | None:
    """The macro that a directive changes, and its text if it defines it."""
    pattern = {"define": _WORD, "undef": _WORD, "pragma": _POPPED}.get(keyword)
    found = pattern.match(rest) if pattern else None
    return (found[1], found[2] if keyword == "define" else None) if found else None


def negated(condition: str) -> str:
    if found := DEFINED.fullmatch(condition):
        return f"{'' if found[1] else '!'}defined({found[2] or found[3]})"
    return f"!({condition})"


def either(first: str | None, second: str | None) -> str | None:
    """The condition of what stands in two branches."""
    return None if first and second == negated(first) else any_of(first, second)


def language_tests(cpp: bool) -> dict[str, bool]:
    """The conditions that the language decides."""
    tests = ("__cplusplus", "defined(__cplusplus)")
    return dict.fromkeys(tests, cpp) | dict.fromkeys(map(negated, tests), not cpp)


def strip(
    tokens: list[Token], fetch: Fetch | None = None, preferred: Mapping[str, bool] | None = None
) -> tuple[list[Token], Directives]:
    """`preferred` are conditions by which to pick among branches that cannot all stay."""
    return _Stripper(tokens, fetch, preferred or {}).run()


class _Stripper:
    def __init__(
        self, tokens: list[Token], fetch: Fetch | None, preferred: Mapping[str, bool]
    ) -> None:
        self.fetch = fetch
        self.braces: list[int] = []  # Those that are open, among the kept tokens.
        self.list_macros: set[str] = set()  # Those that the included X-macro list sets itself.
        self.tokens = tokens
        self.preferred = preferred
        self.result = Directives()
        self.code: list[Token] = []
        self.groups: list[_Group] = []
        self.branches: IfBranches = ()
        self.dead = False

    def run(self) -> tuple[list[Token], Directives]:
        kept = self.code
        for index, token in enumerate(self.tokens):
            if token.text[0] == "#" and token.is_directive:
                self._directive(token, index)
                self.result.regions.append((token.start, None if self.dead else self.branches))
            elif not self.dead:
                token.branches = self.branches
                if token.text == "{":
                    self.braces.append(len(kept))
                elif token.text == "}" and self.braces:
                    self.braces.pop()
                kept.append(token)
        return self.code, self.result

    def _directive(self, token: Token, index: int) -> None:
        keyword, rest = parts(token)
        if keyword in ("if", "ifdef", "ifndef"):
            self.groups.append(_Group(token.start, self.branches, self.dead))
            self._first_branch(_test(keyword, rest), index)
        elif keyword in ("elif", "elifdef", "elifndef", "else") and self.groups:
            self._branch("1" if keyword == "else" else _test(keyword[2:], rest))
        elif keyword == "endif" and self.groups:
            group = self.groups.pop()
            self.branches, self.dead = group.around, group.dead_around
            self._keep_one_branch(group, text_at(self.tokens, index + 1))
        elif self.dead:
            return
        elif found := definition(keyword, rest):
            branches = self.branches
            if self.groups and self.groups[-1].guard == found[0]:  # It may be a default too.
                branches += (IfBranch(f"!defined({found[0]})", self.groups[-1].start),)
            entry = MacroDefinition(token.start, found[1], branches, keyword == "pragma")
            self.result.macros.setdefault(found[0], []).append(entry)
        elif keyword in ("include", "include_next", "import"):
            self._include(token, _HEADER.match(rest))
        elif keyword == "error":
            self.result.errors.append(ErrorLine(token.start, rest, self.branches))

    def _include(self, token: Token, header: re.Match[str] | None) -> None:
        if header and self.fetch and not token.is_expanded and self._is_in_declaration():
            text = self.fetch(header[1])
            if text is not None and (rows := _placed_rows(text, token)):
                self._splice(rows)
                return
        if header:
            line = IncludeLine(header[1], self.branches, token.end)
            self.result.includes.append(line)
        kind = IncludedToken if token.is_expanded else PlacedToken
        mark = kind(INCLUDE, token.start, token.end, token.spaced, token.is_expanded)
        mark.branches = self.branches
        self.code.append(mark)

    def _is_in_declaration(self) -> bool:
        if not self.braces:
            return False
        before = texts(self.code[max(0, self.braces[-1] - 40) : self.braces[-1]])
        head = set(takewhile(lambda word: word not in (";", "{", "}", INCLUDE), reversed(before)))
        return bool(head & {"enum", "=", "switch"}) or (
            ")" in before[-1:] and "namespace" not in head
        )

    def _splice(self, rows: list[Token]) -> None:
        own = (definition(*parts(token)) for token in rows if token.is_directive)
        self.list_macros = {found[0] for found in own if found}
        outer, self.tokens = self.tokens, rows
        self.run()
        self.tokens, self.list_macros = outer, set()

    def _decided_by_includer(self, test: str) -> str:
        """An X-macro list asks whether its includer has defined the macro of a row."""
        found = DEFINED.fullmatch(test) if self.tokens[0].is_expanded else None
        name = (found[2] or found[3]) if found else ""
        earlier = self.result.macros.get(name, [])
        is_defined = bool(earlier) and earlier[-1].text is not None
        is_certain = not earlier or is_within(self.branches, earlier[-1].branches)
        if found and is_certain and (is_defined or name in self.list_macros):
            return "1" if is_defined != bool(found[1]) else "0"
        return test

    def _first_branch(self, test: str, index: int) -> None:
        """`#ifndef X`, `#define X` starts an include guard, or else a default.

        A guard has no value, a name like FILE_H, and the whole file in it. Two of these will do.
        """
        following = [parts(token) for token in self.tokens[index + 1 : index + 3]]
        found = definition(*following[0]) if len(following) == 2 else None
        name, text = found or ("", None)
        if text is not None and not text.strip() and self._guards_in_part(test, name):
            self.result.marks.add(name)
            self._branch(f"defined({name})")
            return
        if (
            text is None
            or test != f"!defined({name})"
            or following[1][0] in ("endif", "else")
            or self.tokens[index].is_expanded
            or self._is_in_declaration()
        ):
            self._branch(self._decided_by_includer(test))
            return
        value, has_name = spell(lex(text)), _GUARD_NAME.search(name) is not None
        named_and_empty = has_name and not value and index not in self._layout.with_else
        if named_and_empty or ((has_name or not value) and self._holds_file(index)):
            self.groups[-1].guard = name
            self.result.guards.add(name)
            self._branch("1")
        else:
            # A type that is declared once for several headers exists in every build.
            self._branch(test, is_guard=has_name or value in ("", "1"))

    def _guards_in_part(self, test: str, name: str) -> bool:
        """As in `#if defined(WANT_MORE) && !defined(MORE_H)`. Later, only MORE_H can tell."""
        terms = [term.replace(" ", "") for term in test.split("&&")]
        is_term = len(terms) > 1 and "||" not in test and f"!defined({name})" in terms
        return is_term and _GUARD_NAME.search(name) is not None

    @cached_property
    def _layout(self) -> _Layout:
        layout, opened = _Layout({}, set()), []
        for index in (i for i, token in enumerate(self.tokens) if token.text[0] == "#"):
            keyword = parts(self.tokens[index])[0]
            if keyword.startswith("if"):
                opened.append(index)
            elif opened and keyword.startswith("el"):
                layout.with_else.add(opened[-1])
            elif opened and keyword == "endif":
                layout.ends[opened.pop()] = index
        return layout

    def _holds_file(self, index: int) -> bool:
        is_first = all(parts(self.tokens[before])[0] == "include" for before in range(index))
        return is_first and self._layout.ends.get(index) == len(self.tokens) - 1

    def _branch(self, test: str, is_guard: bool = False) -> None:
        group = self.groups[-1]
        truth = _DECIDED.get(test)
        self.dead = group.dead_around or group.decided or truth is False
        self.branches = group.around
        if self.dead:
            return
        condition = all_of(*map(negated, group.tests[:DEEPEST_IF]), None if truth else test)
        if condition and len(self.branches) < DEEPEST_IF:
            self.branches += (IfBranch(condition, group.start, is_guard),)
            if not is_guard:
                group.kept.append((len(self.code), test))
        if len(group.tests) > DEEPEST_IF or (condition and len(group.around) == DEEPEST_IF):
            self.result.too_deep.add(self.branches[-1].start)
        group.tests.append(test)
        group.decided = bool(truth)

    def _keep_one_branch(self, group: _Group, following: str) -> None:
        """Branches that each open the same block cannot all stay."""
        starts = [start for start, _ in group.kept]
        runs = [self.code[start:end] for start, end in pairwise([*starts, len(self.code)])]
        if not any(_is_partial(run, following) for run in runs):
            return
        is_decided = self.preferred.keys() >= set(group.tests) - {"1"}
        is_in_enum_head = "enum" in texts(self.code[max(0, starts[0] - 3) : starts[0]])
        if is_in_enum_head and not is_decided and all(text_at(run, 0) in ("", ":") for run in runs):
            return  # They give only its fixed type, which is then not known.
        holds = [self.preferred.get(test, True) for _, test in group.kept]
        chosen = next(compress(runs, holds), [])
        for token in chosen:
            token.branches = tuple(one for one in token.branches if one.start != group.start)
        self.code[starts[0] :] = chosen
        if not is_decided:
            self._note_guess(group.start, runs if group.decided else [*runs, []])
        surplus = sum(map(_depth, runs)) - _depth(chosen)
        del self.braces[max(0, len(self.braces) - surplus) :]

    def _note_guess(self, start: int, runs: list[list[Token]]) -> None:
        self.result.undecided.append(start)
        code = [" ".join(texts(run)) for run in runs]
        scopes = {tuple(_SCOPE_HEAD.findall(text)) for text in code}
        has_enum = any(re.search(r"\benum\b[^;()]*(\{|$)", text) for text in code)
        if self.result.scope_guessed_at is None and (len(scopes) > 1 or has_enum):
            self.result.scope_guessed_at = start


def _depth(run: list[Token]) -> int:
    return sum((token.text == "{") - (token.text == "}") for token in run)


def _placed_rows(text: str, include: Token) -> list[Token]:
    """An included list's tokens, at three offsets, so that its macros hold for just its rows."""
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


@lru_cache(maxsize=1000)
def _test(keyword: str, rest: str) -> str:
    text = spell(lex(rest))
    if keyword != "if":
        text = f"{'!' * (keyword == 'ifndef')}defined({text.partition(' ')[0]})"
    return negated(negated(text)) if DEFINED.fullmatch(text) else text or "0"
