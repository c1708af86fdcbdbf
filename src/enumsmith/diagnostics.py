"""Places in files, messages about them, and the one error type."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

MOST_SHOWN = 50
_EXCERPT_WIDTH = 100
_MOST_CANDIDATES = 2000


class Source:
    """A file's text, under the name by which the user knows it."""

    def __init__(self, name: str, text: str = "") -> None:
        self.name = name
        self.text = text

    def __reduce__(self) -> tuple[type["Source"], tuple[str, str]]:
        return Source, (self.name, self.text)  # Without the lines, which would double its size.

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    @cached_property
    def line_starts(self) -> Sequence[int]:
        ends = map(re.Match.end, re.finditer("\n", self.text))
        return array("I", chain([0], ends))  # A list would take ten times the memory.

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def at_offset(self, offset: int, length: int = 1) -> "Position":
        line = self.line_at(offset)
        return Position(self, line, offset - self.line_starts[line - 1] + 1, length)


class Position(NamedTuple):
    """Lines and columns count from 1. Line 0 stands for the whole file."""

    source: Source
    line: int = 0
    column: int = 1
    length: int = 1

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}" if self.line else self.source.name


def whole_file(name: str) -> Position:
    return Position(Source(name))


class Diagnostic(NamedTuple):
    at: Position | None
    message: str
    hint: str | None = None
    severity: Severity = "error"

    def __str__(self) -> str:
        lines = [printable(f"{self.at or 'enumsmith'}: {self.severity}: {self.message}")]
        if self.at and self.at.source.line(self.at.line).strip():
            lines += _excerpt(self.at)
        if self.hint:
            lines.append(printable(f"hint: {self.hint}"))
        return "\n".join(lines)


class Error(Exception):
    """Every failure that a user can cause or fix."""

    def __init__(self, *diagnostics: Diagnostic, omitted: int = 0) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics
        self.omitted = omitted

    @property
    def message(self) -> str:
        """Of its first diagnostic, to quote in another."""
        return self.diagnostics[0].message

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def error(at: Position | None, message: str, hint: str | None = None) -> Error:
    return Error(Diagnostic(at, message, hint))


def warning(at: Position | None, message: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(at, message, hint, "warning")


def note(at: Position | None, message: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(at, message, hint, "note")


def os_error(name: str, action: str, cause: OSError, hint: str | None = None) -> Error:
    return error(whole_file(name), f"cannot {action}: {cause.strerror or cause}", hint)


class Report:
    """Collects diagnostics, so that one run can show all of them. A flood is only counted."""

    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.error_count = 0
        self.warning_count = 0

    def error(self, at: Position | None, message: str, hint: str | None = None) -> None:
        self.error_count += 1
        if len(self.errors) < MOST_SHOWN:
            self.errors.append(Diagnostic(at, message, hint))

    def warning(self, at: Position | None, message: str, hint: str | None = None) -> None:
        self.warning_count += 1
        if len(self.warnings) < MOST_SHOWN:
            self.warnings.append(warning(at, message, hint))

    def unknown(
        self,
        at: Position | None,
        message: str,
        name: str,
        known: Iterable[str],
        hint: str | None = None,
    ) -> None:
        """Report a name that is not among `known`, and offer the nearest one."""
        is_shown = len(self.errors) < MOST_SHOWN
        self.error(at, message, did_you_mean(name, known, hint) if is_shown else None)

    def absorb(self, failure: Error) -> None:
        for diagnostic in failure.diagnostics:
            self.error(diagnostic.at, diagnostic.message, diagnostic.hint)
        self.error_count += failure.omitted

    def merge(self, other: "Report") -> None:
        self.errors = [*self.errors, *other.errors][:MOST_SHOWN]
        self.warnings = [*self.warnings, *other.warnings][:MOST_SHOWN]
        self.error_count += other.error_count
        self.warning_count += other.warning_count

    def raise_errors(self) -> None:
        if self.errors:
            # A YAML alias, or an item for many enums, meets one error many times.
            distinct = sorted(dict.fromkeys(self.errors), key=by_place)
            raise Error(*distinct, omitted=self.error_count - len(self.errors))


def did_you_mean(name: str, known: Iterable[str], otherwise: str | None = None) -> str | None:
    from difflib import get_close_matches

    folded = {word[:100].lower(): word for word in islice(known, _MOST_CANDIDATES)}
    near = get_close_matches(name[:100].lower(), folded, n=1)
    return f"did you mean {quote(folded[near[0]])}?" if near else otherwise


def quote(text: str, mark: str = "'") -> str:
    """A user's text as it stands in a message, clipped when long."""
    return mark + (text if len(text) <= 100 else text[:97] + "...") + mark


def quote_label(text: str) -> str:
    return quote(text, '"')


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """As in "a, b and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def by_place(diagnostic: Diagnostic) -> tuple[str, int, int]:
    at = diagnostic.at
    return (at.source.name, at.line, at.column) if at else ("", 0, 0)


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _excerpt(at: Position) -> list[str]:
    line = at.source.line(at.line)
    start = max(0, at.column - 1 - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
    clip = line[start : start + _EXCERPT_WIDTH]
    lead = "..." if start else ""
    tail = "..." if start + _EXCERPT_WIDTH < len(line) else ""
    column = at.column - 1 - start
    underline = "^" + "~" * (min(at.length, len(clip) - column) - 1)
    shown = "".join(c if c.isprintable() else " " for c in clip)
    number = f"{at.line:>5}"
    return [
        f"{number} | {lead}{shown}{tail}".rstrip(),
        f"{' ' * len(number)} | {' ' * (len(lead) + column)}{underline}",
    ]
