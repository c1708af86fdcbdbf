"""Changes parts of a file that is the user's, and keeps every other byte."""

import json
import os
import re
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Source
from enumsmith.workspace.files import os_errors, sweep_temporaries, write_files


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def applied(text: str, edits: Iterable[Edit]) -> str:
    """The edits are in order, and do not overlap."""
    pieces, done = [], 0
    for edit in edits:
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(pieces) + text[done:]


def line_edits(old: str, new: str) -> list[Edit]:
    """Of whole lines."""
    from difflib import SequenceMatcher

    before, after = (re.findall(".*\n|.+", text) for text in (old, new))
    starts = [0, *accumulate(map(len, before))]
    return [
        Edit(starts[first], starts[last], "".join(after[start:end]))
        for verb, first, last, start, end in SequenceMatcher(None, before, after).get_opcodes()
        if verb != "equal"
    ]


def edited(content: bytes, source: Source, edits: Iterable[Edit]) -> bytes:
    """The edits are in `source`, the file's text. A new line ends as the one above does."""
    encoding = json.detect_encoding(content).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):  # These would write the byte order of this machine.
        encoding += "-le" if content[0] == 0xFF else "-be"
    text = content.decode(encoding, "surrogateescape")
    breaks = list(re.finditer(r"\r\n?|\n", text))
    starts = [int(text.startswith("\ufeff")), *(found.end() for found in breaks)]

    def in_file(offset: int) -> int:
        at = source.at_offset(offset)
        return starts[at.line - 1] + at.column - 1

    def with_line_ends(edit: Edit) -> str:
        return edit.text.replace("\n", breaks[source.line_at(edit.start) - 2][0])

    own = (Edit(in_file(edit.start), in_file(edit.end), with_line_ends(edit)) for edit in edits)
    return applied(text, own).encode(encoding, "surrogateescape")


def rewrite(path: Path, old: bytes, new: bytes) -> bool:
    """Does nothing, and gives False, if someone has saved the file since `old` was read."""
    with os_errors(path, "write the file"):
        if path.read_bytes() != old:
            return False
        if path.stat().st_nlink > 1:  # A new file in its place would leave the other names behind.
            with open(path, "r+b", buffering=0) as file:
                file.write(new)
                file.truncate()
            return True
    sweep_temporaries([Path(os.path.realpath(path)).parent])
    write_files({path: new})
    return True
