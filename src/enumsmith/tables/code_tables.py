"""The tables that are code: a `switch`, a chain of `if`s in either direction, and a StringSwitch.

Each is read as one path for each key. Paths that differ only in their cell become rows.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from enumsmith.csource.directives import INCLUDE
from enumsmith.csource.source_file import Note
from enumsmith.csource.syntax import call, find, names_in, path, split, unbracketed
from enumsmith.csource.tokens import Token, Tokens, spell, text_at, texts
from enumsmith.diagnostics import quote
from enumsmith.tables import statements, string_comparisons
from enumsmith.tables.reader import FunctionDef, template_arguments
from enumsmith.tables.statements import Statement, Statements, tokens_of
from enumsmith.tables.string_comparisons import Comparison
from enumsmith.tables.table import (
    Table,
    TableRow,
    empty_table,
    is_label,
    read_cell,
    read_key,
    read_row,
)

_LABELS = ("case", "default")
_LONGEST_PATH = 200  # In statements. Without a limit, fall-through takes quadratic time.
_MOST_AFTER = 3  # With more statements after it, a table is only a detail of its function.
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,8}|0x[0-9a-fA-F]{1,7})")
_NAME = r"(?:\w+ :: )*[A-Za-z_]\w*"
# Over tokens joined by spaces, with S for each string literal.
_UNREAD_ROW = re.compile(
    rf"case {_NAME} : (?:{{ )?return (?:[^;{{}}?]{{0,60}} )?(?:S [^;?]{{0,30}}|[\w :]{{1,60}} );"
    rf"|== {_NAME} (?:\) )?\? [\w :]{{1,60}} :"
    rf"|(?:,|starts_?[wW]ith \() S [^;{{}}]{{0,30}}\) "
    rf"(?:{{ )?return (?!true|false|null|NULL){_NAME} ;"
    rf"|if \( \w+ & {_NAME} \) (?:{{ )?[^;{{}}]{{0,60}} S "
)


def tables_in(function: FunctionDef) -> list[Table]:
    """The tables in its body, not yet paired with an enum."""
    if function.words.isdisjoint(["switch", "if", "==", "&", "!", "StringSwitch"]):
        return []
    found = [
        table
        for block in statements.walk(function.statements)
        for index, statement in enumerate(block)
        if statement.kind in ("switch", "if", "return")
        for form in (_switch, _value_chain, _text_chain, _string_switch)
        if (table := form(function, block, index))
    ]
    if found or not _looks_like_a_table(function):
        return found
    why = Note(function.at, "it looks like a table, but its form is not one that can be read")
    return [replace(empty_table(function), why_uncertain=why)]


def _looks_like_a_table(function: FunctionDef) -> bool:
    words: list[str] = []
    for origin, run in groupby(function.body, lambda token: token.origin):
        own = ["S" if token.is_string else token.text for token in run]
        words += [origin.name] if origin and "S" not in own else own
    return len(_UNREAD_ROW.findall(" ".join(words))) > 1


class CodePath(NamedTuple):
    """The statements of an arm, and then those after the table, unless the arm leaves."""

    own: Statements
    after: Statements

    @classmethod
    def of(cls, own: Statements, after: Statements) -> "CodePath":
        return cls(own, [] if statements.always_exits(own) else after)

    @property
    def steps(self) -> list[Statement]:
        steps = [*self.own, *self.after]
        return steps[:-1] if steps and steps[-1].words == ["return", ";"] else steps

    @property
    def words(self) -> list[str]:
        return texts(tokens_of(self.steps))

    def is_like(self, other: "CodePath") -> bool:
        sizes = (sum(len(step.tokens) for step in one.steps) for one in (self, other))
        return len(set(sizes)) == 1 and self.words == other.words


class CellSlot(NamedTuple):
    """The place in a path's first statement where paths may differ."""

    code_path: CodePath
    before: Tokens
    value: Tokens
    after: Tokens

    @property
    def stream(self) -> str | None:
        """The stream, if the path only writes the value to it and returns it."""
        before, rest = texts(self.before), texts(tokens_of(self.code_path.steps[1:]))
        if before[-1:] != ["<<"] or texts(self.after) != [";"]:
            return None
        if len(before) == 3 and before[0] == "return":
            return before[1]
        return before[0] if len(before) == 2 and rest == ["return", before[0], ";"] else None

    @property
    def shape(self) -> Hashable:
        """Equal for paths that do the same with their value."""
        rest = tuple(texts(tokens_of(self.code_path.steps[1:])))
        return self.stream or (tuple(texts(self.before)), tuple(texts(self.after)), rest)

    @property
    def is_returned(self) -> bool:
        return texts(self.before) == ["return"] and texts(self.after) == [";"]

    @property
    def target(self) -> Tokens:
        """What the value is assigned to, if it is."""
        is_assigned = text_at(self.before, len(self.before) - 1) == "=" and len(self.after) == 1
        return self.before[:-1] if is_assigned else []


