"""The files that a schema names by a path, a folder or a glob."""

import os
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from enumsmith.diagnostics import Report
from enumsmith.workspace import paths
from enumsmith.workspace.files import is_glob, visible_entries, walk
from enumsmith.workspace.views import DiskView


class PathMatcher:
    """A folder gives the files with one of `suffixes`, at any depth, but none that is left out."""

    def __init__(
        self,
        view: DiskView,
        report: Report,
        is_left_out: Callable[[Path], bool],
        suffixes: tuple[str, ...] = ("",),
    ) -> None:
        self.view = view
        self.report = report
        self.is_left_out = is_left_out
        self.suffixes = suffixes
        self.folders: dict[str, None] = {}  # Those that were listed.

    def files(self, base: Path, pattern: str) -> list[str]:
        return list(self._matches(base, PurePath(paths.on_disk(pattern)).parts))

    def is_file(self, path: str | Path) -> bool:
        return paths.is_file(self.view.name_to_read(path))

    def _matches(self, base: Path, parts: Sequence[str]) -> Iterator[str]:
        if not parts:
            if self.view.is_folder(base):
                for folder, files in self._walk(base):
                    start = os.path.join(folder, "")
                    names = (name for name in files if name.endswith(self.suffixes))
                    yield from filter(self.is_file, (start + name for name in names))
            elif self.is_file(base):
                yield str(base)
        elif parts[0] == "**":
            for folder, _ in self._walk(base):
                yield from self._matches(folder, parts[1:])
        else:
            literal = Path(os.path.normpath(base / parts[0]))
            if not is_glob(parts[0]) or self.view.is_folder(literal) or self.is_file(literal):
                yield from self._matches(literal, parts[1:])
            else:
                for name in visible_entries(base, self.report.absorb, self._list):
                    if fnmatchcase(name, parts[0]) and self._may_enter(base / name):
                        yield from self._matches(base / name, parts[1:])

    def _may_enter(self, path: Path) -> bool:
        return not (self.view.is_folder(path) and self.is_left_out(path))

    def _walk(self, top: Path) -> Iterator[tuple[Path, list[str]]]:
        return walk(top, self.report.absorb, self.is_left_out, self._list)

    def _list(self, folder: Path) -> dict[str, bool]:
        if not self.view.is_folder(folder):
            return {}
        self.folders[str(folder)] = None
        return self.view.entries(folder)
