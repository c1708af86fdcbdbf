"""Whether a new schema may take the place of an old one, which may hold a table's only copy."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml

from enumsmith.csource.includes import included_by
from enumsmith.csource.input_files import is_c_or_cpp, is_header, source_on_disk
from enumsmith.diagnostics import error, whole_file
from enumsmith.naming import unqualified
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.files import walk_files


def check_overwrite(name: str, new: str, inputs: Sequence[str]) -> None:
    """Raises Error if code in use would lose a function, or get other labels."""
    schema = paths.located(name)
    before, after = {}, _outputs(new, schema)
    with contextlib.suppress(OSError):
        before = _outputs(schema.read_text(encoding="utf-8", errors="replace"), schema)
    folders = {Path(os.path.realpath(p if os.path.isdir(p) else Path(p).parent)) for p in inputs}
    folders |= {schema.parent, Path.cwd()}
    candidates = {*before, *after}
    if paths.is_file(schema) and not before:  # It is damaged, so only the banners can tell.
        candidates.update(_files_around(folders))
    own = {path for path in candidates if banner.schema_of_file(path, path) == schema}
    lost = {
        path
        for path in own
        if not (path in before and path in after and before[path] <= after[path])
    }
    folders |= {path.parent for path in lost}
    if lost and (use := next(_uses(lost, own, folders), None)):
        hint = "give -o the name of a new schema; a project can have many"
        raise error(whole_file(name), f"cannot replace a schema whose code is in use: {use}", hint)


def _outputs(text: str, schema: Path) -> dict[Path, set[tuple[Any, ...]]]:
    """What each file defines. The schema need not be valid any longer."""
    found = {}
    try:
        keys = yaml.load(text, yaml.BaseLoader)
        for name, output in keys["outputs"].items():
            for file in filter(None, [name, output.get("header")]):
                path = os.path.normpath(schema.parent / keys.get("output_dir", "") / file)
                items = output.get("emit", ())
                found[paths.located(path)] = {d for item in items for d in _defined(item, keys)}
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError):
        return {}
    return found


def _defined(item: Any, keys: Any) -> Iterator[tuple[Any, ...]]:
    """Each function of an item, with all that the schema says of its enum."""
    kind, options = item.copy().popitem() if isinstance(item, dict) else (item, {})
    scan = keys.get("scan")
    # Without `only`, it is not known here which enums a scan gives.
    only = _list(scan.get("only", "*") if isinstance(scan, dict) else "*") if scan else []
    entries = {unqualified(name): own for name, own in keys.get("enums", {}).items()}
    for enum in _list(options.get("for", [*entries, *only])):
        name = unqualified(enum)
        yield kind, options.get("signature"), options.get("name"), name, repr(entries.get(name))


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _uses(lost: set[Path], own: set[Path], folders: set[Path]) -> Iterator[str]:
    for path in sorted(lost):
        if not is_header(path.name):
            yield f"{paths.shown(path)} is generated from it, and may be in the build"
    names = {path.name: paths.shown(path) for path in lost}
    for path in _files_around(folders):
        source = source_on_disk(path) if path not in own and is_c_or_cpp(path.name) else None
        for spelling in included_by(source.text) if source else ():
            if output := names.get(PureWindowsPath(spelling[1:-1]).name):
                yield f"{paths.shown(path)} includes {output}, which is generated from it"


def _files_around(folders: set[Path]) -> Iterator[Path]:
    """Those of each folder's git work tree, or else of the folder."""
    roots = {git.top_of(folder) or folder for folder in folders}
    for root in sorted(root for root in roots if roots.isdisjoint(root.parents)):
        yield from map(Path, walk_files(root, is_left_out=Path.is_symlink))
