"""An output in C or C++: what its items must supply, and how its keys are read and checked.

A rule says what one kind of C text in a schema may hold. It gives the problem and its fix, or None.
"""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property
from string import Template
from types import MappingProxyType
from typing import ClassVar, Literal, NamedTuple

from enumsmith.diagnostics import Position, Report, did_you_mean, quote
from enumsmith.model import Enum, Item, Output, Role, Schema, Symbol, all_of, with_header
from enumsmith.naming import is_identifier
from enumsmith.schema.keys import FOR
from enumsmith.schema.language import EnumsByName, columns_exist, covered_enums, why_columns_lack
from enumsmith.schema.rules import file_name, identifier
from enumsmith.schema.shapes import (
    Boolean,
    Choice,
    Entry,
    Fields,
    Key,
    ListOf,
    Located,
    Problem,
    Text,
)
from enumsmith.targets.c.builder import FileBuilder, LeftOut, Site
from enumsmith.targets.c.syntax import (
    CPP_KEYWORDS,
    DEFAULT_STANDARD,
    LITERAL_PREFIXES,
    STANDARDS,
    Dialect,
    Locals,
    Standard,
    without_literals,
)

OutputKind = Literal["header", "source", "fragment"]

OUTPUT_KINDS: dict[str, OutputKind] = {
    **dict.fromkeys([".h", ".hh", ".hpp", ".hxx"], "header"),
    **dict.fromkeys([".c", ".cc", ".cpp", ".cxx"], "source"),
    ".inc": "fragment",
}

PLACEHOLDERS = ("type", "name", "short_name", "input", "column")

# The platforms' macros that people also choose as enumerators. <windows.h> has thousands more.
_PLATFORM_MACROS = {
    "<windows.h>": """
        ABSOLUTE ALTERNATE APIENTRY CALLBACK CDECL CONST DELETE DIFFERENCE ERROR ERROR_SUCCESS
        FALSE FAR IGNORE IN INFINITE MAX_PATH NEAR NO_ERROR NOERROR OPAQUE OPTIONAL OUT
        PASCAL PURE READ_CONTROL RELATIVE S_FALSE S_OK STRICT SYNCHRONIZE THIS TRANSPARENT TRUE
        VOID WAIT_FAILED WAIT_TIMEOUT WINAPI WINDING cdecl far interface near pascal""",
    "the C library": """
        BIG_ENDIAN BUFSIZ BYTE_ORDER EOF INFINITY LITTLE_ENDIAN NAN NULL errno stderr stdin
        stdout""",
    "gcc, in its default mode,": "linux unix",
}
_MACRO_OWNERS = {name: owner for owner, names in _PLATFORM_MACROS.items() for name in names.split()}


class Phase(IntEnum):
    """Items are planned in this order, so that a later one can reuse the tables of an earlier."""

    VALUE_ARRAYS = auto()
    PARSERS = auto()
    OTHERS = auto()
    CELL_LOOKUPS = auto()


class OptionError(NamedTuple):
    option: str  # Empty for the item itself.
    message: str
    hint: str | None = None
    at: Position | None = None  # Where the error is, if not at the option.


def code_rule(text: str) -> Problem | None:
    return None if text.strip() else ("is empty", "leave the key out")


def condition_rule(text: str) -> Problem | None:
    text = text.strip()
    if text.startswith("#"):
        return "is a directive", "give the condition alone, as in defined(X)"
    if re.search(r"[\n\r]|//|/\*|\\$", text) or text.count("(") != text.count(")"):
        return "is no condition", "write one line with balanced brackets and no comment"
    return code_rule(text)


def namespace_rule(text: str) -> Problem | None:
    for part in text.split("::") if text else ():
        if not is_identifier(part):
            return "is no namespace", "write identifiers joined by '::', as in a::b"
        if part in CPP_KEYWORDS:
            return f"holds the keyword '{part}'", None
    return None


def found_code_rule(text: str, placeholder: str = "value") -> Problem | None:
    if "return" not in text or not re.search(rf"\$\{{?{placeholder}\b", text):
        hint = f"as in: *out = ${placeholder}; return 0;"
        return f"must use ${placeholder}, and then return", hint
    return placeholder_rule(text, (*PLACEHOLDERS, placeholder))


def unknown_code_rule(text: str) -> Problem | None:
    return placeholder_rule(text, (*PLACEHOLDERS, "choices"))


