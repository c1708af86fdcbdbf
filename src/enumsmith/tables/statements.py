"""A function's body as statements, and what they do: declare, exit, assign, compare texts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.csource.directives import INCLUDE
from enumsmith.csource.syntax import (
    call,
    closing,
    find,
    names_in,
    outer,
    path,
    split,
    string_value,
    unbracketed,
    without_attributes,
)
from enumsmith.csource.tokens import Token, Tokens, text_at, texts

_HEADED = frozenset({"if", "switch", "for", "while"})
_STARTERS = frozenset({"case", "default", "return", "break", "if", "switch", INCLUDE})
_FALLS_THROUGH = re.compile(r"fall_?thr", re.IGNORECASE)
_ONCE = ["while", "(", "0", ")", ";"]
_DECLARATION = re.compile(r"(?::: )?N (?::: N )*(?:< [^;=]* >>? )?(?:[*&] |&& )*N ")
_CHANGES = frozenset(
    {"++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}
)
_PURE_METHODS = frozenset({"c_str", "data", "size", "length"})
_COMPARES = re.compile("(?i)cmp|equal|eq$")
_IGNORES_CASE = re.compile("(?i)case|icmp|cmpi|iequal|insensitive")
_BOUNDED = ("strncmp", "memcmp", "strncasecmp", "_strnicmp")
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
    word, following = tokens[start].text, text_at(tokens, start + 1)
    if depth > _DEEPEST or depth * len(tokens) > _MOST_COPIED or (word == "else" and not following):
        return Statement("plain", tokens[start:])
    if word == "{":
        end = closing(tokens, start)
        body = parse(tokens[start + 1 : end], depth + 1)
        return Statement("block", tokens[start : end + 1], body=body)
    if word in ("case", "default") and (colon := find(tokens, ":", ";", start=start)):
        return Statement(word, tokens[start : colon + 1], tokens[start + 1 : colon])
    if word == "else":
        inner = _statement(tokens, start + 1, depth + 1)
        whole = tokens[start : start + 1 + len(inner.tokens)]
        if inner.kind == "if":
            return inner._replace(kind="else if", tokens=whole)
        return Statement("else", whole, body=_flat([inner]))
    if word == "do" and following == "{":
        # A macro's wrapping, which runs once.
        end = closing(tokens, start + 1)
        jumps = {"break", "continue"}.intersection(texts(tokens[start:end]))
        if texts(tokens[end + 1 : end + 6]) == _ONCE and not jumps:
            body = parse(tokens[start + 2 : end], depth + 1)
            return Statement("block", tokens[start : end + 6], body=body)
    if word in _HEADED and following == "(":
        end = closing(tokens, start + 1)
        if end + 1 < len(tokens):
            inner = _statement(tokens, end + 1, depth + 1)
            whole = tokens[start : end + 1 + len(inner.tokens)]
            return Statement(word, whole, tokens[start + 2 : end], _flat([inner]))
    if word == INCLUDE:
        return Statement("macro", tokens[start : start + 1])
    return _simple(tokens, start)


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


def joined(tokens: Tokens) -> str:
    """With one space between each two, for a pattern to match."""
    return " ".join(texts(tokens))


def is_label(tokens: Tokens) -> bool:
    return string_value(tokens) is not None


def is_pure(tokens: Tokens) -> bool:
    """Whether evaluating it changes nothing."""
    words = texts(tokens)
    if not _CHANGES.union(["throw", "new", ";"]).isdisjoint(words):
        return False
    for index, callee in enumerate(tokens[:-1]):
        if words[index + 1] in ("(", "{") and (callee.is_name or callee.text in (">", "]")):
            is_method = callee.text in _PURE_METHODS and text_at(tokens, index - 1) in (".", "->")
            is_cast = callee.text == ">" and "static_cast" in words[max(0, index - 7) : index]
            if not (is_method or is_cast or callee.text == "sizeof"):
                return False
    return True


def is_assigned(tokens: Tokens, name: str) -> bool:
    """Whether the code plainly assigns to a variable, or takes its address."""
    words = ["", *texts(tokens), ""]
    return any(
        word == name and (after in _CHANGES or before in ("++", "--", "&"))
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )


def is_changed(before: Statements, operand: Tokens) -> bool:
    """Whether the text that is compared may not be the one that the function was given."""
    names = names_in(operand)
    for statement in before:
        only_reads = re.search(r"(?i)GetString|c_str", joined(statement.tokens))
        is_test = statement.words[0] in ("if", "assert")
        if not (names.isdisjoint(statement.words) or only_reads or is_test):
            return True
    return not is_pure(operand)


class Comparison(NamedTuple):
    """A test that two texts are equal, or that one starts with the other."""

    operand: Tokens
    other: Tokens
    ignore_case: bool = False

    def swapped(self) -> "Comparison":
        return self._replace(operand=self.other, other=self.operand)


def read_equality(tokens: Tokens) -> Comparison | None:
    tokens = unbracketed(tokens)
    if len(both := split(tokens, "&&")) == 2:
        return _sized(*both)
    zero = _tested_for_zero(tokens)
    sides = split(tokens, "==")
    if zero is None and len(sides) == 2 and all(sides):
        is_plain = find(tokens, "&&", "||", "?", "!", ",", "=") is None
        return Comparison(unbracketed(sides[0]), unbracketed(sides[1])) if is_plain else None
    callee, arguments = call(zero or tokens) or ((), [])
    is_compare = texts(callee[-2:]) == [".", "compare"] and len(arguments) == 1
    if zero and is_compare and path(callee[:-2]):
        return Comparison(callee[:-2], arguments[0])
    name = path(callee)
    if name and len(arguments) == 2 and all(arguments) and _COMPARES.search(name[-1]):
        return Comparison(arguments[0], arguments[1], bool(_IGNORES_CASE.search(name[-1])))
    return None


def read_prefix(tokens: Tokens) -> Comparison | None:
    """A test that `operand` starts with `other`."""
    zero = _tested_for_zero(tokens)
    callee, arguments = call(zero or unbracketed(tokens)) or ((), [])
    name = callee[-1].text if callee else ""
    if not zero and name in ("starts_with", "startsWith") and len(arguments) == 1:
        is_whole = find(callee, "&&", "||", "!") is None
        return Comparison(callee[:-2], arguments[0]) if is_whole else None
    if zero and path(callee) and name in _BOUNDED and len(arguments) == 3:
        size = "".join(texts(arguments[2])).removeprefix("std::")
        for operand, other in (arguments[:2], arguments[1::-1]):
            code, label = "".join(texts(other)), string_value(other)
            length = [str(len(label.encode())), f"sizeof({code})-1"] if label else []
            if size in (f"strlen({code})", *length):
                return Comparison(operand, other, bool(_IGNORES_CASE.search(name)))
    return None


def _tested_for_zero(tokens: Tokens) -> Tokens | None:
    tokens = unbracketed(tokens)
    sides = [unbracketed(side) for side in split(tokens, "==")]
    if len(sides) == 2 and ["0"] in map(texts, sides):
        return max(sides, key=len)
    return unbracketed(tokens[1:]) if len(sides) == 1 and text_at(tokens, 0) == "!" else None


def _sized(length: Tokens, same: Tokens) -> Comparison | None:
    """`size == 3 && !memcmp(text, "Red", 3)`"""
    sides = split(unbracketed(length), "==")
    callee, arguments = call(_tested_for_zero(same) or []) or ((), [])
    is_standard = re.fullmatch("(std :: |:: )*(memcmp|strncmp)", joined(callee))
    is_plain = len(sides) == 2 and find(sides[0], "!", "&", "|", "?") is None
    if not (is_plain and is_standard and len(arguments) == 3):
        return None
    label = string_value(arguments[1])
    if label is not None and joined(sides[1]) == joined(arguments[2]) == str(len(label.encode())):
        return Comparison(arguments[0], arguments[1])
    return None
