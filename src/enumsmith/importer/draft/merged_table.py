"""One enum's tables, laid side by side: a row for each member, and a column for each table."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field

from enumsmith.csource.source_file import MemberDecl
from enumsmith.csource.syntax import find, path
from enumsmith.csource.tokens import Tokens, lex, text_at
from enumsmith.diagnostics import quote
from enumsmith.importer import eligibility
from enumsmith.importer.enums_to_import import EnumToImport
from enumsmith.naming import fold_case
from enumsmith.tables import roles
from enumsmith.tables.syntax.definitions import Unsupported
from enumsmith.tables.table import Table, TableCell

_APART = "import it into another schema, with --table"


@dataclass(eq=False)
class MergedRow:
    source: MemberDecl
    condition: str | None
    same_as: "MergedRow | None" = None
    sentinel: bool = False
    label: str | None = None
    accept: list[str] = field(default_factory=list)
    cells: dict[Table, list[TableCell]] = field(default_factory=dict)  # A parser has several.

    @property
    def name(self) -> str:
        return self.source.name

    def texts(self, table: Table | None) -> list[str]:
        return [cell.text for cell in self.cells.get(table, [])] if table else []


class MergedTable:
    """Raises Unsupported if the tables cannot share one list of members."""

    def __init__(self, imported: EnumToImport) -> None:
        self.imported = imported
        self.sentinels = roles.sentinels(imported.complete) if imported.complete else set()
        self.rows = self._members()
        self.match: tuple[str, ...] = ("label",)
        self.by_label: list[Table] = []  # The tables that need no column.
        self._link_aliases()
        for table in imported.tables:
            self._add_cells(table)
            if table.skeleton and table.skeleton.compares and not eligibility.are_distinct(table):
                self._check_order(table)
        for row in self.rows.values():
            main = row.same_as or row
            row.sentinel = not main.cells and main.name in self.sentinels
            row.sentinel |= row.same_as is not None and row.name in self.sentinels
        self._choose_labels()

    @property
    def listed(self) -> list[MergedRow]:
        return [row for row in self.rows.values() if not (row.same_as or row.sentinel)]

    @property
    def exhaustive(self) -> bool:
        """Under a condition of a table's own, a member exists where the schema does not list it."""
        unchanged = all(row.condition == row.source.condition for row in self.rows.values())
        return self.imported.complete is not None and unchanged

    def _members(self) -> dict[str, MergedRow]:
        imported = self.imported
        if imported.complete:
            return {m.name: MergedRow(m, m.condition) for m in imported.complete.members}
        declared = imported.enum.by_name if imported.enum else {}
        rows: dict[str, MergedRow] = {}
        for row in (row for table in imported.tables for row in table.rows):
            source = declared.get(row.key[-1]) or MemberDecl(row.key[-1], row.at)
            rows.setdefault(source.name, MergedRow(source, row.condition or source.condition))
        return rows

    def _link_aliases(self) -> None:
        used = {row.key[-1] for table in self.imported.tables for row in table.rows if row.cell}
        by_value: dict[Hashable, list[MergedRow]] = {}
        for name, row in self.rows.items():
            by_value.setdefault(self.imported.value_of(name), []).append(row)

        def unfitness(row: MergedRow) -> tuple[bool, ...]:
            is_secondary = (row.condition is not None, row.name in self.sentinels)
            return (*is_secondary, row.name not in used, bool(row.source.deprecated))

        for group in by_value.values():
            main = min(group, key=unfitness)
            for row in group:
                row.same_as = None if row is main else main

    def _add_cells(self, table: Table) -> None:
        for found in table.rows:
            if found.cell:
                named = self.rows[found.key[-1]]
                row = named.same_as or named
                wanted = found.condition or row.source.condition
                if row.cells and wanted != row.condition:
                    reason = f"{quote(named.name)} is under another #if elsewhere in these tables"
                    raise Unsupported(found.at, reason, _APART)
                row.condition = wanted
                row.cells.setdefault(table, []).append(found.cell)

    def _check_order(self, table: Table) -> None:
        """Of a chain whose keys may be equal."""
        keys = [row.key[-1] for row in table.rows]
        is_whole = all(row.cell for row in table.rows) or self.imported.kind == "constants"
        if list(filter(set(keys).__contains__, self.rows)) != keys or not is_whole:
            reason = "the order of its tests matters, if two of its keys are equal"
            raise Unsupported(table.at, reason)

    def _choose_labels(self) -> None:
        """The fullest to-string function gives the labels, unless only they can serve a parser."""
        tables = sorted((t for t in self.imported.tables if t.is_text), key=lambda t: -len(t.rows))
        to_strings = [table for table in tables if not table.parses]
        parsers = [table for table in tables if table.parses]
        with_synonyms = [p for p in parsers if any(len(row.texts(p)) > 1 for row in self.listed)]
        parser = next(iter(with_synonyms or parsers), None)
        for to_string in to_strings[:8]:
            self._label(to_string, parser)
            if parser is None or self._parses_alike(parser):
                break
        else:
            if to_strings and not with_synonyms:
                self._label(to_strings[0], None)
            else:
                self._label(None, parser)
        self.by_label = [
            t for t in tables if (self._parses_alike if t.parses else self._prints_alike)(t)
        ]
        for other in with_synonyms:
            if other not in self.by_label:
                reason = "it has several spellings for a member, and not those of another parser"
                raise Unsupported(other.at, reason, _APART)

    def _label(self, to_string: Table | None, parser: Table | None) -> None:
        spelt = [row for row in self.listed if row.texts(parser)]
        self.match = ("label",)
        if spelt and all(row.name in row.texts(parser) and row.texts(parser)[1:] for row in spelt):
            is_first = spelt[0].texts(parser)[0] == spelt[0].name
            self.match = ("identifier", "label") if is_first else ("label", "identifier")
        fold = fold_case if parser and parser.ignore_case else str
        for row in self.listed:
            spellings = row.texts(parser)
            own = [text for text in spellings if text != row.name or "identifier" not in self.match]
            row.label = next(iter(row.texts(to_string) if to_string else own or spellings), None)
            covered = {fold(text) for text in self._usual_spellings(row)}
            row.accept = [text for text in spellings if fold(text) not in covered]

    def _usual_spellings(self, row: MergedRow) -> list[str]:
        if row.label is None:
            return []
        return [row.label if source == "label" else row.name for source in self.match]

    def _prints_alike(self, to_string: Table) -> bool:
        return all(row.label == next(iter(row.texts(to_string)), None) for row in self.listed)

    def _parses_alike(self, parser: Table) -> bool:
        fold = fold_case if parser.ignore_case else str
        taken: set[str] = set()
        other = unknown_member(parser)
        for row in self.listed:
            ours = {fold(text) for text in (*self._usual_spellings(row), *row.accept)}
            theirs = {fold(text) for text in row.texts(parser)}
            # One more spelling of the member that any other text gives changes nothing.
            is_implied = theirs <= ours and other == row.name
            if (ours != theirs and not is_implied) or ours & taken:
                return False
            taken |= ours
        return True


def returned(table: Table) -> Tokens:
    """The value, if the unknown path only returns one, as the rows do."""
    skeleton = table.skeleton
    if not skeleton or skeleton.found or skeleton.is_stream:
        return []
    if re.search("/[/*]|#", re.sub(r'"[^"]*"', "", skeleton.unknown)):  # A comment or a directive.
        return []
    tokens = lex(skeleton.unknown)
    is_one = text_at(tokens, 0) == "return" and find(tokens, ";") == len(tokens) - 1
    return tokens[1:-1] if is_one else []


def unknown_member(parser: Table) -> str | None:
    """The member that any other text gives, if it is spelt as the rows spell theirs."""
    name = path(returned(parser))
    variables = parser.function.variables if parser.function else set()
    is_alike = name and name[:-1] == parser.rows[0].key[:-1] and name[0] not in variables
    return name[-1] if name and is_alike else None
