"""The places in a file, of any language, that name most of an enum's members."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from enumsmith import naming
from enumsmith.csource.input_files import is_c_or_cpp
from enumsmith.csource.outline import Outline, enum_definitions
from enumsmith.csource.source_file import EnumDecl
from enumsmith.csource.tokens import comments_in
from enumsmith.diagnostics import Source

# In C and C++.
_END = re.compile(r"[;{}]")
_OPENS_SCOPE = re.compile(r"\b(?:namespace|class|struct|union|extern)\b[^=()]*$")
_DECLARES_ENUM = re.compile(r"\benum\b[^=()]*$")
_NAME = re.compile(r"(\w+)\s*(?:\(|\[[^\]]*\]\s*[={]|=|\{)")
_WORD = re.compile(r"\w+")
_QUALIFIED = re.compile(r"((?:\w+::)*)(\w+)")
_RESULT = re.compile(r"(?:\breturn|[^=!<>]=|\?)[\s(]*(?:\w+::)*$")

# In any other text.
_TOKEN = re.compile(r"\w+(?:-\w+)*")
_WORD_BEFORE = re.compile(r"(?<!case)(?<=[A-Za-z]) $")
_WORD_AFTER = re.compile(r" [a-z]")
_STARTS_ITEM = re.compile(r"\s*(?:[-*+|#]+|\d+\.) ")

# In lines. A manual may give each member some paragraphs, but short names must stand close.
_LONGEST_GAP, _LONGEST_LOOSE_GAP = 80, 8


class Members(NamedTuple):
    """Those that a list of an enum is expected to name."""

    enum: EnumDecl
    names: frozenset[str]
    words: dict[str, list[str]]  # Of these and the enum's other members, less their prefix.
    has_similar_enum: bool = False  # Another enum has most of those names too.

    def is_most(self, names: set[str]) -> bool:
        return 4 * len(names & self.names) >= 3 * len(self.names)


class Mention(NamedTuple):
    offset: int
    member: str


class Place(NamedTuple):
    title: str  # Of a function, a variable or a macro. A run of lines has none.
    mentions: list[Mention]  # Of the expected members.
    named: set[str]  # Every member that it names in any way, even in a comment.
    text: str
    respells: bool = False  # It has no exact enumerator, so may call some members otherwise.


def places_in(source: Source, members: Members) -> list[Place]:
    path, text = Path(source.name), source.text
    folded = _folded(text)
    # A quick test, which most files fail.
    if not members.is_most({n for n, words in members.words.items() if "".join(words) in folded}):
        return []
    if not is_c_or_cpp(path.name):
        return list(_in_text(path.name, text, members))
    found = list(_in_code(source, members))
    # Such a file may be a bare list of rows, or no C at all.
    is_list = path.suffix in (".def", ".inc") and not found
    return list(_in_text(path.name, text, members)) if is_list else found


def declares_similar_enum(text: str, members: Members) -> bool:
    """Whether an enum of another name has most of the members too."""
    own = ("", *_names(members.enum))
    others = (found["body"] for found in enum_definitions(text) if found["name"] not in own)
    return any(members.is_most(set(_WORD.findall(body))) for body in others)


def _in_code(source: Source, members: Members) -> Iterator[Place]:
    """Functions, initialisers and macros."""
    text = source.text
    outline = Outline(text)
    comments = [found.span() for found in comments_in(text, 0, len(text))]
    homes = _qualifiers(text, members.enum)
    for title, start, end, is_enum in _blocks(outline):
        mentions = [
            m
            for m in _code_mentions(text, start, end, members, homes)
            if not _is_in(comments, m.offset)
        ]
        if not members.is_most({mention.member for mention in mentions}):
            continue
        if is_enum:
            if members.enum.at.source.name != source.name:
                return  # The names here mean the file's own enum.
        elif not _only_returns(text, mentions):
            span = _with_comments(text, start, end, comments)
            yield Place(title, mentions, members.enum.by_name.keys() & _WORD.findall(span), span)


def _with_comments(text: str, start: int, end: int, comments: list[tuple[int, int]]) -> str:
    """A block's text, with the comments just above it and the rest of its last line."""
    for first, last in reversed(comments[: bisect_left(comments, (start, start))]):
        if text[last:start].strip() or text[text.rfind("\n", 0, first) + 1 : first].strip():
            break
        start = first
    return text[start:end] + text[end : end + 500].partition("\n")[0]


def _blocks(outline: Outline) -> Iterator[tuple[str, int, int, bool]]:
    """Each with its name, its span, and whether it is an enum."""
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
                name = _NAME.search(head)
                start += len(head) - len(head.lstrip())
                yield name[1] if name else "", start, found.end(), bool(_DECLARES_ENUM.search(head))
            start, head = found.end(), ""
    for directive in outline.directives:
        if macro := re.match(r"#\s*define\s+(\w+)", directive.text):
            yield macro[1], directive.start, directive.end, False


def _opens_scope(head: str) -> bool:
    return _OPENS_SCOPE.search(re.sub(r"\benum \w+|<.*>", "", head)) is not None


def _names(enum: EnumDecl) -> tuple[str, str]:
    return enum.name, enum.tag


def _qualifiers(text: str, enum: EnumDecl) -> set[str]:
    """What may stand before the `::` of a member."""
    aliases = re.findall(rf"using (\w+) ?=[\w: ]*\b{enum.name};", text) if enum.name else []
    return {*_names(enum), *aliases, *(() if enum.kind == "class" else enum.scope.path)}


