"""One file while it is being planned, and the sites in it where items put their code."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from enumsmith.model.enums import Enum, Member
from enumsmith.model.outputs import Goal
from enumsmith.targets.c.code import Code, Line
from enumsmith.targets.c.dialect import STDINT, Dialect, Include
from enumsmith.targets.c.names import Locals, PrivateNames

# In the order in which a file holds them.
Section = Literal[
    "types",
    "declarations",
    "lists",
    "rows",
    "shared helpers",
    "numbers",
    "helpers",
    "definitions",
    "specialisations",
    "checks",
]
PRIVATE_SECTIONS: tuple[Section, ...] = ("rows", "shared helpers", "numbers", "helpers")


class CompilerWarning(NamedTuple):
    gcc: str
    msvc: int


DEPRECATED_USE = CompilerWarning("deprecated-declarations", 4996)
UNLISTED_CASE = CompilerWarning("switch-enum", 4061)


@dataclass
class Part:
    section: Section
    enum: Enum
    namespace: str
    order: int
    condition: str | None
    code: Code


class FileBuilder:
    def __init__(
        self, name: str, dialect: Dialect, is_header: bool, private: PrivateNames, optimize: Goal
    ) -> None:
        self.name = name
        self.dialect = dialect
        self.is_header = is_header
        self.private = private
        self.optimize = optimize
        self.parts: list[Part] = []
        self.includes: dict[Include, list[str | None]] = {}  # With the conditions that need each.
        self.macros: set[type[Code]] = set()  # They stand before all other code.
        self.silenced: set[CompilerWarning] = set()
        self.functions: list[tuple[Enum, str, Code]] = []  # The public ones' names and heads.
        self.made: dict[Hashable, Any] = {}  # Helpers, by what they stand for.


@dataclass(frozen=True)
class Site:
    """Where the code for one enum goes: a file, a condition and a place in the order."""

    file: FileBuilder
    header: FileBuilder | None  # Takes the declarations, if they are apart.
    standalone: bool  # The output is a header by itself.
    export: str  # The macro for what the header declares and the source file defines.
    enum: Enum
    condition: str | None
    order: int

    @property
    def dialect(self) -> Dialect:
        return self.file.dialect

    @property
    def local(self) -> Locals:
        return self.file.private.local

    @property
    def for_review(self) -> bool:
        return self.file.optimize == "review"

    @property
    def type(self) -> str:
        return self.dialect.type_of(self.enum)

    @property
    def is_like_c(self) -> bool:
        return self.dialect.is_like_c(self.enum)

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

    def add(self, section: Section, code: Code, namespace: str | None = None) -> Part:
        namespace = self.enum.namespace if namespace is None else namespace
        # A helper must follow those that it uses, which is the order in which they are made.
        order = 0 if section in PRIVATE_SECTIONS else self.order
        part = Part(section, self.enum, namespace, order, self.condition, code)
        self.file.parts.append(part)
        return part
