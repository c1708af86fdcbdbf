"""The headers that generated code includes to reach the scanned enums, and what it sees in them.

An umbrella is a header through which a library wants its other headers to be included.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from enumsmith.csource import constants
from enumsmith.csource.directives import DEFINED, ErrorLine
from enumsmith.csource.functions import FunctionFinder
from enumsmith.csource.header_reader import HeaderReader
from enumsmith.csource.includes import Header, IncludeGraph
from enumsmith.csource.source_file import condition
from enumsmith.csource.tokens import lex
from enumsmith.diagnostics import Report, counted, whole_file
from enumsmith.model import DeclaredFunction, HeaderPath, Output, Setting, all_of
from enumsmith.schema import rules
from enumsmith.schema.header_finder import HeaderFinder
from enumsmith.schema.language import output_path
from enumsmith.schema.scan_errors import schema_line
from enumsmith.schema.scanned_enum import FoundEnum, Reach
from enumsmith.schema.shapes import Fields
from enumsmith.workspace.paths import in_text

_ERROR_DIRECTIVE = re.compile(r"#[ \t]*error")


class _Refusal(NamedTuple):
    """An #error that stops a direct #include of its header."""

    line: ErrorLine
    umbrella: Header
    is_sure: bool  # No build of the user's is likely to get past it.


