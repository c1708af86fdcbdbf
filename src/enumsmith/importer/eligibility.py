"""What a table's keys and its enum must be, to be imported. Each check may raise Unsupported."""

import re
from collections.abc import Callable, Hashable

from enumsmith.csource.constants import INT
from enumsmith.csource.source_file import EnumDecl, SourceFile
from enumsmith.csource.tokens import Tokens, is_within, stream, texts
from enumsmith.diagnostics import quote, quote_label
from enumsmith.importer import plain_tables, stability
from enumsmith.importer.edits import comments
from enumsmith.model import INTEGER_TYPES
from enumsmith.naming import fold_case
from enumsmith.tables import roles
from enumsmith.tables.analysis import array_layout, comparisons
from enumsmith.tables.syntax import arrays, functions
from enumsmith.tables.syntax.definitions import FunctionDef, Unsupported
from enumsmith.tables.table import Skeleton, Table, TableRow


def judge(table: Table, *, is_named: bool) -> None:
    """If its function is not to be replaced, its outcome says why. `is_named` is by --table."""
    table.is_from_own_list = plain_tables.is_from_own_list(table)
    if skeleton := table.skeleton:
        try:
            check_directives(table.file)
            stability.check(table)
            comments.check_copies(table)
            if not is_named:
                plain_tables.check(table, skeleton)
        except Unsupported as why:
            table.outcome = why.with_traceback(None)


def check_directives(file: SourceFile) -> None:
    """The reader takes one that follows a comment for code, so no place in the file is sure."""
    text = file.source.text
    for token in stream(text, directives=True) if re.search(r"\*/[ \t]*#", text) else ():
        if token.text == "#":
            reason = "its file has a directive that does not start its line"
            raise Unsupported(file.source.at_offset(token.start), reason, "move the comment away")


def admit(table: Table) -> None:
    """Leaves the table with only the rows that can be reached."""
    if isinstance(table.outcome, Unsupported):
        _check_labels_only(table, table.outcome)
    if not any(row.cell for row in table.rows):
        raise Unsupported(table.at, "no cell of it could be tied to an enumerator")
    _check_keys(table)
    _drop_hidden_rows(table)
    if table.skeleton:
        _check_casts(table, table.skeleton)
        _check_equality(table, table.skeleton)


def _check_labels_only(table: Table, not_imported: Unsupported) -> None:
    """Where no function can be replaced, texts that are surely their members' can be taken."""
    enum = table.enum
    if table.why_uncertain and table.function is None:
        raise Unsupported(*table.why_uncertain)
    if not (enum and enum.name and enum.scope.public and table.is_text):
        raise not_imported
    is_clear = not (table.has_unnamed_keys or any(row.lacks_break for row in table.rows))
    is_own = all(row.key[-1] in enum.by_name for row in table.rows)
    is_whole = not (table.embedded and (table.why_uncertain or table.numbers))
    is_reader = table.array and table.function  # The array itself gives the labels.
    if is_reader or not (is_clear and is_own and is_whole):
        raise not_imported
    if table.array and table.offset is not None and not _fits_its_enum(table, enum):
        raise Unsupported(table.at, "it is not certain which label is whose")
    if table.array and any(_is_wrapped(entry) for entry in table.array.entries):
        raise Unsupported(table.at, "its labels are wide, or are wrapped in a call")


def _is_wrapped(entry: Tokens) -> bool:
    return any(token.text == "(" for token in entry[1:]) and "make_pair" not in texts(entry)


def _fits_its_enum(table: Table, enum: EnumDecl) -> bool:
    """An array in order that is too short or too long has most likely drifted."""
    assert table.array
    positions, sentinels = array_layout.positions(enum), roles.sentinels(enum)
    first = table.offset or 0
    wanted = {n for name, n in positions.items() if name not in sentinels and n >= first}
    covered = set(range(first, first + len(table.array.entries)))
    return wanted <= covered and len(covered - set(positions.values())) <= 1


