"""One enum: its name, members and comments, and its definitions in several #if branches as one."""

import operator
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise, takewhile
from typing import NamedTuple

from enumsmith.csource import comments
from enumsmith.csource.comments import Comments
from enumsmith.csource.directives import INCLUDE, either
from enumsmith.csource.numbering import MemberCounter, merged_order
from enumsmith.csource.source_file import (
    UNKNOWN_TYPE,
    EnumDecl,
    MemberDecl,
    Note,
    Scope,
    SourceFile,
    Span,
    condition,
)
from enumsmith.csource.syntax import (
    ANGLES,
    closing,
    find,
    last_name,
    outer,
    split,
    string_value,
    without_attributes,
)
from enumsmith.csource.tokens import (
    ATTRIBUTE_MACRO,
    Token,
    Tokens,
    all_under,
    are_exclusive,
    guess_in,
    is_within,
    spell,
    text_at,
    texts,
)
from enumsmith.diagnostics import error, quote
from enumsmith.model import all_of

_QUALIFIERS = frozenset({"const", "volatile"})


class EnumTokens(NamedTuple):
    before: int  # Where the declaration before it ends.
    head: Tokens
    body: Tokens  # With its braces.
    tail: Tokens  # With its semicolon.


def read_enum(file: SourceFile, parts: EnumTokens, scope: Scope) -> EnumDecl:
    enum, base = _declared(file, parts, scope)
    is_certain = not guess_in(base) and all_under(enum.branches, base)
    fixed = file.names.type(base, scope.path) if base and is_certain else None
    if base:
        enum.underlying = fixed.name if fixed else spell(base) if is_certain else UNKNOWN_TYPE
    counter = MemberCounter(enum, file.names, fixed)
    for start, piece in _pieces(parts.body):
        equals = find(piece, "=") if piece[1:] else None
        if member := _member(enum, piece, piece[:equals]):
            member.comments = _comments(file, parts.body, start, start + len(piece))
            counter.count(member, None if equals is None else piece[equals + 1 :], piece)
    counter.finish()
    return enum


def _declared(file: SourceFile, parts: EnumTokens, scope: Scope) -> tuple[EnumDecl, Tokens]:
    """The enum with no members yet, and the tokens of its fixed type."""
    head = without_attributes(parts.head)
    keyword = find(head, "enum") or 0
    colon = find(head, ":", start=keyword)
    named = head[keyword + 1 : colon]
    scoped = text_at(_without_calls(named), 0) in ("class", "struct")
    tag = defined_name([t for t in named if t.text not in ("class", "struct")])
    if owners := tuple(texts(tag[:-1:2])):
        whole = (*scope.path, *owners, tag[-1].text)
        scope = scope._replace(classes=scope.classes + owners, out_of_line=whole)
    declarators = _declarators(parts.tail)
    start = next((t for t in head[:keyword] if t.text in ("typedef", "using")), head[keyword])
    alias = head[head.index(start) + 1] if start.text == "using" else None
    if start.text == "typedef":
        alias = typedef_name(parts.tail)
    # Generated code assigns to the type, and could not through such a name.
    is_qualified = alias and not _QUALIFIERS.isdisjoint(
        texts([*head[:keyword], *declarators[0][:1]])
    )
    alias = None if is_qualified and tag else alias
    name = alias or (tag[-1] if tag else None)
    kind = "class" if scoped else "typedef" if alias else "enum"
    enum = EnumDecl(file, file.at(name or head[keyword]), name.text if name else "", kind, scope)
    enum.tag = tag[-1].text if tag else ""
    if tag and tag[-1] is not named[-1]:  # Only a macro for its fixed type can follow the name.
        enum.underlying = UNKNOWN_TYPE
    if not name and scope.public and not scope.template:
        around = [*named, *without_attributes(parts.tail)] if start.text == "typedef" else named
        calls = (token for token, after in pairwise(around) if after.text == "(")
        enum.is_name_unread = any(t.is_name and not _is_annotation(t) for t in calls)
    if name and not is_within(parts.body[0].branches, name.branches):
        enum.why_unsafe_outside = file.note(name, "an #if around this changes its name")
    is_bare = len(named) == scoped + len(tag) and len(head) == len(parts.head)
    enum.has_attributes = not is_bare or len(without_attributes(parts.tail)) < len(parts.tail)
    if alias and is_qualified:
        enum.why_incomplete = file.note(alias, "its only name is const or volatile; give it a tag")
    enum.span = Span(start.start, (parts.tail or parts.body)[-1].end)
    enum.body = Span(parts.body[0].start, parts.body[-1].end)
    enum.branches = parts.body[0].branches
    enum.deprecated = _is_deprecated([t for t in (*parts.head, *parts.tail) if t is not name])
    gap = file.source.text[parts.before : start.start]
    enum.comments = comments.around(gap if parts.before else "\n" + gap)
    return enum, [] if colon is None else head[colon + 1 :]


