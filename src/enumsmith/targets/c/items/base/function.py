"""What the items share whose function a schema can name, sign and fill in."""

import re
from collections.abc import Iterator
from typing import ClassVar

from enumsmith.diagnostics import quote
from enumsmith.lookup import Strategy
from enumsmith.model import Enum, Symbol
from enumsmith.naming import is_identifier
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import why_columns_lack
from enumsmith.schema.shapes import ActionShape, Choice, Entry, Fields, Key, Record, Text
from enumsmith.targets.c.code.functions import FunctionOptions, PublicFunction, Unknown
from enumsmith.targets.c.code.nodes import Statements
from enumsmith.targets.c.code.statements import Abort
from enumsmith.targets.c.language import signatures
from enumsmith.targets.c.language.dialect import STDLIB, Dialect
from enumsmith.targets.c.language.names import Locals
from enumsmith.targets.c.language.signatures import Signature
from enumsmith.targets.c.language.syntax import C_KEYWORDS, CPP_KEYWORDS, GNU_KEYWORDS
from enumsmith.targets.c.options import platform_macros, rules
from enumsmith.targets.c.options.output import IF, CItem, COutput, OptionError

_TEMPLATE = Text(rules.template)
FUNCTION_OPTIONS = (
    FOR,
    IF,
    Key("name", _TEMPLATE, "The function's name."),
    Key("doc", _TEMPLATE, "The function's doc comment."),
    Key("signature", _TEMPLATE, "The whole signature, used as written."),
    Key("input", Text(rules.code), "The parameter's name; with 'signature', an expression."),
    Key("prologue", _TEMPLATE, "Statements that open the body."),
)


TEXT_COLUMN = Key("column", Text(), "A column of text, in place of the label.")


def unknown_option(answers: list[Key], description: str, elsewhere: dict[str, str]) -> Key:
    """`answers` are the forms in which the schema gives the function's result itself."""
    code = Key("code", Text(rules.unknown_code), "Statements to run.")
    forms = Record(*answers, code, elsewhere=elsewhere.get)
    return Key("unknown", ActionShape(Choice("abort", "throw"), forms), description)


class FunctionItem(CItem):
    usual_name: ClassVar[str]
    usual_input: ClassVar[str] = "value"
    column_options = ("column",)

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
    def converts_members(self) -> bool:
        return not (self.function.signature and self.strategy in ("switch", "chain", "strcmp"))

    def warnings(self, output: COutput) -> Iterator[OptionError]:
        if self.function.signature:
            return
        for name in self._function_names(output.dialect):
            if owner := platform_macros.owner(name):
                message = f"{owner} defines {quote(name)} as a macro, which breaks the function"
                yield OptionError("name", message, "give it another 'name'")
            elif name in GNU_KEYWORDS:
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
        keywords = CPP_KEYWORDS if output.dialect.cpp else C_KEYWORDS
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
            yield OptionError(
                "signature", "this constexpr function needs c++14", "set 'language: c++14'"
            )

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


def why_no_columns(enum: Enum, options: Fields) -> str | None:
    """For an item with a function for each column: without `for`, one of them is enough."""
    named = options.values("column")
    if "for" not in options and any(name in enum.by_column for name in named):
        return None
    if not named and not enum.columns[1:]:
        return "lacks columns"
    return why_columns_lack(enum, named)


def abort_or_code(function: PublicFunction, unknown: Unknown) -> Statements:
    """The unknown path where it is the user's code, or `abort`."""
    if unknown.action == "abort":
        function.site.include(STDLIB)
        return [Abort()]
    return [function.supplied(unknown.argument)]
