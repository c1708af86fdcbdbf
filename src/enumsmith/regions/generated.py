"""A `generate` region: the fewest edits that give it one row for each member."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from enumsmith import naming
from enumsmith.diagnostics import Diagnostic, Position, by_place, error, quote
from enumsmith.lists.comments import Syntax, spans
from enumsmith.model import Member, Region, Schema
from enumsmith.regions.layout import Anchor, Editor, Entry, IfGroup, Layout, Unreadable
from enumsmith.regions.rendering import ExpectedRows
from enumsmith.regions.rows import Row, Token
from enumsmith.workspace.edits import Edit, applied, line_edits

_WORD = re.compile(r"\w+")
_END_OF_MACRO = re.compile(r"/\*(?s:.*?)\*/|\\[ \t]*\n|(\n)")
_CONFLICT_LINE = re.compile(r"^(?:([<|>])\1{6}(?: .*)?|={7})\n", re.MULTILINE)
_KEEP_IT = "move it out of the region, or make this a 'check' region"
_OTHER_COMMENT = (
    "this comment stands where the row writes its own, and differs from that",
    "make it as the row has it, or move it to another line",
)


class StaleRegion(NamedTuple):
    region: Region
    edits: list[Edit]  # With offsets in the file, once `update_of` has given them.
    added: list[Member]
    moved_lines: set[int]
    is_reordered: bool
    obstacles: list[Diagnostic]  # Text of the user's that only --force may remove.


def update_of(region: Region, text: str, syntax: Syntax, schema: Schema) -> StaleRegion | None:
    """`text` is what stands between the markers. None if it is fresh. Raises Error."""
    rows = ExpectedRows(region, schema, syntax)
    try:
        update = _merged(text, rows) or _Planner(text, rows).update()
    except Unreadable as cause:
        raise error(region.place(cause.offset), cause.message, cause.hint) from None
    if not update.edits:
        return None
    with suppress(Unreadable):
        if not _Planner(applied(text, update.edits), rows).update().edits:
            edits = [Edit(region.start + a, region.start + b, new) for a, b, new in update.edits]
            return update._replace(edits=edits)
    message = "these rows would not be read back as they are, so they are not written"
    hint = "end the row with a sign such as a comma; in a macro, write comments as /* */"
    raise error(region.at, message, hint)


def _merged(text: str, rows: ExpectedRows) -> StaleRegion | None:
    """The update that resolves a text's merge conflicts, if it has any."""
    # The cuts that leave both sides, only ours, and only theirs.
    both, ours, theirs = [], [], []
    for first, after_ours, middle, last in _conflicts(text):
        both += [first.span(), (after_ours.start(), middle.end()), last.span()]
        ours += [first.span(), (after_ours.start(), last.end())]
        theirs += [(first.start(), middle.end()), last.span()]
    if not both:
        return None
    cuts = both
    # Where two new rows end alike, git leaves that end outside, so only one side can stay.
    with suppress(Unreadable):
        our_side, their_side = _Planner(text, rows, ours), _Planner(text, rows, theirs)
        if their_side.remarks <= our_side.remarks and not their_side.update().obstacles:
            cuts = ours
        elif our_side.remarks <= their_side.remarks and not our_side.update().obstacles:
            cuts = theirs
    try:
        planner = _Planner(text, rows, cuts)
        update = planner.update()
    except Unreadable:
        message = "neither side of this merge conflict can be dropped, nor can both stay"
        raise Unreadable(cuts[0][0], message, "finish the merge first") from None
    return update._replace(edits=line_edits(text, applied(planner.text, update.edits)))


def _conflicts(text: str) -> Iterator[tuple[re.Match[str], ...]]:
    """The lines of each: its first, the one after our side, the one before theirs, and its last."""
    lines = list(_CONFLICT_LINE.finditer(text))
    signs = "".join(line[0][0] for line in lines)
    for found in re.finditer(r"(<\|?=>)|[<|>]", signs):  # A lone line of `=` may be an underline.
        start, end = found.span()
        if not found[1]:
            message = "this merge conflict does not lie wholly inside the region"
            raise Unreadable(lines[start].start(), message, "finish the merge first")
        yield lines[start], lines[start + 1], lines[end - 2], lines[end - 1]


