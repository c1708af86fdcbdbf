"""What a table does, whatever its form."""

from collections.abc import Hashable
from typing import NamedTuple

from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax import literals
from enumsmith.importer.syntax.found import FoundCase, FoundTable
from enumsmith.importer.syntax.tokens import Tokens, lex, path, texts
from enumsmith.model.naming import fold_case


class Pair(NamedTuple):
    value: Hashable
    text: str
    condition: str | None


def pairs(table: FoundTable, subject: Subject) -> dict[Pair, FoundCase]:
    """The cases that have a label and can be reached."""
    found: dict[Pair, FoundCase] = {}
    decided: set[tuple[Hashable, str | None]] = set()
    for case in table.cases:
        if case.label is None:
            continue
        text = fold_case(case.label) if table.ignore_case else case.label
        pair = Pair(subject.value_of(case.member[-1]), text, condition_of(case, subject))
        key = text if table.parses else pair.value
        if decided.isdisjoint([(key, None), (key, pair.condition)]):
            found[pair] = case
        decided.add((key, pair.condition))
    return found


def condition_of(case: FoundCase, subject: Subject) -> str | None:
    member = subject.enum.by_name.get(case.member[-1]) if subject.enum else None
    return case.condition or (member.condition if member else None)


def _returned(table: FoundTable) -> Tokens:
    tokens = lex(table.unknown, directives=True)
    return tokens[1:-1] if texts([*tokens[:1], *tokens[-1:]]) == ["return", ";"] else []


def unknown_text(table: FoundTable) -> str | None:
    """The literal that a printer returns for any other value, if that is all it does."""
    tokens = _returned(table)
    label = literals.label(tokens) if len(tokens) == 1 and table.item == "to_string" else None
    return label.text if label and not label.obstacle else None


def unknown_member(table: FoundTable) -> str | None:
    """The name that a parser returns for any other text, if that is all it does."""
    name = path(_returned(table)) if table.parses and not table.found else None
    return name[-1] if name else None


def is_implied(pair: Pair, table: FoundTable, subject: Subject) -> bool:
    """Whether the table's unknown path gives this pair too."""
    if member := unknown_member(table):
        return subject.value_of(member) == pair.value
    return pair.text == unknown_text(table)
