"""From a text to the member that has it in a column: a chain of comparisons, or a perfect hash."""

from copy import copy
from itertools import groupby
from typing import ClassVar, NamedTuple

from enumsmith import lookup
from enumsmith.lookup import Lookup, Strategy, TextHash
from enumsmith.model import Matching, Spelling, all_of, any_of
from enumsmith.targets.c import lookup_tables as tables
from enumsmith.targets.c.builder import Helpers, SharedHelper
from enumsmith.targets.c.lookup_tables import HelperGroup, Names
from enumsmith.targets.c.nodes import (
    Arm,
    Call,
    Code,
    Discard,
    Expression,
    Prototype,
    ResultCode,
    Return,
    Statements,
    StringLiteral,
)
from enumsmith.targets.c.syntax import STDBOOL, STDDEF, STRING, STRING_H, STRING_VIEW, Locals

_HASH_HELPERS = (
    *("text_plan", "length_range", "no_key", "chunk_at", "hash_chunk", "hash_text"),
    *("diff_at", "chunk_offset", "diff_vectors", "diff_bits"),
)


class TextInput(NamedTuple):
    """The text that a function parses."""

    text: str
    size: str | None  # None if it ends at its NUL.
    local: Locals
    constexpr: bool


class ParserHead(Prototype, template="by_text.j2"):
    usual_input = "text"
    doc = "Parses `{input}[0..{size})`. On failure, returns false and leaves `{out}` as it was."
    includes = (STDBOOL, STDDEF)


class SetOut(Code, template="by_text.j2"):
    """Returns a value as a parser with the usual signature does."""

    target: str
    value: Expression


class LibraryEquals(Code, template="by_text.j2"):
    """By memcmp if the input has a size, and else by strcmp."""

    input: TextInput
    spelling: str
    bytes: int


class ViewEquals(Code, template="by_text.j2"):
    spelling: str


class MakeView(Code, template="by_text.j2"):
    input: TextInput


class Measure(Code, template="by_text.j2"):
    name: str
    length: Call


class Chain(Code, template="by_text.j2"):
    links: list[Arm]  # An `if` for each member, with a test for each of its spellings.
    brackets: bool  # Around each of several tests.


class TextEquals(SharedHelper, template="by_text.j2"):
    specifiers: str
    ignore_case: bool


class Length(SharedHelper, template="by_text.j2"):
    specifiers: str


class TextHashing(HelperGroup, template="text_hash.j2"):
    """The hashing code, which is the same for every enum.

    Each enum has a plan: a row of numbers that the compiler folds into this code.
    """

    # These parts are emitted only if some enum of the file needs them.
    any_case: bool = False
    loops: bool = False
    has_vectors: bool = False
    # The steps are written out, since a loop would keep the compiler from inlining early.
    most_samples: int = 1
    most_chunks: int = 1
    room_for_samples: ClassVar[int] = lookup.MOST_SAMPLES

    def serve(self, layout: TextHash, any_case: bool) -> None:
        self.any_case |= any_case
        for length_range, sampling in zip(layout.ranges, layout.samplings, strict=True):
            self.loops |= sampling.offsets is None
            self.has_vectors |= length_range.width > 8
            self.most_samples = max(self.most_samples, len(sampling.offsets or ()))
            self.most_chunks = max(self.most_chunks, length_range.chunks)


class KeyFinder(HelperGroup, template="text_hash.j2"):
    """It searches a pool of one page."""


class TextPlan(Code, template="text_hash.j2"):
    layout: TextHash
    table: tables.SlotPlan
    any_case: bool


class KeySet(Code, template="text_hash.j2"):
    pool: tables.Pool
    slots: str
    plan: TextPlan


class FindKeyHead(Prototype, template="text_hash.j2"):
    usual_input = "text"


class FindPagedKey(Code, template="text_hash.j2"):
    names: Names
    plan: str
    slots: str
    ranges: int
    text_at: str
    sizes: str


class IfKey(Code, template="text_hash.j2"):
    keys: str  # A key set for `finder`, or else a function that searches several pages.
    finder: str | None
    input: TextInput
    no_key: str
    body: Statements


