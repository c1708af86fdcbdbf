"""A file's functions, arrays and structs, read along with its enums as `scan` reads a header."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from enumsmith.csource.declarations import OpenScope
from enumsmith.csource.directives import INCLUDE
from enumsmith.csource.header_reader import HeaderReader, HeaderReading
from enumsmith.csource.includes import Header
from enumsmith.csource.input_files import within_limit
from enumsmith.csource.macros import Candidate, CertainExpander, Macro, unexpandable
from enumsmith.csource.source_file import Note, Scope, SourceFile, Span, condition
from enumsmith.csource.syntax import (
    QualifiedName,
    after_angles,
    call,
    closing,
    enclosed,
    find,
    has_open_angle,
    last_name,
    outer,
    parameter_list,
    path,
    split,
    unbracketed,
    uncast,
    without_attributes,
    without_template_arguments,
)
from enumsmith.csource.tokens import IfBranches, Token, Tokens, spell, stream, text_at, texts
from enumsmith.diagnostics import Position, quote
from enumsmith.tables.statements import Statement, declares, is_label, parse, walk

StructFields = dict[str, Tokens]  # Each field's type, in order.

WHOLE = ""  # The one field of an entry that is no struct.
NULLS = (["NULL"], ["nullptr"], ["0"])
_DIRECTIVES = (["using", "enum"], ["using", "namespace"])  # They declare no name of their own.
_SPECIFIERS = frozenset(
    {"const", "static", "inline", "constexpr", "extern", "virtual", "__inline", "__inline__"}
)
_DECORATION = _SPECIFIERS | {"volatile", "&", "&&", "*", "enum", "typename", "friend", "register"}
_NUMERIC = re.compile(
    r"int|unsigned|signed|long|short|char|bool|auto|void|_*[us]\d+|\w*int\d+\w*|size_t"
)
# A function with none of these holds no table, and looks nothing up.
_TABLE_TOKENS = frozenset(
    {"switch", "if", "for", "==", "!=", "&", "!", "[", "{", ".", "->", "StringSwitch"}
)


@dataclass(eq=False)
class CodeFile(SourceFile):
    functions: list["FunctionDef"] = field(default_factory=list)  # Those that may hold a table.
    arrays: list["ArrayDef"] = field(default_factory=list)
    structs: dict[str, StructFields] = field(default_factory=dict)
    field_types: dict[str, list[Tokens]] = field(default_factory=dict)  # Of any struct's fields.
    aliases: dict[str, QualifiedName] = field(default_factory=dict)  # Of types.


@dataclass(eq=False)
class FunctionDef:
    file: CodeFile
    at: Position
    name: QualifiedName
    scope: Scope  # That of its body, which for `A::f` is in `A`.
    returns: Tokens
    parameters: dict[str, Tokens]  # Each one's type.
    body: Tokens
    start: int  # The offset of its head.
    branches: IfBranches

    @property
    def title(self) -> str:
        return "::".join(self.name)

    @property
    def head_lines(self) -> range:
        return range(self.file.line(self.start), self.at.line + 1)

    @cached_property
    def statements(self) -> list[Statement]:
        return parse(self.body)

    @cached_property
    def all_statements(self) -> list[Statement]:
        """At any depth."""
        return [statement for block in walk(self.statements) for statement in block]

    @cached_property
    def variables(self) -> set[str]:
        """Its parameters, and what may be the names of its local variables and types."""
        found = set(self.parameters)
        for statement in self.all_statements:
            if declares(statement) and statement.words[:2] not in _DIRECTIVES:
                for declarator in split(without_template_arguments(statement.head), ","):
                    found.update(texts(declarator[: find(declarator, "=", "[", "(", "{")][-1:]))
        return found

    @cached_property
    def words(self) -> set[str]:
        return set(texts(self.body))

    def declared_type(self, expression: Tokens) -> Tokens:
        """The type of a parameter, a local variable or a cast, where the function shows it."""
        if uncast(expression) is not expression and text_at(expression, 0) in ("static_cast", "("):
            cast = expression[0].text == "("
            end = closing(expression, 0) if cast else after_angles(expression, 1) - 1
            if end < len(expression) - 1:
                return expression[1 if cast else 2 : end]
        name = path(expression)
        return self.variable_type(name[-1]) if name else []

    def variable_type(self, name: str) -> Tokens:
        if name in self.parameters:
            return self.parameters[name]
        if name not in self.variables:
            return []
        body = self.body
        uses = (i for i, token in enumerate(body) if token.text == name)
        start = first = next((i for i in uses if text_at(body, i - 1) not in (".", "->")), 0)
        while start and body[start - 1].text not in (";", "{", "}", "(", ")", "=", ",", "return"):
            start -= 1
        return body[start:first]


class ArrayEntry(NamedTuple):
    tokens: Tokens
    designator: Tokens  # Empty if its place says which it is.
    fields: dict[str, Tokens]  # By name; by their place, if the struct is not known.

    def value(self, field: str = WHOLE) -> Tokens:
        return self.fields.get(field, [])

    def is_null(self, field: str = WHOLE) -> bool:
        """Whether the field is zero, as all are that an initialiser leaves out."""
        return field not in self.fields or texts(unbracketed(self.fields[field])) in NULLS


class Access(NamedTuple):
    """`array[subscript].field`"""

    tokens: Tokens
    subscript: Tokens
    field: str


@dataclass(eq=False)
class ArrayDef:
    """Any variable with a list in braces: an array, or a container."""

    file: CodeFile
    at: Position
    name: str
    scope: Scope
    span: Span
    type: Tokens  # All before the name.
    is_container: bool  # It has no square brackets.
    bound: Tokens  # The first, if it is written.
    initialisers: list[Tokens]
    branches: IfBranches
    own_struct: StructFields | None = None  # One that the declaration itself defines.
    owner: FunctionDef | None = None
    getter: str | None = None  # A function that only returns it.
    users: list[FunctionDef] = field(default_factory=list)

    @cached_property
    def is_map(self) -> bool:
        return not {"map", "unordered_map"}.isdisjoint(texts(self.type[: find(self.type, "<")]))

    @cached_property
    def is_designated(self) -> bool:
        return any(entry.designator for entry in self.entries)

    @cached_property
    def field_types(self) -> StructFields:
        kind, arguments = self.type, template_arguments(self.type)
        if arguments and not self.is_map and (self.is_container or "array" in texts(kind)):
            kind = arguments[0]
        if self.is_map or "pair" in texts(kind):
            return dict(zip(("first", "second"), template_arguments(kind), strict=False))
        name = "".join(bare_type(kind)[-1:])
        return self.own_struct or self.file.structs.get(name) or {WHOLE: kind}

    @cached_property
    def entries(self) -> list[ArrayEntry]:
        return [self._entry(tokens) for tokens in self.initialisers]

    def _entry(self, tokens: Tokens) -> ArrayEntry:
        designator: Tokens = []
        value = tokens
        if tokens[0].text == "[" and text_at(tokens, (end := closing(tokens, 0)) + 1) == "=":
            designator, value = tokens[1:end], tokens[end + 2 :]
        made = call(value)
        if enclosed(value, "{"):
            given = split(value[1:-1], ",")
        elif made and made[0][-1].text == "make_pair":
            given = made[1]
        else:
            return ArrayEntry(tokens, designator, {WHOLE: value})
        names = [name for name in self.field_types if name != WHOLE]
        fields, place = {}, 0
        for own in filter(None, given):
            name = names[place] if place < len(names) else str(place)
            if text_at(own, 0) == "." and text_at(own, 2) == "=":
                name, own = own[1].text, own[3:]
            fields[name] = own
            place = (names.index(name) if name in names else place) + 1
        return ArrayEntry(tokens, designator, fields)

    def holds_text(self, field: str) -> bool:
        return any(is_label(entry.value(field)) for entry in self.entries)

    def is_pointer(self, field: str) -> bool:
        return "*" in texts(self.field_types.get(field, []))

    def condition_of(self, entry: ArrayEntry) -> str | None:
        """Less the #ifs around the whole array."""
        return condition(entry.tokens[0].branches[len(self.branches) :])

    def why_uncertain(self) -> Note | None:
        """Why an entry may stand for several, or for none."""
        has_structs = any(WHOLE not in entry.fields for entry in self.entries)
        has_texts = self.holds_text(WHOLE)
        for entry in (entry for entry in self.entries if not entry.is_null()):
            value = entry.value()
            is_text = is_label(value) or (sum(t.is_string for t in value) == 1 and call(value))
            if has_structs or (has_texts and not is_text) or INCLUDE in texts(value):
                text = f"the entry {quote(spell(value[:12]))} is no plain value"
                return self.file.note(entry.tokens[0], text)
        return None

    def accesses(self, tokens: Tokens) -> Iterator[Access]:
        name = self.getter or self.name
        for start, token in enumerate(tokens):
            if token.text != name or text_at(tokens, start - 1) in (".", "->"):
                continue
            bracket = start + (3 if self.getter else 1)
            is_measure = "sizeof" in texts(tokens[max(0, start - 3) : start])
            is_declaration = self.span.start <= token.start < self.span.end
            if text_at(tokens, bracket) != "[" or is_measure or is_declaration:
                continue
            end = closing(tokens, bracket) + 1
            index, field = tokens[bracket + 1 : end - 1], WHOLE
            if text_at(tokens, end) == "." and text_at(tokens, end + 2) != "(":
                field, end = text_at(tokens, end + 1), end + 2
            yield Access(tokens[start:end], index, field)

    def subscripts(self) -> list[tuple[FunctionDef, Tokens]]:
        """Those with which its users index it."""
        return [(user, one.subscript) for user in self.users for one in self.accesses(user.body)]


