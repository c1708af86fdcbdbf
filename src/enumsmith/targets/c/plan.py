"""A schema's outputs as files: each with its items' code, its includes and its layout."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import cast, get_args

from enumsmith.diagnostics import Report
from enumsmith.model import (
    GLOBAL,
    INTEGER_TYPES,
    Enum,
    NamespaceMacro,
    Schema,
    any_of,
    with_header,
)
from enumsmith.targets.c import signatures, symbols
from enumsmith.targets.c.builder import (
    DEPRECATED_USE,
    PRIVATE_SECTIONS,
    SWITCH_ON_BOOL,
    CompilerWarning,
    FileBuilder,
    Part,
    PrivateNames,
    Section,
    Site,
)
from enumsmith.targets.c.drift import DriftCheck
from enumsmith.targets.c.nodes import (
    Block,
    BlockDelimiters,
    CFile,
    Code,
    Line,
    Statements,
    Unformatted,
)
from enumsmith.targets.c.options import CItem, COutput, c_outputs, servers_of, serving
from enumsmith.targets.c.signatures import Signature
from enumsmith.targets.c.syntax import STDINT, Dialect, Locals, namespace_qualifier, qualifier_macro

# Code in these sections names only an enum's type, unless the enum is in `needs_definition`.
_TYPE_ONLY: tuple[Section, ...] = ("declarations", "specialisations")

_SECTIONS = get_args(Section)

Content = list[Code | Block]


class Conditional(BlockDelimiters, template="file.j2"):
    condition: str


class Namespaces(BlockDelimiters, template="file.j2"):
    names: list[str]  # One for each level of braces.


class MacroPair(BlockDelimiters, template="file.j2"):
    opener: str
    closer: str


class DefineQualifier(Code, template="file.j2"):
    name: str
    variants: Sequence[tuple[str | None, str]]


class PrivateNamespace(BlockDelimiters, template="file.j2"):
    name: str
    hidden: bool


class IncludeGuard(BlockDelimiters, template="file.j2"):
    macro: str


class ExternC(BlockDelimiters, template="file.j2"):
    pass


class Silenced(BlockDelimiters, template="file.j2"):
    warnings: list[CompilerWarning]


class WithoutMacros(BlockDelimiters, template="file.j2"):
    names: list[str]


class BlankLine(Code, template="file.j2"):
    pass


class Together(Code, template="file.j2"):
    """With no blank lines between."""

    pieces: Statements


class PragmaOnce(Code, template="file.j2"):
    pass


class Includes(Code, template="file.j2"):
    lines: list[Line]


class IncludesBeforeGuard(Code, template="file.j2"):
    includes: Statements


class ExpectedIncludes(Code, template="file.j2"):
    headers: list[str]


class ForwardDeclaration(Code, template="file.j2"):
    scoped: bool
    name: str
    underlying: str


class UsingDeclarations(Code, template="file.j2"):
    qualifier: str
    names: list[str]


def plan_files(schema: Schema, report: Report) -> list[CFile]:
    local = Locals(frozenset(symbol.name for symbol in symbols.check(schema, report)))
    outputs = c_outputs(schema)
    homes = enum_homes(schema)
    drift_check = DriftCheck(schema)
    servers = serving(outputs)
    files = []
    for output in outputs:
        for item in output.items:
            for option, message, hint, _ in item.hiding_errors(local):
                report.error(item.place(option), message, hint)
        main, header = _build_output(schema, output, local)
        drift_check.add(output, main, header)
        deferred = _forward_declare(output, header) if header and output.forward_declare else set()
        front = header or main
        # The user's includes come first, since one may be a precompiled or a configuration header.
        front_includes, main_includes = [*output.includes], [_output_include(output, main.name)]
        for enum in output.enums:
            if (home := homes.get(enum)) is not output:
                if enum in deferred:
                    main_includes += enum_includes(enum, home, main.name)
                else:
                    front_includes += enum_includes(enum, home, front.name)
        front_includes += [_output_include(one, front.name) for one in servers_of(output, servers)]
        files.append(_planned_file(schema, output, front, front_includes))
        if header:
            files.append(_planned_file(schema, output, main, main_includes, inherited=header))
    return files


def _build_output(
    schema: Schema, output: COutput, local: Locals
) -> tuple[FileBuilder, FileBuilder | None]:
    """The output's file, and its header if it has one, with the code of all its items."""
    standalone, dialect = output.kind == "header", output.dialect
    main = _empty_file(schema, output, local, output.name)
    header = _empty_file(schema, output, local, output.header) if output.header else None
    site_for = partial(Site, main, header=header, standalone=standalone, export=output.export)
    sites: list[tuple[CItem, Site]] = []
    for item in output.items:
        if item.serves:
            served = (o for o in c_outputs(schema) if item.serves in (i.name for i in o.items))
            names = [one.pattern or one.interface for one in served if one.interface]
            item.plan_file(header or main, [with_header(one, "<header>") for one in names if one])
        for enum in item.enums:
            if not item.left_out or item.kept_symbols(enum, dialect):
                site = site_for(enum, item.condition, enum.condition, order=len(sites))
                sites.append((item, site))
    for item, site in sorted(sites, key=lambda pair: pair[0].phase):
        if not site.enum.is_type and site.enum.underlying.is_exact_width:
            site.front.include(STDINT, always=True)
        item.plan(site)
        if standalone and site.enum.unnamed_in == site.enum.namespace:
            _show_in_unnamed_namespace(item, site)
    return main, header


