"""Which of an enum's members a list names. It spells them in one way, and no other way counts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, cycle, pairwise
from typing import Literal, NamedTuple, TypeVar

from enumsmith import naming
from enumsmith.csource import directives
from enumsmith.csource.outline import Outline
from enumsmith.lists import comments
from enumsmith.lists.comments import Span, Syntax

Spelling = Literal["enumerator", "label", "word"]
Form = TypeVar("Form")
Quoting = Literal["bare", "whole string", "in a string"]

_WORD = re.compile(r"\w+")
_WORD_OR_SIGN = re.compile(r"\w+|\S")
_JOINED = re.compile(r"(?<=\w)\w|(?<=\w-)\w|(?<=\w)-\w")  # Matches where no name can start or end.
_PATH = re.compile(r"\b(?!case\b|return\b)\w+(?:(?: *::\s*|\.|->)\w+){1,20}")
_SEPARATORS = ("", "-", ".", " ", "_-")  # Between the words of one name.
_ESCAPE = re.compile(r"\\(?=[-_])")  # Of Markdown and man pages.
_FONT_OR_SPACE = re.compile(r"(?<!\\)\\(?:f[BIRP]|[nt])")
_COMMENTED_OUT = re.compile(r"case\b.*:|.*?(?:\breturn\b.*;|/\*|(?<!:)//)")
_NAMES_NO_MEMBER = re.compile(r"#\s*(?:if|elif|include|undef|pragma)")


class Name(NamedTuple):
    """What a list may call a member. An alias is a second name of the same member."""

    member: str
    identifier: str
    word: str
    label: str | None


class Vocabulary(NamedTuple):
    """What a list of one enum is expected to name."""

    names: list[Name]
    others: list[Name]  # They are the enum's too, but need not be in the list.
    path: tuple[str, ...]  # The enum's name, after those of the scopes around it.
    is_scoped: bool


class Mention(NamedTuple):
    start: int
    end: int
    member: str


class Listing(NamedTuple):
    mentions: list[Mention]  # Of the expected members, in the list's own way.
    spelling: Spelling
    part: "Part"

    @property
    def named(self) -> set[str]:
        return {mention.member for mention in self.mentions}


class Part:
    """The code of a text, or its comments, with spaces for all the rest."""

    def __init__(self, text: str, quotes: Sequence[Span], is_comment: bool) -> None:
        self.text = text
        self.is_comment = is_comment
        self._quotes = quotes

    @cached_property
    def words(self) -> list[re.Match[str]]:
        return list(_WORD.finditer(self.text))

    @cached_property
    def _qualifiers(self) -> dict[int, tuple[str, ...]]:
        found = {}
        for path in _PATH.finditer(self.text):
            before: tuple[str, ...] = ()
            for word in _WORD.finditer(self.text, *path.span()):
                found[word.start()] = before
                before += (word[0],)
        return found

    def qualifier(self, mention: Mention) -> tuple[str, ...]:
        """The `a::B` of `a::B::Red`, or of `a.B.Red`."""
        return self._qualifiers.get(mention.start, ()) if self.quoting(mention) == "bare" else ()

    def quoting(self, mention: Mention) -> Quoting:
        if not (quote := comments.span_at(self._quotes, mention.start)):
            return "bare"
        rest = self.text[quote.start : mention.start], self.text[mention.end : quote.end]
        is_whole = all(len(side) < 8 and not side.strip("\"'` ") for side in rest)
        return "whole string" if is_whole else "in a string"

    def is_whole_name(self, start: int, end: int) -> bool:
        """Where a `-` joins words, as it does in a label."""
        return not (_JOINED.match(self.text, start) or _JOINED.match(self.text, end))


def parts_of(text: str, syntax: Syntax) -> tuple[Part, Part]:
    """Its code, and what its comments say."""
    text = compiled(text, syntax)
    spans = comments.spans(text, syntax)
    remarks = [span for span in spans if span.is_comment]
    code = comments.code_of(text, syntax)
    if syntax.kind == "prose":
        code = _ESCAPE.sub("_", code)
    code = _FONT_OR_SPACE.sub(lambda escape: " " * len(escape[0]), code)
    lines = [line for remark in remarks for line in comments.lines_of(text, remark)]
    if syntax.is_code:
        lines = [line for line in lines if not _COMMENTED_OUT.match(text, *line)]
    ends = [0, *chain.from_iterable(lines), len(text)]
    said = comments.blanked(text, zip(ends[::2], ends[1::2], strict=True))
    quotes = [span for span in spans if syntax.is_code and not span.is_comment]
    return Part(code, quotes, is_comment=False), Part(said, (), is_comment=True)


def compiled(text: str, syntax: Syntax) -> str:
    """With spaces for what an `#if 0` holds, and for directives that only test a name."""
    if syntax.kind != "c" or "#" not in text:
        return text
    lines = Outline(text).directives
    regions = pairwise([*directives.strip(lines)[1].regions, (len(text), ())])
    dead = [(start, end) for (start, branches), (end, _) in regions if branches is None]
    tests = [(line.start, line.end) for line in lines if _NAMES_NO_MEMBER.match(line.text)]
    return comments.blanked(text, [*dead, *tests])


def listing_in(text: str, syntax: Syntax, vocabulary: Vocabulary) -> Listing:
    """By the first spelling that names half of the members, or else by the one that names most."""
    expected = {name.member for name in vocabulary.names}
    tried = []
    for part in parts_of(text, syntax):
        for spelling, found in _by_each_spelling(part, vocabulary):
            listing = Listing([one for one in found if one.member in expected], spelling, part)
            if 2 * len(listing.named) >= len(expected):
                return _in_usual_form(listing, vocabulary, len(expected))
            tried.append(listing)
    return max(tried, key=lambda listing: len(listing.named))


def _by_each_spelling(
    part: Part, vocabulary: Vocabulary
) -> Iterator[tuple[Spelling, list[Mention]]]:
    # The names that are not expected are sought too, since one may hide a shorter one.
    names = [*vocabulary.names, *vocabulary.others]
    by_identifier = {name.identifier: name.member for name in reversed(names)}
    words = (word for word in part.words if word[0] in by_identifier)
    yield "enumerator", [Mention(*word.span(), by_identifier[word[0]]) for word in words]
    yield "label", _labels(part, names)
    prefix = usual_prefix([name.word for name in vocabulary.names])
    for length in range(len(prefix), -1, -1):
        spellings = [(name.member, _without(prefix[:length], name.word)) for name in names]
        yield "word", _words(part, spellings)
    # A copy in C or in a .proto has no scope, so it puts the enum's name first.
    spellings = [(name.member, [vocabulary.path[-1], name.word]) for name in names]
    yield "word", _words(part, spellings)


def usual_prefix(names: Sequence[str]) -> list[str]:
    """The words that start most of the names, so that one stray does not hide them."""
    prefix: list[str] = []
    rests = [naming.split(name) for name in names]
    while firsts := Counter(words[0] for words in rests if words[1:]).most_common(1):
        [(first, count)] = firsts
        if 2 * count <= len(names):
            break
        prefix.append(first)
        rests = [words[1:] for words in rests if words[1:] and words[0] == first]
    return prefix


def _without(prefix: list[str], name: str) -> list[str]:
    words = naming.split(name)
    return (words[: len(prefix)] == prefix and words[len(prefix) :]) or words


def _in_turn(spellings: Iterable[tuple[str, str]]) -> dict[str, Iterator[str]]:
    """Each text, with its members. If several have one text, each needs a mention of its own."""
    members: dict[str, dict[str, None]] = {}
    for member, text in spellings:
        members.setdefault(text, {})[member] = None
    return {text: cycle(own) for text, own in members.items()}


def _labels(part: Part, names: Sequence[Name]) -> list[Mention]:
    """The longest first, so that "dark red" does not name "red"."""
    labels = [(name.member, name.label.strip() or '""') for name in names if name.label is not None]
    escaped = [(member, re.sub(r'["\\]', r"\\\g<0>", label)) for member, label in labels]
    members = _in_turn([*labels, *escaped])
    lengths: dict[str, set[int]] = {}
    for label in members:
        lengths.setdefault(_WORD_OR_SIGN.findall(label)[0], set()).add(len(label))
    found: list[Mention] = []
    for token in _WORD_OR_SIGN.finditer(part.text):
        start = token.start()
        if found and start < found[-1].end:
            continue
        for length in sorted(lengths.get(token[0], ()), reverse=True):
            label = part.text[start : start + length]
            if label in members and part.is_whole_name(start, start + length):
                found.append(Mention(start, start + length, next(members[label])))
                break
    return found


def _words(part: Part, spellings: list[tuple[str, list[str]]]) -> list[Mention]:
    """In the list's letter case, and with any separator or none. The longest comes first."""
    members = _in_turn((member, _folded("".join(words))) for member, words in spellings)
    starts = {text[:end] for text in members for end in range(1, len(text) + 1)}
    found: list[Mention] = []
    for index, first in enumerate(part.words):
        if found and first.start() < found[-1].end:
            continue
        folded, end, longest = "", first.start(), None
        for following in range(index, len(part.words)):
            word = part.words[following]
            folded += _folded(word[0])
            if folded not in starts or part.text[end : word.start()] not in _SEPARATORS:
                break
            end = word.end()
            if folded in members and part.is_whole_name(first.start(), end):
                longest = folded, end
        if longest:
            found.append(Mention(first.start(), longest[1], next(members[longest[0]])))
    return _in_usual_case(part, found)


