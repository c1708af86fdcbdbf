"""What can be told from a function signature that a user wrote, without parsing C++."""

import re
from functools import cache
from typing import NamedTuple

from enumsmith.model import Enum
from enumsmith.naming import IDENTIFIER, unqualified
from enumsmith.targets.c import syntax
from enumsmith.targets.c.syntax import Include

_NOT_NAMES = ("__attribute__", "__declspec", "decltype", "alignas", "noexcept", "throw", "operator")

# Patterns that are compiled only if a schema has a signature.
_WORD = r"[\w${}]+(?:<[^()<>]*>)?"
_NAME_AT_END = rf"((?:{_WORD}\s*::\s*)*(?:operator\s*(?:\(\)|[^\w\s(]+)|{_WORD}))\s*$"
_LITERAL = r"""(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/"""
_SPECIALISATION = r"template\s*<\s*>\s*"
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_GNU_ATTRIBUTE = rf"\s*\b(?:__attribute__|__declspec)\s*{_ARGUMENTS}"
_MACRO = rf"\b[A-Z_][A-Z0-9_]+\b(?:\s*{_ARGUMENTS})?\s*"
_WHOLE_TYPE = r"\bconst\s+char\s*\*|\bchar\s+const\s*\*|\bsize_t\b|\bstd::string(?:_view)?\b"
_SPECIFIER = r"\b(?:static|inline|constexpr|consteval|extern|friend|enum|struct|restrict|__\w+)\b"

_INCLUDES = {
    r"\bbool\b": syntax.STDBOOL,
    r"\b(size|wchar)_t\b": syntax.STDDEF,
    r"std::(w|u8|u16|u32)?string\b": syntax.STRING,
    r"std::(w|u8|u16|u32)?string_view\b": syntax.STRING_VIEW,
    r"std::optional\b": syntax.OPTIONAL,
    r"std::w?ostream\b": syntax.IOSFWD,
    r"\bu?int(8|16|32|64)_t\b": syntax.STDINT,
}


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
        by_macro = self.is_inline and not (self.is_constexpr or "inline" in words)
        return "static" in words or by_macro

    @property
    def is_member(self) -> bool:
        """Whether its class declares it. No class declares a specialisation."""
        return "::" in re.sub(r"<.*?>", "", self.name) and not re.match(_SPECIALISATION, self.text)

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
        return text + re.sub(_GNU_ATTRIBUTE, "", self.text[self.end :])

    @property
    def without_attributes(self) -> str:
        """For an inline stub, which visibility, `noinline` and their kin do not suit."""
        head = re.sub(_GNU_ATTRIBUTE, "", self.text[: len(self.head)])
        opening, rest = _split_opening(re.sub(r"\[\[[^\]]*::.*?\]\]\s*", "", head))
        # A macro beside a return type that is whole without it can only be such an attribute.
        bare = re.sub(_MACRO, "", rest)
        head = opening + (bare if re.search(_WHOLE_TYPE, bare) else rest)
        tail = re.sub(_GNU_ATTRIBUTE, "", self.text[self.end :])
        return head.lstrip() + self.text[len(self.head) : self.end] + tail


@cache
def read(text: str) -> Signature | None:
    bare = re.sub(_LITERAL, lambda found: " " * len(found.group()), text)
    candidates = []
    for start, end in _outer_brackets(bare):
        found = re.compile(_NAME_AT_END).search(bare, max(0, start - 200), start)
        # A name with no type before it, or in capitals, is most likely a macro such as API(int).
        if found and found[1] not in _NOT_NAMES and bare[: found.start()].strip():
            candidates.append((found, start, end))
    if not candidates:
        return None
    found, start, end = min(candidates, key=lambda candidate: candidate[0][1].isupper())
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
    return words[-1] if len(words) > 1 and words[-1] not in syntax.C_KEYWORDS else None


def names(code: str) -> set[str]:
    return set(IDENTIFIER.findall(code))


def includes(code: str) -> tuple[Include, ...]:
    """The standard headers that a signature or a type plainly needs."""
    return tuple(include for pattern, include in _INCLUDES.items() if re.search(pattern, code))


def with_specifiers(text: str, specifiers: str) -> str:
    """Put `inline` or the like where C++ takes it: after attributes, in place of `extern`."""
    opening, rest = _split_opening(text)
    return f"{opening}{specifiers} " + re.sub(r"^extern\s+", "", rest)


def _split_opening(text: str) -> tuple[str, str]:
    """What must stand before any specifier, and the rest."""
    rest = re.sub(rf'(?s)^(?:{_SPECIALISATION}|extern\s*"[^"]*"\s*|\[\[.*?\]\]\s*)+', "", text)
    return text.removesuffix(rest), rest


def call_shape(signature: Signature, enum: Enum) -> str:
    """Its result and parameters, spelt so that equal text means that calls still compile."""
    result = _bare_type(re.sub(rf"\[\[.*?\]\]|{_GNU_ATTRIBUTE}", "", signature.head), enum)
    # Beside a result that is whole without it, a macro can only be a specifier or an attribute.
    if names(bare := re.sub(_MACRO, "", result)) - {"const"}:
        result = bare
    if trailing := re.search(r"->(.*)", signature.text[signature.end :]):
        result = _bare_type(trailing[1], enum)
    return f"{_normal_type(result)} ({', '.join(parameter_shapes(signature, enum))})"


def parameter_shapes(signature: Signature, enum: Enum) -> list[str]:
    return [_normal_type(_bare_type(one, enum)) for one in signature.unnamed_parameters]


def _bare_type(text: str, enum: Enum) -> str:
    """With a stand-in for the enum's name, whose change is reported by itself."""
    text = re.sub(rf"{_SPECIFIER}|(?:::)?\bstd::", "", text)
    return re.sub(rf"(?:\w*::)*\b{re.escape(unqualified(enum.name))}\b", "$type", text)


def _normal_type(text: str) -> str:
    """One spelling for each type, without a `const` that callers do not see."""
    text = re.sub(r" ?([*&]) ?", r"\1", " ".join(text.split()))
    if not re.search(r"[*&\[]", text):
        return " ".join(word for word in text.split() if word != "const")
    return re.sub(r"^([^*&]+) const\b", r"const \1", text.removesuffix("const"))
