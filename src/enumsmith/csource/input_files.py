"""C and C++ files: what their names say, which ones a command's PATHs give, and their limits."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from enumsmith.csource.tokens import Token
from enumsmith.diagnostics import (
    Diagnostic,
    Error,
    Severity,
    Source,
    error,
    note,
    quote,
    whole_file,
)
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import Exclusions, read_source, walk_files

_CPP_SOURCES = (".cc", ".cp", ".cpp", ".cxx", ".c++", ".cu", ".mm")
_CPP_HEADERS = (".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tcc", ".tpp", ".cuh")
_SOURCES = (".c", ".m", *_CPP_SOURCES)
SUFFIXES = (*_SOURCES, *_CPP_HEADERS, ".h", ".def", ".inc", ".inl")
MOST_MEGABYTES = 16
_MOST_TOKENS = 4_000_000  # More would not fit in a gigabyte.


def is_c_or_cpp(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_header(name: str) -> bool:
    return not name.lower().endswith(_SOURCES)


def is_cpp(name: str) -> bool | None:
    """None if the name does not say."""
    suffix = os.path.splitext(name)[1]
    if suffix == ".C" or suffix.lower() in _CPP_SOURCES + _CPP_HEADERS:
        return True
    return False if suffix == ".c" else None


def open_source(name: str, file_to_read: str | Path | None = None) -> Source:
    return read_source(name, most_megabytes=MOST_MEGABYTES, lenient=True, file_to_read=file_to_read)


def source_on_disk(path: Path) -> Source | None:
    """None if it is absent, binary or huge."""
    with suppress(Error):
        return open_source(paths.shown(path)) if paths.is_file(path) else None
    return None


def open_all(names: Sequence[str], unread: list[Diagnostic]) -> list[Source]:
    """The files among a command's PATHs, and those in its folders. `unread` gets the others."""
    by_real_path: dict[str, str] = {}
    for name in names:
        if not os.path.exists(name):
            raise error(whole_file(name), "there is no such file or folder")
        if os.path.isdir(name):
            for file in files_in(name, unread, is_c_or_cpp):
                by_real_path.setdefault(os.path.realpath(file), file)
        elif is_c_or_cpp(name):
            by_real_path.setdefault(os.path.realpath(name), name)
        else:
            message = "not read: its name is not that of a C or C++ file"
            unread.append(note(whole_file(name), message))
    if not (by_real_path or unread):
        raise error(None, f"found no C or C++ file in {', '.join(map(quote, names))}")
    sources = []
    for name in by_real_path.values():
        try:
            sources.append(open_source(name))
        except Error as failure:
            is_too_large = paths.is_file(name) and os.path.getsize(name) > MOST_MEGABYTES * 2**20
            if name in names and not is_too_large:
                raise
            unread += as_skipped(failure, "note" if is_too_large else "warning")
    return sources


def files_in(
    folder: str,
    unread: list[Diagnostic],
    is_wanted: Callable[[str], bool],
    is_left_out: Callable[[Path], bool] = lambda inner: False,
) -> Iterator[str]:
    """Those with a wanted name, less what git ignores, and what lies behind a link to a folder."""

    def without_git(top: Path, failure: Error) -> None:
        message = f"files that git ignores are read too: {failure.message}"
        unread.append(note(whole_file(paths.shown(top)), message))

    def skip(failure: Error) -> None:
        unread.extend(as_skipped(failure, "warning"))

    is_ignored = git.ignore_test(without_git)
    files = walk_files(folder, skip, lambda f: f.is_symlink() or is_ignored(f) or is_left_out(f))
    return (f for f in files if is_wanted(f) and paths.is_file(f) and not is_ignored(f))


def as_skipped(failure: Error, severity: Severity) -> list[Diagnostic]:
    return [Diagnostic(d.at, f"skipped: {d.message}", None, severity) for d in failure.diagnostics]


def exclusion_test(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Whether `--exclude` leaves out the file of that name."""
    excluded = Exclusions((one.removeprefix("./") for one in patterns), Path.cwd())

    def is_excluded(name: str) -> bool:
        as_written = name.replace(os.sep, "/").removeprefix("./")
        return excluded.has_path(os.path.abspath(name)) or excluded.has_name(as_written)

    return is_excluded


def within_limit(source: Source, stream: Iterable[Token], most: int = _MOST_TOKENS) -> list[Token]:
    tokens = list(islice(stream, most + 1))
    if len(tokens) > most:
        raise over_limit(source, most, "tokens to read")
    return tokens


def over_limit(source: Source, most: int, what: str) -> Error:
    message = f"the file has more than the limit of {most:,} {what}"
    return error(whole_file(source.name), message, "split it into several files")
