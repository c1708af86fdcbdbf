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
from enumsmith.csource.tokens import Tokens, spell, texts
from enumsmith.diagnostics import quote
from enumsmith.tables import statements
from enumsmith.tables.reader import FunctionDef, template_arguments
from enumsmith.tables.statements import Comparison, Statement, Statements, is_label, tokens_of
from enumsmith.tables.table import Table, TableRow, empty_table, read_cell, read_key, read_row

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
    starts = (
        _TableReader(function, block, index)
        for block in statements.walk(function.statements)
        for index, statement in enumerate(block)
        if statement.kind in ("switch", "if", "return")
    )
    found = [table for start in starts for table in start.tables()]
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


class CodePath:
    """The statements of an arm, and then those after the table, unless the arm leaves."""

    def __init__(self, own: Statements, after: Statements) -> None:
        self.own = own
        self.after = [] if statements.always_exits(own) else after

    @property
    def steps(self) -> list[Statement]:
        steps = [*self.own, *self.after]
        return steps[:-1] if steps and steps[-1].words == ["return", ";"] else steps

    def is_like(self, other: "CodePath") -> bool:
        ours, theirs = self.steps, other.steps
        is_as_long = sum(len(s.tokens) for s in ours) == sum(len(s.tokens) for s in theirs)
        return is_as_long and texts(tokens_of(ours)) == texts(tokens_of(theirs))


class CellSlot(NamedTuple):
    """The place in a path's first statement where paths may differ."""

    code_path: CodePath
    before: list[str]
    value: Tokens
    after: list[str]

    @property
    def shape(self) -> Hashable:
        """Equal for paths that do the same with their value."""
        before, rest = self.before, texts(tokens_of(self.code_path.steps[1:]))
        # To write to a stream and return it may take one statement, or two.
        if before[1:] == ["<<"] and [*self.after, *rest] == [";", "return", before[0], ";"]:
            before, rest = ["return", *before], []
        return tuple(before), tuple(self.after), tuple(rest)

    @property
    def target(self) -> str | None:
        """The last word of what the value is assigned to, if it is."""
        is_assigned = len(self.before) > 1 and self.before[-1] == "=" and len(self.after) == 1
        return self.before[-2] if is_assigned else None


def _slot(taken: CodePath) -> CellSlot | None:
    """The one text in the path's first statement, or else a whole value that it gives."""
    first = taken.steps[0] if taken.steps else None
    if first is None or first.kind not in ("return", "plain") or statements.declares(first):
        return None
    tokens = first.tokens
    sign = 0 if first.kind == "return" else find(tokens, "=")
    start, end = (0, 0) if sign is None else (sign + 1, len(tokens) - 1)
    strings = [index for index, token in enumerate(tokens) if token.is_string]
    if strings and not is_label(tokens[start:end]):
        start, end = strings[0], strings[-1] + 1
        if end - start != len(strings):
            return None
    if start >= end:
        return None
    return CellSlot(taken, texts(tokens[:start]), tokens[start:end], texts(tokens[end:]))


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


class Ifs(NamedTuple):
    """A run of `if`s that test one input."""

    links: Statements
    otherwise: Statements  # What its `else` does.
    after: Statements