def _code_mentions(
    text: str, start: int, end: int, members: Members, homes: set[str]
) -> Iterator[Mention]:
    enum = members.enum
    words = list(_QUALIFIED.finditer(text, start, end))
    names_it = any(word[2] == enum.name for word in words)
    for word in words:
        if word[2] in members.names:
            qualifiers = word[1].split("::")[:-1]
            is_ours = names_it or not (enum.kind == "class" or members.has_similar_enum)
            if qualifiers:
                is_ours = qualifiers[-1] in homes and set(qualifiers[:-1]) <= set(enum.scope.path)
            if is_ours:
                yield Mention(word.start(2), word[2])


def _is_in(spans: list[tuple[int, int]], offset: int) -> bool:
    index = bisect_left(spans, (offset, offset))
    return index > 0 and offset < spans[index - 1][1]


def _only_returns(text: str, mentions: list[Mention]) -> bool:
    """A long function may give each error code somewhere, and still be no list of them."""
    results = sum(bool(_RESULT.search(text, max(m.offset - 60, 0), m.offset)) for m in mentions)
    lines = text.count("\n", mentions[0].offset, mentions[-1].offset)
    return 2 * results > len(mentions) and lines > 4 * len({m.member for m in mentions})


def _in_text(file_name: str, text: str, members: Members) -> Iterator[Place]:
    """Runs of lines, in a file of any other language."""
    spellings = {_folded("".join(words)): name for name, words in members.words.items()}
    spellings |= {_folded(name): name for name in spellings.values()}
    own_name = _folded(naming.stem(members.enum.name)) if members.enum.name else ""
    spellings = {own_name + short: name for short, name in spellings.items()} | spellings
    # The escapes of man pages and Markdown go, and every offset stays.
    lines = re.sub(r"\\(?=[-_])", "_", re.sub(r"\\f[BIRP]", "   ", text)).split("\n")
    for run in _runs(_text_mentions(lines, spellings), members):
        first, last = run[0].line, run[-1].line
        span = "\n".join(lines[max(first - _LONGEST_LOOSE_GAP, 0) : last + 2])
        if _has_name(f"{file_name} {span}", own_name) or not (
            members.has_similar_enum or _is_incidental(run, lines[first : last + 1])
        ):
            mentions = [
                one.mention for one in run if one.counts and one.mention.member in members.names
            ]
            # Beside `LOW` and `HIGH`, the `value` of a sentence or a field names no member.
            is_lower = any(one.is_lower for one in run if one.counts)
            named = {o.mention.member for o in run if o.counts or is_lower or not o.is_lower}
            respells = not (named >= members.names or any(one.is_exact for one in run))
            yield Place("", mentions, named, span, respells)


class _TextMention(NamedTuple):
    mention: Mention
    line: int
    is_exact: bool  # It is the enumerator itself, with its prefix.
    counts: bool  # It is not a word of a sentence.
    is_lower: bool


def _has_name(text: str, name: str) -> bool:
    """A short name must be a word by itself."""
    words = map(_folded, _TOKEN.findall(text))
    return any(word == name or (len(name) > 3 and name in word) for word in words)


def _is_incidental(run: list[_TextMention], lines: list[str]) -> bool:
    """Short names among many others are more likely of a list of something else."""
    words = {_folded(word) for line in lines for word in _TOKEN.findall(line) if not word.isdigit()}
    is_loose = not any(one.is_exact for one in run)
    return is_loose and 2 * len({one.mention.member for one in run}) < len(words) + run[0].is_lower


def _folded(text: str) -> str:
    return text.replace("_", "").replace("-", "").replace("\\", "").lower()


def _text_mentions(lines: list[str], spellings: dict[str, str]) -> Iterator[_TextMention]:
    offset = 0
    for number, line in enumerate(lines):
        for token in _TOKEN.finditer(line):
            if (member := spellings.get(_folded(token[0]))) and not token[0].isdigit():
                is_word = len(naming.split(token[0].replace("-", "_"))) == 1
                counts = not is_word or token[0].isupper() or not _is_in_sentence(line, token)
                is_exact = token[0].replace("__", "_") == member and "_" in member
                mention = Mention(offset + token.start(), member)
                yield _TextMention(mention, number, is_exact, counts, token[0].islower())
        offset += len(line) + 1


def _is_in_sentence(line: str, token: re.Match[str]) -> bool:
    if _STARTS_ITEM.fullmatch(line, 0, token.start()):
        return False
    before = line[max(token.start() - 6, 0) : token.start()]
    return bool(_WORD_BEFORE.search(before) or _WORD_AFTER.match(line, token.end()))


def _runs(mentions: Iterator[_TextMention], members: Members) -> Iterator[list[_TextMention]]:
    """Those that name most members. Where the members start again, so does a list."""
    groups: list[list[_TextMention]] = []
    for one in mentions:
        if one.counts or one.mention.member not in members.names:
            gap = _LONGEST_GAP if one.is_exact else _LONGEST_LOOSE_GAP
            if not groups or one.line - groups[-1][-1].line > gap:
                groups.append([])
            groups[-1].append(one)
    for group in groups:
        runs: list[list[_TextMention]] = []
        rest: list[_TextMention] = []
        named: set[str] = set()
        for one in group:
            is_again = rest and one.mention.member == rest[0].mention.member
            if is_again and one.line > rest[-1].line and members.is_most(named):
                runs.append(rest)
                rest, named = [], set()
            rest.append(one)
            named.add(one.mention.member)
        if members.is_most(named):
            runs.append(rest)
        elif runs:
            runs[-1] += rest
        yield from runs
