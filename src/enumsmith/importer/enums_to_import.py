"""The enum, or the family of constants, that a schema will hold for each table."""

import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from enumsmith import naming
from enumsmith.csource.source_file import EnumDecl, Note, Scope, SourceFile
from enumsmith.csource.syntax import QualifiedName
from enumsmith.diagnostics import Position, Source, quote
from enumsmith.tables.syntax import functions
from enumsmith.tables.syntax.definitions import CodeFile, Unsupported
from enumsmith.tables.table import Table
from enumsmith.targets.c.language.names import first_free


@dataclass(eq=False)
class EnumToImport:
    at: Position
    file: CodeFile  # The one that declares the enum, or else the one with its first table.
    path: QualifiedName  # From the global namespace, as far as that is known.
    depth: int  # How much of the path its name may leave out.
    kind: str
    enum: EnumDecl | None = None
    is_in_input: bool = False  # The enum is in one of the files, or in a header of the project.
    is_given: bool = False  # Its file was named, or lies in a folder that was.
    tables: list[Table] = field(default_factory=list)
    stands_alone: bool = False  # It has no table, and gets the usual functions.
    owned: bool = False

    @property
    def is_in_header(self) -> bool:
        return self.is_in_input and self.file.is_header

    @property
    def public(self) -> bool:
        """Whether code at namespace scope can surely name the type."""
        return self.enum is not None and self.enum.scope.public and self.kind != "constants"

    @property
    def complete(self) -> EnumDecl | None:
        """The enum, if the schema can list all of its members."""
        return self.enum if self.is_in_input and self.public and not self.why_partial else None

    @cached_property
    def why_partial(self) -> Note | None:
        """Why a switch over all the members of the declaration might not be right."""
        if self.enum is None:
            return None
        if self.enum.why_incomplete:
            return self.enum.why_incomplete
        for table in self.tables:
            if table.replaced and table.file is self.file and table.at.line < self.at.line:
                return Note(self.at, f"it is declared after {quote(table.name)}")
        named = {self.value_of(row.key[-1]) for table in self.tables for row in table.rows}
        for member in self.enum.members:
            if self.tables and member.may_be_alias and member.value not in named:
                return Note(member.at, f"{quote(member.name)} has no case, and may be an alias")
        return None

    @cached_property
    def namespace(self) -> QualifiedName:
        """Generated functions go into the enum's namespace, so it is that of the old ones."""
        homes = [table.replaced.scope.namespace for table in self.tables if table.replaced]
        if not homes:
            return self.enum.scope.namespace if self.enum else self.path[: self.depth]
        return common_start(homes)

    @property
    def name(self) -> str:
        return "::".join(self.path[len(common_start([self.namespace, self.path[: self.depth]])) :])

    def enumerator(self, identifier: str) -> str:
        scope = self.name if self.kind == "class" else self.name.rpartition("::")[0]
        return f"{scope}::{identifier}" if scope else identifier

    def value_of(self, name: str) -> Hashable:
        """The same for two names of one value."""
        member = self.enum.by_name.get(name) if self.enum and self.public else None
        return member.value if member else name


def common_start(paths: Sequence[QualifiedName]) -> QualifiedName:
    alike = takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))
    return tuple(names[0] for names in alike)


class EnumsToImport:
    def __init__(self, given: Collection[Source]) -> None:
        self.given = given
        self.found: dict[Hashable, EnumToImport] = {}
        self.families: dict[Hashable, EnumToImport] = {}  # By file, namespace and constant.

    def of_enum(self, enum: EnumDecl, user: SourceFile) -> EnumToImport:
        if enum not in self.found:
            assert isinstance(user, CodeFile)
            is_read = enum not in user.included_enums
            file, at = (enum.file, enum.at) if is_read else (user, Position(user.source))
            assert isinstance(file, CodeFile)
            imported = EnumToImport(at, file, enum.path, len(enum.scope.namespace), enum.kind, enum)
            imported.is_in_input = is_read
            imported.is_given = is_read and file.source in self.given
            self.found[enum] = imported
        return self.found[enum]

    def add(self, table: Table) -> None:
        enum, qualifiers = table.enum, table.rows[0].key[:-1]
        namespace = table.scope.namespace
        if enum and enum.name:
            imported = self.of_enum(enum, table.file)
        elif qualifiers and not enum:
            # Whatever it is, its members are spelt as those of an enum class.
            implied = EnumToImport(
                table.at, table.file, namespace + qualifiers, len(namespace), "class"
            )
            imported = self.found.setdefault(implied.path, implied)
        else:
            imported = self._family(table)
        imported.tables.append(table)

    def _family(self, table: Table) -> EnumToImport:
        """Tables share one where they share a constant, unless order or #ifs matter to them."""
        is_free = table.skeleton is not None and not table.skeleton.compares
        is_free = is_free and not any(row.condition for row in table.rows)
        marks = [(table.file, table.scope.path, row.key) for row in table.rows if is_free]
        imported = next((self.families[mark] for mark in marks if mark in self.families), None)
        if imported is None:
            scope = table.enum.scope if table.enum else Scope(table.scope.namespace)
            path = (*scope.path, self._family_name(table))
            imported = EnumToImport(
                table.at, table.file, path, len(scope.namespace), "constants", table.enum
            )
            self.found[table] = imported
        self.families.update(dict.fromkeys(marks, imported))
        return imported

    def _family_name(self, table: Table) -> str:
        prefix = "_".join(common_start([tuple(row.key[-1].split("_")[:-1]) for row in table.rows]))
        kind = functions.type_name(table.type)
        own = naming.snake_case(re.sub(r"\W", "", table.name.rpartition("::")[2]))
        stem = naming.stem(prefix if len(prefix) > 2 else kind[-1] if kind else own)
        taken = {imported.path[-1] for imported in self.found.values()}
        return first_free(f"{stem}_constants", taken.__contains__)

    def named(self) -> list[EnumToImport]:
        """Two enums of one name cannot both be keys of a schema, so one gets qualifiers."""
        taken: dict[str, EnumToImport] = {}
        for imported in sorted(self.found.values(), key=lambda imported: imported.depth):
            while imported.name in taken and imported.depth:
                imported.depth -= 1
            if (other := taken.setdefault(imported.name, imported)) is not imported:
                raise Unsupported(imported.at, f"another enum of its name is at {other.at}")
        return sorted(self.found.values(), key=lambda s: (s.at.source.name, s.at.line))


def why_not_alone(enum: EnumDecl) -> Unsupported | None:
    """Why an enum cannot be imported without a table."""
    reason = None
    if enum.why_incomplete:
        return Unsupported(*enum.why_incomplete)
    if not enum.name:
        reason = "a schema needs the name of a type"
    elif enum.scope.template:
        reason = "it is a member of a class template"
    elif not enum.members:
        reason = "it has no members"
    elif not enum.scope.public:
        reason = "it is not public, so no function outside its class can name it"
    elif enum.scope.unknown_macro:
        reason = enum.scope.unknown_macro.text
    elif enum.is_active is False and not all(map(enum.file.is_stable, enum.branches)):
        reason = "its #if uses a macro that the file then changes"
    return Unsupported(enum.at, reason) if reason else None
