"""The item `from_string`."""

from collections.abc import Iterator
from functools import partial

from enumsmith.diagnostics import did_you_mean, quote
from enumsmith.model.enums import Enum, Matching
from enumsmith.model.outputs import Symbol
from enumsmith.schema.shapes import Boolean, Choice, Entry, Key, ListOf, Text
from enumsmith.targets.c import flags, rules
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Call, Code, Expression, Prototype, Return, Statements
from enumsmith.targets.c.dialect import (
    OPTIONAL,
    STDBOOL,
    STDDEF,
    STDEXCEPT,
    STRING,
    STRING_VIEW,
    Dialect,
)
from enumsmith.targets.c.function_item import FUNCTION_OPTIONS, FunctionItem, unknown_option
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups import chains
from enumsmith.targets.c.lookups.by_text import ParserHead, SetOut, TextLookup
from enumsmith.targets.c.output import COutput, OptionFault
from enumsmith.targets.c.printer_item import stop
from enumsmith.targets.c.signatures import Signature
from enumsmith.targets.c.syntax import operand

_MEMBER = Key("member", Text(), "The word to return.")


class OptionalHead(Prototype, template="items/from_string.j2"):
    includes = (OPTIONAL, STRING_VIEW)


class ParseToOptional(Code, template="items/from_string.j2"):
    type: str
    parser: str
    text: str


class IfParsed(Code, template="items/from_string.j2"):
    type: str
    parser: str
    text: str
    size: str
    body: Statements


class ThrowText(Code, template="items/from_string.j2"):
    type_name: str
    text: str
    size: str | None


class FromString(FunctionItem):
    name = usual_name = "from_string"
    usual_input = "text"
    summary = "A function from text to value."
    options = (
        *FUNCTION_OPTIONS,
        Key("strategy", Choice("auto", "strcmp", "hash"), "How the text is found."),
        unknown_option(
            _MEMBER,
            "With 'signature': what to do with text that is no spelling.",
            {"text": "a parser takes {member: Word}"},
        ),
        Key("found", Text(rules.handover), "With 'signature': statements that hand over $value."),
        Key("size", Text(rules.code), "With 'signature': an expression for the text's length."),
        Key("match", ListOf(Choice("identifier", "label")), "The spellings accepted, in order."),
        Key("ignore_case", Boolean(), "ASCII letters match in either case."),
    )
    turn = -1
    matching: Matching

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        sources = entry.fields.values("match") or ("label",)
        self.matching = Matching(sources, entry.fields.get("ignore_case", False))

    def default_faults(self, output: COutput) -> Iterator[OptionFault]:
        yield from super().default_faults(output)
        if self.function.size:
            hint = "the default parser takes the size already"
            yield OptionFault("size", "'size' needs a 'signature'", hint)
        if self.function.found:
            hint = "the default parser sets 'out' already"
            yield OptionFault("found", "'found' needs a 'signature'", hint)
        if self.function.unknown:
            message = "a parser takes 'unknown' only with a 'signature'"
            yield OptionFault("unknown", message, "the default parser returns false")

    def signature_faults(self, output: COutput, signature: Signature) -> Iterator[OptionFault]:
        yield from super().signature_faults(output, signature)
        unknown = self.function.unknown
        if not unknown:
            hint = "add 'unknown: {member: Word}', {code: ...}, abort or throw"
            yield OptionFault("signature", "a parser with a 'signature' needs 'unknown'", hint)
        elif unknown.action == "member":
            for enum in self.enums:
                yield from self._member_faults(unknown.argument, enum)

    def _member_faults(self, word: str, enum: Enum) -> Iterator[OptionFault]:
        if word not in enum.by_word:
            message = f"{quote(word)} is no member of {quote(enum.name)}"
            yield OptionFault("unknown", message, did_you_mean(word, enum.by_word))
        elif enum.by_word[word].condition not in (None, self.condition):
            message = f"{quote(word)} has an 'if', so it may not exist"
            yield OptionFault("unknown", message, "choose another")

    def usual_parameters(self, enum: Enum) -> str:
        return f"constchar*,std::size_t,{enum.name}&"

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        found = super().symbols(enum, dialect)
        if name := self._optional_name(enum, dialect):
            found.append(self.symbol(enum, "function", name, "optional"))
        return found

    def _optional_name(self, enum: Enum, dialect: Dialect) -> str | None:
        if self.function.name or self.function.signature or not dialect.at_least("c++17"):
            return None
        return f"{enum.stem}_from_string"

    def plan(self, site: Site) -> None:
        function = PublicFunction(site, self.function, ParserHead)
        function.publish(self._body(function))
        if name := self._optional_name(site.enum, site.dialect):
            options = FunctionOptions(name, self.usual_input, input=self.function.input)
            optional = PublicFunction(site, options, OptionalHead, calls=function)
            optional.publish([ParseToOptional(site.type, function.prototype.name, optional.input)])

    def _body(self, function: PublicFunction) -> Statements:
        site, helpers = function.site, Helpers(function.site)
        lookup = TextLookup(
            helpers, site.enum.labels, self.matching, self.strategy, function.may_call_helpers
        )
        source = chains.TextInput(
            function.input, _given_size(function), function.local, function.constexpr
        )
        out = None if function.signature else function.prototype.out
        if not site.enum.flags:
            return [
                *lookup.statements(source, partial(self._found, function), out),
                *self._fallback(function),
            ]
        site.include(STDBOOL, STDDEF)
        parser = flags.parser(helpers, lookup.helper())
        opening, (text, size, _, _) = chains.measured(helpers, source)
        assert size
        if out:
            return [Return(Call(parser, [text, size, out]))]
        found = self._found(function, function.local["parsed"])
        return [*opening, IfParsed(site.type, parser, text, size, found), *self._fallback(function)]

    def _found(self, function: PublicFunction, value: Expression) -> Statements:
        if self.function.found:
            return [function.supplied(self.function.found, value)]
        return [Return(value) if function.signature else SetOut(function.prototype.out, value)]

    def _fallback(self, function: PublicFunction) -> Statements:
        site, unknown = function.site, self.function.unknown
        if unknown is None:
            return [Return("false")]
        if unknown.action == "member":
            return [Return(site.enumerator(site.enum.by_word[unknown.argument]))]
        if unknown.action == "throw":
            site.include(STDEXCEPT, STRING)
            return [ThrowText(site.enum.name, function.input, _given_size(function))]
        return stop(function, unknown)


def _given_size(function: PublicFunction) -> str | None:
    """None if the text ends at its NUL."""
    if function.signature and not function.options.size:
        return None
    return operand(function.prototype.size)
