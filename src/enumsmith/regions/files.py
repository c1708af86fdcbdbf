"""Judges each region of each marked file, and gives the file as `generate` would leave it."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Diagnostic, Error, Report, Source, error
from enumsmith.lists import comments
from enumsmith.model import MarkedFile, Member, Region, Schema
from enumsmith.regions import checked
from enumsmith.regions.generated import Update, update_of
from enumsmith.schema.markers import pairs_in, syntax_of
from enumsmith.workspace.edits import Edit, applied, edited
from enumsmith.workspace.files import is_utf8


class StaleRegion(NamedTuple):
    region: Region
    edits: list[Edit]  # With offsets in the file.
    added: list[Member]
    moved_lines: set[int]
    is_reordered: bool
    obstacles: list[Diagnostic]  # Text of the user's that only --force may remove.


class StaleFile(NamedTuple):
    file: MarkedFile
    regions: list[StaleRegion]
    content: bytes
    may_be_scanned: bool  # If so, writing it may change an enum.

    @property
    def edits(self) -> list[Edit]:
        return [edit for stale in self.regions for edit in stale.edits]

    @property
    def obstacles(self) -> list[Diagnostic]:
        return [obstacle for stale in self.regions for obstacle in stale.obstacles]

    @property
    def only_adds(self) -> bool:
        return all(edit.start == edit.end for edit in self.edits)


def judge(schemas: Sequence[Schema], report: Report) -> tuple[list[StaleFile], list[Diagnostic]]:
    findings: list[Diagnostic] = []
    stale: dict[Path, StaleFile] = {}
    scanned = {os.path.basename(name) for s in schemas if s.scan for name in s.scan.files}
    for schema in schemas:
        for file in schema.marked:
            try:
                if regions := list(_judged(file, schema, findings, report)):
                    _add(stale, _stale_file(file, regions, file.path.name in scanned))
            except Error as failure:
                report.absorb(failure)
    return list(stale.values()), list(dict.fromkeys(findings))


def _judged(
    file: MarkedFile, schema: Schema, findings: list[Diagnostic], report: Report
) -> Iterator[StaleRegion]:
    syntax = syntax_of(file.source)
    for region in file.regions:
        text = _between_markers(file, region)
        try:
            if region.row is None:
                findings += checked.findings(region, text, syntax, schema)
                continue
            update = update_of(region, text, syntax, schema)
            if update.edits:
                yield _in_file(region, update)
        except Error as failure:
            report.absorb(failure)


def _in_file(region: Region, update: Update) -> StaleRegion:
    edits = [Edit(e.start + region.start, e.end + region.start, e.text) for e in update.edits]
    moved = (range(region.place(a).line, region.place(b).line + 1) for a, b in update.moved)
    obstacles = [
        Diagnostic(region.place(o.start, o.end), o.message, o.hint) for o in update.obstacles
    ]
    return StaleRegion(
        region, edits, update.added, {*chain(*moved)}, update.is_reordered, obstacles
    )


def _between_markers(file: MarkedFile, region: Region) -> str:
    """The markers of the regions inside it are blank, since they may name members."""
    first, last = (bisect_left(file.markers, (offset,)) for offset in (region.start, region.end))
    inner = ((start - region.start, end - region.start) for start, end in file.markers[first:last])
    return comments.blanked(file.source.text[region.start : region.end], inner)


def _stale_file(file: MarkedFile, regions: list[StaleRegion], is_scanned: bool) -> StaleFile:
    for stale in regions if not is_utf8(file.source.text) else ():
        if any(is_utf8(edit.text) and not edit.text.isascii() for edit in stale.edits):
            message = "a row is not ASCII, and this file is not UTF-8"
            raise error(stale.region.at, message, "save the file as UTF-8")
    edits = [edit for stale in regions for edit in stale.edits]
    new, report = Source(file.source.name, applied(file.source.text, edits)), Report()
    if len(pairs_in(new, report)) != len(pairs_in(file.source, Report())) or report.errors:
        message = "these rows would hide a marker or make one, so they are not written"
        raise error(regions[0].region.at, message, "close each comment and quote that a row opens")
    return StaleFile(file, regions, edited(file.content, file.source, edits), is_scanned)


def _add(stale: dict[Path, StaleFile], one: StaleFile) -> None:
    if stale.setdefault(one.file.path.resolve(), one).content != one.content:
        message = "two schemas have this file among their 'regions', and give it different rows"
        raise error(one.regions[0].region.at, message, "'exclude' it from one of them")
