"""Where each output goes, and how the disk differs from what the schemas give."""

import contextlib
import os
import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from enumsmith.diagnostics import Error, Position, Report, quote
from enumsmith.model import HEADER_PLACEHOLDER, Enum, Schema, with_header
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.files import current_bytes, walk_files
from enumsmith.workspace.views import DiskView

_CONFLICT_START = rb"(?m)^<{7}( .*)?\r?\n"
_BACKUP_NAME = r"(?i)[.#].*|.*(?:~|\.(?:bak|backup|old|orig|save|tmp))"


class Destination(NamedTuple):
    at: Position
    schema: Path
    file: str  # As the schema names it.
    declared: Path  # Its banner and its style follow from this place.
    path: Path  # Where it is written.
    name: str  # The same, for messages.


class Built(NamedTuple):
    destination: Destination
    content: bytes
    styles: list[Path]  # The files that laid it out.
    templates: Sequence[Path]  # The user's own, from which it was rendered.
    scanned: Sequence[Enum] = ()  # Those of its enums that `scan` read.
    headers: Sequence[Path] = ()  # The files on which its schema's scanned enums rest.

    @property
    def path(self) -> Path:
        return self.destination.path

    @property
    def inputs(self) -> list[Path]:
        """All the files on which its content rests."""
        return [self.destination.schema, *self.shaped_by, *self.headers]

    @property
    def shaped_by(self) -> list[Path]:
        return [*map(paths.located, self.styles), *self.templates]


def destinations_of(schema: Schema, path: Path, out_dir: str | None) -> list[Destination]:
    found = []
    for output in schema.outputs:
        for name, at in output.files:
            folder, file = paths.on_disk(schema.output_dir), paths.on_disk(name)
            declared = Path(os.path.normpath(path.parent / folder / file))
            written = paths.located(declared if out_dir is None else Path(out_dir, file))
            shown = paths.shown(written) if out_dir is None else Path(out_dir, file).as_posix()
            found.append(Destination(at, path, name, declared, written, shown))
    return found


def check_templates(outputs: list[Built], report: Report) -> None:
    """If a template were also an output, one run would not make the files fresh."""
    declared = {paths.located(built.destination.declared) for built in outputs}
    for built in outputs:
        for path in declared.intersection(built.templates):
            message = f"this output's template {quote(paths.shown(path))} is itself an output"
            report.error(built.destination.at, message, "rename one of them")


def check_destinations(destinations: list[Destination], report: Report) -> None:
    first: dict[str, Destination] = {}
    for one in destinations:
        key = unicodedata.normalize("NFC", str(one.path)).casefold()
        if (rival := first.setdefault(key, one)) is one:
            continue
        if rival.path == one.path:
            message = f"two outputs have the path {quote(one.name)}"
        else:
            message = (
                f"{quote(one.name)} and {quote(rival.name)} differ only in letter case, "
                "so on Windows and macOS they are one file"
            )
        report.error(one.at, message, f"rename this one, or the one at {rival.at}")
    files = {one.path for one in destinations}
    for one in destinations:
        if not files.isdisjoint(one.path.parents):
            report.error(one.at, f"a folder of {quote(one.name)} is itself an output")


class Change(NamedTuple):
    built: Built
    old: bytes | None
    foreign: str | None  # Why the file is not ours to replace.
    is_outside_cone: bool = False  # Of a sparse checkout, so it may not be written.

    @property
    def path(self) -> Path:
        return self.built.path

    @property
    def has_conflict(self) -> bool:
        return bool(self.old and re.search(_CONFLICT_START, self.old))


class Orphan(NamedTuple):
    path: Path
    reason: str
    may_prune: bool  # Only a banner in the first line is proof enough for that.


def find_changes(outputs: list[Built], view: DiskView, report: Report) -> list[Change]:
    found = []
    for built in outputs:
        try:
            old = current_bytes(view.file_to_read(built.path))
        except Error as failure:
            report.absorb(failure)
            continue
        if old != built.content:
            found.append(Change(built, old, None if old is None else _foreign(old, built)))
    return found


def _foreign(old: bytes, built: Built) -> str | None:
    if conflict := re.match(_CONFLICT_START, old):  # The banner itself is in conflict.
        old = old[conflict.end() :]
    schema_of = banner.schema_of_template_output if built.templates else banner.schema_of
    owner = schema_of(old, built.destination.declared)
    if owner is None or (banner.is_quoted(old) and not banner.is_quoted(built.content)):
        return "has no enumsmith banner, so it may be written by hand"
    # By file and not by name, since a link or a case-blind disk gives one schema two names.
    if paths.is_file(owner) and not os.path.samefile(owner, built.destination.schema):
        return f"was generated from another schema, {paths.shown(owner)}"
    return None


def has_stale_copy(built: Built) -> bool:
    """Whether it goes elsewhere, while another generated copy lies at the declared place."""
    copy = built.destination.declared
    is_ours = banner.schema_of_template_output(banner.start_of(copy), copy)
    with contextlib.suppress(Error):
        if is_ours and _identity(copy) != _identity(built.path):
            return current_bytes(copy) != built.content
    return False


