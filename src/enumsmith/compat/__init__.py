"""The changes between two schemas that break stored numbers, stored strings or callers."""

from enumsmith.compat.breakage import CALLERS, NUMBERS, STRINGS, Breakage, breaking
from enumsmith.compat.interface import home_breaks, signature_breaks, symbol_breaks, type_breaks
from enumsmith.compat.members import column_breaks, finder_breaks, member_breaks
from enumsmith.compat.order import order_breaks
from enumsmith.compat.pairing import paired_enums, symbol_successors
from enumsmith.compat.parsing import parser_breaks
from enumsmith.compat.wraps import wrap_breaks
from enumsmith.diagnostics import quote
from enumsmith.model import Schema


def breaks(old: Schema, new: Schema) -> list[Breakage]:
    found: list[Breakage] = []
    pairs = paired_enums(old, new)
    successors = symbol_successors(old, new, pairs)
    for before in old.enums:
        after = pairs.get(before)
        if after is None:
            message = f"the enum {quote(before.full_name)} is removed"
            found.append(breaking(before.at, message, NUMBERS, STRINGS, CALLERS))
        else:
            found += type_breaks(before, after)
            found += home_breaks(old, before, new, after)
            found += member_breaks(before, after, new)
            found += order_breaks(before, after)
            found += parser_breaks(before, after, successors)
            found += column_breaks(before, after, pairs)
            found += finder_breaks(before, after, old)
    found += symbol_breaks(old, new, successors)
    found += signature_breaks(old, new, successors)
    found += wrap_breaks(old, new, successors)
    return list(dict.fromkeys(found))
