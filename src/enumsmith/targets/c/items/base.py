"""The base classes of items, and the code that those of each kind share."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from enumsmith.diagnostics import did_you_mean, quote
from enumsmith.lookup import Strategy
from enumsmith.model import GLOBAL, LABEL_COLUMN, Column, Enum, Matching, Symbol
from enumsmith.naming import is_identifier
from enumsmith.schema import shapes
from enumsmith.schema.keys import FOR, LABEL
from enumsmith.schema.language import why_columns_lack
from enumsmith.schema.shapes import Boolean, Choice, Entry, Fields, Key, ListOf, Text
from enumsmith.targets.c import flags, options, signatures, syntax
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_text import ParserHead, SetOut, TextLookup
from enumsmith.targets.c.by_value import ColumnLookup, ToStringHead
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction, Unknown
from enumsmith.targets.c.nodes import (
    Abort,
    Call,
    Code,
    Expression,
    Prototype,
    Return,
    Statements,
    TypeName,
)
from enumsmith.targets.c.options import IF, CItem, COutput, OptionError
from enumsmith.targets.c.signatures import Signature
from enumsmith.targets.c.syntax import Dialect, Locals, namespace_qualifier

_CHARACTER_TYPES = {"L": "wchar_t", "u": "char16_t", "U": "char32_t", "u8": "char8_t"}

_TEMPLATE = Text(options.placeholder_rule)
FUNCTION_OPTIONS = (
    FOR,
    IF,
    Key("name", _TEMPLATE, "The function's name."),
    Key("doc", _TEMPLATE, "The function's doc comment."),
    Key("signature", _TEMPLATE, "The whole signature, used as written."),
    Key("input", Text(options.code_rule), "The parameter's name; with 'signature', an expression."),
    Key("prologue", _TEMPLATE, "Statements that open the body."),
)

TEXT_COLUMN = Key("column", Text(), "A column of text, in place of the label.")
TEXT_ANSWER = Key("text", LABEL, "The text to print.")
FROM_VALUE_OPTIONS = (
    *FUNCTION_OPTIONS,
    Key("strategy", Choice("auto", "switch", "chain", "table"), "How the cell is found."),
    Key("default_case", Boolean(), "Put the 'unknown' code under 'default:' of a switch."),
    Key("wrap", Text(options.wrap_rule), "Code around each string literal, which is $text."),
)

MATCH_OPTIONS = (
    Key("match", ListOf(Choice("identifier", "label")), "The spellings accepted, in order."),
    Key("ignore_case", Boolean(), "ASCII letters match in either case."),
)


def unknown_option(answers: list[Key], description: str, elsewhere: dict[str, str]) -> Key:
    """`answers` are the forms in which the schema gives the function's result itself."""
    code = Key("code", Text(options.unknown_code_rule), "Statements to run.")
    forms = shapes.Record(*answers, code, elsewhere=elsewhere.get)
    return Key("unknown", shapes.ActionShape(Choice("abort", "throw"), forms), description)


TO_TEXT_OPTIONS = (
    *FROM_VALUE_OPTIONS,
    TEXT_COLUMN,
    unknown_option(
        [TEXT_ANSWER],
        "What to do with a value that has no label.",
        dict.fromkeys(["member", "cell"], "a to-string function takes {text: ...}"),
    ),
)

TO_VALUE_OPTIONS = (
    *FUNCTION_OPTIONS,
    unknown_option(
        [Key("member", Text(), "The word to return.")],
        "With 'signature': what to do with an input that stands for no member.",
        {"text": "a parser takes {member: Word}", "cell": "a finder takes {member: Word}"},
    ),
    Key("found", Text(options.found_code_rule), "With 'signature': statements that return $value."),
)


class NumberCode(Code):
    """Code that shows a value as a number, beside its type's name."""

    enum: Enum
    value: str

    @property
    def signed(self) -> bool | None:
        """None if the enum's real type may not be the one that the schema assumes."""
        if self.enum.is_type and not self.enum.has_known_type:
            return None
        return self.enum.underlying.highest < 2**63


class ThrowNumber(NumberCode, template="statements.j2"):
    pass


class FormatNumber(NumberCode, template="statements.j2"):
    """Writes `Color(42)` to the local `number`: one text, so that a width pads it as one field."""

    declares = True


class OptionalHead(Prototype, template="by_text.j2"):
    includes = (syntax.OPTIONAL,)


