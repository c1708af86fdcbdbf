"""Each enum that a schema will hold, with its tables: what is taken, and what is left and why."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from enumsmith.diagnostics import Diagnostic, Position, Report, quote
from enumsmith.importer.forms import lookups
from enumsmith.importer.survey import survey
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, FoundFunction, FoundTable, Remark
from enumsmith.importer.syntax.tokens import Path, texts

Tell = Callable[[Diagnostic], None]


class Request(NamedTuple):
    output: str | None
    enums: list[str]
    tables: list[str]
    own: bool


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
    owned: bool = False

    @property
    def public(self) -> bool:
        """Whether code at namespace scope can surely name the type."""
        return self.enum is not None and self.enum.scope.public

    @property
    def complete(self) -> FoundEnum | None:
        """The enum, if the schema can list all of its members."""
        return self.enum if self.given and self.public and not self.gap else None

    @cached_property
    def gap(self) -> Remark | None:
        """Why a switch over all the members of the declaration might not be right."""
        if self.enum is None or self.enum.hidden:
            return self.enum.hidden if self.enum else None
        if not self.tables:
            return None
        named = {self.value_of(case.member[-1]) for table in self.tables for case in table.cases}
        for member in self.enum.members:
            if member.may_be_alias and member.value not in named:
                return Remark(member.at, f"{quote(member.name)} has no case, and may be an alias")
        return None

    @property
    def namespace(self) -> Path:
        """Generated functions go into the enum's namespace, so it is that of the old ones."""
        homes = [f.scope.namespace for f in map(replaced, self.tables) if f]
        if not homes:
            return self.enum.scope.namespace if self.enum else self.path[: self.depth]
        return _common(homes)

    @property
    def name(self) -> str:
        return "::".join(self.path[len(_common([self.namespace, self.path[: self.depth]])) :])

    def value_of(self, name: str) -> Hashable:
        """The same for two names of one value."""
        member = self.enum.by_name.get(name) if self.enum and self.public else None
        return member.value if member else name


def _common(paths: Sequence[Path]) -> Path:
    alike = takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))
    return tuple(names[0] for names in alike)


def replaced(table: FoundTable) -> FoundFunction | None:
    """The function that generated code takes the place of. None if only its labels are taken."""
    return None if table.misfit else table.function


