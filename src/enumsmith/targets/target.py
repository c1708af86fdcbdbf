"""What a language must supply."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Report
from enumsmith.model.enums import Enum
from enumsmith.model.outputs import Schema, Symbol
from enumsmith.schema.language import Language

CallShapes = dict[tuple[Enum, str], set[str]]  # By the function's enum and name.


class FileText(NamedTuple):
    text: str  # All below the banner and the preamble.
    styles: list[Path]  # The files that were read to lay it out.


class PlannedFile(ABC):
    name: str
    preamble: str | None

    @abstractmethod
    def comment(self, line: str) -> str: ...

    @abstractmethod
    def text(self, folder: Path, shown_name: str) -> FileText:
        """Render and format the file as it would stand in `folder`. May run in any thread."""


class Target(Language):
    """A Language reads its outputs. A Target also writes them."""

    style_names: tuple[str, ...] = ()  # Files that shape the outputs in and below their folder.

    @abstractmethod
    def symbols(self, schema: Schema) -> list[Symbol]:
        """The public names that its items define."""

    def call_shapes(self, schema: Schema) -> CallShapes:
        """What a caller relies on in each function. Equal text means that calls still compile."""
        return {}

    def check_across(self, schemas: Sequence[Schema], report: Report) -> None:
        """Report what spans the schemas of one run."""

    @abstractmethod
    def plan(self, schema: Schema, report: Report) -> Sequence[PlannedFile]:
        """The files of its outputs. They are of no use if `report` gains an error."""
