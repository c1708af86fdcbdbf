"""The commands, their options and their help."""

import argparse
from typing import Any

from enumsmith import __version__

_EXAMPLES = """\
examples:
  enumsmith generate                    write the outputs of every schema in schema/
  enumsmith check                       fail if an output is stale, as in CI
  enumsmith import color.h color.c -o schema/color.yaml
                                        make a schema from the code that you have
  enumsmith audit src                   find hand-written tables that have drifted

exit status: 0 for success, 1 for findings, 2 for an error"""


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="enumsmith",
        description="Generate C and C++ enum tables from YAML schemas.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"enumsmith {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    _add_generating(commands)
    _add_adopting(commands)
    _add_inspecting(commands)
    return top


def _command(
    commands: Any, module: str, name: str, summary: str, *examples: str
) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name,
        help=summary,
        description=summary[0].upper() + summary[1:] + ".",
        epilog="\n  ".join(["examples:", *examples]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # Or each new option could break a script.
    )
    command.set_defaults(module=module)
    return command


def _add_generating(commands: Any) -> None:
    generate = _command(
        commands,
        "generate",
        "generate",
        "write the outputs that changed",
        "enumsmith generate",
        "enumsmith generate color.yaml --out-dir build --stamp build/stamp --depfile build/stamp.d",
    )
    check = _command(
        commands,
        "check",
        "check",
        "report stale, missing and orphaned outputs, and write nothing",
        "enumsmith check",
        "enumsmith check src/enums",
    )
    outputs = _command(
        commands,
        "outputs",
        "outputs",
        "list the outputs, one a line",
        "enumsmith outputs --out-dir build",
    )
    hook = _command(
        commands,
        "hook",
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
    for command in (generate, check, outputs):
        command.add_argument("--out-dir", metavar="DIR", help="use DIR in place of 'output_dir'")
    generate.add_argument("--depfile", metavar="FILE", help="list the inputs, for a build system")
    generate.add_argument(
        "--bare-depfile", action="store_true", help="give the inputs no empty rules, as CMake wants"
    )
    generate.add_argument("--stamp", metavar="FILE", help="touch FILE after every successful run")
    generate.add_argument(
        "--force",
        action="store_true",
        help="replace a file that has no banner, or another schema's",
    )
    hook.set_defaults(out_dir=None)
    hook_mode = hook.add_mutually_exclusive_group()
    hook_mode.add_argument("--check", action="store_true", help="write nothing")
    for options in (generate, hook_mode):
        options.add_argument("--prune", action="store_true", help="delete orphaned outputs")


def _add_adopting(commands: Any) -> None:
    import_ = _command(
        commands,
        "import_tables",
        "import",
        "write a schema from existing enums and hand-written tables",
        "enumsmith import color.h color.c -o schema/color.yaml",
        "enumsmith import color.h color.c -o schema/color.yaml --verify --apply",
        "enumsmith import /usr/include/vulkan/vulkan_core.h --enum VkResult",
    )
    import_.add_argument("files", nargs="+", metavar="FILE", help="a C or C++ file")
    import_.add_argument("-o", "--output", metavar="SCHEMA", help="default: standard output")
    import_.add_argument(
        "--enum",
        dest="enums",
        action="append",
        default=[],
        metavar="NAME",
        help="import only this enum (repeatable)",
    )
    import_.add_argument(
        "--table",
        dest="tables",
        action="append",
        default=[],
        metavar="NAME",
        help="import only this function or array (repeatable)",
    )
    import_.add_argument("--own", action="store_true", help="let the schema define the enums")
    import_.add_argument("--force", action="store_true", help="overwrite SCHEMA if it exists")
    import_.add_argument(
        "--tables-only", action="store_true", help="leave out enums that have no table"
    )
    import_.add_argument(
        "--verify", action="store_true", help="compile and run each old and new function"
    )
    writing = import_.add_mutually_exclusive_group()
    writing.add_argument("--apply", action="store_true", help="also generate, and edit the sources")
    writing.add_argument(
        "--diff", action="store_true", help="print what --apply would do, as a patch"
    )
    audit = _command(
        commands,
        "audit",
        "audit",
        "report hand-written tables that have drifted from their enums",
        "enumsmith audit src include",
    )
    audit.add_argument("paths", nargs="+", metavar="PATH", help="a C or C++ file, or a folder")
    audit.add_argument("--verbose", action="store_true", help="list the skipped tables, and why")
    audit.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="GLOB",
        help="skip the tables in paths that match (repeatable)",
    )
    for command in (import_, audit):
        command.add_argument(
            "-I",
            dest="include_dirs",
            action="append",
            default=[],
            metavar="DIR",
            help="an include folder, as for a compiler",
        )
        command.add_argument(
            "-D",
            dest="defines",
            action="append",
            default=[],
            metavar="NAME[=VALUE]",
            help="a macro, as for a compiler",
        )


def _add_inspecting(commands: Any) -> None:
    compat = _command(
        commands,
        "compat",
        "compat",
        "report changes that break stored numbers, stored strings or callers",
        "enumsmith compat <(git show main:schema/color.yaml) schema/color.yaml",
    )
    compat.add_argument("old", metavar="OLD", help="the schema as it was")
    compat.add_argument("new", metavar="NEW", help="the schema as it is now")
    _command(
        commands,
        "json_schema",
        "json-schema",
        "print the JSON Schema, for editors",
        "enumsmith json-schema > enumsmith.schema.json",
    )
    _command(
        commands,
        "cmake_dir",
        "cmake-dir",
        "print the folder of the CMake package",
        'cmake -B build -Denumsmith_DIR="$(enumsmith cmake-dir)"',
    )
