"""The commands `generate`, `check` and `outputs`, and the depfile and stamp of the first."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from enumsmith import pipeline
from enumsmith.cli import comparison, console
from enumsmith.diagnostics import Diagnostic, Report, os_error, warning, whole_file
from enumsmith.model import ScanInputs
from enumsmith.workspace import paths
from enumsmith.workspace.build_tools import depfile_text, include_folders, without_build_folders
from enumsmith.workspace.files import current_bytes
from enumsmith.workspace.outputs import Built, Destination, stale_copies


def run_generate(args: Namespace) -> int:
    found = comparison.compare(args, may_replace=args.force)
    scans = [schema.scan for schema in found.schemas if schema.scan]
    comparison.write_changes(args, found, _changed_build_files(args, found.outputs, scans))
    _touch_targets(args, [change.built for change in found.changes])
    if not args.prune:
        for orphan in found.orphans:
            console.problem(comparison.orphaned(args, orphan)._replace(severity="warning"))
    if args.out_dir is not None:
        for built in stale_copies(found.outputs):
            console.problem(_stale_copy(built.destination))
    return 0


def _stale_copy(place: Destination) -> Diagnostic:
    message = f"this generated copy differs from {place.name}, and may be found first"
    hint = "delete it, or regenerate it without --out-dir"
    return warning(whole_file(paths.shown(place.declared)), message, hint)


def run_check(args: Namespace) -> int:
    return comparison.show(args, comparison.compare(args, may_replace=True))


def run_outputs(args: Namespace) -> int:
    report = Report()
    loaded = pipeline.load(args.paths, args.out_dir, report)
    report.raise_errors()
    for name in _include_dirs(loaded) if args.include_dirs else _outputs(loaded):
        console.result(name)
    return 0


def _outputs(loaded: list[pipeline.Loaded]) -> list[str]:
    return [destination.name for one in loaded for destination in one.destinations]


def _include_dirs(loaded: list[pipeline.Loaded]) -> list[str]:
    folders = (path for one in loaded for path in include_folders(*one))
    return [folder.as_posix() for folder in dict.fromkeys(folders)]


def _changed_build_files(
    args: Namespace, outputs: list[Built], scans: Sequence[ScanInputs]
) -> dict[Path, bytes]:
    """Those that must be written. The stamp is last, so that it vouches for all the rest."""
    inputs = [path for built in outputs for path in built.inputs]
    inputs += [path for scan in scans for path in scan.files]
    rules = _depfile_rules(args, outputs, inputs, scans) if args.depfile else b""
    report, files = Report(), {}
    taken = {*inputs, *(built.destination.path for built in outputs)}
    for name, content in [(args.depfile, rules), (args.stamp, b"")]:
        if name:
            path = paths.located(name)
            if path in taken:
                message = "a depfile or stamp needs a path of its own, and this one is in use"
                report.error(whole_file(name), message)
            elif current_bytes(path) != content:
                files[path] = content
            taken.add(path)
    report.raise_errors()
    return files


def _depfile_rules(
    args: Namespace, outputs: list[Built], inputs: list[Path], scans: Sequence[ScanInputs]
) -> bytes:
    written = {built.destination.path for built in outputs}
    written.update(paths.located(name) for name in (args.depfile, args.stamp) if name)
    return depfile_text(
        [args.stamp] if args.stamp else [built.destination.name for built in outputs],
        [*dict.fromkeys(inputs)],
        _watched_folders(scans, written) if scans else [],
        bare=args.bare_depfile,
    )


def _watched_folders(scans: Sequence[ScanInputs], written: set[Path]) -> list[Path]:
    from enumsmith.csource.files import is_c_or_cpp

    folders = [*dict.fromkeys(folder for scan in scans for folder in scan.folders)]
    return without_build_folders(folders, written, is_c_or_cpp)


def _touch_targets(args: Namespace, rewritten: list[Built]) -> None:
    """Writing a file changes its folder, which may be an input. No target may be left older."""
    targets = [built.destination.path for built in rewritten] if args.depfile else []
    for path in [Path(args.stamp)] if args.stamp else targets:
        try:
            os.utime(path)
        except OSError as cause:
            raise os_error(paths.shown(path), "write the file", cause) from None
