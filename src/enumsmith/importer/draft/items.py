"""The item that takes the place of a table, or serves an enum that has none."""

import re

from enumsmith import naming
from enumsmith.csource import literals
from enumsmith.csource.source_file import condition
from enumsmith.csource.tokens import IfBranches, spell, texts
from enumsmith.importer import eligibility
from enumsmith.importer.draft import merged_table
from enumsmith.importer.draft.members import EnumDraft
from enumsmith.importer.enums_to_import import EnumToImport
from enumsmith.schema.writing import Inline, Keys, LiteralBlock, Row
from enumsmith.tables.syntax import copying, functions, wrappers
from enumsmith.tables.syntax.definitions import CodeFile
from enumsmith.tables.syntax.wrappers import CELL_SLOT
from enumsmith.tables.table import Skeleton, Table
from enumsmith.targets.c.language import signatures


def stable_condition(file: CodeFile, branches: IfBranches) -> str | None:
    """The condition, unless it would mean something else outside its place."""
    return condition(branches) if all(map(file.is_stable, branches)) else None


def replacement(table: Table, enum: EnumDraft, is_moved: bool) -> tuple[str, Keys]:
    """`is_moved` says that the function does not stay inside the #ifs that are around it."""
    function, skeleton, column = table.function, table.skeleton, enum.columns.get(table)
    assert function and skeleton
    item = "from_string" if table.parses else "ostream" if skeleton.is_stream else "to_string"
    if not table.parses and (skeleton.found or not table.is_text):
        item = "getter"
    input_, declared = skeleton.input, enum.imported.enum
    if skeleton.casts and declared and declared.kind == "class" and not table.parses:
        input_ = f"static_cast<{enum.imported.name}>({input_})"
    result = "value" if table.parses else "cell"
    prologue = _without_unused_aliases(table, skeleton)
    return item, {
        "column": column.name if column else "label" if item == "getter" else None,
        "if": stable_condition(table.file, function.branches) if is_moved else None,
        "signature": _escaped(spell(function.head)),
        "prologue": _block(_escaped(prologue)) if prologue else None,
        "input": None if input_ == ("text" if table.parses else "value") else input_,
        "size": skeleton.size,
        "found": _block(_with_placeholder(skeleton.found, result)) if skeleton.found else None,
        "wrap": _with_placeholder(table.wrap, "text") if table.wrap else None,
        **_matching(table, enum),
        **({} if table.parses else _shape(table, skeleton, enum)),
        "unknown": _unknown(table, skeleton, enum, item),
    }


def _without_unused_aliases(table: Table, skeleton: Skeleton) -> str:
    """The new cases spell their members in full, and an alias that nothing uses gets a warning."""
    assert table.function
    prologue, cells = skeleton.prologue, [row.cell.code for row in table.rows if row.cell]
    others = [skeleton.input, skeleton.size, skeleton.found, skeleton.unknown, *cells]
    for name, (_, statement) in table.function.aliases.items():
        rest = prologue.replace(copying.code(table.function, statement.tokens), "", 1)
        if name not in signatures.names(" ".join(filter(None, [rest, *others]))):
            prologue = rest.strip()
    return prologue


def usual(item: str, table: Table | None, enum: EnumDraft, cpp: bool) -> Keys:
    """The options of an item with the default signature."""
    imported = enum.imported
    branches = imported.enum.branches if imported.enum else ()
    files = [imported.file, *([table.file] if table else [])]
    other = "${name}_parse" if item == "from_string" else "${name}_label"
    return {
        "column": enum.columns[table].name if table in enum.columns else None,
        "if": stable_condition(imported.file, branches),
        "name": other if any(_is_taken(item, imported, file, cpp) for file in files) else None,
        **(_matching(table, enum) if table else {}),
    }


def _is_taken(item: str, imported: EnumToImport, file: CodeFile, cpp: bool) -> bool:
    overloaded = cpp and imported.path[-1] in file.overloads.get(item, ())
    own = f"{naming.stem(imported.name)}_{item}" in file.overloads
    return overloaded or (own and (not cpp or item == "from_string"))


def _matching(table: Table, enum: EnumDraft) -> Keys:
    match = enum.merged.match
    is_special = table.parses and table not in enum.columns and match != ("label",)
    return {"match": Row(match) if is_special else None, "ignore_case": table.ignore_case or None}


def _takes_the_enum(table: Table) -> bool:
    name, enum = functions.type_name(table.type), table.enum
    is_plain = not {"<", "*"} & set(texts(table.type))
    return bool(name and enum and is_plain and name[-1] in (enum.name, enum.tag))


def _shape(table: Table, skeleton: Skeleton, enum: EnumDraft) -> Keys:
    """The fewest keys that give the old switch, under `optimize: review`."""
    assert table.function
    # A switch does what `==` did only on an integer or an enum, and with distinct keys.
    is_integer = _takes_the_enum(table) or functions.integer_type(table.function, table.type)
    if skeleton.compares and not (is_integer and eligibility.are_distinct(table)):
        return {"strategy": "chain"}
    # With no `default`, every member is a case, which only the enum's own type can surely hold.
    rows = enum.merged.rows.values()
    own = {row.key[-1] for row in table.rows}
    has_more = any(row.name not in own and not row.same_as for row in rows)
    if table in enum.columns and enum.columns[table].is_set and has_more:
        return {"default_case": True}
    if not (skeleton.has_default or (has_more and not _takes_the_enum(table))):
        is_type = enum.imported.kind != "constants"
        return {"strategy": None if is_type else "switch", "default_case": False}
    return {"default_case": True if has_more or not enum.merged.exhaustive else None}


def _with_placeholder(code: str, placeholder: str) -> str:
    before, after = map(_escaped, code.split(CELL_SLOT))
    is_joined = re.match(r"\w", after)
    return before + (f"${{{placeholder}}}" if is_joined else f"${placeholder}") + after


def _unknown(table: Table, skeleton: Skeleton, enum: EnumDraft, item: str) -> Keys | str | None:
    value, column = merged_table.returned(table), enum.columns.get(table)
    literal, wrap = wrappers.split(value)
    label = literals.label(literal) if wrap == table.wrap else None
    is_plain = label and not label.obstacle and (not wrap or label.text.isascii())
    if table.parses:
        if (member := merged_table.unknown_member(table)) in enum.words:
            return Inline(member=enum.words[member])
    elif item == "to_string" and label and is_plain:
        return Inline(text=label.text)
    elif item == "getter" and column and column.other and not table.wrap:
        return None if column.is_set else Inline(cell=column.written(column.other))
    if skeleton.unknown:
        return {"code": _block(_escaped(skeleton.unknown))}
    return None if item == "to_string" else "abort"


def _escaped(code: str) -> str:
    return code.replace("$", "$$")


def _block(code: str) -> LiteralBlock:
    # YAML would have to quote code that holds a tab.
    spaced = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), code)
    return LiteralBlock(code if 'R"' in code else spaced)
