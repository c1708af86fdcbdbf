"""Whether a generated file with the same includes can stand in for all of a source."""

import os
import re
from itertools import islice

from enumsmith.csource.source_file import Span, condition
from enumsmith.csource.tokens import code_tokens, spell
from enumsmith.importer.edits.outputs import ItemToEmit, PlacementOptions
from enumsmith.importer.edits.spare_arrays import copied_names, spare_arrays
from enumsmith.tables.syntax.definitions import CodeFile
from enumsmith.tables.table import Table
from enumsmith.targets.c.language import signatures
from enumsmith.workspace.files import is_utf8

_SUFFIXES = ((".c", ".h"), (".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"))  # C, and C++.


def can_replace(file: CodeFile, items: list[ItemToEmit], layout: PlacementOptions) -> bool:
    """Each item replaces a function of the file."""
    suffix = os.path.splitext(file.source.name)[1]
    if file not in layout.replaceable or (layout.in_place and suffix not in _SUFFIXES[file.cpp]):
        return False
    spans = [item.function.span for item in items if item.function]
    includes, start = file.directives.includes, min(spans).start
    if not includes or any(not i.is_outermost or i.branches or i.end > start for i in includes):
        return False
    if not is_utf8(file.source.text):  # A schema could not hold its bytes.
        return False
    if file.directives.unread or (file.is_header and not file.directives.include_guard):
        return False
    spans += [array.span for array in spare_arrays([item.table for item in items if item.table])]
    if _holds_more(file, spans):
        return False
    # The generated file includes each enum's header, which it must be able to find.
    included = {include.header.strip('"') for include in file.directives.includes}
    own = {item.imported for item in items}
    headers = {layout.header_of(one.file).spelling for one in own if one.is_in_header}
    is_reached = headers <= included and not any(imported.owned for imported in own)
    return (is_reached or not layout.in_place) and all(map(_can_move, items))


def _holds_more(file: CodeFile, spans: list[Span]) -> bool:
    """Than these spans, comments, directives and the braces of namespaces."""
    text, rest, start = file.source.text, [], 0
    for span in sorted(spans):
        rest.append(text[start : span.start])
        start = span.end
    words = (token.text for token in code_tokens(" ".join([*rest, text[start:]])))
    first = " ".join(islice(words, 200))
    return not re.fullmatch(r"(?: ?(?:namespace \w+ (?::: \w+ )*\{|\}|;))*", first)


def _can_move(item: ItemToEmit) -> bool:
    assert item.table and item.function
    scope, enum = item.function.scope, item.imported.complete
    if scope.unnamed or scope.extern_c or scope.classes or scope.unknown_macro:
        return False
    # A scanned enum's functions stand in its own namespace, or in one around it.
    is_around = not enum or enum.scope.namespace[: len(scope.namespace)] == scope.namespace
    if not is_around or scope.namespace != item.imported.namespace:
        return False
    signature = signatures.read(spell(item.function.head))
    is_alike = signature is not None and signature.is_inline == item.function.file.is_header
    return is_alike and not _needs_own_macros(item.table)


def _needs_own_macros(table: Table) -> bool:
    """A header's macros may serve its users, and one above an #include may configure that."""
    file, function = table.file, table.function
    assert function and table.skeleton
    code = [spell(function.head), condition(function.branches) or ""]
    for row in table.rows:
        code += [row.key[-1], row.cell.code if row.cell else "", row.condition or ""]
    used = copied_names(table.skeleton) | signatures.names(" ".join(code))
    return any(
        file.is_header or name in used or definitions[0].start < file.directives.includes[-1].end
        for name, definitions in file.directives.macros.items()
        if name != file.directives.include_guard
    )
