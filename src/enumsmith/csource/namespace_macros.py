"""Namespaces that a macro such as LIB_BEGIN_NAMESPACE opens, if builds may differ in it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from enumsmith.csource.conditions import Conditions
from enumsmith.csource.includes import MAYBE
from enumsmith.csource.macros import Candidate, CertainExpander, opens_named_scope, parse_macro
from enumsmith.csource.source_file import MacroScope, Scope, SourceFile
from enumsmith.csource.syntax import QualifiedName, closing, split, without_attributes
from enumsmith.csource.tokens import (
    IfBranch,
    IfBranches,
    Token,
    Tokens,
    is_within,
    lex,
    spell,
    text_at,
    texts,
)
from enumsmith.diagnostics import quote
from enumsmith.model import all_of

# What may be written twice with no harm. Each token is followed by a space.
_HARMLESS = r"""using [^;{}]*; |(?:_Pragma|__pragma) \( (?:[^()]|\([^()]*\))*\) |; """
_OPENING = re.compile(
    rf"""{_HARMLESS}|extern "[^"]*" \{{ |export \{{ |inline namespace \w[^;{{}}]*\{{ """
    r"|namespace (\w+(?: :: (?:inline )?\w+)*) (?!\()[^;{}]*\{ "
)
_CLOSING = re.compile(rf"(?:{_HARMLESS}|\}} )*")


class Place(NamedTuple):
    scope: Scope
    depth: int  # How many written braces are open around it.
    is_in_class: bool


class _OpenMacro(NamedTuple):
    """A macro that may have opened braces."""

    opened: MacroScope | None  # None if generated code could not repeat it.
    place: Place
    braces: set[int]  # How many each of its definitions opens.
    closed: int = 0  # How many of them written braces have closed.


class MacroScopes:
    """Follows those of one file."""

    def __init__(self, file: SourceFile, expander: CertainExpander, conditions: Conditions) -> None:
        self.file = file
        self.expander = expander
        self.conditions = conditions
        self._open: list[_OpenMacro] = []

    def follow(self, tokens: Tokens, index: int, place: Place) -> Scope | None:
        """The scope after a macro that was not expanded. None if that cannot be told."""
        token = tokens[index]
        candidates = self.expander.candidates(token.text, token.start, token.branches)
        defined = [one for one in candidates if one.text is not None]
        call = self._call(tokens, index, defined)
        bodies = [_code(one.text or "", call) for one in defined]
        braces = {body.count("{") - body.count("}") for body in bodies}
        if any(count > 0 for count in braces):
            may_open = not place.is_in_class and any(map(opens_named_scope, bodies))
            around = place.scope
            opened = _opened(token, call, defined, len(around.namespace)) if may_open else None
            self._open.append(_OpenMacro(opened, place, braces))
            if not opened:
                return None
            namespace, macros = around.namespace + opened.names, (*around.macros, opened)
            return around._replace(namespace=namespace, macros=macros, is_plain=False)
        if not (self._open and any(braces)):
            return None
        opened, start, opened_braces, _ = self._open.pop()
        is_mirror = opened_braces == {-count for count in braces} and all(
            map(_CLOSING.fullmatch, bodies)
        )
        if not (
            opened
            and is_mirror
            and (start.depth, opened.token.branches) == (place.depth, token.branches)
        ):
            return None
        opened.closer = spell(call)
        return start.scope

    def close_brace(self, token: Token, depth: int) -> Scope | None:
        """The scope after a written `}`, if it closes what a macro opens in every build."""
        top = self._open[-1] if self._open else None
        if not (top and top.opened and top.place.depth == depth and len(top.braces) == 1):
            return None
        [count], closed = top.braces, top.closed + 1
        self._open[-1:] = [top._replace(closed=closed)] if closed < count else []
        if closed == count and token.branches == top.opened.token.branches:
            top.opened.closer = token.origin.name if token.origin else "}" * count
        return top.place.scope

    def _call(self, tokens: Tokens, index: int, defined: Sequence[Candidate]) -> Tokens:
        """The macro's name with any arguments, as they are written."""
        token = tokens[index]
        takes_arguments = any((one.text or "").startswith("(") for one in defined)
        if takes_arguments and text_at(tokens, index + 1) == "(" and not token.is_expanded:
            end = min(closing(tokens, index + 1), len(tokens) - 1)
            return lex(self.file.source.text[token.start : tokens[end].end])
        return [token]

    def settled(self, scope: Scope, branches: IfBranches) -> Scope:
        """Once the file is read: with the macros that code under these #ifs must repeat."""
        repeated = []
        for opened in scope.macros:
            token = opened.token
            tests = [opened.opener, opened.closer, *(test or "" for test, _ in opened.variants)]
            use = IfBranch(" ".join(tests), token.start)
            is_needed = bool(opened.variants) or opened.is_default
            is_whole = opened.closer and is_within(branches, token.branches)
            if not is_whole or (
                is_needed and self.conditions.why_changed(use, self.expander.header, self.file)
            ):
                note = self.file.note(token, f"{quote(token.text)} may put it in a namespace")
                return scope._replace(doubts=(*scope.doubts, note))
            repeated += [opened] * is_needed
        return scope._replace(macros=tuple(repeated))


def _opened(
    token: Token, call: Tokens, defined: Sequence[Candidate], depth: int
) -> MacroScope | None:
    """None if it may do more than open namespaces, or if nothing tells which ones it opens."""
    bodies = [_code(one.text or "", call) for one in defined]
    if any(_OPENING.sub("", body) for body in bodies):
        return None
    opened = [_namespaces(body) for body in bodies]
    default = f"!defined({token.text})"  # It is false by the time that generated code asks.
    tests = [[branch.condition for branch in one.branches] for one in defined]
    is_default = any(default in own for own in tests)
    if len(set(opened)) == 1:
        return MacroScope(token, spell(call), depth, opened[0], (), is_default)
    # Of several files that the header does not include, any one may be in use.
    elsewhere = {one.header for one in defined if not one.is_included}
    if len(elsewhere) > 1 or any(MAYBE[0] in one.branches for one in defined):
        return None
    variants = [
        (all_of(*(test for test in own if test != default)), "::".join(names))
        for own, names in zip(tests, opened, strict=True)
    ]
    variants.sort(key=lambda variant: variant[0] is None)
    # The schema knows the enum by a namespace that the call names, even if some builds lack it.
    names = max(opened, key=len)
    names = names if set(names) <= set(texts(call[1:])) else ()
    return MacroScope(token, spell(call), depth, names, tuple(variants), is_default)


def _namespaces(code: str) -> QualifiedName:
    """Without the inline ones, which a name need not spell."""
    parts = " :: ".join(filter(None, _OPENING.findall(code))).split(" :: ")
    return tuple(part for part in parts if part and " " not in part)


def _code(text: str, call: Tokens) -> str:
    """A definition with the arguments of a call, and with a space after each token."""
    macro = parse_macro(text)
    arguments = (" ".join(texts(one)) for one in split(call[2:-1], ","))
    given = dict(zip(macro.parameters or (), arguments, strict=False))
    words = texts(without_attributes(macro.body))
    return "".join(f"{given.get(word, word)} " for word in words).replace(" ## ", "")
