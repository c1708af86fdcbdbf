"""The files that `audit` or `import` was given, the headers that they include, and their enums.

`VisibleEnums` finds the one that a table belongs to: by its members, its type or its labels.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from enumsmith.csource import directives
from enumsmith.csource.enumerator_names import name_suffixes, normalised
from enumsmith.csource.header_reader import HeaderReader
from enumsmith.csource.includes import Header, IncludeGraph, IncludeResolver, shared_folders
from enumsmith.csource.input_files import is_cpp, is_header, source_on_disk
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Note, Scope, condition
from enumsmith.csource.syntax import QualifiedName
from enumsmith.csource.tokens import Token, Tokens, lex
from enumsmith.diagnostics import Error, Source, quote
from enumsmith.lists.comments import line_before
from enumsmith.tables.preprocessor import Preprocessor
from enumsmith.tables.reader import CodeFile, read_code, type_name
from enumsmith.tables.table import Table

_CPP_PHRASE = re.compile(
    r"\b(?:namespace[\s\w:]*\{|enum\s+(?:class|struct)\s|template\s*<|class(?:\s+\w+){1,2}\s*[:{]"
    r"|using\s+\w+\s*[=\s]|(?:public|private)\s*:|constexpr\b|static_cast\b|enum\s+\w+\s*:\s*[a-z])"
    r"|(?<!gnu)::\w"
)
_LIST = re.compile(r"(^|_)(LIST|ENTRIES|MEMBERS|ENUMS|ENUMERATORS|VALUES|TABLE)$|^FOR_?EACH")
_MOST_CANDIDATES = 2000

ReadFile = Callable[[Path], Source | None]


class SourceTree:
    """An #include may also mean one of `project_files`, or any file that `read` gives."""

    def __init__(
        self,
        sources: Sequence[Source],
        project_files: Iterable[Path],
        preprocessor: Preprocessor,
        read: ReadFile = source_on_disk,
    ) -> None:
        self.preprocessor = preprocessor
        self._read = read
        self._by_path: dict[str, Header | None] = {}
        self.files: dict[Source, Header] = {}
        self.too_large: list[Error] = []
        for source in sources:
            self._add(os.path.abspath(source.name), source)
        known = dict.fromkeys([*self._by_path, *sorted(map(str, project_files))])
        self._resolver = IncludeResolver(
            preprocessor.include_dirs, lambda path: self._open(path) is not None, known
        )
        headers = [file for file in self.files.values() if is_header(file.path)]
        others = [file for file in self.files.values() if not is_header(file.path)]
        self.graph = IncludeGraph(headers, self._included, others)
        self.text_macros = {name for name, body in self.graph.bodies if '"' in body or "#" in body}
        self._reader = cache(lambda cpp: HeaderReader(self.graph, preprocessor.predefined, cpp))
        self.is_cpp = cache(_is_cpp)
        self.enums_in = cache(self._enums_in)
        self.enums_with = cache(self._enums_with)
        self._compiled_macros = cache(self._ask_preprocessor)
        self._enums_by_word = cache(lambda file: _by_word(self.enums_in(file)))

    def is_of_an_enum(self, word: str) -> bool:
        """Whether a header has an enum with this name, tag or enumerator."""
        files = self._headers_by_word.get(word, ())
        return any(word in self._enums_by_word(file) for file in files)

    def _enums_with(self, word: str) -> list[EnumDecl]:
        files = self._headers_by_word.get(word, ())
        return [enum for file in files for enum in self._enums_by_word(file).get(word, ())]

    @cached_property
    def _headers_by_word(self) -> dict[str, list[Header]]:
        """The headers in which each word may belong to an enum. Most need never be parsed."""
        found: dict[str, list[Header]] = {}
        for file in (file for file in self.graph.headers if is_header(file.path)):
            words = self._reader(True).written_words(file)
            for word in self._enums_by_word(file) if words is None else words:
                found.setdefault(word, []).append(file)
        return found

    def _add(self, path: str, source: Source | None) -> None:
        self._by_path[path] = None
        try:
            if source:
                self._by_path[path] = self.files[source] = Header(path, source)
        except Error as failure:
            self.too_large.append(failure)

    def _open(self, path: str) -> Header | None:
        if path not in self._by_path:
            self._add(path, self._read(Path(path)))
        return self._by_path[path]

    def _included(self, spelling: str, includer: Header) -> Header | None:
        path = self._resolver.resolve(spelling, includer.path)
        return self._open(path) if path else None

    def _enums_in(self, file: Header, cpp: bool = False) -> list[EnumDecl]:
        """With `cpp`, even a file that looks like C is read as C++."""
        if not self._reader(True).may_have_enums(file):
            return []
        try:
            return _with_lists_suspected(self._reader(cpp or self.is_cpp(file)).read(file).enums)
        except Error as failure:
            self.too_large.append(failure)
            return []

    def compiled_enums_in(self, file: Header) -> list[EnumDecl]:
        """With the preprocessor's help, if it has any to give."""
        with suppress(Error):
            if macros := self._compiled_macros(file):
                return self._reader(self.is_cpp(file)).enums_under(file, macros)
        return self.enums_in(file)

    def code_of(self, file: Header, text: str, *, preprocess: bool = False) -> CodeFile:
        """`text` has spaces for what need not be read. Raises Error if the file is too large."""
        macros = self._compiled_macros(file) if preprocess else {}
        code = read_code(self._reader(self.is_cpp(file)), file, text, macros)
        if not macros:
            _with_lists_suspected(code.enums)
        return code

    def _ask_preprocessor(self, file: Header) -> dict[str, str]:
        """Less the macros that the file changes, whose last text need not be the one in force."""
        found = (folder for one in (file, *file.reached) for _, folder in one.include_dirs())
        folders = list(dict.fromkeys(found))
        macros = self.preprocessor.macros(file.source, self.is_cpp(file), folders)
        if not (macros or self.is_cpp(file)) and is_header(file.path):
            macros = self.preprocessor.macros(file.source, True, folders)  # It may include C++.
        own = file.directives.macros
        changed = {name for name in own if any(one.text is None for one in own[name])}
        return {name: text for name, text in macros.items() if name not in changed}


