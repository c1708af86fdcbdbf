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
    Namespace,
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

Content = list[Code | Block]

_DECLARATIONS = ("forward declarations", "declarations")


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
        main, header = build_output(schema, output, local)
        drift_check.add(output, main, header)
        declared = _forward_declare(output, header) if header and output.forward_declare else []
        front = header or main
        deferred = set(declared)
        included = [enum for enum in output.enums if enum not in deferred]
        # The user's includes come first, since one may be a precompiled or a configuration header.
        project = [*output.includes, *_headers(included, output, front.name, homes)]
        project += [_output_include(one, front.name) for one in servers_of(output, servers)]
        project = _distinct(project)
        files.append(_planned_file(schema, output, front, project))
        if header:
            later = _headers(declared, output, main.name, homes)
            own = _distinct([_output_include(output, main.name), *later])
            files.append(_planned_file(schema, output, main, own, inherited=header))
    return files


def build_output(
    schema: Schema, output: COutput, local: Locals
) -> tuple[FileBuilder, FileBuilder | None]:
    """The output's file, and its header if it has one, with the code of all its items."""

    def builder(name: str, dialect: Dialect, is_header: bool) -> FileBuilder:
        in_namespace = dialect.cpp and not dialect.fragment
        # Two files may have static functions of one name, so their helpers must be static too.
        has_linkage = in_namespace and is_header and not any(s.internal for s in output.symbols)
        digest = symbols.digest(schema, output, name)
        private = PrivateNames(local, digest, in_namespace, has_linkage)
        file = FileBuilder(name, dialect, is_header, private, schema.optimize)
        file.left_out = dict(one for item in output.items for one in item.left_out.items())
        members = (member for enum in output.enums for member in enum.members)
        file.hidden_macros = [member.identifier for member in members if member.is_macro_too]
        file.is_constexpr = is_header or any(item.has_constexpr_signature for item in output.items)
        if any(enum.fixed_type == "bool" for enum in output.enums):
            file.silenced.add(SWITCH_ON_BOOL)
        if any(map(_has_deprecation, output.enums)):
            file.silenced.add(DEPRECATED_USE)
        return file

    standalone = output.kind == "header"
    main = builder(output.name, Dialect(output.standard, output.kind == "fragment"), standalone)
    header = builder(output.header, output.dialect, True) if output.header else None
    for item in (item for item in output.items if item.serves):
        served = (o for o in c_outputs(schema) if any(one.name == item.serves for one in o.items))
        names = [one.pattern or one.interface for one in served if one.interface]
        item.plan_file(header or main, [with_header(name, "<header>") for name in names if name])
    pairs = [
        (i, enum) for i in output.items for enum in i.enums if i.has_code(enum, output.dialect)
    ]
    site_for = partial(Site, main, header, standalone, output.export)
    uses = [
        (item, site_for(enum, item.condition, order, enum.condition))
        for order, (item, enum) in enumerate(pairs)
    ]
    for item, site in sorted(uses, key=lambda use: use[0].phase):
        if not site.enum.is_type and site.enum.underlying.is_exact_width:
            site.front.include(STDINT, always=True)
        item.plan(site)
        if standalone and site.enum.unnamed_in == site.enum.namespace:
            _show_in_unnamed_namespace(item, site)
    return main, header


def function_heads(schema: Schema, output: COutput) -> Iterator[tuple[Enum, str, Signature]]:
    """Of the output's public functions, each with its enum and its name."""
    from enumsmith.targets.c.render import renderer_for  # Late, since it loads Jinja.

    local = Locals(frozenset())
    renderer = renderer_for(output.dialect, local)
    for file in filter(None, build_output(schema, output, local)):
        for enum, name, head in file.functions:
            if signature := signatures.read(renderer.emit(head)):
                yield enum, name, signature


def _show_in_unnamed_namespace(item: CItem, site: Site) -> None:
    """A call with no qualifier seeks a function only in the namespace of its argument."""
    public = item.kept_symbols(site.enum, site.dialect)
    if names := [one.name for one in public if one.role == "function" and "::" not in one.name]:
        code = UsingDeclarations(namespace_qualifier(site.enum), list(dict.fromkeys(names)))
        site.under(item.public_condition).add("specialisations", code)


def _has_deprecation(enum: Enum) -> bool:
    return enum.deprecated or any(member.deprecated for member in enum.members)


