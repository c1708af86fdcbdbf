"""Expands the macros that mean the same in every build, so that #ifs and places survive."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from enumsmith.csource.directives import Definitions, IncludedToken, MacroDefinition, negated
from enumsmith.csource.includes import MAYBE, Header, IncludeGraph
from enumsmith.csource.outline import FLAGS, NOT_CODE
from enumsmith.csource.source_file import condition
from enumsmith.csource.syntax import closing, outer, without_attributes
from enumsmith.csource.tokens import (
    IfBranch,
    IfBranches,
    MacroUse,
    PlacedToken,
    Token,
    Tokens,
    are_exclusive,
    is_within,
    lex,
    spell,
    text_at,
    texts,
)

# Their names say more than their expansions.
_NEVER_EXPANDED = frozenset(
    {"NULL", "true", "false", "bool", "assert", "strcmp", "strcasecmp", "memcmp", "__attribute__"}
)
_DEEPEST = 100
_STEPS = 1_000_000  # For a file, besides an allowance for each of its tokens.

_Pending = list[Token | str]  # In reverse. A name marks the end of that macro's expansion.

_DEEPEST_ATTRIBUTE = 10
_DECLARES_ENUM = re.compile(r"\benum\b(?:[^;,)]*$|[^;,]*\{)")
_NAMESPACE = re.compile(r"(?<!using )\bnamespace\b")
_SETS_ACCESS = re.compile(r"\b(?:public|protected|private)\s*:")
_CLASS = re.compile(r"\b(?:namespace|class|struct|union)\b")
_PASTES_NAME = re.compile(r"[\w/][\s\\]*##")  # Not the `, ##__VA_ARGS__` of a logging macro.
_WORD = re.compile(r"\w+")


class Macro(NamedTuple):
    parameters: list[str] | None
    variadic: bool
    body: list[Token]


class _Runaway(Exception):
    """An expansion that is too deep, too long, or never closed."""


class Expander(ABC):
    """The rules of expansion. A subclass says which definition of a macro is in force."""

    def __init__(self) -> None:
        self.is_macro = cache(self._is_macro)
        self.steps = _STEPS
        self.exhausted_at: Token | None = None  # The call that used up the steps.

    @abstractmethod
    def is_defined(self, word: str) -> bool:
        """Whether it is a macro anywhere."""

    @abstractmethod
    def definition(self, token: Token) -> tuple[str | None, bool]:
        """The text of the macro there, and whether some build may read the token otherwise.

        The text is None if it is no macro, or if there is no one meaning to take.
        """

    def expand(self, tokens: list[Token]) -> list[Token]:
        self.steps += min(20 * len(tokens), _STEPS)
        names = set(filter(self.is_macro, {token.text for token in tokens}))
        result: list[Token] = []
        pending: _Pending = list(reversed(tokens))
        for index in [i for i, token in enumerate(tokens) if token.text in names]:
            done, left, token = len(tokens) - len(pending), len(tokens) - index, tokens[index]
            if index < done:  # It was an argument of the macro before.
                continue
            result += tokens[done:index]
            del pending[left:]
            try:
                result += self._run(pending, set(), 0, floor=left - 1)
            except _Runaway:
                if self.steps < 0:
                    self.exhausted_at = self.exhausted_at or token
                # Left as written, where the readers take it for an unknown macro.
                del pending[self._unexpanded_count(pending) :]
                pending += reversed(tokens[len(tokens) - left + 1 : len(tokens) - len(pending)])
                result.append(token)
        result += tokens[len(tokens) - len(pending) :]
        return result

    def _is_macro(self, word: str) -> bool:
        return word == "_Pragma" or (self.is_defined(word) and word not in _NEVER_EXPANDED)

    @staticmethod
    def _unexpanded_count(pending: _Pending) -> int:
        count = len(pending)
        while count and (isinstance(last := pending[count - 1], str) or _is_expansion(last)):
            count -= 1
        return count

    def _run(self, pending: _Pending, active: set[str], depth: int, floor: int = 0) -> list[Token]:
        result = []
        while len(pending) > floor:
            token = pending.pop()
            if isinstance(token, str):
                active.discard(token)
                continue
            if token.no_expand or not self.is_macro(token.text):
                result.append(token)
                continue
            text, is_guess = ("(x)", False) if token.text == "_Pragma" else self.definition(token)
            macro = None if text is None else parse_macro(text)
            if is_guess and not macro:
                token = _copy(token)
                token.guess = token.text
            if macro and token.text in active:
                [painted] = placed([token], token, token.end)
                painted.no_expand = True
                token, macro = painted, None
            if not macro or (macro.parameters is not None and not _opens_call(pending)):
                result.append(token)
                continue
            self._spend(1, depth)
            arguments, end = self._arguments(macro, pending, active)
            floor = min(floor, self._unexpanded_count(pending)) if floor > len(pending) else floor
            body = self._substitute(macro, arguments, token, active, depth)
            active.add(token.text)
            pending.append(token.text)
            made = placed(body, token, max(end, token.end))
            for one in made if is_guess or token.guess else ():
                one.guess = token.guess or token.text
            if macro.parameters is None and token.origin is None:
                origin = MacroUse(token.text)
                for one in made:
                    one.origin = origin
            pending += reversed(made)
        return result

    def _spend(self, steps: int, depth: int = 0) -> None:
        self.steps -= steps
        if self.steps < 0 or depth > _DEEPEST:
            raise _Runaway

    def _arguments(
        self, macro: Macro, pending: _Pending, active: set[str]
    ) -> tuple[dict[str, list[Token]], int]:
        if macro.parameters is None:
            return {}, 0
        values: list[list[Token]] = [[]]
        depth = 0
        while pending:
            token = pending.pop()
            if isinstance(token, str):
                active.discard(token)
                continue
            self._spend(1)
            depth += (token.text == "(") - (token.text == ")")
            if depth == 0:
                values += [[] for _ in macro.parameters[len(values) :]]
                values[0] = values[0][1:]
                return dict(zip(macro.parameters, values, strict=False)), token.end
            in_tail = macro.variadic and len(values) == len(macro.parameters)
            if token.text == "," and depth == 1 and not in_tail:
                values.append([])
            else:
                values[-1].append(token)
        raise _Runaway

    def _substitute(
        self, macro: Macro, given: dict[str, list[Token]], at: Token, active: set[str], depth: int
    ) -> list[Token]:
        expanded: dict[str, list[Token]] = {}

        def expand(name: str) -> list[Token]:
            if name not in expanded:
                pending: _Pending = list(reversed(placed(given[name], at, at.end)))
                expanded[name] = self._run(pending, set(active), depth + 1)
            return expanded[name]

        result: list[Token] = []
        body = _with_va_opt(macro, given)
        empty = True  # Whether the left operand of a ## expanded to nothing.
        for index, token in enumerate(body):
            if token.text in ("#", "##"):
                continue
            before = text_at(body, index - 1)
            piece = _operand(body, index, given, expand)
            self._spend(len(piece) + 1)
            if before == "##" and not empty and result[-1].text == "," and token.text in given:
                result[-1:] = [result[-1], *piece] if piece else []  # GNU's comma.
            elif before == "##" and not empty and piece:
                self._spend(len(result[-1].text) // 8)
                joined = PlacedToken(result[-1].text + piece[0].text, 0, 0, result[-1].spaced)
                joined.guess = result[-1].guess or piece[0].guess
                result[-1:] = [joined, *piece[1:]]
            else:
                result += piece
            self._spend(len(piece[0].text) // 8 if piece else 0)
            empty = not result or (not piece and (empty or before != "##"))
        return result


def _is_expansion(token: Token) -> bool:
    return token.is_expanded and not isinstance(token, IncludedToken)


def placed(tokens: Tokens, at: Token, end: int) -> list[PlacedToken]:
    """Copies of `tokens` that stand where the call of a macro did."""
    copies: list[PlacedToken] = []
    for token in tokens:
        copy = PlacedToken(token.text, at.start, end, token.spaced if copies else at.spaced)
        copy.branches = token.branches if len(token.branches) > len(at.branches) else at.branches
        copy.no_expand, copy.origin = token.no_expand, at.origin or token.origin
        copy.guess = token.guess
        copies.append(copy)
    return copies


def _copy(token: Token) -> PlacedToken:
    kind = IncludedToken if isinstance(token, IncludedToken) else PlacedToken
    copy = kind(token.text, token.start, token.end, token.spaced, token.is_expanded)
    copy.branches, copy.origin, copy.guess = token.branches, token.origin, token.guess
    return copy


def unexpandable(token: Token) -> Token:
    """A copy that no macro replaces."""
    copy = _copy(token)
    copy.no_expand = True
    return copy


def _operand(
    body: Tokens, index: int, given: dict[str, list[Token]], expand: Callable[[str], list[Token]]
) -> list[Token]:
    token, before = body[index], text_at(body, index - 1)
    if token.text not in given:
        return [token]
    if before == "#":
        quoted = spell(given[token.text]).replace("\\", "\\\\").replace('"', '\\"')
        return [Token(f'"{quoted}"')]
    pasted = "##" in (before, text_at(body, index + 1))
    piece = given[token.text] if pasted else expand(token.text)
    if piece:
        piece = [*placed(piece, token, 0)]  # For the parameter's spacing.
    return piece


def _with_va_opt(macro: Macro, given: dict[str, list[Token]]) -> list[Token]:
    body = macro.body
    while macro.variadic and "__VA_OPT__" in (words := texts(body)):
        index = words.index("__VA_OPT__")
        end = closing(body, index + 1) if text_at(body, index + 1) == "(" else index
        wanted = body[index + 2 : end] if given.get("__VA_ARGS__") else []
        body = [*body[:index], *wanted, *body[end + 1 :]]
    return body


def _opens_call(pending: _Pending) -> bool:
    following = next((token for token in reversed(pending) if isinstance(token, Token)), None)
    return following is not None and following.text == "("


@lru_cache(maxsize=2000)
def parse_macro(text: str) -> Macro:
    tokens = lex(text)
    if not text.startswith("("):
        return Macro(None, False, tokens)
    end = closing(tokens, 0)
    words = texts(tokens[1:end])
    parameters = [word for word in words if word not in (",", "...")]
    if words[-1:] == ["..."] and words[-2:-1] in ([], [","]):
        parameters.append("__VA_ARGS__")
    return Macro(parameters, "..." in words, tokens[end + 1 :])


class Candidate(NamedTuple):
    """A definition that may be in force."""

    text: str | None  # None for an #undef.
    is_certain: bool
    header: Header | None = None  # Where it stands, if in another file.
    is_included: bool = True
    is_pop: bool = False
    branches: IfBranches = ()  # The #ifs around it, and around the #include that leads to it.


def _is_certain(candidates: list[Candidate]) -> bool:
    """Whether the name is a macro in every build."""
    is_undefined = any(one.text is None for one in candidates)
    return not is_undefined and any(one.is_certain for one in candidates)


def _replaces(name: str, text: str) -> bool:
    """Whether a macro changes its name even where that is not called."""
    macro = parse_macro(text)
    return macro.parameters is None and texts(macro.body) != [name]


class CertainExpander(Expander):
    """`own` are the file's definitions. Those that are `given` win over any file's."""

    def __init__(
        self,
        header: Header,
        own: Definitions,
        graph: IncludeGraph,
        given: Mapping[str, str],
        language: Mapping[str, bool],
    ) -> None:
        super().__init__()
        self.own = own
        self.given = given
        self.header = header
        self.graph = graph
        self.language = language
        self.used: set[Header] = set()  # Those whose macros were expanded.

    def is_defined(self, word: str) -> bool:
        return word in self.graph.definers or word in self.own or word in self.given

    def definition(self, token: Token) -> tuple[str | None, bool]:
        candidates = self.candidates(token.text, token.start, token.branches)
        defined = [one.text for one in candidates if one.text is not None]
        if not defined or not self._agree(candidates, defined, token):
            # A constant or a type of its name is not what every build sees.
            may_replace = any(_replaces(token.text, text) for text in defined)
            return None, may_replace and candidates[-1].is_included
        self.used.update(one.header for one in candidates if one.header)
        text = max(defined, key=len)  # With its attributes, so that a deprecation is seen.
        if _is_certain(candidates):
            return text, False
        if not parse_macro(text).body:
            return f"{text} __attribute__(())", False  # It may vanish only where an attribute may.
        return text, bool(self._normalised(text, token))

    def _agree(self, candidates: list[Candidate], defined: list[str], at: Token) -> bool:
        is_certain = _is_certain(candidates)
        # A macro that is called, or is an attribute, must exist for the code to compile at all.
        is_call = defined[0][:1] == "(" and not any(one.is_pop for one in candidates)
        if (is_certain or is_call) and len(set(defined)) == 1:
            return True
        meanings = {self._normalised(text, at) for text in defined}
        if len(meanings) > 1 or is_certain:
            return len(meanings) == 1
        is_attribute = not any(meanings.pop()) and (
            any(map(str.strip, defined)) or candidates[0].is_included
        )
        is_unconditional = not any(one.is_included for one in candidates)
        return is_attribute or is_call or (is_unconditional and sets_scope(defined[0]))

    def candidates(self, name: str, offset: int, branches: IfBranches) -> list[Candidate]:
        if name in self.given:
            return [Candidate(self.given[name], True)]
        is_popped, since = name in self.graph.popped_anywhere, -1
        found = [Candidate(None, False, is_pop=True)] * is_popped
        own = self.own.get(name, [])
        for index in reversed(range(bisect_left(own, offset, key=lambda one: one.start))):
            if not are_exclusive(own[index].branches, branches):
                found += self._candidate_under(own[index], branches)
                is_popped = is_popped or own[index].is_pop
            if found and found[-1].is_certain and not is_popped:
                since = own[index].start
                break
        others = [one for one in self.graph.definers.get(name, ()) if one is not self.header]
        if since >= 0 and found[-1].text is not None and len(found) == 1:
            branches += (IfBranch(f"defined({name})", -1),)  # So a default does not replace it.
        for header in others:
            lines = [
                one for one in self.graph.lines_to(self.header, header) if since < one.end <= offset
            ]
            is_there = any(is_within(branches, line.branches) for line in lines)
            for definition in header.final_definitions(name) if lines else ():
                for one in self._candidate_under(definition, branches):
                    around = () if is_there else lines[0].branches if len(lines) == 1 else MAYBE
                    one = one._replace(branches=around + one.branches, header=header)
                    found.append(one._replace(is_certain=one.is_certain and is_there))
        found = found or self._read_earlier(name, others, branches)
        return found or self._not_included(name, others, branches)

    def _not_included(
        self, name: str, others: list[Header], branches: IfBranches
    ) -> list[Candidate]:
        """One of these is certain only if each file that includes this one has it first."""
        found = []
        for header in others:
            for definition in header.final_definitions(name):
                for one in self._candidate_under(definition, branches):
                    is_certain = one.is_certain and self.graph.precedes(header, self.header)
                    one = one._replace(is_certain=is_certain, is_included=False, is_pop=False)
                    found.append(one._replace(header=header))
        return found

    def _read_earlier(
        self, name: str, others: list[Header], branches: IfBranches
    ) -> list[Candidate]:
        """What the headers of `through` may have left in force."""
        found: list[Candidate] = []
        earlier, _ = self.graph.order.definitions(name, others, self.header)
        for definition, header, is_read in earlier:
            for one in self._candidate_under(definition, branches):
                one = one._replace(is_certain=one.is_certain and is_read, header=header)
                found = [one] if one.is_certain and not one.is_pop else [*found, one]
        return found

    def _candidate_under(
        self, definition: MacroDefinition, branches: IfBranches
    ) -> list[Candidate]:
        """Nothing if the definition cannot be in force under these #ifs."""
        if not definition.branches:
            return [Candidate(definition.text, True, is_pop=definition.is_pop)]
        holding = {branch.condition for branch in branches}
        facts = {
            **self.language,
            **dict.fromkeys(holding, True),
            **dict.fromkeys(map(negated, holding), False),
        }
        truths = {facts.get(branch.condition) for branch in definition.branches}
        candidate = Candidate(
            definition.text,
            None not in truths,
            is_pop=definition.is_pop,
            branches=definition.branches,
        )
        return [] if False in truths else [candidate]

    def _normalised(self, text: str, at: Token, depth: int = 0) -> tuple[str, ...]:
        """A macro's tokens without its attributes, and with a number for each parameter."""
        macro = parse_macro(text)
        places = {name: f"#{place}" for place, name in enumerate(macro.parameters or ())}
        body, kept, index = without_attributes(macro.body), [], 0
        while index < len(body):
            word = body[index].text
            if word in places or not (
                word in ("_Pragma", "__pragma", "final") or self._is_attribute(word, at, depth)
            ):
                kept.append(places.get(word, word))
            elif text_at(body, index + 1) == "(":
                index = closing(body, index + 1)
            index += 1
        return tuple(kept)

    def _is_attribute(self, word: str, at: Token, depth: int) -> bool:
        if depth > _DEEPEST_ATTRIBUTE or not self.is_macro(word):
            return False
        self._spend(20)
        defined = [
            one.text for one in self.candidates(word, at.start, at.branches) if one.text is not None
        ]
        return bool(defined) and not any(self._normalised(text, at, depth + 1) for text in defined)

    def object_macro_header(self, name: str, offset: int, branches: IfBranches) -> Header | None:
        """A file whose object-like macro may replace the name there with other tokens."""
        for one in self.candidates(name, offset, branches):
            if one.text is not None and _replaces(name, one.text):
                return one.header or self.header
        return None

    def possible_texts(self, token: Token) -> list[str]:
        """Of a macro that was not expanded."""
        candidates = self.candidates(token.text, token.start, token.branches)
        return [one.text for one in candidates if one.text is not None]

    def conditional_list(self, token: Token) -> list[Token] | None:
        """The tokens of each definition, under its condition. None unless those are rivals."""
        candidates = self.candidates(token.text, token.start, token.branches)
        macros = [parse_macro(one.text) for one in candidates if one.text is not None]
        are_lists = len(macros) == len(candidates) > 1 and all(
            one.parameters is None and texts(one.body[-1:]) in ([], [","]) for one in macros
        )
        if not are_lists or any(MAYBE[0] in one.branches for one in candidates):
            return None
        if not all(
            one.is_included and other.is_included and are_exclusive(one.branches, other.branches)
            for one, other in combinations(candidates, 2)
        ):
            return None
        # The conditions must keep their meaning from before the first of them was tested.
        start = min(self._first_test(one) for one in candidates)
        tokens: list[Token] = []
        for candidate, macro in zip(candidates, macros, strict=True):
            own = (one for one in candidate.branches if one not in token.branches)
            use = Token(token.text, token.start)
            use.branches = (*token.branches, IfBranch(condition(tuple(own)) or "1", start))
            tokens += self.expand([*placed(macro.body, use, token.end)])
            self.used.update(filter(None, [candidate.header]))
        return tokens

    def _first_test(self, candidate: Candidate) -> int:
        lines = self.graph.lines_to(self.header, candidate.header) if candidate.header else []
        if lines and not lines[0].branches:
            return lines[0].end - 1
        return candidate.branches[0].start if lines or not candidate.header else 0

    def may_be_list(self, token: Token) -> bool:
        """Whether a macro that was not expanded may hold a comma, and so more members."""
        pending, seen = [token.text], {token.text}
        while pending:
            for one in self.candidates(pending.pop(), token.start, token.branches):
                body = parse_macro(one.text or "").body
                words = {body[index].text for index in outer(body)} - seen
                if "," in words:
                    return True
                seen |= words
                pending += words
        return False


