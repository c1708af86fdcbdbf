"""The item `x_macro`."""

from typing import NamedTuple

from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Symbol
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Code
from enumsmith.targets.c.dialect import Dialect
from enumsmith.targets.c.names import Locals
from enumsmith.targets.c.output import CItem


class MacroRow(NamedTuple):
    identifier: str
    label: str
    condition: str | None
    macro: str | None  # A directive cannot stand in a macro, so a conditional row has its own.


class ListMacro(Code, template="items/x_macro.j2"):
    name: str
    parameter: str
    rows: list[MacroRow]


class XMacro(CItem):
    name = "x_macro"
    summary = "A macro that lists each identifier with its label."

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return [self.symbol(enum, "macro", _macro_name(enum))]

    def plan(self, site: Site) -> None:
        enum, name = site.enum, _macro_name(site.enum)
        rows = []
        for member in enum.listed:
            own = None
            if member.condition:
                own = site.front.file.private.fresh_outside(f"ENUMSMITH_ROW_{member.identifier}")
            rows.append(MacroRow(member.identifier, enum.labels[member], member.condition, own))
        parameter = Locals({member.identifier for member in enum.listed})["X"]
        site.front.add("lists", ListMacro(name, parameter, rows))


def _macro_name(enum: Enum) -> str:
    return f"{enum.stem.upper()}_LIST"