class ToOptional(Code, template="by_text.j2"):
    callee: Prototype
    input: str
    is_view: bool


class TypeAlias(Code, template="statements.j2"):
    name: str
    type: str


class FunctionItem(CItem):
    """An item whose function a schema can name, sign and fill in."""

    usual_name: ClassVar[str]
    usual_input: ClassVar[str] = "value"
    column_options = ("column",)
    # The options that need a `signature`, each with the reason.
    signature_options: ClassVar[tuple[tuple[str, str], ...]] = ()

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        fields = entry.fields
        self.strategy: Strategy = fields.get("strategy", "auto")
        if isinstance(fields.get("column"), str):
            self.text_column = fields.get("column")
        self.wrap = fields.stripped("wrap")
        self.function = FunctionOptions(
            self.usual_name,
            self.usual_input,
            name=fields.stripped("name"),
            doc=fields.get("doc"),
            signature=fields.stripped("signature"),
            input=fields.stripped("input"),
            size=fields.stripped("size"),
            prologue=fields.get("prologue"),
            found=fields.stripped("found"),
            wrap=self.wrap,
            unknown=Unknown(*fields.get("unknown")) if "unknown" in fields else None,
            column=self.text_column,
        )

    def functions(self, enum: Enum) -> list[FunctionOptions]:
        """One for each function that it gives the enum."""
        return [self.function]

    def _function_names(self, dialect: Dialect) -> list[str]:
        return [f.name_for(enum, dialect) for enum in self.enums for f in self.functions(enum)]

    @property
    def has_constexpr_signature(self) -> bool:
        return "constexpr" in signatures.names(self.function.signature or "")

    @property
    def converts_members(self) -> bool:
        return not (self.function.signature and self.strategy in ("switch", "chain", "strcmp"))

    def warnings(self, output: COutput) -> Iterator[OptionError]:
        if self.function.signature:
            return
        for name in self._function_names(output.dialect):
            if owner := options.macro_owner(name):
                message = f"{owner} defines {quote(name)} as a macro, which breaks the function"
                yield OptionError("name", message, "give it another 'name'")
            elif name in syntax.GNU_KEYWORDS:
                message = f"'{name}' is a keyword to gcc and clang, in their default mode"
                yield OptionError("name", message, "give the function another 'name'")

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        function = self.function
        if not output.dialect.cpp and function.unknown and function.unknown.action == "throw":
            yield OptionError("unknown", "C cannot 'throw'", "use 'abort', or {code: ...}")
        if function.signature is None:
            yield from self.default_errors(output)
            return
        signature = signatures.read(function.signature)
        if signature is None or function.signature.endswith((";", "{", "}")):
            hint = "write it up to the body, as in: const char* name_of($type value)"
            message = f"{quote(function.signature)} is no function signature"
            yield OptionError("signature", message, hint)
        else:
            yield from self.signature_errors(output, signature)

    def default_errors(self, output: COutput) -> Iterator[OptionError]:
        """The errors of a function that has no `signature`."""
        keywords = syntax.CPP_KEYWORDS if output.dialect.cpp else syntax.C_KEYWORDS
        input_ = self.function.input
        if input_ and not is_identifier(input_):
            message = f"'input' names a parameter, and {quote(input_)} is no identifier"
            yield OptionError("input", message, "an expression needs a 'signature'")
        elif input_ in keywords:
            yield OptionError("input", f"'{input_}' is a keyword")
        for name in self._function_names(output.dialect):
            if name in keywords and self.function.name:
                yield OptionError("name", f"the 'name' {quote(name)} is a keyword")
            elif name in keywords:
                message = f"the function would be called {quote(name)}, which is a keyword"
                yield OptionError("", message, "give it a 'name', such as is_$column")
            elif self.function.name and not is_identifier(name):
                hint = "for a member function, use 'signature'" if "::" in name else None
                yield OptionError("name", f"the 'name' {quote(name)} is no identifier", hint)
        for option, hint in self.signature_options:
            if getattr(self.function, option):
                yield OptionError(option, f"'{option}' needs a 'signature'", hint)

    def signature_errors(self, output: COutput, signature: Signature) -> Iterator[OptionError]:
        if self.function.name:
            message = "'name' cannot apply, because 'signature' holds the name"
            yield OptionError("name", message, "leave it out")
        if output.kind == "header" and not signature.is_inline:
            message = "in a header, a 'signature' must say inline, static or constexpr"
            yield OptionError("signature", message, "or emit it in a source file")
        names_input = re.search(r"\$\{?input", signature.text) or self.mentions(self.usual_input)
        if not (self.function.input or names_input):
            message = f"the 'signature' has no parameter called '{self.usual_input}'"
            yield OptionError("signature", message, "set 'input' to the parameter's name")
        if signature.is_constexpr and not output.dialect.at_least("c++14"):
            message = "this constexpr function needs c++14"
            yield OptionError("signature", message, "set 'language: c++14'")

    def mentions(self, name: str) -> bool:
        """Whether the signature or the prologue could declare `name`."""
        return name in signatures.names(f"{self.function.signature} {self.function.prologue}")

    def hiding_errors(self, local: Locals) -> Iterator[OptionError]:
        input_ = self.function.input
        if input_ and not self.function.signature and local.hides(input_):
            message = f"the parameter {quote(input_)} would hide another name of the schema"
            yield OptionError("input", message, "choose another 'input'")

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        found = []
        for function in self.functions(enum):
            signature = function.signature_for(enum, dialect)
            overload = signature.parameter_types if signature else self.usual_parameters(enum)
            symbol = self.symbol(enum, "function", function.name_for(enum, dialect), overload)
            internal = bool(signature and signature.may_be_static)
            found.append(
                symbol._replace(internal=internal, matching=self.matching, column=function.column)
            )
        return found

    def usual_parameters(self, enum: Enum) -> str:
        """What tells the function from its overloads, where it has no `signature`."""
        return enum.name if enum.is_type else enum.underlying.name

    def text_column_errors(self) -> Iterator[OptionError]:
        for enum in self.enums:
            column = enum.by_column[self.text_column]
            if column.type.kind != "text":
                message = f"'{self.name}' needs text, and '{column.name}' holds {column.type.name}"
                yield OptionError("column", message, "use a 'getter' or a 'finder'")