def _empty_file(schema: Schema, output: COutput, local: Locals, name: str) -> FileBuilder:
    is_header = name == output.interface
    dialect = Dialect(output.standard, output.kind == "fragment" and not is_header)
    in_namespace = dialect.cpp and not dialect.fragment
    # Two files may have static functions of one name, so their helpers must be static too.
    has_linkage = in_namespace and is_header and not any(one.internal for one in output.symbols)
    private = PrivateNames(local, symbols.digest(schema, output, name), in_namespace, has_linkage)
    file = FileBuilder(name, dialect, is_header, private, schema.optimize)
    file.left_out = dict(one for item in output.items for one in item.left_out.items())
    file.is_constexpr = is_header or any(item.has_constexpr_signature for item in output.items)
    for enum in output.enums:
        file.hidden_macros += [one.identifier for one in enum.members if one.is_macro_too]
        if enum.fixed_type == "bool":
            file.silenced.add(SWITCH_ON_BOOL)
        if enum.deprecated or any(member.deprecated for member in enum.members):
            file.silenced.add(DEPRECATED_USE)
    return file


def function_heads(schema: Schema, output: COutput) -> Iterator[tuple[Enum, str, Signature]]:
    """Of the output's public functions, each with its enum and its name."""
    from enumsmith.targets.c.render import renderer_for  # Late, since it loads Jinja.

    local = Locals(frozenset())
    renderer = renderer_for(output.dialect, local)
    for file in filter(None, _build_output(schema, output, local)):
        for enum, name, head in file.functions:
            if signature := signatures.read(renderer.emit(head)):
                yield enum, name, signature


def _show_in_unnamed_namespace(item: CItem, site: Site) -> None:
    """A call with no qualifier seeks a function only in the namespace of its argument."""
    public = item.kept_symbols(site.enum, site.dialect)
    if names := [one.name for one in public if one.role == "function" and "::" not in one.name]:
        code = UsingDeclarations(namespace_qualifier(site.enum), list(dict.fromkeys(names)))
        site.under(item.public_condition).add("specialisations", code)


def _planned_file(
    schema: Schema,
    output: COutput,
    file: FileBuilder,
    includes: list[str],
    inherited: FileBuilder | None = None,
) -> CFile:
    """The parts in their order, inside their #ifs, namespaces and guard, and below the includes."""
    project = list(dict.fromkeys(map(_delimited, includes)))
    library = [line for line in _library_includes(file, inherited) if line.text not in project]
    top: list[Code] = []
    if not file.dialect.fragment:
        top += [Includes(lines) for lines in ([*map(Line, project)], library) if lines]
    elif library:
        top.append(ExpectedIncludes([line.text for line in library]))
    if file.dialect.cpp and not inherited:
        macros = dict.fromkeys(macro for enum in output.enums for macro in enum.namespace_macros)
        top += [DefineQualifier(qualifier_macro(m), m.variants) for m in macros if m.variants]
    top += [macro() for macro in sorted(file.macros, key=lambda macro: macro.__name__)]

    body = _in_namespaces(file)
    if body and file.is_header and not file.dialect.cpp:
        body = [Block(ExternC(), body)]
    if body and file.silenced:
        body = [Block(Silenced(sorted(file.silenced)), body)]
    if body and file.hidden_macros:
        body = [Block(WithoutMacros(file.hidden_macros), body)]

    guard = symbols.include_guard(schema, output) if file.is_header else None
    first = []
    if guard and project and output.is_included_back:
        first.append(IncludesBeforeGuard([top.pop(0)]))
    body = [*top, *body]
    if guard == "pragma":
        body = [PragmaOnce(), *body]
    elif guard and body:
        body = [Block(IncludeGuard(guard), body)]
    return CFile(
        file.name,
        output.preamble,
        file.dialect,
        file.private.local,
        [*first, *body],
        schema.format,
        schema.optimize,
        output.block_comments,
    )


