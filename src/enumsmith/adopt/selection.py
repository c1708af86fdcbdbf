"""Which enums `import` takes, and the table that gives each its labels."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from enumsmith import naming
from enumsmith.csource.enumerator_names import name_suffixes, normalised, real_members
from enumsmith.csource.input_files import as_skipped, exclusion_test, is_header, open_all
from enumsmith.csource.source_file import EnumDecl, MemberDecl
from enumsmith.diagnostics import Diagnostic, Error, Report, Source, error, note, quote, warning
from enumsmith.schema import annotations
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.search import find_tables
from enumsmith.tables.source_tree import SourceTree
from enumsmith.tables.table import Table
from enumsmith.workspace import banner, git, paths

Choices = dict[EnumDecl, Table | None]

_MOST_MEMBERS = 100_000  # More would not fit in a schema.


class Selection:
    """`args` are those of the command. Raises Error."""

    def __init__(
        self, args: Namespace, remarks: list[Diagnostic], progress: Callable[[str], None]
    ) -> None:
        self.args = args
        self.remarks = remarks
        self.project_files = git.project_files()
        sources, is_excluded = open_all(args.paths, remarks), exclusion_test(args.exclude)
        self.tree = self._tree(sources, args.include_dirs)
        wanted = (one for one in sources if one in self.tree.files and not is_excluded(one.name))
        self._sources = [source for source in wanted if _is_own(source, args.paths)]
        # Those that were not merely in a folder.
        self.named = [source for source in self._sources if source.name in args.paths]
        self._tables = self._tables_of_text(progress)
        # The system's headers are slow to follow, so only a named file that needs one gets them.
        if any(table.enum is None and table.file.source in self.named for table in self._tables):
            system_dirs = self.tree.preprocessor.system_dirs()
            self.tree = self._tree(sources, [*args.include_dirs, *system_dirs])
            self._tables = self._tables_of_text(progress)

    def _tree(self, sources: list[Source], include_dirs: list[str]) -> SourceTree:
        preprocessor = Preprocessor(include_dirs, self.args.defines)
        return SourceTree(sources, self.project_files or (), preprocessor)

    def _tables_of_text(self, progress: Callable[[str], None]) -> list[Table]:
        tables = []
        for done, source in enumerate(self._sources):
            progress(f"reading file {done + 1:,} of {len(self._sources):,}")
            try:
                found = find_tables(self.tree, source, whole=source in self.named)
            except Error as failure:
                if source in self.named:
                    raise
                self.remarks += as_skipped(failure, "warning")
                continue
            if found and (too_large := found.enums.file.too_large):
                self.remarks.append(warning(*too_large, "this is the first that was not read"))
            for table in found.tables if found else ():
                tables += [table, *(replace(one, enum=table.enum) for one in table.other_columns)]
        return [one for one in tables if one.is_text or (one.why_uncertain and not one.rows)]

    def choose(self) -> Choices:
        """In the order of their places. Raises Error if it finds nothing at all."""
        try:
            alone, tables = self._wanted()
        finally:
            for failure in self.tree.too_large:
                self.remarks += as_skipped(failure, "warning")
        reasons = {table: _why_no_labels(table, bool(self.args.tables)) for table in tables}
        usable = sorted((one for one in tables if not reasons[one]), key=_fullness, reverse=True)
        candidates = [(_as_the_table_knows_it(table), table) for table in usable]
        chosen = self._one_of_each_name([*candidates, *((enum, None) for enum in alone)])
        self._tell_of_unused(reasons, chosen)
        if (count := sum(len(enum.members) for enum in chosen)) > _MOST_MEMBERS:
            message = f"found {count:,} members; the limit for one schema is {_MOST_MEMBERS:,}"
            raise error(None, message, "choose some with --enum or --table")
        in_order = sorted(chosen, key=lambda enum: (enum.at.source.name, enum.at.line))
        return {enum: chosen[enum] for enum in in_order}

    def _wanted(self) -> tuple[list[EnumDecl], list[Table]]:
        """The enums that need no table, and the tables, as far as the options allow them."""
        args, tables, report = self.args, self._tables, Report()
        alone = [] if args.tables or args.tables_only else self._enums_of_files()
        enums = [*alone, *(table.enum for table in tables if table.enum)]
        for noun, wanted, known in (
            ("enum", args.enums, [name for enum in enums for name in _enum_names(enum)]),
            ("table of text", args.tables, [name for one in tables for name in _table_names(one)]),
        ):
            for name in wanted:
                if name not in known:
                    report.unknown(None, f"found no {noun} called {quote(name)}", name, known)
        report.raise_errors()
        if names := set(args.tables):
            tables = [table for table in tables if names.intersection(_table_names(table))]
        if names := set(args.enums):
            alone = [enum for enum in alone if names.intersection(_enum_names(enum))]
            tables = [t for t in tables if t.enum and names.intersection(_enum_names(t.enum))]
        if not (alone or tables):
            what = "table of text" if args.tables_only else "enum"
            raise error(None, f"found no {what} to import")
        return alone, tables

    def _enums_of_files(self) -> list[EnumDecl]:
        """A source file's own enums are for that file, so count only if it or they are named."""
        found = []
        for source in self._sources:
            if not (self.args.enums or is_header(source.name) or source in self.named):
                continue
            file = self.tree.files[source]
            enums = self.tree.enums_in(file)
            if any(enum.why_incomplete or enum.scope.doubts for enum in enums):
                certain = {e.at: e for e in enums if not (e.why_incomplete or e.scope.doubts)}
                enums = [certain.get(enum.at, enum) for enum in self.tree.compiled_enums_in(file)]
            comments = annotations.of_header(file, enums)
            found += [one for one in enums if not (one in comments and comments[one].is_ignored)]
        return found

    def _one_of_each_name(self, candidates: Iterable[tuple[EnumDecl, Table | None]]) -> Choices:
        """The first of each, less those that no schema can hold."""
        by_name: dict[str, tuple[EnumDecl, Table | None]] = {}
        seen = set()
        anonymous = []
        for enum, table in candidates:
            if (place := (enum.at.source, enum.span, enum.name)) in seen:
                continue
            seen.add(place)
            if not enum.name:
                anonymous.append(enum.at)
            elif why := _why_left(enum, table):
                self.remarks.append(left_enum(enum, why))
            else:
                first = by_name.setdefault(enum.full_name, (enum, table))[0].at
                if first.source is not enum.at.source:  # In one file, they are branches of an #if.
                    self.remarks.append(left_enum(enum, f"another enum of its name is at {first}"))
        if anonymous:
            more = f", and {len(anonymous) - 1:,} more" if anonymous[1:] else ""
            message = f"left an anonymous enum{more}: a schema needs the name of a type"
            self.remarks.append(warning(anonymous[0], message))
        return dict(by_name.values())

    def _tell_of_unused(self, reasons: dict[Table, str | None], chosen: Choices) -> None:
        givers = {enum.path: table for enum, table in chosen.items() if table}
        for table, why in reasons.items():
            giver, name = givers.get(table.enum.path) if table.enum else None, quote(table.name)
            # In a folder, most tables with no enum are of macros, or of another library's enums.
            is_wanted = table.enum or self.args.tables or table.file.source in self.named
            if why and not giver and (is_wanted or not chosen):
                self.remarks.append(warning(table.at, f"took no labels from {name}: {why}"))
            elif giver and not why and _differ(table, giver):
                message = f"{name} has other labels than those taken from {giver.at}"
                hint = "to take these, name the function with --table"
                self.remarks.append(note(table.at, message, hint))


def _is_own(source: Source, named: list[str]) -> bool:
    """Not if enumsmith generated it, or if a folder gave it from a submodule."""
    if banner.starts(source.text):
        return False
    top = git.top_of(paths.located(source.name).parent)
    return any(git.top_of(Path(os.path.realpath(name))) in (top, None) for name in named)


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


def _why_left(enum: EnumDecl, table: Table | None) -> str | None:
    if enum.scope.template:
        return "it stands in a template"
    if table:
        return None
    if enum.why_incomplete:
        return f"{enum.why_incomplete.text}; try -I or -D"
    if not enum.scope.public:
        return "it is private or protected, and has no table"
    return None if enum.members else "it has no members"


def left_enum(enum: EnumDecl, why: str) -> Diagnostic:
    return warning(enum.at, f"left the enum {quote(enum.title)}: {why}")
