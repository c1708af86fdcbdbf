"""What a build tool is told: the depfile, the folders to watch, and the include path."""

import os
import re
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from enumsmith.diagnostics import error
from enumsmith.model import ScanInputs, Schema
from enumsmith.workspace import banner, paths
from enumsmith.workspace.files import walk_files
from enumsmith.workspace.outputs import Destination

# What CMake, Meson and GN leave at the top of a build folder, and what stands beside the sources.
_BUILD_MARKS = ("CMakeCache.txt", "meson-private", "args.gn")
_SOURCE_MARKS = ("CMakeLists.txt", "meson.build", "BUILD.gn")
_INPUT = rb"(?:[A-Za-z]:)?/(?:\\ |[^ \n])*"
_DEPFILE = rb".+:(?: \\\n  %b)+\n(?:\n%b:\n)*" % (_INPUT, _INPUT)


def depfile_text(
    targets: Sequence[str], files: Sequence[Path], folders: Sequence[Path], *, bare: bool
) -> bytes:
    """A folder's time changes when a file is added to it, or deleted."""
    names = [_escaped(str(path)) for path in files]
    # Without the slash, Make's built-in rules would take net/ for a program to link from net.c.
    names += [_escaped(os.path.join(path, "")) for path in folders]
    rule = " ".join(map(_escaped, targets)) + ":" + "".join(f" \\\n  {name}" for name in names)
    if bare:
        return os.fsencode(rule + "\n")
    # With a rule of its own, an input that has been deleted makes Make run the step, not stop.
    return os.fsencode(rule + "\n" + "".join(f"\n{name}:\n" for name in names))


def _escaped(path: str) -> str:
    return re.sub(r"([ #])", r"\\\1", path.replace(os.sep, "/")).replace("$", "$$")


def is_depfile(content: bytes) -> bool:
    """Whether `depfile_text` could have given it. A depfile cannot hold a banner."""
    return re.fullmatch(_DEPFILE, content) is not None


def changed_since(start: int, inputs: Iterable[Path]) -> bool:
    """`start` is in nanoseconds. A time that is yet to come tells of a wrong clock, not an edit."""
    for path in inputs:
        try:
            status = path.stat()
        except OSError:
            continue  # A build notices by itself that an input is gone.
        if any(start <= one <= time.time_ns() for one in (status.st_mtime_ns, status.st_ctime_ns)):
            return True
    return False


def watched_folders(
    scans: Sequence[ScanInputs], written: Collection[Path], is_code: Callable[[str], bool]
) -> list[Path]:
    """Those in which a new file may change a scan, less those of a build.

    The run writes the files `written`. A folder with hand-written code is no build's for that.
    """
    above_written = {parent for path in written for parent in path.parents}

    def is_build(folder: Path) -> bool:
        if _has_any(folder, _BUILD_MARKS) and not _has_any(folder, _SOURCE_MARKS):
            return True
        files = map(Path, walk_files(folder))
        code = (file for file in files if is_code(file.name) and file not in written)
        return folder in above_written and all(banner.schema_of_file(file, file) for file in code)

    scanned = [Path(name) for scan in scans for name in scan.folders]
    searched = _searched_folders(Path(name) for scan in scans for name in scan.absent)
    found = []
    for folders in (scanned, searched):  # Apart, since a build also takes away those below it.
        builds = set(filter(is_build, folders))
        found += [folder for folder in folders if builds.isdisjoint((folder, *folder.parents))]
    return [*dict.fromkeys(found)]


def _searched_folders(absent: Iterable[Path]) -> list[Path]:
    """The folders that change if one of these files appears, less those of CMake's builds."""
    parents = dict.fromkeys(path.parent for path in absent)
    existing = (next(filter(os.path.isdir, (one, *one.parents)), one) for one in parents)
    # There, Ninja would take a folder for the target of the same name.
    return [
        folder
        for folder in dict.fromkeys(existing)
        if not any(os.path.exists(one / "CMakeCache.txt") for one in (folder, *folder.parents))
    ]


def _has_any(folder: Path, names: Sequence[str]) -> bool:
    return any(os.path.exists(folder / name) for name in names)


def include_folders(schema: Schema, places: Sequence[Destination]) -> list[Path]:
    """A build asks once, so these also serve the enums and headers that are added later."""
    if not (scan := schema.scan):
        return []
    read = [*map(Path, dict.fromkeys([*scan.folders, *map(os.path.dirname, scan.files)]))]
    # A library's headers are named from the folder in which they were found.
    more = scan.more_include_dirs if all(path[0] == "<" for path in scan.paths) else ()
    searched = [*scan.include_dirs, *more]
    relative = [one for one in read if not any(map(one.is_relative_to, searched))]
    headers = (header for enum in schema.enums for header in enum.headers)
    if not relative and any(header.is_from_output_dir for header in headers):
        relative = list(read)  # One of `include_dirs` hides a header of a later one.
    found = [*scan.include_dirs, *scan.more_include_dirs]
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
