"""The files as a run sees them: on the disk, in a commit, or in a sparse checkout. Globs too."""

import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from enumsmith.diagnostics import Error, Report, error
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.files import find_schemas, is_glob, list_folder, visible_entries, walk
from enumsmith.workspace.git import GitIndex

_MOST_LINKS = 40  # In one path, as in Linux.


class DiskView:
    unstaged: Sequence[Path] = ()  # The files under the PATHs that may differ on the disk.
    copies_files = False  # If so, only one process may use it.

    def file_to_read(self, path: Path) -> Path:
        """The file to read for `path`. It does not exist if the view has no such file."""
        return path

    def name_to_read(self, name: str | Path) -> str | Path:
        """The same, with no Path made for the disk: that takes longer than reading a small file."""
        return name if self is DISK else self.file_to_read(Path(name))

    def is_folder(self, path: str | Path) -> bool:
        return os.path.isdir(path)

    def is_submodule(self, path: Path) -> bool:
        """Or any other repository."""
        return os.path.exists(os.path.join(path, ".git"))

    def entries(self, folder: Path) -> dict[str, bool]:
        """The names in a folder, each with whether it is a folder. Raises OSError."""
        return list_folder(folder)

    def for_inputs(self) -> "DiskView":
        """The view in which to seek the files that a schema names, such as its headers."""
        return self

    def prepare(self, names: Sequence[str]) -> Sequence[str]:
        """Takes a run's PATH arguments, and gives those that lead to this view's schemas."""
        return names

    def differing_in(self, text: str) -> list[Path]:
        """The files that hold `text` more or less often in this view than on the disk."""
        return []

    def style_folder(self, folder: Path) -> Path:
        """The folder from which to seek the style of an output in `folder`."""
        return folder

    def original(self, style: Path) -> Path:
        """The file for which one in a style folder stands."""
        return style


DISK = DiskView()


