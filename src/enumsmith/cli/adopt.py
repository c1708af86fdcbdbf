"""The command `import`."""

import gc
import os
import re
from argparse import Namespace
from pathlib import Path

from enumsmith.cli import console
from enumsmith.csource import suffixes
from enumsmith.diagnostics import error, quote, whole_file
from enumsmith.importer.edits import changes, journal, overwriting
from enumsmith.importer.migration import migrate
from enumsmith.importer.project import Project
from enumsmith.importer.reading import open_inputs
from enumsmith.importer.selection import Request
from enumsmith.tables.compiler import Compiler
from enumsmith.workspace import paths
from enumsmith.workspace.files import write_files


def run_import(args: Namespace) -> int:
    in_place = args.apply or args.diff
    if in_place and not args.output:
        option = "--apply" if args.apply else "--diff"
        raise error(None, f"{option} needs -o, the name of the schema to write")
    _check_suffix(args.fragment_suffix)
    if args.output and (rest := journal.unfinished(args.output)) is not None:
        return _finish(rest, args)
    exists = args.output and os.path.lexists(args.output)
    if exists and not args.force:
        overwriting.check(args.output, None, args.paths)
        raise error(whole_file(args.output), "the file exists", "add --force to overwrite it")
    if args.output and os.path.realpath(args.output) in map(os.path.realpath, args.paths):
        raise error(whole_file(args.output), "the schema would replace a file that it comes from")
    request = Request(
        args.output,
        args.enums,
        args.tables,
        args.own,
        args.tables_only,
        in_place,
        args.verify,
        args.list,
        args.fragment_suffix,
    )
    gc.disable()  # The collector would walk all that was read so far, again and again.
    try:
        project = Project(Compiler(args.include_dirs, args.defines, args.build))
        inputs = open_inputs(args.paths, args.exclude, project)
        with console.progress() as progress:
            result = migrate(inputs, request, console.problem, progress)
    finally:
        gc.enable()
    if draft := result.draft:
        if exists or in_place:
            overwriting.check(args.output, draft.text, args.paths)
        if in_place:
            changes.check_unchanged(draft)
            _apply(result.contents, args)
        elif args.output:
            write_files({Path(args.output): draft.text.encode()})
        else:
            console.result(draft.text.removesuffix("\n"))
    for line in result.summary:
        console.status(line)
    if draft and args.apply and not paths.is_schema_in(paths.located(args.output), "schema"):
        check = paths.command_line(["enumsmith", "check", args.output])
        console.status(f"the schema is not in schema/, so name it to every command: {check}")
    if draft and not in_place:
        console.status("Next:")
        for number, step in enumerate(result.steps, 1):
            console.status(f"  {number}. {step}")
    return 0


def _check_suffix(suffix: str) -> None:
    hint = "give one such as .inc, .inl or .tcc"
    if not re.fullmatch(r"[\w.+-]*\.[\w+-]+", suffix, re.ASCII):
        raise error(None, f"--fragment-suffix: {quote(suffix)} is no suffix of a file name", hint)
    if not suffixes.is_header(suffix) or suffix.lower().endswith(paths.SCHEMA_SUFFIXES):
        message = f"--fragment-suffix: a {quote(suffix)} file would pass for a source or a schema"
        raise error(None, message, hint)


def _finish(rest: dict[Path, bytes], args: Namespace) -> int:
    if not (args.apply or args.diff):
        message = "an import into this schema was stopped before its end"
        raise error(whole_file(args.output), message, "add --apply to finish it")
    _apply(rest, args)
    console.status("that is the rest of an import that was stopped; no source was read again")
    return 0


def _apply(contents: dict[Path, bytes], args: Namespace) -> None:
    if args.diff:
        console.data(changes.patch(contents))
        return
    verbs = {path: "changed" if path.exists() else "wrote" for path in contents}
    journal.write(contents, args.output)
    for path, verb in verbs.items():
        console.result(f"{verb} {paths.shown(path)}")
