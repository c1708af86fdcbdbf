"""The item `ostream`: operator<<."""

from collections.abc import Iterator

from enumsmith.model import Enum
from enumsmith.targets.c import flags, signatures
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.by_value import IfText
from enumsmith.targets.c.functions import PublicFunction
from enumsmith.targets.c.items import base
from enumsmith.targets.c.nodes import (
    Break,
    Code,
    Expression,
    Prototype,
    Return,
    Statements,
    StringLiteral,
)
from enumsmith.targets.c.options import COutput, OptionError
from enumsmith.targets.c.signatures import Signature
from enumsmith.targets.c.syntax import IOSFWD, STDIO, Include, Locals

_OSTREAM = Include("<ostream>", optional=True, covers=IOSFWD.cpp)


class StreamHead(Prototype, template="items/ostream.j2"):
    usual_out = "os"
    includes = (IOSFWD,)
    may_be_constexpr = False


class Write(Code, template="items/ostream.j2"):
    stream: str
    text: Expression


class Ostream(base.ToTextItem):
    name = "ostream"
    usual_name = "operator<<"
    summary = "operator<< for C++ streams."
    options = base.TO_TEXT_OPTIONS
    cpp_only = True

    def signature_errors(self, output: COutput, signature: Signature) -> Iterator[OptionError]:
        yield from super().signature_errors(output, signature)
        if not self.mentions("os"):
            hint = "rename the parameter; callers do not see its name"
            yield OptionError("signature", "the stream in a 'signature' must be called 'os'", hint)

    def hiding_errors(self, local: Locals) -> Iterator[OptionError]:
        yield from super().hiding_errors(local)
        function = self.function
        is_taken = not function.signature and (local.hides("os") or function.input == "os")
        if is_taken and "os" in signatures.names(function.supplied_code):
            message = "this code uses the stream 'os', but that name is taken"
            yield OptionError("", message, "rename the other 'os'")

    def usual_parameters(self, enum: Enum) -> str:
        return f"std::ostream&,{enum.name}"

    def plan(self, site: Site) -> None:
        function = PublicFunction(site, self.function, StreamHead)
        function.site.include(_OSTREAM)
        stream = function.prototype.out
        if function.signature and "void" in signatures.names(function.signature.head):
            function.publish(self._body(function, Return()))
        else:
            function.publish([*self._body(function, Return(stream)), Return(stream)])

    def _body(self, function: PublicFunction, leave: Return) -> Statements:
        stream, lookup = function.prototype.out, self.lookup(function)
        if function.site.enum.flags:
            return [Write(stream, flags.call_to_string(function, lookup))]
        fallback = self._fallback(function)
        if self.may_share_switch(lookup):
            text = lookup.text_or_null(function.input)
            return [IfText(text, [Write(stream, function.local["label"]), leave]), *fallback]
        done = Break() if lookup.algorithm == "switch" and lookup.unknown_is_default else leave
        return lookup.statements(
            function.input, function.local, fallback, lambda cell: [_write(function, cell), done]
        )

    def _fallback(self, function: PublicFunction) -> Statements:
        enum, stream, unknown = function.site.enum, function.prototype.out, self.function.unknown
        if unknown is None:
            function.site.include(STDIO)
            return [
                base.FormatNumber(enum, function.input),
                Write(stream, function.local["number"]),
            ]
        if unknown.action == "text":
            return [_write(function, StringLiteral(unknown.argument))]
        return base.unknown_path(function, base.ThrowNumber(enum, function.input))


def _write(function: PublicFunction, text: Expression) -> Write:
    return Write(function.prototype.out, function.wrapped(text, is_operand=True))
