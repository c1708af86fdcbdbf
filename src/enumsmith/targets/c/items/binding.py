"""The item `binding`: conversions for JSON and YAML, or the enums of a Python extension module."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.model import LABEL_COLUMN, Enum, Namespace, Symbol
from enumsmith.schema import rules
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Choice, Entry, Fields, Key, Text
from enumsmith.targets import python_names
from enumsmith.targets.c import syntax
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction, choices
from enumsmith.targets.c.items import base
from enumsmith.targets.c.nodes import Call, Code, Discard, Line, Prototype, TypeName, Unformatted
from enumsmith.targets.c.options import IF, CItem, COutput, OptionError
from enumsmith.targets.c.syntax import Dialect, Include, namespace_qualifier

_FOR_TEXT = ("nlohmann", "yaml-cpp")
_FOR_PYTHON = ("pybind11", "nanobind")
_PYTHON_OPTIONS = (Key("name", Text(rules.identifier), "The function's name."), python_names.NAMES)

_NLOHMANN = Include("<nlohmann/json.hpp>", optional=True)
_YAML_CPP = Include("<yaml-cpp/yaml.h>", optional=True)


class Conversions(Code):
    type: str
    text: Call
    parser: str
    no_label: base.ThrowNumber | None  # None for flags, whose every value has a text.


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


class BindHead(Prototype, template="items/python_binding.j2"):
    doc = "Defines the enums in a Python module or class."
    may_be_constexpr = False


class BoundMember(NamedTuple):
    name: str
    enumerator: str
    doc: str
    condition: str | None


class BoundEnum(Code, template="items/python_binding.j2"):
    library: str
    scope: str
    name: str
    enum: Enum
    type: str  # For constants, their integer type.
    members: list[BoundMember]
    named_bits: list[Line]  # Empty unless it is flags.


class Binding(base.AdapterItem):
    """Its `library` says which of the two subclasses an entry is."""

    name = "binding"
    summary = "Conversions to and from JSON or YAML, or the enums of a Python extension module."
    options = (
        FOR,
        IF,
        Key("library", Choice(*_FOR_TEXT, *_FOR_PYTHON), "The library to serve.", required=True),
        *base.MATCH_OPTIONS,
        *_PYTHON_OPTIONS,
    )

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.library: str = entry.fields.get("library", "nlohmann")

    @classmethod
    def variant(cls, options: Fields) -> type[CItem]:
        return PythonBinding if options.get("library") in _FOR_PYTHON else TextBinding

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        if "library" not in self.places:
            hint = "write binding: {library: nlohmann}, or yaml-cpp, pybind11 or nanobind"
            yield OptionError("", "'binding' needs the key 'library'", hint)
            return
        for libraries, keys in ((_FOR_TEXT, base.MATCH_OPTIONS), (_FOR_PYTHON, _PYTHON_OPTIONS)):
            for key in keys:
                if key.name in self.places and self.library not in libraries:
                    message = f"'{key.name}' is for {' and '.join(libraries)}, not {self.library}"
                    yield OptionError(key.name, message, "leave it out")


class TextBinding(base.MatchingItem, Binding):
    """For nlohmann/json and yaml-cpp, which write and read labels."""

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
        text, parser = base.inline_text(site), base.inline_parser(site, self.matching)
        no_label = None if enum.flags else base.ThrowNumber(enum, site.local["value"])
        front.include(syntax.STDEXCEPT, syntax.STRING)
        if self.library == "nlohmann":
            front.include(_NLOHMANN)
            labels = choices(enum, LABEL_COLUMN, site.for_review)
            front.add("specialisations", JsonConversions(site.type, text, parser, no_label, labels))
            if enum.is_unverified:  # It may be declared in another namespace than the schema's.
                _make_json_findable(front)
        else:
            front.include(_YAML_CPP, syntax.TYPE_TRAITS)
            convert = YamlConversions(base.global_type(front), text, parser, no_label)
            front.add("specialisations", convert, is_global=True)


def _make_json_findable(site: Site) -> None:
    """The library seeks `to_json` only in the enum's real namespace, and else writes the number."""
    if site.dialect.fragment:  # A fragment cannot leave its host's namespace to specialise.
        test = site.private.fresh_outside(f"{site.enum.stem}_is_here")
        marker = site.private.fresh_outside(f"{site.enum.stem}_marker")
        site.add("specialisations", NamespaceCheck(site.type, test, marker))
    else:
        serializer = JsonSerializer(base.global_type(site), namespace_qualifier(site.enum))
        site.add("specialisations", serializer, is_global=True)


