"""The Jinja that gives a list's lines from its members. It is a guess until it is rendered."""

import json
import os
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from enumsmith import naming
from enumsmith.adopt.list_bounds import lead_of
from enumsmith.lists import comments
from enumsmith.lists.comments import Syntax
from enumsmith.lists.names import Mention
from enumsmith.model import Enum, Member
from enumsmith.regions.layout import CONDITIONAL
from enumsmith.regions.rows import Token, tokens_of
from enumsmith.targets.c.syntax import string_literal

_FILTERS: dict[str, Callable[[str], str]] = {
    "": str,
    " | lower": str.lower,
    " | upper": str.upper,
    **{f' | style("{name}")': style for name, style in naming.CASE_STYLES.items()},
    " | capitalize": str.capitalize,
}
_BOUNDARY = re.compile(r"(?<=_)(?!_)|(?<=[a-z0-9])(?=[A-Z])")
_CONDITIONAL = re.compile(f"{CONDITIONAL.pattern}.*", re.MULTILINE)
_HEXADECIMAL = re.compile(r"0x([0-9a-fA-F]+)")
_LAST_SIGNS = {"": '{{ "," if not loop.last }}', ";": '{{ ";" if loop.last else "," }}'}

# The lines of some Jinja, and the `prefix` that its marker needs.
Inferred = tuple[list[str], str | None]


def rows_of(text: str, syntax: Syntax, enum: Enum, members: list[Member]) -> Iterator[Inferred]:
    """`members` are in the order of the rows. A comment that differs freely is the user's."""
    if syntax.kind == "c":
        text = comments.blanked(text, (line.span() for line in _CONDITIONAL.finditer(text)))
    tokens = _with_signs_joined(tokens_of(text, syntax))
    code = [token for token in tokens if not token.comment]
    for own in [tokens] if code == tokens else [tokens, code]:
        guesser = _Guesser(enum, members, syntax)
        # A row that only names its member is not worth generating.
        if (lines := _row(text, own, guesser)) and guesser.facts > 1:
            yield lines, guesser.prefix


def _with_signs_joined(tokens: list[Token]) -> list[Token]:
    """`-1` is one token, so that its row has as many as that of `0`."""
    joined: list[Token] = []
    for token in tokens:
        sign = joined[-1] if joined else token
        if token.key.isdigit() and sign.key == "-" and sign.end == token.start:
            joined[-1] = sign._replace(key="-" + token.key, end=token.end)
        else:
            joined.append(token)
    return joined


def numbered_names(
    text: str, syntax: Syntax, enum: Enum, mentions: list[Mention]
) -> Iterator[Inferred]:
    """For code in which the line that first names each member also has its number."""
    by_name = {member.identifier: member for member in enum.listed}
    lines: dict[Member, str] = {}
    for one in (one for one in mentions if one.member in by_name):
        line = comments.line_before(text, one.start) + text[one.start : text.find("\n", one.end)]
        lines.setdefault(by_name[one.member], line + "\n")
    code = comments.code_of("".join(lines.values()), syntax)
    for [row, *more], prefix in rows_of(code, syntax, enum, list(lines)):
        if not more and re.search(r"{{ value }}|format\(value\)", row):
            yield [re.sub(r'(?:,|{{ "[,;]" if [^}]*}})$', "", row)], prefix


