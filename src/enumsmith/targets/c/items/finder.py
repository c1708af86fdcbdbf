"""The item `finder`: from a cell that is no text to its member, by a switch, a chain or a hash."""

from collections.abc import Hashable, Iterator
from functools import partial

from enumsmith.diagnostics import quote
from enumsmith.lookup import Algorithm, Lookup, are_close, choose_algorithm, hash_numbers
from enumsmith.model import Column, Enum, Member
from enumsmith.schema.shapes import Choice, Entry, Key, ListOf, Text
from enumsmith.targets.c import lookup_tables as tables
from enumsmith.targets.c import signatures
from enumsmith.targets.c.builder import UNLISTED_CASE, Helpers, Site
from enumsmith.targets.c.by_value import IfEqual, possible_strategy
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.items import base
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
from enumsmith.targets.c.syntax import STDBOOL, operand, widest_type


class FinderHead(Prototype, template="items/finder.j2"):
    doc = "Finds the member whose {column} is `{input}`. On failure, leaves `{out}` as it was."
    includes = (STDBOOL,)


class ThrowCell(Code, template="items/finder.j2"):
    type_name: str
    column: str


class IfHashedCell(Code, template="items/finder.j2"):
    row: tables.HashedRow
    cells: str
    input: Expression
    body: Statements


class Assign(Code, template="statements.j2"):
    variable: str
    value: Expression


class SwitchThenSet(Code, template="items/finder.j2"):
    """With nothing but an assignment in each arm, compilers turn a switch into a table."""

    type: str
    switch: Switch
    body: Statements


class Finder(base.ColumnItem, base.ToValueItem):
    name = usual_name = noun = "finder"
    usual_input = "cell"
    summary = "A function from a cell to the member that has it."
    options = (
        *base.TO_VALUE_OPTIONS,
        Key("column", ListOf(Text()), "The columns to search.", required=True),
        Key("strategy", Choice("auto", "switch", "hash"), "How the cell is found."),
    )
    signature_options = (("found", "the default finder sets 'out' already"),)

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        signature = self.function.signature and signatures.read(self.function.signature)
        if signature and not self.function.input and len(signature.parameters) == 1:
            only = next(iter(signature.parameter_names), None)
            self.function = self.function._replace(input=only)

    def searched(self, enum: Enum) -> list[Column]:
        return self.columns(enum)

    def functions(self, enum: Enum) -> list[FunctionOptions]:
        return [self.function.for_column(one, f"from_{one.name}") for one in self.columns(enum)]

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

    def plan_column(self, site: Site, column: Column, options: FunctionOptions) -> None:
        integer = column.type.integer
        key = TypeName(widest_type(integer)) if integer else tables.cell_type(column, site)
        function = PublicFunction(site, options, FinderHead, other=key)
        # The column's default is not searched.
        members = [member for member in site.enum.listed if member.word in column.given]
        body = self._search(function, column, members)
        if all(member.condition for member in members):
            out = [] if function.signature else [function.prototype.out]
            body = [Discard([*function.parameters, *out]), *body]
        function.publish(body)
        self.plan_optional(site, function, key)

    def _search(
        self, function: PublicFunction, column: Column, members: list[Member]
    ) -> Statements:
        site, helpers, local = function.site, Helpers(function.site), function.local
        input_: Expression = function.input
        if function.signature and column.type.integer:
            # In a switch on a narrower input, the cases would be cut short to its type.
            input_ = Cast(function.prototype.other.before, input_)
        found = partial(base.return_result, function)
        missing = base.unknown_path(function, ThrowCell(site.enum.name, column.name))
        certain = {member: column.given[member.word] for member in members if not member.condition}
        keys = [int(cell.value) for cell in certain.values()] if column.type.integer else []
        algorithm = self._algorithm(function, column, keys)

        def arm(member: Member, result: ResultCode = found) -> Arm:
            cell = tables.cell_literal(column, column.given[member.word], site)
            assert isinstance(cell, str)
            case = operand(cell) if algorithm == "chain" else cell
            return Arm([case], result(site.enumerator(member)), member.condition)

        if algorithm == "hash" and (table := hash_numbers(keys)):
            row = tables.hashed_row(
                helpers, column.name, table, Cast(site.dialect.uint(64), input_)
            )
            cells = tables.cell_table(helpers, column, certain)
            body = found(tables.member_at(helpers, local["row"], list(certain)))
            rest = [arm(member) for member in members if member.condition]
            return [IfHashedCell(row, cells, input_, body), IfEqual(input_, rest), *missing]
        if algorithm == "chain":
            return [IfEqual(input_, list(map(arm, members))), *missing]
        if column.target:
            site.file.silenced.add(UNLISTED_CASE)
        if function.signature or not certain:
            return [Switch(input_, list(map(arm, members)), [Break()]), *missing]
        arms = [arm(m, lambda value: [Assign(local["found"], value), Break()]) for m in members]
        return [SwitchThenSet(site.type, Switch(input_, arms, missing), found(local["found"]))]

    def _algorithm(self, function: PublicFunction, column: Column, keys: list[int]) -> Algorithm:
        target, optimize = column.target, function.site.file.optimize
        may_switch = not target.may_coincide if target else column.type.kind in ("integer", "char")
        is_sparse = bool(keys) and not are_close(keys)
        asked = possible_strategy(self.strategy, target)
        lookup = Lookup("cell", asked, len(keys), function.may_call_helpers, optimize)
        return choose_algorithm(lookup._replace(may_switch=may_switch, is_sparse=is_sparse))
