"""The item `binding`: labels in nlohmann/json and yaml-cpp."""

from collections.abc import Iterator
from typing import Literal, get_args

from enumsmith.model.enums import LABEL_COLUMN, Enum, Matching
from enumsmith.model.outputs import Symbol
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Choice, Entry, Key
from enumsmith.targets.c.adapter_item import AdapterItem, inline_parser, inline_text
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Call, Code
from enumsmith.targets.c.dialect import STDEXCEPT, STRING, Dialect, Include, scope
from enumsmith.targets.c.functions import choices
from enumsmith.targets.c.lookups.by_text import MATCH_OPTIONS, matching_of
from enumsmith.targets.c.output import IF, COutput, OptionFault
from enumsmith.targets.c.printer_item import ThrowNumber, fits_long_long

BoundLibrary = Literal["nlohmann", "yaml-cpp"]

_NLOHMANN = Include("<nlohmann/json.hpp>", optional=True)
_YAML_CPP = Include("<yaml-cpp/yaml.h>", optional=True)


class Conversions(Code):
    type: str
    text: Call
    parser: str
    no_label: ThrowNumber | None  # All flags have a text.


class JsonConversions(Conversions, template="items/binding.j2"):
    choices: str


class YamlConversions(Conversions, template="items/binding.j2"):
    pass


class Binding(AdapterItem):
    name = "binding"
    summary = "Conversions to and from JSON or YAML."
    options = (
        FOR,
        IF,
        Key("library", Choice(*get_args(BoundLibrary)), "The library to serve.", required=True),
        *MATCH_OPTIONS,
    )
    matching: Matching

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.library: BoundLibrary = entry.fields.get("library", "nlohmann")
        self.matching = matching_of(entry.fields)

    def faults(self, output: COutput) -> Iterator[OptionFault]:
        yield from super().faults(output)
        if "library" not in self.places:
            hint = "write binding: {library: nlohmann}, or yaml-cpp"
            yield OptionFault("", "'binding' needs the key 'library'", hint)
        if self.library == "yaml-cpp":
            yield from self.specialisation_faults(output)

    def warnings(self, output: COutput) -> Iterator[OptionFault]:
        if "label" not in self.matching.sources:
            message = "a binding writes labels, and with this 'match' may not read them back"
            yield OptionFault("match", message, "write 'match: [label, identifier]'")

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        names = ["from_json", "to_json"] if self.library == "nlohmann" else ["YAML::convert"]
        reader, *others = (self.symbol(enum, "function", name, enum.name) for name in names)
        return [reader._replace(matching=self.matching), *others]

    def plan(self, site: Site) -> None:
        enum, front = site.enum, site.front
        text, parser = inline_text(site), inline_parser(site, self.matching)
        no_label = None
        if not enum.flags:
            no_label = ThrowNumber(enum.name, site.local["value"], fits_long_long(enum))
        front.include(STDEXCEPT, STRING)
        if self.library == "nlohmann":
            front.include(_NLOHMANN)
            labels = choices(enum, LABEL_COLUMN, site.for_review)
            code = JsonConversions(enum.name, text, parser, no_label, labels)
            front.add("specialisations", code)
        else:
            front.include(_YAML_CPP)
            convert = YamlConversions(scope(enum) + enum.name, text, parser, no_label)
            front.add("specialisations", convert, namespace="")
