"""Questions to git. Outside a work tree, or without git, every answer is empty."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path


def _top(folder: Path) -> Path | None:
    return next((f for f in (folder, *folder.parents) if os.path.exists(f / ".git")), None)


def _listed(top: Path, *arguments: str) -> list[Path]:
    try:
        done = subprocess.run(["git", *arguments], cwd=top, capture_output=True, check=False)
    except OSError:
        return []
    return [top / os.fsdecode(name) for name in done.stdout.split(b"\0") if name]


def tracked_with(text: str, suffixes: Iterable[str], folder: Path) -> list[Path]:
    """The tracked files that hold `text`, in all of the work tree around `folder`."""
    top = _top(folder)
    patterns = [f"*{suffix}" for suffix in suffixes]
    return _listed(top, "grep", "--no-color", "-lzF", text, "--", *patterns) if top else []


class Staged:
    """What a commit made now, in the work tree around `folder`, would hold."""

    def __init__(self, folder: Path) -> None:
        self.tracked: set[Path] = set()
        self.untracked: set[Path] = set()
        if top := _top(folder):
            self.tracked.update(_listed(top, "ls-files", "-z"))
            self.untracked.update(_listed(top, "ls-files", "-zo", "--exclude-standard"))
