"""Finds the lists of one file, says which enum each is of, and inserts their markers."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

from enumsmith.adopt.list_bounds import Bounds, CodeBounds, DocumentBounds
from enumsmith.adopt.marker_choice import Decision, MarkerChoice, Target
from enumsmith.adopt.marker_text import MarkerWriter
from enumsmith.csource.includes import shared_folders
from enumsmith.diagnostics import Report, Source, quote
from enumsmith.lists import comments
from enumsmith.lists.places import IGNORE, Members, PlaceFinder
from enumsmith.model import Schema
from enumsmith.naming import unqualified
from enumsmith.schema import markers
from enumsmith.workspace.edits import Edit, applied


class FoundList(NamedTuple):
    offset: int  # Of its marker, or else of its first member, in the file as it will be.
    enum: str
    decision: Decision


class _Claim(NamedTuple):
    """Lines that are known to be a list of an enum."""

    start: int
    end: int
    enum: str
    verdict: str


class _Candidate(NamedTuple):
    rank: tuple[int, ...]  # Where two enums fit one list, the lower one has it.
    target: Target
    bounds: Bounds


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
            found.append(FoundList(offset, target.name, decision))
            if decision.markers:
                end = self._in_source(decision.end, is_end=True)
                openers.append(Edit(offset, offset, decision.markers[0]))
                closers.append(Edit(end, end, decision.markers[1]))
        # At one offset, the inner region ends first, and then the next one starts.
        edits = sorted([*reversed(closers), *openers], key=lambda edit: edit.start)
        if edits and not self._adds_only_markers(edits):
            left = Decision("left", "a marker here would be more than a comment")
            return [], [f._replace(decision=left) if f.decision.markers else f for f in found]
        return edits, [one._replace(offset=_shifted(one.offset, openers, closers)) for one in found]

    def _adds_only_markers(self, edits: list[Edit]) -> bool:
        new = Source(self.source.name, applied(self.source.text, edits))
        has_all = len(markers.pairs_in(new, Report())) == len(self.pairs) + len(edits) // 2
        return has_all and MarkerWriter(self.source, self.syntax).differs_only_in_comments(new.text)

    def _decided(self, targets: Sequence[Target]) -> Iterator[tuple[Target, Bounds, Decision]]:
        claims = [
            _Claim(self._in_plain(opener.end), self._in_plain(closer.end), opener.name, opener.verb)
            for opener, closer in self.pairs
        ]
        candidates = sorted(self._candidates(targets), key=lambda one: one.rank)
        for _, equals in groupby(candidates, key=lambda one: one.rank):
            own = list(equals)
            target, bounds, decision = own[0].target, own[0].bounds, Decision("left")
            if any(_clashes(claim, bounds, target) for claim in claims):
                continue
            # Of several enums that fit equally well, the user may have named one.
            if wanted := {one.target.name: one.target for one in own if one.target.is_wanted}:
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

    def _candidates(self, targets: Sequence[Target]) -> Iterator[_Candidate]:
        """A list is of the enum that it names first and most fully, and then of the nearest."""
        finder = PlaceFinder(self.plain)
        for target in targets:
            if target.is_generated and self.syntax.kind != "c":
                continue  # Such a list may be the very source from which the enum is generated.
            members, home = target.members, target.enum.members[0].at.source.name
            for bounds in self._lists(finder, members):
                named = len(members.among(one.member for one in bounds.mentions))
                place = bounds.start, -bounds.end, target.is_generated, bounds.mentions[0].start
                fit = -named, len(members.names), -shared_folders(self.source.name, home)
                yield _Candidate((*place, *fit), target, bounds)

    def _lists(self, finder: PlaceFinder, members: Members) -> list[Bounds]:
        places = [place for place in finder.places(members) if not IGNORE.search(place.text)]
        found: list[Bounds] = []
        if self.syntax.kind != "prose":
            for place in places:
                found += self._code_bounds.lists(place.mentions, members)
        elif places:  # A sentence about the members may have cut a place short.
            mentions = finder.mentions(members)
            found += DocumentBounds(self.plain, self.syntax).lists(mentions, members)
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


def _shifted(offset: int, openers: list[Edit], closers: list[Edit]) -> int:
    above = [one for one in openers if one.start < offset]
    above += [one for one in closers if one.start <= offset]
    return offset + sum(len(edit.text) for edit in above)


def _clashes(claim: _Claim, bounds: Bounds, target: Target) -> bool:
    """A list may lie in a much longer one of another enum, unless that one is generated."""
    if claim.end <= bounds.start or bounds.end <= claim.start:
        return False
    is_inside = claim.start < bounds.start and bounds.end <= claim.end
    if not (is_inside and 2 * (bounds.end - bounds.start) < claim.end - claim.start):
        return True
    is_same_enum = unqualified(claim.enum) == unqualified(target.name)
    return claim.verdict == "generate" or (claim.verdict == "check" and is_same_enum)
