"""An enum as a table: a row for each member, and a column for each fact about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from enumsmith.diagnostics import Position
from enumsmith.model import naming
from enumsmith.model.integers import IntegerType

EnumKind = Literal["class", "enum", "typedef"]
NumberForm = Literal["counted", "next bit", "decimal", "hex", "shift", "character", "union"]
SpellingSource = Literal["label", "identifier"]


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
    condition: str | None = None  # An alias's includes its target's.
    deprecated: bool | str = False
    doc: str | None = None

    @property
    def canonical(self) -> str:
        """The word that stands for this member's value."""
        return self.same_as or self.word


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Mapping[str, str]  # By the member's word.

    def __getitem__(self, member: Member) -> str:
        return self.cells[member.word]


class Matching(NamedTuple):
    """Which texts a parser takes for a member, besides its `accept`."""

    sources: tuple[SpellingSource, ...] = ("label",)
    ignore_case: bool = False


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
    columns: tuple[Column, ...]  # The label's is the first.

    @property
    def labels(self) -> Column:
        return self.columns[0]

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

    def spellings(self, column: Column, matching: Matching) -> list[Spelling]:
        """What a parser accepts, in the order tried. With `ignore_case`, in lower case."""
        found = []
        for member in self.members:
            if member.sentinel:
                continue
            texts = [
                column[member] if s == "label" else member.identifier for s in matching.sources
            ]
            texts += member.accept
            if matching.ignore_case:
                texts = [naming.fold_case(text) for text in texts]
            found += [Spelling(text, member) for text in dict.fromkeys(texts)]
        return found
