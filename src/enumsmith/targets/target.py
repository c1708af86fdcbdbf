"""What a language must supply."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from enumsmith.diagnostics import Error, Report
from enumsmith.model import Enum, Schema, Symbol
from enumsmith.schema.language import Language
from enumsmith.workspace.outputs import Destination
from enumsmith.workspace.views import DiskView

CallShapes = dict[tuple[Enum, str], set[str]]  # By the function's enum and name.


class FileText(NamedTuple):
    text: str
    styles: list[Path]  # The files that were read to lay it out.
    templates: Sequence[Path] = ()  # The user's own, from which it was rendered.
    has_banner: bool = False  # If not, the banner and the preamble go above it.


class PlannedFile(ABC):
    name: str
    preamble: str | None

    @abstractmethod
    def comment(self, line: str) -> str: ...


F = TypeVar("F", bound=PlannedFile)


class PlacedFile(Generic[F]):
    def __init__(self, file: F, destination: Destination, folder: Path, view: DiskView) -> None:
        self.file = file
        self.destination = destination
        self.folder = folder  # Where its style is sought.
        self.view = view


class Target(Language, Generic[F]):
    """A Language reads its outputs. A Target also writes them."""

    style_names: tuple[str, ...] = ()  # Files that shape the outputs in and below their folder.

    def symbols(self, schema: Schema) -> list[Symbol]:
        """The public names that its items define."""
        return []

    def call_shapes(self, schema: Schema) -> CallShapes:
        """What a caller relies on in each function. Equal text means that calls still compile."""
        return {}

    def check_across(self, schemas: Sequence[Schema], report: Report) -> None:
        """Report what spans the schemas of one run."""

    @abstractmethod
    def plan(self, schema: Schema, report: Report) -> Sequence[F]:
        """The files of its outputs. They are of no use if `report` gains an error."""

    @abstractmethod
    def texts(self, files: Sequence[PlacedFile[F]]) -> Sequence[FileText | Error]:
        """Each file rendered and formatted, or why it cannot be."""
