"""A `check` region: whether it names each member, in order if it must, and nothing that is gone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from enumsmith.diagnostics import Diagnostic, Error, counted, quote
from enumsmith.lists import comments, names
from enumsmith.lists.comments import Syntax
from enumsmith.lists.names import Listing, Mention, Name, Vocabulary
from enumsmith.model import Jinja, Region, Schema
from enumsmith.regions.rendering import Renderer
from enumsmith.regions.rows import Match, RowFinder, nonempty_rows

_MOST_FINDINGS = 20  # Of one kind, in one region.
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_GOES_ON = re.compile(r"[ \t]*(?:<<|[-+*/|][ \t]*\d)")  # After a part of a number.


class CheckedList:
    """`text` is what stands between the markers. Raises Error."""

    def __init__(self, region: Region, text: str, syntax: Syntax, schema: Schema) -> None:
        self.region = region
        self.text = text
        self.title = quote(region.enum.title)
        expected = {member.canonical: member.identifier for member in region.members}
        # Each enumerator that counts for a member of the region, with that member's enumerator.
        self._owners = {
            member: expected[member.canonical]
            for member in region.enum.members
            if member.canonical in expected and not member.sentinel
        }
        self._sought: dict[str, str] = {}  # How the list should name each member.
        if region.name:
            self.listing, self._leftovers = self._by_name(region.name, syntax, schema)
        else:
            vocabulary = self._vocabulary()
            self.listing = names.listing_in(text, syntax, vocabulary)
            for name in vocabulary.names:
                self._sought.setdefault(name.member, _as_listed(name, self.listing))
            strangers = names.strangers(self.listing, vocabulary) if region.ordered else ()
            self._leftovers = [word.span() for word in strangers]
            if region.ordered and not self._leftovers:
                self._leftovers = list(self._shifting_strings())

    def _vocabulary(self) -> Vocabulary:
        region, enum = self.region, self.region.enum
        shared = "".join(f"{word}_" for word in names.usual_prefix([*region.words]))
        vocabulary = Vocabulary([], [], tuple(enum.full_name.split("::")), enum.kind == "class")
        for member in enum.members:
            identifier, word = member.identifier, region.words[member.identifier]
            owner = self._owners.get(member, identifier)
            own = vocabulary.names if member in self._owners else vocabulary.others
            own.append(Name(owner, identifier, word, enum.labels.text(member)))
            if other := region.renamed.get(identifier):
                prefix = identifier.removesuffix(word) or shared
                own += [Name(owner, start + other, other, other) for start in ("", prefix)]
        return vocabulary

    def _shifting_strings(self) -> Iterator[tuple[int, int]]:
        """In an array of only strings, those for which the members' numbers leave no room."""
        text, members = self.listing.part.text, {m.identifier: m for m in self.region.members}
        named = {key.start - 1: members[key.member] for key in self.listing.mentions}
        strings = list(_STRING.finditer(text))
        # With two strings for each member, as in a list of pairs, a place is no number.
        if _STRING.sub("", text).strip(", \t\n") or len(strings) >= 2 * len(named):
            return
        expected: int | None = 0
        between: list[tuple[int, int]] = []
        for string in strings:
            if member := named.get(string.start()):
                if member.number and member.number.value == expected:
                    yield from between
                expected, between = member.number and member.number.value + 1, []
            else:
                between.append(string.span())

    def _by_name(
        self, name: Jinja, syntax: Syntax, schema: Schema
    ) -> tuple[Listing, list[tuple[int, int]]]:
        """Also gives the places of the leftovers."""
        members, renderer = self.region.members, Renderer(self.region, schema, syntax)
        renderings = renderer.each(name, members)
        for member, text, _ in renderings:
            if member and text.strip():
                self._sought[member.identifier] = quote(text)
        for other in sorted({*self.region.enum.members} - {*members}, key=lambda one: one.word):
            with suppress(Error):  # It need not be there, so it need not have what is printed.
                renderings += renderer.each(name, [other])
        code, remarks = names.parts_of(self.text, syntax)
        plain = syntax._replace(quotes="(?!)", comments="(?!)")
        tried = []
        for part, text, own_syntax in [
            (code, names.compiled(self.text, syntax), syntax),
            (code, code.text, plain),  # It may be a part of a longer string.
            (remarks, remarks.text, plain),
        ]:
            rows = nonempty_rows(renderings, own_syntax)
            finder = RowFinder(text, own_syntax, rows)
            mentions, free = self._mentions(finder, part)
            listing = Listing(names.equally_qualified(mentions, part), "word", part)
            # With no fixed text, every word would have the shape of a name.
            has_shape = all(comments.blanked(row.text, row.prints).strip() for row in rows)
            tried.append((listing, _shaped_like_rows(finder, free) if has_shape else []))
            if 2 * len(listing.named) >= len(self._sought):
                return tried[-1]
        return max(tried, key=lambda one: len(one[0].named))

    def _mentions(self, finder: RowFinder, part: names.Part) -> tuple[list[Mention], set[int]]:
        """Also gives the indexes of the tokens that are in no member's text."""
        mentions, index = [], 0
        free: set[int] = set()
        times: dict[int, int] = {}  # If members share a text, each needs one of its own.
        while index < len(finder.tokens):
            match = finder.row_at(index)
            if match and _is_whole(match, finder, part):
                start, end = match.tokens[0].start, match.tokens[-1].end
                turn = times[id(match.rows)] = times.get(id(match.rows), -1) + 1
                if (member := match.rows[turn % len(match.rows)].member) in self._owners:
                    mentions.append(Mention(start, end, self._owners[member]))
                index = match.end
            else:
                following = finder.after_piece(index)
                free.update(range(index, following))
                index = following
        return mentions, free

    def findings(self) -> Iterator[Diagnostic]:
        keys = names.row_keys(self.listing)
        yield from self._missing(keys)
        if self.region.ordered:
            yield from islice(self._misplaced(keys), _MOST_FINDINGS)
        for start, end in self._leftovers[:_MOST_FINDINGS]:
            what = quote(" ".join(self.text[start:end].split()))
            message = f"{what} looks like a member of {self.title}, and is none"
            hint = "correct or remove it, or move it out of the region"
            yield Diagnostic(self.region.place(start, end), message, hint)

    def _missing(self, keys: list[Mention]) -> Iterator[Diagnostic]:
        region, places = self.region, {key.member: key for key in keys}
        members = [member for member in region.members if member.identifier in self._sought]
        neighbour = next((places[m.identifier] for m in members if m.identifier in places), None)
        missing = []
        for member in members:
            neighbour = places.get(member.identifier, neighbour)
            if member.identifier not in places:
                missing.append((member.identifier, member.at, neighbour))
        for name, at, neighbour in missing[:_MOST_FINDINGS]:
            hint = f"add {self._sought[name]}"
            if unlike := re.search(
                rf"(?i)\b(?:{name}|{re.escape(region.words[name])})\b", self.text
            ):
                line = region.place(unlike.start()).line
                hint = f"line {line} does not name it as the list names the others; {hint}"
            if neighbour:
                line = region.place(neighbour.start).line
                hint += f" near line {line}, which has {quote(neighbour.member)}"
            message = f"this list lacks {quote(name)} of {self.title}, declared at {at}"
            yield Diagnostic(region.at, message, f"{hint}; or name it in 'except'")
        if more := len(missing[_MOST_FINDINGS:]):
            message = f"this list lacks {counted(more, 'more member')} of {self.title}"
            yield Diagnostic(region.at, message)

    def _misplaced(self, keys: list[Mention]) -> Iterator[Diagnostic]:
        text, order = self.text, {m.identifier: n for n, m in enumerate(self.region.members)}
        for before, key in pairwise(keys):
            at, name = self.region.place(key.start, key.end), quote(key.member)
            is_repeated = text[key.start : key.end] == text[before.start : before.end]
            has_directive = "#" in text[before.end : key.start]
            if is_repeated and key.member == before.member and not has_directive:
                message = f"{name} has a second row here, which shifts those after it"
                yield Diagnostic(at, message, "remove it")
            elif order[key.member] < order[before.member]:
                other = quote(before.member)
                message = f"{name} stands after {other} here, and before it in {self.title}"
                yield Diagnostic(at, message, "move it, since the marker says 'ordered'")


