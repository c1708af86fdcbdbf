"""Which file an #include means, which headers include which, and which define each macro."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from enumsmith.csource import directives
from enumsmith.csource.directives import POP_MACRO, Directives, IncludeLine, MacroDefinition
from enumsmith.csource.input_files import over_limit
from enumsmith.csource.outline import FLAGS, NOT_CODE, Outline
from enumsmith.csource.tokens import DIRECTIVE_REST, IfBranch, IfBranches
from enumsmith.diagnostics import Source
from enumsmith.model import all_of
from enumsmith.workspace import paths

MOST_TOKENS = 400_000
_MOST_NAMESAKES = 50
MAYBE = (IfBranch("?", -1),)  # No code is known to be under this condition.
_SETS_MACRO = rf"(?:define|undef)(?:[ \t]|\\\n)+|pragma[ \t]+{POP_MACRO}"
_MAY_BE_ONE = re.compile(rf"\#(?:[ \t]|\\\n)*(?:include|{_SETS_MACRO}){DIRECTIVE_REST}", FLAGS)
_INCLUDE_OR_MACRO = re.compile(
    rf"""{NOT_CODE}|\#(?:[ \t]|\\\n)*
    (?:include[ \t]*(<[^>\n]+>|"[^"\n]+")
    |(?:{_SETS_MACRO})([\w$]+)({DIRECTIVE_REST}))""",
    FLAGS,
)
_DIRECTIVE_LINE = re.compile(r"\n[ \t]*#")
_PRAGMA_ONCE = re.compile(r"#[ \t]*pragma[ \t]+once")
_POP_OPERATOR = re.compile(r'ragma[ \t]*\([ \t"]*pop_macro[ \t(\\]+"([\w$]+)')


class IncludeResolver:
    """Seeks an included file as a compiler does: beside its includer, and in `include_dirs`.

    Where the build's flags are not known, `project_files` let it guess. All paths are absolute.
    """

    def __init__(
        self,
        include_dirs: Sequence[str],
        is_file: Callable[[str], bool],
        project_files: Iterable[str] | None = None,
    ) -> None:
        self.include_dirs = include_dirs
        self.is_file = is_file
        self.guesses = project_files is not None
        self._by_basename: dict[str, list[str]] = {}
        for path in project_files or ():
            self._by_basename.setdefault(os.path.basename(path), []).append(path)
        self._found: dict[tuple[str, str], str | None] = {}

    def resolve(self, spelling: str, includer: str) -> str | None:
        """`spelling` has its quotes or angle brackets."""
        folder = paths.parent(includer) if spelling[0] == '"' or self.guesses else ""
        if (spelling, folder) not in self._found:
            candidates = self.candidates(spelling, folder)
            self._found[spelling, folder] = next(filter(self.is_file, candidates), None)
        return self._found[spelling, folder]

    def candidates(self, spelling: str, folder: str) -> Iterator[str]:
        """The paths that are tried for an #include in a file of that folder, in order."""
        name = spelling[1:-1]
        searched = [folder, *self.include_dirs] if spelling[0] == '"' else self.include_dirs
        yield from (paths.child(one, name) for one in searched)
        if self.guesses:
            yield from self._guessed(name, folder)

    def _guessed(self, name: str, folder: str) -> Iterator[str]:
        """The project's nearest file whose path ends so, and then the folders above."""
        tail = os.sep + os.path.normpath(name).lstrip("./\\")
        namesakes = self._by_basename.get(name.rpartition("/")[2], [])[:_MOST_NAMESAKES]
        fitting = [path for path in namesakes if path.endswith(tail)]
        yield from sorted(fitting, key=lambda path: -shared_folders(path, folder))
        for above in _with_parents(folder):
            yield os.path.normpath(os.path.join(above, name))
            yield os.path.normpath(os.path.join(above, "include", name))


