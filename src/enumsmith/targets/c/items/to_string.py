"""The item `to_string`: from a member to its label."""

from collections.abc import Iterator

from enumsmith.schema.keys import LABEL
from enumsmith.schema.shapes import Key
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.by_value import IfText, ToStringHead
from enumsmith.targets.c.functions import PublicFunction, Unknown
from enumsmith.targets.c.items.base import TO_TEXT_OPTIONS, ThrowNumber, ToTextItem, unknown_path
from enumsmith.targets.c.nodes import Code, Return, Statements, StringLiteral
from enumsmith.targets.c.options import COutput, OptionError, Phase
from enumsmith.targets.c.signatures import Signature
from enumsmith.targets.c.syntax import STDIO

_UNKNOWN_TEXT = Unknown("text", "<unknown>")


class WriteStub(Code, template="items/to_string.j2"):
    buffer: str
    size: str
    text: str


class ToString(ToTextItem):
    name = usual_name = "to_string"
    summary = "A function from value to label."
    phase = Phase.CELL_LOOKUPS
    options = (
        *TO_TEXT_OPTIONS,
        Key("otherwise", LABEL, "The text that a stub returns when 'if' is false."),
    )

    def signature_errors(self, output: COutput, signature: Signature) -> Iterator[OptionError]:
        yield from super().signature_errors(output, signature)
        buffered = any(enum.flags and output.dialect.is_like_c(enum) for enum in self.enums)
        if buffered and not (self.mentions("buffer") and self.mentions("size")):
            message = "a C to_string of flags writes to 'buffer', whose length is 'size'"
            yield OptionError("signature", message, "give the parameters these names")

    def plan(self, site: Site) -> None:
        if site.enum.flags:
            shape = flags.FlagsBufferHead if site.is_like_c else flags.FlagsStringHead
            function = PublicFunction(site, self.function, shape)
            body: Statements = [Return(flags.call_to_string(function, self.lookup(function)))]
        else:
            function = PublicFunction(site, self.function, ToStringHead)
            body = self._body(function)
        function.publish(body, self._stub(function))

    def _body(self, function: PublicFunction) -> Statements:
        unknown = self.function.unknown or _UNKNOWN_TEXT
        fallback: Statements = [Return(function.wrapped(StringLiteral(unknown.argument)))]
        if unknown.action != "text":
            fallback = unknown_path(function, ThrowNumber(function.site.enum, function.input))
        lookup = self.lookup(function)
        if self.may_share_switch(lookup) and lookup.has_nullable:
            text = lookup.text_or_null(function.input)
            return [IfText(text, [Return(function.local["label"])]), *fallback]
        return lookup.statements(
            function.input, function.local, fallback, lambda cell: [Return(function.wrapped(cell))]
        )

    def _stub(self, function: PublicFunction) -> Statements | None:
        if self.otherwise is None:
            return None
        if not isinstance(function.prototype, flags.FlagsBufferHead):
            return [Return(function.wrapped(StringLiteral(self.otherwise)))]
        function.site.front.under(None).include(STDIO)
        return [WriteStub(function.prototype.out, function.prototype.size, self.otherwise)]
