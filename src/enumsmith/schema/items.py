"""What the items of every language have in common: the enums that each one covers."""

from collections.abc import Callable, Iterable

from enumsmith.diagnostics import Report, quote
from enumsmith.model import Enum
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.shapes import Entry, Located


def covered(
    item: Entry, enums: EnumsByName, why_unsupported: Callable[[Enum], str | None], report: Report
) -> tuple[Enum, ...]:
    """The enums that `for` names, or else all that fit."""
    if "for" not in item.fields:
        readable = [enum for enum in enums.values() if enum]
        chosen = [enum for enum in readable if not why_unsupported(enum)]
        if readable and not chosen and len(readable) == len(enums):
            reason = why_unsupported(readable[0])
            message = f"'{item.name}' has nothing to emit, because every enum {reason}"
            report.error(item.at, message, "leave it out")
        return tuple(chosen)
    chosen = []
    for name, at in item.fields.located("for"):
        if not enums.knows(name):
            report.unknown(at, f"'for' names the unknown enum {quote(name)}", name, enums.names)
        elif enum := enums.find(name, at, report):
            if reason := why_unsupported(enum):
                report.error(at, f"{quote(name)} {reason}, so '{item.name}' cannot emit it")
            else:
                chosen.append(enum)
    return tuple(dict.fromkeys(chosen))


def columns_exist(named: list[Located], enums: EnumsByName, report: Report) -> bool:
    """Whether some enum has each of the columns that an item names."""
    known = {column.name: None for enum in enums.values() if enum for column in enum.columns}
    strays = [stray for stray in named if stray.value not in known]
    if all(enums.values()):  # Or it may be in an enum that has an error.
        for name, at in strays:
            hint = "the columns are " + ", ".join(known)
            report.unknown(at, f"no enum has a column {quote(name)}", name, known, hint)
    return not strays


def lacking(enum: Enum, columns: Iterable[str]) -> str | None:
    """Why an item that needs these columns cannot cover the enum."""
    absent = [name for name in columns if name not in enum.by_column]
    return f"lacks the column {quote(absent[0])}" if absent else None
