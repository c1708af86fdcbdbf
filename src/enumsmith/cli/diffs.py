"""A unified diff that is short to read and quick to make."""

import difflib
import re
from itertools import islice

from enumsmith.diagnostics import counted

_MOST_LINES = 40
_MOST_COMPARED = 1000  # difflib is quadratic.
_CONTEXT = 3


def unified(name: str, old: bytes | None, new: bytes | None) -> list[str]:
    before, after = _lines(old), _lines(new)
    same = next(
        (i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b),
        min(len(before), len(after)),
    )
    start = max(0, same - _CONTEXT)
    window = slice(start, start + _MOST_COMPARED)
    labels = (
        "/dev/null" if old is None else name,
        "/dev/null" if new is None else f"{name} (fresh)",
    )
    diff = difflib.unified_diff(before[window], after[window], *labels, n=_CONTEXT, lineterm="")
    lines = [_shifted(line, start) for line in islice(diff, _MOST_LINES)]
    rest = sum(1 for _ in diff)
    if before[window.stop :] != after[window.stop :]:
        lines.append("... and more: the diff is cut short")
    elif rest:
        lines.append(f"... and {counted(rest, 'more line')} of diff")
    return [line if len(line) <= 200 else line[:197] + "..." for line in lines]


def _lines(content: bytes | None) -> list[str]:
    text = (content or b"").decode(errors="replace")
    lines = re.sub(r"[\0-\x08\x0b-\x1f]", "?", text).split("\n")
    return [*lines, "\\ No newline at end of file"] if lines[-1] else lines[:-1]


def _shifted(line: str, by: int) -> str:
    if not line.startswith("@@"):
        return line
    return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + by), line)
