"""Which output each item goes to, and which lines of the user's files that output replaces."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from enumsmith.importer.migrate.subjects import Subject, replaced
from enumsmith.importer.syntax.found import Extent, FoundFile, FoundFunction, FoundTable
from enumsmith.importer.syntax.tokens import spell, texts
from enumsmith.model import naming
from enumsmith.targets.c import signatures
from enumsmith.workspace import textfile

_LICENCE = re.compile(r"copyright|licen[sc]e", re.IGNORECASE)
_LOGICAL_LINE = re.compile(r"(?:\\\n|.)*\n")
_OPENING_COMMENT = re.compile(r"\s*(/\*.*?\*/|(?://[^\n]*\n)+)", re.DOTALL)


class Job(NamedTuple):
    """One item for one enum."""

    item: str
    subject: Subject
    table: FoundTable | None = None

    @property
    def function(self) -> FoundFunction | None:
        return replaced(self.table) if self.table else None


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

    @property
    def name(self) -> str:
        return self.stem + self.suffix


def arrange(subjects: Iterable[Subject]) -> list[Place]:
    new: dict[FoundFile, list[Job]] = {}
    old: dict[FoundFile, list[tuple[FoundFunction, Job]]] = {}
    for job in (job for subject in subjects for job in _jobs(subject)):
        if job.function:
            old.setdefault(job.function.file, []).append((job.function, job))
        else:
            new.setdefault(job.subject.file, []).append(job)
    places = [place for file, jobs in new.items() for place in _additions(file, jobs)]
    for file, pairs in old.items():
        places += _replacements(file, sorted(pairs, key=lambda pair: pair[0].span))
    taken: dict[str, int] = {}
    for place in places:
        taken[place.name.lower()] = count = taken.get(place.name.lower(), 0) + 1
        place.stem += str(count) if count > 1 else ""
    return places


def _jobs(subject: Subject) -> Iterator[Job]:
    if subject.owned:
        yield Job("enum", subject)
    if not subject.tables:
        yield from (Job("to_string", subject), Job("from_string", subject))
    for table in subject.tables:
        usual = "from_string" if table.parses else "to_string"
        yield Job(table.item if replaced(table) else usual, subject, table)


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


def _replacements(file: FoundFile, pairs: list[tuple[FoundFunction, Job]]) -> Iterator[Place]:
    if _holds_nothing_else(file, pairs):
        suffix = (".h", ".hpp") if file.is_header else (".c", ".cpp")
        yield Place(_stem(file), suffix[file.cpp], file, [job for _, job in pairs], whole=True)
        return
    # Included where the old code stood, a fragment sees all that the old code saw.
    runs: list[list[tuple[FoundFunction, Job]]] = []
    for pair in pairs:
        if not (runs and _adjoin(runs[-1][-1][0], pair[0])):
            runs.append([])
        runs[-1].append(pair)
    for run in runs:
        first, job = run[0]
        name = naming.snake_case(first.name[-1])
        if not name.isidentifier() or run[1:] or name in ("to_string", "from_string"):
            name = f"{naming.stem(job.subject.name)}_{'tables' if run[1:] else job.item}"
        span = Extent(first.span.start, run[-1][0].span.end)
        yield Place(name, ".inc", file, [job for _, job in run], spans=_around_macros(file, span))


def _around_macros(file: FoundFile, span: Extent) -> list[Extent]:
    """`span`, less the #defines in it that other code may need."""
    text, spans, start = file.source.text, [], span.start
    for name, definition in sorted(file.lasting_macros(span).items(), key=lambda pair: pair[1]):
        if file.is_header or re.compile(rf"\b{name}\b").search(text, span.end):
            line = _LOGICAL_LINE.match(text, definition.start)
            spans += [Extent(start, definition.start - 1)] if start < definition.start else []
            start = line.end() if line else start
    return [*spans, Extent(start, span.end)]


def _adjoin(first: FoundFunction, second: FoundFunction) -> bool:
    gap = first.file.source.text[first.span.end : second.span.start]
    return not _OPENING_COMMENT.sub("", gap).strip() and first.scope == second.scope


def _holds_nothing_else(file: FoundFile, pairs: list[tuple[FoundFunction, Job]]) -> bool:
    """Whether a generated file with the same includes can stand in for all of this one."""
    arrays = [job.table.array for _, job in pairs if job.table and job.table.array]
    spans = [function.span for function, _ in pairs]
    spans += [a.span for a in arrays if "static" in texts(a.head) and not file.is_header]
    ends = sorted(span.end for span in spans)
    if not file.includes or any(include.guards for include in file.includes):
        return False
    for start, end in file.declarations:
        nearest = bisect_left(ends, start)
        if nearest == len(ends) or ends[nearest] > end + 1:
            return False
    return all(_can_move(function, job) for function, job in pairs)


def _can_move(function: FoundFunction, job: Job) -> bool:
    file, scope, table = function.file, function.scope, job.table
    head = spell(function.head)
    signature = signatures.read(head)
    used = signatures.names(
        f"{head} {table.prologue} {table.unknown} {table.found}" if table else head
    )
    macros = file.changed_macros.keys() - {file.include_guard}
    # A header's macros may serve its users, and one above an #include may configure that.
    last_include = file.source.text.rfind("include", 0, function.span.start)
    needed = (file.is_header or m in used or file.changed_macros[m] < last_include for m in macros)
    return (
        signature is not None
        and signature.is_inline == file.is_header
        and scope.namespace == job.subject.namespace
        and not (scope.unnamed or scope.extern_c or scope.classes or scope.doubt or any(needed))
        and all(map(file.lasts, function.guards))
    )


def licence(file: FoundFile) -> str | None:
    found = _OPENING_COMMENT.match(file.source.text)
    if not (found and _LICENCE.search(found[1])):
        return None
    text = textfile.readable(found[1])
    return "\n".join(line.rstrip().expandtabs(4) for line in text.strip().split("\n"))
