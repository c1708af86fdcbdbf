"""A schema, resolved and checked: its enums as tables, and its outputs, each with its place."""

import copy
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, TypeVar

from enumsmith import naming
from enumsmith.diagnostics import Position, Source, quote


def all_of(*conditions: str | None) -> str | None:
    return _joined(" && ", conditions) if any(conditions) else None


def any_of(*conditions: str | None) -> str | None:
    return None if None in conditions else _joined(" || ", conditions)


def _joined(operator: str, conditions: Iterable[str | None]) -> str | None:
    distinct = list(dict.fromkeys(filter(None, conditions)))
    if len(distinct) < 2:
        return distinct[0] if distinct else None
    return operator.join(f"({condition})" for condition in distinct)


class IntegerType(NamedTuple):
    name: str
    bits: int
    signed: bool

    @property
    def lowest(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def highest(self) -> int:
        return (1 << self.bits - self.signed) - 1

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1

    @property
    def is_exact_width(self) -> bool:
        return self.name.endswith("_t")


# `long` and `size_t` are absent, because their width differs between platforms.
INTEGER_TYPES = {
    name: IntegerType(name, bits, not name.startswith("u"))
    for bits, names in (
        (8, ("int8_t", "uint8_t", "signed char", "unsigned char")),
        (16, ("int16_t", "uint16_t", "short", "unsigned short")),
        (32, ("int32_t", "uint32_t", "int", "unsigned", "unsigned int")),
        (64, ("int64_t", "uint64_t", "long long", "unsigned long long")),
    )
    for name in names
}
# Plain char is signed on some platforms and not on others; only 0..127 fits both.
INTEGER_TYPES["char"] = IntegerType("char", 8, True)


def bits_needed(highest: int) -> int:
    """The width of the narrowest unsigned type that holds `highest`."""
    return next(bits for bits in (8, 16, 32, 64) if highest < 1 << bits)


CellKind = Literal["text", "bool", "char", "real", "integer", "enum", "code"]


class CellType(NamedTuple):
    kind: CellKind
    name: str  # As the schema spells it.
    integer: IntegerType | None = None


TEXT = CellType("text", "text")


class Cell(NamedTuple):
    at: Position
    text: str  # As the schema gives it. For an enum, a word.
    value: str | int | float  # Equal for cells that are equal at run time.


EnumKind = Literal["class", "enum", "typedef", "constants"]
Notation = Literal["counted", "next bit", "decimal", "hex", "shift", "character", "union"]
SpellingSource = Literal["label", "identifier"]

LABEL_COLUMN = "label"


class Number(NamedTuple):
    value: int
    notation: Notation = "counted"  # How the schema wrote it, so that the code can read the same.
    parts: tuple[str, ...] = ()  # The words of a union.


class Member(NamedTuple):
    at: Position
    word: str
    identifier: str
    number: Number | None = None
    accept: tuple[str, ...] = ()
    same_as: str | None = None  # The word at the end of the chain of aliases.
    sentinel: bool = False
    unlabelled: bool = False
    condition: str | None = None  # That of an alias includes that of its target.
    deprecated: bool | str = False
    doc: str | None = None
    is_macro_too: bool = False  # A later macro has its name and its number, but not its type.
    needs_brackets: bool = False  # It is a macro such as `4 | 8`, which has none of its own.

    @property
    def canonical(self) -> str:
        """The word that stands for this member's value."""
        return self.same_as or self.word


@dataclass(eq=False, repr=False)
class Column:
    """The labels of an enum's members, or any other fact of each."""

    at: Position
    name: str
    type: CellType
    given: dict[str, Cell]  # By the member's word.
    default: Cell | None = None
    partial: bool = False  # A member may have no cell.
    doc: str | None = None
    target: "Enum | None" = None  # The enum whose words the cells are.

    def cell(self, member: Member) -> Cell | None:
        return self.given.get(member.word, self.default)

    def text(self, member: Member) -> str | None:
        cell = self.cell(member)
        return cell.text if cell else None


class Matching(NamedTuple):
    """Which texts a parser takes for a member, besides its `accept`."""

    sources: tuple[SpellingSource, ...] = ("label",)
    ignore_case: bool = False
    column: str = LABEL_COLUMN  # In any other column, only a member's own cell parses.


class Spelling(NamedTuple):
    text: str
    member: Member


class HeaderPath(NamedTuple):
    path: str  # From the schema's `output_dir`, or else as an #include names it.
    is_from_output_dir: bool

    def seen_from(self, output: str) -> str:
        """What an #include in the output of that name says."""
        folder = posixpath.dirname(output)
        if not (self.is_from_output_dir and folder):
            return self.path
        if self.path.startswith("../"):
            return "../" * len(folder.split("/")) + self.path
        return posixpath.relpath(f"/{self.path}", f"/{folder}")


class Setting(NamedTuple):
    """A macro that changes a scanned enum, from a header that the enum's own does not include."""

    at: Position
    macro: str
    header: HeaderPath
    includers: frozenset[HeaderPath]  # That header, and all that include it.
    may_come_first: bool  # The user's files may include it before the enum's header.


class NamespaceMacro(NamedTuple):
    """Two macros that may open and close namespaces around an enum. Generated code uses them."""

    opener: str
    closer: str
    depth: int  # How many of the namespace's names stand outside them.
    size: int  # How many of those names they stand for.
    # If builds differ: the namespace under each condition. The first that holds wins.
    variants: tuple[tuple[str | None, str], ...]


class Namespace(NamedTuple):
    name: str = ""
    macros: tuple[NamespaceMacro, ...] = ()
    condition: str | None = None  # If it is false, its macros may be absent, or it may be a class.

    def steps(self) -> Iterator[str | NamespaceMacro]:
        """From the outermost: each macro, and the names between them, joined by `::`."""
        names, done = self.name.split("::"), 0
        for macro in self.macros:
            yield from filter(None, ["::".join(names[done : macro.depth]), macro])
            done = macro.depth + macro.size
        yield from filter(None, ["::".join(names[done:])])


GLOBAL = Namespace()


@dataclass(eq=False, repr=False)
class Enum:
    """A table with a row for each member. Two are equal only if they are one object."""

    at: Position
    name: str
    kind: EnumKind
    namespace: str
    owned: bool
    headers: tuple[HeaderPath, ...]  # What generated code includes to reach it.
    exhaustive: bool
    underlying: IntegerType
    underlying_at: Position | None  # None where the type is the default.
    flags: bool
    doc: str | None
    members: tuple[Member, ...]
    columns: list[Column]  # The label's is the first.
    may_coincide: bool  # Two listed members may turn out to have one number.
    # The type after the colon, if C++ can forward-declare the enum with no header but <cstdint>.
    # It is empty for an `enum class` that has none.
    forward_type: str | None
    has_fixed_type: bool  # Without one, C++ lets it hold only as many bits as its members need.
    scanned: bool = False  # It was read from a header, so that is where it is changed.
    # The rest is known only of an enum that was read from a header.
    condition: str | None = None  # Under which it exists. Its members' conditions add to this.
    fixed_type: str | None = None  # Its underlying type, where the header settles that.
    why_unnumbered: str | None = None  # Why only a compiler knows its numbers.
    deprecated: bool = False
    may_be_hidden: bool = False  # By a variable, function or enumerator of its name.
    settings: tuple[Setting, ...] = ()
    namespace_macros: tuple[NamespaceMacro, ...] = ()
    namespace_condition: str | None = None
    # The names, with no folder, of the outputs that its header may include.
    included_outputs: frozenset[str] = frozenset()
    source_file: str | None = None  # The file that defines it, if that is no header.
    unnamed_in: str | None = None  # The namespace that holds an unnamed one around it.
    why_unreachable: str | None = None  # Why only a region can use it, and no output.

    def includes(self, output: str) -> list[str]:
        """The headers of an external enum, as the output of that name must include them."""
        return [header.seen_from(output) for header in self.headers]

    @property
    def labels(self) -> Column:
        return self.columns[0]

    @property
    def by_column(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def stem(self) -> str:
        return naming.stem(self.name)

    @property
    def full_name(self) -> str:
        return f"{self.namespace}::{self.name}" if self.namespace else self.name

    @property
    def scope(self) -> Namespace:
        return Namespace(self.namespace, self.namespace_macros, self.namespace_condition)

    @property
    def title(self) -> str:
        """What tells it from the schema's other enums. Headers have many of one short name."""
        return self.full_name if self.scanned else self.name

    @cached_property
    def by_word(self) -> dict[str, Member]:
        return {member.word: member for member in self.members}

    @cached_property
    def listed(self) -> tuple[Member, ...]:
        """The rows of the table: no aliases, no sentinels."""
        return tuple(m for m in self.members if m.same_as is None and not m.sentinel)

    @property
    def numbered(self) -> bool:
        return self.members[0].number is not None

    @property
    def is_type(self) -> bool:
        """Constants are plain integers, so nothing can be overloaded on them."""
        return self.kind != "constants"

    @property
    def is_unverified(self) -> bool:
        """Whether the schema describes a declaration that only a compiler ever sees."""
        return not (self.owned or self.scanned)

    @property
    def has_known_type(self) -> bool:
        """Whether `underlying` is surely the type that the compiler uses."""
        return self.owned or self.fixed_type in INTEGER_TYPES

    def spellings(self, matching: Matching) -> list[Spelling]:
        """What a parser accepts, in the order tried. With `ignore_case`, in lower case."""
        sources, ignore_case, column_name = matching
        column, found = self.by_column[column_name], []
        for member in self.members:
            if member.sentinel:
                continue
            cell = column.given.get(member.word)
            texts = [cell.text] if cell else []
            if column.name == LABEL_COLUMN:
                if cell:
                    texts = [cell.text if s == "label" else member.identifier for s in sources]
                texts += member.accept
            for text in dict.fromkeys(map(naming.fold_case, texts) if ignore_case else texts):
                found.append(Spelling(text, member))
        return found


Goal = Literal["speed", "review"]
Role = Literal["type", "tag", "enumerator", "function", "variable", "macro", "specialisation"]


AnyItem = TypeVar("AnyItem", bound="Item")


class Item:
    """One entry of an output's `emit`."""

    matching: Matching | None = None  # Set by an item that parses text.
    defines_enum: ClassVar[bool] = False  # Other outputs of its language get the enum from it.
    text_column = LABEL_COLUMN  # The column that it prints or parses.

    def __init__(self, at: Position, enums: tuple[Enum, ...], places: dict[str, Position]) -> None:
        self.at = at
        self.enums = enums
        self.places = places  # Of the options that the schema gives.

    def columns(self, enum: Enum) -> list[Column]:
        """The columns that its code reads."""
        return []

    def searched(self, enum: Enum) -> list[Column]:
        """The columns in which its code seeks a cell. For a parser of text, see `matching`."""
        return []

    @property
    def mentioned(self) -> list[Enum]:
        """Its enums, and those whose members are their cells."""
        targets = (column.target for enum in self.enums for column in self.columns(enum))
        return [*self.enums, *filter(None, targets)]

    def place(self, option: str) -> Position:
        return self.places.get(option, self.at)

    def covering(self: AnyItem, enums: Iterable[Enum]) -> AnyItem:
        """A copy for just these."""
        narrowed = copy.copy(self)
        narrowed.enums = tuple(enums)
        return narrowed


HEADER_PLACEHOLDER = re.compile(r"\$header|\$\{header\}")


def is_per_header(name: str) -> bool:
    return HEADER_PLACEHOLDER.search(name) is not None


def with_header(name: str, stem: str) -> str:
    return stem.join(HEADER_PLACEHOLDER.split(name))


@dataclass(frozen=True, eq=False, repr=False)
class Output:
    """One entry of `outputs`, or one header's share of an entry with `$header`."""

    at: Position
    name: str
    preamble: str | None
    items: Sequence[Item]
    # If it is one of the outputs of `$header`: its interface, as the schema names that.
    pattern: str | None = field(default=None, kw_only=True)
    interface_noun: ClassVar[str]  # What its language calls the `interface`.

    def for_header(self, stem: str) -> "Output":
        return replace(self, name=with_header(self.name, stem), pattern=self.interface)

    @property
    def files(self) -> list[tuple[str, Position]]:
        return [(self.name, self.at)]

    @property
    def interface(self) -> str | None:
        """The file through which callers reach this output."""
        return self.name

    @property
    def includes_only_enum_headers(self) -> bool:
        """Whether it includes them, and nothing that the user has put before them."""
        return False

    @cached_property
    def enums(self) -> list[Enum]:
        return list(dict.fromkeys(enum for item in self.items for enum in item.mentioned))


class DeclaredFunction(NamedTuple):
    """A function in one of the user's headers."""

    at: Position
    name: str
    namespace: str
    scope: tuple[str, ...]  # Its namespaces, and the classes around a friend.
    head: str  # All before its body. Empty for a macro.
    has_body: bool
    condition: str | None  # Under which generated code sees it.
    includers: frozenset[HeaderPath] = frozenset()  # Its header, and all that include that.


# From names, each with any types of which its parameters must name one.
FindFunctions = Callable[[dict[str, set[str]]], list[DeclaredFunction]]


class ScanInputs(NamedTuple):
    """What a schema's `scan` read. But for `paths` and `stems`, each path is absolute."""

    paths: tuple[str, ...]  # As the schema writes them.
    include_dirs: tuple[Path, ...]
    more_include_dirs: tuple[Path, ...]  # Those of `-I`.
    folders: tuple[str, ...]  # Those in which a new header would be taken.
    files: tuple[str, ...]  # All that were read, with those that they include.
    sources: tuple[Path, ...]  # Those that gave an enum, or a macro or a constant to one.
    absent: tuple[str, ...]  # Where an #include looked in vain.
    stems: tuple[str, ...]  # What `$header` would stand for, for each scanned header.


class Jinja(NamedTuple):
    at: Position
    text: str


class Region(NamedTuple):
    """A list in one of the user's files, between two markers. With a `row`, we write it."""

    at: Position  # Of the first marker.
    start: int  # The offsets of the lines between the markers.
    end: int
    enum: Enum
    members: tuple[Member, ...]  # Those that belong in it.
    words: dict[str, str]  # Of every enumerator, by this region's prefix.
    renamed: dict[str, str]  # The enumerators that it calls otherwise, each with its word.
    ordered: bool
    row: Jinja | None
    head: Jinja | None
    name: Jinja | None
    is_in_macro: bool

    def place(self, start: int, end: int = 0) -> Position:
        """From offsets in the text between the markers."""
        return self.at.source.at_offset(self.start + start, max(end - start, 1))


class MarkedFile(NamedTuple):
    path: Path
    source: Source
    content: bytes
    markers: list[tuple[int, int]]  # The offsets of their lines, in order.
    regions: list[Region]


class Markable(NamedTuple):
    """What a new marker may say, and where it would be read."""

    enums: dict[str, Enum]  # By the name that it would give.
    sought: list[Enum]  # Those that the user named.
    unusable: list[str]  # The names of those that have an error.
    has_file: Callable[[str], bool] | None  # Given an absolute path. None if it has no `regions`.


class Schema(NamedTuple):
    file: str  # As the user named it.
    name: str  # The same, without its folder and suffix.
    namespace: str
    output_dir: str
    format: bool
    optimize: Goal
    enums: tuple[Enum, ...]  # Of the scanned ones, a run may read only those that it uses.
    outputs: tuple[Output, ...]
    scan: ScanInputs | None = None
    marked: tuple[MarkedFile, ...] = ()
    markable: Markable | None = None  # Only `mark` asks for it.
    patterns: tuple[str, ...] = ()  # The names of files with `$header`, even if they give none.


class Symbol(NamedTuple):
    """A public name of the generated code."""

    at: Position
    role: Role
    name: str
    namespace: str = ""
    enum: Enum | None = None
    overload: str | None = None  # Functions may share a name if this differs.
    condition: str | None = None
    interface: str | None = None  # The file that declares it.
    fragment: str | None = None  # The fragment that defines it, if no header declares it.
    internal: bool = False  # Each file that compiles it may get a copy of its own.
    matching: Matching | None = None  # Of a parser.
    column: str | None = None  # What a function or a macro reads or searches.

    def describe(self) -> str:
        owner = f" of {quote(self.enum.name)}" if self.enum and self.role != "type" else ""
        return f"the {self.role} {quote(self.name)}{owner}"
