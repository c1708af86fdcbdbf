"""The item `istream`: operator>>."""

from collections.abc import Iterator

from enumsmith.diagnostics import quote, quote_label
from enumsmith.model import Enum, Symbol
from enumsmith.schema.keys import FOR
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.items.base import MATCH_OPTIONS, AdapterItem, MatchingItem, usual_parser
from enumsmith.targets.c.nodes import Code, Prototype
from enumsmith.targets.c.options import IF, COutput, OptionError
from enumsmith.targets.c.syntax import IOSFWD, STRING, Dialect, Include

_OPERATOR = FunctionOptions("operator>>")
_ISTREAM = Include("<istream>", optional=True, covers=IOSFWD.cpp)
_SPACES = frozenset(" \t\n\v\f\r")


class ReaderHead(Prototype, template="items/istream.j2"):
    usual_out = "is"
    doc = "Reads one word. If it does not parse, sets failbit and leaves `{input}` as it was."
    includes = (IOSFWD,)
    may_be_constexpr = False


class ReadWord(Code, template="items/istream.j2"):
    stream: str
    parser: str
    value: str


class Istream(MatchingItem, AdapterItem):
    name = "istream"
    summary = "operator>> for C++ streams."
    options = (FOR, IF, *MATCH_OPTIONS)

    def warnings(self, output: COutput) -> Iterator[OptionError]:
        if "label" not in self.matching.sources:
            return
        for enum in self.enums:
            for member in enum.listed:
                label = enum.labels.text(member)
                if label is not None and (not label or _SPACES & set(label)):
                    message = (
                        f"operator>> reads one word, so it cannot read {quote_label(label)}, "
                        f"the label of {quote(member.word)}"
                    )
                    yield OptionError("", message, "give it a label of one word", member.at)

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        symbol = self.symbol(enum, "function", _OPERATOR.usual_name, f"std::istream&,{enum.name}&")
        return [symbol._replace(matching=self.matching)]

    def plan(self, site: Site) -> None:
        site.include(_ISTREAM, STRING)
        function = PublicFunction(site, _OPERATOR, ReaderHead)
        stream = function.prototype.out
        function.publish([ReadWord(stream, usual_parser(site, self.matching), function.input)])
