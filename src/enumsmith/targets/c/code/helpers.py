"""The private functions and tables behind one enum's public ones."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar, cast

from enumsmith.model import bits_needed
from enumsmith.targets.c.code.builder import Section, Site
from enumsmith.targets.c.code.nodes import Code, Line, Statements
from enumsmith.targets.c.code.prototypes import Function, Head, Prototype
from enumsmith.targets.c.code.statements import Unformatted
from enumsmith.targets.c.language.dialect import STDINT

T = TypeVar("T")


class Constant(Code, template="tables.j2"):
    """A table, or any other constant that has an initialiser in braces."""

    specifiers: str | None  # None makes it a member of a class template called `name`.
    type: str
    name: str
    extent: str
    content: Code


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
            site.file.made[role] = site.add("shared helpers", make(private.fresh(role)))
        part = site.file.made[role]
        part.conditions.append(site.full_condition)
        if part.namespace == site.enum.namespace or not private.namespace:
            return self.use(part.code.name), part.code
        path = [part.namespace, site.file.private_in(part.namespace).namespace, part.code.name]
        return "::" + "::".join(filter(None, path)), part.code

    def constant(
        self, section: Section, role: str, type_: str, content: Code, extent: str = "[]"
    ) -> str:
        """Add a constant, and give the expression for it inside the private namespace."""
        name, specifiers = self.fresh(role), self._storage()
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
            return "constexpr" if dialect.cpp else "static const"
        # Before C++17, only a template lets a header define one array for the whole program.
        return "inline constexpr" if dialect.at_least("c++17") else None
