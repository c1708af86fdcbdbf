"""From a text to the member that has it in a column: a chain of comparisons, or a perfect hash."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import ClassVar, NamedTuple

from enumsmith.lookup import (
    MOST_SAMPLES,
    Lookup,
    Strategy,
    TextHash,
    choose_algorithm,
    plan_text_hash,
)
from enumsmith.model import Column, Matching, Spelling, all_of, any_of
from enumsmith.targets.c.builder import Helpers, SharedHelper, Site
from enumsmith.targets.c.lookup_tables import (
    Pool,
    ProbeNames,
    SlotPlan,
    member_at,
    probe_helpers,
    row_members,
    slot_table,
    text_at,
    text_pool,
)
from enumsmith.targets.c.nodes import (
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
from enumsmith.targets.c.syntax import (
    STDBOOL,
    STDDEF,
    STRING,
    STRING_H,
    STRING_VIEW,
    Dialect,
    Locals,
)

_HASH_HELPERS = (
    *("length_range", "no_key", "chunk_at", "hash_chunk", "hash_text"),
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


@dataclass(frozen=True)
class TextLookup:
    helpers: Helpers
    matching: Matching
    strategy: Strategy
    may_use_tables: bool

    @cached_property
    def spellings(self) -> list[Spelling]:
        """Without those that another spelling of the same value makes needless."""
        every = self.helpers.site.enum.spellings(self.matching)
        certain = {text for text, member in every if member.condition is None}
        kept: dict[tuple[str, str | None], Spelling] = {}
        for spelling in every:
            if spelling.member.condition is None or spelling.text not in certain:
                kept.setdefault((spelling.text, spelling.member.condition), spelling)
        return list(kept.values())

    @property
    def is_hashed(self) -> bool:
        """Unless no hash is found."""
        count, optimize = len(_hashable(self.spellings)), self.helpers.site.file.optimize
        lookup = Lookup("text", self.strategy, count, self.may_use_tables, optimize)
        return choose_algorithm(lookup) == "hash"

    def statements(self, source: TextInput, found: ResultCode, out: str | None) -> Statements:
        """They fall through on an unknown text. `out` is a parameter that only `found` uses."""
        hashable = _hashable(self.spellings)
        if self.is_hashed:
            opening, sized = with_size(self.helpers, source)
            column = self.helpers.site.enum.by_column[self.matching.column]
            hashed = _hash_lookup(
                self.helpers, column, self.spellings, sized, found, self.matching.ignore_case
            )
            if hashed:
                taken = {spelling.text for spelling in hashable}
                rest = [spelling for spelling in self.spellings if spelling.text not in taken]
                return [*opening, *hashed, *self._chain(rest, sized, found)]
        chain = self._chain(self.spellings, source, found)
        if hashable:
            return chain
        # The chain may be empty, or may not read its input, which would leave parameters unused.
        return [Discard([name for name in (source.text, source.size, out) if name]), *chain]

    def helper(self) -> str:
        """A private parser with the usual signature."""
        local = self.helpers.site.local
        source = TextInput(local["text"], local["size"], local, self.helpers.constexpr)
        inner = replace(self, helpers=self.helpers.inside)
        target = local["out"] if self.helpers.site.dialect.cpp else "*" + local["out"]
        body = inner.statements(source, lambda value: [SetOut(target, value)], local["out"])
        return self.helpers.function("find", ParserHead, [*body, Return("false")])

    def _chain(self, spellings: list[Spelling], source: TextInput, found: ResultCode) -> Statements:
        by_library = self.strategy == "strcmp" or not self.may_use_tables
        return _chain_lookup(
            self.helpers, spellings, source, found, self.matching.ignore_case, by_library
        )


class TextTest(Code):
    text: str
    size: str | None
    spelling: str
    bytes: int


class Strcmp(TextTest, template="by_text.j2"):
    pass


class Memcmp(TextTest, template="by_text.j2"):
    pass


class ViewEquals(TextTest, template="by_text.j2"):
    pass


class MakeView(Code, template="by_text.j2"):
    name: str
    text: str
    size: str | None


class Measure(Code, template="by_text.j2"):
    name: str
    length: Call


class Link(NamedTuple):
    """One `if`, with a test for each of a member's spellings."""

    tests: list[Code]
    body: Statements
    condition: str | None


class Chain(Code, template="by_text.j2"):
    links: list[Link]
    brackets: bool  # Around each of several tests.


class TextEquals(SharedHelper, template="by_text.j2"):
    specifiers: str
    ignore_case: bool


class Length(SharedHelper, template="by_text.j2"):
    specifiers: str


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


