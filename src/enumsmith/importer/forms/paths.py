"""What a function does for one key: the statements that run, and the cell among them.

A switch and a chain are both read as one path for each key. Paths that differ only in their cell
become rows, and the rest of them is copied as it is. So the new function runs the same statements.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from enumsmith.importer.forms import parts
from enumsmith.importer.syntax import copying, functions, literals, statements
from enumsmith.importer.syntax.found import FoundFunction
from enumsmith.importer.syntax.statements import Statement, Statements, tokens_of
from enumsmith.importer.syntax.tokens import Tokens, find, spell, text_at, texts
from enumsmith.importer.tables import HOLE, Frame

_TRANSLATOR = re.compile(r"_|[A-Z]_|tr|i18n|\w*(gettext|translate|TR_NOOP)\w*", re.IGNORECASE)
_STRING_SUFFIXES = {"s": "string", "sv": "string_view"}


class Route(NamedTuple):
    """The statements of an arm, and then those after the table, unless the arm leaves."""

    own: Statements
    after: Statements

    @property
    def steps(self) -> list[Statement]:
        steps = [*self.own, *self.after]
        return steps[:-1] if steps and steps[-1].words == ["return", ";"] else steps

    @property
    def words(self) -> list[str]:
        return texts(tokens_of(self.steps))

    def is_like(self, other: "Route") -> bool:
        sizes = (sum(len(step.tokens) for step in one.steps) for one in (self, other))
        return len(set(sizes)) == 1 and self.words == other.words


def route(own: Statements, after: Statements) -> Route:
    return Route(own, [] if statements.leaves(own) else after)


class Hole(NamedTuple):
    """The place in a route's first statement where routes may differ."""

    route: Route
    before: Tokens
    value: Tokens
    after: Tokens

    @property
    def stream(self) -> str | None:
        """The stream, if the route only writes the value to it and returns it."""
        before, rest = texts(self.before), texts(tokens_of(self.route.steps[1:]))
        if before[-1:] != ["<<"] or texts(self.after) != [";"]:
            return None
        if len(before) == 3 and before[0] == "return":
            return before[1]
        return before[0] if len(before) == 2 and rest == ["return", before[0], ";"] else None

    @property
    def shape(self) -> Hashable:
        """Equal for routes that do the same with their value."""
        rest = tuple(texts(tokens_of(self.route.steps[1:])))
        return self.stream or (tuple(texts(self.before)), tuple(texts(self.after)), rest)

    @property
    def is_returned(self) -> bool:
        return texts(self.before) == ["return"] and texts(self.after) == [";"]

    @property
    def target(self) -> Tokens:
        """What the value is assigned to, if it is."""
        is_assigned = text_at(self.before, len(self.before) - 1) == "=" and len(self.after) == 1
        return self.before[:-1] if is_assigned else []


def hole(function: FoundFunction, taken: Route) -> Hole | None:
    """A whole value that is returned or assigned; or else the one text in the statement."""
    first = taken.steps[0] if taken.steps else None
    if first is None or first.kind not in ("return", "plain") or statements.declares(first):
        return None
    tokens = first.tokens
    start = 0 if first.kind == "return" else find(tokens, "=")
    value = tokens[start + 1 : -1] if start is not None else []
    strings = [index for index, token in enumerate(tokens) if token.is_string]
    if start is not None and value and (not strings or literals.label(value)):
        return Hole(taken, tokens[: start + 1], value, tokens[-1:])
    if not strings or strings[-1] - strings[0] + 1 != len(strings):
        return None
    before, after = tokens[: strings[0]], tokens[strings[-1] + 1 :]
    if (
        len(before) == 1
        and len(after) == 2
        and _STRING_SUFFIXES.get(after[0].text) in texts(function.returns)
    ):
        after = after[1:]
    return Hole(taken, before, tokens[strings[0] : strings[-1] + 1], after)


def commonest(holes: Iterable[Hole | None]) -> Hole | None:
    present = [one for one in holes if one]
    counts = Counter(one.shape for one in present)
    return max(present, key=lambda one: counts[one.shape], default=None)


