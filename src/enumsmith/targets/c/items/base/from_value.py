"""What the items share that go from a value to its cell."""

import re
from collections.abc import Iterator

from enumsmith.diagnostics import quote
from enumsmith.model import INTEGER_TYPES, Enum
from enumsmith.schema.keys import LABEL
from enumsmith.schema.shapes import Boolean, Choice, Entry, Key, Text
from enumsmith.targets.c.code.functions import PublicFunction, Unknown
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code, Statements
from enumsmith.targets.c.items.base.function import (
    FUNCTION_OPTIONS,
    TEXT_COLUMN,
    FunctionItem,
    abort_or_code,
    unknown_option,
)
from enumsmith.targets.c.language.dialect import STDEXCEPT, STRING
from enumsmith.targets.c.lookups import by_value
from enumsmith.targets.c.lookups.columns import ColumnCells
from enumsmith.targets.c.options import rules
from enumsmith.targets.c.options.output import COutput, OptionError

_CHARACTER_TYPES = {"L": "wchar_t", "u": "char16_t", "U": "char32_t", "u8": "char8_t"}

TEXT_ANSWER = Key("text", LABEL, "The text to print.")
FROM_VALUE_OPTIONS = (
    *FUNCTION_OPTIONS,
    Key("strategy", Choice("auto", "switch", "chain", "table"), "How the cell is found."),
    Key("default_case", Boolean(), "Put the 'unknown' code under 'default:' of a switch."),
    Key("wrap", Text(rules.wrap), "Code around each string literal, which is $text."),
)
TO_TEXT_OPTIONS = (
    *FROM_VALUE_OPTIONS,
    TEXT_COLUMN,
    unknown_option(
        [TEXT_ANSWER],
        "What to do with a value that has no label.",
        dict.fromkeys(["member", "cell"], "a to-string function takes {text: ...}"),
    ),
)


class NumberCode(Code):
    """Code that shows a value as a number, beside its type's name."""

    type_name: str
    value: str
    signed: bool | None  # None where only the compiler knows.


class ThrowNumber(NumberCode, template="statements.j2"):
    pass


class FormatNumber(NumberCode, template="statements.j2"):
    """Writes `Color(42)` to the local `number`: one text, so that a width pads it as one field."""

    declares = True


def fits_long_long(enum: Enum) -> bool | None:
    """None for an external enum, whose type may not be the one that the schema assumes."""
    is_read = enum.scanned and enum.scanned.fixed_type in INTEGER_TYPES
    if enum.is_type and not (enum.owned or is_read):
        return None
    return enum.underlying.highest < 2**63


class FromValueItem(FunctionItem):
    """A function from a value to its cell. With `otherwise`, it has a stub."""

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.default_case: bool | None = entry.fields.get("default_case")
        self.otherwise: str | None = entry.fields.get("otherwise")

    @property
    def public_condition(self) -> str | None:
        return self.condition if self.otherwise is None else None

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        if self.default_case and self.strategy in ("table", "chain"):
            hint = f"leave out 'strategy: {self.strategy}'"
            yield OptionError("default_case", "'default_case' needs a switch", hint)
        if self.wrap:
            yield from self._wrap_errors(self.wrap, output)
        for enum in self.enums:
            name = quote(enum.name)
            if self.strategy == "table" and not (enum.owned or enum.numbered):
                message = f"'strategy: table' needs the numbers of the external enum {name}"
                hint = "give its first member a 'value', or use 'strategy: switch'"
                if enum.scanned:
                    message += f", but {enum.scanned.why_unnumbered}"
                    hint = "leave out 'strategy', or leave the enum out with 'for'"
                yield OptionError("strategy", message, hint)
        if self.otherwise is not None and not self.condition:
            hint = "add the condition, or leave it out"
            yield OptionError("otherwise", "'otherwise' needs an 'if'", hint)
        if self.otherwise is not None and not output.interface:
            hint = "give the output a 'header'"
            yield OptionError("otherwise", "'otherwise' puts a stub in a header", hint)

    def _wrap_errors(self, wrap: str, output: COutput) -> Iterator[OptionError]:
        if self.strategy == "table":
            message = "'wrap' needs a switch or a chain, where each literal stands by itself"
            yield OptionError("wrap", message, "leave out 'strategy: table'")
        for enum in self.enums:
            if enum.flags:
                message = f"'wrap' cannot apply to the flags {quote(enum.name)}"
                yield OptionError("wrap", message, "leave them out with 'for'")
        prefixed = re.fullmatch(r"(\w+)\$\{?text\}?", wrap)
        if prefixed and not self.function.signature:
            prefix = prefixed[1]
            if prefix != "u8" or output.dialect.at_least("c++20"):
                message = f"{prefix}\"...\" is no 'const char*', so this 'wrap' needs a 'signature'"
                yield OptionError("wrap", message, f"give one for {_CHARACTER_TYPES[prefix]}")


class ToTextItem(FromValueItem):
    """A function from a value to its text. Of flags, every combination has one."""

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        yield from self.text_column_errors()
        for enum in self.enums:
            for option in ("unknown", "default_case"):
                if enum.flags and option in self.places:
                    message = (
                        f"'{option}' cannot apply to the flags {quote(enum.name)}, "
                        "whose every value prints"
                    )
                    yield OptionError(option, message, "leave them out with 'for'")

    def lookup(self, function: PublicFunction) -> by_value.ValueLookup:
        site = function.site
        may_use_tables = site.enum.flags or function.may_index_tables
        cells = ColumnCells(site.enum.by_column[self.text_column])
        return by_value.ValueLookup(
            Helpers(site), cells, self.strategy, self.default_case, may_use_tables
        )

    def may_share_switch(self, lookup: by_value.ValueLookup) -> bool:
        """Whether a helper can hold the cases, so that two functions do not each list them."""
        enum = lookup.site.enum
        # Other enums may be private to a class, and their `unknown` code may expect a switch.
        is_reachable = enum.numbered or enum.exhaustive
        return (
            lookup.algorithm == "switch"
            and lookup.may_choose_shape
            and is_reachable
            and not (self.function.signature or self.wrap)
        )


def unknown_exit(function: PublicFunction, unknown: Unknown) -> Statements:
    """The unknown path where it gives no answer: the user's code, `abort` or `throw`."""
    site = function.site
    if unknown.action == "throw":
        site.include(STDEXCEPT, STRING)
        return [ThrowNumber(site.enum.name, function.input, fits_long_long(site.enum))]
    return abort_or_code(function, unknown)
