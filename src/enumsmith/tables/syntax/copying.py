"""Runs of a function's tokens, as the code that the user wrote. Each may raise Unsupported."""

import re
import textwrap
from collections.abc import Iterable
from itertools import groupby

from enumsmith.csource.macros import EMPTY_MACRO
from enumsmith.csource.tokens import Token, Tokens, lex, spell, texts
from enumsmith.tables.syntax.definitions import FunctionDef
from enumsmith.tables.syntax.statements import Statements, tokens_of
from enumsmith.workspace.files import is_utf8, readable


def code(function: FunctionDef, tokens: Tokens) -> str:
    """Neighbouring tokens under the same #ifs, with their macros and comments."""
    if not tokens:
        return ""
    first, last = tokens[0], tokens[-1]
    if id(first) not in function.places:
        return spell(tokens)
    before, after = _neighbours(function, tokens)
    is_cut = (before and before.start == first.start) or (after and after.start == last.start)
    text = function.file.source.text
    if is_cut or (first.is_expanded and text[first.start - 1 : first.end].lstrip().startswith("#")):
        return _part_of_a_macro(function, tokens, before, after)
    return _slice(function, first, first.start, last.end)


def lines(function: FunctionDef, statements: Statements) -> str:
    """The statements that open or end the body, with any #ifs around them."""
    tokens = tokens_of(statements)
    if all(token.branches == function.branches for token in [*tokens[:1], *tokens[-1:]]):
        return code(function, tokens)
    text = function.file.source.text
    before, after = _neighbours(function, tokens)
    start = before.end if before else text.index("{", function.head[-1].end) + 1
    return _slice(function, tokens[0], start, after.start if after else function.span.end - 1)


def note_expanded(function: FunctionDef, tokens: Iterable[Token]) -> None:
    """These tokens are taken as they were expanded, so no build may expand them in another way."""
    function.expanded.update({token.start: token for token in tokens if token.is_expanded})


def together(function: FunctionDef, statements: Statements) -> str:
    """Statements that need not be neighbours. Those of one macro are copied as its call."""
    runs: list[list[Token]] = []
    for statement in statements:
        if not runs or runs[-1][-1].start != statement.tokens[0].start:
            runs.append([])
        runs[-1] += statement.tokens
    return "\n".join(code(function, _with_end(function, run)) for run in runs)


def _with_end(function: FunctionDef, run: Tokens) -> Tokens:
    """The reader drops a semicolon that a macro did not need here."""
    after = _neighbours(function, run)[1]
    return [*run, after] if after and run[-1].is_expanded and after.text == ";" else run


def _neighbours(function: FunctionDef, tokens: Tokens) -> tuple[Token | None, Token | None]:
    body = function.body
    first, last = function.places.get(id(tokens[0])), function.places.get(id(tokens[-1]))
    if first is None or last is None:
        return None, None
    return body[first - 1] if first else None, body[last + 1] if last + 1 < len(body) else None


def _slice(function: FunctionDef, at: Token, start: int, end: int) -> str:
    text = function.file.source.text
    written = text[start:end]
    if not _is_balanced(written):
        raise function.reject(at, "an #if runs through its code")
    check_own_macros(function, at, written)
    if not is_utf8(written):
        written = _as_utf8(written)
    return _dedented(
        written, text[max(text.rfind("\n", max(0, start - 200), start) + 1, start - 200) : start]
    )


def _part_of_a_macro(
    function: FunctionDef, tokens: Tokens, before: Token | None, after: Token | None
) -> str:
    """Spelt out, but for each object-like macro that is there whole."""
    if len({token.branches for token in tokens}) > 1:
        raise function.reject(tokens[0], "an #if runs through its code")
    cut = {neighbour.origin for neighbour in (before, after) if neighbour}
    words, expanded = [], []
    for origin, own in groupby(tokens, lambda token: token.origin):
        alike = list(own)
        if origin and origin not in cut:
            words.append(Token(origin.name, spaced=alike[0].spaced))
        else:
            words += alike
            expanded += alike
    note_expanded(function, expanded)
    check_empty_macros(function, tokens[0], words)
    written = spell(words)
    if texts(lex(written)) != texts(words):
        written = " ".join(texts(words))
    check_own_macros(function, tokens[0], written)
    return written


def check_empty_macros(function: FunctionDef, at: Token, tokens: Tokens) -> None:
    if EMPTY_MACRO in texts(tokens):
        raise function.reject(at, "a macro in it comes to nothing here, but may not elsewhere")


def check_own_macros(function: FunctionDef, at: Token, written: str) -> None:
    for word in re.findall(r"\w+", written):
        for definition in function.file.definitions.get(word, ()):
            if function.span.start < definition.start < function.span.end:
                raise function.reject(at, f"its code uses '{word}', a macro that the function sets")


def _is_balanced(text: str) -> bool:
    depth = 0
    for word in re.findall(r"^[ \t]*#[ \t]*(if|el|endif)", text, re.MULTILINE):
        if word != "if" and not depth:
            return False
        depth += (word == "if") - (word == "endif")
    return depth == 0


def _as_utf8(text: str) -> str:
    """A byte that is not UTF-8 becomes an escape in a string literal, and U+FFFD in a comment."""

    def cleaned(found: re.Match[str]) -> str:
        if found.group()[0] == "/":
            return readable(found.group())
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