def defined_name(named: Tokens) -> Tokens:
    """The `a::b` among the macros in the head of a class or an enum."""
    tokens = _without_calls(named)
    ends = [i for i, t in enumerate(tokens) if t.is_name and text_at(tokens, i + 1) != "::"]

    def rank(end: int) -> tuple[bool, ...]:
        token = tokens[end]
        return token.guess == token.text, _is_annotation(token), token.looks_like_macro

    return last_name(tokens[: min(reversed(ends), key=rank) + 1]) if ends else []


def typedef_name(tail: Tokens) -> Token | None:
    """The first that is the type itself, and no pointer or array. `tail` follows the braces."""
    plain = next((d for d in _declarators(tail) if d and all(token.is_name for token in d)), [])
    names = (token for token in plain if token.text not in _QUALIFIERS)
    return min(names, key=lambda t: (_is_annotation(t), t.looks_like_macro), default=None)


def _declarators(tail: Tokens) -> list[Tokens]:
    return split(_without_calls(without_attributes(tail[:-1])), ",")


def _is_deprecated(tokens: Tokens) -> bool:
    return any("deprecat" in token.text.lower() and token.is_name for token in tokens)


def _is_annotation(token: Token) -> bool:
    return token.text.startswith("__") or bool(
        token.looks_like_macro and ATTRIBUTE_MACRO.search(token.text)
    )


def _without_calls(tokens: Tokens) -> list[Token]:
    kept = [i for i in outer(tokens) if "(" not in (tokens[i].text, text_at(tokens, i + 1))]
    return [tokens[i] for i in kept]


def _pieces(body: Tokens) -> list[tuple[int, Tokens]]:
    """Each member's tokens. One that ends a branch of an #if needs no comma."""
    pieces, start, index = [], 1, 1
    while index < len(body):
        token = body[index]
        last = index == len(body) - 1
        if (
            last
            or token.text == ","
            or (index > start and _starts_other_branch(body[start], token))
        ):
            if index > start:
                pieces.append((start, body[start:index]))
            start = index + (token.text == ",")
        elif token.text in ("(", "[", "{"):
            index = min(closing(body, index), len(body) - 2)
        elif token.text == "<" and body[index - 1].is_name:
            index = _end_of_arguments(body, index)
        index += 1
    return pieces


def _end_of_arguments(body: Tokens, angle: int) -> int:
    """The `>` that closes a template's arguments, or else `angle`, which is then a comparison.

    The `>` of a later member's comparison would come after an `=`.
    """
    depth = 0
    for index in takewhile(lambda i: body[i].text != "=", outer(body, angle)):
        depth += ANGLES.get(body[index].text, 0)
        if depth <= 0:
            return index
    return angle


def _starts_other_branch(first: Token, token: Token) -> bool:
    return token.branches is not first.branches and are_exclusive(first.branches, token.branches)


def _member(enum: EnumDecl, piece: Tokens, declarator: Tokens) -> MemberDecl | None:
    file, name = enum.file, piece[0]
    unknown = without_attributes(declarator[1:]) if declarator[1:] else []
    strays = [t for t in piece if t.text == INCLUDE or not is_within(t.branches, name.branches)]
    if not name.is_name or strays or (unknown and _without_annotations(unknown)):
        culprit = next((token for token in piece if token.text == INCLUDE), name)
        reason = (
            f"{quote(culprit.origin.name if culprit.origin else culprit.text)} may hide members"
        )
        enum.why_incomplete = enum.why_incomplete or file.note(culprit, reason)
        return None
    if unknown and not enum.why_unsafe_outside:  # It is taken for an attribute only by its name.
        enum.why_unsafe_outside = file.note(
            unknown[0], f"{quote(unknown[0].text)} may hide members"
        )
    branches = name.branches[len(enum.branches) :]
    member = MemberDecl(name.text, file.at(name), condition(branches) if branches else None)
    member.last_line = file.line(piece[-1].end - 1)
    if _is_deprecated(declarator[1:]):
        member.deprecated = string_value([t for t in declarator if t.is_string]) or True
    return member


