"""Finds and opens the headers that `paths` names, and those that they include."""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from glob import has_magic
from pathlib import Path, PurePath

from enumsmith.csource.files import open_source
from enumsmith.csource.includes import Header, IncludeResolver
from enumsmith.diagnostics import Error, Report, quote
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
        self.view = view
        self.report = report
        self.include_dirs = [self._absolute(name) for name in scan.values("include_dirs")]
        self.excluded = paths.Exclusions(map(on_disk, scan.values("exclude")), folder)
        self.folders: dict[str, None] = {}  # Those that were listed.
        self.missing: dict[str, None] = {}  # Quoted includes.
        self._by_real_path: dict[str, Header | None] = {}
        self._by_path: dict[str, Header | None] = {}
        self._resolver = IncludeResolver(self.include_dirs, self._exists)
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
        name = spelling[1:-1]
        if self.excluded.has_name(name):
            return None
        if path := self._resolver.resolve(spelling, includer.path):
            return self._open(path)
        if spelling[0] == '"' and name not in self.missing:
            tried = self._resolver.candidates(spelling, os.path.dirname(includer.path))
            is_output = any(output.endswith(os.sep + name) for output in self.outputs)
            if not (is_output or any(map(self.excluded.has_path, tried))):
                self.missing[name] = None
        return None

    def path_to(self, header: Header, output_dir: str) -> HeaderPath:
        """How generated code names a header."""
        for folder in self.include_dirs:
            name = self._path_from(folder, header.path)
            is_inside = not (name.startswith("../") or os.path.isabs(name))
            # An earlier folder may hide it, and an output's own is the first that is searched.
            if is_inside and all(self._leads_to(header, name, one) for one in self.outputs):
                return HeaderPath(in_text(name), False)
        name = self._path_from(self._absolute(output_dir), header.path)
        return HeaderPath(in_text(name), True)

    def _leads_to(self, header: Header, name: str, includer: str) -> bool:
        path = self._resolver.resolve(f'"{name}"', includer)
        return path is not None and not self.excluded.has_name(name) and self._open(path) is header

    def _path_from(self, start: str, path: str) -> str:
        folder, name = os.path.split(path)
        return _joined(self._relative(folder, start), name)

    def _absolute(self, name: str) -> str:
        return os.path.normpath(self.folder / on_disk(name))

    def _open(self, path: str) -> Header | None:
        """None for a file that is left out."""
        if path not in self._by_path:
            if path in self.outputs or self.excluded.has_path(path):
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
            return None if banner.starts(source.text) else Header(path, source)
        except Error as failure:
            at, message, hint, _ = failure.diagnostics[0]
            self.report.error(at, message, ", or ".join(filter(None, [hint, "'exclude' it"])))
            return None

    def _exists(self, path: str) -> bool:
        """An output counts before it is written."""
        if path in self._by_path or path in self.outputs:
            return True
        # Most includes are first sought in a folder that does not exist.
        return self._is_folder(os.path.dirname(path)) and self._is_file(path)

    def _is_file(self, path: str | Path) -> bool:
        return paths.is_file(self._file_to_read(path))

    def _matches(self, base: Path, parts: Sequence[str]) -> Iterator[str]:
        """The files at a path or a glob from `base`, and the headers in the folders there."""
        if not parts:
            if self.view.is_folder(base):
                for folder, files in self._walk(base):
                    names = (name for name in files if name.endswith(_SUFFIXES))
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
                for name in paths.visible_entries(base, self.report.absorb, self._list):
                    if fnmatchcase(name, parts[0]):
                        yield from self._matches(base / name, parts[1:])

    def _walk(self, top: Path) -> Iterator[tuple[Path, list[str]]]:
        return paths.walk(top, self.report.absorb, self.excluded.has_path, self._list)

    def _list(self, folder: Path) -> dict[str, bool]:
        if not self.view.is_folder(folder):
            return {}
        self.folders[str(folder)] = None
        return self.view.entries(folder)


def _joined(folder: str, name: str) -> str:
    return name if folder == "." else posixpath.join(folder, name)
