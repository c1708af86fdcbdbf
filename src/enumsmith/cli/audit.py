"""The command `audit`: tables that have drifted, and with `--since`, what a change left behind."""

import os
from argparse import Namespace
from pathlib import Path

from enumsmith.audit.since import gate
from enumsmith.audit.since.change import CodeChange
from enumsmith.audit.tree import audit_tree
from enumsmith.cli import console
from enumsmith.diagnostics import Diagnostic, by_place, counted, error, note, whole_file
from enumsmith.tables import folders
from enumsmith.tables.compiler import Compiler
from enumsmith.workspace import git, paths


def run_audit(args: Namespace) -> int:
    if args.since is not None:
        return _run_since(args)
    if not args.paths:
        raise error(
            None, "audit needs a PATH, or --since", "to read this folder: enumsmith audit ."
        )
    compiler = Compiler(args.include_dirs, args.defines)
    with console.progress() as progress:
        outcome = audit_tree(args.paths, args.exclude, compiler, progress)
    for diagnostic in outcome.unread:
        console.problem(diagnostic)
    for diagnostic in outcome.findings:
        console.finding(diagnostic)
    if args.verbose:
        for at, text in outcome.skipped:
            console.finding(note(at, text))
    found = sum(diagnostic.severity == "warning" for diagnostic in outcome.findings)
    why = " (--verbose says why)" if outcome.skipped and not args.verbose else ""
    why += f", and {outcome.ignored:,} ignored," if outcome.ignored else ""
    console.result(
        f"{counted(outcome.checked, 'table')} checked and {len(outcome.skipped):,} skipped{why} "
        f"in {counted(outcome.files, 'file')}: "
        f"{counted(found, 'finding')}, {counted(len(outcome.findings) - found, 'note')}"
    )
    return 1 if found else 0


def _run_since(args: Namespace) -> int:
    names = args.paths or ["."]
    top = _repository(names)
    base = git.merge_base(top, args.since)
    if base is None:
        console.result("there is no commit yet to compare with: 0 findings")
        return 0
    change = CodeChange(top, base)
    grown, findings = _findings(args, change)
    scopes = [os.path.realpath(name) for name in names]
    shown = [one for one in findings if _is_wanted(by_place(one)[0], scopes, args.exclude)]
    for finding in sorted(shown, key=by_place):
        console.finding(finding)
    count = sum(finding.severity == "warning" for finding in shown)
    console.result(
        f"{counted(len(change.blobs), 'file')} changed since {base[:10]}, and "
        f"{counted(grown, 'enum')} grew: "
        f"{counted(count, 'finding')}, {counted(len(shown) - count, 'note')}"
    )
    return 1 if count else 0


def _repository(names: list[str]) -> Path:
    for name in names:
        if not os.path.exists(name):
            raise error(whole_file(name), "there is no such file or folder")
    top = git.top_of(Path.cwd().resolve()) or git.top_of(Path(os.path.realpath(names[0])))
    if top is None:
        raise error(whole_file(names[0]), "--since needs git, and this is in no repository")
    return top


def _findings(args: Namespace, change: CodeChange) -> tuple[int, list[Diagnostic]]:
    """With the number of enums that grew."""
    enum_files = gate.enum_files(change)
    if not (enum_files or gate.touches_a_table(change)):
        return 0, []
    # Imported late, since most changes need no reader.
    from enumsmith.audit.since import growth, left_behind, new_findings
    from enumsmith.tables.compiler import Compiler

    grown = list(growth.find(change, enum_files))
    with console.progress() as progress:
        drifts = new_findings.of(change, Compiler(args.include_dirs, args.defines), progress)
    behind = [one for enum in grown for one in left_behind.findings(change, enum, drifts)]
    return len(grown), [*dict.fromkeys([*drifts, *behind])]


def _is_wanted(name: str, scopes: list[str], excluded: list[str]) -> bool:
    is_in_scope = any(map(paths.located(name).is_relative_to, scopes))
    return is_in_scope and not folders.is_excluded(name, excluded)
