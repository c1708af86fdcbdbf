"""An array by itself, as a table: which enum it is for, and each member's entry."""

import re
from collections import Counter
from typing import NamedTuple

from enumsmith.importer import pairing
from enumsmith.importer.forms import indexing, parts, placing
from enumsmith.importer.forms.elements import WHOLE, Elements
from enumsmith.importer.syntax import functions
from enumsmith.importer.syntax.found import FoundEnum, FoundFunction, Left, Remark, condition
from enumsmith.importer.syntax.tokens import (
    Tokens,
    call,
    closing,
    find,
    names_in,
    outer,
    path,
    spell,
    text_at,
    texts,
    uncast,
)
from enumsmith.importer.tables import FoundRow, FoundTable


class Tie(NamedTuple):
    enum: FoundEnum | None = None
    offset: int | None = None  # The number that the first entry is for, where the code shows it.


def tie(held: Elements, index: pairing.EnumIndex) -> Tie:
    """The enum that indexes the array."""
    array = held.array
    if any(entry.designator for entry in held.entries):
        names = [path(uncast(e.designator)) for e in held.entries if e.designator]
        return Tie(index.by_members(array.file, array.scope, [n for n in names if n], None), 0)
    uses = [
        (user, access) for user in array.users for access in indexing.accesses(array, user.body)
    ]
    distinct = {(user, spell(access.subscript)): access.subscript for user, access in uses}
    ties = [_use(user, subscript, index) for (user, _), subscript in distinct.items()]
    if enum := next((one.enum for one in ties if one.enum), None):
        offsets = {one.offset for one in ties if one.enum is enum}
        return Tie(enum, offsets.pop() if len(offsets) == 1 else None)
    for name in pairing.names(array.bounds[0] if array.bounds else []):
        if (enum := index.by_members(array.file, array.scope, [name], None)) and len(
            enum.members
        ) > 2:
            is_from_zero = min(placing.positions(enum).values(), default=0) == 0
            is_plain = (
                is_from_zero and len(array.bounds[0]) < 9 and all(t.offset == 0 for t in ties)
            )
            is_plain = is_plain and path(uncast(array.bounds[0])) is not None
            return Tie(enum, 0 if is_plain else _spelt_offset(held, enum))
    labels = [
        cell.text for e in held.entries if (cell := held.cell(e, WHOLE)) and cell.form == "text"
    ]
    enum = (
        pairing.by_labels(labels, index.neighbours(array.file, labels)) if len(labels) > 2 else None
    )
    return Tie(enum, _spelt_offset(held, enum)) if enum else Tie()


def _use(function: FoundFunction, index: Tokens, enums: pairing.EnumIndex) -> Tie:
    """What one index says: `value`, `value - 1` or `value - FIRST`, under any cast."""
    index = uncast(index)
    if not names_in(index):
        return Tie()
    sign = next((i for i in outer(index) if i and index[i].text in ("+", "-")), len(index))
    variable, step = _bare(index[:sign]), index[sign + 1 :]
    kind = functions.declared_type(function, variable) if path(variable) else []
    name = functions.type_name(kind)
    if texts(variable[-2:-1]) in (["."], ["->"]) or (path(variable) and not kind):
        names = {
            functions.type_name(k) for k in enums.field_types(function.file, variable[-1].text)
        }
        name = names.pop() if len(names) == 1 else None
    is_copy = path(variable) and variable[0].text not in function.parameters and name is None
    if is_copy and not step and (source := _initialiser(function, variable[0].text)):
        return _use(function, source, enums)
    enum = enums.by_type(function.file, function.scope, name)
    is_changed = (
        path(variable)
        and variable[0].text in function.parameters
        and parts.changes(function.body, variable[0].text)
    )
    if (
        is_changed
        or not variable
        or not (path(variable) or texts(variable[-2:-1]) in (["."], ["->"]))
    ):
        return Tie(enum)
    enum = enum or _compared_enum(function, variable, enums)
    offset = _number(uncast(step), enum) if step else 0
    return Tie(enum, offset if offset is None or text_at(index, sign) != "+" else -offset)


def _bare(tokens: Tokens) -> Tokens:
    tokens = uncast(tokens)
    if text_at(tokens, 0) == "(" and closing(tokens, 0) < len(tokens) - 1:
        return tokens[closing(tokens, 0) + 1 :]
    made = call(tokens)
    return made[1][0] if made and texts(made[0]) in (["int"], ["size_t"], ["unsigned"]) else tokens


def _initialiser(function: FoundFunction, name: str) -> Tokens:
    """Of a variable that is set only there."""
    body = function.body
    sets = [
        i for i, t in enumerate(body) if t.text == name and parts.changes(body[i - 1 : i + 2], name)
    ]
    if len(sets) != 1 or text_at(body, sets[0] + 1) != "=":
        return []
    value = body[sets[0] + 2 : find(body, ";", start=sets[0])]
    return (
        value
        if names_in(value) & function.parameters.keys()
        and names_in(value) & function.variables <= function.parameters.keys()
        else []
    )


