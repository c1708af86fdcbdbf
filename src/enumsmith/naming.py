"""Identifiers, how they split into words, and the case styles."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
OWN_NAME = "$name"  # As a prefix: the name of each enum.
_BOUNDARY = re.compile(r"_|::|(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


def is_identifier(text: str) -> bool:
    return IDENTIFIER.fullmatch(text) is not None


def fold_case(text: str) -> str:
    """Lower the ASCII letters alone, as generated code does."""
    return text.encode().lower().decode()


def folded(name: str) -> str:
    """The same for a name in any style."""
    return name.replace("_", "").replace("-", "").lower()


def split(name: str) -> list[str]:
    return [part for part in _BOUNDARY.split(name) if part]


def snake_case(name: str) -> str:
    return "_".join(split(name)).lower()


def _camel_case(name: str) -> str:
    return "".join(part.capitalize() if i else part.lower() for i, part in enumerate(split(name)))


CASE_STYLES: dict[str, Callable[[str], str]] = {
    "lowercase": str.lower,
    "UPPERCASE": str.upper,
    "snake_case": snake_case,
    "SCREAMING_SNAKE_CASE": lambda name: snake_case(name).upper(),
    "kebab-case": lambda name: "-".join(split(name)).lower(),
    "camelCase": _camel_case,
    "PascalCase": lambda name: "".join(part.capitalize() for part in split(name)),
}
LABEL_STYLES = ("word", "identifier", *CASE_STYLES)


def label(style: str, word: str, identifier: str) -> str:
    if style == "word":
        return word
    return identifier if style == "identifier" else CASE_STYLES[style](word)


def stem(type_name: str) -> str:
    """What `$name` stands for, and what generated names start with."""
    return snake_case(type_name.removesuffix("_t")) or "enum"


def word(enumerator: str, prefix: str, type_name: str) -> str:
    """What is left without the prefix, if anything is."""
    if prefix != OWN_NAME:
        return enumerator.removeprefix(prefix) or enumerator
    found = _own_prefix(unqualified(type_name)).match(enumerator)
    return enumerator[found.end() if found else 0 :] or enumerator


@cache
def _own_prefix(type_name: str) -> re.Pattern[str]:
    letters = type_name.removesuffix("_t").replace("_", "")
    start = "_*" if type_name.startswith("_") else ""
    return re.compile(start + "_*".join(map(re.escape, letters)) + "_+", re.IGNORECASE)


def unqualified(name: str) -> str:
    """The `Kind` of `a::B::Kind`."""
    return name.rpartition("::")[2]


def tails(full_name: str) -> list[str]:
    """`a::B::Kind`, `B::Kind` and `Kind`."""
    parts = full_name.split("::")
    return ["::".join(parts[start:]) for start in range(len(parts))]


def matches(full_name: str, pattern: str) -> bool:
    """By any of its tails, unless the pattern starts with `::`."""
    candidates = [f"::{full_name}"] if pattern.startswith("::") else tails(full_name)
    if "*" not in pattern:
        return pattern in candidates
    return any(fnmatchcase(candidate, pattern) for candidate in candidates)
