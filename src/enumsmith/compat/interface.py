"""Changes to types, headers and functions."""

from collections.abc import Iterator

from enumsmith import targets
from enumsmith.compat.breakage import CALLERS, NUMBERS, STRINGS, Breakage, breaking
from enumsmith.compat.pairing import Successors
from enumsmith.diagnostics import quote
from enumsmith.model import Enum, Schema

# What a scanned enum gets by its numbers, where its header names no type that is known.
_INFERRED_TYPES = ("int", "unsigned", "long long", "unsigned long long")


def type_breaks(old: Enum, new: Enum) -> Iterator[Breakage]:
    name = quote(new.name)
    if old.full_name != new.full_name:
        yield breaking(new.at, f"{quote(old.full_name)} is now {quote(new.full_name)}", CALLERS)
    if old.kind != new.kind:
        yield breaking(new.at, f"the kind of {name} is now '{new.kind}', was '{old.kind}'", CALLERS)
    if old.flags != new.flags:
        yield breaking(new.at, f"'flags' of {name} has changed", STRINGS, CALLERS)
    if new.condition and new.condition != old.condition:
        yield breaking(new.at, f"{name} now exists only if {new.condition}", CALLERS)
    if _has_size(old) and _has_size(new) and old.underlying.bits != new.underlying.bits:
        message = f"{name} is now stored as {new.underlying.name}, was {old.underlying.name}"
        yield breaking(new.underlying_at or new.at, message, NUMBERS)


def _has_size(enum: Enum) -> bool:
    """Whether its `underlying` is the type that the compiler uses."""
    if enum.scanned is None:
        return enum.owned
    name = enum.underlying.name
    return name not in _INFERRED_TYPES or enum.scanned.forward_type in ("", name)


def home_breaks(old: Schema, before: Enum, new: Schema, after: Enum) -> Iterator[Breakage]:
    was, now = _homes(old, before), _homes(new, after)
    old_headers, headers = ({o.interface for o in schema.outputs} for schema in (old, new))
    reported = old_headers - headers  # As headers that are removed.
    left = [home for home in was if home not in reported and not _stays(home, now, before, after)]
    if left and now:
        change = f"from {quote(left[0])} to {' and '.join(map(quote, now))}"
        yield breaking(after.at, f"the enum {quote(after.name)} has moved {change}", CALLERS)


def _stays(home: str, homes: list[str], before: Enum, after: Enum) -> bool:
    """One header has other paths from another `output_dir`, or from an include folder."""
    if home in homes or not (before.scanned or after.scanned):
        return home in homes
    if before.scanned and after.scanned:
        files = [{member.at.source.name for member in enum.members} for enum in (before, after)]
        return files[0] == files[1]
    tails = ["/" + path.rpartition("../")[2] for path in (home, *homes)]
    return any(tail.endswith(tails[0]) or tails[0].endswith(tail) for tail in tails[1:])


def _homes(schema: Schema, enum: Enum) -> list[str]:
    """The headers that declare the enum."""
    if headers := enum.headers(""):
        return [header.strip('<>"') for header in headers]
    for output in schema.outputs:
        if any(item.defines_enum and enum in item.enums for item in output.items):
            return [output.interface or output.name]
    return []


def signature_breaks(old: Schema, new: Schema, successors: Successors) -> Iterator[Breakage]:
    before, after = targets.call_shapes(old), targets.call_shapes(new)
    for symbol, own in successors.items():
        if not (symbol.enum and own and own[0].enum):
            continue
        successor, what = own[0], symbol.describe()
        now = after.get((own[0].enum, successor.name), set())
        for was in sorted(before.get((symbol.enum, symbol.name), set()) - now):
            change = f"from {quote(was)} to {' or '.join(map(quote, sorted(now)))}"
            yield breaking(successor.at, f"the signature of {what} is changed {change}", CALLERS)
        if symbol.column not in {successor.column for successor in own}:
            message = f"{what} now uses the column '{successor.column}', was '{symbol.column}'"
            yield breaking(successor.at, message, STRINGS, CALLERS)


def symbol_breaks(old: Schema, new: Schema, all_successors: Successors) -> Iterator[Breakage]:
    headers = {output.interface for output in new.outputs}
    for symbol, successors in all_successors.items():
        what = symbol.describe()
        if not successors:
            yield breaking(symbol.at, f"{what} is removed, renamed or changed", CALLERS)
        elif not {None, symbol.condition} & {successor.condition for successor in successors}:
            yield breaking(
                successors[0].at, f"{what} now exists only if {successors[0].condition}", CALLERS
            )
        elif symbol.interface in headers - {
            None,
            *(successor.interface for successor in successors),
        }:
            yield breaking(
                successors[0].at, f"{what} is no longer in '{symbol.interface}'", CALLERS
            )
    for output in old.outputs:
        if output.interface and output.interface not in headers:
            what = f"the {output.interface_noun} {quote(output.interface)}"
            yield breaking(output.at, f"{what} is removed or renamed", CALLERS)
