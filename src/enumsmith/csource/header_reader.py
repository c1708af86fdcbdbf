"""Reads a file's enums among its includes, each with any reason why it is not certain."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from enumsmith import parallel
from enumsmith.csource import directives
from enumsmith.csource.conditions import Conditions
from enumsmith.csource.constants import NotConstant
from enumsmith.csource.declarations import DEEPEST_SCOPE, DeclarationReader
from enumsmith.csource.directives import DEEPEST_IF, language_tests
from enumsmith.csource.includes import MAYBE, MOST_TOKENS, Header, IncludeGraph
from enumsmith.csource.input_files import over_limit, within_limit
from enumsmith.csource.macros import (
    CertainExpander,
    declares_enum,
    macros_that,
    opens_named_scope,
    parse_macro,
    pastes_names,
    placed,
    sets_access,
    sets_scope,
    unexpandable,
    with_conditional_lists,
)
from enumsmith.csource.namespace_macros import MacroScopes, Place
from enumsmith.csource.outline import has_enum, named_enums, offsets_of
from enumsmith.csource.source_file import EnumDecl, MemberDecl, Note, Scope, SourceFile
from enumsmith.csource.syntax import (
    QualifiedName,
    find,
    split,
    without_attributes,
    without_templates,
)
from enumsmith.csource.tokens import IfBranches, Token, Tokens, text_at, texts
from enumsmith.diagnostics import Error, Position, error, quote

_MOST_BOUNDARIES = 1_000_000  # Even a declaration that is passed over takes time.
_DEEPEST = 12  # Of constants that depend on those of yet another header.
_LEAST_TO_SHARE = 30  # Headers with enums.
_FEW_WORDS = 40  # To seek so many in the whole text is quicker than to outline it.
_WORD = re.compile(r"[\w$]+")
_INCLUDE = re.compile(r"#\s*include\b")
# Where a name may be declared. It also finds the `using` of a using-directive.
_DECLARED_NAME = re.compile(
    r"\b(\w+)\s*(?:[=;,{}\[()]|:(?!:)|(?<=\s)(?=namespace|enum|__attr|[A-Z_]{4}\w*\s*=))"
)

_NAME_AND_NEXT = re.compile(r"(\w+)\s*(?:[(\[{},;=]|:(?!:)|\)\s*[(\[]|__attribute__)")
_BEFORE_NAME = re.compile(r"(?:\w+|->|\S)$")
_BEFORE_TYPE = {"enum", "class", "struct", "typedef", "return", "operator", "new", "->", *"(<=:;"}


# Those of <stdint.h> that the standard fixes.
_LIMITS = {
    f"{sign}INT{bits}_{end}": f" {text}"
    for bits in (8, 16, 32, 64)
    for sign, end, text in [
        ("", "MAX", 2 ** (bits - 1) - 1),
        ("", "MIN", f"(-{2 ** (bits - 1) - 1} - 1)"),
        ("U", "MAX", hex(2**bits - 1)),
    ]
}


class UnreadEnum(NamedTuple):
    note: Note
    words: list[str]  # One of them may be its name.


class ScannedHeader(NamedTuple):
    enums: list[EnumDecl]  # One that is not certain says why.
    why_incomplete: Note | None  # Why enums may be missing.
    unread: list[UnreadEnum]
    sources: set[str]  # The paths of the other files whose macros, constants or rows it used.


class HeaderReader:
    """`given` are macros that win over any file's: each name, with all that follows it."""

    def __init__(self, graph: IncludeGraph, given: Mapping[str, str], cpp: bool) -> None:
        self.graph = graph
        limits = {name: text for name, text in _LIMITS.items() if name not in graph.definers}
        self.given = {**limits, **given}
        self.cpp = cpp
        self.language = language_tests(cpp)
        self._bodies = bodies = graph.bodies + list(given.items())
        self.enum_macros = macros_that(bodies, declares_enum)
        self.scope_macros = macros_that(bodies, sets_scope)
        self.macros = self.enum_macros | self.scope_macros
        self.constants = _IncludedConstants(self)
        self.conditions = Conditions(graph, bodies)
        self._words_that_give = cache(lambda names: names | self.macros_that_give(names))

    def may_define(self, header: Header, names: frozenset[str]) -> bool:
        """Whether an enum of the header may have one of these names. It only searches the text."""
        text = header.source.text
        has_macro = bool(offsets_of(self.enum_macros, text))
        words = self._words_that_give(names)
        if has_macro or not has_enum(text):
            return has_macro and bool(offsets_of(words, text))
        if len(words) < _FEW_WORDS and not offsets_of(words, text):
            return False
        return any(offsets_of(words, statement) for statement in header.outline.enum_statements())

    def macros_that_give(self, names: Collection[str]) -> set[str]:
        """Those that hold one of the names, or may paste one together."""

        def may_give(body: str) -> bool:
            return pastes_names(body) or any(name in body for name in names)

        return macros_that(self._bodies, may_give)

    def may_have_enums(self, header: Header) -> bool:
        text = header.source.text
        is_written = has_enum(text) and has_enum(header.outline.code)
        return is_written or bool(offsets_of(self.enum_macros, text))

    def written_words(self, header: Header) -> set[str] | None:
        """All that its enums' definitions and their macros hold. None if there may be others."""
        text = header.source.text
        spans = list(header.outline.enum_spans()) if has_enum(text) else []
        if offsets_of(self.enum_macros, text) or any(_INCLUDE.search(text, *one) for one in spans):
            return None
        words = {word for span in spans for word in _WORD.findall(header.outline.code, *span)}
        for word in (pending := list(words)):  # The list grows.
            for body in self.conditions.bodies.get(word, ()):
                if "##" in body:
                    return None
                pending += {*_WORD.findall(body)} - words
                words.update(_WORD.findall(body))
        return words

    def read(self, header: Header) -> ScannedHeader:
        """Raises Error if the header is too large."""
        return self._read_alone(header) or self._scanned(self.constants.reading(header))

    def read_all(self, headers: Sequence[Header]) -> Iterator[ScannedHeader | Error]:
        """Shares the work among the cores, but for the headers that need the constants of others.

        Where headers include each other, the order of reading decides which constants are known.
        """

        def read_alone(header: Header) -> ScannedHeader | Error | None:
            try:
                return self._read_alone(header)
            except Error as failure:
                return failure

        with_enums = (header for header in headers if has_enum(header.source.text))
        are_many = any(islice(with_enums, _LEAST_TO_SHARE, None))
        results = parallel.in_order(read_alone, headers, are_many)
        for header, result in zip(headers, results, strict=True):
            try:
                yield result or self._scanned(self.constants.reading(header))
            except Error as failure:
                yield failure

    def _read_alone(self, header: Header) -> ScannedHeader | None:
        """None if it needs a constant or a typedef, which most enums do not."""
        if not self.may_have_enums(header):
            may_have_macros = "ENUM" in header.source.text
            return ScannedHeader([], None, self._unread(header) if may_have_macros else [], set())
        reading = _read_outline(self, header, with_constants=False)
        if reading.needs_constants:
            return None
        scanned = self._scanned(reading)
        # Without its directives and constants, which would be slow to send to another process.
        file = SourceFile(header.source, self.cpp)
        for enum in scanned.enums:
            enum.file = file
        return scanned

    def _scanned(self, reading: "HeaderReading") -> ScannedHeader:
        reading.check_size()
        why = reading.file.unbalanced or reading.unexpanded_enum()
        unread = [] if why else self._unread(reading.header, reading)
        sources = {header.path for header in reading.sources | reading.expander.used}
        return ScannedHeader(reading.enums(), why, unread, sources)

    def _unread(self, header: Header, reading: "HeaderReading | None" = None) -> list[UnreadEnum]:
        """A second count of the enums, by their text alone, so that none is missed in silence."""
        enums = [enum for enum in reading.file.enums if not enum.is_name_unread] if reading else []
        known = sorted([*(enum.span for enum in enums), *(reading.bodies if reading else ())])
        unread = []
        for found in named_enums(header.outline.code):
            brace = found.start("body") - 1
            before = bisect_right(known, brace, key=lambda span: span.start)
            names = _WORD.findall(found["head"] + " " + found["tail"])
            if not names or (before and brace < known[before - 1].end):
                continue
            regions = header.directives.regions
            last = bisect_right(regions, brace, key=lambda region: region[0])
            branches = regions[last - 1][1] if last else ()
            if branches is not None and self.is_in_language(branches):
                text = "this enum is not read, since a macro or an #if hides its name or its scope"
                unread.append(UnreadEnum(Note(header.source.at_offset(found.start()), text), names))
        return unread

    def is_in_language(self, branches: IfBranches) -> bool:
        return all(self.language.get(branch.condition, True) for branch in branches)

    def enums_under(self, header: Header, macros: Mapping[str, str]) -> list[EnumDecl]:
        """In one build, whose macros add to the given ones."""
        return _read_outline(self, header, with_constants=True, macros=macros).enums()


