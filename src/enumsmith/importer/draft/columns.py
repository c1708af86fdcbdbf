"""The column that holds a table's cells: its name, its type, and how each cell is written."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import dropwhile
from typing import NamedTuple

from enumsmith import naming
from enumsmith.csource.constants import INT
from enumsmith.csource.source_file import EnumDecl
from enumsmith.csource.syntax import path
from enumsmith.csource.tokens import lex, spell, texts
from enumsmith.importer.draft import merged_table
from enumsmith.importer.draft.merged_table import MergedTable
from enumsmith.importer.enums_to_import import EnumToImport, why_not_alone
from enumsmith.naming import is_identifier
from enumsmith.schema.columns import BUILT_IN_TYPES
from enumsmith.schema.writing import Inline, Keys, Numeral, present
from enumsmith.tables.analysis import expressions
from enumsmith.tables.pairing import EnumIndex
from enumsmith.tables.syntax import functions
from enumsmith.tables.table import Table, TableCell, TableCellKind
from enumsmith.targets.c.language.names import first_free

_DETAILS = {"label", "value", "accept", "identifier", "same_as", "sentinel", "unlabelled", "cells"}
_DETAILS |= {"if", "deprecated", "doc"}
_TYPES = {"text": "text", "bool": "bool", "char": "char", "real": "double"}


class CellEnum(NamedTuple):
    """The enum whose members the cells are, as the schema has it."""

    name: str
    words: Mapping[str, str]


class DraftColumn:
    def __init__(
        self, table: Table, own: MergedTable, taken: Collection[str], target: CellEnum | None
    ) -> None:
        self.table = table
        self.merged = own
        self.target = target
        self.name = first_free(_name(table, own.imported), lambda n: n in taken or n in _DETAILS)
        forms = {row.cell.form for row in table.rows if row.cell}
        self.form: TableCellKind = forms.pop() if len(forms) == 1 else "code"
        other = expressions.cell(None, merged_table.returned(table))
        self.other = other if other and self._holds(other) else None
        # A lone `true_for` is false for all else, which must be what any other value gives.
        self.is_set = self.form == "bool" and self.other is not None and self.other.text == "false"
        self.is_whole = all(table in row.cells for row in own.listed)

    def _holds(self, cell: TableCell) -> bool:
        if self.target:
            name = path(lex(cell.code))
            return bool(name and name[-1] in self.target.words) and self._is_spelt_alike(cell)
        if self.form == "integer":
            return cell.form == "integer"
        return cell.form == self.form or (self.form == "code" and cell.form != "text")

    def _is_spelt_alike(self, cell: TableCell) -> bool:
        first = next(row.cell for row in self.table.rows if row.cell)
        return cell.code.rpartition("::")[0] == first.code.rpartition("::")[0]

    @property
    def has_lists(self) -> bool:
        skeleton = self.table.skeleton
        has_default = skeleton is not None and skeleton.has_default
        return self.form == "bool" and (self.is_set or (self.is_whole and not has_default))

    def keys(self, word_of: Callable[[str], str]) -> str | Keys:
        keys = Inline(type=self._type(), code=(self.form == "code" and not self.target) or None)
        if self.has_lists:
            skeleton = self.table.skeleton
            is_closed = self.is_whole and skeleton and not skeleton.has_default
            for truth in ("true", "false") if is_closed else ("true",):
                own = (row for row in self.merged.listed if row.texts(self.table) == [truth])
                keys[f"{truth}_for"] = [word_of(row.name) for row in own]
        elif not self.is_whole:
            keys["partial"] = True
        given = Inline(present(keys))
        if self.has_lists and len(given["true_for"]) + len(given.get("false_for", ())) > 6:
            return dict(given)
        return given if len(given) > 1 else str(given["type"])

    def _type(self) -> str:
        function, skeleton = self.table.function, self.table.skeleton
        if self.target:
            return self.target.name
        if self.form in _TYPES:
            return _TYPES[self.form]
        assert function and skeleton
        returned = spell(lex(" ".join(functions.bare_type(function.returns)))).replace(" :: ", "::")
        if self.form == "code":
            return returned if skeleton.found is None else "auto"
        kind = BUILT_IN_TYPES.get(returned.removeprefix("std::"))
        cells = filter(None, [*(row.cell for row in self.table.rows), self.other])
        integer = kind.integer if kind and skeleton.found is None else None
        fits = integer and all(integer.lowest <= int(c.text, 0) <= integer.highest for c in cells)
        return kind.name if kind and fits else INT.name

    def written(self, cell: TableCell) -> str | bool:
        if self.target:
            return self.target.words[cell.code.rpartition("::")[2].strip()]
        if self.form == "bool":
            return cell.text == "true"
        if self.form in ("integer", "real"):
            return Numeral(cell.text)
        return cell.code if self.form == "code" else cell.text


def target_of(table: Table, index: EnumIndex) -> EnumDecl | None:
    """The enum that the function returns, if each cell is one of its members."""
    function, skeleton = table.function, table.skeleton
    if not (function and skeleton) or skeleton.found or table.parses:
        return None
    names = [path(lex(row.cell.code)) for row in table.rows if row.cell]
    members = [name for name in names if name]
    kind = functions.type_name(function.returns)
    if not kind or len(members) != len(names) or len({m[:-1] for m in members}) != 1:
        return None
    enum = index.by_members(table.file, table.scope, members, kind)
    if not (enum and enum.file in index.files and kind[-1] == enum.name):
        return None
    is_plain = why_not_alone(enum) is None and not (enum.scope.unnamed or enum.branches)
    is_sure = not any(m.condition or m.may_be_alias for m in enum.members)
    return enum if is_plain and is_sure and "<" not in texts(function.returns) else None


def _name(table: Table, imported: EnumToImport) -> str:
    """The function's name, without the words that only say which enum it is for."""
    words = naming.snake_case(re.sub(r"\W", "", table.name.rpartition("::")[2])).split("_")
    known = {"get", *naming.stem(imported.path[-1]).split("_")}
    own = "_".join(dropwhile(known.__contains__, words)) or words[-1]
    return own if is_identifier(own) and "operator" not in own else "text"
