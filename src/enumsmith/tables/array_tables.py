"""The tables that are data: an array or a map, with its enum and its lookups, and a JSON macro."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from enumsmith.csource import directives
from enumsmith.csource.enumerator_names import name_suffixes, normalised
from enumsmith.csource.source_file import EnumDecl, Note, Scope
from enumsmith.csource.syntax import (
    QualifiedName,
    call,
    closing,
    enclosed,
    find,
    names_in,
    outer,
    path,
    split,
    uncast,
)
from enumsmith.csource.tokens import Token, Tokens, spell, stream, text_at, texts
from enumsmith.tables import statements
from enumsmith.tables.array_layout import WHOLE, ArrayContents, ArrayLayout, accesses, positions
from enumsmith.tables.array_lookups import read_lookup
from enumsmith.tables.pairing import VisibleEnums
from enumsmith.tables.reader import ArrayDef, CodeFile, FunctionDef, type_name
from enumsmith.tables.table import (
    Table,
    TableRow,
    head_lines,
    is_assigned,
    is_label,
    read_cell,
    read_key,
    read_row,
)

_LONGEST_LOOKUP = 400  # In tokens, besides the array.
_JSON_MACRO = re.compile(r"^[ \t]*NLOHMANN_JSON_SERIALIZE_ENUM(?:_STRICT)?\s*\(", re.MULTILINE)


def array_table(array: ArrayDef, enums: VisibleEnums) -> Table | None:
    """None if the array does not look like a table of an enum."""
    contents = ArrayContents(array)
    size, longest = sum(map(len, array.entries)), _LONGEST_LOOKUP + len(array.entries)
    users = [u for u in array.users if len(u.body) - size * (u is array.owner) < longest]
    enum, offset = _indexing_enum(contents, enums)
    layout = ArrayLayout(contents, enum)
    lines = [array.file.line(array.span.start), array.at.line]
    table = Table(array.file, array.at, array.name, array.scope, lines, array=array)
    table = replace(table, why_uncertain=contents.why_uncertain())
    text_fields: list[str | None] = [*filter(contents.holds_text, _field_names(contents))]
    key_field = None if contents.is_designated else _key_field(contents)
    if contents.is_designated or key_field is not None:
        columns = [_with_named_rows(table, contents, key_field, f) for f in text_fields or [None]]
        if len(columns[0].rows) < 2:
            return None
    elif layout.enum:
        columns = [_with_rows_in_order(table, layout, offset, f) for f in text_fields or [None]]
    elif text_fields[:1] == [WHOLE] and re.search("(?i)name|str|label", array.name):
        columns = [replace(table, why_uncertain=Note(array.at, "no enum is known to index it"))]
    else:
        return None
    lookups = [lookup for user in users if (lookup := read_lookup(user, layout))]
    return replace(
        columns[0],
        other_columns=columns[1:],
        lines=[*lines, *(line for user in users for line in head_lines(user))],
        needs_macros=any(lookup.needs_macros for lookup in lookups),
        mentioned=frozenset().union(*(lookup.mentioned for lookup in lookups)),
        fallback=[step for lookup in lookups for step in lookup.fallback],
        lookups=lookups,
    )


def _with_named_rows(
    table: Table, contents: ArrayContents, key_field: str | None, text_field: str | None
) -> Table:
    """Each entry names its member: in `key_field`, or else in its designator."""
    array, field = contents.array, text_field or WHOLE
    rows, has_unnamed_keys = [], False
    for entry in contents.entries:
        tokens = entry.designator if key_field is None else entry.fields.get(key_field, [])
        has_text = text_field is not None and not contents.is_null(entry, field)
        if key := read_key(tokens):
            cell = contents.cell(entry, field) if has_text or text_field is None else None
            rows.append(read_row(array.file, array.branches, tokens, key, cell))
        elif key_field is None or has_text:
            has_unnamed_keys = True
    if contents.is_map:
        parses = text_field == "first"
    else:
        has_synonyms = len({row.key for row in rows}) < len(rows)
        parses = has_synonyms and text_field is not None and not contents.is_designated
    return replace(table, rows=rows, field=field, parses=parses, has_unnamed_keys=has_unnamed_keys)


def _with_rows_in_order(
    table: Table, layout: ArrayLayout, offset: int | None, text_field: str | None
) -> Table:
    contents, array, field = layout.contents, layout.array, text_field or WHOLE
    rows = []
    for number, name in layout.members.items():
        entry = layout.entries.get(number - (offset or 0))
        if entry and not (text_field is not None and contents.is_null(entry, field)):
            at, cell = array.file.at(entry.tokens[0]), contents.cell(entry, field)
            rows.append(TableRow(at, (name,), cell, array.condition_of(entry.tokens)))
    why_uncertain = table.why_uncertain or _why_order_uncertain(layout, offset)
    return replace(
        table, rows=rows, field=field, enum=layout.enum, offset=offset, why_uncertain=why_uncertain
    )


def _field_names(contents: ArrayContents) -> list[str]:
    return list(dict.fromkeys(name for entry in contents.entries[:3] for name in entry.fields))


def _key_field(contents: ArrayContents) -> str | None:
    """The field that names a different constant in most entries."""
    counts: Counter[str] = Counter()
    for name in filter(None, _field_names(contents)):
        kind = texts(contents.types.get(name, []))
        keys = {read_key(entry.fields.get(name, [])) for entry in contents.entries} - {None}
        if "*" not in kind and not contents.holds_text(name):
            counts[name] = len(keys)
    best = counts.most_common(1)
    return best[0][0] if best and 2 * best[0][1] >= max(len(contents.entries), 3) else None


def _why_order_uncertain(layout: ArrayLayout, offset: int | None) -> Note | None:
    array, enum = layout.array, layout.enum
    assert enum
    own = enumerate(map(array.condition_of, array.entries))
    theirs = [(i - (offset or 0), m.condition) for i, m in enumerate(enum.members) if m.condition]
    if offset is None:
        return Note(array.at, "it is not certain which entry is whose")
    if enum.why_no_numbers and any(member.notation != "counted" for member in enum.members):
        return enum.why_no_numbers
    if [pair for pair in own if pair[1]] != (theirs if enum.why_no_numbers else []):
        return Note(array.at, "its #ifs are not those of its enum")
    return None


class IndexingEnum(NamedTuple):
    enum: EnumDecl | None = None
    offset: int | None = None  # The number that the first entry is for, where the code shows it.


def _indexing_enum(contents: ArrayContents, enums: VisibleEnums) -> IndexingEnum:
    """The enum that indexes the array."""
    array = contents.array
    if contents.is_designated:
        names = [path(uncast(e.designator)) for e in contents.entries if e.designator]
        return IndexingEnum(enums.by_members(array.scope, [n for n in names if n]), 0)
    uses = [(user, access) for user in array.users for access in accesses(array, user.body)]
    distinct = {(user, spell(access.subscript)): access.subscript for user, access in uses}
    indexings = [
        _indexing_of(array, user, subscript, enums) for (user, _), subscript in distinct.items()
    ]
    if enum := next((one.enum for one in indexings if one.enum), None):
        offsets = {one.offset for one in indexings if one.enum is enum}
        return IndexingEnum(enum, offsets.pop() if len(offsets) == 1 else None)
    for name in _qualified_names(array.bounds[0] if array.bounds else []):
        if (enum := enums.by_members(array.scope, [name])) and len(enum.members) > 2:
            is_from_zero = min(positions(enum).values(), default=0) == 0
            is_plain = (
                is_from_zero and len(array.bounds[0]) < 9 and all(t.offset == 0 for t in indexings)
            )
            is_plain = is_plain and path(uncast(array.bounds[0])) is not None
            return IndexingEnum(enum, 0 if is_plain else _spelt_offset(contents, enum))
    cells = filter(None, (contents.cell(entry, WHOLE) for entry in contents.entries))
    labels = [cell.text for cell in cells if cell.is_label]
    enum = enums.by_labels(labels)
    return IndexingEnum(enum, _spelt_offset(contents, enum)) if enum else IndexingEnum()


def _indexing_of(
    array: ArrayDef, function: FunctionDef, index: Tokens, enums: VisibleEnums
) -> IndexingEnum:
    """What one index says: `value`, `value - 1` or `value - FIRST`, under any cast."""
    index = uncast(index)
    if not names_in(index):
        return IndexingEnum()
    sign = next((i for i in outer(index) if i and index[i].text in ("+", "-")), len(index))
    variable, step = _bare(index[:sign]), index[sign + 1 :]
    kind = function.declared_type(variable) if path(variable) else []
    name = type_name(kind)
    is_field = texts(variable[-2:-1]) in (["."], ["->"])
    is_parameter = path(variable) and variable[0].text in function.parameters
    if is_field or (path(variable) and not kind):
        names = {type_name(k) for k in enums.field_types(variable[-1].text)}
        name = names.pop() if len(names) == 1 else None
    is_copy = path(variable) and variable[0].text not in function.parameters and name is None
    if is_copy and not step and (source := _initialiser(function, variable[0].text)):
        return _indexing_of(array, function, source, enums)
    enum = enums.by_type(function.scope, name)
    is_changed = is_parameter and is_assigned(function.body, variable[0].text)
    if is_changed or not (path(variable) or is_field):
        return IndexingEnum(enum)
    enum = enum or _compared_enum(array, function, variable, enums)
    offset = _number(uncast(step), enum) if step else 0
    return IndexingEnum(enum, offset if offset is None or text_at(index, sign) != "+" else -offset)


def _bare(tokens: Tokens) -> Tokens:
    tokens = uncast(tokens)
    if text_at(tokens, 0) == "(" and closing(tokens, 0) < len(tokens) - 1:
        return tokens[closing(tokens, 0) + 1 :]
    made = call(tokens)
    return made[1][0] if made and texts(made[0]) in (["int"], ["size_t"], ["unsigned"]) else tokens


def _initialiser(function: FunctionDef, name: str) -> Tokens:
    """Of a variable that is set only there."""
    body = function.body
    sets = [
        i for i, t in enumerate(body) if t.text == name and is_assigned(body[i - 1 : i + 2], name)
    ]
    if len(sets) != 1 or text_at(body, sets[0] + 1) != "=":
        return []
    value = body[sets[0] + 2 : find(body, ";", start=sets[0])]
    variables = names_in(value) & function.variables
    return value if variables and variables <= function.parameters.keys() else []


def _compared_enum(
    array: ArrayDef, function: FunctionDef, variable: Tokens, enums: VisibleEnums
) -> EnumDecl | None:
    """A plain number stands for an enum's members, if one of them is its bound."""
    steps = (step for block in statements.walk(function.statements) for step in block)
    loops = [s for s in steps if s.kind == "for" and is_assigned(s.head, variable[-1].text)]
    # Another loop may count other things with the same variable.
    body = statements.tokens_of([s for s in loops if array.name in s.words]) or function.body
    for at, token in enumerate(body):
        if token.text == variable[-1].text and text_at(body, at + 1) in ("<", "<=", ">", ">="):
            for name in _qualified_names(
                body[at + 2 : at + 3 + 2 * (text_at(body, at + 3) == "::")]
            ):
                enum = enums.by_members(function.scope, [name])
                if enum and len(enum.members) > 2:
                    return enum
    return None


