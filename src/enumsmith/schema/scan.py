"""Runs one schema's `scan`: from its headers to the enums and families that it uses."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from enumsmith.csource.header_reader import HeaderReader
from enumsmith.csource.includes import IncludeGraph
from enumsmith.diagnostics import Position, Report, counted, first_few, quote, whole_file
from enumsmith.model import ScanInputs, Setting
from enumsmith.naming import is_identifier, unqualified
from enumsmith.schema import rules
from enumsmith.schema.enum_picker import EnumPicker
from enumsmith.schema.enums import LabelledEnum, Uses
from enumsmith.schema.header_finder import HeaderFinder
from enumsmith.schema.keys import ScannedShapes
from enumsmith.schema.language import EnumsByName, output_paths
from enumsmith.schema.scanned_enum import FoundEnum, build_scanned_enum, keys_of
from enumsmith.schema.shapes import Fields
from enumsmith.schema.yaml_nodes import Node, Scalar, value_of
from enumsmith.workspace import paths
from enumsmith.workspace.views import DiskView

_MOST_NAMED = 10


class ScanResult(NamedTuple):
    # By full name. None for one that is listed, or has an error.
    enums: dict[str, LabelledEnum | None]
    families: dict[str, str]  # Each pattern, with the full name of its family.
    inputs: ScanInputs


class Scanner:
    """`top` holds the schema's own keys, and `listed` the full names of its enums with `values`."""

    def __init__(
        self,
        top: Fields,
        shapes: ScannedShapes,
        listed: Collection[str],
        view: DiskView,
        report: Report,
    ) -> None:
        self.top = top
        self.scan: Fields = top.get("scan")
        self.shapes = shapes
        self.listed = listed
        self.report = report
        folder = paths.located(top.at.source.name).parent
        self.finder = HeaderFinder(self.scan, folder, output_paths(top), view, report)
        output_dir = top.get("output_dir", "")
        self._path_to = cache(lambda header: self.finder.path_to(header, output_dir))
        self._includers = cache(lambda one: frozenset(map(self._path_to, self.graph.reaching(one))))

    def run(
        self, additions: Sequence[tuple[Scalar, Node]], uses: Uses, cpp: bool
    ) -> ScanResult | None:
        """`additions` are the entries of `enums` with no `values`. None if a file has an error."""
        errors_before = self.report.error_count
        headers = self.finder.scanned(self.scan.located("paths"))
        self.graph = IncludeGraph(headers, self.finder.included)
        if self.report.error_count > errors_before:
            return None
        given = dict(self.scan.get("defines", []))
        self.macros = {*self.graph.definers, *given}
        families = [(key, node) for key, node in additions if value_of(node, "names")]
        others = [(key, node) for key, node in additions if not value_of(node, "names")]
        declared = [*self.listed, *(key.text for key, _ in families)]
        reader = HeaderReader(self.graph, given, cpp)
        self.picker = EnumPicker(self.scan, reader, headers, declared, uses, self.report)
        names = self.picker.read()
        entries = self._entries_by_enum(others, uses)
        drafts = dict(self._enums(names, entries, uses))
        patterns = self._add_families(families, uses, drafts)
        if uses.every_enum and not (drafts or declared or self.report.error_count > errors_before):
            message = f"found no enum to take in {counted(len(headers), 'header')}"
            hint = "it must have a name and members, and be public"
            self.report.error(self.top.keys["scan"], message, hint)
        self._warn_of_missing(uses.every_enum or self.report.error_count > errors_before)
        read = self.graph.headers
        inputs = ScanInputs(
            self.scan.values("paths"),
            tuple(map(Path, self.finder.include_dirs)),
            tuple(self.finder.matcher.folders),
            tuple(header.path for header in read),
            tuple(Path(header.path) for header in read if header in self.picker.sources),
            tuple(self.finder.absent),
        )
        return ScanResult(drafts, patterns, inputs)

    def _warn_of_missing(self, any_matters: bool) -> None:
        """Unless `any_matters`, only of those that the header of an enum in use would reach."""
        sources = () if any_matters else self.picker.sources
        near = {one for header in sources for one in (header, *header.reached)}
        names = self.finder.missing.items()
        if missing := sorted(name for name, files in names if any_matters or near & {*files}):
            self.report.warning(
                self.top.keys["scan"],
                f"cannot find {counted(len(missing), 'included file')}, whose macros are not seen: "
                + first_few([*map(quote, missing)], _MOST_NAMED),
                "write 'scan: {paths: ..., include_dirs: FOLDER}', or name them in its 'exclude'",
            )

    def _entries_by_enum(
        self, additions: Sequence[tuple[Scalar, Node]], uses: Uses
    ) -> dict[str, list[Node]]:
        names = EnumsByName()
        for name in self.picker.taken:
            names.add(f"::{name}", name, None)
        entries: dict[str, list[Node]] = {}
        for key, node in additions:
            if not names.knows(key.text):
                if key.text in uses.by_entries:
                    self.picker.report_absent(key.text, key.at)
            elif rooted := names.key_of(key.text, key.at, self.report):
                name = rooted.removeprefix("::")
                entries.setdefault(name, []).append(node)
                if name in self.listed:
                    message = f"another entry gives {quote(name)} its 'values'"
                    self.report.error(key.at, message, "move these keys there")
        return entries

    def _enums(
        self, names: Sequence[str], entries: dict[str, list[Node]], uses: Uses
    ) -> Iterator[tuple[str, LabelledEnum | None]]:
        for name in names:
            is_used = self.picker.is_used(name) and uses.purpose != "copies"
            report = self.report if is_used else Report()
            found = self.picker.enum(name, report)
            fields = found and keys_of(found, entries.get(name, []), self.shapes.enum, report)
            draft = self._draft(found, fields, report) if found and fields else None
            if uses.purpose == "marking" and not is_used:
                yield name, None if report.errors or self.picker.may_be_doubled(name) else draft
            elif is_used or not report.errors:
                yield name, draft
            elif uses.purpose == "enums":
                at, message, hint, _ = report.errors[0]
                self.report.warning(at, f"{quote(name)} is left out: {message}", hint)

    def _add_families(
        self,
        entries: Sequence[tuple[Scalar, Node]],
        uses: Uses,
        drafts: dict[str, LabelledEnum | None],
    ) -> dict[str, str]:
        """A marker's pattern means the schema's family of that pattern, if there is one."""
        patterns: dict[str, str] = {}
        for key, node in entries:
            fields = self.shapes.family.read(node, f"the family {quote(key.text)}", self.report)
            draft = None
            if not is_identifier(key.text):
                message = f"{quote(key.text)} is no identifier"
                self.report.error(key.at, message, rules.IDENTIFIER_HINT)
            elif not fields.has_errors:
                draft = self._family(key.text, key.at, fields)
            name = draft.enum.full_name if draft else key.text
            if name in drafts:
                self.report.error(key.at, f"an enum is called {quote(name)} too", "rename this one")
            drafts[name] = draft
            patterns.setdefault(fields.get("names", ""), name)
        for pattern, at in uses.families.items():
            if pattern not in patterns:
                fields = Fields(at)
                fields.set_default("names", pattern)
                drafts[pattern], patterns[pattern] = self._family(pattern, at, fields), pattern
        return patterns

    def _family(self, name: str, at: Position, fields: Fields) -> LabelledEnum | None:
        pattern = fields.get("names")
        found = self.picker.family(name, pattern, fields.place("names"), self.report)
        if found is None:
            return None
        enum = found.declaration
        enum.at = at
        # Its functions may stand in any namespace from which its members can be seen.
        inner = fields.get("namespace", self.top.get("namespace", ""))
        inner = tuple(filter(None, inner.split("::")))
        if inner[: len(enum.scope.namespace)] == enum.scope.namespace:
            enum.scope = enum.scope._replace(namespace=inner)
        elif "namespace" in fields:
            message = f"the members stand in {quote('::'.join(enum.scope.namespace))}"
            self.report.error(fields.place("namespace"), message, "leave the key out")
            return None
        fields.set_default("prefix", unqualified(pattern).partition("*")[0])
        return self._draft(found, fields, self.report)

    def _draft(self, found: FoundEnum, fields: Fields, report: Report) -> LabelledEnum | None:
        headers = tuple(map(self._path_to, found.headers))
        for header, included in zip(found.headers, headers, strict=True):
            if problem := rules.portable(included.path):
                message = f"the name of this header {problem[0]}"
                report.error(whole_file(header.source.name), message, "rename it")
        settings = tuple(
            Setting(at, macro, self._path_to(header), self._includers(header), may_come_first)
            for at, (macro, header, may_come_first) in found.setters
        )
        return build_scanned_enum(found, fields, self.scan, headers, settings, self.macros, report)
