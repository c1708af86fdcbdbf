"""Stop a commit that would lack a fresh output."""

import shlex
from argparse import Namespace
from pathlib import Path

from enumsmith.cli import console, survey
from enumsmith.diagnostics import Diagnostic, whole_file
from enumsmith.workspace import git, paths


def run(args: Namespace) -> int:
    found = survey.take(args, may_replace=args.check)
    status = 0
    if args.check:
        status = survey.show(args, found)
    else:
        survey.mend(args, found, {})
    staged = git.Staged(Path.cwd().resolve())
    lacking = []
    if not args.check:
        for change in found.changes:
            if change.built.destination.path in staged.tracked:
                lacking.append((change.built.destination.path, "was stale, and is now rewritten"))
        for orphan in found.orphans:
            if not args.prune:
                console.finding(survey.orphaned(args, orphan))
                status = 1
            elif orphan.path in staged.tracked:
                lacking.append((orphan.path, "was an orphan, and is now deleted"))
    places = [built.destination for built in found.outputs]
    files = [place.path for place in places]
    files += [place.schema for place in places if place.path in staged.tracked]
    lacking += [(f, "is not tracked") for f in dict.fromkeys(files) if f in staged.untracked]
    for path, reason in lacking:
        name = paths.shown(path)
        message = f"the commit lacks this file: it {reason}"
        hint = f"run: {shlex.join(['git', 'add', name])}"
        console.finding(Diagnostic(whole_file(name), message, hint))
    return 1 if lacking else status
