"""Stop a commit that would lack a fresh output."""

import os
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from enumsmith import targets
from enumsmith.cli import console, survey
from enumsmith.cli.survey import Survey
from enumsmith.diagnostics import Diagnostic, Error, whole_file
from enumsmith.workspace import git, paths
from enumsmith.workspace.views import StagedView


def run(args: Namespace) -> int:
    top = git.top_of(Path.cwd().resolve())
    tracked = git.tracked(top) if top else set()
    unstaged = _unstaged(args, top, tracked) if top else []
    status = 0
    if top and unstaged:
        found, faults = _judge_staged(args, top, tracked, unstaged)
    elif args.check:
        found, faults = survey.take(args, may_replace=True), []
        status = survey.show(args, found)
    else:
        found, faults = _mend(args, tracked)
    if top:
        faults += _untracked(found, top, tracked)
    for fault in faults:
        console.finding(fault)
    return 1 if any(fault.severity == "error" for fault in faults) else status


def _unstaged(args: Namespace, top: Path, tracked: set[Path]) -> list[Path]:
    """The files with changes that are not staged, if they may be an input or an output."""
    suffixes = (*paths.SCHEMA_SUFFIXES, *targets.READER.by_suffix)
    styles = [path for path in tracked if path.name in targets.STYLE_NAMES]
    known = set(_with_link_targets([*map(Path, args.paths), *styles]))
    return [path for path in git.unstaged(top) if path.suffix.lower() in suffixes or path in known]


def _with_link_targets(files: Sequence[Path]) -> list[Path]:
    """A link may lead to a file of any name, which the commit needs too."""
    return [*dict.fromkeys([*files, *(Path(os.path.realpath(file)) for file in files)])]


def _mend(args: Namespace, tracked: set[Path]) -> tuple[Survey, list[Diagnostic]]:
    """For when the disk holds just what is staged."""
    found = survey.take(args, may_replace=False)
    survey.mend(args, found, {})
    rewritten = [change.built.destination.path for change in found.changes]
    faults = [_lacking(p, "was stale, and is now rewritten") for p in rewritten if p in tracked]
    for orphan in found.orphans:
        if not args.prune:
            faults.append(survey.orphaned(args, orphan))
        elif orphan.path in tracked:
            faults.append(_lacking(orphan.path, "was an orphan, and is now deleted"))
    return found, faults


def _judge_staged(
    args: Namespace, top: Path, tracked: set[Path], unstaged: list[Path]
) -> tuple[Survey, list[Diagnostic]]:
    with tempfile.TemporaryDirectory(prefix="enumsmith-") as scratch:
        view = StagedView(top, tracked, unstaged, targets.STYLE_NAMES, Path(scratch))
        found = survey.take(args, may_replace=True, view=view)
    if not args.check:
        _mend_unstaged(args)
    faults = []
    for change in found.changes:
        place = change.built.destination
        if place.path in tracked:
            message = (
                f"stale as staged: it differs from what the staged {place.at.source.name} gives"
            )
            inputs = _with_link_targets([place.schema, *map(paths.located, change.built.styles)])
            hint = _adding(place.path, *(path for path in inputs if path in unstaged))
            if args.check:
                hint = f"{survey.generate_command(args)}, and then: {hint}"
            faults.append(Diagnostic(whole_file(place.name), message, f"run: {hint}"))
    for orphan in found.orphans:
        if orphan.path in tracked and not orphan.path.exists():
            faults.append(_lacking(orphan.path, "is an orphan, and is deleted only on the disk"))
        elif orphan.path.exists():
            faults.append(survey.orphaned(args, orphan))
    return found, faults


def _mend_unstaged(args: Namespace) -> None:
    """A fault in work that is not staged does not stop the commit."""
    try:
        survey.mend(args, survey.take(args, may_replace=False, warns=False), {})
    except Error as failure:
        for diagnostic in failure.diagnostics:
            console.problem(diagnostic._replace(severity="warning"))


def _untracked(found: Survey, top: Path, tracked: set[Path]) -> list[Diagnostic]:
    """The outputs that are not ignored, and the inputs of those that the commit holds."""
    committed = [built for built in found.outputs if built.destination.path in tracked]
    styles = [paths.located(style) for built in committed for style in built.styles]
    styles = _with_link_targets(styles)
    files = [built.destination.path for built in found.outputs]
    files += [built.destination.schema for built in committed]
    absent = [path for path in dict.fromkeys(files + styles) if path not in tracked]
    own = [path for path in absent if git.top_of(path.parent) == top]
    ignored = git.ignored(top, own) if own else set()
    faults = [_lacking(path, "is not tracked") for path in own if path not in ignored]
    for path in absent:
        if path in styles and path in ignored:
            faults.append(_lacking(path, "shapes an output, but is ignored", "--force"))
        elif path in styles and not path.is_relative_to(top):
            message = "this style shapes an output, but lies outside the repository"
            hint = "give the repository a style of its own, or other checkouts will be stale"
            faults.append(Diagnostic(whole_file(paths.shown(path)), message, hint, "warning"))
    return faults


def _lacking(path: Path, reason: str, *options: str) -> Diagnostic:
    message = f"the commit lacks this file: it {reason}"
    return Diagnostic(whole_file(paths.shown(path)), message, f"run: {_adding(*options, path)}")


def _adding(*arguments: str | Path) -> str:
    words = [paths.shown(word) if isinstance(word, Path) else word for word in arguments]
    return paths.command_line(["git", "add", *words])
