"""An enum's texts, in one block of characters. All its lookups share it where they can."""

from collections.abc import Sequence
from typing import NamedTuple

from enumsmith.lookup import paginate_pool, pool_offsets
from enumsmith.model import Spelling
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code
from enumsmith.targets.c.code.prototypes import Prototype
from enumsmith.targets.c.language.dialect import STDDEF
from enumsmith.targets.c.language.syntax import LONGEST_C_STRING, LONGEST_CPP_STRING


class TextRow(NamedTuple):
    text: str
    identifier: str
    starts_page: bool
    terminated: bool  # By a NUL that is written out.


class TextRows(Code, template="tables.j2"):
    rows: list[TextRow]
    padding: int


class TextAtHead(Prototype, template="tables.j2"):
    usual_input = "row"


class TextAt(Code, template="tables.j2"):
    pool: "Pool"


class Pool(NamedTuple):
    role: str
    texts: list[str]
    characters: str
    offsets: str  # In a single page, they have the end of the last text too.
    page_shift: int | None  # Set if there are several pages.


def pooled(helpers: Helpers, role: str, texts: Sequence[Spelling], *, padded: bool = False) -> Pool:
    """A pool that starts with these texts. If `padded`, any can be read at the longest's size.

    Parsers are planned first and list the labels first, so to_string can mostly use their pool.
    """
    wanted = [spelling.text for spelling in texts]
    known: list[tuple[Pool, bool]] = helpers.once("pools", list)
    for other, is_padded in known:
        fits = (
            is_padded and other.texts == wanted if padded else other.texts[: len(wanted)] == wanted
        )
        if fits:
            return other
    made = _new(helpers, role, texts, padded)
    known.append((made, padded))
    return made


def text_at(helpers: Helpers, texts: Pool) -> str:
    """The helper that gives the text at a position."""
    helpers.site.include(STDDEF)
    return helpers.once(
        texts.characters, lambda: helpers.function(texts.role, TextAtHead, [TextAt(texts)])
    )


def _new(helpers: Helpers, role: str, spellings: Sequence[Spelling], padded: bool) -> Pool:
    sizes = [len(spelling.text.encode()) for spelling in spellings]
    padding = max(sizes) if padded else 0
    limit = LONGEST_CPP_STRING if helpers.site.dialect.cpp else LONGEST_C_STRING
    offsets, bits = pool_offsets(sizes), 16  # The shared parser takes only one type.
    starts, extent, shift = set(), "[]", None
    if offsets[-1] + padding >= limit:
        pages = paginate_pool(sizes, limit, padding)
        offsets, bits, padding = pages.offsets, 0, 0
        starts, extent, shift = set(pages.starts[1:]), f"[][{pages.width}]", pages.shift
    rows = [
        # The longest text that there can be has a page to itself, and the literal's own NUL.
        TextRow(text, member.identifier, at in starts, sizes[at] < limit)
        for at, (text, member) in enumerate(spellings)
    ]
    name = "labels" if role == "label" else f"{role}_texts"
    characters = helpers.constant("rows", name, "char", TextRows(rows, padding), extent)
    offset_table = helpers.numbers(f"{role}_offsets", offsets, bits if padded else 0)
    return Pool(role, [row.text for row in rows], characters, offset_table, shift)
