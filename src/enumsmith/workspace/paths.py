"""The forms of a path: as the user sees it, as a schema writes it, and as the disk has it."""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from enumsmith.diagnostics import Position, whole_file

# Unlike Path's own, this gives False for a path that is too long or may not be read.
is_file = os.path.isfile
_PLAIN_NAME = re.compile(r"\w[-\w.]*(?:/\w[-\w.]*)*")


def shown(path: Path) -> str:
    """Relative to the working directory, unless that leads far out of it. Always with `/`."""
    try:
        relative = os.path.relpath(path).replace(os.sep, "/")
    except (OSError, ValueError):
        return path.as_posix()
    return path.as_posix() if relative.startswith("../../..") else relative


def place(path: Path) -> Position:
    """For a message about the whole file."""
    return whole_file(shown(path))


def working_folder() -> str:
    """It is empty if that has been deleted."""
    try:
        return os.getcwd()
    except OSError:
        return ""


def relative(path: str, folder: str | Path) -> str:
    """Always with `/`. It is absolute where Windows has the two on different drives."""
    if os.path.splitdrive(path)[0].lower() == os.path.splitdrive(folder)[0].lower():
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


def parent(path: str) -> str:
    """Of a normalised path. os.path's own functions would take a third of a large scan."""
    folder = path.rpartition(os.sep)[0]
    return folder if os.sep in folder else os.path.dirname(path)


def child(folder: str, name: str) -> str:
    """A normalised path, from a normalised folder."""
    if _PLAIN_NAME.fullmatch(name) and os.sep in folder[:-1]:
        return folder + os.sep + name.replace("/", os.sep)
    return os.path.normpath(os.path.join(folder, name))


def top_folders(folders: Collection[str]) -> list[str]:
    """Those whose parent is not among them."""
    return [folder for folder in folders if parent(folder) not in folders]


def link_follower() -> Callable[[str], str]:
    """`os.path.realpath` for many absolute, normalised paths. It asks of each folder once."""

    @cache
    def real(path: str) -> str:
        folder = parent(path)
        if folder == path or os.path.islink(path) or os.name != "posix":
            return os.path.realpath(path)
        return child(real(folder), path.rpartition(os.sep)[2])

    return real


def on_disk(text: str) -> str:
    """A name in a schema is UTF-8 on the disk too, whatever the locale."""
    return os.fsdecode(text.encode())


def in_text(name: str) -> str:
    """The inverse of `on_disk`."""
    return os.fsencode(name).decode(errors="surrogateescape")


def command_line(words: Sequence[str]) -> str:
    """A command for a hint, quoted for this platform's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def located(name: str | Path) -> Path:
    """Absolute, with links among its folders followed. A linked file stays where its link is."""
    path = Path(name)
    return Path(os.path.realpath(path.parent), path.name)