def _read_function(file: CodeFile, head: Tokens, body: Tokens, scope: Scope) -> FunctionDef | None:
    """`body` has its braces."""
    start = head[0].start
    head = without_attributes(head)
    bracket = parameter_list(head)
    if not bracket:
        return None
    name_start, name = _name(head, bracket)
    end = closing(head, bracket)
    arrow = find(head, "->", start=end + 1)
    return FunctionDef(
        file,
        file.at(head[bracket - 1]),
        name,
        scope._replace(classes=scope.classes + name[:-1]),
        returns=head[:name_start] if arrow is None else head[arrow + 1 :],
        parameters=_parameters(head[bracket + 1 : end]),
        body=body[1:-1],
        start=start,
        branches=body[0].branches,
    )


def _name(head: Tokens, bracket: int) -> tuple[int, QualifiedName]:
    start = find(head[:bracket], "operator")
    if start is None:
        # A specialisation's name ends in its template arguments.
        opened = (
            i for i in range(1, bracket) if head[i].text == "<" and after_angles(head, i) == bracket
        )
        start = next(opened, bracket) - 1
    name = ["".join(texts(head[start:bracket]))]
    while start > 1 and head[start - 1].text == "::" and head[start - 2].is_name:
        start -= 2
        name.insert(0, head[start].text)
    return start, tuple(name)


