"""The command `hook`: stops a commit that would lack a fresh output, and loses no hand edit."""

import contextlib
import os
import tempfile
from argparse import Namespace
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from enumsmith import pipeline, targets
from enumsmith.cli import console, regions
from enumsmith.cli.generate import (
    DiskComparison,
    compare_with_disk,
    generate_command,
    giving,
    keep_copy,
    new_in_headers,
    orphaned,
    pruned,
    refuse_foreign,
    refuse_outside_cone,
    show_differences,
    write_changes,
)
from enumsmith.diagnostics import Diagnostic, Error, Report, error, note, warning, whole_file
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import current_bytes
from enumsmith.workspace.outputs import Built, Change, find_changes
from enumsmith.workspace.views import DISK, ProjectView, StagedView, at_commit

if TYPE_CHECKING:
    from enumsmith.regions.files import StaleFile

_EXCLUDE = "name it in 'exclude' of the schema's 'scan'"


class TextsAtRisk(NamedTuple):
    edited: dict[Path, Built]  # Surely by hand, so they are left alone.
    doubtful: list[Path]  # Perhaps by hand, so a copy is kept.


def run_hook(args: Namespace) -> int:
    top = git.top_of(Path.cwd().resolve())
    if top is None:
        found = compare_with_disk(args, may_replace=args.check)
        if args.check:
            return show_differences(args, found)
        write_changes(args, found, {})
        orphans = [orphaned(args, o) for o in found.orphans if os.path.lexists(o.path)]
        left = [stale for stale in found.stale_files if not _add_rows(stale)]
        for stale in left:
            regions.show(stale, f"run: {generate_command(args)}", generate_command(args, "--force"))
        return max(_show([*orphans, *found.findings]), int(bool(left)))
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        return _run_in(args, StagedView(top, targets.STYLE_NAMES, Path(scratch)))


def _run_in(args: Namespace, view: StagedView) -> int:
    staged = _compare_staged(args, view)
    _refuse_guess(view, staged)
    # Only a comparison with the disk learns which stale outputs a sparse checkout leaves out.
    may_differ = view.commit.has_differed or (view.unwatched and staged.changes)
    on_disk = _compare_unstaged(args) if may_differ else staged
    plan = _files_to_write(view, staged, on_disk)
    deleted = pruned(args, plan)
    ours = [change for change in plan.changes if not (change.foreign or change.is_outside_cone)]
    at_risk = _texts_at_risk(args, view, ours, deleted, [*staged.outputs, *on_disk.outputs])
    stale = {change.built.destination.path for change in staged.changes}
    findings = [_left_alone(b, path in stale) for path, b in at_risk.edited.items()]
    findings += _uncommitted(staged.outputs, view)
    if args.check and _outcome(on_disk) == _outcome(staged):
        return max(show_differences(args, _without_ignored(staged, view)), _show(findings))
    written = []
    if not args.check:
        _refuse_unwritable(args, plan.changes, stale)
        # Before any file is touched, so that a failure cannot hide where the copies are.
        _show([*filter(None, map(keep_copy, at_risk.doubtful))])
        written = [c for c in ours if c.built.destination.path not in at_risk.edited]
        write_changes(args, plan._replace(changes=written), {})
    unedited = [c for c in staged.changes if c.built.destination.path not in at_risk.edited]
    rest = staged._replace(changes=unedited)
    judged = [*_judge_staged(args, view, rest, on_disk, written, deleted), *findings]
    for marked in staged.stale_files:
        _judge_marked(args, marked, on_disk)
    return max(_show([*judged, *staged.findings]), int(bool(staged.stale_files)))


def _judge_marked(args: Namespace, staged: "StaleFile", on_disk: DiskComparison) -> None:
    path = staged.file.path
    from_disk = next((one for one in on_disk.stale_files if one.file.path == path), None)
    # The file may have other changes. It gets no row for a member that is not staged.
    alike = [staged, from_disk] if from_disk and _added(from_disk) == _added(staged) else [staged]
    if not args.check and any(map(_add_rows, alike)):
        console.finding(_commit_lacks(path, "had a stale region, and now has new rows"))
        return
    hint = _add_command(path)
    if from_disk or not on_disk.schemas:
        hint = f"{generate_command(args)}, and then: {hint}"
    elif os.path.lexists(path) and path.read_bytes() == staged.file.content:
        headers = (one.region.enum.at.source.name for one in staged.regions)
        hint = _add_command(*dict.fromkeys(headers))  # The rows follow a change that is not staged.
    regions.show(staged, f"run: {hint}", generate_command(args, "--force"))


