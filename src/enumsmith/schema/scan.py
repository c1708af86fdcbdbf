"""Runs one schema's `scan`: from its headers to the enums and families that it uses."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from enumsmith.csource.header_reader import HeaderReader
from enumsmith.csource.includes import Header, IncludeGraph
from enumsmith.diagnostics import Error, Position, Report, counted, first_few, quote
from enumsmith.model import Enum, Item, Output, ScanInputs, all_of, any_of
from enumsmith.naming import matches, unqualified
from enumsmith.schema import keys, rules
from enumsmith.schema.enum_picker import Advisor, EnumPicker
from enumsmith.schema.enums import LabelledEnum, Uses, full_name
from enumsmith.schema.header_finder import HeaderFinder
from enumsmith.schema.language import DeclaringLanguage, EnumsByName, output_path
from enumsmith.schema.output_includes import OutputIncludes
from enumsmith.schema.scan_errors import ScanErrors, schema_line
from enumsmith.schema.scanned_enum import FoundEnum, build_scanned_enum, keys_of
from enumsmith.schema.shapes import Fields
from enumsmith.schema.yaml_nodes import Mapping, Node, Pair, Scalar, pairs_of, value_of
from enumsmith.workspace.views import DiskView

_MOST_NAMED = 10


class Scanner:
    """`top` holds the schema's own keys."""

    def __init__(
        self,
        top: Fields,
        host: DeclaringLanguage,
        uses: Uses,
        include_dirs: Sequence[str],
        view: DiskView,
        report: Report,
    ) -> None:
        self.top = top
        self.scan: Fields = top.get("scan")
        self.uses = uses
        self.report = report
        self.enum_shape = keys.of_scanned(host, is_family=False)
        self.family_shape = keys.of_scanned(host, is_family=True)
        self.listed = {full_name(entry, top) for entry in top.get("enums", [])}
        self.finder = HeaderFinder(top, include_dirs, view, report)
        self.errors = ScanErrors(self.scan)
        # By full name. None for one that is listed, or has an error.
        self.enums: dict[str, LabelledEnum | None] = {}
        self.families: dict[str, str] = {}  # Each pattern, with the full name of its family.
        self._patterns: list[Pair] = []  # The valid entries of `enums` that have a `*`.
        # For `$header`: the headers that define each enum. If several do, each has its own version.
        self._homes: dict[str, dict[Header, Enum | None]] = {}

    def run(self, additions: Sequence[Pair], cpp: bool) -> bool:
        """`additions` are the entries of `enums` with no `values`. False if a file has an error."""
        errors_before = self.report.error_count
        headers = self.finder.scanned(self.scan.located("paths"))
        through = self.finder.named(self.scan.located("through"))
        self.graph = IncludeGraph(headers, self.finder.included, through=through)
        if self.report.error_count > errors_before:
            return False
        given = dict(_definition(key.text, text) for key, text in self.scan.get("defines", []))
        self.macros = {*self.graph.definers, *given}
        families, named = [], []
        for key, node in additions:
            if value_of(node, "names"):
                families.append((key, node))
            elif "*" in key.text:
                self._add_pattern(key, node)
            else:
                named.append((key, node))
        declared = [*self.listed, *(key.text for key, _ in families)]
        reader = HeaderReader(self.graph, given, cpp)
        self.includes = OutputIncludes(self.top, self.finder, reader)
        advisor = Advisor(self.errors, self.finder.path_from_schema, self.includes.advice_to_scan)
        uses = self.uses
        self.picker = EnumPicker(self.scan, reader, headers, declared, uses, advisor, self.report)
        names = self.picker.read()
        entries = self._entries_by_enum(named)
        for name in names:
            self._add_enum(name, entries.get(name, []))
        self._add_families(families)
        self.errors.tell(self.report)
        self._check_patterns_match()
        if uses.every_enum and not (
            self.enums or declared or self.report.error_count > errors_before
        ):
            self._tell_of_no_enum(len(headers))
        self._warn_of_headers_beyond_through()
        self._warn_of_missing(uses.every_enum or self.report.error_count > errors_before)
        self.inputs = self._inputs()
        return True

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

    def split(self, output: Output) -> list[Output]:
        """An output with `$header` stands for one for each header that defines any of its enums."""
        by_header: dict[Header, dict[Item, list[Enum]]] = {}
        for item in output.items:
            for enum in item.enums:
                if enum.full_name in self._homes and not enum.owned:
                    for header, version in self._homes[enum.full_name].items():
                        by_item = by_header.setdefault(header, {})
                        by_item.setdefault(item, []).append(version or enum)
                elif "for" in item.places or item.defines_enum:
                    why = f"no scanned header defines {quote(enum.title)}, so it has no '$header'"
                    self.report.error(item.place("for"), why, "emit it in another output")
        by_stem: dict[str, Header] = {}
        outputs = []
        for header, by_item in by_header.items():
            stem = self.finder.stems[header]
            rival = by_stem.setdefault(stem.casefold(), header)  # As some disks compare.
            if rival is header:
                kept = (item for item in output.items if item in by_item or not item.enums)
                items = [item.covering(by_item.get(item, [])) for item in kept]
                outputs.append(replace(output, items=items).for_header(stem))
            else:
                both = f"{rival.source.name} and {header.source.name}"
                hint = "rename or 'exclude' one, or scan their paths from higher up"
                self.report.error(output.at, f"{both} both give {quote(stem)} for '$header'", hint)
        return outputs

    def check_outputs(self, outputs: Sequence[Output]) -> None:
        self.includes.check_umbrellas(outputs, self.report)
        # `$header` may give the name of a header that was read, which `--force` would lose.
        sources = {header.path: header for header in self.picker.sources}
        hint = "give it another name, as in $header.enums.hpp"
        for output in outputs if self.finder.patterns else ():
            included = {header.path for enum in output.enums for header in enum.headers}
            for name, at in output.files:
                if header := sources.get(output_path(self.top, name)):
                    message = f"this output would replace the header {header.source.name}"
                    self.report.error(at, message, hint)
                elif f"<{name}>" in included:
                    message = f"this output would hide <{name}>, which it includes"
                    self.report.error(at, message, hint)

    def _tell_of_no_enum(self, header_count: int) -> None:
        """With `$header` alone, no enum only means no output."""
        message = f"found no enum to take in {counted(header_count, 'header')}"
        hint = "it must have a name and members, and be public"
        if included := self.picker.included_definers("*"):
            hint = f"included headers are not scanned: {self.includes.advice_to_scan(included)}"
        tell = self.report.error if self.uses.needs_an_enum else self.report.warning
        tell(self.top.keys["scan"], message, hint)

    def _warn_of_headers_beyond_through(self) -> None:
        if beyond := [*map(self.finder.entry_for, self.picker.beyond_through)]:
            count = counted(len(beyond), "scanned header")
            message = f"'through' does not lead to {count}, whose enums are left out"
            line = schema_line("through", [*self.scan.values("through"), *beyond])
            hint = f"use 'exclude', or write {line}"
            self.report.warning(self.scan.keys["through"], message, hint)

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

    def _add_pattern(self, key: Scalar, node: Node) -> None:
        """It is checked by itself, so that its error is told once, and not for every enum."""
        errors_before = self.report.error_count
        fields = self.enum_shape.read(node, f"the pattern {quote(key.text)}", self.report)
        if fields and self.report.error_count == errors_before:
            self._patterns.append((key, node))

    def _check_patterns_match(self) -> None:
        known = [*self.enums, *self.picker.known_names()] if self._patterns else []
        for key, _ in self._patterns:
            if not any(matches(name, key.text) for name in known):
                self.picker.report_absent(key.text, key.at)

    def _defaults(self, name: str) -> dict[str, Pair]:
        """What the patterns say of an enum. A later one wins."""
        defaults: dict[str, Pair] = {}
        for key, node in self._patterns:
            if matches(name, key.text):
                defaults |= pairs_of(node)
        return defaults

    def _entries_by_enum(self, additions: Sequence[Pair]) -> dict[str, list[Node]]:
        names = EnumsByName()
        for name in self.picker.taken if additions else ():
            names.add(f"::{name}", name, None)
        entries: dict[str, list[Node]] = {}
        for key, node in additions:
            if not names.knows(key.text):
                if key.text in self.uses.by_entries:
                    self.picker.report_absent(key.text, key.at)
            elif rooted := names.key_of(key.text, key.at, self.report):
                name = rooted.removeprefix("::")
                entries.setdefault(name, []).append(node)
                if name in self.listed:
                    message = f"another entry gives {quote(name)} its 'values'"
                    self.report.error(key.at, message, "move these keys there")
        return entries

    def _add_enum(self, name: str, entries: list[Node]) -> None:
        """An error in an enum that is not in use is none of the schema's."""
        purpose = self.uses.purpose
        is_used = self.picker.is_used(name) and purpose != "copies"
        report = self.report if is_used else Report()
        draft = None
        try:
            draft = self._enum(name, entries, report)
        except Error as failure:
            if is_used:
                self.errors.add(failure, report)
            else:
                report.absorb(failure)
        if purpose == "marking" and not is_used:
            self.enums[name] = None if report.errors or self.picker.may_be_doubled(name) else draft
        elif is_used or not report.errors:
            self.enums[name] = draft
        elif purpose == "enums":
            at, message, hint, _ = report.errors[0]
            self.report.warning(at, f"{quote(name)} is left out: {message}", hint)

    def _enum(self, name: str, entries: list[Node], report: Report) -> LabelledEnum | None:
        """Raises Error for what may be the fault of many enums."""
        found = self.picker.enum(name, report)
        fields = found and keys_of(found, entries, self._defaults(name), self.enum_shape, report)
        draft = self._draft(found, fields, report) if found and fields else None
        if self.finder.patterns:
            definers = self.picker.definers(name)
            homes = self._homes[name] = {next(iter(definers)): None}
            # Several headers may define it, as for two platforms. Each then has it to itself.
            if found and draft and len(definers) > 1:
                for header, condition in definers.items():
                    own = found._replace(headers=[header], condition=condition)
                    homes[header] = self._version(draft.enum, own, report)
        return draft

    def _add_families(self, entries: Sequence[Pair]) -> None:
        """A marker's pattern means the schema's family of that pattern, if there is one."""
        for key, node in entries:
            pairs = self._defaults(key.text)
            pairs.pop("prefix", None)  # That of its `names` wins over all but its own.
            whole = Mapping(node.at, list((pairs | pairs_of(node)).values()))
            fields = self.family_shape.read(whole, f"the family {quote(key.text)}", self.report)
            draft = None
            if problem := rules.identifier(key.text):
                self.report.error(key.at, f"{quote(key.text)} {problem[0]}", problem[1])
            elif not fields.has_errors:
                draft = self._family(key.text, key.at, fields)
            name = draft.enum.full_name if draft else key.text
            if name in self.enums:
                self.report.error(key.at, f"an enum is called {quote(name)} too", "rename this one")
            self.enums[name] = draft
            self.families.setdefault(fields.get("names", ""), name)
        for pattern, at in self.uses.families.items():
            if pattern not in self.families:
                fields = Fields(at)
                fields.set_default("names", pattern)
                self.enums[pattern] = self._family(pattern, at, fields)
                self.families[pattern] = pattern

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
        self._homes[enum.full_name] = {found.headers[0]: None}
        try:
            return self._draft(found, fields, self.report)
        except Error as failure:
            self.report.absorb(failure)
            return None

    def _draft(self, found: FoundEnum, fields: Fields, report: Report) -> LabelledEnum | None:
        reach = self.includes.reach(found, report)
        found = found._replace(condition=self._condition(found))
        return build_scanned_enum(found, fields, self.scan, reach, self.macros, report)

    def _version(self, enum: Enum, found: FoundEnum, report: Report) -> Enum:
        """The enum as it is in just one of the headers that define it."""
        reach, condition = self.includes.reach(found, report), self._condition(found)
        around = enum.namespace_condition and condition
        return replace(enum, **reach._asdict(), condition=condition, namespace_condition=around)

    def _condition(self, found: FoundEnum) -> str | None:
        """An enum exists only in the builds in which `through` includes its header."""
        return all_of(any_of(*map(self.graph.order.condition, found.headers)), found.condition)


def _definition(head: str, text: str) -> tuple[str, str]:
    """From an entry of `defines`: the macro's name, and all that would follow it in a #define."""
    name, bracket, parameters = head.partition("(")
    return name, f"{bracket}{parameters} {' '.join(text.splitlines())}"
