"""The changes between two schemas that break stored numbers, stored strings or callers."""

from collections.abc import Iterator

from enumsmith import targets
from enumsmith.diagnostics import Diagnostic, Position, quote, quote_label
from enumsmith.model.enums import LABEL_COLUMN, Enum, Matching, Member
from enumsmith.model.naming import fold_case
from enumsmith.model.outputs import Schema, Symbol

NUMBERS, STRINGS, CALLERS = "stored numbers", "stored strings", "callers"
_FOLLOWING = ("counted", "next bit", "union")  # Numbers that follow from other members.
Heirs = dict[Symbol, list[Symbol]]  # For each old public name, the new ones that callers reach.


def breaks(old: Schema, new: Schema) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    pairs = _paired_enums(old, new)
    heirs = _heirs(old, new, pairs)
    for before in old.enums:
        after = pairs.get(before)
        if after is None:
            message = f"the enum {quote(before.full_name)} is removed"
            found.append(_break(before.at, message, NUMBERS, STRINGS, CALLERS))
        else:
            found += _type_breaks(before, after)
            found += _home_breaks(old, before, new, after)
            found += _member_breaks(before, after, new)
            found += _parser_breaks(before, after, heirs)
            found += _column_breaks(before, after, pairs)
    found += _symbol_breaks(old, new, heirs)
    found += _signature_breaks(old, new, heirs)
    return list(dict.fromkeys(found))


