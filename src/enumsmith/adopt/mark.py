"""Which files `mark` searches, which enum each list is of, and what it would write in each."""

import os
import re
import stat
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from enumsmith import parallel, targets
from enumsmith.adopt.list_bounds import Bounds, CodeBounds, DocumentBounds
from enumsmith.adopt.marker_text import Decision, MarkerChoice, MarkerWriter, Target
from enumsmith.adopt.row_inference import has_own_labels
from enumsmith.csource.enumerator_names import name_parts
from enumsmith.csource.includes import shared_folders
from enumsmith.csource.input_files import MOST_MEGABYTES, exclusion_test, files_in
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Scope, SourceFile
from enumsmith.diagnostics import Diagnostic, Error, Report, Source, error, quote, whole_file
from enumsmith.lists import comments, places
from enumsmith.lists.places import FEWEST_MEMBERS, IGNORE, Members, PlaceFinder, Prefilter
from enumsmith.model import Enum, Schema
from enumsmith.naming import is_identifier, unqualified
from enumsmith.schema import markers
from enumsmith.schema.regions import QUOTING_SUFFIXES
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.edits import Edit, applied, edited
from enumsmith.workspace.files import decode_source, read_bytes, searchable
from enumsmith.workspace.views import DISK

Rank = tuple[int, ...]  # Where two enums fit one list, the lower one has it.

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


class FoundList(NamedTuple):
    line: int  # Of its marker, or else of its first member, in the file as it will be.
    enum: str
    decision: Decision


class FileMarks(NamedTuple):
    path: Path
    old: bytes
    new: bytes
    lists: list[FoundList]


class _Claim(NamedTuple):
    """Lines that are known to be a list of an enum."""

    start: int
    end: int
    enum: str
    verdict: str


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
    is_excluded = exclusion_test(exclude)
    return [file for file in files if not (exclude and is_excluded(paths.shown(file.path)))]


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
        message = "no marker would be checked: it has no 'regions'"
        hint = "add 'regions: ..' to it, or give -o the name of a new schema"
        raise error(whole_file(source.name), message, hint)
    return schema


class ListSearch:
    """`chosen` are the enums to mark, or None for all."""

    def __init__(self, schema: Schema, chosen: Collection[Enum] | None, is_any_size: bool) -> None:
        assert schema.markable and schema.markable.has_file
        self.schema, self._has_file, self._top = schema, schema.markable.has_file, project_top()
        self.targets: dict[Members, Target] = {}
        for name, enum in schema.markable.enums.items():
            labels = {m.identifier: text for m in enum.listed if (text := enum.labels.text(m))}
            members = Members(_declaration(enum), labels=labels if has_own_labels(enum) else None)
            is_chosen = chosen is None or enum in chosen
            if len(members.names) >= (2 if is_chosen and is_any_size else FEWEST_MEMBERS):
                is_generated = enum.scanned and self._is_generated(enum.members[0].at.source)
                self.targets[members] = Target(name, enum, members, is_chosen, is_generated)
        self._prefilter = Prefilter([*self.targets])
        for own in self.targets:
            words = " ".join("".join(words) for words in name_parts(own.enum).values())
            for other in self._prefilter.enums_for(words.encode()):
                if other is not own:
                    other.has_similar_words = True
                    other.has_similar_enum |= other.is_like(own.enum.name, own.enum.by_name)

    def _is_generated(self, source: Source) -> bool:
        path = paths.relative(os.path.abspath(source.name), self._top)
        return places.is_generated(path, source.text)

    def mark_files(
        self, files: Sequence[SearchedFile], progress: Callable[[str], None]
    ) -> Iterator[FileMarks]:
        """Those that have any list. Nothing is written."""
        results = parallel.in_order(self._mark_file, files, len(files) > _LEAST_TO_SHARE, progress)
        return (marks for marks in results if marks and marks.lists)

    def _mark_file(self, file: SearchedFile) -> FileMarks | None:
        path = file.path
        try:
            content = searchable(path, MOST_MEGABYTES)
            # Tools write most XML, such as translations, and it gets no markers.
            if content.startswith((b"<?xml", b"<!DOCTYPE")) and not file.is_named:
                return None
            enums = [self.targets[one] for one in self._prefilter.enums_for(content)]
            if not any(target.is_wanted for target in enums):
                return None
            old = read_bytes(paths.shown(path), MOST_MEGABYTES, path)
            source = decode_source(paths.shown(path), old, lenient=True)
        except Error:  # It is binary, huge or unreadable.
            if file.is_named:
                raise
            return None
        is_output = self._is_generated(source) or banner.schema_of_template_output(old, path)
        if (is_output and not file.is_named) or places.is_schema(path.name, source.text):
            return None
        why = "the file is generated" if is_output else self._why_unwritable(path)
        edits, lists = FileMarker(source, self.schema, file.is_named, why).mark(enums)
        return FileMarks(path, old, edited(old, source, edits) if edits else old, lists)

    def _why_unwritable(self, path: Path) -> str | None:
        if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            return "the file is read-only"
        if not self._has_file(str(path)):
            return f"the 'regions' of {self.schema.file} do not have this file"
        return None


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


