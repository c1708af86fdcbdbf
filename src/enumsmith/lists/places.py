"""The places in a file, of any language, that name most of an enum's members."""

import re
import string
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from enumsmith import naming
from enumsmith.csource.enumerator_names import name_parts, real_members
from enumsmith.csource.input_files import is_c_or_cpp
from enumsmith.csource.outline import Outline, enum_definitions, offsets_of, words_among
from enumsmith.csource.source_file import EnumDecl
from enumsmith.diagnostics import Source
from enumsmith.lists.comments import C, Span, line_before, span_at, spans
from enumsmith.lists.names import Mention
from enumsmith.workspace.files import SCHEMA_SUFFIXES

T = TypeVar("T")

FEWEST_MEMBERS = 5  # Code that names three members of four often means just those three.
IGNORE = re.compile(r"enumsmith: ?ignore")

# Even a list of all the members leaves out one of these.
_NO_VALUE = ("none", "null", "invalid", "unknown", "undefined", "unspecified", "unset")

# Files whose lists are not kept up.
_TEST = re.compile(r"(?i)(?:^|[/_.-])(?:tests?|unittests?|testdata)(?:$|[/_.-])")
_RECORD = re.compile(
    r"(?i)(?:^|[/_.-])(?:change-?logs?|release[-_]?notes)(?:$|[/_.-])"
    r"|(?:^|/)(?:changes|news|history)(?:$|[/.])|\.(?:patch|diff)$"
)
_GENERATED_PATH = re.compile(r"(?i)(?:^|[/_.-])(?:generated|prebuilt)(?:$|[/_.-])")
_GENERATED = re.compile(
    r"(?i)generated (?:by|from|with|file|code|automatically)|created (?:from|automatically)"
    r"|(?:auto|automatically|machine)[- ]?(?:generated|created)|@generated"
    r"|(?:do not|don't) (?:edit|modify)"
)
_HEADING = re.compile(r"(?:\s*(?:/\*(?s:.*?)\*/|<!--(?s:.*?)-->|(?://|#(?!\w)|--).*))*")
_SCHEMA = re.compile(r"^(?:outputs|regions)\s*:", re.MULTILINE)

# In C and C++.
_END = re.compile(r"[;{}]")
_OPENS_SCOPE = re.compile(r"\b(?:namespace|class|struct|union|extern)\b[^=()]*$")
_DECLARES_ENUM = re.compile(r"\benum\b[^=()]*$")
_NAME = re.compile(r"(\w+)\s*(?:\(|\[[^\]]*\]\s*[={]|=|\{)")
_OPENS_INITIALISER = re.compile(r"(?:[=\]]|> ?\w+)\s*\{")
_INITIALISER = re.compile(rf"{_OPENS_INITIALISER.pattern}[^;]*(?<=\}})\s*;")
_WORD = re.compile(r"\w+")
_QUALIFIER = re.compile(r"\b(?:\w+::)+\Z")
_RESULT = re.compile(r"(?:\breturn|[^=!<>]=|\?)[\s(]*(?:\w+::)*$")
_CASE = re.compile(r"\bcase[\s(]+(?:\w*(?:::|\.))*\Z")

# In any other text.
_TOKEN = re.compile(r"\w+(?:-\w+)*")
_WORD_BEFORE = re.compile(r"(?<!case)(?<=[A-Za-z]) $")
_WORD_AFTER = re.compile(r" [a-z]")
_STARTS_ITEM = re.compile(r"\s*(?:[-*+|#]+|\d+\.) ")
_SEPARATORS = b"_-\\"
_KEPT = string.ascii_letters + string.digits + "\n"
_FOLDING = bytes(ord(chr(byte).lower() if chr(byte) in _KEPT else " ") for byte in range(256))

_MOST_CLUES = 40  # To seek more words in a text is slower than to split it.

_LONGEST_LINE = 20_000  # A longer one is minified code, or data.

# In lines. A manual may give each member some paragraphs, but short names must stand close.
_LONGEST_GAP, _LONGEST_LOOSE_GAP = 80, 8


def is_test_or_record(path: str) -> bool:
    """Of a relative path. A record, such as a change log, tells of members that once were."""
    return bool(_TEST.search(path) or _RECORD.search(path))


