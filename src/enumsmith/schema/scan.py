"""Runs one schema's `scan`: from its headers to the enums and families that it uses."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith.csource.header_reader import HeaderReader
from enumsmith.csource.includes import IncludeGraph
from enumsmith.diagnostics import Error, Position, Report, counted, first_few, quote
from enumsmith.model import (
    Output,
    ScanInputs,
    all_of,
    any_of,
)
from enumsmith.naming import is_identifier, matches, unqualified
from enumsmith.schema import rules
from enumsmith.schema.enum_picker import Advisor, EnumPicker
from enumsmith.schema.enums import LabelledEnum, Uses
from enumsmith.schema.header_finder import HeaderFinder
from enumsmith.schema.header_outputs import HomeHeader
from enumsmith.schema.keys import ScannedShapes
from enumsmith.schema.language import EnumsByName, output_path
from enumsmith.schema.output_includes import OutputIncludes
from enumsmith.schema.scan_errors import ScanErrors, schema_line
from enumsmith.schema.scanned_enum import FoundEnum, Pairs, build_scanned_enum, keys_of
from enumsmith.schema.shapes import Fields
from enumsmith.schema.yaml_nodes import Mapping, Node, Scalar, value_of
from enumsmith.workspace.views import DiskView

_MOST_NAMED = 10


class ScanResult(NamedTuple):
    # By full name. None for one that is listed, or has an error.
    enums: dict[str, LabelledEnum | None]
    families: dict[str, str]  # Each pattern, with the full name of its family.
    homes: dict[str, list[HomeHeader]]  # By the full name of each enum.
    inputs: ScanInputs


class Scanner:
    """`top` holds the schema's own keys, and `listed` the full names of its enums with `values`."""

    def __init__(
        self,
        top: Fields,
        shapes: ScannedShapes,
        listed: Collection[str],
        include_dirs: Sequence[str],
        view: DiskView,
        report: Report,
    ) -> None:
        self.top = top
        self.scan: Fields = top.get("scan")
        self.shapes = shapes
        self.listed = listed
        self.report = report
        self.finder = HeaderFinder(top, include_dirs, view, report)
        self.errors = ScanErrors(self.scan)
        self._homes: dict[str, list[HomeHeader]] = {}

    def run(
        self, additions: Sequence[tuple[Scalar, Node]], uses: Uses, cpp: bool
    ) -> ScanResult | None:
        """`additions` are the entries of `enums` with no `values`. None if a file has an error."""
        errors_before = self.report.error_count
        headers = self.finder.scanned(self.scan.located("paths"))
        through = self.finder.named(self.scan.located("through"))
        self.graph = IncludeGraph(headers, self.finder.included, through=through)
        if self.report.error_count > errors_before:
            return None
        given = dict(self.scan.get("defines", []))
        self.macros = {*self.graph.definers, *given}
        families = [(key, node) for key, node in additions if value_of(node, "names")]
        others = [(key, node) for key, node in additions if not value_of(node, "names")]
        self._patterns = self._valid_patterns([pair for pair in others if "*" in pair[0].text])
        declared = [*self.listed, *(key.text for key, _ in families)]
        reader = HeaderReader(self.graph, given, cpp)
        self.includes = OutputIncludes(self.top, self.finder, reader)
        advisor = Advisor(self.errors, self.finder.path_from_schema, self.includes.advice_to_scan)
        self.picker = EnumPicker(self.scan, reader, headers, declared, uses, advisor, self.report)
        names = self.picker.read()
        entries = self._entries_by_enum([pair for pair in others if "*" not in pair[0].text], uses)
        drafts = dict(self._enums(names, entries, uses))
        family_names = self._add_families(families, uses, drafts)
        self.errors.tell(self.report)
        for key, _ in self._patterns:
            if not any(matches(name, key.text) for name in (*self.picker.known_names(), *drafts)):
                self.picker.report_absent(key.text, key.at)
        if uses.every_enum and not (drafts or declared or self.report.error_count > errors_before):
            self._tell_of_no_enum(len(headers), uses)
        self._warn_of_headers_beyond_through()
        self._warn_of_missing(uses.every_enum or self.report.error_count > errors_before)
        return ScanResult(drafts, family_names, self._homes, self._inputs())

    def _inputs(self) -> ScanInputs:
        read, sources = self.includes.read_the_rest(), {*self.picker.sources, *self.graph.through}
        return ScanInputs(
            self.scan.values("paths"),
            tuple(map(Path, self.finder.include_dirs)),
            tuple(map(Path, self.finder.more_dirs)),
            tuple(self.finder.matcher.folders),
            tuple(header.path for header in read),
            tuple(Path(header.path) for header in read if header in sources),
            tuple(self.finder.absent),
            tuple(self.finder.stems.values()),
        )

    def check_outputs(self, outputs: Sequence[Output]) -> None:
        self.includes.check_umbrellas(outputs, self.report)
        # `$header` may give the name of a header that was read, which `--force` would lose.
        sources = {header.path: header for header in self.picker.sources}
        hint = "give it another name, as in $header.enums.hpp"
        for output in (output for output in outputs if self.finder.patterns):
            included = {header.path for enum in output.enums for header in enum.headers}
            for name, at in output.files:
                if header := sources.get(output_path(self.top, name)):
                    self.report.error(
                        at, f"this output would replace the header {header.source.name}", hint
                    )
                elif f"<{name}>" in included:
                    self.report.error(
                        at, f"this output would hide <{name}>, which it includes", hint
                    )

    def _tell_of_no_enum(self, header_count: int, uses: Uses) -> None:
        """With `$header` alone, no enum only means no output."""
        message = f"found no enum to take in {counted(header_count, 'header')}"
        hint = "it must have a name and members, and be public"
        if included := self.picker.included_definers("*"):
            hint = f"included headers are not scanned: {self.includes.advice_to_scan(included)}"
        tell = self.report.error if uses.needs_an_enum else self.report.warning
        tell(self.top.keys["scan"], message, hint)

    def _warn_of_headers_beyond_through(self) -> None:
        if beyond := [*map(self.finder.entry_for, self.picker.beyond_through)]:
            count = counted(len(beyond), "scanned header")
            message = f"'through' does not lead to {count}, whose enums are left out"
            line = schema_line("through", [*self.scan.values("through"), *beyond])
            self.report.warning(
                self.scan.keys["through"], message, f"use 'exclude', or write {line}"
            )

    def _warn_of_missing(self, any_matters: bool) -> None:
        """Unless `any_matters`, only of those that the header of an enum in use would reach."""
        sources = () if any_matters else self.picker.sources
        near = {one for header in sources for one in (header, *header.reached)}
        names = self.finder.missing.items()
        if missing := sorted(name for name, files in names if any_matters or near & {*files}):
            folder = self.finder.folder_with(missing) or "FOLDER"
            self.report.warning(
                self.top.keys["scan"],
                f"cannot find {counted(len(missing), 'included file')}, whose macros are not seen: "
                + first_few([*map(quote, missing)], _MOST_NAMED),
                f"write 'scan: {{paths: ..., include_dirs: {folder}}}', or 'exclude' them",
            )

    def _valid_patterns(
        self, entries: Sequence[tuple[Scalar, Node]]
    ) -> list[tuple[Scalar, Mapping]]:
        """Each is checked by itself, so that its error is told once, and not for every enum."""
        valid = []
        for key, node in entries:
            errors_before = self.report.error_count
            self.shapes.enum.read(node, f"the pattern {quote(key.text)}", self.report)
            if isinstance(node, Mapping) and self.report.error_count == errors_before:
                valid.append((key, node))
        return valid

    def _defaults(self, name: str) -> Pairs:
        """What the patterns say of an enum. A later one wins."""
        nodes = (node for key, node in self._patterns if matches(name, key.text))
        return {pair[0].text: pair for node in nodes for pair in node.pairs}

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
            draft = None
            try:
                draft = self._enum(name, entries.get(name, []), report)
            except Error as failure:
                if is_used:
                    self.errors.add(failure, report)
                else:
                    report.absorb(failure)
            if uses.purpose == "marking" and not is_used:
                yield name, None if report.errors or self.picker.may_be_doubled(name) else draft
            elif is_used or not report.errors:
                yield name, draft
            elif uses.purpose == "enums":
                at, message, hint, _ = report.errors[0]
                self.report.warning(at, f"{quote(name)} is left out: {message}", hint)

    def _enum(self, name: str, entries: list[Node], report: Report) -> LabelledEnum | None:
        """Raises Error for what may be the fault of many enums."""
        found = self.picker.enum(name, report)
        self._homes[name] = self._homes_of(name, found, report)
        fields = found and keys_of(found, entries, self._defaults(name), self.shapes.enum, report)
        return self._draft(found, fields, report) if found and fields else None

    def _add_families(
        self,
        entries: Sequence[tuple[Scalar, Node]],
        uses: Uses,
        drafts: dict[str, LabelledEnum | None],
    ) -> dict[str, str]:
        """A marker's pattern means the schema's family of that pattern, if there is one."""
        patterns: dict[str, str] = {}
        for key, node in entries:
            assert isinstance(node, Mapping)
            pairs = self._defaults(key.text)
            pairs.pop("prefix", None)  # That of its `names` wins over all but its own.
            pairs |= {pair[0].text: pair for pair in node.pairs}
            whole = Mapping(node.at, list(pairs.values()))
            fields = self.shapes.family.read(whole, f"the family {quote(key.text)}", self.report)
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
        first = found.headers[0]
        self._homes[enum.full_name] = [HomeHeader(self.finder.stems[first], first.source.name)]
        try:
            return self._draft(found, fields, self.report)
        except Error as failure:
            self.report.absorb(failure)
            return None

    def _draft(self, found: FoundEnum, fields: Fields, report: Report) -> LabelledEnum | None:
        found, reach = self._with_inclusion(found), self.includes.reach(found, report)
        return build_scanned_enum(found, fields, self.scan, reach, self.macros, report)

    def _with_inclusion(self, found: FoundEnum) -> FoundEnum:
        """An enum exists only in the builds in which `through` includes its header."""
        inclusion = any_of(*map(self.graph.order.condition, found.headers))
        return found._replace(condition=all_of(inclusion, found.condition))

    def _homes_of(self, name: str, found: FoundEnum | None, report: Report) -> list[HomeHeader]:
        """Several headers may define it, as for two platforms. Each then has it to itself."""
        homes, headers = [], self.picker.definers(name)
        for header, condition in headers.items():
            home = HomeHeader(self.finder.stems[header], header.source.name)
            if found and len(headers) > 1 and self.finder.patterns:
                own = self._with_inclusion(found._replace(headers=[header], condition=condition))
                home = home._replace(
                    reach=self.includes.reach(own, report), condition=own.condition
                )
            homes.append(home)
        return homes if found else homes[:1]
