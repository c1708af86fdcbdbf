"""Our default functions that the user's headers have already, and that are left out for that."""

import copy
import re
from dataclasses import replace

from enumsmith.diagnostics import Report, quote
from enumsmith.model import DeclaredFunction, Enum, FindFunctions, HeaderPath, Schema, Symbol
from enumsmith.naming import tails, unqualified
from enumsmith.targets.c import signatures
from enumsmith.targets.c.options import CItem, COutput, c_outputs
from enumsmith.targets.c.plan import function_heads
from enumsmith.targets.c.signatures import Signature


def leave_out_clashing(schema: Schema, find: FindFunctions, report: Report) -> None:
    """Sets each item's `left_out`."""
    defaults = [
        (
            output,
            item,
            enum,
            [s for s in item.symbols(enum, output.dialect) if s.role == "function"],
        )
        for output in c_outputs(schema)
        if output.kind != "fragment"
        for item in output.items
        if not item.places.keys() & {"name", "signature"}
        for enum in item.enums
    ]
    wanted: dict[str, set[str]] = {}
    for _, _, enum, symbols in defaults:
        for symbol in symbols:
            types = wanted.setdefault(symbol.name, set())
            if enum.stem not in symbol.name:  # Only its parameters tell it from many others.
                types.add(unqualified(enum.name))
    declared: dict[str, list[DeclaredFunction]] = {}
    for function in find(wanted):
        declared.setdefault(function.name, []).append(function)
    for output, item, enum, symbols in defaults:
        for symbol in symbols:
            rivals = (one for one in declared.get(symbol.name, ()) if _is_included(one, output))
            rival = next((r for r in rivals if _clashes(r, symbol, item, output, schema)), None)
            if rival:
                # The form that gives a std::optional calls the other.
                callers = symbols[symbols.index(symbol) + 1 :][:1]
                gone = [symbol, *(one for one in callers if one.overload == "optional")]
                item.left_out |= {(enum, one.name) for one in gone}
                names = " and ".join(quote(one.name) for one in gone)
                message = (
                    f"{quote(output.name)} leaves out {names} of {quote(enum.full_name)}, "
                    "which would clash with this"
                )
                hint = "to have both, give the item a 'name'; else leave the enum out with 'for'"
                report.warning(rival.at, message, hint)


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
    if is_cpp and (function.namespace != enum.namespace or not _may_mean(theirs, enum, symbol)):
        return False
    ours = _our_head(symbol, item, output, schema)
    if ours is None:
        return False
    if is_cpp and not _takes_same_arguments(theirs, ours, enum):
        return False
    if function.has_body or len(theirs.parameters) != len(ours.parameters):
        return True
    # A source file is there to define what is declared, in whatever words.
    return output.kind == "header" and not _would_define(ours, theirs, enum, is_cpp)


def _may_mean(theirs: Signature, enum: Enum, symbol: Symbol) -> bool:
    """Whether the parameters name this enum where ours do, and no other of its short name."""
    if enum.name not in (symbol.overload or ""):
        return True
    pattern = rf"(?:\w+::)*\b{unqualified(enum.name)}\b"
    written = re.findall(pattern, ",".join(theirs.unnamed_parameters))
    is_in_class = "friend" in signatures.names(theirs.head)
    names = [name for name in tails(enum.full_name) if is_in_class or name.endswith(enum.name)]
    return bool(written) and set(written) <= set(names)


def _our_head(symbol: Symbol, item: CItem, output: COutput, schema: Schema) -> Signature | None:
    assert symbol.enum
    narrowed = copy.copy(item)
    narrowed.enums, narrowed.left_out = (symbol.enum,), frozenset()
    heads = function_heads(schema, replace(output, items=[narrowed]))
    return next((head for _, name, head in heads if name == symbol.name), None)


def _takes_same_arguments(theirs: Signature, ours: Signature, enum: Enum) -> bool:
    """So that a call of ours could be one of theirs."""
    own = signatures.parameter_shapes(ours, enum)
    other = [
        one.replace("const $type&", "$type") for one in signatures.parameter_shapes(theirs, enum)
    ]
    return other[: len(own)] == own and len(other) - len(theirs.defaults) <= len(own)


def _would_define(ours: Signature, theirs: Signature, enum: Enum, is_cpp: bool) -> bool:
    if signatures.call_shape(ours, enum) != signatures.call_shape(theirs, enum):
        return False
    if not is_cpp:
        return "static" in signatures.names(theirs.head)
    return (ours.is_constexpr, ours.is_noexcept) == (theirs.is_constexpr, theirs.is_noexcept)