def _as_listed(name: Name, listing: Listing) -> str:
    """How to name a member there, as far as that is known."""
    if listing.spelling == "word":
        text = "its word"
    elif listing.spelling == "label":
        text = "a label for it" if name.label is None else quote(name.label)
    else:
        text = quote(name.identifier)
    return f"{text} in a comment" if listing.part.is_comment else text


def _shaped_like_rows(finder: RowFinder, free: set[int]) -> list[tuple[int, int]]:
    """Only among the `free` tokens, so that none can hide a member's text."""
    found, done = [], 0
    for index in sorted(free):
        match = finder.shape_at(index) if index >= done and finder.starts_piece(index) else None
        if match and free.issuperset(range(index, match.end)):
            found.append((match.tokens[0].start, match.tokens[-1].end))
            done = match.end
    return found


def _is_whole(match: Match, finder: RowFinder, part: names.Part) -> bool:
    """Whether it is more than a part of a longer name, or of another number."""
    first, last = match.tokens[0], match.tokens[-1]
    is_negated = first.key[0].isdigit() and finder.text.endswith("-", 0, first.start)
    is_number = last.key[-1].isdigit() and finder.syntax.kind != "prose"
    goes_on = is_number and _GOES_ON.match(finder.text, last.end)
    return part.is_whole_name(first.start, last.end) and not (is_negated or goes_on)
