"""What the items share that go from a value to its cell."""

from collections.abc import Iterator

from enumsmith.diagnostics import quote
from enumsmith.model.enums import Enum
from enumsmith.schema.keys import LABEL
from enumsmith.schema.shapes import Boolean, Choice, Entry, Key
from enumsmith.targets.c.code import Code, Statements
from enumsmith.targets.c.dialect import STDEXCEPT, STRING
from enumsmith.targets.c.function_item import (
    FUNCTION_OPTIONS,
    TEXT_COLUMN,
    FunctionItem,
    stop,
    unknown_option,
)
from enumsmith.targets.c.functions import PublicFunction, Unknown
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups import by_value
from enumsmith.targets.c.lookups.columns import ColumnCells
from enumsmith.targets.c.output import COutput, OptionFault

TEXT_ANSWER = Key("text", LABEL, "The text to print.")
LOOKUP_OPTIONS = (
    *FUNCTION_OPTIONS,
    Key("strategy", Choice("auto", "switch", "chain", "table"), "How the cell is found."),
    Key("default_case", Boolean(), "Put the 'unknown' code under 'default:' of a switch."),
)
PRINTER_OPTIONS = (
    *LOOKUP_OPTIONS,
    TEXT_COLUMN,
    unknown_option(
        [TEXT_ANSWER],
        "What to do with a value that has no label.",
        {"member": "a printer takes {text: ...}", "cell": "a printer takes {text: ...}"},
    ),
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


class LookupItem(FunctionItem):
    """A function from a value to its cell. With `otherwise`, it has a stub."""

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.default_case: bool | None = entry.fields.get("default_case")
        self.otherwise: str | None = entry.fields.get("otherwise")

    @property
    def public_condition(self) -> str | None:
        return self.condition if self.otherwise is None else None

    def faults(self, output: COutput) -> Iterator[OptionFault]:
        yield from super().faults(output)
        if self.default_case and self.strategy in ("table", "chain"):
            hint = f"leave out 'strategy: {self.strategy}'"
            yield OptionFault("default_case", "'default_case' needs a switch", hint)
        for enum in self.enums:
            name = quote(enum.name)
            if self.strategy == "table" and not (enum.owned or enum.numbered):
                message = f"'strategy: table' needs the numbers of the external enum {name}"
                hint = "give its first member a 'value', or use 'strategy: switch'"
                yield OptionFault("strategy", message, hint)
        if self.otherwise is not None and not self.condition:
            hint = "add the condition, or leave it out"
            yield OptionFault("otherwise", "'otherwise' needs an 'if'", hint)
        if self.otherwise is not None and not output.interface:
            hint = "give the output a 'header'"
            yield OptionFault("otherwise", "'otherwise' puts a stub in a header", hint)


class PrinterItem(LookupItem):
    """A function from a value to its text. Of flags, every combination has one."""

    def faults(self, output: COutput) -> Iterator[OptionFault]:
        yield from super().faults(output)
        yield from self.text_column_faults()
        for enum in self.enums:
            for option in ("unknown", "default_case"):
                if enum.flags and option in self.places:
                    message = (
                        f"'{option}' cannot apply to the flags {quote(enum.name)}, "
                        "whose every value prints"
                    )
                    yield OptionFault(option, message, "leave them out with 'for'")

    def lookup(self, function: PublicFunction) -> by_value.ValueLookup:
        site = function.site
        may_use_tables = site.enum.flags or function.may_index_tables
        cells = ColumnCells(site.enum.by_column[self.spelt_by])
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


def give_up(function: PublicFunction, unknown: Unknown) -> Statements:
    """The unknown path where it gives no answer: the user's code, `abort` or `throw`."""
    site = function.site
    if unknown.action == "throw":
        site.include(STDEXCEPT, STRING)
        return [ThrowNumber(site.enum.name, function.input, fits_long_long(site.enum))]
    return stop(function, unknown)