def _slot(taken: CodePath) -> CellSlot | None:
    """The one text in the path's first statement, or else a whole value that it gives."""
    first = taken.steps[0] if taken.steps else None
    if first is None or first.kind not in ("return", "plain") or statements.declares(first):
        return None
    tokens = first.tokens
    start = 0 if first.kind == "return" else find(tokens, "=")
    value = tokens[start + 1 : -1] if start is not None else []
    strings = [index for index, token in enumerate(tokens) if token.is_string]
    if start is not None and value and (not strings or is_label(value)):
        return CellSlot(taken, tokens[: start + 1], value, tokens[-1:])
    if not strings or strings[-1] - strings[0] + 1 != len(strings):
        return None
    start, end = strings[0], strings[-1] + 1
    return CellSlot(taken, tokens[:start], tokens[start:end], tokens[end:])


def _of_commonest_shape(slots: Sequence[CellSlot | None]) -> list[CellSlot | None]:
    """With None for each of the others."""
    shapes = [slot and slot.shape for slot in slots]
    commonest = [shape for shape, _ in Counter(filter(None, shapes)).most_common(1)]
    return [s if shape in commonest else None for s, shape in zip(slots, shapes, strict=True)]


class CaseArm(NamedTuple):
    key: Tokens
    code_path: CodePath
    shares_body: bool = False  # With the arm before.
    is_default: bool = False  # It leads straight to the unknown path.
    lacks_break: bool = False


class Dispatch(NamedTuple):
    """A choice among arms by the value of one input: a switch, or a chain of `==`."""

    function: FunctionDef
    start: Token
    input: Tokens
    before: Statements
    arms: list[CaseArm]
    unknown: CodePath
    embedded: bool

    def table(self) -> Table | None:
        """None if too few arms give a cell."""
        function, slots = self.function, self._slots()
        common = next(filter(None, slots), None)
        if common is None or not self._has_enough_rows(common, slots):
            return None
        rows, numbers, has_unnamed_keys = [], set(), False
        for arm, slot in zip(self.arms, slots, strict=True):
            if key := read_key(arm.key, function.variables):
                cell = read_cell(slot.value, function.variables) if slot else None
                row = read_row(function.file, self.start.branches, arm.key, key, cell)
                rows.append(row._replace(shares_body=arm.shares_body, lacks_break=arm.lacks_break))
            elif _INTEGER.fullmatch(spell(arm.key)):
                numbers.add(int(spell(arm.key), 0))
            else:
                has_unnamed_keys = True
        return replace(
            empty_table(function, self.start),
            # A function may hold several that are embedded.
            at=function.file.at(self.start) if self.embedded else function.at,
            rows=rows,
            type=function.declared_type(self.input),
            has_unnamed_keys=has_unnamed_keys,
            numbers=frozenset(numbers),
            mentioned=statements.mentions(tokens_of([*self.before, *self.unknown.steps])),
            fallback=[*self.unknown.own, *self.unknown.after],
            embedded=self.embedded,
            uses_cell=self._uses_cell(common),
        )

    def _slots(self) -> list[CellSlot | None]:
        slots = [None if arm.is_default else self._arm_slot(arm) for arm in self.arms]
        labels = [slot if slot and is_label(slot.value) else None for slot in slots]
        # If at least half of the arms give strings, only those are rows.
        is_text = 2 * sum(map(bool, labels)) >= sum(map(bool, slots))
        return _of_commonest_shape(labels if is_text else slots)

    def _arm_slot(self, arm: CaseArm) -> CellSlot | None:
        slot, variables = _slot(arm.code_path), self.function.variables
        is_row = slot and read_cell(slot.value, variables) and read_key(arm.key, variables)
        return slot if is_row else None

    def _has_enough_rows(self, common: CellSlot, slots: list[CellSlot | None]) -> bool:
        others = [arm for arm, slot in zip(self.arms, slots, strict=True) if not slot]
        count = len(slots) - len(others)
        count += sum(bool(arm.lacks_break and self._arm_slot(arm)) for arm in others)
        with_logic = sum(not (a.shares_body or a.code_path.is_like(self.unknown)) for a in others)
        fewest = 1 if common.is_returned and is_label(common.value) else 2
        return count >= fewest and 2 * count >= with_logic

    def _uses_cell(self, common: CellSlot) -> bool:
        steps, own = common.code_path.steps, CodePath(common.code_path.own, []).steps
        if self.function.is_void:
            return len(steps) > (1 if common.target else 2) or len(own) > 1
        return len(steps) > 2 or "," in texts([*common.before, *common.after])


