"""The comments that belong to an enum or to an enumerator."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from enumsmith.csource.tokens import PLAIN_COMMENT
from enumsmith.workspace.files import readable

# An `enumsmith:` comment, which is not documentation.
ANNOTATION = re.compile(r"/(?:/[/!]?|\*[*!]?)<?\s*enumsmith:")
_MARKERS = re.compile(r"^\s*(?://+!?<?|/\*+!?<?|\*(?!/)) ?|\s*\*+/\s*$", re.MULTILINE)
_DOC = re.compile(r"///(?!/)|/\*\*(?![*/])|/[/*]!")
_TRAILING_DOC = re.compile(r"/[/*][/*!]?<")
# The rest of such a line speaks to a linter, a formatter or a coverage tool.
_FOR_TOOLS = re.compile(
    r"(?://+ *)?\b(?:NOLINT|NOSONAR|(?:LCOV|GCOVR?)_EXCL_|IWYU pragma|clang-format o(?:n|ff)\b"
    r"|cppcheck-suppress|coverity\[|codespell:|cspell:).*"
)
# Doxygen's commands. Most start a paragraph of their own, and these only mark up the text.
_MARKUP = re.compile(r"(?<!\S)[@\\](?:brief|short|[abcep{}]|em|ref|link|endlink)(?:\s+|$)")
_AT_LINE_START = r"^ *[@\\](?!(?:brief|short|ref|link|endlink)\b)(?:f\[|sa\b|[a-z]{3})"
# Inside a line, any other word is just text, as in "unknown @import rule". The last are ICU's.
_IN_LINE = (
    r"(?<!\S)[@\\](?:f\[|(?:anchor|attention|authors?|bug|code|copy(?:brief|details|doc)|deprecated"
    r"|details|(?:add(?:to)?|def|in)group|(?:hide|show)initializer|internal|name|note|par|param|post"
    r"|pre|private|remarks?|returns?|sa|see|since|throws?|todo|version|warning|xrefitem"
    r"|draft|obsolete|stable|system)\b)"
)
_FORMULA = re.compile(r"[@\\]f\$(.*?)[@\\]f\$", re.DOTALL)
_PARAGRAPH_REST = r".*?(?=[@\\](?:brief\b|short\b|[{}])|\Z)"


class Comments(NamedTuple):
    """Each is as written, with its markers."""

    above: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()  # Those after it on its line, and the lines on which they go on.
    below: tuple[str, ...] = ()  # Trailing doc comments, such as `///<`, with none beside it.

    @property
    def doc(self) -> str | None:
        """Of the doc comments."""
        if not any(self):  # Only for speed.
            return None
        return _prose(filter(_DOC.match, [*self.above, *self.beside, *self.below]))

    @property
    def label(self) -> str | None:
        return _label(self.beside) or _label([*filter(_DOC.match, self.above)])


NO_COMMENTS = Comments()


def around(before: str, after: str = "") -> Comments:
    """From the gaps between a declaration and the tokens on either side of it."""
    if "/" not in before and "/" not in after:
        return NO_COMMENTS
    indent = _indent(before, len(before))
    earlier = _trailing(before, indent)
    trailing = _trailing(after, max(indent, _indent(after, len(after))))
    own = tuple(found[0] for found in trailing if not ANNOTATION.match(found[0]))
    above = _above(before[earlier[-1].end() :] if earlier else before)
    if trailing and "\n" in after[: trailing[0].start()]:
        return Comments(above, (), own)
    if own[1:] and "\n" not in after[trailing[0].start() : trailing[1].start()]:
        own = own[:1] if _label(own[:1]) else own[1:]  # Two on one line are not one text.
    return Comments(above, own)


def _trailing(gap: str, indent: int) -> list[re.Match[str]]:
    """The comments for what ends at the gap's start.

    One on a later line is among them if it has a `<`, or goes on deeper than the code's `indent`.
    """
    comments: list[re.Match[str]] = []
    for found in PLAIN_COMMENT.finditer(gap):
        between = gap[comments[-1].end() if comments else 0 : found.start()]
        goes_on = comments and between.count("\n") == 1 and _indent(gap, found.start()) > indent
        has_code = between.strip(", \t\r\n")  # A directive, or what an `#if 0` holds.
        if "\n" in between and (has_code or not (goes_on or _TRAILING_DOC.match(found[0]))):
            break
        comments.append(found)
    return comments


def _indent(gap: str, offset: int) -> int:
    """Of the line that holds the offset. It is 0 if that starts before the gap."""
    start = gap.rfind("\n", 0, offset) + 1
    line = gap[start:offset].expandtabs() if start else ""
    return len(line) - len(line.lstrip())


def _above(gap: str) -> tuple[str, ...]:
    """The comments on lines of their own that end the gap, with no blank line after them."""
    comments: list[str] = []
    end = len(gap)
    for found in reversed(list(PLAIN_COMMENT.finditer(gap))):
        between = gap[found.end() : end]
        line = gap.rfind("\n", 0, found.start())
        starts_line = line >= 0 and not gap[line : found.start()].strip()
        is_attached = starts_line and between.count("\n") < 2 and not between.strip()
        if not is_attached or _TRAILING_DOC.match(found[0]):
            break
        if not ANNOTATION.match(found[0]):
            comments.append(found[0])
        end = found.start()
    return tuple(reversed(comments))


def _prose(comments: Iterable[str]) -> str | None:
    return readable(_MARKERS.sub("", "\n".join(comments)).strip()) or None


def _label(comments: Sequence[str]) -> str | None:
    text = _FOR_TOOLS.sub("", _prose(comments) or "")
    if "@" in text or "\\" in text:
        text = _FORMULA.sub(lambda found: found[1].replace("\\", "").strip(), text)
        # In a plain comment, a command inside a line is just text, as in "missing @name field".
        start = f"{_AT_LINE_START}|{_IN_LINE}" if any(map(_DOC.match, comments)) else _AT_LINE_START
        text = _MARKUP.sub("", re.sub(f"(?ms)(?:{start}){_PARAGRAPH_REST}", "", text))
    return " ".join(filter(None, map(str.strip, text.split("\n")))) or None
