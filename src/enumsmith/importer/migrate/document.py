"""Joins enums, items and outputs into the keys of one schema."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from enumsmith.importer.migrate import items, members, placement
from enumsmith.importer.migrate.members import Described
from enumsmith.importer.migrate.placement import Job, Place
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax.found import FoundFile
from enumsmith.schema import keys, writing
from enumsmith.schema.writing import Block, Keys, Row, present


class Document(NamedTuple):
    text: str
    places: list[Place]
    described: dict[Subject, Described]
    jobs: list[list[list[Job]]]  # Those of each item of each output.


def compose(subjects: Sequence[Subject], header_of: Callable[[FoundFile], str]) -> Document:
    places = placement.arrange(subjects)
    language = _language(places)
    namespaces = {"::".join(subject.namespace) for subject in subjects}
    shared = namespaces.pop() if len(namespaces) == 1 else ""
    described, enums = {}, {}
    for subject in subjects:
        external = header_of(subject.file) if subject.given and subject.file.is_header else True
        described[subject] = members.describe(subject, external, language != "c")
        own = None if shared else "::".join(subject.namespace) or None
        enums[subject.name] = present({"namespace": own, **described[subject].keys})
    outputs, jobs = {}, []
    for place in places:
        emitted = _emitted(place, described)
        jobs.append([own for _, own in emitted])
        outputs[place.name] = present(
            {
                "language": "c" if language != "c" and not place.file.cpp else None,
                **(_surroundings(place.file) if place.whole else {}),
                "emit": [_item(options, own, subjects) for options, own in emitted],
            }
        )
    top = {
        "version": int(keys.VERSION),
        "language": language,
        "namespace": shared or None,
        "enums": enums,
        "outputs": outputs,
    }
    return Document(writing.text(present(top)), places, described, jobs)


def _language(places: list[Place]) -> str:
    """Code that only replaces old code asks for no later standard than it must."""
    jobs = [job for place in places if place.file.cpp for job in place.jobs]
    if not jobs:
        return "c"
    constant = {job.item for job in jobs if job.function and job.function.constexpr}
    if "from_string" in constant or not all(job.function for job in jobs):
        return "c++17"
    return "c++14" if constant else "c++11"


def _surroundings(file: FoundFile) -> Keys:
    licence = placement.licence(file)
    return {
        "preamble": licence and Block(licence),
        "include_guard": file.include_guard if file.is_header else None,
        "includes": Row(include.header.strip('"') for include in file.includes),
    }


def _emitted(place: Place, described: dict[Subject, Described]) -> list[tuple[Keys, list[Job]]]:
    """Each item's options, and the jobs that share them."""
    groups: dict[str, tuple[Keys, list[Job]]] = {}
    for job in place.jobs:
        subject, enum = job.subject, described[job.subject]
        if job.table and job.function:
            options = items.replacement(job.table, job.function, subject, enum)
        elif job.item == "enum":
            options = {}
        else:
            options = items.usual(job.item, job.table, subject, enum, place.file.cpp)
        options = present(options)
        key = f"{job.item} {options} {job.function and job.function.span}"
        groups.setdefault(key, (options, []))[1].append(job)
    return sorted(groups.values(), key=lambda group: group[1][0].item != "enum")


def _item(options: Keys, jobs: list[Job], subjects: Sequence[Subject]) -> str | Keys:
    item, names = jobs[0].item, [job.subject.name for job in jobs]
    if len(names) < sum(subject.owned or item != "enum" for subject in subjects):
        options = {"for": names if len(", ".join(names)) > 80 else Row(names), **options}
    return {item: options} if options else item