def _added(stale: "StaleFile") -> list[str]:
    return [member.identifier for region in stale.regions for member in region.added]


def _add_rows(stale: "StaleFile") -> bool:
    """The hook changes and removes nothing, since a commit may be all that holds the old text."""
    return stale.only_adds and os.path.lexists(stale.file.path) and regions.write(stale)


def _show(findings: list[Diagnostic]) -> int:
    for finding in dict.fromkeys(findings):
        console.finding(finding)
    return int(any(finding.severity == "error" for finding in findings))


def _compare_staged(args: Namespace, view: StagedView) -> DiskComparison:
    try:
        return compare_with_disk(args, may_replace=True, view=view)
    except Error as failure:
        # The user sees no error on the disk, if its cause is a file that is not staged.
        outputs = []
        with contextlib.suppress(Error):
            if view.commit.has_differed:
                outputs = compare_with_disk(args, may_replace=True, warns=False).outputs
        causes = {p: built for built in outputs for p in _untracked_headers(built, view)}
        notes = [_untracked_header(path, built) for path, built in causes.items()]
        for path in _unstaged_inputs(outputs, view):
            notes.append(_commit_lacks(path, "has changes that are not staged"))
        notes = [note._replace(severity="note") for note in notes]
        raise Error(*failure.diagnostics, *notes, omitted=failure.omitted) from None


def _compare_unstaged(args: Namespace) -> DiskComparison:
    """An error in work that is not staged does not stop the commit."""
    try:
        return compare_with_disk(args, may_replace=True, warns=False)
    except Error as failure:
        if not args.check:
            _warn(failure)
        return DiskComparison([], [], [], [])


def _warn(failure: Error) -> None:
    for diagnostic in failure.diagnostics:
        console.problem(diagnostic._replace(severity="warning"))


def _outcome(found: DiskComparison) -> object:
    contents = {built.destination.path: built.content for built in found.outputs}
    old = {change.built.destination.path: change.old for change in found.changes}
    return contents, old, found.orphans, [stale.content for stale in found.stale_files]


def _without_ignored(found: DiskComparison, view: StagedView) -> DiskComparison:
    """An ignored output is no part of the commit."""
    ignored = _ignored_among((c.built.destination.path for c in found.changes), view)
    return found._replace(
        outputs=[built for built in found.outputs if built.destination.path not in ignored],
        changes=[c for c in found.changes if c.built.destination.path not in ignored],
    )


def _refuse_unwritable(args: Namespace, changes: list[Change], stale: set[Path]) -> None:
    """It is an error only if the commit needs the file written."""
    needed, unstaged = Report(), Report()
    for change in changes:
        report = needed if change.built.destination.path in stale else unstaged
        refuse_foreign(args, [change], report)
        refuse_outside_cone([change], report)
    needed.raise_errors()
    if unstaged.errors:
        _warn(Error(*unstaged.errors))


def _judge_staged(
    args: Namespace,
    view: StagedView,
    staged: DiskComparison,
    on_disk: DiskComparison,
    written: list[Change],
    deleted: list[Path],
) -> Iterator[Diagnostic]:
    from_disk = {built.destination.path: built for built in on_disk.outputs}
    rewritten = {change.built.destination.path: change.built.content for change in written}
    for change in staged.changes:
        path = change.built.destination.path
        if path in view.tracked and rewritten.get(path) == change.built.content:
            yield _commit_lacks(path, "was stale, and is now rewritten")
            yield from _left_out(args, view, change.built, from_disk.get(path, change.built))
        elif path in view.tracked:
            yield from _stale_as_staged(args, view, change, from_disk.get(path, change.built))
    for orphan in staged.orphans:
        path = orphan.path
        if path not in view.tracked:
            if path.exists() and path not in from_disk:
                yield orphaned(args, orphan)
        elif path in deleted:
            yield _commit_lacks(path, "was an orphan, and is now deleted")
        elif not path.exists():
            yield _commit_lacks(path, "is an orphan, and is deleted only on the disk")
        elif path in from_disk and (inputs := _unstaged_inputs([from_disk[path]], view)):
            message = "orphaned as staged: only a change that is not staged declares it"
            hint = f"run: {_add_command(*inputs)}"
            yield Diagnostic(whole_file(paths.shown(path)), message, hint)
        else:
            yield orphaned(args, orphan)


