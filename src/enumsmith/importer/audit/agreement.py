"""Compares each parser with the printer of its enum, which may be in another file."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from enumsmith.diagnostics import Position, counted, quote, quote_label
from enumsmith.importer.audit import findings
from enumsmith.importer.audit.findings import Findings
from enumsmith.importer.syntax.found import FoundEnum
from enumsmith.importer.tables import FoundTable
from enumsmith.model.naming import fold_case

_MOST_PRINTERS = 20
_MOST_SLIPS = 4


class Wording(NamedTuple):
    at: Position
    member: str
    value: Hashable
    text: str


class Vocabulary(NamedTuple):
    """All that the comparison needs of a table, which is small enough to pass between processes."""

    enum: str  # Its place.
    name: str
    source: str  # The place of its array, or else its own.
    parses: bool
    ignore_case: bool
    words: list[Wording]
    mentioned: frozenset[str]


def vocabulary(table: FoundTable, enum: FoundEnum) -> Vocabulary | None:
    if not table.is_text or table.changes_input or table.embedded or findings.classifies(table):
        return None
    words = [
        Wording(r.at, r.key[-1], findings.value_of(enum, r), r.label)
        for r in table.rows
        if r.label is not None
    ]
    source = str(table.array.at if table.array else table.at)
    return Vocabulary(
        str(enum.at), table.name, source, table.parses, table.ignore_case, words, table.mentioned
    )


def check(vocabularies: Sequence[Vocabulary]) -> Findings:
    by_enum: dict[str, list[Vocabulary]] = {}
    for one in vocabularies:
        by_enum.setdefault(one.enum, []).append(one)
    for own in by_enum.values():
        for parser in {one.source: one for one in own if one.parses}.values():
            printers = [one for one in own if not one.parses and one.source != parser.source]
            if printers:
                yield from _check_pair(printers[:_MOST_PRINTERS], parser)


def _check_pair(printers: Sequence[Vocabulary], parser: Vocabulary) -> Findings:
    """A parser against the printer that it fits best. One that fits none has words of its own."""
    fold = fold_case if parser.ignore_case else str
    exact, loose = ({how(word.text) for word in parser.words} for how in (fold, fold_case))

    def fit(printer: Vocabulary) -> tuple[int, int]:
        texts = [word.text for word in printer.words]
        return sum(fold(text) in exact for text in texts), len(
            loose.intersection(map(fold_case, texts))
        )

    printer = max(printers, key=fit)
    spelt = {word.value for word in parser.words}
    if 2 * max(fit(printer)) < sum(word.value in spelt for word in printer.words):
        return
    faults = list(_disagreements(printer, parser))
    for fault in faults[:1]:
        more = f"; they differ on {counted(len(faults) - 1, 'more member')}" if faults[1:] else ""
        # A parser in another file that differs on most of a long list has words of its own.
        is_apart = fault.at and fault.at.source.name != parser.words[0].at.source.name
        is_meant = is_apart and 2 * len(faults) > max(len(spelt), 2 * _MOST_SLIPS)
        yield fault._replace(
            message=fault.message + more, severity="note" if is_meant else "warning"
        )


def _disagreements(printer: Vocabulary, parser: Vocabulary) -> Findings:
    fold = fold_case if parser.ignore_case else str
    parsed = {fold(word.text): word for word in reversed(parser.words)}
    spelt = {word.value: word for word in reversed(parser.words)}
    repeats = Counter(word.text for word in printer.words)
    for word in printer.words:
        back, own = parsed.get(fold(word.text)), spelt.get(word.value)
        if repeats[word.text] > 1 or (back and back.value == word.value):
            continue
        start = f"{quote(printer.name)} prints {word.member} as {quote_label(word.text)}"
        if back:
            message = f"{start}, but {quote(parser.name)} parses that to {back.member}"
            yield findings.finding(word.at, message, f"see {back.at}")
        elif own and word.member not in parser.mentioned:
            message = f"{start}, but {quote(parser.name)} expects {quote_label(own.text)}"
            yield findings.finding(word.at, message, f"see {own.at}")
