"""C and C++, as the rest of the program sees them, with the checks that span outputs."""

import os
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from enumsmith.diagnostics import Error, Report, quote
from enumsmith.model import Enum, EnumKind, FindFunctions, Schema, Symbol
from enumsmith.schema import keys
from enumsmith.schema.language import DeclaringLanguage, EnumDefaults, EnumsByName
from enumsmith.schema.rules import identifier
from enumsmith.schema.shapes import BooleanOrText, Choice, Entry, Fields, Key, ListOf, Record, Text
from enumsmith.targets.c import clang_format, items, signatures, symbols
from enumsmith.targets.c.nodes import CFile
from enumsmith.targets.c.options import (
    OUTPUT_KEYS,
    OUTPUT_KINDS,
    COutput,
    c_outputs,
    condition_rule,
    include_rule,
    namespace_rule,
    read_output,
    servers_of,
    serving,
    warn_of_platform_macros,
)
from enumsmith.targets.c.plan import function_heads, plan_files
from enumsmith.targets.c.syntax import C_KEYWORDS, CPP_KEYWORDS, GNU_KEYWORDS, STANDARDS
from enumsmith.targets.target import CallShapes, FileText, PlacedFile, Target


class CTarget(Target[CFile]):
    suffixes = tuple(OUTPUT_KINDS)
    style_names = clang_format.STYLE_NAMES

    def output_keys(self) -> Record:
        return keys.of_output(tuple(items.ITEMS), _item_key, *OUTPUT_KEYS)

    def output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> COutput | None:
        return read_output(entry, standard, enums, items.load, report)

    def covers_enums(self, item: Entry) -> bool:
        return keys.FOR in items.load(item.name).options

    def check(self, schema: Schema, complete: bool, report: Report) -> None:
        _check_uses(c_outputs(schema), report)
        for output in c_outputs(schema):
            _check_settings(output, schema, report)
        if complete:  # An item that was dropped for an error may be what defines an enum.
            _check_definitions(c_outputs(schema), report)

    def give_way(self, schema: Schema, find: FindFunctions, report: Report) -> None:
        from enumsmith.targets.c.clashes import leave_out_clashing  # Late: only a scan needs it.

        leave_out_clashing(schema, find, report)

    def symbols(self, schema: Schema) -> list[Symbol]:
        return symbols.generated(schema)

    def call_shapes(self, schema: Schema) -> CallShapes:
        shapes: CallShapes = {}
        for output in c_outputs(schema):
            for enum, name, head in function_heads(schema, output):
                shapes.setdefault((enum, name), set()).add(signatures.call_shape(head, enum))
        return shapes

    def check_across(self, schemas: Sequence[Schema], report: Report) -> None:
        symbols.check_across(schemas, report)

    def plan(self, schema: Schema, report: Report) -> list[CFile]:
        return plan_files(schema, report)

    def texts(self, files: Sequence[PlacedFile[CFile]]) -> list[FileText | Error]:
        # Late, since listing the outputs needs no Jinja.
        from enumsmith.targets.c.render import render_files

        return render_files(files)


def _item_key(name: str) -> Key:
    item = items.load(name)
    return Key(name, Record(*item.options, elsewhere=_items_with), item.summary)


def _items_with(option: str) -> str | None:
    names = [n for n in items.ITEMS if any(key.name == option for key in items.load(n).options)]
    return "it is an option of " + ", ".join(names) if names else None


class CHost(DeclaringLanguage):
    """What C and C++ ask of the enums that they declare."""

    standards = Choice(*STANDARDS)
    condition = Text(condition_rule)
    namespace = Text(namespace_rule)
    enum_keys = (
        Key(
            "external",
            BooleanOrText(include_rule),
            "The header that declares the enum, or true if it is already in scope.",
        ),
        Key(
            "allow_macros",
            ListOf(Text(identifier), may_be_empty=True),
            "Enumerators that get no warning for being a platform's macro.",
        ),
    )

    def defaults(
        self, standard: str | None, kind: EnumKind | None, owned: bool, flags: bool
    ) -> EnumDefaults:
        hint = "set 'underlying'"
        if standard == "c":
            if owned and kind != "constants":
                hint = "C99 holds an enum to int; for more, set 'kind: constants' and 'underlying'"
            return EnumDefaults("typedef", "int", hint)
        return EnumDefaults("class", "unsigned" if flags and owned else "int", hint)

    def check_enum(self, enum: Enum, fields: Fields, report: Report) -> None:
        if enum.owned:
            warn_of_platform_macros(enum, fields.values("allow_macros"), report)


def _check_uses(outputs: Sequence[COutput], report: Report) -> None:
    """Each enum suits the language of the outputs that use it."""
    users: dict[tuple[Enum, bool], COutput] = {}
    for output in outputs:
        for enum in output.enums:
            users.setdefault((enum, output.dialect.cpp), output)
    for (enum, is_cpp), output in users.items():
        if not enum.scanned:  # Names that were read from a header compile already.
            _check_keywords(enum, is_cpp, report)
        if not is_cpp:
            _check_fits_c(enum, output, report)


