"""Our default functions that the user's headers have already, and that are left out for that."""

import re
from collections.abc import Iterator
from dataclasses import replace

from enumsmith.diagnostics import Report, quote
from enumsmith.model import (
    DeclaredFunction,
    Enum,
    FindFunctions,
    HeaderPath,
    Schema,
    Symbol,
    any_of,
)
from enumsmith.naming import unqualified
from enumsmith.targets.c import signatures
from enumsmith.targets.c.options import CItem, COutput, c_outputs
from enumsmith.targets.c.plan import function_heads
from enumsmith.targets.c.signatures import Signature

# In the shape of a call, where `type` is the enum.
_PLAIN_WORDS = {"type", "const", "char", "int", "void", "bool", "size_t", "string", "string_view"}


def leave_out_clashing(schema: Schema, find: FindFunctions, report: Report) -> None:
    """Sets each item's `left_out`."""
    defaults = list(_default_functions(schema))
    # For a name that only C++ overloads on enums have, the search needs only those enums.
    by_type: dict[str, set[str]] = {}
    by_name_alone: dict[str, set[str]] = {}
    for output, _, enum, symbols in defaults:
        for symbol in symbols:
            if _takes_the_enum(symbol, enum, output):
                by_type.setdefault(symbol.name, set()).add(unqualified(enum.name))
            else:
                by_name_alone[symbol.name] = set()
    declared: dict[str, list[DeclaredFunction]] = {}
    for function in find(by_type | by_name_alone):
        declared.setdefault(function.name, []).append(function)
    for output, item, enum, symbols in defaults:
        for place, symbol in enumerate(symbols):
            rivals = [
                one
                for one in declared.get(symbol.name, ())
                # With an `if` on each side, the user has most likely kept them apart.
                if not (one.condition and item.condition)
                if _is_included(one, output) and _clashes(one, symbol, item, output, schema)
            ]
            if rivals:
                # The form that gives a std::optional follows the one that it calls.
                callers = [s for s in symbols[place + 1 : place + 2] if s.overload == "optional"]
                names = [one.name for one in (symbol, *callers)]
                _leave_out(names, enum, rivals, item, output, report)


def _default_functions(schema: Schema) -> Iterator[tuple[COutput, CItem, Enum, list[Symbol]]]:
    for output in (output for output in c_outputs(schema) if output.kind != "fragment"):
        for item in (one for one in output.items if not one.places.keys() & {"name", "signature"}):
            for enum in item.enums:
                symbols = item.symbols(enum, output.dialect)
                yield output, item, enum, [one for one in symbols if one.role == "function"]


def _takes_the_enum(symbol: Symbol, enum: Enum, output: COutput) -> bool:
    return not output.dialect.is_like_c(enum) and symbol.overload != "optional"


def _leave_out(
    names: list[str],
    enum: Enum,
    rivals: list[DeclaredFunction],
    item: CItem,
    output: COutput,
    report: Report,
) -> None:
    condition = any_of(*(rival.condition for rival in rivals))
    item.left_out = left_out = dict(item.left_out)  # The outputs of `$header` must not share it.
    for name in names:
        left_out[enum, name] = any_of(left_out.get((enum, name), condition), condition)
    what = f"{' and '.join(map(quote, names))} of {quote(enum.full_name)}"
    what += f" if {condition}" if condition else ""
    message = f"{quote(output.name)} leaves out {what}, since it would clash with this"
    hint = "to have both, give the item a 'name'; else leave the enum out with 'for'"
    report.warning(rivals[0].at, message, hint)


def _is_included(function: DeclaredFunction, output: COutput) -> bool:
    named = (HeaderPath(name, False) for name in output.includes)
    headers = (header for enum in output.enums for header in enum.headers)
    return not function.includers.isdisjoint([*named, *headers])


def _clashes(
    function: DeclaredFunction, symbol: Symbol, item: CItem, output: COutput, schema: Schema
) -> bool:
    enum, is_cpp = symbol.enum, output.dialect.cpp
    assert enum
    if not function.head:  # A macro.
        return True
    theirs = signatures.read(function.head)
    if theirs is None or theirs.name != function.name:
        return not is_cpp and output.kind == "header"
    if is_cpp and function.namespace != enum.namespace:
        return False
    is_overload = _takes_the_enum(symbol, enum, output)
    if is_overload and not _names_the_enum(theirs, function.scope, enum, schema):
        return False
    narrowed = item.covering([enum])
    narrowed.left_out = {}
    heads = function_heads(schema, replace(output, items=[narrowed]))
    ours = next((head for _, name, head in heads if name == symbol.name), None)
    if ours is None or (is_cpp and not _takes_same_arguments(theirs, ours, enum)):
        return False
    if function.has_body or len(theirs.parameters) != len(ours.parameters):
        return True
    shape = signatures.call_shape(theirs, enum)
    if shape != signatures.call_shape(ours, enum):
        # A source file is there to define what is declared, where a typedef may hide an equal type.
        return output.kind == "header" or signatures.names(shape) <= _PLAIN_WORDS
    if output.kind != "header":
        return False
    # Ours may be the definition of theirs.
    if not is_cpp:
        return "static" not in signatures.names(theirs.head)
    return (ours.is_constexpr, ours.is_noexcept) != (theirs.is_constexpr, theirs.is_noexcept)


def _names_the_enum(theirs: Signature, scope: tuple[str, ...], enum: Enum, schema: Schema) -> bool:
    """And no other of its short name. A name is sought from the function's scope outwards."""
    known = {one.full_name for one in schema.enums}
    pattern = rf"(?:\w+::)*\b{unqualified(enum.name)}\b"
    meanings = set()
    for written in re.findall(pattern, ",".join(theirs.unnamed_parameters)):
        names = ("::".join([*scope[:depth], written]) for depth in range(len(scope), -1, -1))
        meanings.add(next((name for name in names if name in known), None))
    return meanings == {enum.full_name}


def _takes_same_arguments(theirs: Signature, ours: Signature, enum: Enum) -> bool:
    """So that a call of ours could be one of theirs."""
    own = signatures.parameter_shapes(ours, enum)
    other = [
        one.replace("const $type&", "$type") for one in signatures.parameter_shapes(theirs, enum)
    ]
    return other[: len(own)] == own and len(other) - len(theirs.defaults) <= len(own)
