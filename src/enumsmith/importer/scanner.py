"""Walks a file's declarations, and keeps track of namespaces and classes."""

import re
from contextlib import suppress
from dataclasses import dataclass

from enumsmith.importer.syntax import arrays, constants, enums, functions
from enumsmith.importer.syntax.constants import KnownNames, NotConstant
from enumsmith.importer.syntax.directives import INCLUDE
from enumsmith.importer.syntax.found import (
    Extent,
    FoundFile,
    Remark,
    Scope,
    StructFields,
)
from enumsmith.importer.syntax.tokens import (
    Path,
    Token,
    Tokens,
    after_angles,
    closing,
    find,
    outer,
    path,
    split,
    text_at,
    texts,
    without_attributes,
)

_NAMESPACE_MACRO = re.compile(r"NAMESPACE|(^|_)NS_(BEGIN|END)|(BEGIN|END)_NS")
_CLOSING_MACRO = re.compile(r"END|CLOSE|EXIT|FOOTER")
_SPECIFIERS = frozenset({"static", "const", "constexpr", "inline", "extern"})
_BEFORE_LENDER = frozenset({"public", "protected", "private", "virtual", "namespace", "enum"})
_STOPS = frozenset({";", "{", "}", "(", ":", INCLUDE})
_DEEPEST = 100
# A function with none of these holds no table, and looks nothing up.
_SIGNS = frozenset({"switch", "for", "==", "!=", "&", "!", "[", "{", ".", "->", "StringSwitch"})
# For the tokens of a file's enums, lists and such functions. More would not fit in a gigabyte.
_ROOM = 1_200_000
_ENUM_WEIGHT = 3


@dataclass
class _Block:
    """A namespace or class that is open."""

    around: Scope
    start: int
    is_class: bool
    brace: int