class CommitView(DiskView):
    """A checkout of `index`, with the disk's ignored files and all outside the repository.

    `changed` are the files that may differ on the disk. They are copied to `scratch` when read.
    """

    copies_files = True

    def __init__(self, index: GitIndex, changed: Collection[Path], scratch: Path) -> None:
        self.top = index.top
        self.files = dict(index.files)
        self.scratch = scratch
        self.has_differed = False  # Whether any answer so far may differ from the disk's.
        self.empty_submodules: set[Path] = set()  # Were searched, but are not checked out.
        self._changed = dict.fromkeys(changed, index)
        self._copied: set[Path] = set()
        self._real_paths: dict[Path, Path] = {}
        self._names: dict[Path, set[str]] = {}  # In each folder that has a changed file.
        # For the repository, and for each submodule that is opened.
        self._git_envs: dict[Path, Mapping[str, str]] = {self.top: {}}
        self._not_ignored: dict[Path, set[Path]] = {}
        self._add_names(changed)
        # The files that are on the disk as the commit has them, and their folders, which are True.
        # In a large tree these are nearly all, and they need none of the work below.
        self._unchanged: dict[str, bool] = {}
        for path, entry in self.files.items():
            if not (path in self._changed or entry.is_link or entry.is_submodule):
                self._unchanged[name := str(path)] = False
                while name != str(self.top) and (name := paths.parent(name)) not in self._unchanged:
                    self._unchanged[name] = True

    def file_to_read(self, path: Path) -> Path:
        return self._stand_in(self.real_path(path))

    def name_to_read(self, name: str | Path) -> str | Path:
        return name if name in self._unchanged else self.file_to_read(Path(name))

    def is_folder(self, path: str | Path) -> bool:
        if str(path) in self._unchanged:
            return self._unchanged[str(path)]
        real = self.real_path(Path(path))
        if real in self._names:
            return True
        return real not in self._changed and not self.hides(real) and os.path.isdir(real)

    def is_submodule(self, path: Path) -> bool:
        return self._has_submodule(path) or super().is_submodule(path)

    def entries(self, folder: Path) -> dict[str, bool]:
        if not self.is_folder(folder):
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), str(folder))
        real = self.real_path(folder)
        if self._has_submodule(real) and not os.path.exists(real / ".git"):
            self.empty_submodules.add(real)
        on_disk = DISK.entries(real) if os.path.isdir(real) else {}
        start = os.path.join(real, "")
        found = {name: on_disk[name] for name in on_disk if start + name in self._unchanged}
        names = {name for name in on_disk.keys() - found if not self.hides(real / name)}
        for name in names | self._names.get(real, set()):
            # A submodule is opened only once something looks inside it.
            entry = self.files.get(real / name)
            if entry and not entry.is_link:
                found[name] = entry.is_submodule
            else:
                found[name] = self.is_folder(real / name)
        self.has_differed |= found != on_disk
        return found

    def hides(self, real: Path) -> bool:
        """Whether this is a file that git does not ignore, and that the commit lacks."""
        if real in self.files or real in self._names or not real.is_relative_to(self.top):
            return False
        if os.path.isdir(real) and not (os.path.islink(real) or os.path.exists(real / ".git")):
            return real != self.top and self.hides(real.parent)
        if real == self.top or not os.path.lexists(real):
            return False
        top = self.submodule_of(real) or self.top
        if top not in self._git_envs:
            return False  # A submodule that is on the disk as the commit has it.
        if top not in self._not_ignored:
            self._not_ignored[top] = git.not_ignored(top, self._git_envs[top])
        return real in self._not_ignored[top] or self.hides(real.parent)

    def changed_under(self, real: Path) -> list[Path]:
        """The files at or below a path that may differ on the disk, in its submodules too."""
        self._open_submodule(real)
        if real in self._changed:
            return [real]
        names = sorted(self._names.get(real, ()))
        return [path for name in names for path in self.changed_under(real / name)]

    def submodule_of(self, real: Path) -> Path | None:
        return next((folder for folder in real.parents if self._has_submodule(folder)), None)

    def real_path(self, path: Path, depth: int = 0) -> Path:
        """As `os.path.realpath`, but by the commit's links."""
        path = path.absolute()
        if path not in self._real_paths:
            self._real_paths[path] = self._followed(path, depth)
        return self._real_paths[path]

    def _followed(self, path: Path, depth: int) -> Path:
        if path.parent == path:
            return path
        folder = self.real_path(path.parent, depth)
        if path.name == "..":
            return folder.parent
        here = folder / path.name
        self._open_submodule(here)
        entry = self.files.get(here)
        may_be_link = entry.is_link if entry else here not in self._names and os.path.islink(here)
        if may_be_link and depth < _MOST_LINKS and os.path.islink(link := self._stand_in(here)):
            return self.real_path(folder / os.readlink(link), depth + 1)
        return here

    def _stand_in(self, real: Path) -> Path:
        if real in self._changed:
            self._copy(real)
        elif not self.hides(real):
            return real
        self.has_differed = True
        return self._mirrored(real)

    def _copy(self, real: Path) -> None:
        """With the folder's other files of that suffix, since starting git is the larger cost."""
        if real not in self._copied:
            index = self._changed[real]
            beside = (real.parent / name for name in self._names[real.parent])
            siblings = (path for path in beside if path.suffix == real.suffix)
            files = [p for p in siblings if p in self._changed and not self._has_submodule(p)]
            git.copy(index, files, self._mirrored(index.top))
            self._copied.update(files)

    def _open_submodule(self, folder: Path) -> None:
        """Its files become the commit's. One that is not checked out is empty, as on the disk."""
        if not (folder in self._changed and self._has_submodule(folder)):
            return
        if os.path.exists(folder / ".git"):
            commit = self.files[folder].object_name
            try:
                index = git.committed(folder, commit, self.scratch / f"index-{len(self._git_envs)}")
            except Error as failure:
                message = f"cannot read this submodule at {commit[:12]}: {failure.message}"
                raise error(paths.place(folder), message, "fetch it there") from None
            self._git_envs[folder] = index.env
            self.files.update(index.files)
            self._changed.update(dict.fromkeys(index.files, index))
            self._add_names(index.files)
        del self._changed[folder]
        self._names.setdefault(folder, set())

    def _has_submodule(self, real: Path) -> bool:
        return real in self.files and self.files[real].is_submodule

    def _add_names(self, files: Collection[Path]) -> None:
        for path in files:
            while path != self.top and path.name not in self._names.setdefault(path.parent, set()):
                self._names[path.parent].add(path.name)
                path = path.parent

    def _mirrored(self, path: Path) -> Path:
        return self.scratch / "files" / path.relative_to(path.anchor)


