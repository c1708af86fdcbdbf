"""The forms `if (value == A) return 1; ...` and `return value == A || value == B;`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from enumsmith.diagnostics import quote
from enumsmith.importer import tables
from enumsmith.importer.forms import parts, paths
from enumsmith.importer.forms.dispatch import Dispatch, FoundArm
from enumsmith.importer.forms.paths import Route
from enumsmith.importer.syntax import copying, functions, statements
from enumsmith.importer.syntax.found import FoundFunction, Left, Remark
from enumsmith.importer.syntax.statements import Statement, Statements, tokens_of
from enumsmith.importer.syntax.tokens import Tokens, find, names_in, split, texts, unbracketed
from enumsmith.importer.tables import FoundCell, FoundTable, Frame

_MOST_AFTER = 3


class Ifs(NamedTuple):
    """A run of `if`s that test one input."""

    links: Statements
    otherwise: Statement | None
    after: Statements

    @property
    def runs_on(self) -> bool:
        """Whether a later test is made even though an earlier one held."""
        has_stayed = False
        for link in self.links:
            if has_stayed and link.kind == "if":
                return True
            has_stayed |= not statements.leaves(link.body)
        return False

    @property
    def unknown(self) -> Route:
        return paths.route(self.otherwise.body if self.otherwise else [], self.after)


def run_of_ifs(block: Statements, start: int, fits: Callable[[Statement], bool]) -> Ifs | None:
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


def check_ifs(function: FoundFunction, ifs: Ifs, input_: Tokens) -> None:
    """The run must do what one choice among its arms would."""
    if ifs.after and ifs.after[0].kind in ("else", "else if"):
        raise function.left(ifs.after[0].tokens[0], "a step of the chain tests something else")
    for link, following in zip(ifs.links, [*ifs.links[1:], ifs.otherwise], strict=True):
        guards = link.tokens[0].guards
        if any(token.guards != guards for token in link.tokens):
            raise function.left(link.tokens[0], "an #if runs through a step of the chain")
        if guards != function.guards and link.kind == "if" and following and following.kind != "if":
            raise function.left(link.tokens[0], "the step that an 'else' follows is under an #if")
        if link.body and link.body[-1].kind in ("if", "else if") and following:
            raise function.left(link.body[-1].tokens[0], "a step of the chain has logic in it")
        copying.check_stable(function, link.tokens[:1])
    if ifs.otherwise and ifs.otherwise.tokens[0].guards != function.guards:
        raise function.left(ifs.otherwise.tokens[0], "its 'else' is under an #if")
    if ifs.runs_on:
        bodies = tokens_of([step for link in ifs.links for step in link.body])
        is_plain = all(
            parts.is_pure([t for t in s.head if t.text not in ("=", "<<")])
            for link in ifs.links
            for s in link.body
        )
        is_local = names_in(input_) <= function.variables and not {"*", "->", "["} & set(
            texts(input_)
        )
        writes_afar = bool({"*", "->", "["} & set(texts(bodies))) and not is_local
        if ifs.otherwise or names_in(input_) & names_in(bodies) or writes_afar or not is_plain:
            raise function.left(ifs.links[0].tokens[0], "its steps run on after a match")


def _comparisons(function: FoundFunction, test: Tokens) -> tuple[Tokens, list[Tokens]] | None:
    """The input and the keys of `value == A || value == B`."""
    subject: Tokens = []
    keys = []
    for term in split(unbracketed(test), "||"):
        sides = split(unbracketed(term), "==")
        if len(sides) != 2 or not all(sides) or any(map(_binds_loosely, sides)):
            return None
        if _is_constant(function, sides[0]) and not _is_constant(function, sides[1]):
            sides.reverse()
        subject = subject or sides[0]
        if texts(sides[0]) != texts(subject) or not _is_constant(function, sides[1]):
            return None
        keys.append(sides[1])
    return subject, keys


def _binds_loosely(operand: Tokens) -> bool:
    return find(operand, "&&", "?", "&", "|", "^", "!=", ",", "=", ";") is not None


def _is_constant(function: FoundFunction, tokens: Tokens) -> bool:
    name = parts.key(function, tokens)
    if name is None or any(token.is_string for token in tokens):
        return False
    return (
        name[-1][0].isupper()
        or len(name) > 1
        or bool(re.match(r"k[A-Z]|\w+_\w+", name[-1]))
        or function.file.names.knows(name, function.scope.path)
    )


def read(function: FoundFunction, block: Statements, index: int) -> FoundTable | None:
    statement = block[index]
    if statement.kind == "return" and block is function.statements:
        return _predicate(function, index)
    first = _comparisons(function, statement.head) if statement.kind == "if" else None
    if first is None:
        return None
    subject = first[0]

    def keys(link: Statement) -> list[Tokens]:
        found = _comparisons(function, link.head)
        return found[1] if found and texts(found[0]) == texts(subject) else []

    ifs = run_of_ifs(block, index, lambda link: bool(keys(link)))
    if ifs is None:
        return None
    is_outermost = block is function.statements
    after = ifs.after if is_outermost else []
    arms = [
        FoundArm(key, paths.route(link.body, after), shared=position > 0)
        for link in ifs.links
        for position, key in enumerate(keys(link))
    ]
    is_test = len(ifs.links) == 1 and (len(block) > 3 or index > 0)
    if len(arms) < 2 or is_test:
        return None
    embedded = not is_outermost or len(after) > _MOST_AFTER
    unknown = ifs.unknown if is_outermost else ifs._replace(after=[]).unknown
    start = statement.tokens[0]
    dispatch = Dispatch(function, start, subject, block[:index], arms, unknown, True, embedded)

    def refuse(groups: list[list[FoundArm]]) -> str:
        key = groups[0][0].key
        raise function.left(
            key[0], f"the case {quote(parts.written(function, key))} has logic in it"
        )

    def recognise() -> Frame:
        check_ifs(function, ifs, subject)
        frame = dispatch.frame(parts.pure_input(function, subject), refuse)
        frame.compares, frame.needs_distinct = True, ifs.runs_on
        return frame

    table = dispatch.table()
    if table and ifs.after and ifs.after[0].kind == "else if":
        table.doubt = Remark(
            function.file.at(ifs.after[0].tokens[0]), "a step of the chain tests something else"
        )
    return tables.attempt(table, recognise) if table else None


def _predicate(function: FoundFunction, index: int) -> FoundTable | None:
    body = function.statements
    statement = body[index]
    found = _comparisons(function, statement.head) if "||" in statement.words else None
    if found is None or len(found[1]) < 2:
        return None
    subject, keys = found
    is_bool = function.file.cpp or "bool" in texts(function.returns)
    yes, no = ("true", "false") if is_bool else ("1", "0")
    table = tables.of_function(function, statement.tokens[0])
    table.type = functions.declared_type(function, subject)
    for key in keys:
        name = parts.key(function, key)
        assert name
        cell = FoundCell("bool" if is_bool else "integer", yes, yes)
        table.rows.append(parts.row(function.file, function.guards, key, name, cell))

    def recognise() -> Frame:
        if body[index + 1 :] or any(t.guards != function.guards for t in statement.tokens):
            raise function.left(statement.tokens[0], "its test depends on an #if")
        if function.constexpr:
            raise Left(function.at, "in C++11, a constexpr function cannot hold a switch")
        copying.check_stable(function, (t for t in statement.tokens if t.text in ("==", "||")))
        input_, prologue = parts.pure_input(function, subject), copying.run(function, body[:index])
        frame = Frame(input_, prologue, None, f"return {no};", has_default=True, compares=True)
        frame.casts = [kind for key in keys for kind in parts.cast_of(function, key)]
        return frame

    return tables.attempt(table, recognise)
