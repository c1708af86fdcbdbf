"""A schema's `regions`: the files that have markers, and what each region asks of its enum."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from enumsmith import naming
from enumsmith.csource.input_files import MOST_MEGABYTES, is_c_or_cpp
from enumsmith.diagnostics import Error, Position, Report, Source, quote
from enumsmith.model import Enum, Jinja, MarkedFile, Member, Region
from enumsmith.schema import markers
from enumsmith.schema.language import output_names, output_path
from enumsmith.schema.markers import MarkerPair
from enumsmith.schema.shapes import Fields
from enumsmith.workspace import banner, git, paths
from enumsmith.workspace.files import (
    SCHEMA_SUFFIXES,
    Exclusions,
    decode_source,
    read_bytes,
    searchable,
)
from enumsmith.workspace.views import DiskView, PathMatcher

# A template holds the markers of its output, and a patch those of other files.
QUOTING_SUFFIXES = (".j2", ".jinja", ".jinja2", ".patch", ".diff", ".rej", ".orig", "~")
_SCHEMA = re.compile(
    r"(?ms)(?=.*^version: \W?1\W?\s*(?:#|$))(?=.*^(?:enums|scan):)(?=.*^(?:outputs|regions):)"
)


class UnresolvedFile(NamedTuple):
    path: Path
    source: Source
    content: bytes
    pairs: list[MarkerPair]

    def copies(self) -> "UnresolvedFile":
        """With only the regions that may write the members of another enum."""
        pairs = self.pairs if is_c_or_cpp(self.source.name) else []
        return self._replace(pairs=[pair for pair in pairs if pair.opener.verb == "generate"])

    def resolved(
        self, find_enum: Callable[[str, Position], Enum | None], report: Report
    ) -> MarkedFile:
        """Without the regions whose enums have an error."""
        regions = []
        for pair in self.pairs:
            if enum := find_enum(pair.opener.name, pair.opener.at):
                regions.append(_region(pair, enum, report))
        lines = sorted((marker.start, marker.end) for pair in self.pairs for marker in pair)
        return MarkedFile(self.path, self.source, self.content, lines, regions)


class MarkedFileFinder:
    """`top` holds the schema's own keys."""

    def __init__(self, top: Fields, view: DiskView, report: Report) -> None:
        self.keys: Fields = top.get("regions")
        self.view = view
        self.report = report
        schema = paths.located(top.at.source.name)
        self.folder = schema.parent
        self.excluded = Exclusions(map(paths.on_disk, self.keys.values("exclude")), self.folder)
        self.is_ignored = git.ignore_test(self._without_git)
        templates = (one.fields.get("template", "") for one in top.get("outputs", []))
        own = [schema, *(self.folder / paths.on_disk(name) for name in templates)]
        self._named: dict[str, bool] = {}  # Each file of `paths`, and whether one names just it.
        outputs = (output_path(top, name) for name in output_names(top))
        self.own = {os.path.realpath(path) for path in (*map(str, own), *outputs)}

    def files(self) -> list[UnresolvedFile]:
        """Each once, under the first name that leads to it."""
        matcher = PathMatcher(self.view, self.report, self._is_left_out)
        found: dict[str, UnresolvedFile] = {}
        for pattern, at in self.keys.located("paths"):
            named = os.path.normpath(self.folder / paths.on_disk(pattern))
            names = matcher.files(self.folder, pattern)
            if not (names or self.view.is_folder(Path(named))):
                hint = "a path is relative to the schema"
                self.report.error(at, f"found no file at {quote(pattern)}", hint)
            for name in names:
                self._named[name] = self._named.get(name) or name == named
                try:
                    content = searchable(self.view.name_to_read(name), MOST_MEGABYTES)
                    if markers.CLUE.encode() in content:
                        self._add(name, name == named, found)
                except Error as failure:
                    if not self._is_left_out(Path(name)):
                        place, message, *_ = failure.diagnostics[0]
                        self.report.error(place, message, "'exclude' it from 'regions'")
        return [file for file in found.values() if file.pairs]

    def has(self, name: str) -> bool:
        """Whether markers in a file would be read. `files` must have been called."""
        return name in self._named and not self._is_passed_over(name, self._named[name])

    def _is_passed_over(self, name: str, is_named: bool) -> bool:
        if os.path.realpath(name) in self.own or self.excluded.has_path(name):
            return True
        return not is_named and (name.endswith(QUOTING_SUFFIXES) or self._is_left_out(Path(name)))

    def _add(self, name: str, is_named: bool, found: dict[str, UnresolvedFile]) -> None:
        path, real = Path(name), os.path.realpath(name)
        if real in found or self._is_passed_over(name, is_named):
            return
        content = read_bytes(paths.shown(path), MOST_MEGABYTES, self.view.file_to_read(path))
        if banner.schema_of_template_output(content, path) and not banner.is_quoted(content):
            return
        source = decode_source(paths.shown(path), content, lenient=True)
        if is_named or not (name.endswith(SCHEMA_SUFFIXES) and _SCHEMA.match(source.text)):
            pairs = markers.pairs_in(source, self.report)
            found[real] = UnresolvedFile(paths.located(path), source, content, pairs)

    def _is_left_out(self, path: Path) -> bool:
        """A link is no way into what is left out."""
        if self.excluded.has_path(path) or self.is_ignored(path) or self.view.is_submodule(path):
            return True
        if not os.path.islink(path):
            return False
        real = Path(os.path.realpath(path))
        above = [one for one in (real, *real.parents) if not self.folder.is_relative_to(one)]
        return any(not os.path.islink(one) and self._is_left_out(one) for one in above)

    def _without_git(self, top: Path, failure: Error) -> None:
        self.report.warning(self.keys.at, f"files that git ignores are read too: {failure.message}")