def skipped(at: Position, what: str, reason: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(at, f"skipped {what}: {reason}", hint, "warning")


def preprocessor_hint(file: FoundFile) -> str | None:
    fault = file.preprocessor_fault
    return fault and f"the preprocessor could not help ({fault}); try -I and -D, or set CC"


def gather(files: Sequence[FoundFile], request: Request, tell: Tell) -> list[Subject]:
    found: dict[Hashable, Subject] = {}
    for file in files:
        found |= {enum: _of_enum(enum, file, given=True) for enum in file.enums}
    strays: list[FoundTable] = []
    for paired in survey(files, together=True):
        for table in paired.tables:
            if paired.enum:
                subject = _of_enum(paired.enum, table.file, given=False)
                found.setdefault(paired.enum, subject).tables.append(table)
            elif implied := _of_table(table):
                found.setdefault(implied.path, implied).tables.append(table)
            else:
                strays.append(table)
    subjects = _selected(list(found.values()), strays, request)
    for table in strays:
        if _named(table, request.tables) or not (request.enums or request.tables):
            reason = "its enum is in none of the files, and it names no type"
            tell(skipped(table.at, quote(table.name), reason))
    for file in [] if request.enums or request.tables else files:
        for at, reason in [*file.skipped, *file.unread]:
            tell(Diagnostic(at, f"skipped {reason}", None, "warning"))
    return [subject for subject in _distinct(subjects, tell) if _admit(subject, tell)]


def _of_enum(enum: FoundEnum, file: FoundFile, *, given: bool) -> Subject:
    at = enum.at if given else Position(file.source)
    return Subject(at, file, enum.path, len(enum.scope.namespace), enum.kind, enum, given)


def _of_table(table: FoundTable) -> Subject | None:
    """An enum that is known only from the way in which a table spells it."""
    scope, kind = max((case.member[:-1] for case in table.cases), key=len, default=()), table.type
    if scope and (kind is None or kind[-1] == scope[-1]):
        spelt, sort = scope, "class"
    elif kind:
        spelt = (*scope, kind[-1]) if scope else kind
        sort = "enum" if table.tagged or table.file.cpp else "typedef"
    else:
        return None
    namespace = table.scope.namespace
    return Subject(table.at, table.file, namespace + spelt, len(namespace), sort)


def _spellings(path: Path) -> list[str]:
    return ["::".join(path[start:]) for start in range(len(path))]


def _enum_names(subject: Subject) -> list[str]:
    return [*_spellings(subject.path), *([subject.enum.tag] if subject.enum else [])]


def _table_names(table: FoundTable) -> list[str]:
    own = _spellings(tuple(table.name.split("::")))
    return own + ([table.array.name] if table.array else [])


def _named(table: FoundTable, names: list[str]) -> bool:
    return not set(names).isdisjoint(_table_names(table))


def _selected(subjects: list[Subject], strays: list[FoundTable], request: Request) -> list[Subject]:
    report = Report()

    def check(noun: str, wanted: list[str], known: Iterable[str]) -> None:
        names = dict.fromkeys(filter(None, known))
        for name in wanted:
            if name not in names:
                report.unknown(None, f"found no {noun} called {quote(name)}", name, names)

    tables = [*strays, *(table for subject in subjects for table in subject.tables)]
    check("enum", request.enums, (name for s in subjects for name in _enum_names(s)))
    check("table", request.tables, (name for table in tables for name in _table_names(table)))
    report.raise_errors()
    if request.enums:
        subjects = [s for s in subjects if not set(request.enums).isdisjoint(_enum_names(s))]
    if request.tables:
        for subject in subjects:
            subject.tables = [table for table in subject.tables if _named(table, request.tables)]
    return [s for s in subjects if s.tables or request.enums or not request.tables]


def _distinct(subjects: list[Subject], tell: Tell) -> list[Subject]:
    """Of an enum that is declared in several branches of an #if, the one that was compiled."""
    kept: dict[Hashable, Subject] = {}
    for subject in sorted(subjects, key=lambda s: not (s.enum and s.enum.compiled)):
        first = kept.setdefault(subject.path if subject.path[-1] else subject, subject)
        if first is not subject:
            reason = f"another enum of this name is at {first.at}"
            _skip(subject, Remark(subject.at, reason), tell, "import it into another schema")
    chosen = set(kept.values())
    return [subject for subject in subjects if subject in chosen]


def _skip(subject: Subject, why: Remark, tell: Tell, hint: str | None = None) -> None:
    title = f"the enum {quote(subject.name)}" if subject.path[-1] else "an anonymous enum"
    if subject.given:
        tell(skipped(why.at, title, why.text, hint))
    for table in subject.tables:
        tell(skipped(table.at, quote(table.name), f"it is for {title}, and {why.text}"))


def _admit(subject: Subject, tell: Tell) -> bool:
    """Leave out the tables that cannot be imported. False if the enum cannot be."""
    enum = subject.enum
    if enum and not enum.name:
        _skip(subject, Remark(subject.at, "a schema needs the name of a type"), tell)
        return False
    if enum and enum.scope.template:
        _skip(subject, Remark(subject.at, "it is a member of a class template"), tell)
        return False
    for table in list(subject.tables):
        if why := _obstacle(table, subject):
            hint = preprocessor_hint(table.file) if table.hidden else None
            tell(skipped(why.at, quote(table.name), why.text, hint))
            subject.tables.remove(table)
    return True


def _obstacle(table: FoundTable, subject: Subject) -> Remark | None:
    enum = subject.enum
    if why := table.hidden or table.obstacle:
        return why
    if enum and (doubt := lookups.doubt(table, enum)):
        return Remark(table.at, f"it is not certain which label is whose: {doubt}")
    if (
        table.array
        and enum
        and table.misfit
        and table.array.form == "names"
        and (min(lookups.positions(enum).values(), default=0) != 0)
    ):
        return Remark(table.at, "its enum does not start at 0, and no function shows the index")
    if not any(case.label is not None for case in table.cases):
        return Remark(table.at, "no label of it could be tied to an enumerator")
    head = texts(table.function.head) if table.function else []
    in_class = table.scope.classes or "template" in head
    if table.compares and in_class and not (enum or table.cases[0].member[1:]):
        return Remark(table.at, "what it compares with may be variables of its class")
    if table.misfit and not subject.complete and (enum or table.scope.classes):
        return Remark(table.at, table.misfit)
    if table.parses and subject.kind == "class" and replaced(table) and table.type is None:
        return Remark(table.at, "it does not return the enum's own type")
    return None


def stands_alone(subject: Subject, tell: Tell) -> bool:
    """Whether an enum can be imported without a table. If not, says why."""
    enum = subject.enum
    if not (enum and subject.given):
        return False
    why = enum.hidden
    if not enum.members:
        why = why or Remark(enum.at, "it has no members")
    elif not enum.scope.public:
        why = Remark(enum.at, "it is not public, so no function outside its class can name it")
    elif enum.scope.doubt:
        why = Remark(enum.at, f"{quote(enum.scope.doubt)} may put it in a namespace")
    elif enum.compiled is False and not all(map(enum.file.lasts, enum.guards)):
        why = Remark(enum.at, "its #if uses a macro that the file then changes")
    if why:
        _skip(subject, why, tell, preprocessor_hint(enum.file))
    return why is None


def disambiguate(subjects: list[Subject]) -> None:
    """Two enums of one name cannot both be keys of a schema, so one gets qualifiers."""
    taken = set()
    for subject in sorted(subjects, key=lambda subject: subject.depth):
        while subject.name in taken and subject.depth:
            subject.depth -= 1
        taken.add(subject.name)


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
    return enum.unownable
