"""Changes that may renumber a scanned enum whose numbers only a compiler knows."""

from collections.abc import Iterator

from enumsmith.compat.breakage import NUMBERS, Breakage, breaking, member_name
from enumsmith.compat.pairing import successors_of
from enumsmith.csource.tokens import CLOSERS, OPENERS, stream
from enumsmith.diagnostics import quote
from enumsmith.model import Enum, Member

KEEP_NUMBER = (
    "add members at the end, or write this one's number in the header; "
    "if it only counts the others, name it in 'sentinels'"
)
_LONGEST_DECLARATION = 20  # Lines.


def order_breaks(old: Enum, new: Enum) -> Iterator[Breakage]:
    """An enumerator keeps its number if it keeps its initializer, or else what it follows."""
    if not (old.scanned and new.scanned) or (old.numbered and new.numbered):
        return
    successors = successors_of(old, new)
    old_before, new_before = (
        dict(zip(enum.members, (None, *enum.members), strict=False)) for enum in (old, new)
    )
    for member in old.members:
        successor = successors.get(member.word)
        if successor is None or (member.sentinel and not has_own_number(member)):
            continue
        was, now = _initializer(member), _initializer(successor)
        previous, follows = old_before[member], new_before[successor]
        if was != now and not (member.number and now == str(member.number.value)):
            reason = f"its initializer is now {_shown(now)}, was {_shown(was)}"
        elif now is None and not _is_same(previous, follows, successors):
            reason = f"it now follows {_described(follows)}, and followed {_described(previous)}"
        else:
            continue
        message = f"{member_name(old, member)} may be renumbered: {reason}"
        yield breaking(successor.at, message, NUMBERS, hint=KEEP_NUMBER)


def has_own_number(member: Member) -> bool:
    """Whether the header writes a scanned member's number as a literal."""
    return (_initializer(member) or "").lstrip("(-").startswith(tuple("0123456789"))


def _is_same(old: Member | None, new: Member | None, successors: dict[str, Member]) -> bool:
    if old is None or new is None:
        return old is new
    return successors.get(old.word) is new and old.condition == new.condition


def _initializer(member: Member) -> str | None:
    """As the header writes it, less its spaces. None also where a macro makes the enumerator."""
    words = _declaration(member)
    if words[:1] != [member.identifier] or "=" not in words:
        return None
    return "".join(words[words.index("=") + 1 :])


def _declaration(member: Member) -> list[str]:
    """The tokens from the enumerator up to the comma or the brace that ends it."""
    at = member.at
    lines = at.source.lines[at.line - 1 : at.line - 1 + _LONGEST_DECLARATION]
    words, depth = [], 0
    for token in stream("\n".join(lines), directives=True, start=at.column - 1):
        if depth == 0 and token.text in (",", "}"):
            break
        depth += (token.text in OPENERS) - (token.text in CLOSERS)
        if not token.is_directive:
            words.append(token.text)
    return words


def _shown(initializer: str | None) -> str:
    return quote(initializer) if initializer else "none"


def _described(member: Member | None) -> str:
    if member is None:
        return "nothing"
    return quote(member.identifier) + (f" (if {member.condition})" if member.condition else "")
