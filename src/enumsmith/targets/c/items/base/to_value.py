"""What the items share that go from a cell back to its member."""

from collections.abc import Iterator
from typing import ClassVar

from enumsmith.diagnostics import did_you_mean, quote
from enumsmith.model import Enum, Symbol
from enumsmith.schema.shapes import Key, Text
from enumsmith.targets.c.code.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.code.nodes import Code, Expression, Statements
from enumsmith.targets.c.code.statements import Return
from enumsmith.targets.c.items.base.function import (
    FUNCTION_OPTIONS,
    FunctionItem,
    abort_or_code,
    unknown_option,
)
from enumsmith.targets.c.language.dialect import STDEXCEPT, STRING, Dialect
from enumsmith.targets.c.language.signatures import Signature
from enumsmith.targets.c.lookups.by_text import SetOut
from enumsmith.targets.c.options import rules
from enumsmith.targets.c.options.output import COutput, OptionError

TO_VALUE_OPTIONS = (
    *FUNCTION_OPTIONS,
    unknown_option(
        [Key("member", Text(), "The word to return.")],
        "With 'signature': what to do with an input that stands for no member.",
        {"text": "a parser takes {member: Word}", "cell": "a finder takes {member: Word}"},
    ),
    Key("found", Text(rules.found_code), "With 'signature': statements that return $value."),
)


class ToOptional(Code, template="by_text.j2"):
    type: str
    function: str
    arguments: list[str]


class ToValueItem(FunctionItem):
    """By default its function sets `out` and returns true, or else returns false."""

    noun: ClassVar[str]

    def default_errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().default_errors(output)
        if self.function.found:
            hint = f"the default {self.noun} sets 'out' already"
            yield OptionError("found", "'found' needs a 'signature'", hint)
        if self.function.unknown:
            message = f"a {self.noun} takes 'unknown' only with a 'signature'"
            yield OptionError("unknown", message, f"the default {self.noun} returns false")

    def signature_errors(self, output: COutput, signature: Signature) -> Iterator[OptionError]:
        yield from super().signature_errors(output, signature)
        unknown = self.function.unknown
        if not unknown:
            hint = "add 'unknown: {member: Word}', {code: ...}, abort or throw"
            message = f"a {self.noun} with a 'signature' needs 'unknown'"
            yield OptionError("signature", message, hint)
        elif unknown.action == "member":
            for enum in self.enums:
                yield from self._member_errors(unknown.argument, enum)

    def _member_errors(self, word: str, enum: Enum) -> Iterator[OptionError]:
        if word not in enum.by_word:
            message = f"{quote(word)} is no member of {quote(enum.name)}"
            yield OptionError("unknown", message, did_you_mean(word, enum.by_word))
        elif enum.by_word[word].condition not in (None, self.condition):
            message = f"{quote(word)} has an 'if', so it may not exist"
            yield OptionError("unknown", message, "choose another")

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        found = super().symbols(enum, dialect)
        for function in self.functions(enum):
            if optional := optional_form(function, enum, dialect):
                found.append(self.symbol(enum, "function", optional.usual_name, "optional"))
        return found


def optional_form(
    function: FunctionOptions, enum: Enum, dialect: Dialect
) -> FunctionOptions | None:
    """The function that gives a std::optional, where there is one."""
    if function.name or function.signature or not (dialect.at_least("c++17") and enum.is_type):
        return None
    name = f"{enum.stem}_{function.usual_name}"
    return FunctionOptions(name, function.usual_input, input=function.input)


def return_result(function: PublicFunction, value: Expression) -> Statements:
    if function.options.found:
        return [function.supplied(function.options.found, value)]
    return [Return(value) if function.signature else SetOut(function.prototype.target, value)]


def not_found(function: PublicFunction, throw: Code) -> Statements:
    site, unknown = function.site, function.options.unknown
    if unknown is None:
        return [Return("false")]
    if unknown.action == "member":
        return [Return(site.enumerator(site.enum.by_word[unknown.argument]))]
    if unknown.action == "throw":
        site.include(STDEXCEPT, STRING)
        return [throw]
    return abort_or_code(function, unknown)
