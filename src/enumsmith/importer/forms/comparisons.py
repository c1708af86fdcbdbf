"""Tests that two texts are equal, by the standard meaning of the functions that they call."""

import re
from typing import Literal, NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.importer.forms import parts
from enumsmith.importer.syntax import functions, literals
from enumsmith.importer.syntax.found import FoundFunction, Left
from enumsmith.importer.syntax.statements import Statements
from enumsmith.importer.syntax.tokens import (
    Token,
    Tokens,
    call,
    find,
    names_in,
    path,
    split,
    text_at,
    texts,
    unbracketed,
)

_FOLDING = frozenset({"strcasecmp", "stricmp", "_stricmp", "strcmpi", "_strcmpi"})
_STRING_TYPES = [
    [*scope, name]
    for space, names in (("std", ("string", "string_view")), ("llvm", ("StringRef",)))
    for name in names
    for scope in ([], [space, "::"])
]


class Comparison(NamedTuple):
    subject: Tokens
    other: Tokens
    kind: Literal["terminated", "object", "sized"]
    folds: bool = False
    size: Tokens = ()
    stranger: Token | None = None  # A function that only looks like a comparison.

    def swapped(self) -> "Comparison":
        return self._replace(subject=self.other, other=self.subject)


def read(tokens: Tokens) -> Comparison | None:
    tokens = unbracketed(tokens)
    if len(both := split(tokens, "&&")) == 2:
        return _sized(*both)
    zero = _tested_for_zero(tokens)
    sides = split(tokens, "==")
    if zero is None and len(sides) == 2 and all(sides):
        is_plain = find(tokens, "&&", "||", "?", "!", ",", "=") is None
        return (
            Comparison(unbracketed(sides[0]), unbracketed(sides[1]), "object") if is_plain else None
        )
    callee, arguments = call(zero or tokens) or ((), [])
    name = path(callee)
    if (
        zero
        and texts(callee[-2:]) == [".", "compare"]
        and len(arguments) == 1
        and path(callee[:-2])
    ):
        return Comparison(callee[:-2], arguments[0], "object")
    if not name or len(arguments) != 2 or not all(arguments):
        return None
    is_standard = zero and name[:-1] in ((), ("std",)) and name[-1] in (*_FOLDING, "strcmp")
    if is_standard:
        return Comparison(arguments[0], arguments[1], "terminated", name[-1] in _FOLDING)
    folds = bool(re.search("(?i)case|icmp|iequal|insensitive", name[-1]))
    if re.search("(?i)cmp|equal|eq$", name[-1]):
        return Comparison(arguments[0], arguments[1], "terminated", folds, stranger=callee[-1])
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
    if (
        len(sides) != 2
        or len(arguments) != 3
        or not is_standard
        or find(sides[0], "!", "&", "|", "?") is not None
    ):
        return None
    label = literals.label(arguments[1])
    size = [str(len(label.text.encode(errors="replace")))] if label else None
    if texts(sides[1]) == texts(arguments[2]) == size:
        return Comparison(arguments[0], arguments[1], "sized", size=sides[0])
    return None


def is_string_type(tokens: Tokens) -> bool:
    return [word for word in functions.bare_type(tokens) if word != "&"] in _STRING_TYPES


def input_of(function: FoundFunction, test: Comparison) -> tuple[str, str | None]:
    """The text and its size, as a generated parser takes them."""
    if test.stranger:
        reason = (
            f"{quote(test.stranger.text)} is no standard comparison, so its meaning is not known"
        )
        raise function.left(test.stranger, reason)
    for name in function.words & {"strcmp", "memcmp", "strncmp", *_FOLDING}:
        file = function.file
        if name in file.declared.functions or any(d.text for d in file.definitions.get(name, ())):
            raise Left(function.at, f"these files give '{name}' a meaning of their own")
    text = parts.pure_input(function, test.subject)
    if test.kind == "sized":
        return text, parts.pure_input(function, test.size)
    if test.kind == "terminated":
        return text, None
    if not (path(test.subject) and is_string_type(functions.declared_type(function, test.subject))):
        raise function.left(test.subject[0], f"{quote(text)} is not known to be a string of char")
    return f"{text}.data()", f"{text}.size()"


def is_changed(function: FoundFunction, before: Statements, subject: Tokens) -> bool:
    """Whether the text that is compared may not be the one that the function was given."""
    names = names_in(subject)
    if not parts.is_pure(subject):
        return True
    for statement in before:
        mentions = bool(names & set(statement.words))
        only_reads = re.search(r"(?i)GetString|c_str", " ".join(statement.words))
        if (
            mentions
            and statement.kind != "if"
            and not only_reads
            and statement.words[0] != "assert"
        ):
            return True
    return False
