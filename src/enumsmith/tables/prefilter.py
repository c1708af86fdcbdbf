"""What in a file's text shows that it may hold a table. Most files and functions have none."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from enumsmith.csource.outline import enum_definitions
from enumsmith.csource.tokens import PLAIN_COMMENT
from enumsmith.model import INTEGER_TYPES

NameTest = Callable[[str], bool]

# The arms of a switch or of a chain.
_HANDS_OVER_TEXT = r'(?:return\b[^;"]{0,40}|[\w*.>-]+\s*(?:\+?=|<<)[^;"]{0,30}|[\w.]+\((?:\w+, )?)"'
_COMMENTS = r"(?://[^\n]*\n\s*|/\*[^*]*\*+/\s*){0,20}"
_OPENS_ARM = rf"\s*{_COMMENTS}(?:\{{\s*{_COMMENTS})?"
_LABELS = rf"case\s[^;:]*(?:::[^;:]*)*:{_OPENS_ARM}"
_TEXT_ARM = re.compile(rf"{_LABELS}(?:{_HANDS_OVER_TEXT}|return ([A-Z_]{{4,}})(?:\(\w+\))?;)")
_LOST_BREAK = re.compile(rf"{_LABELS}([\w*.>-]+) ?= [^;]*;\s*{_LABELS}\1 ?= ")
_COMPARED_ARM = re.compile(rf"==[\w:\s]+\)*(?:\s*\?\s*\"|{_OPENS_ARM}{_HANDS_OVER_TEXT})")
_PARSER_ARM = re.compile(
    rf'"[^";\n]{{0,30}}\){_OPENS_ARM}(?:return|[\w*.>-]+ ?=)\s*[A-Za-z_][\w:]*;'
)
_MACRO_ARMS = re.compile(r"switch\b[^{;]*\{\s*(?!case\b|default\b|#\s*if)[\w#]")

# Arrays.
_LIST = re.compile(r"\]\s*(?:=\s*)?\{|> ?\w+\s*(?:=\s*)?\{")
_NAME_BEFORE_LIST = re.compile(r"\b(\w+)\s*(?:\[[^\]]*\]\s*)*=?\s*\{\Z")
_KEYED = re.compile(r"\]\s*=|\{[^{}]*\b(?:[A-Z]\w*_\w+|\w+::\w+|[A-Z]{2,})\s*[,}]")
_END_OF_STATEMENT = re.compile(r"\}\s*;|(?<=[A-Z_0-9]);$", re.MULTILINE)
_FROM_MACRO = re.compile(r"\]\s*=\s*[A-Z_][A-Z_0-9]*;")

# From a head's closing bracket to the next brace at the start of a line.
_BODY = re.compile(r"\)[ \t\w]{0,40}(?:\n\{|\{(?=\n))")
_NO_HEAD = re.compile(r"#|[^\n]*\b(?:switch|if|for|while|catch) ?\(")
_MARGIN = re.compile(r"[ \t]*")
_EMPTY_FUNCTION = re.compile(r"\n[ \t]*\w[^;{}#]{0,600}\{ +\n[ \t]*\}")
_LONGEST_FLAT, _LONGEST_HEAD = 20_000, 400

_KEYWORDS = """
    const static inline constexpr extern volatile sizeof static_cast signed unsigned char short int
    long bool true false size_t if else"""
_NO_NAMES = frozenset([*_KEYWORDS.split(), *INTEGER_TYPES])


def wanted_part(
    text: str, in_text_macros: NameTest, in_enums: NameTest, focus: NameTest | None = None
) -> str | None:
    """The text without the functions that cannot matter, or None if nothing in it can.

    The tests say whether a header has a name as a macro that may give a label, or in an enum.
    `focus` says whether a function or an array is of interest, given its text.
    """
    own_macros = set(re.findall(r'define (\w+)[^\n]*["#]', text))
    own_words = _enum_words(text)

    def is_text_macro(name: str) -> bool:
        return name in own_macros or in_text_macros(name)

    arrays = _likely_arrays(text, lambda name: name in own_words or in_enums(name))
    if not (arrays or "NLOHMANN_JSON" in text or _has_dispatch(text, is_text_macro)):
        return None
    in_focus = {name for name, whole in definitions(text) if focus(whole)} if focus else arrays
    use, use_in_focus = _uses(text, arrays), _uses(text, arrays & in_focus)

    def is_wanted(head: str, body: str) -> bool:
        if use_in_focus.search(body):
            return True
        has_table = use.search(body) or _has_dispatch(body, is_text_macro)
        return bool(has_table) and (not focus or focus(head + body))

    return _blank_bodies(text, is_wanted)


def table_parts(text: str) -> list[str]:
    """The words on which its tables may rest, less the functions that cannot matter.

    No header is read, so any name may be one of their macros or enumerators.
    """
    wanted = wanted_part(text, lambda name: True, lambda name: True) or ""
    code = PLAIN_COMMENT.sub(lambda comment: " ignored " * ("enumsmith" in comment[0]), wanted)
    return _EMPTY_FUNCTION.sub("", code).split()


def _enum_words(text: str) -> set[str]:
    """The names in the definitions of enums, with those that a typedef puts after them."""
    words = set()
    for found in enum_definitions(text):
        tail = text[found.end() : found.end() + 200].partition(";")[0]
        code = PLAIN_COMMENT.sub("", f"{found['name']} {found['body']} {tail}")
        words.update(re.findall(r"[A-Za-z_]\w*", code))
    return words - _NO_NAMES


def _has_dispatch(text: str, is_text_macro: NameTest) -> bool:
    if "switch" in text:
        texts = sum(not macro or is_text_macro(macro) for macro in _TEXT_ARM.findall(text))
        if texts > 1 or _MACRO_ARMS.search(text) or _LOST_BREAK.search(text):
            return True
    has_chain = (len(arm.findall(text)) > 1 for arm in (_COMPARED_ARM, _PARSER_ARM))
    return '"' in text and ("StringSwitch" in text or any(has_chain))


def _uses(text: str, arrays: set[str]) -> re.Pattern[str]:
    """A pattern for any use of these arrays."""
    names = arrays | {getter for name in arrays for getter in _getters(text, name)}
    return re.compile(rf"(?:{'|'.join(map(re.escape, names)) or '(?!)'})\b")


def _likely_arrays(text: str, is_of_an_enum: NameTest) -> set[str]:
    """Those that name members, hold names, or may be indexed by an enum."""
    found = {name for name, _ in _arrays_from_macros(text)}
    may_be_indexed = cache(partial(_may_be_indexed, text, is_of_an_enum))
    for name, start in _lists(text):
        head = text[text.rfind("\n", 0, start - 3) + 1 : start]
        entries = text[start : start + 600].partition(";")[0]
        has_texts = (
            '"' in entries
            or ("(" in entries and "," not in entries)
            or ("char" in head and "*" in head)
        )
        is_keyed = _KEYED.search(entries) and (has_texts or "]" in entries or "map" in head)
        is_named = has_texts and re.search(r"(?i)name|str|label|text", name)
        is_sized = any(map(is_of_an_enum, re.findall(r"[A-Za-z_]\w+", head.rpartition(name)[2])))
        if is_keyed or is_named or is_sized or may_be_indexed(name, has_texts):
            found.add(name)
    return found


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Each array's name, with the text from the start of its line to its `;`."""
    for name, offset in (*_arrays_from_macros(text), *_lists(text)):
        start = text.rfind("\n", 0, text.rfind(name, 0, offset)) + 1
        end = _END_OF_STATEMENT.search(text, offset)
        yield name, text[start : end.end() if end else len(text)]


