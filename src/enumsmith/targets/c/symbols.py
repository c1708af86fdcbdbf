"""The public names that a schema's outputs define, and the clashes among them."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from enumsmith.diagnostics import Report, quote
from enumsmith.model import Enum, Role, Schema, Symbol, all_of
from enumsmith.naming import is_identifier
from enumsmith.targets.c.builder import digest_of
from enumsmith.targets.c.options import COutput, c_outputs

_STANDARD_NAMES = frozenset(
    {"std", "size_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "memcmp", "strcmp", "strlen"}
)


def check(schema: Schema, report: Report) -> list[Symbol]:
    """Report each clash, and give every symbol."""
    symbols = [*_declared(schema), *_guards(schema), *generated(schema)]
    scopes: dict[tuple[str, str], dict[tuple[str | None, str | None], Symbol]] = {}
    users: dict[Enum | None, set[COutput]] = {}
    for output in c_outputs(schema):
        for enum in output.enums:
            users.setdefault(enum, set()).add(output)
    for symbol in symbols:
        if symbol.role != "tag":
            namespace = "" if symbol.role == "macro" else symbol.namespace
            rivals = scopes.setdefault((namespace, symbol.name), {})
            rival = _rival(symbol, rivals)
            if rival and not (_may_be_apart(symbol, rival) or _headers_allow(symbol, rival, users)):
                _report_clash(symbol, rival, report)
            rivals.setdefault((symbol.overload, symbol.condition), symbol)
            if not namespace and symbol.name in _STANDARD_NAMES and not _is_scanned(symbol):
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


def _may_be_apart(symbol: Symbol, rival: Symbol) -> bool:
    """Two fragments may go into two files, each with its own function of that name."""
    own, other = symbol.enum, rival.enum
    if own and other and own is not other and (own.at, own.name) == (other.at, other.name):
        return True  # One enum, as two headers define it.
    fragments = {symbol.fragment, rival.fragment}
    return symbol.role == rival.role == "function" and len(fragments - {None}) == 2


def _is_scanned(symbol: Symbol) -> bool:
    """Whether a header of the user's declares it."""
    return bool(symbol.enum and symbol.enum.scanned) and symbol.role in ("type", "enumerator")


def _headers_allow(symbol: Symbol, rival: Symbol, users: dict[Enum | None, set[COutput]]) -> bool:
    """Whether two equal names that the user declared do no harm."""
    if not (_is_scanned(symbol) and _is_scanned(rival)):
        return False
    if symbol.role != rival.role and (symbol.overload or rival.overload):
        return True  # An enumerator does not hide a class before `::`.
    # An enum may have a member of its own name, and enums that share no output may never meet.
    own, others = users.get(symbol.enum, set()), users.get(rival.enum, set())
    return symbol.enum is rival.enum or own.isdisjoint(others)


def _report_clash(symbol: Symbol, rival: Symbol, report: Report) -> None:
    scanned = [s.enum for s in (symbol, rival) if s.enum and s.enum.scanned]
    if scanned and symbol.enum is not rival.enum:
        hint = f"add {quote(scanned[0].full_name)} to 'skip', or "
        if symbol.role in ("function", "macro") and symbol.enum:
            hint += "give each enum an item of its own, with 'for' and 'name'"
        else:
            hint += "emit the enums in different outputs, with 'for'"
    elif symbol.role == "enumerator":
        hint = "give one enum a 'prefix', or the member an 'identifier'"
    elif symbol.role == "function":
        hint = "emit it once, or give one another 'name'; $name and $type tell enums apart"
    elif symbol.enum is None:
        hint = "set 'include_guard'"
    elif (symbol.role, symbol.enum) == (rival.role, rival.enum):
        hint = "emit it once"
    else:
        hint = "rename one of them"
    place = f"on line {rival.at.line}"
    if rival.enum and rival.enum.scanned:
        place = f"at {(rival if _is_scanned(rival) else rival.enum).at}"
    report.error(symbol.at, f"{symbol.describe()} clashes with {rival.describe()} {place}", hint)


def _check_macros(schema: Schema, symbols: list[Symbol], report: Report) -> None:
    """A guard is an object-like macro, so it would erase a member of any scope."""
    guards = {s.name: s for s in symbols if s.role == "macro" and s.enum is None}
    for enum in schema.enums:
        for member in enum.members:
            if member.identifier in guards and (enum.kind == "class" or enum.namespace):
                enumerator = Symbol(member.at, "enumerator", member.identifier, enum=enum)
                _report_clash(guards[member.identifier], enumerator, report)