class OutputIncludes:
    """`top` holds the schema's own keys."""

    def __init__(self, top: Fields, finder: HeaderFinder, reader: HeaderReader) -> None:
        self.top = top
        self.finder = finder
        self.reader = reader
        self.graph = graph = reader.graph
        self._path_to = path_to = cache(finder.path_to)
        self._includers = cache(lambda header: frozenset(map(path_to, graph.reaching(header))))
        self._for_enums: dict[HeaderPath, Header] = {}
        self._by_key: list[tuple[HeaderPath, Header]] = []  # Those that an `includes` names.
        self._seen = graph.headers
        self._linked = set(graph.headers)  # Those whose includes were followed.

    def reach(self, found: FoundEnum, report: Report) -> Reach:
        through, headers = self.graph.through, list(self.graph.through)
        # An #include that was not followed may lead to its header. If not, our own does no harm.
        for header in (one for one in found.headers if one not in self.graph.order.first):
            if not (through and self._refusal(header)):
                headers.append(header)
        for header in headers:
            self._for_enums[path := self._path_to(header)] = header
            if problem := rules.portable(path.path):
                message = f"the name of this header {problem[0]}"
                report.error(whole_file(header.source.name), message, "rename it")
        settings = tuple(
            Setting(at, macro, self._path_to(header), self._includers(header), may_come_first)
            for at, (macro, header, may_come_first) in found.setters
        )
        outputs = frozenset(name for one in found.headers for name in self._included_outputs(one))
        return Reach(tuple(map(self._path_to, headers)), settings, outputs)

    def _included_outputs(self, header: Header) -> Iterator[str]:
        """By their names alone, since a build's include path may lead to them from anywhere."""
        for name in map(os.path.basename, self.finder.outputs_for(header)):
            includers = self._by_unread_include.get(name, ())
            if any(self.graph.reaches(header, one) for one in includers) and header.is_read_once:
                yield in_text(name)

    @cached_property
    def _by_unread_include(self) -> dict[str, list[Header]]:
        found: dict[str, list[Header]] = {}
        for header in self.graph.headers:
            for spelling in header.missing:
                found.setdefault(os.path.basename(spelling[1:-1]), []).append(header)
        return found

    def read_the_rest(self) -> list[Header]:
        """Gives all files. Those of an output's `includes` count only for their functions."""
        for output in self.top.get("outputs", []):
            path = output_path(self.top, output.name)
            for name in output.fields.values("includes"):
                if header := self.finder.included_by_output(name, path):
                    self._by_key.append((HeaderPath(name, False), header))
        more = (header for _, header in self._by_key if header not in self._linked)
        others = IncludeGraph(more, self.finder.included).headers
        self._seen = list(dict.fromkeys([*self.graph.headers, *others]))
        return self._seen

    def functions(self, wanted: dict[str, set[str]]) -> list[DeclaredFunction]:
        finder, found = FunctionFinder(self.reader, wanted), []
        included = [*self._for_enums.items(), *self._by_key]
        for header in self._seen if wanted else ():
            if not (functions := list(finder.in_header(header))):
                continue
            own = {path: one for path, one in included if self.graph.reaches(one, header)}
            is_certain = all(self.graph.reaches(h, header, certainly=True) for h in own.values())
            for function in functions:
                test = all_of(None if is_certain else header.guard_test, function.condition)
                found.append(function._replace(includers=frozenset(own), condition=test))
        return found

    def advice_to_scan(self, headers: Sequence[Header]) -> str:
        """For headers that the scanned ones only include."""
        entries = [*self.top.get("scan").values("paths"), *map(self.finder.entry_for, headers)]
        advice = f"write {schema_line('paths', entries)}"
        refusals = filter(None, map(self._refusal, headers))
        if not self.graph.through and (refusal := next(refusals, None)):
            advice += f" and {schema_line('through', [self.finder.entry_for(refusal.umbrella)])}"
        return advice

    def check_umbrellas(self, outputs: Sequence[Output], report: Report) -> None:
        """Tells once of each that the outputs would need."""
        by_umbrella: dict[Header, dict[Header, _Refusal]] = {}
        for output in (output for output in outputs if output.includes_only_enum_headers):
            paths = dict.fromkeys(path for enum in output.enums for path in enum.headers)
            included = [self._for_enums[path] for path in paths if path in self._for_enums]
            for place, header in enumerate(included):
                if refusal := self._refusal(header, included[:place]):
                    by_umbrella.setdefault(refusal.umbrella, {})[header] = refusal
        for umbrella, refusals in by_umbrella.items():
            header, first = next(iter(refusals.items()))
            message = "this header does not let generated code include it"
            if len(refusals) > 1:
                message += f"; the same goes for {counted(len(refusals) - 1, 'more header')}"
            hint = f"add to 'scan': {schema_line('through', [self.finder.entry_for(umbrella)])}"
            tell = report.error if first.is_sure else report.warning
            tell(header.source.at_offset(first.line.start), message, hint)

    def _refusal(self, header: Header, earlier: Sequence[Header] = ()) -> _Refusal | None:
        """`earlier` are the headers that are included before it."""
        if header in self.graph.order.first or not _ERROR_DIRECTIVE.search(header.source.text):
            return None
        is_read = any(self.graph.reaches(one, header) for one in earlier)
        for line in header.directives.errors:
            test = condition(line.branches) or ""
            macros = [first or second for _, first, second in DEFINED.findall(test)]
            if not macros or (is_read and _is_guarded(header, line)) or not _holds_undefined(test):
                continue
            if any(self._may_be_defined(macro, [*earlier, header]) for macro in macros):
                continue
            named = self._named_in(line, header)
            definers = (one for macro in macros for one in self.graph.definers.get(macro, ()))
            umbrellas = (one for one in (*named, *definers) if self._includes(one, header))
            umbrella = next(umbrellas, None)
            # A second macro is mostly one that the library's own build defines.
            is_sure = self.finder.is_installed(header) or bool(umbrella and len(macros) == 1)
            if advised := umbrella or next(iter(named), None):
                return _Refusal(line, advised, is_sure)
        return None

    def _may_be_defined(self, macro: str, included: Sequence[Header]) -> bool:
        definers = [h for h in self.graph.definers.get(macro, ()) if h.final_definitions(macro)]
        return macro in self.reader.given or any(
            self.graph.reaches(header, definer) for definer in definers for header in included
        )

    def _named_in(self, line: ErrorLine, header: Header) -> list[Header]:
        """The other headers that its message names."""
        names = re.findall(r"[\w/.+-]+\.h(?:h|pp|xx)?\b", line.text)
        names = [name for name in names if os.path.basename(name) != os.path.basename(header.path)]
        return [*filter(None, (self.finder.near(name, header) for name in names))]

    def _includes(self, umbrella: Header, header: Header) -> bool:
        if umbrella not in self._linked:
            IncludeGraph([umbrella], self.finder.included)
        return header in umbrella.reached


def _is_guarded(header: Header, line: ErrorLine) -> bool:
    """Whether a second #include of the header passes over the line."""
    found = header.directives
    return header.is_read_once and all(
        found.macros[one][0].start < line.start for one in found.guards
    )


def _holds_undefined(test: str) -> bool:
    """Whether a condition holds if none of the macros that it asks about is defined."""
    with suppress(constants.NotConstant):
        tokens = lex(DEFINED.sub(r"\1 0", test))
        return bool(constants.evaluate(tokens, lambda name: None, lambda tokens: None).number)
    return False
