"""The column that holds a table's cells: its name, its type, and how each cell is written."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import dropwhile
from typing import NamedTuple

from enumsmith.importer.forms import parts
from enumsmith.importer.migrate import sheet
from enumsmith.importer.migrate.sheet import Sheet
from enumsmith.importer.migrate.subjects import Subject, why_not_alone
from enumsmith.importer.pairing import EnumIndex
from enumsmith.importer.syntax import functions
from enumsmith.importer.syntax.constants import INT
from enumsmith.importer.syntax.found import FoundEnum, FoundFile
from enumsmith.importer.syntax.tokens import lex, path, spell, texts
from enumsmith.importer.tables import CellForm, FoundCell, FoundTable, Frame
from enumsmith.model import naming
from enumsmith.model.naming import is_identifier
from enumsmith.schema.cells import BUILT_IN_TYPES
from enumsmith.schema.writing import Inline, Keys, Numeral, present
from enumsmith.targets.c.names import first_free

_DETAILS = {"label", "value", "accept", "identifier", "same_as", "sentinel", "unlabelled", "cells"}
_DETAILS |= {"if", "deprecated", "doc"}
_TYPES = {"text": "text", "bool": "bool", "char": "char", "real": "double"}


class CellEnum(NamedTuple):
    """The enum whose members the cells are, as the schema has it."""

    name: str
    words: Mapping[str, str]


class DraftColumn:
    def __init__(
        self, table: FoundTable, own: Sheet, taken: Collection[str], target: CellEnum | None
    ) -> None:
        self.table = table
        self.sheet = own
        self.target = target
        self.name = first_free(_name(table, own.subject), lambda n: n in taken or n in _DETAILS)
        forms = {row.cell.form for row in table.rows if row.cell}
        self.form: CellForm = forms.pop() if len(forms) == 1 else "code"
        other = parts.cell(None, sheet.returned(table))
        self.other = other if other and self._holds(other) else None
        # A lone `true_for` is false for all else, which must be what any other value gives.
        self.is_set = self.form == "bool" and self.other is not None and self.other.text == "false"
        self.is_whole = all(table in row.cells for row in own.listed)

    def _holds(self, cell: FoundCell) -> bool:
        assert self.table.function
        if self.target:
            return (path(lex(cell.code)) or ("",))[
                -1
            ] in self.target.words and self._is_spelt_alike(cell)
        if self.form == "integer":
            return cell.form == "integer"
        return cell.form == self.form or (self.form == "code" and cell.form != "text")

    def _is_spelt_alike(self, cell: FoundCell) -> bool:
        first = next(row.cell for row in self.table.rows if row.cell)
        return cell.code.rpartition("::")[0] == first.code.rpartition("::")[0]

    @property
    def has_lists(self) -> bool:
        frame = self.table.frame
        has_default = isinstance(frame, Frame) and frame.has_default
        return self.form == "bool" and (self.is_set or (self.is_whole and not has_default))

    def keys(self, word_of: Callable[[str], str]) -> str | Keys:
        keys = Inline(type=self._type(), code=(self.form == "code" and not self.target) or None)
        if self.has_lists:
            frame = self.table.frame
            is_closed = self.is_whole and isinstance(frame, Frame) and not frame.has_default
            for truth in ("true", "false") if is_closed else ("true",):
                own = (row for row in self.sheet.listed if row.texts(self.table) == [truth])
                keys[f"{truth}_for"] = [word_of(row.name) for row in own]
        elif not self.is_whole:
            keys["partial"] = True
        given = Inline(present(keys))
        if self.has_lists and len(given["true_for"]) + len(given.get("false_for", ())) > 6:
            return dict(given)
        return given if len(given) > 1 else str(given["type"])

    def _type(self) -> str:
        function, frame = self.table.function, self.table.frame
        if self.target:
            return self.target.name
        if self.form in _TYPES:
            return _TYPES[self.form]
        assert function and isinstance(frame, Frame)
        returned = spell(lex(" ".join(functions.bare_type(function.returns)))).replace(" :: ", "::")
        if self.form == "code":
            return returned if frame.found is None else "auto"
        kind = BUILT_IN_TYPES.get(returned.removeprefix("std::"))
        cells = [row.cell for row in self.table.rows if row.cell] + (
            [self.other] if self.other else []
        )
        integer = kind.integer if kind and frame.found is None else None
        fits = integer and all(integer.lowest <= int(c.text, 0) <= integer.highest for c in cells)
        return kind.name if kind and fits else INT.name

    def written(self, cell: FoundCell) -> str | bool:
        if self.target:
            return self.target.words[cell.code.rpartition("::")[2].strip()]
        if self.form == "bool":
            return cell.text == "true"
        if self.form in ("integer", "real"):
            return Numeral(cell.text)
        return cell.code if self.form == "code" else cell.text


def target_of(
    table: FoundTable, index: EnumIndex, given: Collection[FoundFile]
) -> FoundEnum | None:
    """The enum that the function returns, if each cell is one of its members."""
    function, frame = table.function, table.frame
    if not (function and isinstance(frame, Frame)) or frame.found or table.parses:
        return None
    names = [path(lex(row.cell.code)) for row in table.rows if row.cell]
    members = [name for name in names if name]
    kind = functions.type_name(function.returns)
    enum = (
        index.by_members(table.file, table.scope, members, kind)
        if len(members) == len(names)
        else None
    )
    if not (
        enum
        and kind
        and enum.file in given
        and kind[-1] == enum.name
        and len({m[:-1] for m in members}) == 1
    ):
        return None
    is_plain = why_not_alone(enum) is None and not (enum.scope.unnamed or enum.guards)
    is_sure = not any(m.condition or m.may_be_alias for m in enum.members)
    return enum if is_plain and is_sure and "<" not in texts(function.returns) else None


def _name(table: FoundTable, subject: Subject) -> str:
    """The function's name, without the words that only say which enum it is for."""
    words = naming.snake_case(re.sub(r"\W", "", table.name.rpartition("::")[2])).split("_")
    known = {"get", *naming.stem(subject.path[-1]).split("_")}
    own = "_".join(dropwhile(known.__contains__, words)) or words[-1]
    return own if is_identifier(own) and "operator" not in own else "text"
