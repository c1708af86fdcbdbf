"""The tree of code, from expressions to whole files, as typed data for the templates.

Each subclass of Code is rendered by the macro of the same name, in the template that it names.
"""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from enumsmith.model import Goal
from enumsmith.targets.c.syntax import Dialect, Include, Locals
from enumsmith.targets.target import PlannedFile

if sys.version_info >= (3, 11):
    from typing import Self, dataclass_transform
else:
    from typing_extensions import Self, dataclass_transform


# Marks where other code goes into a text. No text of a schema can hold it.
INSIDE = "\0"


@dataclass_transform(eq_default=False)
class Code:
    """A subclass declares its fields as a dataclass does, and mypy checks its uses as such.

    A real dataclass compiles its methods at import, which for all of these would slow every run.
    """

    template: ClassVar[str]
    declares: ClassVar[bool] = False  # As a statement, it starts with a declaration.
    _fields: ClassVar[list[str]] = []

    def __init_subclass__(cls, template: str = "") -> None:
        if template:
            cls.template = template
        hints = inspect.get_annotations(cls)
        own = [name for name in hints if getattr(hints[name], "__origin__", None) is not ClassVar]
        cls._fields = list(dict.fromkeys(cls._fields + own))

    def __init__(self, *values: object, **named: object) -> None:
        for index, value in enumerate(values):
            setattr(self, self._fields[index], value)
        if named:
            vars(self).update(named)

    def changed(self, **named: object) -> Self:
        return type(self)(**vars(self) | named)


Expression = Code | str
Statements = Sequence[Code]
ResultCode = Callable[[Expression], Statements]  # From a result to the statements that return it.


class Line(NamedTuple):
    """A term of a sum, an enumerator in a list, or the like. It may stand under an #if."""

    text: str
    condition: str | None = None


class Call(Code, template="statements.j2"):
    function: str
    arguments: Sequence[Expression]


class Cast(Code, template="statements.j2"):
    type: str
    value: Expression


class Element(Code, template="statements.j2"):
    array: str
    index: str


class StringLiteral(Code, template="statements.j2"):
    text: str


class Supplied(Code, template="statements.j2"):
    """The user's own statements, with `value` between each two parts."""

    parts: Sequence[str]
    value: Expression = ""


class Return(Code, template="statements.j2"):
    value: Expression = ""


class Break(Code, template="statements.j2"):
    pass


class Abort(Code, template="statements.j2"):
    pass


class Discard(Code, template="statements.j2"):
    """Keeps the compiler from warning that these are unused."""

    names: Sequence[str]


class Comment(Code, template="statements.j2"):
    text: str


class Arm(NamedTuple):
    cases: Sequence[Expression]
    body: Statements
    condition: str | None = None


class Switch(Code, template="statements.j2"):
    input: Expression
    arms: Sequence[Arm]
    default: Statements | None = None
    braced_default: bool = False  # A declaration cannot follow `default:`.


class Unformatted(Code, template="statements.j2"):
    """Tables and lists, which keep the layout that their templates give them."""

    tables: Statements


class TypeName(NamedTuple):
    """A type, cut where a declared name would stand: `void (*` and `)(int)`."""

    before: str
    after: str = ""
    includes: tuple[Include, ...] = ()


NO_TYPE = TypeName("")


class Prototype(Code):
    """The names in a function's head. Each shape of head is a subclass."""

    name: str
    type: str  # The enum's.
    input: str
    size: str
    out: str
    out_by_pointer: bool
    other: TypeName = NO_TYPE  # What a getter gives, or a finder takes.

    usual_input: ClassVar[str] = "value"
    usual_out: ClassVar[str] = "out"
    doc: ClassVar[str] = ""  # May hold the fields' names in braces.
    includes: ClassVar[tuple[Include, ...]] = ()
    may_be_constexpr: ClassVar[bool] = True

    @classmethod
    def usual(cls, name: str, enum_type: str, local: Locals, in_c: bool) -> "Prototype":
        input_, out = local[cls.usual_input], local[cls.usual_out]
        return cls(name, enum_type, input_, local["size"], out, in_c)

    @property
    def target(self) -> str:
        """The object that `out` stands for."""
        return f"*{self.out}" if self.out_by_pointer else self.out


class Head(Code, template="function.j2"):
    specifiers: str
    prototype: Expression
    noexcept: bool = False


class FunctionDeclaration(Code, template="function.j2"):
    doc: Code | None
    head: Head


class Function(Code, template="function.j2"):
    doc: Code | None
    head: Head
    body: Statements
    local: Locals  # What `$name` means in the templates of its body.


class BlockDelimiters(Code):
    """Code that goes around other code. Its macro marks that code's place with `inside`."""


class Block(NamedTuple):
    bracket: BlockDelimiters
    content: "Sequence[Code | Block]"


@dataclass(eq=False)
class CFile(PlannedFile):
    """A planned file: pieces of code, and the brackets around them."""

    name: str
    preamble: str | None
    dialect: Dialect
    local: Locals
    content: Sequence[Code | Block]
    formatted: bool
    optimize: Goal
    block_comments: bool

    def comment(self, line: str) -> str:
        return f"/* {line} */" if self.block_comments else f"// {line}"
