"""Which output each item goes to, and which lines of the user's files that output replaces."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from enumsmith.importer.forms import elements
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax.found import Extent, FoundArray, FoundFile, FoundFunction, condition
from enumsmith.importer.syntax.tokens import PLAIN_COMMENT, spell, stream, texts
from enumsmith.importer.tables import FoundTable, Frame
from enumsmith.model import naming
from enumsmith.targets.c import signatures
from enumsmith.targets.c.names import first_free
from enumsmith.workspace import textfile

_LICENCE = re.compile(r"copyright|licen[sc]e", re.IGNORECASE)
_OPENING_COMMENT = re.compile(r"\s*(/\*.*?\*/|(?://[^\n]*\n)+)", re.DOTALL)


_SUFFIXES = ((".c", ".h"), (".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"))  # C, and C++.


class Job(NamedTuple):
    """One item for one enum."""

    item: str
    subject: Subject
    table: FoundTable | None = None

    @property
    def function(self) -> FoundFunction | None:
        return self.table.replaced if self.table else None


@dataclass
class Place:
    """One output."""

    stem: str
    suffix: str
    file: FoundFile  # The one that it serves.
    jobs: list[Job]
    whole: bool = False  # It takes the place of all of that file.
    spans: list[Extent] = field(default_factory=list)  # Or else of these parts.
    after: int | None = None  # Or it is included after this offset.
    folder: str | None = None  # Where it goes, if not beside the schema.

    @property
    def name(self) -> str:
        return self.stem + self.suffix

    @property
    def functions(self) -> list[FoundFunction]:
        return [job.function for job in self.jobs if job.function]


class Layout(NamedTuple):
    in_place: bool  # Outputs go beside the sources, so that the build needs no change.
    may_replace_files: bool
    header_of: Callable[[FoundFile], str]


def arrange(subjects: Sequence[Subject], layout: Layout) -> list[Place]:
    new: dict[FoundFile, list[Job]] = {}
    old: dict[FoundFile, list[tuple[FoundFunction, Job]]] = {}
    for job in (job for subject in subjects for job in _jobs(subject)):
        if job.function:
            old.setdefault(job.function.file, []).append((job.function, job))
        else:
            new.setdefault(job.subject.file, []).append(job)
    places = [place for file, jobs in new.items() for place in _additions(file, jobs)]
    for file, pairs in old.items():
        pairs.sort(key=lambda pair: pair[0].span)
        if file not in new and _can_replace_file(file, pairs, subjects, layout):
            places.append(_whole(file, [job for _, job in pairs], layout))
        else:
            places += _fragments(file, pairs)
    _name_apart(places, layout)
    return places


def _name_apart(places: list[Place], layout: Layout) -> None:
    taken: set[tuple[str | None, str]] = set()
    for place in places:
        if layout.in_place and (place.whole or place.spans or place.after is not None):
            place.folder = os.path.dirname(os.path.realpath(place.file.source.name))

        def is_taken(stem: str, place: Place = place) -> bool:
            name = stem + place.suffix
            exists = (
                place.folder
                and not place.whole
                and os.path.lexists(os.path.join(place.folder, name))
            )
            return bool(exists) or (place.folder, name.lower()) in taken

        place.stem = first_free(place.stem, is_taken)
        taken.add((place.folder, place.name.lower()))


def _jobs(subject: Subject) -> Iterator[Job]:
    if subject.owned:
        yield Job("enum", subject)
    if subject.stands_alone:
        yield from (Job("to_string", subject), Job("from_string", subject))
    for table in subject.tables:
        yield Job("from_string" if table.parses else "to_string", subject, table)


def _stem(file: FoundFile, ending: str = "gen") -> str:
    name = os.path.splitext(os.path.basename(file.source.name))[0]
    return re.sub(r"[^\w.-]", "_", name, flags=re.ASCII) + f"_{ending}"


def _additions(file: FoundFile, jobs: list[Job]) -> Iterator[Place]:
    """New functions go to a header, if one can reach their enum."""
    owned: list[Job] = []
    reached: list[Job] = []
    others: dict[Subject, list[Job]] = {}
    for job in jobs:
        if job.subject.owned:
            owned.append(job)
        elif file.is_header and job.subject.given:
            reached.append(job)
        else:
            others.setdefault(job.subject, []).append(job)
    suffix = ".hpp" if file.cpp else ".h"
    # These are two headers, because the file includes the first, and the second includes the file.
    if owned:
        spans = [job.subject.enum.span for job in owned if job.item == "enum" and job.subject.enum]
        yield Place(_stem(file, "enums"), suffix, file, owned, spans=spans)
    if reached:
        yield Place(_stem(file), suffix, file, reached)
    for subject, own in others.items():
        start = subject.enum.span.start if subject.enum else file.line_start(subject.at.line)
        end = next((span.end for span in file.declarations if span.end > start), start)
        yield Place(f"{naming.stem(subject.name)}_gen", ".inc", file, own, after=end)


def _whole(file: FoundFile, jobs: list[Job], layout: Layout) -> Place:
    if layout.in_place:
        return Place(*os.path.splitext(os.path.basename(file.source.name)), file, jobs, whole=True)
    suffix = (".h", ".hpp") if file.is_header else (".c", ".cpp")
    return Place(_stem(file), suffix[file.cpp], file, jobs, whole=True)


def _fragments(file: FoundFile, pairs: list[tuple[FoundFunction, Job]]) -> Iterator[Place]:
    """Included where the old code stood, a fragment sees all that the old code saw."""
    spare = [array.span for array in spare_arrays([job for _, job in pairs])]
    runs: list[list[tuple[FoundFunction, Job]]] = []
    for pair in pairs:
        if not (runs and _adjoin(runs[-1][-1][0], pair[0], spare)):
            runs.append([])
        runs[-1].append(pair)
    for run in runs:
        first, job = run[0]
        name = naming.snake_case(first.name[-1])
        if run[1:]:
            name = _stem(file, "tables")
        elif not name.isidentifier() or name in ("to_string", "from_string"):
            name = f"{naming.stem(job.subject.name)}_{job.item}"
        yield Place(name, ".inc", file, [job for _, job in run], spans=[f.span for f, _ in run])


def _adjoin(first: FoundFunction, second: FoundFunction, spare: list[Extent]) -> bool:
    text, start = first.file.source.text, first.span.end
    gap = ""
    for span in sorted(span for span in spare if start <= span.start < second.span.start):
        gap, start = gap + text[start : span.start], span.end
    gap += text[start : second.span.start]
    sets_macros = "#" in text[first.span.start : first.span.end] and first.file.lasting_macros(
        first.span
    )
    return not (PLAIN_COMMENT.sub("", gap).strip() or sets_macros) and first.scope == second.scope


def spare_arrays(jobs: Sequence[Job]) -> list[FoundArray]:
    """Those that no code uses once these functions are gone."""
    tables = [job.table for job in jobs if job.table and job.function]
    spans = [job.function.span for job in jobs if job.function]
    copied = {word for t in tables if isinstance(t.frame, Frame) for word in _copied_words(t.frame)}
    spare = []
    for array in dict.fromkeys(table.array for table in tables if table.array):
        words = texts(array.type)
        is_private = "static" in words or (array.file.cpp and array.scope.unnamed)
        is_private |= array.file.cpp and "constexpr" in words
        if array.owner or array.file.is_header or array.scope.classes or not is_private:
            continue
        text = array.file.source.text[array.span.start : array.span.end]
        tag = re.search(r"struct\s+(\w+)\s*\{", text)
        is_tag_used = tag and len(re.findall(rf"\b{tag[1]}\b", array.file.source.text)) > 1
        is_alone = text.endswith(";") and "#" not in text and not is_tag_used
        if (
            is_alone
            and all(user.span in spans for user in array.users)
            and array.name not in copied
            and elements.mention_outside(array, [array.span, *spans]) is None
        ):
            spare.append(array)
    return spare


def _copied_words(frame: Frame) -> set[str]:
    return signatures.names(f"{frame.input} {frame.prologue} {frame.found} {frame.unknown}")


def _can_replace_file(
    file: FoundFile,
    pairs: list[tuple[FoundFunction, Job]],
    subjects: Sequence[Subject],
    layout: Layout,
) -> bool:
    """Whether a generated file with the same includes can stand in for all of this one."""
    suffix = os.path.splitext(file.source.name)[1]
    if not layout.may_replace_files or (layout.in_place and suffix not in _SUFFIXES[file.cpp]):
        return False
    if (
        not file.includes
        or file.unread
        or not all(i.is_outermost and not i.guards for i in file.includes)
    ):
        return False
    if file.includes[-1].end > pairs[0][0].span.start or (
        file.is_header and not file.include_guard
    ):
        return False
    spans = [function.span for function, _ in pairs]
    spans += [array.span for array in spare_arrays([job for _, job in pairs])]
    if _holds_more(file, spans):
        return False
    # The generated file includes each enum's header, which it must be able to find.
    included = {include.header.strip('"') for include in file.includes}
    headers = {layout.header_of(s.file) for s in subjects if s.given and s.file.is_header}
    is_reached = headers <= included and not any(subject.owned for subject in subjects)
    return (is_reached or not layout.in_place) and all(_can_move(*pair) for pair in pairs)


def _holds_more(file: FoundFile, spans: list[Extent]) -> bool:
    """Than these spans, comments, directives and the braces of namespaces."""
    text, rest, start = file.source.text, [], 0
    for span in sorted(spans):
        rest.append(text[start : span.start])
        start = span.end
    words = (
        t.text
        for t in stream(" ".join([*rest, text[start:]]), directives=True)
        if not t.is_directive
    )
    first = " ".join(islice(words, 200))
    return not re.fullmatch(r"(?: ?(?:namespace \w+ (?::: \w+ )*\{|\}|;))*", first)


def _can_move(function: FoundFunction, job: Job) -> bool:
    file, scope = function.file, function.scope
    assert job.table and isinstance(job.table.frame, Frame)
    signature = signatures.read(spell(function.head))
    rows = " ".join(f"{row.key[-1]} {row.cell.code if row.cell else ''}" for row in job.table.rows)
    conditions = " ".join(row.condition or "" for row in job.table.rows)
    used = _copied_words(job.table.frame) | signatures.names(
        f"{spell(function.head)} {rows} {conditions} {condition(function.guards)}"
    )
    macros = file.changed_macros.keys() - {file.include_guard}
    # A header's macros may serve its users, and one above an #include may configure that.
    needed = (
        file.is_header or m in used or file.own_macros[m][0].start < file.includes[-1].end
        for m in macros
    )
    return (
        signature is not None
        and signature.is_inline == file.is_header
        and scope.namespace == job.subject.namespace
        and not (scope.unnamed or scope.extern_c or scope.classes or scope.doubt or any(needed))
    )


def licence(file: FoundFile) -> str | None:
    found = _OPENING_COMMENT.match(file.source.text)
    if not (found and _LICENCE.search(found[1])):
        return None
    text = textfile.readable(found[1])
    return "\n".join(line.rstrip().expandtabs(4) for line in text.strip().split("\n"))
