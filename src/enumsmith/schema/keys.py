"""The keys of a schema, declared once for the reader, its hints and the JSON Schema.

A language adds the keys of its outputs, and each item declares its own options.
"""

from collections.abc import Callable
from typing import get_args

from enumsmith.model import INTEGER_TYPES, EnumKind, Goal
from enumsmith.naming import LABEL_STYLES
from enumsmith.schema import rules
from enumsmith.schema.key_shapes import (
    CELL,
    PATTERNS,
    ColumnsShape,
    EnumShape,
    ScanShape,
    members_key,
    values_key,
)
from enumsmith.schema.language import DeclaringLanguage, Language
from enumsmith.schema.members import NEEDS_LABELS
from enumsmith.schema.shapes import (
    Boolean,
    BooleanOrText,
    Choice,
    ItemShape,
    Key,
    ListOf,
    Named,
    Record,
    Text,
)

VERSION = "1"

LABEL = Text(rules.label, label=True)
FOR = Key("for", ListOf(Text()), "The enums to emit this item for. Default: all.")
_SCAN_DEFAULTS = (
    Key("prefix", Text(rules.prefix), "What stands before each word in its identifier."),
    Key("labels", Choice(*LABEL_STYLES, *NEEDS_LABELS), "How a member gets its label."),
    Key("exhaustive", Boolean(), "For an external enum: no enumerator is missing here."),
)
_SENTINELS = Key("sentinels", PATTERNS, "Enumerators that are no members, as patterns with *.")
_ONLY_IF_SCANNED = "it is for an enum that 'scan' finds, whose entry has no 'values'"
_UNDER_SCAN = "'scan' takes it, as in 'scan: {{paths: ..., {}: ...}}'"
_FROM_HEADER = "the header says that for a scanned enum"


def of_schema(host: DeclaringLanguage, languages: tuple[Language, ...]) -> Record:
    records = {language: language.output_keys() for language in languages}
    by_suffix = {suffix: records[one] for one in languages for suffix in one.suffixes}
    by_key = {one.key: records[one] for one in languages if one.key}
    outputs = Named("output", records[languages[0]], by_suffix, by_key)
    enums = Named("enum", _of_enum(host))
    scan = ScanShape(*_SCAN_DEFAULTS, _SENTINELS)
    return Record(
        Key("version", Choice(VERSION), f"The version of the format: {VERSION}.", required=True),
        Key("language", host.standards, "The oldest standard that the output must compile under."),
        Key("namespace", host.namespace, "The enums' namespace, such as a::b."),
        Key("output_dir", Text(rules.folder), "The folder of the outputs, relative to the schema."),
        Key("format", Boolean(), "Lay the code out in the project's style."),
        Key("optimize", Choice(*get_args(Goal)), "What the strategy 'auto' aims at."),
        Key("scan", scan, "The headers to read enums from."),
        Key("enums", enums, "Each type's name, with its members."),
        Key("outputs", outputs, "Each file's name, with what it holds.", required=True),
        elsewhere=lambda key: _UNDER_SCAN.format(key) if key in scan.keys else None,
    )


def _of_enum(host: DeclaringLanguage) -> Record:
    return EnumShape(
        values_key,
        _of_member(host),
        *_of_any_enum(host),
        Key("kind", Choice(*get_args(EnumKind)), "How the type is declared."),
        *host.enum_keys,
        elsewhere=dict.fromkeys(["members", "sentinels"], _ONLY_IF_SCANNED).get,
    )


def of_scanned_enum(host: DeclaringLanguage) -> Record:
    from_header = dict.fromkeys(["value", "if", "identifier"], _FROM_HEADER)
    details = (key for key in _of_member(host).keys.values() if key.name not in from_header)
    return EnumShape(
        members_key,
        Record(*details, elsewhere=from_header.get),
        *_of_any_enum(host),
        _SENTINELS,
        elsewhere=dict.fromkeys(["values", "kind", "external"], _FROM_HEADER).get,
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