def _left_out(
    args: Namespace, view: StagedView, written: Built, from_disk: Built
) -> Iterator[Diagnostic]:
    unstaged = _unstaged_inputs([written, from_disk], view)
    if unstaged and written.content != from_disk.content:
        place, adding = written.destination, _add_command(written.destination.path, *unstaged)
        hint = f"to commit those too, run: {generate_command(args)}, and then: {adding}"
        message = "it leaves out the changes that are not staged"
        yield Diagnostic(whole_file(place.name), message, hint, "note")


def _stale_as_staged(
    args: Namespace, view: StagedView, change: Change, from_disk: Built
) -> Iterator[Diagnostic]:
    place = change.built.destination
    message = f"stale as staged: it differs from what the staged {giving(change.built)}"
    untracked = _untracked_headers(from_disk, view)
    unstaged = _unstaged_inputs([change.built, from_disk], view)
    own = [path for path in untracked if not view.commit.submodule_of(path)]
    if not args.check and current_bytes(place.path) == change.built.content:
        unstaged, own = [], []  # The file on the disk is just what the commit needs.
    hint = _add_command(place.path, *unstaged, *own)
    if args.check:
        hint = f"{generate_command(args)}, and then: {hint}"
    yield Diagnostic(whole_file(place.name), message, f"run: {hint}")
    if unstaged and change.built.content == git.in_head(view.commit.top, place.path):
        command = paths.command_line(["git", "restore", "--staged", paths.shown(place.path)])
        message = "the staged inputs give what HEAD has"
        hint = f"to leave the other changes out of the commit, run: {command}"
        yield Diagnostic(whole_file(place.name), message, hint, "note")
    yield from new_in_headers(change)
    yield from (_untracked_header(path, from_disk) for path in own)
    for path in unstaged:
        if view.tracked[path].is_submodule:
            message = (
                "this submodule is not as it is staged: commit any change inside it first, "
                "or go back to the staged commit with 'git submodule update'"
            )
            yield note(whole_file(paths.shown(path)), message)


def _files_to_write(
    view: StagedView, staged: DiskComparison, on_disk: DiskComparison
) -> DiskComparison:
    """An output follows the commit if that needs another, and otherwise the disk.

    pre-commit puts aside unstaged changes, but not untracked headers, the state of a submodule, or
    files that git does not watch. An output that followed those would stop every commit.
    """
    if on_disk is staged:
        return staged
    needed = {built.destination.path for built in staged.outputs}
    from_disk = {built.destination.path: built for built in on_disk.outputs}
    wanted = [
        change.built
        for change in _without_ignored(staged, view).changes
        if not _only_lacks_inputs(view, change, from_disk.get(change.built.destination.path))
    ]
    settled = _misled(view, [*on_disk.outputs, *staged.outputs])
    settled |= {built.destination.path for built in wanted}
    changes = [c for c in on_disk.changes if c.built.destination.path not in settled]
    outside = {c.built.destination.path for c in on_disk.changes if c.is_outside_cone}
    outside |= {path for path in needed & view.unwatched if not os.path.lexists(path)}
    for change in find_changes(wanted, DISK, Report()):
        changes.append(change._replace(is_outside_cone=change.built.destination.path in outside))
    orphans = [orphan for orphan in on_disk.orphans if orphan.path not in needed]
    return on_disk._replace(changes=changes, orphans=orphans)


def _only_lacks_inputs(view: StagedView, change: Change, from_disk: Built | None) -> bool:
    """Whether an output is staged as the disk gives it, and its inputs seem to be forgotten."""
    if from_disk is None or change.old != from_disk.content:
        return False
    in_head = git.in_head(view.commit.top, change.built.destination.path)
    return change.built.content == in_head or bool(_untracked_headers(from_disk, view))


