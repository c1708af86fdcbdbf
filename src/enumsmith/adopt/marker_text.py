"""How a marker is written in one file, and where it is certain to be a comment and no more."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import yaml

from enumsmith.adopt.list_bounds import Bounds
from enumsmith.csource.input_files import is_cpp
from enumsmith.diagnostics import Error, Source
from enumsmith.lists import comments
from enumsmith.lists.comments import Span, Syntax
from enumsmith.schema.markers import START
from enumsmith.targets.c.clang_format import style_files

Value = str | bool | list[str] | None
Keys = dict[str, Value]  # One that is None or empty is left out.

# The kinds of file that get markers. Each has what may open a literal that `Syntax` does not know.
_STRAY_QUOTE = r"""["'`]"""
_HAZARDS = {
    "(?!)": """.c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .tpp .cu .cuh .mm
        .ino .cppm .ixx .idl .glsl .hlsl .metal .def .m .yaml .yml .rst
        .1 .2 .3 .4 .5 .6 .7 .8 .man""",
    _STRAY_QUOTE: """.py .pyi .pyx .pxd .toml .bzl .bazel meson.build .cs .dart .fbs .java .jsonc
        .json5 .kt .kts .proto .scala .swift .go .wgsl""",
    '"': ".rs .zig .sv .svh",
    rf"{_STRAY_QUOTE}|</|/>": ".js .mjs .cjs .ts .mts .cts",
    rf"{_STRAY_QUOTE}|<<": ".sh .bash",
    r"""["']|\[=*\[""": ".cmake cmakelists.txt .lua",
    r"<pre\b|<script\b|<textarea\b|\A---\n(?!(?s:.*)\n---\n)": ".md .markdown",
}
_BY_NAME = {name: hazard for hazard, names in _HAZARDS.items() for name in names.split()}
_SHARED_SUFFIXES = (".inc", ".def", ".m", ".idl")  # Other languages have them too.
_SIGN_OF_C = re.compile(r"^(?://|/\*|#(?:include|import|define|if))", re.MULTILINE)

_USUAL_WIDTH = 80
_COLUMN_LIMIT = re.compile(rb"""(?m)^[^#\n]*?\bColumnLimit: *['"]?(\d+)""")
# A line break stands for one space, and a `*` after it would be taken for a part of the comment.
_UNBROKEN = re.compile(r"(?:^enumsmith: |\{\{.*?\}\}|\S|(?<=\s) | (?=[\s*]))+")
_PLAIN_YAML = re.compile(r"(?!(?i:null|true|false)$)[A-Za-z_]\w*")


class MarkerWriter:
    def __init__(self, source: Source, syntax: Syntax) -> None:
        self.source = source
        self.text = source.text
        self.syntax = syntax
        self.name = os.path.basename(source.name).lower().removesuffix(".in")

    def around(self, bounds: Bounds, command: str, keys: Keys) -> tuple[str, str]:
        """The lines of a list's two markers."""
        pairs = [f"{key}: {_as_yaml(one)}" for key, one in keys.items() if one or one is False]
        parts = [f"{START} {command}", *("{" + ",\n".join(pairs) + "}").split("\n")[: len(pairs)]]
        opener = self._comment(parts, bounds.margins[0])
        closer = self._comment([f"{START} end"], bounds.margins[1])
        if self.syntax is not comments.RESTRUCTURED_TEXT:
            return opener, closer
        above = "" if f"\n\n{self.text[: bounds.start]}".endswith("\n\n") else "\n"
        below = "\n" if self.text[bounds.end : bounds.end + 1].strip() else ""
        return f"{above}{opener}\n", f"\n{closer}{below}"

    def _comment(self, parts: list[str], margin: str) -> str:
        """A part that does not fit starts a new line, and is broken only if it must be."""
        room = self._width - len((margin + self._form.format("")).expandtabs(4))
        lines: list[str] = []
        for part in parts:
            fits = bool(lines) and len(f"{lines[-1]} {part}") <= room
            for word in _UNBROKEN.findall(part):
                if fits and len(f"{lines[-1]} {word}") <= room:
                    lines[-1] += f" {word}"
                else:
                    lines.append(word)
                fits = True
        return "".join(f"{margin}{self._form.format(line)}\n" for line in lines)

    @cached_property
    def _form(self) -> str:
        """C89 has no `//`, and some projects forbid it."""
        has_slashes = any(self.text.startswith("//", span.start) for span in self._spans)
        may_be_c = self.syntax is comments.C and not is_cpp(self.name)
        return "/* {} */" if may_be_c and not has_slashes else self.syntax.form

    @cached_property
    def _width(self) -> int:
        with suppress(Error, OSError):
            folder = Path(os.path.abspath(self.source.name)).parent
            for style in style_files(folder) if self.syntax.form.startswith("//") else ():
                if limit := _COLUMN_LIMIT.search(style.read_bytes()):
                    return int(limit[1]) or 2**20
        return _USUAL_WIDTH

    def why_not_at(self, offset: int) -> str | None:
        """`offset` is that of the line above which the comment would stand."""
        text = self.text
        hazard = _BY_NAME.get(self.name) or _BY_NAME.get(os.path.splitext(self.name)[1])
        if not hazard or (self.name.endswith(_SHARED_SUFFIXES) and not _SIGN_OF_C.search(text)):
            return "in this kind of file, a marker is not certain to be a comment"
        if offset and text[offset - 1] != "\n":
            return "the file's last line has no line break"
        if not offset and text.startswith(("#!", "'\\\"")):
            return "the file's first line must stay the first"
        if text[max(offset - 80, 0) : max(offset - 1, 0)].rstrip(" \t").endswith(("\\", "??/")):
            return "it stands in a continued line"
        is_inside = any(span.start < offset < span.end for span in self._spans)
        if is_inside or re.compile(hazard).search(self._code, 0, offset):
            return "it may stand in a string, or in a block of text"
        return None

    @cached_property
    def _spans(self) -> Sequence[Span]:
        if not self.name.endswith((".yaml", ".yml")):
            return comments.spans(self.text, self.syntax)
        try:
            scalars = [t for t in yaml.scan(self.text) if isinstance(t, yaml.ScalarToken)]
        except yaml.YAMLError:
            return [Span(-1, len(self.text) + 1, is_comment=False)]
        # Just after a block scalar, a comment that is indented as deeply would be a part of it.
        ends = (one.end_mark.index + (one.style in ("|", ">")) for one in scalars)
        return [Span(t.start_mark.index, end, False) for t, end in zip(scalars, ends, strict=True)]

    @cached_property
    def _code(self) -> str:
        return comments.blanked(self.text, (span[:2] for span in self._spans))

    def differs_only_in_comments(self, new: str) -> bool:
        """Whether each line of the file is there still, and as much of it is comment as before."""
        lines = iter(new.split("\n"))
        are_kept = all(line in lines for line in self.text.split("\n"))
        return are_kept and self._without_comments(new) == self._without_comments(self.text)

    def _without_comments(self, text: str) -> list[str]:
        spans = comments.spans(text, self.syntax)
        code = comments.code_of(text, self.syntax)
        quoted = (text[span.start : span.end] for span in spans if not span.is_comment)
        return [*filter(str.strip, code.split("\n")), *quoted]


def _as_yaml(value: Value) -> str:
    if isinstance(value, list):
        return _as_yaml(value[0]) if len(value) == 1 else f"[{', '.join(map(_as_yaml, value))}]"
    if isinstance(value, str):
        return value if _PLAIN_YAML.fullmatch(value) else "'" + value.replace("'", "''") + "'"
    return str(value).lower()
