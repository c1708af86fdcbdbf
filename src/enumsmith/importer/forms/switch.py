"""The form `switch (value) { case A: return 1; ... }`."""

import textwrap
from itertools import dropwhile, islice, takewhile

from enumsmith.diagnostics import quote
from enumsmith.importer import tables
from enumsmith.importer.forms import parts, paths
from enumsmith.importer.forms.dispatch import Dispatch, FoundArm
from enumsmith.importer.forms.paths import Route
from enumsmith.importer.syntax import copying, statements
from enumsmith.importer.syntax.directives import INCLUDE
from enumsmith.importer.syntax.found import FoundFunction, Remark
from enumsmith.importer.syntax.statements import Statement, Statements
from enumsmith.importer.syntax.tokens import Token, find, names_in, outer, texts
from enumsmith.importer.tables import FoundTable, Frame

_LABELS = ("case", "default")
_LONGEST_ROUTE = 200  # In statements. Without a limit, fall-through takes quadratic time.
_MOST_AFTER = 3  # Statements after the switch, each of which every row would repeat.


def read(function: FoundFunction, block: Statements, index: int) -> FoundTable | None:
    switch = block[index]
    if switch.kind != "switch" or not switch.head:
        return None
    is_outermost = block is function.statements
    body, after = switch.body, block[index + 1 :] if is_outermost else []
    defaults = [at for at, statement in enumerate(body) if statement.kind == "default"]
    unknown = _arm(body, defaults[0], after) if defaults else None
    arms = [
        _arm(body, at, after) for at, step in enumerate(body) if step.kind == "case" and step.head
    ]
    goes_on = len(after) > _MOST_AFTER and 2 * sum(bool(arm.route.after) for arm in arms) > len(
        arms
    )
    embedded = not is_outermost or goes_on or any(s.kind == "switch" for s in block[:index])
    route = unknown.route if unknown else Route([], after)
    arms = [
        arm._replace(is_default=arm.is_default or (not arm.route.own and not defaults))
        for arm in arms
    ]
    dispatch = Dispatch(
        function,
        switch.tokens[0],
        switch.head,
        block[:index],
        arms,
        route,
        bool(defaults),
        embedded,
    )
    table, hidden = dispatch.table(), _stray_statement(body)
    if hidden and not (table or arms) and is_outermost:
        table = tables.of_function(function, switch.tokens[0])
    if table is None:
        return None
    table.has_default = bool(defaults)
    if hidden:
        name = parts.written(function, hidden.tokens[:1])
        table.doubt = Remark(function.file.at(hidden.tokens[0]), f"{quote(name)} may hide cases")
    return tables.attempt(table, lambda: _frame(dispatch, switch, unknown))


def _arm(body: Statements, start: int, after: Statements) -> FoundArm:
    """Follows control from a label."""
    own: list[Statement] = []
    marks = [body[start].tokens[0]]
    is_default = falls = False
    for index in range(start + 1, len(body)):
        statement = body[index]
        if statement.kind in _LABELS:
            is_default |= statement.kind == "default" and not own
            falls |= bool(own)
            continue
        if statement.kind == "break":
            marks.append(statement.tokens[0])
            break
        own.append(statement)
        if statements.leaves(own) or len(own) > _LONGEST_ROUTE:
            break
    before = takewhile(lambda at: body[at].kind in _LABELS, range(start - 1, -1, -1))
    earlier = [body[at].kind for at in islice(before, _LONGEST_ROUTE)]
    targets = [texts(step.head[: find(step.head, "=") or 0]) for step in own[:2]]
    overwritten = falls and bool(targets[0]) and targets[1:] == targets[:1] and len(targets[0]) < 9
    overwritten = overwritten and not names_in(own[1].head[len(targets[0]) :]) & set(targets[0])
    key = body[start].head or body[start].tokens
    is_default |= "default" in earlier
    return FoundArm(key, paths.route(own, after), "case" in earlier, is_default, overwritten, marks)


def _stray_statement(body: Statements) -> Statement | None:
    """One that no label leads to, or that holds labels. It may be a macro that makes cases."""
    is_reached = False
    for index, statement in enumerate(body):
        if statement.kind in _LABELS:
            is_reached = True
            continue
        words = statement.words
        if INCLUDE in words or ({"case", "default"} & set(words) and "switch" not in words):
            return statement
        is_alternative = index and body[index - 1].tokens[0].guards != statement.tokens[0].guards
        if not (is_reached or is_alternative or statement.kind in ("break", "return")):
            return statement
        is_reached = is_reached and not (
            statement.kind == "break" or statements.leaves([statement])
        )
        is_reached |= bool(is_alternative) and statement.kind not in ("break", "return")
    return None


def _shared_variable(switch: Statement) -> Token | None:
    """A declaration outside all braces, which the later cases see too."""
    inner = switch.tokens[len(switch.head) + 4 : -1]
    unbraced = {id(inner[index]) for index in outer(inner)}
    earlier = dropwhile(lambda step: step.kind not in _LABELS, reversed(switch.body))
    firsts = (step.tokens[0] for step in earlier if statements.declares(step))
    firsts = (token for token in firsts if token.text not in ("throw", "delete"))
    return next((token for token in firsts if id(token) in unbraced), None)


def _frame(dispatch: Dispatch, switch: Statement, unknown: FoundArm | None) -> Frame:
    function = dispatch.function
    if find(switch.head, ";", "=") is not None:
        raise function.left(switch.head[0], "its switch declares or assigns a variable")
    for statement in switch.body:
        if statement.kind not in ("break", "for", "while", "switch") and "break" in statement.words:
            raise function.left(statement.tokens[0], "a 'break' stands inside other code")
    defaults = [statement for statement in switch.body if statement.kind == "default"]
    marks = [*(unknown.marks if unknown else ()), *(d.tokens[0] for d in defaults), *switch.head]
    if any(token.guards != switch.tokens[0].guards for token in marks):
        raise function.left(marks[0], "its 'default' or its input depends on an #if")
    if any(
        len(arm.route.own) > _LONGEST_ROUTE for arm in [*dispatch.arms, *filter(None, [unknown])]
    ):
        raise function.left(switch.tokens[0], "one of its cases is too long")
    copying.check_stable(function, marks[: -len(switch.head)])
    if any(statements.declares(step) and "static" in step.words for step in switch.body[:-3]):
        raise function.left(switch.tokens[0], "its cases may share a static variable")

    if shared := _shared_variable(switch):
        raise function.left(shared, "its cases may share a variable")

    def keep(groups: list[list[FoundArm]]) -> str:
        lines = [f"switch ({parts.pure_input(function, switch.head)}) {{"]
        for group in groups:
            lines += [f"case {copying.code(function, arm.key)}:" for arm in group]
            lines.append(textwrap.indent(paths.repeatable(function, group[0].route), "  "))
        return "\n".join([*lines, "default:", "  break;", "}"])

    return dispatch.frame(copying.code(function, switch.head), keep)