def _planned_file(
    schema: Schema,
    output: COutput,
    file: FileBuilder,
    project: list[str],
    inherited: FileBuilder | None = None,
) -> CFile:
    library = [line for line in _library_includes(file, inherited) if line.text not in project]
    guard = symbols.include_guard(schema, output) if file.is_header else None
    first: list[Code] = []
    top: list[Code] = []
    if not file.dialect.fragment:
        groups = [Line(header) for header in project], library
        top += [Includes(group) for group in groups if group]
        if guard and project and output.is_included_back:
            first.append(IncludesBeforeGuard([top.pop(0)]))
    elif library:
        top.append(ExpectedIncludes([line.text for line in library]))
    macros = (macro for enum in output.enums for macro in enum.namespace_macros if macro.variants)
    for macro in dict.fromkeys(macros) if file.dialect.cpp and not inherited else ():
        top.append(DefineQualifier(qualifier_macro(macro), macro.variants))
    content = [*first, *_layout(file, top, guard)]
    return CFile(
        file.name,
        output.preamble,
        file.dialect,
        file.private.local,
        content,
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


def _headers(
    enums: Iterable[Enum], output: COutput, includer: str, homes: dict[Enum, COutput]
) -> Iterator[str]:
    """The headers that define the enums, as one of the output's files spells them."""
    for enum in enums:
        if homes.get(enum) is not output:
            yield from enum_includes(enum, homes.get(enum), includer)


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


def _distinct(headers: list[str]) -> list[str]:
    return list(dict.fromkeys(map(_delimited, headers)))


def _delimited(header: str) -> str:
    return header if header[0] in '<"' else f'"{header}"'


def _forward_declare(output: COutput, header: FileBuilder) -> list[Enum]:
    """Forward-declare each enum whose definition the header can do without, and give those."""
    defined = {part.enum for part in header.parts if part.section not in _TYPE_ONLY}
    defined |= header.needs_definition
    declared = []
    for enum in output.enums:
        underlying = _forward_type(enum)
        if underlying is None or enum in defined:
            continue
        site = Site.in_file(header, enum)
        if underlying.endswith("_t"):
            site.include(STDINT)
        if underlying in INTEGER_TYPES:
            underlying = site.dialect.integer(INTEGER_TYPES[underlying])
        code = ForwardDeclaration(enum.kind == "class", enum.name, underlying)
        site.add("forward declarations", code)
        declared.append(enum)
    return declared


def _forward_type(enum: Enum) -> str | None:
    """What follows the colon, if anything does. None if C++ cannot forward-declare the enum."""
    # A condition may test a macro that only the enum's header defines.
    if "::" in enum.name or enum.condition or enum.kind == "typedef":
        return None
    return enum.forward_type


def _layout(file: FileBuilder, top: Sequence[Code], guard: str | None) -> Content:
    """The parts in their order, inside their #ifs, namespaces and guard.

    `top` is the includes, or what stands for them in a fragment.
    """
    body = _in_namespaces(file)
    if body and file.is_header and not file.dialect.cpp:
        body = [Block(ExternC(), body)]
    if body and file.silenced:
        body = [Block(Silenced(sorted(file.silenced)), body)]
    if body and file.hidden_macros:
        body = [Block(WithoutMacros(file.hidden_macros), body)]
    macros = [macro() for macro in sorted(file.macros, key=lambda macro: macro.__name__)]
    body = [*top, *macros, *body]
    if guard == "pragma":
        return [PragmaOnce(), *body]
    return [Block(IncludeGuard(guard), body)] if guard and body else body


def _in_namespaces(file: FileBuilder) -> Content:
    sections = get_args(Section)

    def place(part: Part) -> tuple[int, int]:
        return sections.index(part.section), part.order

    def namespace(part: Part) -> Namespace:
        return GLOBAL if file.dialect.fragment else part.namespace

    body: Content = []
    for scope, parts in groupby(sorted(file.parts, key=place), namespace):
        own = [part.without_condition(scope.condition) for part in parts]
        inner = _in_private_namespace(file.private_in(scope), own)
        for step in reversed(list(scope.steps())):
            if isinstance(step, NamespaceMacro):
                inner = [Block(MacroPair(step.opener, step.closer), inner)]
            else:
                names = [step] if file.dialect.at_least("c++17") else step.split("::")
                inner = [Block(Namespaces(names), inner)]
        body += [Block(Conditional(scope.condition), inner)] if scope.condition else inner
    return body


def _in_private_namespace(private: PrivateNames, parts: Iterable[Part]) -> Content:
    body: Content = []
    for is_private, own in groupby(parts, lambda part: part.section in PRIVATE_SECTIONS):
        if is_private and private.namespace:
            bracket = PrivateNamespace(private.namespace, hidden=private.has_linkage)
            body.append(Block(bracket, _under_conditions(own)))
        else:
            body += _under_conditions(own)
    return body


def _under_conditions(parts: Iterable[Part]) -> Content:
    body: Content = []
    for condition, run in groupby(parts, lambda part: part.condition):
        code = _tables_together(run)
        if condition:
            body.append(Block(Conditional(condition), code))
        else:
            body += code
    return body


def _tables_together(parts: Iterable[Part]) -> list[Code]:
    """Neighbouring tables share their two marks for clang-format."""
    joined: list[Code] = []
    for is_table, run in groupby(parts, lambda part: isinstance(part.code, Unformatted)):
        if is_table:
            tables: list[Code] = []
            for _, own in groupby(run, lambda part: (part.section, part.enum)):
                if tables:
                    tables.append(BlankLine())
                tables += [table for part in own for table in cast(Unformatted, part.code).tables]
            joined.append(Unformatted(tables))
        else:
            joined += _declarations_together(run)
    return joined


def _declaration_group(part: Part) -> tuple[Section, Enum | None]:
    return part.section, None if part.section == "forward declarations" else part.enum


def _declarations_together(parts: Iterable[Part]) -> list[Code]:
    joined: list[Code] = []
    for (section, _), run in groupby(parts, _declaration_group):
        code = [part.code for part in run]
        joined += [Together(code)] if section in _DECLARATIONS else code
    return joined
