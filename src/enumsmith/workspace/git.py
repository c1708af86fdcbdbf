"""Questions to git. One that it cannot answer raises Error."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from enumsmith.diagnostics import error

# A hook inherits these from the git that runs it, and they change what a pattern means.
_GLOB_SETTINGS = {f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
_FOUND_NOTHING = 1


def top_of(folder: Path) -> Path | None:
    """The top of the work tree around `folder`, if there is one."""
    return next((f for f in (folder, *folder.parents) if os.path.exists(f / ".git")), None)


def _ask(
    top: Path, *arguments: str, about: Iterable[Path] = (), searches: bool = False
) -> list[str]:
    names = b"".join(os.fsencode(path.relative_to(top).as_posix()) + b"\0" for path in about)
    environment = {key: value for key, value in os.environ.items() if key not in _GLOB_SETTINGS}
    try:
        done = subprocess.run(
            ["git", *arguments], input=names, cwd=top, env=environment, capture_output=True
        )
    except OSError as cause:
        raise error(None, f"cannot run git: {cause.strerror}") from None
    if done.returncode and not (searches and done.returncode == _FOUND_NOTHING):
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise error(None, f"'git {arguments[0]}' failed: {complaint or done.returncode}")
    return [os.fsdecode(name) for name in done.stdout.split(b"\0") if name]


def tracked_with(text: str, suffixes: Iterable[str], folder: Path) -> list[Path]:
    """The tracked files that hold `text`, in all of the work tree around `folder`."""
    top = top_of(folder)
    if top is None:
        return []
    patterns = [f"*{suffix}" for suffix in suffixes]
    names = _ask(top, "grep", "--no-color", "-lzF", text, "--", *patterns, searches=True)
    return [top / name for name in names]


def tracked(top: Path) -> set[Path]:
    """The files that a commit made now would hold."""
    return {top / name for name in _ask(top, "ls-files", "-z")} - set(_differing(top, "A"))


def unstaged(top: Path) -> list[Path]:
    """Those of them that are changed or gone on the disk."""
    return _differing(top, "MDT")


def _differing(top: Path, kinds: str) -> list[Path]:
    options = ["-z", "--name-only", "--no-renames", "--ignore-submodules", f"--diff-filter={kinds}"]
    return [top / name for name in _ask(top, "diff", *options)]


def ignored(top: Path, files: Iterable[Path]) -> set[Path]:
    names = _ask(top, "check-ignore", "--no-index", "-z", "--stdin", about=files, searches=True)
    return {top / name for name in names}


def copy_staged(top: Path, files: Iterable[Path], folder: Path) -> None:
    """Write the staged form of each file under `folder`, at its path from the top."""
    _ask(top, "checkout-index", f"--prefix={folder.as_posix()}/", "-z", "--stdin", about=files)
