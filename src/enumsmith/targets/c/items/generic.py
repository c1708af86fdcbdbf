"""The item `generic`: templates that ask about any enum that has `traits`."""

from collections.abc import Iterator

from enumsmith.diagnostics import quote
from enumsmith.lookup import MOST_PLAIN_KEYS
from enumsmith.model import Enum, Symbol
from enumsmith.schema.shapes import Entry, Key, Problem, Text
from enumsmith.targets.c import syntax
from enumsmith.targets.c.builder import SHADOWING, DefineStorage, FileBuilder, Site
from enumsmith.targets.c.items.base import cpp17_errors
from enumsmith.targets.c.nodes import Code
from enumsmith.targets.c.options import IF, CItem, COutput, OptionError, namespace_rule
from enumsmith.targets.c.syntax import Dialect, Include

_INCLUDES = (
    *(Include("<array>"), Include("<utility>"), syntax.OPTIONAL, syntax.STDDEF),
    *(syntax.STRING, syntax.STRING_VIEW, syntax.TYPE_TRAITS),
)


class DefineLookups(Code, template="items/generic.j2"):
    """The same in every copy, so a program that has several compiles only the first."""

    example: str | None  # A header with traits, for the error about an unknown enum.
    most_plain_keys: int


class UseGeneric(Code, template="items/generic.j2"):
    pass


def _namespace_rule(text: str) -> Problem | None:
    return namespace_rule(text) if text else ("is empty", "leave the key out")


class GenericItem(CItem):
    name = "generic"
    summary = "Templates that take any enum that has 'traits'."
    options = (IF, Key("namespace", Text(_namespace_rule), "In place of 'enumsmith'."))
    serves = "traits"

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.own_namespace: str = entry.fields.get("namespace", "enumsmith")

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from cpp17_errors(self, output)
        if output.interface is None:
            message = f"'generic' is for a header, and {quote(output.name)} has none"
            yield OptionError("", message, "emit it in an output of its own, such as enumsmith.hpp")

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return []

    def plan(self, site: Site) -> None:
        """It covers no enum."""

    def plan_file(self, file: FileBuilder, served: list[str]) -> None:
        for include in _INCLUDES:
            file.includes.setdefault(include, []).append(self.condition)
        file.macros.add(DefineStorage)
        file.silenced.add(SHADOWING)  # No name is free of the globals of every user.
        lookups = DefineLookups(next(iter(served), None), MOST_PLAIN_KEYS)
        file.add_template(lookups, "", self.condition)
        file.add_template(UseGeneric(), self.own_namespace, self.condition)