def at_commit(top: Path, commit: str, scratch: Path) -> CommitView:
    index = git.committed(top, commit, scratch / "index")
    return CommitView(index, index.files, scratch)


class ProjectView(DiskView):
    """The files of `commit`, with its styles laid out in folders that clang-format can search."""

    copies_files = True

    def __init__(self, commit: CommitView, style_names: Collection[str]) -> None:
        self.commit = commit
        self.top = commit.top
        self._style_names = style_names
        styles = [path for path in commit.files if path.name in style_names]
        self._restyled = self._needs_own_styles(styles)
        if self._restyled:
            # A style may inherit from one in a folder that is above no output.
            self._mirror(styles)

    def file_to_read(self, path: Path) -> Path:
        return self.commit.file_to_read(path)

    def for_inputs(self) -> DiskView:
        return self.commit

    def prepare(self, names: Sequence[str]) -> Sequence[str]:
        named = (self.commit.real_path(Path(name)) for name in names)
        self.unstaged = [path for real in named for path in self.commit.changed_under(real)]
        return names

    def style_folder(self, folder: Path) -> Path:
        if not self._restyled:
            return folder
        folders = (folder, *folder.parents)
        self._mirror([above / name for above in folders for name in self._style_names])
        return self._restyled_path(folder)

    def original(self, style: Path) -> Path:
        anchor = Path(self.top.anchor)
        mirror = self._restyled_path(anchor)
        return anchor / style.relative_to(mirror) if style.is_relative_to(mirror) else style

    def _needs_own_styles(self, styles: Sequence[Path]) -> bool:
        return True

    def _mirror(self, styles: Sequence[Path]) -> None:
        for style in styles:
            copy = self._restyled_path(style)
            if paths.is_file(self.file_to_read(style)) and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.file_to_read(style), copy)

    def _restyled_path(self, path: Path) -> Path:
        return self.commit.scratch / "styles" / path.relative_to(path.anchor)


class StagedView(ProjectView):
    """What a commit made now would hold, and the schemas, templates, styles and outputs it lacks.

    Those stay in view so that the hook can ask for them. A header that is not tracked does not,
    since it may be a draft that merely lies in a scanned folder. Nor does a file of a submodule.
    """

    def __init__(self, top: Path, style_names: Collection[str], scratch: Path) -> None:
        index = git.staged(top)
        self.tracked = index.files
        self.modified = {path for path in git.unstaged(top) if path in index.files}
        self.unwatched = {path for path, entry in index.files.items() if not entry.is_watched}
        self.copies_files = bool(self.modified or self.unwatched)
        super().__init__(CommitView(index, self.modified | self.unwatched, scratch), style_names)

    def file_to_read(self, path: Path) -> Path:
        real = self.commit.real_path(path)
        is_settled = real in self.tracked or self.commit.submodule_of(real)
        return self.commit.file_to_read(real) if is_settled else path

    def prepare(self, names: Sequence[str]) -> Sequence[str]:
        super().prepare(names)
        if not any(self.tracked[path].is_submodule for path in self.modified):
            return names
        found = map(paths.located, find_schemas(names, Report(), self.unstaged))
        schemas = [path for path in found if not banner.schema_of_file(path, path)]
        held = [path for path in schemas if os.path.lexists(self.file_to_read(path))]
        return names if held == schemas else [paths.shown(path) for path in held]

    def differing_in(self, text: str) -> list[Path]:
        return git.unstaged(self.top, changing=text) if self.modified else []

    def _needs_own_styles(self, styles: Sequence[Path]) -> bool:
        return any(os.path.realpath(self.file_to_read(s)) != os.path.realpath(s) for s in styles)


class _FilledDisk(CommitView):
    def hides(self, real: Path) -> bool:
        return False


@contextmanager
def work_tree(top: Path | None, style_names: Collection[str] = ()) -> Iterator[DiskView]:
    """The disk, and from the index the files that a sparse checkout leaves off it."""
    if not (top and git.may_be_sparse(top)):
        yield DISK
        return
    absent = git.off_disk(top)
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        filled = _FilledDisk(git.GitIndex(top, absent, {}), absent, Path(scratch))
        yield ProjectView(filled, style_names)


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