def _misled(view: StagedView, outputs: list[Built]) -> set[Path]:
    found = {
        built.destination.path
        for built in outputs
        if _untracked_headers(built, view)
        or any(view.tracked[p].is_submodule for p in _unstaged_inputs([built], view))
        or any(path in view.unwatched and os.path.lexists(path) for path in built.inputs)
    }
    return found - _ignored_among(found, view)


def _refuse_guess(view: StagedView, staged: DiskComparison) -> None:
    """An output may differ only because some of its enums are not checked out."""
    doubted = [change.built.destination.path for change in staged.changes if change.built.headers]
    if any(schema.patterns for schema in staged.schemas):
        doubted += [orphan.path for orphan in staged.orphans]
    committed = [path for path in doubted if path in view.tracked]
    if committed and view.commit.empty_submodules:
        names = sorted(map(paths.shown, view.commit.empty_submodules))
        message = f"cannot tell whether this is fresh: the scanned {names[0]} is not checked out"
        command = paths.command_line(["git", "submodule", "update", "--init", *names])
        raise error(whole_file(paths.shown(committed[0])), message, f"run: {command}")


def _uncommitted(outputs: Sequence[Built], view: StagedView) -> list[Diagnostic]:
    """The outputs that are not ignored, and the inputs of those that the commit holds."""
    committed = [built for built in outputs if built.destination.path in view.tracked]
    files = [built.destination.path for built in outputs]
    files += [built.destination.schema for built in committed]
    shaping = _with_link_targets(path for built in committed for path in built.shaped_by)
    headers = {view.commit.real_path(h): built for built in committed for h in built.headers}
    absent = [path for path in dict.fromkeys([*files, *shaping]) if path not in view.tracked]
    top = view.commit.top
    own = _untracked_in_repository(absent, view)
    ignored = git.ignored(top, own)
    found = [_commit_lacks(path, "is not tracked") for path in own if path not in ignored]
    for path in absent:
        if path in shaping and path in ignored:
            found.append(_commit_lacks(path, "shapes an output, but is ignored", "--force"))
        elif path in shaping and not path.is_relative_to(top):
            message = "this file shapes an output, but lies outside the repository"
            hint = "give the repository one of its own, or other checkouts will be stale"
            found.append(warning(whole_file(paths.shown(path)), message, hint))
    return [*found, *_of_headers(headers, view)]


def _of_headers(headers: dict[Path, Built], view: StagedView) -> Iterator[Diagnostic]:
    top = view.commit.top
    absent = [path for path in headers if path not in view.tracked and path.is_relative_to(top)]
    own = [path for path in absent if not view.commit.submodule_of(path)]
    ignored = git.ignored(top, own)  # The view has hidden the rest.
    for path, built in headers.items():
        at, output = whole_file(paths.shown(path)), built.destination.name
        if not path.is_relative_to(top):
            message = f"{output} rests on this file, which lies outside the repository"
            yield warning(at, message, f"{_EXCLUDE}, or other checkouts may be stale")
        elif path in ignored:
            message = f"the commit lacks this file: it is ignored, but {output} rests on it"
            yield Diagnostic(at, message, f"{_EXCLUDE}, or run: {_add_command('--force', path)}")


def _ignored_among(files: Iterable[Path], view: StagedView) -> set[Path]:
    return git.ignored(view.commit.top, _untracked_in_repository(files, view))


def _untracked_in_repository(files: Iterable[Path], view: StagedView) -> list[Path]:
    top = view.commit.top
    return [path for path in files if path not in view.tracked and git.top_of(path.parent) == top]


def _unstaged_inputs(outputs: Iterable[Built], view: StagedView) -> list[Path]:
    """As `git add` names them, so a submodule stands for its files."""
    inputs = _with_link_targets({path: None for built in outputs for path in built.inputs})
    staged_as = (one for path in inputs for one in (path, *path.parents) if one in view.modified)
    return [*dict.fromkeys(staged_as)]


def _untracked_headers(built: Built, view: StagedView) -> list[Path]:
    """Of an output as the disk gives it."""
    return [path for path in _with_link_targets(built.headers) if view.commit.hides(path)]


