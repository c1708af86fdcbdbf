"""Whether an #if means in a generated file what it means in its header."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from enumsmith.csource.directives import MacroDefinition
from enumsmith.csource.includes import Header, IncludeGraph
from enumsmith.csource.source_file import SourceFile
from enumsmith.csource.tokens import IfBranch, lex, spell
from enumsmith.diagnostics import quote

_WORD = re.compile(r"[\w$]+")
_DEFINED = re.compile(r"\bdefined[ (]+[\w$]+")
_COMPUTED_INCLUDE = re.compile(r"\n[ \t]*#[ \t]*include[ \t]+[A-Z_]")
_DEPENDS_ON_FILE = re.compile(
    r"\b__(?:LINE|FILE|FILE_NAME|COUNTER|INCLUDE_LEVEL|TIMESTAMP)__\b"
    r"|\b__has_include_next\b|\b__has_(?:include|embed)\b(?!\s*\(\s*<)"
)


class Setter(NamedTuple):
    """A header that changes a condition's macro, and that the condition's file does not include."""

    macro: str
    header: Header
    may_come_first: bool  # As a config.h does, which each source file includes before all else.


class Conditions:
    """`bodies` are those of every macro, each with its name."""

    def __init__(self, graph: IncludeGraph, bodies: list[tuple[str, str]]) -> None:
        self.graph = graph
        self.bodies: dict[str, list[str]] = {}
        for name, body in bodies:
            self.bodies.setdefault(name, []).append(body)
        self._macros_behind = cache(self._find_macros_behind)
        self._pasted = cache(self._find_pasted)
        self._local_word = cache(self._find_local_word)
        self.may_include = cache(self._find_include)

    def why_changed(self, branch: IfBranch, header: Header, file: SourceFile) -> str | None:
        """Why the condition may mean something else after the #include of its own file."""
        if word := self._local_word(branch.condition):
            return f"its condition uses {quote(word)}, which depends on the file it stands in"
        if any(branch.condition.lstrip("!") == f"defined({one})" for one in file.directives.marks):
            return None
        words = " ".join([branch.condition, *self._pasted(branch.condition)])
        for macro in self._macros_behind(words):
            if file.last_change(macro) >= branch.start or self._is_set_later(macro, header, branch):
                return f"its condition uses the macro {quote(macro)}, which is changed later"
        return None

    def setters(self, condition: str, header: Header) -> Iterator[Setter]:
        """Also those of the macros on which the condition's own depend."""
        pending, seen = [condition, *self._pasted(condition)], set()
        first = self.graph.order.first  # Generated code includes these before all others.
        while pending:
            text = pending.pop()
            # A header only stands in for a compiler that lacks `__has_feature` or its kin.
            for macro in (word for word in _WORD.findall(text) if not word.startswith("__has_")):
                if macro in seen or macro not in self.graph.definers:
                    continue
                seen.add(macro)
                definers = self.graph.definers[macro]
                inside = [one for one in definers if one in first or self.may_include(header, one)]
                own = [d for one in inside for d in one.directives.macros.get(macro, ())]
                pending += [branch.condition for d in own for branch in d.branches]
                pending += [d.text for d in own if d.text]
                known = {_text(d) for d in own if _is_unconditional(d, macro)}
                if not own and macro in _WORD.findall(_DEFINED.sub("", text)):
                    known.add("0")  # That is what an #if makes of a name that is no macro.
                is_fixed = any(not d.branches for d in own)
                for definer in (one for one in definers if one not in inside):
                    if changes := {_text(d) for d in definer.final_definitions(macro)} - known:
                        yield Setter(macro, definer, changes != {None} and not is_fixed)

    def _find_include(self, header: Header, definer: Header) -> bool:
        """Whether one may include the other, also by an #include that we could not follow."""
        if self.graph.reaches(header, definer):
            return True
        files = [header, *header.reached]
        missing = {os.path.basename(name[1:-1]) for file in files for name in file.missing}
        return any(_COMPUTED_INCLUDE.search(file.source.text) for file in files) or any(
            os.path.basename(one.path) in missing for one in self.graph.reaching(definer)
        )

    def _find_macros_behind(self, condition: str) -> list[str]:
        """Those that a condition names, and those that they use."""
        seen, found, pending = set(), [], [condition]
        while pending:
            for word in _WORD.findall(pending.pop()):
                if word not in seen and word in self.bodies:
                    seen.add(word)
                    found.append(word)
                    pending += self.bodies[word]
        return found

    def _find_pasted(self, condition: str) -> list[str]:
        """The macros whose names `##` may form, as `HAS(ZLIB)` forms `HAS_ZLIB`."""
        macros = self._macros_behind(_DEFINED.sub("", condition))
        bodies = " ".join(body for macro in macros for body in self.bodies[macro])
        if "##" not in bodies:
            return []
        words = tuple({*_WORD.findall(f"{condition} {bodies}")})
        affixes = {"", *words}
        return [
            name
            for name in self.graph.definers
            if name.startswith(words)
            and name not in affixes
            and any(affixes.issuperset(name.split(word, 1)) for word in words)
        ]

    def _find_local_word(self, condition: str) -> str | None:
        """One that gives a condition another meaning in another file."""
        evaluated = _DEFINED.sub("", condition)
        bodies = (body for macro in self._macros_behind(evaluated) for body in self.bodies[macro])
        found = _DEPENDS_ON_FILE.search("\n".join([evaluated, *bodies]))
        return found[0] if found else None

    def _is_set_later(self, macro: str, header: Header, branch: IfBranch) -> bool:
        definers = self.graph.definers.get(macro, ())
        for definer in definers:
            lines = self.graph.lines_to(header, definer) if definer is not header else []
            if lines and definer.is_read_once:
                lines = lines[:1]
            if lines and lines[-1].end > branch.start and definer.final_definitions(macro):
                return True
        earlier, later = self.graph.order.definitions(macro, definers, header)
        setters = {one.header for one in earlier}
        for definition, definer, _ in later:
            is_default = any(one.condition == f"!defined({macro})" for one in definition.branches)
            lasts = definer in setters or definer.final_definitions(macro)
            if lasts and not (is_default and any(one.is_read for one in earlier)):
                return True
        return False


def _text(definition: MacroDefinition) -> str | None:
    return definition.text and spell(lex(definition.text))


def _is_unconditional(definition: MacroDefinition, macro: str) -> bool:
    """A default counts, since the macro is then defined in any case."""
    return all(branch.condition == f"!defined({macro})" for branch in definition.branches)
