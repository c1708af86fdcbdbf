"""Runs one schema's `scan`: which headers it reads, which of their enums it takes, and why."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from glob import has_magic
from pathlib import Path, PurePath
from typing import NamedTuple

from enumsmith.csource.enums import merge_definitions
from enumsmith.csource.header_reader import HeaderReader, mark_hidden
from enumsmith.csource.includes import Header, IncludeGraph, IncludeResolver
from enumsmith.csource.input_files import open_source
from enumsmith.csource.source_file import EnumDecl, Note, condition
from enumsmith.diagnostics import (
    Error,
    Position,
    Report,
    counted,
    error,
    first_few,
    quote,
    whole_file,
)
from enumsmith.model import HeaderPath, ScanInputs, Setting
from enumsmith.naming import is_identifier, tails
from enumsmith.schema import annotations, rules
from enumsmith.schema.annotations import Annotation, Annotations
from enumsmith.schema.enums import LabelledEnum
from enumsmith.schema.language import EnumsByName
from enumsmith.schema.scanned_enum import FoundEnum, build_scanned_enum, keys_of
from enumsmith.schema.shapes import Fields, Located, Shape
from enumsmith.schema.yaml_nodes import Node, Scalar
from enumsmith.workspace import banner, paths
from enumsmith.workspace.files import Exclusions, is_utf8, visible_entries, walk
from enumsmith.workspace.paths import in_text, on_disk, relative
from enumsmith.workspace.views import DiskView

_MOST_NAMED = 10


_HELP = "show a macro's header with 'include_dirs', or its text with 'defines'; or else"
_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")


class ScanResult(NamedTuple):
    # By full name. None for one that is listed, or has an error.
    enums: dict[str, LabelledEnum | None]
    inputs: ScanInputs


class HeaderFinder:
    """`folder` is the schema's. `outputs` are its own files, which may not exist yet."""

    def __init__(
        self, scan: Fields, folder: Path, outputs: Collection[str], view: DiskView, report: Report
    ) -> None:
        self.folder = folder
        self.outputs = set(outputs)
        self.view = view
        self.report = report
        self.include_dirs = [self._absolute(name) for name in scan.values("include_dirs")]
        self.excluded = Exclusions(map(on_disk, scan.values("exclude")), folder)
        self.folders: dict[str, None] = {}  # Those that were listed.
        self.missing: dict[str, None] = {}  # Quoted includes.
        self.absent: dict[str, None] = {}  # Where any include was sought in vain.
        self._by_real_path: dict[str, Header | None] = {}
        self._by_path: dict[str, Header | None] = {}
        self._resolver = IncludeResolver(self.include_dirs, self._exists)
        # Work on paths would take a third of a scan, so it is done once for each folder.
        self._real = cache(os.path.realpath)
        self._shown = cache(lambda name: paths.shown(Path(name)))
        self._is_folder = cache(lambda name: view.is_folder(Path(name)))
        self._relative = cache(relative)
        self._file_to_read = cache(lambda path: view.file_to_read(Path(path)))

    def scanned(self, patterns: Sequence[Located]) -> list[Header]:
        """Each once, in the order of their paths."""
        found: set[str] = set()
        for pattern, at in patterns:
            matches = list(self._matches(self.folder, PurePath(on_disk(pattern)).parts))
            if not matches:
                hint = f"a path is relative to the schema; a folder gives {' '.join(_SUFFIXES)}"
                self.report.error(at, f"found no header at {quote(pattern)}", hint)
            found.update(matches)
        in_order = sorted(found, key=lambda path: self._path_from(str(self.folder), path))
        return list(dict.fromkeys(filter(None, map(self._open, in_order))))

    def included(self, spelling: str, includer: Header) -> Header | None:
        name = spelling[1:-1]
        if self.excluded.has_name(name):
            return None
        if path := self._resolver.resolve(spelling, includer.path):
            return self._open(path)
        if spelling[0] == '"' and name not in self.missing:
            tried = self._resolver.candidates(spelling, os.path.dirname(includer.path))
            is_output = any(output.endswith(os.sep + name) for output in self.outputs)
            if not (is_output or any(map(self.excluded.has_path, tried))):
                self.missing[name] = None
        return None

    def path_to(self, header: Header, output_dir: str) -> HeaderPath:
        """How generated code names a header."""
        for folder in self.include_dirs:
            name = self._path_from(folder, header.path)
            is_inside = not (name.startswith("../") or os.path.isabs(name))
            # An earlier folder may hide it, and an output's own is the first that is searched.
            if is_inside and all(self._leads_to(header, name, one) for one in self.outputs):
                return HeaderPath(in_text(name), False)
        name = self._path_from(self._absolute(output_dir), header.path)
        return HeaderPath(in_text(name), True)

    def _leads_to(self, header: Header, name: str, includer: str) -> bool:
        path = self._resolver.resolve(f'"{name}"', includer)
        return path is not None and not self.excluded.has_name(name) and self._open(path) is header

    def _path_from(self, start: str, path: str) -> str:
        folder, name = os.path.split(path)
        return _joined(self._relative(folder, start), name)

    def _absolute(self, name: str) -> str:
        return os.path.normpath(self.folder / on_disk(name))

    def _open(self, path: str) -> Header | None:
        """None for a file that is left out."""
        if path not in self._by_path:
            if path in self.outputs or self.excluded.has_path(path):
                self._by_path[path] = None
            else:
                folder, name = os.path.split(path)
                is_link = os.path.islink(path)
                real = self._real(path) if is_link else os.path.join(self._real(folder), name)
                real = os.path.normcase(real)
                if real not in self._by_real_path:
                    self._by_real_path[real] = self._read(path)
                self._by_path[path] = self._by_real_path[real]
        return self._by_path[path]

    def _read(self, path: str) -> Header | None:
        folder, name = os.path.split(path)
        try:
            source = open_source(_joined(self._shown(folder), name), self._file_to_read(path))
            return None if banner.starts(source.text) else Header(path, source)
        except Error as failure:
            at, message, hint, _ = failure.diagnostics[0]
            self.report.error(at, message, ", or ".join(filter(None, [hint, "'exclude' it"])))
            return None

    def _exists(self, path: str) -> bool:
        """An output counts before it is written."""
        if path in self._by_path or path in self.outputs:
            return True
        # Most includes are first sought in a folder that does not exist.
        if self._is_folder(os.path.dirname(path)) and self._is_file(path):
            return True
        self.absent[path] = None
        return False

    def _is_file(self, path: str | Path) -> bool:
        return paths.is_file(self._file_to_read(path))

    def _matches(self, base: Path, parts: Sequence[str]) -> Iterator[str]:
        """The files at a path or a glob from `base`, and the headers in the folders there."""
        if not parts:
            if self.view.is_folder(base):
                for folder, files in self._walk(base):
                    names = (name for name in files if name.endswith(_SUFFIXES))
                    yield from filter(self._is_file, (os.path.join(folder, name) for name in names))
            elif self._is_file(base):
                yield str(base)
        elif parts[0] == "**":
            for folder, _ in self._walk(base):
                yield from self._matches(folder, parts[1:])
        else:
            literal = Path(os.path.normpath(base / parts[0]))
            if not has_magic(parts[0]) or self.view.is_folder(literal) or self._is_file(literal):
                yield from self._matches(literal, parts[1:])
            else:
                for name in visible_entries(base, self.report.absorb, self._list):
                    if fnmatchcase(name, parts[0]):
                        yield from self._matches(base / name, parts[1:])

    def _walk(self, top: Path) -> Iterator[tuple[Path, list[str]]]:
        return walk(top, self.report.absorb, self.excluded.has_path, self._list)

    def _list(self, folder: Path) -> dict[str, bool]:
        if not self.view.is_folder(folder):
            return {}
        self.folders[str(folder)] = None
        return self.view.entries(folder)


