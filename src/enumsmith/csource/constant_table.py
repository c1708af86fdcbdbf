"""The integer constants and types that a file declares, and those of the files that it includes."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Generic, TypeVar

from enumsmith.csource import constants
from enumsmith.csource.constants import Value, ValueOf
from enumsmith.csource.syntax import QualifiedName, rooted_path
from enumsmith.csource.tokens import IfBranches, Tokens, texts
from enumsmith.model import IntegerType

T = TypeVar("T")


class _Declared(Generic[T]):
    """What each name means, or None where that is not certain."""

    def __init__(self) -> None:
        self.meanings: dict[QualifiedName, T | None] = {}
        self.conditions: dict[QualifiedName, set[str]] = {}

    def add(self, name: QualifiedName, meaning: T | None, branches: IfBranches) -> None:
        own = {branch.condition for branch in branches}
        if name in self.meanings:
            meaning = meaning if meaning == self.meanings[name] else None
            own &= self.conditions[name]
        self.meanings[name], self.conditions[name] = meaning, own


class ConstantTable:
    def __init__(self) -> None:
        self._values = _Declared[Value]()
        self._types = _Declared[IntegerType]()
        self.declare, self.declare_type = self._values.add, self._types.add
        # Scopes with a base class or a using-directive, which may bring in a name of their own.
        self.open_scopes: set[QualifiedName] = set()
        # The tables of the included files that may declare a word, each with its #include's #ifs.
        self.included: Callable[[str], Iterable[tuple[ConstantTable, IfBranches]]] = lambda word: ()

    def value(
        self, name: QualifiedName, scope: QualifiedName, branches: IfBranches | None = None
    ) -> Value | None:
        """With `branches`, only if it is surely that constant under those #ifs."""
        tables = [(table._values, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        for home, full_name in _lookup_order(name, scope):
            if found := _lookup(tables, full_name, branches):
                return found.pop() if len(found) == 1 else None
            if branches is not None and home in self.open_scopes:
                break
        return None

    def knows(self, name: QualifiedName, scope: QualifiedName) -> bool:
        return any(
            full_name in self._values.meanings for _, full_name in _lookup_order(name, scope)
        )

    def type(self, tokens: Tokens, scope: QualifiedName) -> IntegerType | None:
        tokens = [token for token in tokens if token.text not in ("const", "enum")]
        built_in = constants.built_in_type(texts(tokens))
        if built_in or not (name := rooted_path(tokens)):
            return built_in
        tables = [(table._types, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        for _, full_name in _lookup_order(name, scope):
            if found := _lookup(tables, full_name, None):
                return found.pop() if len(found) == 1 else None
        return None

    def evaluate(self, tokens: Tokens, scope: QualifiedName, values: ValueOf) -> Value:
        """In this build. `values` takes the place of this table's constants."""
        return constants.evaluate(tokens, values, partial(self.type, scope=scope))

    def evaluate_portably(
        self,
        tokens: Tokens,
        scope: QualifiedName,
        branches: IfBranches,
        nearer: ValueOf = lambda name: None,
    ) -> Value:
        """The value in every build. `nearer` gives constants that hide this table's."""

        def value_of(name: QualifiedName) -> Value | None:
            return nearer(name) or self.value(name, scope, branches)

        return constants.evaluate(tokens, value_of, partial(self.type, scope=scope), portable=True)


def _lookup_order(
    name: QualifiedName, scope: QualifiedName
) -> list[tuple[QualifiedName, QualifiedName]]:
    """The scopes in which a name is sought, from the innermost, each with the full name there."""
    if not name[0]:
        return [((), name[1:])]
    return [(scope[:depth], scope[:depth] + name) for depth in range(len(scope), -1, -1)]


def _lookup(
    tables: list[tuple[_Declared[T], IfBranches]], name: QualifiedName, branches: IfBranches | None
) -> set[T | None]:
    found = set()
    for table, ifs in tables:
        if name in table.meanings:
            holding = {branch.condition for branch in branches or ()}
            needed = table.conditions[name] | {branch.condition for branch in ifs}
            exists = branches is None or needed <= holding
            found.add(table.meanings[name] if exists else None)
    return found
