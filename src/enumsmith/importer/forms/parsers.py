"""Parsers: a chain of `if`s that compare a text with labels, or LLVM's StringSwitch."""

import re
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.importer.syntax import functions, literals, statements
from enumsmith.importer.syntax.found import FoundCase, FoundFunction, FoundTable, Remark, condition
from enumsmith.importer.syntax.literals import Label
from enumsmith.importer.syntax.statements import Statement, Statements, Uncopyable, tokens_of
from enumsmith.importer.syntax.tokens import (
    Path,
    Token,
    Tokens,
    call,
    find,
    path,
    spell,
    split,
    text_at,
    texts,
    unbracketed,
    uncast,
)

_EXACT = re.compile(r"(g_)?strcmp0?")
_FOLDING = re.compile(r"_?stricmp|_?strcmpi|(g_ascii_)?strcasecmp")
_FOLDING_TEST = re.compile(r"iequals|equals_insensitive|equals_lower")
_SIZED_TYPE = re.compile(r"string|string_view\w*|StringRef|StringView|StringPiece")
_NO_MEMBER = frozenset({"true", "false", "nullptr", "NULL", "nullopt", "this"})


class Comparison(NamedTuple):
    subject: Tokens
    other: Tokens
    kind: str  # terminated, object or sized
    folds: bool = False
    size: Tokens = ()


class _Link(NamedTuple):
    tests: list[tuple[Comparison, Label]]
    member: Path
    target: str  # What it assigns the member to. Empty if it returns it.
    rest: list[str]
    statement: Statement


def read(function: FoundFunction, body: Statements) -> FoundTable | None:
    links = {i: link for i, statement in enumerate(body) if (link := _link(statement))}
    if not links:
        return next(
            filter(None, (_string_switch(function, body, i) for i in range(len(body)))), None
        )
    start, end = min(links), max(links) + 1
    first = links[start]
    kind = functions.variable_type(function, first.target.lstrip("*")) or function.returns
    table = functions.new_table(function, "from_string", "strcmp", kind)
    for index in range(start, end):
        _add_link(table, function, links.get(index), first, body[index])
    goes_on = body[end + 1 :] and body[end].kind in ("else if", "macro")
    if goes_on and not statements.leaves(body[end : end + 1]):
        _add_link(table, function, None, first, body[end])
    table.mentioned = statements.mentions(
        tokens_of([s for i, s in enumerate(body) if i not in links])
    )
    try:
        set_input(table, function, first.tests[0][0])
        table.prologue = statements.code(function, tokens_of(body[:start]))
        _set_endings(table, function, first, body[start:end], body[end:])
    except Uncopyable as cause:
        table.misfit = table.misfit or str(cause)
    return table if len(links) > 1 or table.type else None


def _add_link(
    table: FoundTable,
    function: FoundFunction,
    link: _Link | None,
    first: _Link,
    statement: Statement,
) -> None:
    at = function.file.at(statement.tokens[0])
    if link is None or (link.target, link.rest) != (first.target, first.rest):
        table.refuse(at, "a step of the chain has logic in it")
        if link is None and (statement.kind == "macro" or statement.tokens[0].looks_like_macro):
            table.hidden = Remark(at, f"{quote(statement.words[0])} may hide cases")
    guards = statement.tokens[0].guards
    if any(token.guards != guards for token in statement.tokens[1:]):
        table.refuse(at, "an #if runs through a step of the chain")
    model = first.tests[0][0]
    if link is None:
        return
    for test, label in link.tests:
        if texts(test.subject) != texts(model.subject) and test.subject:
            table.refuse(at, "the chain compares more than one text")
        elif test.folds != model.folds:
            table.refuse(at, "only some steps of the chain ignore case")
        table.refuse(at, label.obstacle)
        table.wrapper = table.wrapper or label.wrapper
        own = condition(guards[len(function.guards) :])
        table.cases.append(FoundCase(function.file.at(test.other[0]), link.member, label.text, own))


def set_input(table: FoundTable, function: FoundFunction, test: Comparison) -> None:
    table.ignore_case = test.folds
    table.input = statements.expression(function, test.subject)
    if test.kind == "sized":
        table.size = statements.expression(function, test.size)
    elif test.kind == "object":
        kind = functions.declared_type(function, test.subject)
        if "*" in texts(kind) or not any(map(_SIZED_TYPE.fullmatch, texts(kind))):
            raise Uncopyable(f"{quote(table.input)} is not known to be a string of char")
        table.input, table.size = f"{table.input}.data()", f"{table.input}.size()"


def _set_endings(
    table: FoundTable, function: FoundFunction, first: _Link, chain: Statements, after: Statements
) -> None:
    """What the function does after a hit, unless it returns the member, and after a miss."""

    def code(*runs: Statements) -> str:
        written = [statements.code(function, tokens_of(run)) for run in runs if run]
        runs_off = "void" in texts(function.returns) and not any(map(statements.leaves, runs))
        return "\n".join([*written, *(["return;"] if runs_off else [])])

    fallback: Statements = []
    if after and after[0].kind == "else":
        fallback, after = after[0].body, after[1:]
    if first.target:
        unchained = any(statement.kind == "if" for statement in chain[1:])
        labels = [case.label for case in table.cases]
        if unchained and not first.rest and (fallback or len(set(labels)) < len(labels)):
            raise Uncopyable("its steps run on after a match")
        returned = texts(tokens_of(after)) == ["return", first.target, ";"]
        local = (
            first.target in re.findall(r"\w+", table.prologue) and "static" not in table.prologue
        )
        if first.rest or not (returned and local) or first.target in function.parameters:
            ending = code(first.statement.body[1:] or after)
            if "return" not in ending or len(after) > 3:
                raise Uncopyable("it goes on after it has found the enumerator")
            table.found = (first.target, ending)
    table.unknown = code(fallback, [] if statements.leaves(fallback) else after)


