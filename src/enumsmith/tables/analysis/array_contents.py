"""What an array holds: each entry's place and fields, and what a function does with one."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from enumsmith.csource import literals
from enumsmith.csource.directives import INCLUDE
from enumsmith.csource.source_file import Note, Span
from enumsmith.csource.syntax import (
    call,
    closing,
    enclosed,
    find,
    names_in,
    path,
    split,
    unbracketed,
)
from enumsmith.csource.tokens import Tokens, all_under, is_within, lex, spell, text_at, texts
from enumsmith.diagnostics import Position, quote
from enumsmith.model import IntegerType
from enumsmith.tables.analysis import code_paths, comparisons, expressions
from enumsmith.tables.analysis.code_paths import CellSlot, CodePath
from enumsmith.tables.syntax import arrays, copying, functions, statements, wrappers
from enumsmith.tables.syntax.definitions import ArrayDef, FunctionDef, StructFields, Unsupported
from enumsmith.tables.syntax.statements import Statement, Statements
from enumsmith.tables.table import TableCell

WHOLE = ""  # The one field of an entry that is no struct.
_MAPS = frozenset({"map", "unordered_map"})


class ArrayEntry(NamedTuple):
    tokens: Tokens
    designator: Tokens  # Empty if its place says which it is.
    fields: dict[str, Tokens]  # By name; by their place, if the struct is not known.


class ArrayContents:
    def __init__(self, array: ArrayDef) -> None:
        self.array = array
        self.is_map = bool(_MAPS & set(texts(array.type[: find(array.type, "<")])))
        self.types = self._types()
        self.entries = [self._entry(tokens) for tokens in array.entries]
        self.is_designated = any(entry.designator for entry in self.entries)

    def _types(self) -> StructFields:
        array, kind = self.array, self.array.type
        arguments = arrays.template_arguments(kind)
        if self.is_map:
            return dict(zip(("first", "second"), arguments, strict=False))
        if arguments and ("array" in texts(kind) or not array.bounds):
            kind = arguments[0]
        if "pair" in texts(kind):
            return dict(zip(("first", "second"), arrays.template_arguments(kind), strict=False))
        words = functions.bare_type(kind)
        return array.fields or array.file.structs.get("".join(words[-1:])) or {WHOLE: kind}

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
        names = [name for name in self.types if name != WHOLE]
        fields, place = {}, 0
        for own in filter(None, given):
            name = names[place] if place < len(names) else str(place)
            if text_at(own, 0) == "." and text_at(own, 2) == "=":
                name, own = own[1].text, own[3:]
            fields[name] = own
            place = (names.index(name) if name in names else place) + 1
        return ArrayEntry(tokens, designator, fields)

    def is_null(self, entry: ArrayEntry | None, field: str) -> bool:
        """Whether the field is zero, as all are that an initialiser leaves out."""
        value = entry.fields.get(field) if entry else None
        return value is None or texts(unbracketed(value)) in expressions.NULLS

    def holds_text(self, field: str) -> bool:
        return any(literals.label(entry.fields.get(field, [])) for entry in self.entries)

    def why_uncertain(self) -> Note | None:
        """Why an entry may stand for several, or for none."""
        is_struct = any(WHOLE not in entry.fields for entry in self.entries)
        for entry in self.entries:
            value = entry.fields.get(WHOLE)
            if value is None:
                continue
            is_hidden = INCLUDE in texts(value) or (is_struct and not self.is_null(entry, WHOLE))
            is_list = self.holds_any_text and not (
                literals.label(value) or self.is_null(entry, WHOLE)
            )
            if is_hidden or (
                is_list and not (call(value) and sum(t.is_string for t in value) == 1)
            ):
                text = f"the entry {quote(spell(value[:12]))} is no plain value"
                return self.array.file.note(entry.tokens[0], text)
        return None

    @cached_property
    def holds_any_text(self) -> bool:
        return self.holds_text(WHOLE)

    def cell(self, entry: ArrayEntry | None, field: str) -> TableCell | None:
        """As a reader would say it, whether or not it can be copied."""
        value = entry.fields.get(field) if entry else None
        if value and (wrapped := call(value)) and literals.label(wrapped[1][0]):
            value = wrapped[1][0]
        return expressions.cell(None, value) if value else None

    def exact_cell(
        self, function: FunctionDef, entry: ArrayEntry | None, field: str
    ) -> TableCell | None:
        """An expression with the value of the field. None for a null pointer."""
        if field not in self.types or (entry and not entry.fields.keys() <= self.types.keys()):
            raise Unsupported(
                self.array.at, f"the fields of {quote(self.array.name)} are not known"
            )
        kind, words = self.types[field], functions.bare_type(self.types[field])
        integer = functions.integer_type(function, kind)
        if "*" in words and self.is_null(entry, field):
            return None
        value = entry.fields.get(field) if entry else None
        if value is None and integer:
            zero = "false" if integer.bits == 1 else "0"
            return expressions.cell(None, lex(zero))
        if value and (wrapped := self._wrapped(function, value, kind)):
            return wrapped
        cell = expressions.cell(None, value) if value else None
        at = self.array.file.at(entry.tokens[0]) if entry else self.array.at
        if not (value and cell) or (cell.form == "code" and literals.label(value)):
            raise Unsupported(
                at, f"an entry of {quote(self.array.name)} is missing, or is no plain constant"
            )
        if cell.form == "code":
            self._check_code(function, value, kind, at)
            return cell
        copying.note_expanded(function, value)
        if not self._fits(cell, kind, integer):
            raise Unsupported(at, f"its type may change the entry {quote(cell.code)}")
        return cell

    def _wrapped(self, function: FunctionDef, value: Tokens, kind: Tokens) -> TableCell | None:
        """A label in a macro. A call would be made more often than the array made it."""
        first, last = value[0], value[-1]
        if first.is_expanded and (self._sizes[first.start], first.end) != (len(value), last.end):
            return None
        written = lex(self.array.file.source.text[first.start : last.end])
        literal, wrap = wrappers.split(written)
        cell = expressions.cell(None, literal) if wrap else None
        is_constant = all(t.looks_like_macro for t in written if t.is_name)
        is_copy = functions.returns_type(function, kind) and not self.array.bounds[1:]
        if not (cell and cell.form == "text" and is_constant and is_copy):
            return None
        if any(self.array.file.last_change(t.text) > self.array.span.start for t in written):
            return None
        return cell._replace(wrap=wrap)

    @cached_property
    def _sizes(self) -> Counter[int]:
        """How many tokens each call of a macro made."""
        return Counter(token.start for entry in self.array.entries for token in entry)

    def _check_code(self, function: FunctionDef, value: Tokens, kind: Tokens, at: Position) -> None:
        names, scope = self.array.file.names, self.array.scope
        is_constant = all(names.knows((name,), scope.path) for name in names_in(value)) or (
            path(value) and (len(value) > 1 or value[0].looks_like_macro)
        )
        is_same_place = (
            scope.path == function.scope.path and not names_in(value) & function.variables
        )
        if not (is_constant and is_same_place):
            raise Unsupported(at, f"the entry {quote(spell(value))} may not be a constant")
        origins = {token.origin for token in value}
        if len(origins) > 1 or None in origins:
            copying.note_expanded(function, value)
        if any(self.array.file.last_change(o.name) > self.array.span.start for o in origins if o):
            raise Unsupported(at, "a macro in an entry changes after the array")
        if not functions.returns_type(function, kind):
            raise Unsupported(at, "its entries are not of the type that the function returns")

    def _fits(self, cell: TableCell, kind: Tokens, integer: IntegerType | None) -> bool:
        words = functions.bare_type(kind)
        if cell.form == "text":
            if words == ["char"] and self.array.bounds[1:]:
                if not {"const", "constexpr"} & set(texts(kind)):
                    raise Unsupported(
                        self.array.at, "its users may change its texts", "make it const"
                    )
                width = spell(self.array.bounds[1])
                return width.isdigit() and len(cell.text.encode()) < int(width)
            is_pointer = [word for word in words if word != "const"] == ["char", "*"]
            return is_pointer or comparisons.is_string_type(kind)
        if cell.form == "real":
            return words == ["double"]
        number = ord(cell.text) if cell.form == "char" else 1
        number = int(cell.text, 0) if cell.form == "integer" else number
        if words == ["double"]:
            return cell.form == "integer"
        lowest = 0 if words == ["char"] else integer.lowest if integer else 0
        return integer is not None and lowest <= number <= integer.highest

    def check_fixed(self, readers: Sequence[FunctionDef]) -> None:
        """Nothing may change the entries, and every build must have the same."""
        array = self.array
        if why_uncertain := self.why_uncertain():
            raise Unsupported(*why_uncertain)
        if array.shares_name:
            raise Unsupported(array.at, f"another array is called {quote(array.name)} too")
        if any(
            array.span.start < offset < array.span.end for offset in array.file.directives.unread
        ):
            raise Unsupported(array.at, f"{quote(array.name)} holds a #pragma, or a part of an #if")
        if any(not is_within(reader.branches, array.branches) for reader in readers):
            raise Unsupported(array.at, f"{quote(array.name)} is under an #if of its own")
        words = texts(array.type)
        if array.scope.classes and not array.owner and "static" not in words:
            raise Unsupported(array.at, f"each object has a {quote(array.name)} of its own")
        outermost = re.sub("<.*>", "", " ".join(words)).rpartition("*")[2].split()
        if "volatile" not in words and ("const" in outermost or "constexpr" in words):
            return
        is_private = array.owner or (
            "static" in words and not array.file.is_header and not array.scope.classes
        )
        if not is_private or "volatile" in words:
            raise Unsupported(
                array.at, f"other code may change {quote(array.name)}", "make it const, or static"
            )
        spans = [array.span, *(function.span for function in readers)]
        if (offset := mention_outside(array, spans)) is not None:
            at = array.file.source.at_offset(offset, len(array.name))
            raise Unsupported(
                at, f"other code uses {quote(array.name)}, and may change it", "make it const"
            )


def mention_outside(array: ArrayDef, spans: Sequence[Span]) -> int | None:
    """Where other code names the array."""
    text = array.file.source.text
    start, end = array.owner.span if array.owner else (0, len(text))
    name = re.compile(rf"(?<![\w$]){re.escape(array.name)}(?![\w$])")
    for found in name.finditer(text, start, end):
        line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_comment = (
            "//" in line or line.count("/*") > line.count("*/") or line.lstrip().startswith("* ")
        )
        if not (is_comment and '"' not in line) and not any(
            a <= found.start() < b for a, b in spans
        ):
            return found.start()
    return None


def own_statements(function: FunctionDef, array: ArrayDef) -> list[Statement]:
    """The body, without the declaration of the array."""
    declared_at = array.span.start if array.owner else None
    return [s for s in function.statements if s.tokens[0].start != declared_at]


def check_unconditional(function: FunctionDef, body: Statements) -> None:
    if not all_under(function.branches, statements.tokens_of(body)):
        raise Unsupported(function.at, "an #if runs through its code")


def prologue(function: FunctionDef, before: Statements, hidden: set[str]) -> str:
    """`hidden` are the names that the new function does not have."""
    for statement in before:
        if name := hidden & names_in(statement.tokens):
            raise function.reject(statement.tokens[0], f"other code in it uses {quote(min(name))}")
        if not all_under(function.branches, [statement.tokens[0], statement.tokens[-1]]):
            raise function.reject(statement.tokens[0], "an #if runs through its code")
    return "\n".join(copying.code(function, statement.tokens) for statement in before)


def found_code(
    function: FunctionDef, hit: CodePath, element: Tokens, is_text: bool, hidden: set[str]
) -> str | None:
    """What the function does with the element, unless it only returns it."""
    tokens = hit.steps[0].tokens
    start = next((i for i, token in enumerate(tokens) if token is element[0]), None)
    if start is None:
        raise function.reject(element[0], "it does more than return the entry")
    before, after = tokens[:start], tokens[start + len(element) :]
    if is_text and texts(after[:4]) in ([".", name, "(", ")"] for name in ("c_str", "data")):
        after = after[4:]
    while (
        text_at(before, len(before) - 1) == "("
        and after[0].text == ")"
        and texts(before[-2:-1]) in (["return"], ["="])
    ):
        before, after = before[:-1], after[1:]
    slot = CellSlot(hit, before, element, after)
    is_streamed = is_text and texts(before[-1:]) == ["<<"] and len(after) == 1
    is_wrapped = is_text and texts(after) == [")", ";"] and comparisons.is_string_type(before[1:-1])
    if not (slot.is_returned or slot.target or is_streamed or is_wrapped) or statements.declares(
        hit.steps[0]
    ):
        raise function.reject(element[0], "it does more than return the entry")
    if slot.is_returned and {"&", "auto"} & set(texts(function.returns)):
        raise Unsupported(function.at, "its return type would differ for a literal")
    prologue(function, hit.steps[1:], hidden)
    if name := hidden & names_in([*before, *after]):
        raise function.reject(tokens[0], f"other code in it uses {quote(min(name))}")
    return code_paths.found_code(function, slot)


def fallback(function: FunctionDef, others: Sequence[CodePath], hidden: set[str]) -> str:
    if len({tuple(other.words) for other in others}) > 1:
        raise Unsupported(function.at, "inputs that have no entry take more than one way")
    for other in others[:1]:
        prologue(function, other.steps, hidden)
        return code_paths.code(function, other)
    return ""