def _arrays_from_macros(text: str) -> Iterator[tuple[str, int]]:
    for macro in _FROM_MACRO.finditer(text):
        head = text[max(0, macro.start() - 200) : macro.start()].rpartition("\n")[2]
        for name in re.findall(r"[\w*][ *]+(?<!else )(\w+)\[[^\]]*\Z", head):
            yield name, macro.start()


def _may_be_indexed(text: str, is_of_an_enum: NameTest, name: str, has_texts: bool) -> bool:
    for index in set(re.findall(rf"{re.escape(name)}\[([^\]\n]*[A-Za-z][^\]\n]*)\]", text)):
        variables = set(re.findall(r"\b[a-z]\w*", index)) - {"i", "j"}
        if variables and has_texts:
            return True
        for variable in variables - {"int", "unsigned", "size_t", "static_cast"}:
            for use in re.finditer(rf" {variable}\b(?: [<>]=? (\w+))?", text):
                kind = text[max(0, use.start() - 80) : use.start()].rstrip("&").rpartition(" ")[2]
                if is_of_an_enum(use[1] or re.split(r"\W", kind)[-1]):
                    return True
        if re.search(r"\w(->|\.)\w*(type|kind|state|mode)", index):
            return True
    return False


def _getters(text: str, name: str) -> list[str]:
    """The functions that only return the array."""
    if f"return {name};" not in text:
        return []
    bodies = re.finditer(rf"\(\w*\)\s*\{{\s*static [^;]*\b{re.escape(name)}\[", text)
    heads = (text[max(body.start() - 200, 0) : body.start()] for body in bodies)
    return [word for head in heads for word in re.findall(r"\b\w+\Z", head)]


