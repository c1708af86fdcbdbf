"""From a text to the member that has it in a column: a chain, or a hash."""

from dataclasses import dataclass
from functools import cached_property

from enumsmith.lookup import strategy
from enumsmith.lookup.strategy import Lookup, Strategy
from enumsmith.model.enums import Column, Matching, Spelling
from enumsmith.targets.c.code import Code, Discard, Expression, Prototype, Return, Statements
from enumsmith.targets.c.dialect import STDBOOL, STDDEF
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups import chains, hashing
from enumsmith.targets.c.lookups.by_value import HandOver
from enumsmith.targets.c.lookups.chains import Memcmp, TextTest, ViewEquals


class ParserHead(Prototype, template="by_text.j2"):
    usual_input = "text"
    doc = "Parses `{input}[0..{size})`. On failure, returns false and leaves `{out}` as it was."
    includes = (STDBOOL, STDDEF)


class SetOut(Code, template="by_text.j2"):
    """Hands a value over as a parser with the usual signature does."""

    out: str
    value: Expression


@dataclass(frozen=True)
class TextLookup:
    helpers: Helpers
    column: Column
    matching: Matching
    strategy: Strategy
    may_use_tables: bool

    @cached_property
    def spellings(self) -> list[Spelling]:
        """Without those that another spelling of the same value makes needless."""
        every = self.helpers.site.enum.spellings(self.column, self.matching)
        certain = {text for text, member in every if member.condition is None}
        kept: dict[tuple[str, str | None], Spelling] = {}
        for spelling in every:
            if spelling.member.condition is None or spelling.text not in certain:
                kept.setdefault((spelling.text, spelling.member.condition), spelling)
        return list(kept.values())

    @property
    def may_be_empty(self) -> bool:
        """Then a chain may not read its input, which would be a warning."""
        return not hashing.hashable(self.spellings)

    def hash_helper(self) -> str | None:
        """A parser with the usual signature, or None if the lookup is to be a chain."""
        keys = len(hashing.hashable(self.spellings))
        if strategy.choose(Lookup("text", self.strategy, keys, self.may_use_tables)) != "hash":
            return None
        hashed = hashing.lookup(
            self.helpers, self.column, self.spellings, self.matching.ignore_case
        )
        if hashed is None:
            return None
        body = [hashed.code]
        if hashed.rest:
            body.append(self._private_chain(hashed.rest))
        return self.helpers.function("find", ParserHead, [*body, Return("false")], hashed.tables)

    def chain_helper(self) -> str:
        local = self.helpers.site.local
        body = [self._private_chain(self.spellings), Return("false")]
        if self.may_be_empty:
            body.insert(0, Discard([local["text"], local["size"], local["out"]]))
        return self.helpers.function("find", ParserHead, body)

    def public_chain(
        self, text: str, size: Expression, found: HandOver, comparison: type[TextTest]
    ) -> Code:
        test = None if self.matching.ignore_case else comparison
        return chains.chain(self.helpers, self.spellings, text, size, found, test, public=True)

    def _private_chain(self, spellings: list[Spelling]) -> Code:
        local = self.helpers.site.local
        test: type[TextTest] | None = ViewEquals if self.helpers.constexpr else Memcmp
        if self.matching.ignore_case:
            test = None

        def found(value: Expression) -> Statements:
            return [SetOut(local["out"], value)]

        text, size = local["text"], local["size"]
        return chains.chain(self.helpers, spellings, text, size, found, test, public=False)
