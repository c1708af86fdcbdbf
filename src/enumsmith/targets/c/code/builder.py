"""One file while it is being planned, and the sites in it where items put their code."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from enumsmith.model import Column, Enum, Goal, Member, all_of, any_of
from enumsmith.targets.c.code.nodes import Code, Line
from enumsmith.targets.c.language.dialect import STDINT, Dialect, Include
from enumsmith.targets.c.language.names import Locals, PrivateNames

# In the order in which a file holds them.
Section = Literal[
    "forward declarations",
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
    conditions: list[str | None]  # Of all that need it.
    code: Code

    @property
    def condition(self) -> str | None:
        return any_of(*self.conditions)


# What code may take for granted about an enum, and be silently wrong if the enum then changes.
Fact = Literal["numbers", "aliases", "width"]


@dataclass
class Assumptions:
    facts: set[Fact] = field(default_factory=set)
    conditions: list[str | None] = field(default_factory=list)  # Of the items that rest on them.


class FileBuilder:
    def __init__(
        self,
        name: str,
        dialect: Dialect,
        is_header: bool,
        private: PrivateNames,
        optimize: Goal,
        keeps_namespaces_apart: bool,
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
        self.assumptions: dict[Enum, Assumptions] = {}
        self.needs_definition: set[Enum] = set()  # Declaring these ahead is not enough.
        self._keeps_namespaces_apart = keeps_namespaces_apart
        self._private_by_namespace = {"": private}

    def private_in(self, namespace: str) -> PrivateNames:
        """With one private namespace's name for all, a `using namespace` makes that ambiguous."""
        if not self._keeps_namespaces_apart:
            return self.private
        if namespace not in self._private_by_namespace:
            self._private_by_namespace[namespace] = self.private.apart(namespace)
        return self._private_by_namespace[namespace]


@dataclass(frozen=True)
class Site:
    """Where the code for one enum goes: a file, a condition and a place in the order."""

    file: FileBuilder
    header: FileBuilder | None  # Takes the declarations, if they are apart.
    standalone: bool  # The output is a header by itself.
    export: str  # The macro for what the header declares and the source file defines.
    enum: Enum
    condition: str | None  # The item's.
    order: int
    types_condition: str | None  # Under which the enums that the code names exist.

    @classmethod
    def in_file(cls, file: FileBuilder, enum: Enum, condition: str | None = None) -> "Site":
        """The site for code that belongs to no item."""
        return cls(file, None, False, "", enum, condition, 0, enum.condition)

    @property
    def full_condition(self) -> str | None:
        return all_of(self.types_condition, self.condition)

    @property
    def private(self) -> PrivateNames:
        return self.file.private_in(self.enum.namespace)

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

    @property
    def unconditional(self) -> "Site":
        """The site for code that names no enum."""
        return replace(self, condition=None, types_condition=None)

    def reading(self, *columns: Column) -> "Site":
        """The site for code that holds these columns' cells, which may be of other enums."""
        targets = [column.target.condition for column in columns if column.target]
        return replace(self, types_condition=all_of(self.types_condition, *targets))

    def assume(self, fact: Fact) -> None:
        """Have the file assert a fact about an external enum."""
        assumptions = self.file.assumptions.setdefault(self.enum, Assumptions())
        assumptions.facts.add(fact)
        assumptions.conditions.append(self.condition)

    # Items and lookups learn numbers and aliases only from the next three, so none goes unchecked.

    def numbers(self, members: Iterable[Member]) -> list[int]:
        self.assume("numbers")
        return _numbers(members)

    def numbers_pass(self, members: Iterable[Member], test: Callable[[list[int]], bool]) -> bool:
        """Whether the numbers are known, and allow a shortcut. If not, nothing rests on them."""
        passes = self.enum.numbered and test(_numbers(members))
        if passes:
            self.assume("numbers")
        return passes

    def canonical(self, member: Member) -> str:
        if member.same_as:
            self.assume("aliases")
        return member.canonical

    def enumerator(self, member: Member) -> str:
        return self.dialect.enumerator(self.enum, member)

    def enumerators(self, members: Iterable[Member]) -> list[Line]:
        return [Line(self.enumerator(member), member.condition) for member in members]

    def include(self, *includes: Include, always: bool = False) -> None:
        """A fragment spells its integers without <stdint.h>, so needs it only if `always`."""
        for include in includes:
            if always or not (include is STDINT and self.dialect.fragment):
                self.file.includes.setdefault(include, []).append(self.full_condition)

    def add(self, section: Section, code: Code, namespace: str | None = None) -> Part:
        namespace = self.enum.namespace if namespace is None else namespace
        # A helper must follow those that it uses, which is the order in which they are made.
        order = 0 if section in PRIVATE_SECTIONS else self.order
        part = Part(section, self.enum, namespace, order, [self.full_condition], code)
        self.file.parts.append(part)
        return part


def _numbers(members: Iterable[Member]) -> list[int]:
    return [member.number.value for member in members if member.number]
