"""One file while it is planned: its parts, the sites where items add them, and its helpers."""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeVar, cast

from enumsmith.model import GLOBAL, Column, Enum, Goal, Member, Namespace, all_of, bits_needed
from enumsmith.targets.c.nodes import Code, Function, Head, Line, Prototype, Statements, Unformatted
from enumsmith.targets.c.syntax import STDINT, Dialect, Include, Locals, first_free

# The sections of a file, in their order.
Section = Literal[
    "templates",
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

# What code may take for granted about an enum, and be silently wrong if the enum then changes.
# "width" is that flags are no wider than `underlying`, and "range" that constants fit in it.
Fact = Literal["numbers", "aliases", "width", "range"]

# The functions that the user has already, by enum and name, each with the condition for that.
LeftOut = Mapping[tuple[Enum, str], str | None]

T = TypeVar("T")


class CompilerWarning(NamedTuple):
    gcc: str
    msvc: int


DEPRECATED_USE = CompilerWarning("deprecated-declarations", 4996)
SHADOWING = CompilerWarning("shadow", 4459)
SWITCH_ON_BOOL = CompilerWarning("switch-bool", 4145)
UNLISTED_CASE = CompilerWarning("switch-enum", 4061)


@dataclass(eq=False)
class Part:
    section: Section
    enum: Enum | None
    namespace: Namespace
    order: int
    conditions: list[str | None]  # One for each item that needs the part.
    code: Code


class PrivateNames:
    """The names of one file's helpers, which no other generated file can have.

    They hold the file's digest: as a namespace, or else as a suffix.
    """

    def __init__(self, local: Locals, digest: str, in_namespace: bool, has_linkage: bool) -> None:
        self.local = local
        self.digest = digest
        self.namespace = f"enumsmith_{digest}" if in_namespace else None
        # With linkage, a program has one copy of each helper, and not one for each file.
        self.has_linkage = has_linkage
        self._used: set[str] = set()

    def fresh(self, name: str) -> str:
        """For a helper, which stands in the private namespace if there is one."""
        return self._unique(name) if self.namespace else self.fresh_outside(name)

    def fresh_outside(self, name: str) -> str:
        return f"{self._unique(name)}_{self.digest}"

    def _unique(self, name: str) -> str:
        name = first_free(name, lambda n: n in self._used or self.local.hides(n))
        self._used.add(name)
        return name


def digest_of(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:8]


class FileBuilder:
    def __init__(
        self, name: str, dialect: Dialect, is_header: bool, private: PrivateNames, optimize: Goal
    ) -> None:
        self.name = name
        self.dialect = dialect
        self.is_header = is_header
        self.private = private
        self.optimize = optimize
        self.is_constexpr = False  # Some of its code may be, and CUDA can run that on a device.
        self.parts: list[Part] = []
        self.includes: dict[Include, list[str | None]] = {}  # With the conditions that need each.
        self.macros: set[type[Code]] = set()  # Their definitions stand before all other code.
        self.silenced: set[CompilerWarning] = set()
        self.hidden_macros: list[str] = []  # They are undefined for the length of the file.
        self.left_out: LeftOut = {}
        self.functions: list[tuple[Enum, str, Code]] = []  # The public ones' names and heads.
        self.made: dict[Hashable, Any] = {}  # Helpers, by what they stand for.
        # Each fact, with the condition of the item that rests on it.
        self.assumptions: dict[Enum, list[tuple[Fact, str | None]]] = {}
        self.needs_definition: set[Enum] = set()  # A forward declaration is not enough for these.
        self._private_by_namespace = {GLOBAL: private}

    def add_template(self, code: Code, namespace: str, condition: str | None) -> None:
        """Code that belongs to no enum."""
        self.parts.append(Part("templates", None, Namespace(namespace), 0, [condition], code))

    def private_in(self, namespace: Namespace) -> PrivateNames:
        """Each namespace has its own, since after `using namespace` one name would be ambiguous."""
        own = self.private
        if own.namespace and namespace not in self._private_by_namespace:
            digest = digest_of(own.digest, *filter(None, namespace))
            self._private_by_namespace[namespace] = PrivateNames(
                own.local, digest, True, own.has_linkage
            )
        return self._private_by_namespace.get(namespace, own)


@dataclass(eq=False)
class Site:
    """Where the code for one enum goes: a file, a condition and a place in the order."""

    file: FileBuilder
    enum: Enum
    condition: str | None  # The item's.
    types_condition: str | None  # Under which the enums that the code names exist.
    order: int = 0
    header: FileBuilder | None = None  # Takes the declarations, if the output is a pair of files.
    standalone: bool = False  # The output is a header by itself.
    export: str = ""  # The macro for what the header declares and the source file defines.

    def __post_init__(self) -> None:
        self.dialect = self.file.dialect
        self.local = self.file.private.local
        self.type = self.dialect.type_of(self.enum)
        self.full_condition = all_of(self.types_condition, self.condition)

    @property
    def private(self) -> PrivateNames:
        return self.file.private_in(self.enum.scope)

    @property
    def for_review(self) -> bool:
        return self.file.optimize == "review"

    @property
    def is_like_c(self) -> bool:
        return self.dialect.is_like_c(self.enum)

    @property
    def may_switch(self) -> bool:
        """Whether the members can be case labels. In C, a `static const` cannot."""
        enum = self.enum
        return not enum.may_coincide and (enum.is_type or enum.owned or self.dialect.cpp)

    def table_specifiers(self, linkage: str) -> str:
        """For a constant of C++ that code may read while it runs."""
        if not self.file.is_constexpr:
            return f"{linkage} constexpr"
        self.file.macros.add(DefineStorage)
        return f"ENUMSMITH_STORAGE({linkage}) constexpr"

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
        self.file.assumptions.setdefault(self.enum, []).append((fact, self.condition))

    # Code learns numbers and aliases only from the next three methods, so the drift check has all.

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
        """As an operand."""
        name = self.dialect.enumerator(self.enum, member)
        return f"({name})" if member.needs_brackets else name

    def enumerators(self, members: Iterable[Member]) -> list[Line]:
        return [Line(self.enumerator(member), member.condition) for member in members]

    def include(self, *includes: Include, always: bool = False) -> None:
        """A fragment spells its integers without <stdint.h>, so needs it only if `always`."""
        for include in includes:
            if always or not (include is STDINT and self.dialect.fragment):
                self.file.includes.setdefault(include, []).append(self.full_condition)

    def add(self, section: Section, code: Code, *, is_global: bool = False) -> Part:
        is_always_needed = self.enum.namespace_condition and not self.types_condition
        namespace = GLOBAL if is_global or is_always_needed else self.enum.scope
        # A helper must follow those that it uses, which is the order in which they are made.
        order = 0 if section in PRIVATE_SECTIONS else self.order
        part = Part(section, self.enum, namespace, order, [self.full_condition], code)
        self.file.parts.append(part)
        return part

    def add_shared(self, code: Code) -> Part:
        """Not in a namespace that differs between builds, since other enums' code uses it too."""
        is_plain = self.enum.scope == Namespace(self.enum.namespace)
        return self.add("shared helpers", code, is_global=not is_plain)


def _numbers(members: Iterable[Member]) -> list[int]:
    return [member.number.value for member in members if member.number]


class Constant(Code, template="tables.j2"):
    """A table, or any other constant that has an initialiser in braces."""

    specifiers: str | None  # None makes it a member of a class template called `name`.
    type: str
    name: str
    extent: str
    content: Code


class DefineStorage(Code, template="tables.j2"):
    pass


class Numbers(Code, template="tables.j2"):
    numbers: Sequence[int]


class Enumerators(Code, template="tables.j2"):
    rows: Sequence[Line]


class ScalarConstant(Code, template="tables.j2"):
    specifiers: str
    type: str
    name: str
    value: str


class SharedHelper(Code):
    """Code that serves every enum of a file."""

    name: str


Shared = TypeVar("Shared", bound=SharedHelper)


class Helpers(NamedTuple):
    """The private functions and tables behind one enum's public ones."""

    site: Site
    outside: bool = True  # The code that uses them stands outside the private namespace.

    @property
    def inside(self) -> "Helpers":
        return self._replace(outside=False)

    @property
    def constexpr(self) -> bool:
        return self.site.dialect.at_least("c++14")

    @property
    def specifiers(self) -> str:
        """Those of a private function."""
        return self.linkage + ("constexpr" if self.constexpr else "inline")

    @property
    def linkage(self) -> str:
        return "" if self.site.private.has_linkage else "static "

    def fresh(self, role: str) -> str:
        return self.site.private.fresh(f"{self.site.enum.stem}_{role}")

    def use(self, helper: str) -> str:
        """One of the enum's helpers, as the code that uses it must spell it."""
        namespace = self.site.private.namespace
        return f"{namespace}::{helper}" if namespace and self.outside else helper

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """Share a helper among the enum's items in this file that have the same condition."""
        if not self.has(key):
            self.site.file.made[self._own(key)] = make()
        return cast(T, self.site.file.made[self._own(key)])

    def has(self, key: Hashable) -> bool:
        return self._own(key) in self.site.file.made

    def _own(self, key: Hashable) -> Hashable:
        return key, self.site.enum, self.site.full_condition

    def shared(self, role: str, make: Callable[[str], Shared]) -> tuple[str, Shared]:
        """A helper that stands once in the file, and how to spell it. `make` gets its name."""
        site, private = self.site, self.site.private
        if role not in site.file.made:
            site.file.made[role] = site.add_shared(make(private.fresh(role)))
        part = site.file.made[role]
        part.conditions.append(site.full_condition)
        if part.namespace == site.enum.scope or not private.namespace:
            return self.use(part.code.name), part.code
        path = [part.namespace.name, site.file.private_in(part.namespace).namespace, part.code.name]
        return "::" + "::".join(filter(None, path)), part.code

    def constant(
        self, section: Section, role: str, type_: str, content: Code, extent: str = "[]"
    ) -> str:
        """Add a constant, and give the expression for it inside the private namespace."""
        name, specifiers = self.fresh(role), self._storage()
        if specifiers and self.site.dialect.cpp:
            specifiers = self.site.table_specifiers(specifiers.removesuffix(" constexpr"))
        self.site.add(section, Unformatted([Constant(specifiers, type_, name, extent, content)]))
        return name if specifiers else f"{name}<>::data"

    def numbers(self, role: str, numbers: Sequence[int], bits: int = 0) -> str:
        self.site.include(STDINT)
        element = self.site.dialect.uint(bits or bits_needed(max(numbers)))
        return self.constant("numbers", role, element, Numbers(numbers))

    def scalar(self, role: str, type_: str, value: str) -> str:
        name = self.fresh(role)
        code = ScalarConstant(self.scalar_specifiers, type_, name, value)
        self.site.add("numbers", Unformatted([code]))
        return name

    @property
    def scalar_specifiers(self) -> str:
        return self._storage() or "constexpr"

    def function(
        self, role: str, shape: type[Prototype], body: Statements, *, constexpr: bool = True
    ) -> str:
        """Add a private function, and give its name."""
        site = self.site
        prototype = shape.usual(self.fresh(role), site.type, site.local, not site.dialect.cpp)
        head = Head(self.specifiers if constexpr else f"{self.linkage}inline", prototype)
        site.add("helpers", Function(None, head, body, site.local))
        return prototype.name

    def _storage(self) -> str | None:
        dialect = self.site.dialect
        if not self.site.private.has_linkage:
            return "static constexpr" if dialect.cpp else "static const"
        # Before C++17, only a template lets a header define one array for the whole program.
        return "inline constexpr" if dialect.at_least("c++17") else None
