"""The enums of a tree's headers. A header is read only once a table seems to need it."""

import re
from collections.abc import Callable, Iterable, Sequence

from enumsmith.csource import suffixes
from enumsmith.csource.source_file import EnumDecl
from enumsmith.csource.tokens import PLAIN_COMMENT, Tokens, lex
from enumsmith.diagnostics import Error, Source
from enumsmith.model import INTEGER_TYPES
from enumsmith.tables import pairing, reader
from enumsmith.tables.compiler import Compiler
from enumsmith.tables.headers import Headers, VisibleMacros
from enumsmith.tables.prefilter import blank_bodies
from enumsmith.tables.syntax.definitions import CodeFile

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


def enum_words(text: str) -> set[str]:
    """The names that stand in the declarations of enums."""
    return {word for found in _ENUM.finditer(text) for word in _words(found[0])}


class HeaderIndex:
    """A tree's headers, with what a glance at their text tells."""

    def __init__(self, sources: Sequence[Source], compiler: Compiler) -> None:
        self.compiler = compiler
        self.predefined = reader.predefined(compiler.defines)
        self.headers = Headers(source for source in sources if suffixes.is_header(source.name))
        self.enum_texts: dict[Source, str] = {}
        self.by_word: dict[str, list[Source]] = {}
        self.opaque: set[Source] = set()  # A macro or an #include gives an enum's members.
        self._read: dict[tuple[Source, bool], CodeFile] = {}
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

    def read(self, source: Source, text: str, preprocess: bool) -> CodeFile:
        macros = VisibleMacros(self.headers, source, self.predefined)
        return reader.read(source, text, self.compiler, macros, preprocess=preprocess)

    def declarations(self, source: Source, preprocess: bool) -> CodeFile:
        if (source, preprocess) not in self._read:
            # All that follows the last enum is of no use.
            end = max(found.end() for found in _ENUM.finditer(source.text)) + 1
            text = blank_bodies(source.text[:end], lambda body: False)
            try:
                self._read[source, preprocess] = self.read(source, text, preprocess)
            except Error:  # It is too large.
                self._read[source, preprocess] = CodeFile(source)
        return self._read[source, preprocess]


class LazyIndex(pairing.EnumIndex):
    """It starts with the enums of `files`, and gets those of any header from `read`."""

    def __init__(
        self, files: Sequence[CodeFile], library: HeaderIndex, read: Callable[[Source], CodeFile]
    ) -> None:
        super().__init__(files)
        self.library = library
        self.read = read
        self.loaded = {file.source for file in files}

    def load(self, sources: Iterable[Source]) -> None:
        for source in sorted(set(sources) - self.loaded, key=lambda source: source.name):
            self.loaded.add(source)
            self.add(self.read(source))

    def with_word(self, file: CodeFile, word: str) -> list[EnumDecl]:
        library = self.library
        if word not in self.enums or all(e.file is not file for e in self.enums[word]):
            reached = library.headers.reached_from(file.source)
            named = library.by_word.get(word, [])
            self.load(reached.intersection(named) or named[:_MOST_HEADERS])
            is_macro = word in library.headers.definitions or word in file.directives.macros
            if word not in self.enums and not (named or is_macro) and not word.islower():
                self.load(reached & library.opaque)
        return super().with_word(file, word)

    def neighbours(self, file: CodeFile, labels: Sequence[str]) -> list[EnumDecl]:
        wanted = [pairing.normalised(label) for label in labels[:12]]
        near = []
        for source in self.library.headers.included_by(file.source):
            text = self.library.enum_texts.get(source, "").replace("_", "").lower()
            if text and 2 * sum(label in text for label in wanted) > len(wanted):
                near.append(source)
        self.load(near)
        return [
            e for other in self.files if other is file or other.source in near for e in other.enums
        ]

    def field_types(self, file: CodeFile, name: str) -> list[Tokens]:
        if name in file.field_types:
            return file.field_types[name]
        declaration = re.compile(rf" {re.escape(name)}(?: ?: ?\d+)?;")
        return [
            lex(source.text[source.text.rfind("\n", 0, found.start()) + 1 : found.start()])
            for source in self.library.headers.reached_from(file.source)
            for found in declaration.finditer(source.text)
        ]
