"""An enum's keys in the schema: its columns, and its members with their cells."""

from enumsmith.importer.migrate import shorthand
from enumsmith.importer.migrate.columns import CellEnum, DraftColumn
from enumsmith.importer.migrate.sheet import Sheet, SheetRow
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax import constants
from enumsmith.importer.syntax.found import FoundEnumerator
from enumsmith.importer.tables import FoundTable
from enumsmith.model.integers import INTEGER_TYPES
from enumsmith.schema.writing import Inline, Keys, Numeral, Row, present


class Described:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.subject = sheet.subject
        self.columns: dict[FoundTable, DraftColumn] = {}
        rows = sheet.rows.values()
        if self.subject.stands_alone:
            for row in rows:
                row.label = None if row.sentinel else row.name
        self.style = shorthand.choose({row.name: row.label for row in rows})
        # Of the members that always exist.
        self.words = {
            r.name: self.style.word(r.name)
            for r in rows
            if not (r.same_as or r).condition and not r.condition
        }

    def add_column(self, table: FoundTable, target: CellEnum | None) -> None:
        taken = {column.name for column in self.columns.values()}
        self.columns[table] = DraftColumn(table, self.sheet, taken, target)

    @property
    def unlabelled(self) -> list[SheetRow]:
        return (
            [row for row in self.sheet.listed if row.label is None] if self.sheet.by_label else []
        )

    def keys(self, external: str | bool, cpp: bool) -> Keys:
        subject, style = self.subject, self.style
        is_stated = self.sheet.exhaustive or subject.owned or subject.kind == "constants"
        columns = {column.name: column.keys(style.word) for column in self.columns.values()}
        return {
            "doc": subject.enum.doc if subject.enum and subject.owned else None,
            "kind": None if subject.kind == ("class" if cpp else "typedef") else subject.kind,
            "prefix": style.prefix or None,
            "labels": None if style.style == "word" else style.style,
            "external": None if subject.owned else external,
            "exhaustive": None if is_stated else False,
            "underlying": _underlying(subject),
            "columns": columns or None,
            "values": self._values(),
        }

    def _values(self) -> list[str | Keys]:
        subject = self.subject
        numbered = bool(subject.complete and not subject.complete.number_doubt)
        values: list[str | Keys] = []
        counted = 0 if subject.owned else None
        for row in self.sheet.rows.values():
            source = row.source
            needs_value = source.number != counted or source.form in ("shift", "character")
            value = _numeral(source) if numbered and not row.same_as and needs_value else None
            given = Inline(present({"value": value, **self._details(row)}))
            word = self.style.word(row.name)
            values.append(
                {word: given["label"] if [*given] == ["label"] else given} if given else word
            )
            if not row.same_as and source.number is not None:
                counted = None if row.condition and not subject.owned else source.number + 1
        return values

    def _details(self, row: SheetRow) -> Keys:
        style, source, target = self.style, row.source, row.same_as
        # An alias prints as its target does, but would parse by a label of its own.
        is_read = any(table.parses or not target for table in self.sheet.by_label)
        details: Keys = {
            "same_as": target and style.word(target.name),
            "label": None if row.label == style.label(row.name) else row.label,
            "unlabelled": (is_read and row.label is None and not row.sentinel) or None,
            "accept": Row(row.accept) or None,
            "identifier": None if style.prefix + style.word(row.name) == row.name else row.name,
            "sentinel": row.sentinel or None,
            "if": None if target and target.condition == row.condition else row.condition,
            "deprecated": source.deprecated or None,
            "doc": source.doc if self.subject.owned else None,
        }
        for table, column in self.columns.items():
            if table in row.cells and not column.has_lists:
                details[column.name] = column.written(row.cells[table][0])
        return details


def _underlying(subject: Subject) -> str | None:
    enum = subject.complete
    if enum and enum.underlying in INTEGER_TYPES:
        return None if enum.underlying == "int" else enum.underlying
    kind = constants.narrowest(*(m.number or 0 for m in enum.members)) if enum else None
    return None if kind in (None, constants.INT) else kind and kind.name


def _numeral(member: FoundEnumerator) -> str:
    number = member.number or 0
    if member.form == "shift" and number > 0 and number.bit_count() == 1:
        return Numeral(f"1 << {number.bit_length() - 1}")
    if member.form == "character" and 32 < number < 127 and not chr(number).isdigit():
        return chr(number)
    in_hex = member.form in ("hex", "shift", "union") and number > 0
    return Numeral(f"0x{number:X}" if in_hex else number)