def _by_word(enums: Iterable[EnumDecl]) -> dict[str, list[EnumDecl]]:
    """By name, tag and enumerator."""
    found: dict[str, list[EnumDecl]] = {}
    for enum in enums:
        for word in {enum.name, enum.tag, *enum.by_name} - {""}:
            found.setdefault(word, []).append(enum)
    return found


def _is_cpp(file: Header) -> bool:
    """By its suffix, or else by C++ that stands under no test of `__cplusplus`."""
    if (by_name := is_cpp(file.path)) is not None:
        return by_name
    marks = [Token("C++", found.start()) for found in _CPP_PHRASE.finditer(file.outline.code)]
    in_order = sorted([*file.outline.directives, *marks], key=lambda token: token.start)
    tokens, found = directives.strip(in_order)
    if any("." not in line.header and not line.branches for line in found.includes):
        return True  # Such as <vector>.
    conditions = (condition(token.branches) or "" for token in tokens if token.text == "C++")
    return any("__cplusplus" not in test for test in conditions)


def _with_lists_suspected(enums: list[EnumDecl]) -> list[EnumDecl]:
    """A last name in capitals may be a macro, from a header that was not read."""
    for enum in enums:
        for last in enum.members[-1:]:
            if not enum.why_incomplete and _looks_like_a_list(last, enum.members[-3:-1]):
                reason = f"{quote(last.name)} may be a macro that hides members"
                enum.why_incomplete = Note(last.at, reason)
    return enums


def _looks_like_a_list(last: MemberDecl, before: list[MemberDecl]) -> bool:
    """Whether it is in capitals, and alone, or named like a list and unlike those before it."""
    if not last.name.isupper() or last.notation != "counted":
        return False
    start = last.name.partition("_")[0] if "_" in last.name else ""
    has_its_like = all(one.name.isupper() and one.name.startswith(start) for one in before)
    return not before or (bool(_LIST.search(last.name)) and not has_its_like)


