"""Headers that a library lets its users include only through another, its umbrella header."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from enumsmith.csource import constants
from enumsmith.csource.directives import ErrorLine
from enumsmith.csource.includes import Header, IncludeGraph
from enumsmith.csource.source_file import condition
from enumsmith.csource.tokens import lex
from enumsmith.diagnostics import Report, counted, quote
from enumsmith.model import HeaderPath, Output
from enumsmith.schema.header_finder import HeaderFinder

_ERROR_DIRECTIVE = re.compile(r"#[ \t]*error")
_DEFINED = re.compile(r"defined ?(?:\( ?(\w+) ?\)|(\w+))")
_HEADER_NAME = re.compile(r"[\w/.+-]+\.h(?:h|pp|xx)?\b")


class _Refusal(NamedTuple):
    header: Header
    line: ErrorLine
    is_sure: bool  # No build of the user's is likely to get past it.


class UmbrellaCheck:
    """`given` are the macros that the schema defines."""

    def __init__(self, finder: HeaderFinder, graph: IncludeGraph, given: Collection[str]) -> None:
        self.finder = finder
        self.graph = graph
        self.given = given

    def run(
        self, outputs: Sequence[Output], headers: Mapping[HeaderPath, Header], report: Report
    ) -> None:
        """Tells once of each umbrella that the outputs would need."""
        refusals: dict[Header, dict[Header, _Refusal]] = {}
        for output in (output for output in outputs if output.includes_only_enum_headers):
            paths = dict.fromkeys(path for enum in output.enums for path in enum.headers)
            included = [headers[path] for path in paths if path in headers]
            for place, header in enumerate(included):
                if found := self._refusal(header, included[:place]):
                    refusals.setdefault(found[0], {})[header] = found[1]
        for umbrella, own in refusals.items():
            header, line, is_sure = next(iter(own.values()))
            others = f", nor do {counted(len(own) - 1, 'other')}" if len(own) > 1 else ""
            message = f"this header does not let generated code include it{others}"
            hint = f"add to 'scan': {quote(f'through: {self.finder.entry_for(umbrella)}')}"
            if umbrella in self.graph.order.first:
                hint = "no header of 'through' includes it, so name it in 'exclude'"
            tell = report.error if is_sure else report.warning
            tell(header.source.at_offset(line.start), message, hint)

    def umbrella_of(self, header: Header) -> Header | None:
        found = self._refusal(header, [])
        return found[0] if found else None

    def _refusal(self, header: Header, earlier: Sequence[Header]) -> tuple[Header, _Refusal] | None:
        """Also gives the umbrella. `earlier` are the headers that are included before it."""
        if header in self.graph.order.first or not _ERROR_DIRECTIVE.search(header.source.text):
            return None
        is_read = any(self.graph.reaches(one, header) for one in earlier)
        for line in header.directives.errors:
            test = condition(line.branches) or ""
            macros = [first or second for first, second in _DEFINED.findall(test)]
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
                return advised, _Refusal(header, line, is_sure)
        return None

    def _may_be_defined(self, macro: str, included: Sequence[Header]) -> bool:
        definers = (
            one for one in self.graph.definers.get(macro, ()) if one.final_definitions(macro)
        )
        return macro in self.given or any(
            self.graph.reaches(header, definer) for definer in definers for header in included
        )

    def _named_in(self, line: ErrorLine, header: Header) -> list[Header]:
        """The other headers that its message names."""
        names = _HEADER_NAME.findall(line.text)
        names = [name for name in names if os.path.basename(name) != os.path.basename(header.path)]
        return [*filter(None, (self.finder.near(name, header) for name in names))]

    def _includes(self, umbrella: Header, header: Header) -> bool:
        if umbrella not in self.graph.headers:
            IncludeGraph([umbrella], self.finder.included)  # It links the includes.
        return header in umbrella.reached


def _is_guarded(header: Header, line: ErrorLine) -> bool:
    """Whether a second #include of the header passes over the line."""
    found = header.directives
    is_after_guard = any(found.macros[guard][0].start < line.start for guard in found.guards)
    return is_after_guard or "pragma once" in header.source.text[: line.start]


def _holds_undefined(test: str) -> bool:
    """Whether a condition holds if none of the macros that it asks about is defined."""
    with suppress(constants.NotConstant):
        tokens = lex(_DEFINED.sub("0", test))
        return bool(constants.evaluate(tokens, lambda name: None, lambda tokens: None).number)
    return False
