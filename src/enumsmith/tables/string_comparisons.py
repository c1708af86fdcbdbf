"""Tests that two texts are equal, or that one starts with the other, by the functions they call."""

import re
from typing import NamedTuple

from enumsmith.csource.syntax import call, find, names_in, path, split, string_value, unbracketed
from enumsmith.csource.tokens import Tokens, text_at, texts
from enumsmith.tables.statements import Statements
from enumsmith.tables.table import is_pure

_COMPARES = re.compile("(?i)cmp|equal|eq$")
_IGNORES_CASE = re.compile("(?i)case|icmp|cmpi|iequal|insensitive")
_BOUNDED = ("strncmp", "memcmp", "strncasecmp", "_strnicmp")


class Comparison(NamedTuple):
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
    is_standard = path(callee) in [(*s, n) for s in ((), ("std",)) for n in ("memcmp", "strncmp")]
    is_plain = len(sides) == 2 and find(sides[0], "!", "&", "|", "?") is None
    if not (is_plain and is_standard and len(arguments) == 3):
        return None
    label = string_value(arguments[1])
    size = None if label is None else [str(len(label.encode()))]
    if texts(sides[1]) == texts(arguments[2]) == size:
        return Comparison(arguments[0], arguments[1])
    return None


def is_changed(before: Statements, operand: Tokens) -> bool:
    """Whether the text that is compared may not be the one that the function was given."""
    names = names_in(operand)
    if not is_pure(operand):
        return True
    for statement in before:
        mentions = bool(names & set(statement.words))
        only_reads = re.search(r"(?i)GetString|c_str", " ".join(statement.words))
        if mentions and not (only_reads or statement.words[0] in ("if", "assert")):
            return True
    return False
