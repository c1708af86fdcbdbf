"""The tables that are data: an array or a map, with its enum and its lookups, and a JSON macro."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from enumsmith.csource import directives, syntax
from enumsmith.csource.enumerator_names import name_suffixes, normalised
from enumsmith.csource.source_file import EnumDecl, Note, Scope
from enumsmith.csource.syntax import call, closing, enclosed, find, names_in, path, split, uncast
from enumsmith.csource.tokens import Token, Tokens, spell, stream, text_at, texts
from enumsmith.tables.array_lookups import ArrayLayout, positions, read_lookup
from enumsmith.tables.reader import WHOLE, ArrayDef, CodeFile, FunctionDef, type_name
from enumsmith.tables.source_tree import VisibleEnums
from enumsmith.tables.statements import is_assigned, is_label, joined, tokens_of
from enumsmith.tables.table import Table, TableRow, entry_cell, read_cell, read_key, read_row

# An enum, and the number that the first entry is for, where the code shows them.
Indexing = tuple[EnumDecl | None, int | None]

_LONGEST_LOOKUP = 400  # In tokens, besides the array.
_JSON_MACRO = re.compile(r"^[ \t]*NLOHMANN_JSON_SERIALIZE_ENUM(?:_STRICT)?\s*\(", re.MULTILINE)


def array_table(array: ArrayDef, enums: VisibleEnums) -> Table | None:
    """None if the array does not look like a table of an enum."""
    size, longest = sum(map(len, array.initialisers)), _LONGEST_LOOKUP + len(array.entries)
    users = [u for u in array.users if len(u.body) - size * (u is array.owner) < longest]
    lines = [array.file.line(array.span.start), array.at.line]
    lines += [line for user in users for line in user.head_lines]
    table = Table(array.file, array.at, array.name, array.scope, lines, array=array)
    table = replace(table, why_uncertain=array.why_uncertain())
    enum, offset = _indexing(array, enums)
    layout = ArrayLayout(array, enum)
    fields = list(dict.fromkeys(name for entry in array.entries[:3] for name in entry.fields))
    text_fields: list[str | None] = [*filter(array.holds_text, fields)]
    key_field = None if array.is_designated else _key_field(array, fields)
    if array.is_designated or key_field:
        columns = [_with_named_rows(table, array, key_field, f) for f in text_fields or [None]]
        if len(columns[0].rows) < 2:
            return None
    elif enum:
        why = table.why_uncertain or _why_order_uncertain(array, enum, offset)
        table = replace(table, enum=enum, offset=offset, why_uncertain=why)
        columns = [_with_rows_in_order(table, layout, f) for f in text_fields or [None]]
    elif text_fields[:1] == [WHOLE] and re.search("(?i)name|str|label", array.name):
        columns = [replace(table, why_uncertain=Note(array.at, "no enum is known to index it"))]
    else:
        return None
    lookups = [lookup for user in users if (lookup := read_lookup(user, layout))]
    return replace(
        columns[0],
        other_columns=columns[1:],
        needs_macros=any(lookup.needs_macros for lookup in lookups),
        mentioned=frozenset().union(*(lookup.mentioned for lookup in lookups)),
        fallback=[step for lookup in lookups for step in lookup.fallback],
        lookups=lookups,
    )


def _with_named_rows(
    table: Table, array: ArrayDef, key_field: str | None, text_field: str | None
) -> Table:
    """Each entry names its member: in `key_field`, or else in its designator."""
    rows, field, has_unnamed_keys = [], text_field or WHOLE, False
    for entry in array.entries:
        tokens = entry.value(key_field) if key_field else entry.designator
        has_text = text_field is not None and not entry.is_null(field)
        if key := read_key(tokens):
            cell = entry_cell(entry, field) if has_text or text_field is None else None
            rows.append(read_row(array.file, array.branches, tokens, key, cell))
        elif has_text or not key_field:
            has_unnamed_keys = True
    if array.is_map:
        parses = text_field == "first"
    else:
        has_synonyms = len({row.key for row in rows}) < len(rows)
        parses = has_synonyms and text_field is not None and not array.is_designated
    return replace(table, rows=rows, field=field, parses=parses, has_unnamed_keys=has_unnamed_keys)


def _with_rows_in_order(table: Table, layout: ArrayLayout, text_field: str | None) -> Table:
    rows, field, array = [], text_field or WHOLE, layout.array
    for number, name in layout.members.items():
        entry = layout.entries.get(number - (table.offset or 0))
        if entry and (text_field is None or not entry.is_null(field)):
            at = array.file.at(entry.tokens[0])
            rows.append(TableRow(at, (name,), entry_cell(entry, field), array.condition_of(entry)))
    return replace(table, rows=rows, field=field)


def _key_field(array: ArrayDef, fields: list[str]) -> str | None:
    """The field that names a different constant in most entries."""
    counts: Counter[str] = Counter()
    for name in fields:
        if name != WHOLE and not (array.is_pointer(name) or array.holds_text(name)):
            counts[name] = len({read_key(entry.value(name)) for entry in array.entries} - {None})
    best = counts.most_common(1)
    return best[0][0] if best and 2 * best[0][1] >= max(len(array.entries), 3) else None


def _why_order_uncertain(array: ArrayDef, enum: EnumDecl, offset: int | None) -> Note | None:
    if offset is None:
        return Note(array.at, "it is not certain which entry is whose")
    if enum.why_no_numbers and any(member.notation != "counted" for member in enum.members):
        return enum.why_no_numbers
    own = [(i, test) for i, test in enumerate(map(array.condition_of, array.entries)) if test]
    theirs = [(i - offset, m.condition) for i, m in enumerate(enum.members) if m.condition]
    if own != (theirs if enum.why_no_numbers else []):
        return Note(array.at, "its #ifs are not those of its enum")
    return None


def _indexing(array: ArrayDef, enums: VisibleEnums) -> Indexing:
    """By its designators, its subscripts, its bound, or else its labels."""
    if array.is_designated:
        keys = [path(uncast(entry.designator)) for entry in array.entries if entry.designator]
        return enums.by_members(array.scope, [key for key in keys if key]), 0
    distinct = {(user, spell(subscript)): subscript for user, subscript in array.subscripts()}
    uses = [_indexing_of(array, user, index, enums) for (user, _), index in distinct.items()]
    if enum := next((enum for enum, _ in uses if enum), None):
        offsets = {offset for other, offset in uses if other is enum}
        return enum, offsets.pop() if len(offsets) == 1 else None
    if enum := _bounding_enum(array.bound, array.scope, enums):
        is_from_zero = min(positions(enum).values(), default=0) == 0
        is_one_name = len(array.bound) < 9 and path(uncast(array.bound))
        if is_from_zero and is_one_name and all(offset == 0 for _, offset in uses):
            return enum, 0
    cells = [entry_cell(entry) for entry in array.entries]
    enum = enum or enums.by_labels(cell.text for cell in cells if cell and cell.is_label)
    if enum is None:
        return None, None
    return enum, _spelt_offset([normalised(cell.text) if cell else "" for cell in cells], enum)


def _indexing_of(
    array: ArrayDef, function: FunctionDef, index: Tokens, enums: VisibleEnums
) -> Indexing:
    """What one index says: `value`, `value - 1` or `value - FIRST`, under any cast."""
    index = uncast(index)
    if not names_in(index):
        return None, None
    sign = next((i for i in syntax.outer(index) if i and index[i].text in ("+", "-")), len(index))
    variable, step = _without_casts(index[:sign]), index[sign + 1 :]
    is_name, is_field = bool(path(variable)), texts(variable[-2:-1]) in (["."], ["->"])
    if not (is_name or is_field):
        return None, None
    is_parameter = is_name and variable[0].text in function.parameters
    declared = function.declared_type(variable) if is_name else []
    kinds = [declared] if declared else enums.field_types(variable[-1].text)
    names = set(map(type_name, kinds))
    name = names.pop() if len(names) == 1 else None
    is_copy = is_name and not (is_parameter or name or step)
    if is_copy and (source := _initialiser(function, variable[0].text)):
        return _indexing_of(array, function, source, enums)
    enum = enums.by_type(function.scope, name)
    if is_parameter and is_assigned(function.body, variable[0].text):
        return enum, None
    enum = enum or _compared_enum(array, function, variable[-1].text, enums)
    offset = _number(uncast(step), enum) if step else 0
    return enum, -offset if offset and text_at(index, sign) == "+" else offset


def _without_casts(tokens: Tokens) -> Tokens:
    tokens = uncast(tokens)
    if text_at(tokens, 0) == "(" and closing(tokens, 0) < len(tokens) - 1:
        return tokens[closing(tokens, 0) + 1 :]
    made = call(tokens)
    return made[1][0] if made and joined(made[0]) in ("int", "size_t", "unsigned") else tokens


def _initialiser(function: FunctionDef, name: str) -> Tokens:
    """Of a variable that is set only there."""
    body = function.body
    uses = (index for index, token in enumerate(body) if token.text == name)
    sets = [index for index in uses if is_assigned(body[index - 1 : index + 2], name)]
    if len(sets) != 1 or text_at(body, sets[0] + 1) != "=":
        return []
    value = body[sets[0] + 2 : find(body, ";", start=sets[0])]
    variables = names_in(value) & function.variables
    return value if variables and variables <= function.parameters.keys() else []


def _compared_enum(
    array: ArrayDef, function: FunctionDef, variable: str, enums: VisibleEnums
) -> EnumDecl | None:
    """A plain number stands for an enum's members, if one of them is its bound."""
    loops = [s for s in function.all_statements if s.kind == "for" and array.name in s.words]
    # Another loop may count other things with the same variable.
    body = tokens_of([s for s in loops if is_assigned(s.head, variable)]) or function.body
    for at, token in enumerate(body):
        if token.text == variable and text_at(body, at + 1) in ("<", "<=", ">", ">="):
            bound = body[at + 2 : at + (5 if text_at(body, at + 3) == "::" else 3)]
            if enum := _bounding_enum(bound, function.scope, enums):
                return enum
    return None