def _switch(function: FunctionDef, block: Statements, index: int) -> Table | None:
    switch = block[index]
    if switch.kind != "switch" or not switch.head:
        return None
    is_outermost = block is function.statements
    body, after = switch.body, block[index + 1 :] if is_outermost else []
    defaults = [at for at, statement in enumerate(body) if statement.kind == "default"]
    cases = [at for at, statement in enumerate(body) if statement.kind == "case" and statement.head]
    arms = [_arm(body, at, after, bool(defaults)) for at in cases]
    unknown = _arm(body, defaults[0], after, True).code_path if defaults else CodePath([], after)
    continuing = sum(bool(arm.code_path.after) for arm in arms)
    goes_on = len(after) > _MOST_AFTER and 2 * continuing > len(arms)
    start, before = switch.tokens[0], block[:index]
    embedded = not is_outermost or goes_on or any(step.kind == "switch" for step in before)
    table = Dispatch(function, start, switch.head, before, arms, unknown, embedded).table()
    stray = _stray_statement(body)
    if stray and not (table or arms) and is_outermost:
        table = replace(empty_table(function, start), type=function.declared_type(switch.head))
    if table and stray:
        first = stray.tokens[0]
        name = first.origin.name if first.origin else first.text
        why = function.file.note(first, f"{quote(name)} may hide cases")
        table = replace(table, why_uncertain=why, needs_macros=True)
    return table and replace(table, has_default=bool(defaults))


def _arm(body: Statements, start: int, after: Statements, has_default: bool) -> CaseArm:
    """Follows control from a label."""
    own: list[Statement] = []
    is_default = falls = False
    for index in range(start + 1, len(body)):
        statement = body[index]
        if statement.kind in _LABELS:
            is_default |= statement.kind == "default" and not own
            falls |= bool(own)
            continue
        if statement.kind == "break":
            break
        own.append(statement)
        if statements.always_exits(own) or len(own) > _LONGEST_PATH:
            break
    before = takewhile(lambda at: body[at].kind in _LABELS, range(start - 1, -1, -1))
    earlier = [body[at].kind for at in islice(before, _LONGEST_PATH)]
    return CaseArm(
        body[start].head or body[start].tokens,
        CodePath.of(own, after),
        shares_body="case" in earlier,
        is_default=is_default or "default" in earlier or not (own or has_default),
        lacks_break=falls and _overwrites(own),
    )


