"""Public functions: their parameters, linkage and declarations, and what the user supplies."""

from collections.abc import Sequence
from itertools import pairwise
from string import Template
from typing import Literal, NamedTuple

from enumsmith.model import LABEL_COLUMN, Column, Enum, all_of
from enumsmith.naming import unqualified
from enumsmith.targets.c import signatures, syntax
from enumsmith.targets.c.builder import FileBuilder, Site
from enumsmith.targets.c.nodes import (
    INSIDE,
    NO_TYPE,
    Code,
    Comment,
    Discard,
    Expression,
    Function,
    FunctionDeclaration,
    Head,
    Prototype,
    Statements,
    StringLiteral,
    Supplied,
    TypeName,
)
from enumsmith.targets.c.signatures import Signature
from enumsmith.targets.c.syntax import Dialect, operand, string_literal

_MOST_CHOICES = 20


class Unknown(NamedTuple):
    """What a function does with an input that it does not know."""

    action: Literal["text", "cell", "member", "code", "abort", "throw"]
    argument: str = ""


class FunctionOptions(NamedTuple):
    """What a schema says about one function. Text still holds its `$type`."""

    usual_name: str
    usual_input: str = "value"
    name: str | None = None
    doc: str | None = None
    signature: str | None = None
    input: str | None = None
    size: str | None = None
    prologue: str | None = None
    found: str | None = None
    wrap: str | None = None
    unknown: Unknown | None = None
    column: str = LABEL_COLUMN
    cell_code: str = ""  # The cells, if they are expressions that the user wrote.

    @property
    def supplied_code(self) -> str:
        code = self.unknown.argument if self.unknown and self.unknown.action == "code" else ""
        return f"{self.prologue or ''} {code} {self.found or ''} {self.wrap or ''}".strip()

    def for_column(self, column: Column, usual_name: str) -> "FunctionOptions":
        code = ""
        if column.type.kind == "code":
            own = (cell.text for cell in (*column.given.values(), column.default) if cell)
            code = " ".join([column.type.name, *own])
        return self._replace(usual_name=usual_name, column=column.name, cell_code=code)

    def expand(
        self, text: str, enum: Enum, dialect: Dialect, input_: str = "", for_review: bool = False
    ) -> str:
        """`$value`, `$cell` and `$text` become INSIDE, since they differ from case to case."""
        words = {"type": dialect.type_of(enum), "name": enum.stem, "column": self.column}
        words["short_name"] = unqualified(enum.name)
        words |= {"value": INSIDE, "cell": INSIDE, "text": INSIDE}
        if "choices" in text and self.column in enum.by_column:
            words["choices"] = choices(enum, self.column, for_review)
        words["input"] = input_ or self.input or self.usual_input
        return Template(text).substitute(words).strip("\n")

    def signature_for(self, enum: Enum, dialect: Dialect) -> Signature | None:
        if self.signature is None:
            return None
        return signatures.read(self.expand(self.signature, enum, dialect))

    def name_for(self, enum: Enum, dialect: Dialect) -> str:
        if signature := self.signature_for(enum, dialect):
            return signature.name
        if self.name:
            return self.expand(self.name, enum, dialect)
        return f"{enum.stem}_{self.usual_name}" if dialect.is_like_c(enum) else self.usual_name


class Stubbed(Code, template="function.j2"):
    condition: str
    real: Code
    stub: Function


class Wrapped(Code, template="statements.j2"):
    parts: Sequence[str]
    literals: Sequence[str]  # One for each gap between the parts.
    text: str


