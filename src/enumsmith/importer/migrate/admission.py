"""What a table's keys and its enum must be, for its frame to hold. Each check may raise Left."""

from collections.abc import Callable, Hashable

from enumsmith.diagnostics import quote, quote_label
from enumsmith.importer import roles
from enumsmith.importer.forms import comparisons, placing
from enumsmith.importer.syntax import arrays, functions
from enumsmith.importer.syntax.constants import INT
from enumsmith.importer.syntax.found import FoundEnum, FoundFunction, Left
from enumsmith.importer.syntax.tokens import Tokens, texts
from enumsmith.importer.tables import FoundRow, FoundTable, Frame
from enumsmith.model.integers import INTEGER_TYPES
from enumsmith.model.naming import fold_case


def admit(table: FoundTable) -> None:
    """Leaves the table with only the rows that can be reached."""
    if isinstance(table.frame, Left):
        _check_labels_only(table, table.frame)
    if not any(row.cell for row in table.rows):
        raise Left(table.at, "no cell of it could be tied to an enumerator")
    _check_keys(table)
    _drop_hidden_rows(table)
    if isinstance(table.frame, Frame):
        _check_casts(table, table.frame)
        _check_equality(table, table.frame)


def _check_labels_only(table: FoundTable, left: Left) -> None:
    """Where no function can be replaced, texts that are surely their members' can be taken."""
    enum = table.enum
    is_listed = table.embedded or (table.function is None and table.array is not None)
    has_other_keys = table.has_unnamed_keys or table.numbers
    is_clear = not (table.doubt or has_other_keys or any(r.overwritten for r in table.rows))
    if table.doubt and table.function is None:
        raise Left(*table.doubt)
    if not (is_listed and is_clear and table.is_text and enum and enum.name and enum.scope.public):
        raise left
    if table.array and table.offset is not None and not _fits_its_enum(table, enum):
        raise Left(table.at, "it is not certain which label is whose")
    if table.array and any(_is_wrapped(entry) for entry in table.array.entries):
        raise Left(table.at, "its labels are wide, or are wrapped in a call")


def _is_wrapped(entry: Tokens) -> bool:
    return any(token.text == "(" for token in entry[1:]) and "make_pair" not in texts(entry)


def _fits_its_enum(table: FoundTable, enum: FoundEnum) -> bool:
    """An array in order that is too short or too long has most likely drifted."""
    assert table.array
    numbers = set(placing.positions(enum).values())
    marks = roles.sentinels(enum)
    wanted = {n for name, n in placing.positions(enum).items() if name not in marks}
    covered = {index + (table.offset or 0) for index in range(len(table.array.entries))}
    return {n for n in wanted if n >= (table.offset or 0)} <= covered and len(
        covered - numbers
    ) <= 1


def _check_keys(table: FoundTable) -> None:
    enum = table.enum
    if enum and enum.scope.template:
        raise Left(table.at, "its enum is a member of a class template")
    if enum and not all(row.key[-1] in enum.by_name for row in table.rows):
        table.enum = enum = None  # A macro hides the members, so they are taken as they are spelt.
    if enum and table.replaced and _has_twin(enum, table.replaced):
        if table.array:
            raise Left(table.at, "its enum is declared in several branches of an #if")
        table.enum = enum = None
    if enum is None and len({row.key[:-1] for row in table.rows}) > 1:
        raise Left(table.at, "its cases are not all of one enum")


def _has_twin(enum: FoundEnum, function: FoundFunction) -> bool:
    """Whether the function may be compiled with another declaration of the enum."""
    if function.guards[: len(enum.guards)] == enum.guards:
        return False
    others = (e for e in enum.file.enums if e is not enum and e.path == enum.path)
    return any(enum.name or enum.by_name.keys() & other.by_name.keys() for other in others)


def are_distinct(table: FoundTable) -> bool:
    """Whether it is known which of its keys are equal."""
    enum = table.enum
    return bool(enum and (not enum.number_doubt or all(m.form == "counted" for m in enum.members)))


def _drop_hidden_rows(table: FoundTable) -> None:
    frame = table.frame if isinstance(table.frame, Frame) else None

    def value(row: FoundRow) -> Hashable:
        return table.enum.by_name[row.key[-1]].value if table.enum else row.key

    def text(row: FoundRow) -> Hashable:
        return fold_case(row.label or "") if table.ignore_case else row.label

    is_strict = bool(frame and frame.needs_distinct)
    if is_strict and (table.array or not table.parses):
        if not are_distinct(table):
            raise Left(table.at, "the first match may not win, if two of its keys are equal")
        arguments = arrays.template_arguments(table.array.type) if table.array else []
        is_keyed_by_text = bool(arguments) and comparisons.is_string_type(arguments[0])
        if not is_keyed_by_text or not table.parses:
            _first_of_each(table, value, is_strict)
    table.rows = _first_of_each(table, text if table.parses else value, is_strict)


def _first_of_each(
    table: FoundTable, key: Callable[[FoundRow], Hashable], is_strict: bool
) -> list[FoundRow]:
    kept: dict[Hashable, FoundRow] = {}
    for row in table.rows:
        first = kept.setdefault(key(row), row)
        if first is row:
            continue
        what = quote_label(row.label or "") if table.parses else quote(row.key[-1])
        if first.condition or row.condition:
            raise Left(row.at, f"what {what} gives depends on an #if")
        if is_strict:
            raise Left(row.at, f"it repeats the key of {what}, and the first may not win")
        table.hidden_rows.append(row)
    return list(kept.values())


def _check_equality(table: FoundTable, frame: Frame) -> None:
    name = table.enum.name if table.enum else None
    if frame.compares and name in table.file.declared.compared:
        raise Left(table.at, f"'{name}' may have an 'operator==' of its own")


def _check_casts(table: FoundTable, frame: Frame) -> None:
    enum = table.enum
    is_scoped = enum is not None and enum.kind == "class"
    if table.parses and is_scoped and table.array and functions.type_name(table.type) is None:
        raise Left(table.at, "it does not return the enum's own type")
    # The designators of an array were worked out, and only those that the input reaches are rows.
    is_worked_out = table.array and not (
        enum or frame.compares or table.parses or frame.needs_distinct
    )
    if not frame.casts or is_worked_out:
        return
    if enum is None or enum.number_doubt:
        raise Left(table.at, "it converts its keys, whose numbers are not known")
    kinds = list(frame.casts)
    if is_scoped and not table.parses:
        # The cases name the members, so the input must first become the enum.
        assert table.function
        if enum.name in table.function.variables:
            raise Left(table.at, f"a variable in it hides the type {quote(enum.name)}")
        given = functions.integer_type(table.function, table.type)
        held = INTEGER_TYPES.get(enum.underlying or INT.name)
        if not (given and held and given.bits <= held.bits):
            raise Left(table.at, f"its input may not fit in {quote(enum.name)}")
        kinds.append(given)
    for row in table.rows:
        number = enum.by_name[row.key[-1]].number or 0
        if not all(kind.lowest <= number <= kind.highest for kind in kinds):
            raise Left(row.at, f"a conversion changes the number of {quote(row.key[-1])}")
