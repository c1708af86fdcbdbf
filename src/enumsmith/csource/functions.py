"""The functions of some names that a header declares in its namespaces."""

import re
from collections.abc import Iterator, Mapping
from collections.abc import Set as AbstractSet

from enumsmith.csource.header_reader import HeaderReader, HeaderReading
from enumsmith.csource.includes import MOST_TOKENS, Header
from enumsmith.csource.input_files import within_limit
from enumsmith.csource.macros import parse_macro
from enumsmith.csource.outline import words_among
from enumsmith.csource.source_file import SourceFile, condition
from enumsmith.csource.syntax import find, outer
from enumsmith.csource.tokens import IfBranches, Tokens, spell, text_at, texts
from enumsmith.diagnostics import Error
from enumsmith.model import DeclaredFunction

_WORD = re.compile(r"\w+")
_ENDING = 8
_NO_PART_OF_A_HEAD = frozenset({"=", "template", "typedef", "using", "static_assert"})


class FunctionFinder:
    """`wanted` are names, each with any types of which its parameters must name one."""

    def __init__(self, reader: HeaderReader, wanted: Mapping[str, AbstractSet[str]]) -> None:
        self.reader = reader
        self.wanted = wanted
        self._by_first_word: dict[str, list[str]] = {}
        for name in wanted:
            first = "operator" if name.startswith("operator") and not name.isidentifier() else name
            self._by_first_word.setdefault(first, []).append(name)
        # Hundreds of names end in `from_string`, and one search then passes over most headers.
        self._endings = {word[-_ENDING:] for word in self._by_first_word}

    def in_header(self, header: Header) -> Iterator[DeclaredFunction]:
        """A macro of such a name counts as a definition with no head, unless it only renames."""
        if not any(ending in header.source.text for ending in self._endings):
            return
        words = words_among(self._by_first_word.keys(), header.source.text)
        for name in sorted(words & self.reader.graph.definers.keys()):
            for macro in header.final_definitions(name):
                if macro.text is None or _is_one_name(macro.text):
                    continue
                test = self._condition(macro.branches, header)
                yield DeclaredFunction(
                    header.source.at_offset(macro.start), name, "", (), "", True, test
                )
        words = {word for word in words if self._may_declare(header, word)}
        if not words:
            return
        reading = _FunctionReading(self.reader, header, self.wanted.keys())
        tokens = header.outline.tokens(self.reader.macros | words, with_constants=False)
        try:
            reading.read_written(within_limit(header.source, tokens, MOST_TOKENS), {})
        except Error:
            return  # It is too large to read. The compiler will tell of any clash.
        for function, branches in reading.functions:
            yield function._replace(condition=self._condition(branches, header))

    def _condition(self, branches: IfBranches, header: Header) -> str | None:
        """Of the #ifs that would mean the same in generated code."""
        file = SourceFile(header.source, directives=header.directives)
        tests = (one for one in branches if one.condition not in self.reader.language)
        return condition(
            tuple(one for one in tests if not self.reader.conditions.why_changed(one, header, file))
        )

    def _may_declare(self, header: Header, word: str) -> bool:
        """By the text alone, since to read each header that calls a `to_string` would be slow."""
        for name in self._by_first_word[word]:
            head = rf"{word}\s*{re.escape(name.removeprefix(word))}\s*\(([^();{{}}]*)"
            for parameters in re.findall(head, header.source.text):
                types = self.wanted[name]
                if not (types and types.isdisjoint(_WORD.findall(parameters))):
                    return True
        return False


def _is_one_name(text: str) -> bool:
    macro = parse_macro(text)
    return macro.parameters is None and len(macro.body) == 1 and macro.body[0].is_name


class _FunctionReading(HeaderReading):
    def __init__(self, reader: HeaderReader, header: Header, names: AbstractSet[str]) -> None:
        super().__init__(reader, header, SourceFile(header.source, reader.cpp), False)
        self.wanted = names
        self.functions: list[tuple[DeclaredFunction, IfBranches]] = []

    def _plain(self, tokens: Tokens) -> None:
        super()._plain(tokens)
        self._note_function(tokens, has_body=False)

    def _definition(self, head: Tokens, parameters: int | None, brace: int, end: int) -> None:
        super()._definition(head, parameters, brace, end)
        self._note_function(head, has_body=True)

    def _note_function(self, head: Tokens, has_body: bool) -> None:
        if self.in_class and ("friend" not in texts(head) or self.scope.template):
            return
        for index in outer(head):
            token = head[index]
            if token.text in _NO_PART_OF_A_HEAD:
                return
            bracket = index + 1
            if token.text == "operator":
                bracket = find(head, "(", start=index + 2) or bracket
            name = "".join(texts(head[index:bracket]))
            follows_type = index > 0 and head[index - 1].text != "::"
            if name in self.wanted and follows_type and text_at(head, bracket) == "(":
                if self.reader.is_in_language(token.branches):
                    at, namespace = self.file.at(token), "::".join(self.scope.namespace)
                    has_body = has_body or head[-1].text == "delete"
                    found = DeclaredFunction(
                        at, name, namespace, self.scope.path, spell(head), has_body, None
                    )
                    self.functions.append((found, token.branches))
                return
