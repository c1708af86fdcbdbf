"""Text to model: YAML nodes, then the keys, then the checks."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from enumsmith.diagnostics import Error, Position, Report, Source, error, quote, whole_file
from enumsmith.model import Enum, Markable, Output, Schema
from enumsmith.schema import header_outputs, keys, rules, yaml_nodes
from enumsmith.schema.columns import named_types
from enumsmith.schema.enums import Purpose, Uses, build_enums, check_spellings, full_name
from enumsmith.schema.language import DeclaringLanguage, EnumsByName, Language, output_names
from enumsmith.schema.shapes import Entry, Fields, Json
from enumsmith.workspace.views import DISK, DiskView

if TYPE_CHECKING:
    from enumsmith.schema.regions import UnresolvedFile
    from enumsmith.schema.scan import Scanner

Pairs = list[tuple[yaml_nodes.Scalar, yaml_nodes.Node]]


class SchemaReader:
    def __init__(self, host: DeclaringLanguage, languages: tuple[Language, ...]) -> None:
        self.host = host
        self.languages = languages
        self.by_suffix = {suffix: one for one in languages for suffix in one.suffixes}
        self.keys = keys.of_schema(host, languages)
        self.scanned = keys.of_scanned(host)

    def json_schema(self) -> Json:
        draft = "http://json-schema.org/draft-07/schema#"
        described = self.keys.json()
        listed = described["properties"]["enums"]
        either = {"anyOf": [listed["additionalProperties"], *(s.json() for s in self.scanned)]}
        described["properties"]["enums"] = {**listed, "additionalProperties": either}
        described["anyOf"] = [{"required": ["outputs"]}, {"required": ["regions"]}]
        described["if"] = {"not": {"required": ["scan"]}}
        described["then"] = {"required": ["enums"], "properties": {"enums": listed}}
        return {"$schema": draft, "title": "enumsmith schema", **described}

    def read(
        self,
        source: Source,
        report: Report,
        view: DiskView = DISK,
        purpose: Purpose = "enums",
        sought: Sequence[str] = (),
        include_dirs: Sequence[str] = (),
    ) -> Schema | None:
        """The schema, or None if it has errors. All that can be found go to `report`.

        `sought` are names of enums or families, to be taken as if markers gave them.
        `include_dirs` are searched after the schema's own.
        """
        errors_before = report.error_count
        try:
            root = yaml_nodes.parse(source, report)
            _check_format(root)
        except Error as failure:
            report.absorb(failure)
            return None
        listed_root, additions = _without_additions(root)
        top = self.keys.read(listed_root, "the schema", report)
        if "language" in top.keys and "language" not in top:
            return None  # Most checks depend on it.
        entries = [] if purpose == "copies" else top.get("outputs", [])
        items = {entry.name: own for entry in entries if (own := self._enum_items(entry))}
        _check_needed_keys(top, bool(items or not entries), report)
        unresolved, has_file = _marked_files(top, purpose, view, report)
        asked_for = dict.fromkeys(sought, whole_file(source.name))
        scanner, scanned = None, None
        if "scan" in top.keys:
            uses = _uses(root, items, unresolved, asked_for, additions, purpose)
            scanner = self._scanner(top, include_dirs, view, report)
            if not (scanned := scanner and scanner.run(additions, uses, self._has_cpp(top))):
                return None
        by_name = build_enums(top, scanned.enums if scanned else {}, self.host, report)
        entries = [entry for entry in entries if by_name or entry.name not in items]
        declared = [*filter(None, (self._output(one, top, by_name, report) for one in entries))]
        asked = sum(len(entry.fields.get("emit", [None])) for entry in entries)
        complete = asked == sum(len(output.items) for output in declared)
        outputs = []
        for output in declared:
            if scanned and header_outputs.is_per_header(output.name):
                outputs += header_outputs.split(output, scanned.homes, report)
            else:
                outputs.append(output)

        def find_enum(name: str, at: Position) -> Enum | None:
            name = scanned.families.get(name, name) if scanned else name
            if by_name.knows(name):
                return by_name.find(name, at, report)
            if purpose == "copies":
                return None
            if scanner:
                scanner.picker.report_absent(name, at)
            else:
                report.unknown(at, f"the schema has no enum {quote(name)}", name, by_name.names)
            return None

        schema = Schema(
            source.name,
            os.fsencode(PurePath(source.name).stem).decode(errors="replace"),  # In any locale.
            top.get("namespace", ""),
            top.get("output_dir", ""),
            top.get("format", True),
            top.get("optimize", "speed"),
            tuple(enum for enum in by_name.values() if enum and not enum.why_unreachable),
            tuple(outputs),
            scanned.inputs if scanned else None,
            tuple(file.resolved(find_enum, report) for file in unresolved),
            patterns=tuple(filter(header_outputs.is_per_header, output_names(top))),
        )
        if purpose == "marking":
            named = [*filter(None, (find_enum(name, at) for name, at in asked_for.items()))]
            unusable = [key.removeprefix("::") for key, enum in by_name.items() if not enum]
            markable = Markable(by_name.by_marker_name(), named, unusable, has_file)
            schema = schema._replace(markable=markable)
        _check_reachable(schema, report)
        if scanner:
            scanner.check_outputs(schema.outputs)
        check_spellings(schema, report)
        for language in self.languages:
            language.check(schema, complete, report)
        if report.error_count > errors_before:
            return None
        for language in self.languages:
            if scanner:
                language.give_way(schema, scanner.includes.functions, report)
        return schema

    def _enum_items(self, output: Entry) -> list[Entry]:
        """Those that cover enums. An output with a template has no items, and says `for` itself."""
        language = self._language(output)
        items = output.fields.values("emit")
        if not (items and language):
            return [*items] or [output]
        return [item for item in items if language.covers_enums(item)]

    def _scanner(
        self, top: Fields, include_dirs: Sequence[str], view: DiskView, report: Report
    ) -> "Scanner | None":
        from enumsmith.schema.scan import Scanner

        scan = top.get("scan")
        if scan is None or scan.has_errors or None in scan.get("paths"):
            return None
        listed = {full_name(entry, top) for entry in top.get("enums", [])}
        return Scanner(top, self.scanned, listed, include_dirs, view, report)

    def _has_cpp(self, top: Fields) -> bool:
        standard = top.get("language")
        own = [one for one in top.get("outputs", []) if self._language(one) is self.languages[0]]
        return ({one.fields.get("language", standard) for one in own} or {standard}) != {"c"}

    def _language(self, output: Entry) -> Language | None:
        for language in self.languages:
            if language.key in output.fields.keys:
                return language
        if output.fields.get("fragment"):
            return self.languages[0]
        return self.by_suffix.get(posixpath.splitext(output.name)[1])

    def _output(
        self, entry: Entry, top: Fields, enums: EnumsByName, report: Report
    ) -> Output | None:
        name = quote(entry.name)
        if problem := rules.file_name(entry.name):
            report.error(entry.at, f"the output {name} {problem[0]}", problem[1])
            return None
        language = self._language(entry)
        if language is None:
            message = f"the suffix of {name} does not say what kind of file it is"
            suffixes = " ".join(self.by_suffix)
            hint = f"end its name in one of {suffixes}, or add 'template' or 'fragment: true'"
            report.error(entry.at, message, hint)
            return None
        header_outputs.check_keys(entry, "scan" in top.keys, report)
        return language.output(entry, top.get("language"), enums, report)


def _check_needed_keys(top: Fields, needs_enums: bool, report: Report) -> None:
    if top.has_errors:  # An unknown key is most likely the missing one, misspelt.
        return
    if (needs_enums or "regions" in top) and not top.keys.keys() & {"enums", "scan"}:
        hint = "name the headers that hold the enums under 'scan', or list them under 'enums'"
        report.error(top.at, "the schema needs the key 'enums' or 'scan'", hint)
    if not top.keys.keys() & {"outputs", "regions"}:
        hint = "name the files to write under 'outputs', or those with markers under 'regions'"
        report.error(top.at, "the schema needs the key 'outputs' or 'regions'", hint)


def _marked_files(
    top: Fields, purpose: Purpose, view: DiskView, report: Report
) -> "tuple[list[UnresolvedFile], Callable[[str], bool] | None]":
    """Also a test of whether `regions` has a file."""
    if purpose not in ("regions", "copies", "marking") or "regions" not in top:
        return [], None
    from enumsmith.schema.regions import MarkedFileFinder

    errors_before = report.error_count
    finder = MarkedFileFinder(top, view, report)
    files = finder.files()
    if not files and purpose != "marking" and report.error_count == errors_before:
        hint = "run 'enumsmith mark', or put markers around a list yourself"
        report.warning(top.keys["regions"], "found no marker in these files", hint)
    return [file.copies() for file in files] if purpose == "copies" else files, finder.has


def _uses(
    root: yaml_nodes.Node,
    items_by_output: dict[str, list[Entry]],
    marked: "list[UnresolvedFile]",
    sought: dict[str, Position],
    additions: Pairs,
    purpose: Purpose,
) -> Uses:
    items = [item for own in items_by_output.values() for item in own]
    markers = {pair.opener.name: pair.opener.at for file in marked for pair in file.pairs}
    markers |= sought
    entries = yaml_nodes.value_of(root, "enums")
    nodes = [node for _, node in entries.pairs] if isinstance(entries, yaml_nodes.Mapping) else []
    added = {key.text for key, _ in additions}
    return Uses(
        every_enum=any("for" not in item.fields.keys for item in items),
        needs_an_enum=not all(map(header_outputs.is_per_header, items_by_output)),
        by_outputs={name for item in items for name in item.fields.values("for")},
        by_regions={name for name in markers if "*" not in name},
        by_entries=set() if purpose == "copies" else {name for name in added if "*" not in name},
        patterns={name for name in added if "*" in name},
        by_columns={name for node in nodes for name in named_types(node)},
        families={name: at for name, at in markers.items() if "*" in name},
        has_regions=yaml_nodes.value_of(root, "regions") is not None,
        purpose=purpose,
    )


def _check_reachable(schema: Schema, report: Report) -> None:
    for item in (item for output in schema.outputs for item in output.items):
        for enum in (enum for enum in item.mentioned if enum.why_unreachable):
            message = f"no output can use {quote(enum.title)}, because {enum.why_unreachable}"
            report.error(item.place("for"), message, "a region can")


def _without_additions(root: yaml_nodes.Node) -> tuple[yaml_nodes.Node, Pairs]:
    """Takes out the entries that add to scanned enums, to be read with the headers' comments."""
    assert isinstance(root, yaml_nodes.Mapping)
    pairs = {key.text: (key, value) for key, value in root.pairs}
    key, entries = pairs.get("enums", (None, None))
    if "scan" not in pairs or key is None or not isinstance(entries, yaml_nodes.Mapping):
        return root, []
    listed: Pairs = []
    additions: Pairs = []
    for name, entry in entries.pairs:
        (listed if yaml_nodes.value_of(entry, "values") else additions).append((name, entry))
    pairs["enums"] = key, yaml_nodes.Mapping(entries.at, listed)
    if not listed:
        del pairs["enums"]
    return yaml_nodes.Mapping(root.at, list(pairs.values())), additions


def _check_format(root: yaml_nodes.Node) -> None:
    """Refuse at once what is not this version of the format: its other errors would mislead."""
    pairs = (
        {key.text: value for key, value in root.pairs}
        if isinstance(root, yaml_nodes.Mapping)
        else {}
    )
    if not pairs.keys() & {"enums", "outputs", "regions"}:
        raise error(
            root.at,
            "this YAML file is no enumsmith schema: it has no 'enums', 'outputs' or 'regions'",
            "name the schemas one by one, or keep other YAML files out of their folder",
        )
    version = pairs.get("version")
    number = version.text if isinstance(version, yaml_nodes.Scalar) else ""
    if version and re.fullmatch(r"[0-9]{1,9}", number) and int(number) > int(keys.VERSION):
        message = f"the schema is version {number}, and this enumsmith reads version {keys.VERSION}"
        raise error(version.at, message, "upgrade enumsmith")
