"""Which enum, member or public name of the new schema stands for each of the old."""

from enumsmith import targets
from enumsmith.model.enums import Enum, Member
from enumsmith.model.outputs import Schema, Symbol

Heirs = dict[Symbol, list[Symbol]]  # For each old public name, the new ones that callers reach.


def paired_enums(old: Schema, new: Schema) -> dict[Enum, Enum]:
    """By name, or else by having the same words."""
    by_name = {enum.name: enum for enum in new.enums}
    old_names = {enum.name for enum in old.enums}
    by_words = {tuple(e.by_word): e for e in new.enums if e.name not in old_names}
    matches = ((e, by_name.get(e.name) or by_words.get(tuple(e.by_word))) for e in old.enums)
    return {before: after for before, after in matches if after}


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


def heirs_of(old: Schema, new: Schema, pairs: dict[Enum, Enum]) -> Heirs:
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
            heirs = kept.get((pairs[symbol.enum], *keyed(symbol)), [])
            # One name may have a definition for each of several conditions or headers.
            place = (symbol.condition, symbol.interface)
            found[symbol] = [h for h in heirs if (h.condition, h.interface) == place] or heirs
    return found
