"""What the reader needs to be told about the languages that a schema can name."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from enumsmith.diagnostics import Report
from enumsmith.model.enums import Enum, EnumKind
from enumsmith.model.outputs import Output, Schema
from enumsmith.schema.shapes import Entry, Fields, Key, Shape

EnumsByName = dict[str, Enum | None]  # None where an enum has a fault.


class Language(ABC):
    """A language of outputs. The suffix of an output's name picks it."""

    suffixes: tuple[str, ...]
    items: tuple[Key, ...]  # Each item's name, with its options.
    output_keys: tuple[Key, ...] = ()  # Besides `emit` and `preamble`.

    @abstractmethod
    def output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> Output | None:
        """One output, without its faulty items. `standard` is the schema's `language`."""

    @abstractmethod
    def check(self, schema: Schema, complete: bool, report: Report) -> None:
        """Report what spans outputs. Unless `complete`, faulty items are missing from them."""


class EnumDefaults(NamedTuple):
    kind: EnumKind
    underlying: str
    fit_hint: str  # For a number that does not fit.


class Host(ABC):
    """The language in which the enums are declared."""

    standards: Shape  # Of the key `language`.
    condition: Shape
    namespace: Shape
    enum_keys: tuple[Key, ...]  # `external`, and any that only `check_enum` reads.

    @abstractmethod
    def defaults(
        self, standard: str | None, kind: EnumKind | None, owned: bool, flags: bool
    ) -> EnumDefaults: ...

    @abstractmethod
    def check_enum(self, enum: Enum, fields: Fields, report: Report) -> None: ...
