"""The program's entry: run a command, and turn what happens into an exit status."""

import atexit
import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from enumsmith.cli import arguments, console
from enumsmith.diagnostics import Error, error

ERROR = 2
INTERRUPTED = 130
# The module that has each command's `run_COMMAND`, which takes the arguments and gives the status.
_MODULES = {
    **dict.fromkeys(["generate", "check", "outputs"], "generate"),
    **dict.fromkeys(["dump", "json-schema", "cmake-dir"], "info"),
    "hook": "hook",
    "compat": "compat",
    "audit": "audit",
    "import": "adopt",
    "mark": "mark",
}


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _set_up_process()
    try:
        status = _run(argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as cause:
        # Mostly standard output itself: a closed pipe, or a full disk.
        with contextlib.suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(cause, BrokenPipeError):
            with contextlib.suppress(OSError):
                console.failure(error(None, str(cause)))
        return ERROR
    return status


def _set_up_process() -> None:
    # A collection finds little to free, and after a fork it makes the system copy every page.
    gc.set_threshold(1_000_000, 50, 100)
    # The last collection, at the exit, would take a tenth of a short run.
    atexit.register(gc.freeze)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            # Paths go to build systems as the bytes they are, and no locale may fail a message.
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")


def _run(argv: Sequence[str] | None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        args = arguments.parser(*words[:1]).parse_args(words)
    except SystemExit as stop:
        return ERROR if stop.code else 0
    # Each command loads only what it needs.
    module = import_module(f"enumsmith.cli.{_MODULES[args.command]}")
    run = getattr(module, f"run_{args.command.replace('-', '_')}")
    try:
        return int(run(args))
    except Error as failure:
        console.failure(failure)
    except MemoryError:
        console.failure(error(None, "ran out of memory", "give fewer or smaller files at a time"))
    return ERROR