def wrap_rule(text: str) -> Problem | None:
    if problem := placeholder_rule(text, (*PLACEHOLDERS, "text")):
        return problem
    marked = Template(text).safe_substitute(text="\0")
    bare = without_literals(marked)
    if "\0" not in marked:
        return "must use $text", "it stands for the string literal, as in _($text)"
    if bare.count("\0") != marked.count("\0") or '"' in bare.replace('""', ""):
        hint = '$text brings its own quotes; to add to it, write "[" $text "]"'
        return "has $text in a literal or a comment, or a quote that is not closed", hint
    for prefix in re.findall(r"(\w+)\0", bare):
        if prefix not in LITERAL_PREFIXES:
            hint = "a prefix is L, u, U or u8; a call needs (...)"
            return f"puts '{prefix}' on the literal", hint
    is_balanced = all(bare.count(left) == bare.count(right) for left, right in ("()", "[]", "{}"))
    if re.search(r"^\s*return\b|;\s*$", bare) or not is_balanced:
        return "is no expression", "balance its brackets, and write no 'return' or ';'"
    return None


def placeholder_rule(text: str, known: tuple[str, ...] = PLACEHOLDERS) -> Problem | None:
    hint = (
        "use $type, $name, $short_name, $input or $column, with braces as in ${name}_str; "
        "$$ is a dollar sign"
    )
    for found in Template.pattern.finditer(text):
        name = found["named"] or found["braced"]
        if name and name not in known:
            near = None if "_" in name else did_you_mean(f"${name}", (f"${p}" for p in known))
            return f"holds the unknown placeholder '${name}'", near or hint
        if found["invalid"] is not None:
            return "holds a '$' that starts no placeholder", hint
    return code_rule(text)


def include_rule(text: str) -> Problem | None:
    if not re.fullmatch(r'<[^<>"\n\r]+>|"[^<>"\n\r]+"|[^<>"#\n\r]+', text):
        return "is no header name", "write a/b.h or <a/b.h>"
    return None


IF = Key("if", Text(condition_rule), "A preprocessor condition around the item.")
OUTPUT_KEYS = (
    Key("header", Text(file_name), "For a source file: a header to write too."),
    Key("includes", ListOf(Text(include_rule), may_be_empty=True), "Further includes, in order."),
    Key("include_guard", Text(identifier), "The guard's macro, or 'pragma'."),
    Key("include_as", Text(include_rule), "How generated files spell the include of its header."),
    Key("export", Text(code_rule), "A macro for each declaration that the source file defines."),
    Key("block_comments", Boolean(), "Write no // comment, as a C90 project needs."),
    Key("fragment", Boolean(), "Write a fragment, whatever the suffix."),
    Key("forward_declare", Boolean(), "Have the 'header' declare enums ahead, not include them."),
    Key("language", Choice(*STANDARDS), "The output's language, in place of the schema's."),
)


