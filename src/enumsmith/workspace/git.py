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
_SUBMODULE_MODE = "160000"


class IndexEntry(NamedTuple):
    mode: str
    object_name: str
    tag: str  # As `git ls-files -v` prints it.

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == _SUBMODULE_MODE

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
    env: Mapping[str, str]  # What leads git to it.


class Blob(NamedTuple):
    top: Path  # Of its repository, which may be a submodule.
    name: str


def top_of(folder: Path) -> Path | None:
    """The top of the work tree around `folder`, if there is one."""
    return next((f for f in (folder, *folder.parents) if os.path.exists(f / ".git")), None)


def current_top() -> Path | None:
    try:
        return top_of(Path.cwd().resolve())
    except FileNotFoundError:  # The working directory has been deleted.
        return None


def _run(
    top: Path, *words: str, given: bytes = b"", searches: bool = False, env: Mapping[str, str] = {}
) -> bytes:
    """What git prints. If it `searches`, to find nothing is no failure."""
    # What a hook inherits describes the repository that it runs in, and no submodule.
    unset = _GLOB_SETTINGS if current_top() in (top, None) else _GLOB_SETTINGS | _local_variables()
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    environment.update(env)
    command = ["git", *words]
    try:
        done = subprocess.run(command, input=given, cwd=top, env=environment, capture_output=True)
    except OSError as cause:
        raise error(None, f"cannot run git: {cause.strerror}") from None
    if done.returncode and not (searches and done.returncode == _FOUND_NOTHING):
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise error(None, f"'git {words[0]}' failed: {complaint or done.returncode}")
    return done.stdout


@cache
def _local_variables() -> set[str]:
    """Less those that carry `git -c`, which git too hands on to a submodule."""
    names = _run(current_top() or Path(), "rev-parse", "--local-env-vars").decode().split()
    return set(names) - {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}


def _split(printed: bytes) -> list[str]:
    """What a command with `-z` prints."""
    return [word for word in os.fsdecode(printed).split("\0") if word]


def _paths(top: Path, printed: bytes) -> list[Path]:
    return [top / name for name in _split(printed)]


def _joined(top: Path, files: Iterable[Path]) -> bytes:
    """What a command with `-z --stdin` reads."""
    return b"".join(os.fsencode(path.relative_to(top).as_posix()) + b"\0" for path in files)


def tracked(top: Path) -> list[Path]:
    return _paths(top, _run(top, "ls-files", "-z", "--recurse-submodules"))


def tracked_with(top: Path, text: str) -> list[Path]:
    return _paths(top, _run(top, "grep", "--no-color", "-lzF", text, searches=True))


def _index(top: Path, env: Mapping[str, str] = {}) -> dict[Path, IndexEntry]:
    files = {}
    for line in _split(_run(top, "ls-files", "-z", "--stage", "-v", env=env)):
        facts, _, name = line.partition("\t")
        tag, mode, object_name, _ = facts.split()
        files[top / name] = IndexEntry(mode, object_name, tag)
    return files


def staged(top: Path) -> GitIndex:
    """What a commit made now would hold."""
    files = _index(top)
    for only_intended in _differing(top, "A"):
        files.pop(only_intended, None)
    return GitIndex(top, files, {})


def committed(top: Path, commit: str, index_file: Path) -> GitIndex:
    """Reads a commit into a new index at `index_file`. The repository's own is left alone."""
    env = {"GIT_INDEX_FILE": str(index_file)}
    _run(top, "read-tree", "--no-sparse-checkout", commit, env=env)
    return GitIndex(top, _index(top, env), env)


def copy(index: GitIndex, files: Sequence[Path], folder: Path) -> None:
    """Write the index's form of each file under `folder`, at its path from the top."""
    top = index.top
    options = [f"--prefix={folder.as_posix()}/", "--force", "-z", "--stdin"]
    if any(index.files[path].is_skipped for path in files):
        version = tuple(map(int, re.findall(rb"\d+", _run(top, "version"))))
        if version >= (2, 36):  # An older git copies such files unasked, and knows no option.
            options.append("--ignore-skip-worktree-bits")
    _run(top, "checkout-index", *options, given=_joined(top, files), env=index.env)


