"""The command `hook`: stops a commit that would lack a fresh output, and loses no hand edit."""

import contextlib
import os
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from enumsmith import pipeline, targets
from enumsmith.cli import console, generate
from enumsmith.cli.generate import DiskComparison, compare_with_disk, generate_command, orphaned
from enumsmith.diagnostics import Diagnostic, Error, Report, error, note, warning
from enumsmith.workspace import git, paths
from enumsmith.workspace.files import current_bytes
from enumsmith.workspace.outputs import Built, Change, find_changes
from enumsmith.workspace.views import DISK, ProjectView, StagedView, at_commit

if TYPE_CHECKING:
    from enumsmith.regions.files import StaleFile

_EXCLUDE = "name it in 'exclude' of the schema's 'scan'"


def run_hook(args: Namespace) -> int:
    if top := git.current_top():
        with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
            return _run_on_staged(args, StagedView(top, targets.STYLE_NAMES, Path(scratch)))
    found = compare_with_disk(args, may_replace=args.check)
    if args.check:
        return generate.show_differences(args, found)
    generate.write_changes(args, found, {})
    left = [stale for stale in found.stale_files if not _add_rows(stale)]
    for stale in left:
        generate.show_regions(args, stale, generate_command(args))
    orphans = [orphaned(args, orphan) for orphan in found.orphans if os.path.lexists(orphan.path)]
    return console.findings([*orphans, *found.findings]) or int(bool(left))


def _run_on_staged(args: Namespace, view: StagedView) -> int:
    staged = _compare_staged(args, view)
    _refuse_guess(view, staged)
    # Only a comparison with the disk learns which stale outputs a sparse checkout leaves out.
    may_differ = view.commit.has_differed or (view.unwatched and staged.changes)
    on_disk = _compare_unstaged(args) if may_differ else staged
    plan = _files_to_write(view, staged, on_disk) if may_differ else staged
    ours = [change for change in plan.changes if not (change.foreign or change.is_outside_cone)]
    fresh = [*staged.outputs, *on_disk.outputs]
    edited, doubtful = _texts_at_risk(args, view, plan._replace(changes=ours), fresh)
    stale = {change.path for change in staged.changes}
    findings = [_left_alone(built, path in stale) for path, built in edited.items()]
    findings += _uncommitted(staged.outputs, view)
    if args.check and _outcome(on_disk) == _outcome(staged):
        status = generate.show_differences(args, _without_ignored(staged, view))
        return max(status, console.findings(findings))
    writable = [] if args.check else [change for change in ours if change.path not in edited]
    done = plan._replace(changes=writable)
    if not args.check:
        _refuse_unwritable(args, plan.changes, stale)
        # Before any file is touched, so that a failure cannot hide where the copies are.
        console.findings(filter(None, map(generate.keep_copy, doubtful)))
        generate.write_changes(args, done, {})
    unedited = staged._replace(changes=[c for c in staged.changes if c.path not in edited])
    judged = [*_judge_staged(args, view, unedited, on_disk.outputs, done), *findings]
    for marked in staged.stale_files:
        _judge_marked(args, marked, on_disk)
    return console.findings([*judged, *staged.findings]) or int(bool(staged.stale_files))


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
    generate.show_regions(args, staged, hint)


def _added(stale: "StaleFile") -> list[str]:
    return [member.identifier for region in stale.regions for member in region.added]


def _add_rows(stale: "StaleFile") -> bool:
    """The hook changes and removes nothing, since a commit may be all that holds the old text."""
    return stale.only_adds and os.path.lexists(stale.file.path) and generate.write_regions(stale)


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
            _warn(failure.diagnostics)
        return DiskComparison([], [], [], [])


def _warn(errors: Iterable[Diagnostic]) -> None:
    for diagnostic in errors:
        console.problem(diagnostic._replace(severity="warning"))


def _outcome(found: DiskComparison) -> object:
    contents = {built.path: built.content for built in found.outputs}
    old = {change.path: change.old for change in found.changes}
    return contents, old, found.orphans, [stale.content for stale in found.stale_files]


