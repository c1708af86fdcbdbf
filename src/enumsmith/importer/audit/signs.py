"""What in a file's text shows that it may hold a table to audit. Most files have none."""

import re
from collections.abc import Callable
from typing import NamedTuple

from enumsmith.importer import skimming

_HANDS_OVER_TEXT = r'(?:return\b[^;"]{0,40}|[\w*.>-]+\s*(?:\+?=|<<)[^;"]{0,30}|[\w.]+\((?:\w+, )?)"'
_LABELS = r"case\s[^;:]*(?:::[^;:]*)*:\s*(?:(?:/\*[^\n]*\*/|//[^\n]*)\s*)*"
_TEXT_ARM = re.compile(rf"{_LABELS}\{{?\s*(?:{_HANDS_OVER_TEXT}|return [A-Z_]{{4,}}(?:\(\w+\))?;)")
_LOST_BREAK = re.compile(rf"{_LABELS}([\w*.>-]+) ?= [^;]*;\s*{_LABELS}\1 ?= ")
_COMPARED_ARM = re.compile(rf"==[\w:\s]+\)?\s*(?:\?\s*\"|\{{?\s*{_HANDS_OVER_TEXT})")
_PARSER_ARM = re.compile(r'"[^";\n]{0,30}\)\s*\{?\s*(?:return|[\w*.>-]+ ?=)\s*[A-Za-z_][\w:]*;')
_KEYED = re.compile(r"\]\s*=|\{[^{}]*\b(?:[A-Z]\w*_\w+|\w+::\w+|[A-Z]{2,})\s*[,}]")


class Known(NamedTuple):
    """What the file and the tree's headers say of a name."""

    may_be_text: Callable[[str], bool]  # It is such a macro.
    is_of_an_enum: Callable[[str], bool]  # It stands in an enum's declaration.


def _has_two(pattern: re.Pattern[str], text: str) -> bool:
    first = pattern.search(text)
    return bool(first and pattern.search(text, first.end()))


def _has_dispatch(text: str, known: Known) -> bool:
    if "switch" in text:
        arms = [found.group() for found in _TEXT_ARM.finditer(text)]
        texts = sum(
            arm[-1] == '"'
            or known.may_be_text(arm.rpartition("return ")[2].split("(")[0].rstrip(";"))
            for arm in arms
        )
        if texts > 1 or skimming.MACRO_ARMS.search(text) or _LOST_BREAK.search(text):
            return True
    return '"' in text and (
        "StringSwitch" in text or _has_two(_COMPARED_ARM, text) or _has_two(_PARSER_ARM, text)
    )


def _arrays(text: str, known: Known) -> set[str]:
    """Those that name members, hold names, or may be indexed by an enum."""
    found = set()
    for name, start in skimming.lists(text):
        head = text[text.rfind("\n", 0, start - 3) + 1 : start]
        entries = text[start : start + 600].partition(";")[0]
        has_texts = (
            '"' in entries
            or ("(" in entries and "," not in entries)
            or ("char" in head and "*" in head)
        )
        is_keyed = _KEYED.search(entries) and (has_texts or "]" in entries or "map" in head)
        is_named = has_texts and re.search(r"(?i)name|str|label|text", name)
        is_sized = any(
            map(known.is_of_an_enum, re.findall(r"[A-Za-z_]\w+", head.rpartition(name)[2]))
        )
        if is_keyed or is_named or is_sized or _may_be_indexed(text, name, has_texts, known):
            found.add(name)
    return found


def _may_be_indexed(text: str, name: str, has_texts: bool, known: Known) -> bool:
    for index in set(re.findall(rf"{re.escape(name)}\[([^\]\n]*[A-Za-z][^\]\n]*)\]", text)):
        variables = set(re.findall(r"\b[a-z]\w*", index)) - {"i", "j"}
        if variables and has_texts:
            return True
        for variable in variables - {"int", "unsigned", "size_t", "static_cast"}:
            for use in re.finditer(rf" {variable}\b(?: [<>]=? (\w+))?", text):
                kind = text[max(0, use.start() - 80) : use.start()].rstrip("&").rpartition(" ")[2]
                if known.is_of_an_enum(use[1] or re.split(r"\W", kind)[-1]):
                    return True
        if re.search(r"\w(->|\.)\w*(type|kind|state|mode)", index):
            return True
    return False


def wanted_part(text: str, known: Known) -> str | None:
    """The text without the functions that cannot matter, or None if nothing in it can."""
    names = _arrays(text, known)
    if not (names or "NLOHMANN_JSON" in text or _has_dispatch(text, known)):
        return None
    names |= {getter for name in names for getter in _getters(text, name)}
    use = re.compile(rf"(?:{'|'.join(map(re.escape, names))})\b") if names else None
    return skimming.skim(
        text, lambda body: bool(use and use.search(body)) or _has_dispatch(body, known)
    )


def _getters(text: str, name: str) -> list[str]:
    """The functions that only return the array."""
    if f"return {name};" not in text:
        return []
    return re.findall(rf"(\w+)\(\w*\)\s*\{{\s*static [^;]*\b{re.escape(name)}\[", text)
