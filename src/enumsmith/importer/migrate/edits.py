"""The changes to the user's files, as data. The steps, the patch and `--apply` all come from it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.importer.migrate import placement
from enumsmith.importer.migrate.document import Draft
from enumsmith.importer.migrate.placement import Place
from enumsmith.importer.syntax.found import Extent, FoundFile
from enumsmith.importer.syntax.tokens import spell
from enumsmith.importer.tables import Frame
from enumsmith.targets.c import signatures
from enumsmith.targets.c.dialect import Dialect

_LINE_END = re.compile(r"\r\n|\r|\n")


class Edit(NamedTuple):
    """Puts lines in the place of a span, which may be empty."""

    span: Extent
    lines: tuple[str, ...] = ()


def of_draft(draft: Draft) -> dict[FoundFile, list[Edit]]:
    """Each file's edits, in order. A file that is replaced whole has none."""
    expects = {file.name: file.expects for file in draft.files}
    by_file: dict[FoundFile, dict[str, Place]] = {}
    for name, place in draft.places.items():
        if not place.whole:
            by_file.setdefault(place.file, {})[name] = place
    found = {}
    for file, places in by_file.items():
        edits = [edit for place in places.values() for edit in _of_place(place)]
        jobs = [job for place in places.values() for job in place.jobs]
        edits += [Edit(array.span) for array in placement.spare_arrays(jobs)]
        needs = [h for name, place in places.items() for h in _needs(place, expects[name])]
        if needs:
            top = _top(file, min(edit.span.start for edit in edits))
            edits.append(
                Edit(Extent(top, top), tuple(f"#include {h}" for h in dict.fromkeys(needs)))
            )
        if edits:
            found[file] = sorted(edits)
    return found


def _of_place(place: Place) -> Iterator[Edit]:
    file = place.file
    include: tuple[str, ...] = (f'#include "{place.name}"',)
    if place.after is not None:
        yield Edit(Extent(place.after, place.after), include)
    spans = sorted(place.spans)
    enums = [job.subject.enum for job in place.jobs if job.item == "enum" and job.subject.enum]
    if any(enum.scope.namespace for enum in enums):  # The header opens the namespace itself.
        top = _top(file, spans[0].start)
        yield Edit(Extent(top, top), include)
        include = ()
    for span in spans:
        yield Edit(span, (*include, *_macro_changes(file, span)))
        include = ()


def _macro_changes(file: FoundFile, span: Extent) -> Iterator[str]:
    """The directives that leave the macros as the deleted code did, where that can matter."""
    text = file.source.text
    for name, definitions in file.own_macros.items():
        inside = [d for d in definitions if span.start < d.start < span.end]
        if not inside:
            continue
        is_needed = file.is_header or re.compile(rf"\b{name}\b").search(text, span.end)
        was_defined = any(d.start < span.start for d in definitions) or inside[0].text is None
        if was_defined:
            yield f"#undef {name}"
        if inside[-1].text is not None and is_needed:
            yield f"#define {name}" + re.sub(r"\s*\\\n\s*", " ", inside[-1].text).rstrip()


def _needs(place: Place, expected: list[str]) -> list[str]:
    """The headers that a fragment asks for, less those whose names the old code had already."""
    dialect = Dialect("c++11" if place.file.cpp else "c")
    had = {include.header for include in place.file.includes if not include.guards}
    for job in place.jobs:
        if job.function and job.table and isinstance(job.table.frame, Frame):
            own = signatures.includes(spell(job.function.head))
            had |= {dialect.header(include) or "" for include in own}
            if "strcmp" in job.function.words:
                had.add("<string.h>")
    return [header for header in expected if header not in had]


def _top(file: FoundFile, before: int) -> int:
    """Where an #include can be added that comes before an offset."""
    ends = [i.end for i in file.includes if i.is_outermost and not i.guards and i.end <= before]
    return max([*ends, file.opening if file.opening <= before else 0])


def applied(text: str, edits: Sequence[Edit]) -> str:
    """`text` has its line ends as they are in the file, while the edits count each as one."""
    doubled = [found.start() - count for count, found in enumerate(re.finditer("\r\n", text))]
    pieces, done = [], 0
    for (first, last), lines in edits:
        start, end = (offset + bisect_left(doubled, offset) for offset in (first, last))
        nearest = _LINE_END.search(text, end) or _LINE_END.search(text)
        line_end = nearest.group() if nearest else "\n"
        line_start = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
        following = _LINE_END.search(text, end)
        before, after = text[line_start:start], text[end : following.start() if following else None]
        new = line_end.join(lines)
        if lines:
            new = (
                (line_end if before.strip() else "")
                + new
                + (line_end if after.strip() or end == 0 else "")
            )
        elif not (before.strip() or after.strip()) and line_start >= done:
            start, end = line_start, following.end() if following else len(text)
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
