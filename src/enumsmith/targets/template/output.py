"""An output that has a `template`, and its planned file."""

import posixpath
from dataclasses import dataclass

from enumsmith.diagnostics import Position
from enumsmith.model import Output, Schema
from enumsmith.targets.target import PlannedFile
from enumsmith.targets.template import comments


@dataclass(frozen=True, eq=False)
class TemplateOutput(Output):
    template: str  # Its path from the schema.
    template_at: Position
    standard: str | None  # The schema's `language`.

    @property
    def interface(self) -> None:
        """What it declares is not known."""


@dataclass
class TemplateFile(PlannedFile):
    name: str
    schema: Schema
    output: TemplateOutput
    preamble = None

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1]

    def comment(self, line: str) -> str:
        return (comments.form(self.name) or "").format(line)
