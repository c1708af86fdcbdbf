"""Reads the files that may hold a table, and of the others only those that have its enum."""

import re
from collections.abc import Collection, Iterable, Sequence

from enumsmith.diagnostics import Error, Source
from enumsmith.importer import pairing, reader, skimming
from enumsmith.importer.audit import signs
from enumsmith.importer.audit.headers import Headers, VisibleMacros
from enumsmith.importer.survey import Surveyed, survey
from enumsmith.importer.syntax.compiler import Compiler
from enumsmith.importer.syntax.found import FoundEnum, FoundFile, Left
from enumsmith.importer.syntax.tokens import PLAIN_COMMENT, Tokens, lex
from enumsmith.importer.tables import FoundTable
from enumsmith.model.integers import INTEGER_TYPES

_ENUM = re.compile(r"enum\b[^;{}()]{0,200}\{([^{}]*)\}[^;{}]{0,200}")
_MACRO_FOR_MEMBERS = re.compile(r"#\s*include|^\s*\w+\s*\(|^\s*[A-Z_]+\s*$", re.MULTILINE)
# Not the C target's list, since loading that package would slow every audit.
_KEYWORDS = """
    enum class struct typedef const static inline constexpr extern volatile using sizeof static_cast
    signed unsigned char short int long bool true false size_t if else"""
_NO_NAMES = frozenset([*_KEYWORDS.split(), *INTEGER_TYPES])
_MOST_HEADERS = 20


def _words(declaration: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", PLAIN_COMMENT.sub("", declaration))) - _NO_NAMES


class Library:
    """A tree's headers, with what a glance at their text tells."""

    def __init__(self, sources: Sequence[Source], compiler: Compiler) -> None:
        self.compiler = compiler
        self.predefined = reader.predefined(compiler.defines)
        self.headers = Headers(source for source in sources if FoundFile(source).is_header)
        self.enum_texts: dict[Source, str] = {}
        self.by_word: dict[str, list[Source]] = {}
        self.opaque: set[Source] = set()  # A macro or an #include gives an enum's members.
        self._read: dict[tuple[Source, bool], FoundFile] = {}
        for source in self.headers.by_name.values():
            found = list(_ENUM.finditer(source.text))
            if found:
                self.enum_texts[source] = text = PLAIN_COMMENT.sub(
                    "", " ".join(f[0] for f in found)
                )
                for word in _words(text):
                    self.by_word.setdefault(word, []).append(source)
                if any(_MACRO_FOR_MEMBERS.search(PLAIN_COMMENT.sub("", f[1])) for f in found):
                    self.opaque.add(source)

    def read(self, source: Source, text: str, preprocess: bool) -> FoundFile:
        macros = VisibleMacros(self.headers, source, self.predefined)
        return reader.read(source, self.compiler, macros, preprocess=preprocess, skimmed=text)

    def declarations(self, source: Source, preprocess: bool) -> FoundFile:
        if (source, preprocess) not in self._read:
            # All that follows the last enum is of no use.
            end = max(found.end() for found in _ENUM.finditer(source.text)) + 1
            text = skimming.skim(source.text[:end], lambda body: False)
            try:
                self._read[source, preprocess] = self.read(source, text, preprocess)
            except Error:  # It is too large.
                self._read[source, preprocess] = FoundFile(source)
        return self._read[source, preprocess]


class _LazyIndex(pairing.EnumIndex):
    """For one file. `exact` are the headers to read with the preprocessor's help."""

    def __init__(self, file: FoundFile, library: Library, exact: Collection[Source]) -> None:
        super().__init__([file])
        self.library = library
        self.exact = exact
        self.loaded = {file.source}

    def _load(self, sources: Iterable[Source]) -> None:
        for source in sorted(set(sources) - self.loaded, key=lambda source: source.name):
            self.loaded.add(source)
            self.add(self.library.declarations(source, source in self.exact))

    def with_word(self, file: FoundFile, word: str) -> list[FoundEnum]:
        library = self.library
        if word not in self.enums or all(e.file is not file for e in self.enums[word]):
            reached, named = (
                library.headers.reached_from(file.source),
                library.by_word.get(word, []),
            )
            self._load(reached.intersection(named) or named[:_MOST_HEADERS])
            is_macro = word in library.headers.definitions or word in file.own_macros
            if word not in self.enums and not (named or is_macro) and not word.islower():
                self._load(reached & library.opaque)
        return super().with_word(file, word)

    def neighbours(self, file: FoundFile, labels: Sequence[str]) -> list[FoundEnum]:
        wanted = [pairing.squeezed(label) for label in labels[:12]]
        near = []
        for source in self.library.headers.included_by(file.source):
            text = self.library.enum_texts.get(source, "").replace("_", "").lower()
            if text and 2 * sum(label in text for label in wanted) > len(wanted):
                near.append(source)
        self._load(near)
        return [
            e for other in self.files if other is file or other.source in near for e in other.enums
        ]

    def field_types(self, file: FoundFile, name: str) -> list[Tokens]:
        if name in file.field_types:
            return file.field_types[name]
        declaration = re.compile(rf" {re.escape(name)}(?: ?: ?\d+)?;")
        return [
            lex(source.text[source.text.rfind("\n", 0, found.start()) + 1 : found.start()])
            for source in self.library.headers.reached_from(file.source)
            for found in declaration.finditer(source.text)
        ]


def tables(source: Source, library: Library) -> Surveyed:
    """Raises Error if the file is too large."""
    macros = {found[1] for found in re.finditer(r'define (\w+)[^\n]*["#]', source.text)}
    words = {word for found in _ENUM.finditer(source.text) for word in _words(found[0])}
    known = signs.Known(
        lambda name: name in macros or library.headers.may_be_text(name),
        lambda name: name in words or name in library.by_word,
    )
    text = signs.wanted_part(source.text, known)
    if text is None:
        return Surveyed([], 0, [])
    file = library.read(source, text, preprocess=False)
    found = survey([file], _LazyIndex(file, library, ()))
    if doubtful := _doubtful(found.tables):
        file = library.read(source, text, preprocess=True) if source in doubtful else file
        found = survey([file], _LazyIndex(file, library, doubtful))
    return found


def _doubtful(found: Sequence[FoundTable]) -> set[Source]:
    """The files in which a macro or a constant from elsewhere hides what a comparison needs."""
    sources = set()
    for table in found:
        enum = table.enum
        if enum is None or table.embedded or not (table.is_text or table.array or not table.rows):
            continue
        named = {row.key[-1] for row in table.rows}
        unsure = not table.array and any(
            m.may_be_alias and m.name not in named for m in enum.members
        )
        is_conditional = any(member.condition for member in enum.members)
        if enum.hidden or unsure or (table.array and enum.number_doubt and not is_conditional):
            sources.add(enum.file.source)
        reason = table.frame.reason if isinstance(table.frame, Left) else ""
        if re.search(r"may hide|worked out: it depends on '(\w+::)*(k?[A-Z]\w*)'", reason):
            sources.add(table.file.source)
    return sources