class FileMarker:
    """Lists are sought in the text without its markers, so a second run finds just the same ones.

    If `is_named`, a list that lacks many members is marked too.
    """

    def __init__(
        self, source: Source, schema: Schema, is_named: bool, why_unwritable: str | None
    ) -> None:
        self.source = source
        self.schema = schema
        self.is_named = is_named
        self.why_unwritable = why_unwritable
        self.syntax = comments.likely_syntax(source.name) or comments.HASH
        self.pairs = markers.pairs_in(source, Report()) if markers.START in source.text else []
        cuts = sorted({Edit(one.start, one.end, "") for pair in self.pairs for one in pair})
        self.plain = Source(source.name, applied(source.text, cuts))
        self._cut_ends = [cut.end for cut in cuts]
        self._cut_before = [0, *accumulate(cut.end - cut.start for cut in cuts)]
        self._cut_at = [self._in_plain(cut.end) for cut in cuts]
        self.writer = MarkerWriter(self.plain, self.syntax)

    def _in_plain(self, offset: int) -> int:
        return offset - self._cut_before[bisect_right(self._cut_ends, offset)]

    def _in_source(self, offset: int, is_end: bool = False) -> int:
        """After the markers that stood there, or if `is_end` before them."""
        find = bisect_left if is_end else bisect_right
        return offset + self._cut_before[find(self._cut_at, offset)]

    def mark(self, targets: Sequence[Target]) -> tuple[list[Edit], list[FoundList]]:
        """The edits only insert lines."""
        openers, closers, found = [], [], []
        for target, bounds, decision in self._decided(targets):
            offset = self._in_source(bounds.start if decision.markers else bounds.mentions[0].start)
            found.append((offset, target.name, decision))
            if decision.markers:
                end = self._in_source(decision.end, is_end=True)
                openers.append(Edit(offset, offset, decision.markers[0]))
                closers.append(Edit(end, end, decision.markers[1]))
        # At one offset, the inner region ends first, and then the next one starts.
        edits = sorted([*reversed(closers), *openers], key=lambda edit: edit.start)
        if edits and not self._adds_only_markers(edits):
            left = Decision("left", "a marker here would be more than a comment")
            found = [(offset, name, left if own.markers else own) for offset, name, own in found]
            edits, openers, closers = [], [], []
        lists = []
        for offset, name, decision in found:
            above = [one.text for one in openers if one.start < offset]
            above += [one.text for one in closers if one.start <= offset]
            line = self.source.line_at(offset) + "".join(above).count("\n")
            lists.append(FoundList(line, name, decision))
        return edits, lists

    def _adds_only_markers(self, edits: list[Edit]) -> bool:
        new = Source(self.source.name, applied(self.source.text, edits))
        has_all = len(markers.pairs_in(new, Report())) == len(self.pairs) + len(edits) // 2
        return has_all and MarkerWriter(self.source, self.syntax).differs_only_in_comments(new.text)

    def _decided(self, targets: Sequence[Target]) -> Iterator[tuple[Target, Bounds, Decision]]:
        claims = [
            _Claim(self._in_plain(opener.end), self._in_plain(closer.end), opener.name, opener.verb)
            for opener, closer in self.pairs
        ]
        for _, equals in sorted(self._candidates(targets).items()):
            (target, bounds), decision = equals[0], Decision("left")
            if any(_clashes(claim, bounds, target) for claim in claims):
                continue
            # Of several enums that fit equally well, the user may have named one.
            if wanted := {one.name: one for one, _ in equals if one.is_wanted}:
                target, *rivals = wanted.values()
                decision = self._decide(target, bounds, rivals)
                yield target, bounds, decision
            end = max(bounds.end, decision.end)
            claims.append(_Claim(bounds.start, end, target.name, decision.verdict))

    def _decide(self, target: Target, bounds: Bounds, rivals: list[Target]) -> Decision:
        if not (self.is_named or target.members.is_nearly_all(m.member for m in bounds.mentions)):
            return Decision("subset")
        doubt = f"{quote(rivals[0].name)} fits it as well; choose with --enum" if rivals else None
        why = bounds.why_left or self.why_unwritable or doubt
        if why := why or self.writer.why_not_at(bounds.start) or self.writer.why_not_at(bounds.end):
            return Decision("left", why)
        code = "" if self.syntax.kind == "prose" else self._code_bounds.code
        return MarkerChoice(self.writer, code, self.schema, target, bounds).decide(self.is_named)

    @cached_property
    def _code_bounds(self) -> CodeBounds:
        return CodeBounds(self.plain, self.syntax)

    def _candidates(self, targets: Sequence[Target]) -> dict[Rank, list[tuple[Target, Bounds]]]:
        """A list is of the enum that it names first and most fully, and then of the nearest."""
        finder = PlaceFinder(self.plain)
        by_rank: dict[Rank, list[tuple[Target, Bounds]]] = {}
        for target in targets:
            if target.is_generated and self.syntax.kind != "c":
                continue  # Such a list may be the very source from which the enum is generated.
            members, home = target.members, target.enum.members[0].at.source.name
            for bounds in self._lists(finder, members):
                named = len(members.among(one.member for one in bounds.mentions))
                place = bounds.start, -bounds.end, target.is_generated, bounds.mentions[0].start
                fit = -named, len(members.names), -shared_folders(self.source.name, home)
                by_rank.setdefault((*place, *fit), []).append((target, bounds))
        return by_rank

    def _lists(self, finder: PlaceFinder, members: Members) -> list[Bounds]:
        runs = [one.mentions for one in finder.places(members) if not IGNORE.search(one.text)]
        found: list[Bounds] = []
        if self.syntax.kind != "prose":
            found += [bounds for run in runs for bounds in self._code_bounds.lists(run, members)]
        elif runs:  # A sentence about the members may have cut a place short.
            found += DocumentBounds(self.plain, self.syntax).lists(
                finder.mentions(members), members
            )
        return [one for one in found if one.mentions and not self._declares(one, members)]

    def _declares(self, bounds: Bounds, members: Members) -> bool:
        """The rows from which a macro or an #include makes the enum are no list of it."""
        name = os.path.basename(self.source.name)
        for at in (member.at for member in members.enum.members):
            if at.source.name == self.source.name:
                offset = self._in_plain(self.source.line_starts[at.line - 1])
                if bounds.start <= offset < bounds.end:
                    return True
            elif "include" in (line := at.source.line(at.line)) and name in line:
                return True
        return False


def _clashes(claim: _Claim, bounds: Bounds, target: Target) -> bool:
    """A list may lie in a much longer one of another enum, unless that one is generated."""
    if claim.end <= bounds.start or bounds.end <= claim.start:
        return False
    is_inside = claim.start < bounds.start and bounds.end <= claim.end
    if not (is_inside and 2 * (bounds.end - bounds.start) < claim.end - claim.start):
        return True
    is_same_enum = unqualified(claim.enum) == unqualified(target.name)
    return claim.verdict == "generate" or (claim.verdict == "check" and is_same_enum)