def _joined(folder: str, name: str) -> str:
    return name if folder == "." else posixpath.join(folder, name)


class _Definition(NamedTuple):
    enum: EnumDecl
    header: Header
    annotations: Annotations


class EnumPicker:
    """`listed` are the full names of the enums that the schema gives `values`."""

    def __init__(self, scan: Fields, listed: Collection[str], report: Report) -> None:
        self.only = scan.located("only")
        self.skip = scan.values("skip")
        self.listed = listed
        self.report = report
        self.sources: set[Header] = set()
        self._definitions: dict[str, list[_Definition]] = {}
        self._why_left: dict[str, str] = {}
        self._by_tag: dict[str, str] = {}  # The names that differ from their enums' tags.
        self._unmatched = {pattern for pattern, _ in self.only}
        self._headers: Sequence[Header] = ()

    def read(self, reader: HeaderReader, headers: Sequence[Header]) -> dict[str, FoundEnum | None]:
        """By full name, in order. None stands for one that is listed, or has an error."""
        self._headers = headers
        doubts, missed = [], []
        for header in headers:
            try:
                enums, why_incomplete, unread, sources = reader.read(header)
            except Error as failure:
                self.report.absorb(failure)
                continue
            if why_incomplete:
                doubts.append(why_incomplete)
            missed += [note for note, names in unread if not any(map(self._may_skip, names))]
            annotated = annotations.of_header(header, enums)
            for enum in enums:
                if self._take(_Definition(enum, header, annotated.get(enum, Annotations()))):
                    self.sources |= {header, *sources}
        for pattern, at in self.only:
            if pattern in self._unmatched:
                self.report_absent(pattern, at)
        # An enum that was missed matters, unless every one that is wanted was found by name.
        if self._unmatched or not self.only or any("*" in pattern for pattern, _ in self.only):
            for at, text in doubts:
                self.report.error(at, text, f"{_HELP} leave the file out with 'exclude'")
            for at, text in missed:
                self.report.warning(at, text, f"{_HELP} name it in 'skip'")
        if reader.cpp:
            taken = [(one.enum, one.header) for own in self._definitions.values() for one in own]
            mark_hidden(taken, reader.graph)
        return {name: self._merged(name, own, reader) for name, own in self._definitions.items()}

    def _may_skip(self, name: str) -> bool:
        """Whether `skip` names an enum whose scope is not known."""
        return any(fnmatchcase(name, pattern.rpartition("::")[2]) for pattern in self.skip)

    def report_absent(self, pattern: str, at: Position) -> None:
        """The schema names an enum that was not taken."""
        for name, reason in self._why_left.items():
            if _matches(name, pattern):
                self.report.error(at, f"{quote(name)} is not scanned, because {reason}")
                return
        if typedef := self._by_tag.get(pattern.rpartition("::")[2]):
            message = f"{quote(pattern)} is a tag, and an enum is known by its typedef name"
            self.report.error(at, message, f"write {quote(typedef)}")
            return
        last = re.escape(pattern.rpartition("::")[2])
        definition = re.compile(rf"\benum\s+(?:\w+\s+)?{last}\s*(?::[^;{{}}]*)?\{{")
        known = {tail for name in (*self._definitions, *self._why_left) for tail in tails(name)}
        for header in self._headers if pattern.rpartition("::")[2] not in known else ():
            if definition.search(header.source.text) and definition.search(header.outline.code):
                message = f"{quote(pattern)} is not scanned: outside code cannot name it"
                hint = f"in {header.source.name} it stands in a function, or under a false #if"
                self.report.error(at, message, hint)
                return
        message = f"the scanned headers define no enum {quote(pattern)}"
        hint = "check 'paths' and 'exclude'; an enum that the schema lists needs 'values'"
        self.report.unknown(at, message, pattern, sorted(known), hint)

    def _take(self, definition: _Definition) -> bool:
        if not definition.enum.name:
            return False
        name = definition.enum.full_name
        if definition.enum.tag and definition.enum.tag != definition.enum.name:
            self._by_tag.setdefault(definition.enum.tag, name)
        reason = _why_unusable(definition.enum)
        wanting = {pattern for pattern, _ in self.only if _matches(name, pattern)}
        if not reason:
            self._unmatched -= wanting
        if self.only and not wanting:
            reason = reason or "'only' does not name it"
        elif any(_matches(name, pattern) for pattern in self.skip):
            reason = reason or "'skip' names it"
        elif definition.annotations.is_ignored:
            reason = reason or "its comment says 'enumsmith: ignore'"
        if reason:
            self._why_left.setdefault(name, reason)
            return False
        self._definitions.setdefault(name, []).append(definition)
        return name not in self.listed

    def _merged(
        self, name: str, definitions: list[_Definition], reader: HeaderReader
    ) -> FoundEnum | None:
        if name in self.listed:
            return None
        errors_before = self.report.error_count
        try:
            for definition in definitions:
                _check_certain(name, definition.enum)
            merged = merge_definitions([definition.enum for definition in definitions])
        except Error as failure:
            self.report.absorb(failure)
            return None
        comments: dict[tuple[str | None, str], Annotation] = {}
        for _, _, own in definitions:
            for annotation in own.found:
                comments.setdefault((annotation.member, annotation.text), annotation)
            for at, message, hint, severity in own.problems:
                if severity == "error":
                    self.report.error(at, message, hint)
                else:
                    self.report.warning(at, message, hint)
        if self.report.error_count > errors_before:
            return None
        headers = dict.fromkeys(one.header for one in definitions if one.enum in merged.definitions)
        setters = [
            (at, setter)
            for enum, header, _ in definitions
            for text, at in enum.settings.items()
            for setter in reader.conditions.setters(text, header)
        ]
        annotated = list(comments.values())
        return FoundEnum(merged.enum, merged.condition, list(headers), annotated, setters)