def _folded(text: str) -> str:
    return text.replace("_", "").lower()


def _in_usual_case(part: Part, mentions: list[Mention]) -> list[Mention]:
    """So that the keyword `default` does not name a member of a list in capitals."""

    def case_of(mention: Mention) -> str:
        text = part.text[mention.start : mention.end]
        first = next(filter(str.isalpha, text), "")
        if not first.isupper():
            return first and "lower"
        return "title" if not text.isupper() else "upper" if len(text) > 1 else "initial"

    cases = Counter(case for _, case in dict.fromkeys((m.member, case_of(m)) for m in mentions))
    cases.update(upper=cases["initial"], title=cases["initial"])
    usual = max(("lower", "upper", "title"), key=lambda case: cases[case])
    # A name with no letter has no case, and an acronym may keep its capitals.
    allowed = {"", usual} if usual == "lower" else {"", usual, "upper", "initial"}
    return [mention for mention in mentions if case_of(mention) in allowed]


def _in_usual_form(listing: Listing, vocabulary: Vocabulary, count: int) -> Listing:
    """Drops what is quoted or qualified unlike most members, since that means something else."""
    part, mentions = listing.part, listing.mentions

    def is_half(chosen: Iterable[Mention]) -> bool:
        return 2 * len({mention.member for mention in chosen}) >= count

    quoting = _usual(mentions, part.quoting)
    if is_half(one for one in mentions if part.quoting(one) == quoting):
        mentions = [one for one in mentions if _is_quoted_as(quoting, one, part)]
    path = vocabulary.path
    own = {("Self",), *(path[start:] for start in range(len(path)))}
    usual = _usual(mentions, part.qualifier)
    # Where the enum's name is written at all, another name is that of another enum.
    is_other = usual and usual[-1] != path[-1] and any(part.qualifier(m) in own for m in mentions)
    if not vocabulary.is_scoped:
        own |= {path[start:-1] for start in range(len(path))}
    for allowed in (own, {*own, usual}):
        alike = [one for one in mentions if part.qualifier(one) in allowed]
        if is_other or is_half(alike):
            return listing._replace(mentions=alike)
    return listing._replace(mentions=mentions)


