"""Write the outputs that changed."""

from argparse import Namespace
from pathlib import Path

from enumsmith.cli import console, survey
from enumsmith.diagnostics import Diagnostic, Report, whole_file
from enumsmith.workspace import depfile, freshness, paths, sync
from enumsmith.workspace.destinations import Built, Destination


def run(args: Namespace) -> int:
    found = survey.take(args, may_replace=args.force)
    survey.mend(args, found, _build_files(args, found.outputs))
    if not args.prune:
        for orphan in found.orphans:
            console.problem(survey.orphaned(args, orphan)._replace(severity="warning"))
    if args.out_dir is not None:
        for built in freshness.stale_copies(found.outputs):
            console.problem(_stale_copy(built.destination))
    return 0


def _stale_copy(place: Destination) -> Diagnostic:
    message = f"this generated copy differs from {place.name}, and may be found first"
    hint = "delete it, or regenerate it without --out-dir"
    return Diagnostic(whole_file(paths.shown(place.declared)), message, hint, "warning")


def _build_files(args: Namespace, outputs: list[Built]) -> dict[Path, bytes]:
    """The depfile and the stamp. The stamp is last, so that it vouches for all the rest."""
    inputs = [built.destination.schema for built in outputs]
    inputs += [style for built in outputs for style in built.styles]
    report, files = Report(), {}
    taken = {*inputs, *(built.destination.path for built in outputs)}
    targets = [args.stamp] if args.stamp else [built.destination.name for built in outputs]
    rules = depfile.text(targets, [*dict.fromkeys(inputs)], bare=args.bare_depfile)
    for name, content in [(args.depfile, rules), (args.stamp, b"")]:
        if name:
            path = paths.located(name)
            if path in taken:
                message = "a depfile or stamp needs a path of its own, and this one is in use"
                report.error(whole_file(name), message)
            elif sync.current(path) != content or name == args.stamp:
                files[path] = content
            taken.add(path)
    report.raise_errors()
    return files
