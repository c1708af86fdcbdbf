"""Python modules that mirror the enums: their one item, its checks, and their template's data."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import ucd_3_2_0

from enumsmith.diagnostics import Report, quote
from enumsmith.model import (
    Cell,
    CellKind,
    Column,
    Enum,
    Goal,
    Item,
    Matching,
    Member,
    Number,
    Output,
    Schema,
    Symbol,
)
from enumsmith.schema import keys
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import EnumsByName, covered_enums
from enumsmith.schema.shapes import Entry, Key, Record, Text
from enumsmith.targets import python_names
from enumsmith.targets.python_names import NAMES, Names, class_name, member_doc, names_of
from enumsmith.targets.target import FileText, PlacedFile, PlannedFile, Target

_UNKNOWN_LABEL = '"<unknown>"'
_BUILTINS_OF_A_CLASS = ("ValueError", "classmethod", "dict", "property", "str")
# The type of each kind of cell, and what a getter gives for a value that is no member.
_TYPES: dict[CellKind, tuple[str, str]] = {
    "text": ("str", _UNKNOWN_LABEL),
    "char": ("str", '"\\x00"'),
    "bool": ("bool", "False"),
    "integer": ("int", "0"),
    "real": ("float", "0.0"),
}

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Mirror(Item):
    name = "enum"
    summary = "An IntEnum or IntFlag, with its labels and columns."
    options = (FOR, NAMES, Key("name", Text(class_name), "The class's name, for one enum."))
    matching = Matching()

    def __init__(self, entry: Entry, enums: EnumsByName, report: Report) -> None:
        chosen = covered_enums(entry, enums, lambda enum: None, report)
        super().__init__(entry.at, chosen, entry.fields.keys)
        self._options = entry.fields
        if "name" in entry.fields and len(chosen) > 1:
            message = f"'name' names one class, but this item has {len(chosen)} enums"
            report.error(self.place("name"), message, "choose one with 'for'")

    def columns(self, enum: Enum) -> list[Column]:
        return [column for column in enum.columns[1:] if column.type.kind != "code"]

    def names(self, enum: Enum) -> Names:
        names = names_of(enum, self._options, self.columns(enum))
        if len(self.enums) > 1:
            return names
        return names._replace(type=self._options.get("name", names.type))


class PythonOutput(Output):
    items: Sequence[Mirror]
    interface_noun = "module"

    def named(self) -> list[tuple[Enum, Names]]:
        return [(enum, item.names(enum)) for item in self.items for enum in item.enums]

    def symbols(self) -> Iterator[Symbol]:
        for enum, names in self.named():
            own = Symbol(enum.at, "type", names.type, "", enum, "python", interface=self.name)
            yield own
            for member, name in names.members.items():
                yield own._replace(at=member.at, role="enumerator", name=f"{names.type}.{name}")


class Dictionary(NamedTuple):
    name: str
    key_type: str
    value_type: str
    rows: list[tuple[str, str]]
    fallback: str | None = None  # What a value with no row gives. None where each has one.


class Module(PlannedFile):
    """A Python output as its template takes it.

    It knows how to reach each thing, given that a member or a class may be called anything.
    """

    def __init__(self, output: PythonOutput, optimize: Goal) -> None:
        self.name = output.name
        self.preamble = output.preamble
        self.names = dict(output.named())
        inner = {"self", "label", "from_label"}
        for own in self.names.values():
            inner.update(own.members.values(), own.columns.values())
        self._taken = inner | {own.type for own in self.names.values()}
        self.private = {name: self.fresh(name) for name in ("builtins", "join", "split")}
        self.builtins: dict[str, str] = {}  # How it spells each one that it uses.
        for name in _BUILTINS_OF_A_CLASS:
            self.builtin(name)
        self.types = {
            enum: self.fresh(own.type) if own.type in inner else own.type
            for enum, own in self.names.items()
        }
        self.classes = [Class(enum, self, optimize) for enum in self.names]
        self.hides_builtins = any(name != spelt for name, spelt in self.builtins.items())
        self.has_flags = any(enum.flags for enum in self.names)

    def comment(self, line: str) -> str:
        return f"# {line}"

    def fresh(self, wish: str) -> str:
        name = "_" + wish.lstrip("_")
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def table_name(self, enum: Enum, content: str) -> str:
        return self.fresh(f"{enum.stem}_{content}".upper())

    def builtin(self, name: str) -> str:
        is_hidden = name in self._taken
        self.builtins[name] = f"{self.private['builtins']}.{name}" if is_hidden else name
        return self.builtins[name]

    def member(self, enum: Enum, member: Member) -> str:
        return f"{self.types[enum]}.{self.names[enum].members[member]}"


class Class:
    def __init__(self, enum: Enum, module: Module, optimize: Goal) -> None:
        names, text = module.names[enum], module.builtin("str")
        self.name = names.type
        self.reference = module.types[enum]  # Its name, or a second one where that is hidden.
        self.doc = _docstring(enum.doc)
        self.mask = f"0x{enum.underlying.mask:X}" if enum.flags else None
        self.members = list(_members(enum, names, optimize))
        # Flags are looked up by their bits, and those helpers serve every class.
        key = module.builtin("int") if enum.flags else self.reference
        labels = [
            (module.member(enum, member), _string_literal(label))
            for member in enum.listed
            if (label := enum.labels.text(member)) is not None
        ]
        fallback = None if len(labels) == len(enum.listed) else _UNKNOWN_LABEL
        self.labels = Dictionary(module.table_name(enum, "labels"), key, text, labels, fallback)
        texts = {
            _string_literal(spelling): module.member(enum, enum.by_word[member.canonical])
            for spelling, member in enum.spellings(Matching())
            if member in names.members
        }
        self.by_label = Dictionary(module.table_name(enum, "by_label"), text, key, [*texts.items()])
        self.properties = [
            (name, _docstring(column.doc), _cells(enum, column, module))
            for column, name in names.columns.items()
        ]


class PythonTarget(Target[Module]):
    suffixes = (".py",)

    def output_keys(self) -> Record:
        item = Key(Mirror.name, Record(*Mirror.options), Mirror.summary)
        return keys.of_output((item.name,), lambda name: item)

    def output(
        self, entry: Entry, standard: str | None, enums: EnumsByName, report: Report
    ) -> PythonOutput:
        name, at, fields = entry
        items = [Mirror(i, enums, report) for i in fields.values("emit") if not i.fields.has_errors]
        return PythonOutput(at, posixpath.normpath(name), fields.get("preamble"), items)

    def check(self, schema: Schema, complete: bool, report: Report) -> None:
        for output in _python_outputs(schema):
            _check_output(output, complete, report)

    def symbols(self, schema: Schema) -> list[Symbol]:
        return [symbol for output in _python_outputs(schema) for symbol in output.symbols()]

    def plan(self, schema: Schema, report: Report) -> list[Module]:
        return [Module(output, schema.optimize) for output in _python_outputs(schema)]

    def texts(self, files: Sequence[PlacedFile[Module]]) -> list[FileText]:
        if not files:
            return []
        from enumsmith.targets import jinja  # Late, since listing the outputs needs no Jinja.

        template = jinja.environment("python").get_template("module.j2")
        return [FileText(template.render(module=placed.file), []) for placed in files]


def _python_outputs(schema: Schema) -> list[PythonOutput]:
    return [output for output in schema.outputs if isinstance(output, PythonOutput)]


def _check_output(output: PythonOutput, complete: bool, report: Report) -> None:
    if output.preamble and not _may_open_a_module(output.preamble):
        message = f"the 'preamble' of {quote(output.name)} is no Python comment or docstring"
        report.error(output.at, message, "start each line with '#'")
    named: dict[Enum, Names] = {}
    for item in output.items:
        for enum in item.enums:
            if enum in named:
                message = f"{quote(enum.name)} is in {quote(output.name)} already"
                report.error(item.at, message, "give each item its own enums, with 'for'")
            else:
                named[enum] = item.names(enum)
                _check_numbers(enum, output, report)
    fix = "give one an item of its own, with 'for' and 'name'"
    for error in python_names.errors(named.items(), quote(output.name), fix):
        report.error(*error)
    if complete:  # An item that was dropped for an error may be the one that has the enum.
        _check_column_enums(output, report)


def _may_open_a_module(text: str) -> bool:
    try:
        compile(f"{text}\nfrom __future__ import annotations", "", "exec")
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return True


def _check_numbers(enum: Enum, output: PythonOutput, report: Report) -> None:
    if not enum.numbered:
        message = f"{quote(output.name)} needs the numbers of {quote(enum.name)}"
        hint = "give its first member a 'value', or leave it out with 'for'"
        if enum.why_unnumbered:
            message += f", but {enum.why_unnumbered}"
            hint = "write the number in the header, fix the macro in 'defines', or use 'for'"
        report.error(enum.at, message, hint)
    else:
        _check_distinct(enum, report)
    for member, bits in python_names.negative_flags(enum):
        message = f"an IntFlag has no sign, so in Python {quote(member.word)} is {bits:#x}"
        report.warning(member.at, message)


def _check_distinct(enum: Enum, report: Report) -> None:
    """A module has the members of every #if at once, and would make one an alias of the other."""
    holders: dict[int, Member] = {}
    for member in enum.listed:
        if member.number is None:  # It has an error, which is reported already.
            continue
        holder = holders.setdefault(member.number.value, member)
        if holder is not member:
            message = (
                f"{quote(holder.word)} and {quote(member.word)} are both {member.number.value}, "
                "under conditions that Python cannot test"
            )
            report.error(member.at, message, f"leave {quote(enum.name)} out with 'for'")


