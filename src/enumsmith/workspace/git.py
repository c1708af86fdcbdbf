"""Questions to git: of its index, its history and sparse checkouts. A failure raises Error."""

import io
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Error, error, quote
from enumsmith.workspace import paths

# A hook inherits these from the git that runs it, and they change what a pattern means.
_GLOB_SETTINGS = {f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
_FOUND_NOTHING = 1
SUBMODULE_MODE = "160000"

Settings = Mapping[str, str | None]  # Changes to git's environment. None unsets a variable.


class IndexEntry(NamedTuple):
    mode: str
    object_name: str
    tag: str  # As `git ls-files -v` prints it.

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == SUBMODULE_MODE

    @property
    def is_skipped(self) -> bool:
        """A sparse checkout leaves it off the disk."""
        return self.tag in "Ss"

    @property
    def is_watched(self) -> bool:
        """Whether `git diff` would report a change to it."""
        return self.tag.isupper() and not self.is_skipped


class GitIndex(NamedTuple):
    """The files of one commit, past or to come."""

    top: Path
    files: dict[Path, IndexEntry]
    settings: Settings


def top_of(folder: Path) -> Path | None:
    """The top of the work tree around `folder`, if there is one."""
    return next((f for f in (folder, *folder.parents) if os.path.exists(f / ".git")), None)


def current_top() -> Path | None:
    try:
        return top_of(Path.cwd().resolve())
    except FileNotFoundError:  # The working directory has been deleted.
        return None


def ask(
    top: Path,
    *arguments: str,
    about: Iterable[Path] = (),
    searches: bool = False,
    settings: Settings | None = None,
) -> list[str]:
    names = b"".join(os.fsencode(path.relative_to(top).as_posix()) + b"\0" for path in about)
    printed = run(top, *arguments, given=names, searches=searches, settings=settings)
    return [os.fsdecode(name) for name in printed.split(b"\0") if name]


def run(
    top: Path,
    *arguments: str,
    given: bytes = b"",
    searches: bool = False,
    settings: Settings | None = None,
) -> bytes:
    """What git prints. If it `searches`, to find nothing is no failure."""
    unset = _GLOB_SETTINGS if _is_current(top) else _GLOB_SETTINGS | _local_variables()
    wanted = {**os.environ, **dict.fromkeys(unset), **(settings or {})}
    environment = {key: value for key, value in wanted.items() if value is not None}
    try:
        done = subprocess.run(
            ["git", *arguments], input=given, cwd=top, env=environment, capture_output=True
        )
    except OSError as cause:
        raise error(None, f"cannot run git: {cause.strerror}") from None
    if done.returncode and not (searches and done.returncode == _FOUND_NOTHING):
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise error(None, f"'git {arguments[0]}' failed: {complaint or done.returncode}")
    return done.stdout


def _is_current(top: Path) -> bool:
    """What a hook inherits describes the repository that it runs in, and no submodule."""
    return current_top() in (top, None)


@cache
def _local_variables() -> set[str]:
    """Less those that carry `git -c`, which git too hands on to a submodule."""
    names = run(current_top() or Path(), "rev-parse", "--local-env-vars").decode().split()
    return set(names) - {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}


def tracked_with(text: str, folder: Path) -> list[Path]:
    """The tracked files that hold `text`, in all of the work tree around `folder`."""
    top = top_of(folder)
    if top is None:
        return []
    return [top / name for name in ask(top, "grep", "--no-color", "-lzF", text, searches=True)]


def staged(top: Path) -> GitIndex:
    """What a commit made now would hold."""
    files = listed(top, {})
    for only_intended in _differing(top, "A"):
        files.pop(only_intended, None)
    return GitIndex(top, files, {})


def object_named(top: Path, name: str) -> str | None:
    found = ask(top, "rev-parse", "--verify", "--quiet", "--end-of-options", name, searches=True)
    return found[0].strip() if found else None


def commit_of(top: Path, revision: str) -> str:
    if found := object_named(top, f"{revision}^{{commit}}"):
        return found
    raise error(
        None,
        f"git cannot find the revision {quote(revision)}",
        "check its spelling, or fetch it; a shallow clone needs 'git fetch --unshallow'",
    )


def committed(top: Path, commit: str, index_file: Path) -> GitIndex:
    """Reads a commit into a new index at `index_file`. The repository's own is left alone."""
    settings = {"GIT_INDEX_FILE": str(index_file)}
    ask(top, "read-tree", "--no-sparse-checkout", commit, settings=settings)
    return GitIndex(top, listed(top, settings), settings)


def listed(top: Path, settings: Settings) -> dict[Path, IndexEntry]:
    files = {}
    for line in ask(top, "ls-files", "-z", "--stage", "-v", settings=settings):
        facts, _, name = line.partition("\t")
        tag, mode, object_name, _ = facts.split()
        files[top / name] = IndexEntry(mode, object_name, tag)
    return files


def unstaged(top: Path, changing: str | None = None) -> list[Path]:
    """The staged files that are changed or gone on the disk; or only those where a text is."""
    return _differing(top, "MDT", *([f"-S{changing}", "--no-textconv"] if changing else []))


def _differing(top: Path, kinds: str, *options: str) -> list[Path]:
    options += ("--no-renames", "--ignore-submodules=none", f"--diff-filter={kinds}")
    return [top / name for name in ask(top, "diff", "-z", "--name-only", *options)]


def renamed(top: Path, commit: str) -> dict[Path, Path]:
    """For each tracked file that git takes to be renamed since `commit`, its path then."""
    words = ask(top, "diff", "-z", "--name-status", "-M", "--diff-filter=R", commit, "--")
    return {top / new: top / old for old, new in zip(words[1::3], words[2::3], strict=True)}


def not_ignored(top: Path, settings: Settings) -> set[Path]:
    """Each file that is tracked or could be. A nested repository counts as one file."""
    options = ["-z", "--cached", "--others", "--exclude-standard"]
    return {top / name for name in ask(top, "ls-files", *options, settings=settings)}


def ignored(top: Path, files: Collection[Path]) -> set[Path]:
    if not files:
        return set()
    names = ask(top, "check-ignore", "--no-index", "-z", "--stdin", about=files, searches=True)
    return {top / name for name in names}


def project_files() -> set[Path] | None:
    """Those of `not_ignored` around the current folder. None if git cannot say."""
    top = current_top()
    try:
        return not_ignored(top, {}) if top else None
    except Error:
        return None


def ignore_test(unanswered: Callable[[Path, Error], None]) -> Callable[[str | Path], bool]:
    """Whether git ignores an untracked file or folder. A folder stands for all that it holds."""

    real_path = paths.link_follower()

    @cache
    def ignored_in(folder: str) -> set[str]:
        """Those of its whole work tree."""
        if not os.path.exists(paths.child(folder, ".git")):
            return set() if paths.parent(folder) == folder else ignored_in(paths.parent(folder))
        options = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"]
        try:
            return {paths.child(folder, name) for name in ask(Path(folder), "ls-files", *options)}
        except Error as failure:
            unanswered(Path(folder), failure)
            return set()

    @cache
    def real_folder(name: str) -> str:
        return real_path(os.path.abspath(name))

    def is_ignored(name: str | Path) -> bool:
        above, own = os.path.split(name)
        ignored = ignored_in(folder := real_folder(above))
        return bool(ignored) and paths.child(folder, own) in ignored

    return is_ignored


def copy(index: GitIndex, files: Sequence[Path], folder: Path) -> None:
    """Write the index's form of each file under `folder`, at its path from the top."""
    options = [f"--prefix={folder.as_posix()}/", "--force", "-z", "--stdin"]
    # Before 2.36, git copies such files unasked, and knows no option for it.
    if any(index.files[path].is_skipped for path in files) and _version(index.top) >= (2, 36):
        options.append("--ignore-skip-worktree-bits")
    ask(index.top, "checkout-index", *options, about=files, settings=index.settings)


def _version(top: Path) -> tuple[int, ...]:
    return tuple(map(int, re.findall(rb"\d+", run(top, "version"))))


def store(top: Path, file: Path) -> str:
    """Gives the name of a copy, which git keeps for two weeks unless told otherwise."""
    return run(top, "hash-object", "-w", "--no-filters", "--", str(file)).decode().strip()


def in_head(top: Path, file: Path) -> bytes:
    """What HEAD has at that path. It is empty if that is nothing."""
    blob = Blob(top, f"HEAD:{paths.relative(str(file), top)}")
    return contents([blob])[blob] if file.is_relative_to(top) else b""


class Blob(NamedTuple):
    top: Path  # Of its repository, which may be a submodule.
    name: str


def merge_base(top: Path, revision: str) -> str | None:
    """None before the repository's first commit."""
    if not object_named(top, "HEAD"):
        return None
    if found := ask(top, "merge-base", commit_of(top, revision), "HEAD", searches=True):
        return found[0].strip()
    message = f"git finds no commit that {quote(revision)} and HEAD have in common"
    raise error(None, message, "in a shallow clone, run: git fetch --unshallow")


def changed_since(top: Path, commit: str) -> Iterator[tuple[Path, Blob | None]]:
    """Each changed file by its path now, with its content then, if it is not new."""
    options = ["--raw", "-z", "--no-abbrev", "-M", "--no-relative", "--ignore-submodules=untracked"]
    words = iter(ask(top, "diff", *options, commit, "--"))
    for facts in words:
        old_mode, new_mode, old_name, _, status = facts.lstrip(":").split()
        if status[0] in "RC":
            next(words)
        path = top / next(words)
        if old_mode == new_mode == SUBMODULE_MODE and os.path.exists(path / ".git"):
            yield from changed_since(path, commit_of(path, old_name))
        elif SUBMODULE_MODE not in (old_mode, new_mode):
            yield path, None if status == "A" else Blob(top, old_name)


def contents(blobs: Iterable[Blob]) -> dict[Blob, bytes]:
    """One process reads all those of a repository."""
    found = {}
    by_top: dict[Path, list[Blob]] = {}
    for blob in blobs:
        by_top.setdefault(blob.top, []).append(blob)
    for top, own in by_top.items():
        names = os.fsencode("".join(f"{blob.name}\n" for blob in own))
        printed = io.BytesIO(run(top, "cat-file", "--batch", given=names))
        for blob in own:
            size = printed.readline().split()[-1]
            found[blob] = printed.read(int(size) + 1)[:-1] if size.isdigit() else b""
    return found


def tracked(top: Path) -> list[Path]:
    return [top / name for name in ask(top, "ls-files", "-z", "--recurse-submodules")]


def being_merged(top: Path) -> list[str]:
    """The commits of a merge that is under way. Its hook runs before git writes MERGE_HEAD."""
    named = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    file = _git_folder(top) / "MERGE_HEAD"
    heads = file.read_text(encoding="ascii").split() if paths.is_file(file) else named
    return [commit for name in heads if (commit := object_named(top, name.lower()))]


def off_disk(top: Path) -> dict[Path, IndexEntry]:
    """The files that a sparse checkout leaves out."""
    files = listed(top, {}).items() if may_be_sparse(top) else ()
    return {path: entry for path, entry in files if entry.is_skipped and not os.path.lexists(path)}


def is_partial_clone(top: Path) -> bool:
    """Whether git downloads a file's content only once it is asked for."""
    return bool(run(top, "config", "--get-regexp", r"^remote\..*\.promisor$", searches=True))


def may_be_sparse(top: Path) -> bool:
    """Starts no git, since every run asks."""
    return os.path.exists(_git_folder(top) / "info/sparse-checkout")


def _git_folder(top: Path) -> Path:
    try:  # In a submodule or a linked work tree, a file leads to the folder.
        return top / os.fsdecode((top / ".git").read_bytes().removeprefix(b"gitdir:").strip())
    except OSError:
        return top / ".git"


def outside_cone(top: Path, files: Collection[Path]) -> set[Path]:
    """Those that `git add` would refuse. Older gits have no other way to ask about a new file."""
    found = set()
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        settings = {"GIT_INDEX_FILE": os.path.join(scratch, "index"), "GIT_LITERAL_PATHSPECS": "1"}
        settings |= {"GIT_DIR": str(_git_folder(top)), "GIT_WORK_TREE": f"{scratch}/files"}
        for file in files:
            stand_in = Path(scratch, "files", file.relative_to(top))
            stand_in.parent.mkdir(parents=True, exist_ok=True)
            stand_in.touch()
            question = ["add", "--dry-run", "--force", "--", file.relative_to(top).as_posix()]
            if not run(top, *question, searches=True, settings=settings):
                found.add(file)
    return found


def command_to_check_out(file: Path) -> str:
    """For a file that a sparse checkout leaves out."""
    return paths.command_line(["git", "sparse-checkout", "add", paths.shown(file.parent)])


def is_only_off_the_disk(file: Path) -> bool:
    """Whether a sparse checkout or a submodule's state explains why nobody sees this file."""
    top = top_of(file.parent)
    if top is None:
        return False
    files = listed(top, {})
    if file in files:
        return files[file].is_skipped
    if any(folder in files and files[folder].is_submodule for folder in file.parents):
        return True  # It is not checked out, or it would be the top.
    outer = top_of(top.parent)
    entry = listed(outer, {}).get(top) if outer else None
    if entry is None or object_named(top, "HEAD") == entry.object_name:
        return False
    if not object_named(top, f"{entry.object_name}^{{commit}}"):
        return True  # The commit that is staged has not been fetched, so it may have the file.
    return bool(object_named(top, f"{entry.object_name}:{file.relative_to(top).as_posix()}"))
