"""Errors of a scan that share a cause, told once, with the lines that would cure them."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from enumsmith.csource.source_file import Note
from enumsmith.diagnostics import Diagnostic, Error, Position, Report, counted, quote
from enumsmith.schema.shapes import Fields

_PLAIN_IN_YAML = r"[\w<./][\w<>./:+-]*"
_NOUNS = {"skip": "enum", "exclude": "header", "sentinels": "enumerator"}


class Cure(NamedTuple):
    """An entry for a list of `scan`."""

    key: str
    entries: Sequence[str]
    advice: str  # What comes before the line in a hint.


class CurableError(Error):
    """Errors with an equal `cause` and cure differ only in the cure's entries."""

    def __init__(self, at: Position, message: str, cause: object, cure: Cure) -> None:
        hint = f"{cure.advice} {schema_line(cure.key, cure.entries)}"
        super().__init__(Diagnostic(at, message, hint))
        self.cause = cause
        self.cure = cure


def doubt(note: Note, message: str, key: str, entry: str) -> CurableError:
    """Of what a macro or an #if may hide."""
    at = note.at
    word = at.source.line(at.line)[at.column - 1 : at.column - 1 + at.length]
    text = f"'defines: {{{word}: ...}}'" if note.text.startswith(quote(word)) else "'defines'"
    advice = f"show a macro's header with 'include_dirs', or its text with {text}; or else write"
    return CurableError(at, message, note.text, Cure(key, [entry], advice))


def schema_line(key: str, entries: Iterable[str]) -> str:
    """As a schema would have it."""
    own = [one if re.fullmatch(_PLAIN_IN_YAML, one) else json.dumps(one) for one in entries]
    return f"'{key}: {own[0]}'" if len(own) == 1 else f"'{key}: [{', '.join(own)}]'"


class ScanErrors:
    def __init__(self, scan: Fields) -> None:
        self.scan = scan
        self._by_cause: dict[object, list[CurableError]] = {}

    def add(self, failure: Error, report: Report) -> None:
        """One that has a cure waits for `tell`."""
        if isinstance(failure, CurableError):
            self._by_cause.setdefault((failure.cause, failure.cure.key), []).append(failure)
        else:
            report.absorb(failure)

    def tell(self, report: Report) -> None:
        for failures in self._by_cause.values():
            (at, message, *_), (key, _, advice) = failures[0].diagnostics[0], failures[0].cure
            entries = dict.fromkeys(entry for one in failures for entry in one.cure.entries)
            if len(entries) > 1:
                message += f"; the same goes for {counted(len(entries) - 1, f'more {_NOUNS[key]}')}"
            elif len(failures) > 1:
                message += f"; the same goes for {counted(len(failures) - 1, 'more enum')}"
            # With those that the schema has, so that the line can replace its own.
            line = schema_line(key, [*self.scan.values(key), *entries])
            report.error(at, message, f"{advice} {line}")
