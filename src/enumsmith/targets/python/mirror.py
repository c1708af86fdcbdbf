"""A Python output and its one item, and what things are called in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from enumsmith.diagnostics import Report
from enumsmith.model import Column, Enum, Item, Matching, Output, Schema, Symbol
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import EnumsByName, covered_enums
from enumsmith.schema.shapes import Entry, Key, Text
from enumsmith.targets.python_names import NAMES, Names, class_name, names_of


class Mirror(Item):
    name = "enum"
    summary = "An IntEnum or IntFlag, with its labels and columns."
    options = (FOR, NAMES, Key("name", Text(class_name), "The class's name, for one enum."))
    matching = Matching()

    def __init__(self, entry: Entry, enums: EnumsByName, report: Report) -> None:
        chosen = covered_enums(entry, enums, lambda enum: None, report)
        super().__init__(entry.at, chosen, entry.fields.keys)
        self._options = entry.fields
        if "name" in entry.fields and len(chosen) > 1:
            message = f"'name' names one class, but this item has {len(chosen)} enums"
            report.error(self.place("name"), message, "choose one with 'for'")

    def columns(self, enum: Enum) -> list[Column]:
        return [column for column in enum.columns[1:] if column.type.kind != "code"]

    def names(self, enum: Enum) -> Names:
        names = names_of(enum, self._options, self.columns(enum))
        if len(self.enums) > 1:
            return names
        return names._replace(type=self._options.get("name", names.type))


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