def _without_ignored(found: DiskComparison, view: StagedView) -> DiskComparison:
    """An ignored output is no part of the commit."""
    ignored = _ignored_among((change.path for change in found.changes), view)
    outputs = [built for built in found.outputs if built.path not in ignored]
    changes = [change for change in found.changes if change.path not in ignored]
    return found._replace(outputs=outputs, changes=changes)


def _refuse_unwritable(args: Namespace, changes: list[Change], stale: set[Path]) -> None:
    """It is an error only if the commit needs the file written."""
    needed, unstaged = Report(), Report()
    for change in changes:
        report = needed if change.path in stale else unstaged
        generate.refuse_foreign(args, [change], report)
        generate.refuse_outside_cone([change], report)
    needed.raise_errors()
    _warn(unstaged.errors)


def _judge_staged(
    args: Namespace,
    view: StagedView,
    staged: DiskComparison,
    on_disk: list[Built],
    done: DiskComparison,
) -> Iterator[Diagnostic]:
    """`done` has what was written and pruned."""
    from_disk = {built.path: built for built in on_disk}
    rewritten = {change.path: change.built.content for change in done.changes}
    for change in staged.changes:
        path = change.path
        if path in view.tracked and rewritten.get(path) == change.built.content:
            yield from _now_rewritten(args, view, change.built, from_disk.get(path, change.built))
        elif path in view.tracked:
            yield from _stale_as_staged(args, view, change, from_disk.get(path, change.built))
    deleted = generate.pruned(args, done)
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
            yield Diagnostic(paths.place(path), message, f"run: {_add_command(*inputs)}")
        else:
            yield orphaned(args, orphan)


def _now_rewritten(
    args: Namespace, view: StagedView, written: Built, from_disk: Built
) -> Iterator[Diagnostic]:
    yield _commit_lacks(written.path, "was stale, and is now rewritten")
    unstaged = _unstaged_inputs([written, from_disk], view)
    if unstaged and written.content != from_disk.content:
        adding = _add_command(written.path, *unstaged)
        hint = f"to commit those too, run: {generate_command(args)}, and then: {adding}"
        yield note(paths.place(written.path), "it leaves out the changes that are not staged", hint)


def _stale_as_staged(
    args: Namespace, view: StagedView, change: Change, from_disk: Built
) -> Iterator[Diagnostic]:
    at = paths.place(change.path)
    message = f"stale as staged: it differs from what the staged {generate.giving(change.built)}"
    untracked = _untracked_headers(from_disk, view)
    unstaged = _unstaged_inputs([change.built, from_disk], view)
    own = [path for path in untracked if not view.commit.submodule_of(path)]
    if not args.check and current_bytes(change.path) == change.built.content:
        unstaged, own = [], []  # The file on the disk is just what the commit needs.
    hint = _add_command(change.path, *unstaged, *own)
    if args.check:
        hint = f"{generate_command(args)}, and then: {hint}"
    yield Diagnostic(at, message, f"run: {hint}")
    if unstaged and change.built.content == git.in_head(view.top, change.path):
        command = paths.command_line(["git", "restore", "--staged", paths.shown(change.path)])
        message = "the staged inputs give what HEAD has"
        hint = f"to leave the other changes out of the commit, run: {command}"
        yield note(at, message, hint)
    yield from generate.new_in_headers(change)
    yield from (_untracked_header(path, from_disk) for path in own)
    for path in unstaged:
        if view.tracked[path].is_submodule:
            message = (
                "this submodule is not as it is staged: commit any change inside it first, "
                "or go back to the staged commit with 'git submodule update'"
            )
            yield note(paths.place(path), message)


def _files_to_write(
    view: StagedView, staged: DiskComparison, on_disk: DiskComparison
) -> DiskComparison:
    """An output follows the commit if that needs another, and otherwise the disk.

    pre-commit puts aside unstaged changes, but not untracked headers, the state of a submodule, or
    files that git does not watch. An output that followed those would stop every commit.
    """
    needed = {built.path for built in staged.outputs}
    from_disk = {built.path: built for built in on_disk.outputs}
    stale = _without_ignored(staged, view).changes
    wanted = [c.built for c in stale if not _only_lacks_inputs(view, c, from_disk.get(c.path))]
    settled = _misled(view, [*on_disk.outputs, *staged.outputs])
    settled |= {built.path for built in wanted}
    changes = [c for c in on_disk.changes if c.path not in settled]
    outside = {c.path for c in on_disk.changes if c.is_outside_cone}
    outside |= {path for path in needed & view.unwatched if not os.path.lexists(path)}
    for change in find_changes(wanted, DISK, Report()):
        changes.append(change._replace(is_outside_cone=change.path in outside))
    orphans = [orphan for orphan in on_disk.orphans if orphan.path not in needed]
    return on_disk._replace(changes=changes, orphans=orphans)


