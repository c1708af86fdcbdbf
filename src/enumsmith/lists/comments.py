"""How each kind of file writes comments and quoted text, and where they stand in one."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from enumsmith.csource.input_files import is_c_or_cpp

Kind = Literal["c", "code", "data", "prose"]


class Syntax(NamedTuple):
    """In "c" and "code", a name means one thing between quotes and another outside them."""

    kind: Kind
    form: str  # A comment of one line, with `{}` for its text.
    comments: str  # A regular expression.
    quotes: str  # Another.
    continues_lines: bool = False  # A backslash at the end of a line is only layout.

    @property
    def is_code(self) -> bool:
        return self.kind in ("c", "code")


class Span(NamedTuple):
    start: int
    end: int
    is_comment: bool  # Or else it is quoted.


def _quoted(mark: str) -> str:
    return rf"{mark}[^{mark}\\\n]*(?:\\(?s:.)[^{mark}\\\n]*)*{mark}"


def _block(opener: str, closer: str) -> str:
    return rf"{re.escape(opener)}(?s:.*?)(?:{re.escape(closer)}|\Z)"


_DOUBLE, _SINGLE, _BACKTICK = _quoted('"'), _quoted("'"), r"`[^`\n]*`"
_TRIPLE = "|".join(rf"{m * 3}(?:[^\\{m}]|\\(?s:.)|{m}(?!{m * 2}))*(?:{m * 3}|\Z)" for m in "\"'")
_RAW = r'"(?<=R")(?P<fence>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
# The search is several times as fast if each alternative starts with a plain character.
_NOT_IN_NUMBER = rf"'(?<!\d'){_SINGLE[1:]}"
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]*)'"
_AFTER_NO_WORD = rf"{_DOUBLE}|(?<!\w){_SINGLE}"  # So that an apostrophe opens nothing.
_FENCED = (
    r"^[ \t>]*(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,}(?!.*`)|~{3,})"
    r"(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
)
_REGEX = r"(?:(?<=[(,=:])|(?<=[(,=:] ))/(?![/*])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/"
_TEMPLATE = r"`(?:[^`\\]|\\(?s:.))*`"
_RUST = r'\bb?r(?P<fence>#*)"(?s:.*?)"(?P=fence)|"(?:[^"\\]|\\(?s:.))*"'
_HERE_DOCUMENT = r"""<<[-~]? ?['"\\]?(?P<fence>[A-Za-z_]\w*)\b.*\n(?:.*\n)*?[ \t]*(?P=fence)$"""
_LITERAL_BLOCK = (
    r"^(?P<fence>[ \t]*)(?:\.\. (?:code|code-block|sourcecode)::.*|(?!\.\. )\S.*::)"
    r"(?:\n+(?P=fence)[ \t]+\S.*)+"
)
_STARS, _HTML = _block("/*", "*/"), _block("<!--", "-->")
_SLASHES = rf"//.*|{_STARS}"
_C_COMMENT = rf"//(?:.*\\\n)*.*|{_STARS}"
_LONE_HASH = r"(?<!\S)#.*"  # In a shell or in YAML, one inside a word is text.
# It is no directive, target or footnote, and goes on in the lines that are indented deeper.
_TWO_DOTS = r"^(?P<margin>[ \t]*)\.\. (?![\w:-]+::(?:\s|$)|[_\[|]).*(?:\n(?P=margin)[ \t]+\S.*)*"

C = Syntax("c", "// {}", _C_COMMENT, f"{_RAW}|{_DOUBLE}|{_NOT_IN_NUMBER}", continues_lines=True)
_JAVA = Syntax("code", "// {}", _SLASHES, f"{_TRIPLE}|{_DOUBLE}|{_SINGLE}")
PYTHON = Syntax("code", "# {}", "#.*", f"{_TRIPLE}|{_DOUBLE}|{_SINGLE}")
MARKDOWN = Syntax("prose", "<!-- {} -->", _HTML, f"{_FENCED}|``.+?``|{_BACKTICK}|{_DOUBLE}")
RESTRUCTURED_TEXT = Syntax("prose", ".. {}", _TWO_DOTS, f"{_LITERAL_BLOCK}|``.+?``|{_DOUBLE}")
# A file of no known kind has one of these two.
HASH = Syntax("data", "# {}", _LONE_HASH, _AFTER_NO_WORD)
SLASHES = Syntax("data", "// {}", r"(?<!:)//.*", _AFTER_NO_WORD)

# A suffix that several languages share, such as .m or .v, is left out.
_NAMES = {
    C: """.c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .tpp .cu .cuh .mm .ino
        .cppm .ixx .idl .y .glsl .hlsl .metal""",
    _JAVA: """.wgsl .cs .dart .fbs .groovy .java .jsonc .json5 .kt .kts .proto .scala .scss .swift
        .td .zig""",
    _JAVA._replace(quotes=f"{_DOUBLE}|{_SINGLE}|{_TEMPLATE}|{_REGEX}"): """.js .jsx .mjs .cjs .ts
        .tsx .mts .cts""",
    _JAVA._replace(quotes=f"{_DOUBLE}|{_SINGLE}|`[^`]*`"): ".go",
    _JAVA._replace(quotes=f"{_RUST}|{_CHARACTER}"): ".rs",
    _JAVA._replace(quotes=_DOUBLE): ".sv .svh",
    Syntax("prose", "// {}", r"^//.*", f"{_BACKTICK}|{_DOUBLE}"): ".adoc",
    PYTHON: ".py .pyi .pyx .pxd .toml .bzl .bazel meson.build",
    HASH: ".ps1 .yaml .yml .r .jl .nim .ex .tcl .mk .gn .gni .graphql makefile",
    HASH._replace(quotes=f"{_HERE_DOCUMENT}|{_AFTER_NO_WORD}"): ".sh .bash .zsh .rb .pm",
    HASH._replace(comments=r"(?<!\S)[#;].*"): ".ini",
    Syntax("prose", "% {}", r"(?<!\\)%.*", _DOUBLE): ".tex",
    Syntax("prose", r".\" {}", r'^[.\']\\".*', _DOUBLE): ".1 .2 .3 .4 .5 .6 .7 .8 .man",
    HASH._replace(comments=f"{_block('#[[', ']]')}|#.*"): ".cmake cmakelists.txt",
    Syntax("code", "-- {}", f"{_block('--[[', ']]')}|--.*", _AFTER_NO_WORD): ".lua",
    Syntax("code", "-- {}", f"--.*|{_STARS}", _AFTER_NO_WORD): ".sql",
    Syntax("code", "-- {}", f"--.*|{_block('{-', '-}')}", _DOUBLE): ".hs .vhd .vhdl .ads .adb",
    Syntax("code", "! {}", "!.*", _AFTER_NO_WORD): ".f90",
    RESTRUCTURED_TEXT: ".rst",
    Syntax("data", "/* {} */", _STARS, _AFTER_NO_WORD): ".css",
    MARKDOWN: ".md .markdown",
    Syntax("data", "<!-- {} -->", _HTML, r'(?<==)"[^"<\n]*"'): ".html .htm .xml .svg",
}
_BY_NAME = {name: syntax for syntax, names in _NAMES.items() for name in names.split()}

_OPENER = re.compile(r"\s*(?://[/!]?<?|/\*[*!]?<?|<!--|--(?:\[\[)?|\{-|#\[\[|[#;%]+|!|\.\.|.\\\")")
_CLOSER = re.compile(r"(?:\*+/|-->|(?<=\s)-\}|(?<=\s)\]\])\Z")
_LINE_OF_TEXT = re.compile(r"(?:(?<=\n)[ \t]*(?:\*(?!\S))?)?[ \t]*(.*\S)?")


def named_syntax(file: str) -> Syntax | None:
    """None if the file's name does not tell."""
    name = os.path.basename(file).lower()
    return _BY_NAME.get(name) or _BY_NAME.get(os.path.splitext(name)[1])


def likely_syntax(file: str) -> Syntax | None:
    """Also takes for C all that `audit` does, and sees through the `.in` of a configured file."""
    file = file.removesuffix(".in")
    return named_syntax(file) or (C if is_c_or_cpp(file) else None)


@lru_cache(maxsize=8)  # Several steps ask about one file.
def spans(text: str, syntax: Syntax) -> Sequence[Span]:
    """The comments and the quoted texts, in order."""
    pattern = re.compile(f"{syntax.comments}|{syntax.quotes}", re.MULTILINE)
    comment = re.compile(syntax.comments, re.MULTILINE)
    return [
        Span(*found.span(), bool(comment.match(text, found.start())))
        for found in pattern.finditer(text)
    ]


def span_at(spans: Sequence[Span], offset: int) -> Span | None:
    index = bisect_right(spans, offset, key=lambda span: span.start)
    return spans[index - 1] if index and offset < spans[index - 1].end else None


def line_before(text: str, offset: int) -> str:
    """What stands before an offset on its line."""
    return text[text.rfind("\n", 0, offset) + 1 : offset]


def code_of(text: str, syntax: Syntax) -> str:
    """With spaces for its comments."""
    return blanked(text, (span[:2] for span in spans(text, syntax) if span.is_comment))


def lines_of(text: str, comment: Span) -> Iterator[tuple[int, int]]:
    """Where each line of a comment has its text, without the signs that make it a comment."""
    opener = _OPENER.match(text, comment.start, comment.end)
    start = opener.end() if opener else comment.start
    closer = _CLOSER.search(text, max(start, comment.end - 80), comment.end)
    for line in _LINE_OF_TEXT.finditer(text, start, closer.start() if closer else comment.end):
        if line[1] and (words := line[1].removesuffix("\\").rstrip()):
            yield line.start(1), line.start(1) + len(words)


def blanked(text: str, parts: Iterable[tuple[int, int]]) -> str:
    """With spaces for those parts, so that every offset and line stays. They may overlap."""
    pieces, done = [], 0
    for start, end in sorted(parts):
        start, end = max(start, done), max(end, done)
        pieces += [text[done:start], re.sub(".", " ", text[start:end])]
        done = end
    return "".join(pieces) + text[done:]
