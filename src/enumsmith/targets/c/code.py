"""Pieces of code, as typed data for the templates.

Each subclass of Code is rendered by the macro of the same name, in the template that it names.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from enumsmith.targets.c.dialect import Include
from enumsmith.targets.c.names import Locals

if sys.version_info >= (3, 11):
    from typing import Self, dataclass_transform
else:
    from typing_extensions import Self, dataclass_transform

INSIDE = "\0"  # No text of a schema can hold it.


@dataclass_transform(eq_default=False)
class Code:
    """Every subclass is a dataclass."""

    template: ClassVar[str]
    declares: ClassVar[bool] = False  # As a statement, it starts with a declaration.

    def __init_subclass__(cls, template: str = "") -> None:
        if template:
            cls.template = template

    def __new__(cls, *fields: object, **named_fields: object) -> Self:
        if "__dataclass_fields__" not in vars(cls):
            _make_dataclass(cls)
        return super().__new__(cls)


def _make_dataclass(cls: type) -> None:
    """On first use, since making them all would slow every start, and a run uses few."""
    for each in reversed(cls.__mro__[: cls.__mro__.index(Code)]):
        if "__dataclass_fields__" not in vars(each):
            each.__doc__ = each.__doc__ or each.__name__  # Or one is made, which is slow too.
            dataclass(each, eq=False, repr=False)


Expression = Code | str
Statements = Sequence[Code]
HandOver = Callable[[Expression], Statements]  # From a result to the statements that return it.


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


class Unformatted(Code, template="statements.j2"):
    """Tables and lists, which keep the layout that their templates give them."""

    tables: Statements
