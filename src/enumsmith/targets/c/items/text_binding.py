"""The item `binding` for nlohmann/json and yaml-cpp, which write and read labels."""

from collections.abc import Iterator

from enumsmith.model import LABEL_COLUMN, Enum, Matching, Symbol
from enumsmith.schema.shapes import Entry
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.functions import choices
from enumsmith.targets.c.code.nodes import Code
from enumsmith.targets.c.code.statements import Call
from enumsmith.targets.c.items.base.adapter import (
    global_type,
    inline_parser,
    inline_text,
    may_be_elsewhere,
)
from enumsmith.targets.c.items.base.from_value import ThrowNumber, fits_long_long
from enumsmith.targets.c.items.binding import TYPE_TRAITS, Binding
from enumsmith.targets.c.language.dialect import STDEXCEPT, STRING, Dialect, Include, scope
from enumsmith.targets.c.lookups.by_text import matching_of
from enumsmith.targets.c.options.output import COutput, OptionError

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


class JsonSerializer(Code, template="items/binding.j2"):
    type: str
    scope: str


class NamespaceCheck(Code, template="items/binding.j2"):
    type: str
    test: str
    marker: str


class TextBinding(Binding):
    matching: Matching

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.matching = matching_of(entry.fields)

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        if self.library == "yaml-cpp":
            yield from self.specialisation_errors(output)

    def warnings(self, output: COutput) -> Iterator[OptionError]:
        if "label" not in self.matching.sources:
            message = "a binding writes labels, and with this 'match' may not read them back"
            yield OptionError("match", message, "write 'match: [label, identifier]'")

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
            code = JsonConversions(site.type, text, parser, no_label, labels)
            front.add("specialisations", code)
            if may_be_elsewhere(enum):
                _make_json_findable(front)
        else:
            front.include(_YAML_CPP, TYPE_TRAITS)
            convert = YamlConversions(global_type(front), text, parser, no_label)
            front.add("specialisations", convert, namespace="")


def _make_json_findable(site: Site) -> None:
    """The library seeks `to_json` only in the enum's real namespace, and else writes the number."""
    if site.dialect.fragment:  # It cannot leave its host's namespace to specialise a template.
        test, marker = (
            site.private.fresh_outside(f"{site.enum.stem}_{n}") for n in ("is_here", "marker")
        )
        site.add("specialisations", NamespaceCheck(site.type, test, marker))
    else:
        serializer = JsonSerializer(global_type(site), scope(site.enum))
        site.add("specialisations", serializer, namespace="")
