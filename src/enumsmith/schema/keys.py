"""The keys of a schema, declared once for the reader, its hints and the JSON Schema.

A language adds the keys of its outputs, and each item declares its own options.
"""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple, get_args

from enumsmith.diagnostics import Report, counted, quote
from enumsmith.model import INTEGER_TYPES, EnumKind, Goal
from enumsmith.naming import IDENTIFIER, LABEL_STYLES, is_identifier
from enumsmith.schema import rules
from enumsmith.schema.language import DeclaringLanguage, Language
from enumsmith.schema.members import NEEDS_LABELS, NUMBER
from enumsmith.schema.shapes import (
    ANY_SCALAR,
    ONE_KEY,
    Boolean,
    BooleanOrText,
    Choice,
    Entry,
    Fields,
    ItemShape,
    Json,
    Key,
    ListOf,
    Named,
    NamedEntryShape,
    Record,
    Shape,
    Text,
    entry,
)
from enumsmith.schema.yaml_nodes import InvalidNode, Mapping, Node, Scalar, Sequence, under_key

VERSION = "1"

LABEL = Text(rules.label, label=True)
FOR = Key("for", ListOf(Text()), "The enums to emit this item for. Default: all.")
_LIST_DETAIL = "cells"
_MACRO = re.compile(rf"({IDENTIFIER.pattern})(\([\w\s,.]*\))?")
_PATH = Text(rules.input_path)
_PATHS = ListOf(_PATH, may_be_empty=True)
_PATTERNS = ListOf(Text(rules.not_blank), may_be_empty=True)

_SCAN_DEFAULTS = (
    Key("prefix", Text(rules.prefix), "What stands before each word in its identifier."),
    Key("labels", Choice(*LABEL_STYLES, *NEEDS_LABELS), "How a member gets its label."),
    Key("exhaustive", Boolean(), "For an external enum: no enumerator is missing here."),
)
_SENTINELS = Key("sentinels", _PATTERNS, "Enumerators that are no members, as patterns with *.")
_ONLY_IF_SCANNED = "it is for an enum that 'scan' finds, whose entry has no 'values'"
_UNDER_SCAN = "'scan' takes it, as in 'scan: {{paths: ..., {}: ...}}'"
_FROM_HEADER = "the header says that for a scanned enum"
_ONLY_IF_FAMILY = "it is for a family that 'scan' finds, with 'kind: constants' and no 'values'"


class ScannedShapes(NamedTuple):
    """Of the entries of `enums` that have no `values`."""

    enum: Record
    family: Record


def of_schema(host: DeclaringLanguage, languages: tuple[Language, ...]) -> Record:
    records = {language: language.output_keys() for language in languages}
    by_suffix = {suffix: records[one] for one in languages for suffix in one.suffixes}
    by_key = {one.key: records[one] for one in languages if one.key}
    outputs = Named("output", records[languages[0]], by_suffix, by_key)
    enums = Named("enum", _of_enum(host))
    scan = PathsShape(
        Key("paths", ListOf(_PATH), "Headers, globs or folders, or <name>.", required=True),
        Key("exclude", _PATHS, "Paths or globs to leave out, also where they are included."),
        Key("only", ListOf(Text(rules.not_blank)), "The enums to take, as patterns with *."),
        Key("skip", _PATTERNS, "The enums to leave, as patterns with *."),
        Key("include_dirs", _PATHS, "The folders in which an #include is sought."),
        Key("through", ListOf(_PATH), "Headers to include in place of the scanned ones."),
        Key("defines", DefinesShape(), "Macros that no header defines, as NAME: text."),
        *_SCAN_DEFAULTS,
        _SENTINELS,
    )
    regions = PathsShape(
        Key("paths", ListOf(_PATH), "Files, globs, or folders of text files.", required=True),
        Key("exclude", _PATHS, "Paths or globs to leave out."),
    )
    return Record(
        Key("version", Choice(VERSION), f"The version of the format: {VERSION}.", required=True),
        Key("language", host.standards, "The oldest standard that the output must compile under."),
        Key("namespace", host.namespace, "The enums' namespace, such as a::b."),
        Key("output_dir", Text(rules.folder), "The folder of the outputs, relative to the schema."),
        Key("format", Boolean(), "Lay the code out in the project's style."),
        Key("optimize", Choice(*get_args(Goal)), "What the strategy 'auto' aims at."),
        Key("scan", scan, "The headers to read enums from."),
        Key("enums", enums, "Each type's name, with its members."),
        Key("outputs", outputs, "Each file's name, with what it holds."),
        Key("regions", regions, "The files in which to seek markers."),
        elsewhere=lambda key: _UNDER_SCAN.format(key) if key in scan.keys else None,
    )


