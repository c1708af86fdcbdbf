"""The headers that a `scan` names, those that they include, and how generated code names each."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from pathlib import Path

from enumsmith.csource.includes import Header, IncludeResolver
from enumsmith.csource.input_files import open_source
from enumsmith.diagnostics import Error, Report, quote
from enumsmith.model import HeaderPath
from enumsmith.schema.shapes import Fields, Located
from enumsmith.workspace import banner, paths
from enumsmith.workspace.files import Exclusions
from enumsmith.workspace.globs import PathMatcher
from enumsmith.workspace.paths import in_text, on_disk, relative
from enumsmith.workspace.views import DiskView

SUFFIXES = (".h", ".hh", ".hpp", ".hxx")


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
        self.excluded = Exclusions(map(on_disk, scan.values("exclude")), folder)
        self.matcher = PathMatcher(view, report, self.excluded.has_path, SUFFIXES)
        self.missing: dict[str, list[Header]] = {}  # Quoted includes, each with its files.
        self.absent: dict[str, None] = {}  # Where any include was sought in vain.
        self._by_real_path: dict[str, Header | None] = {}
        self._by_path: dict[str, Header | None] = {}
        self._resolver = IncludeResolver(self.include_dirs, self._exists)
        # Work on paths would take a third of a scan, so it is done once for each folder.
        self._real = paths.link_follower()
        self._shown = _by_folder(lambda name: paths.shown(Path(name)), paths.working_folder())
        self._from = cache(lambda start: _by_folder(partial(relative, folder=start), start))
        self._is_folder = cache(view.is_folder)

    def scanned(self, patterns: Sequence[Located]) -> list[Header]:
        """Each once, in the order of their paths."""
        found: set[str] = set()
        for pattern, at in patterns:
            matches = self.matcher.files(self.folder, pattern)
            if not matches:
                hint = f"a path is relative to the schema; a folder gives {' '.join(SUFFIXES)}"
                self.report.error(at, f"found no header at {quote(pattern)}", hint)
            found.update(matches)
        in_order = sorted(found, key=self._from(str(self.folder)))
        return list(dict.fromkeys(filter(None, map(self._open, in_order))))

    def included(self, spelling: str, includer: Header) -> Header | None:
        name = spelling[1:-1]
        if self.excluded.has_name(name):
            return None
        if path := self._resolver.resolve(spelling, includer.path):
            return self._open(path)
        if spelling[0] == '"':
            tried = self._resolver.candidates(spelling, os.path.dirname(includer.path))
            is_output = any(output.endswith(os.sep + name) for output in self.outputs)
            if not (is_output or any(map(self.excluded.has_path, tried))):
                self.missing.setdefault(name, []).append(includer)
        return None

    def path_to(self, header: Header, output_dir: str) -> HeaderPath:
        """How generated code names a header."""
        for folder in self.include_dirs:
            name = self._from(folder)(header.path)
            is_inside = not (name.startswith("../") or os.path.isabs(name))
            # An earlier folder may hide it, and an output's own is the first that is searched.
            if is_inside and all(self._leads_to(header, name, one) for one in self.outputs):
                return HeaderPath(in_text(name), False)
        name = self._from(self._absolute(output_dir))(header.path)
        return HeaderPath(in_text(name), True)

    def _leads_to(self, header: Header, name: str, includer: str) -> bool:
        path = self._resolver.resolve(f'"{name}"', includer)
        return path is not None and not self.excluded.has_name(name) and self._open(path) is header

    def _absolute(self, name: str) -> str:
        return os.path.normpath(self.folder / on_disk(name))

    def _open(self, path: str) -> Header | None:
        """None for a file that is left out."""
        if path not in self._by_path:
            if path in self.outputs or self.excluded.has_path(path):
                self._by_path[path] = None
            else:
                real = os.path.normcase(self._real(path))
                if real not in self._by_real_path:
                    self._by_real_path[real] = self._read(path)
                self._by_path[path] = self._by_real_path[real]
        return self._by_path[path]

    def _read(self, path: str) -> Header | None:
        try:
            source = open_source(self._shown(path), self.view.name_to_read(path))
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
        if self._is_folder(paths.parent(path)) and self.matcher.is_file(path):
            return True
        self.absent[path] = None
        return False


def _by_folder(spell: Callable[[str], str], start: str) -> Callable[[str], str]:
    """Gives what `spell` does, a path from `start`. Only the folders above that need to ask it."""

    @cache
    def spelt(path: str) -> str:
        above = paths.parent(path)
        if above == path or (start + os.sep).lower().startswith(path.lower() + os.sep):
            return spell(path)
        folder, name = spelt(above), path.rpartition(os.sep)[2]
        return name if folder == "." else f"{folder.removesuffix('/')}/{name}"

    return spelt
