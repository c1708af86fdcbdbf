"""Public functions: their parameters, linkage and declarations, and what the user supplies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import Template
from typing import Literal, NamedTuple

from enumsmith.model import LABEL_COLUMN, Column, Enum, all_of
from enumsmith.naming import unqualified
from enumsmith.targets.c import signatures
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
from enumsmith.targets.c.syntax import (
    Dialect,
    Include,
    literal_prefixes,
    operand,
    prefixed_literal,
    string_literal,
    with_block_comments,
    without_literals,
)

UnknownAction = Literal["text", "cell", "member", "code", "abort", "throw"]

_MOST_CHOICES = 20


class Unknown(NamedTuple):
    """What a function does with an input that it does not know."""

    action: UnknownAction
    argument: str = ""


@dataclass(frozen=True)
class FunctionOptions:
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
    def given_input(self) -> str:
        return self.input or self.usual_input

    @property
    def supplied_code(self) -> str:
        code = self.unknown.argument if self.unknown and self.unknown.action == "code" else ""
        return f"{self.prologue or ''} {code} {self.found or ''} {self.wrap or ''}".strip()

    def for_column(self, column: Column, usual_name: str) -> "FunctionOptions":
        code = ""
        if column.type.kind == "code":
            own = (cell.text for cell in (*column.given.values(), column.default) if cell)
            code = " ".join([column.type.name, *own])
        return replace(self, usual_name=usual_name, column=column.name, cell_code=code)

    def expand(
        self, text: str, enum: Enum, dialect: Dialect, input_: str = "", for_review: bool = False
    ) -> str:
        """`$value`, `$cell` and `$text` become INSIDE, since they differ from case to case."""
        words = {"type": dialect.type_of(enum), "name": enum.stem, "column": self.column}
        words["short_name"] = unqualified(enum.name)
        words |= {"value": INSIDE, "cell": INSIDE, "text": INSIDE}
        if "choices" in text and self.column in enum.by_column:
            words["choices"] = choices(enum, self.column, for_review)
        return Template(text).substitute(words, input=input_ or self.given_input).strip("\n")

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
        if signature:
            input_, size, out = options.given_input, options.size or "size", shape.usual_out
        else:
            free = site.local.avoiding(signatures.names(options.cell_code))
            input_ = options.input or free[options.usual_input]
            others = free.avoiding({input_})
            size, out = others["size"], others[shape.usual_out]
        self.prototype = shape(name, site.type, input_, size, out, site.is_like_c, other)
        mentioned = f"{options.cell_code} {options.supplied_code} {options.signature}"
        mentioned += f" {input_} {size}"
        self.local = site.local.avoiding(signatures.names(mentioned))
        throws = options.unknown is not None and options.unknown.action == "throw"
        is_plain = not (signature or options.supplied_code or options.cell_code or throws)
        # Where every input ends in `abort`, no call could be a constant.
        if options.unknown and not any(
            map(site.enum.by_column[options.column].cell, site.enum.listed)
        ):
            is_plain = is_plain and options.unknown.action != "abort"
        self.noexcept: bool = (
            (calls.noexcept if calls else is_plain)
            and shape.may_be_constexpr
            and site.standalone
            and site.dialect.at_least("c++17")
        )
        self.constexpr = signature.is_constexpr if signature else self.noexcept

    @property
    def input(self) -> str:
        return self.prototype.input

    @property
    def parameters(self) -> list[str]:
        """Those of the signature, or else the input."""
        return [*self.signature.parameter_names] if self.signature else [self.input]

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

    @property
    def may_index_tables(self) -> bool:
        """Not with a plain number: converted to the enum, it could be cut short and then match."""
        return self.takes_the_enum and self.may_call_helpers and not self.options.wrap

    def expand(self, text: str) -> str:
        site = self.site
        return self.options.expand(text, site.enum, site.dialect, self.input, site.for_review)

    def supplied(self, text: str, value: Expression = "") -> Supplied:
        if isinstance(value, str) and value and not value.startswith("{"):
            value = operand(value)
        return Supplied(self.expand(text).split(INSIDE), value)

    def wrapped(self, cell: Expression, is_operand: bool = False) -> Expression:
        """The cell in the user's `wrap`, if there is one. It is then a string literal."""
        wrap = self.options.wrap
        return _wrapped_literal(self.expand(wrap), cell, is_operand) if wrap else cell

    def publish(self, body: Statements, stub: Statements | None = None) -> None:
        """Define the function, and declare it where the output has a header.

        `stub` is the body of an inline stand-in, for when the item's condition is false.
        """
        if self._is_left_out:
            return
        site, signature = self.site, self.signature
        site.front.include(*self._includes(), always=True)
        if (
            self.options.cell_code
            or (signature and signature.defaults)
            or (stub and self.options.wrap)
        ):
            # The user's code in the declaration may name anything that the enum's header has.
            site.front.file.needs_definition.add(site.enum)
        site.file.functions.append((site.enum, self.prototype.name, self._head()))
        if self.options.prologue:
            body = [self.supplied(self.options.prologue), *body]
        if not (site.header or site.file.is_header) or (signature and signature.is_member):
            site.add("definitions", Function(self._doc(), self._head(), body, self.local))
            return
        self._declare(stub)
        head = Head("", signature.for_definition) if signature else self._head()
        site.add("definitions", Function(None, head, body, self.local))

    def _declare(self, stub: Statements | None) -> None:
        site, front = self.site, self.site.front
        head = self._head()
        if site.header and site.export:
            if self.signature:
                head = Head("", signatures.with_specifiers(self.signature.text, site.export))
            else:
                head = head.changed(specifiers=site.export)
        declaration = FunctionDeclaration(self._doc(), head)
        if stub is not None and front.condition:
            body = [Discard(self.parameters), *stub]
            fallback = Function(None, self._stub_head(), body, self.local)
            front.under(None).add("declarations", Stubbed(front.condition, declaration, fallback))
        else:
            front.add("declarations", declaration)

    def _includes(self) -> Sequence[Include]:
        if self.signature:
            return signatures.includes(self.signature.text)
        return [*self.prototype.includes, *self.prototype.other.includes]

    def _doc(self) -> Code | None:
        if self.options.doc:
            return Comment(self.expand(self.options.doc))
        if self.signature or not self.prototype.doc:
            return None
        return Comment(
            self.prototype.doc.format(**vars(self.prototype), column=self.options.column)
        )

    def _head(self) -> Head:
        if self.signature:
            return Head("", self.signature.text)
        specifiers = "constexpr" if self.constexpr else _linkage(self.site.file)
        return Head(specifiers, self.prototype, self.noexcept)

    def _stub_head(self) -> Head:
        linkage = _linkage(self.site.front.file)
        if not self.signature:
            return self._head() if self.constexpr else Head(linkage, self.prototype)
        if self.signature.is_inline:
            return self._head()
        return Head("", signatures.with_specifiers(self.signature.without_attributes, linkage))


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


def _wrapped_literal(wrap: str, literal: Expression, is_operand: bool) -> Wrapped:
    """`wrap` has INSIDE where the literal goes."""
    assert isinstance(literal, StringLiteral)
    wrap = with_block_comments(wrap)  # A // comment would swallow the rest of the line.
    outline = without_literals(wrap).replace('""', INSIDE).replace(INSIDE, "text")
    if is_operand and operand(outline) != outline:
        wrap = f"({wrap})"
    parts = wrap.split(INSIDE)
    literals = [prefixed_literal(literal.text, prefix) for prefix in literal_prefixes(parts)]
    return Wrapped(parts, literals, literal.text)
