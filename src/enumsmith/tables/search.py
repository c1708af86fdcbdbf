"""Finds all the tables of one file, each with its enum."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from enumsmith.diagnostics import Source
from enumsmith.tables import array_tables, code_tables, prefilter
from enumsmith.tables.reader import CodeFile
from enumsmith.tables.source_tree import SourceTree, VisibleEnums
from enumsmith.tables.table import Table

_IGNORE = re.compile(r"(//|/\*|^\s*\*).*\benumsmith: ?ignore\b")


class FileTables(NamedTuple):
    tables: list[Table]
    ignored: int  # How many more a comment says to pass over.
    enums: VisibleEnums


def find_tables(
    tree: SourceTree,
    source: Source,
    *,
    whole: bool = False,
    focus: prefilter.NameTest | None = None,
) -> FileTables | None:
    """None if a glance shows that there is none. Raises Error if the file is too large.

    With `whole`, no glance decides what is read. What fails `focus` may be passed over.
    """
    text: str | None = source.text
    if not whole:
        is_text_macro = tree.text_macros.__contains__
        text = prefilter.wanted_part(source.text, is_text_macro, tree.is_of_an_enum, focus)
    if text is None:
        return None
    header = tree.files[source]
    file = tree.code_of(header, text)
    found = _search(VisibleEnums(tree, file))
    if doubtful := _needing_preprocessor(found.tables):
        if source in doubtful:
            file = tree.code_of(header, text, preprocess=True)
        found = _search(VisibleEnums(tree, file, doubtful))
    return found


def _search(enums: VisibleEnums) -> FileTables:
    file = enums.file
    found = [table for array in file.arrays if (table := array_tables.array_table(array, enums))]
    looking_up = {lookup.function for table in found for lookup in table.lookups}
    for function in file.functions:
        if function not in looking_up:
            found += code_tables.tables_in(function)
    found += array_tables.json_tables(file)
    wanted = sorted((t for t in found if not _is_ignored(file, t.lines)), key=lambda t: t.at.line)
    paired = [replace(table, enum=table.enum or enums.of_table(table)) for table in wanted]
    return FileTables(paired, len(found) - len(wanted), enums)


def _is_ignored(file: CodeFile, lines: Iterable[int]) -> bool:
    """Whether a comment on one of these lines, or just above, says to pass over a table."""
    for line in lines:
        above = file.source.line(line - 1)
        is_own_line = above.lstrip().startswith(("/", "*"))
        if _IGNORE.search(file.source.line(line)) or (is_own_line and _IGNORE.search(above)):
            return True
    return False


def _needing_preprocessor(tables: list[Table]) -> list[Source]:
    """The files in which a macro from elsewhere may hide what a comparison needs."""
    sources = []
    for table in tables:
        enum = table.enum
        if enum is None or table.embedded or not (table.is_text or table.array or not table.rows):
            continue
        if table.array:
            is_conditional = any(member.condition for member in enum.members)
            lacks_numbers = bool(enum.why_no_numbers) and not is_conditional
        else:
            named = {row.member for row in table.rows}
            lacks_numbers = any(m.may_be_alias and m.name not in named for m in enum.members)
        if enum.why_incomplete or lacks_numbers:
            sources.append(enum.file.source)
        if table.needs_macros:
            sources.append(table.file.source)
    return list(dict.fromkeys(sources))
