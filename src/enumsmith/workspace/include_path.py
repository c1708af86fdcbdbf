"""The folders that a compiler must search, for outputs to find the headers that were scanned."""

import os
from collections.abc import Sequence
from pathlib import Path

from enumsmith.diagnostics import error
from enumsmith.model import Schema
from enumsmith.workspace import paths
from enumsmith.workspace.destinations import Destination


def folders(schema: Schema, places: Sequence[Destination]) -> list[Path]:
    """A build asks once, so these also serve the enums and headers that are added later."""
    if not (scan := schema.scan):
        return []
    read = dict.fromkeys([*scan.folders, *(file.parent for file in scan.files)])
    relative = [one for one in read if not any(map(one.is_relative_to, scan.include_dirs))]
    headers = (header for enum in schema.enums if enum.scanned for header in enum.scanned.headers)
    if not relative and any(header.is_from_output_dir for header in headers):
        relative = list(read)  # One of `include_dirs` hides a header of a later one.
    found = list(scan.include_dirs)
    for place in places if relative else ():
        start = _start_of_relative_paths(place, relative)
        if start != place.path.parent:  # A compiler looks beside the including file by itself.
            found.append(start)
    return found


def _start_of_relative_paths(place: Destination, header_folders: Sequence[Path]) -> Path:
    """A folder from which the output's #includes lead where they do from its declared place.

    Each goes up to a parent and down from there, so any folder at the same depth under the
    nearest such parent will do. It must exist when the compiler runs, for `..` to lead out of it.
    """
    declared, written = place.declared.parent, place.path.parent
    parents = {parent for folder in header_folders for parent in (folder, *folder.parents)}
    nearest = next((one for one in (declared, *declared.parents) if one in parents), declared)

    def serves(folder: Path) -> bool:
        return folder.is_relative_to(nearest) and len(folder.parts) == len(declared.parts)

    if serves(written):
        return written
    for folder in (declared, *place.schema.parents, *written.parents, *sorted(parents)):
        if serves(folder) and (os.path.isdir(folder) or folder in written.parents):
            return folder
    try:
        declared.mkdir(parents=True)
    except OSError as cause:
        message = (
            f"this output includes headers by their paths from {paths.shown(declared)}, "
            f"and that folder cannot be made: {cause.strerror}"
        )
        raise error(place.at, message, "list the headers' folder in 'include_dirs'") from None
    return declared
