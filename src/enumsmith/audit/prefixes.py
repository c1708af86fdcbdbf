"""Finds a parser that takes the first label with which its input starts, and so hides another."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enumsmith.audit.findings import Findings, finding
from enumsmith.csource import literals
from enumsmith.csource.tokens import Tokens, is_within, spell, texts
from enumsmith.diagnostics import quote, quote_label
from enumsmith.naming import fold_case
from enumsmith.tables.analysis import comparisons
from enumsmith.tables.analysis.array_contents import ArrayContents
from enumsmith.tables.forms import array_index
from enumsmith.tables.syntax import statements
from enumsmith.tables.syntax.definitions import ArrayDef, FunctionDef
from enumsmith.tables.syntax.statements import Statement, Statements
from enumsmith.tables.table import Table

_PREFIX_TEST = re.compile(r"strn|memcmp|starts_?[wW]ith")


class Attempt(NamedTuple):
    """One label that a parser tries."""

    label: Tokens
    outcome: list[str]
    is_prefix: bool
    ignore_case: bool


def check(table: Table) -> Findings:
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
        test = comparisons.read_prefix(loop.body[0].head)
        access = next(array_index.accesses(array, test.other), None) if test else None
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
        prefix = comparisons.read_prefix(step.head) if is_test else None
        test = prefix or (comparisons.read(step.head) if is_test else None)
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
        if not (label := literals.label(attempt.label)):
            continue
        for text, first in earlier:
            fold = fold_case if first.ignore_case else str
            if (
                0 < len(text) < len(label.text)
                and fold(label.text).startswith(fold(text))
                and first.ignore_case >= attempt.ignore_case
                and first.outcome != attempt.outcome
                and is_within(attempt.label[0].branches, first.label[0].branches)
            ):
                name = quote("::".join(function.name))
                message = f"{name} never reaches {quote_label(label.text)}"
                cause = f"it first tries {quote_label(text)} as a prefix"
                at = function.file.at(attempt.label[0])
                yield finding(at, f"{message}: {cause}", "put the longer label first")
                break
        if attempt.is_prefix:
            earlier.append((label.text, attempt))
