"""A schema's outputs as files: each item adds its code, and each file gets its includes."""

from collections.abc import Iterable, Iterator
from functools import partial

from enumsmith.diagnostics import Report
from enumsmith.model import Enum, Schema, any_of
from enumsmith.targets.c.code.builder import DEPRECATED_USE, FileBuilder, Site
from enumsmith.targets.c.code.file import CFile
from enumsmith.targets.c.code.nodes import Code, Line
from enumsmith.targets.c.language.dialect import STDINT, Dialect
from enumsmith.targets.c.language.names import Locals, PrivateNames
from enumsmith.targets.c.options.output import COutput, c_outputs
from enumsmith.targets.c.plan import drift, forward, includes, layout, scanned_drift, symbols


def plan(schema: Schema, report: Report) -> list[CFile]:
    local = Locals(frozenset(symbol.name for symbol in symbols.check(schema, report)))
    outputs = c_outputs(schema)
    homes = includes.homes(schema)
    checks = scanned_drift.Checks(schema)
    files = []
    for output in outputs:
        for item in output.items:
            for option, message, hint, _ in item.hiding_errors(local):
                report.error(item.place(option), message, hint)
        main, header = fill(schema, output, local)
        checks.add(output, main, header)
        declared = forward.declare(output, header) if header and output.forward_declare else []
        front = header or main
        deferred = set(declared)
        included = [enum for enum in output.enums if enum not in deferred]
        # The user's come first, since one may be a precompiled or a configuration header.
        project = _distinct([*output.includes, *_headers(included, output, front.name, homes)])
        files.append(_file(schema, output, front, project))
        if header:
            later = _headers(declared, output, main.name, homes)
            own = _distinct([includes.of_output(output, main.name), *later])
            files.append(_file(schema, output, main, own, inherited=header))
    return files


def fill(schema: Schema, output: COutput, local: Locals) -> tuple[FileBuilder, FileBuilder | None]:
    public = list(symbols.of_output(output))

    def builder(name: str, dialect: Dialect, is_header: bool) -> FileBuilder:
        in_namespace = dialect.cpp and not dialect.fragment
        # A static function's name says nothing about the program, so its helpers are static too.
        has_linkage = in_namespace and is_header and not any(s.internal for s in public)
        digest = symbols.digest(schema, output, public, name)
        private = PrivateNames(local, digest, in_namespace, has_linkage)
        apart = in_namespace and schema.scan is not None
        file = FileBuilder(name, dialect, is_header, private, schema.optimize, apart)
        if any(map(_has_deprecation, output.enums)):
            file.silenced.add(DEPRECATED_USE)
        return file

    standalone = output.kind == "header"
    main = builder(output.name, Dialect(output.standard, output.kind == "fragment"), standalone)
    header = builder(output.header, output.dialect, True) if output.header else None
    pairs = [(item, enum) for item in output.items for enum in item.enums]
    site_for = partial(Site, main, header, standalone, output.export)
    uses = [
        (item, site_for(enum, item.condition, order, enum.condition))
        for order, (item, enum) in enumerate(pairs)
    ]
    for item, site in sorted(uses, key=lambda use: use[0].phase):
        if not site.enum.is_type and site.enum.underlying.is_exact_width:
            site.front.include(STDINT, always=True)
        item.plan(site)
    drift.add_checks([(item, site) for item, site in uses if not site.enum.scanned])
    return main, header


def _has_deprecation(enum: Enum) -> bool:
    is_deprecated = enum.scanned is not None and enum.scanned.deprecated
    return is_deprecated or any(member.deprecated for member in enum.members)


def _distinct(headers: list[str]) -> list[str]:
    return list(dict.fromkeys(map(includes.delimited, headers)))


def _headers(
    enums: Iterable[Enum], output: COutput, includer: str, homes: dict[Enum, COutput]
) -> Iterator[str]:
    """Those that define the enums, as one of the output's files spells them."""
    for enum in enums:
        if homes.get(enum) is not output:
            yield from includes.of_enum(enum, homes.get(enum), includer)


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
        top.append(layout.ExpectedIncludes(expects))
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
