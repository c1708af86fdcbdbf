"""The commands, their options and their help."""

import argparse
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


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="enumsmith",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"enumsmith {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    _add_generating(commands)
    _add_adopting(commands)
    _add_inspecting(commands)
    return top


def _command(commands: Any, name: str, summary: str, *examples: str) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name,
        help=summary,
        description=summary[0].upper() + summary[1:] + ".",
        epilog="\n  ".join(["examples:", *examples]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # Or each new option could break a script.
    )
    return command


def _add_flag(command: Any, option: str, summary: str) -> None:
    command.add_argument(option, action="store_true", help=summary)


def _add_list(command: Any, option: str, name: str, value: str, summary: str) -> None:
    summary += " (repeatable)"
    command.add_argument(
        option, dest=name, action="append", default=[], metavar=value, help=summary
    )


def _add_include_dirs(command: Any) -> None:
    _add_list(command, "-I", "include_dirs", "DIR", "search DIR after the schema's 'include_dirs'")


def _add_generating(commands: Any) -> None:
    generate = _command(
        commands,
        "generate",
        "write the outputs and the regions that are stale",
        "enumsmith generate",
        "enumsmith generate color.yaml --out-dir build --stamp build/stamp --depfile build/stamp.d",
    )
    check = _command(
        commands,
        "check",
        "report outputs and regions that are stale, and write nothing",
        "enumsmith check",
        "enumsmith check src/enums",
    )
    outputs = _command(
        commands, "outputs", "list the outputs, one a line", "enumsmith outputs --out-dir build"
    )
    hook = _command(
        commands,
        "hook",
        "generate, and fail if a commit would lack a fresh output",
        "enumsmith hook",
        "enumsmith hook --check src/enums",
    )
    for command in (generate, check, outputs, hook):
        command.add_argument(
            "paths",
            nargs="*",
            default=["schema"],
            metavar="PATH",
            help="a schema, or a folder to search for *.yaml and *.yml (default: schema)",
        )
        _add_include_dirs(command)
    for command in (generate, check, outputs):
        command.add_argument("--out-dir", metavar="DIR", help="use DIR in place of 'output_dir'")
    generate.add_argument("--depfile", metavar="FILE", help="list the inputs, for a build system")
    _add_flag(generate, "--bare-depfile", "leave out the depfile's empty rules, as CMake wants")
    generate.add_argument("--stamp", metavar="FILE", help="touch FILE after every successful run")
    _add_flag(generate, "--force", "overwrite a foreign file, or other text in a region")
    listings = outputs.add_mutually_exclusive_group()
    for option, listing, summary in [
        ("--include-dirs", "folders", "list the folders that the compiler must search instead"),
        ("--inputs", "inputs", "list the files whose change may change the list instead"),
        ("--for-cmake", "cmake", argparse.SUPPRESS),  # Private to the CMake package.
    ]:
        listings.add_argument(
            option, dest="listing", action="store_const", const=listing, help=summary
        )
    hook.set_defaults(out_dir=None)
    hook_mode = hook.add_mutually_exclusive_group()
    _add_flag(hook_mode, "--check", "write nothing")
    for options in (generate, hook_mode):
        _add_flag(options, "--prune", "delete generated files that no schema declares any more")


