"""Writes the files of `--apply` so that a second run can finish what a killed one began.

Once a source has lost its table, reading it again could not give the same schema.
"""

import base64
import hashlib
import json
import os
from pathlib import Path

from enumsmith.diagnostics import error, os_error, whole_file
from enumsmith.workspace import paths
from enumsmith.workspace.files import delete_file, sweep_temporaries, write_files


def write(contents: dict[Path, bytes], schema: str) -> None:
    journal = _path(schema)
    entries = [
        [os.path.relpath(path, journal.parent), _digest(path), base64.b64encode(content).decode()]
        for path, content in contents.items()
    ]
    sweep_temporaries({path.parent for path in contents})
    write_files({journal: json.dumps(entries).encode(), **contents})
    delete_file(journal)


def unfinished(schema: str) -> dict[Path, bytes] | None:
    """What a run that was stopped has still to write, if there was one."""
    journal = _path(schema)
    if not paths.is_file(journal):
        return None
    try:
        entries = [
            (Path(os.path.normpath(journal.parent / name)), old, base64.b64decode(new))
            for name, old, new in json.loads(journal.read_bytes())
        ]
    except (OSError, TypeError, ValueError):
        message = "cannot read this record of an import that was stopped"
        raise error(whole_file(paths.shown(journal)), message, "delete it") from None
    contents = {}
    for path, old, new in entries:
        if (now := _digest(path)) == hashlib.sha256(new).hexdigest():
            continue
        if now not in (old, None):
            message = "the file has changed since an import that would write it was stopped"
            hint = f"undo that change, or give up the rest and delete {paths.shown(journal)}"
            raise error(whole_file(paths.shown(path)), message, hint)
        contents[path] = new
    return contents


def _path(schema: str) -> Path:
    path = paths.located(schema)
    return path.with_name(f".{path.name}.unfinished")


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() if paths.is_file(path) else None
    except OSError as cause:
        raise os_error(paths.shown(path), "read the file", cause) from None
