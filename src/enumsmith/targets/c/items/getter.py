"""The item `getter`: a function for each column, from a member to its cell."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from enumsmith.diagnostics import Error
from enumsmith.model import Cell, Column, Enum
from enumsmith.schema.columns import check_exists, read_cell
from enumsmith.schema.keys import CELL
from enumsmith.schema.shapes import Entry, Fields, Key, ListOf, Text
from enumsmith.targets.c.builder import Helpers, Site
from enumsmith.targets.c.by_value import IfBit, ValueLookup, bit_test, fits_bit_mask
from enumsmith.targets.c.cells import ColumnCells, cell_literal, cell_type, check_cell_width
from enumsmith.targets.c.functions import FunctionOptions, PublicFunction
from enumsmith.targets.c.items.base import (
    FROM_VALUE_OPTIONS,
    TEXT_ANSWER,
    FromValueItem,
    unknown_exit,
    unknown_option,
    why_no_columns,
)
from enumsmith.targets.c.nodes import (
    Cast,
    Discard,
    Expression,
    Prototype,
    ResultCode,
    Return,
    Statements,
)
from enumsmith.targets.c.options import COutput, OptionError, Phase, found_code_rule

_ZEROS = {"text": "<unknown>", "bool": "false", "char": "\0", "integer": "0", "real": "0"}


class GetterHead(Prototype, template="items/getter.j2"):
    pass


class Getter(FromValueItem):
    name = usual_name = "getter"
    summary = "A function from a value to its cell, for each column."
    options = (
        *FROM_VALUE_OPTIONS,
        Key("column", ListOf(Text()), "The columns. Default: all."),
        unknown_option(
            [Key("cell", CELL, "The cell to give."), TEXT_ANSWER],
            "What to do with a value that has no cell.",
            {"member": "a getter takes {cell: ...}"},
        ),
        Key(
            "found",
            Text(partial(found_code_rule, placeholder="cell")),
            "With 'signature': statements that return $cell.",
        ),
        Key("otherwise", CELL, "The cell that a stub gives when 'if' is false."),
    )
    phase = Phase.CELL_LOOKUPS

    def __init__(self, entry: Entry, enums: tuple[Enum, ...]) -> None:
        super().__init__(entry, enums)
        self.named = entry.fields.values("column")

    @classmethod
    def why_unsupported(cls, enum: Enum, options: Fields) -> str | None:
        return why_no_columns(enum, options)

    def columns(self, enum: Enum) -> list[Column]:
        if not self.named:
            return enum.columns[1:]
        return [enum.by_column[name] for name in self.named if name in enum.by_column]

    def functions(self, enum: Enum) -> list[FunctionOptions]:
        functions = []
        for column in self.columns(enum):
            doc = self.function.doc or (column.doc and column.doc.replace("$", "$$"))
            functions.append(replace(self.function.for_column(column, column.name), doc=doc))
        return functions

    def default_errors(self, output: COutput) -> Iterator[OptionError]:
        yield from super().default_errors(output)
        if self.function.found:
            hint = "the default getter returns the cell"
            yield OptionError("found", "'found' needs a 'signature'", hint)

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
                    yield from (
                        OptionError("", d.message, d.hint, d.at) for d in failure.diagnostics
                    )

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

    def plan(self, site: Site) -> None:
        for column, options in zip(self.columns(site.enum), self.functions(site.enum), strict=True):
            self._plan_column(site.reading(column), column, options)

    def _plan_column(self, site: Site, column: Column, options: FunctionOptions) -> None:
        function = PublicFunction(site, options, GetterHead, other=cell_type(column, site))
        if options.found and column.type.kind != "code":
            function.site.include(*function.prototype.other.includes, always=True)
        stub = self._stub_answer(column)
        stub_body = None
        if stub:
            stub_body = _return_cell(function, column, cell_literal(column, stub, site.front))
        function.publish(self._body(function, column), stub_body)
        check_cell_width(column, filter(None, [self._answer(column), stub]), function.site)

    def _body(self, function: PublicFunction, column: Column) -> Statements:
        site, answer = function.site, self._answer(column)
        found = partial(_return_cell, function, column)
        if answer:
            fallback = found(cell_literal(column, answer, site))
        else:
            assert self.function.unknown
            fallback = unknown_exit(function, self.function.unknown)
        lookup = ValueLookup(
            Helpers(site),
            ColumnCells(column, answer),
            self.strategy,
            self.default_case,
            function.may_index_tables,
        )
        if column.type.kind == "bool" and lookup.algorithm == "table" and fits_bit_mask(site):
            return _by_mask(function, column, answer, found, fallback)
        body = lookup.statements(function.input, function.local, found, fallback)
        is_ever_found = answer or any(column.cell(m) and not m.condition for m in site.enum.listed)
        if function.options.found and not is_ever_found:
            return [Discard(function.parameters), *body]
        return body


def _return_cell(function: PublicFunction, column: Column, cell: Expression) -> Statements:
    cell = function.wrapped(cell, is_operand=bool(function.options.found))
    if not function.options.found:
        return [Return(cell)]
    if column.type.integer:  # Without the cast, the cell's type would depend on the strategy.
        cell = Cast(function.prototype.other.before, cell)
    return [function.supplied(function.options.found, cell)]


def _by_mask(
    function: PublicFunction,
    column: Column,
    answer: Cell | None,
    found: ResultCode,
    fallback: Statements,
) -> Statements:
    helpers = Helpers(function.site)
    known = {m: cell for m in function.site.enum.listed if (cell := column.cell(m))}
    true_for = [member for member, cell in known.items() if cell.value]
    test = bit_test(helpers, f"{column.name}_mask", true_for, function.input)
    is_true = found(Cast("bool", test) if function.options.found else test)
    if answer and not answer.value:
        return is_true
    has_cell = bit_test(helpers, f"has_{column.name}_mask", known, function.input)
    return [IfBit(has_cell, is_true), *fallback]
