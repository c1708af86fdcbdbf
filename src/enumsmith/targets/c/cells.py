"""A column's cells in C and C++: their type, each as a literal, and all of them as a table."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from enumsmith.model import INTEGER_TYPES, Cell, Column, Enum, Member, Spelling
from enumsmith.targets.c import signatures
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.lookup_tables import row_members, text_at, text_pool
from enumsmith.targets.c.nodes import Call, Code, Element, Expression, StringLiteral, TypeName
from enumsmith.targets.c.syntax import (
    STDBOOL,
    STDDEF,
    STDINT,
    around_name,
    character_literal,
    integer_literal,
    namespace_qualifier,
    with_block_comments,
)

_NARROW_TYPES = [
    INTEGER_TYPES[name] for name in ("unsigned char", "signed char", "unsigned short", "short")
]


class WidthCheck(Code, template="tables.j2"):
    name: str
    type: str
    bytes: int


class CellRows(Code, template="tables.j2"):
    rows: list[tuple[Expression, str]]  # Each cell, with its member's identifier.


class Cells(ABC):
    """What a lookup from a value gives for each member."""

    @property
    def are_constant(self) -> bool:
        """Whether a table can hold them."""
        return True

    def has(self, member: Member) -> bool:
        return True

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

    def key(self, member: Member, site: Site) -> Hashable:
        # With an arm to itself, a member's lines stay where they are when others are added.
        is_text = self.column.type.kind == "text" and member.word in self.column.given
        return (member.word,) if is_text or site.for_review else self.column.text(member)

    def literal(self, member: Member, site: Site) -> Expression:
        cell = self.column.cell(member)
        assert cell
        return cell_literal(self.column, cell, site)

    def tabulated(self, helpers: Helpers, row: str) -> Expression:
        column, members = self.column, row_members(helpers.site.enum)
        if column.type.kind == "text":
            gap = self.filler.text if self.filler else ""
            texts = [Spelling(cell.text if (cell := column.cell(m)) else gap, m) for m in members]
            pool = text_pool(helpers, column.name, texts)
            return Call(helpers.use(text_at(helpers, pool)), [row])
        filler = self.filler or next(filter(None, map(column.cell, members)))
        filled = tuple((member, column.cell(member) or filler) for member in members)
        return Element(cell_table(helpers, column, filled), row)

    def present(self, helpers: Helpers) -> str | None:
        present = [int(self.has(member)) for member in row_members(helpers.site.enum)]
        if self.filler or all(present):
            return None
        role = f"has_{self.column.name}"
        return helpers.use(helpers.once(role, lambda: helpers.numbers(role, present)))


def cell_type(column: Column, site: Site) -> TypeName:
    dialect, kind = site.dialect, column.type
    if column.target:
        return TypeName(dialect.type_of(column.target, _qualifier(column.target, site)))
    if kind.kind == "text":
        return TypeName("const char*")
    if kind.name == "size_t" and kind.integer:
        return TypeName(dialect.size_t, includes=(STDDEF,))
    if kind.integer and kind.integer.is_exact_width:
        return TypeName(dialect.integer(kind.integer), includes=(STDINT,))
    return TypeName(*around_name(kind.name), signatures.includes(kind.name))


def cell_literal(column: Column, cell: Cell, site: Site) -> Expression:
    if column.target:
        member = column.target.by_word[cell.text]
        site.file.needs_definition.add(column.target)
        return _qualifier(column.target, site) + site.dialect.enumerator(column.target, member)
    match column.type.kind:
        case "text":
            return StringLiteral(cell.text)
        case "char":
            return character_literal(cell.text)
        case "integer":
            is_decimal = cell.text.removeprefix("-").isdigit()
            return integer_literal(int(cell.value), hexadecimal=not is_decimal)
        case "real":
            point = ".0" if cell.text.removeprefix("-").isdigit() else ""
            return cell.text + point + ("f" if column.type.name == "float" else "")
        case "bool":
            site.include(STDBOOL)
            return cell.text
        case _:
            return with_block_comments(
                cell.text
            )  # A // comment would swallow the rest of the line.


def _qualifier(target: Enum, site: Site) -> str:
    """What leads from the site's namespace to that of `target`. Macros are in none."""
    is_declared = target.is_type or target.owned
    if target.scope == site.enum.scope or not is_declared:
        return ""
    return namespace_qualifier(target)


def cell_table(helpers: Helpers, column: Column, filled: tuple[tuple[Member, Cell], ...]) -> str:
    site = helpers.site

    def make() -> str:
        element = _element_type(column, [cell for _, cell in filled], site)
        site.include(*element.includes, always=True)
        lines = [(cell_literal(column, cell, site), member.identifier) for member, cell in filled]
        return helpers.constant("rows", f"{column.name}_cells", element.before, CellRows(lines))

    return helpers.use(helpers.once((column, filled), make))


def _element_type(column: Column, own: list[Cell], site: Site) -> TypeName:
    """Integers are kept in as few bytes as they need."""
    if declared := column.type.integer:
        numbers = [int(cell.value) for cell in own]
        for kind in _NARROW_TYPES:
            fits = kind.lowest <= min(numbers) and max(numbers) <= kind.highest
            if fits and kind.bits < declared.bits:
                return TypeName(kind.name)
    return cell_type(column, site)


def check_cell_width(column: Column, more: Iterable[Cell], site: Site) -> None:
    """Stop the compile where `int` or `size_t` is too narrow for the cells."""
    kind = column.type.integer
    if kind is None or kind.name not in ("int", "unsigned", "unsigned int", "size_t"):
        return
    numbers = [int(cell.value) for cell in (*column.given.values(), column.default, *more) if cell]
    bits = max(((~n if n < 0 else n).bit_length() + kind.signed for n in numbers), default=0)
    if bits > 16:
        name = site.private.fresh_outside(f"{site.enum.stem}_{column.name}_fits_its_type")
        site.add("checks", WidthCheck(name, cell_type(column, site).before, 8 if bits > 32 else 4))
