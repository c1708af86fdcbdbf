"""A schema's outputs as files: each item adds its code, and each file gets its includes."""

import posixpath

from enumsmith.diagnostics import Report
from enumsmith.model.conditions import any_of
from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Goal, Schema
from enumsmith.targets.c import drift, layout, symbols
from enumsmith.targets.c.builder import DEPRECATED_USE, FileBuilder, Site
from enumsmith.targets.c.code import Code, Line
from enumsmith.targets.c.dialect import STDINT, Dialect
from enumsmith.targets.c.file import CFile
from enumsmith.targets.c.names import Locals, PrivateNames
from enumsmith.targets.c.output import COutput, c_outputs


def plan(schema: Schema, report: Report) -> list[CFile]:
    local = Locals(frozenset(symbol.name for symbol in symbols.check(schema, report)))
    outputs = c_outputs(schema)
    homes = {
        enum: output
        for output in outputs
        for item in output.items
        if item.defines_enum
        for enum in item.enums
    }
    files = []
    for output in outputs:
        for item in output.items:
            for option, message, hint, _ in item.hiding_faults(local):
                report.error(item.place(option), message, hint)
        main, header = fill(output, local, schema.optimize)
        front = header or main
        files.append(_file(schema, output, front, _project_includes(output, front, homes)))
        if header:
            own = [_spelling(output, main.name)]
            files.append(_file(schema, output, main, own, inherited=header))
    return files


def fill(output: COutput, local: Locals, optimize: Goal) -> tuple[FileBuilder, FileBuilder | None]:
    public = list(symbols.of_output(output))

    def builder(name: str, dialect: Dialect, is_header: bool) -> FileBuilder:
        in_namespace = dialect.cpp and not dialect.fragment
        # A static function's name says nothing about the program, so its helpers are static too.
        linked = in_namespace and is_header and not any(s.internal for s in public)
        mark = symbols.mark(output, public, name)
        private = PrivateNames(local, mark, in_namespace, linked)
        file = FileBuilder(name, dialect, is_header, private, optimize)
        if any(member.deprecated for enum in output.enums for member in enum.members):
            file.silenced.add(DEPRECATED_USE)
        return file

    standalone = output.kind == "header"
    main = builder(output.name, Dialect(output.standard, output.kind == "fragment"), standalone)
    header = builder(output.header, output.dialect, True) if output.header else None
    pairs = [(item, enum) for item in output.items for enum in item.enums]
    uses = [
        (item, Site(main, header, standalone, output.export, enum, item.condition, order))
        for order, (item, enum) in enumerate(pairs)
    ]
    for item, site in sorted(uses, key=lambda use: use[0].turn):
        if not site.enum.is_type and site.enum.underlying.is_exact_width:
            site.front.include(STDINT, always=True)
        item.plan(site)
    drift.add_checks(uses)
    return main, header


def _spelling(output: COutput, includer: str) -> str:
    """How a generated file includes the header of `output`."""
    if output.include_as:
        return _delimited(output.include_as)
    return _delimited(posixpath.relpath(f"/{output.interface}", "/" + posixpath.dirname(includer)))


def _delimited(header: str) -> str:
    return header if header[0] in '<"' else f'"{header}"'


def _project_includes(output: COutput, front: FileBuilder, homes: dict[Enum, COutput]) -> list[str]:
    """The user's come first, since one may be a precompiled or a configuration header."""
    headers = [*output.includes]
    for enum in output.enums:
        home = homes.get(enum)
        if enum.header:
            headers.append(enum.header)
        elif home and home is not output and home.interface:
            headers.append(_spelling(home, front.name))
    return list(dict.fromkeys(map(_delimited, headers)))


def _library_includes(file: FileBuilder, inherited: FileBuilder | None) -> list[Line]:
    had = inherited.includes if inherited and not file.dialect.fragment else {}
    needed = {include: users for include, users in file.includes.items() if include not in had}
    needless = {include.covers for include in needed}
    lines = []
    for include, conditions in needed.items():
        header = file.dialect.header(include)
        if header and header not in needless:
            lines.append(Line(header, any_of(*conditions) if include.optional else None))
    return sorted(lines, key=lambda line: ("/" in line.text, line.text))


def _file(
    schema: Schema,
    output: COutput,
    file: FileBuilder,
    project: list[str],
    inherited: FileBuilder | None = None,
) -> CFile:
    library = [line for line in _library_includes(file, inherited) if line.text not in project]
    top: list[Code] = []
    expects = []
    if not file.dialect.fragment:
        groups = [Line(header) for header in project], library
        top += [layout.Includes(group) for group in groups if group]
    elif library:
        expects = [line.text for line in library]
        top.append(layout.Expected(expects))
    guard = symbols.include_guard(schema, output) if file.is_header else None
    content = layout.content(file, top, guard)
    return CFile(
        file.name,
        output.preamble,
        file.dialect,
        file.private.local,
        content,
        expects,
        schema.format,
        schema.optimize,
        output.block_comments,
    )
