"""What the items of every language have in common: the enums that each one covers."""

from collections.abc import Callable, Iterable

from enumsmith.diagnostics import Report, quote
from enumsmith.model.enums import Enum
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.shapes import Entry, Located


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


def columns_exist(named: list[Located], enums: EnumsByName, report: Report) -> bool:
    """Whether some enum has each of the columns that an item names."""
    known = {column.name: None for enum in enums.values() if enum for column in enum.columns}
    strays = [stray for stray in named if stray.value not in known]
    if all(enums.values()):  # Or it may be in an enum that has a fault.
        for name, at in strays:
            hint = "the columns are " + ", ".join(known)
            report.unknown(at, f"no enum has a column {quote(name)}", name, known, hint)
    return not strays


def lacking(enum: Enum, columns: Iterable[str]) -> str | None:
    """Why an item that needs these columns cannot cover the enum."""
    absent = [name for name in columns if name not in enum.by_column]
    return f"lacks the column {quote(absent[0])}" if absent else None
