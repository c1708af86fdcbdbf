"""The rows that a `generate` region should hold, and the #ifs around each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import jinja2

from enumsmith.diagnostics import error, quote
from enumsmith.lists.comments import Syntax
from enumsmith.model import Member, Region, Schema
from enumsmith.regions.layout import CONDITIONAL, condition_of
from enumsmith.regions.rendering import Renderer, Rendering
from enumsmith.regions.rows import Row
from enumsmith.targets import jinja
from enumsmith.targets.c.syntax import nested_tests

_CONTINUED = re.compile(r"\\[ \t]*$", re.MULTILINE)
_LEAVE_OUT = "name it in 'except', or make this a 'check' region"


class ExpectedRows:
    """A row that prints nothing is left out. Raises Error."""

    def __init__(self, region: Region, schema: Schema, syntax: Syntax) -> None:
        assert region.row
        self.region = region
        self.jinja = region.row
        self.syntax = syntax
        self.renderer = Renderer(region, schema, syntax)
        # Where the row has #ifs of its own, those of a member are just more of its text.
        self.has_own_ifs = CONDITIONAL.search(region.row.text) is not None
        self.is_in_macro = region.is_in_macro
        renderings = [*self.renderer.head(), *self.renderer.each(self.jinja, region.members)]
        last_lines = (one.text.rpartition("\n")[2] for one in renderings)
        if not region.is_in_macro and any(map(_CONTINUED.search, last_lines)):
            # The rows make a macro themselves, so their backslashes are more than layout.
            self.is_in_macro, self.syntax = True, syntax._replace(continues_lines=False)
        self.in_order = self._rows(renderings)
        self.head = [row for row in self.in_order[:1] if row.member is None]
        self._check_places()

    def _check_places(self) -> None:
        """A row that asks for its place, as with `loop.last`, must be right in every build."""
        members = self.region.members
        optional = [member for member in members if self._tests(member)]
        if optional and "loop" in self.jinja.text:
            texts = {row.member: row.text for row in self.in_order}
            certain = self.of([member for member in members if not member.condition])
            if any(row.text != texts.get(row.member) for row in certain):
                name = quote(optional[-1].identifier)
                message = f"the rows depend on 'loop', and would be wrong in a build with no {name}"
                raise error(self.jinja.at, message, _LEAVE_OUT)

    def of(self, members: Sequence[Member]) -> list[Row]:
        return [*self.head, *self._rows(self.renderer.each(self.jinja, members))]

    def samples(self) -> Iterator[Row]:
        """A row may have been the first, the last or the only one when it was written."""
        if member := next((row.member for row in self.in_order if row.member), None):
            yield from (*self.of([member]), *self.of([member] * 3))

    def _rows(self, renderings: Iterable[Rendering]) -> list[Row]:
        if self.has_own_ifs:
            renderings = map(self._with_ifs, renderings)
        return [row for one in renderings if (row := Row(one, self.syntax)).tokens]

    def _with_ifs(self, rendering: Rendering) -> Rendering:
        text = under_ifs(self._tests(rendering.member), rendering.text)
        shift = text.rindex(rendering.text) if rendering.text.strip() else 0
        prints = [(start + shift, end + shift) for start, end in rendering.prints]
        return Rendering(rendering.member, text, prints) if shift else rendering

    def tests(self, row: Row) -> tuple[str, ...]:
        """The #ifs that go around it, from the outermost."""
        return () if self.has_own_ifs else self._tests(row.member)

    def _tests(self, member: Member | None) -> tuple[str, ...]:
        if not (member and member.condition and self.syntax.kind == "c"):
            return ()
        tests, *others = nested_tests(member.condition)
        if others or self.is_in_macro:
            why = "a macro cannot hold one" if self.is_in_macro else "it cannot be nested"
            message = f"the row of {quote(member.identifier)} needs an #if, and {why}"
            raise error(self.region.at, message, _LEAVE_OUT)
        return tuple(tests)

    def conditions(self, row: Row) -> set[str]:
        """Those under which it may stand: as one #if, or as nested ones."""
        if not (tests := self.tests(row)):
            return {""}
        assert row.member and row.member.condition
        return {_condition(tests), _condition((row.member.condition,))}


@cache
def _condition(tests: tuple[str, ...]) -> str:
    return condition_of(under_ifs(tests, "").partition("\n\n")[0])


def under_ifs(tests: Sequence[str], row: str) -> str:
    return _if_template().render(tests=tests, row=row).removesuffix("\n") if tests else row


@cache
def _if_template() -> jinja2.Template:
    return jinja.environment("c").get_template("region_row.j2")
