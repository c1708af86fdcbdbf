"""Planned files to text: rendered through the templates, and then formatted."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import jinja2

from enumsmith.diagnostics import Error
from enumsmith.targets import jinja
from enumsmith.targets.c import clang_format
from enumsmith.targets.c.builder import SharedHelper
from enumsmith.targets.c.clang_format import Batcher, FormatOptions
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

# A long file is cut into pieces, so that some are formatted while the next is rendered. Also,
# clang-format takes over a hundred bytes of memory for each byte that it reads at once.
_PIECE_CHARACTERS = 64_000
_LEAST_SHARED = 800  # A shorter helper is formatted faster where it stands.
_MARK = "// cut//\n"  # One short word, which no style wraps.

# The empty comment keeps any style from joining the line to another.
_PLACEHOLDER = "enumsmith_{}_{}; //\n"
_FORMATTED_PLACEHOLDER = re.compile(r"(?m)^([ \t]*)enumsmith_(table|shared)_(\d+);.*\n")


class Renderer:
    """In a template, `c` is the dialect, and `emit` renders a piece of code."""

    def __init__(self, dialect: Dialect) -> None:
        self.local = Locals()
        # These are kept out of the code while it is formatted. clang-format can take a gigabyte
        # over one large table, even where it is told to leave it alone.
        self.tables: list[str] = []
        self._modules: dict[str, Any] = {}
        self._macros: dict[type, Callable[[Any], str]] = {}
        self._context = {
            "c": dialect,
            "size_t": dialect.size_t,
            "u64": dialect.uint(64),
            "inside": INSIDE,
            "emit": self.emit,
            "local": self,
            "placeholder": self._placeholder,
        }

    def emit(self, code: Expression | Statements | None) -> str:
        if isinstance(code, str):
            return code
        if not isinstance(code, Code):
            return "".join(map(self.emit, code or ()))
        macro = self._macros.get(type(code)) or self._load(type(code))
        if not isinstance(code, Function):
            return macro(code)
        outer, self.local = self.local, code.local
        text = macro(code)
        self.local = outer
        return text

    def __getitem__(self, name: str) -> str:
        """`local["size"]` in a template."""
        return self.local[name]

    def _load(self, kind: type[Code]) -> Callable[[Any], str]:
        if kind.template not in self._modules:
            template = _environment().get_template(kind.template)
            self._modules[kind.template] = template.make_module(self._context)
        self._macros[kind] = getattr(self._modules[kind.template], kind.__name__)
        return self._macros[kind]

    def _placeholder(self, table: str) -> str:
        self.tables.append(table)
        return _PLACEHOLDER.format("table", len(self.tables) - 1)


_renderers = cache(Renderer)  # Setting a template up costs more than using it.


def renderer_for(dialect: Dialect, local: Locals) -> Renderer:
    """It serves one file, until the next call."""
    renderer = _renderers(dialect)
    renderer.local, renderer.tables = local, []
    return renderer


def render_files(files: Sequence[PlacedFile[CFile]]) -> list[FileText | Error]:
    styles_of = cache(clang_format.style_files)
    may_join_namespaces = cache(clang_format.may_join_namespaces)
    drafts: list[_Draft | Error] = []
    with Batcher() as batcher:
        for placed in files:
            file, options = placed.file, None
            try:
                if file.formatted and file.content:
                    styles = tuple(styles_of(placed.folder))
                    may_join = may_join_namespaces(styles)
                    options = FormatOptions(styles, file.dialect.cpp, file.optimize, may_join)
                drafts.append(_Draft(placed, options, batcher))
            except Error as failure:
                drafts.append(failure)
        return [draft if isinstance(draft, Error) else draft.finish() for draft in drafts]


class _Draft:
    """A file that is rendered, and whose pieces are with the batcher if it is to be formatted."""

    def __init__(
        self, placed: PlacedFile[CFile], options: FormatOptions | None, batcher: Batcher
    ) -> None:
        self._placed, self._options, self._batcher = placed, options, batcher
        self._renderer = renderer_for(placed.file.dialect, placed.file.local)
        self._tables = self._renderer.tables
        self._helpers: list[str] = []  # Long ones, which many files have. Each is formatted once.
        self._pieces: list[str] = []
        self._rest: list[str] = []  # The text since the last cut.
        self._rest_size = 0
        self._rest_openings = ""
        content = placed.file.content
        # In a piece, too, clang-format must see an include guard only if that holds the whole file.
        end = "#undef ENUMSMITH\n" if len(content) > 1 else ""
        self._write(content, "", end)
        if self._pieces:
            self._cut("", end)
        else:
            self._submit("".join(self._rest))

    def _write(self, content: Sequence[Code | Block], openings: str, closings: str) -> None:
        """`openings` and `closings` are those of the blocks around the content."""
        for index, part in enumerate(content):
            if index:
                self._rest.append("\n")
                if self._options and self._rest_size > _PIECE_CHARACTERS:
                    self._cut(openings, closings)
            if isinstance(part, Block):
                opening, closing = self._renderer.emit(part.bracket).split(INSIDE)
                self._rest.append(opening)
                self._write(part.content, openings + opening, closing + closings)
                self._rest.append(closing)
                continue
            text = self._renderer.emit(part)
            if self._options and isinstance(part, SharedHelper) and len(text) >= _LEAST_SHARED:
                self._helpers.append(_marked(_anonymous(openings), text, _anonymous(closings)))
                self._submit(self._helpers[-1])
                text = _PLACEHOLDER.format("shared", len(self._helpers) - 1)
            self._rest.append(text)
            self._rest_size += len(text)

    def _cut(self, openings: str, closings: str) -> None:
        self._pieces.append(_marked(self._rest_openings, "".join(self._rest), closings))
        self._submit(self._pieces[-1])
        self._rest, self._rest_size, self._rest_openings = [], 0, openings

    def _submit(self, text: str) -> None:
        if self._options:
            self._batcher.add(text, self._options)

    def _formatted(self, text: str) -> str:
        name = self._placed.destination.name
        return self._batcher.result(text, self._options, name) if self._options else text

    def finish(self) -> FileText | Error:
        try:
            if self._pieces:
                pieces = (self._restored(_unmarked(self._formatted(one))) for one in self._pieces)
                # A blank line may precede the last mark.
                text = "".join(pieces).rstrip("\n") + "\n"
            else:
                text = self._restored(self._formatted("".join(self._rest)))
        except Error as failure:
            return failure
        if self._placed.file.block_comments:
            text = with_block_comments(text)
        return FileText(text, list(self._options.styles) if self._options else [])

    def _restored(self, code: str) -> str:
        """With the text of each placeholder."""

        def original(line: re.Match[str]) -> str:
            margin, kind, number = line[1], line[2], int(line[3])
            if kind == "table":
                return indent_code(self._tables[number], margin) if margin else self._tables[number]
            helper = _unmarked(self._formatted(self._helpers[number]))
            # A style may have set a blank line between a helper and its mark.
            return self._restored(helper.strip("\n") + "\n")

        return _FORMATTED_PLACEHOLDER.sub(original, code) if "enumsmith_" in code else code


def _marked(openings: str, text: str, closings: str) -> str:
    """Text to format by itself, in the blocks that decide its indentation."""
    return openings + _MARK + text + _MARK + closings


def _unmarked(piece: str) -> str:
    first, *_, last = re.finditer(r"// *cut//\n", piece)  # The user's code may have more.
    return piece[first.end() : last.start()].rstrip(" \t")


def _anonymous(delimiters: str) -> str:
    """Without the digests, so that they are the same in every file."""
    return re.sub(r"\b\w+_[0-9A-Fa-f]{8}\b", "enumsmith", delimiters)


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