def _of_enum(host: DeclaringLanguage) -> Record:
    return EnumShape(
        values_key,
        _of_member(host),
        *_of_any_enum(host),
        Key("kind", Choice(*get_args(EnumKind)), "How the type is declared."),
        *host.enum_keys,
        elsewhere={
            **dict.fromkeys(["members", "sentinels"], _ONLY_IF_SCANNED),
            "names": _ONLY_IF_FAMILY,
        }.get,
    )


def of_scanned(host: DeclaringLanguage) -> ScannedShapes:
    kind = Key("kind", Choice("constants"), "A family of integer constants.", required=True)
    names = Key("names", Text(rules.family), "The pattern of the members' names.", required=True)
    return ScannedShapes(_of_scanned_enum(host), _of_scanned_enum(host, kind, names))


def _of_scanned_enum(host: DeclaringLanguage, *more: Key) -> Record:
    from_header = dict.fromkeys(["value", "if", "identifier"], _FROM_HEADER)
    details = (key for key in _of_member(host).keys.values() if key.name not in from_header)
    return EnumShape(
        members_key,
        Record(*details, elsewhere=from_header.get),
        *_of_any_enum(host),
        _SENTINELS,
        *more,
        elsewhere={
            **dict.fromkeys(["values", "external"], _FROM_HEADER),
            "kind": f"{_FROM_HEADER}; a family of constants also needs 'names'",
        }.get,
    )


def _of_any_enum(host: DeclaringLanguage) -> list[Key]:
    columns = ColumnsShape(_of_column(), _of_member(host).keys)
    return [
        Key("columns", columns, "Each column's name, with its type."),
        *_SCAN_DEFAULTS,
        Key("underlying", Choice(*INTEGER_TYPES), "The integer type that the numbers must fit."),
        Key("flags", Boolean(), "The members are bits."),
        Key("namespace", host.namespace, "The enum's namespace, in place of the schema's."),
        Key("doc", Text(), "The enum's doc comment."),
    ]


def _of_column() -> Record:
    words = ListOf(Text(), may_be_empty=True)
    return Record(
        Key("type", Text(rules.not_blank), "The type of the cells.", required=True),
        Key("code", Boolean(), "The type and the cells are code, used as written."),
        Key("default", CELL, "The cell of each member that gives none."),
        Key("partial", Boolean(), "A member may have no cell."),
        Key("true_for", words, "For bool: the words for which it is true."),
        Key("false_for", words, "Beside 'true_for': all the other words."),
        Key("doc", Text(), "The getter's doc comment."),
    )


def _of_member(host: DeclaringLanguage) -> Record:
    number = (
        "The number: 12, 0xC, 0b1100, 1 << 3, a character, or for flags a list of earlier words."
    )
    return Record(
        Key("label", LABEL, "The text that is printed and parsed."),
        Key("value", ListOf(Text()), number),
        Key("accept", ListOf(LABEL, may_be_empty=True), "Further spellings that parse to it."),
        Key("identifier", Text(rules.identifier), "The enumerator, where it is not prefix + word."),
        Key("same_as", Text(), "The word that this member is an alias of."),
        Key("sentinel", Boolean(), "Declared, but never printed, parsed or listed."),
        Key("unlabelled", Boolean(), "A real member that has no label."),
        Key("cells", ListOf(CELL), "The member's list, beside other details."),
        Key("if", host.condition, "A condition around every mention."),
        Key("deprecated", BooleanOrText(rules.label), "true, or the message that users get."),
        Key("doc", Text(), "The member's doc comment."),
    )


def of_output(item_names: tuple[str, ...], item_key: Callable[[str], Key], *others: Key) -> Record:
    """Of an output that is made of items. `item_key` gives an item with its options."""
    items = ListOf(ItemShape(item_names, item_key))
    return Record(
        Key("emit", items, "The items to put in the file.", required=True),
        Key(
            "preamble", Text(), "Text placed under the banner as it is, such as a licence comment."
        ),
        *others,
    )


class CellShape(Text):
    """A cell as it is written. Its column's type is applied later."""

    expected = "one cell"

    def _read(self, node: Node, what: str, report: Report) -> str | None:
        if isinstance(node, Scalar) and node.text == "\0":
            return node.text  # Fit for a column of char.
        return super()._read(node, what, report)


CELL = CellShape(label=True)


