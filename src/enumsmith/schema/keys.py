"""The keys of a schema, declared once for the reader, its hints and the JSON Schema.

A language adds the keys of its outputs, and each item declares its own options.
"""

import posixpath
import re
from collections.abc import Callable, Collection
from typing import get_args

from enumsmith.diagnostics import Report, counted, quote
from enumsmith.model import INTEGER_TYPES, EnumKind, Goal
from enumsmith.naming import IDENTIFIER, LABEL_STYLES, is_identifier
from enumsmith.schema import rules, yaml_nodes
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
    MapOf,
    Named,
    NamedEntryShape,
    Record,
    Shape,
    Text,
    entry,
)
from enumsmith.schema.yaml_nodes import (
    InvalidNode,
    Mapping,
    Node,
    Pair,
    Scalar,
    pairs_of,
    under_key,
)

VERSION = "1"

LABEL = Text(rules.label, label=True)
FOR = Key("for", ListOf(Text()), "The enums to emit this item for. Default: all.")
_LIST_DETAIL = "cells"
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


def of_schema(host: DeclaringLanguage, languages: tuple[Language, ...]) -> Record:
    enums = Named("enum", _of_listed_enum(host))
    defines = DefinesShape(Text(), "a mapping from each macro's name to its text", "the macro ")
    scan = PathsShape(
        Key("paths", ListOf(_PATH), "Headers, globs or folders, or <name>.", required=True),
        Key("exclude", _PATHS, "Paths or globs to leave out, also where they are included."),
        Key("only", ListOf(Text(rules.not_blank)), "The enums to take, as patterns with *."),
        Key("skip", _PATTERNS, "The enums to leave, as patterns with *."),
        Key("include_dirs", _PATHS, "The folders in which an #include is sought."),
        Key("through", ListOf(_PATH), "Headers to include in place of the scanned ones."),
        Key("defines", defines, "Macros that no header defines, as NAME: text."),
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
        Key("outputs", OutputsShape(languages), "Each file's name, with what it holds."),
        Key("regions", regions, "The files in which to seek markers."),
        elsewhere=lambda key: _UNDER_SCAN.format(key) if key in scan.keys else None,
    )


def _of_listed_enum(host: DeclaringLanguage) -> Record:
    elsewhere = {"members": _ONLY_IF_SCANNED, "sentinels": _ONLY_IF_SCANNED}
    elsewhere["names"] = _ONLY_IF_FAMILY
    details = _of_member(host)
    kind = Key("kind", Choice(*get_args(EnumKind)), "How the type is declared.")
    keys = [*_of_any_enum(host, details), kind, *host.enum_keys]
    return EnumShape(_values_key, details, keys, elsewhere.get)


def of_scanned(host: DeclaringLanguage, is_family: bool) -> Record:
    """Of an entry of `enums` that has no `values`."""
    elsewhere = {"values": _FROM_HEADER, "external": _FROM_HEADER}
    elsewhere["kind"] = f"{_FROM_HEADER}; a family of constants also needs 'names'"
    from_header = dict.fromkeys(["value", "if", "identifier"], _FROM_HEADER)
    listed = _of_member(host)
    others = (key for key in listed.keys.values() if key.name not in from_header)
    keys = [*_of_any_enum(host, listed), _SENTINELS]
    if is_family:
        keys += [
            Key("kind", Choice("constants"), "A family of integer constants.", required=True),
            Key("names", Text(rules.family), "The pattern of the members' names.", required=True),
        ]
    return EnumShape(_members_key, Record(*others, elsewhere=from_header.get), keys, elsewhere.get)


