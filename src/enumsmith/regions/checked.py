"""A `check` region: whether it names each member, in order if it must, and nothing that is gone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from enumsmith.diagnostics import Diagnostic, Error, counted, quote
from enumsmith.lists import names
from enumsmith.lists.comments import Syntax
from enumsmith.lists.names import Listing, Mention, Name, Vocabulary
from enumsmith.model import Jinja, Member, Region, Schema
from enumsmith.regions.rendering import Renderer
from enumsmith.regions.rows import Match, Row, RowFinder

_MOST_FINDINGS = 20  # Of one kind, in one region.
_GOES_ON = re.compile(r"[ \t]*(?:<<|[-+*/|][ \t]*\d)")  # After a part of a number.


def findings(region: Region, text: str, syntax: Syntax, schema: Schema) -> list[Diagnostic]:
    """`text` is what stands between the markers."""
    listing, sought, leftovers = listing_of(region, text, syntax, schema)
    keys = names.row_keys(listing)
    found = _missing(region, keys, sought, text)
    if region.ordered:
        found += islice(_misplaced(region, keys, text), _MOST_FINDINGS)
    for start, end in leftovers[:_MOST_FINDINGS]:
        what = quote(" ".join(text[start:end].split()))
        message = f"{what} looks like a member of {quote(region.enum.title)}, and is none"
        hint = "correct or remove it, or move it out of the region"
        found.append(Diagnostic(region.place(start, end), message, hint))
    return found


def listing_of(
    region: Region, text: str, syntax: Syntax, schema: Schema
) -> tuple[Listing, dict[str, str], list[tuple[int, int]]]:
    """Also gives what was sought for each member, and the places of the leftovers."""
    if region.name:
        return _by_name(region, region.name, text, syntax, schema)
    vocabulary = _vocabulary(region)
    listing = names.listing_in(text, syntax, vocabulary)
    sought = {name.member: _as_listed(name, listing) for name in reversed(vocabulary.names)}
    strangers = names.strangers(listing, vocabulary) if region.ordered else ()
    return listing, sought, [word.span() for word in strangers]


def _as_listed(name: Name, listing: Listing) -> str:
    """How to name a member there, as far as that is known."""
    if listing.spelling == "word":
        text = "its word"
    elif listing.spelling == "label":
        text = "a label for it" if name.label is None else quote(name.label)
    else:
        text = quote(name.identifier)
    return f"{text} in a comment" if listing.part.is_comment else text


def _owners(region: Region) -> dict[Member, str]:
    """Each enumerator that counts for a member of the region, with that member's enumerator."""
    expected = {member.canonical: member.identifier for member in region.members}
    counting = (member for member in region.enum.members if not member.sentinel)
    return {one: expected[one.canonical] for one in counting if one.canonical in expected}


def _vocabulary(region: Region) -> Vocabulary:
    enum, owners = region.enum, _owners(region)
    shared = "".join(f"{word}_" for word in names.usual_prefix([*region.words]))
    expected: list[Name] = []
    others: list[Name] = []
    for member in enum.members:
        identifier, word = member.identifier, region.words[member.identifier]
        name = Name(owners.get(member, identifier), identifier, word, enum.labels.text(member))
        own = expected if member in owners else others
        own.append(name)
        if other := region.renamed.get(identifier):
            prefix = identifier.removesuffix(word) or shared
            own += [Name(name.member, start + other, other, other) for start in ("", prefix)]
    return Vocabulary(expected, tuple(enum.full_name.split("::")), enum.kind == "class", others)


def _by_name(
    region: Region, name: Jinja, text: str, syntax: Syntax, schema: Schema
) -> tuple[Listing, dict[str, str], list[tuple[int, int]]]:
    renderer, owners = Renderer(region, schema, syntax), _owners(region)
    renderings = renderer.each(name, region.members)
    sought = {r.member.identifier: quote(r.text) for r in renderings if r.member and r.text.strip()}
    for other in sorted({*region.enum.members} - {*region.members}, key=lambda one: one.word):
        with suppress(Error):  # It need not be there, so it need not have what is printed.
            renderings += renderer.each(name, [other])
    code, remarks = names.parts_of(text, syntax)
    plain = syntax._replace(quotes="(?!)", comments="(?!)")
    tried = []
    for part, own_text, own_syntax in [
        (code, names.compiled(text, syntax), syntax),
        (code, code.text, plain),  # It may be a part of a longer string.
        (remarks, remarks.text, plain),
    ]:
        rows = [row for one in renderings if (row := Row(one, own_syntax)).tokens]
        finder = RowFinder(own_text, own_syntax, rows)
        mentions, leftovers = _search(finder, part, owners, all(r.has_fixed_text for r in rows))
        tried.append(
            (Listing(names.equally_qualified(mentions, part), "word", part), sought, leftovers)
        )
        if 2 * len(tried[-1][0].named) >= len(sought):
            return tried[-1]
    return max(tried, key=lambda one: len(one[0].named))