def _bounding_enum(bound: Tokens, scope: Scope, enums: VisibleEnums) -> EnumDecl | None:
    """That of the first enumerator in an expression."""
    for name in re.findall(r"[A-Za-z_]\w*(?: :: \w+)*", joined(bound)):
        enum = enums.by_members(scope, [tuple(name.split(" :: "))])
        if enum and len(enum.members) > 2:
            return enum
    return None


def _number(tokens: Tokens, enum: EnumDecl | None) -> int | None:
    name = path(tokens)
    if name and enum:
        return positions(enum).get(name[-1])
    return int(spell(tokens)) if re.fullmatch(r"[1-9][0-9]{0,8}|0", spell(tokens)) else None


def _spelt_offset(labels: list[str], enum: EnumDecl) -> int | None:
    """The offset at which most labels spell their members, if enough do."""
    numbers = positions(enum)

    def fits(offset: int) -> int:
        own = dict(enumerate(labels, offset))
        return sum(own.get(number) in name_suffixes(name) for name, number in numbers.items())

    lowest = min(numbers.values(), default=0)
    best = max((0, lowest, lowest + 1), key=fits)
    return best if fits(best) > 1 else None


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
    rows, why = [], None
    for entry in filter(None, split(entries[1:-1], ",")):
        fields = split(entry[1:-1], ",") if enclosed(entry, "{") else []
        if len(fields) == 2 and (key := read_key(fields[0])):
            cell = read_cell(fields[1]) if is_label(fields[1]) else None
            rows.append(read_row(file, (), fields[0], key, cell))
        else:
            why = file.note(entry[0], "one of its entries is no plain pair")
    at = file.at(name)
    return Table(file, at, name.text, Scope(), [at.line], rows, type=kind, why_uncertain=why)