def _read_outline(
    reader: HeaderReader,
    header: Header,
    with_constants: bool,
    macros: Mapping[str, str] | None = None,
) -> "HeaderReading":
    if sum(map(header.outline.code.count, ";{}")) > _MOST_BOUNDARIES:
        raise over_limit(header.source, _MOST_BOUNDARIES, "';' and braces")
    wanted = header.outline.tokens(reader.macros, with_constants)
    reading = HeaderReading(reader, header, SourceFile(header.source, reader.cpp), with_constants)
    reading.read_written(within_limit(header.source, wanted, MOST_TOKENS), macros or {})
    return reading


class HeaderReading(DeclarationReader):
    """One pass over one file. Only `with_constants` does it see those of the included files."""

    expander_type = CertainExpander

    def __init__(
        self, reader: HeaderReader, header: Header, file: SourceFile, with_constants: bool
    ) -> None:
        super().__init__(file)
        self.reader = reader
        self.header = header
        self.with_constants = with_constants
        self.needs_constants = False
        self.sources: set[Header] = set()
        self.names.included = lambda word: ((r.names, ifs) for r, ifs in self._readings_with(word))
        self.forward_declarations: dict[QualifiedName, list[Scope]] = {}  # Of classes and enums.
        self.const_declarations: list[tuple[Tokens, Scope]] = []

    def read_written(self, tokens: list[Token], macros: Mapping[str, str]) -> None:
        """From tokens that still have their directives. `macros` add to the given ones."""
        reader = self.reader
        given = {**reader.given, **macros}
        tokens, found = directives.strip(tokens, self._included_text, reader.language)
        self.file.directives = found
        self.expander = self.expander_type(
            self.header, found.macros, reader.graph, given, reader.language
        )
        self.macro_scopes = MacroScopes(self.file, self.expander, reader.conditions)
        tokens = self.expander.expand(_with_namespaces_as_written(tokens))
        tokens = with_conditional_lists(tokens, self.header, self.expander)
        if call := self.expander.exhausted_at:
            message = f"at {quote(call.text)}, the file's macros pass the limit on their expansion"
            raise error(self.file.at(call), message, "'exclude' the file")
        self.read(tokens)
        self.start = len(tokens)
        for enum in self.file.enums:
            enum.scope = self.macro_scopes.settled(self._with_declared_access(enum), enum.branches)
            enum.branches += enum.scope.branches
        own = self.const_declarations
        self.const_declarations = [
            (one, self.macro_scopes.settled(scope, ())) for one, scope in own
        ]

    def check_size(self) -> None:
        if self.file.too_large:
            raise error(*self.file.too_large, "split it into several files")

    def enums(self) -> list[EnumDecl]:
        """Those that exist in the reader's language, each with its doubts."""
        enums = [enum for enum in self.file.enums if self.reader.is_in_language(enum.branches)]
        for enum in enums:
            enum.why_incomplete = next(filter(None, self._doubts_of_members(enum)), None)
            enum.why_unsafe_outside = next(filter(None, self._doubts_outside(enum)), None)
            self._note_replacing_macros(enum)
            enum.settings = dict(self._settings(enum))
        return enums

    def _included_text(self, spelling: str) -> str | None:
        if included := self.header.includes.get(spelling):
            self.sources.add(included)
        return included.source.text if included else None

    def _readings_with(self, word: str) -> Iterator[tuple["HeaderReading", IfBranches]]:
        self.needs_constants = True
        if not self.with_constants:
            return
        constants = self.reader.constants
        offset = self.tokens[self.start].start if self.start < len(self.tokens) else sys.maxsize
        for header, branches in constants.declarers(word, self.header, offset):
            if reading := constants.nested_reading(header):
                self.sources |= {header, *reading.sources, *reading.expander.used}
                yield reading, branches

    def _plain(self, tokens: Tokens) -> None:
        super()._plain(tokens)
        self._note_if_const(tokens)
        head = without_templates(without_attributes(tokens))
        if text_at(head, 0) in ("class", "struct", "union", "enum"):
            name = (*self.scope.path, head[: find(head, ":")][-1].text)
            self.forward_declarations.setdefault(name, []).append(self._scope_at(self.start))

    def _definition(self, head: Tokens, parameters: int | None, brace: int, end: int) -> None:
        super()._definition(head, parameters, brace, end)
        if not parameters:
            self._note_if_const([*head, *self.tokens[brace : end + 1]])

    def _note_if_const(self, declaration: Tokens) -> None:
        words = set(texts(declaration[:10])) if self.with_constants else set()
        if words & {"const", "constexpr"} and ("static" in words or not self.in_class):
            self.const_declarations.append((without_attributes(declaration), self.scope))

    def _with_declared_access(self, enum: EnumDecl) -> Scope:
        """What is defined out of line has the access of its declaration."""
        scope = enum.scope
        for end in range(len(scope.out_of_line), len(scope.namespace) + 1, -1):
            name = scope.out_of_line[:end]
            readings = [self, *(reading for reading, _ in self._readings_with(name[-1]))]
            places = [
                one for reading in readings for one in reading.forward_declarations.get(name, ())
            ]
            doubt = next(filter(None, (place.unknown_access for place in places)), None)
            if not places and name == scope.out_of_line:
                text = f"found no declaration of {quote('::'.join(name))}, which may be private"
                doubt = Note(enum.at, text)
            scope = scope._replace(
                public=scope.public and all(place.public for place in places),
                unknown_access=scope.unknown_access or doubt,
            )
        return scope

    def _word(self, index: int) -> None:
        token = self.tokens[index]
        if token.no_expand:
            return
        if self.with_constants and self.expander.is_defined(token.text):
            for text in self.expander.possible_texts(token):
                *declarations, rest = split(parse_macro(text).body, ";")
                for declaration in [*declarations, rest] if index == self.start else declarations:
                    self._note_declared(declaration)
        if token.text in self.reader.scope_macros:
            bodies = self.expander.possible_texts(token)
            if self.in_class and any(map(sets_access, bodies)):
                note = self.file.note(token, f"{quote(token.text)} may make it private")
                self._set_access(True, index, note)
            place = Place(self.scope, len(self.blocks), self.in_class)
            if self.file.cpp and (scope := self.macro_scopes.follow(self.tokens, index, place)):
                self.scope = scope
                return
            if self.file.cpp and any(map(opens_named_scope, bodies)):
                self._note_namespace_macro(token)
                return
        super()._word(index)

    def _close(self, index: int) -> None:
        if scope := self.macro_scopes.close_brace(self.tokens[index], len(self.blocks)):
            self.scope, self.start = scope, index + 1
        else:
            super()._close(index)

    def _block(self, index: int) -> int:
        if len(self.blocks) == DEEPEST_SCOPE:
            message = f"braces nest deeper than the limit of {DEEPEST_SCOPE} levels"
            raise error(self.file.at(self.tokens[index]), message, "'exclude' the file")
        return super()._block(index)

    def unexpanded_enum(self) -> Note | None:
        macros = self.reader.enum_macros
        calls = (i for i, one in enumerate(self.tokens) if one.text in macros and not one.no_expand)
        for index in calls if macros else ():
            token = self.tokens[index]
            bodies = [body for body in self.expander.possible_texts(token) if declares_enum(body)]
            # A macro for the keyword alone is mostly used in the type of a declaration.
            following = (one.text for one in self.tokens[index + 1 : index + 5] if not one.is_name)
            is_keyword = all(texts(parse_macro(body).body) == ["enum"] for body in bodies)
            if bodies and not (is_keyword and next(following, "{") not in ("{", ":", "[", "::")):
                text = f"{quote(token.text)} may declare an enum, but its meaning is not certain"
                return self.file.note(token, text)
        return None

    def _doubts_of_members(self, enum: EnumDecl) -> Iterator[Note | None]:
        yield enum.why_incomplete
        for offset in self.file.directives.undecided:
            if enum.span.start < offset < enum.span.end:
                yield self._note_at(offset, "this #if changes its name or its scope")
        for token in self._unexpanded_macros(enum):
            if self.expander.may_be_list(token):
                yield self.file.note(token, f"{quote(token.text)} may hide members")

    def _doubts_outside(self, enum: EnumDecl) -> Iterator[Note | None]:
        found = self.file.directives
        yield from (enum.why_unsafe_outside, self.file.unbalanced)
        if found.scope_guessed_at is not None and found.scope_guessed_at < enum.span.end:
            yield self._note_at(found.scope_guessed_at, "this #if changes its name or its scope")
        inside = (token.branches for token in self._body(enum))
        for branches in dict.fromkeys([enum.scope.branches, *inside]):
            for start in (branch.start for branch in branches if branch.start in found.too_deep):
                text = f"this #if is past the limit of {DEEPEST_IF} levels or #elifs"
                yield self._note_at(start, text)
            for branch in (branch for branch in branches if not branch.is_guard):
                if reason := self.reader.conditions.why_changed(branch, self.header, self.file):
                    yield self._note_at(branch.start, reason)

    def _note_replacing_macros(self, enum: EnumDecl) -> None:
        for token in self._unexpanded_macros(enum):
            member = enum.by_name.get(token.text)
            if member and self._is_repeated_as_macro(member, token):
                member.is_macro_too = True
            elif member:
                enum.why_replaced = enum.why_replaced or self._replacing_macro(token, token.start)
                member.why_unnameable = self._replacing_macro(token, len(self.file.source.text))

    def _is_repeated_as_macro(self, member: MemberDecl, enumerator: Token) -> bool:
        """Whether later macros of its name have its number, as those for old code's sake do."""
        earlier = self.expander.candidates(member.name, enumerator.start, enumerator.branches)
        if any(one.is_included for one in earlier):
            return False
        use = Token(member.name, len(self.file.source.text))
        use.branches = enumerator.branches
        numbers = set()
        for text in self.expander.possible_texts(use):
            body = parse_macro(text).body
            if text.startswith("(") or not body or not any(t.text[0].isdigit() for t in body):
                return False
            try:
                tokens = self.expander.expand([*placed(body, use, use.end)])
                numbers.add(self.names.evaluate_portably(tokens, (), use.branches).number)
            except NotConstant:
                return False
        return numbers == {member.number}

    def _settings(self, enum: EnumDecl) -> Iterator[tuple[str, Position]]:
        body = self._body(enum)
        for branch in dict.fromkeys(chain.from_iterable(token.branches for token in body)):
            if not branch.is_guard:
                yield branch.condition, self.file.source.at_offset(branch.start)
        yield from ((token.guess, self.file.at(token)) for token in body if token.guess)
        yield from ((member.guess, member.at) for member in enum.members if member.guess)

    def _note_at(self, offset: int, text: str) -> Note:
        return Note(self.file.source.at_offset(offset), text)

    def _body(self, enum: EnumDecl) -> Tokens:
        first = bisect_left(self.tokens, enum.body.start, key=lambda token: token.start)
        last = bisect_left(self.tokens, enum.body.end, key=lambda token: token.start)
        return self.tokens[first:last]

    def _unexpanded_macros(self, enum: EnumDecl) -> Iterator[Token]:
        return (token for token in self._body(enum) if self.expander.is_macro(token.text))

    def _replacing_macro(self, enumerator: Token, offset: int) -> Note | None:
        if header := self.expander.object_macro_header(
            enumerator.text, offset, enumerator.branches
        ):
            name = quote(enumerator.text)
            text = f"the enumerator {name} may be a macro too, from {header.source.name}"
            return self.file.note(enumerator, text)
        return None


