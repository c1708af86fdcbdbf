"""Joins the steps: YAML, model, plan, text."""

import math
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from enumsmith import parallel, targets
from enumsmith.diagnostics import Diagnostic, Error, Report, whole_file
from enumsmith.model import Schema
from enumsmith.schema import rules
from enumsmith.schema.enums import Purpose
from enumsmith.targets.target import F, FileText, PlacedFile, PlannedFile, Target
from enumsmith.workspace import banner, paths
from enumsmith.workspace.files import find_schemas, read_source
from enumsmith.workspace.outputs import (
    Built,
    Destination,
    check_destinations,
    check_templates,
    destinations_of,
)
from enumsmith.workspace.views import DISK, DiskView

if TYPE_CHECKING:
    from enumsmith.regions.files import StaleFile

# Schemas in a batch. Fewer do not repay another process, and more would take much memory.
_LEAST_BATCH, _MOST_BATCH = 16, 80


class _Made(NamedTuple):
    content: bytes
    styles: list[Path]
    templates: Sequence[Path]


class Loaded(NamedTuple):
    schema: Schema
    destinations: list[Destination]


def read_schema(
    name: str,
    report: Report,
    view: DiskView = DISK,
    purpose: Purpose = "enums",
    include_dirs: Sequence[str] = (),
) -> Schema | None:
    try:
        file = view.file_to_read(Path(name))
        source = read_source(name, most_megabytes=rules.MOST_SCHEMA_MEGABYTES, file_to_read=file)
        return targets.READER.read(source, report, view.for_inputs(), purpose, (), include_dirs)
    except Error as failure:
        report.absorb(failure)
        return None


def load(
    names: Sequence[str],
    out_dir: str | None,
    report: Report,
    view: DiskView = DISK,
    purpose: Purpose = "outputs",
    include_dirs: Sequence[str] = (),
) -> list[Loaded]:
    """The schemas that have no error, and where their outputs go."""
    schemas = find_schemas(names, report, view.unstaged)
    found = {name: _load_one(name, out_dir, view, purpose, include_dirs) for name in schemas}
    loaded = [one for one, _ in found.values() if one]
    places = [place for one in loaded for place in one.destinations]
    declared = {paths.located(place.declared) for place in places}
    for name, (one, own) in found.items():
        path = paths.located(name)
        # A template may write YAML beside the schemas.
        if one or name in names or not (path in declared or banner.schema_of_file(path, path)):
            report.merge(own)
    check_destinations(places, report)
    return loaded


def _load_one(
    name: str, out_dir: str | None, view: DiskView, purpose: Purpose, include_dirs: Sequence[str]
) -> tuple[Loaded | None, Report]:
    report = Report()
    if not (schema := read_schema(name, report, view, purpose, include_dirs)):
        return None, report
    path = paths.located(name)
    if "\n" in str(path) or "\r" in str(path):
        report.error(whole_file(name), "a banner cannot hold a path with a line break")
    return Loaded(schema, destinations_of(schema, path, out_dir)), report


def judge_regions(
    loaded: list[Loaded], report: Report
) -> "tuple[list[StaleFile], list[Diagnostic]]":
    """The files whose `generate` regions are stale, and the findings of the `check` regions."""
    if not any(one.schema.marked for one in loaded):
        return [], []
    from enumsmith.regions.files import judge  # Late, since Jinja's sandbox is slow to load.

    return judge([one.schema for one in loaded], report)


def build(loaded: list[Loaded], report: Report, view: DiskView = DISK) -> list[Built]:
    """Every output, in the order of `load`. Raises Error if `report` has, or gains, any."""
    if len(loaded) > 1:
        for target in targets.ALL:
            target.check_across([one.schema for one in loaded], report)
    places = [place for one in loaded for place in one.destinations]
    folders = {place.declared.parent for place in places}
    style_folders = {folder: view.style_folder(folder) for folder in folders}
    work = partial(
        _build_batch, view=view, style_folders=style_folders, only_plans=bool(report.errors)
    )
    batches = _batches(loaded)
    made: list[_Made] = []
    for files, own in parallel.in_order(work, batches, len(batches) > 1 and not view.copies_files):
        made += files
        report.merge(own)
    report.raise_errors()
    owners = [(one.schema, place) for one in loaded for place in one.destinations]
    outputs = [
        _with_headers(Built(place, content, [*map(view.original, styles)], templates), schema)
        for (schema, place), (content, styles, templates) in zip(owners, made, strict=True)
    ]
    check_templates(outputs, report)
    report.raise_errors()
    return outputs


def _batches(loaded: list[Loaded]) -> list[list[Loaded]]:
    """Two for each core, so that one that is slow does not leave the others idle for long."""
    size = math.ceil(len(loaded) / (2 * parallel.cores()))
    size = min(max(size, _LEAST_BATCH), _MOST_BATCH)
    return [loaded[start : start + size] for start in range(0, len(loaded), size)]


def _with_headers(built: Built, schema: Schema) -> Built:
    if schema.scan is None:
        return built
    output = next(o for o in schema.outputs if built.destination.file in dict(o.files))
    scanned = [enum for enum in output.enums if enum.scanned]
    return built._replace(scanned=scanned, headers=schema.scan.sources if scanned else ())


def _build_batch(
    loaded: list[Loaded], view: DiskView, style_folders: dict[Path, Path], only_plans: bool
) -> tuple[list[_Made], Report]:
    report = Report()
    places = [place for one in loaded for place in one.destinations]
    plans = {target: list(_plan(target, loaded, report)) for target in targets.ALL}
    if only_plans or report.errors:
        return [], report
    made = {}
    for target, planned in plans.items():
        files = [PlacedFile(file, p, style_folders[p.declared.parent], view) for file, p in planned]
        for (file, place), text in zip(planned, target.texts(files), strict=True):
            if isinstance(text, Error):
                report.absorb(text)
            else:
                made[place.path] = _Made(_content(text, file, place), text.styles, text.templates)
    return [made[place.path] for place in places if place.path in made], report


def _plan(
    target: Target[F], loaded: list[Loaded], report: Report
) -> Iterator[tuple[F, Destination]]:
    for schema, places in loaded:
        by_name = {place.file: place for place in places}
        for file in target.plan(schema, report):
            yield file, by_name[file.name]


def _content(text: FileText, file: PlannedFile, destination: Destination) -> bytes:
    body = text.text.encode(errors="surrogateescape")
    if text.has_banner:
        return body
    preamble = ""
    if file.preamble:
        preamble = file.preamble.replace("\r\n", "\n").removesuffix("\n") + "\n"
    first_line = file.comment(banner.line(destination.schema, destination.declared))
    return os.fsencode(first_line) + f"\n{preamble}\n".encode() + body
