"""The command `import`: writes a schema from the enums and tables that a project has."""

import gc
import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from enumsmith.adopt import selection
from enumsmith.adopt.import_schema import Part, SchemaDraft
from enumsmith.adopt.overwrite_guard import check_overwrite
from enumsmith.adopt.selection import Request
from enumsmith.cli import console
from enumsmith.csource.input_files import as_skipped, exclusion_test, is_c_or_cpp, open_all
from enumsmith.diagnostics import Diagnostic, Source, by_place, counted, error, quote, whole_file
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.source_tree import SourceTree
from enumsmith.tables.table import Table
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.files import write_files


def run_import(args: Namespace) -> int:
    if args.output:
        _check_schema_name(args.output)
    remarks: list[Diagnostic] = []
    gc.disable()  # The collector would walk all that was read so far, again and again.
    try:
        with console.progress() as progress:
            draft = _draft(args, remarks, progress)
            progress("drafting the schema")
            text = draft.fill(may_scan=not args.list)
        remarks += draft.remarks
    finally:
        gc.enable()
        for remark in sorted(dict.fromkeys(remarks), key=by_place):
            console.problem(remark)
    if text is None:
        console.status("imported nothing, and wrote no file")
        return 0
    if args.output and os.path.lexists(args.output):
        check_overwrite(args.output, text, args.paths)
        if not args.force:
            raise error(whole_file(args.output), "the file exists", "add --force to overwrite it")
    if args.output:
        write_files({Path(args.output): text.encode()})
    else:
        console.result(text.removesuffix("\n"))
    _show_summary(draft.parts, args.output)
    return 0


def _check_schema_name(name: str) -> None:
    is_special = os.path.exists(name) and not paths.is_file(name)
    if is_special or not os.path.basename(name) or is_c_or_cpp(name):
        message = "-o takes the name of a schema, and not a folder, a device or a C or C++ file"
        raise error(whole_file(name), message, "give one such as schema/enums.yaml")


def _draft(
    args: Namespace, remarks: list[Diagnostic], progress: Callable[[str], None]
) -> SchemaDraft:
    sources, project_files = open_all(args.paths, remarks), git.project_files()
    is_excluded = exclusion_test(args.exclude)
    wanted = [one for one in sources if not is_excluded(one.name) and _is_own(one, args.paths)]

    def read(include_dirs: list[str]) -> tuple[SourceTree, Request, list[Table]]:
        tree = SourceTree(sources, project_files or (), Preprocessor(include_dirs, args.defines))
        readable = [source for source in wanted if source in tree.files]
        named = [source for source in readable if source.name in args.paths]
        request = Request(readable, named, args.enums, args.tables, args.tables_only)
        return tree, request, selection.tables_of_text(tree, request, remarks, progress)

    tree, request, tables = read(args.include_dirs)
    # To follow the system's headers is slow, so it is done only for a named file that needs one.
    if any(table.enum is None and table.file.source in request.named for table in tables):
        tree, request, tables = read([*args.include_dirs, *tree.preprocessor.system_dirs()])
    try:
        choices = selection.choose(tree, tables, request, remarks)
    finally:
        remarks += [one for failure in tree.too_large for one in as_skipped(failure, "warning")]
    return SchemaDraft(tree, choices, args.output, project_files, request.named)


def _is_own(source: Source, named: list[str]) -> bool:
    """Not if enumsmith generated it, or if a folder gave it from a submodule."""
    if banner.starts(source.text):
        return False
    top = git.top_of(paths.located(source.name).parent)
    return any(git.top_of(Path(os.path.realpath(name))) in (top, None) for name in named)


def _show_summary(parts: list[Part], schema: str | None) -> None:
    tables = [(part.entry.table, part.enum) for part in parts if part.entry.table]
    for table, enum in tables:
        console.status(f"{table.at}: {quote(table.name)} gave the labels of {quote(enum.title)}")
    members = sum(len(part.enum.members) for part in parts)
    console.status(
        f"imported {counted(len(parts), 'enum')} with {counted(members, 'enumerator')}, "
        f"and the labels of {counted(len(tables), 'table')}"
    )
    if schema:
        console.status(f"next, run: {paths.command_line(['enumsmith', 'generate', schema])}")
    else:
        console.status("its paths start from the current folder, so save it there, or give -o")
