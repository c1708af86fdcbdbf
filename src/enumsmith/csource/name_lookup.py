"""What a name in an expression means: the constants and types in scope, and what hides them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, TypeVar

from enumsmith.csource import constants
from enumsmith.csource.constants import Value, ValueOf
from enumsmith.csource.syntax import QualifiedName, after_angles, closing, find, outer, rooted_path
from enumsmith.csource.tokens import ATTRIBUTE_MACRO, IfBranches, Tokens, text_at, texts
from enumsmith.model import IntegerType

# To seek this word is to seek the files that may have a using-directive.
USING = "using"
_AFTER_DECLARATOR = frozenset({"", "=", ",", "(", "[", ":"})
_BEFORE_USE = frozenset({"::", ".", "->", "~", "operator"})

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
    """The names that one file has declared so far."""

    def __init__(self) -> None:
        self._values = _Declared[Value]()
        self._types = _Declared[IntegerType]()
        self.declare, self.declare_type = self._values.add, self._types.add
        self._homes: dict[str, set[QualifiedName]] = {}
        # Scopes with a base class or a using-directive, which may bring in any name.
        self.open_scopes: set[QualifiedName] = set()
        # Scopes with an #include, whose file is read as if it stood outside them.
        self.including_scopes: set[QualifiedName] = set()
        # The tables of the included files that may declare a word, each with its #include's #ifs.
        self.included: Callable[[str], Iterable[tuple[ConstantTable, IfBranches]]] = _none_included

    def note_declared(self, words: Iterable[str], scope: QualifiedName) -> None:
        """Whatever they are, they hide those of the scopes around."""
        for word in words:
            self._homes.setdefault(word, set()).add(scope)

    def value(
        self, name: QualifiedName, scope: QualifiedName, branches: IfBranches | None = None
    ) -> Value | None:
        """With `branches`, only if it is surely that constant under those #ifs."""
        tables = [(table._values, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        return self._look_up(tables, name, scope, branches, may_be_hidden=branches is not None)

    def knows(self, name: QualifiedName, scope: QualifiedName) -> bool:
        return any(
            full_name in self._values.meanings for _, full_name in _lookup_order(name, scope)
        )

    def type(self, tokens: Tokens, scope: QualifiedName) -> IntegerType | None:
        tokens = [token for token in tokens if token.text not in ("const", "enum")]
        built_in = constants.built_in_type(texts(tokens))
        if built_in or not (name := rooted_path(tokens)) or name[0] in ("auto", "sizeof"):
            return built_in
        tables = [(table._types, ifs) for table, ifs in ((self, ()), *self.included(name[-1]))]
        # The only type of its name is the one that is meant, however it is reached.
        is_only = len(self._homes_of(name[0])) < 2
        tables = [(table, () if is_only else ifs) for table, ifs in tables]
        return self._look_up(tables, name, scope, tokens[0].branches, may_be_hidden=not is_only)

    def evaluate(self, tokens: Tokens, scope: QualifiedName, values: ValueOf) -> Value:
        """In this build. `values` takes the place of this table's constants."""
        return constants.evaluate(tokens, values, partial(self.type, scope=scope))

    def evaluate_portably(
        self,
        tokens: Tokens,
        scope: QualifiedName,
        branches: IfBranches,
        nearer: ValueOf = lambda name: None,
        cast: IntegerType | None = None,
    ) -> Value:
        """The value in every build. `nearer` gives constants that hide this table's."""

        def value_of(name: QualifiedName) -> Value | None:
            return nearer(name) or self.value(name, scope, branches)

        return constants.evaluate_portably(tokens, value_of, partial(self.type, scope=scope), cast)

    def _look_up(
        self,
        tables: list[tuple[_Declared[T], IfBranches]],
        name: QualifiedName,
        scope: QualifiedName,
        branches: IfBranches | None,
        *,
        may_be_hidden: bool,
    ) -> T | None:
        passed: list[QualifiedName] = []
        for home, full_name in _lookup_order(name, scope):
            if found := _meanings(tables, full_name, branches):
                is_hidden = may_be_hidden and passed and self._may_hide(passed, name[0])
                return found.pop() if len(found) == 1 and not is_hidden else None
            passed.append(home)
        return None

    def _may_hide(self, scopes: list[QualifiedName], word: str) -> bool:
        homes = self._homes_of(word)
        if not (self.open_scopes.isdisjoint(scopes) and homes.isdisjoint(scopes)):
            return True
        if len(homes) < 2:
            return False
        # One of its other declarations may have been brought into these scopes.
        others = [table.open_scopes for table, _ in self.included(USING)]
        return any(not opened.isdisjoint(scopes) for opened in (self.including_scopes, *others))

    def _homes_of(self, word: str) -> set[QualifiedName]:
        """The scopes that declare it."""
        tables = (self, *(table for table, _ in self.included(word)))
        return {home for table in tables for home in table._homes.get(word, ())}


def _none_included(word: str) -> tuple[()]:
    return ()


def _lookup_order(
    name: QualifiedName, scope: QualifiedName
) -> list[tuple[QualifiedName, QualifiedName]]:
    """The scopes in which a name is sought, from the innermost, each with the full name there."""
    if not name[0]:
        return [((), name[1:])]
    return [(scope[:depth], scope[:depth] + name) for depth in range(len(scope), -1, -1)]


def _meanings(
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


def declared_words(declaration: Tokens) -> Iterator[str]:
    """All that it may declare, by their places alone. It ends before its `;` or its braces."""
    words, resume = texts(declaration), 0
    if "friend" in words or words[:2] in (["using", "namespace"], ["using", "enum"]):
        return
    for index in outer(declaration):
        word, before = words[index], text_at(declaration, index - 1)
        following = text_at(declaration, index + 1)
        if index < resume:
            continue
        if word == ":":
            return
        if word == "=":
            resume = find(declaration, ",", start=index) or len(words)
        elif word == "<":
            resume = after_angles(declaration, index)
        elif word == "(":
            end = closing(declaration, index)
            if before.isupper() or text_at(declaration, end + 1) == "=":  # As in MACRO(name, 1).
                yield from declared_words(declaration[index + 1 : end][:100])
        elif declaration[index].is_name and (before not in _BEFORE_USE or words[0] == "using"):
            is_type = following == "(" and text_at(declaration, index + 2) in ("*", "&")
            has_attribute = following.isupper() and ATTRIBUTE_MACRO.search(following)
            is_declarator = following in _AFTER_DECLARATOR or (has_attribute and index > 0)
            if is_declarator and not is_type:
                yield word