def _parameters(tokens: Tokens) -> dict[str, Tokens]:
    declared = (one[: find(one, "=", "[")] for one in _split_list(tokens))
    return {one[-1].text: one[:-1] for one in declared if len(one) > 1 and one[-1].is_name}


def _split_list(tokens: Tokens) -> Iterator[Tokens]:
    """At each comma that stands outside all brackets, those of templates too."""
    start = resume = 0
    for index in outer(tokens):
        if index >= resume and tokens[index].text == "<":
            resume = after_angles(tokens, index)
        elif index >= resume and tokens[index].text == ",":
            yield tokens[start:index]
            start = index + 1
    yield tokens[start:]


def _read_array(
    file: CodeFile, head: Tokens, body: Tokens, scope: Scope, span: Span
) -> ArrayDef | None:
    """`body` is what the braces hold."""
    head = without_attributes(head)
    head = head[: find(head, "=")]
    brackets = (i for i in outer(head) if head[i].text == "[" and not has_open_angle(head[:i]))
    cut = next(brackets, len(head))
    is_container = cut == len(head)
    if not (cut and head[cut - 1].is_name) or (is_container and "<" not in texts(head)):
        return None
    kind, name = head[: cut - 1], head[cut - 1]
    bound: Tokens = [] if is_container else head[cut + 1 : closing(head, cut)]
    if is_container and "array" in texts(head):
        bound = next(iter(template_arguments(kind)[1:]), [])
        body = body[1:-1] if enclosed(body, "{") else body
    entries = [entry for entry in split(body, ",") if entry]
    if len(entries) < 2:
        return None
    at, branches = file.at(name), name.branches
    return ArrayDef(file, at, name.text, scope, span, kind, is_container, bound, entries, branches)


