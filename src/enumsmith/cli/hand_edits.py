"""Keeps the hook from destroying what someone typed into a generated file.

A text may be replaced if a commit holds it, or if enumsmith gives it. Any other text is a hand edit
where HEAD has the file, and its inputs still give what they gave in HEAD. Otherwise it may also
stem from an earlier state of the inputs, so it is replaced, but a copy is kept.
"""

import contextlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from enumsmith import pipeline, targets
from enumsmith.cli import comparison
from enumsmith.diagnostics import Diagnostic, Error, Report, warning, whole_file
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import current_bytes
from enumsmith.workspace.outputs import Built, Change
from enumsmith.workspace.views import ProjectView, at_commit


class TextsAtRisk(NamedTuple):
    edited: dict[Path, Built]  # Surely by hand, so they are left alone.
    doubtful: dict[Path, bytes]  # Perhaps by hand, so a copy is kept.


def find(
    top: Path, changes: list[Change], pruned: Collection[Path], staged: list[Built], scratch: Path
) -> TextsAtRisk:
    """Among the files that `changes` would overwrite, and those that would be `pruned`."""
    by_path = {change.built.destination.path: change for change in changes}
    for_commit = {built.destination.path: built.content for built in staged}
    now = {path: current_bytes(path) for path in [*by_path, *pruned]}
    texts = {path: text for path, text in now.items() if text and text != for_commit.get(path)}
    head = _view(top, "HEAD", scratch) if texts else None
    in_head = dict(_committed(head, texts))
    texts = {path: text for path, text in texts.items() if text != in_head.get(path)}
    merged = dict(_committed(_view(top, "MERGE_HEAD", scratch), texts)) if texts else {}
    texts = {path: text for path, text in texts.items() if text != merged.get(path)}
    schemas = {by_path[path].built.destination.schema for path in texts if path in by_path}
    given_then = dict(_generated(head, schemas))
    found = TextsAtRisk({}, {})
    for path, text in texts.items():
        change = by_path.get(path)
        is_unexplained = change and change.built.content == given_then.get(path)
        if change and is_unexplained and path in in_head and not change.has_conflict:
            found.edited[path] = change.built
        elif text != given_then.get(path):
            found.doubtful[path] = text
    return found


def _view(top: Path, revision: str, scratch: Path) -> ProjectView | None:
    if not (commit := git.object_named(top, revision)):
        return None
    (folder := scratch / f"at-{revision}").mkdir()
    return ProjectView(at_commit(top, commit, folder), targets.STYLE_NAMES)


def _committed(view: ProjectView | None, files: Collection[Path]) -> Iterator[tuple[Path, object]]:
    for path in files:
        with contextlib.suppress(Error):
            if view and view.commit.real_path(path) in view.commit.files:
                yield path, current_bytes(view.file_to_read(path))


def _generated(view: ProjectView | None, schemas: set[Path]) -> Iterator[tuple[Path, bytes]]:
    """One by one, since a schema may be new or have had an error."""
    for schema in schemas:
        with contextlib.suppress(Error):
            if view:
                report = Report()
                loaded = pipeline.load(view.prepare([paths.shown(schema)]), None, report, view)
                for built in pipeline.build(loaded, report, view):
                    yield built.destination.path, built.content


def left_alone(built: Built, is_staged: bool) -> Diagnostic:
    place = built.destination
    headers = [enum.at.source.name for enum in built.scanned]
    sources = dict.fromkeys([place.at.source.name, *map(paths.shown, built.templates), *headers])
    if len(sources) > 3:
        sources = dict.fromkeys([place.at.source.name, "the files that it names"])
    message = (
        "this generated file seems edited by hand, and is left as it is: "
        f"it differs from HEAD, and from what {comparison.giving(built)}"
    )
    discard = paths.command_line(["git", "checkout", "HEAD", "--", paths.shown(place.path)])
    hint = (
        f"make the change in {' or '.join(sources)}, and stage that; "
        f"to discard the edit, run: {discard}"
    )
    found = Diagnostic(whole_file(place.name), message, hint)
    return found if is_staged else found._replace(severity="warning")


def keep_copy(top: Path, path: Path, text: bytes) -> Diagnostic:
    message = "the text that this file had is not in HEAD, so a copy is kept"
    hint = f"if it held an edit of yours, run: git show {git.store(top, text)[:12]}"
    return warning(whole_file(paths.shown(path)), message, hint)
