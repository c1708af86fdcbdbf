"""A change since a git revision: each file now and then, and whether an enum or a table differs.

Most changes touch neither, so this loads no reader.
"""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from enumsmith.csource.includes import included_by
from enumsmith.csource.input_files import MOST_MEGABYTES, is_c_or_cpp, is_header, source_on_disk
from enumsmith.csource.outline import Outline
from enumsmith.diagnostics import Error, Source
from enumsmith.tables import prefilter
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import decode_source, searchable

# A row of a list from which an enum may take its members: `X(Name, ...)` or `Name,`.
_ROW = re.compile(
    r"^[ \t]*(?:[A-Z]\w*[ \t]*\(\w[^;{\n]*|\w+(?: ?=[^;\n]*)?,.*|#\s*define.*\)\s*\w+\(\w.*)$",
    re.MULTILINE,
)
_LIST_SUFFIXES = (".list", ".tbl", ".x", ".in")
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)((?:.*\\\n)*.*)", re.MULTILINE)


class CodeChange:
    """A file that is absent, binary or huge has no Source."""

    def __init__(self, top: Path, base: str) -> None:
        self.top = top
        self._off_disk = git.off_disk(top)
        self.blobs = dict(git.changed_since(top, base))
        self.code_files = [path for path in self.blobs if is_c_or_cpp(path.name)]
        self._contents = git.contents(filter(None, map(self.blobs.get, self.code_files)))
        # Those that are not checked out, if git would have to download them.
        self.unsearched = [*self._off_disk] if self._off_disk and git.is_partial_clone(top) else []
        self.now = cache(self._now)
        self.before = cache(self._before)

    @cached_property
    def tracked(self) -> list[Path]:
        """Now or at the base."""
        return list(dict.fromkeys([*git.tracked(self.top), *self.blobs]))

    def _now(self, path: Path) -> Source | None:
        blob = self._off_disk.get(path)
        return self._from_git(path, blob) if blob else source_on_disk(path)

    def _before(self, path: Path) -> Source | None:
        """Under the name that the file has now."""
        if path not in self.blobs:
            return self.now(path)
        blob = self.blobs[path]
        return self._from_git(path, blob) if blob else None

    def _from_git(self, path: Path, blob: git.Blob) -> Source | None:
        content = self._contents.get(blob) or git.contents([blob])[blob]
        with suppress(Error):
            if len(content) <= MOST_MEGABYTES * 2**20:
                return decode_source(paths.shown(path), content, lenient=True)
        return None

    def search(self, files: Iterable[Path], test: Callable[[bytes], object]) -> list[Path]:
        """Those whose content passes a test now."""
        return [path for path in self._readable(files) if test(self._content(path))]

    def code_with(self, clues: Iterable[str]) -> dict[Path, str]:
        """The text of each C or C++ file that now holds one of these strings."""
        sought = [clue.encode() for clue in clues]
        contents = self._code.items() if sought else ()
        files = (path for path, content in contents if any(clue in content for clue in sought))
        return {path: source.text for path in files if (source := self.now(path))}

    @cached_property
    def _code(self) -> dict[Path, bytes]:
        files = self._readable(path for path in self.tracked if is_c_or_cpp(str(path)))
        return {path: self._content(path) for path in files}

    def _content(self, path: Path) -> bytes:
        if self._off_disk and (blob := self._off_disk.get(path)):
            return self._contents[blob]
        with suppress(Error):
            return searchable(path, MOST_MEGABYTES) if paths.is_file(path) else b""
        return b""

    def _readable(self, files: Iterable[Path]) -> list[Path]:
        files = list(files)
        absent = [path for path in files if path in self._off_disk] if self._off_disk else []
        if self.unsearched:
            return [path for path in files if path not in self._off_disk]
        self._contents |= git.contents(self._off_disk[path] for path in absent)
        return files

    @cached_property
    def enum_files(self) -> list[Path]:
        """Those whose enums may differ: by their own text, or by that of a list they include."""
        found = [path for path in self.code_files if self._differs(path, _enums)]
        lists = [path for path in self.code_files if _may_be_a_list(path, self.now(path))]
        lists += [path for path in self.blobs if path.suffix in _LIST_SUFFIXES]
        lists = [path for path in lists if path not in found and self._differs(path, _ROW.findall)]
        names = {path.name for path in lists}
        found += [p for p in lists if is_c_or_cpp(p.name) and _enums(self.texts(p)[1])]
        for path, text in self.code_with(names).items():
            included = {os.path.basename(spelling[1:-1]) for spelling in included_by(text)}
            found += [path] if "enum" in text and included & names else []
        return list(dict.fromkeys(found))

    @cached_property
    def table_files(self) -> list[Path]:
        """Those in which a table may differ."""
        return [path for path in self.code_files if self._differs(path, prefilter.table_parts)]

    @cached_property
    def macros(self) -> dict[str, str]:
        """Those that now differ, each with the text that it had."""
        found: dict[str, str] = {}
        for path in self.code_files:
            old, new = ({*_MACRO.findall(text)} for text in self.texts(path))
            found.update(sorted(old - new))
        return found

    @cached_property
    def text_macros(self) -> set[str]:
        """Those of them that held several strings, and so may be a table in another file."""
        return {name for name, body in self.macros.items() if body.count('"') > 2}

    def _differs(self, path: Path, part: Callable[[str], list[str]]) -> bool:
        old, new = self.texts(path)
        return part(old) != part(new)

    def texts(self, path: Path) -> list[str]:
        """Before and now."""
        return [one.text if one else "" for one in (self.before(path), self.now(path))]


def _enums(text: str) -> list[str]:
    """Each definition as it is written, with its comments and directives."""
    return [text[start:end] for start, end in Outline(text).enum_spans()] if "enum" in text else []


def _may_be_a_list(path: Path, source: Source | None) -> bool:
    """A source file's list can serve only its own enums."""
    enums = _enums(source.text) if source and not is_header(path.name) else []
    return is_header(path.name) or any(re.search(r"\w\(", enum) for enum in enums)
