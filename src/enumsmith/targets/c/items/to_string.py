"""The item `to_string`."""

from collections.abc import Iterator

from enumsmith.schema.keys import LABEL
from enumsmith.schema.shapes import Key
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Call, Code, Return, Statements, StringLiteral
from enumsmith.targets.c.dialect import STDIO
from enumsmith.targets.c.functions import PublicFunction, Unknown
from enumsmith.targets.c.lookups.by_value import IfText, PrinterHead
from enumsmith.targets.c.output import COutput, OptionFault
from enumsmith.targets.c.printer_item import PRINTER_OPTIONS, PrinterItem, give_up
from enumsmith.targets.c.signatures import Signature

_UNKNOWN_TEXT = Unknown("text", "<unknown>")


class WriteStub(Code, template="items/to_string.j2"):
    buffer: str
    size: str
    text: str


class ToString(PrinterItem):
    name = usual_name = "to_string"
    summary = "A function from value to label."
    turn = 1
    options = (
        *PRINTER_OPTIONS,
        Key("otherwise", LABEL, "The text that a stub returns when 'if' is false."),
    )

    def signature_faults(self, output: COutput, signature: Signature) -> Iterator[OptionFault]:
        yield from super().signature_faults(output, signature)
        buffered = any(enum.flags and output.dialect.is_like_c(enum) for enum in self.enums)
        if buffered and not (self.mentions("buffer") and self.mentions("size")):
            message = "a C printer of flags writes to 'buffer', whose length is 'size'"
            yield OptionFault("signature", message, "give the parameters these names")

    def plan(self, site: Site) -> None:
        if site.enum.flags:
            shape = flags.FlagsBufferHead if site.is_like_c else flags.FlagsStringHead
            function = PublicFunction(site, self.function, shape)
            body: Statements = [Return(flags.call_printer(function, self.lookup(function)))]
        else:
            function = PublicFunction(site, self.function, PrinterHead)
            body = self._body(function)
        function.publish(body, self._stub(function))

    def _body(self, function: PublicFunction) -> Statements:
        unknown = self.function.unknown or _UNKNOWN_TEXT
        fallback: Statements = [Return(StringLiteral(unknown.argument))]
        if unknown.action != "text":
            fallback = give_up(function, unknown)
        lookup = self.lookup(function)
        if self.may_share_switch(lookup) and lookup.has_nullable:
            text = Call(lookup.nullable(), [function.input])
            return [IfText(text, [Return(function.local["label"])]), *fallback]
        return lookup.statements(
            function.input, function.local, lambda cell: [Return(cell)], fallback
        )

    def _stub(self, function: PublicFunction) -> Statements | None:
        if self.otherwise is None:
            return None
        if not isinstance(function.prototype, flags.FlagsBufferHead):
            return [Return(StringLiteral(self.otherwise))]
        function.site.front.under(None).include(STDIO)
        return [WriteStub(function.prototype.out, function.prototype.size, self.otherwise)]
