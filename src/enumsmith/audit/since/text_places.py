"""The runs of lines, in a file of any other language, that name an enum's members."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from enumsmith import naming
from enumsmith.audit.since.growth import Growth
from enumsmith.audit.since.places import Mention, Place

_TOKEN = re.compile(r"\w+(?:-\w+)*")
# In lines. A manual may give each member some paragraphs, but short names must stand close.
_LONGEST_GAP, _LONGEST_LOOSE_GAP = 80, 8
_WORD_BEFORE = re.compile(r"(?<!case)(?<=[A-Za-z]) $")
_WORD_AFTER = re.compile(r" [a-z]")
_STARTS_ITEM = re.compile(r"\s*(?:[-*+|#]+|\d+\.) ")


def may_name_most(text: str, growth: Growth) -> bool:
    """A quick test, which most files fail."""
    folded = _folded(text)
    return growth.is_most({n for n, words in growth.words.items() if "".join(words) in folded})


def of(file_name: str, text: str, growth: Growth) -> Iterator[Place]:
    members = {_folded("".join(words)): name for name, words in growth.words.items()}
    members |= {_folded(name): name for name in members.values()}
    own_name = _folded(naming.stem(growth.enum.name)) if growth.enum.name else ""
    members = {own_name + short: name for short, name in members.items()} | members
    # The escapes of man pages and Markdown go, and every offset stays.
    lines = re.sub(r"\\(?=[-_])", "_", re.sub(r"\\f[BIRP]", "   ", text)).split("\n")
    for run in _runs(_mentions(lines, members), growth):
        first, last = run[0].line, run[-1].line
        span = "\n".join(lines[max(first - _LONGEST_LOOSE_GAP, 0) : last + 2])
        if _has_name(f"{file_name} {span}", own_name) or not (
            growth.has_similar_enum or _is_incidental(run, lines[first : last + 1])
        ):
            mentions = [
                one.mention for one in run if one.counts and one.mention.member in growth.old
            ]
            # Beside `LOW` and `HIGH`, the `value` of a sentence or a field names no member.
            is_lower = any(one.is_lower for one in run if one.counts)
            named = {o.mention.member for o in run if o.counts or is_lower or not o.is_lower}
            respells = not (named >= growth.old or any(one.is_exact for one in run))
            yield Place("", mentions, named, span, respells)


class _Found(NamedTuple):
    mention: Mention
    line: int
    is_exact: bool  # It is the enumerator itself, with its prefix.
    counts: bool  # It is not a word of a sentence.
    is_lower: bool


def _has_name(text: str, name: str) -> bool:
    """A short name must be a word by itself."""
    words = map(_folded, _TOKEN.findall(text))
    return any(word == name or (len(name) > 3 and name in word) for word in words)


def _is_incidental(run: list[_Found], lines: list[str]) -> bool:
    """Short names among many others are more likely of a list of something else."""
    words = {_folded(word) for line in lines for word in _TOKEN.findall(line) if not word.isdigit()}
    is_loose = not any(one.is_exact for one in run)
    return is_loose and 2 * len({one.mention.member for one in run}) < len(words) + run[0].is_lower


def _folded(text: str) -> str:
    return text.replace("_", "").replace("-", "").replace("\\", "").lower()


def _mentions(lines: list[str], members: dict[str, str]) -> Iterator[_Found]:
    offset = 0
    for number, line in enumerate(lines):
        for token in _TOKEN.finditer(line):
            if (member := members.get(_folded(token[0]))) and not token[0].isdigit():
                is_word = len(naming.split(token[0].replace("-", "_"))) == 1
                counts = not is_word or token[0].isupper() or not _is_in_sentence(line, token)
                is_exact = token[0].replace("__", "_") == member and "_" in member
                mention = Mention(offset + token.start(), member)
                yield _Found(mention, number, is_exact, counts, token[0].islower())
        offset += len(line) + 1


def _is_in_sentence(line: str, token: re.Match[str]) -> bool:
    if _STARTS_ITEM.fullmatch(line, 0, token.start()):
        return False
    before = line[max(token.start() - 6, 0) : token.start()]
    return bool(_WORD_BEFORE.search(before) or _WORD_AFTER.match(line, token.end()))


def _runs(mentions: Iterator[_Found], growth: Growth) -> Iterator[list[_Found]]:
    """Those that name most members. Where the members start again, so does a list."""
    groups: list[list[_Found]] = []
    for one in mentions:
        if one.counts or one.mention.member not in growth.old:
            gap = _LONGEST_GAP if one.is_exact else _LONGEST_LOOSE_GAP
            if not groups or one.line - groups[-1][-1].line > gap:
                groups.append([])
            groups[-1].append(one)
    for group in groups:
        runs: list[list[_Found]] = []
        rest: list[_Found] = []
        named: set[str] = set()
        for one in group:
            is_again = rest and one.mention.member == rest[0].mention.member
            if is_again and one.line > rest[-1].line and growth.is_most(named):
                runs.append(rest)
                rest, named = [], set()
            rest.append(one)
            named.add(one.mention.member)
        if growth.is_most(named):
            runs.append(rest)
        elif runs:
            runs[-1] += rest
        yield from runs
