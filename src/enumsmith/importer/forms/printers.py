"""Printers: a switch, or a chain of comparisons, whose arms hand over labels."""

from collections import Counter
from collections.abc import Iterator

from enumsmith.diagnostics import quote
from enumsmith.importer.forms import arms
from enumsmith.importer.forms.arms import Action, Dispatch, FoundArm
from enumsmith.importer.syntax import functions, literals, statements
from enumsmith.importer.syntax.found import FoundCase, FoundFunction, FoundTable, Remark, condition
from enumsmith.importer.syntax.statements import Statements, Uncopyable, tokens_of
from enumsmith.importer.syntax.tokens import Tokens, call, find, path, spell, texts, uncast
from enumsmith.targets.c.syntax import string_literal


def read(
    function: FoundFunction, body: Statements, *, nested: bool = False
) -> Iterator[FoundTable]:
    for index, statement in enumerate(body):
        dispatch = None
        if statement.kind == "switch":
            dispatch = arms.of_switch(body, index)
        elif statement.kind == "if" and all(s.kind != "if" for s in body[index - 1 : index]):
            dispatch = arms.of_ifs(body, index)
        if dispatch and (table := _table(function, dispatch)):
            table.compares = statement.kind == "if"
            if nested or any(other.kind == "switch" for other in dispatch.before):
                table.misfit = "the table is only a part of the function"
                table.incidental = True
            yield table
        elif statement.body:
            yield from read(function, statement.body, nested=True)


def _table(function: FoundFunction, dispatch: Dispatch) -> FoundTable | None:
    action = _main_action(function, dispatch)
    if action is None or not dispatch.input:
        return None
    kind = functions.declared_type(function, dispatch.input)
    table = functions.new_table(function, "to_string", "switch", kind)
    if dispatch.hidden:
        reason = f"{quote(dispatch.hidden.text)} may hide cases"
        table.hidden = Remark(function.file.at(dispatch.hidden), reason)
    default = next((arm for arm in dispatch.arms if arm.default), None)
    logic = [arm for arm in dispatch.arms if not _add_cases(table, arm, action, default, dispatch)]
    rest = [*dispatch.before, *(default.body if default else []), *dispatch.after]
    table.mentioned = statements.mentions(tokens_of(rest))
    table.delegates = _delegates(
        [*(default.body if default else []), *dispatch.after], dispatch.input
    )
    table.default_case = default is not None
    table.incidental = action.verb != "return" and len(dispatch.before) + len(dispatch.after) > 2
    try:
        table.input = statements.expression(function, dispatch.input)
        _Frame(table, function, dispatch, action).read(default, logic)
    except Uncopyable as cause:
        table.misfit = table.misfit or str(cause)
    return table


def _delegates(unknown: Statements, subject: Tokens) -> bool:
    """Whether other values go to another table, and not to a number or a complaint."""
    for statement in unknown:
        callee, arguments = call(statement.head) or ((), [])
        passes_on = any(texts(uncast(argument)) == texts(subject) for argument in arguments)
        numeric = (
            not callee
            or texts(callee)[-1] in ("to_string", "format")
            or any(t.is_string for t in statement.head)
        )
        if statement.kind == "switch" or (statement.kind == "return" and passes_on and not numeric):
            return True
    return False


def _main_action(function: FoundFunction, dispatch: Dispatch) -> Action | None:
    """How most arms hand over a label, if most do."""
    cased = [arm for arm in dispatch.arms if arm.cases and arm.body]
    counts = Counter(found[0] for arm in cased if (found := arms.labelled(arm.body)))
    if not counts:
        gives_text = any(
            "char" in word or "string" in word.lower() for word in texts(function.returns)
        )
        return Action("return") if dispatch.hidden and gives_text and not cased else None
    action, count = counts.most_common(1)[0]
    enough = count > 1 or (len(cased) <= 2 and action.verb == "return")
    return action if enough and count * 2 >= len(cased) else None


def _add_cases(
    table: FoundTable, arm: FoundArm, action: Action, default: FoundArm | None, dispatch: Dispatch
) -> bool:
    """Returns False for an arm with logic in it."""
    assert table.function
    file, outer = table.file, len(table.function.guards)
    found = arms.labelled(arm.body)
    label = found[1] if found and found[0] == action and arm.ended else None
    if arm.body:
        unknown = default is not None and _words(arm) == _words(default) and arm.ended
    else:
        unknown = default is None or not default.body
    logic = not (label or unknown or arm is default)
    for index, tokens in enumerate(arm.cases):
        at, member = file.at(tokens[0]), path(uncast(tokens))
        if member is None:
            table.refuse(at, f"the case {quote(spell(tokens))} is no enumerator")
            table.strays += 1
            continue
        guards = tokens[0].guards
        if any(guards[: len(t.guards)] != t.guards for t in tokens_of(arm.body)) and not logic:
            table.refuse(at, f"the label of {quote(member[-1])} depends on an #if")
        if not all(map(file.lasts, guards[outer:])):
            table.refuse(
                at, f"the #if around {quote(member[-1])} uses a macro that the file changes"
            )
        if label:
            table.refuse(at, label.obstacle)
            table.wrapper = table.wrapper or label.wrapper
        text = label.text if label else None
        table.cases.append(FoundCase(at, member, text, condition(guards[outer:]), logic, index > 0))
    return not logic


