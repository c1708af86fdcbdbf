"""Where each file of a schema goes, and the paths that cannot stand together."""

import os
import unicodedata
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Position, Report, quote
from enumsmith.model.outputs import Schema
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
    styles: list[Path]  # The files besides its schema that shaped it.


def of(schema: Schema, path: Path, out_dir: str | None) -> list[Destination]:
    found = []
    for output in schema.outputs:
        for name, at in output.files:
            # A name in a schema is UTF-8 on the disk too, whatever the locale.
            folder, file = (os.fsdecode(text.encode()) for text in (schema.output_dir, name))
            declared = Path(os.path.normpath(path.parent / folder / file))
            written = paths.located(declared if out_dir is None else Path(out_dir, file))
            shown = paths.shown(written) if out_dir is None else Path(out_dir, file).as_posix()
            found.append(Destination(at, path, name, declared, written, shown))
    return found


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
