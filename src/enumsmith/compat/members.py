"""Changes to members, their labels and their cells."""

from collections.abc import Iterator

from enumsmith.compat.breakage import CALLERS, NUMBERS, STRINGS, Breakage, breaking, member_name
from enumsmith.compat.order import KEEP_NUMBER, has_own_number
from enumsmith.compat.pairing import successors_of
from enumsmith.compat.parsing import ParseResults, label_parsers
from enumsmith.diagnostics import quote, quote_label
from enumsmith.model import Enum, Member, Schema

_FOLLOWING = ("counted", "next bit", "union")  # Numbers that follow from other members.


def member_breaks(old: Enum, new: Enum, schema: Schema) -> Iterator[Breakage]:
    successors = successors_of(old, new)
    after = ParseResults(new, label_parsers(schema, new))
    for member in old.members:
        name = member_name(old, member)
        successor = successors.get(member.word)
        if successor is None or (successor.sentinel and not member.sentinel):
            stored = []
            if not (member.sentinel or member.same_as):
                stored.append(NUMBERS)
            label = old.labels.text(member)
            if not (member.sentinel or label is None or after.get(label)):
                stored.append(STRINGS)
            what = "is now a sentinel" if successor else "is removed"
            yield breaking((successor or member).at, f"{name} {what}", *stored, CALLERS)
        else:
            yield from _changed(name, member, successor, bool(new.scanned))
            if not _is_meant_to_move(old, member):
                yield from _renumbered(name, member, successor, bool(new.scanned))
            label = old.labels.text(member)
            printed = new.labels.text(new.by_word[successor.canonical])
            if not (member.sentinel or member.same_as) and label is not None and label != printed:
                now_label = "none" if printed is None else quote_label(printed)
                labels = f"from {quote_label(label)} to {now_label}"
                yield breaking(successor.at, f"the label of {name} is changed {labels}", STRINGS)


def _changed(name: str, old: Member, new: Member, is_scanned: bool) -> Iterator[Breakage]:
    if old.identifier != new.identifier:
        message = f"the identifier {quote(old.identifier)} is renamed {quote(new.identifier)}"
        how = f"as in '{old.identifier} = {new.identifier}'" if is_scanned else "with 'same_as'"
        yield breaking(new.at, message, CALLERS, hint=f"keep the old one as an alias, {how}")
    if new.condition and new.condition != old.condition:
        yield breaking(new.at, f"{name} now exists only if {new.condition}", CALLERS)


def _is_meant_to_move(enum: Enum, member: Member) -> bool:
    """As `Count` and `Last` are."""
    if not member.sentinel:
        return False
    if enum.scanned:
        return not has_own_number(member)
    return bool(member.same_as or (member.number and member.number.notation in _FOLLOWING))


def _renumbered(name: str, old: Member, new: Member, is_scanned: bool) -> Iterator[Breakage]:
    if old.number and new.number and old.number.value != new.number.value:
        message = f"{name} is renumbered from {old.number.value} to {new.number.value}"
        hint = KEEP_NUMBER if is_scanned else "add members at the end, or give this one its 'value'"
        yield breaking(new.at, message, NUMBERS, hint=hint)


def column_breaks(old: Enum, new: Enum, pairs: dict[Enum, Enum]) -> Iterator[Breakage]:
    successors = successors_of(old, new)
    for before in old.columns[1:]:
        name = f"the column '{before.name}' of {quote(old.name)}"
        after = new.by_column.get(before.name)
        if after is None:
            yield breaking(before.at, f"{name} is removed", CALLERS)
            continue
        renamed = {}
        if before.target and after.target and pairs.get(before.target) is after.target:
            renamed = successors_of(before.target, after.target)
        elif before.type != after.type:
            message = f"{name} now holds {after.type.name}, was {before.type.name}"
            yield breaking(after.at, message, CALLERS)
            continue
        for member in old.listed:
            was, successor = before.cell(member), successors.get(member.word)
            if was is None or successor is None or successor.sentinel:
                continue
            now = after.cell(new.by_word[successor.canonical])
            meant = renamed[was.text].canonical if was.text in renamed else was.value
            if now is None or now.value != meant:
                change = f"from {quote(was.text)} to {quote(now.text) if now else 'none'}"
                message = f"the '{before.name}' of {member_name(old, member)} is changed"
                kind = STRINGS if before.type.kind == "text" else CALLERS
                yield breaking(now.at if now else successor.at, f"{message} {change}", kind)


def finder_breaks(old: Enum, new: Enum, schema: Schema) -> Iterator[Breakage]:
    """A cell that becomes the default stays the same, but is no longer found."""
    successors = successors_of(old, new)
    items = (item for output in schema.outputs for item in output.items if old in item.enums)
    for before in dict.fromkeys(column for item in items for column in item.searched(old)):
        after = new.by_column.get(before.name)
        if not (after and after.default):
            continue
        for word, cell in before.given.items():
            successor = successors.get(word)
            is_default = successor and successor.canonical not in after.given
            if successor and is_default and after.default.value == cell.value:
                message = f"the finder of '{before.name}' no longer finds {quote(cell.text)}"
                yield breaking(successor.at, f"{message}, which is now the default", CALLERS)
