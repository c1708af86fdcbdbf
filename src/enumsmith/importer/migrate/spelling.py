"""Generated code spells a member in its own way, which must mean what the old spelling did."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from enumsmith.diagnostics import quote
from enumsmith.importer.migrate.subjects import Subject
from enumsmith.importer.syntax.found import FoundArray, FoundEnum, FoundFunction, Left
from enumsmith.importer.syntax.statements import declares
from enumsmith.importer.syntax.tokens import Path, Tokens, lex, path, text_at
from enumsmith.importer.tables import FoundTable, Frame


def check_keys(table: FoundTable, subject: Subject) -> None:
    """Raises Left."""
    function, frame = table.function, table.frame
    if not (function and isinstance(frame, Frame)):
        return
    if subject.enum:
        _check_new(function, subject, [row.key[-1] for row in table.rows])
    if table.array and not table.array.owner:
        _check_array(function, table.array)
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
    kind = function.file.declared.meaning(tuple(subject.name.split("::")), _scope(function))
    if subject.complete and kind and not _may_be_of(subject.enum, (*kind, "")):
        raise Left(function.at, f"there, {quote(subject.name)} means something else")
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


def _check_array(function: FoundFunction, array: FoundArray) -> None:
    meant = _meaning(function, (array.name,))
    if meant and meant != (*array.scope.path, array.name):
        raise Left(function.at, f"more than one thing is called {quote(array.name)}")


def _meaning(function: FoundFunction, name: Path) -> Path | None:
    if target := _own_aliases(function).get(name[0]):
        return function.file.declared.meaning((*target, *name[1:]), _scope(function))
    # A parameter does not hide a name before `::`. What the body declares may be a type.
    if name[0] in function.variables and not (name[1:] and name[0] in function.parameters):
        return (*function.name, *name)
    return function.file.declared.meaning(name, _scope(function))


@lru_cache(maxsize=1)
def _own_aliases(function: FoundFunction) -> dict[str, Path]:
    """The plain aliases that open the body, unless it declares a name of theirs again."""
    aliases = {}
    for statement in takewhile(declares, function.statements):
        name, target = _alias(statement.head)
        if target and target[0] not in function.variables - {name}:
            aliases[name] = target
    times_declared = Counter(function.declared_names)
    return {name: target for name, target in aliases.items() if times_declared[name] == 1}


def _alias(declaration: Tokens) -> tuple[str, Path | None]:
    """The name that it declares, and what that stands for if it is an alias."""
    keyword, *rest = declaration
    if keyword.text == "using" and text_at(rest, 1) == "=":
        return rest[0].text, path(rest[2:])
    if keyword.text == "using":
        return declaration[-1].text, path(rest)
    return declaration[-1].text, path(rest[:-1]) if keyword.text == "typedef" else None


def _scope(function: FoundFunction) -> Path:
    around, owner = function.scope.path, function.name[:-1]
    return (owner and function.file.declared.meaning(owner, around)) or around + owner


def _may_be_of(enum: FoundEnum, meant: Path | None) -> bool:
    """A name that was not found may come from a header that was not read."""
    homes = (enum.path, (*enum.scope.path, enum.tag), enum.scope.path)
    return meant is None or meant[:-1] in homes