class ColumnsShape(Named):
    """Each column is `name: type`, or `name: {keys}`."""

    def __init__(self, record: Record, details: Collection[str]) -> None:
        super().__init__("column", record)
        self.details = details

    def _read(self, node: Node, what: str, report: Report) -> list[Entry] | None:
        if not isinstance(node, Mapping):
            return super()._read(node, what, report)
        errors_before = report.error_count
        pairs: list[tuple[Scalar, Node]] = []
        for name, value in node.pairs:
            if not is_identifier(name.text):
                report.error(name.at, f"{quote(name.text)} is no identifier", rules.IDENTIFIER_HINT)
            elif name.text in self.details:
                message = f"a column cannot be called '{name.text}', which is a detail of members"
                report.error(name.at, message, "rename it; a getter can have any 'name'")
            pairs.append((name, under_key("type", value) if isinstance(value, Scalar) else value))
        are_named = report.error_count == errors_before
        entries = super()._read(Mapping(node.at, pairs), what, report)
        return entries if are_named else None

    def json(self) -> Json:
        column = {"anyOf": [{"type": "string"}, self.record.json()]}
        return {"type": "object", "additionalProperties": column, "minProperties": 1}


class MemberShape(NamedEntryShape):
    """`row` names the places of a member's list. It is None if it has an error."""

    expected = "'Word', 'Word: Label', 'Word: [cells]' or 'Word: {details}'"

    def __init__(self, details: Record, row: list[str] | None) -> None:
        self.details = details
        self.row = row

    def _entry(self, name: Scalar, value: Node | None, report: Report) -> Entry:
        if value is None:
            return entry(name, Fields(name.at))
        if isinstance(value, Scalar) and value.plain and NUMBER.fullmatch(value.text):
            report.error(
                value.at,
                f"{quote(value.text)} could be the number or the label of {quote(name.text)}",
                f'write {{value: {value.text}}} for the number, or "{value.text}" for the label'
                + (f"; a row of cells is [{value.text}]" if self.row else ""),
            )
            return entry(name, None)
        if isinstance(value, Scalar):
            value = under_key("label", value)
        elif isinstance(value, Sequence):
            value = under_key(_LIST_DETAIL, value)
        if isinstance(value, Mapping):
            value = self._spread(name, value, report)
        return entry(name, self.details.read(value, f"the member {quote(name.text)}", report))

    def _spread(self, name: Scalar, details: Mapping, report: Report) -> Node:
        """The details, with each place of the list under its own name."""
        pairs = {key.text: (key, value) for key, value in details.pairs}
        if _LIST_DETAIL not in pairs:
            return details
        listed = pairs.pop(_LIST_DETAIL)[1]
        items = listed.items if isinstance(listed, Sequence) else [listed]
        if self.row is None:
            return InvalidNode(details.at)
        if len(items) > len(self.row):
            places = counted(len(self.row), "place")
            hint = f"the places are [{', '.join(self.row)}]; quote text that holds a comma"
            report.error(
                items[len(self.row)].at,
                f"the row of {quote(name.text)} is too long: it has {len(items)} for {places}",
                hint if self.row else "give the enum 'columns' or a 'row', or write {details}",
            )
            return InvalidNode(details.at)
        for place, item in zip(self.row, items, strict=False):
            if place in pairs:
                message = f"{quote(name.text)} has '{place}' in its list too"
                report.error(pairs[place][0].at, message, "keep one")
            pairs[place] = Scalar(item.at, place, True), item
        return Mapping(details.at, list(pairs.values()))

    def value_json(self) -> Json:
        details = self.details.json()
        if self.row:
            details["additionalProperties"] = ANY_SCALAR
        return {"anyOf": [ANY_SCALAR, details, {"type": "array"}]}

    def json(self) -> Json:
        return {"anyOf": [ANY_SCALAR, {**ONE_KEY, "additionalProperties": self.value_json()}]}


class MembersShape(Shape):
    """What a schema says of some members of a scanned enum."""

    expected = "a mapping from each enumerator to its label, [cells] or {details}"

    def __init__(self, member: MemberShape) -> None:
        self.member = member

    def _read(self, node: Node, what: str, report: Report) -> list[Entry] | None:
        if not isinstance(node, Mapping):
            self._mismatch(node, what, report)
            return None
        return [self.member._entry(name, value, report) for name, value in node.pairs]

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": self.member.value_json()}


def values_key(member: MemberShape) -> Key:
    return Key("values", ListOf(member), "The members, in order.", required=True)


def members_key(member: MemberShape) -> Key:
    return Key("members", MembersShape(member), "More about the members that the header names.")


