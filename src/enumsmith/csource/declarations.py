"""Walks a file's declarations, and keeps track of namespaces and classes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from enumsmith.csource.constants import NotConstant
from enumsmith.csource.directives import INCLUDE
from enumsmith.csource.enums import EnumTokens, defined_name, read_enum, typedef_name
from enumsmith.csource.source_file import Note, Scope, SourceFile, Span
from enumsmith.csource.syntax import (
    QualifiedName,
    after_angles,
    closing,
    find,
    has_open_angle,
    outer,
    parameter_list,
    path,
    split,
    without_attributes,
    without_templates,
)
from enumsmith.csource.tokens import (
    ATTRIBUTE_MACRO,
    IfBranches,
    Token,
    Tokens,
    all_under,
    are_exclusive,
    guess_in,
    is_within,
    text_at,
    texts,
)
from enumsmith.diagnostics import quote

_NAMESPACE_MACRO = re.compile(r"NAMESPACE|(^|_)NS_(BEGIN|END)|(BEGIN|END)_NS")
_OPENING_MACRO = re.compile(r"BEG|START|OPEN|ENTER|HEADER|PUSH")
_CLOSING_MACRO = re.compile(r"END|CLOS|EXIT|FOOTER|LEAVE|STOP|FINISH|_OUT|POP")
_CLASS_KEYS = frozenset({"class", "struct", "union"})
SPECIFIERS = frozenset({"static", "const", "constexpr", "inline", "extern"})
_BEFORE_SCOPE_NAME = frozenset({"public", "protected", "private", "virtual", "namespace", "enum"})
_ACCESS = {"public": True, "protected": False, "private": False, "signals": True, "Q_SIGNALS": True}
_STOPS = frozenset({";", "{", "}", "(", ":", INCLUDE})
_AFTER_DECLARATOR = frozenset({"", "=", ",", "(", "[", ":"})
_BEFORE_USE = frozenset({"::", ".", "->", "~", "operator"})
DEEPEST_SCOPE = 100
# For the tokens of the declarations that are kept. More would not fit in a gigabyte.
_ROOM = 1_200_000
_ENUM_WEIGHT = 3


@dataclass
class OpenScope:
    """A namespace or class that is open."""

    around: Scope
    start: int
    is_class: bool
    brace: int
    # The access that may be in force, each with the #ifs of its `public:` or `private:`.
    access: list[tuple[bool, IfBranches]]


class DeclarationReader:
    """Reads enums, and the constants and types that they may use. Subclasses read more."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.names = file.names
        self.scope = Scope()
        self.blocks: list[OpenScope] = []
        self.tokens: Tokens = []
        self.start = 0  # Of the declaration at hand.
        self.room = _ROOM
        self.bodies: list[Span] = []  # Of functions and variables, whose enums are local.

    @property
    def in_class(self) -> bool:
        return bool(self.blocks) and self.blocks[-1].is_class

    def read(self, tokens: Tokens) -> None:
        self.tokens, index = tokens, 0
        while index < len(tokens):
            text = tokens[index].text
            if text not in _STOPS:
                self._word(index)
            elif text == "(":
                index = self._closing(index)
            elif text == "{":
                index = self._block(index)
            elif text == "}":
                self._close(index)
            elif text == ";":
                self._plain(tokens[self.start : index])
                self._end(index)
            elif text == ":":
                self._access(index)
            else:
                self.names.including_scopes.add(self.scope.path)
                self.start += index == self.start
            index += 1
        if self.blocks:
            self._note_unbalanced(self.blocks[-1].brace)

    def _note_unbalanced(self, index: int) -> None:
        note = self.file.note(self.tokens[index], "this bracket has no partner")
        self.file.unbalanced = self.file.unbalanced or note

    def _closing(self, index: int) -> int:
        if (end := closing(self.tokens, index)) == len(self.tokens):
            self._note_unbalanced(index)
        return end

    def _word(self, index: int) -> None:
        if self._may_open_namespace(index):
            self._note_namespace_macro(self.tokens[index])

    @cached_property
    def _has_spare_closer(self) -> bool:
        """Whether more macros close a namespace than open one, by their names."""
        names = [token.text for token in self.tokens if _is_namespace_macro(token.text)]
        closers = [name for name in names if _CLOSING_MACRO.search(name)]
        return len(closers) > sum(_OPENING_MACRO.search(name) is not None for name in names)

    def _may_open_namespace(self, index: int) -> bool:
        """Whether the word, which was not expanded, opens or closes one, by its name and place."""
        name = self.tokens[index].text
        if not _is_namespace_macro(name):
            return False
        if not (
            _OPENING_MACRO.search(name) or self._has_spare_closer or _CLOSING_MACRO.search(name)
        ):
            return False
        before = self.tokens[max(self.start, index - 1) : index]
        starts_declaration = all(token.looks_like_macro or token.text == ")" for token in before)
        return starts_declaration and text_at(self.tokens, index + 1) != "::"

    def _note_namespace_macro(self, token: Token) -> None:
        note = self.file.note(token, f"{quote(token.text)} may put it in a namespace")
        notes = (
            self.scope.doubts[:-1]
            if _CLOSING_MACRO.search(token.text)
            else (*self.scope.doubts, note)
        )
        self.scope = self.scope._replace(doubts=notes[:DEEPEST_SCOPE])

    def _access(self, index: int) -> None:
        words = texts(self.tokens[max(self.start, index - 2) : index])
        word = next((w for w in words if w in _ACCESS), None)
        if word and self.in_class:
            self._set_access(_ACCESS[word], index, self.blocks[-1].around.unknown_access)
            self.start = index + 1

    def _set_access(self, is_public: bool, index: int, doubt: Note | None) -> None:
        block, branches = self.blocks[-1], self.tokens[index].branches
        earlier = [one for one in block.access if not is_within(one[1], branches)]
        block.access = [*earlier[:DEEPEST_SCOPE], (is_public and self.scope.reachable, branches)]
        self.scope = self.scope._replace(unknown_access=doubt)

    def _scope_at(self, index: int) -> Scope:
        """It is public only if it is so in every build that has the token."""
        branches, is_public = self.tokens[index].branches, True
        for access, where in self.blocks[-1].access if self.blocks else ():
            if is_within(branches, where):
                is_public = access
            elif not are_exclusive(branches, where):
                is_public &= access
        return self.scope._replace(public=is_public)

    def _end(self, index: int) -> None:
        self.start = index + 1

    def _close(self, index: int) -> None:
        self.start = index + 1
        if self.blocks:
            self.scope = self.blocks.pop().around
        else:
            self._note_unbalanced(index)

    def _block(self, index: int) -> int:
        """Deal with an opening brace. Returns the last index that this used."""
        written = without_attributes(self.tokens[self.start : index])
        if has_open_angle(written) and self._is_expression(index):
            return self._closing(index)
        head = without_templates(written)
        words = [head[i].text for i in outer(head)]
        if len(self.blocks) < DEEPEST_SCOPE:
            if "namespace" in words:
                return self._open(index, self._namespace(head, index), is_class=False)
            if words[-2:-1] == ["extern"] and head[-1].is_string:
                return self._open(index, self.scope, is_class=False)
            keyword = self._defined_type(head, index)
            if keyword == "enum":
                return self._enum(index)
            if keyword:
                return self._open(index, self._class(head, index), is_class=True)
        end, bracket = self._closing(index), parameter_list(head)
        if _is_function_or_variable(head, bracket) and end < len(self.tokens):
            self.bodies.append(Span(self.tokens[index].start, self.tokens[end].end))
        self._note_declared(head)
        self._definition(head, bracket, index, end)
        self._end(end)
        return end

    def _is_expression(self, brace: int) -> bool:
        """Whether the braces hold no statement, and end no declaration."""
        end = closing(self.tokens, brace)
        return ";" not in texts(self.tokens[brace : end + 2])

    def _defined_type(self, head: Tokens, brace: int) -> str | None:
        """The keyword of the class or the enum that the braces define, if they define one."""
        if (keyword := _type_keyword(head)) is None:
            return None
        start = keyword - (text_at(head, keyword - 1) == "enum")
        own = head[start:]
        if text_at(head, start - 1) == "->" or find(own, "=") is not None:
            return None
        if own[0].text != "enum":
            return own[0].text if parameter_list(own) is None else None
        inside = self.tokens[brace + 1 : closing(self.tokens, brace)]
        if parameter_list(own) is not None and (not inside or ";" in texts(inside)):
            return None
        is_variable = len(own) == 3 and not any(
            t.looks_like_macro or t.text.startswith("__") or t.text in _CLASS_KEYS for t in own
        )
        return None if is_variable and own[1].is_name and find(inside, ",", "=") is None else "enum"

    def _note_declared(self, declaration: Tokens) -> None:
        constructor = self.scope.classes[-1:]
        words = (word for word in _declared_words(declaration) if word not in constructor)
        self.names.note_declared(words, self.scope.path)

    def _definition(self, head: Tokens, parameters: int | None, brace: int, end: int) -> None:
        """A function or a variable, whose braces are passed over."""
        if not parameters and {"const", "constexpr"} & set(texts(head)):
            *declared, name = head[:-1] if head[-1].text == "=" else head
            self._name_constant(name, declared, self.tokens[brace + 1 : end])

    def _has_room(self, index: int, size: int) -> bool:
        if size > self.room:
            text = "the file has too many or too large declarations to read them all"
            at = self.file.at(self.tokens[index])
            self.file.too_large = self.file.too_large or Note(at, text)
            return False
        self.room -= size
        return True

    def _open(self, index: int, scope: Scope, *, is_class: bool) -> int:
        self.blocks.append(OpenScope(self.scope, self.start, is_class, index, [(scope.public, ())]))
        self.scope, self.start = scope, index + 1
        return index

    def _namespace(self, head: Tokens, brace: int) -> Scope:
        branches = head[find(head, "namespace") or 0].branches
        others = [token.text for token in head if are_exclusive(token.branches, branches)]
        head = [token for token in head if not are_exclusive(token.branches, branches)]
        scope, keyword = self.scope, find(head, "namespace") or 0
        # A tool such as a documentation generator may be shown a class. Its enums then get no code.
        around, deciding = self.tokens[brace].branches, [head[keyword]]
        if _CLASS_KEYS.intersection(others) and is_within(branches, around):
            scope, deciding = scope._replace(branches=scope.branches + branches[len(around) :]), []
        named = [i for i in range(keyword + 1, len(head)) if head[i].is_name]
        named = [i for i in named if head[i - 1].text in ("namespace", "::", "inline")]
        names = [head[i] for i in named if head[i].text != "inline"]
        parts = tuple(head[i].text for i in named if "inline" not in texts(head[i - 1 : i + 1]))
        parts = () if text_at(head, keyword - 1) == "inline" else parts
        for depth, name in enumerate(names):
            self.names.note_declared([name.text], scope.path + parts[:depth])
        written = texts(self.tokens[self.start : brace])
        is_plain = bool(parts) and "".join(written).endswith("namespace" + "::".join(parts))
        if not names and text_at(head, keyword - 1) != "inline" and scope.unnamed_in is None:
            scope = scope._replace(unnamed_in=scope.namespace)
        return scope._replace(
            namespace=scope.namespace + parts,
            is_plain=scope.is_plain and is_plain,
            doubts=self._doubts_at(brace, [*deciding, *names]),
        )

    def _doubts_at(self, brace: int, name: Tokens) -> tuple[Note, ...]:
        """Why the scope that the brace opens may be another in some builds."""
        strays = [t for t in name if not is_within(self.tokens[brace].branches, t.branches)]
        text = "an #if around this changes its scope"
        return (*self.scope.doubts, *(self.file.note(token, text) for token in strays[:1]))

    def _class(self, head: Tokens, index: int) -> Scope:
        if not self.file.cpp:
            return self.scope  # In C, a struct is no scope.
        keyword = _type_keyword(head) or 0
        named = head[keyword + 1 : find(head, ":", "<", start=keyword)]
        named = [token for token in named if token.text != "final"]
        name = defined_name(named or self._alias(head, keyword, index))
        own = tuple(texts(name[::2]))
        self.names.note_declared(own[:1] if len(own) == 1 else (), self.scope.path)
        # Another file may give bases to the classes around one that is defined out of line.
        self.names.open_scopes.update(self.scope.path + own[:end] for end in range(1, len(own)))
        for base in split(head[(find(head, ":", start=keyword) or len(head)) + 1 :], ","):
            self._add_visible_scope(self.scope.path + own, base[: find(base, "<")])
        reachable = self._scope_at(index).public and bool(own)
        return self.scope._replace(
            classes=self.scope.classes + (own or ("(anonymous)",)),
            doubts=self._doubts_at(index, name),
            public=reachable and head[keyword].text != "class",
            reachable=reachable,
            out_of_line=self.scope.path + own if own[1:] else self.scope.out_of_line,
            template=self.scope.template or "template" in texts(self.tokens[self.start : index]),
        )

    def _alias(self, head: Tokens, keyword: int, brace: int) -> Tokens:
        """The name that a typedef or a `using` gives a class that has no tag."""
        if text_at(head, keyword - 3) == "using":
            return [head[keyword - 2]]
        if "typedef" not in texts(head):
            return []
        alias = typedef_name(self._tail(self._closing(brace)))
        return [alias] if alias else []

    def _tail(self, brace: int) -> Tokens:
        """What follows a closing brace, with its semicolon. Nothing if it has none."""
        tokens = self.tokens
        ends = (i for i in outer(tokens, brace + 1) if tokens[i].text in (";", "{", "}"))
        last = next(ends, brace)
        return tokens[brace + 1 : last + 1] if text_at(tokens, last) == ";" else []

    def _add_visible_scope(self, scope: QualifiedName, visible: Tokens) -> None:
        if visible:
            self.names.open_scopes.add(scope)
        if name := path([token for token in visible if token.text not in _BEFORE_SCOPE_NAME]):
            known = self.file.visible_scopes.setdefault(scope, [])
            if name not in known:
                known.append(name)

    def _enum(self, index: int) -> int:
        tokens = self.tokens
        end = self._closing(index)
        if end == len(tokens):
            return end
        tail = self._tail(end)
        last = end + len(tail)
        if not self._has_room(index, _ENUM_WEIGHT * (last - self.start)):
            self._end(last)
            return last
        parts = EnumTokens(
            tokens[self.start - 1].end if self.start else 0,
            tokens[self.start : index],
            tokens[index : end + 1],
            tail,
        )
        self.file.enums.append(read_enum(self.file, parts, self._scope_at(index)))
        self._note_declared(without_attributes(tail[:-1]))
        self._end(last)
        return last

    def _plain(self, tokens: Tokens) -> None:
        """A declaration with no braces may name an integer type or a constant."""
        tokens = without_attributes(tokens)
        self._note_declared(without_templates(tokens))
        if len(tokens) < 2:
            return
        tokens = tokens[1:] if tokens[0].text == "__extension__" else tokens
        scope, equals = self.scope.path, find(tokens, "=")
        if tokens[0].text == "typedef":
            self._name_type(tokens[-1], tokens[1:-1])
        elif tokens[0].text == "using" and equals == 2:
            self._name_type(tokens[1], tokens[3:])
        elif tokens[0].text == "using":
            if tokens[1].text in _BEFORE_SCOPE_NAME:
                self._add_visible_scope(scope, tokens[1:])
            # To seek a function as a constant would mean reading each header that has its name.
            elif path(tokens[1:]) and f" {tokens[-1].text}(" not in self.file.source.text:
                self._name_constant(tokens[-1], [Token("auto")], tokens[1:])
        elif equals and {"const", "constexpr"} & set(texts(tokens[:equals])):
            declared, rest = tokens[: equals - 1], tokens[equals - 1 :]
            # After a `<`, a comma may part the arguments of a template.
            declarators = [rest] if "<" in texts(rest) else split(rest, ",")
            for own in (own for own in declarators if text_at(own, 1) == "="):
                self._name_constant(own[0], declared, own[2:])

    def _name_constant(self, name: Token, declared: Tokens, initialiser: Tokens) -> None:
        scope, result = self.scope.path, None
        declared = [token for token in declared if token.text not in SPECIFIERS]
        kind = self.names.type(declared, scope)
        if (kind or texts(declared) == ["auto"]) and all_under(name.branches, initialiser):
            with suppress(NotConstant):
                value = self.names.evaluate_portably(initialiser, scope, name.branches, cast=kind)
                guess = guess_in([*declared, *initialiser]) or value.guess
                result = value._replace(guess=guess)
        self.names.declare((*scope, name.text), result, name.branches)

    def _name_type(self, name: Token, tokens: Tokens) -> None:
        is_certain = all_under(name.branches, tokens) and not guess_in(tokens)
        kind = self.names.type(tokens, self.scope.path) if is_certain else None
        self.names.declare_type((*self.scope.path, name.text), kind, name.branches)