def _link(statement: Statement) -> _Link | None:
    if statement.kind not in ("if", "else if") or not 1 <= len(statement.body) <= 2:
        return None
    action, *rest = statement.body
    equals = find(action.head, "=") if action.kind == "plain" else -1
    if equals is None or action.kind not in ("plain", "return"):
        return None
    member = path(uncast(action.head[equals + 1 :]))
    if not member or member[-1] in _NO_MEMBER or any(s.kind != "return" for s in rest):
        return None
    tests = []
    for part in split(unbracketed(statement.head), "||"):
        test = comparison(part)
        if test and not literals.label(test.other):
            test = test._replace(subject=test.other, other=test.subject)
        if not (test and (label := literals.label(test.other))):
            return None
        tests.append((test, label))
    target = "".join(texts(action.head[: max(equals, 0)]))
    return _Link(tests, member, target, texts(tokens_of(rest)), statement)


def comparison(tokens: Tokens) -> Comparison | None:
    """A test that two texts are equal."""
    tokens = unbracketed(tokens)
    if len(both := split(tokens, "&&")) == 2:
        return _sized(*both)
    sides = [unbracketed(side) for side in split(tokens, "==")]
    if len(sides) == 2 and ["0"] not in map(texts, sides):
        return Comparison(sides[0], sides[1], "object")
    zero = len(sides) == 2 or text_at(tokens, 0) == "!"
    if zero:
        tokens = max(sides, key=len) if len(sides) == 2 else unbracketed(tokens[1:])
    callee, arguments = call(tokens) or ((), [])
    name = callee[-1].text if callee else ""
    if text_at(callee, len(callee) - 2) == "." and len(arguments) == 1:
        arguments = [callee[:-2], arguments[0]]
    if len(arguments) == 4 and name.endswith("_matches") and not zero:
        return Comparison(arguments[0], arguments[2], "sized", True, arguments[1])
    if len(arguments) != 2:
        return None
    if zero and (_EXACT.fullmatch(name) or _FOLDING.fullmatch(name)):
        return Comparison(arguments[0], arguments[1], "terminated", not _EXACT.fullmatch(name))
    folds = bool(_FOLDING_TEST.fullmatch(name))
    if (zero and name == "compare") or (not zero and (folds or name == "equals")):
        return Comparison(arguments[0], arguments[1], "object", folds)
    return None


def _sized(length: Tokens, same: Tokens) -> Comparison | None:
    """`size == 3 && !memcmp(text, "Red", 3)`"""
    sides = split(unbracketed(length), "==")
    same = unbracketed(same)
    same = (
        same[1:]
        if text_at(same, 0) == "!"
        else same[:-2]
        if texts(same[-2:]) == ["==", "0"]
        else []
    )
    callee, arguments = call(same) or ((), [])
    if len(sides) != 2 or len(arguments) != 3 or callee[-1].text not in ("memcmp", "strncmp"):
        return None
    label = literals.label(arguments[1])
    if label and texts(sides[1]) == texts(arguments[2]) == [
        str(len(label.text.encode(errors="replace")))
    ]:
        return Comparison(arguments[0], arguments[1], "sized", False, sides[0])
    return None


def _string_switch(function: FoundFunction, body: Statements, index: int) -> FoundTable | None:
    """`return StringSwitch<E>(text).Case("a", A).Default(B);`"""
    if body[index].kind != "return" or "StringSwitch" not in body[index].words[:4]:
        return None
    calls = [found for part in split(body[index].head, ".") if (found := call(part))]
    if len(calls) < 2:
        return None
    table = functions.new_table(function, "from_string", "strcmp", calls[0][0])
    fallback: Tokens = []
    for callee, arguments in calls[1:]:
        if texts(callee) == ["Default"]:
            fallback = arguments[0]
        else:
            _add_step(table, function, callee[0], arguments)
    table.mentioned = statements.mentions([*tokens_of(body[:index]), *fallback])
    try:
        set_input(table, function, Comparison(calls[0][1][0], (), "object"))
        table.prologue = statements.code(function, tokens_of(body[:index]))
        table.unknown = f"return {statements.expression(function, fallback)};" if fallback else ""
    except Uncopyable as cause:
        table.misfit = table.misfit or str(cause)
    return table if table.cases else None


def _add_step(
    table: FoundTable, function: FoundFunction, step: Token, arguments: list[Tokens]
) -> None:
    at, member = function.file.at(step), path(arguments[-1])
    labels = [literals.label(argument) for argument in arguments[:-1]]
    if (
        step.text not in ("Case", "Cases")
        or not member
        or member[-1] in _NO_MEMBER
        or None in labels
    ):
        table.refuse(
            at, f"the step {quote(step.text + '(' + spell(arguments[0]))} is no plain case"
        )
        table.strays += 1
        return
    for label in filter(None, labels):
        table.refuse(at, label.obstacle)
        table.cases.append(
            FoundCase(at, member, label.text, condition(step.guards[len(function.guards) :]))
        )
