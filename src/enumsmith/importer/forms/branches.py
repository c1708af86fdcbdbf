"""A lookup behind tests: which way leads to the entry, and where the other ways go."""

from collections.abc import Callable
from typing import NamedTuple

from enumsmith.importer.forms import parts, paths
from enumsmith.importer.forms.paths import Route
from enumsmith.importer.syntax import copying, statements
from enumsmith.importer.syntax.found import FoundFunction
from enumsmith.importer.syntax.statements import Statement, Statements, tokens_of
from enumsmith.importer.syntax.tokens import Token, Tokens, find, lex, unbracketed


class Gate(NamedTuple):
    test: Tokens
    passes_if: bool
    other: Route
    alternative: Tokens = ()  # The other half, if it is a `?:`, which gives both one type.


class Branches(NamedTuple):
    gates: list[Gate]
    hit: Route


def read(
    function: FoundFunction, body: Statements, has_entry: Callable[[Tokens], bool]
) -> Branches:
    """`body` holds nothing but tests that leave, and the statements that use the entry."""
    gates = []
    after: Statements = []
    while body:
        first, rest = body[0], body[1:]
        if first.kind != "if":
            break
        otherwise = rest[0].body if rest and rest[0].kind == "else" else None
        rest = rest if otherwise is None else rest[1:]
        if rest and rest[0].kind in ("else", "else if"):
            raise function.left(rest[0].tokens[0], "its tests are not of a form that can be read")
        if has_entry(tokens_of(first.body)):
            after = [*rest, *after]
            gates.append(Gate(first.head, True, paths.route(otherwise or [], after)))
            body = first.body
        elif otherwise is not None:
            after = [*rest, *after]
            gates.append(Gate(first.head, False, paths.route(first.body, after)))
            body = otherwise
        elif statements.leaves(first.body):
            gates.append(Gate(first.head, False, Route(first.body, [])))
            body = rest
        else:
            break
    if not (body and body[0].kind in ("return", "plain") and has_entry(body[0].tokens)):
        at = body[0].tokens[0] if body else function.body[0]
        raise function.left(at, "it does more than look up an entry")
    hit = paths.route(body, after)
    value = unbracketed(body[0].head)
    mark, colon = find(value, "?"), find(value, ":")
    if body[0].kind == "return" and mark and colon:
        yes, no = value[mark + 1 : colon], value[colon + 1 :]
        passes_if = has_entry(yes)
        entry, other = (yes, no) if passes_if else (no, yes)
        if not parts.cell(function, other) and not any(token.is_string for token in other):
            raise function.left(other[0], "the other half of its '?:' may be of another type")
        copy = lex(copying.code(function, other))
        gates.append(Gate(value[:mark], passes_if, _returning(copy, function), other))
        hit = _returning(entry, function)
    return Branches(gates, hit)


def _returning(value: Tokens, function: FoundFunction) -> Route:
    """`return value;`, which the function has only as a half of `?:`."""
    tokens = [Token("return"), *value, Token(";", spaced=False)]
    for token in tokens:
        token.guards = function.guards
    return Route([Statement("return", tokens, value)], [])
