"""Finds files in folders, reads them as people save them, and writes each wholly or not at all."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from enumsmith.diagnostics import Error, Report, Source, error, os_error, whole_file
from enumsmith.workspace import paths

SCHEMA_SUFFIXES = (".yaml", ".yml")
ListFolder = Callable[[Path], dict[str, bool]]
_USUAL_SIZE = 2**16
_SAVE_AS = "save as UTF-8"
_TEMPORARY = r"\.enumsmith-(\d{1,9})-\w+\.tmp"


@contextlib.contextmanager
def os_errors(path: Path, action: str) -> Iterator[None]:
    """Turns an OSError into the error that users see."""
    try:
        yield
    except OSError as cause:
        raise os_error(paths.shown(path), action, cause) from None


def is_glob(name: str) -> bool:
    return any(wildcard in name for wildcard in "*?[")


def list_folder(folder: Path) -> dict[str, bool]:
    """The names in a folder, each with whether it is a folder. Raises OSError."""
    # An entry's own test raises for a link that leads in a circle.
    return {
        entry.name: os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
        for entry in os.scandir(folder)
    }


def visible_entries(
    folder: Path, unreadable: Callable[[Error], None], entries: ListFolder = list_folder
) -> dict[str, bool]:
    """The names in a folder that are not hidden, in order, each with whether it is a folder."""
    try:
        found = sorted(entries(folder).items())
    except OSError as cause:
        unreadable(os_error(paths.shown(folder), "read the folder", cause))
        return {}
    return {name: is_folder for name, is_folder in found if not _is_hidden(name)}


def _is_hidden(name: str) -> bool:
    """Such a file or folder belongs to an editor or a tool, as .github does."""
    return name.startswith(".")


def walk(
    top: Path,
    unreadable: Callable[[Error], None],
    is_left_out: Callable[[Path], bool] = lambda folder: False,
    entries: ListFolder = list_folder,
) -> Iterator[tuple[Path, list[str]]]:
    """Each folder at or below `top`, with the names of its files.

    A folder to which links lead comes once, by its shortest path.
    """
    pending, seen, real_path = [(top, os.path.realpath(top))], set(), paths.link_follower()
    for folder, real in pending:  # The list grows.
        if real not in seen:
            seen.add(real)
            own = visible_entries(folder, unreadable, entries)
            for name in (name for name, is_folder in own.items() if is_folder):
                if not is_left_out(inner := folder / name):
                    pending.append((inner, real_path(paths.child(real, name))))
            yield folder, [name for name, is_folder in own.items() if not is_folder]


def walk_files(
    top: str | Path,
    unreadable: Callable[[Error], None] = lambda failure: None,
    is_left_out: Callable[[Path], bool] = lambda folder: False,
) -> Iterator[str]:
    """The files that `walk` finds on the disk."""
    for folder, names in walk(Path(top), unreadable, is_left_out):
        start = os.path.join(folder, "") if folder.parts else ""  # A Path for each would be slow.
        yield from (start + name for name in names)


class Exclusions:
    """Files, folders and globs to leave out, as paths from the absolute folder `base`.

    A glob with no `/` applies at any depth.
    """

    def __init__(self, patterns: Iterable[str], base: Path) -> None:
        self.patterns = list(patterns)
        self.base = base
        self._plain = {os.path.normpath(base / one) for one in self.patterns}
        self._parts = [self._pattern_parts(one) for one in self.patterns if is_glob(one)]

    def _pattern_parts(self, pattern: str) -> tuple[str, ...]:
        if "/" not in pattern:
            return PurePath(self.base.anchor, "**", pattern).parts
        return PurePath(os.path.normpath(self.base / pattern)).parts

    def has_path(self, path: str | Path) -> bool:
        """Whether a pattern matches an absolute path, or a folder above it."""
        if not self.patterns:
            return False
        above = os.path.normpath(path)
        while above not in self._plain and above != paths.parent(above):
            above = paths.parent(above)
        if above in self._plain or not self._parts:
            return above in self._plain
        parts = PurePath(path).parts
        # The folders above the base are no part of the project's names.
        shared = sum(map(Path(path).is_relative_to, [self.base, *self.base.parents]))
        return any(_starts_with(parts, pattern, shared) for pattern in self._parts)

    def has_name(self, name: str) -> bool:
        """Whether one matches the whole of a name as it is written, where `*` also takes a `/`."""
        return any(fnmatchcase(name, pattern) for pattern in self.patterns)


def _starts_with(parts: Sequence[str], pattern: Sequence[str], shared: int) -> bool:
    """Whether a glob matches the path or a folder of it. `**` takes the first `shared` parts."""
    if not pattern:
        return True
    if pattern[0] == "**":
        starts = range(max(shared, 0), len(parts))
        return any(_starts_with(parts[start:], pattern[1:], 0) for start in starts)
    matches = bool(parts) and (parts[0] == pattern[0] or fnmatchcase(parts[0], pattern[0]))
    return matches and _starts_with(parts[1:], pattern[1:], shared - 1)


def find_schemas(names: Sequence[str], report: Report, unstaged: Sequence[Path]) -> list[str]:
    """Each schema once, under the name by which the user reached it.

    Those among `unstaged` count even if they are gone from the disk.
    """
    found: dict[Path, str] = {}
    for name in names:
        gone = [paths.shown(path) for path in unstaged if is_schema_in(path, name)]
        if os.path.isdir(name):
            files = walk_files(name, report.absorb)
            schemas = [*(file for file in files if file.lower().endswith(SCHEMA_SUFFIXES)), *gone]
            if not schemas:
                hint = "a schema's name ends in .yaml or .yml"
                report.error(whole_file(name), "found no schema in this folder", hint)
        elif os.path.lexists(name):
            schemas = [name]
        elif gone:
            schemas = gone
        else:
            hint = "name a schema, or a folder of them; the default is 'schema'"
            report.error(whole_file(name), "found no schema: no such file or folder", hint)
            continue
        for schema in schemas:
            found.setdefault(paths.located(schema), schema)
    return list(found.values())


def is_schema_in(path: Path, name: str) -> bool:
    named = os.path.realpath(name)
    if not path.is_relative_to(named):
        return False
    parts = path.relative_to(named).parts
    is_hidden = any(map(_is_hidden, parts))
    return not parts or (path.name.lower().endswith(SCHEMA_SUFFIXES) and not is_hidden)


def read_source(
    name: str, *, most_megabytes: int, lenient: bool = False, file_to_read: str | Path | None = None
) -> Source:
    return decode_source(name, read_bytes(name, most_megabytes, file_to_read), lenient=lenient)


def read_bytes(name: str, most_megabytes: int, file_to_read: str | Path | None) -> bytes:
    most = most_megabytes * 2**20
    try:
        data = _read_at_most(file_to_read or name, most + 1)
    except OSError as cause:
        raise os_error(name, "read the file", cause) from None
    if len(data) > most:
        message = f"the file is larger than the limit of {most_megabytes} MB"
        raise error(whole_file(name), message, "split it into several files")
    return data


def _read_at_most(name: str | Path, most: int) -> bytes:
    """To ask for many megabytes at once is slow, even if the file is small."""
    with open(name, "rb") as file:
        data = file.read(_USUAL_SIZE)
        return data if len(data) < _USUAL_SIZE else data + file.read(most - len(data))


def searchable(name: str | Path, most_megabytes: int) -> bytes:
    """A file's text as UTF-8, or nothing if it is binary. It is not decoded, which is slow."""
    try:
        data = _read_at_most(name, most_megabytes * 2**20)
    except OSError as cause:
        raise os_error(paths.shown(Path(name)), "read the file", cause) from None
    if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
        data = data.decode(encoding, "replace").encode()
    return b"" if b"\0" in data and b"\0\0" in data else data  # One NUL may be a slip in a text.