def _is_quoted_as(usual: Quoting | None, mention: Mention, part: Part) -> bool:
    """Among bare names, a string counts if it is a key, or could not be bare."""
    own = part.quoting(mention)
    if own != "whole string" or usual != "bare":
        return own == usual or own == "whole string"
    before = comments.line_before(part.text, mention.start)[:-1]
    is_key = not before.strip() and part.text.startswith(":", mention.end + 1)
    return is_key or not _WORD.fullmatch(part.text, mention.start, mention.end)


def equally_qualified(mentions: list[Mention], part: Part) -> list[Mention]:
    usual = _usual(mentions, part.qualifier)
    return [mention for mention in mentions if part.qualifier(mention) == usual]


def _usual(mentions: list[Mention], form_of: Callable[[Mention], Form]) -> Form | None:
    """The form in which most members are first named: that of a table's keys."""
    firsts = {mention.member: mention for mention in reversed(mentions)}
    forms = Counter(map(form_of, sorted(firsts.values())))
    return max(forms, key=lambda form: forms[form], default=None)


def row_keys(listing: Listing) -> list[Mention]:
    """The mentions that give the members their places in the list, in order.

    If each member starts a line in one way, such as after `case`, those lines are the rows, and any
    other mention is only a cell. A member then comes twice if it has two rows.
    """
    text, mentions = listing.part.text, listing.mentions
    by_lead: dict[str, list[Mention]] = {}
    for one, before in zip(mentions, [0, *(mention.end for mention in mentions)], strict=False):
        _, line_break, lead = text[before : one.start].rpartition("\n")
        if line_break or not before:
            by_lead.setdefault(lead.strip(), []).append(one)
    leading = sorted(chain.from_iterable(by_lead.values()))
    named = listing.named
    for keys in by_lead.values():
        if {key.member for key in keys} == named:
            return keys
    keys = leading if {key.member for key in leading} == named else mentions
    return sorted({key.member: key for key in reversed(keys)}.values())


def strangers(listing: Listing, vocabulary: Vocabulary) -> Iterator[re.Match[str]]:
    """The names that are written as the list writes its enumerators, and are none."""
    part, keys = listing.part, row_keys(listing)
    if listing.spelling != "enumerator" or not keys:
        return
    known = {name.identifier for name in (*vocabulary.names, *vocabulary.others)}
    # What is cut to give the words is the prefix, if anything is.
    [(cut, _)] = Counter(n.identifier.removesuffix(n.word) for n in vocabulary.names).most_common(1)
    prefix = naming.split(cut) or usual_prefix([name.identifier for name in vocabulary.names])
    form = part.quoting(keys[0]), part.qualifier(keys[0])
    if not prefix and form[1][-1:] != vocabulary.path[-1:]:
        return
    line_ends = {part.text.find("\n", key.end) for key in keys}
    has_row_per_line = len(line_ends) == len(keys) > 1
    for word in part.words:
        if word[0] in known or word[0] == vocabulary.path[-1]:
            continue
        words, mention = naming.split(word[0]), Mention(*word.span(), "")
        has_prefix = words[: len(prefix)] == prefix and len(words) > len(prefix)
        if has_prefix and (part.quoting(mention), part.qualifier(mention)) == form:
            is_cell = has_row_per_line and part.text.find("\n", word.end()) in line_ends
            is_call = part.text[word.end()] == "(" != part.text[keys[0].end]
            if not (is_cell or is_call):
                yield word
