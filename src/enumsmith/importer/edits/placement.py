"""Which output each item goes to, and which lines of the user's files that output replaces."""

import os
import re
from collections.abc import Iterator, Sequence

from enumsmith import naming
from enumsmith.csource.source_file import Span
from enumsmith.importer.edits import comments, whole_files
from enumsmith.importer.edits.output_names import name_apart, stem_of
from enumsmith.importer.edits.outputs import ItemToEmit, OutputPlan, PlacementOptions
from enumsmith.importer.edits.spare_arrays import spare_arrays
from enumsmith.importer.enums_to_import import EnumToImport
from enumsmith.tables.syntax.definitions import CodeFile, FunctionDef

_SEMICOLON = re.compile(r"[ \t]*;")


def plan_outputs(
    imported_enums: Sequence[EnumToImport], layout: PlacementOptions
) -> list[OutputPlan]:
    new: dict[CodeFile, list[ItemToEmit]] = {}
    old: dict[CodeFile, list[tuple[FunctionDef, ItemToEmit]]] = {}
    for item in (item for imported in imported_enums for item in _items(imported)):
        if item.function:
            old.setdefault(item.function.file, []).append((item.function, item))
        else:
            new.setdefault(item.imported.file, []).append(item)
    outputs = [output for file, items in new.items() for output in _additions(file, items)]
    for file, pairs in old.items():
        pairs.sort(key=lambda pair: pair[0].span)
        items = [item for _, item in pairs]
        if file not in new and whole_files.can_replace(file, items, layout):
            outputs.append(_whole(file, items, layout))
        else:
            outputs += _fragments(file, pairs)
    name_apart(outputs, layout)
    return outputs


def _items(imported: EnumToImport) -> Iterator[ItemToEmit]:
    if imported.owned:
        yield ItemToEmit("enum", imported)
    if imported.stands_alone:
        yield from (ItemToEmit("to_string", imported), ItemToEmit("from_string", imported))
    for table in imported.tables:
        yield ItemToEmit("from_string" if table.parses else "to_string", imported, table)


def _additions(file: CodeFile, items: list[ItemToEmit]) -> Iterator[OutputPlan]:
    """New functions go to a header, if one can reach their enum."""
    owned: list[ItemToEmit] = []
    reached: list[ItemToEmit] = []
    others: dict[EnumToImport, list[ItemToEmit]] = {}
    for item in items:
        if item.imported.owned:
            owned.append(item)
        elif item.imported.is_in_header:
            reached.append(item)
        else:
            others.setdefault(item.imported, []).append(item)
    suffix = ".hpp" if file.cpp else ".h"
    # These are two headers, because the file includes the first, and the second includes the file.
    if owned:
        enums = [item.imported.enum for item in owned if item.kind == "enum"]
        spans = [comments.with_its_doc(enum) for enum in enums if enum]
        yield OutputPlan(stem_of(file, "enums"), suffix, file, owned, spans=spans)
    if reached:
        yield OutputPlan(stem_of(file), suffix, file, reached)
    for imported, own in others.items():
        start = imported.enum.span.start if imported.enum else file.line_start(imported.at.line)
        end = next((span.end for span in file.declarations if span.end > start), start)
        yield OutputPlan(f"{naming.stem(imported.name)}_gen", ".inc", file, own, after=end)


def _whole(file: CodeFile, items: list[ItemToEmit], layout: PlacementOptions) -> OutputPlan:
    if layout.in_place:
        stem, suffix = os.path.splitext(os.path.basename(file.source.name))
    else:
        stem, suffix = stem_of(file), (".h" if file.is_header else ".c") + "pp" * file.cpp
    return OutputPlan(stem, suffix, file, items, whole=True)


def _fragments(file: CodeFile, pairs: list[tuple[FunctionDef, ItemToEmit]]) -> Iterator[OutputPlan]:
    """Included where the old code stood, a fragment sees all that the old code saw."""
    spare = [array.span for array in spare_arrays([item.table for _, item in pairs if item.table])]
    runs: list[list[tuple[FunctionDef, ItemToEmit]]] = []
    for pair in pairs:
        if not (runs and _adjoin(runs[-1][-1][0], pair[0], spare)):
            runs.append([])
        runs[-1].append(pair)
    for run in runs:
        first, item = run[0]
        name = naming.snake_case(first.name[-1])
        if not name.isidentifier() or name in ("to_string", "from_string"):
            name = f"{naming.stem(item.imported.name)}_{item.kind}"
        spans = [_extent(function) for function, _ in run]
        yield OutputPlan(name, ".inc", file, [item for _, item in run], spans=spans)


def _extent(function: FunctionDef) -> Span:
    """With a stray semicolon after its body."""
    stray = _SEMICOLON.match(function.file.source.text, function.span.end)
    return Span(function.span.start, stray.end() if stray else function.span.end)


def _adjoin(first: FunctionDef, second: FunctionDef, spare: list[Span]) -> bool:
    text, start = first.file.source.text, _extent(first).end
    gap = ""
    for span in sorted(span for span in spare if start <= span.start < second.span.start):
        gap, start = gap + text[start : span.start], span.end
    gap += text[start : second.span.start]
    has_directive = "#" in text[first.span.start : first.span.end]
    sets_macros = has_directive and first.file.lasting_macros(first.span)
    # A comment between them stays above the #include of its own function.
    return not (gap.strip() or sets_macros) and first.scope == second.scope