def _type_keyword(head: Tokens) -> int | None:
    """The last outside template arguments, since a macro that needs no `;` may come first."""
    found, resume = None, 0
    for index in outer(head):
        if index < resume:
            continue
        if head[index].text == "<":
            resume = after_angles(head, index)
        elif head[index].text in _CLASS_KEYS or head[index].text == "enum":
            found = index
    return found


def _is_namespace_macro(name: str) -> bool:
    is_using = "USING" in name or "USE" in name
    return name.isupper() and _NAMESPACE_MACRO.search(name) is not None and not is_using


def _is_function_or_variable(head: Tokens, parameters: int | None) -> bool:
    """Braces that follow nothing but a macro may be those of a class or a namespace."""
    if parameters is not None:
        return parameters > 1 or not head[0].looks_like_macro
    return not (len(head) == 1 and (head[0].looks_like_macro or head[0].text == "export"))


def _declared_words(declaration: Tokens) -> Iterator[str]:
    """All that it may declare, by their places alone. It ends before its `;` or its braces."""
    words, resume = texts(declaration), 0
    if "friend" in words or words[:2] in (["using", "namespace"], ["using", "enum"]):
        return
    for index in outer(declaration):
        word, before = words[index], text_at(declaration, index - 1)
        following = text_at(declaration, index + 1)
        if index < resume:
            continue
        if word == ":":
            return
        if word == "=":
            resume = find(declaration, ",", start=index) or len(words)
        elif word == "<":
            resume = after_angles(declaration, index)
        elif word == "(":
            end = closing(declaration, index)
            if before.isupper() or text_at(declaration, end + 1) == "=":  # As in MACRO(name, 1).
                yield from _declared_words(declaration[index + 1 : end][:100])
        elif declaration[index].is_name and (before not in _BEFORE_USE or words[0] == "using"):
            is_type = following == "(" and text_at(declaration, index + 2) in ("*", "&")
            has_attribute = following.isupper() and ATTRIBUTE_MACRO.search(following)
            is_declarator = following in _AFTER_DECLARATOR or (has_attribute and index > 0)
            if is_declarator and not is_type:
                yield word
