"""Which files `mark` searches, for which enums, and what it would write in each."""

import os
import re
import stat
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from enumsmith import parallel, targets
from enumsmith.adopt.file_marker import FileMarker, FoundList
from enumsmith.adopt.marker_choice import Target
from enumsmith.adopt.row_inference import has_own_labels
from enumsmith.csource.enumerator_names import name_parts
from enumsmith.csource.input_files import MOST_MEGABYTES, exclusion_test, files_in
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Scope, SourceFile
from enumsmith.diagnostics import Diagnostic, Error, Report, Source, error, whole_file
from enumsmith.lists import places
from enumsmith.lists.places import FEWEST_MEMBERS, Members, Prefilter
from enumsmith.model import Enum, Schema
from enumsmith.naming import is_identifier
from enumsmith.schema.regions import QUOTING_SUFFIXES
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.edits import applied, edited
from enumsmith.workspace.files import decode_source, read_bytes, searchable
from enumsmith.workspace.views import DISK

_VENDORED = re.compile(
    r"(?i)(?:^|/)_?(?:vendor(?:ed|s)?|(?:third|3rd)[-_]?party|extern(?:als?)?|deps|node_modules"
    r"|subprojects|bundled)/"
)
_LEAST_TO_SHARE = 200  # Files. For fewer, another process costs more than it saves.


class SearchedFile(NamedTuple):
    path: Path
    named_by: Path  # The PATH that led to it.

    @property
    def is_named(self) -> bool:
        return self.path == self.named_by


class FileMarks(NamedTuple):
    path: Path
    old: bytes
    new: bytes
    source: Source  # As it will be.
    lists: list[FoundList]


def project_top() -> Path:
    return git.current_top() or Path.cwd()


def is_not_own(path: str) -> bool:
    """Whether a relative path is that of a test, a change log or another project's code."""
    return places.is_test_or_record(path) or _VENDORED.search(path) is not None


def files_to_search(
    names: Sequence[str], exclude: Sequence[str], remarks: list[Diagnostic]
) -> list[SearchedFile]:
    """What a folder would pass over counts if it is named itself."""
    found: dict[str, Path] = {}
    for name in names:
        if not os.path.exists(name):
            raise error(whole_file(name), "there is no such file or folder")
        real = os.path.realpath(name)
        if not os.path.isdir(name):
            found[real] = Path(real)
            continue
        folder, start = Path(real), len(os.path.join(real, ""))
        for file in files_in(real, remarks, _may_hold_markers, DISK.is_submodule):
            if not is_not_own(file[start:].replace(os.sep, "/")):
                found.setdefault(file, folder)
    files = (SearchedFile(Path(file), named_by) for file, named_by in sorted(found.items()))
    if not exclude:
        return list(files)
    is_excluded = exclusion_test(exclude)
    return [file for file in files if not is_excluded(paths.shown(file.path))]


def _may_hold_markers(file: str) -> bool:
    return not (file.endswith(QUOTING_SUFFIXES) or os.path.islink(file))


def read_schema(source: Source, enums: Sequence[str], include_dirs: Sequence[str]) -> Schema:
    """With every enum that a marker can name. `enums` are the user's names. Raises Error."""
    report = Report()
    schema = targets.READER.read(
        source, report, purpose="marking", sought=enums, include_dirs=include_dirs
    )
    report.raise_errors()
    assert schema and schema.markable
    if schema.markable.has_file is None:
        hint = "add 'regions: ..' to it, or give -o the name of a new schema"
        raise error(
            whole_file(source.name), "no marker would be checked: it has no 'regions'", hint
        )
    return schema


