"""The markers that one list gets, if any, and where they are certain to be comments and no more."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import yaml

from enumsmith.adopt import row_inference
from enumsmith.adopt.list_bounds import Bounds
from enumsmith.csource.input_files import is_cpp
from enumsmith.diagnostics import Error, Report, Source
from enumsmith.lists import comments
from enumsmith.lists.comments import Span, Syntax
from enumsmith.lists.places import Members, is_case
from enumsmith.model import Enum, MarkedFile, Schema
from enumsmith.regions.checked import CheckedList
from enumsmith.regions.files import judge
from enumsmith.schema.markers import START, pairs_in
from enumsmith.schema.regions import UnresolvedFile
from enumsmith.targets.c.clang_format import style_files

Value = str | bool | list[str] | None
Keys = dict[str, Value]  # One that is None or empty is left out.
# A "subset" lacks too many members to be a list of them all, and compilers check a "switch".
Verdict = Literal["generate", "check", "left", "subset", "switch"]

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

_AFTER_KEY = re.compile(r"""["'\]]* *(?::(?!:)|=(?! *(?:\w+\.)?(?:auto|iota|range)\b))""")
_COUNTS_UP = re.compile(r"\b(?:enum|iota)\b|Enum\)|= *range\(")
_MAP = re.compile(r"(?i)(?:map|set|hash)\s*<")
_ARRAY_NAME = re.compile(r"(\w+)\s*(?:\[[^]]*\]\s*)*=?\s*[{[(]\Z")
_SUBJECT = re.compile(r"(\w+)(?:\(\s*\)|\[[^]]*\])?[\s)]*\{\Z")
_CAST_TO_NUMBER = re.compile(r"[(<]\s*(?:unsigned|int|long|short|char|size_t|u?int\d+_t)\b")


class Target(NamedTuple):
    """An enum whose lists are sought."""

    name: str  # As a marker writes it.
    enum: Enum
    members: Members
    is_wanted: bool  # Or else its lists are only kept from being taken for another enum's.
    is_generated: bool


class Decision(NamedTuple):
    verdict: Verdict
    why_left: str = ""
    markers: tuple[str, str] | None = None  # Their lines.
    end: int = 0  # Where the second one goes.
    lacking: Sequence[str] = ()  # The real members in `except`.
    is_misordered: bool = False  # An array that may be indexed by the enum is in another order.


class MarkerWriter:
    def __init__(self, source: Source, syntax: Syntax) -> None:
        self.source = source
        self.text = source.text
        self.syntax = syntax
        self.name = os.path.basename(source.name).lower().removesuffix(".in")

    def around(self, bounds: Bounds, command: str, keys: Keys) -> tuple[str, str]:
        """The lines of a list's two markers."""
        pairs = [f"{key}: {_as_yaml(one)}" for key, one in keys.items() if one or one is False]
        in_braces = ("{" + ",\n".join(pairs) + "}").split("\n")[: len(pairs)]
        opener = self._comment([f"{START} {command}", *in_braces], bounds.margins[0])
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


