"""One output in C or C++, from its keys."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from enumsmith.diagnostics import Position, Report, quote
from enumsmith.schema.language import EnumsByName, columns_exist, covered_enums
from enumsmith.schema.rules import file_name, identifier
from enumsmith.schema.shapes import Boolean, Choice, Entry, Key, ListOf, Text
from enumsmith.targets.c.language.dialect import DEFAULT_STANDARD, STANDARDS
from enumsmith.targets.c.options import rules
from enumsmith.targets.c.options.output import CItem, COutput, OutputKind

KINDS: dict[str, OutputKind] = {
    **dict.fromkeys([".h", ".hh", ".hpp", ".hxx"], "header"),
    **dict.fromkeys([".c", ".cc", ".cpp", ".cxx"], "source"),
    ".inc": "fragment",
}
OUTPUT_KEYS = (
    Key("header", Text(file_name), "For a source file: a header to write too."),
    Key("includes", ListOf(Text(rules.include), may_be_empty=True), "Further includes, in order."),
    Key("include_guard", Text(identifier), "The guard's macro, or 'pragma'."),
    Key("include_as", Text(rules.include), "How generated files spell the include of its header."),
    Key("export", Text(rules.code), "A macro for each declaration that the source file defines."),
    Key("block_comments", Boolean(), "Write no // comment, as a C90 project needs."),
    Key("fragment", Boolean(), "Write a fragment, whatever the suffix."),
    Key("forward_declare", Boolean(), "Have the 'header' declare enums ahead, not include them."),
    Key("language", Choice(*STANDARDS), "The output's language, in place of the schema's."),
)


def output(
    entry: Entry,
    schema_standard: str | None,
    enums: EnumsByName,
    item_class: Callable[[str], type[CItem]],
    report: Report,
) -> COutput | None:
    name, at, fields = entry
    standard = fields.get("language", schema_standard)
    is_fragment = fields.get("fragment", False)
    kind = "fragment" if is_fragment else KINDS[_suffix(name)]
    # A fragment is in the language of the file that includes it, which its suffix need not say.
    is_free = is_fragment and (standard or _suffix(name) not in (".c", ".h"))
    if not (fields.has_errors or is_free or _suits(name, at, standard, report)):
        return None
    header = fields.get("header")
    bare = COutput(
        at,
        posixpath.normpath(name),
        preamble=fields.get("preamble"),
        items=(),
        kind=kind,
        standard=standard or DEFAULT_STANDARD,
        header=header and posixpath.normpath(header),
        header_at=fields.place("header"),
        includes=fields.values("includes"),
        include_guard=fields.get("include_guard"),
        include_as=fields.get("include_as"),
        block_comments=fields.get("block_comments", False),
        forward_declare=fields.get("forward_declare", False),
        export=fields.stripped("export") or "",
    )
    if not fields.has_errors:
        _check_keys(entry, bare, report)
    items = [
        _item(item_class(item.name), item, bare, enums, report) for item in fields.values("emit")
    ]
    return replace(bare, items=[item for item in items if item])


def _item(
    kind: type[CItem], entry: Entry, output: COutput, enums: EnumsByName, report: Report
) -> CItem | None:
    kind = kind.variant(entry.fields)
    if not columns_exist(kind.named_columns(entry.fields), enums, report):
        return None
    item = kind(
        entry,
        covered_enums(entry, enums, partial(kind.why_unsupported, options=entry.fields), report),
    )
    item.schema_namespace = enums.namespace
    if entry.fields.has_errors:
        return None
    for option, message, hint, at in item.errors(output):
        report.error(at or item.place(option), message, hint)
    for option, message, hint, at in item.warnings(output):
        report.warning(at or item.place(option), message, hint)
    return item


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1]


def _suits(name: str, at: Position, language: str | None, report: Report) -> bool:
    suffix = _suffix(name)
    if language is None and suffix in (".c", ".h"):
        hint = "add 'language: c', or a C++ standard such as 'language: c++17'"
        report.error(at, f"{quote(name)} needs the schema to say its 'language'", hint)
    elif suffix == ".c" and language != "c":
        hint = "set 'language: c', or end the name in .cpp"
        report.error(at, f"{quote(name)} is a C file, but its 'language' is {language}", hint)
    elif suffix not in (".c", ".h", ".inc") and language == "c":
        hint = "give this output 'language: c++17', or end the name in .c or .h"
        report.error(at, f"{quote(name)} is a C++ file, but its 'language' is c", hint)
    else:
        return True
    return False


def _check_keys(entry: Entry, output: COutput, report: Report) -> None:
    keys = entry.fields.keys
    if output.header is not None:
        if output.kind == "header":
            message = f"'header' is for source files, and {quote(output.name)} is a header"
            report.error(keys["header"], message)
        elif KINDS.get(_suffix(output.header)) != "header":
            message = f"{quote(output.header)} is no header's name"
            report.error(output.header_at, message, "end it in .h, .hh, .hpp or .hxx")
        else:
            _suits(output.header, output.header_at, output.standard, report)
    if "export" in keys and output.header is None:
        message = (
            f"'export' is for a source file with a 'header', and {quote(output.name)} has none"
        )
        hint = "add 'header', or leave it out"
        if output.kind == "header":
            hint = "leave it out: inline functions need no export"
        report.error(keys["export"], message, hint)
    if output.kind == "fragment" and not entry.fields.get("fragment", True):
        message = f"{quote(output.name)} is a fragment by its suffix"
        report.error(keys["fragment"], message, "leave the key out, or change the suffix")
    if output.forward_declare and output.header is None:
        message = f"'forward_declare' needs a 'header', and {quote(output.name)} has none"
        report.error(keys["forward_declare"], message, "emit a source file with a 'header'")
    elif output.forward_declare and not output.dialect.cpp:
        message = f"{quote(output.name)} is C, which cannot declare an enum ahead"
        report.error(keys["forward_declare"], message, "leave 'forward_declare' out")
    if output.interface is None:
        for key in ("include_guard", "include_as"):
            if key in keys:
                message = f"'{key}' is for headers, and {quote(output.name)} has none"
                report.error(keys[key], message, "add 'header', or leave it out")
        if output.includes and output.kind == "fragment":
            hint = "put them in the file that includes the fragment"
            report.error(keys["includes"], "a fragment has no 'includes'", hint)