class PythonBinding(Binding):
    """For pybind11 and nanobind: one function that defines all its enums."""

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.function: str = entry.fields.get("name", "bind_enums")
        self.names = {enum: python_names.names_of(enum, entry.fields) for enum in enums}

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        return None

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        dialect = output.dialect
        if self.library == "nanobind" and dialect.cpp and not dialect.at_least("c++17"):
            yield OptionError("library", "'library: nanobind' needs C++17", "set 'language: c++17'")
        if self.function in syntax.CPP_KEYWORDS:
            yield OptionError("name", f"'{self.function}' is a keyword of C++", "choose another")
        fix = "give each an item of its own, with 'for' and 'name', and call those on two scopes"
        for at, message, hint in python_names.errors(self.names.items(), quote(self.function), fix):
            yield OptionError("", message, hint, at)

    def warnings(self, output: COutput) -> Iterator[OptionError]:
        for enum in self.enums if self.library == "nanobind" else ():
            for member, _ in python_names.negative_flags(enum):
                message = (
                    f"{quote(member.word)} is negative, and nanobind's IntFlag has no sign, "
                    "so combined flags may lose their high bits"
                )
                yield OptionError("", message, "give the enum an unsigned type", member.at)

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        """One for each enum, so that `compat` sees it go, and one for the function as a whole."""
        own = self.symbol(enum, "function", self.function, f"{self.library} {enum.full_name}")
        own = own._replace(namespace=self.schema_namespace)
        whole = own._replace(enum=None, overload=self.library, condition=self.condition)
        return [whole, own] if enum is self.enums[0] else [own]

    def plan(self, site: Site) -> None:
        if site.enum is not self.enums[0]:
            return
        # The function stands in the schema's namespace, whichever of its enums exist.
        anchor = replace(
            site.enum,
            namespace=self.schema_namespace,
            namespace_macros=(),
            namespace_condition=None,
        )
        site = replace(site, enum=anchor, types_condition=None)
        header = Include(f"<{self.library}/{self.library}.h>", optional=True)
        handle = TypeName(f"{self.library}::handle", includes=(header,))
        options = FunctionOptions(self.function, "scope", self.function)
        function = PublicFunction(site, options, BindHead, other=handle)
        body: list[Code] = [Unformatted([self._bound(site, e, function.input) for e in self.enums])]
        if all(enum.condition for enum in self.enums):
            body.append(Discard([function.input]))
        function.publish(body)

    def _bound(self, site: Site, enum: Enum, parameter: str) -> BoundEnum:
        # Constants outside any namespace may be macros, which no `::` may precede.
        may_be_macros = not (enum.is_type or enum.namespace)
        is_in_reach = may_be_macros or enum.scope == Namespace(self.schema_namespace)
        qualifier = "" if is_in_reach else namespace_qualifier(enum)
        dialect, names = site.dialect, self.names[enum]
        spelt = {member: qualifier + dialect.enumerator(enum, member) for member in names.members}
        members = [
            BoundMember(name, spelt[member], python_names.member_doc(member), member.condition)
            for member, name in names.members.items()
        ]
        named_bits = [Line(spelt[m], m.condition) for m in enum.listed] if enum.flags else []
        if enum.flags:
            site.include(syntax.TYPE_TRAITS)
        if not enum.is_type and enum.underlying.is_exact_width:
            site.include(syntax.STDINT, always=True)
        integer = dialect.integer(enum.underlying)
        type_ = dialect.type_of(enum, qualifier) if enum.is_type else integer
        return BoundEnum(self.library, parameter, names.type, enum, type_, members, named_bits)
