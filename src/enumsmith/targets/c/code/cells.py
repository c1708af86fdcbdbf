"""A column's type and its cells, as C and C++ spell them."""

from collections.abc import Iterable

from enumsmith.model import Cell, Column, Enum
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.nodes import Code, Expression
from enumsmith.targets.c.code.prototypes import TypeName
from enumsmith.targets.c.code.statements import StringLiteral
from enumsmith.targets.c.language import signatures
from enumsmith.targets.c.language.dialect import STDBOOL, STDDEF, STDINT, scope
from enumsmith.targets.c.language.syntax import (
    around_name,
    character_literal,
    integer_literal,
    with_block_comments,
)


class WidthCheck(Code, template="tables.j2"):
    name: str
    type: str
    bytes: int


def type_of(column: Column, site: Site) -> TypeName:
    dialect, kind = site.dialect, column.type
    if column.target:
        return TypeName(dialect.type_of(column.target, _scope(column.target, site)))
    if kind.kind == "text":
        return TypeName("const char*")
    if kind.name == "size_t" and kind.integer:
        return TypeName(dialect.size_t, includes=(STDDEF,))
    if kind.integer and kind.integer.is_exact_width:
        return TypeName(dialect.integer(kind.integer), includes=(STDINT,))
    return TypeName(*around_name(kind.name), signatures.includes(kind.name))


def _scope(target: Enum, site: Site) -> str:
    """What leads from the site's namespace to that of `target`. Macros are in none."""
    is_declared = target.is_type or target.owned
    if target.namespace == site.enum.namespace or not is_declared:
        return ""
    return scope(target)


def literal(column: Column, cell: Cell, site: Site) -> Expression:
    if column.target:
        member = column.target.by_word[cell.text]
        site.file.needs_definition.add(column.target)
        return _scope(column.target, site) + site.dialect.enumerator(column.target, member)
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
            return with_block_comments(cell.text)  # More code follows on its line.


def check_width(column: Column, more: Iterable[Cell], site: Site) -> None:
    """Stop the compile where `int` or `size_t` is too narrow for the cells."""
    kind = column.type.integer
    if kind is None or kind.name not in ("int", "unsigned", "unsigned int", "size_t"):
        return
    numbers = [int(cell.value) for cell in (*column.given.values(), column.default, *more) if cell]
    bits = max(((~n if n < 0 else n).bit_length() + kind.signed for n in numbers), default=0)
    if bits > 16:
        name = site.private.fresh_outside(f"{site.enum.stem}_{column.name}_fits_its_type")
        site.add("checks", WidthCheck(name, type_of(column, site).before, 8 if bits > 32 else 4))
