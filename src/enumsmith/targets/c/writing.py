"""Planned files to text: rendered, formatted, and with their tables put back."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from enumsmith.diagnostics import Error
from enumsmith.targets.c import formatter, pieces, styles, syntax
from enumsmith.targets.c.code import INSIDE, Code
from enumsmith.targets.c.file import CFile, Enclosure
from enumsmith.targets.c.formatter import Manner
from enumsmith.targets.c.pieces import Paragraph
from enumsmith.targets.c.render import Renderer
from enumsmith.targets.c.set_aside import SetAside
from enumsmith.targets.target import FileText, PlacedFile

# Starting clang-format costs as much as formatting a small file, so small files go together.
_GROUP_CHARACTERS = 16_000


class _Rendered(NamedTuple):
    placed: PlacedFile[CFile]
    paragraphs: list[Paragraph]
    tables: SetAside

    @property
    def text(self) -> str:
        return "".join(paragraph.text for paragraph in self.paragraphs)


def texts(files: Sequence[PlacedFile[CFile]]) -> list[FileText | Error]:
    # One group is formatted while the next is rendered.
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        jobs = [pool.submit(_finish_group, group) for group in _groups(files)]
    return [text for job in jobs for text in job.result()]


def unformatted(file: CFile) -> str:
    renderer = Renderer(file.dialect, file.local)
    paragraphs = _paragraphs(file.content, renderer.emit, "", "")
    return renderer.tables.restore("".join(paragraph.text for paragraph in paragraphs))


def _groups(files: Sequence[PlacedFile[CFile]]) -> Iterator[list[_Rendered]]:
    """Runs of files that are formatted alike. A large file stands alone."""
    group: list[_Rendered] = []
    for placed in files:
        renderer = Renderer(placed.file.dialect, placed.file.local)
        paragraphs = _paragraphs(placed.file.content, renderer.emit, "", "")
        rendered = _Rendered(placed, paragraphs, renderer.tables)
        is_full = sum(len(each.text) for each in [*group, rendered]) > _GROUP_CHARACTERS
        if group and (is_full or _setting(rendered) != _setting(group[0])):
            yield group
            group = []
        group.append(rendered)
    if group:
        yield group


def _setting(rendered: _Rendered) -> object:
    file = rendered.placed.file
    return rendered.placed.folder, file.dialect.cpp, file.optimize, _is_formatted(rendered)


def _is_formatted(rendered: _Rendered) -> bool:
    return rendered.placed.file.formatted and bool(rendered.paragraphs)


def _finish_group(group: list[_Rendered]) -> list[FileText | Error]:
    first = group[0].placed
    if not _is_formatted(group[0]):
        return [FileText(_completed(rendered, rendered.text), []) for rendered in group]
    try:
        manner = Manner(styles.files(first.folder), first.file.dialect.cpp, first.file.optimize)
        together = formatter.format_together([rendered.text for rendered in group], manner)
    except Error as failure:
        return [failure] * len(group)
    if together is None:
        return [_finish_alone(rendered, manner) for rendered in group]
    return [
        FileText(_completed(rendered, text), manner.styles)
        for rendered, text in zip(group, together, strict=True)
    ]


def _finish_alone(rendered: _Rendered, manner: Manner) -> FileText | Error:
    try:
        formatted = [
            formatter.format_code(piece, manner, rendered.placed.shown_name)
            for piece in pieces.cut(rendered.paragraphs)
        ]
    except Error as failure:
        return failure
    return FileText(_completed(rendered, pieces.join(formatted)), manner.styles)


def _completed(rendered: _Rendered, text: str) -> str:
    text = rendered.tables.restore(text)
    return syntax.with_block_comments(text) if rendered.placed.file.block_comments else text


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
