"""Write a schema from existing enums and tables."""

import gc
import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from enumsmith.cli import console
from enumsmith.diagnostics import error, whole_file
from enumsmith.importer import reader
from enumsmith.importer.migrate import changes
from enumsmith.importer.migrate.migration import migrate
from enumsmith.importer.migrate.selection import Request
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.workspace import paths, sync


@contextmanager
def _no_collection() -> Iterator[None]:
    """The collector would walk all that was read so far, again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def run(args: Namespace) -> int:
    if args.output and os.path.lexists(args.output) and not args.force:
        raise error(whole_file(args.output), "the file exists", "add --force to overwrite it")
    names = {os.path.realpath(name): name for name in reversed(args.files)}
    if args.output and os.path.realpath(args.output) in names:
        raise error(whole_file(args.output), "the schema would replace a file that it comes from")
    in_place = args.apply or args.diff
    if in_place and not args.output:
        option = "--apply" if args.apply else "--diff"
        raise error(None, f"{option} needs -o, the name of the schema to write")
    sources = [reader.open_source(n) for n in dict.fromkeys(args.files) if n in names.values()]
    request = Request(
        args.output,
        args.enums,
        args.tables,
        args.own,
        args.tables_only or in_place,
        in_place,
        args.verify,
    )
    with _no_collection():
        result = migrate(
            sources, Compiler(args.include_dirs, args.defines), request, console.problem
        )
    if args.diff:
        console.data(changes.patch(changes.new_contents(result.draft, args.output)))
    elif args.apply:
        contents = changes.new_contents(result.draft, args.output)
        verbs = {path: "changed" if path.exists() else "wrote" for path in contents}
        sync.write(contents)
        for path, verb in verbs.items():
            console.result(f"{verb} {paths.shown(path)}")
    elif args.output:
        sync.write({Path(args.output): result.draft.text.encode()})
    else:
        console.result(result.draft.text.removesuffix("\n"))
    for line in result.summary:
        console.status(line)
    if not in_place:
        console.status("Next:")
        for number, step in enumerate(result.steps, 1):
            console.status(f"  {number}. {step}")
    return 0