def _read_fields(body: Tokens) -> StructFields | None:
    """Of a struct that holds nothing but plain fields."""
    found: StructFields = {}
    for declaration in split(body, ";")[:-1]:
        bracket = find(declaration, "[")
        declared = declaration[:bracket]
        is_plain = not {"{", "(", ":", "=", ",", "static"} & set(texts(declaration))
        if not (is_plain and len(declared) > 1 and declared[0].branches == body[0].branches):
            return None
        found[declared[-1].text] = [*declared[:-1], *declaration[len(declared) :]]
    return found if text_at(body, len(body) - 1) == ";" else None


def template_arguments(kind: Tokens) -> list[Tokens]:
    """Those of the outermost template in a type."""
    kind = [part for t in kind for part in ([Token(">"), Token(">")] if t.text == ">>" else [t])]
    start = find(kind, "<")
    return [] if start is None else [*_split_list(kind[start + 1 : after_angles(kind, start) - 1])]


def type_name(tokens: Tokens) -> QualifiedName | None:
    """The name in a type such as `const a::B&` or `optional<B>`, unless it is a number's."""
    words = texts(tokens)
    if "<" in words and words[-1] == ">":
        tokens = tokens[len(words) - words[::-1].index("<") : -1]
    name = path(last_name([token for token in tokens if token.text not in _DECORATION]))
    return None if not name or _NUMERIC.fullmatch(name[-1]) else name


def bare_type(tokens: Tokens) -> list[str]:
    """A type's words, without its attributes and specifiers."""
    return [word for word in texts(without_attributes(tokens)) if word not in _SPECIFIERS]


def read_code(
    reader: HeaderReader, header: Header, text: str, macros: Mapping[str, str]
) -> CodeFile:
    """`text` is the file's, with spaces for what need not be read. Raises Error if it is too large.

    `macros` add to the reader's given ones.
    """
    reading = _CodeReading(reader, header)
    reading.read_written(within_limit(header.source, stream(text, directives=True)), macros)
    file = reading.file
    file.enums = reading.enums()
    for function in file.functions:
        file.arrays += _local_arrays(function)
    _find_users(file)
    return file


class _RowExpander(CertainExpander):
    """Expands the macros that may make a table's rows."""

    def is_defined(self, word: str) -> bool:
        """An assertion holds no row, and would take most of the time in a file of tests."""
        return super().is_defined(word) and not word.startswith(("ASSERT_", "EXPECT_"))

    def candidates(self, name: str, offset: int, branches: IfBranches) -> list[Candidate]:
        """A tree holds many programs, so a header that the file does not include says nothing."""
        return [one for one in super().candidates(name, offset, branches) if one.is_included]

    def expand(self, tokens: list[Token]) -> list[Token]:
        return super().expand(_with_wrappers_kept(list(tokens)))

    def _substitute(
        self, macro: Macro, given: dict[str, list[Token]], at: Token, active: set[str], depth: int
    ) -> list[Token]:
        return _with_wrappers_kept(super()._substitute(macro, given, at, active, depth))


def _with_wrappers_kept(tokens: list[Token]) -> list[Token]:
    """The macros in `return IN_FLASH("label");`, whose expansion would bury the label."""
    for first in [index for index, token in enumerate(tokens) if token.text[-1] == '"']:
        if text_at(tokens, first - 1) != "(":
            continue
        start, end = first, first + 1
        while end < len(tokens) and tokens[end].is_string:
            end += 1
        while text_at(tokens, start - 1) == "(" and text_at(tokens, end) == ")":
            callee = last_name(tokens[max(0, start - 10) : start - 1])
            start, end = start - 1 - sum(token.text != "return" for token in callee), end + 1
        before, after = text_at(tokens, start - 1), text_at(tokens, end)
        if before in ("return", "=", "<<") and after in (";", ""):
            tokens[start:first] = map(unexpandable, tokens[start:first])
    return tokens


