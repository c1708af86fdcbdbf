"""Where the templates are, and how Jinja is set up for them."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import jinja2
from jinja2 import compiler, nodes

from enumsmith import __version__

_PACKAGE = Path(__file__).parents[1]


def environment(folder: str, prepare: Callable[[str], str] = str) -> jinja2.Environment:
    """For one folder of templates/. `prepare` may change a template's text as it is read."""
    # A wheel holds the templates inside the package, and a checkout holds them at its top.
    root = _PACKAGE / "templates"
    if not root.is_dir():
        root = _PACKAGE.parents[1] / "templates"

    def load(name: str) -> tuple[str, str, Callable[[], bool]]:
        path = root / folder / name
        return prepare(path.read_text(encoding="utf-8")), str(path), lambda: True

    made = jinja2.Environment(
        loader=jinja2.FunctionLoader(load),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        bytecode_cache=_bytecode_cache(),
    )
    made.code_generator_class = _DirectCalls
    return made


class _DirectCalls(compiler.CodeGenerator):
    """Jinja asks at each call whether it should pass a context, which none of ours takes."""

    def visit_Call(
        self, node: nodes.Call, frame: compiler.Frame, forward_caller: bool = False
    ) -> None:
        self.visit(node.node, frame)
        self.write("(*()")  # Each argument is written with a comma before it.
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")

    def visit_CondExpr(self, node: nodes.CondExpr, frame: compiler.Frame) -> None:
        node.expr2 = node.expr2 or nodes.Const("")  # Faster than an undefined object.
        super().visit_CondExpr(node, frame)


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
        return _OptionalCache(pattern=f"enumsmith-{__version__}-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None
