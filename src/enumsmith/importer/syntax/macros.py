"""Expands macros in the source as written, so that #ifs and places survive."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import NamedTuple

from enumsmith.importer.syntax.directives import IncludedToken, MacroDefinition
from enumsmith.importer.syntax.tokens import (
    Origin,
    PlacedToken,
    Token,
    Tokens,
    closing,
    lex,
    spell,
    text_at,
    texts,
)

# Their names say more than their expansions.
_KEPT = frozenset({"NULL", "true", "false", "bool", "assert", "strcmp", "strcasecmp", "memcmp"})
VANISHED = "VANISHED_MACRO"
_DEEPEST = 100
_STEPS = 1_000_000  # For a file, besides an allowance for each of its tokens.

Definitions = Mapping[str, list[MacroDefinition]]
_Pending = list[Token | str]  # In reverse. A name marks the end of that macro's expansion.


class _Macro(NamedTuple):
    parameters: list[str] | None
    variadic: bool
    body: list[Token]


class _Runaway(Exception):
    """An expansion that is too deep, too long, or never closed."""


class Expander:
    """`own` are the file's definitions; `outside` are the compiler's, or other files'."""

    def __init__(self, own: Definitions, outside: Definitions, *, compiled: bool) -> None:
        self.own = own
        self.outside = outside
        self.compiled = compiled
        self.names = frozenset[str]()
        self.vanished: list[Token] = []  # Calls that came to nothing here, but may not elsewhere.
        self.parsed: dict[str, _Macro] = {}
        self.steps = _STEPS

    def expand(self, tokens: list[Token]) -> list[Token]:
        self.steps += min(20 * len(tokens), _STEPS)
        self.names = self._reachable({token.text for token in tokens})
        result: list[Token] = []
        pending: _Pending = list(reversed(tokens))
        for index in [i for i, token in enumerate(tokens) if token.text in self.names]:
            done, left, token = len(tokens) - len(pending), len(tokens) - index, tokens[index]
            if index < done:  # It was an argument of the macro before.
                continue
            result += tokens[done:index]
            del pending[left:]
            try:
                made = self._run(pending, set(), 0, floor=left - 1)
                result += made
                if not made:
                    self._vanish(token, tokens[-len(pending) - 1])
            except _Runaway:
                # Left as written, where the readers take it for an unknown macro.
                del pending[self._written(pending) :]
                pending += reversed(tokens[len(tokens) - left + 1 : len(tokens) - len(pending)])
                result.append(token)
        result += tokens[len(tokens) - len(pending) :]
        return result

    def _reachable(self, words: set[str]) -> frozenset[str]:
        """The macros that can come up. A tree's headers have far more."""
        found, pending = {"_Pragma"}, list(words)
        while pending:
            word = pending.pop()
            if word not in found and (
                known := [*self.own.get(word, ()), *self.outside.get(word, ())]
            ):
                found.add(word)
                for definition in known:
                    if "##" in (definition.text or ""):  # It can make any name.
                        return frozenset({*self.own, *self.outside, *found} - _KEPT)
                    pending += re.findall(r"\w+", definition.text or "")
        return frozenset(found - _KEPT)

    def _vanish(self, first: Token, last: Token) -> None:
        own = self.own.get(first.text)
        if not (first.made or (own and not any(d.guards or (d.text or "").strip() for d in own))):
            mark = PlacedToken(VANISHED, first.start, last.end, first.spaced)
            mark.guards = first.guards
            self.vanished.append(mark)

    @staticmethod
    def _written(pending: _Pending) -> int:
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
            macro = self._macro(token) if token.text in self.names and not token.final else None
            if macro and token.text in active:
                [painted] = placed([token], token, token.end)
                painted.final = True
                token, macro = painted, None
            if not macro or (macro.parameters is not None and not _opens_call(pending)):
                result.append(token)
                continue
            self._spend(1, depth)
            arguments, end = self._arguments(macro, pending, active)
            floor = min(floor, self._written(pending)) if floor > len(pending) else floor
            body = self._substitute(macro, arguments, token, active, depth)
            active.add(token.text)
            pending.append(token.text)
            made = placed(body, token, max(end, token.end))
            if macro.parameters is None and token.origin is None:
                origin = Origin(token.text)
                for one in made:
                    one.origin = origin
            pending += reversed(made)
        return result

    def _spend(self, steps: int, depth: int = 0) -> None:
        self.steps -= steps
        if self.steps < 0 or depth > _DEEPEST:
            raise _Runaway

    def _macro(self, token: Token) -> _Macro | None:
        text = "(x)" if token.text == "_Pragma" else self._definition(token)
        if text is not None and text not in self.parsed:
            self.parsed[text] = _parse(text)
        return None if text is None else self.parsed[text]

    def _definition(self, token: Token) -> str | None:
        own = _latest(self.own.get(token.text, []), token)
        certain = own and token.guards[: len(own.guards)] == own.guards
        if own and certain and (own.guards or not self.compiled):
            return own.text
        if own and not self.compiled:
            return None  # It depends on an #if that only the compiler can decide.
        outside = _latest(self.outside.get(token.text, []), token)
        return outside.text if outside and not outside.guards else None

    def _arguments(
        self, macro: _Macro, pending: _Pending, active: set[str]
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
        self, macro: _Macro, given: dict[str, list[Token]], at: Token, active: set[str], depth: int
    ) -> list[Token]:
        expanded: dict[str, list[Token]] = {}

        def expand(name: str) -> list[Token]:
            if name not in expanded:
                pending: _Pending = list(reversed(placed(given[name], at, at.end)))
                expanded[name] = self._run(pending, set(active), depth + 1)
            return expanded[name]

        result: list[Token] = []
        body = _with_options(macro, given)
        empty = True  # Whether the operand on the left of a ## is.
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
                joined = Token(result[-1].text + piece[0].text, spaced=result[-1].spaced)
                result[-1:] = [joined, *piece[1:]]
            else:
                result += piece
            self._spend(len(piece[0].text) // 8 if piece else 0)
            empty = not result or (not piece and (empty or before != "##"))
        return result


def _is_expansion(token: Token) -> bool:
    return token.made and not isinstance(token, IncludedToken)


def placed(tokens: Tokens, at: Token, end: int) -> list[PlacedToken]:
    """Copies of `tokens` that stand where the call of a macro did."""
    copies: list[PlacedToken] = []
    for token in tokens:
        copy = PlacedToken(token.text, at.start, end, token.spaced if copies else at.spaced)
        copy.guards = token.guards if len(token.guards) > len(at.guards) else at.guards
        copy.final, copy.origin = token.final, at.origin or token.origin
        copies.append(copy)
    return copies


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


def _with_options(macro: _Macro, given: dict[str, list[Token]]) -> list[Token]:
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


def _latest(definitions: list[MacroDefinition], token: Token) -> MacroDefinition | None:
    index = bisect_left(definitions, token.start, key=lambda definition: definition.start)
    return definitions[index - 1] if index else None


def _parse(text: str) -> _Macro:
    tokens = lex(text)
    if not text.startswith("("):
        return _Macro(None, False, tokens)
    end = closing(tokens, 0)
    words = texts(tokens[1:end])
    parameters = [word for word in words if word not in (",", "...")]
    if words[-1:] == ["..."] and words[-2:-1] in ([], [","]):
        parameters.append("__VA_ARGS__")
    return _Macro(parameters, "..." in words, tokens[end + 1 :])