class PublicFunction:
    """One function for one enum, from its options to its place in the files.

    If it only `calls` another, it promises no more than that one does.
    """

    def __init__(
        self,
        site: Site,
        options: FunctionOptions,
        shape: type[Prototype],
        calls: "PublicFunction | None" = None,
        other: TypeName = NO_TYPE,
    ) -> None:
        self.options = options
        self.signature = signature = options.signature_for(site.enum, site.dialect)
        site = site.front if signature and signature.is_inline else site
        name = options.name_for(site.enum, site.dialect)
        self.may_be_absent = (site.enum, name) in site.file.left_out
        if clashing := site.file.left_out.get((site.enum, name)):
            site = site.under(all_of(site.condition, f"!({clashing})"))
        self._is_left_out = self.may_be_absent and not clashing
        self.site = site
        self.input = options.input or options.usual_input
        size, out = options.size or "size", shape.usual_out
        if not signature:
            free = site.local.avoiding(signatures.names(options.cell_code))
            self.input = options.input or free[options.usual_input]
            free = free.avoiding({self.input})
            size, out = free[size], free[out]
        self.prototype = shape(name, site.type, self.input, size, out, site.is_like_c, other)
        given = f"{options.cell_code} {options.supplied_code} {options.signature or ''}".strip()
        self.local = site.local.avoiding(signatures.names(f"{given} {self.input} {size}"))
        is_plain = calls.noexcept if calls else not (given or self._may_not_return())
        is_modern_header = site.standalone and site.dialect.at_least("c++17")
        self.noexcept: bool = is_plain and is_modern_header and shape.may_be_constexpr
        self.constexpr = signature.is_constexpr if signature else self.noexcept

    def _may_not_return(self) -> bool:
        """Whether it may throw, or every input ends in `abort`, so that no call is a constant."""
        enum, unknown = self.site.enum, self.options.unknown
        if unknown and unknown.action == "abort":
            return not any(map(enum.by_column[self.options.column].cell, enum.listed))
        return unknown is not None and unknown.action == "throw"

    @property
    def parameters(self) -> list[str]:
        """Those of the signature, or else the input."""
        return self.signature.parameter_names if self.signature else [self.input]

    @property
    def takes_the_enum(self) -> bool:
        """Whether its input surely has the enum's type, and is no plain number."""
        enum = self.site.enum
        if self.signature is None or (enum.kind == "class" and not enum.flags):
            return True
        declared = self.signature.declaration_of(self.input) or self.input
        if not enum.is_type:
            words = signatures.names(declared) - {self.input, "const", "std"}
            return words == signatures.names(self.site.type) - {"std"}
        return unqualified(enum.name) in signatures.names(declared)

    @property
    def may_call_helpers(self) -> bool:
        """A CUDA device function may not, nor may a C function that is inline and not static."""
        words = signatures.names(self.signature.head) if self.signature else set()
        if "__device__" in words:
            return False
        dialect = self.site.dialect
        if not dialect.cpp:
            return "inline" not in words or "static" in words
        if dialect.at_least("c++17"):
            return True
        # Before C++17, a class cannot define a table, and a device cannot read a header's.
        return ("static" if dialect.fragment else "constexpr") not in words

    def expand(self, text: str) -> str:
        site = self.site
        return self.options.expand(text, site.enum, site.dialect, self.input, site.for_review)

    def supplied(self, text: str, value: Expression = "") -> Supplied:
        if isinstance(value, str) and value and not value.startswith("{"):
            value = operand(value)
        return Supplied(self.expand(text).split(INSIDE), value)

    def wrapped(self, cell: Expression, is_operand: bool = False) -> Expression:
        """The cell in the user's `wrap`, if there is one. It is then a string literal."""
        if not self.options.wrap:
            return cell
        assert isinstance(cell, StringLiteral)
        # A // comment would swallow the rest of the line.
        wrap = syntax.with_block_comments(self.expand(self.options.wrap))
        outline = syntax.without_literals(wrap).replace('""', INSIDE).replace(INSIDE, "text")
        parts = (f"({wrap})" if is_operand and operand(outline) != outline else wrap).split(INSIDE)
        literals = [syntax.wrapped_literal(cell.text, *around) for around in pairwise(parts)]
        return Wrapped(parts, literals, cell.text)

    def publish(self, body: Statements, stub: Statements | None = None) -> None:
        """Define the function, and declare it where the output has a header.

        `stub` is the body of an inline stand-in, for when the item's condition is false.
        """
        if self._is_left_out:
            return
        site, front, options = self.site, self.site.front, self.options
        signature, prototype = self.signature, self.prototype
        if signature:
            front.include(*signatures.includes(signature.text), always=True)
            head = Head("", signature.text)
        else:
            front.include(*prototype.includes, *prototype.other.includes, always=True)
            specifiers = "constexpr" if self.constexpr else _linkage(site.file)
            head = Head(specifiers, prototype, self.noexcept)
        if options.cell_code or (signature and signature.defaults) or (stub and options.wrap):
            # The user's code in the declaration may name anything that the enum's header has.
            front.file.needs_definition.add(site.enum)
        site.file.functions.append((site.enum, prototype.name, head))
        if options.prologue:
            body = [self.supplied(options.prologue), *body]
        doc = self._doc()
        if front.file.is_header and not (signature and signature.is_member):
            self._declare(doc, head, stub)
            doc = None
            head = Head("", signature.for_definition) if signature else head
        site.add("definitions", Function(doc, head, body, self.local))

    def _declare(self, doc: Code | None, head: Head, stub: Statements | None) -> None:
        site, front, signature = self.site, self.site.front, self.signature
        exported = head
        if site.header and site.export:
            exported = self._head_with(site.export, signature and signature.text)
        declaration = FunctionDeclaration(doc, exported)
        if stub is None or not front.condition:
            front.add("declarations", declaration)
            return
        if not (signature.is_inline if signature else self.constexpr):
            head = self._head_with(_linkage(front.file), signature and signature.without_attributes)
        fallback = Function(None, head, [Discard(self.parameters), *stub], self.local)
        front.under(None).add("declarations", Stubbed(front.condition, declaration, fallback))

    def _head_with(self, specifiers: str, signature: str | None) -> Head:
        if signature:
            return Head("", signatures.with_specifiers(signature, specifiers))
        return Head(specifiers, self.prototype)

    def _doc(self) -> Code | None:
        if self.options.doc:
            return Comment(self.expand(self.options.doc))
        if self.signature or not self.prototype.doc:
            return None
        words = vars(self.prototype) | {"column": self.options.column}
        return Comment(self.prototype.doc.format_map(words))


def _linkage(file: FileBuilder) -> str:
    if not file.is_header:
        return ""
    return "inline" if file.dialect.cpp else "static inline"


def choices(enum: Enum, column: str, one_a_line: bool) -> str:
    """A literal with the first texts that surely parse, for a message."""
    given = enum.by_column[column].given
    texts = [given[m.word].text for m in enum.listed if m.word in given and not m.condition]
    if len(texts) > _MOST_CHOICES:
        texts = [*texts[:_MOST_CHOICES], "..."]
    if one_a_line and texts:
        return "\n".join(map(string_literal, [texts[0], *(f", {text}" for text in texts[1:])]))
    return string_literal(", ".join(texts))
