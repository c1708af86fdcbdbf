"""From a cell that is no text to the member that gives it: a switch, a chain or a hash."""

from collections.abc import Callable
from dataclasses import dataclass

from enumsmith.lookup import Lookup, Strategy, are_close, choose_algorithm, hash_numbers
from enumsmith.model import Column, Member
from enumsmith.targets.c.code import cells
from enumsmith.targets.c.code.builder import UNLISTED_CASE
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code, Expression, ResultCode, Statements
from enumsmith.targets.c.code.statements import Arm, Break, Switch
from enumsmith.targets.c.language.names import Locals
from enumsmith.targets.c.language.syntax import operand
from enumsmith.targets.c.lookups import columns, probing, rows
from enumsmith.targets.c.lookups.by_value import IfEqual, possible_strategy


class IfHashedCell(Code, template="by_value.j2"):
    prober: probing.ProbeNames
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
            cell = cells.literal(self.column, self.column.given[member.word], site)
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
        prober = probing.prober(helpers)
        slots, plan = probing.slots(helpers, f"{name}_slots", layout)
        plan_type = helpers.site.dialect.struct(probing.prober(helpers.inside).plan)
        named = helpers.constant("numbers", f"{name}_plan", plan_type, plan, "")
        filled = tuple((member, self.column.given[member.word]) for member in keys)
        table = columns.table(helpers, self.column, filled)
        body = found(rows.value_at(helpers, local["row"], list(keys)))
        return IfHashedCell(prober, helpers.use(slots), helpers.use(named), table, input_, body)


def _may_switch(column: Column) -> bool:
    if column.target:
        return not column.target.may_coincide
    return column.type.kind in ("integer", "char")
