"""Joins enums, items and outputs into one schema, and reads that as `generate` would."""

import os
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from enumsmith import targets
from enumsmith.diagnostics import Report, Source
from enumsmith.importer.migrate import columns, items, placement, spelling
from enumsmith.importer.migrate.columns import CellEnum
from enumsmith.importer.migrate.members import Described
from enumsmith.importer.migrate.placement import Layout, Place
from enumsmith.importer.migrate.sheet import Sheet
from enumsmith.importer.migrate.subjects import Subject, Subjects
from enumsmith.importer.pairing import EnumIndex
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, Left
from enumsmith.importer.tables import FoundTable
from enumsmith.model.outputs import Schema
from enumsmith.schema import keys, writing
from enumsmith.schema.writing import Block, Keys, Row, present
from enumsmith.targets.c.file import CFile
from enumsmith.targets.c.target import CTarget

Piece = FoundTable | FoundEnum  # An enum here is one that has no table.


class Draft(NamedTuple):
    text: str
    schema: Schema
    files: list[CFile]
    places: dict[str, Place]  # By the output's name.
    described: list[Described]


@dataclass(frozen=True)
class Drafter:
    files: list[FoundFile]
    index: EnumIndex
    layout: Layout
    home: str  # The schema's folder.
    owned: frozenset[FoundEnum] = frozenset()

    def draft(self, parts: Sequence[Piece]) -> Draft:
        """Raises Left if the parts cannot be in one schema."""
        described = self._describe(parts)
        by_subject = {enum.subject: enum for enum in described}
        places = placement.arrange(list(by_subject), self.layout)
        root = os.path.commonpath([place.folder or self.home for place in places])
        named = {_slashed(os.path.join(p.folder or self.home, p.name), root): p for p in places}
        language = _language(places)
        namespaces = {"::".join(subject.namespace) for subject in by_subject}
        shared = namespaces.pop() if len(namespaces) == 1 else ""
        enums = {}
        for subject, enum in by_subject.items():
            is_in_header = subject.given and subject.file.is_header
            external = self.layout.header_of(subject.file) if is_in_header else True
            own = None if shared else "::".join(subject.namespace) or None
            enums[subject.name] = present(
                {"namespace": own, **enum.keys(external, language != "c")}
            )
        top = {
            "version": int(keys.VERSION),
            "language": language,
            "namespace": shared or None,
            "output_dir": None if root == self.home else _slashed(root, self.home),
            "enums": enums,
            "outputs": {
                name: _output(place, by_subject, language) for name, place in named.items()
            },
        }
        text = writing.text(present(top))
        report = Report()
        schema = targets.READER.read(Source("the new schema", text), report)
        files = CTarget().plan(schema, report) if schema else []
        if report.errors:
            # Its lines are those of a draft that the user never sees.
            fault = re.sub(r" on line \d+", "", report.errors[0].message)
            raise Left(parts[-1].at, f"a schema cannot hold it: {fault}")
        assert schema
        return Draft(text, schema, files, named, described)

    def subjects(self, parts: Sequence[Piece]) -> tuple[list[Subject], dict[FoundTable, Subject]]:
        """Those of the parts, and for some tables the one whose members their cells are."""
        found, cell_enums = Subjects(self.files), {}
        for part in parts:
            if isinstance(part, FoundEnum):
                found.of_enum(part, part.file).stands_alone = True
            else:
                found.add(part)
        for part in parts:
            if isinstance(part, FoundTable) and (
                enum := columns.target_of(part, self.index, self.files)
            ):
                cell_enums[part] = found.of_enum(enum, part.file)
        subjects = found.named()
        for subject in subjects:
            subject.owned = subject.enum in self.owned and subject.kind != "constants"
        return subjects, cell_enums

    def _describe(self, parts: Sequence[Piece]) -> list[Described]:
        subjects, cell_enums = self.subjects(parts)
        described = {subject: Described(Sheet(subject)) for subject in subjects}
        for subject, enum in described.items():
            for table in subject.tables:
                other = described[cell_enums[table]] if table in cell_enums else None
                target = _cell_enum(other) if other else None
                spelling.check_keys(table, subject)
                if other and target:
                    spelling.check_cells(table, other.subject)
                if table not in enum.sheet.by_label:
                    enum.add_column(table, target)
        return list(described.values())


def _cell_enum(enum: Described) -> CellEnum | None:
    """Only if every member is there, and the schema's name for it is its true one."""
    subject = enum.subject
    is_whole = subject.complete and len(enum.words) == len(enum.sheet.rows)
    is_true = (*subject.namespace, *subject.name.split("::")) == subject.path
    return CellEnum(subject.name, enum.words) if is_whole and is_true else None


def _slashed(path: str, start: str) -> str:
    return os.path.relpath(path, start).replace(os.sep, "/")


def _language(places: list[Place]) -> str:
    """Code that only replaces old code asks for no later standard than it must."""
    jobs = [job for place in places if place.file.cpp for job in place.jobs]
    if not jobs:
        return "c"
    constant = {job.item for job in jobs if job.function and job.function.constexpr}
    if "from_string" in constant or not all(job.function or job.item == "enum" for job in jobs):
        return "c++17"
    return "c++14" if constant else "c++11"


def _output(place: Place, described: dict[Subject, Described], language: str) -> Keys:
    file = place.file
    is_c90 = (
        not file.cpp
        and bool(place.functions)
        and not re.search(r"(?m)^[^\"\n*]*//", file.source.text)
    )
    own: Keys = {
        "language": "c" if language != "c" and not file.cpp else None,
        "block_comments": is_c90 or None,
    }
    if place.whole:
        licence = placement.licence(file)
        own["preamble"] = licence and Block(licence)
        own["include_guard"] = file.include_guard if file.is_header else None
        own["includes"] = Row(include.header.strip('"') for include in file.includes)
    return present({**own, "emit": list(_emitted(place, described))})


def _emitted(place: Place, described: dict[Subject, Described]) -> Iterator[str | Keys]:
    """Enums that get the same usual item share one entry."""
    groups: dict[Hashable, tuple[str, Keys, list[str]]] = {}
    for job in sorted(place.jobs, key=lambda job: job.item != "enum"):
        enum, item = described[job.subject], job.item
        options: Keys = {}
        if job.table and job.function:
            item, options = items.replacement(job.table, enum, is_moved=place.whole)
        elif item != "enum":
            options = items.usual(item, job.table, enum, place.file.cpp)
        mark = job.function or f"{item} {options}"
        groups.setdefault(mark, (item, present(options), []))[2].append(job.subject.name)
    for item, options, names in groups.values():
        if len(names) < sum(subject.owned or item != "enum" for subject in described):
            options = {"for": names if len(", ".join(names)) > 80 else Row(names), **options}
        yield {item: options} if options else item