def _number(tokens: Tokens, enum: EnumDecl | None) -> int | None:
    name = path(tokens)
    if name and enum:
        return positions(enum).get(name[-1])
    return int(spell(tokens)) if re.fullmatch(r"[1-9][0-9]{0,8}|0", spell(tokens)) else None


def _spelt_offset(contents: ArrayContents, enum: EnumDecl) -> int | None:
    """The offset at which most labels spell their members, if enough do."""
    numbers = positions(enum)
    cells = [contents.cell(entry, WHOLE) for entry in contents.entries]
    labels = [normalised(cell.text) if cell else "" for cell in cells]

    def fits(offset: int) -> int:
        own = dict(enumerate(labels, offset))
        return sum(own.get(number) in name_suffixes(name) for name, number in numbers.items())

    lowest = min(numbers.values(), default=0)
    best = max((0, lowest, lowest + 1), key=fits)
    return best if fits(best) >= min(2, len(labels)) else None


def _qualified_names(tokens: Tokens) -> list[QualifiedName]:
    joined = re.findall(r"[A-Za-z_]\w*(?:::\w+)*", " ".join(texts(tokens)).replace(" :: ", "::"))
    return [tuple(name.split("::")) for name in joined]


def json_tables(file: CodeFile) -> Iterator[Table]:
    """Each `NLOHMANN_JSON_SERIALIZE_ENUM`. From the text, since its expansion hides the rows."""
    text = file.source.text
    if "NLOHMANN" not in text:
        return
    for found in _JSON_MACRO.finditer(text):
        if text.rfind("/*", 0, found.start()) > text.rfind("*/", 0, found.start()):
            continue
        tokens, depth = [], 0
        for token in stream(text, directives=True, start=found.start()):
            tokens.append(token)
            depth += (token.text == "(") - (token.text == ")")
            if token.text == ")" and not depth:
                break
        code, _ = directives.strip(tokens)
        _, arguments = call(code) or ((), [])
        if len(arguments) == 2 and enclosed(arguments[1], "{"):
            yield _json_table(file, tokens[0], *arguments)


def _json_table(file: CodeFile, name: Token, kind: Tokens, entries: Tokens) -> Table:
    rows, why_uncertain = [], None
    for entry in filter(None, split(entries[1:-1], ",")):
        fields = split(entry[1:-1], ",") if enclosed(entry, "{") else []
        if len(fields) == 2 and (key := read_key(fields[0])):
            cell = read_cell(fields[1]) if is_label(fields[1]) else None
            rows.append(read_row(file, (), fields[0], key, cell))
        else:
            why_uncertain = file.note(entry[0], "one of its entries is no plain pair")
    at = file.at(name)
    return Table(
        file, at, name.text, Scope(), [at.line], rows, type=kind, why_uncertain=why_uncertain
    )