def _check_keys(table: Table) -> None:
    enum = table.enum
    if enum and enum.scope.template:
        raise Unsupported(table.at, "its enum is a member of a class template")
    if enum and not all(row.key[-1] in enum.by_name for row in table.rows):
        table.enum = enum = None  # A macro hides the members, so they are taken as they are spelt.
    if enum and table.replaced and _has_other_declaration(enum, table.replaced):
        if table.array:
            raise Unsupported(table.at, "its enum is declared in several branches of an #if")
        table.enum = enum = None
    if enum is None and len({row.key[:-1] for row in table.rows}) > 1:
        raise Unsupported(table.at, "its cases are not all of one enum")


def _has_other_declaration(enum: EnumDecl, function: FunctionDef) -> bool:
    """Whether the function may be compiled with another declaration of the enum."""
    if is_within(function.branches, enum.branches):
        return False
    others = (e for e in enum.file.enums if e is not enum and e.path == enum.path)
    return any(enum.name or enum.by_name.keys() & other.by_name.keys() for other in others)


def are_distinct(table: Table) -> bool:
    """Whether it is known which of its keys are equal."""
    enum = table.enum
    if enum is None:
        return False
    return not enum.why_no_numbers or all(member.notation == "counted" for member in enum.members)


def _drop_hidden_rows(table: Table) -> None:
    skeleton = table.skeleton

    def value(row: TableRow) -> Hashable:
        return table.enum.by_name[row.key[-1]].value if table.enum else row.key

    def text(row: TableRow) -> Hashable:
        return fold_case(row.label or "") if table.ignore_case else row.label

    is_strict = bool(skeleton and skeleton.needs_distinct)
    if is_strict and (table.array or not table.parses):
        if not are_distinct(table):
            raise Unsupported(table.at, "the first match may not win, if two of its keys are equal")
        arguments = arrays.template_arguments(table.array.type) if table.array else []
        is_keyed_by_text = bool(arguments) and comparisons.is_string_type(arguments[0])
        if not is_keyed_by_text or not table.parses:
            _first_of_each(table, value, is_strict)
    table.rows = _first_of_each(table, text if table.parses else value, is_strict)


def _first_of_each(
    table: Table, key: Callable[[TableRow], Hashable], is_strict: bool
) -> list[TableRow]:
    kept: dict[Hashable, TableRow] = {}
    for row in table.rows:
        first = kept.setdefault(key(row), row)
        if first is row:
            continue
        what = quote_label(row.label or "") if table.parses else quote(row.key[-1])
        if first.condition or row.condition:
            raise Unsupported(row.at, f"what {what} gives depends on an #if")
        if is_strict:
            raise Unsupported(row.at, f"it repeats the key of {what}, and the first may not win")
        table.hidden_rows.append(row)
    return list(kept.values())


def _check_equality(table: Table, skeleton: Skeleton) -> None:
    name = table.enum.name if table.enum else None
    if skeleton.compares and name in table.file.overloads.get("==", ()):
        raise Unsupported(table.at, f"'{name}' may have an 'operator==' of its own")


def _check_casts(table: Table, skeleton: Skeleton) -> None:
    enum = table.enum
    is_scoped = enum is not None and enum.kind == "class"
    if table.parses and is_scoped and table.array and functions.type_name(table.type) is None:
        raise Unsupported(table.at, "it does not return the enum's own type")
    # The designators of an array were worked out, and only those that the input reaches are rows.
    is_worked_out = table.array and not (
        enum or skeleton.compares or table.parses or skeleton.needs_distinct
    )
    if not skeleton.casts or is_worked_out:
        return
    if enum is None or enum.why_no_numbers:
        raise Unsupported(table.at, "it converts its keys, whose numbers are not known")
    kinds = list(skeleton.casts)
    if is_scoped and not table.parses:
        # The cases name the members, so the input must first become the enum.
        assert table.function
        if enum.name in table.function.variables:
            raise Unsupported(table.at, f"a variable in it hides the type {quote(enum.name)}")
        given = functions.integer_type(table.function, table.type)
        underlying = INTEGER_TYPES.get(enum.underlying or INT.name)
        if not (given and underlying and given.bits <= underlying.bits):
            raise Unsupported(table.at, f"its input may not fit in {quote(enum.name)}")
        kinds.append(given)
    for row in table.rows:
        number = enum.by_name[row.key[-1]].number or 0
        if not all(kind.lowest <= number <= kind.highest for kind in kinds):
            raise Unsupported(row.at, f"a conversion changes the number of {quote(row.key[-1])}")
