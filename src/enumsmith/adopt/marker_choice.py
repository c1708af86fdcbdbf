"""The markers that one list gets, if any. Each is first tried as `check` would try it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from enumsmith.adopt import list_bounds, row_inference
from enumsmith.adopt.list_bounds import Bounds
from enumsmith.adopt.marker_text import Keys, MarkerWriter
from enumsmith.diagnostics import Error, Report, Source
from enumsmith.lists import comments
from enumsmith.lists.places import Members, is_case
from enumsmith.model import Enum, MarkedFile, Schema
from enumsmith.regions import checked
from enumsmith.regions.files import judge
from enumsmith.schema import markers
from enumsmith.schema.regions import UnresolvedFile

# A "subset" lacks too many members to be a list of them all, and compilers check a "switch".
Verdict = Literal["generate", "check", "left", "subset", "switch"]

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


class MarkerChoice:
    """`code` is the file's text with neither comments nor what its strings hold."""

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
                        return choice._decision("generate", keys)
        if self._is_checked_by_compilers():
            return Decision("switch")
        decision = Decision("left", "no one pattern gives its members' names")
        for keys in self._naming_keys() if self.syntax.kind == "prose" else [{}]:
            if (decision := self._checking(keys, allows_subset)).markers:
                break
        return decision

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
                return self._decision("check", own)._replace(
                    lacking=lacking, is_misordered=is_misordered
                )
        return Decision("left", "a region would misread other text in it")

    def _generating_keys(self) -> Iterator[Keys]:
        """Those of each row that may give the list, and says more than the member's name."""
        text, head, enum = self.text, [], self.target.enum
        if self.syntax.kind == "prose" and text.startswith("|"):
            *head, text = text.split("\n", 2)
        by_name = {member.identifier: member for member in enum.listed}
        mentions = (one.member for one in self.bounds.mentions if one.member in by_name)
        as_named = [by_name[name] for name in dict.fromkeys(mentions)]
        in_order = [member for member in enum.listed if member.identifier in self.mentioned]
        for members in [in_order] if as_named == in_order else [in_order, as_named]:
            for row in row_inference.rows_of(text, self.syntax, enum, members):
                if row.facts > 1:
                    yield {
                        "prefix": row.prefix,
                        "except": [name for name in by_name if name not in self.mentioned],
                        "ordered": None if members is in_order else False,
                        "head": [" ".join(line.split()) for line in head],
                        "row": row.lines,
                    }

    def _naming_keys(self) -> list[Keys]:
        text, enum = self.source.text, self.target.enum
        by_name = {member.identifier: member for member in enum.members}
        keys = [one for one in self.bounds.mentions if one.member in by_name]
        names = row_inference.names_of(
            list_bounds.lead_of(text, keys[0]),
            [(text[one.start : one.end], text[one.end : one.end + 3]) for one in keys],
            self.syntax,
            enum,
            [by_name[one.member] for one in keys],
        )
        return [{"prefix": name.prefix, "name": name.lines} for name in names]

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
        types = declaration.findall(
            self.code, max(bounds.start - 20_000, 0), bounds.mentions[0].start
        )
        types = types or declaration.findall(enum.at.source.text)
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

    def _decision(self, verb: Verdict, keys: Keys) -> Decision:
        return Decision(verb, markers=self._markers(verb, keys), end=self.bounds.end)

    def _markers(self, verb: str, keys: Keys) -> tuple[str, str]:
        return self.writer.around(self.bounds, f"{verb} {self.target.name}", keys)

    def _trial(self, verb: str, keys: Keys) -> MarkedFile | None:
        """The list between its markers, as a file of its own. None if they would have an error."""
        opener, closer = self._markers(verb, keys)
        source, report = Source(f"trial/{self.source.name}", opener + self.text + closer), Report()
        pairs = markers.pairs_in(source, report)
        content = source.text.encode(errors="surrogateescape")
        file = UnresolvedFile(Path(source.name), source, content, pairs)
        marked = file.resolved(lambda name, at: self.target.enum, report)
        return marked if len(pairs) == 1 and not (report.errors or report.warnings) else None

    def _passes(self, verb: str, keys: Keys) -> bool:
        report, file = Report(), self._trial(verb, keys)
        judged = judge([self.schema._replace(scan=None, marked=(file,))], report) if file else None
        return judged == ([], []) and not report.errors

    def _unnamed(self, keys: Keys) -> list[str]:
        """The members that a `check` region would miss, sentinels too."""
        with suppress(Error):
            if file := self._trial("check", keys):
                [region] = file.regions
                text = file.source.text[region.start : region.end]
                named = checked.listing_of(region, text, self.syntax, self.schema)[0].named
                return [one.identifier for one in region.members if one.identifier not in named]
        return sorted(self.target.members.names)
