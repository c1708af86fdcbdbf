"""What a macro such as LIB_BEGIN_NAMESPACE opens, from all the definitions that it may have."""

import re
from collections.abc import Sequence

from enumsmith.csource.includes import MAYBE
from enumsmith.csource.macro_definitions import Candidate
from enumsmith.csource.macros import parse_macro
from enumsmith.csource.source_file import MacroScope
from enumsmith.csource.syntax import QualifiedName, without_attributes
from enumsmith.csource.tokens import Token, texts
from enumsmith.model import all_of

# What may be written twice with no harm. Each token is followed by a space.
_HARMLESS = r"""using [^;{}]*; |(?:_Pragma|__pragma) \( (?:[^()]|\([^()]*\))*\) |; """
_OPENING = re.compile(
    rf"""{_HARMLESS}|extern "[^"]*" \{{ |export \{{ |inline namespace \w[^;{{}}]*\{{ """
    r"|namespace (\w+(?: :: (?:inline )?\w+)*) (?!\()[^;{}]*\{ "
)
_CLOSING = re.compile(rf"(?:{_HARMLESS}|\}} )*")


def opened_by(token: Token, candidates: Sequence[Candidate], depth: int) -> MacroScope | None:
    """None if it may do more than open namespaces, or if nothing tells which ones it opens."""
    defined = [one for one in candidates if one.text is not None]
    opened = [_namespaces(one.text or "") for one in defined]
    known = [names for names in opened if names is not None]
    if len(known) < len(opened):
        return None
    if len(set(known)) == 1:
        return MacroScope(token, depth, known[0], ())
    if any(one.branches[:1] == MAYBE for one in defined) or _are_in_doubt(defined):
        return None
    default = f"!defined({token.text})"  # It is false by the time that generated code asks.
    variants = [
        (all_of(*(b.condition for b in one.branches if b.condition != default)), "::".join(names))
        for one, names in zip(defined, known, strict=True)
    ]
    return MacroScope(token, depth, (), tuple(sorted(variants, key=lambda one: one[0] is None)))


def _are_in_doubt(candidates: Sequence[Candidate]) -> bool:
    """Of files that the header does not include, any one may be in use."""
    return len({one.header for one in candidates if not one.is_included}) > 1


def _namespaces(text: str) -> QualifiedName | None:
    """Without the inline ones, which a name need not spell."""
    if (code := _code(text)) is None or _OPENING.sub("", code):
        return None
    parts = " :: ".join(filter(None, _OPENING.findall(code))).split(" :: ")
    return tuple(part for part in parts if part and " " not in part)


def only_closes(text: str) -> bool:
    return (code := _code(text)) is not None and _CLOSING.fullmatch(code) is not None


def net_braces(text: str) -> int:
    words = texts(parse_macro(text).body)
    return words.count("{") - words.count("}")


def _code(text: str) -> str | None:
    """None for a macro with parameters."""
    macro = parse_macro(text)
    words = texts(without_attributes(macro.body))
    return "".join(f"{word} " for word in words) if macro.parameters is None else None
