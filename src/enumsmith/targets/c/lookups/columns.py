"""What a lookup from a value gives: each cell as a literal, and all of them as a table."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass

from enumsmith.model import INTEGER_TYPES, Cell, Column, Member, Spelling
from enumsmith.targets.c.code import cells
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code, Expression
from enumsmith.targets.c.code.prototypes import TypeName
from enumsmith.targets.c.code.statements import Call, Element
from enumsmith.targets.c.lookups import pools, rows

_NARROW_TYPES = [
    INTEGER_TYPES[name] for name in ("unsigned char", "signed char", "unsigned short", "short")
]


class CellRows(Code, template="tables.j2"):
    rows: list[tuple[Expression, str]]  # Each cell, with its member's identifier.


class Cells(ABC):
    @property
    def are_constant(self) -> bool:
        """Whether a table can hold them."""
        return True

    def has(self, member: Member) -> bool:
        return True

    def is_as_unknown(self, member: Member) -> bool:
        """Whether it gives only what any other value does."""
        return False

    @abstractmethod
    def key(self, member: Member, site: Site) -> Hashable:
        """Equal for members that can share an arm."""

    @abstractmethod
    def literal(self, member: Member, site: Site) -> Expression: ...

    @abstractmethod
    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        """The cell in a row. Adds any table that it needs."""

    def present(self, helpers: Helpers) -> str | None:
        """A table that says which rows have a cell, if that must be asked."""
        return None


@dataclass(frozen=True)
class ColumnCells(Cells):
    column: Column
    filler: Cell | None = None  # The unknown path's answer, which a table can hold in its gaps.

    @property
    def are_constant(self) -> bool:
        return self.column.type.kind != "code"

    def has(self, member: Member) -> bool:
        return self.column.cell(member) is not None

    def is_as_unknown(self, member: Member) -> bool:
        cell = self.column.cell(member)
        return bool(cell and self.filler and cell.text == self.filler.text)

    def key(self, member: Member, site: Site) -> Hashable:
        # With an arm to itself, a member's lines stay where they are when others are added.
        is_text = self.column.type.kind == "text" and member.word in self.column.given
        return (member.word,) if is_text or site.for_review else self.column.text(member)

    def literal(self, member: Member, site: Site) -> Expression:
        cell = self.column.cell(member)
        assert cell
        return cells.literal(self.column, cell, site)

    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        column, members = self.column, rows.members(helpers.site.enum)
        if column.type.kind == "text":
            gap = self.filler.text if self.filler else ""
            texts = [Spelling(cell.text if (cell := column.cell(m)) else gap, m) for m in members]
            pool = pools.pooled(helpers, column.name, texts)
            return Call(helpers.use(pools.text_at(helpers, pool)), [row])
        filler = self.filler or next(filter(None, map(column.cell, members)))
        filled = tuple((member, column.cell(member) or filler) for member in members)
        return Element(table(helpers, column, filled), row)

    def present(self, helpers: Helpers) -> str | None:
        present = [int(self.has(member)) for member in rows.members(helpers.site.enum)]
        if self.filler or all(present):
            return None
        role = f"has_{self.column.name}"
        return helpers.use(helpers.once(role, lambda: helpers.numbers(role, present)))


def table(helpers: Helpers, column: Column, filled: tuple[tuple[Member, Cell], ...]) -> str:
    site = helpers.site

    def make() -> str:
        element = _element(column, [cell for _, cell in filled], site)
        site.include(*element.includes, always=True)
        lines = [(cells.literal(column, cell, site), member.identifier) for member, cell in filled]
        return helpers.constant("rows", f"{column.name}_cells", element.before, CellRows(lines))

    return helpers.use(helpers.once((column, filled), make))


def _element(column: Column, own: list[Cell], site: Site) -> TypeName:
    """Integers are kept in as few bytes as they need."""
    if declared := column.type.integer:
        numbers = [int(cell.value) for cell in own]
        for kind in _NARROW_TYPES:
            fits = kind.lowest <= min(numbers) and max(numbers) <= kind.highest
            if fits and kind.bits < declared.bits:
                return TypeName(kind.name)
    return cells.type_of(column, site)
