"""The user's -I and -D, and what their preprocessor says of macros and system folders."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence

from enumsmith.diagnostics import Source

_SECONDS = 60
_DEFINE = re.compile(r"^#define (\w+)(.*)", re.MULTILINE)
_SEARCH_LIST = re.compile(r"<\.\.\.> search starts here:\n(.*?)End of search list", re.DOTALL)


class Preprocessor:
    """`include_dirs` and `defines` are as -I and -D give them. If it fails, it knows nothing."""

    def __init__(self, include_dirs: Sequence[str], defines: Sequence[str]) -> None:
        self.include_dirs = [os.path.abspath(folder) for folder in include_dirs]
        self.defines = defines

    @property
    def predefined(self) -> dict[str, str]:
        """The macros of -D, each with all that would follow its name in a #define."""
        found = (re.fullmatch(r"(\w+)([^=]*)(?:=(.*))?", one, re.DOTALL) for one in self.defines)
        return {f[1]: f"{f[2]} {'1' if f[3] is None else f[3]}" for f in found if f}

    def macros(self, source: Source, cpp: bool, more_dirs: Iterable[str]) -> dict[str, str]:
        """Those that are defined at the end of the file."""
        options = ["-dM", "-w", "-x", "c++" if cpp else "c"]
        options += [word for folder in self.include_dirs for word in ("-I", folder)]
        options += [word for folder in more_dirs for word in ("-idirafter", folder)]
        options += [word for define in self.defines for word in ("-D", define)]
        folder = os.path.dirname(os.path.abspath(source.name))
        # Through standard input, because compilers do not read UTF-16.
        printed, _ = _run(options, source.text + "\n", folder)
        return dict(_DEFINE.findall(printed))

    def system_dirs(self) -> list[str]:
        found = _SEARCH_LIST.search(_run(["-v", "-x", "c"], "", ".")[1])
        return [os.path.normpath(line.strip()) for line in found[1].splitlines()] if found else []


def _run(options: list[str], text: str, folder: str) -> tuple[str, str]:
    """Its standard output and error."""
    try:
        done = subprocess.run(
            [*_command(), "-E", *options, "-"],
            # As bytes, since text mode on Windows would turn each CRLF into two line ends.
            input=text.encode(errors="surrogateescape"),
            capture_output=True,
            check=True,
            cwd=folder,
            env={**os.environ, "LC_ALL": "C"},
            timeout=_SECONDS,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return "", ""
    return _decoded(done.stdout), _decoded(done.stderr)


def _decoded(printed: bytes) -> str:
    return printed.replace(b"\r\n", b"\n").decode(errors="surrogateescape")


def _command() -> list[str]:
    """The compiler that $CC names, with any options that it gives. Raises OSError or ValueError."""
    value = os.environ.get("CC", "").strip()
    words = [value] if shutil.which(value) else _words(value)
    # A path with spaces may lack its quotes, and so take several words.
    readings = [(" ".join(words[:end]), words[end:]) for end in range(1, len(words) + 1)]
    for name, options in readings or [("cc", []), ("gcc", []), ("clang", [])]:
        if program := shutil.which(name):
            return [os.path.abspath(program), *options]
    raise FileNotFoundError(value)


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":  # There, backslashes and apostrophes are parts of paths.
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)