def _with_parents(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def shared_folders(first: str, second: str) -> int:
    """How near two paths are."""
    pairs = zip(*(os.path.abspath(name).split(os.sep) for name in (first, second)), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


@dataclass(eq=False)
class Header:
    path: str
    source: Source
    includes: dict[str, "Header"] = field(default_factory=dict)  # By spelling, with the quotes.
    missing: list[str] = field(default_factory=list)  # The spellings that lead to no such file.

    def __post_init__(self) -> None:
        """Raises Error for too many directives, which are held before any token is counted."""
        text = self.source.text
        lines = _DIRECTIVE_LINE.finditer(text) if len(text) > MOST_TOKENS else ()
        if any(islice(lines, MOST_TOKENS, None)):
            raise over_limit(self.source, MOST_TOKENS, "directives")

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.source.text)

    @cached_property
    def directives(self) -> Directives:
        return directives.strip(self.outline.directives)[1]

    @property
    def guard_test(self) -> str | None:
        """A condition that holds once the file was read, if it has an include guard."""
        macros = self.directives.macros
        # Without the code, the guard of a file with no other directive looks like a default.
        is_alone = len(self.outline.directives) == 3
        for name, (first, *_) in macros.items():
            is_default = [one.condition for one in first.branches] == [f"!defined({name})"]
            if name in self.directives.guards or (is_alone and is_default):
                return f"defined({name})"
        return None

    @cached_property
    def is_read_once(self) -> bool:
        return bool(self.guard_test or _PRAGMA_ONCE.search(self.source.text))

    @cached_property
    def certain_includes(self) -> list["Header"]:
        """Those under no #if."""
        lines = (line for line in self.directives.includes if not line.branches)
        return [self.includes[line.header] for line in lines if line.header in self.includes]

    @cached_property
    def reached(self) -> dict["Header", None]:
        """The files that it includes at any depth, the nearest first."""
        found = dict.fromkeys(self.includes.values())
        for header in (pending := list(found)):  # The list grows.
            fresh = [one for one in header.includes.values() if one not in found]
            found.update(dict.fromkeys(fresh))
            pending += fresh
        return found

    def include_dirs(self) -> Iterator[tuple[str, str]]:
        """Each #include that a compiler finds only through a folder, with that folder."""
        for spelling, included in self.includes.items():
            folder = included.path.removesuffix(os.sep + os.path.normpath(spelling[1:-1]))
            is_beside = spelling[0] == '"' and folder == os.path.dirname(self.path)
            if folder != included.path and not is_beside:
                yield spelling, folder

    def final_definitions(self, macro: str) -> list[MacroDefinition]:
        """Those that may be in force at the end of the file, unless it cleans up its own."""
        own = self.directives.macros.get(macro, [])
        last = max((index for index, one in enumerate(own) if not one.branches), default=0)
        if any(one.is_pop for one in own[last:]):
            return own
        is_local = any(one.text is not None for one in own)
        return [] if is_local and all(one.text is None for one in own[last:]) else own[last:]


class Inclusion(NamedTuple):
    """Where a compiler reads a file. Of two places, the lesser comes first."""

    place: tuple[int, ...]  # The offset of each #include that leads to it.
    branches: IfBranches  # Around those.


class ReadingOrder:
    """The files that some headers include, in the order in which a compiler reads them."""

    def __init__(self, headers: Sequence[Header]) -> None:
        self.first = _first_inclusions(headers, certainly=False)
        self.certain = _first_inclusions(headers, certainly=True)

    def definitions(
        self, macro: str, definers: Iterable[Header], header: Header
    ) -> "tuple[list[OrderedDefinition], list[OrderedDefinition]]":
        """Those of other files that may be read before the header, in order, and the rest."""
        earlier: list[tuple[tuple[int, ...], OrderedDefinition]] = []
        later = []
        start = self.first[header].place if header in self.first else (sys.maxsize,)
        for definer in (one for one in definers if one in self.first and one is not header):
            certain = self.certain.get(definer)
            for one in definer.directives.macros.get(macro, ()):
                place = (*self.first[definer].place, one.start)
                is_certain = certain is not None and (*certain.place, one.start) < start
                if place < start:
                    earlier.append((place, OrderedDefinition(one, definer, is_certain)))
                elif place[: len(start)] != start:  # Not in a file that the header includes.
                    later.append(OrderedDefinition(one, definer, False))
        return [one for _, one in sorted(earlier, key=lambda pair: pair[0])], later

    def condition(self, header: Header) -> str | None:
        """Under which one of its files is read. An include guard tells that best."""
        if header in self.certain or header not in self.first:
            return None
        tests = (one.condition for one in self.first[header].branches if not one.is_guard)
        return header.guard_test or all_of(*tests)


class OrderedDefinition(NamedTuple):
    definition: MacroDefinition
    header: Header
    is_read: bool  # Its file is surely read by then.


def _first_inclusions(headers: Sequence[Header], certainly: bool) -> dict[Header, Inclusion]:
    found: dict[Header, Inclusion] = {}
    pending = [(header, Inclusion((index,), ())) for index, header in enumerate(headers)][::-1]
    while pending:
        header, inclusion = pending.pop()
        if header in found:
            continue
        found[header] = inclusion
        for line in reversed(header.directives.includes):
            if line.header in header.includes and not (certainly and line.branches):
                inner = Inclusion((*inclusion.place, line.end), inclusion.branches + line.branches)
                pending.append((header.includes[line.header], inner))
    return found


Find = Callable[[str, Header], Header | None]  # From an #include's spelling, and its file.


class IncludeGraph:
    """Holds some headers, and all that they include.

    The includes of `source_files` are followed too, but no other file can see their macros.
    Generated code includes the headers of `through` before all others.
    """

    def __init__(
        self,
        headers: Iterable[Header],
        find: Find,
        source_files: Iterable[Header] = (),
        through: Sequence[Header] = (),
    ) -> None:
        self.headers = list(dict.fromkeys([*through, *headers]))
        self.through = through
        self._find = find
        self.definers: dict[str, list[Header]] = {}
        self.includers: dict[Header, list[Header]] = {}
        self.bodies: list[tuple[str, str]] = []  # Of every macro, with its name.
        self.popped_anywhere: set[str] = set()  # By `_Pragma`, whose place is not followed.
        self._reaching: dict[tuple[Header, bool], dict[Header, bool]] = {}
        self._lines: dict[tuple[Header, Header], list[IncludeLine]] = {}
        self._seen = set(self.headers)
        for file in source_files:
            for spelling in included_by(file.source.text):
                self._link(file, spelling)
        for header in self.headers:  # The list grows.
            self.popped_anywhere.update(_POP_OPERATOR.findall(header.source.text))
            for _, spelling, macro, body in _includes_and_macros(header.source.text):
                if macro:
                    self.bodies.append((macro, body))
                    definers = self.definers.setdefault(macro, [])
                    if header not in definers[-1:]:
                        definers.append(header)
                elif included := spelling and self._link(header, spelling):
                    self.includers.setdefault(included, []).append(header)
        self.order = ReadingOrder(through)

    def _link(self, includer: Header, spelling: str) -> Header | None:
        included = self._find(spelling, includer)
        if included is None:
            includer.missing.append(spelling)
            return None
        includer.includes[spelling] = included
        if included not in self._seen:
            self._seen.add(included)
            self.headers.append(included)
        return included

    def lines_to(self, includer: Header, target: Header) -> list[IncludeLine]:
        """The #includes that lead to a file. One has `MAYBE` if there is an #if further on."""
        if (includer, target) not in self._lines:
            lines = self._lines[includer, target] = []
            for line in includer.directives.includes if self.reaches(includer, target) else ():
                first = includer.includes.get(line.header)
                if first and self.reaches(first, target):
                    is_certain = self.reaches(first, target, certainly=True)
                    lines.append(line if is_certain else line._replace(branches=MAYBE))
        return self._lines[includer, target]

    def precedes(self, first: Header, part: Header) -> bool:
        """Whether `part` is included, and always after `first`, so that it may rely on that."""
        includers = self.includers.get(part, [])
        for includer in includers:
            end = min((line.end for line in self.lines_to(includer, part)), default=0)
            if not any(
                one.end < end and not one.branches for one in self.lines_to(includer, first)
            ):
                return False
        return bool(includers)

    def reaching(self, target: Header) -> list[Header]:
        """The file, and all that include it at any depth."""
        return [header for header in self.headers if self.reaches(header, target)]

    def reaches(self, includer: Header, target: Header, *, certainly: bool = False) -> bool:
        """Whether one file includes another, at any depth; if `certainly`, under no #if."""
        known = self._reaching.setdefault((target, certainly), {target: True})
        pending, seen = [includer], {includer}
        while pending and includer not in known:
            header = pending.pop()
            for included in header.certain_includes if certainly else header.includes.values():
                if known.get(included):
                    known[includer] = known[header] = True
                elif included not in known and included not in seen:
                    seen.add(included)
                    pending.append(included)
        if includer not in known:
            known.update(dict.fromkeys(seen, False))
        return known[includer]


def included_by(text: str) -> list[str]:
    """What its #includes name, with the quotes or angle brackets."""
    return [spelling for _, spelling, _, _ in _includes_and_macros(text) if spelling]


@lru_cache(maxsize=4096)  # `audit --since` reads most headers for two revisions.
def _includes_and_macros(text: str) -> list[tuple[str, str, str, str]]:
    """Its #includes and macros. Comments are slow to pass, so it stops at the last candidate."""
    end = max((found.end() for found in _MAY_BE_ONE.finditer(text)), default=0)
    return _INCLUDE_OR_MACRO.findall(text, 0, end)
