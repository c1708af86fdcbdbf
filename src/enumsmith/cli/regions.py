"""Writes a file whose regions are stale, for `generate` and the hook."""

from typing import TYPE_CHECKING

from enumsmith.cli import console
from enumsmith.diagnostics import printable
from enumsmith.workspace.edits import rewrite

if TYPE_CHECKING:
    from enumsmith.regions.files import StaleFile


def write_regions(stale: "StaleFile") -> bool:
    """Prints each line that it changes or removes. False if the file was saved meanwhile."""
    source = stale.file.source
    if not rewrite(stale.file.path, stale.file.content, stale.content):
        return False
    console.result(f"wrote {source.name}")
    verbs: dict[int, str] = {}
    for start, end, text in stale.edits:
        first, last = source.line_at(start), source.line_at(max(start, end - 1))
        starts_line = source.line_starts[first - 1] == start
        if start < end or not starts_line:
            is_whole = starts_line and not text and source.text[end - 1] == "\n"
            verbs |= dict.fromkeys(range(first, last + 1), "removed" if is_whole else "changed")
    moved = {line for region in stale.regions for line in region.moved_lines}
    for line, verb in verbs.items():
        done, text = "moved" if line in moved else verb, source.line(line).strip().expandtabs()
        console.result(printable(f"{source.name}:{line}: {done}: {text}"))
    return True
