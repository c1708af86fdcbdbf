"""The command `audit`: tables that have drifted, and with `--since`, what a change left behind."""

import os
from argparse import Namespace
from pathlib import Path

from enumsmith.audit.changed_files import CodeChange
from enumsmith.cli import console
from enumsmith.csource.input_files import exclusion_test, open_all
from enumsmith.diagnostics import Diagnostic, counted, error, note, warning, whole_file
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.workspace import git, paths


def run_audit(args: Namespace) -> int:
    findings = _audit_paths(args) if args.since is None else _audit_since(args)
    return 1 if any(finding.severity == "warning" for finding in findings) else 0


def _audit_paths(args: Namespace) -> list[Diagnostic]:
    # Imported late, since with --since most changes need no reader.
    from enumsmith.audit.tree import audit_tree
    from enumsmith.tables.source_tree import SourceTree

    if not args.paths:
        hint = "to read this folder: enumsmith audit ."
        raise error(None, "audit needs a PATH, or --since", hint)
    unread: list[Diagnostic] = []
    sources, is_excluded = open_all(args.paths, unread), exclusion_test(args.exclude)
    with console.progress() as progress:
        tree = SourceTree(
            sources, git.project_files() or (), Preprocessor(args.include_dirs, args.defines)
        )
        outcome = audit_tree(tree, (one for one in sources if not is_excluded(one.name)), progress)
    for diagnostic in [*unread, *outcome.unread]:
        console.problem(diagnostic)
    findings = [finding.diagnostic for finding in outcome.findings]
    for finding in findings:
        console.finding(finding)
    if args.verbose:
        for at, text in outcome.skipped:
            console.finding(note(at, text))
    why = " (--verbose says why)" if outcome.skipped and not args.verbose else ""
    why += f", and {outcome.ignored:,} ignored," if outcome.ignored else ""
    console.result(
        f"{counted(outcome.checked, 'table')} checked and {len(outcome.skipped):,} skipped{why} "
        f"in {counted(len(sources), 'file')}: {_totals(findings)}"
    )
    return findings


def _audit_since(args: Namespace) -> list[Diagnostic]:
    names = args.paths or ["."]
    top = _repository(names)
    base = git.merge_base(top, args.since)
    if base is None:
        console.result("there is no commit yet to compare with: 0 findings")
        return []
    change = CodeChange(top, base)
    grown, shown = 0, []
    if change.enum_files or change.table_files:
        from enumsmith.audit.since import audit_change

        with console.progress() as progress:
            preprocessor = Preprocessor(args.include_dirs, args.defines)
            grown, findings = audit_change(change, preprocessor, progress)
        scopes = [os.path.realpath(name) for name in names]
        is_excluded = exclusion_test(args.exclude)
        for finding in findings:
            name = finding.at.source.name
            if any(map(paths.located(name).is_relative_to, scopes)) and not is_excluded(name):
                shown.append(finding.diagnostic)
    if change.unsearched and change.enum_files:
        count, first = counted(len(change.unsearched), "file"), paths.shown(change.unsearched[0])
        message = f"did not search {count} that this partial clone has not checked out"
        console.problem(warning(whole_file(first), message, "run it in a whole checkout too"))
    for diagnostic in shown:
        console.finding(diagnostic)
    console.result(
        f"{counted(len(change.blobs), 'file')} changed since {base[:10]}, and "
        f"{counted(grown, 'enum')} grew: {_totals(shown)}"
    )
    return shown


def _repository(names: list[str]) -> Path:
    for name in names:
        if not os.path.exists(name):
            raise error(whole_file(name), "there is no such file or folder")
    top = git.top_of(Path.cwd().resolve()) or git.top_of(Path(os.path.realpath(names[0])))
    if top is None:
        raise error(whole_file(names[0]), "--since needs git, and this is in no repository")
    return top


def _totals(findings: list[Diagnostic]) -> str:
    notes = sum(finding.severity == "note" for finding in findings)
    return f"{counted(len(findings) - notes, 'finding')}, {counted(notes, 'note')}"
