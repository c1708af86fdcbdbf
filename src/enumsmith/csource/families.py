"""A family of integer constants, found by a pattern of their names, as if it were one enum."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, reduce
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
from enumsmith.csource.macros import parse_macro
from enumsmith.csource.outline import has_enum, offsets_of
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Note, Scope, SourceFile, condition
from enumsmith.csource.syntax import find, outer, split, unbracketed
from enumsmith.csource.tokens import IfBranches, Token, Tokens, guess_in, text_at, texts
from enumsmith.diagnostics import Position
from enumsmith.model import INTEGER_TYPES, IntegerType, all_of

_REAL = re.compile(r"\d*\.\d|\d+[.eE]")
_LOOSE = frozenset(
    {"?", "||", "&&", "|", "^", "&", "<<", ">>", "+", "-", "*", "/", "%", "==", "!="}
)
_NOT_IN_INTEGER = frozenset(
    {";", "do", "nullptr", "NULL", "__attribute__", "__declspec", "extern", "static"}
)
_NO_INTEGER_ALONE = frozenset(
    {"true", "false", "void", "char", "short", "int", "long", "signed", "unsigned", "const", "*"}
)
_NOT_AN_INTEGER_TYPE = frozenset(
    {"*", "&", "float", "double", "bool", "typedef", "using", "template", "friend"}
)


class Family(NamedTuple):
    enum: EnumDecl
    headers: list[Header]  # Those that declare its members.
    sources: set[str]  # The paths of all on which it rests.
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
    longest = max(re.split(r"[*?]|\[.*?\]", naming.unqualified(pattern)), key=len)
    macros = reader.macros_that_give([longest])

    def may_name_one(text: str) -> bool:
        return longest in text or bool(offsets_of(macros, text))

    for header in _candidates(headers, may_name_one):
        reading = reader.constants.reading(header)
        reading.check_size()
        unnamed = [one for one in reading.enums() if not one.name]
        for one in unnamed:
            if may_name_one(header.source.text[slice(*one.span)]):
                enum.why_incomplete = enum.why_incomplete or one.why_incomplete
        every = [*_macros(reading, pattern), *_enumerators(unnamed), *_variables(reading, pattern)]
        own = [
            one
            for one in sorted(every, key=lambda one: (one.member.at.line, one.member.at.column))
            if _is_named(one.member.name, one.scope, pattern)
            and reader.is_in_language(one.branches)
        ]
        if own:
            found += own
            family.headers.append(header)
            family.sources.update(
                one.path for one in (header, *reading.sources, *reading.expander.used)
            )
            enum.file = reading.file
            _add_doubts(family, own, reading)
    enum.scope = _shared_scope(found)
    enum.members = _merged(found)
    enum.underlying = _shared_type(found)
    _link_aliases(enum, {one.member.name: one.copied for one in found})
    return family


def _candidates(headers: Sequence[Header], may_name_one: Callable[[str], bool]) -> Iterator[Header]:
    """An enum may also get its members from a list that it includes."""
    for header in headers:
        included = header.includes.values() if has_enum(header.source.text) else ()
        if any(may_name_one(one.source.text) for one in (header, *included)):
            yield header


def _is_named(name: str, scope: Scope | None, pattern: str) -> bool:
    return naming.matches("::".join((*(scope.path if scope else ()), name)), pattern)


def _macros(reading: HeaderReading, pattern: str) -> Iterator[_Constant]:
    header = reading.header
    for name in (name for name in header.directives.macros if _is_named(name, None, pattern)):
        final = header.final_definitions(name)
        for definition in (one for one in final if one.text is not None):
            if constant := _macro(reading, name, definition):
                # Where its #if would mean something else later, its own name can say if it exists.
                conditions = reading.reader.conditions
                changed = (
                    conditions.why_changed(b, header, reading.file) for b in constant.branches
                )
                if any(changed) or any(one.text is None for one in final):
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
    # A macro that is left in it has several texts, which are most likely of one kind.
    meanings = reading.expander.possible_texts(tokens[0]) if len(tokens) == 1 else []
    if not all(
        map(_may_be_integer, [macro.body, tokens, *(parse_macro(m).body for m in meanings)])
    ):
        return None
    value = None
    with suppress(NotConstant):
        value = reading.names.evaluate_portably(tokens, (), branches)
        value = value._replace(guess=value.guess or guess_in(tokens))
    start = header.source.text.index(name, definition.start + len("#define"))
    member = _member(header, Token(name, start), definition.start, branches, value)
    member.needs_brackets = any(tokens[i].text in _LOOSE for i in outer(tokens) if i)
    return _Constant(member, branches, copied=_sole_name(macro.body))


def _may_be_integer(tokens: Tokens) -> bool:
    """What cannot be evaluated still counts, so that no member is missed."""
    words = texts(tokens)
    if "sizeof" in words:
        return True
    if _NO_INTEGER_ALONE.issuperset(words) or words[0] == "{" or ("*", ")") in pairwise(words):
        return False
    return not any(t.is_string or t.text in _NOT_IN_INTEGER or _REAL.match(t.text) for t in tokens)


def _sole_name(tokens: Tokens) -> str:
    inner = unbracketed(tokens)
    return inner[0].text if len(inner) == 1 else ""


def _enumerators(enums: list[EnumDecl]) -> Iterator[_Constant]:
    for enum in enums:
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
            initialiser = [t for t in declarator[end + 1 :] if t.text not in ("{", "}")]
            is_call = text_at(declarator, end) == "("
            initialiser = initialiser[:-1] if is_call else initialiser
            if text_at(declarator, end) == "[" or (is_call and not _is_value(initialiser, pattern)):
                break
            if not _NOT_AN_INTEGER_TYPE.isdisjoint(texts([*declared_type, *before])):
                continue
            named = [t for t in declared_type if t.text not in SPECIFIERS]
            kind = reading.names.type(named, scope.path)
            is_integer = kind or (_may_be_integer(initialiser) and find(initialiser, ",") is None)
            is_wanted = is_integer and _is_named(name.text, scope, pattern)
            if is_wanted and not _is_class(tuple(texts(named[: find(named, "<")])), reading.header):
                value = reading.names.value((name.text,), scope.path, name.branches)
                member = _member(reading.header, name, tokens[0].start, name.branches, value)
                yield _Constant(member, name.branches, scope, _sole_name(initialiser), type=kind)


def _is_value(tokens: Tokens, pattern: str) -> bool:
    """Whether what stands in the brackets after a name is no list of parameters."""
    return bool(tokens) and (not tokens[0].is_name or _is_named(tokens[0].text, None, pattern))


@lru_cache(maxsize=16)
def _is_class(name: tuple[str, ...], header: Header) -> bool:
    """Or an enum. Any other type that is not known may be an integer's."""
    if not name or name[0] == "std":
        return bool(name) and not name[-1].endswith("_t")
    head = re.compile(rf"\b(?:class|struct|union|enum)\s+{re.escape(name[-1])}\b")
    return any(head.search(one.source.text) for one in (header, *header.reached))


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
        enum.why_replaced = enum.why_replaced or unnamed.why_replaced
        family.tests.extend((text, at, header) for text, at in unnamed.settings.items())
    for branch in dict.fromkeys(b for one in constants for b in one.branches if not b.is_guard):
        at = header.source.at_offset(branch.start)
        family.tests.append((branch.condition, at, header))
        if reason := reading.reader.conditions.why_changed(branch, header, reading.file):
            enum.why_unsafe_outside = enum.why_unsafe_outside or Note(at, reason)


def _shared_scope(constants: list[_Constant]) -> Scope:
    """Generated code names each member as it is, so only one namespace can hold them all."""
    scopes = [one.scope for one in constants if one.scope]
    places = {(one.namespace, *(macro.opener for macro in one.macros)) for one in scopes}
    if len(places) > 1 or any(scope.classes or scope.branches for scope in scopes):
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
        first.needs_brackets |= any(other.needs_brackets for other in others)
        if any(other.number != first.number for other in others):
            first.number = None
    return [members[0] for members in by_name.values()]


def _link_aliases(enum: EnumDecl, copied: dict[str, str]) -> None:
    """`are_distinct` is said only of the members whose numbers are known."""
    holders: dict[int | str, MemberDecl] = {}
    enum.are_distinct = True
    for member in enum.members:
        if member.number is None:
            holder = holders.get(copied[member.name], member)
        else:
            holder = holders.setdefault(member.number, member)
        holders[member.name] = holder
        if holder is not member and holder.condition in (None, member.condition):
            member.same_as = holder.name
        elif holder is not member:
            enum.are_distinct = False
