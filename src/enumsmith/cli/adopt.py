"""The command `import`: writes a schema from the enums and tables that a project has."""

import gc
import os
from argparse import Namespace
from pathlib import Path

from enumsmith import pipeline, targets
from enumsmith.adopt.enum_entry import EnumEntry
from enumsmith.adopt.import_schema import SchemaDraft, check_overwrite
from enumsmith.adopt.mark import files_to_search, read_schema
from enumsmith.adopt.mark_schema import regions_of
from enumsmith.adopt.selection import Selection
from enumsmith.cli import console
from enumsmith.cli.mark import DEFAULT_SCHEMA, apply_marks, check_schema_name, write_or_show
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
from enumsmith.workspace import paths
from enumsmith.workspace.outputs import destinations_of


def run_import(args: Namespace) -> int:
    applies = args.apply or args.diff
    name = args.output or (DEFAULT_SCHEMA if applies else None)
    if name:
        check_schema_name(name)
    remarks: list[Diagnostic] = []
    gc.disable()  # The collector would walk all that was read so far, again and again.
    try:
        files = files_to_search(args.paths, args.exclude, []) if applies else []
        with console.progress() as progress:
            selection = Selection(args, remarks, progress)
            choices, regions = selection.choose(), None
            if name and applies and any(choices.values()):
                choices = {enum: table for enum, table in choices.items() if table}
                regions = regions_of(files, paths.located(name))
            draft = SchemaDraft(selection, choices, name, regions)
            progress("drafting the schema")
            text = draft.fill(may_scan=not args.list)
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
    if name and regions:
        schema = read_schema(Source(name, text), [], args.include_dirs)
        _show_summary(draft.entries)
        apply_marks(schema, text, files, None, is_any_size=True, only_shows=args.diff)
        return 0
    if name:
        outputs = _outputs(Source(name, text)) if applies else {}
        write_or_show({Path(name): text.encode(), **outputs}, args.diff)
    else:
        console.result(text.removesuffix("\n"))
    _show_summary(draft.entries)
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


def _show_summary(entries: list[EnumEntry]) -> None:
    tables = [(entry.table, entry.enum) for entry in entries if entry.table]
    for table, enum in tables:
        console.status(f"{table.at}: {quote(table.name)} gave the labels of {quote(enum.title)}")
    members = sum(len(entry.enum.members) for entry in entries)
    console.status(
        f"imported {counted(len(entries), 'enum')} with {counted(members, 'enumerator')}, "
        f"and the labels of {counted(len(tables), 'table')}"
    )
