"""All the files that `--apply` writes, and the same as a patch."""

import difflib
import io
import os
from functools import partial
from pathlib import Path

from enumsmith import pipeline
from enumsmith.diagnostics import Report, error, whole_file
from enumsmith.importer.migrate import edits
from enumsmith.importer.migrate.document import Draft
from enumsmith.workspace import destinations, paths, textfile


def new_contents(draft: Draft, schema_name: str) -> dict[Path, bytes]:
    """In the order to write them in: no source then includes a file that is not there."""
    path, report = paths.located(schema_name), Report()
    schema = draft.schema._replace(name=path.stem)
    places = destinations.of(schema, path, None)
    destinations.check(places, report)
    built = pipeline.build([pipeline.Loaded(schema, places)], report)
    for one in built:
        place = one.destination
        if os.path.lexists(place.path) and not draft.places[place.file].whole:
            report.error(
                whole_file(place.name),
                "the file exists",
                "move it away, or put the schema elsewhere",
            )
    report.raise_errors()
    contents = {path: draft.text.encode(), **{one.destination.path: one.content for one in built}}
    for file, own in edits.of_draft(draft).items():
        name = file.source.name
        contents[Path(os.path.realpath(name))] = textfile.rewritten(
            name, partial(edits.applied, edits=own)
        )
    return contents


def patch(contents: dict[Path, bytes]) -> bytes:
    """For `git apply`, in the working directory."""
    pieces = []
    for path, new in contents.items():
        name = os.path.relpath(path).replace(os.sep, "/")
        old = path.read_bytes() if path.exists() else None
        if name.startswith("../"):
            message = "a patch cannot name a file outside the working directory"
            raise error(whole_file(name), message, "run from a folder above it, or use --apply")
        if b"\0" in (old or b""):
            raise error(whole_file(name), "a patch cannot change UTF-16 or UTF-32", "use --apply")
        labels = ["/dev/null" if old is None else f"a/{name}", f"b/{name}"]
        # A tab ends a name that holds a space.
        first, second = (os.fsencode(label + "\t" * (" " in label)) for label in labels)
        for line in difflib.diff_bytes(
            difflib.unified_diff, _lines(old or b""), _lines(new), first, second
        ):
            pieces.append(
                line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
            )
    return b"".join(pieces)


def _lines(content: bytes) -> list[bytes]:
    return io.BytesIO(content).readlines()
