"""A header's outline: the few tokens that can matter to its enums, found by regex."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from collections.abc import Set as AbstractSet

from enumsmith.csource.tokens import COMMENT, DIRECTIVE_REST, PlacedToken, Token, stream

# Each alternative starts with a plain character, which lets the search skip all others quickly.
NOT_CODE = rf"""//[^\n\\]*(?:\n//[^\n\\]*)*$|{COMMENT}
    |"(?<=R")(?P<fence>[^\s()\\"]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z)
    |"[^"\\\n]*(?:\\.[^"\\\n]*)*"?
    |'(?<=[0-9A-Fa-f]')(?=[0-9A-Fa-f])|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?"""
FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE
_NOT_CODE_OR_DIRECTIVE = re.compile(rf"{NOT_CODE}|\#{DIRECTIVE_REST}", FLAGS)
_BRACE = re.compile(r"[{}]")
_END = re.compile(r"[;{}]")
_WORD = re.compile(r"\b\w+")
_ENUM = re.compile(r"enum\b(?<!\wenum)")
_ENUM_DEFINITION = re.compile(
    r"\benum\b\s*(?:(?:class|struct)\s+)?(?P<name>\w*)[^;{}()]{0,200}\{(?P<body>[^{}]*)\}"
)
_MEMBERS = r"\{(?P<body>\s*\w[^;{}]*)\}(?P<tail>[\w\s(]{0,200})"
_ANY_ENUM = re.compile(rf"enum\b(?<!\wenum)(?P<head>[^;{{}}=]{{0,300}}){_MEMBERS}")
_ENUM_MACRO = re.compile(rf"ENUM\w*\s*(?P<head>\([^;{{}}()]{{0,300}}\))\s*{_MEMBERS}")
_SCOPE = re.compile(r"\b(?:namespace|class|struct|union|extern)\b")
_ACCESS = re.compile(r"(?:public|protected|private|signals|Q_SIGNALS)\b\s*\w*\s*:(?!:)")
_NAMESPACE_MACRO = re.compile(r"N(?:AMESPACE|S_BEGIN|S_END|S(?<=BEGIN_NS)|S(?<=END_NS))")
_LONGEST_NUMBER = 1000  # In characters, between the braces of a constant.
_ONLY_WORDS = bytes(byte if re.match(rb"\w", bytes([byte])) else ord(" ") for byte in range(256))
_FEW = 50  # To seek each of so many words is quicker than to look at every word.


def offsets_of(words: AbstractSet[str], text: str) -> list[int]:
    """Where any of the words stands, in order."""
    if len(words) <= _FEW:
        return sorted(offset for word in words for offset in _offsets_of_one(word, text))
    if words.isdisjoint(_WORD.findall(text)):
        return []
    return [found.start() for found in _WORD.finditer(text) if found[0] in words]


def words_among(words: AbstractSet[str], text: str) -> set[str]:
    """Those that a text has. `split` is several times as fast as a regular expression."""
    if len(words) <= _FEW // 2:
        return {word for word in words if next(_offsets_of_one(word, text), -1) >= 0}
    own = text.encode(errors="replace").translate(_ONLY_WORDS).decode().split()
    return set(filter(words.__contains__, own))


def _offsets_of_one(word: str, text: str) -> Iterator[int]:
    offset = text.find(word)
    while offset >= 0:
        found = _WORD.match(text, offset)
        if found and found[0] == word:
            yield offset
        offset = text.find(word, found.end() if found else offset + 1)


def enum_definitions(text: str) -> list[re.Match[str]]:
    """At a glance, with the groups `name` and `body`. It only shows what is worth reading."""
    return list(_ENUM_DEFINITION.finditer(text))


def named_enums(code: str) -> list[re.Match[str]]:
    """Whatever looks like the definition of one that has members. It may be that of a macro."""
    found = [*_ANY_ENUM.finditer(code), *(_ENUM_MACRO.finditer(code) if "ENUM" in code else ())]
    return [one for one in found if one["head"].count("(") == one["head"].count(")")]


def has_enum(text: str) -> bool:
    return _ENUM.search(text) is not None


class Outline:
    """A header's directives, and its code with spaces for those, its comments and its literals."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.directives: list[Token] = []
        self.code = _NOT_CODE_OR_DIRECTIVE.sub(self._blanked, text)

    def _blanked(self, found: re.Match[str]) -> str:
        start, end = found.span()
        if self.text[start] == "#":
            self.directives.append(PlacedToken("# " + found[0][1:], start, end, True, False))
        return " " * (end - start)

    def enum_statements(self) -> Iterator[str]:
        """The code around each `enum` that braces follow, from one `;` to the next."""
        return (self.code[start:end] for start, end in self.enum_spans())

    def enum_spans(self) -> Iterator[tuple[int, int]]:
        code, done = self.code, 0
        while found := _ENUM.search(code, done):
            start = max(code.rfind(sign, done, found.start()) for sign in ";{}")
            end = code.find(";", found.end())
            end = len(code) if end < 0 else end
            if "{" in code[found.end() : end]:
                head = code[max(start + 1, done) : found.start()]
                yield found.start() - len(head.lstrip()), end
            done = end

    def tokens(self, macros: AbstractSet[str], with_constants: bool) -> Iterator[Token]:
        """Those of the directives, the enums, the scopes around them and the calls of `macros`.

        `with_constants` adds every other declaration, since any may hide a constant's name.
        """
        spans: list[list[int]] = []
        own = ((directive.start, directive.end) for directive in self.directives)
        for start, end in sorted([*self._declarations(macros, with_constants), *own]):
            if spans and start <= spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], end)
            else:
                spans.append([start, end])
        directives = iter(self.directives)
        directive = next(directives, None)
        for start, end in spans:
            while directive and directive.start < end:
                if start < directive.start:
                    yield from stream(self.text, start=start, end=directive.start)
                yield directive
                start, directive = directive.end, next(directives, None)
            if start < end:
                yield from stream(self.text, start=start, end=end)

    def _declarations(self, macros: AbstractSet[str], all_: bool) -> Iterator[tuple[int, int]]:
        """Only whole declarations and balanced blocks are left out, so the rest reads as it did."""
        code, closers = self.code, self._closers()
        enums = [found.start() for found in _ENUM.finditer(code)]
        openers = [found.start() for found in _NAMESPACE_MACRO.finditer(code)]
        wanted = sorted([*enums, *openers, *offsets_of(macros, code)])
        ifs = [d.start for d in self.directives if not d.text.startswith(("# inc", "# pragma"))]
        start = position = brackets = 0
        keeps_next = follows_brace = False
        while found := _END.search(code, position):
            end = found.end()
            brackets += code.count("(", position, end) - code.count(")", position, end)
            position = end
            if brackets > 0:
                continue
            head, brackets = code[start:end], 0
            is_tail = follows_brace and found[0] == ";"  # It may hold a class's typedef name.
            is_wanted = all_ or keeps_next or is_tail or _holds(wanted, start, end)
            if found[0] == "{":
                closer = closers.get(end - 1, len(code))
                is_scope = _SCOPE.search(head) is not None
                is_argument = is_scope and head.count("<") > head.count(">") and len(head) < 2000
                if is_argument and ";" not in code[end : closer + 2]:  # As in `Base<int{4}>`.
                    position = closer + 1
                    continue
            keeps_next, follows_brace = False, found[0] == "}"
            if found[0] == "{":
                has_if = _holds(ifs, start, closer)
                if _ENUM.search(head) or (not is_scope and _holds(wanted, start, end)):
                    position, is_wanted, keeps_next = closer + 1, True, True
                elif is_scope:
                    is_wanted = is_wanted or has_if or _holds(wanted, end, closer)
                    position = end if is_wanted else closer + 1
                elif has_if or _holds(enums, end, closer):
                    position, is_wanted = closer + 1, True
                else:
                    position = closer + 1
                    if is_wanted and (closer - end > _LONGEST_NUMBER or ";" in code[end:closer]):
                        yield start, end  # With empty braces, since they hold no number.
                        start = closer
            if is_wanted or found[0] == "}":
                yield start, position
            elif ":" in head:
                yield from (access.span() for access in _ACCESS.finditer(code, start, end))
            start = position
        yield start, len(code)

    def _closers(self) -> dict[int, int]:
        closers, opened = {}, []
        for found in _BRACE.finditer(self.code):
            if found[0] == "{":
                opened.append(found.start())
            elif opened:
                closers[opened.pop()] = found.start()
        return closers


def _holds(offsets: list[int], start: int, end: int) -> bool:
    index = bisect_left(offsets, start)
    return index < len(offsets) and offsets[index] < end
