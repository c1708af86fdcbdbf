"""Planned files to text: rendered through the templates, and then formatted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import jinja2

from enumsmith import parallel
from enumsmith.diagnostics import Error
from enumsmith.targets import jinja
from enumsmith.targets.c import clang_format
from enumsmith.targets.c.builder import SharedHelper
from enumsmith.targets.c.clang_format import Batcher, FormatOptions, Paragraph, SharedPieces
from enumsmith.targets.c.nodes import INSIDE, Block, CFile, Code, Expression, Function, Statements
from enumsmith.targets.c.syntax import (
    Dialect,
    Locals,
    comment_lines,
    comment_text,
    escapes_comment,
    indent_code,
    message_literal,
    nested_tests,
    operand,
    readable_literal,
    string_literal,
    with_block_comments,
)
from enumsmith.targets.target import FileText, PlacedFile

_renderer: ContextVar["Renderer"] = ContextVar("renderer")

# The empty comment keeps any style from joining the line to another.
_PLACEHOLDER = "enumsmith_table_{}; //\n"
_FORMATTED_PLACEHOLDER = re.compile(r"^([ \t]*)enumsmith_table_(\d+);.*\n", re.MULTILINE)


class Placeholders:
    """Tables that are kept out of the code while it is formatted.

    clang-format can take a gigabyte over one large table, even where it is told to leave it alone.
    """

    def __init__(self) -> None:
        self.tables: list[str] = []

    def add(self, table: str) -> str:
        """The line that stands for `table`."""
        self.tables.append(table)
        return _PLACEHOLDER.format(len(self.tables) - 1)

    def restore(self, code: str) -> str:
        """Put each table back, indented as its line is."""
        return _FORMATTED_PLACEHOLDER.sub(
            lambda line: indent_code(self.tables[int(line[2])], line[1]), code
        )


class Renderer:
    """Renders one file. In a template, `c` is its dialect, and `emit` renders a piece of code."""

    def __init__(self, dialect: Dialect, local: Locals) -> None:
        self.dialect = dialect
        self.local = local
        self.tables = Placeholders()

    def emit(self, code: Expression | Statements | None) -> str:
        if code is None or isinstance(code, str):
            return code or ""
        if not isinstance(code, Code):
            return "".join(map(self.emit, code))
        outer = self.local
        if isinstance(code, Function):
            self.local = code.local
        _renderer.set(self)
        text: str = getattr(_macros(code.template, self.dialect), type(code).__name__)(code)
        self.local = outer
        return text


class _CurrentLocals:
    """`local["size"]` in a template. In Jinja, a subscript is much faster than a call."""

    def __getitem__(self, name: str) -> str:
        return _renderer.get().local[name]


class _Formatting(NamedTuple):
    """A file whose pieces are with the batcher."""

    file: CFile
    options: FormatOptions
    own: list[str]
    shared: SharedPieces
    tables: Placeholders


def render_files(files: Sequence[PlacedFile[CFile]]) -> list[FileText | Error]:
    styles_of = cache(clang_format.style_files)
    started: list[_Formatting | FileText | Error] = []
    # One group of files is formatted while the next is rendered.
    with ThreadPoolExecutor(min(4, parallel.cores())) as pool:
        batcher = Batcher(pool)
        for placed in files:
            file = placed.file
            if not (file.formatted and file.content):
                started.append(FileText(_with_comment_style(_render_unformatted(file), file), []))
                continue
            try:
                found = tuple(styles_of(placed.folder))
            except Error as failure:
                started.append(failure)
                continue
            started.append(
                _start_formatting(
                    placed, FormatOptions(found, file.dialect.cpp, file.optimize), batcher
                )
            )
        batcher.flush()
    return [
        _finish_formatting(each, batcher) if isinstance(each, _Formatting) else each
        for each in started
    ]


def _render_unformatted(file: CFile) -> str:
    renderer = Renderer(file.dialect, file.local)
    paragraphs = _paragraphs(file.content, renderer, None)
    return renderer.tables.restore("".join(paragraph.text for paragraph in paragraphs))


def _start_formatting(
    placed: PlacedFile[CFile], options: FormatOptions, batcher: Batcher
) -> _Formatting:
    file = placed.file
    renderer, shared = Renderer(file.dialect, file.local), SharedPieces()
    own = clang_format.cut_pieces(_paragraphs(file.content, renderer, shared))
    for piece in [*own, *shared.pieces]:
        batcher.add(piece, options, placed.destination.name)
    return _Formatting(file, options, own, shared, renderer.tables)


def _finish_formatting(started: _Formatting, batcher: Batcher) -> FileText | Error:
    try:
        own = [batcher.result(piece, started.options) for piece in started.own]
        shared = [batcher.result(piece, started.options) for piece in started.shared.pieces]
    except Error as failure:
        return failure
    text = started.tables.restore(clang_format.with_shared(clang_format.join_pieces(own), shared))
    return FileText(_with_comment_style(text, started.file), list(started.options.styles))


def _with_comment_style(text: str, file: CFile) -> str:
    return with_block_comments(text) if file.block_comments else text


def _paragraphs(
    content: Sequence[Code | Block],
    renderer: Renderer,
    shared: SharedPieces | None,
    openings: str = "",
    closings: str = "",
) -> list[Paragraph]:
    """Shared helpers go into `shared`, if it is given."""
    paragraphs: list[Paragraph] = []
    for part in content:
        if paragraphs:
            paragraphs[-1] = _followed_by(paragraphs[-1], "\n")
        if isinstance(part, Code):
            paragraph = Paragraph(renderer.emit(part), openings, closings)
            if shared and isinstance(part, SharedHelper):
                paragraph = shared.take(paragraph)
            paragraphs.append(paragraph)
            continue
        opening, closing = renderer.emit(part.bracket).split(INSIDE)
        inner = _paragraphs(part.content, renderer, shared, openings + opening, closing + closings)
        inner[0] = Paragraph(opening + inner[0].text, openings, closings)
        inner[-1] = _followed_by(inner[-1], closing)
        paragraphs += inner
    return paragraphs


def _followed_by(paragraph: Paragraph, text: str) -> Paragraph:
    return paragraph._replace(text=paragraph.text + text)


@cache
def _macros(template: str, dialect: Dialect) -> Any:
    """Setting a template up costs more than using it, so the files of a dialect share it."""
    context = {
        "c": dialect,
        "size_t": dialect.size_t,
        "u64": dialect.uint(64),
        "inside": INSIDE,
        "emit": lambda code: _renderer.get().emit(code),
        "local": _CurrentLocals(),
        "placeholder": lambda *table: _renderer.get().tables.add(*table),
    }
    return _environment().get_template(template).make_module(context)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja.environment("c", _with_locals)
    environment.filters.update(
        c_string=readable_literal,
        bare_c_string=string_literal,
        comment_text=comment_text,
        escapes_comment=escapes_comment,
        wrapped=_number_lines,
        c_message=message_literal,
        comment_lines=comment_lines,
        indent_code=indent_code,
        nested_tests=nested_tests,
        operand=operand,
        runs=_runs,
    )
    return environment


def _with_locals(text: str) -> str:
    """In a template, `$size` is a local name, which changes if the user's code has it too."""
    return re.sub(r"\$(\w+)", r'{{ local["\1"] }}', text)


def _runs(rows: Iterable[Any]) -> Iterator[tuple[str | None, list[Any]]]:
    return ((condition, list(run)) for condition, run in groupby(rows, lambda row: row.condition))


def _number_lines(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    """The same count on each line, so that a change of one number stays on its line."""
    count = 20 if max(numbers) < 1000 else 10
    return (numbers[start : start + count] for start in range(0, len(numbers), count))
