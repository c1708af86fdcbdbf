"""What the items share that go from a value to its cell."""

from collections.abc import Iterator

from enumsmith.diagnostics import quote
from enumsmith.model.enums import Enum
from enumsmith.schema.keys import LABEL
from enumsmith.schema.shapes import Boolean, Choice, Entry, Key
from enumsmith.targets.c.code import Abort, Code, Statements
from enumsmith.targets.c.dialect import STDEXCEPT, STDLIB, STRING
from enumsmith.targets.c.function_item import FUNCTION_OPTIONS, FunctionItem, unknown_option
from enumsmith.targets.c.functions import PublicFunction, Unknown
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups import by_value
from enumsmith.targets.c.output import COutput, OptionFault

_TEXT = Key("text", LABEL, "The text to print.")
PRINTER_OPTIONS = (
    *FUNCTION_OPTIONS,
    Key("strategy", Choice("auto", "switch", "table"), "How the label is found."),
    unknown_option(
        _TEXT,
        "What to do with a value that has no label.",
        {"member": "a printer takes {text: ...}"},
    ),
    Key("default_case", Boolean(), "Put the 'unknown' code under 'default:' of a switch."),
)


class NumberCode(Code):
    """Code that shows a value as a number, beside its type's name."""

    type_name: str
    value: str
    signed: bool


class ThrowNumber(NumberCode, template="statements.j2"):
    pass


class FormatNumber(NumberCode, template="statements.j2"):
    """Writes `Color(42)` to the local `number`: one text, so that a width pads it as one field."""

    declares = True


def fits_long_long(enum: Enum) -> bool:
    return enum.underlying.highest < 2**63


class PrinterItem(FunctionItem):
    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.default_case: bool | None = entry.fields.get("default_case")

    def faults(self, output: COutput) -> Iterator[OptionFault]:
        yield from super().faults(output)
        if self.default_case and self.strategy == "table":
            hint = "leave out 'strategy: table'"
            yield OptionFault("default_case", "'default_case' needs a switch", hint)
        for enum in self.enums:
            name = quote(enum.name)
            if self.strategy == "table" and not (enum.owned or enum.numbered):
                message = f"'strategy: table' needs the numbers of the external enum {name}"
                hint = "give its first member a 'value', or use 'strategy: switch'"
                yield OptionFault("strategy", message, hint)
            for option in ("unknown", "default_case"):
                if enum.flags and option in self.places:
                    message = (
                        f"'{option}' cannot apply to the flags {name}, whose every value prints"
                    )
                    yield OptionFault(option, message, "leave them out with 'for'")

    def lookup(self, function: PublicFunction) -> by_value.ValueLookup:
        site = function.site
        # A number that became the enum could be cut short, and then match a member.
        may_use_tables = site.enum.flags or (function.takes_the_enum and function.may_call_helpers)
        cells = by_value.TextCells(site.enum.labels)
        return by_value.ValueLookup(
            Helpers(site), cells, self.strategy, self.default_case, may_use_tables
        )

    def may_share_switch(self, lookup: by_value.ValueLookup) -> bool:
        """Whether a helper can hold the cases, so that two printers do not each list them."""
        enum = lookup.site.enum
        # Other enums may be private to a class, and their `unknown` code may expect a switch.
        is_reachable = enum.numbered or enum.exhaustive
        return (
            lookup.form == "switch"
            and lookup.is_free
            and is_reachable
            and not self.function.signature
        )


def stop(function: PublicFunction, unknown: Unknown) -> Statements:
    """The unknown path where it gives no answer: the user's code, `abort` or `throw`."""
    site = function.site
    if unknown.action == "abort":
        site.include(STDLIB)
        return [Abort()]
    if unknown.action == "throw":
        site.include(STDEXCEPT, STRING)
        return [ThrowNumber(site.enum.name, function.input, fits_long_long(site.enum))]
    return [function.supplied(unknown.argument)]