class EnumShape(Record):
    """`rows_key` makes the key that holds the members. `keys` are the others, but for `row`."""

    def __init__(
        self,
        rows_key: Callable[[MemberShape], Key],
        details: Record,
        *keys: Key,
        elsewhere: Callable[[str], str | None],
    ) -> None:
        self.rows_key = rows_key
        self.details = details
        row = Key("row", ListOf(Text()), "What the places of a member's list mean.")
        super().__init__(rows_key(MemberShape(details, [])), row, *keys, elsewhere=elsewhere)

    def _read(self, node: Node, what: str, report: Report) -> Fields | None:
        given = {key.text: value for key, value in node.pairs} if isinstance(node, Mapping) else {}
        if not given.keys() & {"columns", "row"}:
            return super()._read(node, what, report)
        rows = self.rows_key(self._member(given, report))
        return Record(*self.keys.values(), rows, elsewhere=self.elsewhere)._read(node, what, report)

    def _member(self, given: dict[str, Node], report: Report) -> MemberShape:
        columns = given.get("columns")
        declared = columns.pairs if isinstance(columns, Mapping) else []
        with_cells, listed_apart = [], {}
        for name, keys in declared:
            if isinstance(keys, Mapping) and any(key.text == "true_for" for key, _ in keys.pairs):
                listed_apart[name.text] = "the column's 'true_for' lists its members"
            elif name.text not in self.details.keys:
                with_cells.append(name.text)
        own = (Key(name, CELL, "") for name in with_cells)
        details = Record(
            *self.details.keys.values(),
            *own,
            elsewhere=lambda key: listed_apart.get(key) or self.details.elsewhere(key),
        )
        if "row" in given:
            return MemberShape(details, _row(given["row"], details, report))
        return MemberShape(details, with_cells if isinstance(columns, Mapping) else None)

    def json(self) -> Json:
        described = super().json()
        rows = self.rows_key(MemberShape(self.details, ["any"]))
        plain = {"properties": {rows.name: described["properties"][rows.name]}}
        described["properties"][rows.name] = {"description": rows.description, **rows.shape.json()}
        return {**described, "if": {"not": {"required": ["columns"]}}, "then": plain}


def _row(node: Node, details: Record, report: Report) -> list[str] | None:
    known = [name for name in details.keys if name != _LIST_DETAIL]
    items = node.items if isinstance(node, Sequence) else [node]
    row: list[str] = []
    for item in items:
        if not isinstance(item, Scalar):
            continue  # The key's own shape reports it.
        if hint := details.elsewhere(item.text):
            message = f"'{item.text}' cannot have a place in 'row'"
            report.error(item.at, message, hint)
        elif item.text not in known:
            message = f"'row' names {quote(item.text)}, which is no column or detail"
            report.unknown(item.at, message, item.text, known)
        elif item.text in row:
            report.error(item.at, f"'row' names '{item.text}' twice", "keep one")
        else:
            row.append(item.text)
    return row if row and len(row) == len(items) else None


class DefinesShape(Shape):
    """Gives each macro's name, with all that would follow it in a #define."""

    expected = "a mapping from each macro's name to its text"

    def _read(self, node: Node, what: str, report: Report) -> list[tuple[str, str]] | None:
        if not isinstance(node, Mapping):
            self._mismatch(node, what, report)
            return None
        defines = []
        for key, value in node.pairs:
            text = Text().read(value, f"the macro {quote(key.text)}", report)
            if not (head := _MACRO.fullmatch(key.text)):
                report.error(
                    key.at, f"{quote(key.text)} is no macro's name", "write NAME or NAME(x)"
                )
            elif text is not None:
                defines.append((head[1], f"{head[2] or ''} {' '.join(text.splitlines())}"))
        return defines

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": ANY_SCALAR}


class PathsShape(Record):
    """Its keys, or the value of `paths` alone."""

    def read(self, node: Node, what: str, report: Report) -> object:
        if not isinstance(node, Mapping):
            node = under_key("paths", node)
        return super().read(node, what, report)

    def json(self) -> Json:
        return {"anyOf": [super().json(), self.keys["paths"].shape.json()]}


class WordsShape(Shape):
    """Gives each key's node, with its text."""

    expected = "a mapping from each member to its word here"

    def _read(self, node: Node, what: str, report: Report) -> list[tuple[Scalar, str]] | None:
        if not isinstance(node, Mapping):
            self._mismatch(node, what, report)
            return None
        word = Text(rules.not_blank)
        pairs = [(key, word.read(value, quote(key.text), report)) for key, value in node.pairs]
        return [(key, text) for key, text in pairs if text]

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": ANY_SCALAR}


_OF_ANY_REGION = (
    Key("except", _PATTERNS, "The members that do not belong here."),
    Key("prefix", Text(rules.prefix), "What is cut from an enumerator to give its word here."),
    Key("ordered", Boolean(), "The members must stand in the enum's order."),
    Key("as", WordsShape(), "The members that this list calls otherwise."),
)
CHECKED_REGION = Record(
    *_OF_ANY_REGION,
    Key("name", Text(rules.not_blank), "Jinja for the text to seek for each member."),
    elsewhere=dict.fromkeys(["row", "head"], "it is for 'generate'; here, write 'name'").get,
)
GENERATED_REGION = Record(
    *_OF_ANY_REGION,
    Key("row", ListOf(Text()), "write {row: 'Jinja for the line of one member'}", required=True),
    Key("head", ListOf(Text()), "The lines before the rows."),
    elsewhere={"name": "it is for 'check'; here, write 'row'"}.get,
)
