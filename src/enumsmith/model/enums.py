"""An enum as a table: a row for each member, and a column for each fact about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from enumsmith.diagnostics import Position
from enumsmith.model import naming
from enumsmith.model.cells import Cell, CellType
from enumsmith.model.integers import IntegerType

EnumKind = Literal["class", "enum", "typedef", "constants"]
NumberForm = Literal["counted", "next bit", "decimal", "hex", "shift", "character", "union"]
SpellingSource = Literal["label", "identifier"]

LABEL_COLUMN = "label"


class Number(NamedTuple):
    value: int
    form: NumberForm = "counted"  # How the schema wrote it, so that the code can read the same.
    parts: tuple[str, ...] = ()  # The words of a union.


class Member(NamedTuple):
    at: Position
    word: str
    identifier: str
    number: Number | None = None
    accept: tuple[str, ...] = ()
    same_as: str | None = None  # The word at the end of the chain of aliases.
    sentinel: bool = False
    unlabelled: bool = False
    condition: str | None = None  # An alias's includes its target's.
    deprecated: bool | str = False
    doc: str | None = None

    @property
    def canonical(self) -> str:
        """The word that stands for this member's value."""
        return self.same_as or self.word


@dataclass(eq=False)
class Column:
    at: Position
    name: str
    type: CellType
    given: dict[str, Cell]  # By the member's word.
    default: Cell | None = None
    partial: bool = False  # A member may have no cell.
    doc: str | None = None
    target: "Enum | None" = None  # The enum whose words the cells are.

    def cell(self, member: Member) -> Cell | None:
        return self.given.get(member.word, self.default)

    def text(self, member: Member) -> str | None:
        cell = self.cell(member)
        return cell.text if cell else None


class Matching(NamedTuple):
    """Which texts a parser takes for a member, besides its `accept`."""

    sources: tuple[SpellingSource, ...] = ("label",)
    ignore_case: bool = False
    column: str = LABEL_COLUMN  # Of any other, only the cells that members give parse.


class Spelling(NamedTuple):
    text: str
    member: Member


@dataclass(frozen=True, eq=False)
class Enum:
    at: Position
    name: str
    kind: EnumKind
    namespace: str
    owned: bool
    header: str | None
    exhaustive: bool
    underlying: IntegerType
    underlying_at: Position | None  # None where the type is the default.
    flags: bool
    doc: str | None
    members: tuple[Member, ...]
    columns: list[Column]  # The label's is the first.

    @property
    def labels(self) -> Column:
        return self.columns[0]

    @property
    def by_column(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def stem(self) -> str:
        return naming.stem(self.name)

    @property
    def full_name(self) -> str:
        return f"{self.namespace}::{self.name}" if self.namespace else self.name

    @cached_property
    def by_word(self) -> dict[str, Member]:
        return {member.word: member for member in self.members}

    @cached_property
    def listed(self) -> tuple[Member, ...]:
        """The rows of the table: no aliases, no sentinels."""
        return tuple(m for m in self.members if m.same_as is None and not m.sentinel)

    @property
    def numbered(self) -> bool:
        return self.members[0].number is not None

    @property
    def is_type(self) -> bool:
        """Constants are plain integers, so nothing can be overloaded on them."""
        return self.kind != "constants"

    @property
    def may_coincide(self) -> bool:
        """Whether two listed members may turn out to have one number."""
        return not (self.is_type or self.numbered)

    def spellings(self, matching: Matching) -> list[Spelling]:
        """What a parser accepts, in the order tried. With `ignore_case`, in lower case."""
        found = []
        column = self.by_column[matching.column]
        for member in self.members:
            texts = _texts(member, column, matching.sources)
            if matching.ignore_case:
                texts = [naming.fold_case(text) for text in texts]
            found += [Spelling(text, member) for text in dict.fromkeys(texts)]
        return found


def _texts(member: Member, column: Column, sources: tuple[SpellingSource, ...]) -> list[str]:
    cell = column.given.get(member.word)
    if member.sentinel:
        return []
    if column.name != LABEL_COLUMN:
        return [cell.text] if cell else []
    if cell is None:
        return [*member.accept]
    return [*(cell.text if s == "label" else member.identifier for s in sources), *member.accept]
