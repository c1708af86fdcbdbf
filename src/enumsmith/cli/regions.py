"""What `check`, `generate` and the hook say and do about a file whose regions are stale."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from enumsmith.cli import console
from enumsmith.diagnostics import Diagnostic, Report, first_few, quote, whole_file
from enumsmith.workspace import git
from enumsmith.workspace.edits import Edit, applied, rewrite

if TYPE_CHECKING:  # Most runs have no region, and so need not load their code.
    from enumsmith.regions.files import StaleFile, StaleRegion

_MOST_NAMED = 5


def show(stale: StaleFile, hint: str, forced: str) -> None:
    """`forced` is the command that also removes the user's own text."""
    for region in stale.regions:
        if not region.obstacles:
            console.finding(Diagnostic(region.region.at, f"stale: {_why_stale(region)}", hint))
    for obstacle in obstacles(stale, forced):
        console.finding(obstacle)
    source = stale.file.source
    texts = (source.text, applied(source.text, stale.edits))
    old, new = (text.encode(errors="surrogateescape") for text in texts)
    console.diff(console.short_diff(source.name, old, new))


def _why_stale(stale: StaleRegion) -> str:
    title = quote(stale.region.enum.title)
    if stale.is_reordered and not stale.added:
        return f"these rows are not in the order of {title}, and the marker lacks 'ordered: false'"
    if not stale.added:
        return f"these rows differ from what {title} gives"
    names = first_few([quote(member.identifier) for member in stale.added], _MOST_NAMED)
    return f"this list lacks the row of {names}, which {title} has at {stale.added[0].at}"


def obstacles(stale: StaleFile, forced: str) -> Iterator[Diagnostic]:
    for obstacle in stale.obstacles:
        yield obstacle._replace(hint=f"{obstacle.hint}; or to discard it, run: {forced}")


def refuse_absent(files: Sequence[StaleFile]) -> None:
    report = Report()
    for stale in (stale for stale in files if not os.path.lexists(stale.file.path)):
        message = "this file must be written, but lies outside the sparse checkout"
        hint = f"run: {git.command_to_check_out(stale.file.path)}"
        report.error(whole_file(stale.file.source.name), message, hint)
    report.raise_errors()


def write(stale: StaleFile) -> bool:
    """Prints each line that it changes or removes. False if the file was saved meanwhile."""
    source = stale.file.source
    if not rewrite(stale.file.path, stale.file.content, stale.content):
        return False
    console.result(f"wrote {source.name}")
    moved = {line for region in stale.regions for line in region.moved_lines}
    for line, verb in dict(line for edit in stale.edits for line in _lines(stale, edit)).items():
        console.line_of(source, line, "moved" if line in moved else verb)
    return True


def _lines(stale: StaleFile, edit: Edit) -> Iterator[tuple[int, str]]:
    source = stale.file.source
    first, last = source.line_at(edit.start), source.line_at(max(edit.start, edit.end - 1))
    starts_line = source.line_starts[first - 1] == edit.start
    if edit.start == edit.end and starts_line:
        return
    is_whole = starts_line and not edit.text and source.text[edit.end - 1] == "\n"
    yield from ((line, "removed" if is_whole else "changed") for line in range(first, last + 1))