def check_across(schemas: Sequence[Schema], report: Report) -> None:
    """Warn of names in two schemas that a compiler would let pass, and then pick one of."""
    holders: dict[Hashable, list[tuple[Schema, Symbol]]] = {}
    for schema in schemas:
        warned = set()
        for symbol in [*generated(schema), *_guards(schema)]:
            if symbol.internal:
                continue
            is_macro = symbol.role == "macro"
            key = is_macro, "" if is_macro else symbol.namespace, symbol.name, symbol.overload
            rivals = holders.setdefault(key, [])
            for other, rival in rivals:
                conditions = {symbol.condition, rival.condition}
                may_meet = other is not schema and (None in conditions or len(conditions) == 1)
                if may_meet and symbol.enum not in warned:
                    warned.add(symbol.enum)
                    _warn_across(symbol, rival, report)
                    break
            rivals.append((schema, symbol))


def _warn_across(symbol: Symbol, rival: Symbol, report: Report) -> None:
    if symbol.enum is None and symbol.role == "macro":
        hint = "give one another 'include_guard'"
    elif symbol.role == "macro":
        hint = "give one another 'name'"
    else:
        hint = "give one another 'namespace' or 'name', or emit it once"
    message = (
        f"{symbol.describe()} is also generated from {rival.at}; "
        "a program that has both may use either one, with no compile error"
    )
    report.warning(symbol.at, message, hint)


def _declared(schema: Schema) -> Iterator[Symbol]:
    """The types, and the enumerators that no enum class or class encloses."""
    in_cpp = {enum for o in c_outputs(schema) if o.dialect.cpp for enum in o.enums}
    borrowed = {
        m.identifier for e in schema.enums if e.is_type and e.kind != "class" for m in e.members
    }
    for enum in schema.enums:
        outer, nested, _ = enum.name.partition("::")
        # In C, `enum name` stands apart from all other names.
        role: Role = "tag" if enum.kind == "enum" and enum not in in_cpp else "type"
        if enum.is_type or enum.owned:
            overload = enum.name if nested else None
            yield Symbol(enum.at, role, outer, enum.namespace, enum, overload, enum.condition)
        if enum.kind == "class" or nested:
            continue
        for member in enum.members:
            # Two families of constants may both list one that neither of them declares.
            if enum.is_type or enum.owned or member.identifier not in borrowed:
                own = Symbol(member.at, "enumerator", member.identifier, enum.namespace, enum)
                condition = all_of(enum.condition, member.condition) if enum.scanned else None
                yield own._replace(condition=condition)
            if not (enum.is_type or enum.owned):
                borrowed.add(member.identifier)


def generated(schema: Schema) -> list[Symbol]:
    return [symbol for output in c_outputs(schema) for symbol in output.symbols]


def _guards(schema: Schema) -> list[Symbol]:
    return [
        Symbol(output.header_at if output.header else output.at, "macro", guard)
        for output in c_outputs(schema)
        if output.interface and (guard := include_guard(schema, output)) and guard != "pragma"
    ]


def include_guard(schema: Schema, output: COutput) -> str | None:
    """Code that belongs to no enum guards itself, even against its copies in other files."""
    # With `#pragma once`, the file would be compiled twice if it came before its enum's header.
    needs_macro = output.include_guard == "pragma" and output.is_included_back
    if (output.include_guard and not needs_macro) or not output.enums:
        return output.include_guard
    words = re.findall(r"[A-Za-z0-9]+", f"{schema.namespace} {output.interface}".upper())
    # With equal guards, the second of two enums of one name would be skipped with no error. Their
    # first members tell them apart. Later members would change the guard too often.
    firsts = [(e.members[0].identifier, e.labels.text(e.members[0])) for e in _listed_enums(output)]
    own = digest_of(digest(schema, output, output.name), firsts)
    guard = "_".join([*dict.fromkeys(words), own.upper()])
    return guard if is_identifier(guard) else f"ENUMSMITH_{guard}"


def digest(schema: Schema, output: COutput, file: str) -> str:
    """A digest of where a file comes from and what it offers, which no other file should share.

    A new member leaves it alone, and so the private names too. So does a new enum in a header:
    of the scanned enums, the digest holds only the first.
    """
    scanned = (enum for own in (output, *schema.outputs) for enum in own.enums if enum.scanned)
    enums = dict.fromkeys([*islice(scanned, 1), *_listed_enums(output)])
    origin = [schema.name, schema.output_dir, schema.scan and schema.scan.paths]
    public = (symbol for symbol in output.symbols if symbol.enum in enums)
    names = [(s.namespace, s.name, s.overload, s.condition) for s in public]
    return digest_of(origin, file, output.standard, [enum.full_name for enum in enums], names)


def _listed_enums(output: COutput) -> list[Enum]:
    return [enum for enum in output.enums if not enum.scanned]
