"""A `generate` region: the fewest edits that give it one row for each member."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from enumsmith import naming
from enumsmith.diagnostics import Diagnostic, Position, error, quote
from enumsmith.lists.comments import Span, Syntax
from enumsmith.model import Member, Region, Schema
from enumsmith.regions.editor import Anchor, Editor, under_ifs
from enumsmith.regions.layout import CONDITIONAL, Entry, IfGroup, Layout, Unreadable, condition_of
from enumsmith.regions.rendering import Renderer, Rendering
from enumsmith.regions.rows import Row, Token
from enumsmith.schema.markers import START
from enumsmith.targets.c.syntax import nested_tests
from enumsmith.workspace.edits import Edit, applied

_KEEP_IT = "move it out of the region, or make this a 'check' region"


class Update(NamedTuple):
    """Its offsets are from the region's start."""

    edits: list[Edit]
    added: list[Member]
    obstacles: list[Diagnostic]  # Text of the user's that the edits would remove.


def update_of(region: Region, text: str, syntax: Syntax, schema: Schema) -> Update:
    """`text` is what stands between the markers. Raises Error."""
    rows = _Rows(region, schema, syntax)
    try:
        update = _Planner(region, text, rows).update()
    except Unreadable as cause:
        raise error(_at(region, cause.offset), cause.message, cause.hint) from None
    if update.edits and not _settles(region, text, applied(text, update.edits), rows):
        message = "these rows could not be told apart once they were written, so they are not"
        hint = "give the row a sign that ends it, such as a comma, and each row a line of its own"
        raise error(region.at, message, hint)
    return update


def _settles(region: Region, old: str, new: str, rows: "_Rows") -> bool:
    try:
        return (
            new.count(START) <= old.count(START) and not _Planner(region, new, rows).update().edits
        )
    except Unreadable:
        return False


def _at(region: Region, start: int, end: int = 0) -> Position:
    return region.at.source.at_offset(region.start + start, max(end - start, 1))


class _Rows:
    """What a region should hold. A row that prints nothing is left out."""

    def __init__(self, region: Region, schema: Schema, syntax: Syntax) -> None:
        assert region.row
        self.region = region
        self.jinja = region.row
        self.syntax = syntax
        self.renderer = Renderer(region, schema, syntax)
        # Where the row has #ifs of its own, those of a member are just more of its text.
        self.has_own_ifs = CONDITIONAL.search(region.row.text) is not None
        self.head = self._rows(self.renderer.head())
        self.in_order = self.of(region.members)

    def of(self, members: Sequence[Member]) -> list[Row]:
        return [*self.head, *self._rows(self.renderer.each(self.jinja, members))]

    def samples(self) -> Iterator[Row]:
        """A row may have been the first, the last or the only one when it was written."""
        for member in [row.member for row in self.in_order if row.member][:1]:
            yield from (*self.of([member]), *self.of([member] * 3))

    def _rows(self, renderings: Iterable[Rendering]) -> list[Row]:
        if self.has_own_ifs:
            renderings = map(self._with_ifs, renderings)
        return [row for one in renderings if (row := Row(one, self.syntax)).tokens]

    def _with_ifs(self, rendering: Rendering) -> Rendering:
        text = under_ifs(self._tests(rendering.member), rendering.text)
        shift = text.rindex(rendering.text) if rendering.text.strip() else 0
        prints = [(start + shift, end + shift) for start, end in rendering.prints]
        return Rendering(rendering.member, text, prints) if shift else rendering

    def tests(self, row: Row) -> tuple[str, ...]:
        """The #ifs that go around it, from the outermost."""
        return () if self.has_own_ifs else self._tests(row.member)

    def _tests(self, member: Member | None) -> tuple[str, ...]:
        if not (member and member.condition and self.syntax.kind == "c"):
            return ()
        tests, *others = nested_tests(member.condition)
        if others or self.region.is_in_macro:
            why = "a macro cannot hold one" if self.region.is_in_macro else "it cannot be nested"
            message = f"the row of {quote(member.identifier)} needs an #if, and {why}"
            raise error(
                self.region.at, message, "name it in 'except', or make this a 'check' region"
            )
        return tuple(tests)

    def conditions(self, row: Row) -> set[str]:
        """Those under which it may stand: as one #if, or as nested ones."""
        if not (tests := self.tests(row)):
            return {""}
        assert row.member and row.member.condition
        return {_condition(tests), _condition((row.member.condition,))}


