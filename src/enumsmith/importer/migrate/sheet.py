"""One enum's tables, laid side by side: a row for each member, and a column for each table."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field

from enumsmith.diagnostics import quote
from enumsmith.importer import roles
from enumsmith.importer.migrate import admission
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax.found import FoundEnumerator, Left
from enumsmith.importer.syntax.tokens import Tokens, find, lex, path, text_at
from enumsmith.importer.tables import FoundCell, FoundTable, Frame
from enumsmith.model.naming import fold_case


@dataclass(eq=False)
class SheetRow:
    source: FoundEnumerator
    condition: str | None
    same_as: "SheetRow | None" = None
    sentinel: bool = False
    label: str | None = None
    accept: list[str] = field(default_factory=list)
    cells: dict[FoundTable, list[FoundCell]] = field(default_factory=dict)  # A parser has several.

    @property
    def name(self) -> str:
        return self.source.name

    def texts(self, table: FoundTable | None) -> list[str]:
        return [cell.text for cell in self.cells.get(table, [])] if table else []


class Sheet:
    """Raises Left if the tables cannot share one list of members."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.marks = roles.sentinels(subject.complete) if subject.complete else set()
        self.rows = self._members()
        self.match: tuple[str, ...] = ("label",)
        self.by_label: list[FoundTable] = []  # The tables that need no column.
        self._link_aliases()
        for table in subject.tables:
            self._add_cells(table)
        for row in self.rows.values():
            main = row.same_as or row
            row.sentinel = not main.cells and main.name in self.marks
            row.sentinel |= row.same_as is not None and row.name in self.marks
        self._choose_labels()

    @property
    def listed(self) -> list[SheetRow]:
        return [row for row in self.rows.values() if not (row.same_as or row.sentinel)]

    @property
    def exhaustive(self) -> bool:
        """Under a condition of a table's own, a member exists where the schema does not list it."""
        unchanged = all(row.condition == row.source.condition for row in self.rows.values())
        return self.subject.complete is not None and unchanged

    def _members(self) -> dict[str, SheetRow]:
        subject = self.subject
        if subject.complete:
            return {m.name: SheetRow(m, m.condition) for m in subject.complete.members}
        declared = subject.enum.by_name if subject.enum else {}
        rows: dict[str, SheetRow] = {}
        for row in (row for table in subject.tables for row in table.rows):
            source = declared.get(row.key[-1]) or FoundEnumerator(row.key[-1], row.at)
            rows.setdefault(source.name, SheetRow(source, row.condition or source.condition))
        return rows

    def _link_aliases(self) -> None:
        used = {row.key[-1] for table in self.subject.tables for row in table.rows if row.cell}
        by_value: dict[Hashable, list[SheetRow]] = {}
        for name, row in self.rows.items():
            by_value.setdefault(self.subject.value_of(name), []).append(row)

        def unfitness(row: SheetRow) -> tuple[bool, ...]:
            is_passing = (row.condition is not None, row.name in self.marks)
            return (*is_passing, row.name not in used, bool(row.source.deprecated))

        for group in by_value.values():
            main = min(group, key=unfitness)
            for row in group:
                row.same_as = None if row is main else main

    def _add_cells(self, table: FoundTable) -> None:
        for found in table.rows:
            if found.cell:
                named = self.rows[found.key[-1]]
                row = named.same_as or named
                wanted = found.condition or row.source.condition
                if row.cells and wanted != row.condition:
                    reason = f"{quote(named.name)} is under another #if elsewhere in these tables"
                    raise Left(found.at, reason, "import it into another schema, with --table")
                row.condition = wanted
                row.cells.setdefault(table, []).append(found.cell)
        if (
            isinstance(table.frame, Frame)
            and table.frame.compares
            and not admission.are_distinct(table)
        ):
            own = {row.key[-1] for row in table.rows}
            order = [name for name in self.rows if name in own]
            is_whole = all(row.cell for row in table.rows) or self.subject.kind == "constants"
            if order != [row.key[-1] for row in table.rows] or not is_whole:
                raise Left(table.at, "the order of its tests matters, if two of its keys are equal")

    def _choose_labels(self) -> None:
        """The fullest printer gives the labels, unless only they can serve a parser."""
        tables = sorted((t for t in self.subject.tables if t.is_text), key=lambda t: -len(t.rows))
        printers = [table for table in tables if not table.parses]
        parsers = [table for table in tables if table.parses]
        needy = [p for p in parsers if any(len(row.texts(p)) > 1 for row in self.listed)]
        parser = next(iter(needy or parsers), None)
        for printer in printers[:8]:
            self._label(printer, parser)
            if parser is None or self._parses_alike(parser):
                break
        else:
            if printers and not needy:
                self._label(printers[0], None)
            else:
                self._label(None, parser)
        self.by_label = [
            t for t in tables if (self._parses_alike if t.parses else self._prints_alike)(t)
        ]
        for other in needy:
            if other not in self.by_label:
                reason = "it has several spellings for a member, and not those of another parser"
                raise Left(other.at, reason, "import it into another schema, with --table")

    def _label(self, printer: FoundTable | None, parser: FoundTable | None) -> None:
        spelt = [row for row in self.listed if row.texts(parser)]
        self.match = ("label",)
        if spelt and all(row.name in row.texts(parser) and row.texts(parser)[1:] for row in spelt):
            is_first = spelt[0].texts(parser)[0] == spelt[0].name
            self.match = ("identifier", "label") if is_first else ("label", "identifier")
        fold = fold_case if parser and parser.ignore_case else str
        for row in self.listed:
            spellings = row.texts(parser)
            own = [text for text in spellings if text != row.name or "identifier" not in self.match]
            row.label = next(iter(row.texts(printer) if printer else own or spellings), None)
            covered = {fold(text) for text in self._usual_spellings(row)}
            row.accept = [text for text in spellings if fold(text) not in covered]

    def _usual_spellings(self, row: SheetRow) -> list[str]:
        if row.label is None:
            return []
        return [row.label if source == "label" else row.name for source in self.match]

    def _prints_alike(self, printer: FoundTable) -> bool:
        return all(row.label == next(iter(row.texts(printer)), None) for row in self.listed)

    def _parses_alike(self, parser: FoundTable) -> bool:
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


def returned(table: FoundTable) -> Tokens:
    """The value, if the unknown path only returns one, as the rows do."""
    frame = table.frame
    if (
        not isinstance(frame, Frame)
        or frame.found
        or frame.is_stream
        or re.search("/[/*]|#", re.sub(r'"[^"]*"', "", frame.unknown))
    ):
        return []
    tokens = lex(frame.unknown)
    is_one = text_at(tokens, 0) == "return" and find(tokens, ";") == len(tokens) - 1
    return tokens[1:-1] if is_one else []


def unknown_member(parser: FoundTable) -> str | None:
    """The member that any other text gives, if it is spelt as the rows spell theirs."""
    name = path(returned(parser))
    variables = parser.function.variables if parser.function else set()
    is_alike = name and name[:-1] == parser.rows[0].key[:-1] and name[0] not in variables
    return name[-1] if name and is_alike else None