def _untracked_header(path: Path, built: Built) -> Diagnostic:
    reason = f"it is not tracked, but {built.destination.name} rests on it"
    hint = f"run: {_add_command(path)}, or {_EXCLUDE}"
    return Diagnostic(whole_file(paths.shown(path)), f"the commit lacks this file: {reason}", hint)


def _with_link_targets(files: Iterable[Path]) -> list[Path]:
    """A link may lead to a file of any name, which the commit needs too."""
    named = list(files)
    return [*dict.fromkeys([*named, *(Path(os.path.realpath(file)) for file in named)])]


def _commit_lacks(path: Path, reason: str, *options: str) -> Diagnostic:
    message = f"the commit lacks this file: it {reason}"
    return Diagnostic(
        whole_file(paths.shown(path)), message, f"run: {_add_command(*options, path)}"
    )


def _add_command(*arguments: str | Path) -> str:
    words = [paths.shown(word) if isinstance(word, Path) else word for word in arguments]
    return paths.command_line(["git", "add", *words])


def _texts_at_risk(
    args: Namespace,
    view: StagedView,
    changes: list[Change],
    deleted: Collection[Path],
    outputs: list[Built],
) -> TextsAtRisk:
    """What someone may have typed into the files that would be overwritten or `deleted`.

    A text may be replaced if a commit holds it, or if enumsmith gives it. Any other text is a hand
    edit where HEAD has the file, and its inputs still give what they gave in HEAD. Otherwise it may
    also stem from an earlier state of the inputs, so it is replaced, but a copy is kept.
    """
    by_path = {change.built.destination.path: change for change in changes}
    top, scratch = view.commit.top, view.commit.scratch
    given = {(built.destination.path, built.content) for built in outputs}
    now = {path: current_bytes(path) for path in [*by_path, *deleted]}
    texts = {path: text for path, text in now.items() if text and (path, text) not in given}
    head = _view(top, "HEAD", scratch) if texts else None
    in_head = dict(_committed(head, texts))
    texts = {path: text for path, text in texts.items() if text != in_head.get(path)}
    merged = dict(_committed(_view(top, "MERGE_HEAD", scratch), texts)) if texts else {}
    texts = {path: text for path, text in texts.items() if text != merged.get(path)}
    schemas = {by_path[path].built.destination.schema for path in texts if path in by_path}
    given_then = dict(_generated(head, schemas, args.include_dirs))
    found = TextsAtRisk({}, [])
    for path, text in texts.items():
        change = by_path.get(path)
        is_unexplained = change and change.built.content == given_then.get(path)
        if change and is_unexplained and path in in_head and not change.has_conflict:
            found.edited[path] = change.built
        elif text != given_then.get(path):
            found.doubtful.append(path)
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


def _generated(
    view: ProjectView | None, schemas: set[Path], include_dirs: Sequence[str]
) -> Iterator[tuple[Path, bytes]]:
    """One by one, since a schema may be new or have had an error."""
    for schema in schemas:
        with contextlib.suppress(Error):
            if view:
                report = Report()
                names = view.prepare([paths.shown(schema)])
                loaded = pipeline.load(names, None, report, view, include_dirs=include_dirs)
                for built in pipeline.build(loaded, report, view):
                    yield built.destination.path, built.content


def _left_alone(built: Built, is_staged: bool) -> Diagnostic:
    place = built.destination
    headers = [enum.at.source.name for enum in built.scanned]
    sources = dict.fromkeys([place.at.source.name, *map(paths.shown, built.templates), *headers])
    if len(sources) > 3:
        sources = dict.fromkeys([place.at.source.name, "the files that it names"])
    message = (
        "this generated file seems edited by hand, and is left as it is: "
        f"it differs from HEAD, and from what {giving(built)}"
    )
    discard = paths.command_line(["git", "checkout", "HEAD", "--", paths.shown(place.path)])
    hint = (
        f"make the change in {' or '.join(sources)}, and stage that; "
        f"to discard the edit, run: {discard}"
    )
    found = Diagnostic(whole_file(place.name), message, hint)
    return found if is_staged else found._replace(severity="warning")