def _words(arm: FoundArm) -> list[str]:
    return texts(tokens_of(arm.body))


class _Frame:
    """All of the function but its labels: what comes first, and the unknown path."""

    def __init__(
        self, table: FoundTable, function: FoundFunction, dispatch: Dispatch, action: Action
    ) -> None:
        self.table = table
        self.function = function
        self.dispatch = dispatch
        self.action = action
        self.before = dispatch.before
        self.exit = ""  # What a `break` comes to, in the generated function.

    def read(self, default: FoundArm | None, logic: list[FoundArm]) -> None:
        table = self.table
        if default and default.default and default.default.guards != self.function.guards:
            raise Uncopyable("its 'default' is under an #if")
        if sum(arm.default is not None for arm in self.dispatch.arms) > 1:
            raise Uncopyable("it has more than one 'default'")
        if default and (not default.ended or "break" in _words(default)):
            raise Uncopyable("its 'default' runs on into other code")
        if self.dispatch.input[0].guards != self.function.guards:
            raise Uncopyable("the table is under an #if inside the function")
        fallback = default.body if default else []
        if self.action.verb == "return":
            table.unknown = self._code(
                fallback, [] if statements.leaves(fallback) else self.dispatch.after
            )
        elif self.action.verb == "stream" and self.action.target in self.function.parameters:
            table.unknown = self._streamed(fallback)
        else:
            table.unknown = self._assigned(fallback)
        if table.item == "to_string" and not functions.takes_literal(self.function):
            raise Uncopyable("its return type may not take a plain string literal")
        kept = [self._code(self.before), *map(self._kept, logic)]
        table.prologue = "\n".join(filter(None, kept))

    def _code(self, *runs: Statements) -> str:
        return "\n".join(statements.code(self.function, tokens_of(run)) for run in runs if run)

    def _streamed(self, fallback: Statements) -> str:
        stream, after = self.action.target, self.dispatch.after
        self._as_stream(stream)
        rest = (
            after[:-1]
            if after and "".join(after[-1].words) == self.exit.replace(" ", "")
            else after
        )
        cased = [arm for arm in self.dispatch.arms if arm.cases and arm.body]
        if rest and not all(statements.leaves(arm.body) for arm in cased):
            raise Uncopyable("it goes on after it has written the label")
        return self._code(fallback, [] if statements.leaves(fallback) else rest) or self.exit

    def _as_stream(self, stream: str) -> None:
        self.table.item, self.table.stream = "ostream", stream
        self.exit = "return;" if "void" in texts(self.function.returns) else f"return {stream};"
        named = set(texts(self.function.parameters[stream])) - {"&"}
        if self.exit != "return;" and not named & set(texts(self.function.returns)):
            raise Uncopyable("it returns something other than its stream")
        if stream != "os" and "os" in texts([*self.function.head, *self.function.body]):
            raise Uncopyable("its stream cannot be renamed 'os'")

    def _assigned(self, fallback: Statements) -> str:
        """A local variable gets the label, and the function then returns or streams it."""
        variable, after = self.action.target, self.dispatch.after
        ending = "".join(texts(tokens_of(after)))
        users = [statement for statement in self.before if variable in statement.words]
        declared = users[0].head if len(users) == 1 and users[0].kind == "plain" else []
        equals = find(declared, "=")
        if texts(declared[:equals])[1:][-1:] != [variable] or find(declared, ",", "static"):
            raise Uncopyable("it neither returns the label nor writes it to a stream")
        result = {"assign": variable, "stream": f"{variable}.str()"}.get(self.action.verb)
        for stream in self.function.parameters:
            written = f"{stream}<<{result};"
            if ending in (f"return{written}", written, f"{written}return{stream};"):
                self._as_stream(stream)
        if not self.table.stream and ending != f"return{result};":
            raise Uncopyable("it goes on after it has chosen the label")
        self.exit = ""
        found = arms.labelled(fallback)
        label = found[1] if found and found[0] == self.action else None
        initial = literals.label(declared[equals + 1 :]) if equals else None
        label = label if fallback else initial
        if label and not label.obstacle and users[0] is self.before[-1]:
            self.before = self.before[:-1]
            text = string_literal(label.text)
            return f"{self.table.stream} << {text};" if self.table.stream else f"return {text};"
        return self._code(fallback, [] if statements.leaves(fallback) else after)

    def _kept(self, arm: FoundArm) -> str:
        """An arm with logic in it, as an `if` that goes before the generated switch."""
        tokens: Tokens = [*(token for case in arm.cases for token in case), *tokens_of(arm.body)]
        leaves = statements.leaves(arm.body)
        movable = (
            arm.body and (leaves or (arm.breaks and self.exit)) and "break" not in texts(tokens)
        )
        changes = {"++", "--", "="} & set(texts(self.dispatch.input))
        if changes or not movable or any(token.guards != self.function.guards for token in tokens):
            reason = f"the case {quote(spell(arm.cases[0]))} has logic in it"
            self.table.refuse(self.function.file.at(arm.cases[0][0]), reason)
            return ""
        subject = self.table.input if path(self.dispatch.input) else f"({self.table.input})"
        test = " || ".join(f"{subject} == {spell(case)}" for case in arm.cases)
        code = self._code(arm.body) + ("" if leaves else f"\n{self.exit}")
        return f"if ({test}) {{\n{code}\n}}"