class CItem(Item, ABC):
    """A subclass is all there is to know about one item. An instance is one entry of `emit`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    options: ClassVar[tuple[Key, ...]] = (FOR, IF)
    cpp_only: ClassVar[bool] = False
    column_options: ClassVar[tuple[str, ...]] = ()  # Those that name columns.
    phase: ClassVar[Phase] = Phase.OTHERS
    serves: ClassVar[str | None] = None  # The outputs of the item of this name include its own.
    wrap: str | None = None  # The user's code around each string literal.
    left_out: LeftOut = MappingProxyType({})
    own_namespace: str | None = None  # That of its public names, if they belong to no enum.
    schema_namespace = ""  # Where code goes that belongs to no one enum.

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry.at, enums, entry.fields.keys)
        self.condition = entry.fields.stripped("if")

    @classmethod
    def variant(cls, options: Fields) -> "type[CItem]":
        """The class for an entry with these options."""
        return cls

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        """Why the item cannot cover this enum. Without `for`, such an enum is left out."""
        if cls.cpp_only and not enum.is_type:
            return "is plain constants, with no type to overload on"
        return why_columns_lack(enum, (name for name, _ in cls.named_columns(options)))

    @classmethod
    def named_columns(cls, options: Fields) -> list[Located]:
        named = []
        for option in cls.column_options:
            if isinstance(options.get(option), str):
                named.append(options.found[option])
            else:
                named += options.located(option)
        return named

    @property
    def public_condition(self) -> str | None:
        """The condition under which its public names exist."""
        return self.condition

    @property
    def has_constexpr_signature(self) -> bool:
        return False

    @property
    def converts_members(self) -> bool:
        """Whether its code may hold members in the enum's type, and not only in the user's."""
        return True

    def errors(self, output: "COutput") -> Iterator[OptionError]:
        """The options that do not go together, or not with this output or these enums."""
        if self.cpp_only and not output.dialect.cpp:
            hint = "put it in an output of its own with 'language: c++17'"
            yield OptionError("", f"'{self.name}' is for C++, and {quote(output.name)} is C", hint)

    def warnings(self, output: "COutput") -> Iterator[OptionError]:
        """What may work, but is probably not meant."""
        yield from ()

    def hiding_errors(self, local: Locals) -> Iterator[OptionError]:
        """The names in its options that would hide others, or be hidden."""
        yield from ()

    @abstractmethod
    def symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        """The public names that it defines for one enum."""

    @abstractmethod
    def plan(self, site: Site) -> None:
        """Add its code and includes for one enum."""

    def kept_symbols(self, enum: Enum, dialect: Dialect) -> list[Symbol]:
        symbols = self.symbols(enum, dialect)
        return [one for one in symbols if self.left_out.get((enum, one.name), "") is not None]

    def plan_file(self, file: FileBuilder, served: list[str]) -> None:
        """Add its code that belongs to no enum. `served` are the headers that it `serves`."""

    def symbol(self, enum: Enum, role: Role, name: str, overload: str | None = None) -> Symbol:
        at = self.place("signature" if "signature" in self.places else "name")
        condition = all_of(enum.condition, self.public_condition)
        return Symbol(at, role, name, enum.namespace, enum, overload, condition)


@dataclass(frozen=True, eq=False)
class COutput(Output):
    items: Sequence[CItem]
    kind: OutputKind
    standard: Standard
    header: str | None  # The header that goes with a source file.
    header_at: Position
    includes: tuple[str, ...]
    include_guard: str | None
    include_as: str | None
    export: str
    block_comments: bool
    forward_declare: bool
    interface_noun = "header"

    @cached_property
    def dialect(self) -> Dialect:
        return Dialect(self.standard)

    @property
    def interface(self) -> str | None:
        return self.name if self.kind == "header" else self.header

    @cached_property
    def symbols(self) -> list[Symbol]:
        """The public names of its items. Do not ask before their `left_out` is set."""
        dialect, interface = self.dialect, self.interface
        in_c_header = self.kind == "header" and not dialect.cpp
        fragment = self.name if self.kind == "fragment" and not self.header else None
        return [
            symbol._replace(
                overload=symbol.overload if dialect.cpp else None,
                interface=interface,
                fragment=fragment,
                internal=symbol.internal or (in_c_header and symbol.role != "macro"),
            )
            for item in self.items
            for enum in item.enums
            for symbol in item.kept_symbols(enum, dialect)
        ]

    @property
    def includes_only_enum_headers(self) -> bool:
        return not self.includes and (self.kind != "fragment" or self.header is not None)

    @property
    def is_included_back(self) -> bool:
        """Whether the header of one of its enums may include it."""
        name = posixpath.basename(self.interface or "")
        return any(name in enum.included_outputs for enum in self.enums)

    @property
    def files(self) -> list[tuple[str, Position]]:
        return [*super().files, (self.header, self.header_at)] if self.header else super().files

    def for_header(self, stem: str) -> "COutput":
        return replace(
            self,
            name=with_header(self.name, stem),
            header=self.header and with_header(self.header, stem),
            include_as=self.include_as and with_header(self.include_as, stem),
            pattern=self.interface,
        )


def c_outputs(schema: Schema) -> list[COutput]:
    return [output for output in schema.outputs if isinstance(output, COutput)]


def serving(outputs: Sequence[COutput]) -> list[COutput]:
    """Those with an item that `serves` another."""
    return [output for output in outputs if any(item.serves for item in output.items)]


def servers_of(output: COutput, servers: Sequence[COutput]) -> list[COutput]:
    """Those of the `serving` outputs that it includes."""
    wanted = {item.name for item in output.items} - {item.serves for item in output.items}
    return [one for one in servers if any(item.serves in wanted for item in one.items)]


def read_output(
    entry: Entry,
    schema_standard: str | None,
    enums: EnumsByName,
    item_class: Callable[[str], type[CItem]],
    report: Report,
) -> COutput | None:
    name, at, fields = entry
    standard = fields.get("language", schema_standard)
    is_fragment = fields.get("fragment", False)
    kind = "fragment" if is_fragment else OUTPUT_KINDS[_suffix(name)]
    # A fragment is in the language of the file that includes it, which its suffix need not say.
    is_free = is_fragment and (standard or _suffix(name) not in (".c", ".h"))
    if not (fields.has_errors or is_free or _suits_language(name, at, standard, report)):
        return None
    header = fields.get("header")
    bare = COutput(
        at,
        posixpath.normpath(name),
        preamble=fields.get("preamble"),
        items=(),
        kind=kind,
        standard=standard or DEFAULT_STANDARD,
        header=header and posixpath.normpath(header),
        header_at=fields.place("header"),
        includes=fields.values("includes"),
        include_guard=fields.get("include_guard"),
        include_as=fields.get("include_as"),
        block_comments=fields.get("block_comments", False),
        forward_declare=fields.get("forward_declare", False),
        export=fields.stripped("export") or "",
    )
    if not fields.has_errors:
        _check_keys(fields, bare, report)
    items = [
        _read_item(item_class(item.name), item, bare, enums, report)
        for item in fields.values("emit")
    ]
    return replace(bare, items=[item for item in items if item])


def _read_item(
    kind: type[CItem], entry: Entry, output: COutput, enums: EnumsByName, report: Report
) -> CItem | None:
    kind = kind.variant(entry.fields)
    if not columns_exist(kind.named_columns(entry.fields), enums, report):
        return None

    def why_left(enum: Enum) -> str | None:
        return kind.why_unsupported(enum, entry.fields) or _why_out_of_reach(enum, output)

    item = kind(entry, covered_enums(entry, enums, why_left, report) if FOR in kind.options else ())
    for enum in filter(None, enums.values()) if item.enums and "for" not in entry.fields else ():
        if reason := _why_out_of_reach(enum, output):
            message = f"{quote(output.name)} leaves out {quote(enum.full_name)}: it {reason}"
            report.warning(enum.at, message, "name the other enums in 'for', or this one in 'skip'")
    item.schema_namespace = enums.namespace
    if entry.fields.has_errors:
        return None
    for option, message, hint, at in item.errors(output):
        report.error(at or item.place(option), message, hint)
    for option, message, hint, at in item.warnings(output):
        report.warning(at or item.place(option), message, hint)
    return item


def _why_out_of_reach(enum: Enum, output: COutput) -> str | None:
    if enum.source_file and output.interface:
        return f"stands in {enum.source_file}, which is no header, and so needs a fragment (.inc)"
    if enum.unnamed_in is None or (output.kind == "fragment" and not output.header):
        return None
    # Each file has a type of its own, and no other can reopen a namespace inside an unnamed one.
    if output.kind != "header":
        return "stands in an unnamed namespace, and so needs a header or a fragment"
    if len(enum.namespace) > len(enum.unnamed_in):
        return "stands in a namespace inside an unnamed one, and so needs a fragment (.inc)"
    return None


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1]


def _suits_language(name: str, at: Position, language: str | None, report: Report) -> bool:
    suffix = _suffix(name)
    if language is None and suffix in (".c", ".h"):
        hint = "add 'language: c', or a C++ standard such as 'language: c++17'"
        report.error(at, f"{quote(name)} needs the schema to say its 'language'", hint)
    elif suffix == ".c" and language != "c":
        hint = "set 'language: c', or end the name in .cpp"
        report.error(at, f"{quote(name)} is a C file, but its 'language' is {language}", hint)
    elif suffix not in (".c", ".h", ".inc") and language == "c":
        hint = "give this output 'language: c++17', or end the name in .c or .h"
        report.error(at, f"{quote(name)} is a C++ file, but its 'language' is c", hint)
    else:
        return True
    return False


def _check_keys(fields: Fields, output: COutput, report: Report) -> None:
    def refuse(key: str, message: str, hint: str | None = None) -> None:
        if key in fields.keys:
            report.error(fields.keys[key], message, hint)

    name, add_header = quote(output.name), "add 'header', or leave it out"
    if output.header is None:
        hint = "leave it out: inline functions need no export" if output.interface else add_header
        refuse(
            "export", f"'export' is for a source file with a 'header', and {name} has none", hint
        )
    elif output.kind == "header":
        refuse("header", f"'header' is for source files, and {name} is a header")
    elif OUTPUT_KINDS.get(_suffix(output.header)) != "header":
        message = f"{quote(output.header)} is no header's name"
        report.error(output.header_at, message, "end it in .h, .hh, .hpp or .hxx")
    else:
        _suits_language(output.header, output.header_at, output.standard, report)
    if output.kind == "fragment" and not fields.get("fragment"):
        hint = "leave the key out, or change the suffix"
        refuse("fragment", f"{name} is a fragment by its suffix", hint)
    if output.forward_declare and output.header is None:
        message = f"'forward_declare' needs a 'header', and {name} has none"
        refuse("forward_declare", message, "emit a source file with a 'header'")
    elif output.forward_declare and not output.dialect.cpp:
        message = f"{name} is C, which cannot declare an enum ahead"
        refuse("forward_declare", message, "leave 'forward_declare' out")
    if output.interface is None:
        for key in ("include_guard", "include_as"):
            refuse(key, f"'{key}' is for headers, and {name} has none", add_header)
        if output.includes and output.kind == "fragment":
            hint = "put them in the file that includes the fragment"
            refuse("includes", "a fragment has no 'includes'", hint)


def macro_owner(name: str) -> str | None:
    return _MACRO_OWNERS.get(name)


def warn_of_platform_macros(enum: Enum, allowed: tuple[str, ...], report: Report) -> None:
    for member in enum.members:
        name = member.identifier
        if (owner := macro_owner(name)) and name not in allowed:
            report.warning(
                member.at,
                f"{owner} defines {quote(name)} as a macro, which would break the enum",
                "give the enum a 'prefix', or the member an 'identifier'; "
                f"to keep the name, add 'allow_macros: [{name}]' to the enum",
            )
