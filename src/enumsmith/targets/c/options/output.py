"""An output in C or C++, and what every item in one must supply."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import ClassVar, Literal, NamedTuple

from enumsmith.diagnostics import Position, quote
from enumsmith.model import Enum, Item, Output, Role, Schema, Symbol, all_of
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import why_columns_lack
from enumsmith.schema.shapes import Entry, Fields, Key, Located, Text
from enumsmith.targets.c.code.builder import Site
from enumsmith.targets.c.language.dialect import Dialect, Standard
from enumsmith.targets.c.language.names import Locals
from enumsmith.targets.c.options import rules

OutputKind = Literal["header", "source", "fragment"]

IF = Key("if", Text(rules.condition), "A preprocessor condition around the item.")


class Phase(IntEnum):
    """Items are planned in this order, so that a later one can reuse the tables of an earlier."""

    VALUE_ARRAYS = auto()
    PARSERS = auto()
    OTHERS = auto()
    CELL_LOOKUPS = auto()


class OptionError(NamedTuple):
    option: str  # Empty for the item itself.
    message: str
    hint: str | None = None
    at: Position | None = None  # Where the error is, if not at the option.


class CItem(Item, ABC):
    """A subclass is all there is to know about one item. An instance is one entry of `emit`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    options: ClassVar[tuple[Key, ...]] = (FOR, IF)
    cpp_only: ClassVar[bool] = False
    column_options: ClassVar[tuple[str, ...]] = ()  # Those that name columns.
    phase: ClassVar[Phase] = Phase.OTHERS
    wrap: str | None = None  # The user's code around each string literal.
    schema_namespace = ""  # Where code goes that belongs to no one enum.

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry.at, enums, entry.fields.keys)
        self.condition = entry.fields.stripped("if")

    @classmethod
    def variant(cls, options: Fields) -> "type[CItem]":
        """The class for an entry with these options."""
        return cls

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        """Why the item cannot cover this enum. Without `for`, such an enum is left out."""
        if cls.cpp_only and not enum.is_type:
            return "is plain constants, with no type to overload on"
        return why_columns_lack(enum, (name for name, _ in cls.named_columns(options)))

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

    def errors(self, output: "COutput") -> Iterator[OptionError]:
        """The options that do not go together, or not with this output or these enums."""
        if self.cpp_only and not output.dialect.cpp:
            hint = "put it in an output of its own with 'language: c++17'"
            yield OptionError("", f"'{self.name}' is for C++, and {quote(output.name)} is C", hint)

    def warnings(self, output: "COutput") -> Iterator[OptionError]:
        """What may work, but is probably not meant."""
        yield from ()

    def hiding_errors(self, local: Locals) -> Iterator[OptionError]:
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
        condition = all_of(enum.condition, self.public_condition)
        return Symbol(at, role, name, enum.namespace, enum, overload, condition)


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
    forward_declare: bool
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