class MarkerChoice:
    """Tries each marker as `check` would. `code` is the file less its comments and strings."""

    def __init__(
        self, writer: MarkerWriter, code: str, schema: Schema, target: Target, bounds: Bounds
    ) -> None:
        self.writer = writer
        self.source = writer.source
        self.syntax = writer.syntax
        self.code = code
        self.schema = schema
        self.target = target
        self.bounds = bounds
        self.text = self.source.text[bounds.start : bounds.end]
        self.mentioned = {mention.member for mention in bounds.mentions}

    def decide(self, allows_subset: bool) -> Decision:
        members = self.target.members
        if members.among(self.mentioned) == members.names:
            # A copy of the enum's count would go stale outside the region.
            for bounds in filter(None, (self.bounds.with_count, self.bounds)):
                choice = MarkerChoice(self.writer, self.code, self.schema, self.target, bounds)
                for keys in choice._generating_keys():
                    if choice._passes("generate", keys):
                        return Decision(
                            "generate", "", choice._markers("generate", keys), bounds.end
                        )
        if self._is_checked_by_compilers():
            return Decision("switch")
        is_prose = self.syntax.kind == "prose"
        infer = row_inference.names_of if is_prose else row_inference.numbered_names
        decision = Decision("left", "no one pattern gives its members' names")
        text, mentions = self.source.text, self.bounds.mentions
        for name, prefix in infer(text, self.syntax, self.target.enum, mentions):
            decision = self._checking({"prefix": prefix, "name": name}, allows_subset)
            if decision.markers:
                return decision
        return decision if is_prose else self._checking({}, allows_subset)

    def _checking(self, keys: Keys, allows_subset: bool) -> Decision:
        members, unnamed = self.target.members, self._unnamed(keys)
        if not members.is_most(members.names - {*unnamed}):
            return Decision("left", "it spells its members in no way that a region knows")
        if not (allows_subset or members.is_nearly_all(members.names - {*unnamed})):
            return Decision("subset")
        is_positional = self._may_be_positional()
        for ordered in [True, None] if is_positional else [None]:
            if self._passes("check", own := {**keys, "except": unnamed, "ordered": ordered}):
                lacking = [name for name in unnamed if name in members.names]
                is_misordered = not ordered and is_positional and self._is_indexed()
                markers = self._markers("check", own)
                return Decision("check", "", markers, self.bounds.end, lacking, is_misordered)
        return Decision("left", "a region would misread other text in it")

    def _generating_keys(self) -> Iterator[Keys]:
        """Those of each row that may give the list."""
        text, head, enum = self.text, [], self.target.enum
        if self.syntax.kind == "prose" and text.startswith("|"):
            *head, text = text.split("\n", 2)
        by_name = {member.identifier: member for member in enum.listed}
        mentions = (one.member for one in self.bounds.mentions if one.member in by_name)
        as_named = [by_name[name] for name in dict.fromkeys(mentions)]
        in_order = [member for member in enum.listed if member.identifier in self.mentioned]
        for members in [in_order] if as_named == in_order else [in_order, as_named]:
            for lines, prefix in row_inference.rows_of(text, self.syntax, enum, members):
                yield {
                    "prefix": prefix,
                    "except": [name for name in by_name if name not in self.mentioned],
                    "ordered": None if members is in_order else False,
                    "head": [" ".join(line.split()) for line in head],
                    "row": lines,
                }

    def _is_checked_by_compilers(self) -> bool:
        """Whether it is a switch on the enum's own type, with no default."""
        bounds, members, enum = self.bounds, self.target.members, self.target.members.enum
        cases = (one.member for one in bounds.mentions if is_case(self.source.text, one))
        if self.syntax.kind != "c" or bounds.has_default or not members.is_most(cases):
            return False
        if enum.kind in ("class", "constants") or _CAST_TO_NUMBER.search(bounds.head):
            return enum.kind == "class"
        subject = _SUBJECT.search(bounds.head)
        name = subject[1] if subject else "(?!)"
        declaration = re.compile(rf"\b(?!return\b|case\b|const\b)(\w+)(?:\s+const)?[ &*]+{name}\b")
        # The nearest declaration of that name decides.
        above = max(bounds.start - 20_000, 0), bounds.mentions[0].start
        types = declaration.findall(self.code, *above) or declaration.findall(enum.at.source.text)
        return types[-1:] == [enum.name] or enum.name in re.findall(r"\w+", bounds.head)

    def _may_be_positional(self) -> bool:
        """Whether a name may stand for its position: in an array, or in a copy of the enum."""
        text, code, (start, end, mentions, *_) = self.source.text, self.code, self.bounds
        if self.syntax.kind == "prose" or any(_AFTER_KEY.match(text, m.end) for m in mentions):
            return False
        before = code[max(start - 200, 0) : start].rstrip("{ \t\n").rpartition("\n")[2]
        if self.syntax.kind != "c" and _COUNTS_UP.search(before + code[start:end]):
            return True
        openers = ("[", "(") if self.syntax is comments.PYTHON else ("[", "{")
        is_array = self.bounds.head.endswith(openers) and not _MAP.search(self.bounds.head)
        if not is_array or ";" in code[mentions[0].start : mentions[-1].start]:
            return False
        return all(code[one.start] in ' "' for one in mentions) or self._is_indexed()

    def _is_indexed(self) -> bool:
        """Whether the file takes an entry of the array by something other than a loop's counter."""
        name = _ARRAY_NAME.search(self.bounds.head)
        subscript = rf"\b{name[1]}\s*(?:\[|\.at\()(?![ijkn\d]*[])])" if name else "(?!)"
        return re.compile(subscript).search(self.code, self.bounds.end) is not None

    def _markers(self, verb: str, keys: Keys) -> tuple[str, str]:
        return self.writer.around(self.bounds, f"{verb} {self.target.name}", keys)

    def _trial(self, verb: str, keys: Keys) -> MarkedFile | None:
        """The list between its markers, as a file of its own. None if they would have an error."""
        opener, closer = self._markers(verb, keys)
        source, report = Source(f"trial/{self.source.name}", opener + self.text + closer), Report()
        pairs = pairs_in(source, report)
        content = source.text.encode(errors="surrogateescape")
        file = UnresolvedFile(Path(source.name), source, content, pairs)
        marked = file.resolved(lambda name, at: self.target.enum, report)
        return marked if len(pairs) == 1 and not (report.errors or report.warnings) else None

    def _passes(self, verb: str, keys: Keys) -> bool:
        if not (file := self._trial(verb, keys)):
            return False
        report = Report()
        stale, findings = judge([self.schema._replace(scan=None, marked=(file,))], report)
        return not (stale or findings or report.errors)

    def _unnamed(self, keys: Keys) -> list[str]:
        """The members that a `check` region would miss, sentinels too."""
        with suppress(Error):
            if file := self._trial("check", keys):
                [region] = file.regions
                text = file.source.text[region.start : region.end]
                named = CheckedList(region, text, self.syntax, self.schema).listing.named
                return [one.identifier for one in region.members if one.identifier not in named]
        return sorted(self.target.members.names)