def _overwrites(steps: Statements) -> bool:
    """Whether the second statement assigns to what the first did, without reading it."""
    targets = [texts(step.head[: find(step.head, "=") or 0]) for step in steps[:2]]
    target = targets[0]
    if not target or targets[1:] != [target] or len(target) > 8:
        return False
    return names_in(steps[1].head[len(target) :]).isdisjoint(target) and {"++", "--"}.isdisjoint(
        target
    )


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
        is_alternative = (
            index and body[index - 1].tokens[0].branches != statement.tokens[0].branches
        )
        if not (is_reached or is_alternative or statement.kind in ("break", "return")):
            return statement
        is_reached = is_reached and not (
            statement.kind == "break" or statements.always_exits([statement])
        )
        is_reached |= bool(is_alternative) and statement.kind not in ("break", "return")
    return None


class Ifs(NamedTuple):
    """A run of `if`s that test one input."""

    links: Statements
    otherwise: Statement | None
    after: Statements

    @property
    def unknown(self) -> CodePath:
        return CodePath.of(self.otherwise.body if self.otherwise else [], self.after)


def _run_of_ifs(block: Statements, start: int, fits: Callable[[Statement], bool]) -> Ifs | None:
    """None unless the run starts here."""
    if block[start].kind != "if" or not fits(block[start]):
        return None
    if start and block[start - 1].kind in ("if", "else if") and fits(block[start - 1]):
        return None
    end = start + 1
    while end < len(block) and block[end].kind in ("if", "else if") and fits(block[end]):
        end += 1
    otherwise = block[end] if end < len(block) and block[end].kind == "else" else None
    return Ifs(block[start:end], otherwise, block[end + bool(otherwise) :])


def _value_chain(function: FunctionDef, block: Statements, index: int) -> Table | None:
    """`if (value == A) return "a"; ...`"""
    statement = block[index]
    first = _equalities(function, statement.head) if statement.kind == "if" else None
    if first is None:
        return None
    operand = first[0]

    def keys(link: Statement) -> list[Tokens]:
        found = _equalities(function, link.head)
        return found[1] if found and texts(found[0]) == texts(operand) else []

    ifs = _run_of_ifs(block, index, lambda link: bool(keys(link)))
    if ifs is None:
        return None
    is_outermost = block is function.statements
    after = ifs.after if is_outermost else []
    arms = [
        CaseArm(key, CodePath.of(link.body, after), shares_body=position > 0)
        for link in ifs.links
        for position, key in enumerate(keys(link))
    ]
    is_test = len(ifs.links) == 1 and (len(block) > 3 or index > 0)
    if len(arms) < 2 or is_test:
        return None
    embedded = not is_outermost or len(after) > _MOST_AFTER
    start, unknown = statement.tokens[0], ifs._replace(after=after).unknown
    table = Dispatch(function, start, operand, block[:index], arms, unknown, embedded).table()
    if table and ifs.after and ifs.after[0].kind == "else if":
        why = function.file.note(ifs.after[0].tokens[0], "a step of the chain tests something else")
        return replace(table, why_uncertain=why)
    return table


def _equalities(function: FunctionDef, test: Tokens) -> tuple[Tokens, list[Tokens]] | None:
    """The input and the keys of `value == A || value == B`."""
    operand: Tokens = []
    keys = []
    for term in split(unbracketed(test), "||"):
        sides = split(unbracketed(term), "==")
        if len(sides) != 2 or not all(sides) or any(map(_binds_loosely, sides)):
            return None
        if _is_constant(function, sides[0]) and not _is_constant(function, sides[1]):
            sides.reverse()
        operand = operand or sides[0]
        if texts(sides[0]) != texts(operand) or not _is_constant(function, sides[1]):
            return None
        keys.append(sides[1])
    return operand, keys


def _binds_loosely(operand: Tokens) -> bool:
    return find(operand, "&&", "?", "&", "|", "^", "!=", ",", "=", ";") is not None


def _is_constant(function: FunctionDef, tokens: Tokens) -> bool:
    name = read_key(tokens, function.variables)
    if name is None or any(token.is_string for token in tokens):
        return False
    return (
        name[-1][0].isupper()
        or len(name) > 1
        or bool(re.match(r"k[A-Z]|\w+_\w+", name[-1]))
        or function.file.names.knows(name, function.scope.path)
    )