def _compared_enum(
    function: FoundFunction, variable: Tokens, enums: pairing.EnumIndex
) -> FoundEnum | None:
    """A plain number stands for an enum's members, if one of them is its bound."""
    body = function.body
    for at, token in enumerate(body):
        if token.text == variable[-1].text and text_at(body, at + 1) in ("<", "<=", ">", ">="):
            for name in pairing.names(body[at + 2 : at + 3 + 2 * (text_at(body, at + 3) == "::")]):
                enum = enums.by_members(function.file, function.scope, [name], None)
                if enum and len(enum.members) > 2:
                    return enum
    return None


def _number(tokens: Tokens, enum: FoundEnum | None) -> int | None:
    name = path(tokens)
    if name and enum:
        return placing.positions(enum).get(name[-1])
    return int(spell(tokens)) if re.fullmatch(r"[1-9][0-9]{0,8}|0", spell(tokens)) else None


def _spelt_offset(held: Elements, enum: FoundEnum) -> int | None:
    """The offset at which most labels spell their members, if enough do."""
    numbers = placing.positions(enum)
    cells = [held.cell(entry, WHOLE) for entry in held.entries]
    labels = [pairing.squeezed(cell.text) if cell else "" for cell in cells]

    def fits(offset: int) -> int:
        own = dict(enumerate(labels, offset))
        return sum(own.get(number) in pairing.word_ends(name) for name, number in numbers.items())

    lowest = min(numbers.values(), default=0)
    best = max((0, lowest, lowest + 1), key=fits)
    return best if fits(best) >= min(2, len(labels)) else None


def table(placed: placing.Placed, offset: int | None) -> FoundTable | None:
    """None if the array does not look like a table of an enum."""
    held, array = placed.elements, placed.array
    left = Left(array.at, "no function that can be replaced stands between it and its users")
    found = FoundTable(array.file, array.at, array.name, array.scope, left, array=array)
    found.lines = (array.file.line(array.span.start),)
    found.doubt = held.doubt()
    text_field = next(
        (name for entry in held.entries[:3] for name in entry.fields if held.holds_text(name)), None
    )
    field = WHOLE if text_field is None else text_field
    is_designated = any(entry.designator for entry in held.entries)
    key_field = None if is_designated else _key_field(held)
    if is_designated or key_field is not None:
        for entry in held.entries:
            tokens = entry.designator if key_field is None else entry.fields.get(key_field, [])
            if key := parts.key(None, tokens):
                cell = (
                    None
                    if held.is_null(entry, field) and text_field is not None
                    else held.cell(entry, field)
                )
                found.rows.append(parts.row(array.file, array.guards, tokens, key, cell))
            elif key_field is None or (text_field is not None and not held.is_null(entry, field)):
                found.has_unnamed_keys = True
        keys = [row.key for row in found.rows]
        found.parses = text_field is not None and (
            (len(set(keys)) < len(keys) and not is_designated)
            or (held.is_map and text_field == "first")
        )
        return found if len(found.rows) > 1 else None
    if placed.enum is None:
        is_like_one = text_field == WHOLE and re.search("(?i)name|str|label", array.name)
        found.doubt = Remark(array.at, "no enum is known to index it")
        return found if is_like_one else None
    found.enum, found.offset = placed.enum, offset
    found.doubt = found.doubt or _order_doubt(placed, offset)
    for name, number in placed.numbers.items():
        own = placed.entries.get(number - (offset or 0))
        is_hole = text_field is not None and held.is_null(own, field)
        if own and placed.keys[number] == (name,) and not is_hole:
            at, guards = array.file.at(own.tokens[0]), own.tokens[0].guards[len(array.guards) :]
            found.rows.append(FoundRow(at, (name,), held.cell(own, field), condition(guards)))
    return found


def _key_field(held: Elements) -> str | None:
    """The field that names a different constant in most entries."""
    counts: Counter[str] = Counter()
    for name in {
        name: None for entry in held.entries[:3] for name in entry.fields if name != WHOLE
    }:
        kind = texts(held.types.get(name, []))
        keys = {parts.key(None, entry.fields.get(name, [])) for entry in held.entries} - {None}
        if "*" not in kind and not held.holds_text(name):
            counts[name] = len(keys)
    best = counts.most_common(1)
    return best[0][0] if best and 2 * best[0][1] >= max(len(held.entries), 3) else None


def _order_doubt(placed: placing.Placed, offset: int | None) -> Remark | None:
    array, enum = placed.array, placed.enum
    assert enum
    own = [(i, condition(e[0].guards[len(array.guards) :])) for i, e in enumerate(array.entries)]
    theirs = [(i - (offset or 0), m.condition) for i, m in enumerate(enum.members) if m.condition]
    if offset is None:
        return Remark(array.at, "it is not certain which entry is whose")
    if enum.number_doubt and any(member.form != "counted" for member in enum.members):
        return enum.number_doubt
    if [pair for pair in own if pair[1]] != (theirs if enum.number_doubt else []):
        return Remark(array.at, "its #ifs are not those of its enum")
    return None
