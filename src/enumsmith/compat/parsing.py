"""Texts that no longer parse as they did."""

from collections.abc import Iterator

from enumsmith.compat.breakage import STRINGS, Breakage, breaking
from enumsmith.compat.pairing import Successors, successors_of
from enumsmith.diagnostics import quote, quote_label
from enumsmith.model import LABEL_COLUMN, Enum, Matching, Member, Schema
from enumsmith.naming import fold_case


def label_parsers(schema: Schema, enum: Enum) -> set[Matching]:
    items = (item for output in schema.outputs for item in output.items)
    parsers = (item.matching for item in items if item.matching and enum in item.enums)
    return {matching for matching in parsers if matching.column == LABEL_COLUMN}


class ParseResults:
    """What each text parses to, under any of an enum's parsers."""

    def __init__(self, enum: Enum, parsers: set[Matching]) -> None:
        self.exact: dict[str, Member] = {}
        self.folded: dict[str, Member] = {}
        for matching in sorted(parsers or {Matching()}):
            into = self.folded if matching.ignore_case else self.exact
            into.update(enum.spellings(matching))

    def get(self, text: str) -> Member | None:
        return self.exact.get(text) or self.folded.get(fold_case(text))


def parser_breaks(old: Enum, new: Enum, successors: Successors) -> Iterator[Breakage]:
    """Each parser is judged by itself. An enum with none still has its stored spellings."""
    parsers = [
        (symbol.matching, successor.matching, successor)
        for symbol, own in successors.items()
        for successor in own
        if symbol.enum is old and symbol.matching and successor.matching
    ]
    for was, now, successor in parsers:
        if was.ignore_case and not now.ignore_case:
            message = f"{successor.describe()} no longer parses with 'ignore_case'"
            yield breaking(successor.at, message, STRINGS)
            now = now._replace(ignore_case=True)  # So that the one cause is reported once.
        if was.column == now.column:
            where = f" in {quote(successor.name)}" if len(parsers) > 1 else ""
            yield from _spelling_breaks(old, new, was, now, where)
    if not parsers:
        yield from _spelling_breaks(old, new, Matching(), Matching(), "")


def _spelling_breaks(
    old: Enum, new: Enum, old_matching: Matching, new_matching: Matching, where: str
) -> Iterator[Breakage]:
    successors = successors_of(old, new)
    before, after = ParseResults(old, {old_matching}), ParseResults(new, {new_matching})
    for text, member in (before.exact | before.folded).items():
        successor, now = successors.get(member.word), after.get(text)
        if successor and not successor.sentinel and successor.canonical != (now and now.canonical):
            fate = f"now parses to {quote(now.word)}" if now else "no longer parses"
            hint = None if now else f"add it to 'accept' of {quote(successor.word)}"
            yield breaking(successor.at, f"{quote_label(text)} {fate}{where}", STRINGS, hint=hint)
