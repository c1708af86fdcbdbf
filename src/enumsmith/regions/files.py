"""Judges each region of each marked file, and gives the file as `generate` would leave it."""

import os
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Diagnostic, Error, Report, Source
from enumsmith.lists import comments
from enumsmith.model import MarkedFile, Region, Schema
from enumsmith.regions.checked import CheckedList
from enumsmith.regions.generated import StaleRegion, update_of
from enumsmith.schema.markers import pairs_in, syntax_of
from enumsmith.workspace.edits import Edit, applied, edited
from enumsmith.workspace.files import is_utf8

_TWO_SCHEMAS = "two schemas have this file among their 'regions', and give it different rows"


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
            regions = _stale_regions(file, schema, findings, report)
            if regions and (content := _rewritten(file, regions, report)):
                one = StaleFile(file, regions, content, file.path.name in scanned)
                if stale.setdefault(file.path.resolve(), one).content != content:
                    hint = "'exclude' it from one of them"
                    report.error(regions[0].region.at, _TWO_SCHEMAS, hint)
    return list(stale.values()), list(dict.fromkeys(findings))


def _stale_regions(
    file: MarkedFile, schema: Schema, findings: list[Diagnostic], report: Report
) -> list[StaleRegion]:
    """Also adds to `findings` those of the `check` regions."""
    syntax, stale = syntax_of(file.source), []
    for region in file.regions:
        text = _between_markers(file, region)
        try:
            if region.row is None:
                findings += CheckedList(region, text, syntax, schema).findings()
            elif update := update_of(region, text, syntax, schema):
                stale.append(update)
        except Error as failure:
            report.absorb(failure)
    return stale


def _between_markers(file: MarkedFile, region: Region) -> str:
    """The markers of the regions inside it are blank, since they may name members."""
    first, last = (bisect_left(file.markers, (offset,)) for offset in (region.start, region.end))
    inner = ((start - region.start, end - region.start) for start, end in file.markers[first:last])
    return comments.blanked(file.source.text[region.start : region.end], inner)


def _rewritten(file: MarkedFile, regions: list[StaleRegion], report: Report) -> bytes | None:
    """None after an error."""
    if not is_utf8(file.source.text):
        for stale in regions:
            if any(is_utf8(edit.text) and not edit.text.isascii() for edit in stale.edits):
                message = "a row is not ASCII, and this file is not UTF-8"
                report.error(stale.region.at, message, "save the file as UTF-8")
                return None
    edits = [edit for stale in regions for edit in stale.edits]
    new, trial = Source(file.source.name, applied(file.source.text, edits)), Report()
    if len(pairs_in(new, trial)) != len(pairs_in(file.source, Report())) or trial.errors:
        message = "these rows would hide a marker or make one, so they are not written"
        report.error(regions[0].region.at, message, "close each comment and quote that a row opens")
        return None
    return edited(file.content, file.source, edits)
