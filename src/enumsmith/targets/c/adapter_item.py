"""What the items share that adapt an enum to a library, in C++."""

from collections.abc import Iterator
from dataclasses import replace

from enumsmith.model.enums import Matching
from enumsmith.targets.c import flags
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Call, Return
from enumsmith.targets.c.dialect import scope
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.helpers import Helpers
from enumsmith.targets.c.lookups.by_text import ParserHead, TextLookup
from enumsmith.targets.c.lookups.by_value import PrinterHead, ValueLookup
from enumsmith.targets.c.lookups.columns import ColumnCells
from enumsmith.targets.c.output import CItem, COutput, OptionFault


class AdapterItem(CItem):
    cpp_only = True

    def specialisation_faults(self, output: COutput) -> Iterator[OptionFault]:
        in_fragment = output.kind == "fragment" and not output.header
        if in_fragment and any(enum.namespace for enum in self.enums):
            message = (
                f"a {self.name} stands outside the enum's namespace, which a fragment cannot do"
            )
            yield OptionFault("", message, "emit it in a header")


def parser(site: Site, matching: Matching) -> str:
    """A parser with the usual signature: the public one, or else a helper."""
    helpers = Helpers(site)

    def make() -> str:
        find = TextLookup(helpers, matching, "auto", may_use_tables=True).helper()
        return flags.parser(helpers, find) if site.enum.flags else helpers.use(find)

    return helpers.once(matching, make)


def inline_parser(site: Site, matching: Matching) -> str:
    """One that code in the header can call, in any namespace. Its tables stay in the source."""

    def publish() -> str:
        name = site.file.private.fresh_outside(f"{site.enum.stem}_parse")
        function = PublicFunction(site, FunctionOptions(name, "text"), ParserHead)
        head = function.prototype
        function.publish([Return(Call(parser(site, matching), [head.input, head.size, head.out]))])
        return name

    if site.header:
        return scope(site.enum) + Helpers(site).once(("for the header", matching), publish)
    return scope(site.enum) + parser(site, matching)


def inline_text(site: Site) -> Call:
    """The same for the text of the local `value`: a string for flags, or else a label or null."""
    enum, value = site.enum, site.local["value"]
    lookup = ValueLookup(Helpers(site), ColumnCells(enum.labels))
    if enum.flags:
        text = Call(flags.printer(lookup), [flags.BitsOf(flags.bits(site), value)])
    else:
        text = Call(lookup.nullable(), [value])

    def publish() -> Call:
        name = site.file.private.fresh_outside(f"{enum.stem}_text")
        shape = flags.FlagsStringHead if enum.flags else PrinterHead
        PublicFunction(site, FunctionOptions(name), shape).publish([Return(text)])
        return Call(name, [value])

    call = Helpers(site).once("text for the header", publish) if site.header else text
    return replace(call, function=scope(enum) + call.function)
