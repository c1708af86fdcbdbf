"""All that the user sees: plain text, colour on a terminal, annotations under GitHub Actions."""

import io
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import TextIO

from enumsmith.diagnostics import Diagnostic, Error, Report, counted

_SEVERITY_COLOURS = {"error": "1;31", "warning": "1;35", "note": "1;36"}
_CLEAR_LINE = "\033[K"
_QUIET_SECONDS = 1.0
_DIFF_COLOURS = {"+": "32", "-": "31", "@": "36"}
_MOST_DIFF_LINES = 40
_MOST_COMPARED = 1000  # difflib is quadratic.
_DIFF_CONTEXT = 3  # As difflib has it.


def result(text: str) -> None:
    """A line of the command's product, on standard output."""
    print(text)


def data(content: bytes) -> None:
    """The command's product, with its line ends as they are."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")
    print(content.decode(errors="surrogateescape"), end="")


def status(text: str) -> None:
    """A line about the run, kept out of standard output."""
    print(text, file=sys.stderr)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows one line on a terminal, once the work has taken a while."""
    started = time.monotonic()

    def show(text: str) -> None:
        if time.monotonic() - started > _QUIET_SECONDS and sys.stderr.isatty():
            print(f"{_CLEAR_LINE}{text}\r", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


def finding(diagnostic: Diagnostic) -> None:
    """What `check`, `audit` or `compat` found, on standard output."""
    _show(diagnostic, sys.stdout)


def findings(diagnostics: Iterable[Diagnostic]) -> int:
    """Shows each once, and gives the exit status."""
    distinct = dict.fromkeys(diagnostics)
    for diagnostic in distinct:
        finding(diagnostic)
    return int(any(diagnostic.severity == "error" for diagnostic in distinct))


def diff(name: str, old: bytes | None, new: bytes | None) -> None:
    for line in _short_diff(name, old, new):
        clipped = line if len(line) <= 200 else line[:197] + "..."
        print(_paint(clipped, _DIFF_COLOURS.get(line[:1]), sys.stdout))


def problem(diagnostic: Diagnostic) -> None:
    """An error, warning or note about the run, on standard error."""
    _show(diagnostic, sys.stderr)


def warnings(report: Report) -> None:
    omitted = report.warning_count - len(report.warnings)
    _show_flood(dict.fromkeys(report.warnings), omitted, "warning")


def failure(error: Error) -> None:
    _show_flood(error.diagnostics, error.omitted, "error")


def _show_flood(diagnostics: Iterable[Diagnostic], omitted: int, noun: str) -> None:
    for diagnostic in diagnostics:
        problem(diagnostic)
    if omitted:
        status(f"... and {counted(omitted, 'more ' + noun)}")


def _show(diagnostic: Diagnostic, stream: TextIO) -> None:
    word = f"{diagnostic.severity}:"
    painted = _paint(word, _SEVERITY_COLOURS[diagnostic.severity], stream)
    print(str(diagnostic).replace(f" {word} ", f" {painted} ", 1), file=stream)
    if os.environ.get("GITHUB_ACTIONS") == "true":
        print(_annotation(diagnostic), file=stream)


def _paint(text: str, colour: str | None, stream: TextIO) -> str:
    wanted = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\033[{colour}m{text}\033[0m" if colour and wanted else text


def _annotation(diagnostic: Diagnostic) -> str:
    command: str = "notice" if diagnostic.severity == "note" else diagnostic.severity
    if at := diagnostic.at:
        name = _escape(_in_workspace(at.source.name)).replace(":", "%3A").replace(",", "%2C")
        command += f" file={name}" + (f",line={at.line},col={at.column}" if at.line else "")
    message = diagnostic.message + (f"\nhint: {diagnostic.hint}" if diagnostic.hint else "")
    return f"::{command}::{_escape(message)}"


def _in_workspace(name: str) -> str:
    """GitHub takes a path from the repository's root, whatever folder the step runs in."""
    root = os.environ.get("GITHUB_WORKSPACE")
    if root and os.path.abspath(name).startswith(os.path.join(root, "")):
        name = os.path.relpath(name, root)
    return name.replace(os.sep, "/")


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _short_diff(name: str, old: bytes | None, new: bytes | None) -> list[str]:
    """A unified diff that is short to read and quick to make."""
    import difflib  # Only a run that finds something needs it.

    before, after = _lines(old), _lines(new)
    same = _equal_count(before, after)
    if unneeded := max(0, _equal_count(before[same:][::-1], after[same:][::-1]) - _DIFF_CONTEXT):
        before, after = before[:-unneeded], after[:-unneeded]
    start = max(0, same - _DIFF_CONTEXT)
    window = slice(start, start + _MOST_COMPARED)
    old_name = "/dev/null" if old is None else name
    new_name = "/dev/null" if new is None else f"{name} (fresh)"
    unified = difflib.unified_diff(before[window], after[window], old_name, new_name, lineterm="")
    lines = [_shifted(line, start) for line in islice(unified, _MOST_DIFF_LINES)]
    rest = sum(1 for _ in unified)
    if before[window.stop :] != after[window.stop :]:
        lines.append("... and more: the diff is cut short")
    elif rest:
        lines.append(f"... and {counted(rest, 'more line')} of diff")
    return lines


def _equal_count(first: list[str], second: list[str]) -> int:
    """Of the lines at their starts."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, first, second)))


def _lines(content: bytes | None) -> list[str]:
    text = (content or b"").decode(errors="replace")
    lines = re.sub(r"[\0-\x08\x0b-\x1f]", "?", text).split("\n")
    return [*lines, "\\ No newline at end of file"] if lines[-1] else lines[:-1]


def _shifted(line: str, by: int) -> str:
    if not line.startswith("@@"):
        return line
    return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + by), line)
