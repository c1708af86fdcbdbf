"""What the reader asks of each language of outputs, and how their items find enums by name."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

from enumsmith.diagnostics import Position, Report, quote
from enumsmith.model import Enum, EnumKind, FindFunctions, Output, Schema
from enumsmith.naming import tails
from enumsmith.schema.shapes import Entry, Fields, Key, Located, Record, Shape
from enumsmith.workspace.paths import located, on_disk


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

    def by_marker_name(self) -> dict[str, Enum]:
        """Each that has no error, by its name with as few of its namespaces as tell it apart."""
        found = {}
        for key, enum in self.items():
            if enum:
                names = [name for name in tails(enum.full_name) if name.endswith(enum.name)]
                unique = [name for name in names if self._by_tail.get(name) == [key]]
                found[unique[-1] if unique else key] = enum
        return found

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

    def covers_enums(self, item: Entry) -> bool:
        """Whether an item gives code for each enum, and so takes `for`."""
        return True

    def check(self, schema: Schema, complete: bool, report: Report) -> None:
        """Report what spans outputs. Unless `complete`, invalid items are missing from them."""
        return None

    def give_way(self, schema: Schema, find: FindFunctions, report: Report) -> None:
        """Leave out what the scanned headers have already. The schema has no error."""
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


def output_names(top: Fields) -> list[str]:
    """Of the schema's own files, each with any `$header`. `top` holds its keys."""
    entries = top.get("outputs", [])
    names = (name for one in entries for name in (one.name, one.fields.get("header", one.name)))
    return list(dict.fromkeys(names))


def output_path(top: Fields, name: str) -> str:
    """Of a file that may not exist yet."""
    folder = located(top.at.source.name).parent / on_disk(top.get("output_dir", ""))
    return os.path.normpath(folder / on_disk(name))


def covered_enums(
    item: Entry, enums: EnumsByName, why_unsupported: Callable[[Enum], str | None], report: Report
) -> tuple[Enum, ...]:
    """The enums that `for` names, or else all that fit."""
    if "for" not in item.fields:
        public = [enum for enum in enums.values() if not (enum and enum.why_unreachable)]
        readable = [enum for enum in public if enum]
        chosen = [enum for enum in readable if not why_unsupported(enum)]
        if readable and not chosen and len(readable) == len(public):
            reason = why_unsupported(readable[0])
            message = f"'{item.name}' has nothing to emit, because every enum {reason}"
            report.error(item.at, message, "leave it out")
        return tuple(chosen)
    chosen = []
    for name, at in item.fields.located("for"):
        if not enums.knows(name):
            report.unknown(at, f"'for' names the unknown enum {quote(name)}", name, enums.names)
        elif enum := enums.find(name, at, report):
            if reason := why_unsupported(enum):
                report.error(at, f"{quote(name)} {reason}, so '{item.name}' cannot emit it")
            else:
                chosen.append(enum)
    return tuple(dict.fromkeys(chosen))


def columns_exist(named: list[Located], enums: EnumsByName, report: Report) -> bool:
    """Whether some enum has each of the columns that an item names."""
    known = {column.name: None for enum in enums.values() if enum for column in enum.columns}
    strays = [stray for stray in named if stray.value not in known]
    if all(enums.values()):  # Or it may be in an enum that has an error.
        for name, at in strays:
            hint = "the columns are " + ", ".join(known)
            report.unknown(at, f"no enum has a column {quote(name)}", name, known, hint)
    return not strays


def why_columns_lack(enum: Enum, columns: Iterable[str]) -> str | None:
    """Why an item that needs these columns cannot cover the enum."""
    absent = [name for name in columns if name not in enum.by_column]
    return f"lacks the column {quote(absent[0])}" if absent else None