class Scanner:
    """`written` are the tokens before expansion. Without them, only enums are read."""

    def __init__(
        self, file: FoundFile, names: KnownNames, written: Tokens | None, certain: bool
    ) -> None:
        self.file = file
        self.names = names
        self.written = written
        self.certain = certain
        self.scope = Scope()
        self.blocks: list[_Block] = []
        self.tokens: Tokens = []
        self.start = 0  # Of the declaration at hand.
        self.lead: int | None = None  # Of a class that it began by defining.
        self.lead_fields: StructFields | None = None
        self.room = _ROOM

    def scan(self, tokens: Tokens) -> None:
        self.tokens, index = tokens, 0
        while index < len(tokens):
            text = tokens[index].text
            if text not in _STOPS:
                if not self.certain and text.isupper() and _NAMESPACE_MACRO.search(text):
                    self._doubt_namespace(index)
            elif text == "(":
                index = closing(tokens, index)
            elif text == "{":
                index = self._block(index)
            elif text == "}":
                self._close(index)
            elif text == ";":
                self._plain(tokens[self.start : index])
                self._end(index)
            elif text == ":":
                self._access(index)
            elif index == self.start:
                self.start += 1
            index += 1

    def _doubt_namespace(self, index: int) -> None:
        name = self.tokens[index].text
        if "USING" not in name and "USE" not in name and text_at(self.tokens, index + 1) != "::":
            self.scope = self.scope._replace(doubt=None if _CLOSING_MACRO.search(name) else name)

    def _access(self, index: int) -> None:
        words = texts(self.tokens[max(self.start, index - 2) : index])
        word = next((w for w in words if w in ("public", "protected", "private")), None)
        if word and self.blocks and self.blocks[-1].is_class:
            public = word == "public" and self.blocks[-1].around.public
            self.scope = self.scope._replace(public=public)
            self.start = index + 1

    def _end(self, index: int) -> None:
        index = min(index, len(self.tokens) - 1)
        first = self.start if self.lead is None else self.lead
        if first < index and not (self.blocks and self.blocks[-1].is_class):
            self.file.declarations.append(Extent(self.tokens[first].start, self.tokens[index].end))
        self.start, self.lead = index + 1, None

    def _close(self, index: int) -> None:
        self.start, self.lead = index + 1, None
        if not self.blocks:
            return
        block = self.blocks.pop()
        self.scope = block.around
        if block.is_class:
            self.lead = block.start
            self._name_struct(block, index)

    def _name_struct(self, block: _Block, end: int) -> None:
        head = texts(self.tokens[block.start : block.brace])
        is_plain = "struct" in head[-2:] and "template" not in head and end - block.brace < 2000
        self.lead_fields = arrays.fields(self.tokens[block.brace + 1 : end]) if is_plain else None
        if self.lead_fields:
            if head[-1] != "struct":
                self.file.structs[head[-1]] = self.lead_fields
            if "typedef" in head:
                self.file.structs[text_at(self.tokens, end + 1)] = self.lead_fields

    def _block(self, index: int) -> int:
        """Deal with an opening brace. Returns the last index that this used."""
        head = _without_templates(without_attributes(self.tokens[self.start : index]))
        words = [head[i].text for i in outer(head)]
        bracket = functions.parameter_list(head)
        if len(self.blocks) < _DEEPEST:
            if "namespace" in words:
                return self._open(index, self._namespace(head), is_class=False)
            if words[-2:-1] == ["extern"] and head[-1].is_string:
                return self._open(index, self.scope._replace(extern_c=True), is_class=False)
            is_type = bracket is None and "=" not in words
            if is_type and "enum" in words:
                return self._enum(index)
            if is_type and {"class", "struct", "union"} & set(words):
                return self._open(index, self._class(head, index), is_class=True)
        end = closing(self.tokens, index)
        if bracket:
            self.file.declared.functions.add(head[bracket - 1].text)
            functions.note(self.file, head)
        else:
            self._name_variables(head)
        if self.written is not None and index + 1 < end < len(self.tokens):
            if bracket is None:
                self._array(index, end)
            else:
                self._function(index, end)
        self._end(end)
        return end

    def _has_room(self, index: int, size: int) -> bool:
        if size > self.room:
            text = "the file has too many or too large enums, lists and tables to read them all"
            at = self.file.at(self.tokens[index])
            self.file.too_large = self.file.too_large or Remark(at, text)
            return False
        self.room -= size
        return True

    def _open(self, index: int, scope: Scope, *, is_class: bool) -> int:
        self.blocks.append(_Block(self.scope, self.start, is_class, index))
        self.file.declared.paths.update(scope.path[: end + 1] for end in range(len(scope.path)))
        self.scope, self.start, self.lead = scope, index + 1, None
        return index

    def _namespace(self, head: Tokens) -> Scope:
        keyword = find(head, "namespace") or 0
        named = [i for i in range(keyword + 1, len(head)) if head[i].is_name]
        named = [i for i in named if head[i - 1].text in ("namespace", "::")]
        parts = tuple(head[i].text for i in named if head[i].text != "inline")
        if text_at(head, keyword - 1) == "inline" or not parts:
            if parts and self.scope.path:
                self.file.declared.aliases[self.scope.path + parts] = self.scope.path
            return self.scope._replace(unnamed=True)
        unnamed = self.scope.unnamed or len(parts) < len(named)
        return self.scope._replace(namespace=self.scope.namespace + parts, unnamed=unnamed)

    def _class(self, head: Tokens, index: int) -> Scope:
        if not self.file.cpp:
            return self.scope  # In C, a struct is no scope.
        keyword = max(i for i in outer(head) if head[i].text in ("class", "struct", "union"))
        named = head[keyword + 1 : find(head, ":", "<", start=keyword)]
        named = [token for token in named if token.text != "final"]
        start = len(named) - 1
        while start > 1 and named[start - 1].text == "::":
            start -= 2
        own = tuple(texts(named[start::2]))
        for base in split(head[(find(head, ":", start=keyword) or len(head)) + 1 :], ","):
            self._borrow(self.scope.path + own, base[: find(base, "<")])
        return self.scope._replace(
            classes=self.scope.classes + own,
            public=self.scope.public and head[keyword].text != "class" and bool(named),
            template=self.scope.template or "template" in texts(self.tokens[self.start : index]),
        )

    def _borrow(self, scope: Path, lender: Tokens) -> None:
        if name := path([token for token in lender if token.text not in _BEFORE_LENDER]):
            known = self.file.declared.borrowed.setdefault(scope, [])
            if name not in known:
                known.append(name)

    def _enum(self, index: int) -> int:
        tokens = self.tokens
        end = closing(tokens, index)
        if end == len(tokens):
            self.file.skipped.append(
                Remark(self.file.at(tokens[index]), "an enum that never closes")
            )
            return end
        last = next((i for i in outer(tokens, end + 1) if tokens[i].text in (";", "{", "}")), end)
        last = last if tokens[last].text == ";" else end
        if not self._has_room(index, _ENUM_WEIGHT * (last - self.start)):
            self._end(last)
            return last
        parts = enums.Declaration(
            tokens[self.start - 1].end if self.start else 0,
            tokens[self.start : index],
            tokens[index : end + 1],
            tokens[end + 1 : last + 1],
        )
        enum = enums.read(self.file, parts, self.scope, self.names, certain=self.certain)
        self.file.enums.append(enum)
        members = enum.by_name if enum.kind != "class" else ()
        names = filter(None, [enum.name, enum.tag, *members])
        self.file.declared.paths.update((*enum.scope.path, name) for name in names)
        self._end(last)
        return last

    def _array(self, index: int, end: int) -> None:
        if not self._has_room(index, end - self.start):
            return
        first = self.tokens[self.start if self.lead is None else self.lead]
        last = self.tokens[end + (text_at(self.tokens, end + 1) == ";")]
        head, body = self.tokens[self.start : index], self.tokens[index + 1 : end]
        if array := arrays.read(self.file, head, body, self.scope, Extent(first.start, last.end)):
            if self.lead is not None:
                opening = self.tokens[self.lead : self.start]
                array.type = [*opening[: find(opening, "{")], *array.type]
                array.fields = self.lead_fields
            self.file.arrays.append(array)

    def _function(self, index: int, end: int) -> None:
        is_plain = _SIGNS.isdisjoint(token.text for token in self.tokens[index + 1 : end])
        if is_plain or not self._has_room(index, end - self.start):
            return
        before = self.tokens[self.start - 1].end if self.start else 0
        head, body = self.tokens[self.start : index], self.tokens[index : end + 1]
        function = functions.read(self.file, head, body, self.scope, self.written or [], before)
        if function:
            self.file.bodies.append(function)

    def _plain(self, tokens: Tokens) -> None:
        """A declaration with no braces may name an integer type or a constant."""
        if len(tokens) < 2:
            return
        tokens = tokens[1:] if tokens[0].text == "__extension__" else tokens
        scope, equals = self.scope.path, find(tokens, "=")
        if tokens[0].text == "typedef":
            self._name_type(tokens[-1], tokens[1:-1])
        elif tokens[0].text == "using" and equals == 2:
            self._name_type(tokens[1], tokens[3:])
        elif tokens[0].text == "using":
            if tokens[1].text in _BEFORE_LENDER:
                self._borrow(scope, tokens[1:])
            elif target := path(tokens[1:]):
                self.file.declared.aliases[(*scope, target[-1])] = target
        elif tokens[0].text == "namespace" and (target := path(tokens[3:])):
            self.file.declared.aliases[(*scope, tokens[1].text)] = target
        elif equals and {"const", "constexpr"} & set(texts(tokens[:equals])):
            key = (*scope, tokens[equals - 1].text)
            self.file.declared.variables.add(key)
            again, self.names.values[key] = key in self.names.values, None
            declared = [token for token in tokens[: equals - 1] if token.text not in _SPECIFIERS]
            kind = self.names.type(declared, scope)
            with suppress(NotConstant):
                value = self.names.evaluate(tokens[equals + 1 :], scope)
                if not again and (kind or texts(declared) == ["auto"]):
                    self.names.values[key] = constants.converted(value.number, kind or value.type)
        else:
            functions.note(self.file, tokens)
            self._name_variables(tokens)
        if self.blocks and self.blocks[-1].is_class and tokens[-1].is_name and len(tokens) < 8:
            self.file.field_types.setdefault(tokens[-1].text, []).append(tokens[:-1])

    def _name_variables(self, tokens: Tokens) -> None:
        """Fields and arrays, which may hide an enumerator or another array."""
        is_field = self.blocks and self.blocks[-1].is_class
        if self.file.cpp and (is_field or find(tokens, "[")) and find(tokens, "(") is None:
            for declarator in split(tokens, ","):
                for name in declarator[: find(declarator, "[", "=", ":")][-1:]:
                    self.file.declared.variables.add((*self.scope.path, name.text))

    def _name_type(self, name: Token, tokens: Tokens) -> None:
        if target := path(tokens):
            self.file.aliases[name.text] = target
            self.file.declared.aliases[(*self.scope.path, name.text)] = target
        key, kind = (*self.scope.path, name.text), self.names.type(tokens, self.scope.path)
        self.names.types[key] = kind if self.names.types.get(key, kind) == kind else None


def _without_templates(tokens: Tokens) -> Tokens:
    kept, index = [], 0
    while index < len(tokens):
        if tokens[index].text == "template" and text_at(tokens, index + 1) == "<":
            index = after_angles(tokens, index + 1)
        else:
            kept.append(tokens[index])
            index += 1
    return kept
