"""The item `index`: a member's place among the values."""

from collections.abc import Hashable
from dataclasses import dataclass

from enumsmith.model import Enum, Member, Symbol
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_value import ValueLookup
from enumsmith.targets.c.cells import Cells
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.lookup_tables import row_index
from enumsmith.targets.c.nodes import Call, Code, Expression, Line, Prototype, Return, Statements
from enumsmith.targets.c.options import CItem
from enumsmith.targets.c.syntax import STDDEF, Dialect, first_free

_INDEX = FunctionOptions("index", name="${name}_index")


class IndexHead(Prototype, template="items/index.j2"):
    doc = "The place of `{input}` among the values, or their count if it is none of them."
    includes = (STDDEF,)


class DeclarePlaces(Code, template="items/index.j2"):
    """The compiler counts the places, since only it knows which members exist."""

    places: list[Line]


@dataclass(frozen=True)
class _Places(Cells):
    prefix: str

    def key(self, member: Member, site: Site) -> Hashable:
        return member.word

    def literal(self, member: Member, site: Site) -> str:
        return f"{self.prefix}_{member.identifier}"

    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        return row


class Index(CItem):
    name = "index"
    summary = "A function from a value to its place among the values."

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return [self.symbol(enum, "function", _INDEX.name_for(enum, dialect), enum.name)]

    def plan(self, site: Site) -> None:
        function = PublicFunction(site, _INDEX, IndexHead)
        function.publish(_body(function))


def _body(function: PublicFunction) -> Statements:
    site, helpers, local = function.site, Helpers(function.site), function.local
    members = site.enum.listed
    prefix = first_free("at", lambda p: any(local.hides(f"{p}_{m.identifier}") for m in members))
    places = _Places(prefix)
    rows_are_places = not any(member.condition for member in members)
    lookup = ValueLookup(helpers, places, may_use_tables=rows_are_places)
    if lookup.algorithm == "table" and (index := row_index(helpers)):
        return [Return(Call(helpers.use(index.index), [function.input]))]
    names = [Line(places.literal(member, site), member.condition) for member in members]
    count = local["count"]
    return [
        DeclarePlaces([*names, Line(count)]),
        *lookup.statements(function.input, local, lambda place: [Return(place)], [Return(count)]),
    ]