def _region(pair: MarkerPair, enum: Enum, report: Report) -> Region:
    (at, verb, _, start, is_in_macro, _, fields), end = pair.opener, pair.closer.start
    if end < start:
        hint = "give each marker a line of its own; in a macro, write them as /* */"
        report.error(at, "this region ends on the line where it starts", hint)
    first = enum.members[0].at
    if first.source.name == at.source.name and at.line < first.line < pair.closer.at.line:
        message = f"this region holds {quote(enum.title)} itself, so it could never be stale"
        report.error(at, message, "put the markers around another list of its members")
    words = _words(enum, fields, report)
    matching = _matcher(enum, words, report)
    renamed = {
        member.identifier: word
        for key, word in fields.get("as", [])
        for member in matching(key.text, key.at)
    }
    excepted = set()
    for pattern, place in fields.located("except"):
        for member in matching(pattern, place):
            excepted.add(member.identifier)
            # An alias counts for its member, but a pattern such as *_LAST is not meant for that.
            if enum.is_type and "*" not in pattern and not member.sentinel:
                excepted.add(enum.by_word[member.canonical].identifier)
    return Region(
        at,
        start,
        end,
        enum,
        members=_members(enum, excepted),
        words=words,
        renamed=renamed,
        ordered=fields.get("ordered", verb == "generate"),
        row=_jinja(fields, "row"),
        head=_jinja(fields, "head"),
        name=Jinja(fields.place("name"), fields.get("name")) if "name" in fields else None,
        is_in_macro=is_in_macro,
    )


def _members(enum: Enum, excepted: set[str]) -> tuple[Member, ...]:
    """Two constants of a family may share a number by chance, so there one can stand for both."""
    by_number: dict[str, Member] = {}
    for member in enum.members:
        if not (member.sentinel or member.identifier in excepted):
            is_first = not member.same_as or enum.by_word[member.same_as].identifier in excepted
            if is_first and not (member.same_as and enum.is_type):
                by_number.setdefault(member.canonical, member)
    return tuple(by_number.values())


def _jinja(fields: Fields, key: str) -> Jinja | None:
    return Jinja(fields.place(key), "\n".join(fields.values(key))) if key in fields else None


def _words(enum: Enum, fields: Fields, report: Report) -> dict[str, str]:
    if "prefix" not in fields:
        return {member.identifier: member.word for member in enum.members}
    prefix, names = fields.get("prefix"), [member.identifier for member in enum.members]
    words = {name: naming.word(name, prefix, enum.name) for name in names}
    if not any(name.startswith(prefix) or words[name] != name for name in names):
        message = f"no enumerator of {quote(enum.title)} starts with {quote(prefix)}"
        report.error(fields.place("prefix"), message, f"the first is {quote(names[0])}")
    return words


def _matcher(
    enum: Enum, words: dict[str, str], report: Report
) -> Callable[[str, Position], list[Member]]:
    """Gives the members that a name or a pattern means. An enumerator wins over a word."""
    by_name = enum.by_word | {words[member.identifier]: member for member in enum.members}
    by_name |= {member.identifier: member for member in enum.members}

    def matching(pattern: str, at: Position) -> list[Member]:
        if "*" in pattern:
            found = [member for name, member in by_name.items() if fnmatchcase(name, pattern)]
        else:
            found = [by_name[pattern]] if pattern in by_name else []
        if not found:
            message = f"{quote(pattern)} matches no member of {quote(enum.title)}, at {enum.at}"
            report.unknown(at, message, pattern, by_name, "take it out of the marker")
        return found

    return matching