def _only_lacks_inputs(view: StagedView, change: Change, from_disk: Built | None) -> bool:
    """Whether an output is staged as the disk gives it, and its inputs seem to be forgotten."""
    if from_disk is None or change.old != from_disk.content:
        return False
    in_head = git.in_head(view.top, change.path)
    return change.built.content == in_head or bool(_untracked_headers(from_disk, view))


def _misled(view: StagedView, outputs: list[Built]) -> set[Path]:
    found = {
        built.path
        for built in outputs
        if _untracked_headers(built, view)
        or any(view.tracked[p].is_submodule for p in _unstaged_inputs([built], view))
        or any(path in view.unwatched and os.path.lexists(path) for path in built.inputs)
    }
    return found - _ignored_among(found, view)


def _refuse_guess(view: StagedView, staged: DiskComparison) -> None:
    """An output may differ only because some of its enums are not checked out."""
    doubted = [change.path for change in staged.changes if change.built.headers]
    if any(schema.patterns for schema in staged.schemas):
        doubted += [orphan.path for orphan in staged.orphans]
    committed = [path for path in doubted if path in view.tracked]
    if committed and view.commit.empty_submodules:
        names = sorted(map(paths.shown, view.commit.empty_submodules))
        message = f"cannot tell whether this is fresh: the scanned {names[0]} is not checked out"
        command = paths.command_line(["git", "submodule", "update", "--init", *names])
        raise error(paths.place(committed[0]), message, f"run: {command}")


def _uncommitted(outputs: Sequence[Built], view: StagedView) -> list[Diagnostic]:
    """The outputs that are not ignored, and the inputs of those that the commit holds."""
    committed = [built for built in outputs if built.path in view.tracked]
    files = [built.path for built in outputs]
    files += [built.destination.schema for built in committed]
    shaping = _with_link_targets(path for built in committed for path in built.shaped_by)
    headers = {view.commit.real_path(h): built for built in committed for h in built.headers}
    absent = [path for path in dict.fromkeys([*files, *shaping]) if path not in view.tracked]
    own = _untracked_in_repository(absent, view)
    ignored = git.ignored(view.top, own)
    found = [_commit_lacks(path, "is not tracked") for path in own if path not in ignored]
    for path in absent:
        if path in shaping and path in ignored:
            found.append(_commit_lacks(path, "shapes an output, but is ignored", "--force"))
        elif path in shaping and not path.is_relative_to(view.top):
            message = "this file shapes an output, but lies outside the repository"
            hint = "give the repository one of its own, or other checkouts will be stale"
            found.append(warning(paths.place(path), message, hint))
    return [*found, *_of_headers(headers, view)]


def _of_headers(headers: dict[Path, Built], view: StagedView) -> Iterator[Diagnostic]:
    top = view.top
    absent = [path for path in headers if path not in view.tracked and path.is_relative_to(top)]
    own = [path for path in absent if not view.commit.submodule_of(path)]
    ignored = git.ignored(top, own)  # The view has hidden the rest.
    for path, built in headers.items():
        at, output = paths.place(path), built.destination.name
        if not path.is_relative_to(top):
            message = f"{output} rests on this file, which lies outside the repository"
            hint = f"other checkouts need the same version; if no enum needs the file, {_EXCLUDE}"
            yield warning(at, message, hint)
        elif path in ignored:
            message = f"the commit lacks this file: it is ignored, but {output} rests on it"
            yield Diagnostic(at, message, f"{_EXCLUDE}, or run: {_add_command('--force', path)}")


def _ignored_among(files: Iterable[Path], view: StagedView) -> set[Path]:
    return git.ignored(view.top, _untracked_in_repository(files, view))


