"""Which tables and enums to import, and what to say of the others."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from enumsmith.diagnostics import Diagnostic, Report, error, quote
from enumsmith.importer.migrate import admission, advice, subjects
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, Left
from enumsmith.importer.syntax.tokens import Path, texts
from enumsmith.importer.tables import FoundTable

Tell = Callable[[Diagnostic], None]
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


def left(what: str, why: Left) -> Diagnostic:
    return Diagnostic(why.at, f"left {what}: {why.reason}", why.hint, "warning")


class Selection:
    def __init__(
        self, files: Sequence[FoundFile], found: Sequence[FoundTable], request: Request, tell: Tell
    ) -> None:
        self.files = files
        self.request = request
        self.tell = tell
        self.embedded = 0  # Tables of other things than text inside larger functions, only counted.
        self.found = found
        self._check_names()

    def _check_names(self) -> None:
        report = Report()
        enums = [
            *(e for file in self.files for e in file.enums),
            *(t.enum for t in self.found if t.enum),
        ]
        implied = [row.key[-2] for table in self.found for row in table.rows[:1] if row.key[1:]]
        typed = [word for table in self.found if not table.enum for word in texts(table.type)[-1:]]
        known = {
            "enum": [*(name for enum in enums for name in _enum_names(enum)), *implied, *typed],
            "table": [name for table in self.found for name in _table_names(table)],
        }
        for noun, wanted in (("enum", self.request.enums), ("table", self.request.tables)):
            for name in wanted:
                if name not in known[noun]:
                    report.unknown(None, f"found no {noun} called {quote(name)}", name, known[noun])
        report.raise_errors()

    def tables(self) -> list[FoundTable]:
        """Those that can be replaced come first, and the fullest among them."""
        replaced = {
            table.array for table in self.found if table.replaced and self._is_wanted(table)
        }
        has_reader = {table.array for table in self.found if table.function}
        chosen, parts, told = [], [], set()
        for table in filter(self._is_wanted, self.found):
            if table.function is None and table.array and table.array in replaced:
                continue
            if table.embedded and not table.is_text and not self.request.tables:
                self.embedded += 1
                continue
            if table.embedded and self.request.in_place and isinstance(table.frame, Left):
                parts.append((table.name, table.frame))
                continue
            try:
                if isinstance(table.frame, Left) and (
                    self.request.in_place or (not table.function and table.array in has_reader)
                ):
                    raise table.frame
                admission.admit(table)
                chosen.append(table)
            except Left as why:
                # A function that reads several arrays is left once.
                is_told = table.function in told and not table.embedded
                told.add(table.function or table)
                if not is_told and (
                    table.function or not table.array or table.array not in has_reader
                ):
                    why.hint = why.hint or (
                        advice.preprocessor_hint(table.file) if table.doubt else None
                    )
                    self.tell(left(quote(table.name), why))
        self._tell_parts(parts)
        _check_size(sum(len(table.rows) for table in chosen), "cases", _MOST_ROWS)
        _check_size(len(chosen), "tables", _MOST_TABLES)
        return self._without_spare_labels(
            sorted(chosen, key=lambda t: (not t.replaced, -len(t.rows)))
        )

    def _tell_parts(self, parts: list[tuple[str, Left]]) -> None:
        """One message a function, however many tables stand inside it."""
        counts = Counter(name for name, _ in parts)
        for name, why in parts:
            if count := counts.pop(name, 0):
                more = f", and {count - 1:,} more in it" if count > 1 else ""
                self.tell(left(quote(name) + more, why))

    def _without_spare_labels(self, tables: list[FoundTable]) -> list[FoundTable]:
        """An enum takes labels alone from one table at most, and only if it has no others."""
        kept, labelled = [], set()
        for table in tables:
            if isinstance(table.frame, Left) and (table.enum, table.parses) in labelled:
                self.tell(left(quote(table.name), table.frame))
            else:
                kept.append(table)
            if table.is_text:
                labelled.add((table.enum, table.parses))
        return kept

    def _is_wanted(self, table: FoundTable) -> bool:
        enums, tables = set(self.request.enums), set(self.request.tables)
        own = (
            _enum_names(table.enum)
            if table.enum
            else [
                *texts(table.type)[-1:],
                *(name for row in table.rows[:1] for name in row.key[-2:-1]),
            ]
        )
        return (not enums or not enums.isdisjoint(own)) and (
            not tables or not tables.isdisjoint(_table_names(table))
        )

    def enums(self, taken: Sequence[FoundTable]) -> list[FoundEnum]:
        """Those that have no table among the taken ones."""
        request, served = self.request, {table.enum for table in taken}
        if not request.enums and (request.tables or request.tables_only):
            return []
        chosen, anonymous = [], []
        for enum in (enum for file in self.files for enum in file.enums if enum not in served):
            if request.enums and set(request.enums).isdisjoint(_enum_names(enum)):
                continue
            if not enum.name:
                anonymous.append(enum)
            elif why := subjects.why_not_alone(enum):
                why.hint = advice.preprocessor_hint(enum.file)
                self.tell(left(f"the enum {quote(enum.title)}", why))
            else:
                chosen.append(enum)
        if anonymous:
            what = "an anonymous enum" + (
                f", and {len(anonymous) - 1:,} more" if anonymous[1:] else ""
            )
            self.tell(
                left(
                    what, Left(anonymous[0].at, "with no table, a schema needs the name of a type")
                )
            )
        for file in self.files:
            for at, what in file.skipped:
                if not request.enums:
                    self.tell(Diagnostic(at, f"left {what}", None, "warning"))
        _check_size(sum(len(enum.members) for enum in chosen), "members", _MOST_ROWS)
        # Of an enum that is declared in several branches of an #if, the compiled one comes first.
        return sorted(chosen, key=lambda enum: not enum.compiled)


def _check_size(count: int, what: str, most: int) -> None:
    if count > most:
        message = f"found {count:,} {what}; the limit for one schema is {most:,}"
        raise error(None, message, "choose some with --enum or --table")


def _spellings(path: Path) -> list[str]:
    return ["::".join(path[start:]) for start in range(len(path))]


def _enum_names(enum: FoundEnum) -> list[str]:
    return [name for name in (*_spellings(enum.path), enum.tag) if name]


def _table_names(table: FoundTable) -> list[str]:
    path = (*table.scope.classes, table.name.rpartition("::")[2])
    return _spellings(path) + ([table.array.name] if table.array else [])
