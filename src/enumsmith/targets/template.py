"""Outputs that are rendered from the user's own Jinja templates."""

import posixpath
import re
from collections.abc import Sequence

from enumsmith.diagnostics import Error, Report, error, quote
from enumsmith.model import Item, Output, Schema
from enumsmith.schema import rules
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import EnumsByName, covered_enums
from enumsmith.schema.shapes import Entry, Key, Record, Text
from enumsmith.targets.c import clang_format
from enumsmith.targets.c.options import OUTPUT_KINDS
from enumsmith.targets.target import FileText, PlacedFile, PlannedFile, Target
from enumsmith.workspace import banner, paths

_NOT_BESIDE_A_TEMPLATE = {
    "emit": "an output takes either 'template' or 'emit'",
    "preamble": "write that text in the template",
}
_BANNER_STAND_IN = "enumsmith_banner"  # One word, so that clang-format cannot break its line.


class TemplateItem(Item):
    """The one item of an output with a template."""

    def __init__(
        self, output: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> None:
        chosen = covered_enums(output, enums, lambda enum: None, report)
        super().__init__(output.at, chosen, output.fields.keys)
        self.template, self.template_at = output.fields.found["template"]  # From the schema.
        self.standard = standard  # The schema's `language`.


class TemplateOutput(Output):
    items: Sequence[TemplateItem]

    @property
    def interface(self) -> None:
        """None, since what a template declares is not known."""


class TemplateFile(PlannedFile):
    def __init__(self, schema: Schema, output: TemplateOutput) -> None:
        self.name = output.name
        self.preamble = None
        self.schema = schema
        self.output = output

    def comment(self, line: str) -> str:
        return (_comment_form(self.name) or "").format(line)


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
        if entry.fields.has_errors:
            return None
        item = TemplateItem(entry, standard, enums, report)
        return TemplateOutput(entry.at, posixpath.normpath(entry.name), None, [item])

    def plan(self, schema: Schema, report: Report) -> list[TemplateFile]:
        return [TemplateFile(schema, o) for o in schema.outputs if isinstance(o, TemplateOutput)]

    def texts(self, files: Sequence[PlacedFile[TemplateFile]]) -> list[FileText | Error]:
        texts: list[FileText | Error] = []
        for placed in files:
            try:
                texts.append(_render(placed))
            except Error as failure:
                texts.append(failure)
        return texts


def _render(placed: PlacedFile[TemplateFile]) -> FileText:
    """One output: rendered, formatted if it is C or C++, and with a place for the banner."""
    # Late, since most schemas have no template, and Jinja's sandbox is slow to load.
    from enumsmith.targets import data
    from enumsmith.targets.sandbox import TemplateLoader, render_file

    file, place = placed.file, placed.destination
    item, suffix = file.output.items[0], posixpath.splitext(file.name)[1]
    line = paths.in_text(banner.line(place.schema, place.declared))
    loader = TemplateLoader(place.schema.parent, item.template, item.template_at, placed.view)
    enums = data.of_enums(file.schema, file.output.enums, file.name)
    # CRLF becomes LF, since `check` could not tell a template's CRLF from one that git made.
    rendered = re.sub(r"\r+\n", "\n", render_file(loader, enums=enums, banner=line))
    styles = []
    if suffix in OUTPUT_KINDS and file.schema.format and rendered.strip():
        styles = clang_format.style_files(placed.folder)
        is_c = suffix in (".c", ".h", ".inc") and item.standard == "c"
        options = clang_format.FormatOptions(tuple(styles), not is_c, file.schema.optimize)
        code = rendered.replace(line, _BANNER_STAND_IN)
        code = clang_format.format_code(code, options, place.name)
        rendered = code.replace(_BANNER_STAND_IN, line)
    has_banner = any(line in own for own in rendered.split("\n")[: banner.MOST_LINES])
    hint = f"have the template print {{{{ banner }}}} in its first {banner.MOST_LINES} lines"
    if not has_banner and not _comment_form(file.name):
        message = f"the name {quote(file.name)} does not say how to write the banner's comment"
        raise error(item.template_at, message, f"{hint}, as in a comment")
    if not has_banner and _must_stay_first(file.name, rendered):
        message = f"the first line of {quote(file.name)} must stay first, so no banner can go above"
        raise error(item.template_at, message, f"{hint}, as in a comment")
    return FileText(rendered, styles, list(loader.files), has_banner)


def _comment_form(file: str) -> str | None:
    """A comment of one line, with `{}` for its text. None if the file's name does not tell."""
    from enumsmith.lists.comments import named_syntax

    return syntax.form if (syntax := named_syntax(file)) else None


def _must_stay_first(file: str, text: str) -> bool:
    """Whether the text starts with a line that a comment above it would break."""
    is_front_matter = _comment_form(file) == _comment_form("page.md") and text.startswith("---\n")
    return is_front_matter or text.startswith(("#!", "<?"))
