"""The item `from_string`: the parser."""

from collections.abc import Iterator
from functools import partial

from enumsmith.model import LABEL_COLUMN, Enum
from enumsmith.schema.shapes import Choice, Key, Text
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_text import ParserHead, TextInput, TextLookup, with_size
from enumsmith.targets.c.functions import PublicFunction
from enumsmith.targets.c.items import base
from enumsmith.targets.c.nodes import Call, Code, Return, Statements, TypeName
from enumsmith.targets.c.options import COutput, OptionError, Phase, code_rule
from enumsmith.targets.c.syntax import STDBOOL, STDDEF, STRING_VIEW, operand

_VIEW = TypeName("std::string_view", includes=(STRING_VIEW,))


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


class FromString(base.MatchingItem, base.ToValueItem):
    name = usual_name = "from_string"
    usual_input = "text"
    summary = "A function from text to value."
    options = (
        *base.TO_VALUE_OPTIONS,
        base.TEXT_COLUMN,
        Key("strategy", Choice("auto", "strcmp", "hash"), "How the text is found."),
        Key("size", Text(code_rule), "With 'signature': an expression for the text's length."),
        *base.MATCH_OPTIONS,
    )
    signature_options = (
        ("found", "the default parser sets 'out' already"),
        ("size", "the default parser takes the size already"),
    )
    noun = "parser"
    phase = Phase.PARSERS

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        yield from self.text_column_errors()
        if self.text_column != LABEL_COLUMN and "match" in self.places:
            message = "'match' cannot apply beside 'column', of which only the cells parse"
            yield OptionError("match", message, "leave it out")

    def usual_parameters(self, enum: Enum) -> str:
        return f"constchar*,std::size_t,{enum.name}&"

    def plan(self, site: Site) -> None:
        function = PublicFunction(site, self.function, ParserHead)
        function.publish(self._body(function))
        is_declared = (site.header or site.file.is_header) and not function.may_be_absent
        if is_declared and not (self.function.signature or self.function.prologue):
            # Other items with the same `matching` call this parser, and need no helper.
            Helpers(site).once(self.matching, lambda: function.prototype.name)
        self.plan_optional(site, function, _VIEW)

    def _body(self, function: PublicFunction) -> Statements:
        site, helpers = function.site, Helpers(function.site)
        lookup = TextLookup(helpers, self.matching, self.strategy, function.may_call_helpers)
        ends_at_nul = function.signature and not self.function.size
        size = None if ends_at_nul else operand(function.prototype.size)
        source = TextInput(function.input, size, function.local, function.constexpr)
        out = None if function.signature else function.prototype.out
        fallback = base.unknown_path(function, ThrowText(site.enum.name, source.text, source.size))
        if not site.enum.flags:
            return [
                *lookup.statements(source, partial(base.return_result, function), out),
                *fallback,
            ]
        site.include(STDBOOL, STDDEF)
        parser = flags.parser(lookup)
        opening, (text, size, _, _) = with_size(helpers, source)
        assert size
        if out:
            target = function.prototype.target if site.dialect.cpp else out
            return [Return(Call(parser, [text, size, target]))]
        found = base.return_result(function, function.local["parsed"])
        return [*opening, IfParsed(site.type, parser, text, size, found), *fallback]
