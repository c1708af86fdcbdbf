"""The form `auto it = map.find(value); if (it == map.end()) ...; return it->second;`."""

import re
from typing import Literal

from enumsmith.importer import tables
from enumsmith.importer.forms import (
    branches,
    comparisons,
    elements,
    indexing,
    placing,
    searching,
)
from enumsmith.importer.forms.comparisons import Comparison
from enumsmith.importer.forms.elements import Elements
from enumsmith.importer.syntax import arrays, functions
from enumsmith.importer.syntax.found import FoundFunction, Left
from enumsmith.importer.syntax.statements import tokens_of
from enumsmith.importer.syntax.tokens import Tokens, split, texts, unbracketed
from enumsmith.importer.tables import FoundTable, Frame


def read(function: FoundFunction, placed: placing.Placed) -> FoundTable:
    table = tables.of_function(function)
    table.array = placed.array
    return tables.attempt(table, lambda: _recognise(function, placed, table))


def _recognise(function: FoundFunction, placed: placing.Placed, table: FoundTable) -> Frame:
    held, array = placed.elements, placed.array
    body = elements.own_statements(function, array)
    at = next((i for i, statement in enumerate(body) if array.name in statement.words), 0)
    finding, rest = body[at].head, body[at + 1 :]
    if body[at].kind == "if" and len(pieces := split(finding, ";")) == 2:
        finding, rest = pieces[0], [body[at]._replace(head=pieces[1]), *rest]
    name = re.escape(array.name)
    found = re.fullmatch(
        rf"(?:const )?auto (?:const )?(?:& )?(\w+) = {name} \. find \( (\w+) \)",
        " ".join(texts(finding)),
    )
    if not found:
        raise function.left(body[at].tokens[0], "it does not read the map with 'find'")
    cursor, subject = found[1], finding[-2:-1]
    ways = branches.read(function, rest, lambda tokens: "second" in texts(tokens))
    for gate in ways.gates:
        test = " ".join(texts(unbracketed(gate.test)))
        sign = "!=" if gate.passes_if else "=="
        end = rf"{name} \. c?end \( \)"
        if not re.fullmatch(rf"{cursor} {sign} {end}|{end} {sign} {cursor}", test):
            raise function.left(gate.test[0], "it does more than look up an entry")
    tokens = ways.hit.steps[0].tokens
    start = texts(tokens).index("second") - 2
    if texts(tokens[start : start + 2]) != [cursor, "->"]:
        raise function.left(tokens[0], "it does more than look up an entry")
    table.parses = held.holds_text("first")
    table.type = function.returns if table.parses else functions.declared_type(function, subject)
    table.changes_input = table.parses and comparisons.is_changed(function, body[:at], subject)
    table.fallback = ways.gates[0].other.steps if ways.gates else []
    text, size = _input(function, held, subject, table.parses)
    if len(arrays.template_arguments(array.type)) != 2:
        raise Left(array.at, "its map has a comparison of its own")
    if any(token.guards != function.guards for token in tokens_of(body)):
        raise Left(function.at, "an #if runs through its code")
    held.check_fixed([function])
    indexing.check_alternatives(function, held, "second", ways.gates)
    fields = ("second", "first") if table.parses else ("first", "second")
    table.rows = list(searching.rows(function, placed, range(placed.length), *fields))
    hidden = {array.name, cursor}
    handover = elements.handover(
        function, ways.hit, tokens[start : start + 3], held.holds_text("second"), hidden
    )
    unknown = elements.fallback(function, [gate.other for gate in ways.gates], hidden)
    frame = Frame(
        text, elements.prologue(function, body[:at], hidden), handover, unknown, True, size=size
    )
    frame.needs_distinct = True
    frame.casts = searching.member_casts(function, held, fields[0], table)
    return frame


def _input(
    function: FoundFunction, held: Elements, subject: Tokens, parses: bool
) -> tuple[str, str | None]:
    kind, key = functions.declared_type(function, subject), held.types.get("first", [])
    if parses and comparisons.is_string_type(key):
        form: Literal["terminated", "object"] = "terminated" if "char" in texts(kind) else "object"
        return comparisons.input_of(function, Comparison(subject, (), form))
    if parses or [word for word in functions.bare_type(kind) if word != "&"] != functions.bare_type(
        key
    ):
        raise function.left(
            subject[0], "its input is not of the type of the map's keys, or those are pointers"
        )
    return subject[0].text, None