def _break(at: Position, message: str, *victims: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(at, f"{message} [breaks {', '.join(victims)}]", hint)


def _paired_enums(old: Schema, new: Schema) -> dict[Enum, Enum]:
    """By name, or else by having the same words."""
    by_name = {enum.name: enum for enum in new.enums}
    old_names = {enum.name for enum in old.enums}
    by_words = {tuple(e.by_word): e for e in new.enums if e.name not in old_names}
    matches = ((e, by_name.get(e.name) or by_words.get(tuple(e.by_word))) for e in old.enums)
    return {before: after for before, after in matches if after}


def _type_breaks(old: Enum, new: Enum) -> Iterator[Diagnostic]:
    name = quote(new.name)
    if old.full_name != new.full_name:
        yield _break(new.at, f"{quote(old.full_name)} is now {quote(new.full_name)}", CALLERS)
    if old.kind != new.kind:
        yield _break(new.at, f"the kind of {name} is now '{new.kind}', was '{old.kind}'", CALLERS)
    if old.flags != new.flags:
        yield _break(new.at, f"'flags' of {name} has changed", STRINGS, CALLERS)
    if new.owned and old.owned and old.underlying.bits != new.underlying.bits:
        message = f"{name} is now stored as {new.underlying.name}, was {old.underlying.name}"
        yield _break(new.underlying_at or new.at, message, NUMBERS)


def _home_breaks(old: Schema, before: Enum, new: Schema, after: Enum) -> Iterator[Diagnostic]:
    was, now = _home(old, before), _home(new, after)
    old_headers, headers = ({o.interface for o in schema.outputs} for schema in (old, new))
    is_reported = was in old_headers - headers  # As a header that is removed.
    if was and now and was != now and not is_reported:
        message = f"the enum {quote(after.name)} has moved from {quote(was)} to {quote(now)}"
        yield _break(after.at, message, CALLERS)


def _home(schema: Schema, enum: Enum) -> str | None:
    """The header that declares the enum."""
    if enum.header:
        return enum.header.strip('<>"')
    for output in schema.outputs:
        if any(item.defines_enum and enum in item.enums for item in output.items):
            return output.interface or output.name
    return None


def _parsers(schema: Schema, enum: Enum) -> set[Matching]:
    items = (item for output in schema.outputs for item in output.items)
    parsers = (item.matching for item in items if item.matching and enum in item.enums)
    return {matching for matching in parsers if matching.column == LABEL_COLUMN}


class _Readings:
    """What each text parses to, under any of an enum's parsers."""

    def __init__(self, enum: Enum, parsers: set[Matching]) -> None:
        self.exact: dict[str, Member] = {}
        self.folded: dict[str, Member] = {}
        for matching in sorted(parsers or {Matching()}):
            into = self.folded if matching.ignore_case else self.exact
            into.update(enum.spellings(matching))

    def get(self, text: str) -> Member | None:
        return self.exact.get(text) or self.folded.get(fold_case(text))


def _successors(old: Enum, new: Enum) -> dict[str, Member]:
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


def _member_breaks(old: Enum, new: Enum, schema: Schema) -> Iterator[Diagnostic]:
    successors = _successors(old, new)
    after = _Readings(new, _parsers(schema, new))
    for member in old.members:
        name = quote(f"{old.name}::{member.word}")
        successor = successors.get(member.word)
        if successor is None or (successor.sentinel and not member.sentinel):
            stored = []
            if not (member.sentinel or member.same_as):
                stored.append(NUMBERS)
            label = old.labels.text(member)
            if not (member.sentinel or label is None or after.get(label)):
                stored.append(STRINGS)
            what = "is now a sentinel" if successor else "is removed"
            yield _break((successor or member).at, f"{name} {what}", *stored, CALLERS)
        else:
            yield from _changed(name, member, successor)
            label, printed = (
                old.labels.text(member),
                new.labels.text(new.by_word[successor.canonical]),
            )
            if not (member.sentinel or member.same_as) and label is not None and label != printed:
                now_label = "none" if printed is None else quote_label(printed)
                labels = f"from {quote_label(label)} to {now_label}"
                yield _break(successor.at, f"the label of {name} is changed {labels}", STRINGS)


def _parser_breaks(old: Enum, new: Enum, heirs: Heirs) -> Iterator[Diagnostic]:
    """Each parser is judged by itself. An enum with none still has its stored spellings."""
    parsers = [
        (symbol.matching, heir.matching, heir)
        for symbol, own in heirs.items()
        for heir in own
        if symbol.enum is old and symbol.matching and heir.matching
    ]
    for was, now, heir in parsers:
        if was.ignore_case and not now.ignore_case:
            message = f"{heir.describe()} no longer parses with 'ignore_case'"
            yield _break(heir.at, message, STRINGS)
            now = now._replace(ignore_case=True)  # So that the one cause is reported once.
        if was.column == now.column:
            where = f" in {quote(heir.name)}" if len(parsers) > 1 else ""
            yield from _spelling_breaks(old, new, was, now, where)
    if not parsers:
        yield from _spelling_breaks(old, new, Matching(), Matching(), "")


def _spelling_breaks(
    old: Enum, new: Enum, old_matching: Matching, new_matching: Matching, where: str
) -> Iterator[Diagnostic]:
    successors = _successors(old, new)
    before, after = _Readings(old, {old_matching}), _Readings(new, {new_matching})
    for text, member in (before.exact | before.folded).items():
        successor, now = successors.get(member.word), after.get(text)
        if (
            successor
            and not successor.sentinel
            and (not now or now.canonical != successor.canonical)
        ):
            fate = f"now parses to {quote(now.word)}" if now else "no longer parses"
            hint = None if now else f"add it to 'accept' of {quote(successor.word)}"
            yield _break(successor.at, f"{quote_label(text)} {fate}{where}", STRINGS, hint=hint)


def _changed(name: str, old: Member, new: Member) -> Iterator[Diagnostic]:
    if old.identifier != new.identifier:
        message = f"the identifier {quote(old.identifier)} is renamed {quote(new.identifier)}"
        yield _break(new.at, message, CALLERS, hint="keep the old one as an alias, with 'same_as'")
    if new.condition and new.condition != old.condition:
        yield _break(new.at, f"{name} now exists only if {new.condition}", CALLERS)
    if old.sentinel and (old.same_as or (old.number and old.number.form in _FOLLOWING)):
        return  # `Count` and `Last` are meant to move.
    if old.number and new.number and old.number.value != new.number.value:
        message = f"{name} is renumbered from {old.number.value} to {new.number.value}"
        yield _break(
            new.at, message, NUMBERS, hint="add members at the end, or give this one its 'value'"
        )


def _column_breaks(old: Enum, new: Enum, pairs: dict[Enum, Enum]) -> Iterator[Diagnostic]:
    successors = _successors(old, new)
    for before in old.columns[1:]:
        name = f"the column '{before.name}' of {quote(old.name)}"
        after = new.by_column.get(before.name)
        if after is None:
            yield _break(before.at, f"{name} is removed", CALLERS)
            continue
        renamed = {}
        if before.target and after.target and pairs.get(before.target) is after.target:
            renamed = _successors(before.target, after.target)
        elif before.type != after.type:
            message = f"{name} now holds {after.type.name}, was {before.type.name}"
            yield _break(after.at, message, CALLERS)
            continue
        for member in old.listed:
            was, successor = before.cell(member), successors.get(member.word)
            if was is None or successor is None or successor.sentinel:
                continue
            now = after.cell(new.by_word[successor.canonical])
            meant = renamed[was.text].canonical if was.text in renamed else was.value
            if now is None or now.value != meant:
                change = f"from {quote(was.text)} to {quote(now.text) if now else 'none'}"
                message = f"the '{before.name}' of {quote(f'{old.name}::{member.word}')} is changed"
                victim = STRINGS if before.type.kind == "text" else CALLERS
                yield _break(now.at if now else successor.at, f"{message} {change}", victim)


def _heirs(old: Schema, new: Schema, pairs: dict[Enum, Enum]) -> Heirs:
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


def _signature_breaks(old: Schema, new: Schema, heirs: Heirs) -> Iterator[Diagnostic]:
    before, after = targets.call_shapes(old), targets.call_shapes(new)
    for symbol, own in heirs.items():
        if not (symbol.enum and own and own[0].enum):
            continue
        heir, what = own[0], symbol.describe()
        now = after.get((own[0].enum, heir.name), set())
        for was in sorted(before.get((symbol.enum, symbol.name), set()) - now):
            change = f"from {quote(was)} to {' or '.join(map(quote, sorted(now)))}"
            yield _break(heir.at, f"the signature of {what} is changed {change}", CALLERS)
        if symbol.column not in {heir.column for heir in own}:
            message = f"{what} now uses the column '{heir.column}', was '{symbol.column}'"
            yield _break(heir.at, message, STRINGS, CALLERS)


def _symbol_breaks(old: Schema, new: Schema, all_heirs: Heirs) -> Iterator[Diagnostic]:
    headers = {output.interface for output in new.outputs}
    for symbol, heirs in all_heirs.items():
        what = symbol.describe()
        if not heirs:
            yield _break(symbol.at, f"{what} is removed, renamed or changed", CALLERS)
        elif not {None, symbol.condition} & {heir.condition for heir in heirs}:
            yield _break(heirs[0].at, f"{what} now exists only if {heirs[0].condition}", CALLERS)
        elif symbol.interface in headers - {None, *(heir.interface for heir in heirs)}:
            yield _break(heirs[0].at, f"{what} is no longer in '{symbol.interface}'", CALLERS)
    for output in old.outputs:
        if output.interface and output.interface not in headers:
            yield _break(
                output.at, f"the header {quote(output.interface)} is removed or renamed", CALLERS
            )