def _text_chain(function: FunctionDef, block: Statements, index: int) -> Table | None:
    """`if (!strcmp(text, "a")) return A; ...`"""
    if block[index].kind != "if" or not any(token.is_string for token in block[index].head):
        return None
    ifs = _run_of_ifs(block, index, lambda link: bool(_text_tests(link)))
    if ifs is None:
        return None
    is_outermost = block is function.statements
    after = ifs.after if is_outermost else []
    slots = [_slot(CodePath.of(link.body, after)) for link in ifs.links]
    slots = [slot if slot and read_key(slot.value, function.variables) else None for slot in slots]
    links = list(zip(ifs.links, _of_commonest_shape(slots), strict=True))
    giving = [(link, slot) for link, slot in links if slot]
    if len(giving) < 2 or 2 * len(giving) < len(links):
        return None
    first, common = _text_tests(ifs.links[0])[0], giving[0][1]
    others = [*block[:index], *(link for link, slot in links if not slot), *ifs.unknown.steps]
    why_uncertain = None
    if ifs.after and ifs.after[0].kind in ("else if", "macro"):
        why_uncertain = function.file.note(
            ifs.after[0].tokens[0], "the chain goes on in another form"
        )
    return replace(
        empty_table(function, block[index].tokens[0]),
        rows=[
            row
            for link, slot in giving
            for row in _parser_rows(
                function, (test.other for test in _text_tests(link)), slot.value
            )
        ],
        type=function.variable_type(common.target[-1].text) if common.target else function.returns,
        parses=True,
        ignore_case=first.ignore_case,
        why_uncertain=why_uncertain,
        mentioned=statements.mentions(tokens_of(others)),
        fallback=ifs.unknown.steps,
        embedded=not is_outermost or (len(after) > _MOST_AFTER and bool(common.code_path.after)),
        changes_input=string_comparisons.is_changed(block[:index], first.operand),
    )


def _text_tests(link: Statement) -> list[Comparison]:
    """Each has the literal as its `other`."""
    tests = []
    for term in split(unbracketed(link.head), "||"):
        test = string_comparisons.read_equality(term)
        if test and not is_label(test.other):
            test = test.swapped()
        if not (test and is_label(test.other)):
            return []
        tests.append(test)
    return tests


def _parser_rows(function: FunctionDef, labels: Iterable[Tokens], member: Tokens) -> list[TableRow]:
    key = read_key(member)
    assert key
    rows = (
        (label, read_row(function.file, function.branches, member, key, read_cell(label)))
        for label in labels
    )
    return [row._replace(at=function.file.at(label[0])) for label, row in rows]


def _string_switch(function: FunctionDef, block: Statements, index: int) -> Table | None:
    """LLVM's `return StringSwitch<E>(text).Case("a", A).Default(B);`"""
    statement = block[index]
    if statement.kind != "return" or "StringSwitch" not in statement.words[:4]:
        return None
    calls = [call(part) for part in split(statement.head, ".")]
    if sum(map(bool, calls)) < 2:
        return None
    opening, *steps = filter(None, calls)
    rows: list[TableRow] = []
    fallback: Tokens = []
    why_uncertain = None
    for step in steps:
        callee, (*labels, value) = step
        is_case = texts(callee) in (["Case"], ["Cases"]) and all(map(is_label, labels))
        if texts(callee) == ["Default"] and step is steps[-1]:
            fallback = value
        elif is_case and path(value) and read_key(value, function.variables) and None not in calls:
            rows += _parser_rows(function, labels, value)
        else:
            text = f"the step {quote(spell(callee))} is no plain case"
            why_uncertain = function.file.note(callee[0], text)
    if not (rows or why_uncertain):
        return None
    return replace(
        empty_table(function, statement.tokens[0]),
        rows=rows,
        type=next(iter(template_arguments(opening[0])), []),
        parses=True,
        why_uncertain=why_uncertain,
        mentioned=statements.mentions([*tokens_of(block[:index]), *fallback]),
        embedded=block is not function.statements,
    )
