"""The item `finder`: from a cell that is no text to its member, by a switch, a chain or a hash."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from enumsmith.diagnostics import quote
from enumsmith.lookup import Lookup, Strategy, are_close, choose_algorithm, hash_numbers
from enumsmith.model import Column, Enum, Member
from enumsmith.schema.shapes import Choice, Entry, Fields, Key, ListOf, Text
from enumsmith.targets.c import signatures
from enumsmith.targets.c.builder import UNLISTED_CASE, Helpers, Site
from enumsmith.targets.c.by_value import IfEqual, possible_strategy
from enumsmith.targets.c.cells import cell_literal, cell_table, cell_type
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.items.base import (
    TO_VALUE_OPTIONS,
    ToOptional,
    ToValueItem,
    not_found,
    optional_form,
    return_result,
    why_no_columns,
)
from enumsmith.targets.c.lookup_tables import ProbeNames, member_at, probe_helpers, slot_table
from enumsmith.targets.c.nodes import (
    Arm,
    Break,
    Cast,
    Code,
    Discard,
    Expression,
    Prototype,
    ResultCode,
    Statements,
    Switch,
    TypeName,
)
from enumsmith.targets.c.options import COutput, OptionError
from enumsmith.targets.c.syntax import OPTIONAL, STDBOOL, Locals, operand, widest_type


class FinderHead(Prototype, template="items/finder.j2"):
    doc = "Finds the member whose {column} is `{input}`. On failure, leaves `{out}` as it was."
    includes = (STDBOOL,)


class OptionalFinderHead(Prototype, template="items/finder.j2"):
    includes = (OPTIONAL,)


class ThrowCell(Code, template="items/finder.j2"):
    type_name: str
    column: str


class IfHashedCell(Code, template="by_value.j2"):
    prober: ProbeNames
    slots: str
    plan: str
    cells: str
    input: Expression
    body: Statements


class Assign(Code, template="statements.j2"):
    variable: str
    value: Expression


class SwitchThenSet(Code, template="by_value.j2"):
    """With nothing but an assignment in each arm, compilers turn a switch into a table."""

    type: str
    switch: Switch
    body: Statements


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
        lookup = CellLookup(Helpers(site), column, self.strategy, function.may_call_helpers)
        input_: Expression = function.input
        if function.signature and column.type.integer:
            # In a switch on a narrower input, the cases would be cut short to its type.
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
        return TypeName(widest_type(column.type.integer))
    return cell_type(column, site)


@dataclass(frozen=True)
class CellLookup:
    helpers: Helpers
    column: Column
    strategy: Strategy
    may_use_tables: bool

    @property
    def keyed_members(self) -> list[Member]:
        """Those with a cell of their own. The column's default is not searched."""
        return [m for m in self.helpers.site.enum.listed if m.word in self.column.given]

    def statements(
        self,
        input_: Expression,
        local: Locals,
        found: ResultCode,
        missing: Statements,
        sets_out: bool,
    ) -> Statements:
        """With `sets_out`, `missing` leaves the function, and `found` does more than return."""
        column, site = self.column, self.helpers.site
        keys = {}
        if column.type.integer:
            keys = {
                m: int(column.given[m.word].value) for m in self.keyed_members if not m.condition
            }
        is_sparse = bool(keys) and not are_close(list(keys.values()))
        optimize = site.file.optimize
        asked = possible_strategy(self.strategy, column.target)
        lookup = Lookup("cell", asked, len(keys), self.may_use_tables, optimize)
        lookup = lookup._replace(may_switch=_may_switch(column), is_sparse=is_sparse)
        algorithm = choose_algorithm(lookup)
        if algorithm == "hash" and (hashed := self._hashed(keys, input_, local, found)):
            rest = self._arms([member for member in self.keyed_members if member.condition], found)
            return [hashed, IfEqual(input_, rest), *missing]
        if algorithm == "chain":
            return [IfEqual(input_, self._arms(self.keyed_members, found, operand)), *missing]
        if column.target:
            site.file.silenced.add(UNLISTED_CASE)
        if sets_out and not all(member.condition for member in self.keyed_members):
            arms = self._arms(
                self.keyed_members, lambda member: [Assign(local["found"], member), Break()]
            )
            return [SwitchThenSet(site.type, Switch(input_, arms, missing), found(local["found"]))]
        return [Switch(input_, self._arms(self.keyed_members, found), [Break()]), *missing]

    def _arms(
        self, members: list[Member], found: ResultCode, wrap: Callable[[str], str] = str
    ) -> list[Arm]:
        site, arms = self.helpers.site, []
        for member in members:
            cell = cell_literal(self.column, self.column.given[member.word], site)
            assert isinstance(cell, str)
            arms.append(Arm([wrap(cell)], found(site.enumerator(member)), member.condition))
        return arms

    def _hashed(
        self, keys: dict[Member, int], input_: Expression, local: Locals, found: ResultCode
    ) -> IfHashedCell | None:
        helpers, name = self.helpers, self.column.name
        layout = hash_numbers(list(keys.values()))
        if layout is None:
            return None
        prober = probe_helpers(helpers)
        slots, plan = slot_table(helpers, f"{name}_slots", layout)
        plan_type = helpers.site.dialect.struct(probe_helpers(helpers.inside).plan)
        named = helpers.constant("numbers", f"{name}_plan", plan_type, plan, "")
        filled = tuple((member, self.column.given[member.word]) for member in keys)
        table = cell_table(helpers, self.column, filled)
        body = found(member_at(helpers, local["row"], list(keys)))
        return IfHashedCell(prober, helpers.use(slots), helpers.use(named), table, input_, body)


def _may_switch(column: Column) -> bool:
    if column.target:
        return not column.target.may_coincide
    return column.type.kind in ("integer", "char")
