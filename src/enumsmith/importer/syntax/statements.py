"""A function's body as statements, and runs of them as the code that the user wrote."""

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from enumsmith.importer.syntax import literals
from enumsmith.importer.syntax.directives import INCLUDE
from enumsmith.importer.syntax.found import FoundFunction
from enumsmith.importer.syntax.tokens import (
    Token,
    Tokens,
    closing,
    find,
    outer,
    spell,
    text_at,
    texts,
    without_attributes,
)
from enumsmith.workspace import textfile

_HEADED = frozenset({"if", "switch", "for", "while"})
_STARTERS = frozenset({"case", "default", "return", "break", "if", "switch", INCLUDE})
_NEVER_RETURNS = re.compile(
    r"unreachable|throw|abort$|^_?exit$|fatal|panic|terminate$", re.IGNORECASE
)
_FALLS_THROUGH = re.compile(r"fall_?thr", re.IGNORECASE)
_DEEPEST = 50


class Statement(NamedTuple):
    kind: str  # A keyword, or block, macro, plain. An `else` stands after its `if`.
    tokens: Tokens
    head: Tokens = ()  # A condition, a case's value, or all between `return` and `;`.
    body: Sequence["Statement"] = ()

    @property
    def words(self) -> list[str]:
        return texts(self.tokens)


Statements = Sequence[Statement]


def parse(tokens: Tokens, depth: int = 0) -> list[Statement]:
    statements, index = [], 0
    while index < len(tokens):
        statement = _statement(tokens, index, depth)
        index += len(statement.tokens)
        if not _does_nothing(statement):
            statements.append(statement)
    return statements


def _statement(tokens: Tokens, start: int, depth: int) -> Statement:
    word = tokens[start].text
    if depth > _DEEPEST:
        return Statement("plain", tokens[start:])
    if word == "{":
        end = closing(tokens, start)
        return Statement(
            "block", tokens[start : end + 1], body=parse(tokens[start + 1 : end], depth + 1)
        )
    if word in ("case", "default") and (colon := find(tokens, ":", ";", start=start)):
        return Statement(word, tokens[start : colon + 1], tokens[start + 1 : colon])
    if word == "else":
        return _else(tokens, start, depth)
    if word in _HEADED and text_at(tokens, start + 1) == "(":
        end = closing(tokens, start + 1)
        if end + 1 < len(tokens):
            inner = _statement(tokens, end + 1, depth + 1)
            whole = tokens[start : end + 1 + len(inner.tokens)]
            return Statement(word, whole, tokens[start + 2 : end], flat([inner]))
    if word == INCLUDE:
        return Statement("macro", tokens[start : start + 1])
    return _simple(tokens, start)


def _else(tokens: Tokens, start: int, depth: int) -> Statement:
    if start + 1 == len(tokens):
        return Statement("plain", tokens[start:])
    inner = _statement(tokens, start + 1, depth + 1)
    whole = tokens[start : start + 1 + len(inner.tokens)]
    if inner.kind == "if":
        return inner._replace(kind="else if", tokens=whole)
    return Statement("else", whole, body=flat([inner]))


def _simple(tokens: Tokens, start: int) -> Statement:
    first = tokens[start]
    if first.looks_like_macro:
        end = closing(tokens, start + 1) if text_at(tokens, start + 1) == "(" else start
        following = tokens[end + 1] if end + 1 < len(tokens) else None
        called_again = end > start and following and following.is_name
        if not following or following.text in _STARTERS or called_again:
            return Statement("macro", tokens[start : end + 1])
    for index in outer(tokens, start):
        if tokens[index].text == ";":
            kind = first.text if first.text in ("return", "break") else "plain"
            head = tokens[start + (kind != "plain") : index]
            return Statement(kind, tokens[start : index + 1], head)
        if index > start and tokens[index].text in ("case", "default"):
            return Statement("macro", tokens[start:index])
    return Statement("macro", tokens[start:])


def _does_nothing(statement: Statement) -> bool:
    if statement.kind not in ("plain", "macro") or len(statement.tokens) > 8:
        return False
    words = [token.text for token in without_attributes(statement.tokens) if token.text != ";"]
    return not words or (words[1:] in ([], ["(", ")"]) and bool(_FALLS_THROUGH.search(words[0])))


def flat(statements: Statements) -> list[Statement]:
    """Without the braces around plain blocks."""
    return [s for one in statements for s in (flat(one.body) if one.kind == "block" else [one])]


def leaves(statements: Statements) -> bool:
    """Whether control surely does not come out at the end."""
    if not statements:
        return False
    last = statements[-1]
    if last.kind == "block":
        return leaves(last.body)
    if last.kind in ("plain", "macro"):
        name = last.tokens[: find(last.tokens, "(", ";")]
        named = all(token.is_name or token.text == "::" for token in name)
        stops = named and bool(name) and bool(_NEVER_RETURNS.search(name[-1].text))
        return stops or last.tokens[0].text == "throw"
    return last.kind == "return"


def tokens_of(statements: Statements) -> list[Token]:
    return [token for statement in statements for token in statement.tokens]


def mentions(tokens: Tokens) -> frozenset[str]:
    """The names, and the texts of the string literals."""
    labels = (literals.label([token]) for token in tokens if token.is_string)
    return frozenset([*texts(tokens), *(label.text for label in labels if label)])


class Uncopyable(Exception):
    """Why some code cannot be moved to a schema as it is."""


def code(function: FoundFunction, tokens: Tokens) -> str:
    """Neighbouring tokens of a function as they were written, macros and comments included."""
    if not tokens:
        return ""
    file, first, last = function.file, tokens[0], tokens[-1]
    start, end = first.start, last.end
    if first.made or last.made:
        own = set(map(id, tokens))
        if any(t.start in (start, last.start) and id(t) not in own for t in function.body):
            return " ".join(texts(tokens))  # They are only a part of what a macro made.
    text = file.source.text
    if first.guards != function.guards or last.guards != function.guards:
        start = max((t.end for t in function.body if t.end <= start), default=start)
        end = min((t.start for t in function.body if t.start >= end), default=function.span.end - 1)
        start = text.index("{", function.head[-1].end) + 1 if first is function.body[0] else start
    written = text[start:end]
    if not _is_balanced(written):
        raise Uncopyable("an #if runs through its code")
    for word in re.findall(r"\w+", written):
        if function.span.start < file.changed_macros.get(word, -1) < function.span.end:
            raise Uncopyable(f"its code uses '{word}', a macro that the function defines")
    if re.search("[\udc80-\udcff]", written):
        written = _without_legacy_comments(written)
    return _dedented(written, text[text.rfind("\n", 0, start) + 1 : start])


def expression(function: FoundFunction, tokens: Tokens) -> str:
    return code(function, tokens) if any(token.made for token in tokens) else spell(tokens)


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
