"""Expands macros in the source as written, so that #ifs and places survive."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from enumsmith.csource.directives import IncludedToken
from enumsmith.csource.syntax import closing
from enumsmith.csource.tokens import (
    MacroUse,
    PlacedToken,
    Token,
    Tokens,
    lex,
    spell,
    text_at,
    texts,
)

# Their names say more than their expansions.
_NEVER_EXPANDED = frozenset(
    {"NULL", "true", "false", "bool", "assert", "strcmp", "strcasecmp", "memcmp", "__attribute__"}
)
_DEEPEST = 100
_STEPS = 1_000_000  # For a file, besides an allowance for each of its tokens.

_Pending = list[Token | str]  # In reverse. A name marks the end of that macro's expansion.


class Macro(NamedTuple):
    parameters: list[str] | None
    variadic: bool
    body: list[Token]


class _Runaway(Exception):
    """An expansion that is too deep, too long, or never closed."""


class Expander(ABC):
    """The rules of expansion. A subclass says which definition of a macro is in force."""

    def __init__(self) -> None:
        self.is_macro = cache(self._is_macro)
        self.steps = _STEPS
        self.exhausted_at: Token | None = None  # The call that used up the steps.

    @abstractmethod
    def is_defined(self, word: str) -> bool:
        """Whether it is a macro anywhere."""

    @abstractmethod
    def definition(self, token: Token) -> tuple[str | None, bool]:
        """The text of the macro there, and whether some build may read the token otherwise.

        The text is None if it is no macro, or if there is no one meaning to take.
        """

    def expand(self, tokens: list[Token]) -> list[Token]:
        self.steps += min(20 * len(tokens), _STEPS)
        names = set(filter(self.is_macro, {token.text for token in tokens}))
        result: list[Token] = []
        pending: _Pending = list(reversed(tokens))
        for index in [i for i, token in enumerate(tokens) if token.text in names]:
            done, left, token = len(tokens) - len(pending), len(tokens) - index, tokens[index]
            if index < done:  # It was an argument of the macro before.
                continue
            result += tokens[done:index]
            del pending[left:]
            try:
                result += self._run(pending, set(), 0, floor=left - 1)
            except _Runaway:
                if self.steps < 0:
                    self.exhausted_at = self.exhausted_at or token
                # Left as written, where the readers take it for an unknown macro.
                del pending[self._unexpanded_count(pending) :]
                pending += reversed(tokens[len(tokens) - left + 1 : len(tokens) - len(pending)])
                result.append(token)
        result += tokens[len(tokens) - len(pending) :]
        return result

    def _is_macro(self, word: str) -> bool:
        return word == "_Pragma" or (self.is_defined(word) and word not in _NEVER_EXPANDED)

    @staticmethod
    def _unexpanded_count(pending: _Pending) -> int:
        count = len(pending)
        while count and (isinstance(last := pending[count - 1], str) or _is_expansion(last)):
            count -= 1
        return count

    def _run(self, pending: _Pending, active: set[str], depth: int, floor: int = 0) -> list[Token]:
        result = []
        while len(pending) > floor:
            token = pending.pop()
            if isinstance(token, str):
                active.discard(token)
                continue
            if token.no_expand or not self.is_macro(token.text):
                result.append(token)
                continue
            text, is_guess = ("(x)", False) if token.text == "_Pragma" else self.definition(token)
            macro = None if text is None else parse_macro(text)
            if is_guess and not macro:
                token = _copy(token)
                token.guess = token.text
            if macro and token.text in active:
                [painted] = placed([token], token, token.end)
                painted.no_expand = True
                token, macro = painted, None
            if not macro or (macro.parameters is not None and not _opens_call(pending)):
                result.append(token)
                continue
            self._spend(1, depth)
            arguments, end = self._arguments(macro, pending, active)
            floor = min(floor, self._unexpanded_count(pending)) if floor > len(pending) else floor
            body = self._substitute(macro, arguments, token, active, depth)
            active.add(token.text)
            pending.append(token.text)
            made = placed(body, token, max(end, token.end))
            for one in made if is_guess or token.guess else ():
                one.guess = token.guess or token.text
            if macro.parameters is None and token.origin is None:
                origin = MacroUse(token.text)
                for one in made:
                    one.origin = origin
            pending += reversed(made)
        return result

    def _spend(self, steps: int, depth: int = 0) -> None:
        self.steps -= steps
        if self.steps < 0 or depth > _DEEPEST:
            raise _Runaway

    def _arguments(
        self, macro: Macro, pending: _Pending, active: set[str]
    ) -> tuple[dict[str, list[Token]], int]:
        if macro.parameters is None:
            return {}, 0
        values: list[list[Token]] = [[]]
        depth = 0
        while pending:
            token = pending.pop()
            if isinstance(token, str):
                active.discard(token)
                continue
            self._spend(1)
            depth += (token.text == "(") - (token.text == ")")
            if depth == 0:
                values += [[] for _ in macro.parameters[len(values) :]]
                values[0] = values[0][1:]
                return dict(zip(macro.parameters, values, strict=False)), token.end
            in_tail = macro.variadic and len(values) == len(macro.parameters)
            if token.text == "," and depth == 1 and not in_tail:
                values.append([])
            else:
                values[-1].append(token)
        raise _Runaway

    def _substitute(
        self, macro: Macro, given: dict[str, list[Token]], at: Token, active: set[str], depth: int
    ) -> list[Token]:
        expanded: dict[str, list[Token]] = {}

        def expand(name: str) -> list[Token]:
            if name not in expanded:
                pending: _Pending = list(reversed(placed(given[name], at, at.end)))
                expanded[name] = self._run(pending, set(active), depth + 1)
            return expanded[name]

        result: list[Token] = []
        body = _with_va_opt(macro, given)
        empty = True  # Whether the left operand of a ## expanded to nothing.
        for index, token in enumerate(body):
            if token.text in ("#", "##"):
                continue
            before = text_at(body, index - 1)
            piece = _operand(body, index, given, expand)
            self._spend(len(piece) + 1)
            if before == "##" and not empty and result[-1].text == "," and token.text in given:
                result[-1:] = [result[-1], *piece] if piece else []  # GNU's comma.
            elif before == "##" and not empty and piece:
                self._spend(len(result[-1].text) // 8)
                joined = PlacedToken(result[-1].text + piece[0].text, 0, 0, result[-1].spaced)
                joined.guess = result[-1].guess or piece[0].guess
                result[-1:] = [joined, *piece[1:]]
            else:
                result += piece
            self._spend(len(piece[0].text) // 8 if piece else 0)
            empty = not result or (not piece and (empty or before != "##"))
        return result


def _is_expansion(token: Token) -> bool:
    return token.is_expanded and not isinstance(token, IncludedToken)


def placed(tokens: Tokens, at: Token, end: int) -> list[PlacedToken]:
    """Copies of `tokens` that stand where the call of a macro did."""
    copies: list[PlacedToken] = []
    for token in tokens:
        copy = PlacedToken(token.text, at.start, end, token.spaced if copies else at.spaced)
        copy.branches = token.branches if len(token.branches) > len(at.branches) else at.branches
        copy.no_expand, copy.origin = token.no_expand, at.origin or token.origin
        copy.guess = token.guess
        copies.append(copy)
    return copies


def _copy(token: Token) -> PlacedToken:
    kind = IncludedToken if isinstance(token, IncludedToken) else PlacedToken
    copy = kind(token.text, token.start, token.end, token.spaced, token.is_expanded)
    copy.branches, copy.origin, copy.guess = token.branches, token.origin, token.guess
    return copy


def unexpandable(token: Token) -> Token:
    """A copy that no macro replaces."""
    copy = _copy(token)
    copy.no_expand = True
    return copy


def _operand(
    body: Tokens, index: int, given: dict[str, list[Token]], expand: Callable[[str], list[Token]]
) -> list[Token]:
    token, before = body[index], text_at(body, index - 1)
    if token.text not in given:
        return [token]
    if before == "#":
        quoted = spell(given[token.text]).replace("\\", "\\\\").replace('"', '\\"')
        return [Token(f'"{quoted}"')]
    pasted = "##" in (before, text_at(body, index + 1))
    piece = given[token.text] if pasted else expand(token.text)
    if piece:
        piece = [*placed(piece, token, 0)]  # For the parameter's spacing.
    return piece


def _with_va_opt(macro: Macro, given: dict[str, list[Token]]) -> list[Token]:
    body = macro.body
    while macro.variadic and "__VA_OPT__" in (words := texts(body)):
        index = words.index("__VA_OPT__")
        end = closing(body, index + 1) if text_at(body, index + 1) == "(" else index
        wanted = body[index + 2 : end] if given.get("__VA_ARGS__") else []
        body = [*body[:index], *wanted, *body[end + 1 :]]
    return body


def _opens_call(pending: _Pending) -> bool:
    following = next((token for token in reversed(pending) if isinstance(token, Token)), None)
    return following is not None and following.text == "("


@lru_cache(maxsize=2000)
def parse_macro(text: str) -> Macro:
    tokens = lex(text)
    if not text.startswith("("):
        return Macro(None, False, tokens)
    end = closing(tokens, 0)
    words = texts(tokens[1:end])
    parameters = [word for word in words if word not in (",", "...")]
    if words[-1:] == ["..."] and words[-2:-1] in ([], [","]):
        parameters.append("__VA_ARGS__")
    return Macro(parameters, "..." in words, tokens[end + 1 :])
