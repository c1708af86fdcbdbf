"""What the reader finds in a file."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from enumsmith.diagnostics import Position, Source
from enumsmith.importer.syntax.constants import KnownNames
from enumsmith.importer.syntax.directives import IncludeLine, MacroDefinition
from enumsmith.importer.syntax.tokens import Guard, Path, Token, Tokens, lex
from enumsmith.model.conditions import all_of

Guards = tuple[Guard, ...]
_DECORATION = re.compile(r"(?i)deprecat|availab|attribute|unused|_api\b|export|since|fall_?thr")
_SOURCE_SUFFIX = re.compile(r"\.(c|cc|cp|cpp|cxx|c\+\+|cu|m|mm)$", re.IGNORECASE)


def condition(guards: Guards) -> str | None:
    return all_of(*(guard.condition for guard in guards))


class Remark(NamedTuple):
    at: Position
    text: str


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
    tables: list["FoundTable"] = field(default_factory=list)
    arrays: list["Array"] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    unread: list[Remark] = field(default_factory=list)  # What only looks like a table.
    aliases: dict[str, Path] = field(default_factory=dict)  # Of types.
    definitions: Mapping[str, list[MacroDefinition]] = field(
        default_factory=dict
    )  # Also the others'.
    declarations: list[Extent] = field(default_factory=list)  # All at namespace level.
    functions: dict[str, set[str]] = field(default_factory=dict)  # With their parameters' words.
    includes: list[IncludeLine] = field(default_factory=list)
    include_guard: str | None = None
    changed_macros: dict[str, int] = field(default_factory=dict)  # Where each last changes.
    names: KnownNames = field(default_factory=KnownNames)
    preprocessor_fault: str | None = None

    @property
    def is_header(self) -> bool:
        return not _SOURCE_SUFFIX.search(self.source.name)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.source.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, line: int) -> int:
        return self._line_starts[min(max(line, 1), len(self._line_starts)) - 1]

    def at(self, token: Token) -> Position:
        line = self.line(token.start)
        column = token.start - self.line_start(line) + 1
        return Position(self.source, line, column, token.end - token.start)

    @cached_property
    def _has_conditional_macros(self) -> bool:
        return any(one.guards for own in self.definitions.values() for one in own)

    def varying_macro(self, span: Extent, guards: Guards, but: Iterable[str] = ()) -> str | None:
        """A macro that some code rests on, and that an #if may define in another way."""
        if not self._has_conditional_macros:
            return None
        seen = set(but)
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


class FoundCase(NamedTuple):
    at: Position
    member: Path
    label: str | None  # None if it takes the unknown path, or has logic.
    condition: str | None = None
    logic: bool = False
    shared: bool = False  # It shares its statements with the case before.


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
    class_end: int | None = None  # Of the outermost class, if it is defined inside one.


@dataclass(eq=False)
class FoundTable:
    """A printer or a parser."""

    file: FoundFile
    at: Position
    name: str
    item: str  # to_string, ostream or from_string
    strategy: str
    scope: Scope
    cases: list[FoundCase] = field(default_factory=list)
    function: FoundFunction | None = None
    array: "Array | None" = None
    type: Path | None = None  # Of the enum, as the function spells it.
    tagged: bool = False  # The function says `enum name`.
    input: str = ""
    size: str | None = None
    stream: str | None = None
    prologue: str = ""
    unknown: str = ""
    found: tuple[str, str] | None = None  # What a parser assigns to, and the code that follows.
    default_case: bool = False
    ignore_case: bool = False
    mentioned: frozenset[str] = frozenset()  # The names and labels outside its cases.
    delegates: bool = False  # The unknown path computes a label of its own.
    compares: bool = False  # It is a chain of `==`, whose operands need not be constants.
    incidental: bool = False  # The function is there for something other than the label.
    strays: int = 0  # How many cases name no enumerator.
    wrapper: str | None = None
    hidden: Remark | None = None  # Why cases may be missing.
    obstacle: Remark | None = None  # Why it cannot be imported.
    misfit: str | None = None  # Why its labels can be imported, but not the function.

    @property
    def parses(self) -> bool:
        return self.item == "from_string"

    def refuse(self, at: Position, reason: str | None) -> None:
        if reason and not self.obstacle:
            self.obstacle = Remark(at, reason)


class ArrayEntry(NamedTuple):
    at: Position
    label: str | None  # None for a null pointer.
    member: Path | None = None  # None where the position says which.
    condition: str | None = None
    joined: bool = False  # Two literals, which may have lost the comma between them.


@dataclass(eq=False)
class Array:
    """Labels in order, labels with designators, or pairs."""

    file: FoundFile
    at: Position
    name: str
    scope: Scope
    span: Extent
    form: str  # names, designated or pairs
    entries: list[ArrayEntry]
    head: Tokens
    size: Tokens
    guards: Guards
    owner: FoundFunction | None = None
    getter: str | None = None  # A function that only returns it.
    users: list[FoundFunction] = field(default_factory=list)
    hidden: Remark | None = None
    obstacle: Remark | None = None
    wrapper: str | None = None
