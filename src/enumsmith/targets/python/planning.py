"""A Python output as the data that its template takes."""

from dataclasses import dataclass
from typing import NamedTuple

from enumsmith.model import Cell, CellKind, Column, Enum, Goal, Matching, Member, Number
from enumsmith.targets.python import syntax
from enumsmith.targets.python.mirror import PythonOutput
from enumsmith.targets.python_names import Names, member_doc
from enumsmith.targets.target import PlannedFile

_UNKNOWN = '"<unknown>"'
_BUILTINS_OF_A_CLASS = ("ValueError", "classmethod", "dict", "property", "str")
# The type of each kind of cell, and what a getter gives for a value that is no member.
_TYPES: dict[CellKind, tuple[str, str]] = {
    "text": ("str", _UNKNOWN),
    "char": ("str", '"\\x00"'),
    "bool": ("bool", "False"),
    "integer": ("int", "0"),
    "real": ("float", "0.0"),
}


class Assignment(NamedTuple):
    name: str
    value: str
    doc: str | None


class Dictionary(NamedTuple):
    name: str
    key_type: str
    value_type: str
    rows: list[tuple[str, str]]


class Property(NamedTuple):
    name: str
    type: str
    doc: str | None
    cells: Dictionary
    fallback: str | None  # None where every value has a row.


class Class(NamedTuple):
    name: str
    reference: str  # Its name, or a second one where that is hidden.
    doc: str | None
    mask: str | None  # Of flags: the bits that a value can have.
    members: list[Assignment]
    label: Property
    by_label: Dictionary
    properties: list[Property]


@dataclass
class Module(PlannedFile):
    name: str
    preamble: str | None
    builtins: dict[str, str]  # How each is reached.
    hides_builtins: bool
    has_flags: bool
    private: dict[str, str]  # The names of the helpers.
    classes: list[Class]

    def comment(self, line: str) -> str:
        return f"# {line}"


def plan(output: PythonOutput, optimize: Goal) -> Module:
    scope = _ModuleScope(dict(output.named()))
    classes = [_class(enum, scope, optimize) for enum in scope.names]
    return Module(
        output.name,
        output.preamble,
        scope.builtins,
        hides_builtins=any(name != reached for name, reached in scope.builtins.items()),
        has_flags=any(enum.flags for enum in scope.names),
        private=scope.helpers,
        classes=classes,
    )


class _ModuleScope:
    """How to reach each thing, given that a member or a class may be called anything."""

    def __init__(self, names: dict[Enum, Names]) -> None:
        self.names = names
        inner = {
            n for own in names.values() for n in (*own.members.values(), *own.columns.values())
        }
        inner |= {"self", "label", "from_label"}
        self._taken = inner | {own.type for own in names.values()}
        self.helpers = {name: self.fresh(name) for name in ("builtins", "join", "split")}
        self.builtins: dict[str, str] = {}  # Those that are used.
        for name in _BUILTINS_OF_A_CLASS:
            self.builtin(name)
        self.types = {
            enum: self.fresh(own.type) if own.type in inner else own.type
            for enum, own in names.items()
        }

    def fresh(self, wish: str) -> str:
        name = "_" + wish.lstrip("_")
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def builtin(self, name: str) -> str:
        is_hidden = name in self._taken
        self.builtins[name] = f"{self.helpers['builtins']}.{name}" if is_hidden else name
        return self.builtins[name]

    def member(self, enum: Enum, member: Member) -> str:
        return f"{self.types[enum]}.{self.names[enum].members[member]}"


