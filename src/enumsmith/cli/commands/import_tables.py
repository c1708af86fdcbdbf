"""Write a schema from existing enums and tables."""

import gc
import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from enumsmith.cli import console
from enumsmith.diagnostics import error, whole_file
from enumsmith.importer.migrate.migration import migrate
from enumsmith.importer.migrate.subjects import Request
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.workspace import sync, textfile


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
    sources = [
        textfile.read(name, lenient=True)
        for name in dict.fromkeys(args.files)
        if name in names.values()
    ]
    request = Request(args.output, args.enums, args.tables, args.own)
    with _no_collection():
        result = migrate(
            sources, Compiler(args.include_dirs, args.defines), request, console.problem
        )
    if args.output:
        sync.write({Path(args.output): result.schema.encode()})
    else:
        console.result(result.schema.removesuffix("\n"))
    for line in result.summary:
        console.status(line)
    return 0
