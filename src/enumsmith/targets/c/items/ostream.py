"""The item `ostream`."""

from collections.abc import Iterator

from enumsmith.model.enums import Enum
from enumsmith.targets.c import flags, signatures
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import (
    Break,
    Call,
    Code,
    Expression,
    Prototype,
    Return,
    Statements,
    StringLiteral,
)
from enumsmith.targets.c.dialect import IOSFWD, STDIO, Include
from enumsmith.targets.c.functions import PublicFunction
from enumsmith.targets.c.lookups.by_value import IfText
from enumsmith.targets.c.names import Locals
from enumsmith.targets.c.output import COutput, OptionFault
from enumsmith.targets.c.printer_item import (
    PRINTER_OPTIONS,
    FormatNumber,
    PrinterItem,
    fits_long_long,
    give_up,
)
from enumsmith.targets.c.signatures import Signature

_OSTREAM = Include("<ostream>", optional=True, covers=IOSFWD.cpp)


class StreamHead(Prototype, template="items/ostream.j2"):
    usual_out = "os"
    includes = (IOSFWD,)
    may_be_constexpr = False


class Write(Code, template="items/ostream.j2"):
    stream: str
    text: Expression


class Ostream(PrinterItem):
    name = "ostream"
    usual_name = "operator<<"
    summary = "operator<< for C++ streams."
    options = PRINTER_OPTIONS
    cpp_only = True

    def signature_faults(self, output: COutput, signature: Signature) -> Iterator[OptionFault]:
        yield from super().signature_faults(output, signature)
        if not self.mentions("os"):
            hint = "rename the parameter; callers do not see its name"
            yield OptionFault("signature", "the stream in a 'signature' must be called 'os'", hint)

    def hiding_faults(self, local: Locals) -> Iterator[OptionFault]:
        yield from super().hiding_faults(local)
        function = self.function
        is_taken = not function.signature and (local.hides("os") or function.input == "os")
        if is_taken and "os" in signatures.names(function.supplied_code):
            message = "this code uses the stream 'os', but that name is taken"
            yield OptionFault("", message, "rename the other 'os'")

    def usual_parameters(self, enum: Enum) -> str:
        return f"std::ostream&,{enum.name}"

    def plan(self, site: Site) -> None:
        function = PublicFunction(site, self.function, StreamHead)
        function.site.include(_OSTREAM)
        stream = function.prototype.out
        if function.signature and function.signature.returns_void:
            function.publish(self._writing(function, Return()))
        else:
            function.publish([*self._writing(function, Return(stream)), Return(stream)])

    def _writing(self, function: PublicFunction, leave: Return) -> Statements:
        stream, lookup = function.prototype.out, self.lookup(function)
        if function.site.enum.flags:
            return [Write(stream, flags.call_printer(function, lookup))]
        fallback = self._fallback(function)
        if self.may_share_switch(lookup):
            text = Call(lookup.nullable(), [function.input])
            return [IfText(text, [Write(stream, function.local["label"]), leave]), *fallback]
        done = Break() if lookup.form == "switch" and lookup.unknown_is_default else leave
        return lookup.statements(
            function.input, function.local, lambda cell: [Write(stream, cell), done], fallback
        )

    def _fallback(self, function: PublicFunction) -> Statements:
        enum, stream, unknown = function.site.enum, function.prototype.out, self.function.unknown
        if unknown is None:
            function.site.include(STDIO)
            number = FormatNumber(enum.name, function.input, fits_long_long(enum))
            return [number, Write(stream, function.local["number"])]
        if unknown.action == "text":
            return [Write(stream, StringLiteral(unknown.argument))]
        return give_up(function, unknown)
