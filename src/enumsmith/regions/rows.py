"""Finds rendered rows in a text, whatever their layout, and text that has only their shape."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from keyword import iskeyword
from typing import NamedTuple

from enumsmith.lists import comments
from enumsmith.lists.comments import PYTHON, Span, Syntax
from enumsmith.model import Member
from enumsmith.naming import folded

_IN_COMMENT = "\0"  # Starts the key of a word in a comment, so that it equals none in code.
_TOKEN = re.compile(r"\d+\.\d\w*|\w+|\S")
_C_TOKEN = re.compile(rf"(?!\\\s*$)(?:{_TOKEN.pattern})", re.MULTILINE)
_PROSE_TOKEN = re.compile(rf"-{{2,}}|{_TOKEN.pattern}")
_NEGATIVE = re.compile(r"-\d[\w.]*")
_HYPHENATED = re.compile(r"\w+(?:-\w+)+")
_ONE_WORD = r"-?\w[-\w.]*"
_WORD = re.compile(r"\w")


class Token(NamedTuple):
    """A word, a sign, or a whole quoted text."""

    key: str  # Equal for two that say the same.
    start: int
    end: int
    comment: Span | None = None  # The one that holds it.
    is_quoted: bool = False
    bracket_end: int = 0  # Of a bracket after it that is only layout.

    @property
    def is_word(self) -> bool:
        return not self.is_quoted and _WORD.search(self.key) is not None

    @property
    def outer_start(self) -> int:
        return self.comment.start if self.comment else self.start

    @property
    def outer_end(self) -> int:
        return self.comment.end if self.comment else max(self.end, self.bracket_end)


def tokens_of(text: str, syntax: Syntax) -> list[Token]:
    pattern = _C_TOKEN if syntax.continues_lines else _TOKEN
    pattern = _PROSE_TOKEN if syntax.kind == "prose" else pattern

    def plain(start: int, end: int) -> list[Token]:
        words = pattern.finditer(text, start, end)
        # The rule under a table's heading is as long as a formatter likes.
        return [Token(w[0][:2] if w[0][0] == "-" else w[0], *w.span()) for w in words]

    tokens, done = [], 0
    for span in comments.spans(text, syntax):
        tokens += plain(done, span.start)
        if span.is_comment:
            for line in comments.lines_of(text, span):
                words = _TOKEN.finditer(text, *line)
                tokens += [Token(_IN_COMMENT + word[0], *word.span(), span) for word in words]
        else:
            tokens.append(Token(text[span.start : span.end], span.start, span.end, is_quoted=True))
        done = span.end
    tokens += plain(done, len(text))
    return _without_wrapping(text, tokens, syntax) if syntax.is_code else tokens


def _without_wrapping(text: str, tokens: list[Token], syntax: Syntax) -> list[Token]:
    """Less what a formatter adds as it wraps a line: a last comma, or brackets around a value."""
    code = [index for index, token in enumerate(tokens) if not token.comment]
    dropped: set[int] = set()
    opened: list[tuple[int, bool]] = []  # Each bracket, and whether it is a `(` that is no call.
    commas: Counter[int] = Counter()
    for before, index in pairwise([-1, *code]):
        key, previous = tokens[index].key, tokens[before]
        starts_line = before < 0 or "\n" in text[previous.end : tokens[index].start]
        if key in ("(", "[", "{"):
            follows_name = previous.is_word and not iskeyword(previous.key)
            is_call = not starts_line and (follows_name or previous.key in (")", "]"))
            opened.append((index, key == "(" and not is_call))
        elif key == "," and opened:
            commas[opened[-1][0]] += 1
        elif key in (")", "]", "}") and opened:
            opener, is_grouping = opened.pop()
            if previous.key == "," and not (is_grouping and commas[opener] == 1):
                dropped.add(before)
            elif is_grouping and not commas[opener] and starts_line and syntax is PYTHON:
                before_opener = comments.line_before(text, tokens[opener].start)
                if before_opener.strip():
                    dropped |= {opener, index}
                    tokens[before] = previous._replace(bracket_end=tokens[index].end)
    return [token for index, token in enumerate(tokens) if index not in dropped]


class Rendering(NamedTuple):
    member: Member | None  # The head has none.
    text: str
    prints: list[tuple[int, int]]  # The offsets of what each `{{ }}` gave.


class Row:
    """What is rendered for one member, or for the head."""

    def __init__(self, rendering: Rendering, syntax: Syntax) -> None:
        self.member, self.text, self.prints = rendering
        self.syntax = syntax
        self.tokens: list[Token] = []
        negative = {
            start + 1 for start, end in self.prints if _NEGATIVE.fullmatch(self.text, start, end)
        }
        for token in tokens_of(self.text, syntax):
            if token.start in negative and self.tokens[-1].end == token.start:
                sign = self.tokens.pop()
                token = sign._replace(key=sign.key + token.key.lstrip(_IN_COMMENT), end=token.end)
            self.tokens.append(token)

    @cached_property
    def printed(self) -> list[list[int]]:
        """For each `{{ }}`, the indexes of the tokens in which it has a part."""
        tokens = list(enumerate(self.tokens))
        return [
            [index for index, token in tokens if token.start < end and start < token.end]
            for start, end in self.prints
        ]

    def is_spaced_as(self, tokens: Sequence[Token], text: str) -> bool:
        """Spaces count inside what `{{ }}` prints, but for line breaks and in a comment."""
        for indexes in self.printed:
            for before, after in pairwise(indexes):
                own = self.text[self.tokens[before].end : self.tokens[after].start]
                found = text[tokens[before].end : tokens[after].start]
                if own != found and "\n" not in own and not tokens[after].comment:
                    return False
        return True

    def places_with(self, name: str) -> list[int]:
        """The indexes of the printed tokens that hold a name, in any style."""
        indexes = (index for indexes in self.printed for index in indexes)
        return [index for index in indexes if folded(name) in folded(self.tokens[index].key)]

    def shapes(self) -> Iterator[list[str | re.Pattern[str]]]:
        """Its tokens, with a pattern for each that may differ."""
        holes: dict[int, list[tuple[int, int]]] = {}
        for indexes, offsets in zip(self.printed, self.prints, strict=True):
            words = [i for i in indexes if self.tokens[i].is_quoted or self.tokens[i].is_word]
            if words:
                holes.setdefault(words[-1], []).append(offsets)
        shape = [
            self._pattern(token, holes[index]) if index in holes else token.key
            for index, token in enumerate(self.tokens)
        ]
        yield shape
        # Someone who adds a row by hand may leave out its comment.
        code = [part for part, token in zip(shape, self.tokens, strict=True) if not token.comment]
        if 0 < len(code) < len(shape):
            yield code
        if shorter := self._with_one_word_each():
            yield from shorter.shapes()

    def _pattern(self, token: Token, prints: list[tuple[int, int]]) -> re.Pattern[str]:
        inset = int(token.is_quoted)
        pattern, done = _IN_COMMENT * bool(token.comment), token.start
        for start, end in prints:
            pattern += re.escape(self.text[done : max(start, token.start + inset)])
            if not pattern.endswith((".*", _ONE_WORD)):
                pattern += ".*" if token.is_quoted else _ONE_WORD
            done = min(end, token.end - inset)
        return re.compile(pattern + re.escape(self.text[done : token.end]), re.DOTALL)

    def _with_one_word_each(self) -> "Row | None":
        """None if no `{{ }}` prints more than that."""
        text, prints, done = "", [], 0
        for indexes, (start, end) in zip(self.printed, self.prints, strict=True):
            is_long = len(indexes) > 1 and _WORD.search(self.text, start, end)
            printed = "x" if is_long else self.text[start:end]
            text += self.text[done:start]
            prints.append((len(text), len(text) + len(printed)))
            text, done = text + printed, end
        text += self.text[done:]
        return Row(Rendering(self.member, text, prints), self.syntax) if text != self.text else None


def nonempty_rows(renderings: Iterable[Rendering], syntax: Syntax) -> list[Row]:
    rows = (Row(rendering, syntax) for rendering in renderings)
    return [row for row in rows if row.tokens]


class Match(NamedTuple):
    tokens: list[Token]  # Without the user's comments among them.
    end: int  # The index of the next token.
    rows: list[Row]  # Those that it equals. There are none if it has only a row's shape.

    @property
    def code_size(self) -> int:
        return sum(not token.comment for token in self.tokens)


class _Node:
    """Of a trie, so that the time does not grow with the number of rows."""

    def __init__(self) -> None:
        self.by_key: dict[str, _Node] = defaultdict(_Node)
        self.by_pattern: dict[re.Pattern[str], _Node] = defaultdict(_Node)
        self.rows: list[Row] = []

    def add(self, parts: Iterable[str | re.Pattern[str]], row: Row) -> None:
        node = self
        for part in parts:
            node = node.by_key[part] if isinstance(part, str) else node.by_pattern[part]
        node.rows.append(row)

    def after(self, key: str) -> Iterator["_Node"]:
        if key in self.by_key:
            yield self.by_key[key]
        yield from (node for pattern, node in self.by_pattern.items() if pattern.fullmatch(key))


class RowFinder:
    """Seeks `rows` in one text. `samples` only add their shapes."""

    def __init__(
        self, text: str, syntax: Syntax, rows: Sequence[Row], samples: Iterable[Row] = ()
    ) -> None:
        self.text = text
        self.syntax = syntax
        self.tokens = tokens_of(text, syntax)
        self._rows = rows
        self._samples = samples
        self._exact = _Node()
        for row in rows:
            self._exact.add((token.key for token in row.tokens), row)

    @cached_property
    def _shapes(self) -> _Node:
        root = _Node()
        for row in (*self._rows, *self._samples):
            for shape in row.shapes():
                root.add(shape, row)
        return root

    def row_at(self, index: int) -> Match | None:
        """The longest that starts at a token."""
        for match in self._matches(self._exact, index):
            if match.rows[0].is_spaced_as(match.tokens, self.text):
                return match
            if rows := [row for row in match.rows if row.is_spaced_as(match.tokens, self.text)]:
                return match._replace(rows=rows)
        return None

    def shape_at(self, index: int) -> Match | None:
        for match in self._matches(self._shapes, index):
            # Bare words are a row only on a line of their own, or else a sentence would be many.
            is_bare = all(token.is_word and not token.comment for token in match.tokens)
            is_item = self.syntax.kind == "prose" and match.tokens[0].key in "-*+|#"
            if (is_bare or is_item) and not self._starts_line(index):
                return None
            if not is_bare or self._fills_line(index, match.end):
                return match._replace(rows=[])
        return None

    def _starts_line(self, index: int) -> bool:
        return not index or "\n" in self.text[self.tokens[index - 1].end : self.tokens[index].start]

    def _fills_line(self, start: int, end: int) -> bool:
        ends_line = end == len(self.tokens) or self.tokens[end].comment or self._starts_line(end)
        return bool(ends_line) and not any(map(self._starts_line, range(start + 1, end)))

    def _matches(self, root: _Node, start: int) -> list[Match]:
        """The longest first. A comment is in a row as a whole, or not at all."""
        found, seen = [], set()
        pending: list[tuple[_Node, int, list[Token]]] = [(root, start, [])]
        while pending:
            node, index, taken = pending.pop()
            if index == len(self.tokens) or (node, index) in seen:
                continue
            seen.add((node, index))
            if taken and self.tokens[index].comment and self.starts_piece(index):
                pending.append((node, self.after_piece(index), taken))
            for token, end in self._readings(index):
                for child in node.after(token.key):
                    pending.append((child, end, [*taken, token]))
                    if child.rows and self.starts_piece(end):
                        found.append(Match([*taken, token], end, child.rows))
        return sorted(found, key=lambda match: (-match.code_size, -len(match.tokens), match.end))

    def starts_piece(self, index: int) -> bool:
        """A piece is a token of code, or a whole comment."""
        if index in (0, len(self.tokens)) or not (comment := self.tokens[index].comment):
            return True
        return comment != self.tokens[index - 1].comment

    def after_piece(self, index: int) -> int:
        index += 1
        while not self.starts_piece(index):
            index += 1
        return index

    def _readings(self, index: int) -> Iterator[tuple[Token, int]]:
        """The token there, and any longer one that it makes with the next. Each has its end."""
        tokens, token = self.tokens, self.tokens[index]
        yield token, index + 1
        if token.key[0] == '"' and self.syntax.is_code:
            # clang-format breaks a long string in two, and in Java it puts a + between them.
            is_implicit = self.syntax.kind == "c" or self.syntax is PYTHON
            for end in range(index + 1, min(index + 100, len(tokens))):
                piece, joint = tokens[end], tokens[end - 1].key
                if piece.key[0] == '"' and (joint == "+") != is_implicit:
                    token = token._replace(key=token.key[:-1] + piece.key[1:], end=piece.end)
                    yield token, end + 1
                elif piece.key != "+":
                    return
            return
        in_text = token.comment or not self.syntax.is_code
        hyphenated = in_text and _HYPHENATED.match(self.text, token.start)
        if word := hyphenated or _NEGATIVE.match(self.text, token.start):
            end = bisect_left(tokens, word.end(), key=lambda one: one.start)
            key = _IN_COMMENT * bool(token.comment) + word[0]
            yield token._replace(key=key, end=word.end()), end