class TextLookup:
    def __init__(
        self,
        helpers: Helpers,
        matching: Matching,
        strategy: Strategy = "auto",
        may_use_tables: bool = True,
    ) -> None:
        self.helpers = helpers
        self.site = site = helpers.site
        self.column = site.enum.by_column[matching.column]
        self.any_case = matching.ignore_case
        self.spellings = _without_repeats(site.enum.spellings(matching))
        # A table cannot hold a member that may be absent, and an empty text has no chunk to read.
        self.hashable = [s for s in self.spellings if s.text and s.member.condition is None]
        asked = Lookup("text", strategy, len(self.hashable), may_use_tables, site.file.optimize)
        self.is_hashed = lookup.choose_algorithm(asked) == "hash"  # Unless no hash is found.
        # The standard functions compare, though their header is then needed.
        self.by_library = strategy == "strcmp" or not may_use_tables
        # A fragment must not ask its host for one more header when its enum's size changes,
        # and a hash must serve a CUDA device, which cannot call the library's comparison.
        self.avoids_views = site.dialect.fragment or self.is_hashed or strategy == "hash"

    def statements(self, source: TextInput, found: ResultCode, out: str | None) -> Statements:
        """They fall through on an unknown text. `out` is a parameter that only `found` uses."""
        if self.is_hashed:
            opening, sized = with_size(self.helpers, source)
            if hashed := self._hashed(sized, found):
                rest = [s for s in self.spellings if s.member.condition or not s.text]
                return [*opening, hashed, *self._chain(rest, sized, found)]
        chain = self._chain(self.spellings, source, found)
        if self.hashable:
            return chain
        # The chain may be empty, or may not read its input, which would leave parameters unused.
        return [Discard([name for name in (source.text, source.size, out) if name]), *chain]

    def helper(self) -> str:
        """A private parser with the usual signature."""
        local, inner = self.site.local, copy(self)
        inner.helpers = self.helpers.inside
        source = TextInput(local["text"], local["size"], local, self.helpers.constexpr)
        target = local["out"] if self.site.dialect.cpp else "*" + local["out"]
        body = inner.statements(source, lambda value: [SetOut(target, value)], local["out"])
        return self.helpers.function("find", ParserHead, [*body, Return("false")])

    def _chain(self, spellings: list[Spelling], source: TextInput, found: ResultCode) -> Statements:
        if not spellings:
            return []
        site, kind = self.site, self._comparison(source)
        opening: list[Code] = []
        equals = ""  # Our own helper, if it is the one that compares.
        if kind is ViewEquals:
            site.include(STRING_VIEW)
            opening = [MakeView(source)]
        elif kind is LibraryEquals:
            site.include(STRING_H)
        else:
            opening, source = with_size(self.helpers, source)
            equals = self._equals(spellings)
        if opening and all(spelling.member.condition for spelling in spellings):
            opening.append(Discard([source.local["view" if kind is ViewEquals else "length"]]))

        def test(text: str) -> Code:
            if kind is ViewEquals:
                return ViewEquals(text)
            size = len(text.encode())
            if kind is LibraryEquals:
                return LibraryEquals(source, text, size)
            return Call(equals, [source.text, source.size or "", StringLiteral(text), str(size)])

        links = [
            Arm([test(s.text) for s in own], found(site.enumerator(member)), member.condition)
            for member, own in groupby(spellings, lambda spelling: spelling.member)
        ]
        return [*opening, Chain(links, brackets=kind is LibraryEquals and bool(source.size))]

    def _comparison(self, source: TextInput) -> type[Code]:
        """A helper of our own needs no header, and can be constexpr."""
        has_views = self.site.dialect.at_least("c++17")
        if self.any_case:
            return TextEquals
        if self.by_library and not source.constexpr:
            return LibraryEquals
        if has_views and (self.by_library or not self.avoids_views):
            return ViewEquals
        if source.size is None and not (has_views or source.constexpr):
            return LibraryEquals
        return TextEquals

    def _equals(self, spellings: list[Spelling]) -> str:
        site = self.site
        site.include(STDDEF)
        condition = all_of(site.condition, any_of(*(s.member.condition for s in spellings)))
        users = Helpers(site.under(condition), self.helpers.outside)
        role = "equals_any_case" if self.any_case else "equals"
        # C90 has no `inline`, and a fragment's own function always uses the helper.
        is_c_fragment = site.dialect.fragment and not site.dialect.cpp
        specifiers = "static" if is_c_fragment else users.specifiers
        return users.shared(role, lambda name: TextEquals(name, specifiers, self.any_case))[0]

    def _hashed(self, source: TextInput, found: ResultCode) -> IfKey | None:
        """Finds the hashable spellings in an input that has a size. None if no hash is found."""
        helpers, cell = self.helpers, self.column.text
        # The column's cells come first, in order, so that a to-string function can use the pool.
        keys = sorted(
            self.hashable, key=lambda s: bool(s.member.same_as) or s.text != cell(s.member)
        )
        made = helpers.once((tuple(keys), self.any_case), lambda: self._key_tables(keys))
        if made is None:
            return None
        name, is_paged, key_rows = made
        finder = None if is_paged else _key_finder(helpers)["find_key"]
        key = source.local["key"]
        row = f"{helpers.use(key_rows)}[{key}]" if key_rows else key
        body = found(tables.member_at(helpers, row, tables.row_members(self.site.enum)))
        return IfKey(helpers.use(name), finder, source, _hasher(helpers)[0]["no_key"], body)

    def _key_tables(self, keys: list[Spelling]) -> tuple[str, bool, str | None] | None:
        """What holds the keys; whether it has pages; and their rows, unless those are in order."""
        helpers, site, column = self.helpers.inside, self.site, self.column
        encoded = [key.text.encode() for key in keys]
        layout = lookup.plan_text_hash(encoded, widest=8 if self.any_case else 16)
        if layout is None:
            return None
        names, hashing = _hasher(helpers)
        hashing.serve(layout, self.any_case)
        are_cells = all(key.text == column.text(key.member) for key in keys)
        pool = tables.text_pool(
            helpers, column.name if are_cells else "spelling", keys, padded=True
        )
        slots, table = tables.slot_table(helpers, "text", layout.table)
        plan = TextPlan(layout, table, self.any_case)
        row_of = {member.word: row for row, member in enumerate(tables.row_members(site.enum))}
        rows = [row_of[site.canonical(key.member)] for key in keys]
        key_rows = None if rows == list(range(len(keys))) else helpers.numbers("key_rows", rows)
        if pool.page_shift is None:
            set_type = site.dialect.struct(_key_finder(helpers)["key_set"])
            key_set = helpers.constant("numbers", "keys", set_type, KeySet(pool, slots, plan), "")
            return key_set, False, key_rows
        plan_type = site.dialect.struct(names["text_plan"])
        plan_name = helpers.constant("numbers", "text_plan", plan_type, plan, "")
        sizes = helpers.numbers("key_sizes", [len(text) for text in encoded])
        text_at = tables.text_at(helpers, pool)
        body = FindPagedKey(names, plan_name, slots, len(layout.ranges), text_at, sizes)
        return helpers.function("find_key", FindKeyHead, [body]), True, key_rows