def _check_column_enums(output: PythonOutput, report: Report) -> None:
    present = {enum for item in output.items for enum in item.enums}
    for item in output.items:
        for column in (column for enum in item.enums for column in item.columns(enum)):
            if column.target and column.target not in present:
                target = quote(column.target.name)
                message = f"the column '{column.name}' holds {target}, which this output lacks"
                report.error(item.place("for"), message, f"add {target} to 'for'")


def _members(enum: Enum, names: Names, optimize: Goal) -> Iterator[tuple[str, str, str | None]]:
    """The name, value and docstring of each."""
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
        yield name, value, _docstring(member_doc(member))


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


def _cells(enum: Enum, column: Column, module: Module) -> Dictionary:
    given = [(m, column.given[m.word]) for m in enum.listed if m.word in column.given]
    rows = [(module.member(enum, member), _cell(column, cell, module)) for member, cell in given]
    fallback = None
    if column.default:
        fallback = _cell(column, column.default, module)
    elif column.partial or (enum.flags and column.target):
        fallback = "None"
    elif enum.flags:
        fallback = _TYPES[column.type.kind][1]
    name = module.table_name(enum, column.name)
    return Dictionary(name, module.types[enum], _cell_type(column, module), rows, fallback)


def _cell_type(column: Column, module: Module) -> str:
    if column.target is None:
        return module.builtin(_TYPES[column.type.kind][0])
    cells = filter(None, [*column.given.values(), column.default])
    names_sentinel = any(column.target.by_word[str(cell.value)].sentinel for cell in cells)
    own = module.types[column.target]
    return f"{own} | {module.builtin('int')}" if names_sentinel else own


