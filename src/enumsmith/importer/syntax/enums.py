"""One enum's declaration: its name, its members and their comments."""

import re
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.importer.syntax import literals
from enumsmith.importer.syntax.constants import KnownNames
from enumsmith.importer.syntax.counting import Counter
from enumsmith.importer.syntax.directives import INCLUDE, negated
from enumsmith.importer.syntax.found import (
    Extent,
    FoundEnum,
    FoundEnumerator,
    FoundFile,
    Remark,
    Scope,
    condition,
)
from enumsmith.importer.syntax.tokens import (
    PLAIN_COMMENT,
    Token,
    Tokens,
    closing,
    find,
    outer,
    path,
    spell,
    split,
    text_at,
    texts,
    without_attributes,
)
from enumsmith.model.conditions import any_of
from enumsmith.workspace import textfile

_ANNOTATION = re.compile(r"DEPRECAT|AVAILAB|ATTRIBUTE|UNUSED|_API|EXPORT|SINCE", re.IGNORECASE)
_LIST = re.compile(r"(^|_)(LIST|ENTRIES|MEMBERS|ENUMS|ENUMERATORS|VALUES|TABLE)$|^FOR_?EACH")
_COMMENT_MARKS = re.compile(r"^\s*(?://[/!]?<?|/\*[*!]?<?|\*(?!/)) ?|\s*\*+/\s*$", re.MULTILINE)


class Declaration(NamedTuple):
    before: int  # Where the declaration before it ends.
    head: Tokens
    body: Tokens  # With its braces.
    tail: Tokens  # With its semicolon.


def read(
    file: FoundFile, parts: Declaration, scope: Scope, names: KnownNames, *, certain: bool
) -> FoundEnum:
    """`certain` says that every macro is known, so a plain name is no list of members."""
    enum, base = _declared(file, parts, scope)
    fixed = names.type(base, scope.path) if base else None
    enum.underlying = fixed.name if fixed else spell(base) or None
    counter = Counter(enum, names, fixed)
    members: dict[str, FoundEnumerator] = {}
    for start, piece in _pieces(parts.body):
        member = _member(enum, piece)
        if member is None:
            continue
        equals = find(piece, "=")
        counter.count(member, None if equals is None else piece[equals + 1 :], piece)
        member.doc = _doc(file, parts.body, start, start + len(piece))
        if (first := members.setdefault(member.name, member)) is not member:
            counter.merge(first, member)
            first.condition = _either(first.condition, member.condition)
    enum.members = list(members.values())
    if not certain:
        _suspect_lists(enum)
    inside = Extent(parts.body[0].start, parts.body[-1].end)
    if macro := file.varying_macro(inside, enum.guards, but=members):
        reason = f"its members rest on {quote(macro)}, whose meaning depends on an #if"
        enum.number_doubt = enum.number_doubt or Remark(enum.at, reason)
    if defined := file.lasting_macros(inside):
        enum.unownable = f"the macro {quote(min(defined))} is defined among its members"
    elif any(
        word in file.changed_macros
        for m in enum.members
        for word in re.findall(r"\w+", m.condition or "")
    ):
        enum.unownable = "its #ifs use a macro of its own file"
    counter.finish()
    return enum


def _declared(file: FoundFile, parts: Declaration, scope: Scope) -> tuple[FoundEnum, Tokens]:
    head = without_attributes(parts.head)
    keyword = find(head, "enum") or 0
    colon = find(head, ":", start=keyword)
    named = _without_calls(head[keyword + 1 : colon])
    scoped = text_at(named, 0) in ("class", "struct")
    tag = _last_path(named[scoped:])
    scope = scope._replace(classes=scope.classes + tuple(texts(tag[:-1:2])))
    name, kind = (tag[-1] if tag else None), "class" if scoped else "enum"
    declarators = split(_without_calls(without_attributes(parts.tail[:-1])), ",")
    is_typedef = "typedef" in texts(head[:keyword])
    plain = [d for d in declarators if d and all(token.is_name for token in d)]
    if is_typedef and plain and not scoped:
        name, kind = next((t for t in plain[0] if not _is_annotation(t)), plain[0][0]), "typedef"
    start = head[keyword - 1] if is_typedef and keyword else head[keyword]
    enum = FoundEnum(file, file.at(name or head[keyword]), name.text if name else "", kind, scope)
    enum.tag = tag[-1].text if tag else ""
    enum.span = Extent(start.start, (parts.tail or parts.body)[-1].end)
    enum.guards = parts.body[0].guards
    enum.doc = _comment_above(file.source.text[parts.before : start.start])
    if parts.body[0].made:
        enum.unownable = "a macro declares it"
    elif len(declarators) > 1 or (declarators[0] and not is_typedef):
        enum.unownable = "its declaration also declares something else"
    elif {"packed", "__packed__", "mode"} & set(texts([*parts.head, *parts.tail])):
        enum.unownable = "an attribute sets its size"
    return enum, [] if colon is None else head[colon + 1 :]