class _TableReader:
    """Reads what starts at one statement of a block."""

    def __init__(self, function: FunctionDef, block: Statements, index: int) -> None:
        self.function = function
        self.block = block
        self.index = index
        self.first = block[index]
        self.start = self.first.tokens[0]
        self.is_nested = block is not function.statements

    def tables(self) -> Iterable[Table]:
        if self.first.kind == "if":
            return filter(None, [self._value_chain(), self._text_chain()])
        is_switch = self.first.kind == "switch"
        return filter(None, [self._switch() if is_switch else self._string_switch()])

    @property
    def before(self) -> Statements:
        return self.block[: self.index]

    def _switch(self) -> Table | None:
        function, head, body = self.function, self.first.head, self.first.body
        if not head:
            return None
        after = [] if self.is_nested else self.block[self.index + 1 :]
        defaults = [at for at, step in enumerate(body) if step.kind == "default"]
        cases = [at for at, step in enumerate(body) if step.kind == "case" and step.head]
        arms = [_arm(body, at, after, bool(defaults)) for at in cases]
        unknown = CodePath([], after)
        if defaults:
            unknown = _arm(body, defaults[0], after, has_default=True).code_path
        continuing = sum(bool(arm.code_path.after) for arm in arms)
        goes_on = len(after) > _MOST_AFTER and 2 * continuing > len(arms)
        embedded = self.is_nested or goes_on or any(step.kind == "switch" for step in self.before)
        table = self._dispatch(head, arms, unknown, embedded)
        stray = _stray_statement(body)
        if stray and not (arms or self.is_nested):
            table = replace(empty_table(function, self.start), type=function.declared_type(head))
        if table and stray:
            first = stray.tokens[0]
            name = first.origin.name if first.origin else first.text
            why = function.file.note(first, f"{quote(name)} may hide cases")
            table = replace(table, why_uncertain=why, needs_macros=True)
        return table and replace(table, has_default=bool(defaults))

    def _value_chain(self) -> Table | None:
        """`if (value == A) return "a"; ...`"""
        operand, own_keys = _equalities(self.function, self.first.head)

        def keys(link: Statement) -> list[Tokens]:
            other, found = _equalities(self.function, link.head)
            return found if texts(other) == texts(operand) else []

        ifs = self._run_of_ifs(keys) if own_keys else None
        if ifs is None:
            return None
        after = [] if self.is_nested else ifs.after
        arms = [
            CaseArm(key, CodePath(link.body, after), shares_body=position > 0)
            for link in ifs.links
            for position, key in enumerate(keys(link))
        ]
        is_test = len(ifs.links) == 1 and (len(self.block) > 3 or self.index > 0)
        if len(arms) < 2 or is_test:
            return None
        embedded = self.is_nested or len(after) > _MOST_AFTER
        table = self._dispatch(operand, arms, CodePath(ifs.otherwise, after), embedded)
        if table and ifs.after and ifs.after[0].kind == "else if":
            text = "a step of the chain tests something else"
            return replace(table, why_uncertain=table.file.note(ifs.after[0].tokens[0], text))
        return table

    def _run_of_ifs(self, fits: Callable[[Statement], object]) -> Ifs | None:
        """None unless the run starts here."""
        block, end = self.block, self.index

        def is_link(at: int) -> bool:
            is_if = 0 <= at < len(block) and block[at].kind in ("if", "else if")
            return is_if and bool(fits(block[at]))

        if not is_link(end) or is_link(end - 1):
            return None
        while is_link(end):
            end += 1
        if end < len(block) and block[end].kind == "else":
            return Ifs(block[self.index : end], block[end].body, block[end + 1 :])
        return Ifs(block[self.index : end], [], block[end:])

    def _dispatch(
        self, operand: Tokens, arms: list[CaseArm], unknown: CodePath, embedded: bool
    ) -> Table | None:
        """A choice among arms by the value of one operand. None if too few of them give a cell."""
        function = self.function
        slots = [None if arm.is_default else self._arm_slot(arm) for arm in arms]
        labels = [slot if slot and is_label(slot.value) else None for slot in slots]
        # If at least half of the arms give strings, only those are rows.
        is_text = 2 * sum(map(bool, labels)) >= sum(map(bool, slots))
        slots = _of_commonest_shape(labels if is_text else slots)
        if (common := next(filter(None, slots), None)) is None:
            return None
        others = [arm for arm, slot in zip(arms, slots, strict=True) if not slot]
        falling_through = sum(bool(arm.lacks_break and self._arm_slot(arm)) for arm in others)
        count = len(arms) - len(others) + falling_through
        with_logic = sum(not (arm.shares_body or arm.code_path.is_like(unknown)) for arm in others)
        returns_text = is_label(common.value) and [*common.before, *common.after] == ["return", ";"]
        if count < (1 if returns_text else 2) or 2 * count < with_logic:
            return None
        rows, numbers, has_unnamed_keys = [], set(), False
        for arm, slot in zip(arms, slots, strict=True):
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
            at=function.file.at(self.start) if embedded else function.at,
            rows=rows,
            type=function.declared_type(operand),
            has_unnamed_keys=has_unnamed_keys,
            numbers=frozenset(numbers),
            mentioned=statements.mentions(tokens_of([*self.before, *unknown.steps])),
            fallback=[*unknown.own, *unknown.after],
            embedded=embedded,
            uses_cell=self._uses_cell(common),
        )

    def _arm_slot(self, arm: CaseArm) -> CellSlot | None:
        slot, variables = _slot(arm.code_path), self.function.variables
        is_row = slot and read_cell(slot.value, variables) and read_key(arm.key, variables)
        return slot if is_row else None

    def _uses_cell(self, common: CellSlot) -> bool:
        steps, own = common.code_path.steps, CodePath(common.code_path.own, []).steps
        returns = texts(self.function.returns)
        if "void" in returns and "*" not in returns:
            return len(steps) > (1 if common.target else 2) or len(own) > 1
        return len(steps) > 2 or "," in [*common.before, *common.after]

    def _text_chain(self) -> Table | None:
        """`if (!strcmp(text, "a")) return A; ...`"""
        function, has_text = self.function, any(token.is_string for token in self.first.head)
        ifs = self._run_of_ifs(_text_tests) if has_text else None
        if ifs is None:
            return None
        after = [] if self.is_nested else ifs.after
        slots = [_slot(CodePath(link.body, after)) for link in ifs.links]
        slots = [one if one and read_key(one.value, function.variables) else None for one in slots]
        links = list(zip(ifs.links, _of_commonest_shape(slots), strict=True))
        giving = [(link, slot) for link, slot in links if slot]
        if len(giving) < 2 or 2 * len(giving) < len(links):
            return None
        first, common = _text_tests(self.first)[0], giving[0][1]
        unknown = CodePath(ifs.otherwise, ifs.after).steps
        others = [*self.before, *(link for link, slot in links if not slot), *unknown]
        why = None
        if ifs.after and ifs.after[0].kind in ("else if", "macro"):
            why = function.file.note(ifs.after[0].tokens[0], "the chain goes on in another form")
        tests = ((test, slot) for link, slot in giving for test in _text_tests(link))
        return replace(
            empty_table(function, self.start),
            rows=[self._parser_row(test.other, slot.value) for test, slot in tests],
            type=function.variable_type(common.target) if common.target else function.returns,
            parses=True,
            ignore_case=first.ignore_case,
            why_uncertain=why,
            mentioned=statements.mentions(tokens_of(others)),
            fallback=unknown,
            embedded=self.is_nested or len(common.code_path.after) > _MOST_AFTER,
            changes_input=statements.is_changed(self.before, first.operand),
        )

    def _parser_row(self, label: Tokens, member: Tokens) -> TableRow:
        file, key = self.function.file, read_key(member)
        assert key
        row = read_row(file, self.function.branches, member, key, read_cell(label))
        return row._replace(at=file.at(label[0]))

    def _string_switch(self) -> Table | None:
        """LLVM's `return StringSwitch<E>(text).Case("a", A).Default(B);`"""
        if "StringSwitch" not in self.first.words[:4]:
            return None
        calls = [call(part) for part in split(self.first.head, ".")]
        if sum(map(bool, calls)) < 2:
            return None
        opening, *steps = filter(None, calls)
        rows: list[TableRow] = []
        fallback: Tokens = []
        function, why = self.function, None
        for step in steps:
            callee, (*labels, value) = step
            is_case = texts(callee) in (["Case"], ["Cases"]) and all(map(is_label, labels))
            if texts(callee) == ["Default"] and step is steps[-1]:
                fallback = value
            elif is_case and path(value) and read_key(value, function.variables) and all(calls):
                rows += [self._parser_row(label, value) for label in labels]
            else:
                text = f"the step {quote(spell(callee))} is no plain case"
                why = function.file.note(callee[0], text)
        if not (rows or why):
            return None
        return replace(
            empty_table(function, self.start),
            rows=rows,
            type=next(iter(template_arguments(opening[0])), []),
            parses=True,
            why_uncertain=why,
            mentioned=statements.mentions([*tokens_of(self.before), *fallback]),
            embedded=self.is_nested,
        )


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
        CodePath(own, after),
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
    is_stepped = "++" in target or "--" in target
    return not is_stepped and names_in(steps[1].head[len(target) :]).isdisjoint(target)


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
        is_other_build = body[max(index - 1, 0)].tokens[0].branches != statement.tokens[0].branches
        if statement.kind in ("break", "return"):
            is_reached = False
        elif is_reached or is_other_build:
            is_reached = is_other_build or not statements.always_exits([statement])
        else:
            return statement
    return None