def _check_settings(output: COutput, schema: Schema, report: Report) -> None:
    """Each enum's conditions mean in the output what they mean in the user's files."""
    if not (schema.scan and (output.interface or output.kind == "source")):
        return
    order = list(dict.fromkeys(header for enum in output.enums for header in enum.headers))
    given = [include.strip('<>"') for include in output.includes]
    # A project's header that the scan did not read may include anything.
    is_sure = all(
        include[0] == "<" or any(_is_file(name, f.replace(os.sep, "/")) for f in schema.scan.files)
        for include, name in zip(output.includes, given, strict=True)
    )
    told = set()
    for enum, setting in [(own, one) for own in output.enums for one in own.settings]:
        # Of several headers that set one macro, a build has one.
        rivals = [one for one in enum.settings if one.macro == setting.macro]
        paths = (
            (header.path.strip("<>") for one in rivals for header in one.includers) if given else ()
        )
        if setting.macro in told or any(_is_file(name, path) for path in paths for name in given):
            continue
        name, place = setting.header.seen_from(output.name), order.index(enum.headers[0])
        if output.kind == "source" and setting.may_come_first:
            fault = f"{quote(output.name)} would be compiled without it"
        elif setting.includers.isdisjoint(order[:place]) and setting.includers & {*order[place:]}:
            fault = f"{quote(output.name)} would include it later"
        else:
            continue
        told.add(setting.macro)
        message = f"{quote(enum.full_name)} depends on {quote(setting.macro)}, which {name} sets: "
        hint = (
            f"if your code includes it first, give the output 'includes: {name}'; "
            "if not, 'exclude' it from the scan, or 'skip' the enum"
        )
        (report.error if is_sure else report.warning)(setting.at, message + fault, hint)


def _is_file(include: str, path: str) -> bool:
    """Whether two paths from different folders may lead to one file: they end alike."""
    pairs = zip(reversed(include.split("/")), reversed(path.split("/")), strict=False)
    return all(one == other or {one, other} & {".", ".."} for one, other in pairs)


def _check_keywords(enum: Enum, is_cpp: bool, report: Report) -> None:
    keywords, language = (CPP_KEYWORDS, "C++") if is_cpp else (C_KEYWORDS, "C")
    for part in enum.name.split("::"):
        if part in keywords:
            report.error(enum.at, f"'{part}' is a keyword of {language}", "rename the enum")
    for member in enum.members:
        if member.identifier in keywords:
            hint = "give the enum a 'prefix', or the member an 'identifier'; the label can stay"
            report.error(member.at, f"'{member.identifier}' is a keyword of {language}", hint)
    names = [(enum.at, part) for part in enum.full_name.split("::")]
    for at, name in [*names, *((member.at, member.identifier) for member in enum.members)]:
        if name in GNU_KEYWORDS - keywords:
            message = f"'{name}' is a keyword of {language} to gcc and clang, in their default mode"
            report.warning(at, message, "choose another name; a member's label can stay")


def _check_fits_c(enum: Enum, output: COutput, report: Report) -> None:
    start = f"{quote(output.name)} is C, so {quote(enum.name)} cannot"
    if_scanned = enum.scanned and "add it to 'skip', or give the output 'language: c++17'"
    if enum.kind == "class":
        hint = if_scanned or "set 'kind: typedef' or 'kind: enum'"
        report.error(enum.at, f"{start} be an enum class", hint)
    if "::" in enum.full_name:
        hint = if_scanned or "leave it out with 'for'"
        report.error(enum.at, f"{start} be in a namespace or class", hint)
    if not enum.is_type:
        return
    if enum.owned and enum.underlying_at:
        hint = "leave it out, since C99 holds an enum to int; or set 'kind: constants'"
        report.error(enum.underlying_at, f"{start} have an 'underlying' type", hint)
    elif enum.owned and any(m.number and m.number.value >= 2**31 for m in enum.members):
        report.error(enum.at, f"{start} use bit 31", "C99 holds an enum to int")


def _check_definitions(outputs: Sequence[COutput], report: Report) -> None:
    """Each owned enum is defined once, where all its users can reach it."""
    homes: dict[Enum, COutput] = {}
    uses = [(o, item, enum) for o in outputs for item in o.items for enum in item.mentioned]
    for output, item, enum in uses:
        if item.defines_enum:
            if enum in homes:
                message = f"{quote(enum.name)} is defined in {quote(homes[enum].name)} already"
                report.error(item.at, message, "emit it once; other outputs include that header")
            homes.setdefault(enum, output)
    servers = serving(outputs)
    includes = {
        output.name: {one.name for one in servers_of(output, servers)} for output in outputs
    }
    for output, item, enum in uses:
        if enum.owned and homes.get(enum) is not output:
            if problem := _unreachable(enum, homes.get(enum), output):
                report.error(item.at, *problem)
            elif output.kind != "fragment" and homes[enum].name != output.name:
                includes[output.name].add(homes[enum].name)
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as cycle:
        names = cycle.args[1]
        at = next(output.at for output in outputs if output.name == names[0])
        message = " and ".join(map(quote, names[1:])) + " would include each other"
        report.error(at, message, "emit the enums in one header")


def _unreachable(enum: Enum, home: COutput | None, user: COutput) -> tuple[str, str] | None:
    name = quote(enum.name)
    if home is None:
        hint = "add the item 'enum' to a header; if other code declares it, set 'external'"
        return f"no output defines {name}", hint
    place = f"{name} is defined in {quote(home.name)}"
    if home.dialect.cpp and not user.dialect.cpp:
        return f"{place}, which C cannot include", "emit the enum in a C header"
    if not home.interface and (user.kind != "fragment" or user.header):
        return f"{place}, which is no header", "give that output a 'header'"
    return None
