"""From a text to the member that has it in a column: a chain, or a hash."""

from dataclasses import dataclass, replace
from functools import cached_property

from enumsmith.lookup import Lookup, Strategy, choose_algorithm
from enumsmith.model import LABEL_COLUMN, Matching, Spelling
from enumsmith.schema.shapes import Boolean, Choice, Fields, Key, ListOf
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code, Expression, ResultCode, Statements
from enumsmith.targets.c.code.prototypes import Prototype
from enumsmith.targets.c.code.statements import Discard, Return
from enumsmith.targets.c.language.dialect import STDBOOL, STDDEF
from enumsmith.targets.c.lookups import chains, hashing

MATCH_OPTIONS = (
    Key("match", ListOf(Choice("identifier", "label")), "The spellings accepted, in order."),
    Key("ignore_case", Boolean(), "ASCII letters match in either case."),
)


def matching_of(options: Fields) -> Matching:
    sources = options.values("match") or ("label",)
    return Matching(sources, options.get("ignore_case", False), options.get("column", LABEL_COLUMN))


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

    def statements(
        self, source: chains.TextInput, found: ResultCode, out: str | None
    ) -> Statements:
        """They go on if the text is no spelling. `out` is a parameter that only `found` uses."""
        hashable = hashing.hashable(self.spellings)
        optimize = self.helpers.site.file.optimize
        lookup = Lookup("text", self.strategy, len(hashable), self.may_use_tables, optimize)
        if choose_algorithm(lookup) == "hash":
            opening, sized = chains.measured(self.helpers, source)
            column = self.helpers.site.enum.by_column[self.matching.column]
            hashed = hashing.lookup(
                self.helpers, column, self.spellings, sized, found, self.matching.ignore_case
            )
            if hashed:
                taken = {spelling.text for spelling in hashable}
                rest = [spelling for spelling in self.spellings if spelling.text not in taken]
                return [*opening, *hashed, *self._chain(rest, sized, found)]
        chain = self._chain(self.spellings, source, found)
        if hashable:
            return chain
        # The chain may be empty, or may not read its input, which would be a warning.
        return [Discard([name for name in (source.text, source.size, out) if name]), *chain]

    def helper(self) -> str:
        """A private parser with the usual signature."""
        local = self.helpers.site.local
        source = chains.TextInput(local["text"], local["size"], local, self.helpers.constexpr)
        inner = replace(self, helpers=self.helpers.inside)
        target = local["out"] if self.helpers.site.dialect.cpp else "*" + local["out"]
        body = inner.statements(source, lambda value: [SetOut(target, value)], local["out"])
        return self.helpers.function("find", ParserHead, [*body, Return("false")])

    def _chain(
        self, spellings: list[Spelling], source: chains.TextInput, found: ResultCode
    ) -> Statements:
        by_library = self.strategy == "strcmp" or not self.may_use_tables
        return chains.chain(
            self.helpers, spellings, source, found, self.matching.ignore_case, by_library
        )