def with_conditional_lists(
    tokens: list[Token], header: Header, expander: CertainExpander
) -> list[Token]:
    """In an enum, a macro for enumerators that each branch of an #if defines gives all of them."""
    names = set(filter(expander.is_macro, {token.text for token in tokens}))
    spans = list(header.outline.enum_spans()) if names else []
    if not spans:
        return tokens
    result: list[Token] = []
    for token in tokens:
        is_macro = token.text in names and not token.no_expand
        is_in_enum = is_macro and any(start <= token.start < end for start, end in spans)
        rows = expander.conditional_list(token) if is_in_enum else None
        result += [token] if rows is None else rows
    return result


def macros_that(bodies: list[tuple[str, str]], test: Callable[[str], object]) -> set[str]:
    """Those whose text passes the test, and those that use one of them."""
    pending = [name for name, body in bodies if test(body)]
    users: dict[str, list[str]] = {}
    for name, body in bodies if pending else ():
        for word in _WORD.findall(body):
            users.setdefault(word, []).append(name)
    found = set(pending)
    while pending:
        fresh = set(users.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return found


def declares_enum(body: str) -> bool:
    return "enum" in body and _DECLARES_ENUM.search(_one_line(body)[:2000]) is not None


def pastes_names(body: str) -> bool:
    return "##" in body and _PASTES_NAME.search(body) is not None


def sets_scope(body: str) -> bool:
    """Whether a macro opens or closes a scope, or sets access in one."""
    if body.count("{") != body.count("}"):
        return True
    return ("namespace" in body and opens_named_scope(body)) or (":" in body and sets_access(body))


def sets_access(body: str) -> bool:
    return _SETS_ACCESS.search(_one_line(body)) is not None


def opens_named_scope(body: str) -> bool:
    code = _one_line(body)
    is_open = code.count("{") > code.count("}") and _CLASS.search(code) is not None
    return is_open or ("{" not in code and _NAMESPACE.search(code) is not None)


def _one_line(body: str) -> str:
    return re.sub(NOT_CODE, " ", body, flags=FLAGS).replace("\\\n", " ").rstrip()
