"""The user's templates, as the rest of the program sees them."""

import posixpath
from collections.abc import Sequence

from enumsmith.diagnostics import Error, Report
from enumsmith.model import Item, Schema
from enumsmith.schema import rules
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import EnumsByName, covered_enums
from enumsmith.schema.shapes import Entry, Key, Record, Text
from enumsmith.targets.target import FileText, PlacedFile, Target
from enumsmith.targets.template.output import TemplateFile, TemplateOutput

_NOT_BESIDE_A_TEMPLATE = {
    "emit": "an output takes either 'template' or 'emit'",
    "preamble": "write that text in the template",
}


class TemplateTarget(Target[TemplateFile]):
    key = "template"

    def output_keys(self) -> Record:
        summary = "A Jinja template, relative to the schema, in place of 'emit'."
        return Record(
            Key("template", Text(rules.input_path), summary, required=True),
            FOR._replace(description="The enums that the template sees. Default: all."),
            elsewhere=_NOT_BESIDE_A_TEMPLATE.get,
        )

    def output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> TemplateOutput | None:
        name, at, fields = entry
        if fields.has_errors:
            return None
        item = Item(at, covered_enums(entry, enums, lambda enum: None, report), fields.keys)
        template = fields.found["template"]
        return TemplateOutput(
            at, posixpath.normpath(name), None, [item], template.value, template.at, standard
        )

    def plan(self, schema: Schema, report: Report) -> list[TemplateFile]:
        outputs = (output for output in schema.outputs if isinstance(output, TemplateOutput))
        return [TemplateFile(output.name, schema, output) for output in outputs]

    def texts(self, files: Sequence[PlacedFile[TemplateFile]]) -> list[FileText | Error]:
        if not files:
            return []
        from enumsmith.targets.template import writing  # Late, since it needs Jinja.

        texts: list[FileText | Error] = []
        for placed in files:
            try:
                texts.append(writing.text(placed))
            except Error as failure:
                texts.append(failure)
        return texts