def _cell(column: Column, cell: Cell, module: Module) -> str:
    if target := column.target:
        member = target.by_word[str(cell.value)]
        # A sentinel is no member in Python, so only its number is left.
        return _number(target, member) if member.sentinel else module.member(target, member)
    if column.type.kind in ("text", "char"):
        return _string_literal(cell.text)
    if column.type.kind == "integer" and cell.text.lower().startswith("0x"):
        return f"0x{cell.value:X}"
    return repr(cell.value).replace("e+", "e")


def _string_literal(text: str) -> str:
    """In whichever kind of quotes needs fewer escapes."""
    mark = "'" if text.count('"') > text.count("'") else '"'
    return mark + _escaped(text).replace(mark, "\\" + mark) + mark


def _docstring(text: str | None) -> str | None:
    lines = [_escaped(line.rstrip()) for line in (text or "").strip().split("\n")]
    if lines == [""]:
        return None
    body = "\n".join(lines).replace('"""', '\\"\\"\\"')
    if len(lines) > 1:
        return f'"""{body}\n"""'
    # A quote at either end would run into those around it.
    return '"""' + " " * body.startswith('"') + body + " " * body.endswith('"') + '"""'


def _escaped(text: str) -> str:
    return "".join(map(_escaped_character, text))


def _escaped_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    # Every Python has Unicode 3.2, so all give the same bytes. C and Z are controls and separators.
    if character == " " or ucd_3_2_0.category(character)[0] not in "CZ":
        return character
    code = ord(character)
    if code < 0x100:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
