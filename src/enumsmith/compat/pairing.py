"""Which enum, member or public name of the new schema stands for each of the old."""

from collections.abc import Callable, Hashable

from enumsmith import targets
from enumsmith.model import Enum, Member, Schema, Symbol

# For each old public name, the new ones that callers reach.
Successors = dict[Symbol, list[Symbol]]

_KEYS: list[Callable[[Enum], Hashable]] = [
    lambda enum: enum.full_name,
    lambda enum: (enum.name, *enum.by_word),
    lambda enum: enum.name,
    lambda enum: tuple(enum.by_word),
]


def paired_enums(old: Schema, new: Schema) -> dict[Enum, Enum]:
    """By full name; then those that are left by name and words, by name, and by words."""
    pairs: dict[Enum, Enum] = {}
    for key in _KEYS:
        taken = set(pairs.values())
        free: dict[Hashable, list[Enum]] = {}
        for enum in new.enums:
            if enum not in taken:
                free.setdefault(key(enum), []).append(enum)
        for before in old.enums:
            rivals = [] if before in pairs else free.get(key(before), [])
            if after := next((enum for enum in rivals if _may_succeed(before, enum)), None):
                pairs[before] = after
                rivals.remove(after)
    return pairs


def _may_succeed(old: Enum, new: Enum) -> bool:
    """Headers have many unrelated enums of one short name."""
    if old.full_name == new.full_name or not (old.scanned and new.scanned):
        return True
    return not old.by_word.keys().isdisjoint(new.by_word)


def successors_of(old: Enum, new: Enum) -> dict[str, Member]:
    """Each old word's member in the new enum. A new word with its label or number renames it."""
    by_identifier = {member.identifier: member for member in new.members}
    old_identifiers = {member.identifier for member in old.members}
    added = [
        m for m in new.members if m.word not in old.by_word and m.identifier not in old_identifiers
    ]
    by_label = {
        text: m for m in added for text in (*m.accept, new.labels.text(m)) if text is not None
    }
    by_number = {m.number.value: m for m in added if m.number and not m.same_as}
    found = {}
    for member in old.members:
        successor = new.by_word.get(member.word) or by_identifier.get(member.identifier)
        successor = successor or by_label.pop(old.labels.text(member) or "", None)
        if not successor and member.number and not member.same_as:
            successor = by_number.get(member.number.value)
            if successor and successor.sentinel != member.sentinel:
                successor = None
        if successor:
            found[member.word] = successor
    return found


def symbol_successors(old: Schema, new: Schema, pairs: dict[Enum, Enum]) -> Successors:
    def keyed(symbol: Symbol) -> tuple[str, str | None]:
        # An enum that is renamed is reported once, not again for each overload.
        owner = symbol.enum.name if symbol.enum else ""
        return symbol.name, symbol.overload and symbol.overload.replace(owner, "")

    kept: dict[object, list[Symbol]] = {}
    for symbol in targets.symbols(new):
        kept.setdefault((symbol.enum, *keyed(symbol)), []).append(symbol)
    found = {}
    for symbol in targets.symbols(old):
        if symbol.enum in pairs:
            successors = kept.get((pairs[symbol.enum], *keyed(symbol)), [])
            # One name may have a definition for each of several conditions or headers.
            place = (symbol.condition, symbol.interface)
            in_place = [one for one in successors if (one.condition, one.interface) == place]
            found[symbol] = in_place or successors
    return found
