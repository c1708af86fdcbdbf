"""Text to model: YAML nodes, then the keys, then the checks."""

import os
import posixpath
import re
from pathlib import PurePath
from typing import TYPE_CHECKING

from enumsmith.diagnostics import Error, Report, Source, error, quote
from enumsmith.model import Output, Schema
from enumsmith.schema import keys, rules, yaml_nodes
from enumsmith.schema.enums import LabelledEnum, build_enums, check_spellings, full_name
from enumsmith.schema.language import DeclaringLanguage, EnumsByName, Language
from enumsmith.schema.shapes import Entry, Fields, Json
from enumsmith.workspace.views import DISK, DiskView

if TYPE_CHECKING:
    from enumsmith.schema.scan import ScanResult

Pairs = list[tuple[yaml_nodes.Scalar, yaml_nodes.Node]]


class SchemaReader:
    def __init__(self, host: DeclaringLanguage, languages: tuple[Language, ...]) -> None:
        self.host = host
        self.languages = languages
        self.by_suffix = {suffix: one for one in languages for suffix in one.suffixes}
        self.keys = keys.of_schema(host, languages)
        self.scanned_keys = keys.of_scanned_enum(host)

    def json_schema(self) -> Json:
        draft = "http://json-schema.org/draft-07/schema#"
        described = self.keys.json()
        listed = described["properties"]["enums"]
        either = {"anyOf": [listed["additionalProperties"], self.scanned_keys.json()]}
        described["properties"]["enums"] = {**listed, "additionalProperties": either}
        described["if"] = {"not": {"required": ["scan"]}}
        described["then"] = {"required": ["enums"], "properties": {"enums": listed}}
        return {"$schema": draft, "title": "enumsmith schema", **described}

    def read(self, source: Source, report: Report, view: DiskView = DISK) -> Schema | None:
        """The schema, or None if it has errors. All that can be found go to `report`."""
        errors_before = report.error_count
        try:
            root = yaml_nodes.parse(source, report)
            _check_format(root)
        except Error as failure:
            report.absorb(failure)
            return None
        root, additions = _without_additions(root)
        top = self.keys.read(root, "the schema", report)
        if "language" in top.keys and "language" not in top:
            return None  # Most checks depend on it.
        scanned: dict[str, LabelledEnum | None] = {}
        inputs = None
        if "scan" in top.keys:
            if not (result := self._scan(top, additions, view, report)):
                return None
            scanned, inputs = result
        elif "enums" not in top.keys and not top.has_errors:
            hint = "name the headers that hold the enums under 'scan', or list them under 'enums'"
            report.error(root.at, "the schema needs the key 'enums' or 'scan'", hint)
        by_name = build_enums(top, scanned, self.host, report)
        entries = top.get("outputs", []) if by_name else []
        outputs = [self._output(entry, top.get("language"), by_name, report) for entry in entries]
        schema = Schema(
            os.fsencode(PurePath(source.name).stem).decode(errors="replace"),  # In any locale.
            top.get("namespace", ""),
            top.get("output_dir", ""),
            top.get("format", True),
            top.get("optimize", "speed"),
            tuple(enum for enum in by_name.values() if enum),
            tuple(output for output in outputs if output),
            inputs,
        )
        check_spellings(schema, report)
        asked = sum(len(entry.fields.get("emit", [None])) for entry in entries)
        complete = asked == sum(len(output.items) for output in schema.outputs)
        for language in self.languages:
            language.check(schema, complete, report)
        return schema if report.error_count == errors_before else None

    def _scan(
        self, top: Fields, additions: Pairs, view: DiskView, report: Report
    ) -> "ScanResult | None":
        from enumsmith.schema.scan import Scanner

        scan = top.get("scan")
        if scan is None or scan.has_errors or None in scan.get("paths"):
            return None
        standard = top.get("language")
        own = [one for one in top.get("outputs", []) if self._language(one) is self.languages[0]]
        standards = {one.fields.get("language", standard) for one in own} or {standard}
        listed = {full_name(entry, top) for entry in top.get("enums", [])}
        scanner = Scanner(top, self.scanned_keys, view, report)
        return scanner.run(additions, listed, cpp=standards != {"c"})

    def _language(self, output: Entry) -> Language | None:
        for language in self.languages:
            if language.key in output.fields.keys:
                return language
        if output.fields.get("fragment"):
            return self.languages[0]
        return self.by_suffix.get(posixpath.splitext(output.name)[1])

    def _output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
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
        return language.output(entry, standard, enums, report)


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
        own = entry.pairs if isinstance(entry, yaml_nodes.Mapping) else []
        has_values = any(own_key.text == "values" for own_key, _ in own)
        (listed if has_values else additions).append((name, entry))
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
    if not pairs.keys() & {"enums", "outputs"}:
        raise error(
            root.at,
            "this YAML file is no enumsmith schema: it has neither 'enums' nor 'outputs'",
            "name the schemas one by one, or keep other YAML files out of their folder",
        )
    version = pairs.get("version")
    number = version.text if isinstance(version, yaml_nodes.Scalar) else ""
    if version and re.fullmatch(r"[0-9]{1,9}", number) and int(number) > int(keys.VERSION):
        message = f"the schema is version {number}, and this enumsmith reads version {keys.VERSION}"
        raise error(version.at, message, "upgrade enumsmith")