def _matches(name: str, pattern: str) -> bool:
    candidates = [f"::{name}"] if pattern.startswith("::") else tails(name)
    if "*" not in pattern:
        return pattern in candidates
    return any(fnmatchcase(candidate, pattern) for candidate in candidates)


def _why_unusable(enum: EnumDecl) -> str | None:
    if enum.scope.template:
        return "it stands in a template"
    if not enum.scope.public:
        return "it is private or protected"
    return None if enum.members or enum.why_incomplete else "it has no members"


def _check_certain(name: str, enum: EnumDecl) -> None:
    leave = f"leave it out with 'skip: {name}'"
    if doubt := enum.why_incomplete or enum.why_unsafe_outside:
        at, reason = doubt
        raise error(at, f"cannot be sure of {quote(name)}: {reason}", f"{_HELP} {leave}")
    if len(enum.members) > rules.MOST_MEMBERS:
        count = f"{len(enum.members):,} members; the limit is {rules.MOST_MEMBERS:,}"
        raise error(enum.at, f"{quote(name)} has {count}", leave)
    names = [Note(enum.at, part) for part in enum.path] + [Note(m.at, m.name) for m in enum.members]
    for at, text in names:
        if not is_identifier(text):
            raise error(at, f"{quote(text)} is not made of ASCII letters, digits and '_'", leave)
    conditions = [(enum.at, condition(enum.branches)), *((m.at, m.condition) for m in enum.members)]
    for at, test in conditions:
        if test and not is_utf8(test):
            message = "the #if around this holds a byte that is not valid UTF-8"
            raise error(at, message, f"save as UTF-8, or {leave}")


