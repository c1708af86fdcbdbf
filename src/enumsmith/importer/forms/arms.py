"""Splits a switch, or a chain of `if (value == X)`, into arms, and says what each does."""

from dataclasses import dataclass, field
from typing import NamedTuple

from enumsmith.importer.syntax import literals, statements
from enumsmith.importer.syntax.literals import Label
from enumsmith.importer.syntax.statements import Statement, Statements
from enumsmith.importer.syntax.tokens import (
    Token,
    Tokens,
    call,
    find,
    path,
    split,
    texts,
    unbracketed,
)

_WRITERS = frozenset(
    {"printf", "fprintf", "sprintf", "snprintf", "puts", "fputs", "strcpy", "strncpy", "strcat"}
    | {"append", "assign", "write", "print"}
)


class Action(NamedTuple):
    """How an arm hands over its label."""

    verb: str  # return, stream, assign or write
    target: str = ""


@dataclass
class FoundArm:
    cases: list[Tokens] = field(default_factory=list)
    default: Token | None = None
    body: list[Statement] = field(default_factory=list)  # Without a final `break`.
    breaks: bool = False

    @property
    def ended(self) -> bool:
        return self.breaks or statements.leaves(self.body)


class Dispatch(NamedTuple):
    input: Tokens
    arms: list[FoundArm]
    before: Statements
    after: Statements
    hidden: Token | None = None  # A macro or #include that stands where cases would.


def of_switch(body: Statements, index: int) -> Dispatch:
    arms: list[FoundArm] = []
    hidden = None
    for statement in body[index].body:
        if statement.kind in ("case", "default"):
            if not arms or arms[-1].body or arms[-1].breaks:
                arms.append(FoundArm())
            if statement.kind == "case":
                arms[-1].cases.append(statement.head or statement.tokens)
            else:
                arms[-1].default = statement.tokens[0]
        elif arms and statement.kind == "break":
            arms[-1].breaks = True
        elif arms and statement.words != ["#include"] and _goes_on(arms[-1], statement):
            arms[-1].body.append(statement)
        else:
            hidden = hidden or statement.tokens[0]
    if arms:
        arms[-1].breaks = True
    return Dispatch(body[index].head, arms, body[:index], body[index + 1 :], hidden)


def _goes_on(arm: FoundArm, statement: Statement) -> bool:
    """After the end of an arm, a statement is a macro that makes cases, or under an #else."""
    ended = arm.breaks or (arm.body and arm.body[-1].kind == "return")
    if not ended or statement.kind == "return":
        return True
    return not statement.tokens[0].is_name or (
        statement.kind != "macro" and find(statement.tokens, "<<", "=") is not None
    )


def of_ifs(body: Statements, start: int) -> Dispatch | None:
    arms: list[FoundArm] = []
    subject: Tokens = []
    index = start
    while index < len(body) and body[index].kind in ("if", "else if"):
        tests = [split(unbracketed(test), "==") for test in split(body[index].head, "||")]
        subject = subject or tests[0][0]
        if not all(len(t) == 2 and texts(t[0]) == texts(subject) and path(t[1]) for t in tests):
            break
        arms.append(FoundArm([test[1] for test in tests], None, list(body[index].body), True))
        index += 1
    following = body[index].kind if index < len(body) else ""
    if len(arms) < 2 or not subject or following == "else if":
        return None
    if following == "else":
        unchained = any(statement.kind == "if" for statement in body[start + 1 : index])
        if unchained and not all(statements.leaves(arm.body) for arm in arms):
            return None
        arms.append(FoundArm([], body[index].tokens[0], list(body[index].body), True))
        index += 1
    return Dispatch(subject, arms, body[:start], body[index:])


def labelled(body: Statements) -> tuple[Action, Label] | None:
    """What statements do, if that is only to hand over one label."""
    if not 1 <= len(body) <= 2 or body[0].kind not in ("return", "plain"):
        return None
    tokens = body[0].head
    if body[0].kind == "return" and (found := literals.label(tokens)):
        return (Action("return"), found) if len(body) == 1 else None
    sign = find(tokens, "<<", "=", "+=")
    if sign and (found := literals.label(tokens[sign + 1 :])):
        verb = {"<<": "stream", "=": "assign", "+=": "write"}[tokens[sign].text]
        target = "".join(texts(tokens[:sign]))
        ends = [] if len(body) == 1 else body[1].words
        if ends in ([], ["return", ";"], ["return", target, ";"]):
            return Action("write" if ends and verb == "assign" else verb, target), found
    callee, arguments = call(tokens) or ((), [])
    if callee and callee[-1].text in _WRITERS and len(body) == 1:
        labels = [found for argument in arguments if (found := literals.label(argument))]
        if labels and "%" not in labels[-1].text:
            return Action("write", callee[-1].text), labels[-1]
    return None
