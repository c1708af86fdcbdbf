"""An enum's keys in the schema: its columns, and its members with their cells."""

from functools import cached_property

from enumsmith.csource import constants
from enumsmith.csource.source_file import MemberDecl
from enumsmith.importer.draft.columns import CellEnum, DraftColumn
from enumsmith.importer.draft.label_style import LabelStyle, choose
from enumsmith.importer.draft.merged_table import MergedRow, MergedTable
from enumsmith.importer.edits import comments
from enumsmith.importer.enums_to_import import EnumToImport, common_start
from enumsmith.model import INTEGER_TYPES
from enumsmith.schema.writing import Inline, Keys, Numeral, Row, YamlComment, present
from enumsmith.tables.table import Table


class EnumDraft:
    """`key` is its name in the schema."""

    def __init__(self, merged: MergedTable, key: str, is_scanned: bool) -> None:
        self.merged = merged
        self.imported = merged.imported
        self.key = key
        self.is_scanned = is_scanned
        self.columns: dict[Table, DraftColumn] = {}
        rows = merged.rows.values()
        if self.imported.stands_alone:
            for row in rows:
                row.label = None if row.sentinel else row.name
        labels = {row.name: row.label for row in rows}
        is_plain = all(label in (None, name) for name, label in labels.items())
        # A scanned enum lists only its exceptions, so a prefix would shorten nothing.
        self.style = LabelStyle("", "word") if is_scanned and is_plain else choose(labels)
        self.requires_labels = self._requires_labels()
        # Of the members that always exist.
        lasting = (row for row in rows if not (row.condition or (row.same_as or row).condition))
        self.words = {row.name: self.style.word(row.name) for row in lasting}

    def _requires_labels(self) -> bool:
        """Whether a new member would get a label that is unlike the others."""
        if any(table.is_from_own_list for table in self.merged.by_label):
            return True
        labelled = [row for row in self.merged.listed if row.label is not None]
        irregular = [row for row in labelled if row.label != self.style.label(row.name)]
        return self.is_scanned and 2 * len(irregular) > len(labelled)

    def add_column(self, table: Table, target: CellEnum | None) -> None:
        taken = {column.name for column in self.columns.values()}
        self.columns[table] = DraftColumn(table, self.merged, taken, target)

    @property
    def unlabelled(self) -> list[MergedRow]:
        return [row for row in self.merged.listed if row.label is None and self.merged.by_label]

    def scanned_keys(self) -> Keys:
        """Only what the header does not say."""
        assert self.imported.enum
        own_namespace = self.imported.enum.scope.namespace
        namespace = common_start([self.imported.namespace, own_namespace])
        members: Keys = {}
        order = {name: place for place, name in enumerate(self.merged.rows)}
        for row in self.merged.rows.values():
            details = self._details(row)
            target = row.same_as
            if target and (row.sentinel or order[target.name] < order[row.name]):
                del details["same_as"]
            if target and self.requires_labels:
                del details["unlabelled"]
            if (given := present(details)) or row.name in self._comments:
                members |= dict.fromkeys(self._comments.get(row.name, ()))
                members[self.style.word(row.name)] = _shortest(given)
        return {
            "namespace": None if namespace == own_namespace else "::".join(namespace),
            **self._label_keys(),
            "sentinels": Row(row.name for row in self.merged.rows.values() if row.sentinel) or None,
            "columns": self._column_keys(),
            "members": members or None,
        }

    def listed_keys(self, external: str | bool, cpp: bool) -> Keys:
        imported = self.imported
        is_stated = self.merged.exhaustive or imported.owned or imported.kind == "constants"
        return {
            "doc": imported.enum.comments.text if imported.enum and imported.owned else None,
            "kind": None if imported.kind == ("class" if cpp else "typedef") else imported.kind,
            **self._label_keys(),
            "external": None if imported.owned else external,
            "exhaustive": None if is_stated else False,
            "underlying": _underlying(imported),
            "columns": self._column_keys(),
            "values": self._values(),
        }

    def _label_keys(self) -> Keys:
        style = "required" if self.requires_labels else self.style.style
        return {"prefix": self.style.prefix or None, "labels": None if style == "word" else style}

    def _column_keys(self) -> Keys | None:
        columns = self.columns.values()
        return {column.name: column.keys(self.style.word) for column in columns} or None

    @cached_property
    def _comments(self) -> dict[str, list[YamlComment]]:
        found: dict[str, list[YamlComment]] = {}
        for table in self.imported.tables:
            for name, lines in comments.beside_members(table).items() if table.replaced else ():
                found.setdefault(name, []).extend(map(YamlComment, lines))
        return found

    def _values(self) -> list[str | Keys]:
        imported = self.imported
        numbered = bool(imported.complete and not imported.complete.why_no_numbers)
        values: list[str | Keys] = []
        counted = 0 if imported.owned else None
        for row in self.merged.rows.values():
            source = row.source
            is_written = source.notation in ("shift", "character")
            is_written |= imported.owned and source.notation != "counted"
            needs_value = is_written or source.number != counted
            value = _numeral(source) if numbered and not row.same_as and needs_value else None
            given = present({"value": value, **self._details(row), **self._declaration(row)})
            word = self.style.word(row.name)
            values += self._comments.get(row.name, ())
            values.append({word: _shortest(given)} if given else word)
            if not row.same_as and source.number is not None:
                counted = None if row.condition and not imported.owned else source.number + 1
        return values

    def _details(self, row: MergedRow) -> Keys:
        style, target = self.style, row.same_as
        is_implied = row.label == style.label(row.name) and not self.requires_labels
        # An alias prints as its target does, but would parse by a label of its own.
        is_read = any(table.parses or not target for table in self.merged.by_label)
        details: Keys = {
            "same_as": target and style.word(target.name),
            "label": None if is_implied else row.label,
            "unlabelled": (is_read and row.label is None and not row.sentinel) or None,
            "accept": Row(row.accept) or None,
        }
        for table, column in self.columns.items():
            if table in row.cells and not column.has_lists:
                details[column.name] = column.written(row.cells[table][0])
        return details

    def _declaration(self, row: MergedRow) -> Keys:
        """The keys that only a listed member needs, since `scan` reads them from the header."""
        style, source, target = self.style, row.source, row.same_as
        return {
            "identifier": None if style.prefix + style.word(row.name) == row.name else row.name,
            "sentinel": row.sentinel or None,
            "if": None if target and target.condition == row.condition else row.condition,
            "deprecated": source.deprecated or None,
            "doc": source.comments.text if self.imported.owned else None,
        }


def _shortest(details: Keys) -> str | Inline:
    return details["label"] if [*details] == ["label"] else Inline(details)


def _underlying(imported: EnumToImport) -> str | None:
    enum = imported.complete
    if enum is None:
        return None
    if enum.underlying in INTEGER_TYPES:
        return None if enum.underlying == "int" else enum.underlying
    kind = constants.narrowest(*(m.number or 0 for m in enum.members))
    return kind.name if kind and kind != constants.INT else None


def _numeral(member: MemberDecl) -> str:
    number = member.number or 0
    if member.notation == "shift" and number > 0 and number.bit_count() == 1:
        return Numeral(f"1 << {number.bit_length() - 1}")
    if member.notation == "character" and 32 < number < 127 and not chr(number).isdigit():
        return chr(number)
    in_hex = member.notation in ("hex", "shift", "union") and number > 0
    return Numeral(f"0x{number:X}" if in_hex else number)
