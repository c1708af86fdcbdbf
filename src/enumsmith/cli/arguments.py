"""The commands, their options and their help."""

from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any

from enumsmith import __version__

_DESCRIPTION = """\
Generate to-string functions, parsers and other tables for C and C++ enums.
A schema is a YAML file that names your headers, or lists the enums, and says
which files to write."""
_EXAMPLES = """\
examples:
  enumsmith generate                    write the outputs of every schema in schema/
  enumsmith check                       fail if an output is stale, as in CI
  enumsmith mark --diff                 show the markers that would guard your lists
  enumsmith import color.h color.c -o schema/color.yaml
                                        make a schema from the code that you have
  enumsmith audit .                     find hand-written tables that have drifted

exit status: 0 for success, 1 for findings, 2 for an error"""
_PRUNE = "delete generated files that no schema declares any more"
# Each one's summary, and then its examples.
_COMMANDS = {
    "generate": [
        "write the outputs and the regions that are stale",
        "enumsmith generate",
        "enumsmith generate color.yaml --out-dir build --stamp build/stamp --depfile build/stamp.d",
    ],
    "check": [
        "report outputs and regions that are stale, and write nothing",
        "enumsmith check",
        "enumsmith check src/enums",
    ],
    "outputs": ["list the outputs, one a line", "enumsmith outputs --out-dir build"],
    "hook": [
        "generate, and fail if a commit would lack a fresh output",
        "enumsmith hook",
        "enumsmith hook --check src/enums",
    ],
    "mark": [
        "put markers around the lists of your enums, and change nothing else",
        "enumsmith mark --since HEAD~200 --diff",
        "enumsmith mark --enum Color",
        "enumsmith mark src/names.cpp",
    ],
    "import": [
        "write a schema for existing enums, with the labels of their hand-written tables",
        "enumsmith import . --exclude vendor --tables-only -o schema/enums.yaml",
        "enumsmith import color.c --table color_name -o schema/color.yaml",
        "enumsmith import /usr/include/vulkan/vulkan_core.h --enum VkResult",
    ],
    "audit": [
        "report hand-written tables that have drifted from their enums",
        "enumsmith audit --since origin/main",
        "enumsmith audit src include",
    ],
    "compat": [
        "report changes that break stored numbers, stored strings or callers",
        "enumsmith compat --since main",
        "enumsmith compat --since v1.0 --allow numbers src/enums",
        "enumsmith compat old.yaml new.yaml",
    ],
    "dump": [
        "print a schema's enums as JSON, as templates see them",
        "enumsmith dump schema/color.yaml",
    ],
    "json-schema": [
        "print the JSON Schema, for editors",
        "enumsmith json-schema > enumsmith.schema.json",
    ],
    "cmake-dir": [
        "print the folder of the CMake package",
        'cmake -B build -Denumsmith_DIR="$(enumsmith cmake-dir)"',
    ],
}