def _add_adopting(commands: Any) -> None:
    mark = _command(
        commands,
        "mark",
        "put markers around the lists of your enums, and change nothing else",
        "enumsmith mark --since HEAD~200 --diff",
        "enumsmith mark --enum Color",
        "enumsmith mark src/names.cpp",
    )
    mark.add_argument(
        "paths", nargs="*", metavar="PATH", help="a file or a folder to search (default: .)"
    )
    mark.add_argument(
        "-o",
        "--output",
        metavar="SCHEMA",
        help="the schema, which is written if it is absent (default: schema/enums.yaml)",
    )
    _add_list(mark, "--enum", "enums", "NAME", "only this enum or family, however small")
    mark.add_argument(
        "--since", metavar="REV", help="only the enums that have grown since a git revision"
    )
    _add_list(mark, "--exclude", "exclude", "GLOB", "seek no list in this file, folder or glob")
    _add_include_dirs(mark)
    _add_flag(mark, "--diff", "write nothing, and print the changes as a patch")

    import_ = _command(
        commands,
        "import",
        "write a schema for existing enums, with the labels of their hand-written tables",
        "enumsmith import . --exclude vendor --tables-only -o schema/enums.yaml",
        "enumsmith import color.c --table color_name -o schema/color.yaml",
        "enumsmith import /usr/include/vulkan/vulkan_core.h --enum VkResult",
    )
    import_.add_argument("paths", nargs="+", metavar="PATH", help="a C or C++ file, or a folder")
    import_.add_argument(
        "-o",
        "--output",
        metavar="SCHEMA",
        help="default: standard output, or with --apply schema/enums.yaml",
    )
    _add_flag(import_, "--force", "overwrite SCHEMA if it exists")
    _add_list(import_, "--enum", "enums", "NAME", "import only this enum")
    _add_list(
        import_, "--table", "tables", "NAME", "take the labels, and only the enum, of this table"
    )
    _add_flag(import_, "--tables-only", "leave out enums that have no table")
    _add_flag(import_, "--list", "list each enum's members in the schema, and scan no header")
    marking = import_.add_mutually_exclusive_group()
    _add_flag(marking, "--apply", "also put markers around the lists, in place of an output")
    _add_flag(marking, "--diff", "write nothing, and print what --apply would do, as a patch")

    audit = _command(
        commands,
        "audit",
        "report hand-written tables that have drifted from their enums",
        "enumsmith audit --since origin/main",
        "enumsmith audit src include",
    )
    audit.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a C or C++ file, or a folder; with --since, where to report (default: .)",
    )
    audit.add_argument(
        "--since",
        metavar="REV",
        help="report only what the change since a git revision left behind",
    )
    _add_flag(audit, "--verbose", "list the skipped tables, and why")
    for command in (import_, audit):
        _add_list(
            command,
            "--exclude",
            "exclude",
            "GLOB",
            "skip this file, folder or glob; its enums still count",
        )
        _add_list(command, "-I", "include_dirs", "DIR", "an include folder, as for a compiler")
        _add_list(command, "-D", "defines", "NAME[=VALUE]", "a macro, as for a compiler")


def _add_inspecting(commands: Any) -> None:
    compat = _command(
        commands,
        "compat",
        "report changes that break stored numbers, stored strings or callers",
        "enumsmith compat --since main",
        "enumsmith compat --since v1.0 --allow numbers src/enums",
        "enumsmith compat old.yaml new.yaml",
    )
    compat.usage = (
        "%(prog)s [--allow KIND] [-I DIR] --since REV [PATH ...]\n"
        "       %(prog)s [--allow KIND] [-I DIR] OLD NEW"
    )
    compat.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="with --since, a schema or a folder of them (default: schema); "
        "without it, the schema as it was and the schema as it is now",
    )
    compat.add_argument(
        "--since", metavar="REV", help="compare the schemas and their headers with a git revision"
    )
    compat.add_argument(
        "--allow",
        action="append",
        default=[],
        choices=["numbers", "strings", "callers"],
        metavar="KIND",
        help="let breaks of 'numbers', 'strings' or 'callers' pass (repeatable)",
    )
    dump = _command(
        commands,
        "dump",
        "print a schema's enums as JSON, as templates see them",
        "enumsmith dump schema/color.yaml",
    )
    dump.add_argument("schema", metavar="SCHEMA", help="a schema")
    for command in (compat, dump):
        _add_include_dirs(command)
    _command(
        commands,
        "json-schema",
        "print the JSON Schema, for editors",
        "enumsmith json-schema > enumsmith.schema.json",
    )
    _command(
        commands,
        "cmake-dir",
        "print the folder of the CMake package",
        'cmake -B build -Denumsmith_DIR="$(enumsmith cmake-dir)"',
    )
