"""Where the templates are, and how Jinja is set up for them."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import jinja2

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

    return jinja2.Environment(
        loader=jinja2.FunctionLoader(load),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        bytecode_cache=_bytecode_cache(),
    )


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
