"""Checks a hand-written parser against its to-string function, and for labels it never reaches."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from enumsmith.audit.findings import Finding, Findings
from enumsmith.audit.row_checks import classifies, value_of
from enumsmith.csource.includes import shared_folders
from enumsmith.csource.source_file import EnumDecl
from enumsmith.csource.syntax import string_value
from enumsmith.csource.tokens import Tokens, is_within, spell, texts
from enumsmith.diagnostics import Position, counted, quote, quote_label
from enumsmith.naming import fold_case
from enumsmith.tables import statements, string_comparisons
from enumsmith.tables.array_layout import ArrayContents, accesses
from enumsmith.tables.reader import ArrayDef, FunctionDef
from enumsmith.tables.statements import Statement, Statements
from enumsmith.tables.table import Table

_MOST_TO_STRINGS = 20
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


def label_set(table: Table, enum: EnumDecl) -> LabelSet | None:
    if not table.is_text or table.changes_input or table.embedded or classifies(table):
        return None
    words = [
        LabelUse(r.at, r.member, value_of(enum, r), r.label)
        for r in table.rows
        if r.label is not None
    ]
    source = str(table.array.at if table.array else table.at)
    return LabelSet(
        str(enum.at), table.name, source, table.parses, table.ignore_case, words, table.mentioned
    )


def round_trips(label_sets: Sequence[LabelSet]) -> Findings:
    """A parser and its to-string function may be in two files."""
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
        is_apart = problem.at.source.name != parser.file_name
        # So has any in another file, if a parser that is as near inverts the function exactly.
        is_meant = is_apart and (
            2 * len(errors) > max(len(spelt), 2 * _MOST_MISMATCHES)
            or any(
                _nearness(to_string, other) >= _nearness(to_string, parser)
                and _inverts(to_string, other)
                for other in parsers[:_MOST_TO_STRINGS]
            )
        )
        yield problem._replace(
            message=problem.message + more,
            members=frozenset(name for one in errors for name in one.members),
            labels=frozenset(text for one in errors for text in one.labels),
            is_minor=is_meant,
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


def _ends_search(step: Statement) -> bool:
    leaves = statements.always_exits(step.body) or any(s.kind == "break" for s in step.body)
    return step.kind == "if" and leaves


def _loops(block: Statements, array: ArrayDef) -> Iterator[list[Attempt]]:
    for loop in block:
        goes_up = loop.kind == "for" and re.search(r"= 0 ;.*\+\+", " ".join(texts(loop.head)))
        if not (goes_up and len(loop.body) == 1 and _ends_search(loop.body[0])):
            continue
        test = string_comparisons.read_prefix(loop.body[0].head)
        access = next(accesses(array, test.other), None) if test else None
        if test and access and len(access.tokens) == len(test.other):
            yield [
                Attempt(e.fields.get(access.field, []), texts(e.tokens), True, test.ignore_case)
                for e in ArrayContents(array).entries
                if not e.designator
            ]


def _chains(block: Statements) -> Iterator[list[Attempt]]:
    """Runs of `if`s that test one input, of which only the first that holds is taken."""
    attempts: list[Attempt] = []
    operand = ""
    for before, step in zip([None, *block], block, strict=False):
        is_test = step.kind in ("if", "else if")
        prefix = string_comparisons.read_prefix(step.head) if is_test else None
        test = prefix or (string_comparisons.read_equality(step.head) if is_test else None)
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
