"""The enum, or the family of constants, that a schema will hold for each table."""

import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from enumsmith.diagnostics import Position, quote
from enumsmith.importer.syntax import functions
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, Left, Remark, Scope
from enumsmith.importer.syntax.tokens import Path
from enumsmith.importer.tables import FoundTable, Frame
from enumsmith.model import naming
from enumsmith.targets.c.names import first_free


@dataclass(eq=False)
class Subject:
    at: Position
    file: FoundFile  # The one that declares the enum, or else the one with its first table.
    path: Path  # From the global namespace, as far as that is known.
    depth: int  # How much of the path its name may leave out.
    kind: str
    enum: FoundEnum | None = None
    given: bool = False  # The enum is in one of the files.
    tables: list[FoundTable] = field(default_factory=list)
    stands_alone: bool = False  # It has no table, and gets the usual functions.
    owned: bool = False

    @property
    def public(self) -> bool:
        """Whether code at namespace scope can surely name the type."""
        return self.enum is not None and self.enum.scope.public and self.kind != "constants"

    @property
    def complete(self) -> FoundEnum | None:
        """The enum, if the schema can list all of its members."""
        return self.enum if self.given and self.public and not self.gap else None

    @cached_property
    def gap(self) -> Remark | None:
        """Why a switch over all the members of the declaration might not be right."""
        if self.enum is None or self.enum.hidden:
            return self.enum.hidden if self.enum else None
        for table in self.tables:
            if table.replaced and table.file is self.file and table.at.line < self.at.line:
                return Remark(self.at, f"it is declared after {quote(table.name)}")
        named = {self.value_of(row.key[-1]) for table in self.tables for row in table.rows}
        for member in self.enum.members:
            if self.tables and member.may_be_alias and member.value not in named:
                return Remark(member.at, f"{quote(member.name)} has no case, and may be an alias")
        return None

    @cached_property
    def namespace(self) -> Path:
        """Generated functions go into the enum's namespace, so it is that of the old ones."""
        homes = [table.replaced.scope.namespace for table in self.tables if table.replaced]
        if not homes:
            return self.enum.scope.namespace if self.enum else self.path[: self.depth]
        return _common(homes)

    @property
    def name(self) -> str:
        return "::".join(self.path[len(_common([self.namespace, self.path[: self.depth]])) :])

    def enumerator(self, identifier: str) -> str:
        scope = self.name if self.kind == "class" else self.name.rpartition("::")[0]
        return f"{scope}::{identifier}" if scope else identifier

    def value_of(self, name: str) -> Hashable:
        """The same for two names of one value."""
        member = self.enum.by_name.get(name) if self.enum and self.public else None
        return member.value if member else name


def _common(paths: Sequence[Path]) -> Path:
    alike = takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))
    return tuple(names[0] for names in alike)


class Subjects:
    def __init__(self, given: Collection[FoundFile]) -> None:
        self.given = given
        self.found: dict[Hashable, Subject] = {}
        self.families: dict[Hashable, Subject] = {}  # By file, namespace and constant.

    def of_enum(self, enum: FoundEnum, user: FoundFile) -> Subject:
        if enum not in self.found:
            given = enum.file in self.given
            file, at = (enum.file, enum.at) if given else (user, Position(user.source))
            depth = len(enum.scope.namespace)
            self.found[enum] = Subject(at, file, enum.path, depth, enum.kind, enum, given)
        return self.found[enum]

    def add(self, table: FoundTable) -> None:
        enum, qualifiers = table.enum, table.rows[0].key[:-1]
        namespace = table.scope.namespace
        if enum and enum.name:
            subject = self.of_enum(enum, table.file)
        elif qualifiers and not enum:
            # Whatever it is, its members are spelt as those of an enum class.
            implied = Subject(table.at, table.file, namespace + qualifiers, len(namespace), "class")
            subject = self.found.setdefault(implied.path, implied)
        else:
            subject = self._family(table)
        subject.tables.append(table)

    def _family(self, table: FoundTable) -> Subject:
        """Tables share one where they share a constant, unless order or #ifs matter to them."""
        is_free = isinstance(table.frame, Frame) and not table.frame.compares
        is_free = is_free and not any(row.condition for row in table.rows)
        marks = [(table.file, table.scope.path, row.key) for row in table.rows if is_free]
        subject = next((self.families[mark] for mark in marks if mark in self.families), None)
        if subject is None:
            scope = table.enum.scope if table.enum else Scope(table.scope.namespace)
            path = (*scope.path, self._family_name(table))
            subject = Subject(
                table.at, table.file, path, len(scope.namespace), "constants", table.enum
            )
            self.found[table] = subject
        self.families.update(dict.fromkeys(marks, subject))
        return subject

    def _family_name(self, table: FoundTable) -> str:
        prefix = "_".join(_common([tuple(row.key[-1].split("_")[:-1]) for row in table.rows]))
        kind = functions.type_name(table.type)
        own = naming.snake_case(re.sub(r"\W", "", table.name.rpartition("::")[2]))
        stem = naming.stem(prefix if len(prefix) > 2 else kind[-1] if kind else own)
        taken = {subject.path[-1] for subject in self.found.values()}
        return first_free(f"{stem}_constants", taken.__contains__)

    def named(self) -> list[Subject]:
        """Two enums of one name cannot both be keys of a schema, so one gets qualifiers."""
        taken: dict[str, Subject] = {}
        for subject in sorted(self.found.values(), key=lambda subject: subject.depth):
            while subject.name in taken and subject.depth:
                subject.depth -= 1
            if (other := taken.setdefault(subject.name, subject)) is not subject:
                raise Left(subject.at, f"another enum of its name is at {other.at}")
        return sorted(self.found.values(), key=lambda s: (s.at.source.name, s.at.line))


def why_not_alone(enum: FoundEnum) -> Left | None:
    """Why an enum cannot be imported without a table."""
    reason = None
    if enum.hidden:
        return Left(*enum.hidden)
    if not enum.name:
        reason = "a schema needs the name of a type"
    elif enum.scope.template:
        reason = "it is a member of a class template"
    elif not enum.members:
        reason = "it has no members"
    elif not enum.scope.public:
        reason = "it is not public, so no function outside its class can name it"
    elif enum.scope.doubt:
        reason = f"{quote(enum.scope.doubt)} may put it in a namespace"
    elif enum.compiled is False and not all(map(enum.file.lasts, enum.guards)):
        reason = "its #if uses a macro that the file then changes"
    return Left(enum.at, reason) if reason else None


def why_not_owned(subject: Subject) -> str | None:
    enum = subject.complete
    if enum is None:
        return "its whole declaration is not in the files"
    if "::" in subject.name or subject.namespace != enum.scope.namespace:
        return "it is nested in a class, or its tables stand in another namespace"
    if enum.scope.unnamed:
        return "it is in an inline or anonymous namespace"
    if enum.guards:
        return "it is under an #if"
    if enum.number_doubt:
        return enum.number_doubt.text
    if enum.underlying and not enum.file.cpp:
        return "C99 has no underlying types"
    rows = (row for table in subject.tables for row in table.rows)
    if any(row.condition not in (None, enum.by_name[row.key[-1]].condition) for row in rows):
        return "a case has an #if of its own"
    return enum.unownable