def _without_repeats(spellings: list[Spelling]) -> list[Spelling]:
    """Without those that another spelling of the same value makes needless."""
    certain = {text for text, member in spellings if member.condition is None}
    kept: dict[tuple[str, str | None], Spelling] = {}
    for spelling in spellings:
        if spelling.member.condition is None or spelling.text not in certain:
            kept.setdefault((spelling.text, spelling.member.condition), spelling)
    return list(kept.values())


def with_size(helpers: Helpers, source: TextInput) -> tuple[list[Code], TextInput]:
    """Any statement that measures the input, and the input with its size."""
    if source.size is not None:
        return [], source
    site, name = helpers.site, source.local["length"]
    site.include(STDDEF)
    if site.dialect.at_least("c++17"):
        site.include(STRING)
        function = "std::char_traits<char>::length"
    elif source.constexpr:
        function, _ = helpers.shared("length_of", lambda own: Length(own, helpers.specifiers))
    else:
        site.include(STRING_H)
        function = "strlen"
    return [Measure(name, Call(function, [source.text]))], source._replace(size=name)


def _hasher(helpers: Helpers) -> tuple[Names, TextHashing]:
    def make() -> tuple[Names, TextHashing]:
        helpers.site.include(STDBOOL)
        uses = tables.probe_helpers(helpers.inside, for_texts=True)
        return tables.shared_group(helpers, TextHashing, _HASH_HELPERS, uses)

    return helpers.once(("hasher", helpers.outside), make)


def _key_finder(helpers: Helpers) -> Names:
    roles = ("find_key", "key_set", "find_in_range")
    return tables.shared_group(helpers, KeyFinder, roles, _hasher(helpers.inside)[0])[0]
