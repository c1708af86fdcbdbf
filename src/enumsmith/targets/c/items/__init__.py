"""One module an item, with its options, checks, public names, includes and plan."""

from importlib import import_module

from enumsmith.targets.c.options import CItem

# Each item's name, which is also its module's, with its class.
ITEMS = {
    "enum": "EnumItem",
    "to_string": "ToString",
    "from_string": "FromString",
    "getter": "Getter",
    "finder": "Finder",
    "ostream": "Ostream",
    "istream": "Istream",
    "values": "Values",
    "index": "Index",
    "from_number": "FromNumber",
    "flag_tests": "FlagTests",
    "formatter": "Formatter",
    "binding": "Binding",
    "x_macro": "XMacro",
    "traits": "Traits",
    "generic": "GenericItem",
}


def load(name: str) -> type[CItem]:
    """A run loads only the items that its schemas use."""
    item: type[CItem] = getattr(import_module(f"{__name__}.{name}"), ITEMS[name])
    return item
