"""One module an item, with its options, checks, public names, includes and plan."""

from enumsmith.targets.c.items.binding import Binding
from enumsmith.targets.c.items.enum import EnumItem
from enumsmith.targets.c.items.finder import Finder
from enumsmith.targets.c.items.flag_tests import FlagTests
from enumsmith.targets.c.items.formatter import Formatter
from enumsmith.targets.c.items.from_number import FromNumber
from enumsmith.targets.c.items.from_string import FromString
from enumsmith.targets.c.items.getter import Getter
from enumsmith.targets.c.items.index import Index
from enumsmith.targets.c.items.istream import Istream
from enumsmith.targets.c.items.ostream import Ostream
from enumsmith.targets.c.items.to_string import ToString
from enumsmith.targets.c.items.values import Values
from enumsmith.targets.c.items.x_macro import XMacro
from enumsmith.targets.c.output import CItem

_ALL: tuple[type[CItem], ...] = (
    EnumItem,
    ToString,
    FromString,
    Getter,
    Finder,
    Ostream,
    Istream,
    Values,
    Index,
    FromNumber,
    FlagTests,
    Formatter,
    Binding,
    XMacro,
)
ITEMS = {item.name: item for item in _ALL}
