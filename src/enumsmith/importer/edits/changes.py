"""All the files that `--apply` writes, and the same as a patch."""

import difflib
import io
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from enumsmith import pipeline
from enumsmith.diagnostics import Report, error, whole_file
from enumsmith.importer.draft.document import Draft
from enumsmith.importer.edits import source_edits, splicing, tidying
from enumsmith.importer.edits.splicing import Edit
from enumsmith.tables.syntax.definitions import CodeFile
from enumsmith.workspace import banner, paths
from enumsmith.workspace.files import read_source, rewritten
from enumsmith.workspace.outputs import check_destinations, destinations_of


def new_contents(draft: Draft, schema_name: str) -> dict[Path, bytes]:
    """In the order to write them in: no source then includes a file that is not there."""
    path, report = paths.located(schema_name), Report()
    schema = draft.schema._replace(name=path.stem)
    on_disk = destinations_of(schema, path, None)
    check_destinations(on_disk, report)
    built = pipeline.build([pipeline.Loaded(schema, on_disk)], report)
    for one in built:
        destination, plan = one.destination, draft.outputs[one.destination.file]
        is_ours = plan.whole or banner.schema_of_file(destination.path, destination.path) == path
        if os.path.lexists(destination.path) and not is_ours:
            hint = "move it away, or put the schema elsewhere"
            report.error(whole_file(destination.name), "the file exists", hint)
    report.raise_errors()
    contents = {path: draft.text.encode(), **{one.destination.path: one.content for one in built}}
    edits = source_edits.of_draft(draft)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        edited = pool.map(partial(_edited, draft), edits, edits.values())
        for file, content in zip(edits, edited, strict=True):
            contents[Path(os.path.realpath(file.source.name))] = content
    return contents


def _edited(draft: Draft, file: CodeFile, edits: list[Edit]) -> bytes:
    name = file.source.name
    fragments = [o.name for o in draft.outputs.values() if o.file is file and o.is_fragment]
    return rewritten(
        name, lambda old: tidying.tidied(old, splicing.applied(old, edits), name, fragments)
    )


def check_unchanged(draft: Draft) -> None:
    """A run can take minutes, and its edits fit only the text that it read."""
    for source in {output.file.source for output in draft.outputs.values() if output.is_edit}:
        if read_source(source.name, lenient=True).text != source.text:
            raise error(whole_file(source.name), "the file changed during the import", "run again")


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
