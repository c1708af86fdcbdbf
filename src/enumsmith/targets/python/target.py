"""Python, as the rest of the program sees it."""

import posixpath
from collections.abc import Sequence

from enumsmith.diagnostics import Report
from enumsmith.model import Schema, Symbol
from enumsmith.schema import keys
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.shapes import Entry, Key, Record
from enumsmith.targets.python import checks, planning
from enumsmith.targets.python.mirror import Mirror, PythonOutput, python_outputs
from enumsmith.targets.python.planning import Module
from enumsmith.targets.target import FileText, PlacedFile, Target


class PythonTarget(Target[Module]):
    suffixes = (".py",)

    def output_keys(self) -> Record:
        item = Key(Mirror.name, Record(*Mirror.options), Mirror.summary)
        return keys.of_output((item.name,), lambda name: item)

    def output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> PythonOutput:
        name, at, fields = entry
        items = [Mirror(i, enums, report) for i in fields.values("emit") if not i.fields.has_errors]
        return PythonOutput(at, posixpath.normpath(name), fields.get("preamble"), items)

    def check(self, schema: Schema, complete: bool, report: Report) -> None:
        for output in python_outputs(schema):
            checks.check(output, complete, report)

    def symbols(self, schema: Schema) -> list[Symbol]:
        return [symbol for output in python_outputs(schema) for symbol in output.symbols()]

    def plan(self, schema: Schema, report: Report) -> list[Module]:
        return [planning.plan(output, schema.optimize) for output in python_outputs(schema)]

    def texts(self, files: Sequence[PlacedFile[Module]]) -> list[FileText]:
        if not files:
            return []
        from enumsmith.targets import templating  # Late, since listing the outputs needs no Jinja.

        template = templating.environment("python").get_template("module.j2")
        return [FileText(template.render(module=placed.file), []) for placed in files]