def _chain_lookup(
    helpers: Helpers,
    spellings: list[Spelling],
    source: TextInput,
    found: ResultCode,
    ignore_case: bool,
    by_library: bool,
) -> Statements:
    """`by_library` asks for the standard functions, though their header is then needed."""
    site = helpers.site
    if not spellings:
        return []
    kind = None if ignore_case else _comparison(site.dialect, source, by_library)
    opening: list[Code] = []
    matcher = ""
    if kind is ViewEquals:
        site.include(STRING_VIEW)
        opening = [MakeView(source.local["view"], source.text, source.size)]
        source = source._replace(text=source.local["view"], size=None)
    elif kind:
        site.include(STRING_H)
    else:
        opening, source = with_size(helpers, source)
        matcher = _matcher(site, spellings, helpers.outside, ignore_case)
    if opening and all(spelling.member.condition for spelling in spellings):
        opening.append(Discard([source.size or source.text]))

    def test(spelling: str) -> Code:
        size = len(spelling.encode())
        if kind:
            return kind(source.text, source.size, spelling, size)
        return Call(matcher, [source.text, source.size or "", StringLiteral(spelling), str(size)])

    links = [
        Link([test(s.text) for s in own], found(site.enumerator(member)), member.condition)
        for member, own in groupby(spellings, lambda spelling: spelling.member)
    ]
    return [*opening, Chain(links, brackets=kind is Memcmp)]


def _comparison(dialect: Dialect, source: TextInput, by_library: bool) -> type[TextTest] | None:
    """None stands for a helper of our own, which needs no header and can be constexpr."""
    has_views = dialect.at_least("c++17")
    if by_library and not source.constexpr:
        return Strcmp if source.size is None else Memcmp
    # A fragment must not ask its host for one more header when the enum's size changes its form.
    if has_views and (by_library or not dialect.fragment):
        return ViewEquals
    if source.size is None and not (has_views or source.constexpr):
        return Strcmp
    return None


def _matcher(site: Site, spellings: list[Spelling], outside: bool, ignore_case: bool) -> str:
    site.include(STDDEF)
    condition = all_of(site.condition, any_of(*(s.member.condition for s in spellings)))
    users = Helpers(site.under(condition), outside)
    role = "equals_any_case" if ignore_case else "equals"
    # C90 has no `inline`, and a fragment's own function always uses the helper.
    specifiers = "static" if site.dialect == Dialect("c", fragment=True) else users.specifiers
    return users.shared(role, lambda name: TextEquals(name, specifiers, ignore_case))[0]


class TextHashing(SharedHelper, template="text_hash.j2"):
    """The hashing code, which is the same for every enum. `name` is that of the plan's type.

    Each enum has a plan: a row of numbers that the compiler folds into this code.
    """

    specifiers: str
    constant: str  # The specifiers of a constant.
    prober: ProbeNames
    linkage: str
    names: dict[str, str]  # By role.
    # These parts are emitted only if some enum of the file needs them.
    any_case: bool = False
    loops: bool = False
    has_vectors: bool = False
    # The steps are written out, since a loop would keep the compiler from inlining early.
    most_samples: int = 1
    most_chunks: int = 1
    room_for_samples: ClassVar[int] = MOST_SAMPLES


class HashNames(NamedTuple):
    """The shared helpers, as the code of one enum spells them."""

    plan: str
    probe: str
    no_key: str
    hash_text: str
    length_range: str
    diff_bits: str


class KeyFinder(SharedHelper, template="text_hash.j2"):
    specifiers: str
    key_set: str
    in_range: str
    hasher: HashNames


class TextPlan(Code, template="text_hash.j2"):
    layout: TextHash
    table: SlotPlan
    any_case: bool


class KeySet(Code, template="text_hash.j2"):
    pool: Pool
    slots: str
    plan: TextPlan


class FindInSet(Code, template="text_hash.j2"):
    finder: str
    key_set: str
    text: str
    size: str


class FindKeyHead(Prototype, template="text_hash.j2"):
    usual_input = "text"


class FindPagedKey(Code, template="text_hash.j2"):
    hasher: HashNames
    plan: str
    slots: str
    ranges: int
    text_at: str
    sizes: str


class IfKey(Code, template="text_hash.j2"):
    key: Code
    no_key: str
    body: Statements


class Keys(NamedTuple):
    """An enum's keys, ready to be searched."""

    name: str  # Of a function if they fill several pages, and else of a key set.
    is_paged: bool
    rows: str | None  # Each key's row, unless that is its own position.


