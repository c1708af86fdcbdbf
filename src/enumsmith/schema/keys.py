"""The keys of a schema, declared once for the reader, its hints and the JSON Schema.

A language adds the keys of its outputs, and each item declares its own options.
"""

from collections.abc import Sequence
from typing import get_args

from enumsmith.model.enums import EnumKind
from enumsmith.model.integers import INTEGER_TYPES
from enumsmith.model.naming import LABEL_STYLES
from enumsmith.model.outputs import Goal
from enumsmith.schema import rules
from enumsmith.schema.entries import ItemShape, Named
from enumsmith.schema.language import Host, Language
from enumsmith.schema.shapes import Boolean, BooleanOrText, Choice, Key, ListOf, Record, Text
from enumsmith.schema.tables import CELL, EnumShape

VERSION = "1"

LABEL = Text(rules.label, label=True)
FOR = Key("for", ListOf(Text()), "The enums to emit this item for. Default: all.")


def of_schema(host: Host, languages: Sequence[Language]) -> Record:
    by_suffix = {}
    for language in languages:
        by_suffix.update(dict.fromkeys(language.suffixes, _of_output(language)))
    outputs = Named("output", next(iter(by_suffix.values())), by_suffix)
    enums = Named("enum", _of_enum(host))
    return Record(
        Key("version", Choice(VERSION), f"The version of the format: {VERSION}.", required=True),
        Key("language", host.standards, "The oldest standard that the output must compile under."),
        Key("namespace", host.namespace, "The enums' namespace, such as a::b."),
        Key("output_dir", Text(rules.folder), "The folder of the outputs, relative to the schema."),
        Key("format", Boolean(), "Lay the code out in the project's style."),
        Key("optimize", Choice(*get_args(Goal)), "What the strategy 'auto' aims at."),
        Key("enums", enums, "Each type's name, with its members.", required=True),
        Key("outputs", outputs, "Each file's name, with what it holds.", required=True),
    )


def _of_enum(host: Host) -> Record:
    return EnumShape(
        _of_member(host),
        _of_column(),
        Key("kind", Choice(*get_args(EnumKind)), "How the type is declared."),
        Key("prefix", Text(rules.prefix), "Put before each word to make its identifier."),
        Key("labels", Choice(*LABEL_STYLES), "How a word becomes its label."),
        Key("exhaustive", Boolean(), "For an external enum: the schema lists every enumerator."),
        Key("underlying", Choice(*INTEGER_TYPES), "The integer type that the numbers must fit."),
        Key("flags", Boolean(), "The members are bits."),
        Key("namespace", host.namespace, "The enum's namespace, in place of the schema's."),
        Key("doc", Text(), "The enum's doc comment."),
        *host.enum_keys,
    )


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


def _of_member(host: Host) -> Record:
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


def _of_output(language: Language) -> Record:
    items = ListOf(ItemShape(*language.items))
    return Record(
        Key("emit", items, "The items to put in the file.", required=True),
        Key(
            "preamble", Text(), "Text placed under the banner as it is, such as a licence comment."
        ),
        *language.output_keys,
    )