def _row(text: str, tokens: list[Token], guesser: "_Guesser") -> list[str] | None:
    """The rows have equally many tokens, so those in one position are compared."""
    count = len(guesser.members)
    size, last_sign = -(-len(tokens) // count), None
    if count < 2 or size * count - len(tokens) > 1 or not tokens:
        return None
    if tokens[size - 1].key == "," and (len(tokens) % size or tokens[-1].key == ";"):
        last_sign = "" if len(tokens) % size else ";"
    elif len(tokens) % size:
        return None
    # Each row needs lines of its own, as a new one would get.
    for start in range(size, len(tokens), size):
        if "\n" not in text[tokens[start - 1].outer_end : tokens[start].outer_start]:
            return None
    pieces: list[str] = []
    for index in range(size - (last_sign is not None)):
        piece = guesser.column([text[one.start : one.end] for one in tokens[index::size]])
        if piece is None:
            return None
        pieces.append(piece)
    if last_sign is not None:
        pieces.append(_LAST_SIGNS[last_sign])
    return _in_layout(text, tokens[:size], pieces, guesser.syntax)


def _in_layout(text: str, tokens: list[Token], pieces: list[str], syntax: Syntax) -> list[str]:
    """With the line breaks of the first row, and without its alignment or the user's comments."""
    if not any(token.comment for token in tokens):
        text = comments.code_of(text, syntax)
    start = tokens[0].outer_start
    margin = len(comments.line_before(text, start))
    row = text[start : tokens[0].start] + pieces[0]
    for (before, after), piece in zip(pairwise(tokens), pieces[1:], strict=True):
        gap, line_break, indent = text[before.end : after.start].rpartition("\n")
        if line_break:
            row += gap.partition("\n")[0].rstrip() + "\n" + indent[margin:]
        else:
            row += re.sub(r"\s+", " ", indent)
        # Three braces would be no Jinja, and `{{-` prints no space.
        row += f" {{{{-{piece[2:]}" if row.endswith("{") and piece.startswith("{{") else piece
    return (row + text[tokens[-1].end : tokens[-1].outer_end]).split("\n")


def names_of(text: str, syntax: Syntax, enum: Enum, mentions: list[Mention]) -> Iterator[Inferred]:
    """For a document, in which the same text leads up to each mention."""
    by_name = {member.identifier: member for member in enum.members}
    keys = [one for one in mentions if one.member in by_name]
    guesser = _Guesser(enum, [by_name[key.member] for key in keys], syntax)
    lead, piece = lead_of(text, keys[0]), guesser.column([text[k.start : k.end] for k in keys])
    after = _shared_start([text[key.end : key.end + 3] for key in keys])
    signs = re.match(r"[^\w\s]+| [^\w\s]", after)
    trail = signs[0] if signs else ""
    if piece != "{{ identifier }}":
        if piece and guesser.facts:
            yield [lead + piece + trail], guesser.prefix
        return
    # With the prefix as fixed text, less of the other text has the shape of a name.
    prefix = max(guesser.prefixes(), key=len)
    yield [lead + (prefix + "{{ word }}" if prefix else piece) + trail], prefix
    # With no fixed text, none has. So the list may also tell of members that are gone.
    ending = f" ~ {json.dumps(trail)}" if trail else ""
    yield [f"{{{{ {json.dumps(lead)} ~ identifier{ending} }}}}"], None


class _Guesser:
    def __init__(self, enum: Enum, members: list[Member], syntax: Syntax) -> None:
        self.enum = enum
        self.members = members
        self.syntax = syntax
        self.facts = 0  # How many things in a row follow from its member.
        self.prefix: str | None = None  # Once a word is used, with "" for that of the schema.

    def column(self, texts: list[str]) -> str | None:
        """The Jinja of one token, given what each row has there."""
        if len(set(texts)) == 1:
            return texts[0]
        fits = []
        for jinja, printed, prefix in self._expressions(texts):
            before, found, after = texts[0].partition(printed[0] or "\0")
            is_number = printed[0].isdigit() and (before[-1:].isdigit() or after[:1].isdigit())
            if found and not is_number and texts == [before + one + after for one in printed]:
                fixed = len(re.findall(r"\w", before + after))
                fits.append((fixed, jinja, prefix, f"{before}{{{{ {jinja} }}}}{after}"))
                if not fixed:
                    break
        if not fits:
            return None
        # The less of a word is fixed, the more new members it will fit.
        _, jinja, self.prefix, piece = min(fits, key=lambda fit: fit[0])
        # An array of the schema's own labels is no bare list.
        self.facts += 1 + ("label" in jinja and has_own_labels(self.enum))
        return piece

    def _expressions(self, texts: list[str]) -> Iterator[tuple[str, list[str], str | None]]:
        """The plainest first, each with what it prints for the members, and the marker's prefix."""
        enum, members, is_c = self.enum, self.members, self.syntax.kind == "c"
        labels = [text for member in members if (text := enum.labels.text(member)) is not None]
        if len(labels) == len(members) and is_c:
            yield "label | c_string", [*map(string_literal, labels)], self.prefix
        elif len(labels) == len(members) and has_own_labels(enum) and not texts[0][0].isalpha():
            yield "label", labels, self.prefix
        yield "identifier", [member.identifier for member in members], self.prefix
        if numbers := [member.number.value for member in members if member.number]:
            yield "value", [*map(str, numbers)], self.prefix
        if numbers and (digits := _HEXADECIMAL.findall(" ".join(texts))):
            case = "X" if re.search("[A-F]", "".join(digits)) else "x"
            form = f"0x%0{min(map(len, digits))}{case}"
            yield f'"{form}" | format(value)', [form % one for one in numbers], self.prefix
        for prefix in self.prefixes():
            words = [one.identifier.removeprefix(prefix) if prefix else one.word for one in members]
            for name, style in _FILTERS.items():
                yield f"word{name}", [*map(style, words)], prefix
        for column in enum.columns[1:]:
            cells = [column.text(member) or "" for member in members]
            if is_c and column.type.kind == "text":
                yield f"cells.{column.name} | c_string", [*map(string_literal, cells)], self.prefix
            yield f"cells.{column.name}", cells, self.prefix

    def prefixes(self) -> list[str]:
        if self.prefix is not None:
            return [self.prefix]
        shared = _shared_start([member.identifier for member in self.members])
        first = self.members[0].identifier
        ends = [found.start() for found in _BOUNDARY.finditer(first) if found.start() < len(first)]
        return ["", *(shared[:end] for end in reversed(ends) if end <= len(shared))]


def has_own_labels(enum: Enum) -> bool:
    return any(enum.labels.text(one) not in (None, one.identifier) for one in enum.members)


def _shared_start(texts: list[str]) -> str:
    return os.path.commonprefix(texts)  # noqa: RUF071 These are no paths.
