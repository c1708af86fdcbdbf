"""Which member each label of an array belongs to."""

from enumsmith.importer.pairing import squeezed, word_ends
from enumsmith.importer.syntax.found import Array, FoundCase, FoundEnum, FoundTable


def cases(array: Array, enum: FoundEnum | None) -> list[FoundCase]:
    """The array's cases, where each label stands at its member's number."""
    if array.form != "names" or enum is None:
        return [FoundCase(e.at, e.member, e.label, e.condition) for e in array.entries if e.member]
    return [
        FoundCase(entry.at, (name,), entry.label, entry.condition)
        for name, index in positions(enum).items()
        if 0 <= index < len(array.entries) and (entry := array.entries[index]).label is not None
    ]


def positions(enum: FoundEnum) -> dict[str, int]:
    """Each value's first name and its number. Under #ifs, its place among the members."""
    if all(member.form == "counted" for member in enum.members):
        return {member.name: index for index, member in enumerate(enum.members)}
    names = {m.number: m.name for m in reversed(enum.members) if m.number is not None}
    return {name: number for number, name in reversed(names.items())}


def likely_offset(array: Array, enum: FoundEnum) -> int:
    """The number of the first label's member, where no function shows it."""
    numbers = positions(enum)

    def fits(offset: int) -> int:
        labels = {i + offset: squeezed(entry.label or "") for i, entry in enumerate(array.entries)}
        return sum(labels.get(number) in word_ends(name) for name, number in numbers.items())

    return max((0, min(numbers.values(), default=0)), key=fits)


def doubt(table: FoundTable, enum: FoundEnum) -> str | None:
    """Why it is not certain which member each label in order belongs to."""
    array = table.array
    if array is None or array.form != "names":
        return None
    numbers = set(positions(enum).values())
    bits = 3 not in numbers or any(member.form == "union" for member in enum.members)
    if table.misfit and bits and {1, 2, 4} <= numbers and len(array.entries) <= max(numbers):
        return "it may be indexed by the position of a bit"
    if any(member.form != "counted" for member in enum.members) and enum.number_doubt:
        return enum.number_doubt.text
    conditions = [(i, entry.condition) for i, entry in enumerate(array.entries) if entry.condition]
    counted = [(i, m.condition) for i, m in enumerate(enum.members) if m.condition]
    if conditions != (counted if enum.number_doubt else []):
        return "its #ifs are not those of its enum"
    return None


def length(array: Array, enum: FoundEnum | None) -> int:
    """How many elements it has, as far as its initialiser says."""
    if array.form != "designated" or enum is None:
        return len(array.entries)
    numbers = positions(enum)
    return 1 + max((numbers.get(e.member[-1], 0) for e in array.entries if e.member), default=0)
