"""The item `binding` for pybind11 and nanobind: one function that defines all its enums."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.model import Enum, Symbol
from enumsmith.schema.shapes import Entry, Fields
from enumsmith.targets import python_names
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.code.nodes import Code, Line
from enumsmith.targets.c.code.prototypes import Prototype, TypeName
from enumsmith.targets.c.code.statements import Discard, Unformatted
from enumsmith.targets.c.items.binding import TYPE_TRAITS, Binding
from enumsmith.targets.c.language.dialect import STDINT, Dialect, Include, scope
from enumsmith.targets.c.language.syntax import CPP_KEYWORDS
from enumsmith.targets.c.options.output import COutput, OptionError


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
    doc: str
    type: str
    is_type: bool  # Or else `type` is the integer of some constants.
    members: list[BoundMember]
    named_bits: list[Line]  # Empty unless it is flags.
    condition: str | None


class PythonBinding(Binding):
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
        if self.function in CPP_KEYWORDS:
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
        anchor = replace(site.enum, namespace=self.schema_namespace)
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
        # Constants of no namespace may be macros.
        is_in_reach = enum.namespace == self.schema_namespace or not (
            enum.is_type or enum.namespace
        )
        qualifier = "" if is_in_reach else scope(enum)
        dialect, names = site.dialect, self.names[enum]
        spelt = {member: qualifier + dialect.enumerator(enum, member) for member in names.members}
        members = [
            BoundMember(name, spelt[member], python_names.member_doc(member), member.condition)
            for member, name in names.members.items()
        ]
        named_bits = [Line(spelt[m], m.condition) for m in enum.listed] if enum.flags else []
        if enum.flags:
            site.include(TYPE_TRAITS)
        if not enum.is_type and enum.underlying.is_exact_width:
            site.include(STDINT, always=True)
        return BoundEnum(
            self.library,
            parameter,
            names.type,
            (enum.doc or "").strip(),
            dialect.type_of(enum, qualifier) if enum.is_type else dialect.integer(enum.underlying),
            enum.is_type,
            members,
            named_bits,
            enum.condition,
        )
