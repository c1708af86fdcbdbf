"""A change since a git revision: each file now and then, and whether an enum or a table differs.

Most changes touch neither, so this loads no reader.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from enumsmith.csource.includes import included_by
from enumsmith.csource.input_files import MOST_MEGABYTES, is_c_or_cpp, is_header, source_on_disk
from enumsmith.csource.outline import Outline, words_among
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
_MOST_CLUES = 20  # To seek more words in a text is slower than to split it.
_CONSTANT = re.compile(r"const(?:expr)? [\w: *]*?\b([A-Zk]\w+) *= *([^;{\n]*);")
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)((?:.*\\\n)*.*)", re.MULTILINE)


class CodeChange:
    """A file that is absent, binary or huge has no Source."""

    def __init__(self, top: Path, base: str) -> None:
        self.top = top
        absent = (pair for pair in git.off_disk(top).items() if not pair[1].is_submodule)
        self._off_disk = {path: git.Blob(top, entry.object_name) for path, entry in absent}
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

    def contents(self, files: Iterable[Path]) -> Iterator[tuple[Path, bytes]]:
        """Of those that can be searched, as they are now."""
        files = list(files)
        absent = {path: self._off_disk[path] for path in self._off_disk.keys() & files}
        if not self.unsearched:
            self._contents |= git.contents(absent.values())
        for path in files:
            if path in absent and not self.unsearched:
                yield path, self._contents[absent[path]]
            elif paths.is_file(path):
                with suppress(Error):
                    yield path, searchable(path, MOST_MEGABYTES)

    def code_with(self, clues: Iterable[str]) -> dict[Path, str]:
        """The text of each C or C++ file that now holds one of these strings."""
        sought = [clue.encode() for clue in clues]
        contents = self._code.items() if sought else ()
        files = (path for path, content in contents if any(clue in content for clue in sought))
        return {path: source.text for path in files if (source := self.now(path))}

    def code_naming(self, words: set[str]) -> dict[Path, str]:
        """The same, for whole words. There may be very many."""
        files = self.code_with(words if len(words) <= _MOST_CLUES else [""])
        return {path: text for path, text in files.items() if words_among(words, text)}

    @cached_property
    def _code(self) -> dict[Path, bytes]:
        return dict(self.contents(path for path in self.tracked if is_c_or_cpp(str(path))))

    @cached_property
    def enum_files(self) -> list[Path]:
        """Those whose enums may differ: by their own text, a list that they include, or a macro."""
        found = [path for path in self.code_files if self._differs(path, _enums)]
        lists = [path for path in self.code_files if _may_be_a_list(path, self.now(path))]
        lists += [path for path in self.blobs if path.suffix in _LIST_SUFFIXES]
        lists = [path for path in lists if path not in found and self._differs(path, _ROW.findall)]
        found += [path for path in lists if is_c_or_cpp(path.name) and _enums(self.texts(path)[1])]
        found += [path for path, text in self._includers(lists).items() if "enum" in text]
        users = self._constant_users.items()
        found += [p for p, text in users if words_among(self.constants, " ".join(_enums(text)))]
        return list(dict.fromkeys(found))

    @cached_property
    def table_files(self) -> list[Path]:
        """Those in which a table may differ: by its own text, its included rows, or a constant."""
        found = [path for path in self.code_files if self._differs(path, prefilter.table_parts)]
        includers = self._includers(self.row_files)
        for path, text in (includers | self._constant_users).items():
            parts = " ".join(prefilter.table_parts(text))
            if parts and (path in includers or words_among(self.constants, parts)):
                found.append(path)
        return list(dict.fromkeys(found))

    @cached_property
    def row_files(self) -> list[Path]:
        """The changed ones that an initialiser or a switch may include."""
        return [path for path in self.blobs if path.suffix in (".def", ".inc", *_LIST_SUFFIXES)]

    def _includers(self, files: list[Path]) -> dict[Path, str]:
        names = {path.name for path in files}
        return {
            path: text
            for path, text in self.code_with(names).items()
            if any(os.path.basename(spelling[1:-1]) in names for spelling in included_by(text))
        }

    @cached_property
    def constants(self) -> set[str]:
        """The macros and constants that now differ, and those that their files make from them."""
        found: set[str] = set()
        for path in self.code_files:
            old, new = ({*_MACRO.findall(t), *_CONSTANT.findall(t)} for t in self.texts(path))
            own = {name for name, _ in old - new} & {name for name, _ in new - old}
            found |= own | {name for name, body in new if own and words_among(own, body)}
        return found

    @cached_property
    def _constant_users(self) -> dict[Path, str]:
        """Those of a source file are its own."""
        headers = (self.texts(path)[1] for path in self.code_files if is_header(path.name))
        return self.code_naming(words_among(self.constants, "\n".join(headers)))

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
