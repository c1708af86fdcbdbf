"""What in a file's text shows that it may hold a table to audit. Most files have none."""

import re
from collections.abc import Callable

from enumsmith.importer import skimming

_HANDS_OVER_TEXT = r'(?:return\b[^;"]{0,40}|[\w*.>-]+\s*(?:\+?=|<<)[^;"]{0,30}|[\w.]+\((?:\w+, )?)"'
_LABELS = r"case\s[^;:]*(?:::[^;:]*)*:\s*(?:(?:/\*[^\n]*\*/|//[^\n]*)\s*)*"
_TEXT_ARM = re.compile(rf"{_LABELS}\{{?\s*(?:{_HANDS_OVER_TEXT}|return [A-Z_]{{4,}}(?:\(\w+\))?;)")
_LOST_BREAK = re.compile(rf"{_LABELS}([\w*.>-]+) ?= [^;]*;\s*{_LABELS}\1 ?= ")
_COMPARED_ARM = re.compile(rf"==[\w:\s]+\)?\s*(?:\?\s*\"|\{{?\s*{_HANDS_OVER_TEXT})")
_PARSER_ARM = re.compile(r'"[^";\n]{0,30}\)\s*\{?\s*(?:return|[\w*.>-]+ ?=)\s*[A-Za-z_][\w:]*;')
_COUNTERS = re.compile(r"\s*(?:[0-9]|[ijkn]\b|\]|\+\+)")


def _has_two(pattern: re.Pattern[str], text: str) -> bool:
    first = pattern.search(text)
    return bool(first and pattern.search(text, first.end()))


def has_dispatch(text: str, text_macros: Callable[[str], bool]) -> bool:
    """`text_macros` says whether a macro may stand for a string."""
    if "switch" in text:
        arms = [found.group() for found in _TEXT_ARM.finditer(text)]
        texts = sum(
            arm[-1] == '"' or text_macros(arm.rpartition("return ")[2].split("(")[0].rstrip(";"))
            for arm in arms
        )
        if texts > 1 or skimming.MACRO_ARMS.search(text) or _LOST_BREAK.search(text):
            return True
    return '"' in text and (
        "StringSwitch" in text or _has_two(_COMPARED_ARM, text) or _has_two(_PARSER_ARM, text)
    )


def arrays(text: str) -> set[str]:
    """Those that name members, or that something other than a counter indexes."""
    found = set()
    for name, start in skimming.lists(text):
        head = text[text.rfind("\n", 0, start - 3) + 1 : start]
        entries = text[start : min(text.find(";", start) % (len(text) + 1), start + 600)]
        is_keyed = re.search(
            r"\]\s*=|\{[^{}]*\b(?:[A-Z]\w*_\w+|\w+::\w+|[A-Z]{2,})\s*[,}]", entries
        ) and ('"' in entries or "]" in entries)
        is_named = re.search(r"(?i)name|str|label|text", name) and '"' in entries
        uses = (
            use.end()
            for use in re.finditer(rf"{re.escape(name)}\[", text)
            if not 0 < start - use.end() < 100
        )
        is_indexed = any(not _COUNTERS.match(text, use) for use in uses)
        if (
            is_keyed
            or is_named
            or is_indexed
            or ("(" in entries and "," not in entries)
            or ('"' in entries and re.search(r"\[\w*[A-Z]|[(]\w*\)\s*$", head))
        ):
            found.add(name)
    return found


def wanted_part(text: str, text_macros: Callable[[str], bool]) -> str | None:
    """The text without the functions that cannot matter, or None if nothing in it can."""
    names = arrays(text)
    if not (names or "NLOHMANN_JSON" in text or has_dispatch(text, text_macros)):
        return None
    if names and "return" in text:
        names |= {getter for name in names for getter in _getters(text, name)}
    use = re.compile(rf"(?:{'|'.join(map(re.escape, names))})\b") if names else None
    return skimming.skim(
        text, lambda body: bool(use and use.search(body)) or has_dispatch(body, text_macros)
    )


def _getters(text: str, name: str) -> list[str]:
    """The functions that only return the array."""
    if f"return {name};" not in text:
        return []
    return re.findall(rf"(\w+)\(\w*\)\s*\{{\s*static [^;]*\b{re.escape(name)}\[", text)
