"""A change since a git revision: each file now and then, and whether an enum or a table differs.

Most changes touch neither, so this loads no reader.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from enumsmith.csource.input_files import MOST_MEGABYTES, is_c_or_cpp, is_header, source_on_disk
from enumsmith.csource.outline import enum_definitions
from enumsmith.diagnostics import Error, Source
from enumsmith.tables import prefilter
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import decode_source

# A row of a list from which an enum may take its members: `X(Name, ...)` or `Name,`.
_ROW = re.compile(
    r"^[ \t]*(?:[A-Z]\w*[ \t]*\(\w[^;{\n]*|\w+(?: ?=[^;\n]*)?,.*|#\s*define.*\)\s*\w+\(\w.*)$",
    re.MULTILINE,
)
_LIST_SUFFIXES = (".list", ".tbl", ".x", ".in")


class CodeChange:
    """A file that is absent, binary or huge has no Source."""

    def __init__(self, top: Path, base: str) -> None:
        self.top = top
        self.blobs = dict(git.changed_since(top, base))
        self.code_files = [path for path in self.blobs if is_c_or_cpp(path.name)]
        self._contents = git.contents(filter(None, map(self.blobs.get, self.code_files)))
        self.now = cache(source_on_disk)
        self.before = cache(self._before)

    @cached_property
    def tracked(self) -> list[Path]:
        """Now or at the base."""
        return list(dict.fromkeys([*git.tracked(self.top), *self.blobs]))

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

    def enum_files(self) -> list[Path]:
        """Those whose enums may differ: by their own text, or by that of a list they include."""
        found = [path for path in self.code_files if self._differs(path, _enums)]
        lists = [path for path in self.code_files if _may_be_a_list(path, self.now(path))]
        lists += [path for path in self.blobs if path.suffix in _LIST_SUFFIXES]
        lists = [path for path in lists if path not in found and self._differs(path, _ROW.findall)]
        if lists:
            patterns = [rf'include *[<"](.*/)?{re.escape(path.name)}[>"]' for path in lists]
            users = [*lists, *git.matching(self.top, patterns, "--recurse-submodules")]
            sources = {path: self.now(path) for path in users if is_c_or_cpp(path.name)}
            found += [path for path, source in sources.items() if source and "enum" in source.text]
        return list(dict.fromkeys(found))

    def touches_a_table(self) -> bool:
        return any(self._differs(path, _tables) for path in self.code_files)

    def _differs(self, path: Path, part: Callable[[str], list[str]]) -> bool:
        old, new = (one.text if one else "" for one in (self.before(path), self.now(path)))
        return part(old) != part(new)


def _enums(text: str) -> list[str]:
    return [found[0] for found in enum_definitions(text)]


def _tables(text: str) -> list[str]:
    """The headers are not read, so any name may be one of their macros or enumerators."""
    return (prefilter.wanted_part(text, lambda name: True, lambda name: True) or "").split()


def _may_be_a_list(path: Path, source: Source | None) -> bool:
    """A source file's list can serve only its own enums."""
    enums = _enums(source.text) if source else []
    return is_header(path.name) or any(re.search(r"\w\(", enum) for enum in enums)
