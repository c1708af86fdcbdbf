"""The depfile and the stamp, which tell a build system when to run `generate` again."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from enumsmith.diagnostics import Report, os_error, whole_file
from enumsmith.model import ScanInputs
from enumsmith.workspace import build_folders, depfile, paths, sync
from enumsmith.workspace.destinations import Built


def changed(
    args: Namespace, outputs: list[Built], scans: Sequence[ScanInputs]
) -> dict[Path, bytes]:
    """Those that must be written. The stamp is last, so that it vouches for all the rest."""
    inputs = [path for built in outputs for path in built.inputs]
    inputs += [path for scan in scans for path in scan.files]
    rules = _rules(args, outputs, inputs, scans) if args.depfile else b""
    report, files = Report(), {}
    taken = {*inputs, *(built.destination.path for built in outputs)}
    for name, content in [(args.depfile, rules), (args.stamp, b"")]:
        if name:
            path = paths.located(name)
            if path in taken:
                message = "a depfile or stamp needs a path of its own, and this one is in use"
                report.error(whole_file(name), message)
            elif sync.current(path) != content:
                files[path] = content
            taken.add(path)
    report.raise_errors()
    return files


def _rules(
    args: Namespace, outputs: list[Built], inputs: list[Path], scans: Sequence[ScanInputs]
) -> bytes:
    written = {built.destination.path for built in outputs}
    written.update(paths.located(name) for name in (args.depfile, args.stamp) if name)
    return depfile.text(
        [args.stamp] if args.stamp else [built.destination.name for built in outputs],
        [*dict.fromkeys(inputs)],
        _watched_folders(scans, written) if scans else [],
        bare=args.bare_depfile,
    )


def _watched_folders(scans: Sequence[ScanInputs], written: set[Path]) -> list[Path]:
    from enumsmith.csource import suffixes

    folders = [*dict.fromkeys(folder for scan in scans for folder in scan.folders)]
    return build_folders.without(folders, written, suffixes.is_c_or_cpp)


def touch_targets(args: Namespace, rewritten: list[Built]) -> None:
    """Writing a file changes its folder, which may be an input. No target may be left older."""
    targets = [built.destination.path for built in rewritten] if args.depfile else []
    for path in [Path(args.stamp)] if args.stamp else targets:
        try:
            os.utime(path)
        except OSError as cause:
            raise os_error(paths.shown(path), "write the file", cause) from None
