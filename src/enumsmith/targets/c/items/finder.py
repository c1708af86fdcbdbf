"""The item `finder`."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from enumsmith.diagnostics import quote
from enumsmith.model import Column, Enum, Member
from enumsmith.schema.shapes import Choice, Entry, Fields, Key, ListOf, Text
from enumsmith.targets.c.code import cells
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code, Expression, Statements
from enumsmith.targets.c.code.prototypes import Prototype, TypeName
from enumsmith.targets.c.code.statements import Cast, Discard
from enumsmith.targets.c.items.base.function import why_no_columns
from enumsmith.targets.c.items.base.to_value import (
    TO_VALUE_OPTIONS,
    ToOptional,
    ToValueItem,
    not_found,
    optional_form,
    return_result,
)
from enumsmith.targets.c.language import signatures
from enumsmith.targets.c.language.dialect import OPTIONAL, STDBOOL
from enumsmith.targets.c.language.syntax import widest
from enumsmith.targets.c.lookups import by_cell
from enumsmith.targets.c.options.output import COutput, OptionError


class FinderHead(Prototype, template="items/finder.j2"):
    doc = "Finds the member whose {column} is `{input}`. On failure, leaves `{out}` as it was."
    includes = (STDBOOL,)


class OptionalFinderHead(Prototype, template="items/finder.j2"):
    includes = (OPTIONAL,)


class ThrowCell(Code, template="items/finder.j2"):
    type_name: str
    column: str


class Finder(ToValueItem):
    name = usual_name = noun = "finder"
    usual_input = "cell"
    summary = "A function from a cell to the member that has it."
    options = (
        *TO_VALUE_OPTIONS,
        Key("column", ListOf(Text()), "The columns to search.", required=True),
        Key("strategy", Choice("auto", "switch", "hash"), "How the cell is found."),
    )

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.named = entry.fields.values("column")
        signature = self.function.signature and signatures.read(self.function.signature)
        if signature and not self.function.input and len(signature.parameters) == 1:
            self.function = replace(
                self.function, input=next(iter(signature.parameter_names), None)
            )

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        return why_no_columns(enum, options)

    def columns(self, enum: Enum) -> list[Column]:
        return [enum.by_column[name] for name in self.named if name in enum.by_column]

    def searched(self, enum: Enum) -> list[Column]:
        return self.columns(enum)

    def functions(self, enum: Enum) -> list[FunctionOptions]:
        return [
            self.function.for_column(column, f"from_{column.name}") for column in self.columns(enum)
        ]

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        if "column" not in self.places:
            yield OptionError("", "'finder' needs the key 'column'", "write finder: {column: name}")
        for enum in self.enums:
            for column in self.columns(enum):
                yield from self._column_errors(column, enum)

    def _column_errors(self, column: Column, enum: Enum) -> Iterator[OptionError]:
        kind = column.type.kind
        if kind in ("text", "bool"):
            hint = f"use 'from_string: {{column: {column.name}}}'" if kind == "text" else None
            yield OptionError("column", f"a finder is not for '{column.name}', of {kind}", hint)
            return
        if self.strategy == "switch" and kind == "real":
            message = f"a switch cannot take '{column.name}', of {column.type.name}"
            yield OptionError("strategy", message, "leave it out")
        if kind == "code":
            for braced in (c for c in column.given.values() if c.text.startswith("{")):
                message = f"a finder compares with ==, which cannot take {quote(braced.text)}"
                yield OptionError("column", message, "put the type's name before it", braced.at)
        holders: dict[Hashable, Member] = {}
        for member in enum.listed:
            cell = column.given.get(member.word)
            if cell and (holder := holders.setdefault(cell.value, member)) is not member:
                yield OptionError(
                    "column",
                    f"{quote(holder.word)} and {quote(member.word)} both have {quote(cell.text)} "
                    f"as '{column.name}', so its finder could give either",
                    "change one; or make that cell the column's 'default', which a finder skips",
                    cell.at,
                )

    def usual_parameters(self, enum: Enum) -> str:
        return f"cell,{super().usual_parameters(enum)}&"

    def plan(self, site: Site) -> None:
        for column, options in zip(self.columns(site.enum), self.functions(site.enum), strict=True):
            self._plan_column(site.reading(column), column, options)

    def _plan_column(self, site: Site, column: Column, options: FunctionOptions) -> None:
        key = _key_type(column, site)
        function = PublicFunction(site, options, FinderHead, other=key)
        function.publish(self._body(function, column, key))
        if optional_options := optional_form(options, site.enum, site.dialect):
            optional = PublicFunction(site, optional_options, OptionalFinderHead, function, key)
            optional.publish([ToOptional(site.type, function.prototype.name, [optional.input])])

    def _body(self, function: PublicFunction, column: Column, key: TypeName) -> Statements:
        site = function.site
        lookup = by_cell.CellLookup(Helpers(site), column, self.strategy, function.may_call_helpers)
        input_: Expression = function.input
        if function.signature and column.type.integer:
            # A narrower input would turn the cases into its own type.
            input_ = Cast(key.before, input_)
        found = partial(return_result, function)
        missing = not_found(function, ThrowCell(site.enum.name, column.name))
        body = [*lookup.statements(input_, function.local, found, missing, not function.signature)]
        if all(member.condition for member in lookup.keyed_members):
            out = [] if function.signature else [function.prototype.out]
            body.insert(0, Discard([*function.parameters, *out]))
        return body


def _key_type(column: Column, site: Site) -> TypeName:
    if column.type.integer:
        return TypeName(widest(column.type.integer))
    return cells.type_of(column, site)