def _comments(file: SourceFile, body: Tokens, start: int, end: int) -> Comments:
    """Those of a member. One that shares a macro's call with another has none."""
    text, first, last = file.source.text, body[start], body[end - 1]
    following = body[min(end + (body[end].text == ","), len(body) - 1)]
    if first.is_expanded and (body[start - 1].end > first.start or following.start < last.end):
        return comments.NO_COMMENTS
    return comments.around(
        text[body[start - 1].end : first.start], text[last.end : following.start]
    )


def _without_annotations(tokens: Tokens) -> list[Token]:
    """What is left besides macros such as DEPRECATED("why") after a member's name."""
    known = [
        i for i in outer(tokens) if tokens[i].is_name and ATTRIBUTE_MACRO.search(tokens[i].text)
    ]
    skipped = {*known, *(i + 1 for i in known if text_at(tokens, i + 1) == "(")}
    return [tokens[i] for i in outer(tokens) if i not in skipped]


class MergedEnum(NamedTuple):
    enum: EnumDecl
    condition: str | None
    definitions: list[EnumDecl]  # The files of all these must be included.


def merge_definitions(definitions: Sequence[EnumDecl]) -> MergedEnum:
    """Raises Error if two that differ may be compiled together."""
    by_condition: dict[str | None, EnumDecl] = {}
    for one in definitions:
        first = by_condition.setdefault(condition(one.branches), one)
        if first is not one and _content(first) != _content(one):
            raise _conflict(first, one)
    kept = list(by_condition.values())
    first, whole = kept[0], reduce(either, by_condition)
    others = [one for one in kept[1:] if _content(one) != _content(first)]
    if not others:
        return MergedEnum(first, whole, [by_condition[None]] if None in by_condition else kept)
    if None in by_condition:
        raise _conflict(first, others[0])
    return MergedEnum(_joined(by_condition), whole, kept)


def _content(enum: EnumDecl) -> Hashable:
    members = tuple((m.name, m.condition, m.value, m.guess, m.same_as) for m in enum.members)
    return enum.kind, enum.underlying, enum.are_distinct, members


def _conflict(first: EnumDecl, other: EnumDecl) -> Exception:
    message = f"{quote(first.full_name)} has another definition at {first.at}"
    return error(other.at, message, "leave one file out with 'exclude', or the enum with 'skip'")


def _joined(by_condition: dict[str | None, EnumDecl]) -> EnumDecl:
    definitions = list(by_condition.values())
    appearances: dict[str, list[tuple[str | None, MemberDecl]]] = {}
    for own_condition, definition in by_condition.items():
        for member in definition.members:
            appearances.setdefault(member.name, []).append((own_condition, member))
    enum = replace(definitions[0], members=[])
    enum.are_distinct = all(one.are_distinct for one in definitions)
    enum.has_attributes = any(one.has_attributes for one in definitions)
    enum.why_no_numbers = next(filter(None, (one.why_no_numbers for one in definitions)), None)
    if len({one.underlying for one in definitions}) > 1:
        enum.underlying = UNKNOWN_TYPE
    if len({one.kind == "class" for one in definitions}) > 1:
        enum.kind, enum.underlying = "class", UNKNOWN_TYPE  # `E::A` names a member of either.
    places = ((m.name, place) for place, one in enumerate(definitions) for m in one.members)
    for own in (appearances[name] for name in merged_order(places, operator.ne)):
        member = replace(own[0][1], guess=max(m.guess for _, m in own))
        if len(own) < len(definitions) or len({m.condition for _, m in own}) > 1:
            member.condition = reduce(either, (all_of(where, m.condition) for where, m in own))
        if len({m.number for _, m in own}) > 1:
            member.number = None
            enum.why_no_numbers = Note(
                member.at, f"the number of {quote(member.name)} depends on an #if"
            )
        if len({m.same_as for _, m in own}) > 1:
            member.same_as, enum.are_distinct = None, False
        enum.members.append(member)
    return enum