class VisibleEnums:
    """The enums that one file may mean. Those of `preprocessed` are read with the preprocessor."""

    def __init__(
        self, tree: SourceTree, file: CodeFile, preprocessed: Collection[Source] = ()
    ) -> None:
        self.tree = tree
        self.file = file
        self.header = tree.files[file.source]
        self._read_again = {file.source, *preprocessed}
        others = (tree.files[source] for source in preprocessed if source is not file.source)
        again = (enum for other in others for enum in tree.compiled_enums_in(other))
        self._enums_by_word = _by_word([*file.enums, *again])

    def of_table(self, table: Table) -> EnumDecl | None:
        kind, members = type_name(table.type), [row.key for row in table.rows]
        found = self.by_members(table.scope, members, kind)
        if not found and (aliases := self.file.aliases):
            plain = [(*aliases.get(member[0], member[:1]), *member[1:]) for member in members]
            found = self.by_members(table.scope, plain)
        named = None if found else self.by_type(table.scope, kind)
        return found or (named if named and (named.why_incomplete or not members) else None)

    def by_members(
        self, scope: Scope, members: Sequence[QualifiedName], kind: QualifiedName | None = None
    ) -> EnumDecl | None:
        """The nearest enum that has these members, as code in `scope` would name them."""
        for seen in self._scopes(scope) if members else ():
            for candidates in self._near(members[0][-1]):
                ranked = [(rank, e) for e in candidates if (rank := _rank(e, seen, members, kind))]
                if ranked:
                    return max(ranked, key=lambda pair: pair[0])[1]
        return None

    def by_type(self, scope: Scope, kind: QualifiedName | None) -> EnumDecl | None:
        if not kind:
            return None
        for seen in self._scopes(scope):
            for candidates in self._near(kind[-1]):
                named = [e for e in candidates if kind[-1] in (e.name, e.tag)]
                if visible := [e for e in named if _reaches(seen, kind[:-1], e.scope.path)]:
                    return max(visible, key=lambda e: len(e.scope.path))
        return None

    def by_labels(self, spelt_as: Iterable[str]) -> EnumDecl | None:
        """The one enum, here or in a header that the file includes, that most of them spell."""
        labels = {normalised(text) for text in spelt_as if text}
        included = dict.fromkeys(self.header.includes.values()) if len(labels) > 2 else ()
        fits = []
        for enum in [*self.file.enums, *(e for one in included for e in self.tree.enums_in(one))]:
            if len(labels) / 2 <= len(enum.members) <= len(labels) * 2 + 2:
                endings = [name_suffixes(member.name) for member in enum.members]
                spelt = sum(not labels.isdisjoint(own) for own in endings)
                spelt = min(spelt, len(labels & {ending for own in endings for ending in own}))
                if spelt > 2 and spelt * 3 >= len(labels) * 2 and spelt * 2 >= len(enum.members):
                    fits.append((spelt, enum))
        best = [enum for spelt, enum in fits if spelt == max(fit[0] for fit in fits)]
        return best[0] if len(best) == 1 else None

    def field_types(self, name: str) -> list[Tokens]:
        """The types of the fields with this name: in the file, or else in its headers."""
        if name in self.file.field_types:
            return self.file.field_types[name]
        declaration = re.compile(rf" {re.escape(name)}(?: ?: ?\d+)?;")
        return [
            lex(line_before(text, found.start()))
            for text in (header.source.text for header in self.header.reached)
            for found in declaration.finditer(text)
        ]

    def _near(self, word: str) -> Iterator[list[EnumDecl]]:
        """The enums with this word, in groups, from the nearest.

        Those of headers that the file does not include count only if there is no other.
        """
        known = self.tree.enums_with(word)[:_MOST_CANDIDATES]
        known = [enum for enum in known if enum.file.source not in self._read_again]
        known += self._enums_by_word.get(word, [])
        seen = [enum for enum in known if self._is_seen(enum.file.source)]
        by_distance: dict[int, list[EnumDecl]] = {}
        for enum in seen or known:
            shared = shared_folders(self.file.source.name, enum.file.source.name)
            by_distance.setdefault(-shared, []).append(enum)
        return (by_distance[distance] for distance in sorted(by_distance))

    def _is_seen(self, source: Source) -> bool:
        return source is self.file.source or self.tree.files[source] in self.header.reached

    def _scopes(self, scope: Scope) -> Iterator[Scope]:
        """The scope, and then those that using-directives and base classes open to it."""
        yield scope
        for depth in range(len(scope.path), -1, -1):
            for name in self.file.visible_scopes.get(scope.path[:depth], ()):
                yield from (Scope(scope.path[:outer] + name) for outer in range(depth, -1, -1))


def _reaches(scope: Scope, qualifiers: QualifiedName, home: QualifiedName) -> bool:
    """Whether `qualifiers::name`, written in `scope`, can find a name declared in `home`."""
    cut = len(home) - len(qualifiers)
    return cut >= 0 and home[cut:] == qualifiers and scope.path[:cut] == home[:cut]


def _rank(
    enum: EnumDecl, scope: Scope, members: Sequence[QualifiedName], kind: QualifiedName | None
) -> tuple[int, ...] | None:
    if not all(member[-1] in enum.by_name for member in members):
        return None
    qualifiers = members[0][:-1]
    homes = [enum.path, (*enum.scope.path, enum.tag)] + [enum.scope.path] * (enum.kind != "class")
    visible = any(_reaches(scope, qualifiers, home) for home in homes)
    typed = kind is not None and kind[-1] in (enum.name, enum.tag)
    # A using-directive, an alias or a base class can bring in what the scopes do not.
    named = bool(qualifiers) and any(home[-1:] == qualifiers[-1:] for home in homes)
    if visible or typed or named:
        return typed, visible, len(enum.scope.path)
    return None