@cache
def _condition(tests: tuple[str, ...]) -> str:
    return condition_of(under_ifs(tests, "").partition("\n\n")[0])


class _Planner:
    def __init__(self, region: Region, text: str, rows: _Rows) -> None:
        self.region = region
        self.rows = rows
        has_ifs = rows.syntax.kind == "c" and not rows.has_own_ifs
        self.layout = Layout(text, rows.syntax, rows.in_order, rows.samples(), has_ifs)
        self.editor = Editor(self.layout, region)
        self.obstacles: list[Diagnostic] = []

    def update(self) -> Update:
        entries = self._entries_by_member()
        wanted = self._wanted(entries)
        kept = self._place(wanted, entries)
        owned = set(entries.values())
        for entry in (entry for entry in self.layout.entries if entry not in owned):
            self._remove(entry)
        self._remove_ifs(kept)
        for line in self.layout.conflict_lines:
            self.editor.delete(*line)
        added = [row.member for row in wanted if row.member and row.member not in entries]
        return Update(self.editor.edits(), added, sorted(self.obstacles, key=_line))

    def _entries_by_member(self) -> dict[Member | None, Entry]:
        """In the order of the text. A row that has changed is known by the member's name in it."""
        owners: dict[Entry, Member | None] = {}
        unclaimed: dict[int, Iterator[Row]] = {}
        claimed = set()
        for entry in self.layout.entries:
            equal = unclaimed.setdefault(id(entry.rows[0]), iter(entry.rows)) if entry.rows else ()
            if row := next((row for row in equal if row.member not in claimed), None):
                owners[entry] = row.member
                claimed.add(row.member)
        changed = [e for e in self.layout.entries if not (e.rows or e.is_foreign)]
        # Words come first, since a label may have passed from one member to another.
        for clues in map(self._clues, ("word", "label") if changed else ()):
            for entry in (entry for entry in changed if entry not in owners):
                members = (clues[clue] for clue in _clues_in(entry.tokens) if clue in clues)
                votes = Counter(member for member in members if member not in claimed)
                for member, _ in votes.most_common(1):
                    owners[entry] = member
                    claimed.add(member)
        return {owners[entry]: entry for entry in self.layout.entries if entry in owners}

    def _clues(self, field: str) -> dict[object, Member]:
        """The printed tokens that hold a member's word or label, and stand in no other row."""
        region, found = self.region, dict[object, Member]()
        counts = Counter(c for row in self.rows.in_order for c in set(_clues_in(row.tokens)))
        for row, member in ((row, row.member) for row in self.rows.in_order if row.member):
            word = region.renamed.get(member.identifier, region.words[member.identifier])
            names = [word]
            if field == "label":  # Or the end of its word, where the row cuts a prefix itself.
                names = [region.enum.labels.text(member) or word, *naming.split(word)[-1:]]
            for index in (index for indexes in row.printed for index in indexes):
                key = row.tokens[index].key
                if any(_folded(name) in _folded(key) for name in names):
                    found |= {key: member, (index, key): member}
        return {clue: member for clue, member in found.items() if counts[clue] == 1}

    def _wanted(self, entries: dict[Member | None, Entry]) -> list[Row]:
        """In the order that the region will have."""
        if self.region.ordered:
            return self.rows.in_order
        followers: dict[Member | None, list[Member]] = {member: [] for member in (None, *entries)}
        before = None
        for member in self.region.members:
            if member in entries:
                before = member
            else:
                followers[before].append(member)
        order = [one for member, own in followers.items() for one in (member, *own) if one]
        return self.rows.in_order if tuple(order) == self.region.members else self.rows.of(order)

    def _place(self, wanted: list[Row], entries: dict[Member | None, Entry]) -> list[Entry]:
        """Leaves as many rows as it can where they are, and gives those. The others follow them."""
        fitting = [
            entry
            for row in wanted
            if (entry := entries.get(row.member)) and entry.condition in self.rows.conditions(row)
        ]
        staying = _longest_run(fitting)
        kept: list[Entry] = []
        anchor: Anchor = None  # Once it is an #if, all that follows must go after its #endif.
        for row in wanted:
            entry = entries.get(row.member)
            if entry and entry in staying and not (anchor and entry.outermost_if is anchor):
                self.editor.change(self._changes(entry, row))
                kept.append(anchor := entry)
                continue
            tests = self.rows.tests(row)
            if isinstance(anchor, Entry) and anchor.condition in self.rows.conditions(row):
                tests = ()
            elif isinstance(anchor, Entry):
                anchor = anchor.outermost_if or anchor
            if entry:
                self.editor.move(entry, self._changes(entry, row), anchor, tests)
            else:
                self.editor.add(row, anchor, tests)
        for member in entries.keys() - {row.member for row in wanted}:
            del entries[member]  # In its new place, its row prints nothing.
        return kept

    def _changes(self, entry: Entry, row: Row) -> list[Edit]:
        old, new = entry.tokens, row.tokens
        # Where only words and texts differ, the user's alignment can stay.
        if [*map(_kind, old)] == [*map(_kind, new)] and row.is_spaced_as(old, self.layout.text):
            changed = [(a, b) for a, b in zip(old, new, strict=True) if a.key != b.key]
            return [Edit(a.start, a.end, row.text[b.start : b.end]) for a, b in changed]
        # A comment that stands where the row has its own may be an old one of those.
        above = entry.above[-1:] if new[0].comment and not old[0].comment else []
        beside = entry.beside if new[-1].comment and not old[-1].comment else []
        for remark in (*above, *beside[:1]):
            message = "this comment stands where the row writes its own, and differs from that"
            self._obstacle(remark, message, "make it as the row has it, or move it to another line")
        start = above[0].start if above else entry.start
        return [self.editor.rewrite(entry, row, start, beside[-1].end if beside else entry.end)]

    def _remove(self, entry: Entry) -> None:
        remarks = [*entry.above, *entry.inside, *entry.beside]
        place = Span(entry.start, entry.end, is_comment=False)
        if entry.is_foreign:
            self._obstacle(place, "this text is in a 'generate' region, and is no row", _KEEP_IT)
        elif remarks:
            message = "no member needs this row, but it has a comment"
            self._obstacle(place, message, "remove the two, or only the comment")
        if entry.is_foreign and not self.layout.rows_have_comments:
            for token in entry.tokens:
                self.editor.delete(token.start, token.outer_end)
        else:
            self.editor.delete(*entry.whole)

    def _remove_ifs(self, kept: list[Entry]) -> None:
        needed: set[IfGroup] = set()
        for group in (entry.group for entry in kept):
            while group:
                needed.add(group)
                group = group.outer
        unneeded = [group for group in self.layout.groups if group not in needed]
        rows = self.rows.in_order if unneeded else []
        known = {test for row in rows if self.rows.tests(row) for test in self.rows.conditions(row)}
        for group in unneeded:
            if not any(
                own in known or any(f"({own})" in k for k in known) for own in group.conditions
            ):
                message = f"no member of {quote(self.region.enum.title)} has this #if"
                self._obstacle(Span(*group.lines[0], is_comment=False), message, "remove it")
            for line in group.lines:
                self.editor.delete(*line)

    def _obstacle(self, place: Span, message: str, hint: str) -> None:
        self.obstacles.append(Diagnostic(_at(self.region, place.start, place.end), message, hint))


def _kind(token: Token) -> tuple[bool, bool]:
    return token.comment is not None, token.is_word


def _line(diagnostic: Diagnostic) -> int:
    return diagnostic.at.line if diagnostic.at else 0


def _clues_in(tokens: Iterable[Token]) -> Iterator[object]:
    for index, token in enumerate(tokens):
        yield from (token.key, (index, token.key))


def _folded(text: str) -> str:
    return text.replace("_", "").replace("-", "").lower()


def _longest_run(entries: list[Entry]) -> set[Entry]:
    """The most of them that stand in the text in this order already."""
    ends: list[Entry] = []  # For each length, the earliest entry in which such a run ends.
    before: dict[Entry, Entry | None] = {}
    for entry in entries:
        length = bisect_left(ends, entry.start, key=lambda end: end.start)
        before[entry] = ends[length - 1] if length else None
        ends[length : length + 1] = [entry]
    run, last = set(), ends[-1] if ends else None
    while last:
        run.add(last)
        last = before[last]
    return run