def decode_source(name: str, data: bytes, *, lenient: bool = False) -> Source:
    """Every line ends in \\n. If `lenient`, a byte that is no UTF-8 becomes a lone surrogate."""
    try:
        text = data.decode(json.detect_encoding(data), "surrogateescape" if lenient else "strict")
    except UnicodeDecodeError as cause:
        source = _source(name, cause.object.decode(cause.encoding, "replace"))
        before = _source(name, cause.object[: cause.start].decode(cause.encoding, "replace"))
        message = f"byte 0x{cause.object[cause.start]:02X} is not valid {cause.encoding.upper()}"
        raise error(source.at_offset(len(before.text)), message, _SAVE_AS) from None
    source = _source(name, text)
    if "\0" in source.text:
        at = source.at_offset(source.text.index("\0"))
        raise error(at, "the file holds a NUL byte; it may be binary", _SAVE_AS)
    return source


def is_utf8(text: str) -> bool:
    """Of text that was read leniently."""
    return not re.search("[\udc80-\udcff]", text)


def readable(text: str) -> str:
    """Prose that was read leniently, with U+FFFD for each byte that was no UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _source(name: str, text: str) -> Source:
    if "\r" in text:  # This search is many times quicker than that for two characters.
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Source(name, text)


def current_bytes(path: Path) -> bytes | None:
    """What the file holds now, with a CRLF checkout's line ends undone. None if it is absent."""
    if os.path.exists(path) and not os.path.isfile(path):
        what = "a folder" if os.path.isdir(path) else "a special file"
        message = f"{what} stands where this file should be"
        raise error(paths.place(path), message, "move it away, or rename the output")
    with os_errors(path, "read the file"), contextlib.suppress(FileNotFoundError):
        return path.read_bytes().replace(b"\r\n", b"\n")
    return None


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all beside their places first, so that a full disk leaves every file as it was."""
    temporaries: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            real = Path(os.path.realpath(path))  # A link stays a link.
            temporary = real.with_name(f".enumsmith-{os.getpid()}-{os.urandom(6).hex()}.tmp")
            temporaries[temporary] = real
            with os_errors(path, "write the file"):
                real.parent.mkdir(parents=True, exist_ok=True)
                with open(temporary, "xb") as file:
                    file.write(content)
                with contextlib.suppress(FileNotFoundError):
                    shutil.copymode(real, temporary)
        for temporary, real in temporaries.items():
            with os_errors(real, "write the file"):
                os.replace(temporary, real)
    finally:
        for temporary in temporaries:
            with contextlib.suppress(OSError):
                temporary.unlink()


def sweep_temporaries(folders: Iterable[Path]) -> None:
    """Remove the temporary files of runs that were killed."""
    for folder in folders:
        with contextlib.suppress(OSError):
            for name in os.listdir(folder):
                if (found := re.fullmatch(_TEMPORARY, name)) and _has_ended(int(found[1])):
                    os.unlink(folder / name)


def _has_ended(process: int) -> bool:
    if os.name != "posix":
        return False  # On Windows, signal 0 is no harmless question.
    try:
        os.kill(process, 0)
    except OSError as cause:
        return isinstance(cause, ProcessLookupError)
    return False