class ColumnItem(FunctionItem):
    """It has a function for each of several columns."""

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.named = entry.fields.values("column")

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        """Without `for`, one of the columns is enough."""
        named = options.values("column")
        if "for" not in options and any(name in enum.by_column for name in named):
            return None
        return why_columns_lack(enum, named) if named or enum.columns[1:] else "lacks columns"

    def columns(self, enum: Enum) -> list[Column]:
        return [enum.by_column[name] for name in self.named if name in enum.by_column]

    def plan(self, site: Site) -> None:
        for column, function in zip(
            self.columns(site.enum), self.functions(site.enum), strict=True
        ):
            self.plan_column(site.reading(column), column, function)

    @abstractmethod
    def plan_column(self, site: Site, column: Column, options: FunctionOptions) -> None: ...


class FromValueItem(FunctionItem):
    """A function from a value to its cell. With `otherwise`, it has a stub."""

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.default_case: bool | None = entry.fields.get("default_case")
        self.otherwise: str | None = entry.fields.get("otherwise")

    @property
    def public_condition(self) -> str | None:
        return self.condition if self.otherwise is None else None

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        if self.default_case and self.strategy in ("table", "chain"):
            hint = f"leave out 'strategy: {self.strategy}'"
            yield OptionError("default_case", "'default_case' needs a switch", hint)
        if self.wrap:
            yield from self._wrap_errors(self.wrap, output)
        for enum in self.enums:
            if self.strategy == "table" and enum.is_unverified and not enum.numbered:
                name = quote(enum.name)
                message = f"'strategy: table' needs the numbers of the external enum {name}"
                hint = "give its first member a 'value', or use 'strategy: switch'"
                yield OptionError("strategy", message, hint)
        if self.otherwise is not None and not self.condition:
            hint = "add the condition, or leave it out"
            yield OptionError("otherwise", "'otherwise' needs an 'if'", hint)
        if self.otherwise is not None and not output.interface:
            hint = "give the output a 'header'"
            yield OptionError("otherwise", "'otherwise' puts a stub in a header", hint)

    def warnings(self, output: COutput) -> Iterator[OptionError]:
        yield from super().warnings(output)
        for enum in self.enums if self.strategy == "table" else ():
            if enum.why_unnumbered:
                message = f"{quote(enum.name)} gets no table, since {enum.why_unnumbered}"
                yield OptionError("strategy", message, "leave out 'strategy'")

    def _wrap_errors(self, wrap: str, output: COutput) -> Iterator[OptionError]:
        if self.strategy == "table":
            message = "'wrap' needs a switch or a chain, where each literal stands by itself"
            yield OptionError("wrap", message, "leave out 'strategy: table'")
        for enum in self.enums:
            if enum.flags:
                message = f"'wrap' cannot apply to the flags {quote(enum.name)}"
                yield OptionError("wrap", message, "leave them out with 'for'")
        prefixed = re.fullmatch(r"(\w+)\$\{?text\}?", wrap)
        prefix = prefixed[1] if prefixed and not self.function.signature else None
        if prefix and (prefix != "u8" or output.dialect.at_least("c++20")):
            message = f"{prefix}\"...\" is no 'const char*', so this 'wrap' needs a 'signature'"
            yield OptionError("wrap", message, f"give one for {_CHARACTER_TYPES[prefix]}")

    def may_index_tables(self, function: PublicFunction) -> bool:
        """Not with a plain number: converted to the enum, it could be cut short and then match."""
        return function.takes_the_enum and function.may_call_helpers and not self.wrap