def targets_of(schema: Schema, chosen: Collection[Enum] | None, is_any_size: bool) -> list[Target]:
    """`chosen` are the enums to mark, or None for all."""
    assert schema.markable
    found, top = [], project_top()
    for name, enum in schema.markable.enums.items():
        labels = {m.identifier: text for m in enum.listed if (text := enum.labels.text(m))}
        members = Members(_declaration(enum), labels=labels if has_own_labels(enum) else None)
        is_chosen = chosen is None or enum in chosen
        if len(members.names) >= (2 if is_chosen and is_any_size else FEWEST_MEMBERS):
            home = enum.members[0].at.source
            path = paths.relative(os.path.abspath(home.name), top)
            is_generated = enum.scanned and places.is_generated(path, home.text)
            found.append(Target(name, enum, members, is_chosen, is_generated))
    prefilter = Prefilter([target.members for target in found])
    for own in (target.members for target in found):
        words = " ".join("".join(words) for words in name_parts(own.enum).values())
        for members in (one for one in prefilter.enums_for(words.encode()) if one is not own):
            members.has_similar_words = True
            members.has_similar_enum |= members.is_like(own.enum.name, own.enum.by_name)
    return found


def _declaration(enum: Enum) -> EnumDecl:
    """In the form from which sentinels and placeholders are guessed."""
    numbers = [member.number.value for member in enum.listed if member.number]
    bits = [number for number in numbers if number.bit_count() == 1]
    is_mostly_bits = 3 * len(bits) >= 2 * len(numbers) and max(bits, default=0) > len(numbers)
    are_flags = enum.flags or (is_mostly_bits and len(bits) >= FEWEST_MEMBERS - 1)
    members = []
    for member in (member for member in enum.members if not member.sentinel):
        own = MemberDecl(member.identifier, member.at, member.condition, value=member.canonical)
        own.same_as = enum.by_word[member.same_as].identifier if member.same_as else None
        if member.number:
            own.number = member.number.value
            own.notation = "union" if are_flags and own.number.bit_count() != 1 else "decimal"
        members.append(own)
    *scope, name = enum.full_name.split("::")
    name = name if is_identifier(name) else ""  # A pattern.
    file = SourceFile(enum.at.source)
    return EnumDecl(file, enum.at, name, enum.kind, Scope(tuple(scope)), members=members)


def mark_files(
    schema: Schema,
    files: Sequence[SearchedFile],
    enums: Sequence[Target],
    progress: Callable[[str], None],
) -> Iterator[FileMarks]:
    """Those that have any list. Nothing is written."""
    by_members = {target.members: target for target in enums}
    work = partial(_mark_file, schema, project_top(), Prefilter([*by_members]), by_members)
    for done, marks in enumerate(parallel.in_order(work, files, len(files) > _LEAST_TO_SHARE)):
        progress(f"reading file {done + 1:,} of {len(files):,}")
        if marks and marks.lists:
            yield marks


def _mark_file(
    schema: Schema,
    top: Path,
    prefilter: Prefilter,
    by_members: dict[Members, Target],
    file: SearchedFile,
) -> FileMarks | None:
    path = file.path
    try:
        content = searchable(path, MOST_MEGABYTES)
        # Tools write most XML, such as translations, and it gets no markers.
        if content.startswith((b"<?xml", b"<!DOCTYPE")) and not file.is_named:
            return None
        enums = [by_members[one] for one in prefilter.enums_for(content)]
        if not any(target.is_wanted for target in enums):
            return None
        old = read_bytes(paths.shown(path), MOST_MEGABYTES, path)
        source = decode_source(paths.shown(path), old, lenient=True)
    except Error:  # It is binary, huge or unreadable.
        if file.is_named:
            raise
        return None
    is_generated = places.is_generated(paths.relative(str(path), top), source.text)
    is_output = is_generated or banner.schema_of_template_output(old, path)
    if (is_output and not file.is_named) or places.is_schema(path.name, source.text):
        return None
    why = "the file is generated" if is_output else _why_unwritable(path, schema)
    edits, lists = FileMarker(source, schema, file.is_named, why).mark(enums)
    new = Source(source.name, applied(source.text, edits))
    return FileMarks(path, old, edited(old, source, edits) if edits else old, new, lists)


def _why_unwritable(path: Path, schema: Schema) -> str | None:
    assert schema.markable and schema.markable.has_file
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        return "the file is read-only"
    if not schema.markable.has_file(str(path)):
        return f"the 'regions' of {schema.file} do not have this file"
    return None
