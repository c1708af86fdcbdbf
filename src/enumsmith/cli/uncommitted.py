"""The outputs and inputs that a commit needs, and lacks."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from enumsmith.diagnostics import Diagnostic, warning, whole_file
from enumsmith.workspace import git, paths
from enumsmith.workspace.outputs import Built
from enumsmith.workspace.views import StagedView

_EXCLUDE = "name it in 'exclude' of the schema's 'scan'"


def findings(outputs: Sequence[Built], view: StagedView) -> list[Diagnostic]:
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
    found = [lacking(path, "is not tracked") for path in own if path not in ignored]
    for path in absent:
        if path in shaping and path in ignored:
            found.append(lacking(path, "shapes an output, but is ignored", "--force"))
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
            yield Diagnostic(at, message, f"{_EXCLUDE}, or run: {adding('--force', path)}")


def ignored_among(files: Iterable[Path], view: StagedView) -> set[Path]:
    return git.ignored(view.commit.top, _untracked_in_repository(files, view))


def _untracked_in_repository(files: Iterable[Path], view: StagedView) -> list[Path]:
    top = view.commit.top
    return [path for path in files if path not in view.tracked and git.top_of(path.parent) == top]


def unstaged_inputs(outputs: Iterable[Built], view: StagedView) -> list[Path]:
    """As `git add` names them, so a submodule stands for its files."""
    inputs = _with_link_targets({path: None for built in outputs for path in built.inputs})
    staged_as = (one for path in inputs for one in (path, *path.parents) if one in view.modified)
    return [*dict.fromkeys(staged_as)]


def untracked_headers(built: Built, view: StagedView) -> list[Path]:
    """Of an output as the disk gives it."""
    return [path for path in _with_link_targets(built.headers) if view.commit.hides(path)]


def untracked_header(path: Path, built: Built) -> Diagnostic:
    reason = f"it is not tracked, but {built.destination.name} rests on it"
    hint = f"run: {adding(path)}, or {_EXCLUDE}"
    return Diagnostic(whole_file(paths.shown(path)), f"the commit lacks this file: {reason}", hint)


def _with_link_targets(files: Iterable[Path]) -> list[Path]:
    """A link may lead to a file of any name, which the commit needs too."""
    named = list(files)
    return [*dict.fromkeys([*named, *(Path(os.path.realpath(file)) for file in named)])]


def lacking(path: Path, reason: str, *options: str) -> Diagnostic:
    message = f"the commit lacks this file: it {reason}"
    return Diagnostic(whole_file(paths.shown(path)), message, f"run: {adding(*options, path)}")


def adding(*arguments: str | Path) -> str:
    words = [paths.shown(word) if isinstance(word, Path) else word for word in arguments]
    return paths.command_line(["git", "add", *words])
