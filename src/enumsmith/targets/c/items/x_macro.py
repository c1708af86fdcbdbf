"""The item `x_macro`: a macro that lists the members."""

from collections.abc import Iterator
from functools import partial
from string import Template
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.model import LABEL_COLUMN, Column, Enum, Member, Symbol
from enumsmith.naming import is_identifier, unqualified
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Entry, Key, ListOf, Text
from enumsmith.targets.c import signatures
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.lookup_tables import cell_literal
from enumsmith.targets.c.nodes import Code, Expression, StringLiteral
from enumsmith.targets.c.options import IF, CItem, COutput, OptionError, placeholder_rule
from enumsmith.targets.c.syntax import Dialect, Locals, namespace_qualifier

_NAME = Text(partial(placeholder_rule, known=("name", "short_name")))


class MacroRow(NamedTuple):
    arguments: list[Expression]
    condition: str | None
    macro: str | None  # A directive cannot stand in a macro, so a conditional row has its own.


class ListMacro(Code, template="items/x_macro.j2"):
    name: str
    parameter: str
    rows: list[MacroRow]


class XMacro(CItem):
    name = "x_macro"
    summary = "A macro that lists each identifier with its cells."
    options = (
        FOR,
        IF,
        Key("name", _NAME, "The macro's name."),
        Key("columns", ListOf(Text(), may_be_empty=True), "The cells to pass. Default: the label."),
        Key("where", Text(), "A column of bool that picks the members."),
    )
    column_options = ("columns", "where")

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        fields = entry.fields
        self.macro = fields.stripped("name")
        self.named = fields.values("columns") if "columns" in fields else (LABEL_COLUMN,)
        self.where: str | None = fields.get("where")

    def columns(self, enum: Enum) -> list[Column]:
        return [enum.by_column[name] for name in self.named]

    def errors(self, output: COutput) -> Iterator[OptionError]:
        for enum in self.enums:
            if not is_identifier(name := self._macro_name(enum)):
                yield OptionError("name", f"the 'name' {quote(name)} is no identifier")
            if self.where and (kind := enum.by_column[self.where].type).kind != "bool":
                message = f"'where' needs a column of bool, and '{self.where}' holds {kind.name}"
                yield OptionError("where", message)
                continue
            for column in self.columns(enum):
                may_lack = column.partial and column is not enum.labels
                for member in (m for m in self._picked(enum) if may_lack and not column.cell(m)):
                    message = f"{quote(member.word)} has no '{column.name}' for 'x_macro' to pass"
                    hint = "give it the cell, or leave it out with 'where'"
                    yield OptionError("columns", message, hint, member.at)

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        read = ", ".join(self.named) + (f" where {self.where}" if self.where else "")
        return [self.symbol(enum, "macro", self._macro_name(enum))._replace(column=read)]

    def plan(self, site: Site) -> None:
        enum, site = site.enum, site.front.reading(*self.columns(site.enum))
        rows, words = [], set()
        for member in self._picked(enum):
            own = None
            if member.condition:
                own = site.private.fresh_outside(f"ENUMSMITH_ROW_{member.identifier}")
            cells = [_argument(column, member, site) for column in self.columns(enum)]
            arguments = [member.identifier, *cells]
            words |= signatures.names(" ".join(a for a in arguments if isinstance(a, str)))
            rows.append(MacroRow(arguments, member.condition, own))
        site.add("lists", ListMacro(self._macro_name(enum), Locals(words)["X"], rows))

    def _macro_name(self, enum: Enum) -> str:
        if not self.macro:
            return f"{enum.stem.upper()}_LIST"
        return Template(self.macro).substitute(name=enum.stem, short_name=unqualified(enum.name))

    def _picked(self, enum: Enum) -> list[Member]:
        if self.where is None:
            return list(enum.listed)
        where = enum.by_column[self.where]
        return [member for member in enum.listed if (cell := where.cell(member)) and cell.value]


def _argument(column: Column, member: Member, site: Site) -> Expression:
    cell = column.cell(member)
    if cell is None:
        return StringLiteral("")
    if column.target:  # The macro may be used in any namespace.
        target = column.target
        site.file.needs_definition.add(target)
        is_declared = target.is_type or target.owned
        scope = namespace_qualifier(target).removeprefix("::") if is_declared else ""
        return scope + site.dialect.enumerator(target, target.by_word[cell.text])
    literal = cell_literal(column, cell, site)
    return literal.replace("\n", " \\\n") if isinstance(literal, str) else literal
