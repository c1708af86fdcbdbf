"""The public names that a schema's outputs define, and the clashes among them."""

import re
from collections.abc import Iterator

from enumsmith.diagnostics import Report
from enumsmith.model.naming import is_identifier
from enumsmith.model.outputs import Role, Schema, Symbol
from enumsmith.targets.c.output import COutput, c_outputs

_STANDARD_NAMES = frozenset(
    {"std", "size_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "memcmp", "strcmp", "strlen"}
)


def include_guard(schema: Schema, output: COutput) -> str:
    if output.include_guard:
        return output.include_guard
    text = f"{schema.namespace} {schema.name} {output.interface}"
    spelt = "".join(c if c.isascii() else f"U{ord(c):X}" for c in text)
    guard = "_".join(re.findall(r"[A-Za-z0-9]+", spelt)).upper()
    return guard if is_identifier(guard) else f"ENUMSMITH_{guard}"


def declared(schema: Schema) -> Iterator[Symbol]:
    """The types, and the enumerators that no enum class or class encloses."""
    in_cpp = {enum for o in c_outputs(schema) if o.dialect.cpp for enum in o.enums}
    for enum in schema.enums:
        outer, nested, _ = enum.name.partition("::")
        # In C, `enum name` stands apart from all other names.
        role: Role = "tag" if enum.kind == "enum" and enum not in in_cpp else "type"
        yield Symbol(enum.at, role, outer, enum.namespace, enum, enum.name if nested else None)
        if enum.kind != "class" and not nested:
            for member in enum.members:
                yield Symbol(member.at, "enumerator", member.identifier, enum.namespace, enum)


def generated(schema: Schema) -> Iterator[Symbol]:
    for output in c_outputs(schema):
        for item in output.items:
            for enum in item.enums:
                for symbol in item.symbols(enum, output.dialect):
                    overload = symbol.overload if output.dialect.cpp else None
                    yield symbol._replace(overload=overload, interface=output.interface)


def check(schema: Schema, report: Report) -> list[Symbol]:
    """Report each clash, and give every symbol."""
    guards = [
        Symbol(output.header_at if output.header else output.at, "macro", guard)
        for output in c_outputs(schema)
        if output.interface and (guard := include_guard(schema, output)) != "pragma"
    ]
    symbols = [*declared(schema), *guards, *generated(schema)]
    scopes: dict[tuple[str, str], dict[tuple[str | None, str | None], Symbol]] = {}
    for symbol in symbols:
        if symbol.role != "tag":
            namespace = "" if symbol.role == "macro" else symbol.namespace
            rivals = scopes.setdefault((namespace, symbol.name), {})
            if rival := _rival(symbol, rivals):
                _report_clash(symbol, rival, report)
            rivals.setdefault((symbol.overload, symbol.condition), symbol)
            if not namespace and symbol.name in _STANDARD_NAMES:
                report.error(symbol.at, f"{symbol.describe()} is a name of the standard library")
    _check_macros(schema, symbols, report)
    return symbols


def _rival(symbol: Symbol, rivals: dict[tuple[str | None, str | None], Symbol]) -> Symbol | None:
    first = next(iter(rivals.values()), None)
    if first is None:
        return None
    overloads = {first.overload, symbol.overload}
    # A C parser has the name of C++'s std::optional form, which can overload it.
    if first.role != symbol.role or (None in overloads and overloads - {None, "optional"}):
        return first
    # Under two different conditions, the user may mean one or the other to be compiled.
    same = [(symbol.overload, symbol.condition), (symbol.overload, None)]
    if first.overload == symbol.overload and symbol.condition is None:
        return first
    return next((rivals[key] for key in same if key in rivals), None)


def _report_clash(symbol: Symbol, rival: Symbol, report: Report) -> None:
    if symbol.role == "enumerator":
        hint = "give one enum a 'prefix', or the member an 'identifier'"
    elif symbol.role == "function":
        hint = "emit it once, or give one another 'name'; $name and $type tell enums apart"
    elif symbol.enum is None:
        hint = "set 'include_guard'"
    elif (symbol.role, symbol.enum) == (rival.role, rival.enum):
        hint = "emit it once"
    else:
        hint = "rename one of them"
    report.error(
        symbol.at,
        f"{symbol.describe()} clashes with {rival.describe()} on line {rival.at.line}",
        hint,
    )


def _check_macros(schema: Schema, symbols: list[Symbol], report: Report) -> None:
    """A guard is an object-like macro, so it would erase a member of any scope."""
    guards = {s.name: s for s in symbols if s.role == "macro" and s.enum is None}
    for enum in schema.enums:
        for member in enum.members:
            if member.identifier in guards and (enum.kind == "class" or enum.namespace):
                enumerator = Symbol(member.at, "enumerator", member.identifier, enum=enum)
                _report_clash(guards[member.identifier], enumerator, report)
