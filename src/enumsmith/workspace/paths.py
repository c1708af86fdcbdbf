"""Paths: naming them to the user, walking folders, leaving some out, and finding the schemas."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from glob import has_magic
from pathlib import Path, PurePath

from enumsmith.diagnostics import Error, Report, os_error, whole_file

SCHEMA_SUFFIXES = (".yaml", ".yml")
ListFolder = Callable[[Path], dict[str, bool]]
# Unlike Path's own, this gives False for a path that is too long or may not be read.
is_file = os.path.isfile


def shown(path: Path) -> str:
    """Relative to the working directory, unless that leads far out of it. Always with `/`."""
    try:
        relative = os.path.relpath(path).replace(os.sep, "/")
    except (OSError, ValueError):
        return path.as_posix()
    return path.as_posix() if relative.startswith("../../..") else relative


def relative(path: str, folder: str | Path) -> str:
    """Always with `/`. It is absolute where Windows has the two on different drives."""
    if os.path.splitdrive(path)[0].lower() == os.path.splitdrive(folder)[0].lower():
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


def on_disk(text: str) -> str:
    """A name in a schema is UTF-8 on the disk too, whatever the locale."""
    return os.fsdecode(text.encode())


def in_text(name: str) -> str:
    """The inverse of `on_disk`."""
    return os.fsencode(name).decode(errors="surrogateescape")


def command_line(words: Sequence[str]) -> str:
    """A command for a hint, quoted for this platform's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def located(name: str | Path) -> Path:
    """Absolute, with links among its folders followed. A linked file stays where its link is."""
    path = Path(name)
    return Path(os.path.realpath(path.parent), path.name)


def entries(folder: Path) -> dict[str, bool]:
    """The names in a folder, each with whether it is a folder. Raises OSError."""
    return {entry.name: entry.is_dir() for entry in os.scandir(folder)}


def visible_entries(
    folder: Path, unreadable: Callable[[Error], None], list_folder: ListFolder = entries
) -> dict[str, bool]:
    """In order. Hidden names are left out: they belong to editors and tools, as .github does."""
    try:
        found = sorted(list_folder(folder).items())
    except OSError as cause:
        unreadable(os_error(shown(folder), "read the folder", cause))
        return {}
    return {name: is_folder for name, is_folder in found if not name.startswith(".")}


def walk(
    top: Path,
    unreadable: Callable[[Error], None],
    is_left_out: Callable[[Path], bool] = lambda folder: False,
    list_folder: ListFolder = entries,
) -> Iterator[tuple[Path, list[str]]]:
    """Each folder at or below `top`, with the names of its files.

    A folder to which links lead comes once, by its shortest path.
    """
    pending, seen = [top], set()
    for folder in pending:  # The list grows.
        if (real := os.path.realpath(folder)) not in seen:
            seen.add(real)
            own = visible_entries(folder, unreadable, list_folder)
            inner = (folder / name for name, is_folder in own.items() if is_folder)
            pending += [path for path in inner if not is_left_out(path)]
            yield folder, [name for name, is_folder in own.items() if not is_folder]


def walk_files(
    top: str | Path,
    unreadable: Callable[[Error], None] = lambda failure: None,
    is_left_out: Callable[[Path], bool] = lambda folder: False,
) -> Iterator[str]:
    """The files that `walk` finds on the disk."""
    for folder, names in walk(Path(top), unreadable, is_left_out):
        yield from (str(folder / name) for name in names)


class Exclusions:
    """Files, folders and globs to leave out, as paths from the absolute folder `base`.

    A glob with no `/` applies at any depth.
    """

    def __init__(self, patterns: Iterable[str], base: Path) -> None:
        self.patterns = list(patterns)
        self.base = base
        self._parts = [self._pattern_parts(pattern) for pattern in self.patterns]

    def _pattern_parts(self, pattern: str) -> tuple[str, ...]:
        if has_magic(pattern) and "/" not in pattern:
            base, pattern = self.base.anchor, f"**/{pattern}"
        else:
            base = str(self.base)
        return PurePath(os.path.normpath(os.path.join(base, pattern))).parts

    def has_path(self, path: str | Path) -> bool:
        """Whether a pattern matches an absolute path, or a folder above it."""
        if not self.patterns:
            return False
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
        gone = [shown(path) for path in unstaged if is_schema_in(path, name)]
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
            found.setdefault(located(schema), schema)
    return list(found.values())


def is_schema_in(path: Path, name: str) -> bool:
    named = os.path.realpath(name)
    if not path.is_relative_to(named):
        return False
    parts = path.relative_to(named).parts
    is_hidden = any(part.startswith(".") for part in parts)
    return not parts or (path.name.lower().endswith(SCHEMA_SUFFIXES) and not is_hidden)