class _IncludedConstants:
    """Reads an included header's constants only once an enum asks for one of its names."""

    def __init__(self, reader: HeaderReader) -> None:
        self.reader = reader
        self.readings: dict[Header, HeaderReading] = {}
        self.by_word: dict[str, list[Header]] = {}
        self.indexed: set[Header] = set()
        self.in_progress: list[Header] = []

    def declarers(self, word: str, header: Header, offset: int) -> list[tuple[Header, IfBranches]]:
        """The headers that may have declared the word by there, each with its #include's #ifs.

        A header that is part of another may rely on what each of its includers has included.
        """
        graph, found = self.reader.graph, []
        self._index([header, *graph.includers.get(header, [])[:1]])
        for declarer in (one for one in self.by_word.get(word, ()) if one is not header):
            if lines := [line for line in graph.lines_to(header, declarer) if line.end <= offset]:
                surest = min(lines, key=lambda line: (line.branches == MAYBE, len(line.branches)))
                found.append((declarer, surest.branches))
            elif graph.precedes(declarer, header):
                found.append((declarer, ()))
        return found

    def _index(self, pending: list[Header]) -> None:
        while pending:
            if (header := pending.pop()) not in self.indexed:
                self.indexed.add(header)
                pending += header.includes.values()
                for name in set(_DECLARED_NAME.findall(header.outline.code)):
                    self.by_word.setdefault(name, []).append(header)

    def nested_reading(self, header: Header) -> HeaderReading | None:
        is_blocked = header in self.in_progress or len(self.in_progress) > _DEEPEST
        return self.readings.get(header) if is_blocked else self.reading(header)

    def reading(self, header: Header) -> HeaderReading:
        if header not in self.readings:
            self.in_progress.append(header)
            try:
                self.readings[header] = _read_outline(self.reader, header, with_constants=True)
            finally:
                self.in_progress.pop()
        return self.readings[header]


