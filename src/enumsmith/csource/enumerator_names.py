"""What an enumerator's name and place suggest: its words, its label, and whether it is a bound."""

import re
from collections.abc import Hashable
from functools import lru_cache

from enumsmith import naming
from enumsmith.csource.source_file import EnumDecl, MemberDecl

_ALWAYS = re.compile(
    r"(^|_)(max_enum|range_size|(begin|end)_range|force_?(\d+_?bits?|dword|u?int\d*|size|long|word))"
    r"(_[a-z]+)?$"
)
_COUNTING = frozenset(
    {"count", "num", "nr", "max", "last", "end", "size", "sentinel", "total", "cnt"}
)
_LEADING = frozenset({"count", "num", "nr", "n", "nb", "max", "number", "last", "end", "total"})
_BOUNDS = frozenset({"first", "last", "min", "max", "begin", "end", "start", "count", "num"})
_OPPOSITES = {"max": {"min"}, "last": {"first"}, "end": {"begin", "start"}, "count": {"sum", "avg"}}
_PLACEHOLDERS = """
    none null nil invalid bad unknown undefined undef unspecified unspec unset uninitialized default
    reserved unused discarded dummy sentinel mask all any success ok noerror auto other"""
_MINOR = frozenset(_PLACEHOLDERS.split())
# At either end of a longer name, where `invalid` or `max` could well start a real member's.
_MARKS = frozenset({"first", "last", "mask", "reserved", "unused", "sentinel", "guard"})
_COUNTS = frozenset(
    {"count", "num", "nr", "size", "total", "max", "end", "tablesize", "tablelength"}
)
_COUNTED = ("value", "type", "kind", "item", "entrie", "element", "enum", "id", "valid", "marker")
_SPARE = re.compile(r"(?:^|_)(?:obsolete|reserved|unused|last_?(?:entry|one))_?\d*$")


@lru_cache(maxsize=32)
def sentinels_of(enum: EnumDecl) -> set[str]:
    """The members that only count or bound the others."""
    words = name_parts(enum)
    found = {m.name for m in enum.members if is_padding(m)}
    # Of the names of one value, the real one is the first that marks no bound.
    firsts: dict[Hashable, MemberDecl] = {}
    for member in sorted(enum.members, key=lambda m: is_bound(words[m.name])):
        firsts.setdefault(member.value, member)
    aliases = {m.name for m in enum.members if firsts[m.value] is not m}
    found |= {name for name in aliases if is_bound(words[name])}
    real = [m for m in enum.members if m.name not in found and m.name not in aliases]
    # After the count there may be values set apart, such as `INVALID = 255`.
    while len(real) > 2 and not _follows(real[-1], real[-2]):
        own = words[real[-1].name]
        if not ("max" in own or is_omissible(own, enum, at_end=False)):
            break
        real.pop()
    if len(real) > 1 and _counts(real[-1], real[:-1], words):
        found.add(real[-1].name)
    targets = {enum.by_name[name].value for name in found - aliases}
    return found | {
        name
        for name in aliases
        if enum.by_name[name].value in targets and _ALWAYS.search(naming.snake_case(name))
    }


def real_members(enum: EnumDecl) -> list[MemberDecl]:
    """The members that a list should have: no alias, union, placeholder or sentinel."""
    return [member for member in enum.members if _is_real(member, enum)]


def _is_real(member: MemberDecl, enum: EnumDecl) -> bool:
    name = naming.snake_case(member.name)
    if member.same_as or member.notation == "union" or _SPARE.search(name):
        return False
    if member.name not in sentinels_of(enum):
        return True
    # `LAST_MODIFIED` is a member, though `LAST_GEAR` and `LAST_VALUE` are none.
    first, *rest = name_parts(enum)[member.name] or [""]
    counted = {*naming.snake_case(enum.name).split("_"), *name.split("_")[:1], *_COUNTED}
    marks_end = not rest or rest[-1].removesuffix("s") in counted or is_bound(rest)
    return first in ("last", "end", "max", "count", "total") and not marks_end


@lru_cache(maxsize=32)
def name_parts(enum: EnumDecl) -> dict[str, list[str]]:
    """Each member's words in lower case, without those that most members start with."""
    split = {m.name: naming.snake_case(m.name).split("_") for m in enum.members}
    common = split[enum.members[0].name][:-1] if enum.members else []
    while common and sum(w[:-1][: len(common)] == common for w in split.values()) * 2 <= len(split):
        common = common[:-1]
    common = common if len(split) > 1 else []
    return {
        name: w[len(common) :] if w[: len(common)] == common else w for name, w in split.items()
    }


def normalised(text: str) -> str:
    """A name or label without its case and punctuation."""
    return re.sub(r"[\W_]", "", text).lower()


@lru_cache(maxsize=50_000)
def name_suffixes(name: str) -> list[str]:
    """What a label for this enumerator may come to: the name, less any of its first words."""
    words = naming.split(name)[-12:]
    return [normalised("".join(words[start:])) for start in range(len(words))]


def is_omissible(words: list[str], enum: EnumDecl, at_end: bool) -> bool:
    """Whether a table may well leave this member out on purpose."""
    words = [word.rstrip("0123456789") for word in words if not word.isdigit()]
    # `InvalidColor` is `Invalid`, in the enum `Color`.
    common = {*naming.snake_case("_".join(enum.path)).split("_"), "type", "kind", "value", "k"}
    own = [word for word in words if word not in common and word.removesuffix("s") not in common]
    ends = {*words[:1], *words[-1:]}
    whole = {"".join(words), "".join(own)}
    is_count = at_end and bool(whole & _COUNTS or ends & {"count", "num"})
    is_retired = not {"obsolete", "deprecated"}.isdisjoint(words)
    return is_count or is_retired or bool(whole & _MINOR or ends & _MARKS)


def is_bound(words: list[str]) -> bool:
    """Whether a name, of several with one value, only marks an end of a range."""
    return bool(words) and (words[0] in _BOUNDS or words[-1] in _BOUNDS)


def bits_of(member: MemberDecl) -> list[int]:
    return [1 << bit for bit in range(64) if (member.number or 0) >> bit & 1]


def is_padding(member: MemberDecl) -> bool:
    """Whether it is only there to fix the size of the type."""
    name = naming.snake_case(member.name)
    if _ALWAYS.search(name):
        return True
    words = name.split("_")
    widest = member.number in (0x7FFF, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF)
    return widest and (words[-1:] == ["max"] or "force" in words)


def _follows(member: MemberDecl, before: MemberDecl) -> bool:
    return member.notation == "counted" or (
        before.number is not None and member.number == before.number + 1
    )


def _counts(last: MemberDecl, others: list[MemberDecl], words: dict[str, list[str]]) -> bool:
    own = words[last.name]
    if not own or not _follows(last, others[-1]):
        return False
    # `MAX` after `MIN`, or `QUERY_COUNT` after `DRAW_COUNT`, is a member like the others.
    prefixed = own != naming.snake_case(last.name).split("_")
    marks = {own[0]} & _LEADING if len(own) > 1 else set()
    marks |= {own[-1]} & (_COUNTING if len(own) == 1 or not prefixed else {"max", "count", "last"})
    candidates = set(marks).union(*(_OPPOSITES.get(mark, ()) for mark in marks))
    # But `COUNT_BITS` says nothing against `COUNT`.
    ends = (0, -1) if len(own) > 1 else (-1,)
    alike = any(words[m.name][end] in candidates for m in others if words[m.name] for end in ends)
    return bool(marks) and (last.name.startswith("_") or not alike)