class ToTextItem(FromValueItem):
    """A function from a value to its text. Of flags, every combination has one."""

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        yield from self.text_column_errors()
        for enum in self.enums:
            for option in ("unknown", "default_case"):
                if enum.flags and option in self.places:
                    message = f"'{option}' cannot apply to the flags {quote(enum.name)}"
                    hint = "leave them out with 'for'"
                    yield OptionError(option, f"{message}, whose every value prints", hint)

    def lookup(self, function: PublicFunction) -> ColumnLookup:
        helpers, enum = Helpers(function.site), function.site.enum
        may_use_tables = enum.flags or self.may_index_tables(function)
        column = enum.by_column[self.text_column]
        return ColumnLookup(helpers, column, self.strategy, self.default_case, may_use_tables)

    def may_share_switch(self, lookup: ColumnLookup) -> bool:
        """Whether a helper can hold the cases, so that two functions do not each list them."""
        # An enum that no drift check names may be private to a class, out of a helper's reach,
        # and its `unknown` code may expect to stand in a switch.
        is_reachable = lookup.site.enum.numbered or lookup.site.enum.exhaustive
        is_plain = lookup.may_choose_shape and not (self.function.signature or self.wrap)
        return lookup.algorithm == "switch" and is_reachable and is_plain


class ToValueItem(FunctionItem):
    """A function from a cell to its member. By default it sets `out`, and says whether it did."""

    noun: ClassVar[str]

    def default_errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().default_errors(output)
        if self.function.unknown:
            message = f"a {self.noun} takes 'unknown' only with a 'signature'"
            yield OptionError("unknown", message, f"the default {self.noun} returns false")

    def signature_errors(self, output: COutput, signature: Signature) -> Iterator[OptionError]:
        yield from super().signature_errors(output, signature)
        unknown = self.function.unknown
        if not unknown:
            hint = "add 'unknown: {member: Word}', {code: ...}, abort or throw"
            message = f"a {self.noun} with a 'signature' needs 'unknown'"
            yield OptionError("signature", message, hint)
        elif unknown.action == "member":
            word = unknown.argument
            for enum in self.enums:
                if word not in enum.by_word:
                    message = f"{quote(word)} is no member of {quote(enum.name)}"
                    yield OptionError("unknown", message, did_you_mean(word, enum.by_word))
                elif enum.by_word[word].condition not in (None, self.condition):
                    message = f"{quote(word)} has an 'if', so it may not exist"
                    yield OptionError("unknown", message, "choose another")

    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        found = super().symbols(enum, dialect)
        for function in self.functions(enum):
            if name := self._optional_name(function, enum, dialect):
                found.append(self.symbol(enum, "function", name, "optional"))
        return found

    def _optional_name(self, function: FunctionOptions, enum: Enum, dialect: Dialect) -> str | None:
        if function.name or function.signature or not (dialect.at_least("c++17") and enum.is_type):
            return None
        return f"{enum.stem}_{function.usual_name}"

    def plan_optional(self, site: Site, callee: PublicFunction, key: TypeName) -> None:
        """The form that gives a std::optional, where there is one."""
        if name := self._optional_name(callee.options, site.enum, site.dialect):
            form = FunctionOptions(name, self.usual_input, input=self.function.input)
            function = PublicFunction(site, form, OptionalHead, callee, key)
            is_view = isinstance(callee.prototype, ParserHead)
            function.publish([ToOptional(callee.prototype, function.input, is_view)])


