"""Which enums a `scan` takes, and why it leaves others. It parses only the headers that it must."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from enumsmith.csource.directives import either
from enumsmith.csource.enums import MergedEnum, merge_definitions
from enumsmith.csource.families import read_family
from enumsmith.csource.header_reader import HeaderReader, ScannedHeader, mark_hidden
from enumsmith.csource.includes import Header
from enumsmith.csource.source_file import EnumDecl, Note, condition
from enumsmith.diagnostics import Error, Position, Report, error, quote
from enumsmith.naming import is_identifier, matches, tails, unqualified
from enumsmith.schema import annotations, rules
from enumsmith.schema.annotations import Annotation, Annotations
from enumsmith.schema.columns import named_types
from enumsmith.schema.enums import Uses
from enumsmith.schema.scan_errors import CurableError, Cure, ScanErrors, doubt
from enumsmith.schema.scanned_enum import FoundEnum, why_unreachable
from enumsmith.schema.shapes import Fields
from enumsmith.workspace.files import is_utf8

_HELP = "show a macro's header with 'include_dirs', or its text with 'defines'; or else"
_MOST_ADVISED = 20


class _Definition(NamedTuple):
    enum: EnumDecl
    header: Header
    annotations: Annotations
    sources: set[str]


class Advisor(NamedTuple):
    """What lets an error say which lines to put in the schema."""

    errors: ScanErrors
    path_of: Callable[[Header], str]
    for_included: Callable[[Sequence[Header]], str]  # How to scan headers that are only included.


class EnumPicker:
    """`listed` are the full names of the enums that the schema gives `values`."""

    def __init__(
        self,
        scan: Fields,
        reader: HeaderReader,
        headers: Sequence[Header],
        listed: Collection[str],
        uses: Uses,
        advisor: Advisor,
        report: Report,
    ) -> None:
        self.only = scan.located("only")
        self.skip = scan.values("skip")
        self.reader = reader
        self.headers = headers
        self.listed = listed
        self.uses = uses
        self.advisor = advisor
        self.report = report
        self._source_paths: set[str] = set()
        self.taken: dict[str, list[_Definition]] = {}  # By full name, in order.
        self.beyond_through: dict[Header, None] = {}  # Their enums are left out for that.
        self._readings: dict[Header, ScannedHeader | Error] = {}
        self._definitions: dict[Header, list[_Definition]] = {}
        self._named = {*uses.by_outputs, *uses.by_regions, *uses.by_entries}
        self._column_types = set(uses.by_columns)
        self._why_left: dict[str, str] = {}
        self._by_tag: dict[str, str] = {}  # The names that differ from their enums' tags.
        self._unmatched = {pattern for pattern, _ in self.only}

    def read(self) -> list[str]:
        """Gives the full names of the enums to build, in order."""
        only = {pattern for pattern, _ in self.only}
        has_wildcard = any("*" in pattern for pattern in only)
        wants_all = self.uses.every_enum or self.uses.purpose in ("enums", "marking")
        if has_wildcard or (wants_all and not only):
            self._parse(self.headers)
        self._parse_definers({name for name in only | self._named if "*" not in name})
        known = self.known_names()
        absent = self._named - known
        is_idle = any(not any(matches(n, one) for n in known) for one in self.uses.patterns)
        if absent or is_idle or not only <= known:  # The hint needs the names of all the others.
            self._parse(self.headers)
        for header in self.headers:
            for definition in self._definitions.get(header, ()):
                self._take(definition)
        for pattern, at in self.only:
            if pattern in self._unmatched:
                self.report_absent(pattern, at)
        # An enum that was missed matters, unless every one that is wanted was found by name.
        any_matters = self._unmatched or (self.uses.every_enum and (has_wildcard or not only))
        for header, reading in self._readings.items():
            if any_matters or self._may_have_missed(header, reading, self._named, absent):
                self._report_missed(header, reading)
        if self.reader.cpp:
            taken = [(one.enum, one.header) for own in self.taken.values() for one in own]
            mark_hidden(taken, self.reader.graph)
        return [name for name in self.taken if absent or wants_all or self.is_used(name)]

    def _parse_definers(self, names: set[str]) -> None:
        """Also those of the enums that are the types of their columns."""
        sought: set[str] = set()
        while True:
            for definition in (one for own in self._definitions.values() for one in own):
                if self.is_used(definition.enum.full_name):
                    self._column_types.update(_column_types(definition.annotations))
            if not (pending := (names | self._column_types) - sought):
                return
            sought |= pending
            last_names = frozenset(map(unqualified, pending))
            unread = [header for header in self.headers if header not in self._readings]
            self._parse([one for one in unread if self.reader.may_define(one, last_names)])

    def _parse(self, headers: Iterable[Header]) -> None:
        unread = [header for header in headers if header not in self._readings]
        for header, reading in zip(unread, self.reader.read_all(unread), strict=True):
            self._readings[header] = reading
            if isinstance(reading, Error):
                continue
            annotated = annotations.of_header(header, reading.enums)
            self._definitions[header] = [
                _Definition(enum, header, annotated.get(enum, Annotations()), reading.sources)
                for enum in reading.enums
                if enum.name
            ]

    @property
    def sources(self) -> set[Header]:
        """The files on which the enums that were built rest."""
        return {one for one in self.reader.graph.headers if one.path in self._source_paths}

    def known_names(self) -> set[str]:
        found = (one.enum.full_name for own in self._definitions.values() for one in own)
        return {own for name in (*found, *self.listed) for own in _ways_to_name(name)}

    def is_used(self, name: str) -> bool:
        """Only then is an error in the enum one of the schema."""
        ways = _ways_to_name(name)
        return self.uses.every_enum or bool(ways & self._named or ways & self._column_types)

    def may_be_doubled(self, name: str) -> bool:
        """Whether to use the enum would be an error, since an unread header may define it too."""
        return any(self._may_have_missed(*pair, {name}, set()) for pair in self._unread)

    @cached_property
    def _unread(self) -> list[tuple[Header, ScannedHeader | Error]]:
        readings = self._readings.items()
        return [(h, one) for h, one in readings if isinstance(one, Error) or one.why_incomplete]

    def _may_have_missed(
        self, header: Header, reading: ScannedHeader | Error, named: set[str], absent: set[str]
    ) -> bool:
        """Whether what could not be read may define an enum in use, even a second time."""
        if any(unqualified(name) in header.source.text for name in absent):
            return True
        if isinstance(reading, Error):
            names = {*named, *(name for name, _ in self.only)}
            return self.reader.may_define(header, frozenset(map(unqualified, names)))
        at = reading.why_incomplete and not self.only and reading.why_incomplete.at
        words = re.findall(r"\w+", at.source.line(at.line)) if at else ()
        return any(unqualified(name) in words for name in named)

    def _report_missed(self, header: Header, reading: ScannedHeader | Error) -> None:
        if isinstance(reading, Error):
            self.report.absorb(reading)
            return
        if note := reading.why_incomplete:
            failure = doubt(note, note.text, "exclude", self.advisor.path_of(header))
            self.advisor.errors.add(failure, self.report)
        for note, names in reading.unread:
            if not any(map(self._may_skip, names)):
                self.report.warning(*note, f"{_HELP} name it in 'skip'")

    def _may_skip(self, name: str) -> bool:
        """Whether `skip` names an enum whose scope is not known."""
        return any(fnmatchcase(name, unqualified(pattern)) for pattern in self.skip)

    def report_absent(self, pattern: str, at: Position) -> None:
        """The schema or a marker names an enum that was not taken."""
        for name, reason in self._why_left.items():
            if matches(name, pattern):
                self.report.error(at, f"{quote(name)} is not scanned, because {reason}")
                return
        own_name = unqualified(pattern)
        if typedef := self._by_tag.get(own_name):
            message = f"{quote(pattern)} is a tag, and an enum is known by its typedef name"
            self.report.error(at, message, f"write {quote(typedef)}")
            return
        last = re.escape(own_name)
        definition = re.compile(rf"\benum\s+(?:\w+\s+)?{last}\s*(?::[^;{{}}]*)?\{{")
        names = (*self.taken, *self._why_left, *self.listed)
        known = {tail for name in names for tail in tails(name)}
        for header in self.headers if own_name not in known else ():
            if definition.search(header.source.text) and definition.search(header.outline.code):
                message = f"{quote(pattern)} is not scanned: outside code cannot name it"
                hint = f"in {header.source.name} it stands in a function, or under a false #if"
                self.report.error(at, message, hint)
                return
        if included := self.included_definers(pattern):
            message = (
                f"{quote(pattern)} stands in {included[0].source.name}, which is only included"
            )
            self.report.error(at, message, self.advisor.for_included(included))
            return
        message = f"the scanned headers define no enum {quote(pattern)}"
        hint = "check 'paths' and 'exclude'; an enum that the schema lists needs 'values'"
        self.report.unknown(at, message, pattern, sorted(known), hint)

    def included_definers(self, pattern: str) -> list[Header]:
        """The nearest headers that are included but not scanned, and that have such an enum."""
        scanned, name, found = set(self.headers), unqualified(pattern), []
        for header in (one for one in self.reader.graph.headers if one not in scanned):
            if "*" in name or self.reader.may_define(header, frozenset([name])):
                with suppress(Error):
                    enums = self.reader.read(header).enums
                    names = (enum.full_name for enum in enums if enum.name and enum.members)
                    if any(matches(one, pattern) for one in names):
                        found.append(header)
            if len(found) == _MOST_ADVISED:
                break
        return found

    def _take(self, definition: _Definition) -> None:
        enum, name = definition.enum, definition.enum.full_name
        if enum.tag and enum.tag != enum.name:
            self._by_tag.setdefault(enum.tag, name)
        ways, uses = _ways_to_name(name), self.uses
        is_for_regions = ways & uses.by_regions or (uses.has_regions and ways & uses.by_entries)
        reason = None if is_for_regions or uses.purpose == "marking" else why_unreachable(enum)
        if not (enum.members or enum.why_incomplete):
            reason = reason or "it has no members"
        is_beyond = not (reason or is_for_regions or self._is_included(definition.header))
        if is_beyond:
            reason = f"no header of 'through' includes {definition.header.source.name}"
        wanting = {pattern for pattern, _ in self.only if matches(name, pattern)}
        if not reason or (uses.has_regions and why_unreachable(enum)):
            self._unmatched -= wanting
        if self.only and not wanting:
            reason = reason or "'only' does not name it"
        elif any(matches(name, pattern) for pattern in self.skip):
            reason = reason or "'skip' names it"
        elif definition.annotations.is_ignored:
            reason = reason or "its comment says 'enumsmith: ignore'"
        elif is_beyond:
            self.beyond_through[definition.header] = None
        if reason:
            self._why_left.setdefault(name, reason)
        else:
            self.taken.setdefault(name, []).append(definition)

    def _is_included(self, header: Header) -> bool:
        """Whether generated code may get to see it."""
        through = self.reader.graph.through
        return not through or any(
            self.reader.conditions.may_include(one, header) for one in through
        )

    def enum(self, name: str, report: Report) -> FoundEnum | None:
        """All its definitions as one. None if it is listed, or has an error. Some raise Error."""
        if name in self.listed:
            return None
        definitions, errors_before = self.taken[name], report.error_count
        self._source_paths.update(*({one.header.path, *one.sources} for one in definitions))
        for definition in definitions:
            self._check_certain(definition.enum, f"leave it out with 'skip: {name}'")
        merged = self._merged(definitions)
        comments: dict[tuple[str | None, str], Annotation] = {}
        for own in (definition.annotations for definition in definitions):
            for annotation in own.found:
                comments.setdefault((annotation.member, annotation.text), annotation)
            for at, message, hint, severity in own.problems:
                if severity == "error":
                    report.error(at, message, hint)
                else:
                    report.warning(at, message, hint)
        if report.error_count > errors_before:
            return None
        headers = dict.fromkeys(one.header for one in definitions if one.enum in merged.definitions)
        setters = [
            (at, setter)
            for one in definitions
            for text, at in one.enum.settings.items()
            for setter in self.reader.conditions.setters(text, one.header)
        ]
        annotated = list(comments.values())
        return FoundEnum(merged.enum, merged.condition, list(headers), annotated, setters)

    def definers(self, name: str) -> dict[Header, str | None]:
        """The headers that define it, each with its condition there.

        If they guard against each other's definition, they may meet, and only the first counts.
        """
        found: dict[Header, str | None] = {}
        for one in self.taken[name]:
            own = condition(one.enum.branches)
            if one.header in found:
                found[one.header] = either(found[one.header], own)
            elif not (found and any(branch.is_guard for branch in one.enum.branches)):
                found[one.header] = own
        return found

    def _merged(self, definitions: list[_Definition]) -> MergedEnum:
        try:
            return merge_definitions([definition.enum for definition in definitions])
        except Error as failure:
            headers = {one.header: None for one in definitions}
            if len(headers) == 1:
                raise
            at, message, *_ = failure.diagnostics[0]
            second = next(one for one in definitions if one.enum.at == at)
            advice = "leave the enum out with 'skip', or one file with"
            cure = Cure("exclude", [self.advisor.path_of(second.header)], advice)
            raise CurableError(second.enum.at, message, tuple(headers), cure) from None

    def family(self, name: str, pattern: str, at: Position, report: Report) -> FoundEnum | None:
        try:
            enum, headers, sources, tests = read_family(
                self.reader, self.headers, pattern, name, at
            )
            if not (enum.members or enum.why_incomplete):
                message = f"no integer constant of the scanned headers matches {quote(pattern)}"
                hint = "a family has macros, const integers, and the members of enums with no name"
                raise error(at, message, hint)
            self._check_certain(enum, "narrow the pattern")
        except Error as failure:
            report.absorb(failure)
            return None
        self._source_paths |= sources
        setters = self.reader.conditions.setters
        found = [(at, one) for text, at, header in tests for one in setters(text, header)]
        return FoundEnum(enum, None, headers, [], found)

    def _check_certain(self, enum: EnumDecl, leave: str) -> None:
        name = enum.full_name
        doubts = [enum.why_incomplete, enum.why_unsafe_outside]
        # A region names no scope and no enumerator but as the user's own code does.
        in_outputs = _ways_to_name(name) & {*self.uses.by_outputs, *self._column_types}
        if (self.uses.every_enum or in_outputs) and not why_unreachable(enum):
            doubts += [enum.why_replaced, *enum.scope.doubts, enum.scope.unknown_access]
        elif not self.uses.has_regions:
            doubts.append(enum.why_replaced)
        else:
            for member in enum.members:
                member.why_unnameable = None
        if note := next(filter(None, doubts), None):
            message = f"cannot be sure of {quote(name)}: {note.text}"
            if enum.kind == "constants":
                raise error(note.at, message, f"{_HELP} {leave}")
            raise doubt(note, message, "skip", name)
        if len(enum.members) > rules.MOST_MEMBERS:
            count = f"{len(enum.members):,} members; the limit is {rules.MOST_MEMBERS:,}"
            raise error(enum.at, f"{quote(name)} has {count}", leave)
        path = enum.scope.path if enum.kind == "constants" else enum.path
        names = [Note(enum.at, part) for part in path if part != "(anonymous)"]
        for at, text in [*names, *(Note(member.at, member.name) for member in enum.members)]:
            if not is_identifier(text):
                message = f"{quote(text)} is not made of ASCII letters, digits and '_'"
                raise error(at, message, leave)
        tests = [(enum.at, condition(enum.branches)), *((m.at, m.condition) for m in enum.members)]
        for at, test in tests:
            if test and not is_utf8(test):
                message = "the #if around this holds a byte that is not valid UTF-8"
                raise error(at, message, f"save as UTF-8, or {leave}")


def _ways_to_name(full_name: str) -> set[str]:
    return {f"::{full_name}", *tails(full_name)}


def _column_types(own: Annotations) -> Iterator[str]:
    for annotation in own.found:
        if annotation.member is None:
            with suppress(Error):  # It is reported when the enum is built.
                yield from named_types(annotation.parse())
