"""What C and C++ ask of the enums that they declare."""

from enumsmith.diagnostics import Report
from enumsmith.model import Enum, EnumKind
from enumsmith.schema.language import DeclaringLanguage, EnumDefaults
from enumsmith.schema.rules import identifier
from enumsmith.schema.shapes import BooleanOrText, Choice, Fields, Key, ListOf, Text
from enumsmith.targets.c.language.dialect import STANDARDS
from enumsmith.targets.c.options import platform_macros, rules


class CHost(DeclaringLanguage):
    standards = Choice(*STANDARDS)
    condition = Text(rules.condition)
    namespace = Text(rules.namespace)
    enum_keys = (
        Key(
            "external",
            BooleanOrText(rules.include),
            "The header that declares the enum, or true if it is already in scope.",
        ),
        Key(
            "allow_macros",
            ListOf(Text(identifier), may_be_empty=True),
            "Enumerators that get no warning for being a platform's macro.",
        ),
    )

    def defaults(
        self, standard: str | None, kind: EnumKind | None, owned: bool, flags: bool
    ) -> EnumDefaults:
        hint = "set 'underlying'"
        if standard == "c":
            if owned and kind != "constants":
                hint = "C99 holds an enum to int; for more, set 'kind: constants' and 'underlying'"
            return EnumDefaults("typedef", "int", hint)
        return EnumDefaults("class", "unsigned" if flags and owned else "int", hint)

    def check_enum(self, enum: Enum, fields: Fields, report: Report) -> None:
        if enum.owned:
            platform_macros.warn(enum, fields.values("allow_macros"), report)
