"""Runs one schema's `scan`: from its keys to its enums."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith.csource.directives import MacroDefinition
from enumsmith.csource.scan.headers import IncludeGraph
from enumsmith.csource.scan.reader import HeaderReader
from enumsmith.diagnostics import Report, counted, first_few, quote, whole_file
from enumsmith.model import HeaderPath, ScanInputs
from enumsmith.schema import rules
from enumsmith.schema.enums import LabelledEnum
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.nodes import Node, Scalar
from enumsmith.schema.scan import enums
from enumsmith.schema.scan.files import HeaderFinder
from enumsmith.schema.scan.selection import EnumPicker, FoundEnum
from enumsmith.schema.shapes import Fields, Shape
from enumsmith.workspace import paths
from enumsmith.workspace.paths import on_disk
from enumsmith.workspace.views import DiskView

_MOST_NAMED = 10


class ScanResult(NamedTuple):
    # By full name. None for one that is listed, or has an error.
    enums: dict[str, LabelledEnum | None]
    inputs: ScanInputs


class Scanner:
    """`top` holds the schema's own keys. `shape` reads those of a scanned enum."""

    def __init__(self, top: Fields, shape: Shape, view: DiskView, report: Report) -> None:
        self.scan: Fields = top.get("scan")
        self.at = top.keys["scan"]
        self.output_dir = top.get("output_dir", "")
        self.shape = shape
        self.report = report
        folder = paths.located(top.at.source.name).parent
        outputs = (
            os.path.normpath(folder / on_disk(self.output_dir) / on_disk(name))
            for entry in top.get("outputs", [])
            for name in (entry.name, entry.fields.get("header", entry.name))
        )
        self.finder = HeaderFinder(self.scan, folder, list(outputs), view, report)

    def run(
        self, additions: Sequence[tuple[Scalar, Node]], listed: Collection[str], cpp: bool
    ) -> ScanResult | None:
        """`additions` are the entries of `enums` with no `values`. None if a file has an error."""
        errors_before = self.report.error_count
        headers = self.finder.scanned(self.scan.located("paths"))
        graph = IncludeGraph(headers, self.finder.included)
        if self.report.error_count > errors_before:
            return None
        self._warn_of_missing()
        given = {name: [MacroDefinition(0, text)] for name, text in self.scan.get("defines", [])}
        picker = EnumPicker(self.scan, listed, self.report)
        found = picker.read(HeaderReader(graph, given, cpp), headers)
        entries = self._entries_by_enum(additions, found, listed, picker)
        if not (found or listed or self.report.error_count > errors_before):
            message = f"found no enum to take in {counted(len(headers), 'header')}"
            self.report.error(self.at, message, "it must have a name and members, and be public")
        macros = {*graph.definers, *given}
        drafts = {
            name: one and self._draft(one, entries.get(name, []), macros)
            for name, one in found.items()
        }
        inputs = ScanInputs(
            self.scan.values("paths"),
            tuple(map(Path, self.finder.include_dirs)),
            tuple(map(Path, self.finder.folders)),
            tuple(Path(header.path) for header in graph.headers),
            tuple(Path(header.path) for header in graph.headers if header in picker.sources),
        )
        return ScanResult(drafts, inputs)

    def _warn_of_missing(self) -> None:
        if missing := sorted(self.finder.missing):
            self.report.warning(
                self.at,
                f"cannot find {counted(len(missing), 'included file')}, whose macros are not seen: "
                + first_few([*map(quote, missing)], _MOST_NAMED),
                "write 'scan: {paths: ..., include_dirs: FOLDER}', or name them in its 'exclude'",
            )

    def _entries_by_enum(
        self,
        additions: Sequence[tuple[Scalar, Node]],
        found: Collection[str],
        listed: Collection[str],
        picker: EnumPicker,
    ) -> dict[str, list[Node]]:
        names = EnumsByName()
        for name in found:
            names.add(f"::{name}", name, None)
        entries: dict[str, list[Node]] = {}
        for key, node in additions:
            if not names.knows(key.text):
                picker.report_absent(key.text, key.at)
            elif rooted := names.key_of(key.text, key.at, self.report):
                name = rooted.removeprefix("::")
                entries.setdefault(name, []).append(node)
                if name in listed:
                    message = f"another entry gives {quote(name)} its 'values'"
                    self.report.error(key.at, message, "move these keys there")
        return entries

    def _draft(
        self, found: FoundEnum, entries: list[Node], macros: set[str]
    ) -> LabelledEnum | None:
        headers: list[HeaderPath] = []
        for header in found.headers:
            headers.append(self.finder.path_to(header, self.output_dir))
            if problem := rules.portable(headers[-1].path):
                message = f"the name of this header {problem[0]}"
                self.report.error(whole_file(header.source.name), message, "rename it")
        fields = enums.keys_of(found, entries, self.shape, self.report)
        if fields is None:
            return None
        return enums.build(found, fields, self.scan, tuple(headers), macros, self.report)
