"""Finds and opens the headers that `paths` names, and those that they include."""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from glob import has_magic
from pathlib import Path, PurePath

from enumsmith.csource.files import open_source
from enumsmith.csource.scan.headers import Header
from enumsmith.diagnostics import Error, Report, os_error, quote
from enumsmith.model import HeaderPath
from enumsmith.schema.shapes import Fields, Located
from enumsmith.workspace import banner, paths
from enumsmith.workspace.paths import in_text, on_disk, relative
from enumsmith.workspace.views import DiskView

_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")


class HeaderFinder:
    """`folder` is the schema's. `outputs` are its own files, which may not exist yet."""

    def __init__(
        self, scan: Fields, folder: Path, outputs: Collection[str], view: DiskView, report: Report
    ) -> None:
        self.folder = folder
        self.outputs = set(outputs)
        self.output_folders = sorted({os.path.dirname(output) for output in outputs})
        self.view = view
        self.report = report
        self.include_dirs = [self._absolute(name) for name in scan.values("include_dirs")]
        self.excluded = [on_disk(pattern) for pattern in scan.values("exclude")]
        self.excluded_parts = [self._pattern_parts(pattern) for pattern in self.excluded]
        self.folders: dict[str, None] = {}  # Those that were listed.
        self.missing: dict[str, None] = {}  # Quoted includes.
        self._by_real_path: dict[str, Header | None] = {}
        self._by_path: dict[str, Header | None] = {}
        self._included: dict[tuple[str, str], Header | None] = {}
        # Work on paths would take a third of a scan, so it is done once for each folder.
        self._real = cache(os.path.realpath)
        self._shown = cache(lambda name: paths.shown(Path(name)))
        self._is_folder = cache(lambda name: view.is_folder(Path(name)))
        self._relative = cache(relative)
        self._file_to_read = cache(lambda path: view.file_to_read(Path(path)))

    def scanned(self, patterns: Sequence[Located]) -> list[Header]:
        """Each once, in the order of their paths."""
        found: set[str] = set()
        for pattern, at in patterns:
            matches = list(self._matches(self.folder, PurePath(on_disk(pattern)).parts))
            if not matches:
                hint = f"a path is relative to the schema; a folder gives {' '.join(_SUFFIXES)}"
                self.report.error(at, f"found no header at {quote(pattern)}", hint)
            found.update(matches)
        in_order = sorted(found, key=lambda path: self._path_from(str(self.folder), path))
        return list(dict.fromkeys(filter(None, map(self._open, in_order))))

    def included(self, spelling: str, includer: Header) -> Header | None:
        is_quoted = spelling[0] == '"'
        key = (spelling, os.path.dirname(includer.path) if is_quoted else "")
        if key not in self._included:
            folders = [key[1], *self.include_dirs] if is_quoted else self.include_dirs
            self._included[key] = self._search(spelling[1:-1], folders, is_quoted)
        return self._included[key]

    def path_to(self, header: Header, output_dir: str) -> HeaderPath:
        """How generated code names a header."""
        for folder in self.include_dirs:
            name = self._path_from(folder, header.path)
            is_inside = not (name.startswith("../") or os.path.isabs(name))
            # An earlier folder may hide it, and an output's own is the first that is searched.
            orders = ([own, *self.include_dirs] for own in self.output_folders)
            if is_inside and all(self._search(name, order, False) is header for order in orders):
                return HeaderPath(in_text(name), False)
        name = self._path_from(self._absolute(output_dir), header.path)
        return HeaderPath(in_text(name), True)

    def _path_from(self, start: str, path: str) -> str:
        folder, name = os.path.split(path)
        return _joined(self._relative(folder, start), name)

    def _absolute(self, name: str) -> str:
        return os.path.normpath(self.folder / on_disk(name))

    def _search(self, name: str, folders: list[str], is_quoted: bool) -> Header | None:
        if any(fnmatchcase(name, pattern) for pattern in self.excluded):
            return None
        candidates = [os.path.normpath(os.path.join(folder, name)) for folder in folders]
        for path in candidates:
            if path in self._by_path or path in self.outputs or self._may_open(path):
                return self._open(path)
        is_output = any(output.endswith(os.sep + name) for output in self.outputs)
        if is_quoted and not (is_output or any(map(self._is_excluded, candidates))):
            self.missing[name] = None
        return None

    def _open(self, path: str) -> Header | None:
        """None for a file that is left out."""
        if path not in self._by_path:
            if path in self.outputs or self._is_excluded(path):
                self._by_path[path] = None
            else:
                folder, name = os.path.split(path)
                is_link = os.path.islink(path)
                real = self._real(path) if is_link else os.path.join(self._real(folder), name)
                real = os.path.normcase(real)
                if real not in self._by_real_path:
                    self._by_real_path[real] = self._read(path)
                self._by_path[path] = self._by_real_path[real]
        return self._by_path[path]

    def _read(self, path: str) -> Header | None:
        folder, name = os.path.split(path)
        try:
            source = open_source(_joined(self._shown(folder), name), self._file_to_read(path))
            is_generated = banner.START in source.text[: banner.MOST_BYTES].partition("\n")[0]
            return None if is_generated else Header(path, source)
        except Error as failure:
            at, message, hint, _ = failure.diagnostics[0]
            self.report.error(at, message, ", or ".join(filter(None, [hint, "'exclude' it"])))
            return None

    def _may_open(self, path: str) -> bool:
        """Most includes are first sought in a folder that does not exist."""
        return self._is_folder(os.path.dirname(path)) and self._is_file(path)

    def _is_file(self, path: str | Path) -> bool:
        return paths.is_file(self._file_to_read(path))

    def _matches(self, base: Path, parts: Sequence[str]) -> Iterator[str]:
        """The files at a path or a glob from `base`, and the headers in the folders there."""
        if not parts:
            if self.view.is_folder(base):
                for folder, entries in self._walk(base):
                    names = (name for name in entries if name.endswith(_SUFFIXES))
                    yield from filter(self._is_file, (os.path.join(folder, name) for name in names))
            elif self._is_file(base):
                yield str(base)
        elif parts[0] == "**":
            for folder, _ in self._walk(base):
                yield from self._matches(folder, parts[1:])
        else:
            literal = Path(os.path.normpath(base / parts[0]))
            if not has_magic(parts[0]) or self.view.is_folder(literal) or self._is_file(literal):
                yield from self._matches(literal, parts[1:])
            else:
                for name in self._entries(base):
                    if fnmatchcase(name, parts[0]):
                        yield from self._matches(base / name, parts[1:])

    def _walk(self, top: Path) -> Iterator[tuple[Path, dict[str, bool]]]:
        pending, seen = [top], set()
        for folder in pending:  # The list grows.
            real = self._real(str(folder))
            if real not in seen and (folder == top or not self._is_excluded(str(folder))):
                seen.add(real)
                entries = self._entries(folder)
                pending += [folder / name for name, is_folder in entries.items() if is_folder]
                yield folder, entries

    def _entries(self, folder: Path) -> dict[str, bool]:
        if not self.view.is_folder(folder):
            return {}
        self.folders[str(folder)] = None
        try:
            entries = sorted(self.view.entries(folder).items())
        except OSError as cause:
            self.report.absorb(os_error(paths.shown(folder), "read the folder", cause))
            return {}
        return {name: is_folder for name, is_folder in entries if not name.startswith(".")}

    def _pattern_parts(self, pattern: str) -> tuple[str, ...]:
        if has_magic(pattern) and "/" not in pattern:
            base, pattern = self.folder.anchor, f"**/{pattern}"
        else:
            base = str(self.folder)
        return PurePath(os.path.normpath(os.path.join(base, pattern))).parts

    def _is_excluded(self, path: str) -> bool:
        if not self.excluded:
            return False
        parts = PurePath(path).parts
        # The folders above the schema are no part of the project's names.
        shared = sum(map(Path(path).is_relative_to, [self.folder, *self.folder.parents]))
        return any(_starts_with(parts, pattern, shared) for pattern in self.excluded_parts)


def _joined(folder: str, name: str) -> str:
    return name if folder == "." else posixpath.join(folder, name)


def _starts_with(parts: Sequence[str], pattern: Sequence[str], shared: int) -> bool:
    """Whether a glob matches the path or a folder of it. `**` takes the first `shared` parts."""
    if not pattern:
        return True
    if pattern[0] == "**":
        starts = range(max(shared, 0), len(parts))
        return any(_starts_with(parts[start:], pattern[1:], 0) for start in starts)
    matches = bool(parts) and (parts[0] == pattern[0] or fnmatchcase(parts[0], pattern[0]))
    return matches and _starts_with(parts[1:], pattern[1:], shared - 1)
