"""The item `formatter`."""

from collections.abc import Iterator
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
    text_of: str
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
        helpers = Helpers(site, self.helper_stem(site))
        lookup = ValueLookup(helpers, enum.labels)
        text_of = helpers.qualified(flags.printer(lookup) if enum.flags else lookup.nullable())
        if site.header:
            # The formatter must be inline, but the tables stay in the source file.
            options = FunctionOptions(helpers.fresh("lookup"))
            shape = flags.FlagsStringHead if enum.flags else PrinterHead
            bridge = PublicFunction(site, options, shape)
            bridge.publish([Return(Call(text_of, [bridge.input]))])
            text_of = options.usual_name
        front.include(*_INCLUDES[self.library])
        number = None
        if not enum.flags:
            front.include(STDIO)
            number = FormatNumber(enum.name, site.local["value"], fits_long_long(enum))
        scope = f"::{enum.namespace}::" if enum.namespace else "::"
        code = Specialisation(self.library, scope + enum.name, scope + text_of, number)
        front.add("specialisations", code, namespace="")
