"""Reads files as people save them, and writes each so that it is wholly old or wholly new."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from enumsmith.diagnostics import Source, error, os_error, whole_file
from enumsmith.workspace import paths

_SAVE_AS = "save as UTF-8"
_TEMPORARY = re.compile(r"\.enumsmith-(\d{1,9})-\w+\.tmp")


def read_source(
    name: str,
    *,
    most_megabytes: int | None = None,
    lenient: bool = False,
    file_to_read: Path | None = None,
) -> Source:
    most = -1 if most_megabytes is None else most_megabytes * 2**20 + 1
    try:
        with open(file_to_read or name, "rb") as file:
            data = file.read(most)
    except OSError as cause:
        raise os_error(name, "read the file", cause) from None
    if len(data) == most:
        raise error(
            whole_file(name),
            f"the file is larger than the limit of {most_megabytes} MB",
            "split it into several files",
        )
    return decode_source(name, data, lenient=lenient)


def decode_source(name: str, data: bytes, *, lenient: bool = False) -> Source:
    """Every line ends in \\n. If `lenient`, a byte that is no UTF-8 becomes a lone surrogate."""
    try:
        text = data.decode(json.detect_encoding(data), "surrogateescape" if lenient else "strict")
    except UnicodeDecodeError as cause:
        source = _source(name, cause.object.decode(cause.encoding, "replace"))
        before = _source(name, cause.object[: cause.start].decode(cause.encoding, "replace"))
        message = f"byte 0x{cause.object[cause.start]:02X} is not valid {cause.encoding.upper()}"
        raise error(source.at_offset(len(before.text)), message, _SAVE_AS) from None
    source = _source(name, text)
    if "\0" in source.text:
        at = source.at_offset(source.text.index("\0"))
        raise error(at, "the file holds a NUL byte; it may be binary", _SAVE_AS)
    return source


def is_utf8(text: str) -> bool:
    """Of text that was read leniently."""
    return not re.search("[\udc80-\udcff]", text)


def readable(text: str) -> str:
    """Prose that was read leniently, with U+FFFD for each byte that was no UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _source(name: str, text: str) -> Source:
    return Source(name, text.replace("\r\n", "\n").replace("\r", "\n"))


def current_bytes(path: Path) -> bytes | None:
    """What the file holds now, with a CRLF checkout's line ends undone. None if it is absent."""
    if os.path.exists(path) and not os.path.isfile(path):
        what = "a folder" if os.path.isdir(path) else "a special file"
        message = f"{what} stands where this file should be"
        raise error(whole_file(paths.shown(path)), message, "move it away, or rename the output")
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")
    except FileNotFoundError:
        return None
    except OSError as cause:
        raise os_error(paths.shown(path), "read the file", cause) from None


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all beside their places first, so that a full disk leaves every file as it was."""
    staged: list[tuple[Path, Path]] = []
    path = Path()
    try:
        for path, content in files.items():
            real = Path(os.path.realpath(path))  # A link stays a link.
            real.parent.mkdir(parents=True, exist_ok=True)
            temporary = real.with_name(f".enumsmith-{os.getpid()}-{os.urandom(6).hex()}.tmp")
            staged.append((temporary, real))
            with open(temporary, "xb") as file:
                file.write(content)
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(real, temporary)
        for temporary, path in staged:
            os.replace(temporary, path)
    except OSError as cause:
        raise os_error(paths.shown(path), "write the file", cause) from None
    finally:
        for temporary, _ in staged:
            with contextlib.suppress(OSError):
                temporary.unlink()


def delete_file(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as cause:
        raise os_error(paths.shown(path), "delete the file", cause) from None


def sweep_temporaries(folders: Iterable[Path]) -> None:
    """Remove the temporary files of runs that were killed."""
    for folder in folders:
        with contextlib.suppress(OSError):
            for name in os.listdir(folder):
                if (found := _TEMPORARY.fullmatch(name)) and _has_ended(int(found[1])):
                    os.unlink(folder / name)


def _has_ended(process: int) -> bool:
    if os.name != "posix":
        return False  # On Windows, signal 0 is no harmless question.
    try:
        os.kill(process, 0)
    except OSError as cause:
        return isinstance(cause, ProcessLookupError)
    return False