def _class(enum: Enum, scope: _ModuleScope, optimize: Goal) -> Class:
    names, text = scope.names[enum], scope.builtin("str")
    # Flags are looked up by their bits, and those helpers serve every class.
    key_type = scope.builtin("int") if enum.flags else scope.types[enum]
    labels = [
        (scope.member(enum, member), syntax.string(label))
        for member in enum.listed
        if (label := enum.labels.text(member)) is not None
    ]
    spellings = {
        syntax.string(spelling): scope.member(enum, enum.by_word[member.canonical])
        for spelling, member in enum.spellings(Matching())
        if member in names.members
    }
    label_table = Dictionary(_table_name(enum, "labels", scope), key_type, text, labels)
    fallback = None if len(labels) == len(enum.listed) else _UNKNOWN
    return Class(
        names.type,
        scope.types[enum],
        syntax.docstring(enum.doc),
        f"0x{enum.underlying.mask:X}" if enum.flags else None,
        _members(enum, names, optimize),
        Property("label", text, None, label_table, fallback),
        Dictionary(_table_name(enum, "by_label", scope), text, key_type, [*spellings.items()]),
        [_property(enum, column, scope) for column in names.columns],
    )


def _table_name(enum: Enum, content: str, scope: _ModuleScope) -> str:
    return scope.fresh(f"{enum.stem}_{content}".upper())


def _members(enum: Enum, names: Names, optimize: Goal) -> list[Assignment]:
    assignments = []
    # Each alias names the one before, since linters take two equal values for a mistake.
    latest: dict[str, str] = {}
    anchor: tuple[str, int] | None = None  # The last member from which the next can count.
    for member, name in names.members.items():
        assert member.number
        value = latest[member.canonical] if member.same_as else _number(enum, member)
        if optimize == "review" and anchor and not member.same_as:
            value = _relative(member.number, *anchor) or value
        if not enum.flags or (member.number.value > 0 and member.number.value.bit_count() == 1):
            anchor = name, member.number.value
        latest[member.canonical] = name
        assignments.append(Assignment(name, value, syntax.docstring(member_doc(member))))
    return assignments


def _relative(number: Number, earlier_name: str, earlier: int) -> str | None:
    """A number that the schema counts, in a form that holds when a member is added above."""
    if number.notation == "counted" and number.value > earlier:
        return f"{earlier_name} + {number.value - earlier}"
    if number.notation == "next bit" and number.value > earlier:
        return f"{earlier_name} << {number.value.bit_length() - earlier.bit_length()}"
    return None


def _number(enum: Enum, member: Member) -> str:
    assert member.number
    number, notation, _ = member.number
    if enum.flags:
        number &= enum.underlying.mask
    if notation in ("shift", "next bit") and number > 0:
        return f"1 << {number.bit_length() - 1}"
    return f"0x{number:X}" if notation in ("hex", "union") and number >= 0 else str(number)


def _property(enum: Enum, column: Column, scope: _ModuleScope) -> Property:
    given = [(m, column.given[m.word]) for m in enum.listed if m.word in column.given]
    rows = [(scope.member(enum, member), _cell(column, cell, scope)) for member, cell in given]
    cell_type = _cell_type(column, scope)
    cells = Dictionary(_table_name(enum, column.name, scope), scope.types[enum], cell_type, rows)
    fallback = None
    if column.default:
        fallback = _cell(column, column.default, scope)
    elif column.partial or (enum.flags and column.target):
        fallback, cell_type = "None", f"{cell_type} | None"
    elif enum.flags:
        fallback = _TYPES[column.type.kind][1]
    name = scope.names[enum].columns[column]
    return Property(name, cell_type, syntax.docstring(column.doc), cells, fallback)


def _cell_type(column: Column, scope: _ModuleScope) -> str:
    if column.target is None:
        return scope.builtin(_TYPES[column.type.kind][0])
    cells = filter(None, [*column.given.values(), column.default])
    names_sentinel = any(column.target.by_word[str(cell.value)].sentinel for cell in cells)
    own = scope.types[column.target]
    return f"{own} | {scope.builtin('int')}" if names_sentinel else own


def _cell(column: Column, cell: Cell, scope: _ModuleScope) -> str:
    if column.target is None:
        return syntax.literal(cell, column.type.kind)
    member = column.target.by_word[str(cell.value)]
    # A sentinel is no member in Python, so only its number is left.
    return (
        _number(column.target, member) if member.sentinel else scope.member(column.target, member)
    )
