"""The private functions and tables behind one enum's public ones."""

from collections.abc import Callable, Hashable, Sequence

from enumsmith.model.integers import bits_needed
from enumsmith.targets.c.builder import Site
from enumsmith.targets.c.code import Code, Function, Head, Line, Prototype, Statements, Unformatted
from enumsmith.targets.c.dialect import STDINT


class ArrayCode(Code):
    specifiers: str
    name: str


class NumberArray(ArrayCode, template="tables.j2"):
    element: str
    numbers: Sequence[int]


class EnumeratorArray(ArrayCode, template="tables.j2"):
    element: str
    rows: Sequence[Line]


class Helpers:
    def __init__(self, site: Site, stem: str) -> None:
        self.site = site
        self.stem = stem
        # From C++17 helpers are constexpr, and their tables must then stand outside them.
        self.constexpr = site.dialect.at_least("c++17")

    def fresh(self, role: str) -> str:
        return self.site.file.names.fresh(f"{self.stem}_{role}")

    def qualified(self, helper: str) -> str:
        """A helper's name, as a public function spells it."""
        detail = self.site.file.detail
        return f"{detail}::{helper}" if detail else helper

    def once(self, key: Hashable, make: Callable[[], str]) -> str:
        """Share a helper among the items of this file that have the same condition."""
        shared, key = self.site.file.shared, (key, self.site.enum, self.site.condition)
        if key not in shared:
            shared[key] = make()
        return shared[key]

    def table(self, role: str) -> tuple[str, str]:
        """The specifiers and the name of a new table."""
        if not self.constexpr:
            return "static const", self.site.local[role]
        return "inline constexpr" if self.site.file.is_header else "constexpr", self.fresh(role)

    def numbers(self, role: str, numbers: Sequence[int]) -> NumberArray:
        self.site.include(STDINT)
        element = self.site.dialect.uint(bits_needed(max(numbers)))
        return NumberArray(*self.table(role), element, numbers)

    def enumerators(self, role: str, rows: Sequence[Line]) -> EnumeratorArray:
        return EnumeratorArray(*self.table(role), self.site.type, rows)

    def function(
        self,
        role: str,
        shape: type[Prototype],
        body: Statements,
        tables: Statements = (),
        *,
        constexpr: bool = True,
    ) -> str:
        """Add a private function, and give its name."""
        site, local = self.site, self.site.local
        if tables and self.constexpr:
            site.add("helpers", Unformatted(tables))
        elif tables:
            body = [Unformatted(tables, spaced=True), *body]
        inline = "constexpr" if self.constexpr and constexpr else "inline"
        prototype = shape.usual(self.fresh(role), site.type, local)
        head = Head(inline if site.file.detail else f"static {inline}", prototype)
        site.add("helpers", Function(None, head, body, local))
        return prototype.name
