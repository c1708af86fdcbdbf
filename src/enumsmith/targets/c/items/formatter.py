"""The item `formatter`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Symbol
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Choice, Entry, Key
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Call, Code, Return
from enumsmith.targets.c.dialect import STDIO, STRING_VIEW, Dialect, Include
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups.by_value import PrinterHead, ValueLookup
from enumsmith.targets.c.lookups.columns import ColumnCells
from enumsmith.targets.c.output import IF, CItem, COutput, OptionFault
from enumsmith.targets.c.printer_item import FormatNumber, fits_long_long

Library = Literal["fmt", "std"]

_INCLUDES: dict[Library, tuple[Include, ...]] = {
    "fmt": (Include("<fmt/format.h>", optional=True),),
    "std": (Include("<format>", optional=True), STRING_VIEW),
}


class Specialisation(Code, template="items/formatter.j2"):
    library: str
    type: str
    text: Call
    number: FormatNumber | None  # For a value that has no label. All flags have one.


class Formatter(CItem):
    name = "formatter"
    summary = "A formatter for fmt or std::format."
    options = (
        FOR,
        IF,
        Key("library", Choice(*_INCLUDES), "The library whose formatter to specialise."),
    )
    cpp_only = True

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.library: Library = entry.fields.get("library", "fmt")

    def faults(self, output: COutput) -> Iterator[OptionFault]:
        yield from super().faults(output)
        if self.library == "std" and output.dialect.cpp and not output.dialect.at_least("c++20"):
            yield OptionFault("library", "'library: std' needs C++20", "set 'language: c++20'")
        in_fragment = output.kind == "fragment" and not output.header
        if in_fragment and any(enum.namespace for enum in self.enums):
            message = "a formatter stands outside the enum's namespace, which a fragment cannot do"
            yield OptionFault("", message, "emit it in a header")

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return [self.symbol(enum, "function", f"{self.library}::formatter", enum.name)]

    def plan(self, site: Site) -> None:
        enum, front = site.enum, site.front
        lookup = ValueLookup(Helpers(site), ColumnCells(enum.labels))
        value = site.local["value"]
        if enum.flags:
            text = Call(flags.printer(lookup), [flags.BitsOf(flags.bits(site), value)])
        else:
            text = Call(lookup.nullable(), [value])
        if site.header:
            # The formatter must be inline, but the tables stay in the source file.
            name = site.file.private.fresh_outside(f"{enum.stem}_formatter_text")
            shape = flags.FlagsStringHead if enum.flags else PrinterHead
            PublicFunction(site, FunctionOptions(name), shape).publish([Return(text)])
            text = Call(name, [value])
        front.include(*_INCLUDES[self.library])
        number = None
        if not enum.flags:
            front.include(STDIO)
            number = FormatNumber(enum.name, value, fits_long_long(enum))
        scope = f"::{enum.namespace}::" if enum.namespace else "::"
        code = Specialisation(
            self.library, scope + enum.name, replace(text, function=scope + text.function), number
        )
        front.add("specialisations", code, namespace="")