def _untracked_in_repository(files: Iterable[Path], view: StagedView) -> list[Path]:
    return [p for p in files if p not in view.tracked and git.top_of(p.parent) == view.top]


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
    return Diagnostic(paths.place(path), f"the commit lacks this file: {reason}", hint)


def _with_link_targets(files: Iterable[Path]) -> list[Path]:
    """A link may lead to a file of any name, which the commit needs too."""
    named = list(files)
    return [*dict.fromkeys([*named, *(Path(os.path.realpath(file)) for file in named)])]


def _commit_lacks(path: Path, reason: str, *options: str) -> Diagnostic:
    message = f"the commit lacks this file: it {reason}"
    return Diagnostic(paths.place(path), message, f"run: {_add_command(*options, path)}")


def _add_command(*arguments: str | Path) -> str:
    words = [paths.shown(word) if isinstance(word, Path) else word for word in arguments]
    return paths.command_line(["git", "add", *words])


def _texts_at_risk(
    args: Namespace, view: StagedView, plan: DiskComparison, fresh: list[Built]
) -> tuple[dict[Path, Built], list[Path]]:
    """The files about to be overwritten or deleted that were surely, and perhaps, edited by hand.

    A text may be replaced if a commit holds it, or if enumsmith gives it. Any other text is a hand
    edit where HEAD has the file, and its inputs still give what they gave in HEAD. Otherwise it may
    also stem from an earlier state of the inputs, so it is replaced, but a copy is kept.
    """
    by_path = {change.path: change for change in plan.changes}
    given = {(built.path, built.content) for built in fresh}
    at = cache(partial(_view_at, view))
    texts = {}
    for path in [*by_path, *generate.pruned(args, plan)]:
        committed = (_committed(at(revision), path) for revision in ("HEAD", "MERGE_HEAD"))
        if (text := current_bytes(path)) and (path, text) not in given and text not in committed:
            texts[path] = text
    schemas = {by_path[path].built.destination.schema for path in texts if path in by_path}
    given_then = {b.path: b.content for one in schemas for b in _generated(args, at("HEAD"), one)}
    edited, doubtful = {}, []
    for path, text in texts.items():
        change = by_path.get(path)
        is_unexplained = change and change.built.content == given_then.get(path)
        is_in_head = _committed(at("HEAD"), path) is not None
        if change and is_unexplained and is_in_head and not change.has_conflict:
            edited[path] = change.built
        elif text != given_then.get(path):
            doubtful.append(path)
    return edited, doubtful


def _view_at(view: StagedView, revision: str) -> ProjectView | None:
    if not (commit := git.object_named(view.top, revision)):
        return None
    (folder := view.commit.scratch / f"at-{revision}").mkdir()
    return ProjectView(at_commit(view.top, commit, folder), targets.STYLE_NAMES)


def _committed(view: ProjectView | None, path: Path) -> bytes | None:
    with contextlib.suppress(Error):
        if view and view.commit.real_path(path) in view.commit.files:
            return current_bytes(view.file_to_read(path))
    return None


def _generated(args: Namespace, view: ProjectView | None, schema: Path) -> list[Built]:
    """Nothing if the schema is new, or had an error."""
    with contextlib.suppress(Error):
        if view:
            names, report = view.prepare([paths.shown(schema)]), Report()
            loaded = pipeline.load(names, None, report, view, include_dirs=args.include_dirs)
            return pipeline.build(loaded, report, view)
    return []


def _left_alone(built: Built, is_staged: bool) -> Diagnostic:
    schema = built.destination.at.source.name
    headers = [enum.at.source.name for enum in built.scanned]
    sources = [*dict.fromkeys([schema, *map(paths.shown, built.templates), *headers])]
    where = " or ".join(sources if len(sources) <= 3 else [schema, "the files that it names"])
    message = (
        "this generated file seems edited by hand, and is left as it is: "
        f"it differs from HEAD, and from what {generate.giving(built)}"
    )
    discard = paths.command_line(["git", "checkout", "HEAD", "--", paths.shown(built.path)])
    hint = f"make the change in {where}, and stage that; to discard the edit, run: {discard}"
    return Diagnostic(paths.place(built.path), message, hint, "error" if is_staged else "warning")
