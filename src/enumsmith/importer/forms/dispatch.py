"""From the arms of a switch or of a chain of `==`, to rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.importer import tables
from enumsmith.importer.forms import parts, paths
from enumsmith.importer.forms.paths import Hole, Route
from enumsmith.importer.syntax import copying, functions, literals, statements
from enumsmith.importer.syntax.found import FoundFunction, Guards
from enumsmith.importer.syntax.macros import VANISHED
from enumsmith.importer.syntax.statements import Statements, tokens_of
from enumsmith.importer.syntax.tokens import Token, Tokens, texts
from enumsmith.importer.tables import FoundTable, Frame


class FoundArm(NamedTuple):
    key: Tokens
    route: Route
    shared: bool = False  # With the arm before.
    is_default: bool = False  # It leads straight to the unknown path.
    overwritten: bool = False
    marks: Tokens = ()  # Tokens besides its statements that say what it does, such as `break`.


@dataclass
class Dispatch:
    function: FoundFunction
    start: Token
    input: Tokens
    before: Statements
    arms: list[FoundArm]
    unknown: Route
    has_default: bool
    embedded: bool

    def __post_init__(self) -> None:
        holes = [None if arm.is_default else self._hole(arm) for arm in self.arms]
        # Texts go together, even if a few arms give something else.
        texts_only = [hole for hole in holes if hole and literals.label(hole.value)]
        if 2 * len(texts_only) >= sum(map(bool, holes)):
            holes = [hole if hole and literals.label(hole.value) else None for hole in holes]
        self.model = paths.commonest(holes)
        shape = self.model.shape if self.model else None
        self.holes = [hole if hole and hole.shape == shape else None for hole in holes]

    def _hole(self, arm: FoundArm) -> Hole | None:
        hole = paths.hole(self.function, arm.route)
        is_cell = hole and parts.cell(self.function, hole.value)
        return hole if is_cell and parts.key(self.function, arm.key) else None

    @cached_property
    def odd_arms(self) -> list[FoundArm]:
        """Those that neither give a cell nor take the unknown path."""
        pairs = zip(self.arms, self.holes, strict=True)
        return [arm for arm, hole in pairs if not hole and not arm.route.is_like(self.unknown)]

    def table(self) -> FoundTable | None:
        """None if too few arms give a cell. It has no frame yet."""
        function, model = self.function, self.model
        odd = {id(arm) for arm in self.odd_arms}
        count = sum(map(bool, self.holes))
        is_returned_text = model and model.is_returned and literals.label(model.value)
        if model is None or count < (1 if is_returned_text else 2):
            return None
        if 2 * count < len([arm for arm in self.odd_arms if not arm.shared]):
            return None
        table = tables.of_function(function, self.start)
        table.embedded = self.embedded
        if self.embedded:  # The function may hold several.
            table.lines, table.at = (*table.lines, table.at.line), function.file.at(self.start)
        table.type = functions.declared_type(function, self.input)
        table.goes_on = len(model.route.steps) > 2 or (
            function.is_void and bool(model.target) and len(model.route.steps) > 1
        )
        table.goes_on |= "," in texts([*model.before, *model.after]) and not function.is_void
        table.fallback = [*self.unknown.own, *self.unknown.after]
        table.mentioned = statements.mentions(tokens_of([*self.before, *self.unknown.steps]))
        for arm, hole in zip(self.arms, self.holes, strict=True):
            if name := parts.key(function, arm.key):
                cell = parts.cell(function, hole.value) if hole else None
                row = parts.row(function.file, self.start.guards, arm.key, name, cell)
                table.rows.append(
                    row._replace(
                        logic=id(arm) in odd, shared=arm.shared, overwritten=arm.overwritten
                    )
                )
            elif (number := parts.cell(None, arm.key)) and number.form == "integer":
                table.numbers.add(int(number.text, 0))
            else:
                table.has_unnamed_keys = True
        return table

    def frame(self, input_: str, keep: Callable[[list[list[FoundArm]]], str]) -> Frame:
        """`keep` gives code that runs the odd arms, which come in groups with one route."""
        function = self.function
        assert self.model
        if self.start.guards != function.guards:
            raise function.left(self.start, "the table is under an #if inside the function")
        for arm, hole in zip(self.arms, self.holes, strict=True):
            self._check_arm(arm, hole)
        check_guards(function, function.guards, self.unknown.own, "its unknown path", inner=True)
        if self.odd_arms:
            frame = Frame(
                input_,
                copying.run(function, self.before),
                paths.handover(function, self.model),
                paths.code(function, self.unknown),
            )
            groups: list[list[FoundArm]] = []
            for arm in self.odd_arms:
                if not (groups and groups[-1][0].route == arm.route):
                    groups.append([])
                groups[-1].append(arm)
            frame.prologue = "\n".join(filter(None, [frame.prologue, keep(groups)]))
        else:
            frame = paths.frame(function, input_, self.before, self.model, self.unknown)
        frame.has_default = self.has_default
        rows = (arm for arm, hole in zip(self.arms, self.holes, strict=True) if hole)
        frame.casts = [kind for arm in rows for kind in parts.cast_of(function, arm.key)]
        return frame

    def _check_arm(self, arm: FoundArm, hole: Hole | None) -> None:
        function, guards = self.function, arm.key[0].guards
        what = f"the case {quote(parts.written(function, arm.key))}"
        if any(guards[: len(t.guards)] != t.guards for t in (*arm.key, *arm.marks)):
            raise function.left(arm.key[0], f"what {what} does depends on an #if")
        check_guards(function, guards, arm.route.own, what, inner=not hole)
        if not hole and guards != function.guards and not arm.route.is_like(self.unknown):
            raise function.left(arm.key[0], f"{what} has logic in it, and is under an #if")
        copying.code(function, arm.key)
        copying.check_stable(function, arm.marks)
        if hole:
            check_cell(function, hole)


def check_guards(
    function: FoundFunction, guards: Guards, steps: Statements, what: str, inner: bool = False
) -> None:
    """The statements must be there whenever `guards` hold. With `inner`, they may hold an #if."""
    for step in steps:
        for token in (step.tokens[0], step.tokens[-1]) if inner else step.tokens:
            if guards[: len(token.guards)] != token.guards:
                raise function.left(token, f"what {what} does depends on an #if")


def check_cell(function: FoundFunction, hole: Hole) -> None:
    """One route stands for all of its shape, so each must have that shape in every build."""
    label = literals.label(hole.value)
    if label and label.obstacle:
        raise function.left(hole.value[0], label.obstacle)
    if not label:
        copying.code(function, hole.value)
    own = {id(token) for token in hole.value if not label}
    copying.check_stable(function, (t for t in tokens_of(hole.route.own) if id(t) not in own))
    if VANISHED in texts(tokens_of(hole.route.own)):
        reason = "a macro in it comes to nothing here, but may not elsewhere"
        raise function.left(hole.value[0], reason)
