"""Text to model: YAML nodes, then the keys, then the checks."""

import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePath

from enumsmith.diagnostics import Error, Report, Source, error, quote
from enumsmith.model.outputs import Output, Schema
from enumsmith.schema import enums, keys, nodes, rules, spellings
from enumsmith.schema.language import EnumsByName, Host, Language
from enumsmith.schema.shapes import Entry, Json


class SchemaReader:
    def __init__(self, host: Host, languages: Sequence[Language]) -> None:
        self.host = host
        self.languages = languages
        self.by_suffix = {suffix: one for one in languages for suffix in one.suffixes}
        self.keys = keys.of_schema(host, languages)

    def json_schema(self) -> Json:
        draft = "http://json-schema.org/draft-07/schema#"
        return {"$schema": draft, "title": "enumsmith schema", **self.keys.json()}

    def read(self, source: Source, report: Report) -> Schema | None:
        """The schema, or None if it has faults. All that can be found go to `report`."""
        errors_before = report.error_count
        try:
            root = nodes.parse(source, report)
            _check_format(root)
        except Error as failure:
            report.absorb(failure)
            return None
        top = self.keys.read(root, "the schema", report)
        if "language" in top.keys and "language" not in top:
            return None  # Most checks depend on it.
        by_name = enums.build_all(top, self.host, report)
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
        )
        spellings.check_items(schema, report)
        asked = sum(len(entry.fields.get("emit", [None])) for entry in entries)
        complete = asked == sum(len(output.items) for output in schema.outputs)
        for language in self.languages:
            language.check(schema, complete, report)
        return schema if report.error_count == errors_before else None

    def _output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> Output | None:
        name = quote(entry.name)
        if fault := rules.file_name(entry.name):
            report.error(entry.at, f"the output {name} {fault[0]}", fault[1])
            return None
        language = self.by_suffix.get(posixpath.splitext(entry.name)[1])
        if language is None:
            message = f"the suffix of {name} does not say what kind of file it is"
            report.error(entry.at, message, "end its name in one of " + " ".join(self.by_suffix))
            return None
        return language.output(entry, standard, enums, report)


def _check_format(root: nodes.Node) -> None:
    """Refuse at once what is not this version of the format: its other errors would mislead."""
    pairs = (
        {key.text: value for key, value in root.pairs} if isinstance(root, nodes.Mapping) else {}
    )
    if not pairs.keys() & {"enums", "outputs"}:
        raise error(
            root.at,
            "this YAML file is no enumsmith schema: it has neither 'enums' nor 'outputs'",
            "name the schemas one by one, or keep other YAML files out of their folder",
        )
    version = pairs.get("version")
    number = version.text if isinstance(version, nodes.Scalar) else ""
    if version and re.fullmatch(r"[0-9]{1,9}", number) and int(number) > int(keys.VERSION):
        message = f"the schema is version {number}, and this enumsmith reads version {keys.VERSION}"
        raise error(version.at, message, "upgrade enumsmith")
