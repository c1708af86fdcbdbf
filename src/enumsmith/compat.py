"""The changes between two schemas that break stored numbers, stored strings or callers."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from enumsmith import targets
from enumsmith.csource.constants import built_in_type
from enumsmith.csource.tokens import CLOSERS, OPENERS, stream
from enumsmith.diagnostics import Diagnostic, Position, quote, quote_label, warning
from enumsmith.model import LABEL_COLUMN, Enum, IntegerType, Matching, Member, Schema, Symbol
from enumsmith.naming import fold_case
from enumsmith.targets.c.options import c_outputs
from enumsmith.targets.c.syntax import COMMENT_OR_LITERAL

# The kinds of breakage, as `--allow` names them. `+` joins them.
NUMBERS, STRINGS, CALLERS = ("numbers",), ("strings",), ("callers",)
_VICTIMS = {"numbers": "stored numbers", "strings": "stored strings", "callers": "callers"}

# For each old public name, the new ones that callers reach.
Successors = dict[Symbol, list[Symbol]]
# For each old word, the member of the new enum that takes its place.
Heirs = dict[str, Member]

_PAIRING_KEYS: list[Callable[[Enum], Hashable]] = [
    lambda enum: enum.full_name,
    lambda enum: (enum.name, *enum.by_word),
    lambda enum: enum.name,
    lambda enum: tuple(enum.by_word),
]

_DERIVED_NOTATIONS = ("counted", "next bit", "union")  # Numbers that follow from other members.

_GIVE_VALUE = "add members at the end, or give this one its 'value'"
_KEEP_NUMBER = (
    "add members at the end, or write this one's number in the header; "
    "if it only counts the others, name it in 'sentinels'"
)
_MOST_DECLARATION_LINES = 20

_LITERAL_OR_GAP = re.compile(rf"{COMMENT_OR_LITERAL.pattern}|\s", re.DOTALL)


class Breakage(NamedTuple):
    at: Position
    message: str
    kinds: tuple[str, ...]
    hint: str | None = None

    def diagnostic(self, allowed: Collection[str]) -> Diagnostic:
        """A warning if every kind of it is allowed, and otherwise an error."""
        message = f"{self.message} [breaks {', '.join(_VICTIMS[kind] for kind in self.kinds)}]"
        is_allowed = all(kind in allowed for kind in self.kinds)
        return warning(self.at, message) if is_allowed else Diagnostic(self.at, message, self.hint)


def breaks(old: Schema, new: Schema) -> list[Breakage]:
    found: list[Breakage] = []
    pairs = _paired_enums(old, new)
    successors = _symbol_successors(old, new, pairs)
    for before in old.enums:
        if not (after := pairs.get(before)):
            message = f"the enum {quote(before.full_name)} is removed"
            found.append(Breakage(before.at, message, NUMBERS + STRINGS + CALLERS))
            continue
        heirs = _heirs(before, after)
        found += _type_breaks(before, after)
        found += _home_breaks(old, before, new, after)
        found += _member_breaks(before, after, heirs, new)
        found += _order_breaks(before, after, heirs)
        found += _parser_breaks(before, after, heirs, successors)
        found += _column_breaks(before, after, heirs, pairs)
        found += _finder_breaks(before, after, heirs, old)
    found += _symbol_breaks(old, new, successors)
    found += _signature_breaks(old, new, successors)
    found += _wrap_breaks(old, new, successors)
    found += _namespace_breaks(old, new)
    return list(dict.fromkeys(found))


def breaks_among(old: Mapping[Path, Schema], new: Mapping[Path, Schema]) -> list[Breakage]:
    """Between two sets of schemas, which may be renamed, split or joined.

    An old schema's key is the path that it has now, if that is known.
    """
    gained = {
        path: _enum_names(schema) - _enum_names(old.get(path)) for path, schema in new.items()
    }
    found = []
    for path, before in old.items():
        lost = _enum_names(before) - _enum_names(new.get(path))
        successors = [new[path]] if path in new else []
        successors += [new[other] for other in new if lost & gained[other]]
        if successors:
            enums = tuple(enum for successor in successors for enum in successor.enums)
            outputs = tuple(output for successor in successors for output in successor.outputs)
            found += breaks(before, successors[0]._replace(enums=enums, outputs=outputs))
        elif before.outputs:
            at = before.outputs[0].at._replace(line=0)
            found.append(Breakage(at, "the schema is removed", NUMBERS + STRINGS + CALLERS))
    return list(dict.fromkeys(found))


def _enum_names(schema: Schema | None) -> set[str]:
    return {enum.full_name for enum in schema.enums} if schema else set()


def _member_name(enum: Enum, member: Member) -> str:
    return quote(f"{enum.title}::{member.word}")


def _paired_enums(old: Schema, new: Schema) -> dict[Enum, Enum]:
    """By full name; then those that are left by name and words, by name, and by words."""
    pairs: dict[Enum, Enum] = {}
    for key in _PAIRING_KEYS:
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
    """Headers have many unrelated enums of one short name, so those must share a word too."""
    if old.full_name == new.full_name or not (old.scanned and new.scanned):
        return True
    return not old.by_word.keys().isdisjoint(new.by_word)


def _heirs(old: Enum, new: Enum) -> Heirs:
    """A new word with the label or the number of an old one renames it."""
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
        heir = new.by_word.get(member.word) or by_identifier.get(member.identifier)
        heir = heir or by_label.pop(old.labels.text(member) or "", None)
        if not heir and member.number and not member.same_as:
            heir = by_number.get(member.number.value)
            if heir and heir.sentinel != member.sentinel:
                heir = None
        if heir:
            found[member.word] = heir
    return found


def _symbol_successors(old: Schema, new: Schema, pairs: dict[Enum, Enum]) -> Successors:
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


def _type_breaks(old: Enum, new: Enum) -> Iterator[Breakage]:
    name = quote(new.name)
    if old.full_name != new.full_name:
        yield Breakage(new.at, f"{quote(old.full_name)} is now {quote(new.full_name)}", CALLERS)
    if old.kind != new.kind:
        yield Breakage(new.at, f"the kind of {name} is now '{new.kind}', was '{old.kind}'", CALLERS)
    if old.flags != new.flags:
        yield Breakage(new.at, f"'flags' of {name} has changed", STRINGS + CALLERS)
    if new.condition and new.condition != old.condition:
        yield Breakage(new.at, f"{name} now exists only if {new.condition}", CALLERS)
    was, now = _stored_as(old), _stored_as(new)
    if was and now and was.bits != now.bits:
        message = f"{name} is now stored as {now.name}, was {was.name}"
        yield Breakage(new.underlying_at or new.at, message, NUMBERS)


def _stored_as(enum: Enum) -> IntegerType | None:
    """Where a header does not settle the type, the schema may. A `long` counts as 64 bits."""
    if enum.has_known_type or (enum.scanned and enum.underlying_at):
        return enum.underlying
    return built_in_type(enum.fixed_type.split()) if enum.fixed_type else None


def _home_breaks(old: Schema, before: Enum, new: Schema, after: Enum) -> Iterator[Breakage]:
    # `_symbol_breaks` reports each header that is removed.
    removed = {o.interface for o in old.outputs} - {o.interface for o in new.outputs}
    was, now = [home for home in _homes(old, before) if home not in removed], _homes(new, after)
    left = [home for home in was if not _stays_in_header(home, now, before, after)]
    if left and now:
        change = f"from {quote(left[0])} to {' and '.join(map(quote, now))}"
        yield Breakage(after.at, f"the enum {quote(after.name)} has moved {change}", CALLERS)


def _stays_in_header(home: str, homes: list[str], before: Enum, after: Enum) -> bool:
    """Unequal paths may name one header, from another `output_dir` or an include folder."""
    if home in homes or not (before.scanned or after.scanned):
        return home in homes
    if before.scanned and after.scanned:
        files = [{member.at.source.name for member in enum.members} for enum in (before, after)]
        return files[0] == files[1]
    tails = ["/" + path.rpartition("../")[2] for path in (home, *homes)]
    return any(tail.endswith(tails[0]) or tails[0].endswith(tail) for tail in tails[1:])


def _homes(schema: Schema, enum: Enum) -> list[str]:
    """The headers that declare the enum."""
    if headers := enum.includes(""):
        return [header.strip('<>"') for header in headers]
    for output in schema.outputs:
        if any(item.defines_enum and enum in item.enums for item in output.items):
            return [output.interface or output.name]
    return []


def _member_breaks(old: Enum, new: Enum, heirs: Heirs, schema: Schema) -> Iterator[Breakage]:
    parse = _parser(new, _label_parsers(schema, new))
    for member in old.members:
        heir = heirs.get(member.word)
        if heir and (member.sentinel or not heir.sentinel):
            yield from _heir_breaks(old, member, new, heir)
            continue
        label = old.labels.text(member)
        numbers = () if member.sentinel or member.same_as else NUMBERS
        strings = () if member.sentinel or label is None or parse(label) else STRINGS
        message = f"{_member_name(old, member)} is {'now a sentinel' if heir else 'removed'}"
        yield Breakage((heir or member).at, message, numbers + strings + CALLERS)


def _heir_breaks(old: Enum, member: Member, new: Enum, heir: Member) -> Iterator[Breakage]:
    name = _member_name(old, member)
    if member.identifier != heir.identifier:
        message = f"the identifier {quote(member.identifier)} is renamed {quote(heir.identifier)}"
        how = (
            f"as in '{member.identifier} = {heir.identifier}'" if new.scanned else "with 'same_as'"
        )
        yield Breakage(heir.at, message, CALLERS, f"keep the old one as an alias, {how}")
    if heir.condition and heir.condition != member.condition:
        yield Breakage(heir.at, f"{name} now exists only if {heir.condition}", CALLERS)
    was, now = member.number, heir.number
    if was and now and was.value != now.value and not _is_meant_to_move(old, member):
        message = f"{name} is renumbered from {was.value} to {now.value}"
        yield Breakage(heir.at, message, NUMBERS, _KEEP_NUMBER if new.scanned else _GIVE_VALUE)
    label, printed = old.labels.text(member), new.labels.text(new.by_word[heir.canonical])
    if not (member.sentinel or member.same_as) and label is not None and label != printed:
        change = (
            f"from {quote_label(label)} to {'none' if printed is None else quote_label(printed)}"
        )
        yield Breakage(heir.at, f"the label of {name} is changed {change}", STRINGS)


def _is_meant_to_move(enum: Enum, member: Member) -> bool:
    """Whether it is a sentinel such as `Count` or `Last`, whose number follows the others."""
    if not member.sentinel:
        return False
    if enum.scanned:  # Unless the header writes its number as a literal.
        return not re.match(r"[(-]*[0-9]", _initializer(member) or "")
    return bool(member.same_as or (member.number and member.number.notation in _DERIVED_NOTATIONS))


def _order_breaks(old: Enum, new: Enum, heirs: Heirs) -> Iterator[Breakage]:
    """Changes that may renumber a scanned enum whose numbers only a compiler knows.

    An enumerator keeps its number if it keeps its initializer, or else the member that it follows.
    """
    if not (old.scanned and new.scanned) or (old.numbered and new.numbered):
        return
    new_before = {member: previous for previous, member in pairwise((None, *new.members))}
    for previous, member in zip((None, *old.members), old.members, strict=False):
        heir = heirs.get(member.word)
        if heir is None or _is_meant_to_move(old, member):
            continue
        was, now, follows = _initializer(member), _initializer(heir), new_before[heir]
        if was != now and not (member.number and now == str(member.number.value)):
            reason = f"its initializer is now {_or_none(now)}, was {_or_none(was)}"
        elif now is None and not _is_same_predecessor(previous, follows, heirs):
            reason = f"it now follows {_shown(follows)}, and followed {_shown(previous)}"
        else:
            continue
        message = f"{_member_name(old, member)} may be renumbered: {reason}"
        yield Breakage(heir.at, message, NUMBERS, _KEEP_NUMBER)


def _is_same_predecessor(old: Member | None, new: Member | None, heirs: Heirs) -> bool:
    if old is None or new is None:
        return old is new
    return heirs.get(old.word) is new and old.condition == new.condition


def _initializer(member: Member) -> str | None:
    """As the header writes it, less its spaces. None also where a macro makes the enumerator."""
    at = member.at
    lines = at.source.lines[at.line - 1 : at.line - 1 + _MOST_DECLARATION_LINES]
    words, depth = [], 0
    for token in stream("\n".join(lines), directives=True, start=at.column - 1):
        if depth == 0 and token.text in (",", "}"):
            break
        depth += (token.text in OPENERS) - (token.text in CLOSERS)
        if not token.is_directive:
            words.append(token.text)
    if words[:1] != [member.identifier] or "=" not in words:
        return None
    return "".join(words[words.index("=") + 1 :])


def _or_none(code: str | None) -> str:
    return quote(code) if code else "none"


def _shown(member: Member | None) -> str:
    if member is None:
        return "nothing"
    return quote(member.identifier) + (f" (if {member.condition})" if member.condition else "")


def _parser(enum: Enum, parsers: set[Matching]) -> Callable[[str], Member | None]:
    """Gives what a text parses to, under any of these."""
    exact: dict[str, Member] = {}
    folded: dict[str, Member] = {}
    for matching in sorted(parsers or {Matching()}):
        (folded if matching.ignore_case else exact).update(enum.spellings(matching))
    return lambda text: exact.get(text) or folded.get(fold_case(text))


def _label_parsers(schema: Schema, enum: Enum) -> set[Matching]:
    items = (item for output in schema.outputs for item in output.items)
    parsers = (item.matching for item in items if item.matching and enum in item.enums)
    return {matching for matching in parsers if matching.column == LABEL_COLUMN}


def _parser_breaks(old: Enum, new: Enum, heirs: Heirs, symbols: Successors) -> Iterator[Breakage]:
    """Texts that a parser takes otherwise now. With no parser, the labels may still be stored."""
    parsers = [
        (symbol.matching, successor.matching, successor)
        for symbol, own in symbols.items()
        for successor in own
        if symbol.enum is old and symbol.matching and successor.matching
    ]
    for was, now, successor in parsers:
        if was.ignore_case and not now.ignore_case:
            message = f"{successor.describe()} no longer parses with 'ignore_case'"
            yield Breakage(successor.at, message, STRINGS)
            now = now._replace(ignore_case=True)  # So that the one cause is reported once.
        if was.column == now.column:
            where = f" in {quote(successor.name)}" if len(parsers) > 1 else ""
            yield from _spelling_breaks(old, new, heirs, was, now, where)
    if not parsers:
        yield from _spelling_breaks(old, new, heirs, Matching(), Matching(), "")


def _spelling_breaks(
    old: Enum, new: Enum, heirs: Heirs, was: Matching, matching: Matching, where: str
) -> Iterator[Breakage]:
    parse = _parser(new, {matching})
    for text, member in dict(old.spellings(was)).items():
        heir, now = heirs.get(member.word), parse(text)
        if heir and not heir.sentinel and heir.canonical != (now and now.canonical):
            fate = f"now parses to {quote(now.word)}" if now else "no longer parses"
            hint = None if now else f"add it to 'accept' of {quote(heir.word)}"
            yield Breakage(heir.at, f"{quote_label(text)} {fate}{where}", STRINGS, hint)


def _column_breaks(
    old: Enum, new: Enum, heirs: Heirs, pairs: dict[Enum, Enum]
) -> Iterator[Breakage]:
    for before in old.columns[1:]:
        name = f"the column '{before.name}' of {quote(old.name)}"
        after = new.by_column.get(before.name)
        if after is None:
            yield Breakage(before.at, f"{name} is removed", CALLERS)
            continue
        renamed = {}
        if before.target and after.target and pairs.get(before.target) is after.target:
            renamed = _heirs(before.target, after.target)
        elif before.type != after.type:
            message = f"{name} now holds {after.type.name}, was {before.type.name}"
            yield Breakage(after.at, message, CALLERS)
            continue
        for member in old.listed:
            was, heir = before.cell(member), heirs.get(member.word)
            if was is None or heir is None or heir.sentinel:
                continue
            now = after.cell(new.by_word[heir.canonical])
            meant = renamed[was.text].canonical if was.text in renamed else was.value
            if now is None or now.value != meant:
                change = f"from {quote(was.text)} to {quote(now.text) if now else 'none'}"
                message = f"the '{before.name}' of {_member_name(old, member)} is changed"
                kind = STRINGS if before.type.kind == "text" else CALLERS
                yield Breakage(now.at if now else heir.at, f"{message} {change}", kind)


def _finder_breaks(old: Enum, new: Enum, heirs: Heirs, schema: Schema) -> Iterator[Breakage]:
    """A cell that becomes the default stays the same, but is no longer found."""
    items = (item for output in schema.outputs for item in output.items if old in item.enums)
    for before in dict.fromkeys(column for item in items for column in item.searched(old)):
        after = new.by_column.get(before.name)
        if not (after and after.default):
            continue
        for word, cell in before.given.items():
            heir = heirs.get(word)
            is_default = heir and heir.canonical not in after.given
            if heir and is_default and after.default.value == cell.value:
                message = f"the finder of '{before.name}' no longer finds {quote(cell.text)}"
                yield Breakage(heir.at, f"{message}, which is now the default", CALLERS)


def _symbol_breaks(old: Schema, new: Schema, all_successors: Successors) -> Iterator[Breakage]:
    headers = {output.interface for output in new.outputs}
    for symbol, successors in all_successors.items():
        what = symbol.describe()
        if not successors:
            yield Breakage(symbol.at, f"{what} is removed, renamed or changed", CALLERS)
        elif not any(one.condition in (None, symbol.condition) for one in successors):
            message = f"{what} now exists only if {successors[0].condition}"
            yield Breakage(successors[0].at, message, CALLERS)
        elif symbol.interface in headers - {None, *(one.interface for one in successors)}:
            message = f"{what} is no longer in '{symbol.interface}'"
            yield Breakage(successors[0].at, message, CALLERS)
    for output in old.outputs:
        if output.interface and output.interface not in headers:
            what = f"the {output.interface_noun} {quote(output.interface)}"
            yield Breakage(output.at, f"{what} is removed or renamed", CALLERS)


def _namespace_breaks(old: Schema, new: Schema) -> Iterator[Breakage]:
    """Of items whose names belong to no enum."""
    kept = {(item.name, item.own_namespace) for output in c_outputs(new) for item in output.items}
    for item in (item for output in c_outputs(old) for item in output.items):
        if item.own_namespace and (item.name, item.own_namespace) not in kept:
            message = f"'{item.name}' is no longer in the namespace {quote(item.own_namespace)}"
            yield Breakage(item.at, message, CALLERS)


def _signature_breaks(old: Schema, new: Schema, successors: Successors) -> Iterator[Breakage]:
    before, after = targets.call_shapes(old), targets.call_shapes(new)
    for symbol, own in successors.items():
        if not (symbol.enum and own and own[0].enum):
            continue
        successor, what = own[0], symbol.describe()
        now = after.get((own[0].enum, successor.name), set())
        for was in sorted(before.get((symbol.enum, symbol.name), set()) - now):
            change = f"from {quote(was)} to {' or '.join(map(quote, sorted(now)))}"
            yield Breakage(successor.at, f"the signature of {what} is changed {change}", CALLERS)
        if symbol.column not in {successor.column for successor in own}:
            message = f"{what} now uses the column '{successor.column}', was '{symbol.column}'"
            yield Breakage(successor.at, message, STRINGS + CALLERS)


def _wrap_breaks(old: Schema, new: Schema, successors: Successors) -> Iterator[Breakage]:
    """Changes to the code around a function's text, which its signature need not show."""
    before, after = _wraps(old), _wraps(new)
    for symbol, own in successors.items():
        was, now = before.get(_wrap_key(symbol), ""), [after.get(_wrap_key(s), "") for s in own]
        if own and _normal_wrap(was) not in map(_normal_wrap, now):
            change = f"from {_or_none(was)} to {_or_none(now[0])}"
            message = f"the 'wrap' of {symbol.describe()} is changed {change}"
            yield Breakage(own[0].at, message, STRINGS + CALLERS)


def _wraps(schema: Schema) -> dict[Hashable, str]:
    return {
        _wrap_key(symbol): item.wrap
        for output in c_outputs(schema)
        for item in output.items
        if item.wrap
        for enum in item.enums
        for symbol in item.symbols(enum, output.dialect)
    }


def _wrap_key(symbol: Symbol) -> Hashable:
    return symbol.at, symbol.enum, symbol.name, symbol.condition


def _normal_wrap(wrap: str) -> str:
    """Without spaces and comments, and with one spelling of each placeholder."""
    code = re.sub(r"\$\{(\w+)\}", r"$\1", wrap or "$text")
    return _LITERAL_OR_GAP.sub(lambda found: found[1] or "", code)
