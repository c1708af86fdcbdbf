"""What the items share that adapt an enum to a library, in C++."""

from collections.abc import Iterator

from enumsmith.model import Enum, Matching
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.code.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.code.helpers import Helpers
from enumsmith.targets.c.code.nodes import Code
from enumsmith.targets.c.code.statements import Call, Return
from enumsmith.targets.c.language.dialect import scope
from enumsmith.targets.c.lookups import flags
from enumsmith.targets.c.lookups.by_text import ParserHead, TextLookup
from enumsmith.targets.c.lookups.by_value import ToStringHead, ValueLookup
from enumsmith.targets.c.lookups.columns import ColumnCells
from enumsmith.targets.c.options.output import CItem, COutput, OptionError


class TypeAlias(Code, template="statements.j2"):
    name: str
    type: str


class AdapterItem(CItem):
    cpp_only = True

    def specialisation_errors(self, output: COutput) -> Iterator[OptionError]:
        in_fragment = output.kind == "fragment" and not output.header
        if in_fragment and any(enum.namespace for enum in self.enums):
            message = (
                f"a {self.name} stands outside the enum's namespace, which a fragment cannot do"
            )
            yield OptionError("", message, "emit it in a header")


def may_be_elsewhere(enum: Enum) -> bool:
    """Of such an enum, the schema's `namespace` says only where its name can be used."""
    return not (enum.owned or enum.scanned)


def global_type(site: Site) -> str:
    """The enum's type, for code outside its namespace."""
    enum = site.enum
    if not (may_be_elsewhere(enum) and enum.namespace):
        return site.dialect.type_of(enum, scope(enum))
    alias = site.private.fresh_outside(f"{enum.stem}_type")
    site.add("specialisations", TypeAlias(alias, site.type))
    return scope(enum) + alias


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
        name = site.private.fresh_outside(f"{site.enum.stem}_parse")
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
        text = Call(flags.to_string_helper(lookup), [flags.BitsOf(flags.bits(site), value)])
    else:
        text = Call(lookup.nullable(), [value])

    def publish() -> Call:
        name = site.private.fresh_outside(f"{enum.stem}_text")
        shape = flags.FlagsStringHead if enum.flags else ToStringHead
        PublicFunction(site, FunctionOptions(name), shape).publish([Return(text)])
        return Call(name, [value])

    call = Helpers(site).once("text for the header", publish) if site.header else text
    return call.changed(function=scope(enum) + call.function)
