"""A source file, and the enums that it declares."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from enumsmith.csource.comments import NO_COMMENTS, Comments
from enumsmith.csource.constants import ConstantTable
from enumsmith.csource.directives import Directives
from enumsmith.csource.input_files import is_header
from enumsmith.csource.syntax import QualifiedName
from enumsmith.csource.tokens import IfBranches, Token
from enumsmith.diagnostics import Position, Source
from enumsmith.model import all_of

UNKNOWN_TYPE = "?"  # The fixed type of an enum, where a macro or an #if decides it.


def condition(branches: IfBranches) -> str | None:
    return all_of(*(branch.condition for branch in branches if not branch.is_guard))


class Note(NamedTuple):
    at: Position
    text: str


@dataclass(eq=False)
class MacroScope:
    """What a macro opens that could not be expanded, since builds define it differently."""

    token: Token
    opener: str  # With any arguments.
    depth: int  # The length of the namespace around it.
    names: QualifiedName  # What it adds to that.
    variants: tuple[tuple[str | None, str], ...]  # As in NamespaceMacro.
    is_default: bool  # A build may replace it with anything.
    closer: str = ""  # Empty until it is found.


class Scope(NamedTuple):
    namespace: QualifiedName = ()  # Without inline and anonymous ones, which a name need not spell.
    classes: QualifiedName = ()
    is_plain: bool = True  # No namespace around it is inline or unnamed, or has an attribute.
    unnamed_in: QualifiedName | None = None  # The namespace that holds an unnamed one around it.
    public: bool = True
    reachable: bool = True  # Outside code can name the class.
    out_of_line: QualifiedName = ()  # The innermost part defined by a qualified name, as `A::B {`.
    template: bool = False
    doubts: tuple[Note, ...] = ()  # The macros and #ifs that may have made it another scope.
    branches: IfBranches = ()  # Under which it is a namespace, where other builds see a class.
    macros: tuple[MacroScope, ...] = ()
    unknown_access: Note | None = None  # A macro or a missing declaration may hide its access.

    @property
    def path(self) -> QualifiedName:
        return self.namespace + self.classes


class Span(NamedTuple):
    """Offsets in the file as written."""

    start: int
    end: int


@dataclass(eq=False)
class SourceFile:
    source: Source
    cpp: bool = False
    enums: list["EnumDecl"] = field(default_factory=list)
    unbalanced: Note | None = None  # A brace with no partner.
    too_large: Note | None = None  # The first declaration that there was no room to read.
    directives: Directives = field(default_factory=Directives)
    # The base classes and using-directives of each scope, as they are written.
    visible_scopes: dict[QualifiedName, list[QualifiedName]] = field(default_factory=dict)
    names: ConstantTable = field(default_factory=ConstantTable)

    @property
    def is_header(self) -> bool:
        return is_header(self.source.name)

    def line(self, offset: int) -> int:
        return self.source.line_at(offset)

    def line_start(self, line: int) -> int:
        starts = self.source.line_starts
        return starts[min(max(line, 1), len(starts)) - 1]

    def at(self, token: Token) -> Position:
        return self.source.at_offset(token.start, token.end - token.start)

    def note(self, token: Token, text: str) -> Note:
        return Note(self.at(token), text)

    def last_change(self, macro: str) -> int:
        """Where the file last defines or undefines a macro, or -1."""
        own = self.directives.macros.get(macro)
        return own[-1].start if own else -1


@dataclass(eq=False)
class MemberDecl:
    name: str
    at: Position
    condition: str | None = None
    number: int | None = None
    value: Hashable = None  # Equal for two names of one value, even if its number is not known.
    guess: str = ""  # The macro that its number rests on, if a build may define that otherwise.
    notation: str = "counted"  # Or decimal, hex, shift, union, character, name.
    same_as: str | None = None  # An earlier member that has its number wherever this one exists.
    deprecated: bool | str = False
    comments: Comments = field(default=NO_COMMENTS)
    last_line: int = 0
    needs_brackets: bool = False  # A macro such as `4 | 8`.
    is_macro_too: bool = False  # A later macro has its name and its number.
    why_unnameable: Note | None = None  # A later macro has its name.

    @property
    def may_be_alias(self) -> bool:
        """Its number comes from elsewhere and is not known, so another member may have it too."""
        return self.number is None and self.notation == "name"


@dataclass(eq=False)
class EnumDecl:
    file: SourceFile
    at: Position
    name: str  # Empty if it has none.
    kind: str
    scope: Scope
    tag: str = ""
    span: Span = field(default=Span(0, 0))
    body: Span = field(default=Span(0, 0))  # With its braces.
    branches: IfBranches = ()
    underlying: str | None = None  # The fixed type: as written, unless it leads to a built-in one.
    members: list[MemberDecl] = field(default_factory=list)
    are_distinct: bool = False  # No two members but for aliases can have one number.
    deprecated: bool = False
    has_attributes: bool = False
    is_name_unread: bool = False  # The call of an unknown macro stands where its name would.
    may_be_hidden: bool = False  # A variable, function or enumerator may have the name of its tag.
    comments: Comments = field(default=NO_COMMENTS)
    why_incomplete: Note | None = None  # Why members may be missing.
    # Why code elsewhere might name it wrongly, or find its conditions changed. `scope` has more.
    why_unsafe_outside: Note | None = None
    why_replaced: Note | None = None  # A macro may have the name of an enumerator.
    why_no_numbers: Note | None = None
    # The conditions and the macros by which it may differ between builds, each with its place.
    settings: dict[str, Position] = field(default_factory=dict)

    @cached_property
    def by_name(self) -> dict[str, MemberDecl]:
        return {member.name: member for member in self.members}

    @property
    def path(self) -> QualifiedName:
        return (*self.scope.path, self.name)

    @property
    def full_name(self) -> str:
        return "::".join(self.path)

    @property
    def title(self) -> str:
        return "::".join((*self.scope.classes, self.name or "(anonymous)"))