def _hashable(spellings: list[Spelling]) -> list[Spelling]:
    """A table cannot hold a member that may be absent, and an empty text has no chunk to read."""
    return [s for s in spellings if s.text and s.member.condition is None]


def _hash_lookup(
    helpers: Helpers,
    column: Column,
    spellings: list[Spelling],
    source: TextInput,
    found: ResultCode,
    any_case: bool,
) -> Statements | None:
    """Finds the hashable spellings in an input that has a size. None if no hash is found."""
    # The column's cells come first, in order, so that a to-string function can use the same pool.
    ordered = sorted(
        _hashable(spellings),
        key=lambda s: s.member.same_as is not None or s.text != column.text(s.member),
    )
    keys = helpers.once(
        (tuple(ordered), any_case), lambda: _hashed_keys(helpers.inside, column, ordered, any_case)
    )
    if keys is None:
        return None
    assert source.size
    search: Code = Call(helpers.use(keys.name), [source.text, source.size])
    if not keys.is_paged:
        search = FindInSet(
            _key_finder(helpers)[0], helpers.use(keys.name), source.text, source.size
        )
    key = source.local["key"]
    row = f"{helpers.use(keys.rows)}[{key}]" if keys.rows else key
    body = found(member_at(helpers, row, row_members(helpers.site.enum)))
    return [IfKey(search, _hasher(helpers)[0].no_key, body)]


def _hashed_keys(
    helpers: Helpers, column: Column, keys: list[Spelling], any_case: bool
) -> Keys | None:
    site = helpers.site
    encoded = [key.text.encode() for key in keys]
    layout = plan_text_hash(encoded, widest=8 if any_case else 16)
    if layout is None:
        return None
    hasher, code = _hasher(helpers)
    code.any_case |= any_case
    code.loops |= any(sampling.offsets is None for sampling in layout.samplings)
    code.most_samples = max(code.most_samples, *(len(s.offsets or ()) for s in layout.samplings))
    code.most_chunks = max(
        code.most_chunks, *(length_range.chunks for length_range in layout.ranges)
    )
    code.has_vectors |= any(length_range.width > 8 for length_range in layout.ranges)

    are_cells = all(key.text == column.text(key.member) for key in keys)
    pool = text_pool(helpers, column.name if are_cells else "spelling", keys, padded=True)
    slots, table = slot_table(helpers, "text_slots", layout.table)
    plan = TextPlan(layout, table, any_case)
    key_rows = _key_rows(helpers, keys)
    if pool.page_shift is None:
        key_set = site.dialect.struct(_key_finder(helpers)[1])
        named = helpers.constant("numbers", "keys", key_set, KeySet(pool, slots, plan), "")
        return Keys(named, False, key_rows)
    named = helpers.constant("numbers", "text_plan", site.dialect.struct(hasher.plan), plan, "")
    sizes = helpers.numbers("key_sizes", [len(text) for text in encoded])
    body = FindPagedKey(hasher, named, slots, len(layout.ranges), text_at(helpers, pool), sizes)
    return Keys(helpers.function("find_key", FindKeyHead, [body]), True, key_rows)


def _key_rows(helpers: Helpers, keys: list[Spelling]) -> str | None:
    row_of = {member.word: row for row, member in enumerate(row_members(helpers.site.enum))}
    numbers = [row_of[helpers.site.canonical(key.member)] for key in keys]
    return None if numbers == list(range(len(keys))) else helpers.numbers("key_rows", numbers)


def _hasher(helpers: Helpers) -> tuple[HashNames, TextHashing]:
    helpers.site.include(STDBOOL)
    prober = probe_helpers(helpers.inside, for_texts=True)

    def make(name: str) -> TextHashing:
        names = {role: helpers.site.private.fresh(role) for role in _HASH_HELPERS}
        return TextHashing(
            name, helpers.specifiers, helpers.scalar_specifiers, prober, helpers.linkage, names
        )

    plan, code = helpers.shared("text_plan", make)
    scope = plan.removesuffix(code.name)
    spelt = (
        scope + code.names[role] for role in ("no_key", "hash_text", "length_range", "diff_bits")
    )
    hasher = HashNames(plan, prober.probe, *spelt)
    return hasher, code


def _key_finder(helpers: Helpers) -> tuple[str, str]:
    """The function that searches a pool of one page, and the type of its first argument."""

    def make(name: str) -> KeyFinder:
        key_set, in_range = map(helpers.site.private.fresh, ["key_set", "find_in_range"])
        return KeyFinder(name, helpers.specifiers, key_set, in_range, _hasher(helpers.inside)[0])

    finder, code = helpers.shared("find_key", make)
    return finder, finder.removesuffix(code.name) + code.key_set