class MatchingItem(CItem):
    """An item that parses text."""

    matching: Matching

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        fields = entry.fields
        sources = fields.values("match") or ("label",)
        column = fields.get("column", LABEL_COLUMN)
        self.matching = Matching(sources, fields.get("ignore_case", False), column)


class AdapterItem(CItem):
    """An item that adapts an enum to a C++ library."""

    cpp_only = True

    def specialisation_errors(self, output: COutput) -> Iterator[OptionError]:
        in_fragment = output.kind == "fragment" and not output.header
        if in_fragment and any(enum.scope != GLOBAL for enum in self.enums):
            fault = "stands outside the enum's namespace, which a fragment cannot do"
            yield OptionError("", f"'{self.name}' {fault}", "emit it in a header")


def cpp17_errors(item: CItem, output: COutput) -> Iterator[OptionError]:
    if not output.dialect.at_least("c++17"):
        message = f"'{item.name}' needs C++17, and {quote(output.name)} is {output.standard}"
        hint = "give its output 'language: c++17', or with HEADERS in CMake, set CXX_STANDARD"
        yield OptionError("", message, hint)


def unknown_path(function: PublicFunction, throw: Code) -> Statements:
    """What follows an unknown input, unless the schema gives a cell for it."""
    site, unknown = function.site, function.options.unknown
    if unknown is None:
        return [Return("false")]
    if unknown.action == "member":
        return [Return(site.enumerator(site.enum.by_word[unknown.argument]))]
    if unknown.action == "throw":
        site.include(syntax.STDEXCEPT, syntax.STRING)
        return [throw]
    if unknown.action == "abort":
        site.include(syntax.STDLIB)
        return [Abort()]
    return [function.supplied(unknown.argument)]


def return_result(function: PublicFunction, value: Expression) -> Statements:
    if function.options.found:
        return [function.supplied(function.options.found, value)]
    return [Return(value) if function.signature else SetOut(function.prototype.target, value)]


def global_type(site: Site) -> str:
    """The enum's type, for code outside its namespace."""
    enum = site.enum
    if not (enum.is_unverified and enum.namespace):
        return site.dialect.type_of(enum, namespace_qualifier(enum))
    # The schema's `namespace` says only where the name can be used, not where it is declared.
    alias = site.private.fresh_outside(f"{enum.stem}_type")
    site.add("specialisations", TypeAlias(alias, site.type))
    return namespace_qualifier(enum) + alias


def usual_parser(site: Site, matching: Matching) -> str:
    """A parser with the usual signature: the public one, or else a helper."""
    helpers = Helpers(site)
    return helpers.once(matching, lambda: flags.parser(TextLookup(helpers, matching)))


def inline_parser(site: Site, matching: Matching) -> str:
    """A parser that the header's code can call in any namespace. Its tables stay in the source."""

    def publish() -> str:
        name = site.private.fresh_outside(f"{site.enum.stem}_parse")
        function = PublicFunction(site, FunctionOptions(name, "text"), ParserHead)
        arguments = [function.input, function.prototype.size, function.prototype.out]
        function.publish([Return(Call(usual_parser(site, matching), arguments))])
        return name

    if not site.header:
        return namespace_qualifier(site.enum) + usual_parser(site, matching)
    return namespace_qualifier(site.enum) + Helpers(site).once(
        ("for the header", matching), publish
    )


def inline_text(site: Site) -> Call:
    """The text of the local `value`, for the header's code: a string of flags, a label or null."""
    enum, value = site.enum, site.local["value"]
    lookup = ColumnLookup(Helpers(site), enum.labels)
    if enum.flags:
        text = Call(flags.to_string_helper(lookup), [flags.BitsOf(flags.bits(site), value)])
    else:
        text = lookup.text_or_null(value)

    def publish() -> Call:
        name = site.private.fresh_outside(f"{enum.stem}_text")
        shape = flags.FlagsStringHead if enum.flags else ToStringHead
        PublicFunction(site, FunctionOptions(name), shape).publish([Return(text)])
        return Call(name, [value])

    call = Helpers(site).once("text for the header", publish) if site.header else text
    return call.changed(function=namespace_qualifier(enum) + call.function)
