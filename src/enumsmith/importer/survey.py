"""Pairs all the tables and arrays of some files with their enums."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.importer import pairing
from enumsmith.importer.forms import accessors
from enumsmith.importer.syntax.found import Array, FoundEnum, FoundFile, FoundTable

_LIKE_A_TABLE = re.compile(r"name|str|label", re.IGNORECASE)
_MOST_NEIGHBOURS = 300


class Paired(NamedTuple):
    """One function's table; or an array, with a table for each function that reads it."""

    tables: list[FoundTable]
    enum: FoundEnum | None
    array: Array | None = None


def survey(files: Sequence[FoundFile], *, together: bool = False) -> Iterator[Paired]:
    """`together` says that the user chose these files as one set."""
    index = pairing.EnumIndex(files, pairing.wanted_words(files))
    by_name: dict[str, list[FoundFile]] = {}
    for file in files:
        by_name.setdefault(_header_key(file.source.name), []).append(file)
    for file in files:
        found = [Paired([table], index.of_table(table)) for table in file.tables]
        neighbours = files if together else _neighbours(file, by_name)
        for array in file.arrays:
            enum = index.of_array(array)
            if enum is None and array.form == "names":
                enums = [enum for neighbour in neighbours for enum in neighbour.enums]
                enum = pairing.by_labels(array, enums[:_MOST_NEIGHBOURS])
            if enum or array.form != "names" or _LIKE_A_TABLE.search(array.name):
                found.append(Paired(accessors.tables(array, enum), enum, array))
        yield from sorted(found, key=lambda paired: (paired.array or paired.tables[0]).at.line)


def _header_key(name: str) -> str:
    return os.path.splitext(os.path.basename(name))[0]


def _neighbours(file: FoundFile, by_name: dict[str, list[FoundFile]]) -> list[FoundFile]:
    """The file itself, and those that it includes by name."""
    found = [file]
    if not file.arrays:
        return found
    for include in file.includes:
        tail = os.sep + os.path.normpath(include.header[1:-1]).lstrip("./\\")
        rivals = [
            f
            for f in by_name.get(_header_key(tail), [])[:50]
            if (os.sep + f.source.name).endswith(tail)
        ]
        nearest = max(
            rivals,
            key=lambda f: len(
                os.path.commonpath(map(os.path.abspath, (f.source.name, file.source.name)))
            ),
            default=file,
        )
        found += [nearest] if nearest not in found else []
    return found
