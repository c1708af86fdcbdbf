"""Tables that printers and parsers share: the strings, and a perfect hash's slots."""

from collections.abc import Sequence
from typing import NamedTuple

from enumsmith.lookup import perfect, pool
from enumsmith.model.enums import Spelling
from enumsmith.targets.c.code import Code, Prototype
from enumsmith.targets.c.dialect import STDDEF
from enumsmith.targets.c.helpers import ArrayCode, Helpers
from enumsmith.targets.c.syntax import LONGEST_C_STRING, LONGEST_CPP_STRING


class TextRow(NamedTuple):
    text: str
    identifier: str


class GridArray(ArrayCode, template="tables.j2"):
    rows: list[TextRow]
    layout: pool.Grid


class PackedArray(ArrayCode, template="tables.j2"):
    rows: list[TextRow]
    layout: pool.Packed


class StringAtHead(Prototype, template="tables.j2"):
    usual_input = "index"


class StringAt(Code, template="tables.j2"):
    pool: str
    offsets: str | None
    shift: int | None  # Set if the pool has several rows.


class SlotIndex(Code, template="tables.j2"):
    """From the local `hash` to the local `index`."""

    table: str
    layout: perfect.PerfectHash
    clamped: bool  # Two slots could give an index past the last.


def slots(helpers: Helpers, layout: perfect.PerfectHash, role: str) -> tuple[SlotIndex, Code]:
    table = helpers.numbers(role, layout.slots)
    clamped = len(layout.bits) > 1 and (layout.last + 1).bit_count() > 1
    return SlotIndex(table.name, layout, clamped), table


def strings(helpers: Helpers, spellings: Sequence[Spelling], *, padded: bool = False) -> str:
    """The helper that gives the string at an index. If `padded`, any has the longest's room.

    Parsers are planned first and list the labels first, so a printer can mostly use their strings.
    """
    site = helpers.site
    texts = [spelling.text for spelling in spellings]
    known = site.file.pools.setdefault((site.enum, site.condition), [])
    for others, helper in known:
        if others[: len(texts)] == texts and not padded:
            return helper
    sizes = [len(text.encode()) for text in texts]
    limit = LONGEST_CPP_STRING if site.dialect.cpp else LONGEST_C_STRING
    layout = pool.arrange(sizes, limit, max(sizes) if padded else 0)
    rows = [TextRow(text, member.identifier) for text, member in spellings]
    specifiers, name = helpers.table("strings")
    tables: list[Code]
    if isinstance(layout, pool.Grid):
        tables = [GridArray(specifiers, name, rows, layout)]
        body = StringAt(name, None, None)
    else:
        offsets = helpers.numbers("offsets", layout.offsets)
        tables = [PackedArray(specifiers, name, rows, layout), offsets]
        body = StringAt(name, offsets.name, layout.shift if len(layout.rows) > 1 else None)
    site.include(STDDEF)
    helper = helpers.function("string", StringAtHead, [body], tables)
    known.append((texts, helper))
    return helper