class _Planner:
    """Plans for the text that is left without the `cuts`."""

    def __init__(self, text: str, rows: ExpectedRows, cuts: Sequence[tuple[int, int]] = ()) -> None:
        self.text = text = applied(text, (Edit(start, end, "") for start, end in cuts))
        self.cuts = cuts
        self.region = rows.region
        self.rows = rows
        has_ifs = rows.syntax.kind == "c" and not rows.has_own_ifs
        self.layout = Layout(text, rows.syntax, rows.in_order, rows.samples(), has_ifs)
        self.editor = Editor(self.layout, self.region)
        self.obstacles: list[Diagnostic] = []
        self.remarks = {text[remark.start : remark.end] for remark in self.layout.remarks}

    def update(self) -> StaleRegion:
        self._check_macro_is_whole()
        entries = self._entries_by_member()
        wanted = self._wanted(entries)
        kept = self._place(wanted, entries)
        owned = set(entries.values())
        for entry in self.layout.entries:
            if entry not in owned:
                self._remove(entry)
        self._remove_ifs(kept)
        added = [row.member for row in wanted if row.member and row.member not in entries]
        moved: set[int] = set()
        for entry in owned - set(kept):
            first, last = (self._position(offset).line for offset in entry.whole)
            moved.update(range(first, last + 1))
        is_reordered = [*entries] != [row.member for row in wanted if row.member in entries]
        obstacles = sorted(self.obstacles, key=by_place)
        return StaleRegion(self.region, self.editor.edits(), added, moved, is_reordered, obstacles)

    def _position(self, start: int, end: int = -1) -> Position:
        for cut_start, cut_end in self.cuts:
            start += (cut_end - cut_start) * (cut_start <= start)
            end += (cut_end - cut_start) * (cut_start <= end)
        return self.region.place(start, end)

    def _obstacle(self, start: int, end: int, message: str, hint: str) -> None:
        self.obstacles.append(Diagnostic(self._position(start, end), message, hint))

    def _check_macro_is_whole(self) -> None:
        if self.region.is_in_macro and self.layout.entries:
            for found in _END_OF_MACRO.finditer(self.text, 0, self.layout.entries[-1].end):
                if found[1]:
                    message = "the macro ends on this line, before its last row"
                    raise Unreadable(found.start(), message, "end the line with a backslash")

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
        clues = self._clues() if changed else {}
        for entry in changed:
            members = (clues[clue] for clue in _clues_in(entry.tokens) if clue in clues)
            votes = Counter(member for member in members if member not in claimed)
            for member, _ in votes.most_common(1):
                owners[entry] = member
                claimed.add(member)
        return {owners[entry]: entry for entry in self.layout.entries if entry in owners}

    def _clues(self) -> dict[object, Member]:
        """The printed tokens that name a member, and stand in no other row."""
        found: dict[object, Member] = {}
        words = self.region.words | self.region.renamed
        counts = Counter(clue for row in self.rows.in_order for clue in {*_clues_in(row.tokens)})
        for row, member in ((row, row.member) for row in self.rows.in_order if row.member):
            word, label = words[member.identifier], self.region.enum.labels.text(member)
            # A label may pass from one member to another, so it counts only if no word does.
            for name in filter(None, (word, *naming.split(word)[-1:], label)):
                if places := row.places_with(name):
                    keys = [(index, row.tokens[index].key) for index in places]
                    found |= {clue: member for key in keys for clue in (key, key[1])}
                    break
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
                self.editor.changes += self._changes(entry, row)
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
        if [*map(_kind, old)] == [*map(_kind, new)] and row.is_spaced_as(old, self.text):
            changed = [(a, b) for a, b in zip(old, new, strict=True) if a.key != b.key]
            for before, after in changed:
                if before.comment and _is_note(before.key[1:], after.key[1:], row.member):
                    self._obstacle(before.comment.start, before.comment.end, *_OTHER_COMMENT)
            return [Edit(a.start, a.end, row.text[b.start : b.end]) for a, b in changed]
        # A comment that stands where the row has its own may be an old one of those.
        above = entry.above[-1:] if new[0].comment and not old[0].comment else []
        beside = entry.beside if new[-1].comment and not old[-1].comment else []
        for remark in (*above, *beside[:1]):
            self._obstacle(remark.start, remark.end, *_OTHER_COMMENT)
        start = above[0].start if above else entry.start
        return [self.editor.rewrite(entry, row, start, beside[-1].end if beside else entry.end)]

    def _remove(self, entry: Entry) -> None:
        if entry.is_foreign:
            message = "this text is in a 'generate' region, and is no row"
            if rows := self.rows.in_order:
                message += f" such as {quote(' '.join(rows[-1].text.split()))}"
            self._obstacle(entry.start, entry.end, message, _KEEP_IT)
        elif entry.above or entry.inside or entry.beside:
            message = "no member needs this row, but it has a comment"
            self._obstacle(entry.start, entry.end, message, "remove the two, or only the comment")
        if entry.is_foreign and not self.layout.rows_have_comments:
            self.editor.deleted += [(token.start, token.outer_end) for token in entry.tokens]
        else:
            self.editor.deleted.append(entry.whole)

    def _remove_ifs(self, kept: list[Entry]) -> None:
        needed = {group for entry in kept for group in entry.ifs}
        unneeded = [group for group in self.layout.groups if group not in needed]
        rows = self.rows.in_order if unneeded else []
        known = {test for row in rows if self.rows.tests(row) for test in self.rows.conditions(row)}
        for group in unneeded:
            if not any(own == k or f"({own})" in k for own in group.conditions for k in known):
                message = f"no member of {quote(self.region.enum.title)} has this #if"
                self._obstacle(*group.lines[0], message, "remove it")
            for line in group.lines:
                self._remove_directive(*line, group)

    def _remove_directive(self, start: int, end: int, group: IfGroup) -> None:
        """A comment that only repeats the condition goes with it."""
        text = self.text[start:end]
        known = {"if", "ifdef", "ifndef", *_WORD.findall(" ".join(group.conditions))}
        for first, last, is_comment in spans(text, self.rows.syntax):
            if is_comment and not known.issuperset(_WORD.findall(text, first, last)):
                message = "this #if must go or move, but it has a comment"
                hint = "put the comment on the line of its row"
                self._obstacle(start + first, start + last, message, hint)
        self.editor.deleted.append((start, end))


def _is_note(old: str, new: str, member: Member | None) -> bool:
    """Whether a word in a row's comment, such as FIXME, cannot be one that the row wrote."""
    if new.lstrip("-")[:1].isdigit():
        return not old.lstrip("-")[:1].isdigit()
    name = member.identifier.lower() if member else ""
    return new.lower() in name and old.lower() not in name


def _kind(token: Token) -> tuple[bool, bool]:
    return token.comment is not None, token.is_word


def _clues_in(tokens: Iterable[Token]) -> Iterator[object]:
    for index, token in enumerate(tokens):
        yield from (token.key, (index, token.key))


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
