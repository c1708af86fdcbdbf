"""The item `getter`: a function for each column, from a member to its cell."""

from collections.abc import Iterator
from functools import partial

from enumsmith.diagnostics import Error
from enumsmith.model import Cell, Column, Enum, Member
from enumsmith.schema.columns import check_exists, read_cell
from enumsmith.schema.keys import CELL
from enumsmith.schema.shapes import Key, ListOf, Text
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_value import ColumnLookup, FromValueHead
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.items import base
from enumsmith.targets.c.lookup_tables import cell_literal, cell_type
from enumsmith.targets.c.nodes import Cast, Code, Discard, Expression, Line, Return, Statements
from enumsmith.targets.c.options import COutput, OptionError, Phase, found_code_rule
from enumsmith.targets.c.syntax import STDINT

_ZEROS = {"text": "<unknown>", "bool": "false", "char": "\0", "integer": "0", "real": "0"}
_WORD_BITS = 64
_FOUND = Text(partial(found_code_rule, placeholder="cell"))


class MaskBits(Code, template="items/getter.j2"):
    enumerators: list[Line]
    wraps: bool


class BitTest(Code, template="items/getter.j2"):
    mask: str
    input: str
    lowest: str | None  # The enumerator, unless all numbers are from 0 to 63.


class IfBit(Code, template="items/getter.j2"):
    test: BitTest
    body: Statements


class WidthCheck(Code, template="items/getter.j2"):
    name: str
    type: str
    bytes: int


class Getter(base.ColumnItem, base.FromValueItem):
    name = usual_name = "getter"
    summary = "A function from a value to its cell, for each column."
    options = (
        *base.FROM_VALUE_OPTIONS,
        Key("column", ListOf(Text()), "The columns. Default: all."),
        base.unknown_option(
            [Key("cell", CELL, "The cell to give."), base.TEXT_ANSWER],
            "What to do with a value that has no cell.",
            {"member": "a getter takes {cell: ...}"},
        ),
        Key("found", _FOUND, "With 'signature': statements that return $cell."),
        Key("otherwise", CELL, "The cell that a stub gives when 'if' is false."),
    )
    signature_options = (("found", "the default getter returns the cell"),)
    phase = Phase.CELL_LOOKUPS

    def columns(self, enum: Enum) -> list[Column]:
        return super().columns(enum) if self.named else enum.columns[1:]

    def functions(self, enum: Enum) -> list[FunctionOptions]:
        functions = []
        for column in self.columns(enum):
            doc = self.function.doc or (column.doc and column.doc.replace("$", "$$"))
            functions.append(self.function.for_column(column, column.name)._replace(doc=doc))
        return functions

    def errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().errors(output)
        unknown = self.function.unknown
        for column in (column for enum in self.enums for column in self.columns(enum)):
            if self.wrap and column.type.kind != "text":
                message = f"'wrap' needs text, and '{column.name}' holds {column.type.name}"
                yield OptionError("wrap", message, "name only columns of text in 'column'")
            elif not (unknown or column.default or column.type.kind in _ZEROS):
                yield OptionError(
                    "column",
                    f"the getter of '{column.name}' needs 'unknown', "
                    f"since {column.type.name} has no zero to give for any other value",
                    "add 'unknown: {cell: ...}', {code: ...} or abort, "
                    "or give the column a 'default'",
                )
            elif unknown and unknown.action == "text" and column.type.kind != "text":
                message = f"'{column.name}' holds {column.type.name}, not text"
                yield OptionError("unknown", message, "write {cell: ...}")
            else:
                try:
                    self._answer(column)
                    self._stub_answer(column)
                except Error as failure:
                    for fault in failure.diagnostics:
                        yield OptionError("", fault.message, fault.hint, fault.at)

    def _answer(self, column: Column) -> Cell | None:
        """The cell for any other value, unless that runs code."""
        unknown = self.function.unknown
        if unknown is None:
            return column.default or read_cell(column, _ZEROS[column.type.kind], self.at)
        if unknown.action in ("cell", "text"):
            return self._given(column, unknown.argument, "unknown", self.condition)
        return None

    def _stub_answer(self, column: Column) -> Cell | None:
        if self.otherwise is None:
            return None
        return self._given(column, self.otherwise, "otherwise", None)

    def _given(self, column: Column, text: str, option: str, condition: str | None) -> Cell:
        cell = read_cell(column, text, self.place(option))
        check_exists(column, cell, condition)
        return cell

    def plan_column(self, site: Site, column: Column, options: FunctionOptions) -> None:
        function = PublicFunction(site, options, FromValueHead, other=cell_type(column, site))
        if options.found and column.type.kind != "code":
            function.site.include(*function.prototype.other.includes, always=True)
        answer, stub = self._answer(column), self._stub_answer(column)
        stub_body = stub and _return_cell(function, column, cell_literal(column, stub, site.front))
        function.publish(self._body(function, column, answer), stub_body)
        _check_width(function.site, column, [answer, stub])

    def _body(self, function: PublicFunction, column: Column, answer: Cell | None) -> Statements:
        site, found = function.site, partial(_return_cell, function, column)
        if answer:
            fallback = found(cell_literal(column, answer, site))
        else:
            fallback = base.unknown_path(function, base.ThrowNumber(site.enum, function.input))
        helpers, may_index = Helpers(site), self.may_index_tables(function)
        lookup = ColumnLookup(helpers, column, self.strategy, self.default_case, may_index, answer)
        cells = {member: cell for member in site.enum.listed if (cell := column.cell(member))}
        if column.type.kind == "bool" and lookup.algorithm == "table" and _fits_bit_mask(site):
            true_for = [member for member, cell in cells.items() if cell.value]
            test = _bit_test(function, f"{column.name}_mask", true_for)
            is_true = found(Cast("bool", test) if function.options.found else test)
            if answer and not answer.value:
                return is_true
            has_cell = _bit_test(function, f"has_{column.name}_mask", list(cells))
            return [IfBit(has_cell, is_true), *fallback]
        body = lookup.statements(function.input, function.local, fallback, found)
        if function.options.found and not answer and all(member.condition for member in cells):
            return [Discard(function.parameters), *body]
        return body