def _search(
    finder: RowFinder, part: names.Part, owners: dict[Member, str], has_shape: bool
) -> tuple[list[Mention], list[tuple[int, int]]]:
    """The members' texts first, so that no text of their shape can hide one."""
    mentions, index = [], 0
    free: set[int] = set()
    times: dict[int, int] = {}  # If members share a text, each needs one of its own.
    while index < len(finder.tokens):
        match = finder.row_at(index)
        if match and _is_whole(match, finder, part):
            start, end = match.tokens[0].start, match.tokens[-1].end
            turn = times[id(match.rows)] = times.get(id(match.rows), -1) + 1
            if (member := match.rows[turn % len(match.rows)].member) in owners:
                mentions.append(Mention(start, end, owners[member]))
            index = match.end
        else:
            following = finder.after_piece(index)
            free.update(range(index, following))
            index = following
    leftovers, done = [], 0
    for index in sorted(free) if has_shape else ():
        match = finder.shape_at(index) if index >= done and finder.starts_piece(index) else None
        if match and free.issuperset(range(index, match.end)):
            leftovers.append((match.tokens[0].start, match.tokens[-1].end))
            done = match.end
    return mentions, leftovers


def _is_whole(match: Match, finder: RowFinder, part: names.Part) -> bool:
    """Whether it is more than a part of a longer name, or of another number."""
    first, last = match.tokens[0], match.tokens[-1]
    is_negated = first.key[0].isdigit() and finder.text.endswith("-", 0, first.start)
    is_number = last.key[-1].isdigit() and finder.syntax.kind != "prose"
    goes_on = is_number and _GOES_ON.match(finder.text, last.end)
    return part.is_whole_name(first.start, last.end) and not (is_negated or goes_on)


def _missing(
    region: Region, keys: list[Mention], sought: dict[str, str], text: str
) -> list[Diagnostic]:
    places, title = {key.member: key for key in keys}, quote(region.enum.title)
    members = [member for member in region.members if member.identifier in sought]
    neighbour = next((places[m.identifier] for m in members if m.identifier in places), None)
    missing = []
    for member in members:
        neighbour = places.get(member.identifier, neighbour)
        if member.identifier not in places:
            missing.append((member, neighbour))
    found = []
    for member, neighbour in missing[:_MOST_FINDINGS]:
        hint = f"add {sought[member.identifier]}"
        word = rf"(?i)\b(?:{member.identifier}|{re.escape(region.words[member.identifier])})\b"
        if unlike := re.search(word, text):
            line = region.place(unlike.start()).line
            hint = f"line {line} does not name it as the list names the others; {hint}"
        if neighbour:
            line = region.place(neighbour.start, neighbour.end).line
            hint += f" near line {line}, which has {quote(neighbour.member)}"
        message = f"this list lacks {quote(member.identifier)} of {title}, declared at {member.at}"
        found.append(Diagnostic(region.at, message, f"{hint}; or name it in 'except'"))
    if more := len(missing[_MOST_FINDINGS:]):
        message = f"this list lacks {counted(more, 'more member')} of {title}"
        found.append(Diagnostic(region.at, message))
    return found


def _misplaced(region: Region, keys: list[Mention], text: str) -> Iterator[Diagnostic]:
    order = {member.identifier: place for place, member in enumerate(region.members)}
    for before, key in pairwise(keys):
        is_repeated = text[key.start : key.end] == text[before.start : before.end]
        if is_repeated and key.member == before.member and "#" not in text[before.end : key.start]:
            message = f"{quote(key.member)} has a second row here, which shifts those after it"
            yield Diagnostic(region.place(key.start, key.end), message, "remove it")
        elif order[key.member] < order[before.member]:
            message = (
                f"{quote(key.member)} stands after {quote(before.member)} here, "
                f"and before it in {quote(region.enum.title)}"
            )
            hint = "move it, since the marker says 'ordered'"
            yield Diagnostic(region.place(key.start, key.end), message, hint)