def _lists(text: str) -> Iterator[tuple[str, int]]:
    """The name of each variable that may have a list of entries, and where those start."""
    for found in _LIST.finditer(text):
        line = text.rfind("\n", 0, found.start()) + 1
        if named := _NAME_BEFORE_LIST.search(text, max(line, found.start() - 120), found.end()):
            yield named[1], found.end()


def _blank_bodies(text: str, is_wanted: Callable[[str, str], bool]) -> str:
    """`is_wanted` is asked about each, with its head. Every offset stays as it is."""
    pieces, done, searched = [], 0, 0
    for opening in _BODY.finditer(text):
        start = opening.end()
        line = text.rfind("\n", 0, opening.start()) + 1
        if start < searched or _NO_HEAD.match(text, line):
            continue
        # A method in a class ends at a brace that is indented, but less than its first statement.
        margins = _MARGIN.match(text, line), _MARGIN.match(text, start + 1)
        own, inner = (len(margin[0]) if margin else 0 for margin in margins)
        widest = max(min(own, inner - 1), 0)
        closer = re.compile(rf"\n[ \t]{{0,{widest}}}\}}")
        # In code that is not indented, an inner block ends in the same way.
        for end in (found.start() for found in closer.finditer(text, start)):
            is_open = text.count("{", start, end) > text.count("}", start, end)
            if not is_open or end >= start + _LONGEST_FLAT:
                break
        else:
            break
        body = text[start:end]
        if _is_whole(body):
            searched = end
            if not is_wanted(text[_start_of_head(text, line) : start], body):
                pieces += [text[done:start], " " * len(body)]
                done = end
        elif len(body) > _LONGEST_FLAT:
            searched = end
    return "".join([*pieces, text[done:]])


def _start_of_head(text: str, line: int) -> int:
    """With the comments above it."""
    limit = max(line - _LONGEST_HEAD, 0)
    return max(limit, *(text.rfind(end, limit, line) + 1 for end in ("}\n", ";\n", "\n\n")))


def _is_whole(body: str) -> bool:
    """Whether the brace after it closes the one before it."""
    if body.count("{") != body.count("}") or body.count("/*") != body.count("*/") or 'R"' in body:
        return False
    if "}" in body and body.index("}") < body.find("{"):
        return False
    depth = 0
    for word in re.findall(r"#\s*(if|el|endif)", body):
        if word != "if" and not depth:
            return False
        depth += (word == "if") - (word == "endif")
    return not depth
