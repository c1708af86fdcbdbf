"""Runs of a function's tokens, as the code that the user wrote. Each may raise Left."""

import re
import textwrap
from collections.abc import Iterable
from itertools import groupby

from enumsmith.diagnostics import quote
from enumsmith.importer.syntax.found import Extent, FoundFunction
from enumsmith.importer.syntax.macros import VANISHED
from enumsmith.importer.syntax.statements import Statements, tokens_of
from enumsmith.importer.syntax.tokens import Token, Tokens, lex, spell, texts
from enumsmith.workspace import textfile


def code(function: FoundFunction, tokens: Tokens) -> str:
    """Neighbouring tokens under the same #ifs, with their macros and comments."""
    if not tokens:
        return ""
    first, last = tokens[0], tokens[-1]
    if id(first) not in function.places:
        return spell(tokens)
    before, after = _neighbours(function, tokens)
    is_cut = (before and before.start == first.start) or (after and after.start == last.start)
    text = function.file.source.text
    if is_cut or (first.made and text[first.start - 1 : first.end].lstrip().startswith("#")):
        return _part_of_a_macro(function, tokens, before, after)
    return _slice(function, first, first.start, last.end)


def run(function: FoundFunction, statements: Statements) -> str:
    """The statements that open or end the body, with any #ifs around them."""
    tokens = tokens_of(statements)
    if all(token.guards == function.guards for token in [*tokens[:1], *tokens[-1:]]):
        return code(function, tokens)
    text = function.file.source.text
    before, after = _neighbours(function, tokens)
    start = before.end if before else text.index("{", function.head[-1].end) + 1
    return _slice(function, tokens[0], start, after.start if after else function.span.end - 1)


def check_stable(function: FoundFunction, tokens: Iterable[Token]) -> None:
    """These tokens are taken as they were expanded, so no #if may change that."""
    for token in {token.start: token for token in tokens if token.made}.values():
        span = Extent(token.start, token.end)
        if name := function.file.varying_macro(span, token.guards):
            raise function.left(
                token, f"it rests on {quote(name)}, whose meaning depends on an #if"
            )


def _neighbours(function: FoundFunction, tokens: Tokens) -> tuple[Token | None, Token | None]:
    first, last, body = (
        function.places.get(id(tokens[0])),
        function.places.get(id(tokens[-1])),
        function.body,
    )
    if first is None or last is None:
        return None, None
    return body[first - 1] if first else None, body[last + 1] if last + 1 < len(body) else None


def _slice(function: FoundFunction, at: Token, start: int, end: int) -> str:
    text = function.file.source.text
    written = text[start:end]
    if not _is_balanced(written):
        raise function.left(at, "an #if runs through its code")
    _check_own_macros(function, at, written)
    if re.search("[\udc80-\udcff]", written):
        written = _without_legacy_comments(written)
    return _dedented(
        written, text[max(text.rfind("\n", max(0, start - 200), start) + 1, start - 200) : start]
    )


def _part_of_a_macro(
    function: FoundFunction, tokens: Tokens, before: Token | None, after: Token | None
) -> str:
    """Spelt out, but for each object-like macro that is there whole."""
    if len({token.guards for token in tokens}) > 1:
        raise function.left(tokens[0], "an #if runs through its code")
    cut = {neighbour.origin for neighbour in (before, after) if neighbour}
    words, expanded = [], []
    for origin, own in groupby(tokens, lambda token: token.origin):
        alike = list(own)
        if origin and origin not in cut:
            words.append(Token(origin.name, spaced=alike[0].spaced))
        else:
            words += alike
            expanded += alike
    check_stable(function, expanded)
    if VANISHED in texts(words):
        raise function.left(tokens[0], "a macro in it comes to nothing here, but may not elsewhere")
    written = spell(words)
    if texts(lex(written)) != texts(words):
        written = " ".join(texts(words))
    _check_own_macros(function, tokens[0], written)
    return written


def _check_own_macros(function: FoundFunction, at: Token, written: str) -> None:
    for word in re.findall(r"\w+", written):
        for definition in function.file.definitions.get(word, ()):
            if function.span.start < definition.start < function.span.end:
                raise function.left(at, f"its code uses '{word}', a macro that the function sets")


def _is_balanced(text: str) -> bool:
    depth = 0
    for word in re.findall(r"^[ \t]*#[ \t]*(if|el|endif)", text, re.MULTILINE):
        if word != "if" and not depth:
            return False
        depth += (word == "if") - (word == "endif")
    return depth == 0


def _without_legacy_comments(text: str) -> str:
    def cleaned(found: re.Match[str]) -> str:
        if found.group()[0] == "/":
            return textfile.readable(found.group())
        return re.sub("[\udc80-\udcff]", lambda c: f"\\{ord(c.group()) - 0xDC00:o}", found.group())

    return re.sub(r'//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"', cleaned, text, flags=re.DOTALL)


def _dedented(text: str, before: str) -> str:
    if 'R"' in text:
        return text  # The spaces in a raw string count.
    first, _, rest = text.partition("\n")
    if before.strip():
        text = first + "\n" + textwrap.dedent(rest)
    else:
        text = textwrap.dedent(before + text)
    return "\n".join(line.rstrip() for line in text.strip().split("\n"))
