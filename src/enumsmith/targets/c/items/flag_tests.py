"""The item `flag_tests`: has_all and has_any."""

from enumsmith.model import Enum, Symbol
from enumsmith.schema.shapes import Fields
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.nodes import Code, Prototype
from enumsmith.targets.c.options import CItem
from enumsmith.targets.c.syntax import STDBOOL, Dialect


class MaskTestHead(Prototype, template="items/flag_tests.j2"):
    usual_out = "mask"
    includes = (STDBOOL,)


class MaskTest(Code, template="items/flag_tests.j2"):
    bits: flags.Bits
    value: str
    mask: str
    needs_all: bool


_HAS_ALL = FunctionOptions("has_all", doc="Whether every bit of the mask is set.")
_HAS_ANY = FunctionOptions("has_any", doc="Whether some bit of the mask is set.")


class FlagTests(CItem):
    name = "flag_tests"
    summary = "has_all and has_any, for flags."

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        return None if enum.flags else "lacks 'flags: true'"

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        names = [options.name_for(enum, dialect) for options in (_HAS_ALL, _HAS_ANY)]
        return [self.symbol(enum, "function", name, f"{enum.name},{enum.name}") for name in names]

    def plan(self, site: Site) -> None:
        for options in (_HAS_ALL, _HAS_ANY):
            function = PublicFunction(site, options, MaskTestHead)
            value, mask = function.input, function.prototype.out
            function.publish([MaskTest(flags.bits(site), value, mask, options is _HAS_ALL)])
