"""An output in C or C++, and what every item in one must supply."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from enumsmith.diagnostics import Position, quote
from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Item, Output, Role, Schema, Symbol
from enumsmith.schema.items import lacking
from enumsmith.schema.keys import FOR
from enumsmith.schema.shapes import Entry, Fields, Key, Located, Text
from enumsmith.targets.c import rules
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.dialect import Dialect, Standard
from enumsmith.targets.c.names import Locals

OutputKind = Literal["header", "source", "fragment"]

IF = Key("if", Text(rules.condition), "A preprocessor condition around the item.")


class OptionFault(NamedTuple):
    option: str  # Empty for the item itself.
    message: str
    hint: str | None = None
    at: Position | None = None  # Where the fault is, if not at the option.


class CItem(Item, ABC):
    """A subclass is all there is to know about one item. An instance is one entry of `emit`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    options: ClassVar[tuple[Key, ...]] = (FOR, IF)
    cpp_only: ClassVar[bool] = False
    column_options: ClassVar[tuple[str, ...]] = ()  # Those that name columns.
    turn: ClassVar[int] = 0  # Items with a lower one are planned first, and so lend their tables.

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry.at, enums, entry.fields.keys)
        self.condition = entry.fields.stripped("if")

    @classmethod
    def misfit(cls, enum: Enum, options: Fields) -> str | None:
        """Why the item cannot cover this enum. Without `for`, such an enum is left out."""
        if cls.cpp_only and not enum.is_type:
            return "is plain constants, with no type to overload on"
        return lacking(enum, (name for name, _ in cls.named_columns(options)))

    @classmethod
    def named_columns(cls, options: Fields) -> list[Located]:
        named = []
        for option in cls.column_options:
            if isinstance(options.get(option), str):
                named.append(options.found[option])
            else:
                named += options.located(option)
        return named

    @property
    def public_condition(self) -> str | None:
        """The condition under which its public names exist."""
        return self.condition

    @property
    def converts_members(self) -> bool:
        """Whether its code may hold members in the enum's type, and not only in the user's."""
        return True

    def faults(self, output: "COutput") -> Iterator[OptionFault]:
        """The options that do not go together, or not with this output or these enums."""
        if self.cpp_only and not output.dialect.cpp:
            hint = "put it in an output of its own with 'language: c++17'"
            yield OptionFault("", f"'{self.name}' is for C++, and {quote(output.name)} is C", hint)

    def warnings(self, output: "COutput") -> Iterator[OptionFault]:
        """What may work, but is probably not meant."""
        yield from ()

    def hiding_faults(self, local: Locals) -> Iterator[OptionFault]:
        """The names in its options that would hide others, or be hidden."""
        yield from ()

    @abstractmethod
    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        """The public names that it defines for one enum."""

    @abstractmethod
    def plan(self, site: Site) -> None:
        """Add its code and includes for one enum."""

    def symbol(self, enum: Enum, role: Role, name: str, overload: str | None = None) -> Symbol:
        at = self.place("signature" if "signature" in self.places else "name")
        return Symbol(at, role, name, enum.namespace, enum, overload, self.public_condition)


@dataclass(frozen=True, eq=False)
class COutput(Output):
    items: Sequence[CItem]
    kind: OutputKind
    standard: Standard
    header: str | None  # The header that goes with a source file.
    header_at: Position
    includes: tuple[str, ...]
    include_guard: str | None
    include_as: str | None
    export: str
    block_comments: bool
    interface_noun = "header"

    @property
    def dialect(self) -> Dialect:
        return Dialect(self.standard)

    @property
    def interface(self) -> str | None:
        return self.name if self.kind == "header" else self.header

    @property
    def files(self) -> list[tuple[str, Position]]:
        files = [(self.name, self.at)]
        if self.header:
            files.append((self.header, self.header_at))
        return files


def c_outputs(schema: Schema) -> list[COutput]:
    return [output for output in schema.outputs if isinstance(output, COutput)]
