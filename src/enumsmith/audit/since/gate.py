"""Which files of a change may have touched an enum or a table. Most changes touch neither."""

import re
from pathlib import Path

from enumsmith.audit import prefilter
from enumsmith.audit.since.change import CodeChange
from enumsmith.csource import suffixes
from enumsmith.diagnostics import Source
from enumsmith.workspace import git

_ENUM = re.compile(r"\benum\b[^;{}()]{0,200}\{[^{}]*\}")
# A row of a list from which an enum may take its members: `X(Name, ...)` or `Name,`.
_ROW = re.compile(
    r"^[ \t]*(?:[A-Z]\w*[ \t]*\(\w[^;{\n]*|\w+(?: ?=[^;\n]*)?,.*|#\s*define.*\)\s*\w+\(\w.*)$",
    re.MULTILINE,
)
LIST_SUFFIXES = (".list", ".tbl", ".x", ".in")
_ANYTHING = prefilter.Known(lambda name: True, lambda name: True)


def enum_files(change: CodeChange) -> list[Path]:
    """Those whose enums may differ: by their own text, or by that of a list which they include."""
    found = [path for path in change.code_files if _differs(change, path, _ENUM)]
    lists = [path for path in change.code_files if _may_be_a_list(path, change.now(path))]
    lists += [path for path in change.blobs if path.suffix in LIST_SUFFIXES]
    lists = [path for path in lists if path not in found and _differs(change, path, _ROW)]
    if lists:
        patterns = [rf'include *[<"](.*/)?{re.escape(path.name)}[>"]' for path in lists]
        users = [*lists, *git.matching(change.top, patterns, "--recurse-submodules")]
        sources = {path: change.now(path) for path in users if suffixes.is_c_or_cpp(path.name)}
        found += [path for path, source in sources.items() if source and "enum" in source.text]
    return list(dict.fromkeys(found))


def touches_a_table(change: CodeChange) -> bool:
    return any(
        _tables(change.before(path)) != _tables(change.now(path)) for path in change.code_files
    )


def _may_be_a_list(path: Path, source: Source | None) -> bool:
    """A source file's list can serve only its own enums."""
    enums = _ENUM.findall(source.text) if source else []
    return suffixes.is_header(path.name) or any(re.search(r"\w\(", enum) for enum in enums)


def _differs(change: CodeChange, path: Path, pattern: re.Pattern[str]) -> bool:
    old, new = (one.text if one else "" for one in (change.before(path), change.now(path)))
    return pattern.findall(old) != pattern.findall(new)


def _tables(source: Source | None) -> list[str]:
    return ((source and prefilter.wanted_part(source.text, _ANYTHING)) or "").split()
