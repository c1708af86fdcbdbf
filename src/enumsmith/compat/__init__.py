"""The changes between two schemas that break stored numbers, stored strings or callers."""

from enumsmith.compat.interface import home_breaks, signature_breaks, symbol_breaks, type_breaks
from enumsmith.compat.members import column_breaks, finder_breaks, member_breaks
from enumsmith.compat.pairing import heirs_of, paired_enums
from enumsmith.compat.parsing import parser_breaks
from enumsmith.compat.victims import CALLERS, NUMBERS, STRINGS, breaking
from enumsmith.diagnostics import Diagnostic, quote
from enumsmith.model.outputs import Schema


def breaks(old: Schema, new: Schema) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    pairs = paired_enums(old, new)
    heirs = heirs_of(old, new, pairs)
    for before in old.enums:
        after = pairs.get(before)
        if after is None:
            message = f"the enum {quote(before.full_name)} is removed"
            found.append(breaking(before.at, message, NUMBERS, STRINGS, CALLERS))
        else:
            found += type_breaks(before, after)
            found += home_breaks(old, before, new, after)
            found += member_breaks(before, after, new)
            found += parser_breaks(before, after, heirs)
            found += column_breaks(before, after, pairs)
            found += finder_breaks(before, after, old)
    found += symbol_breaks(old, new, heirs)
    found += signature_breaks(old, new, heirs)
    return list(dict.fromkeys(found))