def parser(first_word: str = "") -> ArgumentParser:
    """If the command line's first word is a command, the time to set up the others is saved."""
    top = ArgumentParser(
        prog="enumsmith",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"enumsmith {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True, prog=top.prog)
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        summary, *examples = _COMMANDS[name]
        command = commands.add_parser(
            name,
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            epilog="\n  ".join(["examples:", *examples]),
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,  # Or each new option could break a script.
        )
        if name in _ARGUMENTS:
            _ARGUMENTS[name](command)
    return top


def _add_flag(command: Any, option: str, summary: str) -> None:
    command.add_argument(option, action="store_true", help=summary)


def _add_list(command: ArgumentParser, option: str, name: str, value: str, summary: str) -> None:
    text = f"{summary} (repeatable)"
    command.add_argument(option, dest=name, action="append", default=[], metavar=value, help=text)


def _add_paths(command: ArgumentParser, summary: str, *default: str) -> None:
    command.add_argument("paths", nargs="*", default=list(default), metavar="PATH", help=summary)


def _add_since(command: ArgumentParser, summary: str) -> None:
    command.add_argument("--since", metavar="REV", help=summary)


def _add_include_dirs(command: ArgumentParser) -> None:
    _add_list(command, "-I", "include_dirs", "DIR", "search DIR after the schema's 'include_dirs'")


def _add_schemas(command: ArgumentParser, has_out_dir: bool = True) -> None:
    summary = "a schema, or a folder to search for *.yaml and *.yml (default: schema)"
    _add_paths(command, summary, "schema")
    _add_include_dirs(command)
    command.set_defaults(out_dir=None)
    if has_out_dir:
        command.add_argument("--out-dir", metavar="DIR", help="use DIR in place of 'output_dir'")


def _add_source_options(command: ArgumentParser) -> None:
    summary = "skip this file, folder or glob; its enums still count"
    _add_list(command, "--exclude", "exclude", "GLOB", summary)
    _add_list(command, "-I", "include_dirs", "DIR", "an include folder, as for a compiler")
    _add_list(command, "-D", "defines", "NAME[=VALUE]", "a macro, as for a compiler")


def _generate(command: ArgumentParser) -> None:
    _add_schemas(command)
    command.add_argument("--depfile", metavar="FILE", help="list the inputs, for a build system")
    _add_flag(command, "--bare-depfile", "leave out the depfile's empty rules, as CMake wants")
    command.add_argument("--stamp", metavar="FILE", help="touch FILE after every successful run")
    _add_flag(command, "--force", "overwrite a foreign file, or other text in a region")
    _add_flag(command, "--prune", _PRUNE)


def _outputs(command: ArgumentParser) -> None:
    _add_schemas(command)
    group = command.add_mutually_exclusive_group()
    for option, kind, summary in [
        ("--include-dirs", "folders", "list the folders that the compiler must search instead"),
        ("--inputs", "inputs", "list the files whose change may change the list instead"),
        ("--for-cmake", "cmake", SUPPRESS),  # Private to the CMake package.
    ]:
        group.add_argument(option, dest="listing", action="store_const", const=kind, help=summary)


def _hook(command: ArgumentParser) -> None:
    _add_schemas(command, has_out_dir=False)
    group = command.add_mutually_exclusive_group()
    _add_flag(group, "--check", "write nothing")
    _add_flag(group, "--prune", _PRUNE)


def _mark(command: ArgumentParser) -> None:
    _add_paths(command, "a file or a folder to search (default: .)")
    summary = "the schema, which is written if it is absent (default: schema/enums.yaml)"
    command.add_argument("-o", "--output", metavar="SCHEMA", help=summary)
    _add_list(command, "--enum", "enums", "NAME", "only this enum or family, however small")
    _add_since(command, "only the enums that have grown since a git revision")
    _add_list(command, "--exclude", "exclude", "GLOB", "seek no list in this file, folder or glob")
    _add_include_dirs(command)
    _add_flag(command, "--diff", "write nothing, and print the changes as a patch")


def _import(command: ArgumentParser) -> None:
    command.add_argument("paths", nargs="+", metavar="PATH", help="a C or C++ file, or a folder")
    summary = "default: standard output, or with --apply schema/enums.yaml"
    command.add_argument("-o", "--output", metavar="SCHEMA", help=summary)
    _add_flag(command, "--force", "overwrite SCHEMA if it exists")
    _add_list(command, "--enum", "enums", "NAME", "import only this enum")
    summary = "take the labels, and only the enum, of this table"
    _add_list(command, "--table", "tables", "NAME", summary)
    _add_flag(command, "--tables-only", "leave out enums that have no table")
    _add_flag(command, "--list", "list each enum's members in the schema, and scan no header")
    group = command.add_mutually_exclusive_group()
    _add_flag(group, "--apply", "also put markers around the lists, in place of an output")
    _add_flag(group, "--diff", "write nothing, and print what --apply would do, as a patch")
    _add_source_options(command)


def _audit(command: ArgumentParser) -> None:
    _add_paths(command, "a C or C++ file, or a folder; with --since, where to report (default: .)")
    _add_since(command, "report only what the change since a git revision left behind")
    _add_flag(command, "--verbose", "list the skipped tables, and why")
    _add_source_options(command)


def _compat(command: ArgumentParser) -> None:
    command.usage = (
        "%(prog)s [--allow KIND] [-I DIR] --since REV [PATH ...]\n"
        "       %(prog)s [--allow KIND] [-I DIR] OLD NEW"
    )
    _add_paths(
        command,
        "with --since, a schema or a folder of them (default: schema); "
        "without it, the schema as it was and the schema as it is now",
    )
    _add_since(command, "compare the schemas and their headers with a git revision")
    command.add_argument(
        "--allow",
        action="append",
        default=[],
        choices=["numbers", "strings", "callers"],
        metavar="KIND",
        help="let breaks of 'numbers', 'strings' or 'callers' pass (repeatable)",
    )
    _add_include_dirs(command)


def _dump(command: ArgumentParser) -> None:
    command.add_argument("schema", metavar="SCHEMA", help="a schema")
    _add_include_dirs(command)


_ARGUMENTS: dict[str, Callable[[ArgumentParser], None]] = {
    "generate": _generate,
    "check": _add_schemas,
    "outputs": _outputs,
    "hook": _hook,
    "mark": _mark,
    "import": _import,
    "audit": _audit,
    "compat": _compat,
    "dump": _dump,
}
