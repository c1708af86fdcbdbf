"""Joins the steps: YAML, model, plan, text."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from enumsmith import parallel, targets
from enumsmith.diagnostics import Diagnostic, Error, Report, whole_file
from enumsmith.model import Schema
from enumsmith.schema import rules
from enumsmith.schema.enums import Purpose
from enumsmith.targets.target import PlacedFile, PlannedFile, Target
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
    found: dict[str, tuple[Loaded | None, Report]] = {}
    for name in find_schemas(names, report, view.unstaged):
        own, path = Report(), paths.located(name)
        schema = read_schema(name, own, view, purpose, include_dirs)
        if schema and ("\n" in str(path) or "\r" in str(path)):
            own.error(whole_file(name), "a banner cannot hold a path with a line break")
        found[name] = (
            Loaded(schema, destinations_of(schema, path, out_dir)) if schema else None,
            own,
        )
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
    folders = {place.declared.parent for one in loaded for place in one.destinations}
    style_folders = {folder: view.style_folder(folder) for folder in folders}
    work = partial(
        _build_batch, view=view, style_folders=style_folders, only_plans=bool(report.errors)
    )
    # Two batches for each core, so that one that is slow does not leave the others idle for long.
    size = min(max(math.ceil(len(loaded) / (2 * parallel.cores())), _LEAST_BATCH), _MOST_BATCH)
    batches = [loaded[start : start + size] for start in range(0, len(loaded), size)]
    made: dict[Path, _Made] = {}
    for files, own in parallel.in_order(work, batches, len(batches) > 1 and not view.copies_files):
        made |= files
        report.merge(own)
    report.raise_errors()
    outputs = [
        _built(schema, place, made[place.path], view)
        for schema, places in loaded
        for place in places
    ]
    check_templates(outputs, report)
    report.raise_errors()
    return outputs


def _built(schema: Schema, place: Destination, made: _Made, view: DiskView) -> Built:
    built = Built(place, made.content, [*map(view.original, made.styles)], made.templates)
    if schema.scan is None:
        return built
    output = next(output for output in schema.outputs if place.file in dict(output.files))
    scanned = [enum for enum in output.enums if enum.scanned]
    return built._replace(scanned=scanned, headers=schema.scan.sources if scanned else ())


def _build_batch(
    loaded: list[Loaded], view: DiskView, style_folders: dict[Path, Path], only_plans: bool
) -> tuple[dict[Path, _Made], Report]:
    report = Report()
    plans: dict[Target[Any], list[PlacedFile[Any]]] = {target: [] for target in targets.ALL}
    for target, files in plans.items():
        for schema, places in loaded:
            by_name = {place.file: place for place in places}
            for file in target.plan(schema, report):
                place = by_name[file.name]
                files.append(PlacedFile(file, place, style_folders[place.declared.parent], view))
    if only_plans or report.errors:
        return {}, report
    made = {}
    for target, files in plans.items():
        for placed, text in zip(files, target.texts(files), strict=True):
            if isinstance(text, Error):
                report.absorb(text)
            else:
                top = "" if text.has_banner else _top(placed.file, placed.destination)
                content = (top + text.text).encode(errors="surrogateescape")
                made[placed.destination.path] = _Made(content, text.styles, text.templates)
    return made, report


def _top(file: PlannedFile, destination: Destination) -> str:
    """The banner and the preamble."""
    line = file.comment(paths.in_text(banner.line(destination.schema, destination.declared)))
    if not file.preamble:
        return f"{line}\n\n"
    preamble = file.preamble.replace("\r\n", "\n").removesuffix("\n")
    return f"{line}\n{preamble}\n\n"
