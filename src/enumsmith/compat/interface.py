"""Changes to types, headers and functions."""

from collections.abc import Iterator

from enumsmith import targets
from enumsmith.compat.pairing import Heirs
from enumsmith.compat.victims import CALLERS, NUMBERS, STRINGS, breaking
from enumsmith.diagnostics import Diagnostic, quote
from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Schema


def type_breaks(old: Enum, new: Enum) -> Iterator[Diagnostic]:
    name = quote(new.name)
    if old.full_name != new.full_name:
        yield breaking(new.at, f"{quote(old.full_name)} is now {quote(new.full_name)}", CALLERS)
    if old.kind != new.kind:
        yield breaking(new.at, f"the kind of {name} is now '{new.kind}', was '{old.kind}'", CALLERS)
    if old.flags != new.flags:
        yield breaking(new.at, f"'flags' of {name} has changed", STRINGS, CALLERS)
    if new.owned and old.owned and old.underlying.bits != new.underlying.bits:
        message = f"{name} is now stored as {new.underlying.name}, was {old.underlying.name}"
        yield breaking(new.underlying_at or new.at, message, NUMBERS)


def home_breaks(old: Schema, before: Enum, new: Schema, after: Enum) -> Iterator[Diagnostic]:
    was, now = _home(old, before), _home(new, after)
    old_headers, headers = ({o.interface for o in schema.outputs} for schema in (old, new))
    is_reported = was in old_headers - headers  # As a header that is removed.
    if was and now and was != now and not is_reported:
        message = f"the enum {quote(after.name)} has moved from {quote(was)} to {quote(now)}"
        yield breaking(after.at, message, CALLERS)


def _home(schema: Schema, enum: Enum) -> str | None:
    """The header that declares the enum."""
    if enum.header:
        return enum.header.strip('<>"')
    for output in schema.outputs:
        if any(item.defines_enum and enum in item.enums for item in output.items):
            return output.interface or output.name
    return None


def signature_breaks(old: Schema, new: Schema, heirs: Heirs) -> Iterator[Diagnostic]:
    before, after = targets.call_shapes(old), targets.call_shapes(new)
    for symbol, own in heirs.items():
        if not (symbol.enum and own and own[0].enum):
            continue
        heir, what = own[0], symbol.describe()
        now = after.get((own[0].enum, heir.name), set())
        for was in sorted(before.get((symbol.enum, symbol.name), set()) - now):
            change = f"from {quote(was)} to {' or '.join(map(quote, sorted(now)))}"
            yield breaking(heir.at, f"the signature of {what} is changed {change}", CALLERS)
        if symbol.column not in {heir.column for heir in own}:
            message = f"{what} now uses the column '{heir.column}', was '{symbol.column}'"
            yield breaking(heir.at, message, STRINGS, CALLERS)


def symbol_breaks(old: Schema, new: Schema, all_heirs: Heirs) -> Iterator[Diagnostic]:
    headers = {output.interface for output in new.outputs}
    for symbol, heirs in all_heirs.items():
        what = symbol.describe()
        if not heirs:
            yield breaking(symbol.at, f"{what} is removed, renamed or changed", CALLERS)
        elif not {None, symbol.condition} & {heir.condition for heir in heirs}:
            yield breaking(heirs[0].at, f"{what} now exists only if {heirs[0].condition}", CALLERS)
        elif symbol.interface in headers - {None, *(heir.interface for heir in heirs)}:
            yield breaking(heirs[0].at, f"{what} is no longer in '{symbol.interface}'", CALLERS)
    for output in old.outputs:
        if output.interface and output.interface not in headers:
            what = f"the {output.interface_noun} {quote(output.interface)}"
            yield breaking(output.at, f"{what} is removed or renamed", CALLERS)
