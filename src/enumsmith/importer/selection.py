"""Which tables and enums to import, and what to say of the others."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from enumsmith import naming
from enumsmith.csource.source_file import EnumDecl, SourceFile
from enumsmith.csource.tokens import texts
from enumsmith.diagnostics import Report, error, note, quote, warning, whole_file
from enumsmith.importer import eligibility, enums_to_import, stability
from enumsmith.importer.edits import protected
from enumsmith.importer.messages import Reporter, left, listed, preprocessor_hint
from enumsmith.tables.syntax.definitions import CodeFile, NeedsPreprocessor, Unsupported
from enumsmith.tables.table import Table

P = TypeVar("P", Table, EnumDecl)
_MOST_ROWS = 100_000  # More would not fit in a schema.
_MOST_TABLES = 5_000


class Request(NamedTuple):
    output: str | None
    enums: Sequence[str] = ()
    tables: Sequence[str] = ()
    own: bool = False
    tables_only: bool = False
    in_place: bool = False
    verify: bool = False
    lists_members: bool = False
    fragment_suffix: str = ".inc"

    @property
    def wants_enums(self) -> bool:
        """Whether enums with no table are wanted, even if --enum does not name them."""
        return not (self.tables_only or self.tables)


class Selection:
    def __init__(
        self, files: Sequence[CodeFile], found: Sequence[Table], request: Request, notify: Reporter
    ) -> None:
        self.files = files
        self.request = request
        self.notify = notify
        self._check_names(found)
        enums = {*(enum for file in files for enum in file.enums), *(t.enum for t in found)}
        for enum in filter(None, enums):
            stability.drop_what_varies(enum)
        wanted = list(filter(self._is_wanted, found))
        for table in wanted:
            eligibility.judge(table, is_named=bool(request.tables))
        self._read_arrays = {table.array for table in found if table.function and table.array}
        replaced = {table.array for table in wanted if table.replaced}
        # Labels that are shifted against their enum need a reader that shows it.
        wanted = [
            table
            for table in wanted
            if not (self._has_reader(table) and (table.offset or table.array in replaced))
        ]
        self._tables = [t for t in wanted if t.is_text or not t.embedded or request.tables]
        self.embedded = len(wanted) - len(self._tables)  # They are only counted.
        self._enums = [enum for file in files for enum in file.enums if self._is_wanted_alone(enum)]
        all_enums = request.wants_enums and not request.enums
        self._skipped = [one for file in files for one in file.skipped if all_enums]
        self.is_empty = not (self._tables or self._enums or self._skipped)

    def _check_names(self, found: Sequence[Table]) -> None:
        report = Report()
        declared = [name for f in self.files for enum in f.enums for name in _enum_names(enum)]
        known = {
            "enum": declared + [name for t in found for name in _names_of_its_enum(t)],
            "table": [name for table in found for name in _table_names(table)],
        }
        for noun, wanted in (("enum", self.request.enums), ("table", self.request.tables)):
            for name in wanted:
                if name not in known[noun]:
                    report.unknown(None, f"found no {noun} called {quote(name)}", name, known[noun])
        report.raise_errors()

    def tables(self) -> list[Table]:
        """Those that can be replaced come first, and the fullest among them."""
        chosen, parts, told = [], [], set()
        for table in self._tables:
            if table.embedded and self.request.in_place and isinstance(table.outcome, Unsupported):
                parts.append((table, table.outcome))
                continue
            try:
                self._admit(table)
                chosen.append(table)
            except Unsupported as why:
                # A function that reads several arrays is left once.
                if table.embedded or table.function not in told:
                    why.hint = why.hint or _include_hint(table, why)
                    self._leave(table, why)
                told.add(table.function or table)
        self._leave_parts(parts)
        for file in dict.fromkeys(table.file for table in chosen if table.file.preprocessor_error):
            message = f"read without the preprocessor: {file.preprocessor_error}"
            self.notify(note(whole_file(file.source.name), message, "try -I, -D or -p, or set CC"))
        _check_size(sum(len(table.rows) for table in chosen), "cases", _MOST_ROWS)
        _check_size(len(chosen), "tables", _MOST_TABLES)
        chosen.sort(key=lambda table: (not table.replaced, -len(table.rows)))
        return self._editable(self._without_spare_labels(chosen))

    def _admit(self, table: Table) -> None:
        """Labels alone are not taken in place, nor from a function with --tables-only."""
        is_function = not table.embedded and (table.function or self._has_reader(table))
        must_replace = self.request.in_place or (self.request.tables_only and is_function)
        if must_replace and isinstance(table.outcome, Unsupported):
            raise table.outcome
        eligibility.admit(table)

    def _has_reader(self, table: Table) -> bool:
        """Whether it is a bare array, for which another table's function stands."""
        return not table.function and table.array in self._read_arrays

    def _leave(self, table: Table, why: Unsupported) -> None:
        if not self._has_reader(table):
            self.notify(left(table, why))

    def _leave_parts(self, parts: list[tuple[Table, Unsupported]]) -> None:
        """One message a function, however many tables stand inside it."""
        counts = Counter(table.name for table, _ in parts)
        for table, why in parts:
            if count := counts.pop(table.name, 0):
                self.notify(left(table, why, f", and {count - 1:,} more in it" * (count > 1)))

    def _without_spare_labels(self, tables: list[Table]) -> list[Table]:
        """An enum takes labels alone from one table at most, and only if it has no others."""
        kept, labelled = [], set()
        for table in tables:
            if isinstance(table.outcome, Unsupported) and (table.enum, table.parses) in labelled:
                self._leave(table, table.outcome)
            else:
                kept.append(table)
            if table.is_text:
                labelled.add((table.enum, table.parses))
        return kept

    def _editable(self, parts: list[P]) -> list[P]:
        """Without those that would change a protected file. An enum in a header changes none."""
        edits: dict[SourceFile, list[P]] = {}
        for part in parts if self.request.in_place else ():
            if isinstance(part, Table) or not part.file.is_header:
                edits.setdefault(part.file, []).append(part)
        dropped: set[P] = set()
        for file, own in edits.items():
            if why := protected.why_protected(file):
                names = listed([quote(part.name) for part in own])
                message = f"left {names}: the file is never edited, since {why}"
                self.notify(warning(own[0].at, message))
                dropped.update(own)
        return [part for part in parts if part not in dropped]

    def _is_wanted_alone(self, enum: EnumDecl) -> bool:
        if self.request.enums:
            return not set(self.request.enums).isdisjoint(_enum_names(enum))
        return self.request.wants_enums

    def _is_wanted(self, table: Table) -> bool:
        enums, tables = set(self.request.enums), set(self.request.tables)
        own = _names_of_its_enum(table)
        return (not enums or not enums.isdisjoint(own)) and (
            not tables or not tables.isdisjoint(_table_names(table))
        )

    def enums(self, taken: Sequence[Table]) -> list[EnumDecl]:
        """Those that have no table among the taken ones."""
        served = {table.enum for table in taken}
        chosen, anonymous = [], []
        for enum in (enum for enum in self._enums if enum not in served):
            if not enum.name:
                anonymous.append(enum)
            elif why := enums_to_import.why_not_alone(enum):
                assert isinstance(enum.file, CodeFile)
                why.hint = preprocessor_hint(enum.file)
                self.notify(left(enum, why))
            else:
                chosen.append(enum)
        if anonymous:
            more = f", and {len(anonymous) - 1:,} more" if anonymous[1:] else ""
            reason = "with no table, a schema needs the name of a type"
            self.notify(warning(anonymous[0].at, f"left an anonymous enum{more}: {reason}"))
        for at, what in self._skipped:
            self.notify(warning(at, f"left {what}"))
        _check_size(sum(len(enum.members) for enum in chosen), "members", _MOST_ROWS)
        # Of an enum that is declared in several branches of an #if, the compiled one comes first.
        return self._editable(sorted(chosen, key=lambda enum: not enum.is_active))


def _include_hint(table: Table, why: Unsupported) -> str | None:
    """Only where a header that was not read may be the cause."""
    if not (table.why_uncertain or isinstance(why, NeedsPreprocessor) or table.enum is None):
        return None
    missing = listed([quote(name) for name in table.file.missing_includes])
    return preprocessor_hint(table.file) or (
        f"could not find {missing}; try -I or -p" if missing else None
    )


def _check_size(count: int, what: str, most: int) -> None:
    if count > most:
        message = f"found {count:,} {what}; the limit for one schema is {most:,}"
        raise error(None, message, "choose some with --enum or --table")


def _enum_names(enum: EnumDecl) -> list[str]:
    return [name for name in (*naming.tails("::".join(enum.path)), enum.tag) if name]


def _names_of_its_enum(table: Table) -> list[str]:
    implied = [*texts(table.type)[-1:], *(table.rows[0].key[-2:-1] if table.rows else ())]
    return _enum_names(table.enum) if table.enum else implied


def _table_names(table: Table) -> list[str]:
    path = (*table.scope.classes, table.name.rpartition("::")[2])
    return naming.tails("::".join(path)) + ([table.array.name] if table.array else [])