def _equalities(function: FunctionDef, test: Tokens) -> tuple[Tokens, list[Tokens]]:
    """The input and the keys of `value == A || value == B`. Any other test has no keys."""
    operand: Tokens = []
    keys = []
    for term in split(unbracketed(test), "||"):
        sides = split(unbracketed(term), "==")
        if len(sides) != 2 or not all(sides) or any(map(_binds_loosely, sides)):
            return [], []
        if _is_constant(function, sides[0]) and not _is_constant(function, sides[1]):
            sides.reverse()
        operand = operand or sides[0]
        if texts(sides[0]) != texts(operand) or not _is_constant(function, sides[1]):
            return [], []
        keys.append(sides[1])
    return operand, keys


def _binds_loosely(operand: Tokens) -> bool:
    return find(operand, "&&", "?", "&", "|", "^", "!=", ",", "=", ";") is not None


def _is_constant(function: FunctionDef, tokens: Tokens) -> bool:
    name = read_key(tokens, function.variables)
    if name is None or any(token.is_string for token in tokens):
        return False
    looks_so = len(name) > 1 or name[-1][0].isupper() or re.match(r"k[A-Z]|\w+_\w+", name[-1])
    return bool(looks_so) or function.file.names.knows(name, function.scope.path)


def _text_tests(link: Statement) -> list[Comparison]:
    """Each has the literal as its `other`."""
    tests = []
    for term in split(unbracketed(link.head), "||"):
        test = statements.read_equality(term)
        if test and not is_label(test.other):
            test = test.swapped()
        if not (test and is_label(test.other)):
            return []
        tests.append(test)
    return tests
