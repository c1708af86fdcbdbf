"""Which enums `import` takes, and the table that gives each its labels."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from enumsmith import naming
from enumsmith.csource.enumerator_names import name_suffixes, normalised, real_members
from enumsmith.csource.includes import Header
from enumsmith.csource.input_files import as_skipped, is_header
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.diagnostics import Diagnostic, Error, Report, Source, error, note, quote, warning
from enumsmith.schema import annotations
from enumsmith.tables.search import find_tables
from enumsmith.tables.source_tree import SourceTree
from enumsmith.tables.table import Table

_MOST_MEMBERS = 100_000  # More would not fit in a schema.


class Request(NamedTuple):
    sources: Sequence[Source]
    named: Sequence[Source]  # Those of them that were not merely in a folder.
    enums: Sequence[str]
    tables: Sequence[str]
    tables_only: bool


class Choice(NamedTuple):
    enum: EnumDecl
    table: Table | None


def tables_of_text(
    tree: SourceTree, request: Request, remarks: list[Diagnostic], progress: Callable[[str], None]
) -> list[Table]:
    tables = []
    for done, source in enumerate(request.sources):
        progress(f"reading file {done + 1:,} of {len(request.sources):,}")
        try:
            found = find_tables(tree, source, whole=source in request.named)
        except Error as failure:
            if source in request.named:
                raise
            remarks += as_skipped(failure, "warning")
            continue
        if found:
            if too_large := found.enums.file.too_large:
                remarks.append(warning(*too_large, "this is the first that was not read"))
            for table in found.tables:
                tables += [table, *(replace(one, enum=table.enum) for one in table.other_columns)]
    return [table for table in tables if table.is_text or (table.why_uncertain and not table.rows)]


def choose(
    tree: SourceTree, tables: list[Table], request: Request, remarks: list[Diagnostic]
) -> list[Choice]:
    """In the order of their places. Raises Error if it finds nothing at all."""
    alone = [] if request.tables or request.tables_only else _enums_of_files(tree, request)
    _check_names(request, [*alone, *(table.enum for table in tables if table.enum)], tables)
    if request.tables:
        tables = [table for table in tables if set(request.tables) & set(_table_names(table))]
    if request.enums:
        alone = [enum for enum in alone if set(request.enums) & set(_enum_names(enum))]
        tables = [t for t in tables if t.enum and set(request.enums) & set(_enum_names(t.enum))]
    if not (alone or tables):
        what = "table of text" if request.tables_only else "enum"
        raise error(None, f"found no {what} to import")
    reasons = {table: _why_no_labels(table, is_named=bool(request.tables)) for table in tables}
    usable = sorted((table for table in tables if not reasons[table]), key=_fullness, reverse=True)
    candidates = [Choice(_as_the_table_knows_it(table), table) for table in usable]
    chosen = _one_of_each_name([*candidates, *(Choice(enum, None) for enum in alone)], remarks)
    givers = {choice.enum.path: choice.table for choice in chosen if choice.table}
    for table, why in reasons.items():
        giver = givers.get(table.enum.path) if table.enum else None
        # In a folder, most tables with no enum are of macros, or of another library's enums.
        is_wanted = table.enum or request.tables or table.file.source in request.named or not chosen
        if why and is_wanted and not giver:
            remarks.append(warning(table.at, f"took no labels from {quote(table.name)}: {why}"))
        elif giver and not why and _differ(table, giver):
            message = f"{quote(table.name)} has other labels than those taken from {giver.at}"
            remarks.append(note(table.at, message, "to take these, name the function with --table"))
    if (count := sum(len(choice.enum.members) for choice in chosen)) > _MOST_MEMBERS:
        message = f"found {count:,} members; the limit for one schema is {_MOST_MEMBERS:,}"
        raise error(None, message, "choose some with --enum or --table")
    return sorted(chosen, key=lambda choice: (choice.enum.at.source.name, choice.enum.at.line))


def _enums_of_files(tree: SourceTree, request: Request) -> list[EnumDecl]:
    """A source file's own enums are for that file, so count only if it or they are named."""
    found = []
    for source in request.sources:
        if request.enums or is_header(source.name) or source in request.named:
            enums = _surest_enums(tree, tree.files[source])
            comments = annotations.of_header(tree.files[source], enums)
            found += [one for one in enums if not (one in comments and comments[one].is_ignored)]
    return found


def _surest_enums(tree: SourceTree, file: Header) -> list[EnumDecl]:
    enums = tree.enums_in(file)
    if not any(enum.why_incomplete or enum.scope.doubts for enum in enums):
        return enums
    certain = {e.at: e for e in enums if not (e.why_incomplete or e.scope.doubts)}
    return [certain.get(enum.at, enum) for enum in tree.compiled_enums_in(file)]