class _CodeReading(HeaderReading):
    expander_type = _RowExpander
    file: CodeFile

    def __init__(self, reader: HeaderReader, header: Header) -> None:
        super().__init__(reader, header, CodeFile(header.source, reader.cpp), with_constants=True)
        self.class_start: int | None = None  # If the declaration at hand began with a class.
        self.class_fields: StructFields | None = None

    def _open(self, index: int, scope: Scope, *, is_class: bool) -> int:
        self.class_start = None
        return super()._open(index, scope, is_class=is_class)

    def _close(self, index: int) -> None:
        self.class_start = None
        if self.in_class:
            self.class_start = self.blocks[-1].start
            self._name_struct(self.blocks[-1], index)
        super()._close(index)

    def _end(self, index: int) -> None:
        self.class_start = None
        super()._end(index)

    def _plain(self, tokens: Tokens) -> None:
        super()._plain(tokens)
        if self.in_class and 1 < len(tokens) < 8 and tokens[-1].is_name:
            self.file.field_types.setdefault(tokens[-1].text, []).append(tokens[:-1])

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(texts(self.tokens))

    def _name_constant(self, name: Token, declared: Tokens, initialiser: Tokens) -> None:
        """To work one out may mean reading many headers, so it must be used, and be no record."""
        is_record = any(token.is_string or token.text == "&" for token in initialiser[:3])
        if self._uses[name.text] > 1 and not is_record:
            super()._name_constant(name, declared, initialiser)

    def _name_type(self, name: Token, tokens: Tokens) -> None:
        if self._uses[name.text] > 1:
            super()._name_type(name, tokens)
        if target := path(tokens):
            self.file.aliases[name.text] = target

    def _definition(self, head: Tokens, parameters: int | None, brace: int, end: int) -> None:
        super()._definition(head, parameters, brace, end)
        if brace + 1 < end < len(self.tokens):
            (self._array if parameters is None else self._function)(brace, end)

    def _name_struct(self, block: OpenScope, end: int) -> None:
        head = texts(self.tokens[block.start : block.brace])
        is_plain = "struct" in head[-2:] and "template" not in head and end - block.brace < 2000
        self.class_fields = _read_fields(self.tokens[block.brace + 1 : end]) if is_plain else None
        if self.class_fields:
            if head[-1] != "struct":
                self.file.structs[head[-1]] = self.class_fields
            if "typedef" in head:
                self.file.structs[text_at(self.tokens, end + 1)] = self.class_fields

    def _array(self, index: int, end: int) -> None:
        if not self._has_room(index, end - self.start):
            return
        first = self.tokens[self.start if self.class_start is None else self.class_start]
        last = self.tokens[end + (text_at(self.tokens, end + 1) == ";")]
        head, body = self.tokens[self.start : index], self.tokens[index + 1 : end]
        if array := _read_array(self.file, head, body, self.scope, Span(first.start, last.end)):
            if self.class_start is not None:
                opening = self.tokens[self.class_start : self.start]
                array.type = [*opening[: find(opening, "{")], *array.type]
                array.own_struct = self.class_fields
            self.file.arrays.append(array)

    def _function(self, index: int, end: int) -> None:
        is_plain = _TABLE_TOKENS.isdisjoint(token.text for token in self.tokens[index + 1 : end])
        if is_plain or not self._has_room(index, end - self.start):
            return
        head, body = self.tokens[self.start : index], self.tokens[index : end + 1]
        if function := _read_function(self.file, head, body, self.scope):
            self.file.functions.append(function)


def _local_arrays(function: FunctionDef) -> Iterator[ArrayDef]:
    if "{" not in function.words:
        return
    body = function.statements
    for statement in function.all_statements:
        tokens = statement.head
        if statement.kind != "plain" or text_at(tokens, len(tokens) - 1) != "}":
            continue
        braces = [index for index in outer(tokens) if tokens[index].text == "{"]
        if not braces:
            continue
        head, fields = tokens[: braces[-1]], None
        if braces[1:]:
            end = closing(tokens, braces[0])
            fields = _read_fields(tokens[braces[0] + 1 : end])
            head = [*tokens[: braces[0]], *head[end + 1 :]]
        span = Span(tokens[0].start, statement.tokens[-1].end)
        array = _read_array(function.file, head, tokens[braces[-1] + 1 : -1], function.scope, span)
        if array:
            array.owner, array.own_struct = function, fields
            if len(body) == 2 and body[1].words == ["return", array.name, ";"]:
                array.getter = function.name[-1]
            else:
                array.users.append(function)
            yield array


def _find_users(file: CodeFile) -> None:
    by_name: dict[str, list[ArrayDef]] = {}
    for array in file.arrays:
        if array.getter or not array.owner:
            by_name.setdefault(array.getter or array.name, []).append(array)
    for function in file.functions:
        for name in sorted(by_name.keys() & function.words - function.parameters.keys()):
            # Of several with one name, a function sees the last before it.
            candidates = [a for a in by_name[name][:8] if a.owner is not function]
            earlier = [array for array in candidates if array.span.start < function.start]
            if candidates and name not in function.variables:
                (earlier or candidates)[-1].users.append(function)
