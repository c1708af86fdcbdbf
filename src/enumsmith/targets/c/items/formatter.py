"""The item `formatter`: a specialisation for fmt or std::format."""

from collections.abc import Iterator

from enumsmith.model import Enum, Symbol
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Choice, Entry, Key
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.items.base import AdapterItem, FormatNumber, global_type, inline_text
from enumsmith.targets.c.nodes import Call, Code
from enumsmith.targets.c.options import IF, COutput, OptionError
from enumsmith.targets.c.syntax import STDIO, STRING_VIEW, Dialect, Include

_INCLUDES = {
    "fmt": (Include("<fmt/format.h>", optional=True),),
    "std": (Include("<format>", optional=True), STRING_VIEW),
    "spdlog": (Include("<spdlog/fmt/fmt.h>", optional=True),),
}


class Specialisation(Code, template="items/formatter.j2"):
    namespace: str
    type: str
    text: Call
    number: FormatNumber | None  # For a value that has no label, which flags never are.


class Formatter(AdapterItem):
    name = "formatter"
    summary = "A formatter for fmt, spdlog or std::format."
    options = (
        FOR,
        IF,
        Key("library", Choice(*_INCLUDES), "The library whose formatter to specialise."),
    )

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.library: str = entry.fields.get("library", "fmt")
        self.namespace = "std" if self.library == "std" else "fmt"

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        if self.library == "std" and output.dialect.cpp and not output.dialect.at_least("c++20"):
            yield OptionError("library", "'library: std' needs C++20", "set 'language: c++20'")
        yield from self.specialisation_errors(output)

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return [self.symbol(enum, "function", f"{self.namespace}::formatter", enum.name)]

    def plan(self, site: Site) -> None:
        enum, front = site.enum, site.front
        front.include(*_INCLUDES[self.library])
        number = None
        if not enum.flags:
            front.include(STDIO)
            number = FormatNumber(enum, site.local["value"])
        code = Specialisation(self.namespace, global_type(front), inline_text(site), number)
        front.add("specialisations", code, is_global=True)
