"""A function's body as statements."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.csource.directives import INCLUDE
from enumsmith.csource.syntax import closing, find, outer, string_value, without_attributes
from enumsmith.csource.tokens import Token, Tokens, text_at, texts

_HEADED = frozenset({"if", "switch", "for", "while"})
_STARTERS = frozenset({"case", "default", "return", "break", "if", "switch", INCLUDE})
_FALLS_THROUGH = re.compile(r"fall_?thr", re.IGNORECASE)
_ONCE = ["while", "(", "0", ")", ";"]
_DECLARATION = re.compile(r"(?::: )?N (?::: N )*(?:< [^;=]* >>? )?(?:[*&] |&& )*N ")
_DEEPEST = 50
_MOST_COPIED = 6_000_000  # Each level of nesting holds its own list of the tokens.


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
    if depth > _DEEPEST or depth * len(tokens) > _MOST_COPIED:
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
    if word == "do" and text_at(tokens, start + 1) == "{":
        # A macro's wrapping, which runs once.
        end = closing(tokens, start + 1)
        inner_words = set(texts(tokens[start:end]))
        if texts(tokens[end + 1 : end + 6]) == _ONCE and not inner_words & {"break", "continue"}:
            return Statement(
                "block", tokens[start : end + 6], body=parse(tokens[start + 2 : end], depth + 1)
            )
    if word in _HEADED and text_at(tokens, start + 1) == "(":
        end = closing(tokens, start + 1)
        if end + 1 < len(tokens):
            inner = _statement(tokens, end + 1, depth + 1)
            whole = tokens[start : end + 1 + len(inner.tokens)]
            return Statement(word, whole, tokens[start + 2 : end], _flat([inner]))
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
    return Statement("else", whole, body=_flat([inner]))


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


def _flat(statements: Statements) -> list[Statement]:
    """Without the braces around blocks, but for those that end the life of a variable early."""
    found = []
    for one in statements:
        is_scope = len(statements) > 1 and any(map(declares, one.body))
        if one.kind == "block" and not (is_scope and one.body[-1].kind not in ("break", "return")):
            found += _flat(one.body)
        else:
            found.append(one)
    return found


def declares(statement: Statement) -> bool:
    """Whether it may be a declaration."""
    tokens = statement.tokens
    if statement.kind != "plain" or text_at(tokens, 1) in ("(", "=", ".", "->"):
        return False
    outline = " ".join("N" if t.is_name else t.text for t in tokens[:24])
    return bool(_DECLARATION.match(outline))


def always_exits(statements: Statements) -> bool:
    """Whether control surely does not come out at the end."""
    if not statements:
        return False
    last = statements[-1]
    if last.kind == "block":
        return always_exits(last.body)
    return last.kind == "return" or last.tokens[0].text == "throw"


def walk(statements: Statements) -> Iterator[Statements]:
    """This list of statements, and each one inside it."""
    yield statements
    for statement in statements:
        if statement.body:
            yield from walk(statement.body)


def tokens_of(statements: Statements) -> list[Token]:
    return [token for statement in statements for token in statement.tokens]


def mentions(tokens: Tokens) -> frozenset[str]:
    """The names, and the texts of the string literals."""
    labels = (string_value([token]) for token in tokens if token.is_string)
    return frozenset([*texts(tokens), *(label for label in labels if label is not None)])