def _of_any_enum(host: DeclaringLanguage, details: Record) -> list[Key]:
    return [
        Key("columns", ColumnsShape(details.keys), "Each column's name, with its type."),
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
    emit = Key("emit", items, "The items to put in the file.", required=True)
    preamble = "Text placed under the banner as it is, such as a licence comment."
    return Record(emit, Key("preamble", Text(), preamble), *others)


def json_schema(host: DeclaringLanguage, languages: tuple[Language, ...]) -> Json:
    described = of_schema(host, languages).json()
    listed = described["properties"]["enums"]
    scanned = [of_scanned(host, is_family).json() for is_family in (False, True)]
    either = {"anyOf": [listed["additionalProperties"], *scanned]}
    described["properties"]["enums"] = {**listed, "additionalProperties": either}
    described["anyOf"] = [{"required": ["outputs"]}, {"required": ["regions"]}]
    described["if"] = {"not": {"required": ["scan"]}}
    needs_no_enum = {"regions": False, "outputs": _outputs_with_no_enum(languages[0])}
    either = {"anyOf": [{"required": ["enums"]}, {"properties": needs_no_enum}]}
    described["then"] = {"properties": {"enums": listed}, **either}
    draft = "http://json-schema.org/draft-07/schema#"
    return {"$schema": draft, "title": "enumsmith schema", **described}


def _outputs_with_no_enum(language: Language) -> Json:
    """Those in which no item takes `for`."""
    emit = language.output_keys().keys["emit"].shape
    assert isinstance(emit, ListOf) and isinstance(emit.item, ItemShape)
    items = emit.item
    names = [n for n in items.names if FOR.name not in items.key_of(n).shape.json()["properties"]]
    emit = ListOf(ItemShape(tuple(names), items.key_of))
    return {"additionalProperties": {"required": ["emit"], "properties": {"emit": emit.json()}}}


class OutputsShape(Named):
    """An output's keys are those of its language, or else of the first."""

    def __init__(self, languages: tuple[Language, ...]) -> None:
        records = {language: language.output_keys() for language in languages}
        super().__init__("output", records[languages[0]])
        self.by_suffix = {suffix: records[one] for one in languages for suffix in one.suffixes}
        self.by_key = {one.key: records[one] for one in languages if one.key}

    def _record(self, name: str, value: Node) -> Record:
        by_suffix = self.by_suffix.get(posixpath.splitext(name)[1], self.record)
        return next((self.by_key[key] for key in pairs_of(value) if key in self.by_key), by_suffix)

    def json(self) -> Json:
        def described(record: Record) -> Json:
            return {"anyOf": [one.json() for one in (record, *self.by_key.values())]}

        others = {
            re.escape(suffix) + "$": described(record)
            for suffix, record in self.by_suffix.items()
            if record is not self.record
        }
        usual = {"additionalProperties": described(self.record), "minProperties": 1}
        return {"type": "object", "patternProperties": others, **usual}


class CellShape(Text):
    """A cell as it is written. Its column's type is applied later."""

    expected = "one cell"

    def _read(self, node: Scalar, what: str, report: Report) -> str | bool | None:
        """A NUL alone is fit for a column of char."""
        return node.text if node.text == "\0" else super()._read(node, what, report)


CELL = CellShape(label=True)


class ColumnsShape(Named):
    """Each column is `name: type`, or `name: {keys}`."""

    def __init__(self, details: Collection[str]) -> None:
        super().__init__("column", _of_column())
        self.details = details

    def _read(self, node: Mapping, what: str, report: Report) -> list[Entry] | None:
        errors_before = report.error_count
        pairs: list[Pair] = []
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
        return {**super().json(), "additionalProperties": column}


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
        elif isinstance(value, yaml_nodes.Sequence):
            value = self._spread(name, under_key(_LIST_DETAIL, value), report)
        elif _LIST_DETAIL in pairs_of(value):
            value = self._spread(name, value, report)
        return entry(name, self.details.read(value, f"the member {quote(name.text)}", report))

    def _spread(self, name: Scalar, details: Node, report: Report) -> Node:
        """The details, with each place of the list under its own name."""
        pairs = pairs_of(details)
        items = yaml_nodes.items_of(pairs.pop(_LIST_DETAIL)[1])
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

    takes = (Mapping,)
    expected = "a mapping from each enumerator to its label, [cells] or {details}"

    def __init__(self, member: MemberShape) -> None:
        self.member = member

    def _read(self, node: Mapping, what: str, report: Report) -> list[Entry]:
        return [self.member._entry(name, value, report) for name, value in node.pairs]

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": self.member.value_json()}


def _values_key(member: MemberShape) -> Key:
    return Key("values", ListOf(member), "The members, in order.", required=True)


def _members_key(member: MemberShape) -> Key:
    return Key("members", MembersShape(member), "More about the members that the header names.")


class EnumShape(Record):
    """`rows_key` makes the key that holds the members. `keys` are the others, but for `row`."""

    def __init__(
        self,
        rows_key: Callable[[MemberShape], Key],
        details: Record,
        keys: list[Key],
        elsewhere: Callable[[str], str | None],
    ) -> None:
        self.rows_key = rows_key
        self.details = details
        row = Key("row", ListOf(Text()), "What the places of a member's list mean.")
        super().__init__(rows_key(MemberShape(details, [])), row, *keys, elsewhere=elsewhere)

    def _read(self, node: Mapping, what: str, report: Report) -> Fields:
        columns, row = yaml_nodes.value_of(node, "columns"), yaml_nodes.value_of(node, "row")
        if not (columns or row):
            return super()._read(node, what, report)
        rows = self.rows_key(self._member(columns, row, report))
        return Record(*self.keys.values(), rows, elsewhere=self.elsewhere)._read(node, what, report)

    def _member(self, columns: Node | None, row: Node | None, report: Report) -> MemberShape:
        with_cells, listed_apart = [], {}
        for name, (_, keys) in pairs_of(columns).items():
            if "true_for" in pairs_of(keys):
                listed_apart[name] = "the column's 'true_for' lists its members"
            elif name not in self.details.keys:
                with_cells.append(name)
        own = (Key(name, CELL, "") for name in with_cells)
        details = Record(
            *self.details.keys.values(),
            *own,
            elsewhere=lambda key: listed_apart.get(key) or self.details.elsewhere(key),
        )
        if row:
            return MemberShape(details, _row(row, details, report))
        return MemberShape(details, with_cells if isinstance(columns, Mapping) else None)

    def json(self) -> Json:
        described = super().json()
        rows = self.rows_key(MemberShape(self.details, ["any"]))
        plain = {"properties": {rows.name: described["properties"][rows.name]}}
        described["properties"][rows.name] = {"description": rows.description, **rows.shape.json()}
        return {**described, "if": {"not": {"required": ["columns"]}}, "then": plain}


def _row(node: Node, details: Record, report: Report) -> list[str] | None:
    known = [name for name in details.keys if name != _LIST_DETAIL]
    items = yaml_nodes.items_of(node)
    row: list[str] = []
    for item in items:
        if not isinstance(item, Scalar):
            continue  # The key's own shape reports it.
        if hint := details.elsewhere(item.text):
            report.error(item.at, f"'{item.text}' cannot have a place in 'row'", hint)
        elif item.text not in known:
            message = f"'row' names {quote(item.text)}, which is no column or detail"
            report.unknown(item.at, message, item.text, known)
        elif item.text in row:
            report.error(item.at, f"'row' names '{item.text}' twice", "keep one")
        else:
            row.append(item.text)
    return row if row and len(row) == len(items) else None


class DefinesShape(MapOf):
    """Each key is `NAME` or `NAME(x)`."""

    def _read(self, node: Mapping, what: str, report: Report) -> list[tuple[Scalar, str]]:
        valid = []
        for key, value in node.pairs:
            if re.fullmatch(rf"{IDENTIFIER.pattern}(\([\w\s,.]*\))?", key.text):
                valid.append((key, value))
            else:
                message = f"{quote(key.text)} is no macro's name"
                report.error(key.at, message, "write NAME or NAME(x)")
        return super()._read(Mapping(node.at, valid), what, report)


class PathsShape(Record):
    """Its keys, or the value of `paths` alone."""

    def read(self, node: Node, what: str, report: Report) -> object:
        if not isinstance(node, Mapping):
            node = under_key("paths", node)
        return super().read(node, what, report)

    def json(self) -> Json:
        return {"anyOf": [super().json(), self.keys["paths"].shape.json()]}


_WORDS = MapOf(Text(rules.not_blank), "a mapping from each member to its word here")
_OF_ANY_REGION = (
    Key("except", _PATTERNS, "The members that do not belong here."),
    Key("prefix", Text(rules.prefix), "What is cut from an enumerator to give its word here."),
    Key("ordered", Boolean(), "The members must stand in the enum's order."),
    Key("as", _WORDS, "The members that this list calls otherwise."),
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
