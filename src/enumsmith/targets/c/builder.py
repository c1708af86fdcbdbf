"""One file while it is being planned, and the sites in it where items put their code."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from enumsmith.model.enums import Enum, Member
from enumsmith.targets.c.code import Code, Line
from enumsmith.targets.c.dialect import STDINT, Dialect, Include
from enumsmith.targets.c.names import Locals, Names

# In the order in which a file holds them.
Section = Literal["types", "helpers", "definitions", "checks", "specialisations"]


class Part(NamedTuple):
    section: Section
    namespace: str
    order: int  # Of its item in the schema.
    condition: str | None
    code: Code


class FileBuilder:
    def __init__(self, name: str, dialect: Dialect, is_header: bool, names: Names) -> None:
        self.name = name
        self.dialect = dialect
        self.is_header = is_header
        self.names = names
        self.parts: list[Part] = []
        self.includes: dict[Include, list[str | None]] = {}  # With the conditions that need each.
        self.macros: set[type[Code]] = set()  # They stand before all other code.
        self.shared: dict[Hashable, str] = {}  # Private names, by what they stand for.
        self.pools: dict[Hashable, list[tuple[list[str], str]]] = {}

    @property
    def detail(self) -> str | None:
        """Helpers in a C++ header cannot be static: inline functions that use them would differ."""
        return "enumsmith_detail" if self.is_header and self.dialect.cpp else None


@dataclass(frozen=True)
class Site:
    """Where the code for one enum goes: a file, a condition and a place in the order."""

    file: FileBuilder
    header: FileBuilder | None  # Takes the declarations, if they are apart.
    standalone: bool  # The output is a header by itself.
    enum: Enum
    condition: str | None
    order: int

    @property
    def dialect(self) -> Dialect:
        return self.file.dialect

    @property
    def local(self) -> Locals:
        return self.file.names.local

    @property
    def type(self) -> str:
        return self.dialect.type_of(self.enum)

    @property
    def front(self) -> "Site":
        """The site for what every user of the output must see."""
        return replace(self, file=self.header, header=None) if self.header else self

    def under(self, condition: str | None) -> "Site":
        return replace(self, condition=condition)

    def enumerator(self, member: Member) -> str:
        return self.dialect.enumerator(self.enum, member)

    def enumerators(self, members: Iterable[Member]) -> list[Line]:
        return [Line(self.enumerator(member), member.condition) for member in members]

    def include(self, *includes: Include, always: bool = False) -> None:
        """A fragment spells its integers without <stdint.h>, so needs it only if `always`."""
        for include in includes:
            if always or not (include is STDINT and self.dialect.fragment):
                self.file.includes.setdefault(include, []).append(self.condition)

    def add(self, section: Section, code: Code, namespace: str | None = None) -> None:
        namespace = self.enum.namespace if namespace is None else namespace
        self.file.parts.append(Part(section, namespace, self.order, self.condition, code))
