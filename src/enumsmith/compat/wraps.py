"""Changes to the code around a function's text, which its signature need not show."""

import re
from collections.abc import Hashable, Iterator

from enumsmith.compat.breakage import CALLERS, STRINGS, Breakage, breaking
from enumsmith.compat.pairing import Successors
from enumsmith.diagnostics import quote
from enumsmith.model import Schema, Symbol
from enumsmith.targets.c.language.syntax import COMMENT_OR_LITERAL
from enumsmith.targets.c.options.output import c_outputs

_LITERAL_OR_GAP = re.compile(rf"{COMMENT_OR_LITERAL.pattern}|\s", re.DOTALL)


def wrap_breaks(old: Schema, new: Schema, successors: Successors) -> Iterator[Breakage]:
    before, after = _wraps(old), _wraps(new)
    for symbol, own in successors.items():
        was, now = before.get(_key(symbol), ""), [after.get(_key(s), "") for s in own]
        if own and _tidy(was) not in map(_tidy, now):
            change = " to ".join(quote(wrap) if wrap else "none" for wrap in (was, now[0]))
            message = f"the 'wrap' of {symbol.describe()} is changed from {change}"
            yield breaking(own[0].at, message, STRINGS, CALLERS)


def _wraps(schema: Schema) -> dict[Hashable, str]:
    return {
        _key(symbol): item.wrap
        for output in c_outputs(schema)
        for item in output.items
        if item.wrap
        for enum in item.enums
        for symbol in item.symbols(enum, output.dialect)
    }


def _key(symbol: Symbol) -> Hashable:
    return symbol.at, symbol.enum, symbol.name, symbol.condition


def _tidy(wrap: str) -> str:
    """Without spaces and comments, and with one spelling of each placeholder."""
    code = re.sub(r"\$\{(\w+)\}", r"$\1", wrap or "$text")
    return _LITERAL_OR_GAP.sub(lambda found: found[1] or "", code)
