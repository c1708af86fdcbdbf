"""Opens a C or C++ file, within limits that bound time and memory."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from enumsmith.csource.tokens import Token
from enumsmith.diagnostics import Error, Source, error, whole_file
from enumsmith.workspace.files import read_source

MOST_MEGABYTES = 16
_MOST_TOKENS = 4_000_000  # More would not fit in a gigabyte.


def open_source(name: str, file_to_read: Path | None = None) -> Source:
    return read_source(name, most_megabytes=MOST_MEGABYTES, lenient=True, file_to_read=file_to_read)


def within_limit(source: Source, stream: Iterable[Token], most: int = _MOST_TOKENS) -> list[Token]:
    tokens = list(islice(stream, most + 1))
    if len(tokens) > most:
        raise over_limit(source, most, "tokens to read")
    return tokens


def over_limit(source: Source, most: int, what: str) -> Error:
    message = f"the file has more than the limit of {most:,} {what}"
    return error(whole_file(source.name), message, "split it into several files")
