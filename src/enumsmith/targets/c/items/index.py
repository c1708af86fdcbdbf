"""The item `index`: a member's place among the values."""

from enumsmith.model import Enum, Member, Symbol
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_value import FromValueHead, ValueLookup
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.nodes import Code, Line, Return, TypeName
from enumsmith.targets.c.options import CItem
from enumsmith.targets.c.syntax import STDDEF, Dialect, first_free

_DOC = "The place of `$input` among the values, or their count if it is none of them."
_INDEX = FunctionOptions("index", name="${name}_index", doc=_DOC)


class DeclarePlaces(Code, template="items/index.j2"):
    """The compiler counts the places, since only it knows which members exist."""

    places: list[Line]


class _PlaceLookup(ValueLookup):
    def __init__(self, function: PublicFunction) -> None:
        members, is_taken = function.site.enum.listed, function.local.hides
        rows_are_places = not any(member.condition for member in members)
        super().__init__(Helpers(function.site), may_use_tables=rows_are_places)
        self.prefix = first_free(
            "at", lambda p: any(is_taken(f"{p}_{m.identifier}") for m in members)
        )

    def key(self, member: Member) -> str:
        return member.word

    def literal(self, member: Member) -> str:
        return f"{self.prefix}_{member.identifier}"


class Index(CItem):
    name = "index"
    summary = "A function from a value to its place among the values."

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        return [self.symbol(enum, "function", _INDEX.name_for(enum, dialect), enum.name)]

    def plan(self, site: Site) -> None:
        result = TypeName(site.dialect.size_t, includes=(STDDEF,))
        function = PublicFunction(site, _INDEX, FromValueHead, other=result)
        lookup, count = _PlaceLookup(function), function.local["count"]
        if row := lookup.row(function.input):
            function.publish([Return(row[0])])
            return
        places = [Line(lookup.literal(member), member.condition) for member in site.enum.listed]
        search = lookup.statements(function.input, function.local, [Return(count)])
        function.publish([DeclarePlaces([*places, Line(count)]), *search])