def _with_namespaces_as_written(tokens: list[Token]) -> list[Token]:
    """A namespace that is a macro may differ between builds, and generated code must follow it."""
    for index in [i for i, token in enumerate(tokens) if token.text == "namespace"]:
        while index + 1 < len(tokens) and tokens[index].text in ("namespace", "::"):
            tokens[index + 1] = unexpandable(tokens[index + 1])
            index += 2
    return tokens


def mark_hidden(found: Sequence[tuple[EnumDecl, Header]], graph: IncludeGraph) -> None:
    """Finds the enums that code may have to call `enum X`, since something else is called `X` too.

    Scopes are not compared, because a needless `enum` does no harm.
    """
    tagged = [(enum, header) for enum, header in found if enum.kind != "typedef" and enum.tag]
    own_tags: dict[Header, set[str]] = {}
    for enum, header in tagged:
        own_tags.setdefault(header, set()).add(enum.tag)
    # For speed, other headers are searched only for tags in lower case, where C's names clash.
    plain = {enum.tag for enum, _ in tagged if enum.tag.islower() and not enum.scope.classes}
    declared = {
        name
        for header in graph.headers
        if header in own_tags or offsets_of(plain, header.source.text)
        for name in _declared_among(plain | own_tags.get(header, set()), header.outline.code)
    }
    for enum, _ in tagged:
        enum.may_be_hidden = enum.name == enum.tag and enum.tag in declared


def _declared_among(names: set[str], code: str) -> Iterator[str]:
    """Those that stand where the name of a variable, function or enumerator does."""
    for offset in offsets_of(names, code):
        found = _NAME_AND_NEXT.match(code, offset)
        before = found and _BEFORE_NAME.search(code[max(0, offset - 400) : offset].rstrip()[-9:])
        if found and before and before[0] not in _BEFORE_TYPE:
            yield found[1]
