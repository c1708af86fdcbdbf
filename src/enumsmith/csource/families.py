"""A family of integer constants, found by a pattern of their names, as if it were one enum."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from enumsmith import naming
from enumsmith.csource import comments, directives
from enumsmith.csource.comments import Comments
from enumsmith.csource.constants import NotConstant, Value
from enumsmith.csource.declarations import SPECIFIERS
from enumsmith.csource.directives import MacroDefinition
from enumsmith.csource.header_reader import HeaderReader, HeaderReading
from enumsmith.csource.includes import Header
from enumsmith.csource.macro_definitions import macros_that, pastes_names
from enumsmith.csource.macros import parse_macro
from enumsmith.csource.outline import has_enum, offsets_of
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Note, Scope, SourceFile, condition
from enumsmith.csource.syntax import find, split, unbracketed
from enumsmith.csource.tokens import IfBranches, Token, Tokens, guess_in, text_at, texts
from enumsmith.diagnostics import Position, error, quote
from enumsmith.model import INTEGER_TYPES, IntegerType, all_of

_REAL = re.compile(r"\d*\.\d.*|\d+\..*|\d+[eE].*")
# Where one of these stands, the text is no integer.
_NOT_IN_INTEGER = frozenset(
    {
        ";",
        "{",
        "nullptr",
        "NULL",
        "true",
        "false",
        "__attribute__",
        "__declspec",
        "extern",
        "static",
    }
)
_NOT_AN_INTEGER_TYPE = frozenset(
    {"*", "&", "<", "float", "double", "bool", "typedef", "using", "template", "friend"}
)


class Family(NamedTuple):
    enum: EnumDecl
    headers: list[Header]  # Those that declare its members.
    sources: set[Header]  # All on which it rests.
    tests: list[tuple[str, Position, Header]]  # The conditions of its members.


class _Constant(NamedTuple):
    member: MemberDecl
    branches: IfBranches
    scope: Scope | None = None  # A macro has none.
    copied: str = ""  # The name that is its whole value, if one is.
    enum: EnumDecl | None = None
    type: IntegerType | None = None  # Of a variable.


def read_family(
    reader: HeaderReader, headers: Sequence[Header], pattern: str, name: str, at: Position
) -> Family:
    """It has no members if nothing matches. Raises Error if a header is too large."""
    enum = EnumDecl(SourceFile(at.source), at, name, "constants", Scope())
    family = Family(enum, [], set(), [])
    found: list[_Constant] = []
    for header in _candidates(reader, headers, pattern):
        reading = reader.constants.reading(header)
        if reading.file.too_large:
            raise error(*reading.file.too_large, "split it into several files")
        every = [*_macros(reading, pattern), *_enumerators(reading), *_variables(reading, pattern)]
        own = [
            one
            for one in sorted(every, key=lambda one: (one.member.at.line, one.member.at.column))
            if _is_named(one.member.name, one.scope, pattern)
            and reader.is_in_language(one.branches)
        ]
        if own:
            found += own
            family.headers.append(header)
            family.sources.update([header], reading.sources, reading.expander.used)
            enum.file = reading.file
            _add_doubts(family, own, reading)
    enum.scope = _shared_scope(found)
    enum.members = _merged(found)
    enum.underlying = _shared_type(found)
    _link_aliases(enum, {one.member.name: one.copied for one in found})
    return family


def _candidates(reader: HeaderReader, headers: Sequence[Header], pattern: str) -> Iterator[Header]:
    """Those that write such a name, or may get it from a macro or an included list."""
    longest = max(re.split(r"[*?]|\[.*?\]", pattern.rpartition("::")[2]), key=len)
    macros = macros_that(reader.bodies, lambda body: pastes_names(body) or longest in body)
    for header in headers:
        text = header.source.text
        if (
            longest in text
            or offsets_of(macros, text)
            or (
                has_enum(text)
                and any(longest in one.source.text for one in header.includes.values())
            )
        ):
            yield header


def _is_named(name: str, scope: Scope | None, pattern: str) -> bool:
    return naming.matches("::".join((*(scope.path if scope else ()), name)), pattern)


def _macros(reading: HeaderReading, pattern: str) -> Iterator[_Constant]:
    header = reading.header
    for name in (name for name in header.directives.macros if _is_named(name, None, pattern)):
        final = header.final_definitions(name)
        for definition in (one for one in final if one.text is not None):
            if constant := _macro(reading, name, definition):
                if any(one.text is None for one in final):
                    constant.member.condition = f"defined({name})"
                    constant = constant._replace(branches=())
                yield constant


def _macro(reading: HeaderReading, name: str, definition: MacroDefinition) -> _Constant | None:
    header, macro = reading.header, parse_macro(definition.text or "")
    is_guard = name in header.directives.guards
    if is_guard or macro.parameters is not None or texts(macro.body) == [name]:
        return None
    # A default exists in every build, though one may give it another number.
    branches = tuple(one for one in definition.branches if one.condition != f"!defined({name})")
    use = Token(name, len(header.source.text))
    use.branches = branches
    tokens = reading.expander.expand([use])
    if not (_may_be_integer(macro.body) and _may_be_integer(tokens)):
        return None
    value = None
    with suppress(NotConstant):
        value = reading.names.evaluate_portably(tokens, (), branches)
        value = value._replace(guess=value.guess or guess_in(tokens))
    start = header.source.text.index(name, definition.start + len("#define"))
    member = _member(header, Token(name, start), definition.start, branches, value)
    return _Constant(member, branches, copied=_sole_name(macro.body))


def _may_be_integer(tokens: Tokens) -> bool:
    """What cannot be evaluated still counts, so that no member is missed."""
    words = texts(tokens)
    is_pointer = ("*", ")") in pairwise(words)
    if not tokens or (is_pointer and "sizeof" not in words):
        return False
    return not any(
        t.is_string or t.text in _NOT_IN_INTEGER or _REAL.fullmatch(t.text) for t in tokens
    )


def _sole_name(tokens: Tokens) -> str:
    inner = unbracketed(tokens)
    return inner[0].text if len(inner) == 1 else ""


def _enumerators(reading: HeaderReading) -> Iterator[_Constant]:
    for enum in (enum for enum in reading.enums() if not enum.name):
        for member in enum.members:
            whole = all_of(condition(enum.branches), member.condition)
            number = None if member.guess else member.number
            own = replace(member, condition=whole, number=number, same_as=None)
            yield _Constant(own, enum.branches, enum.scope, member.same_as or "", enum)


def _variables(reading: HeaderReading, pattern: str) -> Iterator[_Constant]:
    for tokens, scope in reading.const_declarations:
        declared_type: Tokens = []
        for index, declarator in enumerate(split(tokens, ",")):
            end = find(declarator, "=", "{", "(", "[") or len(declarator)
            if not end or not declarator[end - 1].is_name:
                continue
            *before, name = declarator[:end]
            declared_type = declared_type if index else before
            is_function = (
                text_at(declarator, end) == "(" and not text_at(declarator, end + 1).isdigit()
            )
            if is_function or text_at(declarator, end) == "[":
                break
            if not _NOT_AN_INTEGER_TYPE.isdisjoint(texts([*declared_type, *before])):
                continue
            initialiser = [t for t in declarator[end + 1 :] if t.text not in ("{", "}")]
            named = [t for t in declared_type if t.text not in SPECIFIERS]
            kind = reading.names.type(named, scope.path)
            is_integer = kind or (_may_be_integer(initialiser) and find(initialiser, ",") is None)
            if is_integer and _is_named(name.text, scope, pattern):
                value = reading.names.value((name.text,), scope.path, name.branches)
                member = _member(reading.header, name, tokens[0].start, name.branches, value)
                yield _Constant(member, name.branches, scope, _sole_name(initialiser), type=kind)


def _member(
    header: Header, name: Token, start: int, branches: IfBranches, value: Value | None
) -> MemberDecl:
    """`start` is that of the whole declaration."""
    at = header.source.at_offset(name.start, name.end - name.start)
    member = MemberDecl(name.text, at, condition(branches), notation="decimal")
    member.number = value.number if value and not value.guess else None
    member.comments = _comments(header, start, at)
    return member


def _comments(header: Header, start: int, name: Position) -> Comments:
    lines = header.outline.directives
    before = bisect_left(lines, start, key=lambda line: line.start)
    gap = lines[before - 1].end if before else 0
    gap = max(gap, header.outline.code.rfind(";", gap, start) + 1)
    return comments.around(
        header.source.text[gap:start], name.source.line(name.line)[name.column :]
    )


def _add_doubts(family: Family, constants: list[_Constant], reading: HeaderReading) -> None:
    enum, header = family.enum, reading.header
    for unnamed in dict.fromkeys(one.enum for one in constants if one.enum):
        enum.why_incomplete = enum.why_incomplete or unnamed.why_incomplete
        enum.why_unsafe_outside = enum.why_unsafe_outside or unnamed.why_unsafe_outside
        family.tests.extend((text, at, header) for text, at in unnamed.settings.items())
    for branch in dict.fromkeys(b for one in constants for b in one.branches if not b.is_guard):
        at = header.source.at_offset(branch.start)
        family.tests.append((branch.condition, at, header))
        if reason := reading.reader.conditions.why_changed(branch, header, reading.file):
            enum.why_unsafe_outside = enum.why_unsafe_outside or Note(at, reason)


def _shared_scope(constants: list[_Constant]) -> Scope:
    """Generated code names each member as it is, so only one namespace can hold them all."""
    scopes = [one.scope for one in constants if one.scope]
    if any(scope.classes or scope.namespace != scopes[0].namespace for scope in scopes):
        return Scope(reachable=False)
    doubts = tuple(doubt for scope in scopes for doubt in scope.doubts)
    return scopes[0]._replace(doubts=doubts) if scopes else Scope()


def _shared_type(constants: list[_Constant]) -> str | None:
    """That of the variables, if it holds every number. With another, a compiler would warn."""
    kinds = {one.type for one in constants if one.type}
    numbers = [one.member.number or 0 for one in constants]
    if len(kinds) != 1 or not all(k.lowest <= n <= k.highest for k in kinds for n in numbers):
        return None
    [kind] = kinds
    return kind.name if kind.name in INTEGER_TYPES else "u" * (not kind.signed) + "int64_t"


def _merged(constants: list[_Constant]) -> list[MemberDecl]:
    """A name may be defined in several branches of an #if, or in several headers."""
    by_name: dict[str, list[MemberDecl]] = {}
    for constant in constants:
        by_name.setdefault(constant.member.name, []).append(constant.member)
    for first, *others in by_name.values():
        first.condition = reduce(directives.either, (m.condition for m in others), first.condition)
        if any(other.number != first.number for other in others):
            first.number = None
    return [members[0] for members in by_name.values()]


def _link_aliases(enum: EnumDecl, copied: dict[str, str]) -> None:
    holders: dict[int | str, MemberDecl] = {}
    enum.are_distinct = True
    for member in enum.members:
        if member.number is None:
            holder = holders.get(copied[member.name], member)
            text = f"the number of {quote(member.name)} is not the same in every build, or not read"
            enum.why_no_numbers = enum.why_no_numbers or Note(member.at, text)
        else:
            holder = holders.setdefault(member.number, member)
        holders[member.name] = holder
        if holder is not member and holder.condition in (None, member.condition):
            member.same_as = holder.name
        elif holder is not member or member.number is None:
            enum.are_distinct = False
