"""Code to text, through the templates."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from enumsmith.targets.c import syntax
from enumsmith.targets.c.code import INSIDE, Code, Expression, Function, Statements
from enumsmith.targets.c.dialect import Dialect
from enumsmith.targets.c.names import Locals
from enumsmith.targets.c.set_aside import SetAside

_PACKAGE = Path(__file__).parents[2]


class Renderer:
    """Renders one file. In a template, `c` is its dialect, and `emit` renders a piece of code."""

    def __init__(self, dialect: Dialect, local: Locals) -> None:
        self.local = local
        self.tables = SetAside()
        self._modules: dict[str, Any] = {}
        self._context = {
            "c": dialect,
            "size_t": dialect.size_t,
            "u64": dialect.uint(64),
            "inside": INSIDE,
            "emit": self.emit,
            "local": lambda name: self.local[name],
            "set_aside": self.tables.add,
        }

    def emit(self, code: Expression | Statements | None) -> str:
        if code is None or isinstance(code, str):
            return code or ""
        if not isinstance(code, Code):
            return "".join(map(self.emit, code))
        outer = self.local
        if isinstance(code, Function):
            self.local = code.local
        text: str = getattr(self._module(code.template), type(code).__name__)(code)
        self.local = outer
        return text

    def _module(self, template: str) -> Any:
        if template not in self._modules:
            self._modules[template] = (
                _environment().get_template(template).make_module(self._context)
            )
        return self._modules[template]


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_load),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_bytecode_cache(),
    )
    environment.filters.update(
        c_string=syntax.readable_literal,
        bare_c_string=syntax.string_literal,
        comment_text=syntax.comment_text,
        wrapped=_wrapped,
        c_message=syntax.message_literal,
        comment_lines=syntax.comment_lines,
        indent_code=syntax.indent,
        operand=syntax.operand,
        runs=_runs,
    )
    return environment


def _load(name: str) -> str:
    """In a template, `$size` is a local name, which changes if the user's code has it too."""
    # A wheel holds the templates inside the package, and a checkout holds them at its top.
    folder = _PACKAGE / "templates"
    if not folder.is_dir():
        folder = _PACKAGE.parents[1] / "templates"
    text = (folder / "c" / name).read_text(encoding="utf-8")
    return re.sub(r"\$(\w+)", r'{{ local("\1") }}', text)


def _runs(rows: Iterable[Any]) -> Iterator[tuple[str | None, list[Any]]]:
    return ((condition, list(run)) for condition, run in groupby(rows, lambda row: row.condition))


def _wrapped(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    """The same count on each line, so that a change of one number stays on its line."""
    count = 20 if max(numbers) < 1000 else 10
    return (numbers[start : start + count] for start in range(0, len(numbers), count))


class _OptionalCache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than most runs. A cache that fails costs only that."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)


def _bytecode_cache() -> jinja2.BytecodeCache | None:
    try:
        return _OptionalCache(pattern=f"enumsmith-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None