def unstaged(top: Path, changing: str | None = None) -> list[Path]:
    """The staged files that are changed or gone on the disk; or only those where a text is."""
    return _differing(top, "MDT", *([f"-S{changing}", "--no-textconv"] if changing else []))


def _differing(top: Path, kinds: str, *options: str) -> list[Path]:
    options += ("--no-renames", "--ignore-submodules=none", f"--diff-filter={kinds}")
    return _paths(top, _run(top, "diff", "-z", "--name-only", *options))


def not_ignored(top: Path, env: Mapping[str, str] = {}) -> set[Path]:
    """Each file that is tracked or could be. A nested repository counts as one file."""
    options = ["-z", "--cached", "--others", "--exclude-standard"]
    return set(_paths(top, _run(top, "ls-files", *options, env=env)))


def project_files() -> set[Path] | None:
    """Those of `not_ignored` around the current folder. None if git cannot say."""
    top = current_top()
    try:
        return not_ignored(top) if top else None
    except Error:
        return None


def ignored(top: Path, files: Collection[Path]) -> set[Path]:
    if not files:
        return set()
    question = ["check-ignore", "--no-index", "-z", "--stdin"]
    return set(_paths(top, _run(top, *question, given=_joined(top, files), searches=True)))


def ignore_test(unanswered: Callable[[Path, Error], None]) -> Callable[[str | Path], bool]:
    """Whether git ignores an untracked file or folder. A folder stands for all that it holds."""
    real_path = paths.link_follower()
    real_folder = cache(lambda name: real_path(os.path.abspath(name)))

    @cache
    def ignored_in(folder: str) -> set[str]:
        """Those of its whole work tree."""
        if not os.path.exists(paths.child(folder, ".git")):
            return set() if paths.parent(folder) == folder else ignored_in(paths.parent(folder))
        question = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
        try:
            return {paths.child(folder, name) for name in _split(_run(Path(folder), *question))}
        except Error as failure:
            unanswered(Path(folder), failure)
            return set()

    def is_ignored(name: str | Path) -> bool:
        above, own = os.path.split(name)
        ignored = ignored_in(folder := real_folder(above))
        return bool(ignored) and paths.child(folder, own) in ignored

    return is_ignored


def object_named(top: Path, name: str) -> str:
    """It is empty if there is none."""
    found = _run(top, "rev-parse", "--verify", "--quiet", "--end-of-options", name, searches=True)
    return found.decode().strip()


def commit_of(top: Path, revision: str) -> str:
    if found := object_named(top, f"{revision}^{{commit}}"):
        return found
    hint = "check its spelling, or fetch it; a shallow clone needs 'git fetch --unshallow'"
    raise error(None, f"git cannot find the revision {quote(revision)}", hint)


def merge_base(top: Path, revision: str) -> str | None:
    """None before the repository's first commit."""
    if not object_named(top, "HEAD"):
        return None
    if found := _run(top, "merge-base", commit_of(top, revision), "HEAD", searches=True):
        return found.decode().strip()
    message = f"git finds no commit that {quote(revision)} and HEAD have in common"
    raise error(None, message, "in a shallow clone, run: git fetch --unshallow")


def being_merged(top: Path) -> list[str]:
    """The commits of a merge that is under way. Its hook runs before git writes MERGE_HEAD."""
    named = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    file = _git_folder(top) / "MERGE_HEAD"
    heads = file.read_text(encoding="ascii").split() if paths.is_file(file) else named
    return [commit for name in heads if (commit := object_named(top, name.lower()))]


