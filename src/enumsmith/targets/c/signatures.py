"""What can be told from a function signature that a user wrote, without parsing C++."""

import re
from functools import cache
from typing import NamedTuple

from enumsmith.model import Enum
from enumsmith.naming import IDENTIFIER, unqualified
from enumsmith.targets.c.syntax import (
    C_KEYWORDS,
    IOSFWD,
    OPTIONAL,
    STDBOOL,
    STDDEF,
    STDINT,
    STRING,
    STRING_VIEW,
    Include,
)

_NOT_NAMES = frozenset({"__attribute__", "__declspec", "decltype", "alignas", "noexcept", "throw"})
_NAME_BEFORE_BRACKET = re.compile(
    r"((?:[\w${}]+(?:<[^()<>]*>)?\s*::\s*)*(?:operator\s*(?:\(\)|[^\w\s(]+)|[\w${}]+(?:<[^()<>]*>)?))\s*$"
)
_LITERAL = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/""", re.DOTALL)

_SPECIALISATION = r"template\s*<\s*>\s*"
# What must stand before any specifier.
_OPENING = re.compile(rf'(?:{_SPECIALISATION}|extern\s*"[^"]*"\s*|\[\[.*?\]\]\s*)*', re.DOTALL)
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_GNU_ATTRIBUTE = re.compile(rf"\s*\b(?:__attribute__|__declspec)\s*{_ARGUMENTS}")
_ATTRIBUTE = re.compile(rf"\[\[.*?\]\]|{_GNU_ATTRIBUTE.pattern}")
_VENDOR_ATTRIBUTE = re.compile(r"\[\[[^\]]*::.*?\]\]\s*")
_MACRO = re.compile(rf"\b[A-Z_][A-Z0-9_]+\b(?:\s*{_ARGUMENTS})?\s*")
_WHOLE_TYPE = re.compile(
    r"\bconst\s+char\s*\*|\bchar\s+const\s*\*|\bsize_t\b|\bstd::string(?:_view)?\b"
)

_WIDTHS = ("", "w", "u8", "u16", "u32")
_INCLUDE_FOR_WORD = {"bool": STDBOOL, "size_t": STDDEF, "wchar_t": STDDEF}
_INCLUDE_FOR_STD_NAME = {
    **{f"{width}string": STRING for width in _WIDTHS},
    **{f"{width}string_view": STRING_VIEW for width in _WIDTHS},
    "optional": OPTIONAL,
    "ostream": IOSFWD,
    "wostream": IOSFWD,
}

_NO_PART_OF_A_TYPE = re.compile(
    r"\b(?:static|inline|constexpr|consteval|extern|friend|enum|struct|(?:__)?restrict|__\w+)\b|(?:::)?\bstd::"
)


class Signature(NamedTuple):
    text: str
    head: str  # All before the name: specifiers and the return type.
    name: str
    parameters: tuple[str, ...]
    end: int  # Where the brackets around the parameters end.
    defaults: tuple[tuple[int, int], ...]  # Where in the text each default argument is.

    @property
    def is_constexpr(self) -> bool:
        return bool(names(self.head) & {"constexpr", "consteval"})

    @property
    def is_noexcept(self) -> bool:
        return "noexcept" in self.text[self.end :].lower()

    @property
    def is_inline(self) -> bool:
        """Whether it may be defined in a header. A macro such as ALWAYS_INLINE counts."""
        words = names(self.head)
        by_macro = any(
            "inline" in word.lower() and "noinline" not in word.lower().replace("_", "")
            for word in words
        )
        return self.is_constexpr or "static" in words or by_macro

    @property
    def may_be_static(self) -> bool:
        """Whether it says `static`, or has a macro such as ALWAYS_INLINE that may do so."""
        words = names(self.head)
        return "static" in words or (
            self.is_inline and not (self.is_constexpr or "inline" in words)
        )

    @property
    def is_member(self) -> bool:
        """Whether its class declares it. No class declares a specialisation."""
        return "::" in re.sub(r"<.*?>", "", self.name) and not re.match(_SPECIALISATION, self.text)

    @property
    def returns_void(self) -> bool:
        return "void" in names(self.head)

    @property
    def parameter_names(self) -> list[str]:
        return [name for name in map(_declared_name, self.parameters) if name]

    @property
    def unnamed_parameters(self) -> list[str]:
        return [re.sub(rf"\b{_declared_name(p)}\b(?!\s*::)", "", p) for p in self.parameters]

    @property
    def parameter_types(self) -> str:
        """What tells overloads apart, which the `const` of a copy does not."""
        types = [
            text if re.search(r"[*&\[<]", text) else re.sub(r"\bconst\b", "", text)
            for text in self.unnamed_parameters
        ]
        return re.sub(r"\s", "", ",".join(types))

    def declaration_of(self, name: str) -> str | None:
        return next((p for p in self.parameters if _declared_name(p) == name), None)

    @property
    def for_definition(self) -> str:
        """For a definition after a declaration: with no default argument or trailing attribute."""
        text = self.text[: self.end]
        for start, end in reversed(self.defaults):
            text = text[:start].rstrip() + text[end:]
        return text + _GNU_ATTRIBUTE.sub("", self.text[self.end :])

    @property
    def without_attributes(self) -> str:
        """For an inline stub, which visibility, `noinline` and their kin do not suit."""
        head = _VENDOR_ATTRIBUTE.sub("", _GNU_ATTRIBUTE.sub("", self.text[: len(self.head)]))
        opening = _opening(head)
        # A macro beside a return type that is whole without it can only be such an attribute.
        bare = _MACRO.sub("", head[len(opening) :])
        if _WHOLE_TYPE.search(bare):
            head = opening + bare
        tail = _GNU_ATTRIBUTE.sub("", self.text[self.end :])
        return head.lstrip() + self.text[len(self.head) : self.end] + tail


@cache
def read(text: str) -> Signature | None:
    bare = _LITERAL.sub(lambda found: " " * len(found.group()), text)
    candidates = []
    for start, end in _outer_brackets(bare):
        found = _NAME_BEFORE_BRACKET.search(bare, max(0, start - 200), start)
        if found and found[1] not in _NOT_NAMES and found[1] != "operator":
            candidates.append((found, start, end))
    # A name with no type before it, or in capitals, is most likely a macro such as API(int).
    typed = [c for c in candidates if bare[: c[0].start()].strip()]
    plausible = [c for c in typed if not c[0][1].isupper()] or typed
    if not plausible:
        return None
    found, start, end = plausible[0]
    parameters, defaults = [], []
    for first, last in _comma_separated(bare, start + 1, end):
        equals = bare.find("=", first, last)
        parameters.append(bare[first : last if equals < 0 else equals].strip())
        if equals >= 0:
            defaults.append((equals, last))
    name = re.sub(r"\s", "", found[1])
    return Signature(text, bare[: found.start()], name, tuple(parameters), end + 1, tuple(defaults))


def _outer_brackets(text: str) -> list[tuple[int, int]]:
    spans, opened = [], []
    for found in re.finditer(r"[(\[]|[)\]]", text):
        if found.group() in "([":
            opened.append(found.start())
        elif not opened:
            return []
        else:
            start = opened.pop()
            if not opened and text[start] == "(":
                spans.append((start, found.start()))
    return [] if opened else spans


def _comma_separated(text: str, start: int, end: int) -> list[tuple[int, int]]:
    spans, depth = [], 0
    for offset in range(start, end):
        depth += (text[offset] in "(<[{") - (text[offset] in ")>]}")
        if text[offset] == "," and depth == 0:
            spans.append((start, offset))
            start = offset + 1
    return [*spans, (start, end)]


def _declared_name(parameter: str) -> str | None:
    words = IDENTIFIER.findall(re.sub(r"\[.*?\]|<.*>|\w+::", " ", parameter))
    words = [word for word in words if word not in ("const", "enum", "struct")]
    return words[-1] if len(words) > 1 and words[-1] not in C_KEYWORDS else None


def names(code: str) -> set[str]:
    return set(IDENTIFIER.findall(code))


def includes(code: str) -> tuple[Include, ...]:
    """The standard headers that a signature or a type plainly needs."""
    words = names(code)
    found = [include for word, include in _INCLUDE_FOR_WORD.items() if word in words]
    for word, include in _INCLUDE_FOR_STD_NAME.items():
        if word in words and f"std::{word}" in code:
            found.append(include)
    if any(re.fullmatch(r"u?int(8|16|32|64)_t", word) for word in words):
        found.append(STDINT)
    return tuple(found)


def with_specifiers(text: str, specifiers: str) -> str:
    """Put `inline` or the like where C++ takes it: after attributes, in place of `extern`."""
    if not specifiers:
        return text
    opening = _opening(text)
    rest = re.sub(r"^extern\s+", "", text[len(opening) :])
    return f"{opening}{specifiers} {rest}"


def _opening(text: str) -> str:
    found = _OPENING.match(text)
    return found.group() if found else ""


def call_shape(signature: Signature, enum: Enum) -> str:
    """Its result and parameters, spelt so that equal text means that calls still compile."""
    result = _bare_type(_ATTRIBUTE.sub("", signature.head), enum)
    # Beside a result that is whole without it, a macro can only be a specifier or an attribute.
    if names(bare := _MACRO.sub("", result)) - {"const"}:
        result = bare
    if trailing := re.search(r"->(.*)", signature.text[signature.end :]):
        result = _bare_type(trailing[1], enum)
    return f"{_normal_type(result)} ({', '.join(parameter_shapes(signature, enum))})"


def parameter_shapes(signature: Signature, enum: Enum) -> list[str]:
    return [_normal_type(_bare_type(one, enum)) for one in signature.unnamed_parameters]


def _bare_type(text: str, enum: Enum) -> str:
    """With a stand-in for the enum's name, whose change is reported by itself."""
    own = re.escape(unqualified(enum.name))
    return re.sub(rf"(?:\w*::)*\b{own}\b", "$type", _NO_PART_OF_A_TYPE.sub("", text))


def _normal_type(text: str) -> str:
    """One spelling for each type, without a `const` that callers do not see."""
    text = re.sub(r" ?([*&]) ?", r"\1", " ".join(text.split()))
    if not re.search(r"[*&\[]", text):
        return " ".join(word for word in text.split() if word != "const")
    return re.sub(r"^([^*&]+) const\b", r"const \1", text.removesuffix("const"))
