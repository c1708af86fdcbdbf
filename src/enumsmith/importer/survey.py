"""Finds all the tables of some files, each with its enum."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from enumsmith.diagnostics import Diagnostic
from enumsmith.importer import pairing
from enumsmith.importer.forms import (
    chain,
    indexing,
    json_macro,
    listing,
    lookalikes,
    maps,
    searching,
    string_switch,
    switch,
    text_chain,
)
from enumsmith.importer.forms.elements import WHOLE, Elements
from enumsmith.importer.forms.placing import Placed
from enumsmith.importer.syntax import functions, statements
from enumsmith.importer.syntax.found import FoundArray, FoundFile, FoundFunction, Left
from enumsmith.importer.syntax.tokens import texts
from enumsmith.importer.tables import FoundTable

# The forms that start at a statement.
_FORMS = (switch.read, chain.read, text_chain.read, string_switch.read)
_LONGEST_ACCESSOR = 400  # In tokens, besides the array.


class Surveyed(NamedTuple):
    tables: list[FoundTable]  # An array comes before the functions that read it.
    ignored: int
    unread: list[Diagnostic]


def survey(files: Sequence[FoundFile], index: pairing.EnumIndex) -> Surveyed:
    tables, ignored = [], 0
    for file in files:
        groups = [_of_array(array, index) for array in file.arrays]
        readers = {table.function for group in groups for table in group if table.replaced}
        for function in file.bodies:
            if function not in readers:
                groups += [[table] for table in _of_function(function)]
        groups += [[table] for table in json_macro.read(file)]
        for group in sorted(filter(None, groups), key=lambda group: group[0].at.line):
            kept = [] if group[0].is_ignored else [t for t in group if not t.is_ignored]
            if len(kept) < len(group):
                ignored += 1
                kept = [table for table in kept if table.function]
            for table in kept:
                if file.is_for_audit:
                    table.rows = [row._replace(key=row.meant or row.key) for row in table.rows]
                table.enum = table.enum or index.of_table(table)
            tables += kept
    too_large = filter(None, (file.too_large for file in files))
    hint = "this is the first that was not read; split the file"
    return Surveyed(tables, ignored, [Diagnostic(*why, hint, "warning") for why in too_large])


def _of_function(function: FoundFunction) -> list[FoundTable]:
    if function.words.isdisjoint(["switch", "==", "&", "!", "StringSwitch"]):
        return []
    found = [
        table
        for block in statements.walk(function.statements)
        for index, statement in enumerate(block)
        if statement.kind in ("switch", "if", "return")
        for form in _FORMS
        if (table := form(function, block, index))
    ]
    # One function gives way to one table. The others are then in the code that is copied.
    whole = [table for table in found if table.replaced]
    for table in whole[1:]:
        table.embedded = True
        table.frame = Left(table.at, "the table is only a part of the function")
    return found or list(filter(None, [lookalikes.read(function)]))


def _of_array(array: FoundArray, index: pairing.EnumIndex) -> list[FoundTable]:
    held = Elements(array)
    enum, offset = listing.tie(held, index)
    users = [
        u
        for u in array.users
        if len(u.body) - sum(map(len, array.entries)) * (u is array.owner)
        < _LONGEST_ACCESSOR + len(array.entries)
    ]
    for user in users:
        if not enum and "for" in user.words and WHOLE in held.types:
            enum = index.by_type(array.file, user.scope, functions.type_name(user.returns))
            if enum and not _gives_index(user):
                enum = None
    placed = Placed(held, enum)
    whole = listing.table(placed, offset)
    if whole is None:
        return []
    readers = []
    for user in users:
        if any(step.kind == "for" and array.name in step.words for step in user.statements):
            readers.append(searching.Search(user, placed).read())
        elif held.is_map:
            readers.append(maps.read(user, placed))
        elif any(indexing.accesses(array, user.body)):
            readers.append(indexing.Indexer(user, placed).read())
    return [whole, *readers]


def _gives_index(function: FoundFunction) -> bool:
    """Whether a loop's counter is returned."""
    code = " ".join(texts(function.body))
    return bool(
        re.search(
            r"for \( [^;]*?(\w+) = 0.*return "
            r"(?:\( [\w :]+ \) |static_cast < [\w :]+ > \( )?\1 (?:\) )?;",
            code,
        )
    )
