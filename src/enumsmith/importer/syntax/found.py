"""What the reader finds in a file."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from enumsmith.diagnostics import Position, Source
from enumsmith.importer.syntax.constants import KnownNames
from enumsmith.importer.syntax.directives import IncludeLine, MacroDefinition
from enumsmith.importer.syntax.lookup import Declared
from enumsmith.importer.syntax.statements import Statement, declares, parse, walk
from enumsmith.importer.syntax.tokens import (
    Guard,
    Path,
    Token,
    Tokens,
    find,
    lex,
    split,
    texts,
    without_template_arguments,
)
from enumsmith.model.conditions import all_of

Guards = tuple[Guard, ...]
_DIRECTIVES = (["using", "enum"], ["using", "namespace"])  # They declare no name of their own.
_DECORATION = re.compile(r"(?i)deprecat|availab|attribute|unused|_api\b|export|since|fall_?thr")
_IGNORE = re.compile(r"(//|/\*|^\s*\*).*\benumsmith: ?ignore\b")
_SOURCE_SUFFIX = re.compile(r"\.(c|cc|cp|cpp|cxx|c\+\+|cu|m|mm)$", re.IGNORECASE)


def condition(guards: Guards) -> str | None:
    return all_of(*(guard.condition for guard in guards))


class Remark(NamedTuple):
    at: Position
    text: str


class Left(Exception):
    """Why a table or an enum is not imported."""

    def __init__(self, at: Position, reason: str, hint: str | None = None) -> None:
        super().__init__(reason)
        self.at = at
        self.reason = reason
        self.hint = hint


class Scope(NamedTuple):
    namespace: Path = ()  # Without inline and anonymous ones, which a name need not spell.
    classes: Path = ()
    unnamed: bool = False  # Inside an inline or anonymous namespace.
    extern_c: bool = False
    public: bool = True
    template: bool = False
    doubt: str | None = None  # A macro of unknown meaning that may open a namespace.

    @property
    def path(self) -> Path:
        return self.namespace + self.classes


class Extent(NamedTuple):
    """Offsets in the file as written."""

    start: int
    end: int


@dataclass(eq=False)
class FoundFile:
    source: Source
    cpp: bool = False
    enums: list["FoundEnum"] = field(default_factory=list)
    included_enums: list["FoundEnum"] = field(default_factory=list)
    bodies: list["FoundFunction"] = field(default_factory=list)
    arrays: list["FoundArray"] = field(default_factory=list)
    structs: dict[str, "StructFields"] = field(default_factory=dict)
    field_types: dict[str, list[Tokens]] = field(default_factory=dict)  # Of any struct's fields.
    skipped: list[Remark] = field(default_factory=list)  # Enums.
    too_large: Remark | None = None  # The first declaration that there was no room to read.
    unread: list[int] = field(default_factory=list)  # Offsets of directives that have no tokens.
    opening: int = 0  # Where the lines of its include guard end.
    aliases: dict[str, Path] = field(default_factory=dict)  # Of types.
    definitions: Mapping[str, list[MacroDefinition]] = field(
        default_factory=dict
    )  # Also the others'.
    declarations: list[Extent] = field(default_factory=list)  # All at namespace level.
    functions: dict[str, set[str]] = field(default_factory=dict)  # With their parameters' words.
    declared: Declared = field(default_factory=Declared)
    includes: list[IncludeLine] = field(default_factory=list)
    include_guard: str | None = None
    own_macros: dict[str, list[MacroDefinition]] = field(default_factory=dict)
    compiled_macros: Mapping[str, list[MacroDefinition]] = field(default_factory=dict)
    changed_macros: dict[str, int] = field(default_factory=dict)  # Where each last changes.
    names: KnownNames = field(default_factory=KnownNames)
    is_for_audit: bool = False  # No function of it is going to be replaced.
    preprocessor_fault: str | None = None
    _varying: dict[tuple[Extent, Guards], str | None] = field(default_factory=dict)

    @property
    def is_header(self) -> bool:
        return not _SOURCE_SUFFIX.search(self.source.name)

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        ends = (found.end() for found in re.finditer("\n", self.source.text))
        return array("I", chain([0], ends))  # A list would take ten times the memory.

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, line: int) -> int:
        return self._line_starts[min(max(line, 1), len(self._line_starts)) - 1]

    def at(self, token: Token) -> Position:
        line = self.line(token.start)
        column = token.start - self.line_start(line) + 1
        return Position(self.source, line, column, token.end - token.start)

    def varying_macro(self, span: Extent, guards: Guards, but: Collection[str] = ()) -> str | None:
        """A macro that some code rests on, and that an #if may define in another way."""
        if not but and (span, guards) in self._varying:  # One call of a macro makes many rows.
            return self._varying[span, guards]
        found = self._varying_macro(span, guards, set(but))
        if not but:
            self._varying[span, guards] = found
        return found

    def _varying_macro(self, span: Extent, guards: Guards, seen: set[str]) -> str | None:
        pending = lex(self.source.text[span.start : span.end], directives=True)
        while pending:
            name = pending.pop().text
            if name not in seen and not _DECORATION.search(name):
                seen.add(name)
                for definition in self.definitions.get(name, []):
                    if definition.text and definition.guards != guards[: len(definition.guards)]:
                        return name
                    pending += lex(definition.text or "")
        return None

    def lasting_macros(self, span: Extent) -> dict[str, MacroDefinition]:
        """Those that a piece of code defines, and leaves defined."""
        found = {}
        for name in re.findall(r"#\s*define\s+(\w+)", self.source.text[span.start : span.end]):
            inside = [d for d in self.definitions.get(name, []) if span.start < d.start < span.end]
            if inside and inside[-1].text is not None:
                found[name] = inside[-1]
        return found

    def replaces(self, name: str, offset: int) -> bool:
        """Whether a macro makes something else of a plain name there."""
        known = self.compiled_macros.get(name) or self.definitions.get(name, [])
        text = next((d.text for d in reversed(known) if d.start < offset), None)
        return text is not None and not text.startswith("(") and texts(lex(text)) != [name]

    def is_ignored(self, *lines: int) -> bool:
        """Whether a comment on one of these lines, or just above, says to pass over a table."""
        for line in lines:
            above = self.source.line(line - 1)
            is_own_line = above.lstrip().startswith(("/", "*"))
            if _IGNORE.search(self.source.line(line)) or (is_own_line and _IGNORE.search(above)):
                return True
        return False

    def lasts(self, guard: Guard) -> bool:
        """Whether a condition still means the same after the end of the file."""
        words = re.findall(r"\w+", guard.condition)
        return all(self.changed_macros.get(word, -1) < guard.start for word in words)