def _is_annotation(token: Token) -> bool:
    return token.text.startswith("__") or bool(
        token.looks_like_macro and _ANNOTATION.search(token.text)
    )


def _without_calls(tokens: Tokens) -> list[Token]:
    kept = [i for i in outer(tokens) if "(" not in (tokens[i].text, text_at(tokens, i + 1))]
    return [tokens[i] for i in kept]


def _last_path(tokens: Tokens) -> Tokens:
    start = len(tokens) - 1
    while start > 1 and tokens[start - 1].text == "::":
        start -= 2
    return tokens[start:] if tokens and path(tokens[start:]) else []


def _pieces(body: Tokens) -> list[tuple[int, Tokens]]:
    """Each member's tokens. One that ends a branch of an #if needs no comma."""
    pieces, start, index = [], 1, 1
    while index < len(body):
        token = body[index]
        last = index == len(body) - 1
        if last or token.text == "," or _starts_other_branch(body[index - 1], token):
            if index > start:
                pieces.append((start, body[start:index]))
            start = index + (token.text == ",")
        elif token.text in ("(", "[", "{"):
            index = min(closing(body, index), len(body) - 2)
        index += 1
    return pieces


def _starts_other_branch(before: Token, token: Token) -> bool:
    rivals = any(
        a.start == b.start and a != b for a, b in zip(before.guards, token.guards, strict=False)
    )
    return rivals and token.is_name and before.text != "="


def _member(enum: FoundEnum, piece: Tokens) -> FoundEnumerator | None:
    name = piece[0]
    declarator = piece[: find(piece, "=")]
    rest = _without_annotations(without_attributes(declarator[1:]))
    if not name.is_name or rest or INCLUDE in texts(piece):
        culprit = next((token for token in piece if token.text == INCLUDE), name)
        reason = f"{quote(culprit.text)} may hide members"
        enum.hidden = enum.hidden or Remark(enum.file.at(culprit), reason)
        return None
    guards = name.guards[len(enum.guards) :]
    member = FoundEnumerator(name.text, enum.file.at(name), condition(guards))
    if not all(map(enum.file.lasts, guards)):
        reason = f"the condition of {quote(name.text)} uses a macro that the file then changes"
        enum.hidden = enum.hidden or Remark(member.at, reason)
    if any("deprecat" in token.text.lower() for token in declarator[1:] if token.is_name):
        message = literals.label([token for token in declarator if token.is_string][:1])
        member.deprecated = (
            message.text if message and message.text and not message.obstacle else True
        )
    return member


def _without_annotations(tokens: Tokens) -> list[Token]:
    """What is left besides macros such as DEPRECATED("why") after a member's name."""
    known = [i for i in outer(tokens) if tokens[i].is_name and _ANNOTATION.search(tokens[i].text)]
    skipped = {*known, *(i + 1 for i in known if text_at(tokens, i + 1) == "(")}
    return [tokens[i] for i in outer(tokens) if i not in skipped]


def _either(first: str | None, second: str | None) -> str | None:
    return None if first and second == negated(first) else any_of(first, second)


def _suspect_lists(enum: FoundEnum) -> None:
    """A name in capitals may be a macro from a header that was not read."""
    for member in enum.members:
        if not member.name.isupper() or member.form != "counted":
            continue
        if len(enum.members) == 1 or (_LIST.search(member.name) and _stands_out(member, enum)):
            reason = f"{quote(member.name)} may be a macro that hides members"
            enum.hidden = enum.hidden or Remark(member.at, reason)


def _stands_out(member: FoundEnumerator, enum: FoundEnum) -> bool:
    """A list brings its own commas, so it comes last; a member in capitals has its like."""
    others = [other.name for other in enum.members[-3:-1]]
    start = member.name.partition("_")[0]
    return member is enum.members[-1] and not (
        all(name.isupper() for name in others)
        and ("_" not in member.name or all(name.startswith(start) for name in others))
    )


def _doc(file: FoundFile, body: Tokens, start: int, end: int) -> str | None:
    if body[start].made:
        return None
    text = file.source.text
    following = body[min(end + (body[end].text == ","), len(body) - 1)]
    beside = PLAIN_COMMENT.search(text[body[end - 1].end : following.start])
    if beside and "\n" not in beside.string[: beside.start()]:
        return _prose(beside.group())
    return _comment_above(text[body[start - 1].end : body[start].start])


def _comment_above(gap: str) -> str | None:
    """The comment that ends the gap between two tokens, unless a blank line follows it."""
    comments: list[str] = []
    end = len(gap)
    for found in reversed(list(PLAIN_COMMENT.finditer(gap))):
        between = gap[found.end() : end]
        line = gap.rfind("\n", 0, found.start())
        if (
            between.strip()
            or between.count("\n") > 1
            or line < 0
            or gap[line : found.start()].strip()
        ):
            break
        comments.append(found.group())
        end = found.start()
    return _prose("\n".join(reversed(comments)))


def _prose(comment: str) -> str | None:
    return textfile.readable(_COMMENT_MARKS.sub("", comment).strip()) or None
