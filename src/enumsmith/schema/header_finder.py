"""The headers that a `scan` names, those that they include, and how generated code names each."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path, PurePath
from typing import NamedTuple

from enumsmith.csource.includes import Header, IncludeResolver
from enumsmith.csource.input_files import open_source
from enumsmith.diagnostics import Error, Position, Report, quote
from enumsmith.model import HeaderPath, is_per_header, with_header
from enumsmith.schema.language import output_names, output_path
from enumsmith.schema.shapes import Fields, Located
from enumsmith.workspace import banner, paths
from enumsmith.workspace.files import Exclusions
from enumsmith.workspace.paths import in_text, on_disk, relative
from enumsmith.workspace.views import DiskView, PathMatcher

SUFFIXES = (".h", ".hh", ".hpp", ".hxx")
_MOST_TRIED = 50


class _Match(NamedTuple):
    path: str
    name: str  # From the scanned folder, or for `<name>`, from the include folder.
    is_bracketed: bool
    is_installed: bool


class HeaderFinder:
    """`top` holds the schema's own keys. `more_dirs` are searched after its `include_dirs`."""

    def __init__(
        self, top: Fields, more_dirs: Sequence[str], view: DiskView, report: Report
    ) -> None:
        scan: Fields = top.get("scan")
        self.folder = folder = paths.located(top.at.source.name).parent
        self.output_dir = output_path(top, "")
        names = output_names(top)
        self.outputs = {output_path(top, name) for name in names if not is_per_header(name)}
        self.patterns = [name for name in names if is_per_header(name)]
        self.view = view
        self.report = report
        self.include_dirs = [self._absolute(name) for name in scan.values("include_dirs")]
        self.more_dirs = [os.path.abspath(name) for name in more_dirs]
        excluded = (on_disk(_unbracketed(name) or name) for name in scan.values("exclude"))
        self.excluded = Exclusions(excluded, folder)
        self.matcher = PathMatcher(view, report, self.excluded.has_path, SUFFIXES)
        self.stems: dict[Header, str] = {}  # What `$header` stands for.
        self.missing: dict[str, list[Header]] = {}  # Quoted includes, each with its files.
        self.absent: dict[str, None] = {}  # Where any include was sought in vain.
        self._bracketed: dict[Header, str] = {}  # Those that the schema names as `<name>`.
        self._installed: set[Header] = set()
        self._by_real_path: dict[str, Header | None] = {}
        self._by_path: dict[str, Header | None] = {}
        self._resolver = IncludeResolver([*self.include_dirs, *self.more_dirs], self._exists)
        # Work on paths would take a third of a scan, so it is done once for each folder.
        self._real = paths.link_follower()
        self._shown = _by_folder(lambda name: paths.shown(Path(name)), paths.working_folder())
        self._from = cache(lambda start: _by_folder(partial(relative, folder=start), start))
        self._is_folder = cache(view.is_folder)

    def scanned(self, patterns: Sequence[Located]) -> list[Header]:
        """Each once, in the order of their paths."""
        found: dict[str, _Match] = {}
        for pattern, at in patterns:
            for match in self._matches(pattern, at):
                found.setdefault(match.path, match)
        from_schema = self._from(str(self.folder))

        def place(match: _Match) -> tuple[bool, str]:
            """The same on each machine, wherever a library is installed."""
            return match.is_bracketed, match.name if match.is_bracketed else from_schema(match.path)

        for match in sorted(found.values(), key=place):
            if header := self._open_match(match):
                self.stems.setdefault(header, in_text(os.path.splitext(match.name)[0]))
        return list(self.stems)

    def named(self, patterns: Sequence[Located]) -> list[Header]:
        """In the order given. They are not scanned for that."""
        matches = (match for pattern, at in patterns for match in self._matches(pattern, at))
        return list(dict.fromkeys(filter(None, map(self._open_match, matches))))

    def _matches(self, pattern: str, at: Position) -> list[_Match]:
        found: dict[str, _Match] = {}
        if bracketed := _unbracketed(pattern):
            for folder in self._resolver.include_dirs:  # As for a compiler, the first one wins.
                for path in self.matcher.files(Path(folder), bracketed):
                    name = self._from(folder)(path)
                    found.setdefault(name, _Match(path, name, True, True))
            hint = "name the folder that holds it in 'include_dirs', or with -I"
        else:
            from_base = self._from(self._scanned_folder(pattern))
            for path in self.matcher.files(self.folder, pattern):
                found[path] = _Match(path, from_base(path), False, os.path.isabs(pattern))
            hint = (
                "a path is relative to the schema, and <name> is sought in 'include_dirs'; "
                f"a folder gives {' '.join(SUFFIXES)}"
            )
        if not found:
            self.report.error(at, f"found no header at {quote(pattern)}", hint)
        return list(found.values())

    def _scanned_folder(self, pattern: str) -> str:
        """The deepest that a pattern names with no wildcard."""
        folder = str(self.folder)
        for part in PurePath(on_disk(pattern)).parts:
            if not self._is_folder(inner := os.path.normpath(os.path.join(folder, part))):
                break
            folder = inner
        return folder

    def _open_match(self, match: _Match) -> Header | None:
        if match.is_bracketed and self.excluded.has_name(match.name):
            return None
        header = self._open(match.path)
        if header and match.is_installed:
            self._installed.add(header)
        if header and match.is_bracketed:
            self._bracketed.setdefault(header, f"<{in_text(match.name)}>")
        return header

    def included(self, spelling: str, includer: Header) -> Header | None:
        name = spelling[1:-1]
        if self.excluded.has_name(name):
            return None
        if path := self._resolver.resolve(spelling, includer.path):
            return self._open(path)
        if spelling[0] == '"':
            tried = self._resolver.candidates(spelling, os.path.dirname(includer.path))
            is_output = os.path.basename(name) in self._output_names
            if not (is_output or any(map(self.excluded.has_path, tried))):
                self.missing.setdefault(name, []).append(includer)
        return None

    def included_by_output(self, name: str, output: str) -> Header | None:
        """`name` is an entry of the output's `includes`."""
        path = self._resolver.resolve(name if name[0] in '<"' else f'"{name}"', output)
        return self._open(path) if path else None

    @cached_property
    def _possible_outputs(self) -> set[str]:
        return {*self.outputs, *(path for one in self.stems for path in self._outputs_of(one))}

    @cached_property
    def _output_names(self) -> set[str]:
        """With no folder. The include path of a build may lead to them from anywhere."""
        return set(map(os.path.basename, self._possible_outputs))

    def _outputs_of(self, header: Header) -> list[str]:
        """Those that `$header` gives if it has an enum."""
        patterns = self.patterns if header in self.stems else ()
        names = (on_disk(with_header(pattern, self.stems[header])) for pattern in patterns)
        return [paths.child(self.output_dir, name) for name in names]

    def outputs_for(self, header: Header) -> list[str]:
        """Those that may serve its enums."""
        return [*self.outputs, *self._outputs_of(header)]

    def path_to(self, header: Header) -> HeaderPath:
        """How generated code names a header."""
        if header in self._bracketed:
            return HeaderPath(self._bracketed[header], False)
        outputs = self.outputs_for(header)
        for folder in self.include_dirs:
            name = self._from(folder)(header.path)
            is_inside = not (name.startswith("../") or os.path.isabs(name))
            # An earlier folder may hide it, and an output's own is the first that is searched.
            if is_inside and all(self._leads_to(header, name, one) for one in outputs):
                return HeaderPath(in_text(name), False)
        return HeaderPath(in_text(self._from(self.output_dir)(header.path)), True)

    def folder_with(self, names: Sequence[str]) -> str | None:
        """The scanned folder, or one above it, from which most of these includes would be found."""
        tops = paths.top_folders(self.matcher.folders)
        found = Counter(
            folder
            for folder in dict.fromkeys([*tops, *map(paths.parent, tops)])
            for name in names[:_MOST_TRIED]
            if self.matcher.is_file(paths.child(folder, name))
        )
        from_schema = self._from(str(self.folder))
        return next((in_text(from_schema(folder)) for folder, _ in found.most_common()), None)

    def near(self, name: str, header: Header) -> Header | None:
        """The header that a message in another means: in an include folder, or in one above."""
        folders = [*self._resolver.include_dirs, *map(str, Path(header.path).parents[:3])]
        candidates = (paths.child(folder, name) for folder in folders)
        return next((self._open(path) for path in candidates if self.matcher.is_file(path)), None)

    def is_installed(self, header: Header) -> bool:
        """Whether the schema names it as another project's: by <name>, or from the root."""
        return header in self._installed

    def entry_for(self, header: Header) -> str:
        """What a user would write in `paths` or `through` to name it."""
        for folder in self._resolver.include_dirs if self._installed else ():
            if Path(header.path).is_relative_to(folder):
                return f"<{in_text(self._from(folder)(header.path))}>"
        is_far = self._installed and not Path(header.path).is_relative_to(self.folder.parent)
        return in_text(Path(header.path).as_posix()) if is_far else self.path_from_schema(header)

    def path_from_schema(self, header: Header) -> str:
        if self.is_installed(header):
            return self._bracketed.get(header) or in_text(Path(header.path).as_posix())
        return in_text(self._from(str(self.folder))(header.path))

    def _leads_to(self, header: Header, name: str, includer: str) -> bool:
        if paths.child(paths.parent(includer), name) in self._possible_outputs:
            return False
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


def _unbracketed(pattern: str) -> str | None:
    """The `name` of `<name>`."""
    return pattern[1:-1] if pattern.startswith("<") and pattern.endswith(">") else None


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