@dataclass(eq=False)
class FoundEnumerator:
    name: str
    at: Position
    condition: str | None = None
    number: int | None = None
    value: Hashable = None  # Equal for two names of one value, even if its number is not known.
    form: str = "counted"  # Or decimal, hex, shift, union, character, name.
    deprecated: bool | str = False
    doc: str | None = None

    @property
    def may_be_alias(self) -> bool:
        """Its number comes from elsewhere and is not known, so another member may have it too."""
        return self.number is None and self.form == "name"


@dataclass(eq=False)
class FoundEnum:
    file: FoundFile
    at: Position
    name: str  # Empty if it has none.
    kind: str
    scope: Scope
    tag: str = ""
    span: Extent = field(default=Extent(0, 0))
    guards: Guards = ()
    underlying: str | None = None
    members: list[FoundEnumerator] = field(default_factory=list)
    doc: str | None = None
    hidden: Remark | None = None  # Why members may be missing.
    number_doubt: Remark | None = None
    unownable: str | None = None  # What a generated declaration would lose.
    compiled: bool | None = None  # Whether the preprocessor kept it, if that ran.

    @cached_property
    def by_name(self) -> dict[str, FoundEnumerator]:
        return {member.name: member for member in self.members}

    @property
    def path(self) -> Path:
        return (*self.scope.path, self.name)

    @property
    def title(self) -> str:
        return "::".join((*self.scope.classes, self.name)) if self.name else "an anonymous enum"


@dataclass(eq=False)
class FoundFunction:
    file: FoundFile
    at: Position
    name: Path
    scope: Scope
    head: Tokens  # As written.
    returns: Tokens
    parameters: dict[str, Tokens]  # Each one's type.
    body: Tokens
    span: Extent
    guards: Guards
    by_macro: bool
    constexpr: bool

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each token stands in the body, by its identity."""
        return {id(token): index for index, token in enumerate(self.body)}

    @cached_property
    def statements(self) -> list[Statement]:
        return parse(self.body)

    @cached_property
    def declared_names(self) -> list[str]:
        """Its parameters, and what may be the names of its local variables and types."""
        found = list(self.parameters)
        for statement in (one for block in walk(self.statements) for one in block):
            if declares(statement) and statement.words[:2] not in _DIRECTIVES:
                for declarator in split(without_template_arguments(statement.head), ","):
                    found += texts(declarator[: find(declarator, "=", "[", "(", "{")][-1:])
        return found

    @cached_property
    def variables(self) -> set[str]:
        return set(self.declared_names)

    @cached_property
    def words(self) -> set[str]:
        return set(texts(self.body))

    @property
    def is_void(self) -> bool:
        words = texts(self.returns)
        return "void" in words and "*" not in words

    def left(self, token: Token, reason: str, hint: str | None = None) -> Left:
        return Left(self.file.at(token), reason, hint)


StructFields = dict[str, Tokens]  # Each field's type, in order.


@dataclass(eq=False)
class FoundArray:
    """Any variable with a list in braces: an array, or a container."""

    file: FoundFile
    at: Position
    name: str
    scope: Scope
    span: Extent
    type: Tokens  # All before the name.
    bounds: list[Tokens]
    entries: list[Tokens]
    guards: Guards
    fields: StructFields | None = None  # Of a struct that the declaration itself defines.
    owner: FoundFunction | None = None
    getter: str | None = None  # A function that only returns it.
    has_namesake: bool = False
    users: list[FoundFunction] = field(default_factory=list)