def _return_cell(function: PublicFunction, column: Column, cell: Expression) -> Statements:
    cell = function.wrapped(cell, is_operand=bool(function.options.found))
    if not function.options.found:
        return [Return(cell)]
    if column.type.integer:  # Without the cast, the cell's type would depend on the strategy.
        cell = Cast(function.prototype.other.before, cell)
    return [function.supplied(function.options.found, cell)]


def _fits_bit_mask(site: Site) -> bool:
    """Whether each member can be one bit of a word, as when all lie within 64 of each other."""
    numbers, lowest = site.numbers(site.enum.listed), _mask_base(site)
    is_close = max(numbers) - min(numbers) < _WORD_BITS and not (lowest and lowest.condition)
    return is_close and not site.dialect.may_turn_negative(site.enum)


def _mask_base(site: Site) -> Member | None:
    """The lowest member, unless all numbers are from 0 to 63."""
    numbers = site.numbers(site.enum.listed)
    is_from_zero = min(numbers) >= 0 and max(numbers) < _WORD_BITS
    return None if is_from_zero else site.enum.listed[numbers.index(min(numbers))]


def _bit_test(function: PublicFunction, role: str, members: list[Member]) -> BitTest:
    """Whether the input is one of `members`."""
    site, helpers, lowest = function.site, Helpers(function.site), _mask_base(function.site)
    site.include(STDINT)
    bits, word = MaskBits(site.enumerators(members), wraps=bool(lowest)), site.dialect.uint(64)
    mask = helpers.once((role, "mask"), lambda: helpers.constant("rows", role, word, bits, ""))
    return BitTest(helpers.use(mask), function.input, lowest and site.enumerator(lowest))


def _check_width(site: Site, column: Column, answers: list[Cell | None]) -> None:
    """Stop the compile where `int` or `size_t` is too narrow for the cells."""
    kind = column.type.integer
    if kind is None or kind.name not in ("int", "unsigned", "unsigned int", "size_t"):
        return
    numbers = [
        int(cell.value) for cell in (*column.given.values(), column.default, *answers) if cell
    ]
    bits = max(((~n if n < 0 else n).bit_length() + kind.signed for n in numbers), default=0)
    if bits > 16:
        name = site.private.fresh_outside(f"{site.enum.stem}_{column.name}_fits_its_type")
        site.add("checks", WidthCheck(name, cell_type(column, site).before, 8 if bits > 32 else 4))
