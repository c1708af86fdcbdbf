"""Compares each parser with the to-string function of its enum, which may be in another file."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from enumsmith.audit import findings
from enumsmith.audit.findings import Findings
from enumsmith.csource.source_file import EnumDecl
from enumsmith.diagnostics import Position, counted, quote, quote_label
from enumsmith.naming import fold_case
from enumsmith.tables.proximity import shared_folders
from enumsmith.tables.table import Table

_MOST_TO_STRINGS = 20
_MOST_MISMATCHES = 4


class LabelUse(NamedTuple):
    at: Position
    member: str
    value: Hashable
    text: str


class LabelSet(NamedTuple):
    """All that the comparison needs of a table, which is small enough to pass between processes."""

    enum: str  # Its place.
    name: str
    source: str  # The place of its array, or else its own.
    parses: bool
    ignore_case: bool
    words: list[LabelUse]
    mentioned: frozenset[str]

    @property
    def file_name(self) -> str:
        return self.words[0].at.source.name


def label_set(table: Table, enum: EnumDecl) -> LabelSet | None:
    if not table.is_text or table.changes_input or table.embedded or findings.classifies(table):
        return None
    words = [
        LabelUse(r.at, r.key[-1], findings.value_of(enum, r), r.label)
        for r in table.rows
        if r.label is not None
    ]
    source = str(table.array.at if table.array else table.at)
    return LabelSet(
        str(enum.at), table.name, source, table.parses, table.ignore_case, words, table.mentioned
    )


def check(label_sets: Sequence[LabelSet]) -> Findings:
    by_enum: dict[str, list[LabelSet]] = {}
    for one in label_sets:
        by_enum.setdefault(one.enum, []).append(one)
    for own in by_enum.values():
        parsers = list({one.source: one for one in own if one.parses}.values())
        for parser in parsers:
            to_strings = [one for one in own if not one.parses and one.source != parser.source]
            if to_strings:
                yield from _check_pair(to_strings[:_MOST_TO_STRINGS], parser, parsers)


def _check_pair(
    to_strings: Sequence[LabelSet], parser: LabelSet, parsers: Sequence[LabelSet]
) -> Findings:
    """A parser against the to_string that it fits best. One that fits none has its own words."""
    fold = fold_case if parser.ignore_case else str
    exact, loose = ({how(word.text) for word in parser.words} for how in (fold, fold_case))

    def fit(to_string: LabelSet) -> tuple[int, int]:
        texts = [word.text for word in to_string.words]
        in_any_case = loose.intersection(map(fold_case, texts))
        return sum(fold(text) in exact for text in texts), len(in_any_case)

    to_string = max(to_strings, key=fit)
    spelt = {word.value for word in parser.words}
    if 2 * max(fit(to_string)) < sum(word.value in spelt for word in to_string.words):
        return
    errors = list(_disagreements(to_string, parser))
    for problem in errors[:1]:
        more = f"; they differ on {counted(len(errors) - 1, 'more member')}" if errors[1:] else ""
        # A parser in another file that differs on most of a long list has words of its own.
        is_apart = problem.at and problem.at.source.name != parser.file_name
        # So has one that is no nearer than the function's own inverse.
        is_meant = is_apart and (
            2 * len(errors) > max(len(spelt), 2 * _MOST_MISMATCHES)
            or any(
                _nearness(to_string, other) >= _nearness(to_string, parser)
                and _inverts(to_string, other)
                for other in parsers[:_MOST_TO_STRINGS]
            )
        )
        yield problem._replace(
            message=problem.message + more, severity="note" if is_meant else "warning"
        )


def _nearness(first: LabelSet, second: LabelSet) -> int:
    return shared_folders(first.file_name, second.file_name)


def _inverts(to_string: LabelSet, parser: LabelSet) -> bool:
    spelt = {word.value for word in parser.words}
    covers = 2 * sum(word.value in spelt for word in to_string.words) > len(to_string.words)
    return covers and not any(_disagreements(to_string, parser))


def _disagreements(to_string: LabelSet, parser: LabelSet) -> Findings:
    fold = fold_case if parser.ignore_case else str
    parsed = {fold(word.text): word for word in reversed(parser.words)}
    spelt = {word.value: word for word in reversed(parser.words)}
    repeats = Counter(word.text for word in to_string.words)
    for word in to_string.words:
        back, own = parsed.get(fold(word.text)), spelt.get(word.value)
        if repeats[word.text] > 1 or (back and back.value == word.value):
            continue
        start = f"{quote(to_string.name)} prints {word.member} as {quote_label(word.text)}"
        if back:
            message = f"{start}, but {quote(parser.name)} parses that to {back.member}"
            yield findings.finding(word.at, message, f"see {back.at}")
        elif own and word.member not in parser.mentioned:
            message = f"{start}, but {quote(parser.name)} expects {quote_label(own.text)}"
            yield findings.finding(word.at, message, f"see {own.at}")
