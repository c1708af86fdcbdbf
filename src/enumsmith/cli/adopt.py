"""The command `import`: writes a schema from the enums and tables that a project has."""

import gc
import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from enumsmith import pipeline, targets
from enumsmith.adopt import selection
from enumsmith.adopt.import_schema import Part, SchemaDraft
from enumsmith.adopt.mark import SearchedFile, files_to_search, read_schema
from enumsmith.adopt.mark_schema import regions_of
from enumsmith.adopt.overwrite_guard import check_overwrite
from enumsmith.adopt.selection import Request
from enumsmith.cli import console
from enumsmith.cli.mark import DEFAULT_SCHEMA, apply_marks, check_schema_name, write_or_show
from enumsmith.csource.input_files import as_skipped, exclusion_test, open_all
from enumsmith.diagnostics import (
    Diagnostic,
    Report,
    Source,
    by_place,
    counted,
    error,
    quote,
    whole_file,
)
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.source_tree import SourceTree
from enumsmith.tables.table import Table
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.outputs import destinations_of


def run_import(args: Namespace) -> int:
    applies = args.apply or args.diff
    name = args.output or (DEFAULT_SCHEMA if applies else None)
    if name:
        check_schema_name(name)
    remarks: list[Diagnostic] = []
    gc.disable()  # The collector would walk all that was read so far, again and again.
    try:
        files = files_to_search(args.paths, args.exclude, []) if applies else None
        with console.progress() as progress:
            draft = _draft(args, name, files, remarks, progress)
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
    if name and os.path.lexists(name):
        check_overwrite(name, text, args.paths)
        if not args.force:
            raise error(whole_file(name), "the file exists", "add --force to overwrite it")
    if name and files is not None and draft.regions:
        schema = read_schema(Source(name, text), [], args.include_dirs)
        _show_summary(draft.parts)
        apply_marks(schema, text, files, None, is_any_size=True, only_shows=args.diff)
        return 0
    if name:
        outputs = _outputs(Source(name, text)) if applies else {}
        write_or_show({Path(name): text.encode(), **outputs}, args.diff)
    else:
        console.result(text.removesuffix("\n"))
    _show_summary(draft.parts)
    if not name:
        console.status("its paths start from the current folder, so save it there, or give -o")
    elif not applies:
        console.status(f"next, run: {paths.command_line(['enumsmith', 'generate', name])}")
    return 0


def _outputs(source: Source) -> dict[Path, bytes]:
    """Of a schema that is not on the disk yet."""
    report = Report()
    schema = targets.READER.read(source, report, purpose="outputs")
    places = destinations_of(schema, paths.located(source.name), None) if schema else []
    built = pipeline.build([pipeline.Loaded(schema, places)] if schema else [], report)
    return {one.destination.path: one.content for one in built}


def _draft(
    args: Namespace,
    name: str | None,
    searched: list[SearchedFile] | None,
    remarks: list[Diagnostic],
    progress: Callable[[str], None],
) -> SchemaDraft:
    """`searched` are the files in which lists are to be marked, if any are."""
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
    regions = None
    if name and searched is not None and (with_tables := [one for one in choices if one.table]):
        choices, regions = with_tables, regions_of(searched, paths.located(name))
    return SchemaDraft(tree, choices, name, project_files, request.named, regions)


def _is_own(source: Source, named: list[str]) -> bool:
    """Not if enumsmith generated it, or if a folder gave it from a submodule."""
    if banner.starts(source.text):
        return False
    top = git.top_of(paths.located(source.name).parent)
    return any(git.top_of(Path(os.path.realpath(name))) in (top, None) for name in named)


def _show_summary(parts: list[Part]) -> None:
    tables = [(part.entry.table, part.enum) for part in parts if part.entry.table]
    for table, enum in tables:
        console.status(f"{table.at}: {quote(table.name)} gave the labels of {quote(enum.title)}")
    members = sum(len(part.enum.members) for part in parts)
    console.status(
        f"imported {counted(len(parts), 'enum')} with {counted(members, 'enumerator')}, "
        f"and the labels of {counted(len(tables), 'table')}"
    )
