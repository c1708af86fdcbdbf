"""Joins the steps: YAML, model, plan, text."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from enumsmith import targets
from enumsmith.diagnostics import Error, Report, whole_file
from enumsmith.model.outputs import Schema
from enumsmith.schema import limits
from enumsmith.targets.target import PlannedFile
from enumsmith.workspace import banner, destinations, paths, textfile
from enumsmith.workspace.destinations import Built, Destination


class Loaded(NamedTuple):
    schema: Schema
    destinations: list[Destination]


def read_schema(name: str, report: Report) -> Schema | None:
    try:
        return targets.READER.read(textfile.read(name, most_megabytes=limits.MEGABYTES), report)
    except Error as failure:
        report.absorb(failure)
        return None


def load(names: Sequence[str], out_dir: str | None, report: Report) -> list[Loaded]:
    """The schemas that have no fault, and where their outputs go."""
    loaded = []
    for name in paths.find_schemas(names, report):
        if schema := read_schema(name, report):
            path = paths.located(name)
            if "\n" in str(path) or "\r" in str(path):
                report.error(whole_file(name), "a banner cannot hold a path with a line break")
            loaded.append(Loaded(schema, destinations.of(schema, path, out_dir)))
    destinations.check([place for one in loaded for place in one.destinations], report)
    return loaded


def build(loaded: list[Loaded], report: Report) -> list[Built]:
    """The bytes of every output. Raises Error if `report` has, or gains, any."""
    # Imported late, since listing the outputs does not need it.
    from concurrent.futures import ThreadPoolExecutor

    if len(loaded) > 1:
        for target in targets.ALL:
            target.check_across([one.schema for one in loaded], report)
    planned = []
    for schema, places in loaded:
        by_file = {place.file: place for place in places}
        for target in targets.ALL:
            for file in target.plan(schema, report):
                planned.append((file, by_file[file.name]))
    report.raise_errors()
    # A formatter runs on one file while the next is rendered.
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        jobs = [pool.submit(_finish, *job) for job in planned]
    built = []
    for job in jobs:
        try:
            built.append(job.result())
        except Error as failure:
            report.absorb(failure)
    report.raise_errors()
    return built


def _finish(file: PlannedFile, destination: Destination) -> Built:
    text, styles = file.text(destination.declared.parent, destination.name)
    preamble = ""
    if file.preamble:
        preamble = file.preamble.replace("\r\n", "\n").removesuffix("\n") + "\n"
    first_line = file.comment(banner.line(destination.schema, destination.declared))
    return Built(destination, os.fsencode(first_line) + f"\n{preamble}\n{text}".encode(), styles)