def is_generated(path: str, text: str) -> bool:
    """By its path, its first 20 lines, or the comments at its top."""
    heading = _HEADING.match(text[:8192])
    top = "\n".join([*text[:4096].split("\n")[:20], heading[0] if heading else ""])
    return bool(_GENERATED_PATH.search(path) or _GENERATED.search(top))


def is_schema(path: str, text: str) -> bool:
    return path.endswith(SCHEMA_SUFFIXES) and _SCHEMA.search(text) is not None


class Members:
    """Those that a list of an enum is expected to name: by default, all its real ones.

    `expected` has each enumerator that counts, with the member that it counts for. `former` are
    enumerators that the enum no longer has, each with its words.
    """

    def __init__(
        self,
        enum: EnumDecl,
        expected: Mapping[str, str] | None = None,
        former: Mapping[str, list[str]] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.enum = enum
        own = {member.name: member.name for member in real_members(enum)}
        self.expected = dict(own if expected is None else expected)
        aliases = (one for one in enum.members if one.same_as in self.expected)
        self.expected |= {one.name: self.expected[one.same_as or ""] for one in aliases}
        self.names = frozenset(self.expected.values())
        words = {**(former or {}), **name_parts(enum)}
        self.words = {name: own or [name] for name, own in words.items()}  # Less their prefix.
        self.labels = {f'"{label}"': name for name, label in (labels or {}).items()}
        self.own_name = naming.folded(naming.stem(enum.name)) if enum.name else ""
        self.has_similar_enum = False  # Another enum has most of those names too,
        self.has_similar_words = False  # or has them but for the prefix.

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The folded words that mean each enumerator."""
        found = {naming.folded("".join(words)): name for name, words in self.words.items()}
        found |= {naming.folded(name): name for name in self.words}
        return {self.own_name + short: name for short, name in found.items()} | found

    def among(self, enumerators: Iterable[str]) -> set[str]:
        return {self.expected[name] for name in enumerators if name in self.expected}

    def is_most(self, enumerators: Iterable[str]) -> bool:
        return 4 * len(self.among(enumerators)) >= 3 * len(self.names)

    def is_nearly_all(self, enumerators: Iterable[str]) -> bool:
        """A list that lacks more than a tenth is likely a choice, such as one device's modes."""
        lacking = (self.words[name] for name in self.names - self.among(enumerators))
        return 10 * sum(words[-1] not in _NO_VALUE for words in lacking) <= len(self.names)

    def is_like(self, name: str, enumerators: Iterable[str]) -> bool:
        """Whether an enum of another name has most of the members too."""
        return name not in ("", self.enum.name, self.enum.tag) and self.is_most(enumerators)


class Place(NamedTuple):
    title: str  # Of a function, a variable or a macro. A run of lines has none.
    mentions: list[Mention]  # Each has the enumerator that it spells.
    named: set[str]  # Every enumerator that it names in any way, even in a comment.
    text: str
    respells: bool = False  # It has no exact enumerator, so may call some members otherwise.


def is_case(text: str, mention: Mention) -> bool:
    return _CASE.search(text, max(mention.start - 200, 0), mention.start) is not None


class Prefilter:
    """Says which of many enums a file has the words to list. Most files have those of none."""

    def __init__(self, enums: Sequence[Members]) -> None:
        self._enums = enums
        self._by_word: dict[bytes, set[tuple[int, str]]] = {}
        for index, members in enumerate(enums):
            # A label with no word in it stands under the empty word, which every file has.
            words = [(word.encode(), name) for word, name in members.spellings.items()]
            labels = {
                (*_fold(text.encode()).split(), b"")[0]: one for text, one in members.labels.items()
            }
            for word, name in (*words, *labels.items()):
                if name in members.expected:
                    self._by_word.setdefault(word, set()).add((index, members.expected[name]))
        self._words = frozenset(self._by_word)
        self._clues = [clue for members in enums for clue in _clues(members)]

    def enums_for(self, content: bytes) -> list[Members]:
        folded = _fold(content)
        if len(self._clues) <= _MOST_CLUES and not any(clue in folded for clue in self._clues):
            return []
        words = self._words.intersection([b"", *folded.split()])
        counts = Counter(index for index, _ in set().union(*map(self._by_word.__getitem__, words)))
        enums = ((self._enums[index], counts[index]) for index in sorted(counts))
        return [members for members, count in enums if 4 * count >= 3 * len(members.names)]


def _clues(members: Members) -> Iterator[bytes]:
    """A place lacks at most a quarter of the members, so it has one of these long words.

    Each slows the search, so a large enum gives a sample.
    """
    words = {name: "".join(own) for name, own in members.words.items()}
    count = min(len(members.names) // 4 + 1, _MOST_CLUES // 4)
    chosen = long_names(members.names, count, lambda name: len(words[name]))
    yield from (words[name].encode() for name, own in members.expected.items() if own in chosen)
    if members.labels:
        yield b""  # Every text has it.


def long_names(names: Iterable[str], count: int, length: Callable[[str], int] = len) -> set[str]:
    """So many of them, from all over the alphabet. Long ones match least by chance."""
    ordered = sorted(names)
    count = min(count, len(ordered))
    return {max(ordered[start::count], key=length) for start in range(count)}


def _fold(content: bytes) -> bytes:
    """Its words in lower case, with no separators inside them. The lines stay."""
    plain = re.sub(rb"\\f[BIRP]", b" ", content) if b"\\" in content else content
    return plain.translate(_FOLDING, _SEPARATORS)


def _fold_text(text: str) -> str:
    return _fold(text.encode(errors="replace")).decode()


class _Block(NamedTuple):
    title: str
    start: int
    end: int
    is_enum: bool


class _TextMention(NamedTuple):
    mention: Mention
    line: int
    is_exact: bool  # It is the enumerator itself, with its prefix.
    counts: bool  # It is not a word of a sentence.
    is_lower: bool


class PlaceFinder:
    """Of one file, for any number of enums."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.path = PurePath(source.name)

    def places(self, members: Members) -> list[Place]:
        if is_c_or_cpp(self.path.name):
            found = self._in_code(members)
            # A file with such a suffix may be a bare list of rows, or no C at all.
            if found or self.path.suffix not in (".def", ".inc"):
                return [*found, *self._in_initialisers(members, found)]
        return list(self._in_text(self._text_mentions(members), members))

    def mentions(self, members: Members) -> list[Mention]:
        """All in the file, by any spelling, less the words of sentences."""
        return [one.mention for one in self._text_mentions(members) if one.counts]

    def declares_similar_enum(self, members: Members) -> bool:
        if not (is_c_or_cpp(self.path.name) and "enum" in self.text):
            return False
        enums = enum_definitions(self._outline.code)
        return any(members.is_like(one["name"], _WORD.findall(one["body"])) for one in enums)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.text)

    @cached_property
    def _comments(self) -> list[Span]:
        return [span for span in spans(self.text, C) if span.is_comment]

    def _is_in_comment(self, offset: int) -> bool:
        return self._outline.code[offset] == " " and span_at(self._comments, offset) is not None

    @cached_property
    def _blocks(self) -> list[_Block]:
        return list(_blocks(self._outline))

    def _in_code(self, members: Members) -> list[Place]:
        """Functions, initialisers and macros that have the enumerators themselves."""
        text, enum = self.text, members.enum
        present = words_among(members.words.keys(), text)
        if not members.is_most(present) or (enum.kind == "class" and enum.name not in text):
            return []
        words = (_WORD.match(text, offset) for offset in offsets_of(present, text))
        everywhere = [Mention(*word.span(), word[0]) for word in words if word]
        everywhere = [one for one in everywhere if not self._is_in_comment(one.start)]
        found = []
        for title, start, end, is_enum in self._blocks:
            own = everywhere[bisect_left(everywhere, (start,)) : bisect_left(everywhere, (end,))]
            mentions = self._of_this_enum(own, text[start:end], members) if own else []
            if not members.is_most(one.member for one in mentions):
                continue
            if is_enum:
                if enum.members[0].at.source.name != self.source.name:
                    break  # The names here mean the file's own enum.
            elif not _only_returns(text, mentions):
                span = self._with_comments(start, end)
                named = members.words.keys() & _WORD.findall(span)
                found.append(Place(title, mentions, named, span))
        return found

    def _of_this_enum(self, mentions: list[Mention], block: str, members: Members) -> list[Mention]:
        enum, found = members.enum, []
        is_clear = not (enum.kind == "class" or members.has_similar_enum)
        is_clear = is_clear or bool(enum.name and offsets_of({enum.name}, block))
        homes = {enum.name, enum.tag, *(() if enum.kind == "class" else enum.scope.path)}
        for mention in mentions:
            if not self.text.endswith("::", 0, mention.start):
                if is_clear:
                    found.append(mention)
                continue
            written = _QUALIFIER.search(self.text, max(mention.start - 200, 0), mention.start)
            *outer, last = written[0].split("::")[:-1] if written else [enum.name]
            if self._aliases.get(last, last) in homes and set(outer) <= set(enum.scope.path):
                found.append(mention)
        return found

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return dict(re.findall(r"using (\w+) ?=[\w: ]*\b(\w+);", self.text))

    def _with_comments(self, start: int, end: int) -> str:
        """A block's text, with the comments just above it and the rest of its last line."""
        text = self.text
        for first, last, _ in reversed(self._comments[: bisect_left(self._comments, (start,))]):
            if text[last:start].strip() or line_before(text, first).strip():
                break
            start = first
        return text[start:end] + text[end : end + 500].partition("\n")[0]

    def _in_initialisers(self, members: Members, known: list[Place]) -> Iterator[Place]:
        """Those that name the members only in their strings or comments."""
        taken = [mention.start for place in known for mention in place.mentions]
        for start, end, words in self._initialisers:
            spelt = map(members.spellings.__getitem__, members.spellings.keys() & words)
            is_likely = members.labels or members.is_most(spelt)
            if is_likely and not any(start < offset < end for offset in taken):
                code, inside = self._outline.code, self._text_mentions(members, start, end)
                own = [one for one in inside if code[one.mention.start] == " "]
                statement = max(code.rfind(sign, 0, start) for sign in ";{}") + 1
                name = _NAME.search(code, statement, code.index("{", start) + 1)
                for place in self._in_text(own, members):
                    yield place._replace(title=name[1] if name else "", respells=True)

    @cached_property
    def _initialisers(self) -> list[tuple[int, int, set[str]]]:
        """Each with its folded words."""
        code = self._outline.code if _OPENS_INITIALISER.search(self.text) else ""
        own = (found.span() for found in _INITIALISER.finditer(code))
        return [(start, end, {*_fold_text(self.text[start:end]).split()}) for start, end in own]

    @cached_property
    def _lines(self) -> list[str]:
        """The escapes of man pages and Markdown go, and every offset stays."""
        return re.sub(r"\\(?=[-_])", "_", re.sub(r"\\f[BIRP]", "   ", self.text)).split("\n")

    @cached_property
    def _folded_text(self) -> str:
        return _fold_text(self.text)

    def _text_mentions(self, members: Members, first: int = 0, end: int = 0) -> list[_TextMention]:
        """By any spelling, in a part or in all. Only the lines that have one are taken apart."""
        folded = _fold_text(self.text[first:end]) if end else self._folded_text
        numbers, number, done = set(), self.source.line_at(first) - 1, 0
        for offset in offsets_of(members.spellings.keys(), folded):
            number, done = number + folded.count("\n", done, offset), offset
            numbers.add(number)
        found = {}
        for number in numbers:
            line, start = self._lines[number], self.source.line_starts[number]
            for token in _TOKEN.finditer(line) if len(line) <= _LONGEST_LINE else ():
                name = members.spellings.get(naming.folded(token[0]))
                if name and not token[0].isdigit():
                    is_word = len(naming.split(token[0].replace("-", "_"))) == 1
                    counts = not is_word or token[0].isupper() or not _is_in_sentence(line, token)
                    is_exact = token[0].replace("__", "_") == name and "_" in name
                    mention = Mention(start + token.start(), start + token.end(), name)
                    is_lower = token[0].islower()
                    found[mention.start] = _TextMention(mention, number, is_exact, counts, is_lower)
        for label, name in members.labels.items():
            for quoted in re.finditer(re.escape(label), self.text):
                mention = Mention(quoted.start() + 1, quoted.end() - 1, name)
                number = self.source.line_at(mention.start) - 1
                found[mention.start] = _TextMention(mention, number, True, True, False)
        return sorted(found[start] for start in found if first <= start < (end or len(self.text)))

    def _in_text(self, mentions: list[_TextMention], members: Members) -> Iterator[Place]:
        """Runs of lines."""
        for run in _runs(mentions, members):
            first, last = run[0].line, run[-1].line
            span = "\n".join(self._lines[max(first - _LONGEST_LOOSE_GAP, 0) : last + 2])
            is_loose = not any(one.is_exact for one in run)
            is_doubtful = members.has_similar_enum or (is_loose and members.has_similar_words)
            is_doubtful |= is_loose and _is_incidental(run, self._lines[first : last + 1])
            if not is_doubtful or _has_name(f"{self.path.name} {span}", members.own_name):
                # Beside `LOW` and `HIGH`, the `value` of a sentence or a field names no member.
                is_lower = any(one.is_lower for one in run if one.counts)
                named = {o.mention.member for o in run if o.counts or is_lower or not o.is_lower}
                respells = is_loose and members.among(named) != members.names
                yield Place("", [one.mention for one in run if one.counts], named, span, respells)


def _blocks(outline: Outline) -> Iterator[_Block]:
    code, start, depth, head = outline.code, 0, 0, ""
    for found in _END.finditer(code):
        if depth:
            depth += (found[0] == "{") - (found[0] == "}")
        elif found[0] == "{" and not _opens_scope(code[start : found.start()]):
            depth, head = 1, code[start : found.end()]
            continue
        elif found[0] != "}":
            head = code[start : found.end()]
        if not depth:
            if "(" in head or "{" in head[-1:]:
                name, is_enum = _NAME.search(head), bool(_DECLARES_ENUM.search(head))
                start += len(head) - len(head.lstrip())
                yield _Block(name[1] if name else "", start, found.end(), is_enum)
            start, head = found.end(), ""
    for directive in outline.directives:
        if macro := re.match(r"#\s*define\s+(\w+)", directive.text):
            yield _Block(macro[1], directive.start, directive.end, False)


def _opens_scope(head: str) -> bool:
    return _OPENS_SCOPE.search(re.sub(r"\benum \w+|<.*>", "", head)) is not None


def _only_returns(text: str, mentions: list[Mention]) -> bool:
    """A long function may give each error code somewhere, and still be no list of them."""
    results = sum(bool(_RESULT.search(text, max(m.start - 60, 0), m.start)) for m in mentions)
    lines = text.count("\n", mentions[0].start, mentions[-1].start)
    return 2 * results > len(mentions) and lines > 4 * len({m.member for m in mentions})


def _has_name(text: str, name: str) -> bool:
    """A short name must be a word by itself."""
    words = map(naming.folded, _TOKEN.findall(text))
    return any(word == name or (len(name) > 3 and name in word) for word in words)


def _is_incidental(run: list[_TextMention], lines: list[str]) -> bool:
    """Short names among many others are more likely of a list of something else."""
    words = {naming.folded(word) for word in _TOKEN.findall("\n".join(lines)) if not word.isdigit()}
    return 2 * len({one.mention.member for one in run}) < len(words) + run[0].is_lower


def _is_in_sentence(line: str, token: re.Match[str]) -> bool:
    if _STARTS_ITEM.fullmatch(line, 0, token.start()):
        return False
    before = line[max(token.start() - 6, 0) : token.start()]
    return bool(_WORD_BEFORE.search(before) or _WORD_AFTER.match(line, token.end()))


def _runs(mentions: list[_TextMention], members: Members) -> Iterator[list[_TextMention]]:
    groups: list[list[_TextMention]] = []
    for one in mentions:
        if one.counts or one.mention.member not in members.expected:
            gap = _LONGEST_GAP if one.is_exact else _LONGEST_LOOSE_GAP
            if not groups or one.line - groups[-1][-1].line > gap:
                groups.append([])
            groups[-1].append(one)
    for group in groups:
        yield from passes(group, lambda one: (one.mention.member, one.line), members)


def passes(
    mentions: Sequence[T], key: Callable[[T], tuple[str, int]], members: Members
) -> list[list[T]]:
    """The runs that name most members. Where the members start again on a new row, so does a list.

    `key` gives a mention's enumerator and its row.
    """
    runs: list[list[T]] = []
    rest: list[T] = []
    named: set[str] = set()
    for one in mentions:
        name, row = key(one)
        if rest and name == key(rest[0])[0] and row > key(rest[-1])[1] and members.is_most(named):
            runs.append(rest)
            rest, named = [], set()
        rest.append(one)
        named.add(name)
    if members.is_most(named):
        runs.append(rest)
    elif runs:
        runs[-1] += rest
    return runs
