"""Generated code spells a member in its own way, which must mean what the old spelling did."""

from collections.abc import Iterable

from enumsmith.diagnostics import quote
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax.found import FoundEnum, FoundFunction, Left
from enumsmith.importer.syntax.tokens import Path, lex, path
from enumsmith.importer.tables import FoundTable, Frame


def check_keys(table: FoundTable, subject: Subject) -> None:
    """Raises Left."""
    function, frame = table.function, table.frame
    if not (function and isinstance(frame, Frame)):
        return
    if subject.enum:
        _check_new(function, subject, [row.key[-1] for row in table.rows])
    # The keys of an array in order are not written anywhere.
    for row in table.rows if not table.array or frame.compares else ():
        _check_old(function, subject.enum, row.key, is_rooted=row.is_rooted)


def check_cells(table: FoundTable, subject: Subject) -> None:
    """Of a table whose cells are members of another enum. Raises Left."""
    assert table.function
    codes = [row.cell.code for row in table.rows if row.cell]
    names = {name: code.startswith("::") for code in codes if (name := path(lex(code)))}
    _check_new(table.function, subject, [name[-1] for name in names])
    for name, is_rooted in names.items():
        _check_old(table.function, subject.enum, name, is_rooted=is_rooted)


def _check_new(function: FoundFunction, subject: Subject, used: Iterable[str]) -> None:
    """The check for drift names even the members that the table does not."""
    assert subject.enum
    for member in subject.complete.by_name if subject.complete else used:
        name = tuple(subject.enumerator(member).split("::"))
        if not _may_be_of(subject.enum, _meaning(function, name)):
            raise Left(function.at, f"there, {quote('::'.join(name))} means something else")
        if subject.complete and function.file.replaces(member, function.span.start):
            raise Left(function.at, f"a macro hides the enumerator {quote(member)}")


def _check_old(
    function: FoundFunction, enum: FoundEnum | None, name: Path, *, is_rooted: bool
) -> None:
    meant = function.file.declared.meaning(name, ()) if is_rooted else _meaning(function, name)
    is_kept = _may_be_of(enum, meant) if enum else meant == _meaning(function, name)
    if not is_kept:
        raise Left(function.at, f"more than one thing is called {quote('::'.join(name))}")


def _meaning(function: FoundFunction, name: Path) -> Path | None:
    # A parameter does not hide a name before `::`. What the body declares may be a type.
    if name[0] in function.variables and not (name[1:] and name[0] in function.parameters):
        return (*function.name, *name)
    declared, scope, owner = function.file.declared, function.scope.path, function.name[:-1]
    if owner:
        scope = declared.meaning(owner, scope) or scope + owner
    return declared.meaning(name, scope)


def _may_be_of(enum: FoundEnum, meant: Path | None) -> bool:
    """A name that was not found may come from a header that was not read."""
    homes = (enum.path, (*enum.scope.path, enum.tag), enum.scope.path)
    return meant is None or meant[:-1] in homes
