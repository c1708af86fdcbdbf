"""What the items of every language have in common: the enums that each one covers."""

from collections.abc import Callable

from enumsmith.diagnostics import Report, quote
from enumsmith.model.enums import Enum
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.shapes import Entry


def covered(
    item: Entry, enums: EnumsByName, misfit: Callable[[Enum], str | None], report: Report
) -> tuple[Enum, ...]:
    """The enums that `for` names, or else all that fit. `misfit` says why one does not."""
    if "for" not in item.fields:
        readable = [enum for enum in enums.values() if enum]
        chosen = [enum for enum in readable if not misfit(enum)]
        if readable and not chosen and len(readable) == len(enums):
            message = f"'{item.name}' has nothing to emit, because every enum {misfit(readable[0])}"
            report.error(item.at, message, "leave it out")
        return tuple(chosen)
    chosen = []
    for name, at in item.fields.located("for"):
        if name not in enums:
            report.unknown(at, f"'for' names the unknown enum {quote(name)}", name, enums)
        elif enum := enums[name]:
            if reason := misfit(enum):
                report.error(at, f"{quote(name)} {reason}, so '{item.name}' cannot emit it")
            else:
                chosen.append(enum)
    return tuple(dict.fromkeys(chosen))