class Scanner:
    """`top` holds the schema's own keys. `shape` reads those of a scanned enum."""

    def __init__(self, top: Fields, shape: Shape, view: DiskView, report: Report) -> None:
        self.scan: Fields = top.get("scan")
        self.at = top.keys["scan"]
        self.output_dir = top.get("output_dir", "")
        self.shape = shape
        self.report = report
        folder = paths.located(top.at.source.name).parent
        outputs = (
            os.path.normpath(folder / on_disk(self.output_dir) / on_disk(name))
            for entry in top.get("outputs", [])
            for name in (entry.name, entry.fields.get("header", entry.name))
        )
        self.finder = HeaderFinder(self.scan, folder, list(outputs), view, report)

    def run(
        self, additions: Sequence[tuple[Scalar, Node]], listed: Collection[str], cpp: bool
    ) -> ScanResult | None:
        """`additions` are the entries of `enums` with no `values`. None if a file has an error."""
        errors_before = self.report.error_count
        headers = self.finder.scanned(self.scan.located("paths"))
        graph = IncludeGraph(headers, self.finder.included)
        if self.report.error_count > errors_before:
            return None
        self._warn_of_missing()
        given = dict(self.scan.get("defines", []))
        picker = EnumPicker(self.scan, listed, self.report)
        found = picker.read(HeaderReader(graph, given, cpp), headers)
        entries = self._entries_by_enum(additions, found, listed, picker)
        if not (found or listed or self.report.error_count > errors_before):
            message = f"found no enum to take in {counted(len(headers), 'header')}"
            self.report.error(self.at, message, "it must have a name and members, and be public")
        macros = {*graph.definers, *given}
        path_to = cache(lambda header: self.finder.path_to(header, self.output_dir))
        includers = cache(lambda header: frozenset(map(path_to, graph.reaching(header))))

        def settings(enum: FoundEnum) -> tuple[Setting, ...]:
            return tuple(
                Setting(at, macro, path_to(header), includers(header), may_come_first)
                for at, (macro, header, may_come_first) in enum.setters
            )

        drafts = {
            name: one and self._draft(one, entries.get(name, []), settings(one), macros)
            for name, one in found.items()
        }
        inputs = ScanInputs(
            self.scan.values("paths"),
            tuple(map(Path, self.finder.include_dirs)),
            tuple(map(Path, self.finder.folders)),
            tuple(Path(header.path) for header in graph.headers),
            tuple(Path(header.path) for header in graph.headers if header in picker.sources),
            tuple(map(Path, self.finder.absent)),
        )
        return ScanResult(drafts, inputs)

    def _warn_of_missing(self) -> None:
        if missing := sorted(self.finder.missing):
            self.report.warning(
                self.at,
                f"cannot find {counted(len(missing), 'included file')}, whose macros are not seen: "
                + first_few([*map(quote, missing)], _MOST_NAMED),
                "write 'scan: {paths: ..., include_dirs: FOLDER}', or name them in its 'exclude'",
            )

    def _entries_by_enum(
        self,
        additions: Sequence[tuple[Scalar, Node]],
        found: Collection[str],
        listed: Collection[str],
        picker: EnumPicker,
    ) -> dict[str, list[Node]]:
        names = EnumsByName()
        for name in found:
            names.add(f"::{name}", name, None)
        entries: dict[str, list[Node]] = {}
        for key, node in additions:
            if not names.knows(key.text):
                picker.report_absent(key.text, key.at)
            elif rooted := names.key_of(key.text, key.at, self.report):
                name = rooted.removeprefix("::")
                entries.setdefault(name, []).append(node)
                if name in listed:
                    message = f"another entry gives {quote(name)} its 'values'"
                    self.report.error(key.at, message, "move these keys there")
        return entries

    def _draft(
        self, found: FoundEnum, entries: list[Node], settings: tuple[Setting, ...], macros: set[str]
    ) -> LabelledEnum | None:
        headers: list[HeaderPath] = []
        for header in found.headers:
            headers.append(self.finder.path_to(header, self.output_dir))
            if problem := rules.portable(headers[-1].path):
                message = f"the name of this header {problem[0]}"
                self.report.error(whole_file(header.source.name), message, "rename it")
        fields = keys_of(found, entries, self.shape, self.report)
        if fields is None:
            return None
        return build_scanned_enum(
            found, fields, self.scan, tuple(headers), settings, macros, self.report
        )
