"""A Python output and its one item, and what things are called in it."""

import keyword
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from enumsmith.diagnostics import Report
from enumsmith.model.enums import Column, Enum, Matching, Member
from enumsmith.model.outputs import Item, Output, Schema, Symbol
from enumsmith.schema.items import covered
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.shapes import Choice, Entry, Key

# Listed, and not taken from dir(), so that every Python gives the same bytes.
_ATTRIBUTES = frozenset(
    {"name", "value", "mro", "label", "from_label"}
    | {"real", "imag", "conjugate", "numerator", "denominator", "as_integer_ratio", "is_integer"}
    | {"bit_count", "bit_length", "from_bytes", "to_bytes"}
)
_IMPORTED = frozenset({"annotations", "enum"})


class Names(NamedTuple):
    """What Python code calls an enum, and its parts."""

    type: str
    members: dict[Member, str]  # Aliases come last, after what they name.
    columns: dict[Column, str]


class Mirror(Item):
    name = "enum"
    summary = "An IntEnum or IntFlag, with its labels and columns."
    options = (FOR, Key("names", Choice("word", "identifier"), "What the members are named by."))
    matching = Matching()

    def __init__(self, entry: Entry, enums: EnumsByName, report: Report) -> None:
        chosen = covered(entry, enums, lambda enum: None, report)
        super().__init__(entry.at, chosen, entry.fields.keys)
        self.by_identifier = entry.fields.get("names") == "identifier"

    def columns(self, enum: Enum) -> list[Column]:
        return [column for column in enum.columns[1:] if column.type.kind != "code"]

    def names(self, enum: Enum) -> Names:
        aliases = [m for m in enum.members if m.same_as and not enum.by_word[m.same_as].sentinel]
        members = {
            member: _usable(member.identifier if self.by_identifier else member.word, _ATTRIBUTES)
            for member in (*enum.listed, *aliases)
            if not member.sentinel
        }
        columns = {column: _usable(column.name, _ATTRIBUTES) for column in self.columns(enum)}
        return Names(_usable(enum.name.rpartition("::")[2], _IMPORTED), members, columns)


@dataclass(frozen=True, eq=False)
class PythonOutput(Output):
    items: Sequence[Mirror]
    interface_noun = "module"

    def named(self) -> list[tuple[Enum, Names]]:
        return [(enum, item.names(enum)) for item in self.items for enum in item.enums]

    def symbols(self) -> Iterator[Symbol]:
        for enum, names in self.named():
            own = Symbol(enum.at, "type", names.type, "", enum, "python", interface=self.name)
            yield own
            for member, name in names.members.items():
                yield own._replace(at=member.at, role="enumerator", name=f"{names.type}.{name}")


def python_outputs(schema: Schema) -> list[PythonOutput]:
    return [output for output in schema.outputs if isinstance(output, PythonOutput)]


def _usable(name: str, taken: frozenset[str]) -> str:
    if name[:1].isdigit():
        return f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) or name in taken else name