def _check_names(request: Request, enums: list[EnumDecl], tables: list[Table]) -> None:
    report = Report()
    for noun, wanted, known in (
        ("enum", request.enums, [name for enum in enums for name in _enum_names(enum)]),
        ("table of text", request.tables, [name for one in tables for name in _table_names(one)]),
    ):
        for name in wanted:
            if name not in known:
                report.unknown(None, f"found no {noun} called {quote(name)}", name, known)
    report.raise_errors()


def _enum_names(enum: EnumDecl) -> list[str]:
    return [name for name in (*naming.tails(enum.full_name), enum.tag) if name]


def _table_names(table: Table) -> list[str]:
    """An array also goes by the names of the functions that read its field."""
    users = table.array.users if table.array else []
    readers = [user for user in users if not table.field or table.field in user.words]
    paths = [(*table.scope.path, naming.unqualified(table.name))]
    paths += [(*function.scope.path, function.name[-1]) for function in readers]
    return [name for path in paths for name in naming.tails("::".join(path))]


def _why_no_labels(table: Table, is_named: bool) -> str | None:
    """Unless it is named, a table must look like one of names, and not like any use of texts."""
    if table.why_uncertain or not table.enum:
        return table.why_unpaired
    labels = _labels(table)
    if is_named or table.enum.why_incomplete:
        return None
    are_names = 2 * _count_of_names(table) >= len(labels)
    if (4 if are_names else 2) * len(labels) < len(real_members(table.enum)):
        return "it names few of the enum's members; --table takes it anyway"
    if (table.embedded or table.uses_cell) and not are_names:
        return "it is a detail of a larger function; --table takes it anyway"
    return None


def _labels(table: Table) -> dict[str, str]:
    """The first of each member."""
    return {row.member: row.label for row in reversed(table.rows) if row.label is not None}


def _count_of_names(table: Table) -> int:
    """Of the labels that spell their members."""
    return sum(normalised(text) in name_suffixes(name) for name, text in _labels(table).items())


def _differ(first: Table, second: Table) -> bool:
    labels = _labels(second)
    return any(labels.get(name, text) != text for name, text in _labels(first).items())


def _fullness(table: Table) -> tuple[int, ...]:
    """Of two with as many members, a to-string function wins, and then one more like names."""
    labels = _labels(table)
    likeness = not table.embedded, _count_of_names(table), len(set(labels.values()))
    return len(labels), not table.parses, *likeness


def _as_the_table_knows_it(table: Table) -> EnumDecl:
    """Where a macro hides members of the enum, only those that the table names are certain."""
    enum = table.enum
    assert enum
    if not enum.why_incomplete:
        return enum
    members = {
        row.member: MemberDecl(row.member, row.at, row.condition, value=row.member)
        for row in table.rows
    }
    return replace(enum, members=list(members.values()))


def _one_of_each_name(candidates: Iterable[Choice], remarks: list[Diagnostic]) -> list[Choice]:
    """The first of each, less those that no schema can hold."""
    by_name: dict[str, Choice] = {}
    seen = set()
    anonymous = []
    for choice in candidates:
        enum = choice.enum
        if (place := (enum.at.source, enum.span, enum.name)) in seen:
            continue
        seen.add(place)
        if not enum.name:
            anonymous.append(enum.at)
        elif why := _why_left(choice):
            remarks.append(left_enum(enum, why))
        else:
            first = by_name.setdefault(enum.full_name, choice).enum
            if first.at.source is not enum.at.source:  # In one file, they are branches of an #if.
                remarks.append(left_enum(enum, f"another enum of its name is at {first.at}"))
    if anonymous:
        more = f", and {len(anonymous) - 1:,} more" if anonymous[1:] else ""
        message = f"left an anonymous enum{more}: a schema needs the name of a type"
        remarks.append(warning(anonymous[0], message))
    return list(by_name.values())


def _why_left(choice: Choice) -> str | None:
    enum = choice.enum
    if enum.scope.template:
        return "it stands in a template"
    if choice.table:
        return None
    if enum.why_incomplete:
        return f"{enum.why_incomplete.text}; try -I or -D"
    if not enum.scope.public:
        return "it is private or protected, and has no table"
    return None if enum.members else "it has no members"


def left_enum(enum: EnumDecl, why: str) -> Diagnostic:
    return warning(enum.at, f"left the enum {quote(enum.title)}: {why}")