def enum_homes(schema: Schema) -> dict[Enum, COutput]:
    """The output that defines each owned enum."""
    return {
        enum: output
        for output in c_outputs(schema)
        for item in output.items
        if item.defines_enum
        for enum in item.enums
    }


def enum_includes(enum: Enum, home: COutput | None, includer: str) -> list[str]:
    """The headers through which `includer` reaches the enum, as an #include spells them."""
    if home and home.interface:
        return [_output_include(home, includer)]
    return [_delimited(header) for header in enum.includes(includer)]


def _output_include(output: COutput, includer: str) -> str:
    if output.include_as:
        return _delimited(output.include_as)
    return _delimited(posixpath.relpath(f"/{output.interface}", "/" + posixpath.dirname(includer)))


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


def _delimited(header: str) -> str:
    return header if header[0] in '<"' else f'"{header}"'


def _forward_declare(output: COutput, header: FileBuilder) -> set[Enum]:
    """Forward-declare each enum whose definition the header can do without, and give those."""
    needed = {part.enum for part in header.parts if part.section not in _TYPE_ONLY}
    needed |= header.needs_definition
    declared = set()
    for enum in output.enums:
        underlying = enum.forward_type  # What follows the colon, if anything does.
        # A condition may test a macro that only the enum's header defines.
        is_possible = not ("::" in enum.name or enum.condition or enum.kind == "typedef")
        if underlying is None or not is_possible or enum in needed:
            continue
        site = Site(header, enum, None, None)
        if underlying.endswith("_t"):
            site.include(STDINT)
        if underlying in INTEGER_TYPES:
            underlying = site.dialect.integer(INTEGER_TYPES[underlying])
        code = ForwardDeclaration(enum.kind == "class", enum.name, underlying)
        site.add("forward declarations", code)
        declared.add(enum)
    return declared


def _in_namespaces(file: FileBuilder) -> Content:
    ordered = sorted(file.parts, key=lambda part: (_SECTIONS.index(part.section), part.order))
    body: Content = []
    for scope, parts in groupby(
        ordered, lambda p: GLOBAL if file.dialect.fragment else p.namespace
    ):
        private = file.private_in(scope)
        inner: Content = []
        for is_private, run in groupby(parts, lambda part: part.section in PRIVATE_SECTIONS):
            code = _under_conditions(run, scope.condition)
            if is_private and private.namespace:
                code = [Block(PrivateNamespace(private.namespace, private.has_linkage), code)]
            inner += code
        for step in reversed(list(scope.steps())):
            if isinstance(step, NamespaceMacro):
                inner = [Block(MacroPair(step.opener, step.closer), inner)]
            else:
                names = [step] if file.dialect.at_least("c++17") else step.split("::")
                inner = [Block(Namespaces(names), inner)]
        body += [Block(Conditional(scope.condition), inner)] if scope.condition else inner
    return body


def _under_conditions(parts: Iterable[Part], holding: str | None) -> Content:
    """The condition `holding` stands around them all already."""

    def own_condition(part: Part) -> str | None:
        condition = any_of(*part.conditions)
        return None if condition == holding else condition

    body: Content = []
    for condition, run in groupby(parts, own_condition):
        code = list(_joined(run))
        body += [Block(Conditional(condition), code)] if condition else code
    return body


def _joined(parts: Iterable[Part]) -> Iterator[Code]:
    """Neighbouring tables share their marks for clang-format, and declarations a paragraph."""
    for is_table, run in groupby(parts, lambda part: isinstance(part.code, Unformatted)):
        tables: list[Code] = []
        for (section, _), group in groupby(run, _paragraph):
            code = [part.code for part in group]
            if is_table:
                tables += [BlankLine(), *(t for one in code for t in cast(Unformatted, one).tables)]
            elif section in ("forward declarations", "declarations"):
                yield Together(code)
            else:
                yield from code
        if is_table:
            yield Unformatted(tables[1:])


def _paragraph(part: Part) -> tuple[Section, Enum | None]:
    return part.section, None if part.section == "forward declarations" else part.enum
