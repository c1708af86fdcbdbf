"""Jinja as a user's template meets it: it reaches only its data, and no mistake passes silently."""

import os
import posixpath
import traceback
from collections.abc import Generator
from pathlib import Path
from typing import Any, NoReturn, cast

import jinja2
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from enumsmith.diagnostics import Diagnostic, Error, Position, Source, did_you_mean, error, quote
from enumsmith.naming import CASE_STYLES
from enumsmith.schema import rules
from enumsmith.targets.c.syntax import string_literal
from enumsmith.workspace import paths
from enumsmith.workspace.files import read_source
from enumsmith.workspace.views import DiskView

_MOST_MEGABYTES = 64
_MOST_BYTES = _MOST_MEGABYTES * 2**20
_TOO_LARGE = f"the output is larger than the limit of {_MOST_MEGABYTES} MB"
_PRINTABLE = (str, int, float, list, tuple, dict, jinja2.Undefined)


class TemplateLoader(jinja2.BaseLoader):
    """Reads one output's template, and those that it includes or imports.

    `template` is a path from `folder`, and `at` is where the schema gives it.
    """

    def __init__(self, folder: Path, template: str, at: Position, view: DiskView) -> None:
        first = paths.located(os.path.normpath(folder / paths.on_disk(template)))
        if not paths.is_file(view.file_to_read(first)):
            hint = "a template's path is relative to the schema"
            raise error(at, f"found no template at {quote(template)}", hint)
        self.folder = first.parent
        self.first_name = posixpath.basename(posixpath.normpath(template))
        self.view = view
        self.files: dict[Path, Source] = {}  # All that were read.

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        name = posixpath.normpath(template)
        if rules.file_name(name):
            message = f"{quote(template)} is no path into the template's folder"
            raise jinja2.TemplateError(f"{message}, {paths.shown(self.folder)}")
        path = paths.located(self.folder / paths.on_disk(name))
        file = self.view.file_to_read(path)
        if not paths.is_file(file):
            raise jinja2.TemplateNotFound(template, f"found no template at {paths.shown(path)}")
        source = read_source(
            paths.shown(path), most_megabytes=rules.MOST_SCHEMA_MEGABYTES, file_to_read=file
        )
        self.files[path] = source
        return source.text, str(path), None


class NullField:
    """None, for one field. It cannot become the text "None", through `~`, `join` or any filter."""

    def __init__(self, field: str) -> None:
        self._field = field

    def __bool__(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return other is None or isinstance(other, NullField)

    def __hash__(self) -> int:
        return hash(None)

    def __repr__(self) -> NoReturn:
        message = f"{quote(self._field)} is null here, so it cannot be printed"
        cure = "leave out enums with unknown numbers" if self._field == "value" else 'add: or ""'
        raise error(None, message, f"test it with 'is none', or {cure}")


class UnknownNumber(NullField):
    """Only `is none` may ask of it. To any other test, an answer would be a guess."""

    def __bool__(self) -> NoReturn:
        self.__repr__()

    def __eq__(self, other: object) -> NoReturn:
        self.__repr__()

    __hash__ = NullField.__hash__


class _Undefined(jinja2.StrictUndefined):
    __repr__ = jinja2.StrictUndefined.__str__  # Printing it inside a list must fail too.


class Printed(str):
    """What a `{{ }}` gave, as against the template's own text."""

    def __str__(self) -> "Printed":
        return self


class Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset(["*"])

    def __init__(self, loader: jinja2.BaseLoader) -> None:
        super().__init__(
            loader=loader,
            undefined=_Undefined,
            finalize=_printed,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self.filters.update(c_string=lambda text: string_literal(str(text)), style=_styled)
        self.tests["none"] = lambda value: value is None or isinstance(value, NullField)
        self.policies["json.dumps_kwargs"] = {"default": _null_in_json, "sort_keys": True}
        # An output that differs from run to run is always stale.
        del self.filters["random"], self.globals["lipsum"]

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A field comes before a method, so that a column may be named `items` or `keys`."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        if isinstance(obj, dict) and not hasattr(obj, attribute):
            near = did_you_mean(attribute, map(str, obj), "'enumsmith dump' shows the data")
            return self.undefined(f"there is no field {quote(attribute)}; {near}")
        return super().getattr(obj, attribute)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        for repeated, times in ((left, right), (right, left)):
            is_repetition = isinstance(repeated, str | list | tuple) and isinstance(times, int)
            if is_repetition and len(repeated) * times > _MOST_BYTES:
                raise error(None, _TOO_LARGE)
        return super().call_binop(context, operator, left, right)

    def pieces(self, template: jinja2.Template, names: dict[str, Any]) -> list[str]:
        rendering = cast(Generator[str, None, None], template.generate(names))
        pieces, size = [], 0
        for piece in rendering:
            try:
                size += len(piece.encode(errors="surrogateescape"))
                if size > _MOST_BYTES:
                    raise error(None, _TOO_LARGE)
            except (Error, UnicodeError) as cause:
                rendering.throw(cause)  # Thrown there, its traceback has the template's line.
            pieces.append(piece)
        return pieces


def render_file(loader: TemplateLoader, **names: Any) -> str:
    """`names` are seen by every template, even an imported one."""
    sandbox = Sandbox(loader)
    sandbox.globals.update(with_nulls(names))
    try:
        return "".join(sandbox.pieces(sandbox.get_template(loader.first_name), {}))
    except Exception as cause:
        at, message, hint, _ = described(cause)
        raise error(at or _place(cause, loader.files), message, hint) from None


def _place(cause: Exception, files: dict[Path, Source]) -> Position:
    """The innermost line of a template, which Jinja puts in the traceback."""
    at = Position(next(iter(files.values())))
    for frame, number in traceback.walk_tb(cause.__traceback__):
        if source := files.get(Path(frame.f_code.co_filename)):
            line = source.line(number)
            at = Position(source, number, len(line) - len(line.lstrip()) + 1, len(line.strip()))
    return at


def described(cause: Exception) -> Diagnostic:
    if isinstance(cause, Error):
        return cause.diagnostics[0]
    if isinstance(cause, RecursionError):
        return Diagnostic(None, "this nests too deeply; a template or a macro may be using itself")
    message = cause.message if isinstance(cause, jinja2.TemplateError) else str(cause)
    return Diagnostic(None, message or type(cause).__name__)


def with_nulls(value: Any, field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: with_nulls(own, key) for key, own in value.items()}
    if isinstance(value, list):
        return [with_nulls(own, field) for own in value]
    return NullField(field) if value is None else value


def _printed(value: object) -> Printed:
    if value is None:
        raise error(None, "this is null, so it cannot be printed")
    if not isinstance(value, (*_PRINTABLE, NullField)):
        hint = "call a macro or a method with (), and print several values with '| join'"
        raise error(None, f"a {type(value).__name__} cannot be printed", hint)
    return Printed(value)


def _null_in_json(value: object) -> None:
    if type(value) is not NullField:
        str(value)  # An undefined name gives its own error.
        raise error(None, f"a {type(value).__name__} has no JSON form", "add '| list'")


def _styled(text: object, style: str) -> str:
    if style not in CASE_STYLES:
        raise error(None, f"unknown style {quote(str(style))}", "use " + ", ".join(CASE_STYLES))
    return CASE_STYLES[style](str(text))