def renamed(top: Path, commit: str) -> dict[Path, Path]:
    """For each tracked file that git takes to be renamed since `commit`, its path then."""
    words = _split(_run(top, "diff", "-z", "--name-status", "-M", "--diff-filter=R", commit, "--"))
    return {top / new: top / old for old, new in zip(words[1::3], words[2::3], strict=True)}


def changed_since(top: Path, commit: str) -> Iterator[tuple[Path, Blob | None]]:
    """Each changed file by its path now, with its content then, if it is not new."""
    options = ["--raw", "-z", "--no-abbrev", "-M", "--no-relative", "--ignore-submodules=untracked"]
    words = iter(_split(_run(top, "diff", *options, commit, "--")))
    for facts in words:
        old_mode, new_mode, old_name, _, status = facts.lstrip(":").split()
        if status[0] in "RC":
            next(words)
        path = top / next(words)
        if old_mode == new_mode == _SUBMODULE_MODE and os.path.exists(path / ".git"):
            yield from changed_since(path, commit_of(path, old_name))
        elif _SUBMODULE_MODE not in (old_mode, new_mode):
            yield path, None if status == "A" else Blob(top, old_name)


def contents(blobs: Iterable[Blob]) -> dict[Blob, bytes]:
    """One process reads all those of a repository."""
    found = dict.fromkeys(blobs, b"")
    for top in {blob.top for blob in found}:
        own = [blob for blob in found if blob.top == top]
        names = os.fsencode("".join(f"{blob.name}\n" for blob in own))
        printed = io.BytesIO(_run(top, "cat-file", "--batch", given=names))
        for blob in own:
            if (size := printed.readline().split()[-1]).isdigit():
                found[blob] = printed.read(int(size) + 1)[:-1]
    return found


def in_head(top: Path, file: Path) -> bytes:
    """What HEAD has at that path. It is empty if that is nothing."""
    blob = Blob(top, f"HEAD:{paths.relative(str(file), top)}")
    return contents([blob])[blob] if file.is_relative_to(top) else b""


def store(top: Path, file: Path) -> str:
    """Gives the name of a copy, which git keeps for two weeks unless told otherwise."""
    return _run(top, "hash-object", "-w", "--no-filters", "--", str(file)).decode().strip()


def is_partial_clone(top: Path) -> bool:
    """Whether git downloads a file's content only once it is asked for."""
    return bool(_run(top, "config", "--get-regexp", r"^remote\..*\.promisor$", searches=True))


def off_disk(top: Path) -> dict[Path, IndexEntry]:
    """The files that a sparse checkout leaves out."""
    files = _index(top).items() if may_be_sparse(top) else ()
    return {path: entry for path, entry in files if entry.is_skipped and not os.path.lexists(path)}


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
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index"), "GIT_LITERAL_PATHSPECS": "1"}
        env |= {"GIT_DIR": str(_git_folder(top)), "GIT_WORK_TREE": f"{scratch}/files"}
        for file in files:
            stand_in = Path(scratch, "files", file.relative_to(top))
            stand_in.parent.mkdir(parents=True, exist_ok=True)
            stand_in.touch()
            question = ["add", "--dry-run", "--force", "--", file.relative_to(top).as_posix()]
            if not _run(top, *question, searches=True, env=env):
                found.add(file)
    return found


def is_only_off_the_disk(file: Path) -> bool:
    """Whether a sparse checkout or a submodule's state explains why nobody sees this file."""
    top = top_of(file.parent)
    if top is None:
        return False
    files = _index(top)
    if file in files:
        return files[file].is_skipped
    if any(folder in files and files[folder].is_submodule for folder in file.parents):
        return True  # It is not checked out, or it would be the top.
    outer = top_of(top.parent)
    entry = _index(outer).get(top) if outer else None
    if entry is None or object_named(top, "HEAD") == entry.object_name:
        return False
    if not object_named(top, f"{entry.object_name}^{{commit}}"):
        return True  # The commit that is staged has not been fetched, so it may have the file.
    return bool(object_named(top, f"{entry.object_name}:{file.relative_to(top).as_posix()}"))
