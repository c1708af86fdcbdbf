"""Where each file of a schema goes, and the paths that cannot stand together."""

import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Position, Report, quote
from enumsmith.model import Enum, Schema
from enumsmith.workspace import paths


class Destination(NamedTuple):
    at: Position
    schema: Path
    file: str  # As the schema names it.
    declared: Path  # Its banner and its style follow from this place.
    path: Path  # Where it is written.
    name: str  # The same, for messages.


class Built(NamedTuple):
    destination: Destination
    content: bytes
    styles: list[Path]  # The files that laid it out.
    templates: Sequence[Path]  # The user's own, from which it was rendered.
    scanned: Sequence[Enum] = ()  # Those of its enums that `scan` read.
    headers: Sequence[Path] = ()  # The files on which its schema's scanned enums rest.

    @property
    def inputs(self) -> list[Path]:
        """All the files on which its content rests."""
        return [self.destination.schema, *self.shaped_by, *self.headers]

    @property
    def shaped_by(self) -> list[Path]:
        return [*map(paths.located, self.styles), *self.templates]


def of(schema: Schema, path: Path, out_dir: str | None) -> list[Destination]:
    found = []
    for output in schema.outputs:
        for name, at in output.files:
            folder, file = paths.on_disk(schema.output_dir), paths.on_disk(name)
            declared = Path(os.path.normpath(path.parent / folder / file))
            written = paths.located(declared if out_dir is None else Path(out_dir, file))
            shown = paths.shown(written) if out_dir is None else Path(out_dir, file).as_posix()
            found.append(Destination(at, path, name, declared, written, shown))
    return found


def check_templates(outputs: list[Built], report: Report) -> None:
    """If a template were also an output, one run would not make the files fresh."""
    declared = {paths.located(built.destination.declared) for built in outputs}
    for built in outputs:
        for path in declared.intersection(built.templates):
            message = f"this output's template {quote(paths.shown(path))} is itself an output"
            report.error(built.destination.at, message, "rename one of them")


def check(destinations: list[Destination], report: Report) -> None:
    first: dict[str, Destination] = {}
    for one in destinations:
        key = unicodedata.normalize("NFC", str(one.path)).casefold()
        if (rival := first.setdefault(key, one)) is one:
            continue
        if rival.path == one.path:
            message = f"two outputs have the path {quote(one.name)}"
        else:
            message = (
                f"{quote(one.name)} and {quote(rival.name)} differ only in letter case, "
                "so on Windows and macOS they are one file"
            )
        report.error(one.at, message, f"rename this one, or the one at {rival.at}")
    files = {one.path for one in destinations}
    for one in destinations:
        if not files.isdisjoint(one.path.parents):
            report.error(one.at, f"a folder of {quote(one.name)} is itself an output")