def code(function: FoundFunction, taken: Route) -> str:
    """The route, to stand anywhere after the prologue."""
    guards = [statement.tokens[0].guards for statement in taken.own]
    if any(s.tokens[-1].guards != guards[0] for s in taken.own) or len(set(guards)) > 1:
        raise function.left(taken.own[0].tokens[0], "an #if runs through its code")
    own = "\n".join(copying.code(function, statement.tokens) for statement in taken.own)
    if any(map(statements.declares, taken.own)) and taken.after:
        own = f"{{\n{own}\n}}"
    ending = (
        "return;" if function.is_void and not statements.leaves([*taken.own, *taken.after]) else ""
    )
    return "\n".join(filter(None, [own, copying.run(function, taken.after), ending]))


def repeatable(function: FoundFunction, taken: Route) -> str:
    """The route, to stand in one arm of many. It surely leaves."""
    steps = [*taken.own, *taken.after]
    if "static" in texts(tokens_of(steps)):
        raise function.left(steps[0].tokens[0], "a static variable after it would be repeated")
    if not (function.is_void or statements.leaves(steps)):
        at = steps[-1].tokens[0] if steps else function.body[-1]
        raise function.left(at, "it may run off its end without a 'return'")
    if steps and steps[-1].tokens[0].guards not in (function.guards, steps[0].tokens[0].guards):
        raise function.left(steps[-1].tokens[0], "its last 'return' is under an #if")
    text = code(function, taken)
    return f"{{\n{text}\n}}" if any(map(statements.declares, steps)) else text


def handover(function: FoundFunction, model: Hole) -> str | None:
    """What the rows do with their value, unless they only return it."""
    if model.is_returned:
        return None
    first = model.route.steps[0]
    if text_at(model.before, len(model.before) - 1) == "(" and len(model.before) > 1:
        callee = parts.written(function, model.before[-2:-1])
        if _TRANSLATOR.fullmatch(callee):
            raise function.left(first.tokens[0], f"'{callee}' translates its labels")
    if model.after[0].is_name and not model.after[0].spaced:
        raise function.left(model.after[0], "its labels have a suffix")
    own, after = model.route
    rest = Route(own[1:], after) if own else Route([], after[1:])
    ending = "" if first.kind == "return" else repeatable(function, rest)
    start, end = copying.code(function, model.before), copying.code(function, model.after)
    start += " " if model.value[0].spaced else ""
    return "\n".join(filter(None, [f"{start}{HOLE}{end}", ending]))


def frame(
    function: FoundFunction, input_: str, before: Statements, model: Hole, unknown: Route
) -> Frame:
    if simple := _without_variable(function, input_, before, model, unknown):
        return simple
    prologue = copying.run(function, before)
    if model.stream == "os" and "os" in function.parameters:
        own, after = unknown
        ends_well = bool(own) and [step.words for step in after] == [["return", "os", ";"]]
        fallback = code(function, Route(own, []) if ends_well else unknown)
        return Frame(input_, prologue, None, fallback, is_stream=True)
    return Frame(input_, prologue, handover(function, model), code(function, unknown))


def _without_variable(
    function: FoundFunction, input_: str, before: Statements, model: Hole, unknown: Route
) -> Frame | None:
    """`T x = a; ... x = b; ... return x;` returns `a` or `b`, where T is the type returned."""
    name = spell(model.target)
    ending = ["return", name, ";"]
    if not (name and before and texts(tokens_of(model.route.steps[1:])) == ending):
        return None
    declared = before[-1].head
    equals = find(declared, "=") or len(declared)
    kind, initial = declared[: equals - 1], declared[equals + 1 :]
    is_plain = (
        before[-1].kind == "plain"
        and text_at(declared, equals - 1) == name
        and not {"static", "extern", "thread_local"} & set(texts(kind))
        and functions.bare_type(kind) == functions.bare_type(function.returns)
        and before[-1].tokens[0].guards == before[-1].tokens[-1].guards == function.guards
        and name not in re.findall(r"\w+", input_)
        and "&" not in texts(kind)
    )
    if not is_plain or (initial and (find(initial, ",") or not parts.cell(function, initial))):
        return None
    other = hole(function, unknown)
    if other and other.shape == model.shape and parts.cell(function, other.value):
        initial = other.value
    elif unknown.words != ending or not initial:
        return None
    if any(token.guards != function.guards for token in tokens_of(unknown.steps)):
        return None
    return Frame(
        input_,
        copying.run(function, before[:-1]),
        None,
        f"return {copying.code(function, initial)};",
    )
