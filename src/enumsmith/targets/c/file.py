"""A planned file, and its way to text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from enumsmith.model.outputs import Goal
from enumsmith.targets.c import pieces, syntax
from enumsmith.targets.c import styles as style_files
from enumsmith.targets.c.code import INSIDE, Code
from enumsmith.targets.c.dialect import Dialect
from enumsmith.targets.c.names import Locals
from enumsmith.targets.c.pieces import Paragraph
from enumsmith.targets.target import FileText, PlannedFile


class Bracket(Code):
    """Code that goes around other code. Its macro marks that code's place with `inside`."""


class Enclosure(NamedTuple):
    bracket: Bracket
    content: "Sequence[Code | Enclosure]"


@dataclass
class CFile(PlannedFile):
    name: str
    preamble: str | None
    dialect: Dialect
    local: Locals
    content: Sequence[Code | Enclosure]
    expects: list[str]  # The headers that a fragment's host must include.
    formatted: bool
    optimize: Goal
    block_comments: bool

    def comment(self, line: str) -> str:
        return f"/* {line} */" if self.block_comments else f"// {line}"

    def text(self, folder: Path, shown_name: str) -> FileText:
        text, styles = self._laid_out(folder, shown_name)
        return FileText(syntax.with_block_comments(text) if self.block_comments else text, styles)

    def _laid_out(self, folder: Path, shown_name: str) -> FileText:
        # Imported late, since listing the outputs needs neither Jinja nor clang-format.
        from enumsmith.targets.c import formatter
        from enumsmith.targets.c.render import Renderer

        renderer = Renderer(self.dialect, self.local)
        paragraphs = _paragraphs(self.content, renderer.emit, "", "")
        if not (self.formatted and paragraphs):
            text = "".join(paragraph.text for paragraph in paragraphs)
            return FileText(renderer.tables.restore(text), [])
        styles = style_files.files(folder)
        formatted = [
            formatter.format_code(piece, styles, self.dialect.cpp, self.optimize, shown_name)
            for piece in pieces.cut(paragraphs)
        ]
        return FileText(renderer.tables.restore(pieces.join(formatted)), styles)


def _paragraphs(
    content: Sequence[Code | Enclosure], emit: Callable[[Code], str], openings: str, closings: str
) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for part in content:
        if paragraphs:
            paragraphs[-1] = _followed_by(paragraphs[-1], "\n")
        if isinstance(part, Code):
            paragraphs.append(Paragraph(emit(part), openings, closings))
            continue
        opening, closing = emit(part.bracket).split(INSIDE)
        inner = _paragraphs(part.content, emit, openings + opening, closing + closings)
        inner[0] = Paragraph(opening + inner[0].text, openings, closings)
        inner[-1] = _followed_by(inner[-1], closing)
        paragraphs += inner
    return paragraphs


def _followed_by(paragraph: Paragraph, text: str) -> Paragraph:
    return paragraph._replace(text=paragraph.text + text)
