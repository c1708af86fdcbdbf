"""Checks a hand-written parser against its to-string function, and for labels it never reaches."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from enumsmith.audit.checks import Finding, Findings, classifies
from enumsmith.csource.includes import shared_folders
from enumsmith.csource.source_file import EnumDecl
from enumsmith.csource.syntax import string_value
from enumsmith.csource.tokens import Tokens, is_within, spell, texts
from enumsmith.diagnostics import Position, counted, quote, quote_label
from enumsmith.naming import fold_case
from enumsmith.tables import statements
from enumsmith.tables.reader import ArrayDef, FunctionDef
from enumsmith.tables.statements import Statements, joined
from enumsmith.tables.table import Table

_MOST_TRIED = 20
_MOST_MISMATCHES = 4
_PREFIX_TEST = re.compile(r"strn|memcmp|starts_?[wW]ith")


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


def label_sets(table: Table, enum: EnumDecl) -> Iterator[LabelSet]:
    """Its own, and those of the parsers that go through its array."""
    for one in (table, *(lookup.parser for lookup in table.lookups if lookup.parser)):
        is_plain = one.is_text and not (one.changes_input or one.embedded or classifies(one))
        if is_plain and all(row.member in enum.by_name for row in one.rows):
            words = [
                LabelUse(row.at, row.member, enum.by_name[row.member].value, row.label)
                for row in one.rows
                if row.label is not None
            ]
            source = str(one.array.at if one.array else one.at)
            yield LabelSet(
                str(enum.at), one.name, source, one.parses, one.ignore_case, words, one.mentioned
            )


def round_trips(tables: Sequence[LabelSet]) -> Findings:
    """A parser and its to-string function may be in two files."""
    by_enum: dict[str, list[LabelSet]] = {}
    for one in sorted(tables, key=lambda one: one.source):
        by_enum.setdefault(one.enum, []).append(one)
    for own in by_enum.values():
        parsers = list({one.source: one for one in own if one.parses}.values())
        for parser in parsers:
            to_strings = [one for one in own if not one.parses and one.source != parser.source]
            if to_strings:
                yield from _check_pair(to_strings[:_MOST_TRIED], parser, parsers[:_MOST_TRIED])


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
    if not (errors := list(_disagreements(to_string, parser))):
        return
    more = f"; they differ on {counted(len(errors) - 1, 'more member')}" if errors[1:] else ""
    # A parser in another file has words of its own if it differs on most of a long list,
    # or if one that is as near inverts the function exactly.
    file = to_string.file_name
    nearness = shared_folders(file, parser.file_name)
    rivals = (one for one in parsers if shared_folders(file, one.file_name) >= nearness)
    is_meant = file != parser.file_name and (
        2 * len(errors) > max(len(spelt), 2 * _MOST_MISMATCHES)
        or any(_inverts(to_string, rival) for rival in rivals)
    )
    yield errors[0]._replace(
        message=errors[0].message + more,
        members=frozenset(name for one in errors for name in one.members),
        labels=frozenset(text for one in errors for text in one.labels),
        is_minor=is_meant,
    )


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
            rival, what = back, f"parses that to {back.member}"
        elif own and word.member not in parser.mentioned:
            rival, what = own, f"expects {quote_label(own.text)}"
        else:
            continue
        yield Finding(
            "failed round trip",
            to_string.name,
            word.at,
            f"{start}, but {quote(parser.name)} {what}",
            f"see {rival.at}",
            members=frozenset([word.member, rival.member]),
            labels=frozenset([word.text, rival.text]),
        )


class Attempt(NamedTuple):
    """One label that a parser tries."""

    label: Tokens
    outcome: list[str]
    is_prefix: bool
    ignore_case: bool


def hidden_labels(table: Table) -> Findings:
    """Of a parser that takes the first label with which its input starts."""
    for function in table.array.users if table.array else filter(None, [table.function]):
        if any(map(_PREFIX_TEST.search, function.words)):
            for block in statements.walk(function.statements):
                for attempts in _loops(block, table.array) if table.array else _chains(block):
                    yield from _hidden(function, attempts)


def _loops(block: Statements, array: ArrayDef) -> Iterator[list[Attempt]]:
    """Those that go up through the array, and stop at the first entry that fits."""
    for loop in block:
        goes_up = loop.kind == "for" and re.search(r"= 0 ;.*\+\+", joined(loop.head))
        if not (goes_up and [step.kind for step in loop.body] == ["if"]):
            continue
        test, action = statements.read_prefix(loop.body[0].head), loop.body[0].body
        stops = statements.always_exits(action) or any(step.kind == "break" for step in action)
        access = next(array.accesses(test.other), None) if test else None
        if stops and test and access and len(access.tokens) == len(test.other):
            yield [
                Attempt(entry.value(access.field), texts(entry.tokens), True, test.ignore_case)
                for entry in array.entries
                if not entry.designator
            ]


def _chains(block: Statements) -> Iterator[list[Attempt]]:
    """Runs of `if`s that test one input, of which only the first that holds is taken."""
    attempts: list[Attempt] = []
    operand = ""
    for before, step in zip([None, *block], block, strict=False):
        is_test = step.kind in ("if", "else if")
        prefix = statements.read_prefix(step.head) if is_test else None
        test = prefix or (statements.read_equality(step.head) if is_test else None)
        follows = step.kind == "else if" or (before and statements.always_exits(before.body))
        if not (test and follows and spell(test.operand) == operand):
            yield attempts
            attempts, operand = [], spell(test.operand) if test else ""
        if test:
            outcome = texts(statements.tokens_of(step.body))
            attempts.append(Attempt(test.other, outcome, bool(prefix), test.ignore_case))
    yield attempts


def _hidden(function: FunctionDef, attempts: Sequence[Attempt]) -> Findings:
    earlier: list[tuple[str, Attempt]] = []
    for attempt in attempts:
        if (label := string_value(attempt.label)) is None:
            continue
        for text, first in earlier:
            fold = fold_case if first.ignore_case else str
            if (
                0 < len(text) < len(label)
                and fold(label).startswith(fold(text))
                and first.ignore_case >= attempt.ignore_case
                and first.outcome != attempt.outcome
                and is_within(attempt.label[0].branches, first.label[0].branches)
            ):
                yield Finding(
                    "hidden by prefix",
                    function.title,
                    function.file.at(attempt.label[0]),
                    f"{quote(function.title)} never reaches {quote_label(label)}: "
                    f"it first tries {quote_label(text)} as a prefix",
                    "put the longer label first",
                    labels=frozenset([text, label]),
                )
                break
        if attempt.is_prefix:
            earlier.append((label, attempt))
