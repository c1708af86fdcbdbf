"""What the reader needs to be told about the languages that a schema can name."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from enumsmith.diagnostics import Position, Report, quote
from enumsmith.model import Enum, EnumKind, Output, Schema
from enumsmith.naming import tails
from enumsmith.schema.shapes import Entry, Fields, Key, Record, Shape


class EnumsByName(dict[str, Enum | None]):
    """None stands where an enum has an error.

    A listed enum's key is its name in the schema, and a scanned one's is `::` and its full name.
    """

    def __init__(self, namespace: str = "") -> None:
        super().__init__()
        self.namespace = namespace  # The schema's.
        self._by_tail: dict[str, list[str]] = {}

    def add(self, key: str, full_name: str, enum: Enum | None) -> None:
        self[key] = enum
        for tail in tails(full_name):
            self._by_tail.setdefault(tail, []).append(key)

    @property
    def names(self) -> list[str]:
        """All by which a schema can name one."""
        return list(self._by_tail)

    def knows(self, name: str) -> bool:
        return name in self or name in self._by_tail

    def key_of(self, name: str, at: Position, report: Report) -> str | None:
        """From a name that it knows. None if that is the tail of several."""
        keys = [key for key in (name, f"::{name}") if key in self][:1] or self._by_tail[name]
        if len(keys) == 1:
            return keys[0]
        meanings = " or ".join(quote(key.removeprefix("::")) for key in keys[:5])
        report.error(at, f"{quote(name)} could be {meanings}", "write more of its name")
        return None

    def find(self, name: str, at: Position, report: Report) -> Enum | None:
        key = self.key_of(name, at, report)
        return self[key] if key else None


class Language(ABC):
    """A language of outputs. An output that has its `key` is in it, and else the suffix decides."""

    suffixes: tuple[str, ...] = ()
    key: str | None = None

    @abstractmethod
    def output_keys(self) -> Record: ...

    @abstractmethod
    def output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> Output | None:
        """One output, without its invalid items. `standard` is the schema's `language`."""

    def check(self, schema: Schema, complete: bool, report: Report) -> None:
        """Report what spans outputs. Unless `complete`, invalid items are missing from them."""
        return None


class EnumDefaults(NamedTuple):
    kind: EnumKind
    underlying: str
    fit_hint: str  # For a number that does not fit.


class DeclaringLanguage(ABC):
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
