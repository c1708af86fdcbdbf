"""Reads a file's functions and arrays, along with its enums, as `scan` reads a header."""

from collections.abc import Iterator, Mapping

from enumsmith.csource.declarations import OpenScope
from enumsmith.csource.files import within_limit
from enumsmith.csource.header_reader import HeaderReader, HeaderReading
from enumsmith.csource.includes import Header
from enumsmith.csource.macro_definitions import Candidate, CertainExpander
from enumsmith.csource.macros import Macro, unexpandable
from enumsmith.csource.source_file import Scope, Span
from enumsmith.csource.syntax import closing, find, last_name, outer, path
from enumsmith.csource.tokens import IfBranches, Token, Tokens, stream, text_at, texts
from enumsmith.tables import statements
from enumsmith.tables.definitions import (
    ArrayDef,
    CodeFile,
    FunctionDef,
    StructFields,
    read_array,
    read_fields,
    read_function,
)

# A function with none of these holds no table, and looks nothing up.
_TABLE_TOKENS = frozenset(
    {"switch", "if", "for", "==", "!=", "&", "!", "[", "{", ".", "->", "StringSwitch"}
)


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
        if text_at(tokens, start - 1) in ("return", "=", "<<") and text_at(tokens, end) in (
            ";",
            "",
        ):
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

    def _name_type(self, name: Token, tokens: Tokens) -> None:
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
        self.class_fields = read_fields(self.tokens[block.brace + 1 : end]) if is_plain else None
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
        if array := read_array(self.file, head, body, self.scope, Span(first.start, last.end)):
            if self.class_start is not None:
                opening = self.tokens[self.class_start : self.start]
                array.type = [*opening[: find(opening, "{")], *array.type]
                array.fields = self.class_fields
            self.file.arrays.append(array)

    def _function(self, index: int, end: int) -> None:
        is_plain = _TABLE_TOKENS.isdisjoint(token.text for token in self.tokens[index + 1 : end])
        if is_plain or not self._has_room(index, end - self.start):
            return
        head, body = self.tokens[self.start : index], self.tokens[index : end + 1]
        if function := read_function(self.file, head, body, self.scope):
            self.file.functions.append(function)


def _local_arrays(function: FunctionDef) -> Iterator[ArrayDef]:
    if "{" not in function.words:
        return
    body = function.statements
    for statement in (one for block in statements.walk(body) for one in block):
        tokens = statement.head
        if statement.kind != "plain" or text_at(tokens, len(tokens) - 1) != "}":
            continue
        braces = [index for index in outer(tokens) if tokens[index].text == "{"]
        if not braces:
            continue
        head, fields = tokens[: braces[-1]], None
        if braces[1:]:
            end = closing(tokens, braces[0])
            fields = read_fields(tokens[braces[0] + 1 : end])
            head = [*tokens[: braces[0]], *head[end + 1 :]]
        span = Span(tokens[0].start, statement.tokens[-1].end)
        array = read_array(function.file, head, tokens[braces[-1] + 1 : -1], function.scope, span)
        if array:
            array.owner, array.fields = function, fields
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
