"""Joins the steps: YAML, model, plan, text."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from enumsmith import parallel, targets
from enumsmith.diagnostics import Error, Report, whole_file
from enumsmith.model.outputs import Schema
from enumsmith.schema import limits
from enumsmith.targets.target import F, PlacedFile, PlannedFile, Target
from enumsmith.workspace import banner, destinations, paths, textfile
from enumsmith.workspace.destinations import Built, Destination
from enumsmith.workspace.views import DISK, DiskView

_BATCH = 16  # Schemas. Fewer do not repay another process.


class _Made(NamedTuple):
    content: bytes
    styles: list[Path]


class Loaded(NamedTuple):
    schema: Schema
    destinations: list[Destination]


def read_schema(name: str, report: Report, view: DiskView = DISK) -> Schema | None:
    try:
        file = view.stand_in(Path(name))
        source = textfile.read(name, most_megabytes=limits.MEGABYTES, stand_in=file)
        return targets.READER.read(source, report)
    except Error as failure:
        report.absorb(failure)
        return None


def load(
    names: Sequence[str], out_dir: str | None, report: Report, view: DiskView = DISK
) -> list[Loaded]:
    """The schemas that have no fault, and where their outputs go."""
    loaded = []
    for name in paths.find_schemas(names, report, view.unstaged):
        if schema := read_schema(name, report, view):
            path = paths.located(name)
            if "\n" in str(path) or "\r" in str(path):
                report.error(whole_file(name), "a banner cannot hold a path with a line break")
            loaded.append(Loaded(schema, destinations.of(schema, path, out_dir)))
    destinations.check([place for one in loaded for place in one.destinations], report)
    return loaded


def build(loaded: list[Loaded], report: Report, view: DiskView = DISK) -> list[Built]:
    """Every output, in the order of `load`. Raises Error if `report` has, or gains, any."""
    if len(loaded) > 1:
        for target in targets.ALL:
            target.check_across([one.schema for one in loaded], report)
    places = [place for one in loaded for place in one.destinations]
    folders = {place.declared.parent for place in places}
    style_folders = {folder: view.style_folder(folder) for folder in folders}
    work = partial(_build_batch, style_folders=style_folders, only_plans=bool(report.errors))
    batches = [loaded[start : start + _BATCH] for start in range(0, len(loaded), _BATCH)]
    made: list[_Made] = []
    for files, own in parallel.in_order(work, batches, is_worth_sharing=len(batches) > 1):
        made += files
        report.merge(own)
    report.raise_errors()
    return [
        Built(place, content, [view.original(style) for style in styles])
        for place, (content, styles) in zip(places, made, strict=True)
    ]


def _build_batch(
    loaded: list[Loaded], style_folders: dict[Path, Path], only_plans: bool
) -> tuple[list[_Made], Report]:
    report = Report()
    places = [place for one in loaded for place in one.destinations]
    plans = {target: list(_plan(target, loaded, report)) for target in targets.ALL}
    if only_plans or report.errors:
        return [], report
    made = {}
    for target, planned in plans.items():
        files = [PlacedFile(file, style_folders[p.declared.parent], p.name) for file, p in planned]
        for (file, place), text in zip(planned, target.texts(files), strict=True):
            if isinstance(text, Error):
                report.absorb(text)
            else:
                made[place.path] = _Made(_with_banner(text.text, file, place), text.styles)
    return [made[place.path] for place in places if place.path in made], report


def _plan(
    target: Target[F], loaded: list[Loaded], report: Report
) -> Iterator[tuple[F, Destination]]:
    for schema, places in loaded:
        by_name = {place.file: place for place in places}
        for file in target.plan(schema, report):
            yield file, by_name[file.name]


def _with_banner(text: str, file: PlannedFile, destination: Destination) -> bytes:
    preamble = ""
    if file.preamble:
        preamble = file.preamble.replace("\r\n", "\n").removesuffix("\n") + "\n"
    first_line = file.comment(banner.line(destination.schema, destination.declared))
    return os.fsencode(first_line) + f"\n{preamble}\n{text}".encode()
