"""The project's files now, and at the base of a change."""

from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from enumsmith.csource import suffixes
from enumsmith.csource.files import MOST_MEGABYTES, open_source
from enumsmith.diagnostics import Error, Source
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import decode_source


class CodeChange:
    """A file that is absent, binary or huge has no Source."""

    def __init__(self, top: Path, base: str) -> None:
        self.top = top
        self.blobs = dict(git.changed_since(top, base))
        self.code_files = [path for path in self.blobs if suffixes.is_c_or_cpp(path.name)]
        self._contents = git.contents(filter(None, map(self.blobs.get, self.code_files)))
        self.now = cache(self._now)
        self.before = cache(self._before)

    @cached_property
    def tracked(self) -> list[Path]:
        """Now or at the base."""
        return list(dict.fromkeys([*git.tracked(self.top), *self.blobs]))

    def _now(self, path: Path) -> Source | None:
        with suppress(Error):
            return open_source(paths.shown(path)) if paths.is_file(path) else None
        return None

    def _before(self, path: Path) -> Source | None:
        """Under the name that the file has now."""
        if path not in self.blobs:
            return self.now(path)
        if not (blob := self.blobs[path]):
            return None
        content = self._contents.get(blob) or git.contents([blob])[blob]
        with suppress(Error):
            if len(content) <= MOST_MEGABYTES * 2**20:
                return decode_source(paths.shown(path), content, lenient=True)
        return None