def find_orphans(
    outputs: list[Built],
    schemas: Sequence[Schema],
    names: Sequence[str],
    suffixes: Collection[str],
    view: DiskView,
    report: Report,
) -> list[Orphan]:
    """Files with our banner that no schema declares. `names` are the run's PATH arguments.

    They may have any suffix. Only with one of `suffixes`, though, is a file never a backup.
    """
    own = {paths.located(schema.file) for schema in schemas}
    unlike_disk = view.differing_in(banner.START)
    # Each candidate, with the PATHs into one of which its banner must point, if any.
    candidates: dict[Path, list[Path]] = {}
    named = [Path(os.path.realpath(n)) if os.path.isdir(n) else paths.located(n) for n in names]
    for top in filter(None, dict.fromkeys(map(git.top_of, named))):
        try:
            candidates |= dict.fromkeys(git.tracked_with(top, banner.START), named)
        except Error as failure:
            report.warning(None, f"orphans were sought only beside the outputs: {failure.message}")
        candidates |= dict.fromkeys(unlike_disk, named)
    for folder in {built.path.parent for built in outputs}:
        with contextlib.suppress(OSError):
            candidates |= {path: [] for path in folder.iterdir()}
    for schema in schemas:
        for path in _named_by_patterns(schema):
            candidates.setdefault(path, [paths.located(schema.file)])
    declared = {_identity(built.path) for built in outputs}
    is_deleted = cache(partial(_is_deleted, report=report))
    found = []
    for path, scopes in sorted(candidates.items()):
        if _identity(path) in declared or os.path.islink(path):
            continue
        # The disk is asked first, since the view may have to ask git.
        if path not in unlike_disk and banner.START.encode() not in banner.start_of(path):
            continue
        if path.suffix not in suffixes and _is_backup(path, declared):
            continue
        start = banner.start_of(view.file_to_read(path))
        owner = banner.schema_of_template_output(start, path)
        if not owner or (scopes and not any(map(owner.is_relative_to, scopes))):
            continue
        is_first = banner.schema_of(start, path) is not None
        if not is_first and banner.is_quoted(start):
            continue
        if owner in own:
            reason = f"{paths.shown(owner)} no longer lists it"
        elif not os.path.lexists(view.file_to_read(owner)) and is_deleted(owner):
            reason = f"its schema, {paths.shown(owner)}, no longer exists"
        else:
            continue
        if is_first or banner.heads(start):
            found.append(Orphan(path, reason, is_first))
        else:
            message = f"this holds a banner, but {reason}"
            report.warning(paths.place(path), message, "if it is an orphan, delete it")
    return found


def orphans_in_build(outputs: list[Built], schemas: Sequence[Schema], out_dir: str) -> list[Orphan]:
    """Only those of scanned headers that have lost their last enum.

    The folder may be shared, and there a banner does not tell two schemas of one name apart.
    """
    declared, found = {_identity(built.path) for built in outputs}, {}
    for schema in schemas:
        file, stems = paths.located(schema.file), schema.scan.stems if schema.scan else ()
        for pattern, stem in product(schema.patterns, stems):
            name = paths.on_disk(with_header(pattern, stem))
            path = paths.located(Path(out_dir, name))
            owner = banner.schema_of_file(path, _declared_folder(schema) / name)
            if owner == file and _identity(path) not in declared and not os.path.islink(path):
                found[path] = Orphan(path, f"{paths.shown(file)} no longer lists it", True)
    return list(found.values())


def _declared_folder(schema: Schema) -> Path:
    folder = paths.located(schema.file).parent / paths.on_disk(schema.output_dir)
    return Path(os.path.realpath(folder))


def _named_by_patterns(schema: Schema) -> Iterator[Path]:
    """The files whose names `$header` could have given."""
    for pattern in schema.patterns:
        folder = _declared_folder(schema)
        parts = HEADER_PLACEHOLDER.split(paths.on_disk(posixpath.normpath(pattern)))
        fits = re.compile(".+".join(map(re.escape, parts)))
        for file in walk_files(folder / posixpath.dirname(parts[0])):
            has_ending = file.endswith(posixpath.basename(parts[-1]))  # It is quicker to test.
            if has_ending and fits.fullmatch(paths.relative(file, folder)):
                yield Path(file)


def _is_deleted(schema: Path, report: Report) -> bool:
    try:
        return os.path.lexists(schema) or not git.is_only_off_the_disk(schema)
    except Error as failure:
        name = paths.shown(schema)
        report.warning(None, f"cannot tell whether {name} was deleted: {failure.message}")
        return False


def _is_backup(path: Path, declared: Collection[object]) -> bool:
    """Editors, `patch` and people leave copies of an output beside it, banner and all."""
    return _identity(path.with_suffix("")) in declared or bool(
        re.fullmatch(_BACKUP_NAME, path.name)
    )


def _identity(path: Path) -> object:
    """The same for two names of one file, so that no live output is taken for an orphan."""
    try:
        status = path.stat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else path
